//! A leg: the interpreter's run from one place up to the next at which a node can stand.

use super::step::Increment;
use crate::engine::interpret::Host;
use crate::fight::{Op, Slot};

/// So many slots are filled or copied in the time of one operation.
pub const SLOTS_MOVED_IN_AN_OP: usize = 16;

/// Keeps what happens on a leg.
pub struct LegHost {
    /// For each place, whether a node can stand there.
    pub is_node: Vec<bool>,
    pub tallies: Vec<Increment>,
    /// The place of the outermost loop that it went round, or 0.
    pub turns_at: usize,
    pub ops: usize,
    pub watch: SlotWatch,
}

/// Notes which of some slots are read or written.
pub struct SlotWatch {
    is_watched: Vec<bool>,
    watched: usize,
    /// In the order in which that first happened.
    pub touched: Vec<Slot>,
}

impl SlotWatch {
    pub fn new(slots: usize) -> Self {
        Self {
            is_watched: vec![false; slots],
            watched: 0,
            touched: Vec::new(),
        }
    }

    pub fn begin(&mut self, slots: &[Slot]) {
        self.touched.clear();
        self.watched = slots.len();
        for slot in slots {
            self.is_watched[*slot as usize] = true;
        }
    }

    pub fn end(&mut self, slots: &[Slot]) {
        self.watched = 0;
        for slot in slots {
            self.is_watched[*slot as usize] = false;
        }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.watched > 0
    }

    #[inline]
    pub fn touch(&mut self, slot: usize) {
        if std::mem::take(&mut self.is_watched[slot]) {
            self.watched -= 1;
            self.touched.push(slot as Slot);
        }
    }

    #[inline(never)]
    fn see(&mut self, op: Op, slots: &[i64]) {
        for slot in op.operands() {
            self.touch(slot as usize);
        }
        if let Some(slot) = op.result() {
            self.touch(slot as usize);
        }
        if let Op::Load { array, index, .. } | Op::Store { array, index, .. } = op {
            self.touch(array.at(slots[index as usize]));
        } else if let Some(array) = op.array() {
            array.slots().for_each(|slot| self.touch(slot));
        }
    }
}

// It pauses before each roll and each end of a round, so it is never asked about those.
impl Host for LegHost {
    fn die(&mut self, _: i64) -> i64 {
        0
    }

    fn roll(&mut self, _: i64) -> i64 {
        0
    }

    fn rounds_played(&self) -> i64 {
        0
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        let counter = counter as u32;
        let found = self.tallies.binary_search_by_key(&counter, |it| it.counter);
        match found {
            Ok(at) => self.tallies[at].amount += amount,
            Err(at) => self.tallies.insert(at, Increment { counter, amount }),
        }
    }

    #[inline(always)]
    fn pauses(&mut self, at: usize, op: &Op, slots: &[i64]) -> bool {
        self.ops += 1;
        if self.is_node[at] {
            return true;
        }
        if let Op::Loop { .. } = op {
            self.turns_at = self.turns_at.max(at);
        } else if let Op::Clear(array) | Op::Insert { array, .. } = op {
            self.ops += array.length as usize / SLOTS_MOVED_IN_AN_OP;
        }
        if self.watch.is_on() {
            self.watch.see(*op, slots);
        }
        false
    }
}
