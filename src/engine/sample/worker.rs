//! What each backend gives the sampler: a worker, which draws one thread's share of a run.

use super::rows::TrialRows;
use crate::engine::interpret::Trap;
use crate::fight::Fight;
use crate::stats::Histogram;

pub trait Worker {
    /// Plays and records so many trials, with the random words of this chunk.
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Trap>;
    /// Each series, but for any counts that are only added up at the end.
    fn histograms(&self) -> &[Histogram];
    fn rows(&mut self) -> &mut TrialRows;
    fn finish(self: Box<Self>) -> Vec<Histogram>;
}

/// One for each series.
pub fn empty_histograms(fight: &Fight) -> Vec<Histogram> {
    vec![Histogram::default(); fight.series.len()]
}
