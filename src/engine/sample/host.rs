//! Where a sampled trial gets its rolls and puts its tallies, whether it is interpreted or native.

use super::dice_tables::DiceTables;
use super::random_words::RandomWords;
use crate::dice::Roller;
use crate::engine::interpret::Host;
use crate::fight::Counters;

pub struct SampleHost<'a> {
    pub dice: &'a DiceTables,
    pub random: &'a mut RandomWords,
    pub counters: &'a mut [i64],
}

impl Host for SampleHost<'_> {
    #[inline]
    fn die(&mut self, faces: i64) -> i64 {
        self.random.die(faces)
    }

    #[inline]
    fn roll(&mut self, dice: i64) -> i64 {
        self.dice.roll(dice, self.random)
    }

    #[inline]
    fn tally(&mut self, counter: usize, amount: i64) {
        self.counters[counter.min(self.counters.len() - 1)] += amount;
    }

    fn rounds_played(&self) -> i64 {
        self.counters[Counters::ROUNDS]
    }
}
