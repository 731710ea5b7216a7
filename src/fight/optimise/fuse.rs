//! Fusing rolls: a stretch of code that rests on nothing but its own dice becomes one draw of what it leaves behind.
//!
//! Such are a roll-off that is repeated on a tie, or a handful of dice whose sixes are counted.

use std::ops::Range;

use super::arrays::ArrayGroups;
use super::draft::Draft;
use super::flow_graph::FlowGraph;
use super::joint_odds::{JointOdds, OddsFinder};
use super::live_slots::LiveSlots;
use crate::dice::{Bounds, Operator};
use crate::fight::{Code, Interned, Op, Slot};
use crate::stats::alias;

/// The draw is of a die with 2^62 faces, which is a random word without its last two bits.
const DROPPED_BITS: u32 = 2;
const FACE_BITS: u32 = u64::BITS - DROPPED_BITS;
const LONGEST_STRETCH: usize = 400;
/// In operations: the draw, and each value that it leaves. The second also stands for the outcomes that a value adds.
const WORK_OF_A_DRAW: i64 = 8;
const WORK_OF_A_RESULT: i64 = 4;

struct StretchFinder<'a> {
    code: &'a Code,
    arrays: ArrayGroups,
    /// For each place, the first and the last that jump to it.
    jumps_to: Vec<Option<Bounds>>,
    /// For each slot, the last place that reads it.
    last_reads: Vec<usize>,
}

pub fn fuse_rolls(code: &Code, interned: &Interned) -> Code {
    let graph = FlowGraph::new(&code.ops);
    let live = LiveSlots::new(code, &graph);
    let stretches = StretchFinder::new(code);
    let mut finder = OddsFinder::new(code, interned, &graph, &live);
    let mut draft = Draft::replacing(code);
    let mut place = 0;
    while place < code.ops.len() {
        draft.emit(Op::Label(place as u32));
        let stretch = finder
            .has_work_left()
            .then(|| stretches.from(place))
            .flatten();
        if let Some((odds, end)) = stretch.and_then(|it| Some((finder.odds_of(&it)?, it.end))) {
            write_draw(&mut draft, &odds);
            place = end;
        } else {
            draft.keep(code.ops[place], code);
            place += 1;
        }
    }
    draft.finish()
}

impl<'a> StretchFinder<'a> {
    fn new(code: &'a Code) -> Self {
        let mut jumps_to = vec![None; code.ops.len()];
        let mut last_reads = vec![0; code.slots.len()];
        for (place, op) in code.ops.iter().enumerate() {
            if let Some(target) = op.target() {
                Bounds::only(place as i64).join_into(&mut jumps_to[target]);
            }
            for slot in op.operands() {
                last_reads[slot as usize] = place;
            }
        }
        Self {
            code,
            arrays: ArrayGroups::of_code(code),
            jumps_to,
            last_reads,
        }
    }

    /// Of those that play enters only at this place and leaves only at their end, the one that it saves most to fuse.
    fn from(&self, start: usize) -> Option<Range<usize>> {
        let mut written = Vec::new();
        // It has to reach so far, to hold both ends of each of its jumps.
        let mut least_end = start;
        let mut rolls = 0;
        let mut work = 0;
        let mut best = None;
        let mut best_saving = 0;
        for (place, &op) in (start..start + LONGEST_STRETCH).zip(&self.code.ops[start..]) {
            let jumps_here = self.jumps_to[place].filter(|_| place > start);
            let is_entered = jumps_here.is_some_and(|from| from.low < start as i64);
            let leaves = op.target().is_some_and(|target| target < start);
            if is_entered || leaves || !self.is_self_contained(op, &written) {
                break;
            }
            written.extend(op.result());
            let rolls_again = rolls > 0 && matches!(op, Op::Loop { .. });
            rolls += usize::from(op.is_roll() || rolls_again);
            work += work_of(op);
            let past_jumps_here = jumps_here.map_or(0, |from| from.high as usize + 1);
            least_end = least_end.max(past_jumps_here).max(op.target().unwrap_or(0));
            if rolls < 2 || least_end > place + 1 {
                continue;
            }
            let results = written
                .iter()
                .filter(|slot| self.is_read_after(**slot, place));
            let saving = work - WORK_OF_A_DRAW - WORK_OF_A_RESULT * results.count() as i64;
            if saving > best_saving {
                best = Some(start..place + 1);
                best_saving = saving;
            }
        }
        best
    }

    /// A guess, which is only used to choose a stretch.
    fn is_read_after(&self, slot: Slot, place: usize) -> bool {
        (slot as usize) < self.code.state || self.last_reads[slot as usize] > place
    }

    /// Whether all that it does is to work on constants and on these slots.
    fn is_self_contained(&self, op: Op, written: &[Slot]) -> bool {
        let is_known = |slot: Slot| self.code.constant(slot).is_some() || written.contains(&slot);
        let is_in_array = |slot: Slot| self.arrays.contains(slot as usize);
        let touches_more = matches!(op, Op::Tally { .. } | Op::Round { .. } | Op::Halt);
        !touches_more
            && op.array().is_none()
            && !op.result().is_some_and(is_in_array)
            && op.operands().all(is_known)
    }
}

/// A branch on a roll is often guessed wrong, and a loop plays its operations again.
fn work_of(op: Op) -> i64 {
    if let Op::Unless { .. } | Op::Loop { .. } = op {
        10
    } else if let Op::Roll { .. } = op {
        WORK_OF_A_DRAW + 2
    } else {
        1 + i64::from(op.is_roll())
    }
}

fn write_draw(draft: &mut Draft, odds: &JointOdds) {
    let faces = draft.constant(1 << FACE_BITS);
    let face = draft.fresh();
    draft.emit(Op::Die { to: face, faces });
    match odds.chances[..] {
        [first, second] => choose_one_of_two(draft, face, first / (first + second), odds),
        _ => choose_one_of_many(draft, face, odds),
    }
}

/// `chance` is that of the first outcome. Each keeps at least one face.
fn choose_one_of_two(draft: &mut Draft, face: Slot, chance: f64, odds: &JointOdds) {
    let faces = 1_i64 << FACE_BITS;
    let of_first = (chance * faces as f64) as i64;
    let of_first = draft.constant(of_first.clamp(1, faces - 1));
    let test = draft.math(Operator::AtMost, face, of_first);
    for &(to, ref values) in &odds.results {
        let [yes, no] = [values[0], values[1]].map(|value| draft.constant(value));
        draft.emit(Op::Select { to, test, yes, no });
    }
}

/// By the [alias method](alias).
fn choose_one_of_many(draft: &mut Draft, face: Slot, odds: &JointOdds) {
    // So that the rarest outcome still has a face, once the last bits are dropped.
    let least = 2.0_f64.powi(1 - FACE_BITS as i32);
    let chances = odds.chances.iter().map(|chance| chance.max(least));
    let mut columns = Vec::new();
    let shift = alias::add_table(&mut columns, &(0..).zip(chances).collect::<Vec<_>>());
    let one = draft.constant(1);
    let word = draft.math(Operator::Subtract, face, one);
    let width = draft.constant(1 << (shift - DROPPED_BITS));
    let column = draft.math(Operator::Divide, word, width);
    let thresholds = columns
        .iter()
        .map(|it| (it.threshold >> DROPPED_BITS) as i64);
    let threshold = draft.fetch(thresholds, column);
    let test = draft.math(Operator::Less, word, threshold);
    for &(to, ref values) in &odds.results {
        let [yes, no] = [0, 1].map(|side| {
            let value = |it: &alias::Column| values[it.outcomes[side] as usize];
            draft.fetch(columns.iter().map(value), column)
        });
        draft.emit(Op::Select { to, test, yes, no });
    }
}
