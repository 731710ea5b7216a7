//! Writing out each turn of a loop that has few, or whose counter decides its branches, as over all the weapons of a game.
//!
//! The turns are put before the loop, which stays. So the code means the same even if their number was misjudged, and
//! it is `simplify` that finds the loop to be out of reach.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::flow_graph::FlowGraph;
use crate::dice::Operator;
use crate::fight::{Code, Op, Slot};

/// For all the turns of all loops, before those that do nothing are dropped.
const MOST_COPIED: usize = 40_000;
/// The end of a short loop is hard to guess, among branches that go by the dice.
const FEW_TURNS: i64 = 3;

/// Which are written out.
#[derive(Clone, Copy, PartialEq)]
pub enum Loops {
    /// Those whose counter decides a branch, which gain the most.
    Deciding,
    ShortToo,
}

struct CountingLoop {
    places: Range<usize>,
    /// How often play comes to its top.
    passes: usize,
}

/// A loop inside one that is written out is left as it is. `None` if no loop is worth it.
pub fn unroll(code: &Code, wanted: Loops) -> Option<Code> {
    let mut loops = chosen_loops(code, wanted);
    if loops.is_empty() {
        return None;
    }
    let mut ops = Vec::new();
    let mut labels = code.ops.len() as u32;
    let mut place = 0;
    while place < code.ops.len() {
        ops.push(Op::Label(place as u32));
        if let Some(found) = loops.pop_if(|it| it.places.start == place) {
            found.write_out(code, &mut ops, &mut labels);
            place = found.places.end;
        } else {
            ops.push(code.ops[place]);
            place += 1;
        }
    }
    let mut unrolled = Code {
        ops,
        ..code.clone()
    };
    unrolled.place_labels(labels);
    Some(unrolled)
}

/// The last comes first, and none overlap.
fn chosen_loops(code: &Code, wanted: Loops) -> Vec<CountingLoop> {
    let graph = FlowGraph::new(&code.ops);
    let all: Vec<_> = graph.loops().collect();
    let mut chosen: Vec<CountingLoop> = Vec::new();
    let mut room = MOST_COPIED;
    for blocks in all.into_iter().rev() {
        if let Some(found) = CountingLoop::at(code, &graph, blocks, wanted)
            && chosen
                .last()
                .is_none_or(|it| found.places.end <= it.places.start)
            && let Some(left) = room.checked_sub(found.passes.saturating_mul(found.places.len()))
        {
            room = left;
            chosen.push(found);
        }
    }
    chosen
}

impl CountingLoop {
    /// The binder sets a counter just before such a loop, and holds it against its last value at the top.
    fn at(code: &Code, graph: &FlowGraph, blocks: Range<usize>, wanted: Loops) -> Option<Self> {
        let [
            ..,
            Op::Math {
                operator: Operator::AtMost,
                a: counter,
                b: last,
                ..
            },
            Op::Unless { .. },
        ] = *graph.ops(blocks.start)
        else {
            return None;
        };
        let mut before = graph.ops(blocks.start.checked_sub(1)?).iter();
        let Op::Copy { from: first, .. } = *before.rfind(|op| op.result() == Some(counter))? else {
            return None;
        };
        let span = code.constant(last)?.checked_sub(code.constant(first)?)?;
        let top = graph.places(blocks.start);
        let places = top.start..graph.places(blocks.end - 1).end;
        let is_short = wanted == Loops::ShortToo && span < FEW_TURNS;
        (is_short || decides_a_branch(code, counter, places.clone(), top.end)).then_some(Self {
            places,
            passes: usize::try_from(span).ok()?.checked_add(2)?,
        })
    }

    /// Each copy gets labels of its own, from `labels` on.
    fn write_out(&self, code: &Code, ops: &mut Vec<Op>, labels: &mut u32) {
        for pass in 0..=self.passes {
            let first = *labels;
            let own_label = |place: usize| first + (place - self.places.start) as u32;
            *labels += self.places.len() as u32;
            for place in self.places.clone() {
                let mut op = code.ops[place];
                if let Some(target) = op.target_mut()
                    && self.places.contains(&(*target as usize))
                {
                    *target = own_label(*target as usize);
                }
                ops.push(Op::Label(own_label(place)));
                let leads_to_next_copy = place + 1 == self.places.end && pass < self.passes;
                ops.extend((!leads_to_next_copy).then_some(op));
            }
        }
    }
}

/// Whether a branch from the place `body` on rests on nothing but the counter.
fn decides_a_branch(code: &Code, counter: Slot, places: Range<usize>, body: usize) -> bool {
    let mut following = FxHashSet::from_iter([counter]);
    for place in places {
        let op = code.ops[place];
        let mut variables = op.operands().filter(|slot| code.constant(*slot).is_none());
        let follows = |slot| following.contains(&slot);
        let is_decided = variables.next().is_some_and(follows) && variables.all(follows);
        if is_decided && place >= body && matches!(op, Op::Unless { .. }) {
            return true;
        }
        if is_decided && !op.is_roll() && op.array().is_none() {
            following.extend(op.result());
        } else if let Some(slot) = op.result() {
            following.remove(&slot);
        }
    }
    false
}
