//! How a fight would end if it stopped between two rounds.

use crate::engine::interpret::{self, Host};
use crate::fight::{Fight, Op};

/// Plays the end of a trial, and leaves the trial as it was.
pub struct EarlyStop<'a> {
    fight: &'a Fight,
    /// The slots that the end of a trial may write, and room for what they held.
    written: Vec<usize>,
    saved: Vec<i64>,
    host: StopHost,
}

/// The referee has counted all before `finish` rolls any dice, so this pauses for good at the first roll.
#[derive(Default)]
struct StopHost {
    tallies: Vec<(usize, i64)>,
    ops: u64,
}

impl Host for StopHost {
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
        self.tallies.push((counter, amount));
    }

    fn pauses(&mut self, _: usize, op: &Op, _: &[i64]) -> bool {
        self.ops += 1;
        op.is_roll()
    }
}

impl<'a> EarlyStop<'a> {
    pub fn new(fight: &'a Fight) -> Self {
        let ops = &fight.code.ops;
        let rounds = ops.iter().filter(|op| matches!(op, Op::Round { .. }));
        let mut waiting: Vec<usize> = rounds.filter_map(|op| op.target()).collect();
        let mut is_reached = vec![false; ops.len()];
        let mut written = Vec::new();
        while let Some(place) = waiting.pop() {
            if place < ops.len() && !std::mem::replace(&mut is_reached[place], true) {
                written.extend(ops[place].writes());
                waiting.extend(ops[place].successors(place));
            }
        }
        written.sort_unstable();
        written.dedup();
        Self {
            fight,
            written,
            saved: Vec::new(),
            host: StopHost::default(),
        }
    }

    /// Each counter that would be added to, with the amount, if play left at the `Op::Round` in this place.
    pub fn tallies(&mut self, place: usize, slots: &mut [i64]) -> &[(usize, i64)] {
        self.host.tallies.clear();
        self.saved.clear();
        self.saved
            .extend(self.written.iter().map(|slot| slots[*slot]));
        if let Some(exit) = self.fight.code.ops[place].target() {
            // Only `finish` can trap. The fight does not really stop here, so that is no mistake in the rules.
            _ = interpret::run(self.fight, slots, &mut self.host, exit);
        }
        for (slot, value) in self.written.iter().zip(&self.saved) {
            slots[*slot] = *value;
        }
        &self.host.tallies
    }

    /// The operations that it has run so far.
    pub fn ops(&self) -> u64 {
        self.host.ops
    }
}
