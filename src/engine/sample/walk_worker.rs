//! The worker that draws its trials with the reference engine, one die at a time.

use super::random_words::Stream;
use super::rows::TrialRows;
use super::worker::{self, Worker};
use crate::engine::interpret::Trap;
use crate::engine::walk::Walker;
use crate::fight::Fight;
use crate::stats::Histogram;

/// A trial is numbered by its stream, above so many bits for its place in the run.
const TRIAL_BITS: u32 = 44;

pub struct WalkWorker<'a> {
    fight: &'a Fight,
    stream: Stream,
    chunk_size: u64,
    walker: Walker<'a>,
    histograms: Vec<Histogram>,
    rows: TrialRows,
}

impl<'a> WalkWorker<'a> {
    pub fn new(fight: &'a Fight, stream: Stream, chunk_size: u64) -> Self {
        Self {
            fight,
            stream,
            chunk_size,
            walker: Walker::new(fight),
            histograms: worker::empty_histograms(fight),
            rows: TrialRows::default(),
        }
    }
}

impl Worker for WalkWorker<'_> {
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Trap> {
        let first = (self.stream.number << TRIAL_BITS) + chunk * self.chunk_size;
        for trial in first..first + trials {
            self.walker.try_play(self.stream.seed, trial)?;
            for (histogram, series) in self.histograms.iter_mut().zip(&self.fight.series) {
                histogram.add(self.walker.sum(series), 1);
            }
            self.rows.add(
                self.fight
                    .series
                    .iter()
                    .map(|series| self.walker.sum(series)),
            );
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
