//! What the trials of a scenario come to as it stands, before any cell is changed.

use std::ops::Range;

use super::paired::BaseSums;
use super::replays::{PairedTrials, in_jobs};
use crate::source::Result;

pub struct RunTotals {
    /// For each counter.
    pub sums: Vec<f64>,
    /// For each counter, the trials in which it was added to.
    pub trials: Vec<u64>,
    pub metrics: Vec<BaseSums>,
}

impl RunTotals {
    pub fn of(paired: &PairedTrials, trials: u64) -> Result<Self> {
        let mut totals = Self::new(paired);
        paired.context.progress.begin(trials, "trials");
        let play = |trials| Self::of_job(paired, trials);
        in_jobs(0..trials, paired.context, play, |part| totals.merge(&part))?;
        Ok(totals)
    }

    fn new(paired: &PairedTrials) -> Self {
        let counters = paired.base.fight.counters.count;
        Self {
            sums: vec![0.0; counters],
            trials: vec![0; counters],
            metrics: vec![BaseSums::default(); paired.metrics.len()],
        }
    }

    fn of_job(paired: &PairedTrials, trials: Range<u64>) -> Result<Self> {
        let metrics = paired.metrics_in(&paired.base.fight)?;
        let mut totals = Self::new(paired);
        let mut worker = paired.base.worker();
        for trial in trials.clone() {
            let counters = worker.play(trial, None)?;
            for (counter, count) in counters.iter().enumerate() {
                totals.sums[counter] += *count as f64;
                totals.trials[counter] += u64::from(*count != 0);
            }
            for (sums, metric) in totals.metrics.iter_mut().zip(&metrics) {
                sums.add(metric.in_trial(counters)?);
            }
        }
        paired.context.progress.advance(trials.end - trials.start);
        Ok(totals)
    }

    fn merge(&mut self, other: &Self) {
        for counter in 0..self.sums.len() {
            self.sums[counter] += other.sums[counter];
            self.trials[counter] += other.trials[counter];
        }
        for (own, other) in self.metrics.iter_mut().zip(&other.metrics) {
            own.merge(other);
        }
    }
}
