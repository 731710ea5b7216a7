//! The worker that plays one trial after another in the interpreter.

use super::dice_tables::DiceTables;
use super::host::SampleHost;
use super::random_words::{RandomWords, Stream};
use super::rows::TrialRows;
use super::worker::{self, Worker};
use crate::engine::interpret::{self, Trap};
use crate::fight::{Counters, Fight, Series};
use crate::stats::Histogram;

/// The counters of a batch of trials fill about this many words, so that they stay in the cache until they are recorded.
const BATCH_WORDS: usize = 2_048;

pub struct CodeWorker<'a> {
    pub stream: Stream,
    pub random: RandomWords,
    pub slots: Vec<i64>,
    pub histograms: Vec<Histogram>,
    pub rows: TrialRows,
    fight: &'a Fight,
    dice: &'a DiceTables,
    /// A row for each trial of a batch.
    counters: Vec<i64>,
}

impl<'a> CodeWorker<'a> {
    pub fn new(fight: &'a Fight, dice: &'a DiceTables, stream: Stream) -> Self {
        Self {
            stream,
            random: RandomWords::default(),
            slots: fight.code.slots.clone(),
            histograms: worker::empty_histograms(fight),
            rows: TrialRows::default(),
            fight,
            dice,
            counters: vec![0; BATCH_WORDS.next_multiple_of(8 * fight.counters.count)],
        }
    }

    /// Finishes a trial from the state in the slots, and records it with what each series had come to before.
    /// A trial that has ended has no place.
    pub fn resume(
        &mut self,
        place: Option<usize>,
        rounds: i64,
        so_far: impl Iterator<Item = i64> + Clone,
    ) -> Result<(), Trap> {
        let counters = &mut self.counters[..self.fight.counters.count];
        counters.fill(0);
        if let Some(place) = place {
            counters[Counters::ROUNDS] = rounds;
            let host = SampleHost {
                dice: self.dice,
                random: &mut self.random,
                counters,
            };
            interpret(self.fight, &mut self.slots, host, place)?;
            counters[Counters::ROUNDS] -= rounds;
        }
        let sums = self
            .fight
            .series
            .iter()
            .map(|series| sum_of(series, counters));
        let values = sums.zip(so_far).map(|(since, before)| before + since);
        for (histogram, value) in self.histograms.iter_mut().zip(values.clone()) {
            histogram.add(value, 1);
        }
        self.rows.add(values);
        Ok(())
    }

    fn play_batch(&mut self, trials: usize) -> Result<(), Trap> {
        let width = self.fight.counters.count;
        let rows = &mut self.counters[..trials * width];
        rows.fill(0);
        for counters in rows.chunks_exact_mut(width) {
            interpret::restart(self.fight, &mut self.slots);
            let host = SampleHost {
                dice: self.dice,
                random: &mut self.random,
                counters,
            };
            interpret(self.fight, &mut self.slots, host, 0)?;
        }
        Ok(())
    }

    fn record_batch(&mut self, trials: usize) {
        let width = self.fight.counters.count;
        let rows = &self.counters[..trials * width];
        for counters in rows.chunks_exact(width).take(self.rows.room) {
            self.rows.add(
                self.fight
                    .series
                    .iter()
                    .map(|series| sum_of(series, counters)),
            );
        }
        let read = |trial: usize, counter: usize| rows[trial * width + counter];
        for (histogram, series) in self.histograms.iter_mut().zip(&self.fight.series) {
            // The short series, which are most, get loops of their own.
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
    }
}

fn sum_of(series: &Series, counters: &[i64]) -> i64 {
    series.iter().map(|counter| counters[*counter]).sum()
}

#[inline(never)]
fn interpret(
    fight: &Fight,
    slots: &mut [i64],
    mut host: SampleHost,
    place: usize,
) -> Result<(), Trap> {
    interpret::run(fight, slots, &mut host, place).map(drop)
}

impl Worker for CodeWorker<'_> {
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Trap> {
        self.random.seek(self.stream, chunk);
        let full_batch = self.counters.len() / self.fight.counters.count;
        for done in (0..trials as usize).step_by(full_batch) {
            let batch = full_batch.min(trials as usize - done);
            self.play_batch(batch)?;
            self.record_batch(batch);
        }
        Ok(())
    }

    fn histograms(&self) -> &[Histogram] {
        &self.histograms
    }

    fn rows(&mut self) -> &mut TrialRows {
        &mut self.rows
    }

    fn finish(self: Box<Self>) -> Vec<Histogram> {
        self.histograms
    }
}
