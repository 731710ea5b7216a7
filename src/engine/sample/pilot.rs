//! The pilot run: a few trials that are measured and not recorded, to learn how best to draw the rest.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::dice_tables::DiceTables;
use super::plan::OptimisingEffort;
use super::random_words::Stream;
use super::rehearsal::Rehearsal;
use crate::engine::budget::Budget;
use crate::engine::interpret::Trap;
use crate::fight::{Counters, Fight, Op};

/// A few milliseconds of trials: enough to hide the cost of starting a chunk, and few enough to share out evenly.
pub const OPS_IN_A_CHUNK: f64 = 6e6;
pub const OPS_IN_A_NATIVE_CHUNK: f64 = 16e6;
pub const OPS_IN_A_MARKOV_CHUNK: f64 = 80e6;

const MOST_TRIALS: u64 = 1_000;
const MOST_OPS: u64 = 400_000;
/// Fewer trials foretell far too few nodes, so less is staked on what they say.
const TRIALS_TO_JUDGE_BY: u64 = 16;
const MOST_WORK_UNJUDGED: f64 = 5e7;
const MOST_SLOTS_HASHED: usize = 5_000_000;
const FEWEST_PROFILED: u64 = 64;
const MOST_PROFILED: u64 = 256;
const PROFILED_OPS: f64 = 2e6;
/// Writing loops out may make the code so long in any run, and so long in one that pays for it.
const FREE_LENGTH: usize = 1_000;
const MOST_LENGTH: usize = 10_000;

// What things cost, in nanoseconds.
const INTERPRETED_OP: f64 = 2.5;
const PLAIN_OP: f64 = 0.4;
const OPTIMISED_OP: f64 = 0.15;
/// Of the Markov backend's graph, for each that the pilot foretells.
const NODE: f64 = 4_000.0;
/// For each operation of the code.
const OPTIMISING: f64 = 20_000.0;

#[derive(Default)]
pub struct Pilot {
    trials: u64,
    ops: u64,
    /// How often each state was met at each roll and each end of a round, by a hash of the two.
    visits: FxHashMap<u64, u32>,
    /// The most that each series came to, and the most rounds.
    pub highest: Vec<i64>,
    pub longest: i64,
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
        let mut rehearsal = Rehearsal::new(fight, dice, stream);
        let most_trials = trials.div_ceil(16).clamp(1, MOST_TRIALS);
        while pilot.trials < most_trials && pilot.ops < MOST_OPS {
            let state = ..fight.code.state;
            let counters = rehearsal.play(|at, op, slots| pilot.see(at, op, &slots[state]))?;
            pilot.measure(fight, counters);
        }
        Ok(pilot)
    }

    /// Takes note of an operation that is about to be played.
    #[inline(always)]
    fn see(&mut self, at: usize, op: &Op, state: &[i64]) {
        self.ops += 1;
        let is_node = op.is_roll() || matches!(op, Op::Round { .. });
        if is_node && self.visits.len() * state.len() < MOST_SLOTS_HASHED {
            let node = FxBuildHasher.hash_one((at, state));
            *self.visits.entry(node).or_default() += 1;
        }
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

    /// A share of what native code would take. `None` when the fight has too many states for that.
    pub fn budget_for_markov(&self, trials: u64) -> Option<Budget> {
        let mut work = (self.ops_in(trials) * PLAIN_OP / 5.0).min(2e9);
        if self.trials < TRIALS_TO_JUDGE_BY {
            work = work.min(MOST_WORK_UNJUDGED);
        }
        let least = (self.nodes_in(trials) * NODE).max(200_000.0);
        (work > least).then(|| Budget::of(work as u64))
    }

    /// About how many nodes so many trials would meet. The count grows as a power of the trials, and the share of nodes
    /// that were met only once is that power.
    fn nodes_in(&self, trials: u64) -> f64 {
        let nodes = self.visits.len().max(1) as f64;
        let met_once = self.visits.values().filter(|visits| **visits == 1).count();
        nodes * (trials as f64 / self.trials as f64).powf(met_once as f64 / nodes)
    }

    /// What native code would save over the interpreter.
    pub fn budget_for_compiling(&self, trials: u64) -> Budget {
        Budget::of((self.ops_in(trials) * (INTERPRETED_OP - PLAIN_OP)) as u64)
    }

    /// Whether optimising so many operations would pay.
    pub fn is_worth_optimising(&self, ops: usize, trials: u64) -> bool {
        self.ops_in(trials) * (PLAIN_OP - OPTIMISED_OP) > ops as f64 * OPTIMISING
    }

    pub fn effort_of_optimising(&self, trials: u64) -> OptimisingEffort {
        let profiled = (PROFILED_OPS / self.ops_in(1)) as u64;
        let fewest = FEWEST_PROFILED.min(trials / 1_000);
        let grown = (self.ops_in(trials) * OPTIMISED_OP / (10.0 * OPTIMISING)) as usize;
        OptimisingEffort {
            trials: profiled.clamp(fewest, MOST_PROFILED).min(trials) as usize,
            most_ops: grown.clamp(FREE_LENGTH, MOST_LENGTH),
        }
    }

    /// The trials in a chunk of about so many operations.
    pub fn chunk_size(&self, ops: f64) -> u64 {
        let trials = (ops / self.ops_in(1)) as u64;
        trials.clamp(1, 1 << 18).next_power_of_two()
    }
}
