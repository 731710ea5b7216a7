//! A few trials that are only counted, to learn how best to draw the rest.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Stream;
use super::cup::DiceTables;
use super::draws::Draws;
use super::player::Hand;
use crate::engine::Budget;
use crate::engine::interpret::{self, Host, Stumble};
use crate::fight::{Counters, Fight, Op};

const MOST_TRIALS: u64 = 1_000;
const MOST_OPS: u64 = 400_000;
/// No run has this many chunks.
const OWN_CHUNK: u64 = 1 << 60;

// What things cost, in nanoseconds.
const INTERPRETED_OP: f64 = 2.5;
const NATIVE_OP: f64 = 0.4;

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

struct Counting<'a> {
    hand: Hand<'a>,
    pilot: &'a mut Pilot,
    state: usize,
}

impl Host for Counting<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.hand.die(faces)
    }

    fn roll(&mut self, dice: i64) -> i64 {
        self.hand.roll(dice)
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.hand.tally(counter, amount);
    }

    fn rounds_played(&self) -> i64 {
        self.hand.rounds_played()
    }

    fn pauses(&mut self, _: usize, op: &Op, slots: &[i64]) -> bool {
        self.pilot.ops += 1;
        if let Op::Round { .. } = op {
            self.pilot.rounds += 1;
            self.pilot
                .states
                .insert(FxBuildHasher.hash_one(&slots[..self.state]));
        }
        false
    }
}

impl Pilot {
    pub fn fly(
        fight: &Fight,
        dice: &DiceTables,
        stream: Stream,
        trials: u64,
    ) -> Result<Self, Stumble> {
        let mut pilot = Self {
            highest: vec![0; fight.series.len()],
            ..Self::default()
        };
        let (mut draws, mut slots, mut counters) = (
            Draws::default(),
            fight.code.slots.clone(),
            vec![0; fight.counters.count],
        );
        draws.seek(stream, OWN_CHUNK);
        while pilot.trials < trials.div_ceil(16).clamp(1, MOST_TRIALS) && pilot.ops < MOST_OPS {
            counters.fill(0);
            interpret::restart(fight, &mut slots);
            let hand = Hand {
                dice,
                draws: &mut draws,
                counters: &mut counters,
            };
            interpret::run(
                fight,
                &mut slots,
                &mut Counting {
                    hand,
                    pilot: &mut pilot,
                    state: fight.code.state,
                },
                0,
            )?;
            for (highest, series) in pilot.highest.iter_mut().zip(&fight.series) {
                *highest = series
                    .iter()
                    .map(|counter| counters[*counter])
                    .sum::<i64>()
                    .max(*highest);
            }
            pilot.longest = pilot.longest.max(counters[Counters::ROUNDS]);
            pilot.trials += 1;
            pilot.ops += (fight.counters.count + fight.code.state / 8) as u64;
        }
        Ok(pilot)
    }

    fn ops_in(&self, trials: u64) -> f64 {
        self.ops as f64 / self.trials as f64 * trials as f64
    }

    /// A share of what native code would take. `None` when states so seldom recur that no machine could hold them.
    pub fn budget_for_a_machine(&self, trials: u64) -> Option<Budget> {
        let recur = self.states.len() < 100 || 2 * self.states.len() < self.rounds;
        let work = (self.ops_in(trials) * NATIVE_OP / 5.0).min(2e9);
        (recur && work > 200_000.0).then(|| Budget::of(work as u64))
    }

    /// What native code would save over the interpreter.
    pub fn budget_for_compiling(&self, trials: u64) -> Budget {
        Budget::of((self.ops_in(trials) * (INTERPRETED_OP - NATIVE_OP)) as u64)
    }

    /// Trials for a few milliseconds: enough to hide the cost of starting a stream, and few enough to share out evenly.
    pub fn chunk(&self, is_machine: bool) -> u64 {
        let ops = if is_machine { 80e6 } else { 6e6 };
        ((ops / self.ops_in(1)) as u64)
            .clamp(1, 1 << 18)
            .next_power_of_two()
    }
}
