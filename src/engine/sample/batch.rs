//! The counters of a batch of trials. Each counter has a column, so that a series can be counted many trials at a time.

use super::counting::count_into;
use super::rows::TrialRows;
use crate::fight::{Fight, Series};
use crate::stats::Histogram;

/// A batch has about so many counters, which stay in the cache until they are recorded.
const MOST_WORDS: usize = 16_384;
const MOST_TRIALS: usize = 128;
/// Columns of equal size would compete for the same few lines of the cache, if they were not moved apart by a line.
const LINE_WORDS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct BatchShape {
    pub counters: usize,
    pub trials: usize,
    /// How far it is from one column to the next.
    pub stride: usize,
}

pub struct Batch {
    shape: BatchShape,
    /// All are 0 before trials are played.
    words: Vec<i64>,
    /// One series, for each trial.
    sums: Vec<i64>,
}

impl BatchShape {
    pub fn for_run_of(fight: &Fight) -> Self {
        let counters = fight.counters.count;
        let trials = (MOST_WORDS / counters).clamp(1, MOST_TRIALS);
        let trials = 1 << trials.ilog2();
        let gap = if trials > LINE_WORDS { LINE_WORDS } else { 0 };
        Self {
            counters,
            trials,
            stride: trials + gap,
        }
    }

    /// Its counters lie side by side.
    pub fn for_one_trial_of(fight: &Fight) -> Self {
        Self {
            counters: fight.counters.count,
            trials: 1,
            stride: 1,
        }
    }

    pub fn words(self) -> usize {
        self.counters * self.stride
    }
}

impl Batch {
    pub fn new(shape: BatchShape) -> Self {
        Self {
            shape,
            words: vec![0; shape.words()],
            sums: vec![0; shape.trials],
        }
    }

    pub fn most_trials(&self) -> usize {
        self.shape.trials
    }

    /// Sets every counter to 0, and gives them all.
    pub fn emptied(&mut self) -> &mut [i64] {
        self.words.fill(0);
        &mut self.words
    }

    pub fn set_trial(&mut self, trial: usize, counters: &[i64]) {
        let columns = self.words.chunks_exact_mut(self.shape.stride);
        for (column, value) in columns.zip(counters) {
            column[trial] = *value;
        }
    }

    fn column(&self, counter: usize, trials: usize) -> &[i64] {
        &self.words[counter * self.shape.stride..][..trials]
    }

    /// Adds as many of the first trials as there is room for.
    pub fn add_rows(&self, trials: usize, all: &[Series], rows: &mut TrialRows) {
        for trial in 0..trials.min(rows.room) {
            let value = |counter: &usize| self.column(*counter, trials)[trial];
            rows.add(all.iter().map(|series| series.iter().map(value).sum()));
        }
    }

    /// Counts the first trials into a histogram for each series.
    #[inline(never)]
    pub fn record(&mut self, trials: usize, all: &[Series], histograms: &mut [Histogram]) {
        let mut sums = std::mem::take(&mut self.sums);
        for (histogram, series) in histograms.iter_mut().zip(all) {
            match series[..] {
                [] => histogram.add(0, trials as u64),
                [only] => count_into(histogram, self.column(only, trials)),
                [first, ref others @ ..] => {
                    sums.clear();
                    sums.extend(self.column(first, trials));
                    for counter in others {
                        for (sum, value) in sums.iter_mut().zip(self.column(*counter, trials)) {
                            *sum += value;
                        }
                    }
                    count_into(histogram, &sums);
                }
            }
        }
        self.sums = sums;
    }
}
