//! The pilot run: a few trials that are measured and not recorded, to learn how best to draw the rest.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::dice_tables::DiceTables;
use super::host::SampleHost;
use super::random_words::{RandomWords, Stream};
use crate::engine::budget::Budget;
use crate::engine::interpret::{self, Host, Trap};
use crate::fight::{Counters, Fight, Op};

/// A few milliseconds of trials: enough to hide the cost of starting a chunk, and few enough to share out evenly.
pub const OPS_IN_A_CHUNK: f64 = 6e6;
pub const OPS_IN_A_BATCHED_CHUNK: f64 = 16e6;
pub const OPS_IN_A_MARKOV_CHUNK: f64 = 80e6;

const MOST_TRIALS: u64 = 1_000;
const MOST_OPS: u64 = 400_000;
const MOST_PROFILED: u64 = 256;
const PROFILED_OPS: f64 = 2e6;
/// No run has so many chunks that it gets this far.
pub const OWN_CHUNK: u64 = Stream::CHUNKS - 1;

// What things cost, in nanoseconds.
const INTERPRETED_OP: f64 = 2.5;
const PLAIN_OP: f64 = 0.4;
const OPTIMISED_OP: f64 = 0.15;
/// For each operation of the code.
const OPTIMISING: f64 = 20_000.0;

#[derive(Default)]
pub struct Pilot {
    trials: u64,
    ops: u64,
    /// How many times a round followed another, and the states in which one did.
    rounds: usize,
    states: FxHashSet<u64>,
    /// The most that each series came to, and the most rounds.
    pub highest: Vec<i64>,
    pub longest: i64,
}

struct PilotHost<'a> {
    host: SampleHost<'a>,
    pilot: &'a mut Pilot,
    /// How many slots are the state.
    state: usize,
}

impl Host for PilotHost<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.host.die(faces)
    }

    fn roll(&mut self, dice: i64) -> i64 {
        self.host.roll(dice)
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.host.tally(counter, amount);
    }

    fn rounds_played(&self) -> i64 {
        self.host.rounds_played()
    }

    fn pauses(&mut self, _: usize, op: &Op, slots: &[i64]) -> bool {
        self.pilot.ops += 1;
        if let Op::Round { .. } = op {
            self.pilot.rounds += 1;
            let state = FxBuildHasher.hash_one(&slots[..self.state]);
            self.pilot.states.insert(state);
        }
        false
    }
}

impl Pilot {
    pub fn run(
        fight: &Fight,
        dice: &DiceTables,
        stream: Stream,
        trials: u64,
    ) -> Result<Self, Trap> {
        let mut pilot = Self {
            highest: vec![0; fight.series.len()],
            ..Self::default()
        };
        let mut slots = fight.code.slots.clone();
        let mut counters = vec![0; fight.counters.count];
        let mut random = RandomWords::default();
        random.seek(stream, OWN_CHUNK);
        let most_trials = trials.div_ceil(16).clamp(1, MOST_TRIALS);
        while pilot.trials < most_trials && pilot.ops < MOST_OPS {
            counters.fill(0);
            interpret::restart(fight, &mut slots);
            let mut host = PilotHost {
                host: SampleHost {
                    dice,
                    random: &mut random,
                    counters: &mut counters,
                },
                pilot: &mut pilot,
                state: fight.code.state,
            };
            interpret::run(fight, &mut slots, &mut host, 0)?;
            pilot.measure(fight, &counters);
        }
        Ok(pilot)
    }

    /// Takes note of a trial that has ended with these counters.
    fn measure(&mut self, fight: &Fight, counters: &[i64]) {
        for (highest, series) in self.highest.iter_mut().zip(&fight.series) {
            let value: i64 = series.iter().map(|counter| counters[*counter]).sum();
            *highest = value.max(*highest);
        }
        self.longest = self.longest.max(counters[Counters::ROUNDS]);
        self.trials += 1;
        // Starting and recording a trial is work too.
        self.ops += (fight.counters.count + fight.code.state / 8) as u64;
    }

    fn ops_in(&self, trials: u64) -> f64 {
        self.ops as f64 / self.trials as f64 * trials as f64
    }

    /// A share of what native code would take. `None` when states so seldom recur that no tables could hold them.
    pub fn budget_for_markov(&self, trials: u64) -> Option<Budget> {
        let recur = self.states.len() < 100 || 2 * self.states.len() < self.rounds;
        let work = (self.ops_in(trials) * PLAIN_OP / 5.0).min(2e9);
        (recur && work > 200_000.0).then(|| Budget::of(work as u64))
    }

    /// What native code would save over the interpreter.
    pub fn budget_for_compiling(&self, trials: u64) -> Budget {
        Budget::of((self.ops_in(trials) * (INTERPRETED_OP - PLAIN_OP)) as u64)
    }

    /// Whether optimising so many operations would pay.
    pub fn is_worth_optimising(&self, ops: usize, trials: u64) -> bool {
        self.ops_in(trials) * (PLAIN_OP - OPTIMISED_OP) > ops as f64 * OPTIMISING
    }

    /// How many trials can be spared to profile the code.
    pub fn trials_to_profile(&self, trials: u64) -> usize {
        let affordable = (PROFILED_OPS / self.ops_in(1)) as u64;
        affordable.min(trials).min(MOST_PROFILED) as usize
    }

    /// The trials in a chunk of about so many operations.
    pub fn chunk_size(&self, ops: f64) -> u64 {
        let trials = (ops / self.ops_in(1)) as u64;
        trials.clamp(1, 1 << 18).next_power_of_two()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_word(number: u64, chunk: u64) -> u64 {
        let mut random = RandomWords::default();
        random.seek(Stream { seed: 7, number }, chunk);
        random.word()
    }

    /// Streams are 2^192 words apart and chunks 2^133, so a stream has 2^59 chunks.
    #[test]
    fn the_pilot_draws_from_the_last_chunk_of_its_own_stream() {
        assert_eq!(first_word(0, OWN_CHUNK + 1), first_word(1, 0));
        for other in 1..4 {
            assert_ne!(first_word(0, OWN_CHUNK), first_word(other, 0));
        }
    }
}
