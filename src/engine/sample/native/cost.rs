//! What compiling will cost. Cranelift cannot be stopped halfway, so it is paid for beforehand.

use std::ops::Range;

use crate::engine::budget::{Budget, Unsolved};
use crate::fight::optimise::{ArrayGroups, FlowGraph};
use crate::fight::{Code, Op};

// Work is in nanoseconds, as in any budget.
const STARTING_WORK: usize = 500_000;
const OP_WORK: usize = 20_000;
const OP_BYTES: usize = 2_000;
/// For each value that is carried through each block. This grows with the square of the rules' length.
const CARRY_WORK: usize = 2_000;
const CARRY_BYTES: usize = 330;
/// A variable has an entry for each block up to the last that uses it.
const ENTRY_BYTES: usize = 4;

#[derive(Clone, Default)]
struct SlotUse {
    /// Of Cranelift's, from the first that names it to the last.
    blocks: Option<Range<usize>>,
    writers: usize,
}

pub fn pay(code: &Code, budget: &mut Budget) -> Result<(), Unsolved> {
    let arrays = code.ops.iter().filter_map(|op| op.array());
    let array_slots: usize = arrays.map(|array| array.length as usize).sum();
    budget.spend(STARTING_WORK + OP_WORK * code.ops.len() + array_slots)?;
    budget.keep(OP_BYTES * code.ops.len())?;
    let arrays = ArrayGroups::of_code(code);
    let mut carried = 0;
    let mut entries = 0;
    let mut followed = code.state;
    for (slot, usage) in slot_uses(code).into_iter().enumerate().skip(code.state) {
        let blocks = usage.blocks.unwrap_or_default();
        if usage.writers == 0 || arrays.contains(slot) || blocks.is_empty() {
            continue;
        }
        followed += 1;
        carried += blocks.len();
        if usage.writers > 1 {
            entries += blocks.end;
        }
    }
    // The cost of an operation allows for the few values that ordinary rules carry.
    budget.spend((CARRY_WORK * carried).saturating_sub(OP_WORK * code.ops.len()))?;
    let liveness = followed * FlowGraph::new(&code.ops).blocks().len() / 8;
    budget.keep(CARRY_BYTES * carried + ENTRY_BYTES * entries + liveness)
}

fn slot_uses(code: &Code) -> Vec<SlotUse> {
    let mut uses = vec![SlotUse::default(); code.slots.len()];
    let mut block = 0;
    for op in &code.ops {
        for slot in op.operands().chain(op.result()) {
            uses[slot as usize].blocks.get_or_insert(block..block).end = block;
        }
        if let Some(slot) = op.result() {
            uses[slot as usize].writers += 1;
        }
        let may_trap = matches!(op, Op::Checked { .. } | Op::Within { .. });
        block += 2 * usize::from(op.target().is_some()) + usize::from(may_trap);
    }
    uses
}
