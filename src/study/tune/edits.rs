//! The cells that tuning changed, where each is in the designer's files, and what may be wrong with them.

use std::sync::Arc;

use crate::scenario::{Rules, Scenario};
use crate::source::{Diagnostic, Result, names};
use crate::study::order::{Oddity, TableOrder};
use crate::table::{CellAddress, CellKind, CellValue, Table};

pub struct EditedTable {
    pub before: Arc<Table>,
    pub after: Arc<Table>,
    pub edits: Vec<TableEdit>,
    /// The pairs of cells that were in order before.
    newly_out_of_order: Vec<Oddity>,
}

pub struct TableEdit {
    pub cell: usize,
    pub from: String,
    pub to: String,
    pub address: CellAddress,
}

/// Each table that differs between the scenarios `before` and `after`, once.
pub fn edited_tables<'a>(
    before: impl Iterator<Item = &'a Scenario>,
    after: &[Scenario],
) -> Result<Vec<EditedTable>> {
    let mut edited: Vec<EditedTable> = Vec::new();
    for (before, after) in before.zip(after) {
        // A scenario may leave it to the values that are tried to name its rules.
        let Ok(before) = before.rules() else {
            continue;
        };
        for table in EditedTable::between(&before, &after.rules()?) {
            if !edited.iter().any(|known| known.has_same_edits(&table)) {
                edited.push(table);
            }
        }
    }
    Ok(edited)
}

impl EditedTable {
    /// A table that was replaced by another file has no edits.
    fn between(before: &Rules, after: &Rules) -> Vec<Self> {
        let mut edited = Vec::new();
        for ((id, new), old) in after.tables.iter_enumerated().zip(&before.tables) {
            if old.name != new.name
                || old.origin != new.origin
                || old.cells.len() != new.cells.len()
            {
                continue;
            }
            let cells: Vec<usize> = (0..new.cells.len())
                .filter(|it| old.text(*it) != new.text(*it))
                .collect();
            if cells.is_empty() {
                continue;
            }
            let edit = |cell: &usize| TableEdit {
                cell: *cell,
                from: old.text(*cell),
                to: new.text(*cell),
                address: new.address(*cell),
            };
            edited.push(Self {
                before: Arc::clone(old),
                after: Arc::clone(new),
                edits: cells.iter().map(edit).collect(),
                newly_out_of_order: TableOrder::of(&after.program, id)
                    .newly_broken(new, |cell| old.rank(cell)),
            });
        }
        edited
    }

    fn has_same_edits(&self, other: &Self) -> bool {
        let changes = |table: &Self| -> Vec<(usize, String)> {
            table
                .edits
                .iter()
                .map(|edit| (edit.cell, edit.to.clone()))
                .collect()
        };
        self.after.name == other.after.name
            && self.after.origin.is_same_as(&other.after.origin)
            && changes(self) == changes(other)
    }

    /// The file that the table is read from, without its folder.
    pub fn file(&self) -> String {
        self.after.origin.location.file_name()
    }

    /// An edited cell as `--set` names it.
    pub fn path(&self, edit: &TableEdit) -> String {
        format!("tables.{}", self.after.cell_name(edit.cell))
    }

    /// Of cells that a designer would not print.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let advice = format!(
            "try smaller changes, or give `tables.{}` no values, and its cells will be chosen for you",
            self.after.name
        );
        let warnings = [self.off_the_die(), self.out_of_order()]
            .into_iter()
            .flatten();
        warnings.map(|warning| warning.hint(&advice)).collect()
    }

    fn off_the_die(&self) -> Option<Diagnostic> {
        let off: Vec<_> = self
            .edits
            .iter()
            .filter_map(|edit| Some((edit, die_left(&self.after, edit.cell)?)))
            .collect();
        let (first, die) = off.first()?;
        let message = format!(
            "this answer takes {} off the {die}",
            names::counted(off.len(), "cell")
        );
        let example = format!(
            "{} would need `{}`",
            self.after.cell_title(first.cell),
            first.to
        );
        Some(Diagnostic::new(message).note(example))
    }

    fn out_of_order(&self) -> Option<Diagnostic> {
        let first = self.newly_out_of_order.first()?;
        let pairs = names::counted(self.newly_out_of_order.len(), "pair");
        let message = format!("this answer puts {pairs} of cells out of order");
        Some(Diagnostic::new(message).note(&first.message))
    }
}

/// The dice of a needed roll, if it has a number that they cannot roll.
fn die_left(table: &Table, cell: usize) -> Option<&str> {
    let (CellKind::Needed(contest) | CellKind::NeededOnce(contest)) = table.kind(cell) else {
        return None;
    };
    let (CellValue::Needed(rolls) | CellValue::Parts(rolls)) = &table.cells[cell].value else {
        return None;
    };
    let is_off = rolls
        .iter()
        .any(|roll| !contest.dice.bounds().contains(*roll));
    is_off.then(|| contest.dice.text())
}
