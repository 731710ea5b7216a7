//! Looking through seeds for a fight in which a condition holds. Each is walked as its trace would be, but not told.

use std::ops::Range;

use rayon::prelude::*;

use crate::engine::interpret::{self, Watched};
use crate::engine::walk::WalkHost;
use crate::fight::{AskedMetric, Fight, Op};

/// Between the seeds that are tried, so that searches from seeds 1, 2 and 3 find different fights.
const SEED_STEP: u64 = 1_000;

/// Its fights are numbered from 0, which is that of the first seed.
pub struct SeedSearch<'a> {
    pub fight: &'a Fight,
    pub condition: &'a AskedMetric,
    pub first_seed: u64,
}

/// What a first look through some fights came to.
pub struct FirstLook {
    /// The last of them is the one that was found, if one was.
    pub fights: u64,
    pub operations: u64,
    pub has_found: bool,
}

impl SeedSearch<'_> {
    pub fn seed_of(&self, number: u64) -> u64 {
        self.first_seed.wrapping_add(number * SEED_STEP)
    }

    /// Plays fights in turn until one is found, or they have taken so many operations.
    pub fn first_look(&self, most_operations: u64) -> FirstLook {
        let mut look = FirstLook {
            fights: 0,
            operations: 0,
            has_found: false,
        };
        let mut slots = self.fight.code.slots.clone();
        while !look.has_found && look.operations < most_operations {
            let (is_found, operations) = self.play(look.fights, &mut slots);
            look.fights += 1;
            look.operations += operations;
            look.has_found = is_found;
        }
        look
    }

    pub fn first_among(&self, numbers: Range<u64>) -> Option<u64> {
        let slots = || self.fight.code.slots.clone();
        let found = |slots: &mut Vec<i64>, number| self.play(number, slots).0.then_some(number);
        let results = numbers.into_par_iter().map_init(slots, found);
        results.find_map_first(|number| number)
    }

    /// Whether the search ends at this fight, and the operations that it took.
    ///
    /// It also ends at a mistake in the rules, which the trace will lead up to.
    fn play(&self, number: u64, slots: &mut [i64]) -> (bool, u64) {
        let fight = self.fight;
        // Starting a fight is work too.
        let mut operations = (50 + fight.counters.count + fight.code.state / 8) as u64;
        let mut host = Watched {
            host: WalkHost::new(fight, self.seed_of(number)),
            watch: |_, _: &Op, _: &[i64]| operations += 1,
        };
        interpret::restart(fight, slots);
        let is_found = match interpret::run(fight, slots, &mut host, 0) {
            Ok(_) => self.condition.holds_in(&host.host.counters),
            Err(_) => true,
        };
        (is_found, operations)
    }
}
