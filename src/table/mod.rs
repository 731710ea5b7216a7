//! A sheet becomes a typed table: labels, bands and cells.

mod band;
mod cell;
mod choice;
mod edit;
mod layout;
mod number;
mod remark;
mod shape;
mod sheet;
mod shown;
mod unit;

pub use cell::{CellKind, Contest, Mark, Value, dice};
pub use choice::{Choice, ratio};
pub use edit::Edit;
pub use number::{flag, whole};
pub use remark::Remarks;
pub use shape::{AxisShape, Keys, Shape};
pub use sheet::{Address, SheetRef};

use crate::dice::Bounds;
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
    pub cells: Vec<Cell>,
    pub warnings: Vec<Diagnostic>,
    /// The entries of its sheet that were read as their number formats show them.
    pub as_shown: shown::AsShown,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub value: Value,
    pub address: Address,
}

/// The labels of a table, and how they are printed.
#[derive(Clone, Debug)]
pub struct Frame {
    pub axes: Vec<Axis>,
    /// The axes that are printed down the left, and those across the top.
    pub left: Vec<usize>,
    pub top: Vec<usize>,
    /// For each printed row, its label on each axis of `left`. The same for columns and `top`.
    pub rows: Vec<Vec<usize>>,
    pub columns: Vec<Vec<usize>>,
    pub remarks: Vec<Remarks>,
}

#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub name: String,
    /// As JSON, CSV and paths spell them.
    pub labels: Vec<String>,
    /// As the designer wrote them, which is how people see them.
    pub written: Vec<String>,
    /// What each label stands for, when they are numbers. They rise without overlap. Only single numbers have gaps.
    pub bands: Option<Vec<Bounds>>,
}

impl Table {
    pub fn read(files: &Files, origin: &SheetRef, shape: &Shape) -> Result<Self> {
        let sheet = sheet::read(files, origin, &shape.name)?;
        // A sheet has room for labels and notes. If it holds no table either, its size is the fault to report.
        let size =
            limits::CELLS.check(sheet.filled).map_err(|error| error.note(format!("while reading `{}`", sheet.name)));
        let (layout::Found { frame, cells, warnings }, as_shown) =
            shown::find(sheet, shape).map_err(|error| size.err().unwrap_or(error))?;
        Ok(Self {
            name: shape.name.clone(),
            origin: origin.clone(),
            frame,
            kinds: shape.kinds.clone(),
            cells,
            warnings,
            as_shown,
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
        kind.step_up(&self.cells[cell].value).filter(|_| is_ordered).map(|value| kind.text(&value))
    }

    pub fn cell_name(&self, cell: usize) -> String {
        self.frame.cell_name(&self.name, cell)
    }

    pub fn cell_title(&self, cell: usize) -> String {
        self.frame.cell_title(&self.name, cell)
    }
}

impl Frame {
    /// The first axis down the left, and the others across the top.
    pub fn standard(axes: Vec<Axis>) -> Self {
        let rows = (0..axes[0].labels.len()).map(|label| vec![label]).collect();
        let columns = axes[1..].iter().fold(vec![vec![]], |columns: Vec<Vec<usize>>, axis| {
            let extended =
                |column: Vec<usize>| (0..axis.labels.len()).map(move |label| [&column[..], &[label]].concat());
            columns.into_iter().flat_map(extended).collect()
        });
        Self { left: vec![0], top: (1..axes.len()).collect(), rows, columns, axes, remarks: Vec::new() }
    }

    pub fn size(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// The cell with this label on each axis.
    pub fn cell(&self, keys: &[usize]) -> usize {
        self.axes.iter().zip(keys).fold(0, |cell, (axis, key)| cell * axis.labels.len() + key)
    }

    /// The reverse of [`Frame::cell`].
    pub fn keys(&self, mut cell: usize) -> Vec<usize> {
        let mut keys = vec![0; self.axes.len()];
        for (key, axis) in keys.iter_mut().zip(&self.axes).rev() {
            (*key, cell) = (cell % axis.labels.len(), cell / axis.labels.len());
        }
        keys
    }

    pub fn labels(&self, cell: usize) -> Vec<&str> {
        self.axes.iter().zip(self.keys(cell)).map(|(axis, key)| axis.labels[key].as_str()).collect()
    }

    /// The cell as `--set` names it: `regular_hit[prone,good,still]`.
    pub fn cell_name(&self, table: &str, cell: usize) -> String {
        format!("{table}[{}]", self.labels(cell).join(","))
    }

    pub fn written_labels(&self, cell: usize) -> Vec<&str> {
        self.axes.iter().zip(self.keys(cell)).map(|(axis, key)| axis.written[key].as_str()).collect()
    }

    /// The cell as people see it named: `regular_hit[Zig-zag sprint,Elite,Braced]`. `--set` takes this too.
    pub fn cell_title(&self, table: &str, cell: usize) -> String {
        format!("{table}[{}]", self.written_labels(cell).join(","))
    }

    /// The cell that is printed at a row and a column.
    pub fn cell_at(&self, row: usize, column: usize) -> usize {
        let mut keys = vec![0; self.axes.len()];
        for (axis, key) in self.left.iter().zip(&self.rows[row]).chain(self.top.iter().zip(&self.columns[column])) {
            keys[*axis] = *key;
        }
        self.cell(&keys)
    }
}
