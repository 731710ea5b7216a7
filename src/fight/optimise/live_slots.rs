//! Which slots may still be read at the start of each block, and so which operations are needed.
//!
//! This is strong liveness: a read by an operation that is not needed does not count. The slots of arrays are not
//! followed, and always count as live.

use super::arrays::ArrayGroups;
use super::flow_graph::FlowGraph;
use crate::fight::{Code, Op, Slot};

pub struct LiveSlots {
    /// Each slot's bit. Slots that are carried from one block to another come first, and only they are in the rows.
    bits: Vec<Option<u32>>,
    /// A row for each block.
    rows: Vec<Vec<u64>>,
    /// For each place.
    is_needed: Vec<bool>,
}

impl LiveSlots {
    pub fn new(code: &Code, graph: &FlowGraph) -> Self {
        let (bits, carried) = number_slots(code, graph);
        let mut live = Self {
            bits,
            rows: vec![vec![0; carried.div_ceil(64)]; graph.blocks().len()],
            is_needed: vec![false; code.ops.len()],
        };
        while live.pass_backward(graph) {}
        live
    }

    /// Says whether any row changed.
    fn pass_backward(&mut self, graph: &FlowGraph) -> bool {
        let mut set = vec![0_u64; self.bits.len().div_ceil(64)];
        let words = self.rows[0].len();
        let mut has_changed = false;
        for block in graph.blocks().rev() {
            set[..words].fill(0);
            for next in graph.successors(block) {
                for (word, later) in set.iter_mut().zip(&self.rows[next]) {
                    *word |= later;
                }
            }
            for (place, op) in graph.places(block).zip(graph.ops(block)).rev() {
                self.is_needed[place] = self.step_backward(*op, &mut set);
            }
            has_changed |= self.rows[block] != set[..words];
            self.rows[block].copy_from_slice(&set[..words]);
        }
        has_changed
    }

    /// Turns the set after an operation into the set before it, and says whether the operation is needed.
    fn step_backward(&self, op: Op, set: &mut [u64]) -> bool {
        if let Some(bit) = op.result().and_then(|slot| self.bit(slot)) {
            let is_read = set[bit / 64] >> (bit % 64) & 1 == 1;
            // A roll that is not read still takes its random word, so that every backend draws the same.
            if !is_read && !op.is_roll() && !matches!(op, Op::Checked { .. }) {
                return false;
            }
            set[bit / 64] &= !(1 << (bit % 64));
        }
        for bit in op.operands().filter_map(|slot| self.bit(slot)) {
            set[bit / 64] |= 1 << (bit % 64);
        }
        true
    }

    fn bit(&self, slot: Slot) -> Option<usize> {
        let bit = self.bits.get(slot as usize).copied().flatten()?;
        Some(bit as usize)
    }

    pub fn is_needed(&self, place: usize) -> bool {
        self.is_needed[place]
    }

    pub fn is_live(&self, slot: Slot, block: usize) -> bool {
        self.bit(slot).is_none_or(|bit| {
            let word = self.rows[block].get(bit / 64);
            word.is_some_and(|word| word >> (bit % 64) & 1 == 1)
        })
    }

    /// Before the operation at a place.
    pub fn is_live_at(&self, slot: Slot, place: usize, graph: &FlowGraph) -> bool {
        let block = graph.block_at(place);
        for op in &graph.ops(block)[place - graph.places(block).start..] {
            if op.operands().any(|operand| operand == slot) {
                return true;
            }
            if op.result() == Some(slot) {
                return false;
            }
        }
        self.is_live_after(slot, block, graph)
    }

    pub fn is_live_after(&self, slot: Slot, block: usize, graph: &FlowGraph) -> bool {
        graph.successors(block).any(|next| self.is_live(slot, next))
    }
}

/// A bit for each slot that is no constant and in no array, and how many of them some block reads before writing.
fn number_slots(code: &Code, graph: &FlowGraph) -> (Vec<Option<u32>>, usize) {
    let arrays = ArrayGroups::of_code(code);
    let mut is_carried = vec![false; code.slots.len()];
    let mut written_in = vec![None; code.slots.len()];
    for block in graph.blocks() {
        for op in graph.ops(block) {
            for slot in op.operands() {
                is_carried[slot as usize] |= written_in[slot as usize] != Some(block);
            }
            if let Some(slot) = op.result() {
                written_in[slot as usize] = Some(block);
            }
        }
    }
    let is_followed = |slot: &usize| !code.is_constant[*slot] && !arrays.contains(*slot);
    let followed = (0..code.slots.len()).filter(is_followed);
    let (carried, local): (Vec<_>, Vec<_>) = followed.partition(|slot| is_carried[*slot]);
    let mut bits = vec![None; code.slots.len()];
    for (bit, slot) in (0..).zip(carried.iter().chain(&local)) {
        bits[*slot] = Some(bit);
    }
    (bits, carried.len())
}
