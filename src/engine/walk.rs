//! The reference engine: each die is rolled as a person would roll it.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::interpret::{self, Host, Trap};
use crate::dice::Roller;
use crate::fight::{Counters, Fight, Series};

/// Plays trials one at a time. Each has a stream of its own, so any can be played again.
pub struct Walker<'a> {
    slots: Vec<i64>,
    host: WalkHost<'a>,
}

/// Gives the interpreter one die at a time, and keeps its counters.
pub(super) struct WalkHost<'a> {
    pub fight: &'a Fight,
    pub rng: TrialRng,
    pub counters: Vec<i64>,
}

/// The random numbers of one trial, which rest only on the seed and the trial's number.
pub(super) struct TrialRng(Xoshiro256PlusPlus);

impl TrialRng {
    pub fn new(seed: u64, trial: u64) -> Self {
        let mixed = Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>();
        Self(Xoshiro256PlusPlus::seed_from_u64(
            mixed ^ trial.wrapping_mul(0xd134_2543_de82_ef95),
        ))
    }

    pub fn word(&mut self) -> u64 {
        self.0.random()
    }
}

impl Roller for TrialRng {
    fn die(&mut self, faces: i64) -> i64 {
        self.0.random_range(1..=faces.max(1))
    }
}

impl<'a> WalkHost<'a> {
    pub fn new(fight: &'a Fight, seed: u64) -> Self {
        Self {
            fight,
            rng: TrialRng::new(seed, 0),
            counters: vec![0; fight.counters.count],
        }
    }
}

impl Host for WalkHost<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.rng.die(faces)
    }

    fn roll(&mut self, dice: i64) -> i64 {
        self.fight.interned.dice_at(dice).roll(&mut self.rng)
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.counters[counter] += amount;
    }

    fn rounds_played(&self) -> i64 {
        self.counters[Counters::ROUNDS]
    }
}

impl<'a> Walker<'a> {
    pub fn new(fight: &'a Fight) -> Self {
        Self {
            slots: fight.code.slots.clone(),
            host: WalkHost::new(fight, 0),
        }
    }

    pub(super) fn try_play(&mut self, seed: u64, trial: u64) -> Result<(), Trap> {
        self.host.rng = TrialRng::new(seed, trial);
        self.host.counters.fill(0);
        interpret::restart(self.host.fight, &mut self.slots);
        interpret::run(self.host.fight, &mut self.slots, &mut self.host, 0).map(drop)
    }

    pub fn sum(&self, series: &Series) -> i64 {
        series
            .iter()
            .map(|counter| self.host.counters[*counter])
            .sum()
    }
}
