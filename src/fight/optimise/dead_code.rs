//! Dropping what makes no difference: results that are never read, jumps to jumps, and code that play cannot reach.

use super::flow_graph::FlowGraph;
use super::live_slots::LiveSlots;
use crate::fight::{Code, Op};

/// Dropping a branch can leave its test unread, and that can empty another branch.
const PASSES: usize = 3;

pub fn drop_dead_code(code: &mut Code) {
    for _ in 0..PASSES {
        let before = code.ops.len();
        shorten_jumps(&mut code.ops);
        let is_kept = kept_places(code);
        keep_only(code, &is_kept);
        if code.ops.len() == before {
            return;
        }
    }
}

/// Points each forward jump past any jumps that it lands on.
fn shorten_jumps(ops: &mut [Op]) {
    for place in (0..ops.len()).rev() {
        if let Some(target) = ops[place].target()
            && target > place
            && let Op::Jump(further) = ops[target]
            && let Some(target) = ops[place].target_mut()
        {
            *target = further;
        }
    }
}

fn kept_places(code: &Code) -> Vec<bool> {
    let live = LiveSlots::new(code, &FlowGraph::new(&code.ops));
    let mut is_reached = vec![false; code.ops.len()];
    is_reached[0] = true;
    // A loop is only entered at its top, so one pass forward finds all.
    for (place, op) in code.ops.iter().enumerate() {
        for next in op.successors(place) {
            is_reached[next] |= is_reached[place];
        }
    }
    let is_kept = |place: usize| is_reached[place] && live.is_needed(place);
    (0..code.ops.len()).map(is_kept).collect()
}

fn keep_only(code: &mut Code, is_kept: &[bool]) {
    let mut labelled = Vec::new();
    for ((place, op), is_kept) in (0..).zip(&code.ops).zip(is_kept) {
        labelled.push(Op::Label(place));
        labelled.extend(is_kept.then_some(*op));
    }
    code.ops = labelled;
    code.place_labels(is_kept.len() as u32);
}
