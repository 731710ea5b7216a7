//! A sheet becomes a typed table: labels, bands and cells.

mod band;
mod cell;
mod cell_text;
mod choice;
mod doubts;
mod edit;
mod frame;
mod heading;
mod home;
mod layout;
pub mod list;
mod list_cell;
mod manner;
mod number;
mod remark;
mod shape;
mod sheet;
mod shown;
mod unit;
mod word;

pub use cell::{CellKind, CellValue, Contest, Mark};
pub use cell_text::dice;
pub use choice::{Choice, ratio};
pub use edit::{CellEdit, EditedCells};
pub use frame::{Axis, Frame};
pub use heading::Heading;
pub use home::CellLock;
pub use layout::records::{Field, FieldKind, Record, Records, RecordsShape};
pub use list_cell::{ListKind, ListLabels, ListValue};
pub use number::{flag, whole};
pub use remark::Remarks;
pub use shape::{AxisShape, Keys, Shape};
pub use sheet::{Address, CellAddress, CellChange, Rewritten, SheetRef, rewrite};
pub use word::{CellWords, NamedWord, NumberWord};

use crate::source::{Diagnostic, Files, Result, limits};

/// A table with a valid cell for every combination of its labels.
#[derive(Clone, Debug)]
pub struct Table {
    pub name: String,
    pub origin: SheetRef,
    pub frame: Frame,
    /// One kind for the whole table, or one for each label of its last axis.
    pub kinds: Vec<CellKind>,
    /// In the order of the axes, the last changing fastest.
    pub cells: Vec<TableCell>,
    pub warnings: Vec<Diagnostic>,
    /// The entries of its sheet that were read as their number formats show them.
    pub as_shown: shown::AsShown,
    structure: sheet::SheetStructure,
}

#[derive(Clone, Debug)]
pub struct TableCell {
    pub value: CellValue,
    pub address: Address,
}

impl Table {
    pub fn read(files: &Files, origin: &SheetRef, shape: &Shape) -> Result<Self> {
        let sheet = sheet::read(files, origin, &shape.name)?;
        // A sheet has room for labels and notes. If it holds no table either, its size is the fault to report.
        let size = limits::CELLS
            .check(sheet.filled)
            .map_err(|error| error.note(format!("while reading `{}`", sheet.name)));
        let structure = sheet.structure();
        let (found, as_shown) =
            shown::find(sheet, shape).map_err(|error| size.err().unwrap_or(error))?;
        Ok(Self {
            name: shape.name.clone(),
            origin: origin.clone(),
            frame: found.frame,
            kinds: shape.kinds.clone(),
            cells: found.cells,
            warnings: found.warnings,
            as_shown,
            structure,
        })
    }

    pub fn kind(&self, cell: usize) -> &CellKind {
        &self.kinds[cell % self.kinds.len()]
    }

    pub fn text(&self, cell: usize) -> String {
        self.kind(cell).text(&self.cells[cell].value)
    }

    /// A needed roll's chance, the mean of dice, or a number itself.
    pub fn worth(&self, cell: usize) -> Option<f64> {
        self.kind(cell).worth(&self.cells[cell].value)
    }

    /// What the cell would hold one step up. A label in a row of facts, such as a weapon's chart, has no next one.
    pub fn stepped_up(&self, cell: usize) -> Option<String> {
        let kind = self.kind(cell);
        let is_ordered = self.kinds.len() == 1 || !matches!(kind, CellKind::Code(..));
        kind.step_up(&self.cells[cell].value)
            .filter(|_| is_ordered)
            .map(|value| kind.text(&value))
    }

    /// What an intended order compares: the worth, or else a code's place among its labels.
    pub fn rank(&self, cell: usize) -> Option<f64> {
        self.kind(cell).rank(&self.cells[cell].value)
    }

    pub fn cell_name(&self, cell: usize) -> String {
        self.frame.cell_name(&self.name, cell)
    }

    pub fn cell_title(&self, cell: usize) -> String {
        self.frame.cell_title(&self.name, cell)
    }
}
