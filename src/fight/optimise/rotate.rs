//! Turning loops, so that the test at the top is made before the loop and then again at its bottom.
//!
//! The first test is often decided, or can be made one with the branch before it.

use super::draft::Draft;
use super::flow_graph::FlowGraph;
use crate::fight::{Code, Op};

const MOST_COPIED: usize = 8;

pub fn rotate_loops(code: &Code) -> Code {
    let graph = FlowGraph::new(&code.ops);
    let mut draft = Draft::replacing(code);
    for (place, mut op) in code.ops.iter().copied().enumerate() {
        draft.emit(Op::Label(place as u32));
        if let Op::Loop { target, .. } = &mut op {
            let top = graph.block_at(*target as usize);
            if is_a_short_test(graph.ops(top), place) {
                for &copied in graph.ops(top) {
                    draft.keep(copied, code);
                }
                *target = graph.places(top).end as u32;
            }
        }
        draft.keep(op, code);
    }
    draft.finish()
}

/// Whether the first block of a loop only decides whether to leave it. `bottom` is the loop's last place.
fn is_a_short_test(top: &[Op], bottom: usize) -> bool {
    let [before @ .., Op::Unless { target, .. }] = top else {
        return false;
    };
    before.len() <= MOST_COPIED && *target as usize > bottom
}
