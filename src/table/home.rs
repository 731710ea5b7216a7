//! Where each cell of a table is in its file, and what to write there for a new value.

use super::manner::Manner;
use super::{CellAddress, CellChange, Table, sheet};
use crate::source::{Files, Result};

/// Why a cell cannot be given a value of its own in its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellLock {
    Formula,
    /// One merged cell holds the value of this cell and of others.
    Merged,
}

impl Table {
    /// Its place in the file of [`Table::origin`].
    pub fn address(&self, cell: usize) -> CellAddress {
        self.structure.address(self.cells[cell].address)
    }

    pub fn lock(&self, cell: usize) -> Option<CellLock> {
        if self.structure.is_formula(self.cells[cell].address) {
            return Some(CellLock::Formula);
        }
        self.merged_with(cell).next().map(|_| CellLock::Merged)
    }

    /// The other cells of the table that one merged cell covers with this one.
    fn merged_with(&self, cell: usize) -> impl Iterator<Item = usize> {
        let area = self.structure.merged_area(self.cells[cell].address);
        area.into_iter().flat_map(move |area| {
            let others = (0..self.cells.len()).filter(move |other| *other != cell);
            others.filter(move |other| area.contains(self.cells[*other].address))
        })
    }

    /// What [`rewrite`](super::rewrite) needs to put the present values of these cells into the file, one for each.
    /// Cells that are merged have to agree.
    pub fn changes(&self, files: &Files, cells: &[usize]) -> Result<Vec<CellChange>> {
        let texts = self.texts_to_write(files, cells)?;
        let change = |(&cell, text): (&usize, String)| {
            let address = self.address(cell);
            if self
                .merged_with(cell)
                .any(|other| self.text(other) != self.text(cell))
            {
                return Err(address
                    .is_merged()
                    .note(format!("it is `{}`", self.cell_title(cell))));
            }
            Ok(CellChange { address, text })
        };
        cells.iter().zip(texts).map(change).collect()
    }

    /// The present value of each of these cells, in the manner of what the file has there and in the cells like it.
    pub fn texts_to_write(&self, files: &Files, cells: &[usize]) -> Result<Vec<String>> {
        let sheet = sheet::read(files, &self.origin, &self.name)?.with_texts(&self.as_shown);
        let printed = |cell: usize| {
            let at = self.cells[cell].address;
            sheet
                .shown_at(at.row, at.column)
                .map_or("", |entry| entry.text.as_str())
        };
        let manner_of = |(first, kind)| {
            let alike = (first..self.cells.len()).step_by(self.kinds.len());
            Manner::of(kind, alike.map(printed))
        };
        let manners: Vec<Manner> = self.kinds.iter().enumerate().map(manner_of).collect();
        let text = |&cell: &usize| {
            manners[cell % manners.len()].write(&self.cells[cell].value, printed(cell))
        };
        Ok(cells.iter().map(text).collect())
    }
}
