//! The reference engine: each die is rolled as a person would roll it.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::interpret::{self, Host, Stumble};
use crate::dice::Roller;
use crate::fight::{Counters, Fight, Series};
use crate::source::Result;

/// Plays trials one at a time. Each has a stream of its own, so any can be played again.
pub struct Walker<'a> {
    slots: Vec<i64>,
    table: Table<'a>,
}

pub(super) struct Table<'a> {
    pub fight: &'a Fight,
    pub cup: Cup,
    pub counters: Vec<i64>,
}

pub(super) struct Cup(Xoshiro256PlusPlus);

impl Cup {
    pub fn new(seed: u64, trial: u64) -> Self {
        let mixed = Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>();
        Self(Xoshiro256PlusPlus::seed_from_u64(
            mixed ^ trial.wrapping_mul(0xd134_2543_de82_ef95),
        ))
    }
}

impl Roller for Cup {
    fn die(&mut self, faces: i64) -> i64 {
        self.0.random_range(1..=faces.max(1))
    }
}

impl<'a> Table<'a> {
    pub fn new(fight: &'a Fight, seed: u64) -> Self {
        Self {
            fight,
            cup: Cup::new(seed, 0),
            counters: vec![0; fight.counters.count],
        }
    }
}

impl Host for Table<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.cup.die(faces)
    }

    fn roll(&mut self, dice: i64) -> i64 {
        self.fight.interned.dice_at(dice).roll(&mut self.cup)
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
            table: Table::new(fight, 0),
        }
    }

    pub fn play(&mut self, seed: u64, trial: u64) -> Result<()> {
        self.try_play(seed, trial)
            .map_err(|stumble| stumble.diagnostic(self.table.fight))
    }

    pub(super) fn try_play(&mut self, seed: u64, trial: u64) -> Result<(), Stumble> {
        self.table.cup = Cup::new(seed, trial);
        self.table.counters.fill(0);
        interpret::restart(self.table.fight, &mut self.slots);
        interpret::run(self.table.fight, &mut self.slots, &mut self.table, 0).map(drop)
    }

    /// Those of the last trial.
    pub fn counters(&self) -> &[i64] {
        &self.table.counters
    }

    pub fn sum(&self, series: &Series) -> i64 {
        series
            .iter()
            .map(|counter| self.table.counters[*counter])
            .sum()
    }
}
