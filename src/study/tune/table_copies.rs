//! Putting changed cells into the copies of the files that they came from.

use std::path::Path;

use super::copies::{Copier, written};
use crate::fight::Fight;
use crate::scenario::{Rules, ScenarioDocument, typed_value};
use crate::source::{Diagnostic, Location, Result};
use crate::table::{Table, rewrite};

pub struct TableCopies<'a> {
    /// Every table of every scenario.
    all: Vec<&'a Table>,
    /// The tables that have been copied.
    copied: Vec<(&'a Table, TableCopy)>,
}

/// Where a table is among the copies, as a scenario would name it.
#[derive(Clone)]
enum TableCopy {
    InItsFile(String),
    /// Its own file cannot take the changes.
    AsCsv(String),
}

impl<'a> TableCopies<'a> {
    pub fn of(fights: &'a [Fight]) -> Self {
        let tables = fights.iter().flat_map(|fight| &fight.rules.tables);
        Self {
            all: tables.map(|table| &**table).collect(),
            copied: Vec::new(),
        }
    }

    /// Copies each table that is edited or replaced. The document names those that the rules would not find.
    /// A cell goes into its file if all who read it agree on its value, and otherwise into the document.
    pub fn copy(
        &mut self,
        copier: &mut Copier,
        rules: &'a Rules,
        document: &mut ScenarioDocument,
    ) -> Result<()> {
        for (at, table) in rules.tables.iter_enumerated() {
            let printed = &rules.program.tables[at];
            let edited = (0..table.cells.len()).filter(|it| printed.text(*it) != table.text(*it));
            let mut sharers = self.all.clone();
            sharers.retain(|other| is_same_place(table, other));
            let is_agreed = |cell: &usize| {
                sharers
                    .iter()
                    .all(|other| other.text(*cell) == table.text(*cell))
            };
            let (agreed, own): (Vec<usize>, Vec<usize>) = edited.partition(is_agreed);
            let is_replaced = rules.replaced.iter().any(|(_, table)| *table == at);
            let is_built_in = matches!(table.origin.location, Location::BuiltIn(_));
            if is_replaced || !agreed.is_empty() {
                match self.copy_once(copier, table, &agreed)? {
                    TableCopy::InItsFile(_) if !is_replaced && !is_built_in => {}
                    TableCopy::InItsFile(file) | TableCopy::AsCsv(file) => {
                        document.set(&["tables", &table.name], file)
                    }
                }
            }
            for cell in own {
                document.set(
                    &["tables", &table.cell_name(cell)],
                    typed_value(&table.text(cell)),
                );
            }
        }
        Ok(())
    }

    fn copy_once(
        &mut self,
        copier: &mut Copier,
        table: &'a Table,
        edited: &[usize],
    ) -> Result<TableCopy> {
        if let Some((_, copy)) = self
            .copied
            .iter()
            .find(|(other, _)| is_same_place(table, other))
        {
            return Ok(copy.clone());
        }
        let copy = copy_table(copier, table, edited)?;
        self.copied.push((table, copy.clone()));
        Ok(copy)
    }
}

/// Whether two tables are read from the same cells of one file.
fn is_same_place(one: &Table, other: &Table) -> bool {
    one.cells.len() == other.cells.len()
        && one.origin.is_same_as(&other.origin)
        && (0..one.cells.len()).all(|cell| one.address(cell) == other.address(cell))
}

fn copy_table(copier: &mut Copier, table: &Table, edited: &[usize]) -> Result<TableCopy> {
    let sheet = &table.origin;
    let place = copier.copy_sheet(sheet)?;
    let in_its_file = TableCopy::InItsFile(written(&place) + &sheet.suffix());
    if edited.is_empty() {
        return Ok(in_its_file);
    }
    let changes = table.changes(copier.originals, edited);
    match changes.and_then(|changes| rewrite(&sheet.location, &copier.files[&place], &changes)) {
        Ok(rewritten) => {
            copier.files[&place] = rewritten.bytes;
            copier.warnings.extend(rewritten.notes);
            // Unlike a workbook, this shows the changes in a diff.
            if table.address(edited[0]).sheet.is_some() {
                copy_as_csv(copier, table, edited)?;
            }
            Ok(in_its_file)
        }
        Err(refusal) => {
            let csv = copy_as_csv(copier, table, edited)?;
            let message = format!(
                "the copy of `{}` lacks the changes to `{}`",
                sheet.location.file_name(),
                table.name
            );
            let warning = Diagnostic::new(message)
                .hint(format!("they are in `{csv}`, which the scenarios read"));
            copier.warnings.push(warning.note(refusal.message()));
            Ok(TableCopy::AsCsv(csv))
        }
    }
}

fn copy_as_csv(copier: &mut Copier, table: &Table, edited: &[usize]) -> Result<String> {
    let edits = table.as_printed(copier.originals, edited)?;
    let bytes = table
        .origin
        .as_csv(copier.originals, &table.name, &table.as_shown, &edits)?;
    let name = format!("{}.csv", table.name);
    Ok(written(&copier.add(Path::new(&name), bytes)))
}
