//! Where each lane's values lie in memory.
//!
//! A *column* has a slot or an array for every lane, one lane after another, in as few bytes as its values need. So a
//! sweep reads only the columns that its segment uses. Counters are laid out as further slots, and last comes the
//! count of steps. A slot that is never carried from one segment to another has no column, and stays in a register.

use std::ops::Range;

use crate::dice::Bounds;
use crate::engine::sample::batch::BatchPlan;
use crate::fight::optimise::ArrayGroups;
use crate::fight::{Array, Op, Slot};

/// Columns of equal size would compete for the same few lines of the cache, if they were not moved apart by a line.
const LINE_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub struct LaneColumn {
    /// In bytes, as is the width of an item.
    pub offset: usize,
    pub width: usize,
    /// Its first slot, and how many each lane has.
    pub first: usize,
    pub length: usize,
}

pub struct Columns {
    /// For each slot.
    of_slot: Vec<Option<LaneColumn>>,
    first_counter: usize,
    counters: usize,
    /// The bytes that are put back for each batch, and those that are set to 0.
    pub state: Range<usize>,
    pub counts: Range<usize>,
    /// A masked index may lead past the end of its column, but never past this.
    pub end: usize,
}

/// The fewest bytes that hold these numbers with their sign.
pub fn width_for(bounds: Bounds) -> usize {
    let bits = |number: i64| 65 - (number ^ number >> 63).leading_zeros();
    let most = bits(bounds.low).max(bits(bounds.high));
    most.div_ceil(8).next_power_of_two() as usize
}

impl Columns {
    /// They start at the byte `start`. `is_carried` says of each slot whether it is live where some segment starts.
    pub fn new(plan: &BatchPlan, is_carried: &[bool], start: usize) -> Self {
        let code = &plan.fight.code;
        let mut columns = Self {
            of_slot: vec![None; code.slots.len() + plan.fight.counters.count + 1],
            first_counter: code.slots.len(),
            counters: plan.fight.counters.count,
            state: 0..0,
            counts: 0..0,
            end: start,
        };
        let all = columns.slots_of_each(plan, is_carried);
        let state = all.partition_point(|slots| slots.start < code.state);
        let scratch = all.partition_point(|slots| slots.start < code.slots.len());
        columns.state = columns.place_all(plan, &all[..state]);
        columns.place_all(plan, &all[state..scratch]);
        columns.counts = columns.place_all(plan, &all[scratch..]);
        let longest = all.iter().map(Range::len).max().unwrap_or(0);
        columns.end += size_of::<i64>() * longest.next_power_of_two();
        columns
    }

    fn slots_of_each(&self, plan: &BatchPlan, is_carried: &[bool]) -> Vec<Range<usize>> {
        let code = &plan.fight.code;
        let mut all = Vec::new();
        for (place, op) in code.ops.iter().enumerate() {
            all.extend(op.array().map(Array::slots));
            if let Op::Tally { .. } = op {
                all.push(self.counters_within(plan.proven.index_at(place)).slots());
            }
        }
        let needs_one = |slot: &usize| {
            *slot >= code.slots.len() || is_carried[*slot] && !code.is_constant[*slot]
        };
        all.extend(
            (0..self.of_slot.len())
                .filter(needs_one)
                .map(|slot| slot..slot + 1),
        );
        ArrayGroups::new(all).groups
    }

    /// Gives the bytes that they take.
    fn place_all(&mut self, plan: &BatchPlan, all: &[Range<usize>]) -> Range<usize> {
        let start = self.end;
        for slots in all {
            let width = |slot: usize| match slot == self.steps() as usize {
                true => size_of::<i32>(),
                false => width_for(plan.proven.of_slot(slot)),
            };
            let column = LaneColumn {
                offset: self.end,
                width: slots.clone().map(width).max().unwrap_or(1),
                first: slots.start,
                length: slots.len(),
            };
            self.of_slot[slots.clone()].fill(Some(column));
            let bytes = plan.lanes * column.length * column.width;
            let gap = if plan.lanes > 1 { LINE_BYTES } else { 0 };
            self.end += bytes.next_multiple_of(size_of::<i64>()) + gap;
        }
        start..self.end
    }

    pub fn of(&self, slot: Slot) -> Option<LaneColumn> {
        self.of_slot[slot as usize]
    }

    pub fn counter(&self, counter: usize) -> Slot {
        (self.first_counter + counter) as Slot
    }

    pub fn steps(&self) -> Slot {
        self.counter(self.counters)
    }

    /// The counters that a number within these bounds can name.
    pub fn counters_within(&self, bounds: Bounds) -> Array {
        let all = Bounds::new(0, self.counters as i64 - 1);
        let named = if all.covers(bounds) { bounds } else { all };
        Array {
            first: self.counter(named.low as usize),
            length: named.size() as u32,
        }
    }
}

impl LaneColumn {
    pub fn offset_of(self, slot: Slot, lane: usize) -> usize {
        self.offset + self.width * (lane * self.length + slot as usize - self.first)
    }
}
