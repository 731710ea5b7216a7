//! Trials played through the code itself, by the interpreter or as native code.

use super::cup::DiceTables;
use super::draws::Draws;
use super::native::Native;
use super::{Stream, Worker};
use crate::dice::Roller;
use crate::engine::interpret::{self, Host, Stumble};
use crate::fight::{Counters, Fight};
use crate::stats::Histogram;

/// The counters of a batch of trials fill about this many words, so that they stay in the cache until they are recorded.
const BATCH_WORDS: usize = 2_048;

pub struct Player<'a> {
    pub fight: &'a Fight,
    pub stream: Stream,
    pub draws: Draws,
    pub slots: Vec<i64>,
    pub histograms: Vec<Histogram>,
    dice: &'a DiceTables,
    native: Option<&'a Native>,
    /// A row for each trial of a batch.
    counters: Vec<i64>,
}

pub struct Hand<'a> {
    pub dice: &'a DiceTables,
    pub draws: &'a mut Draws,
    pub counters: &'a mut [i64],
}

impl Host for Hand<'_> {
    #[inline]
    fn die(&mut self, faces: i64) -> i64 {
        self.draws.die(faces)
    }

    #[inline]
    fn roll(&mut self, dice: i64) -> i64 {
        self.dice.roll(dice, self.draws)
    }

    #[inline]
    fn tally(&mut self, counter: usize, amount: i64) {
        self.counters[counter.min(self.counters.len() - 1)] += amount;
    }

    fn rounds_played(&self) -> i64 {
        self.counters[Counters::ROUNDS]
    }
}

impl<'a> Player<'a> {
    pub fn new(
        fight: &'a Fight,
        dice: &'a DiceTables,
        stream: Stream,
        native: Option<&'a Native>,
    ) -> Self {
        let counters = vec![0; BATCH_WORDS.next_multiple_of(8 * fight.counters.count)];
        let histograms = vec![Histogram::default(); fight.series.len()];
        Self {
            fight,
            stream,
            draws: Draws::default(),
            slots: fight.code.slots.clone(),
            histograms,
            dice,
            native,
            counters,
        }
    }

    /// Finishes a trial from the state in the slots, and records it with what each series had come to before.
    pub fn resume(
        &mut self,
        place: Option<usize>,
        rounds: i64,
        so_far: impl Iterator<Item = i64>,
    ) -> Result<(), Stumble> {
        let counters = &mut self.counters[..self.fight.counters.count];
        counters.fill(0);
        if let Some(place) = place {
            counters[Counters::ROUNDS] = rounds;
            interpret(
                self.fight,
                &mut self.slots,
                Hand {
                    dice: self.dice,
                    draws: &mut self.draws,
                    counters,
                },
                place,
            )?;
            counters[Counters::ROUNDS] -= rounds;
        }
        for ((histogram, series), before) in self
            .histograms
            .iter_mut()
            .zip(&self.fight.series)
            .zip(so_far)
        {
            histogram.add(
                before + series.iter().map(|counter| counters[*counter]).sum::<i64>(),
                1,
            );
        }
        Ok(())
    }

    fn play_batch(&mut self, trials: usize) -> Result<(), Stumble> {
        let width = self.fight.counters.count;
        let rows = &mut self.counters[..trials * width];
        rows.fill(0);
        for counters in rows.chunks_exact_mut(width) {
            interpret::restart(self.fight, &mut self.slots);
            let hand = Hand {
                dice: self.dice,
                draws: &mut self.draws,
                counters,
            };
            match self.native {
                Some(native) => native.play(&mut self.slots, hand)?,
                None => interpret(self.fight, &mut self.slots, hand, 0)?,
            }
        }
        for (histogram, series) in self.histograms.iter_mut().zip(&self.fight.series) {
            let read = |trial: usize, counter: usize| rows[trial * width + counter];
            match series[..] {
                [] => histogram.add(0, trials as u64),
                [only] => histogram.add_each(trials, |trial| read(trial, only)),
                [first, second] => {
                    histogram.add_each(trials, |trial| read(trial, first) + read(trial, second))
                }
                _ => histogram.add_each(trials, |trial| {
                    series.iter().map(|counter| read(trial, *counter)).sum()
                }),
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn interpret(
    fight: &Fight,
    slots: &mut [i64],
    mut hand: Hand,
    place: usize,
) -> Result<(), Stumble> {
    interpret::run(fight, slots, &mut hand, place).map(drop)
}

impl Worker for Player<'_> {
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Stumble> {
        self.draws.seek(self.stream, chunk);
        let batch = self.counters.len() / self.fight.counters.count;
        (0..trials as usize)
            .step_by(batch)
            .try_for_each(|done| self.play_batch(batch.min(trials as usize - done)))
    }

    fn histograms(&self) -> &[Histogram] {
        &self.histograms
    }

    fn finish(self: Box<Self>) -> Vec<Histogram> {
        self.histograms
    }
}
