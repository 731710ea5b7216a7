//! All that is settled about a plan's code before any of it is translated.

use super::columns::Columns;
use super::data::ConstantData;
use crate::dice::Bounds;
use crate::engine::sample::batch::BatchPlan;
use crate::engine::sample::dice_tables::DiceTables;
use crate::fight::optimise::{ArrayGroups, FlowGraph, LiveSlots};
use crate::fight::{Op, Slot};

pub struct CodeLayout<'a> {
    pub plan: &'a BatchPlan,
    pub dice: &'a DiceTables,
    pub graph: FlowGraph<'a>,
    pub live: LiveSlots,
    pub arrays: ArrayGroups,
    pub data: ConstantData,
    pub columns: Columns,
    /// For each slot, how many operations write it, other than by sorting. A store counts for the first of its array.
    pub writers: Vec<usize>,
}

impl<'a> CodeLayout<'a> {
    pub fn new(plan: &'a BatchPlan, dice: &'a DiceTables) -> Self {
        let code = &plan.fight.code;
        let graph = FlowGraph::new(&code.ops);
        let live = LiveSlots::new(code, &graph);
        let data = ConstantData::new(plan, dice);
        let is_carried = live.at_any(plan.segments.iter().map(|segment| segment.blocks[0]));
        let mut writers = vec![0; code.slots.len()];
        let is_sorting = |op: &&Op| matches!(op, Op::Clear(_) | Op::Insert { .. });
        for op in code.ops.iter().filter(|op| !is_sorting(op)) {
            if let Some(slot) = op.writes().next() {
                writers[slot] += 1;
            }
        }
        Self {
            plan,
            dice,
            columns: Columns::new(plan, &is_carried, data.bytes.len()),
            arrays: ArrayGroups::of_code(code),
            graph,
            live,
            data,
            writers,
        }
    }

    pub fn bounds_of(&self, slot: Slot) -> Bounds {
        let constant = self.plan.fight.code.constant(slot);
        constant.map_or(self.plan.proven.of_slot(slot as usize), Bounds::only)
    }

    pub fn index_at(&self, place: usize) -> Bounds {
        self.plan.proven.index_at(place)
    }

    pub fn rolls_in(&self, blocks: &[usize]) -> usize {
        let ops = blocks.iter().flat_map(|block| self.graph.ops(*block));
        ops.filter(|op| op.is_roll()).count()
    }

    /// The memory of a batch as it starts.
    pub fn memory(&self) -> Vec<i64> {
        let mut bytes = self.data.bytes.clone();
        bytes.resize(self.columns.end, 0);
        for (slot, value) in (0..).zip(&self.plan.fight.code.slots) {
            let Some(column) = self.columns.of(slot).filter(|_| *value != 0) else {
                continue;
            };
            for lane in 0..self.plan.lanes {
                let item = &mut bytes[column.offset_of(slot, lane)..][..column.width];
                item.copy_from_slice(&value.to_le_bytes()[..column.width]);
            }
        }
        let (words, _) = bytes.as_chunks();
        words.iter().copied().map(i64::from_le_bytes).collect()
    }
}
