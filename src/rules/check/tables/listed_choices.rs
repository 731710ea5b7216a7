//! Choices whose labels are those that lists in cells and the rules name.
//!
//! Any word would do for such a label, so a misspelt one would quietly count as 0. These warnings show it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::agreement::is_slip;
use crate::rules::{ListColumn, ListKey, Program};
use crate::source::{Diagnostic, Result, Span, limits, names};
use crate::table::{CellKind, ListLabels};

/// For each choice, the labels that the rules name, each with the first place where they do.
pub(in crate::rules::check) type NamedLabels = BTreeMap<usize, BTreeMap<usize, Span>>;

pub(in crate::rules::check) struct ListedChoices(pub(super) Vec<ListedChoice>);

/// Its labels are the `usually` ones, then the others that the tables have, then the others that the rules name.
pub(super) struct ListedChoice {
    pub choice: usize,
    pub name: Span,
    /// How many labels there are up to the end of the first group, and of the second.
    pub usual: usize,
    pub in_tables: usize,
}

impl ListedChoices {
    pub fn has(&self, choice: usize) -> bool {
        self.0.iter().any(|listed| listed.choice == choice)
    }

    /// Gives every list its last labels, now that the rules have named theirs.
    pub fn finish(&self, mut program: Program, named: &NamedLabels) -> Result<Program> {
        for list in program.lists.clone() {
            close(&mut program, &list)?;
        }
        for listed in &self.0 {
            let named = named.get(&listed.choice).cloned().unwrap_or_default();
            let warnings = [
                listed.in_no_cell(&program, &named),
                listed.misspelt_in_cells(&program, &named),
            ];
            program.warnings.extend(warnings.concat());
        }
        Ok(program)
    }
}

fn close(program: &mut Program, list: &ListColumn) -> Result<()> {
    let table = Arc::make_mut(&mut program.tables[list.table]);
    let rows = table.cells.len() / table.kinds.len();
    let CellKind::List(kind) = &mut table.kinds[list.column] else {
        return Ok(());
    };
    if let ListKey::Choice(choice) = list.key {
        kind.choice = program.choices[choice].clone();
    }
    kind.labels = ListLabels::OfChoice;
    let labels = kind.choice.size();
    let size = limits::LISTED_LABELS.check(labels);
    size.and(limits::LISTED_VALUES.check(rows * labels))
        .map_err(|error| {
            let note = format!("`{}` has {rows} rows and {labels} labels", kind.column);
            error.at(&program.files[list.table]).note(note)
        })
}

impl ListedChoice {
    fn in_no_cell(&self, program: &Program, named: &BTreeMap<usize, Span>) -> Vec<Diagnostic> {
        let choice = &program.choices[self.choice];
        let warning = |label: usize| {
            let span = named.get(&label).unwrap_or(&self.name);
            let label = choice.label(label);
            Diagnostic::new(format!("the rules name `{label}`, and no cell lists it"))
                .at(span)
                .hint("check its spelling")
                .suggest(label, &choice.labels()[..self.in_tables])
                .note(self.how_to_allow(label))
        };
        (self.in_tables..choice.size()).map(warning).collect()
    }

    /// Labels that only cells name, and that are nearly one of the rules'.
    fn misspelt_in_cells(
        &self,
        program: &Program,
        named: &BTreeMap<usize, Span>,
    ) -> Vec<Diagnostic> {
        let choice = &program.choices[self.choice];
        let unread = (self.usual..self.in_tables).filter(|label| !named.contains_key(label));
        let warning = |label: usize| {
            let odd = choice.written_label(label);
            let of_rules = (0..self.usual).chain(named.keys().copied());
            let mut of_rules = of_rules.map(|label| choice.written_label(label));
            let meant = of_rules.find(|meant| is_slip(meant, odd))?;
            let place = self.first_cell_with(program, label)?;
            let warning = Diagnostic::new(format!("{place} lists `{odd}`, which no rule names"));
            let fix = format!("did you mean `{meant}`?");
            Some(
                warning
                    .hint(fix)
                    .note(self.how_to_allow(choice.label(label))),
            )
        };
        unread.filter_map(warning).collect()
    }

    fn first_cell_with(&self, program: &Program, label: usize) -> Option<String> {
        let key = names::key(program.choices[self.choice].label(label));
        let lists = program.lists.iter();
        let mut lists = lists.filter(|list| list.key == ListKey::Choice(self.choice));
        lists.find_map(|list| {
            let table = &program.tables[list.table];
            let mut listed = table.listed_labels(list.column);
            let (cell, _) = listed.find(|(_, label)| names::key(label) == key)?;
            Some(format!(
                "cell {} of `{}`",
                cell.address,
                table.origin.short()
            ))
        })
    }

    fn how_to_allow(&self, label: &str) -> String {
        let choice = self.name.text();
        format!(
            "if it is meant, add `usually {label}` to `choice {choice}`, or add it to those after `usually`"
        )
    }
}
