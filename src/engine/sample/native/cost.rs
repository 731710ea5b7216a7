//! What compiling will cost. Cranelift cannot be stopped halfway, so it is paid for beforehand.

use super::usage::{blocks_begun, slot_uses};
use crate::engine::budget::{Budget, Unsolved};
use crate::fight::Code;

// Work is in nanoseconds, as in any budget.
const STARTING_WORK: usize = 500_000;
const OP_WORK: usize = 20_000;
const OP_BYTES: usize = 2_000;
/// For each value that is carried through each block. This grows with the square of the rules' length.
const CARRY_WORK: usize = 2_000;
const CARRY_BYTES: usize = 330;
/// A variable has an entry for each block up to the last that uses it.
const ENTRY_BYTES: usize = 4;

pub fn pay(code: &Code, budget: &mut Budget) -> Result<(), Unsolved> {
    let arrays = code.ops.iter().filter_map(|op| op.array());
    let array_slots: usize = arrays.map(|array| array.length as usize).sum();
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
