//! All that is settled about a plan's code before any of it is translated.
//!
//! Its memory has the constant data, a word for each slot, the state once more as a trial starts, and the stash. Only the
//! state and the arrays are kept in their words. Other slots stay in registers.

use std::ops::Range;

use super::data::{ConstantData, WORD_BYTES};
use crate::dice::Bounds;
use crate::engine::sample::batch::BatchShape;
use crate::engine::sample::plan::CodePlan;
use crate::fight::optimise::{ArrayGroups, FlowGraph, LiveSlots};
use crate::fight::{Code, Op, Slot};

/// What the code seldom needs, and keeps in memory to leave the registers free.
#[derive(Clone, Copy)]
pub enum Stashed {
    Frame,
    /// Of the random words.
    Limit,
    /// Of the batch.
    End,
}

pub struct CodeLayout<'a> {
    pub plan: &'a CodePlan,
    pub code: &'a Code,
    pub shape: BatchShape,
    pub graph: FlowGraph<'a>,
    pub live: LiveSlots,
    pub data: ConstantData,
    /// For each slot, how many operations write it, other than by sorting. A store counts for the first of its array.
    pub writers: Vec<usize>,
    arrays: ArrayGroups,
    /// The offset of the copy of the state. A masked index can lead past the end of its array, but never as far as this.
    pub start: usize,
}

impl<'a> CodeLayout<'a> {
    pub fn new(plan: &'a CodePlan, shape: BatchShape) -> Self {
        let code = &plan.fight.code;
        let graph = FlowGraph::new(&code.ops);
        let mut writers = vec![0; code.slots.len()];
        let is_sorting = |op: &&Op| matches!(op, Op::Clear(_) | Op::Insert { .. });
        for op in code.ops.iter().filter(|op| !is_sorting(op)) {
            if let Some(slot) = op.writes().next() {
                writers[slot] += 1;
            }
        }
        let data = ConstantData::new(plan);
        let arrays = ArrayGroups::of_code(code);
        let longest = arrays.groups.iter().map(Range::len).max().unwrap_or(0);
        Self {
            plan,
            code,
            shape,
            live: LiveSlots::new(code, &graph),
            start: data.bytes.len() + WORD_BYTES * (code.slots.len() + longest),
            graph,
            data,
            writers,
            arrays,
        }
    }

    pub fn bytes(&self) -> usize {
        self.offset_of_stashed(Stashed::End) + WORD_BYTES
    }

    pub fn is_in_memory(&self, slot: Slot) -> bool {
        (slot as usize) < self.code.state || self.is_in_array(slot)
    }

    pub fn is_in_array(&self, slot: Slot) -> bool {
        self.arrays.contains(slot as usize)
    }

    pub fn offset_of(&self, slot: Slot) -> usize {
        self.data.bytes.len() + WORD_BYTES * slot as usize
    }

    pub fn offset_of_stashed(&self, stashed: Stashed) -> usize {
        self.start + WORD_BYTES * (self.code.state + stashed as usize)
    }

    /// The slots that have to be put back as a trial starts.
    pub fn slots_to_restart(&self) -> Vec<Slot> {
        let is_written = self.code.written_slots();
        let changes = |slot: &usize| is_written[*slot] && !self.code.open.contains(slot);
        let slots = (0..self.code.state).filter(changes).map(|it| it as Slot);
        slots.filter(|slot| self.live.is_live(*slot, 0)).collect()
    }

    pub fn bounds_of(&self, slot: Slot) -> Bounds {
        let constant = self.code.constant(slot);
        constant.map_or(self.plan.proven.of_slot(slot as usize), Bounds::only)
    }

    pub fn index_at(&self, place: usize) -> Bounds {
        self.plan.proven.index_at(place)
    }

    pub fn rolls_in(&self, blocks: Range<usize>) -> usize {
        let ops = blocks.flat_map(|block| self.graph.ops(block));
        ops.filter(|op| op.is_roll()).count()
    }

    /// As the first trial starts.
    pub fn memory(&self) -> Vec<i64> {
        let (words, _) = self.data.bytes.as_chunks();
        let mut memory: Vec<i64> = words.iter().copied().map(i64::from_le_bytes).collect();
        memory.extend(&self.code.slots);
        memory.resize(self.start / WORD_BYTES, 0);
        memory.extend(&self.code.slots[..self.code.state]);
        memory.resize(self.bytes() / WORD_BYTES, 0);
        memory
    }
}
