//! What compiling will cost. Cranelift cannot be stopped halfway, so it is paid for beforehand.

use std::ops::Range;

use crate::engine::Budget;
use crate::engine::exact::Stop;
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
    /// From the first block that names it to the last.
    blocks: Option<Range<usize>>,
    writers: usize,
    is_in_array: bool,
}

pub fn pay(code: &Code, budget: &mut Budget) -> Result<(), Stop> {
    let array_slots: usize = code
        .ops
        .iter()
        .filter_map(|op| op.array())
        .map(|array| array.length as usize)
        .sum();
    budget.spend(STARTING_WORK + OP_WORK * code.ops.len() + array_slots)?;
    budget.keep(OP_BYTES * code.ops.len())?;
    let all_blocks = 0..code.ops.iter().map(blocks_begun).sum();
    let mut carried = 0;
    let mut entries = 0;
    for (slot, usage) in slot_uses(code).into_iter().enumerate() {
        if usage.writers == 0 || usage.is_in_array {
            continue;
        }
        let is_state = slot < code.state;
        let blocks = if is_state {
            all_blocks.clone()
        } else {
            usage.blocks.unwrap_or_default()
        };
        carried += blocks.len();
        if is_state || usage.writers > 1 {
            entries += blocks.end;
        }
    }
    // The cost of an operation allows for the few values that ordinary rules carry.
    budget.spend((CARRY_WORK * carried).saturating_sub(OP_WORK * code.ops.len()))?;
    budget.keep(CARRY_BYTES * carried + ENTRY_BYTES * entries)
}

/// A branch begins a block where it goes to, and one where play goes on.
fn blocks_begun(op: &Op) -> usize {
    match op {
        Op::Loop { .. } => 3,
        Op::Unless { .. } | Op::Round { .. } => 2,
        Op::Jump(_) | Op::Checked { .. } | Op::Within { .. } => 1,
        _ => 0,
    }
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
        for slot in op.array().into_iter().flat_map(|array| array.slots()) {
            uses[slot].is_in_array = true;
        }
        block += blocks_begun(op);
    }
    uses
}
