//! "Balance this": tuning a table against each scenario that reads it.

use super::{Asker, shown};
use crate::report::story;
use crate::source::{Diagnostic, Result, Source};
use crate::study::tune::TuneRequest;
use crate::study::{Effort, Overrides, Study};
use crate::table::Table;
use crate::workbench::edit::{ChangedCell, table_of};
use crate::workbench::shown::{CommandLine, Offer, ShownAnswer};

impl Asker<'_> {
    pub fn balance(&self, scenario: &str, table: &str) -> Result<ShownAnswer> {
        let readers = self.readers_of(&*table_of(&self.drafts.scenario(scenario)?, table)?)?;
        let vary = format!("tables.{table}");
        let request = TuneRequest {
            scenarios: self.paths(&readers)?,
            overrides: Overrides::default(),
            vary: vec![Source::line("the table", &vary)],
            targets: Vec::new(),
            objective: None,
            copies_in: None,
            effort: Effort::default(),
        };
        let answer = request.run(self.context)?;
        let report = story::tune(&answer);
        let cells = answer
            .edits()
            .map(|(table, edit)| ChangedCell::of(edit.cell, &table.before, &table.after));
        let offer = Offer {
            finding: report.finding().to_owned(),
            scenario: scenario.to_owned(),
            table: table.to_owned(),
            cells: cells.collect(),
        };
        let command = CommandLine::new("tune")
            .words(&readers)
            .option("--vary", &vary);
        let about = if readers.len() == 1 { scenario } else { "tune" };
        let mut shown = shown(report, about, command, &answer);
        shown.offer = Some(offer);
        Ok(shown)
    }

    /// The files of the scenarios that read this very table. One of them has to want something.
    fn readers_of(&self, table: &Table) -> Result<Vec<String>> {
        let mut readers = self.drafts.scenarios();
        readers.retain(|scenario| {
            let own = table_of(scenario, &table.name);
            own.is_ok_and(|own| own.origin.is_same_as(&table.origin))
        });
        if readers.iter().all(|it| it.expectations.is_empty()) {
            let error = Diagnostic::new("no scenario that reads this table says what you want");
            return Err(error.hint("go to Scenario, and press \"Add a range\""));
        }
        Ok(readers.iter().map(|it| it.location.file_name()).collect())
    }
}
