//! Cells whose values can be changed between trials, so that one piece of code plays many variants of a table.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Slot;
use crate::rules::TableId;
use crate::table::CellValue;

/// A cell of one of the rules' tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellId {
    pub table: TableId,
    pub cell: usize,
}

/// For each cell that is to be left open, what else it may come to hold. A list cannot be left open.
pub type OtherValues = IndexMap<CellId, Vec<CellValue>>;

#[derive(Clone, Debug, Default)]
pub struct OpenCells {
    /// The slot of the first. The others follow it.
    pub(super) first: Slot,
    /// For each, the number that stands for its own value, and then for each other one.
    pub(super) numbers: IndexMap<CellId, Vec<i64>>,
    /// The cells that starting values rest on. Those are worked out beforehand, so no slot can change them.
    pub(super) read_at_start: FxHashSet<CellId>,
}

/// What gives an open cell another value for a trial.
#[derive(Clone, Copy)]
pub struct SlotPatch {
    pub slot: Slot,
    pub value: i64,
}

impl OpenCells {
    /// For one of a cell's other values, by its place among them. `None` where the fight has to be bound anew.
    pub fn patch(&self, cell: CellId, other: usize) -> Option<SlotPatch> {
        let (place, _, numbers) = self.numbers.get_full(&cell)?;
        (!self.read_at_start.contains(&cell)).then(|| SlotPatch {
            slot: self.first + place as Slot,
            value: numbers[1 + other],
        })
    }
}
