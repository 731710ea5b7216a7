//! New values for cells of a table, written into a draft of its file.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{RefusedCell, new_files};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Location, Result, Source, names};
use crate::table::{CellChange, CellLock, Table, rewrite};
use crate::workbench::drafts::Drafts;

/// A cell goes by its labels, which still name it when rows have moved in its file.
#[derive(Deserialize)]
pub struct TypedCell {
    labels: Vec<String>,
    text: String,
}

#[derive(Clone, Serialize)]
pub struct ChangedCell {
    pub labels: Vec<String>,
    pub title: String,
    pub address: String,
    pub from: String,
    pub to: String,
}

/// The cells of a file that differ. They are all written anew into the first bytes each time, so that one which has
/// gone back to its old value leaves no trace.
#[derive(Clone)]
pub struct PatchedCells {
    unpatched: Arc<[u8]>,
    /// By their addresses.
    cells: IndexMap<String, PatchedCell>,
    pub notes: Vec<String>,
}

#[derive(Clone)]
struct PatchedCell {
    listed: ChangedCell,
    written: CellChange,
}

impl PatchedCells {
    pub fn listed(&self) -> Vec<ChangedCell> {
        self.cells
            .values()
            .map(|cell| cell.listed.clone())
            .collect()
    }

    /// What a cell held before it was edited, if it was.
    pub fn first_text(&self, address: &str) -> Option<&str> {
        Some(&self.cells.get(address)?.listed.from)
    }

    fn add(&mut self, mut listed: ChangedCell, written: CellChange) {
        if let Some(first) = self.first_text(&listed.address) {
            listed.from = first.to_owned();
        }
        if listed.from == listed.to {
            self.cells.shift_remove(&listed.address);
        } else {
            self.cells
                .insert(listed.address.clone(), PatchedCell { listed, written });
        }
    }
}

impl ChangedCell {
    pub fn of(cell: usize, before: &Table, after: &Table) -> Self {
        let labels = before.frame.labels(cell);
        Self {
            labels: labels.into_iter().map(str::to_owned).collect(),
            title: before.cell_title(cell),
            address: before.address(cell).to_string(),
            from: before.text(cell),
            to: after.text(cell),
        }
    }
}

/// Gives the cells that were not taken, each with its reason.
pub fn write(
    drafts: &mut Drafts,
    scenario: &str,
    table: &str,
    typed: &[TypedCell],
) -> Result<Vec<RefusedCell>> {
    let before = table_of(&drafts.scenario(scenario)?, table)?;
    let mut after = Table::clone(&before);
    let mut refused = Vec::new();
    for (number, cell) in typed.iter().enumerate() {
        if let Err(reason) = cell.enter(&mut after) {
            refused.push(RefusedCell { number, reason });
        }
    }
    let is_changed = |cell: &usize| before.text(*cell) != after.text(*cell);
    let changed: Vec<usize> = (0..before.cells.len()).filter(is_changed).collect();
    if changed.is_empty() {
        return Ok(refused);
    }
    let path = match &before.origin.location {
        Location::Disk(path) => path.clone(),
        Location::BuiltIn(_) => new_files::copy_table(drafts, &before)?,
    };
    let written = after.changes(&drafts.files(), &changed)?;
    let listed = changed
        .iter()
        .map(|cell| ChangedCell::of(*cell, &before, &after));
    patch(drafts, &path, listed.zip(written))?;
    // The sheet has to read as it did, but for these cells.
    table_of(&drafts.scenario(scenario)?, table)?;
    Ok(refused)
}

/// As it is in its file, without the cells that the scenario puts in their place.
pub fn table_of(scenario: &Scenario, name: &str) -> Result<Arc<Table>> {
    let rules = scenario.rules()?;
    let id = rules.table(&Source::line("the table", name))?;
    Ok(Arc::clone(&rules.program.tables[id]))
}

fn patch(
    drafts: &mut Drafts,
    path: &Path,
    cells: impl Iterator<Item = (ChangedCell, CellChange)>,
) -> Result<()> {
    let location = Location::Disk(path.to_owned());
    let draft = drafts.get(&drafts.folder.place_of(path)?);
    let mut patched = match draft.and_then(|draft| draft.cells.clone()) {
        Some(earlier) => earlier,
        None => PatchedCells {
            unpatched: drafts.files().bytes(&location)?,
            cells: IndexMap::new(),
            notes: Vec::new(),
        },
    };
    for (listed, written) in cells {
        patched.add(listed, written);
    }
    let changes = patched.cells.values().map(|cell| cell.written.clone());
    let copy = rewrite(&location, &patched.unpatched, &changes.collect::<Vec<_>>())?;
    let notes = copy.notes.iter().map(|note| note.message().to_owned());
    patched.notes = notes.collect();
    drafts.write_cells(path, copy.bytes.into(), Some(patched))
}

impl TypedCell {
    fn enter(&self, table: &mut Table) -> Result<()> {
        let cell = find_cell(table, &self.labels)?;
        let kind = table.kind(cell);
        let value = kind.parse(&names::plain(&self.text))?;
        let lock = table
            .lock(cell)
            .filter(|_| kind.text(&value) != table.text(cell));
        let (fault, fix) = match lock {
            Some(CellLock::Formula) => (
                "holds a formula",
                "change the cells that it reads, or edit it in your spreadsheet",
            ),
            Some(CellLock::Merged) => (
                "is merged with other cells",
                "edit it in your spreadsheet, or unmerge it there",
            ),
            None => {
                table.cells[cell].value = value;
                return Ok(());
            }
        };
        Err(Diagnostic::new(format!("`{}` {fault}", table.address(cell))).hint(fix))
    }
}

pub fn find_cell(table: &Table, labels: &[String]) -> Result<usize> {
    let axes = &table.frame.axes;
    let keys = axes
        .iter()
        .zip(labels)
        .map(|(axis, label)| axis.labels.iter().position(|own| own == label));
    match keys.collect::<Option<Vec<usize>>>() {
        Some(keys) if labels.len() == axes.len() => Ok(table.frame.cell(&keys)),
        _ => Err(Diagnostic::new(format!(
            "there is no cell `{}[{}]`",
            table.name,
            labels.join(",")
        ))),
    }
}
