//! A scenario bound for one metric, as it stands or with one cell a step up.

use crate::fight::{Fight, Style};
use crate::outcome::MetricName;
use crate::scenario::Scenario;
use crate::source::{Result, Source};
use crate::stats::Estimate;
use crate::table::{CellEdit, Table};

/// A metric of a scenario.
#[derive(Clone, Copy)]
pub struct Measurement<'a> {
    pub scenario: &'a Scenario,
    pub metric: &'a MetricName,
}

#[derive(Clone, Copy)]
pub struct CellOfTable<'a> {
    pub table: &'a Table,
    pub cell: usize,
}

/// How much a cell matters in one scenario.
#[derive(Clone, Copy)]
pub struct Influence {
    /// The mean in a trial.
    pub reads: f64,
    /// What one step up does to the metric. `None` where the cell has no step up, or the rules could not be played with it.
    pub effect: Option<Estimate>,
}

/// Every cell of every table, in the order in which a fight counts their reads.
pub fn cells_of(fight: &Fight) -> Vec<CellOfTable<'_>> {
    let tables = fight.rules.tables.iter();
    tables
        .flat_map(|table| (0..table.cells.len()).map(move |cell| CellOfTable { table, cell }))
        .collect()
}

impl Measurement<'_> {
    /// The fight, with a counter for the reads of each cell after all its others.
    pub fn counting_reads(self, style: Style) -> Result<Fight> {
        let counting = Style {
            counts_reads: true,
            ..style
        };
        self.bind(self.scenario, counting)
    }

    /// The fight with one cell a step up, if there is such a fight.
    pub fn stepped_up(
        self,
        CellOfTable { table, cell }: CellOfTable,
        style: Style,
    ) -> Option<Fight> {
        let span = |text: &str| Source::line("audit", text);
        let value = span(&table.stepped_up(cell)?);
        let edit = CellEdit {
            pattern: table.frame.labels(cell).into_iter().map(span).collect(),
            span: value.clone(),
            value,
            adds: None,
        };
        let mut scenario = self.scenario.clone();
        scenario.edits.push((span(&table.name), edit));
        self.bind(&scenario, style).ok()
    }

    fn bind(self, scenario: &Scenario, style: Style) -> Result<Fight> {
        let mut scenario = scenario.clone();
        scenario.asked = vec![self.metric.clone()];
        let mut fight = Fight::bind(&scenario, style)?;
        fight.keep_only(std::slice::from_ref(self.metric))?;
        Ok(fight)
    }
}
