//! How the code uses each slot, which decides where native code keeps it and what that costs to compile.

use std::ops::Range;

use crate::fight::{Code, Op};

#[derive(Clone, Default)]
pub struct SlotUse {
    /// From the first block that names it to the last.
    pub blocks: Option<Range<usize>>,
    pub writers: usize,
    pub is_in_array: bool,
}

/// A branch begins a block where it goes to, and one where play goes on.
pub fn blocks_begun(op: &Op) -> usize {
    match op {
        Op::Loop { .. } => 3,
        Op::Unless { .. } | Op::Round { .. } => 2,
        Op::Jump(_) | Op::Checked { .. } | Op::Within { .. } => 1,
        Op::Copy { .. }
        | Op::Math { .. }
        | Op::Select { .. }
        | Op::Fetch { .. }
        | Op::Load { .. }
        | Op::Store { .. }
        | Op::Clear(_)
        | Op::Insert { .. }
        | Op::Die { .. }
        | Op::Roll { .. }
        | Op::Tally { .. }
        | Op::Show(_)
        | Op::Note(_)
        | Op::Label(_)
        | Op::Halt => 0,
    }
}

pub fn slot_uses(code: &Code) -> Vec<SlotUse> {
    let mut uses = vec![SlotUse::default(); code.slots.len()];
    for slot in code.open.clone() {
        uses[slot].is_in_array = true;
    }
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
