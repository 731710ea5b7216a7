//! What has been proved of some code, which lets native code keep its values in fewer bytes and skip checks.

use crate::dice::Bounds;
use crate::fight::{Code, Op, Slot};

pub struct Proven {
    written: Vec<Option<Bounds>>,
    indices: Vec<Option<Bounds>>,
}

impl Proven {
    /// Only what the code says outright.
    pub fn at_a_glance(code: &Code) -> Self {
        let index = |op: &Op| code.constant(op.operands().next()?).map(Bounds::only);
        Self {
            written: Vec::new(),
            indices: code.ops.iter().map(index).collect(),
        }
    }

    pub(super) fn so_far(code: &Code) -> Self {
        let start =
            |(slot, value): (usize, &i64)| (slot < code.state).then(|| Bounds::only(*value));
        Self {
            written: code.slots.iter().enumerate().map(start).collect(),
            indices: vec![None; code.ops.len()],
        }
    }

    pub(super) fn see_write(&mut self, slot: Slot, bounds: Bounds) {
        bounds.join_into(&mut self.written[slot as usize]);
    }

    pub(super) fn see_index(&mut self, place: usize, bounds: Bounds) {
        bounds.join_into(&mut self.indices[place]);
    }

    /// All that a slot ever holds.
    pub fn of_slot(&self, slot: usize) -> Bounds {
        let written = self.written.get(slot).copied().flatten();
        written.unwrap_or(Bounds::ANY)
    }

    /// The index, the counter or the dice of the operation at a place.
    pub fn index_at(&self, place: usize) -> Bounds {
        self.indices[place].unwrap_or(Bounds::ANY)
    }
}
