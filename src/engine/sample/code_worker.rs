//! The worker that plays one trial after another in native code or in the interpreter. Both draw the same numbers.

use super::batch::{Batch, BatchShape};
use super::dice_tables::DiceTables;
use super::host::SampleHost;
use super::native::{NativeCode, NativePlayer};
use super::random_words::{RandomWords, Stream};
use super::rows::TrialRows;
use super::worker::{self, Worker};
use crate::engine::interpret::{self, Trap};
use crate::fight::{Counters, Fight, Series};
use crate::stats::Histogram;

pub struct CodeWorker<'a> {
    pub stream: Stream,
    pub random: RandomWords,
    pub slots: Vec<i64>,
    pub histograms: Vec<Histogram>,
    pub rows: TrialRows,
    fight: &'a Fight,
    dice: &'a DiceTables,
    native: Option<NativePlayer<'a>>,
    /// Of the trial that the interpreter is playing.
    counters: Vec<i64>,
    batch: Batch,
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
            native: None,
            counters: vec![0; fight.counters.count],
            batch: Batch::new(BatchShape::for_run_of(fight)),
        }
    }

    /// The code has to be that of the fight and its dice, for the batches of a run.
    pub fn using(self, code: Option<&'a NativeCode>) -> Self {
        let native = code.map(|code| code.player(self.dice));
        Self { native, ..self }
    }

    /// Finishes a trial from the state in the slots, and records it with what each series had come to before.
    /// A trial that has ended has no place.
    pub fn resume(
        &mut self,
        place: Option<usize>,
        rounds: i64,
        so_far: impl Iterator<Item = i64> + Clone,
    ) -> Result<(), Trap> {
        let counters = &mut self.counters[..];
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
        if let Some(native) = &mut self.native {
            return native.play(trials, &mut self.random, self.batch.emptied());
        }
        for trial in 0..trials {
            self.counters.fill(0);
            interpret::restart(self.fight, &mut self.slots);
            let host = SampleHost {
                dice: self.dice,
                random: &mut self.random,
                counters: &mut self.counters,
            };
            interpret(self.fight, &mut self.slots, host, 0)?;
            self.batch.set_trial(trial, &self.counters);
        }
        Ok(())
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
        let series = &self.fight.series;
        let most = self.batch.most_trials();
        for done in (0..trials as usize).step_by(most) {
            let trials = most.min(trials as usize - done);
            self.play_batch(trials)?;
            self.batch.add_rows(trials, series, &mut self.rows);
            self.batch.record(trials, series, &mut self.histograms);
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
