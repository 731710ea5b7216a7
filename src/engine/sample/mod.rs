//! The sampling engine: it chooses a backend, and shares the trials among the threads.
//!
//! Trials are cut into chunks, each with a stream of its own, and integer histograms are summed. The way to sample and the
//! size of a chunk follow from counted work. So a result depends on the fight, the seed and the trials, and nothing else.

mod batch;
mod code_worker;
mod counting;
mod dice_tables;
mod host;
mod markov;
mod measure;
mod native;
mod pilot;
mod plan;
mod prepare;
mod random_words;
mod rehearsal;
mod replay;
mod rows;
mod walk_worker;
mod worker;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

pub use random_words::Stream;
use rayon::prelude::*;
pub use replay::{ReplayWorker, Replayer};
pub use rows::{RowListener, TrialRows};

use self::code_worker::CodeWorker;
use self::dice_tables::DiceTables;
use self::pilot::Pilot;
use self::prepare::{Preparation, PreparedBackend};
use self::walk_worker::WalkWorker;
use self::worker::Worker;
use super::metrics;
use super::ratios::Correlations;
use crate::fight::Fight;
use crate::outcome::{Method, Outcome};
use crate::source::{Cancel, Diagnostic, Result, limits, locked};
use crate::stats::Histogram;

/// A way to draw trials. All give the same distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backend {
    /// Each die by itself
    Walk,
    /// The IR, one operation at a time
    Interpreter,
    /// The IR as this processor's own code, drawing what the interpreter does
    Native,
    /// A table of what can come next, for each state
    Markov,
}

pub struct Sampler<'a> {
    fight: &'a Fight,
    stream: Stream,
    cancel: Cancel,
    dice: DiceTables,
    backend: PreparedBackend<'a>,
    chunk_size: u64,
    chunks_drawn: u64,
    trials: u64,
    histograms: Vec<Histogram>,
    correlations: Mutex<Correlations>,
    listener: Option<RowListener<'a>>,
    warnings: Vec<Diagnostic>,
}

/// The trials of one call to [`Sampler::draw_up_to`], which the threads take a chunk at a time.
struct ChunkQueue {
    trials: u64,
    chunks: u64,
    next: AtomicU64,
    has_failed: AtomicBool,
}

impl ChunkQueue {
    /// Chunks are taken in order and always finished, so the first one that fails is found on any threads.
    fn take(&self) -> Option<u64> {
        if self.has_failed.load(Ordering::Relaxed) {
            return None;
        }
        let chunk = self.next.fetch_add(1, Ordering::Relaxed);
        (chunk < self.chunks).then_some(chunk)
    }
}

struct FailedChunk {
    chunk: u64,
    error: Diagnostic,
}

impl<'a> Sampler<'a> {
    /// Prepares as much as is worth it for about so many trials.
    pub fn new(
        fight: &'a Fight,
        stream: Stream,
        trials: u64,
        forced: Option<Backend>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let dice = DiceTables::new(&fight.interned);
        let pilot = Pilot::run(fight, &dice, stream, trials);
        let pilot = pilot.map_err(|trap| trap.diagnostic(fight))?;
        let preparation = Preparation {
            fight,
            dice: &dice,
            pilot: &pilot,
            cancel,
            stream,
            trials,
        };
        let mut warnings = Vec::new();
        let backend = match forced {
            Some(backend) => preparation.forced(backend),
            None => preparation.fastest(&mut warnings),
        };
        cancel.check()?;
        let backend = backend?;
        let chunk_size = match &backend {
            PreparedBackend::Markov(_) => pilot.chunk_size(pilot::OPS_IN_A_MARKOV_CHUNK),
            PreparedBackend::Planned { .. } => pilot.chunk_size(pilot::OPS_IN_A_NATIVE_CHUNK),
            PreparedBackend::Walk | PreparedBackend::Interpreter => {
                pilot.chunk_size(pilot::OPS_IN_A_CHUNK)
            }
        };
        Ok(Self {
            fight,
            stream,
            cancel: cancel.clone(),
            dice,
            backend,
            chunk_size,
            chunks_drawn: 0,
            trials: 0,
            histograms: worker::empty_histograms(fight),
            correlations: Mutex::new(Correlations::for_ratios_of(fight)),
            listener: None,
            warnings,
        })
    }

    /// With a listener, the trials are the same. They are drawn on one thread, so that it hears them in order.
    pub fn telling(self, listener: Option<RowListener<'a>>) -> Self {
        Self { listener, ..self }
    }

    /// The fight with the code that its trials are played by.
    pub fn played(&self) -> &Fight {
        if let PreparedBackend::Planned { plan, .. } = &self.backend {
            &plan.fight
        } else {
            self.fight
        }
    }

    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// Draws more trials, until there are `total`. `progress` hears of each batch that is done.
    pub fn draw_up_to(&mut self, total: u64, progress: &(dyn Fn(u64) + Sync)) -> Result<()> {
        let trials = total.saturating_sub(self.trials);
        let queue = ChunkQueue {
            trials,
            chunks: trials.div_ceil(self.chunk_size),
            next: AtomicU64::new(0),
            has_failed: AtomicBool::new(false),
        };
        let threads = match self.listener {
            Some(_) => 1,
            None => queue.chunks.min(rayon::current_num_threads() as u64),
        };
        let share = |_| self.draw_share(&queue, progress);
        let shares: Vec<_> = (0..threads).into_par_iter().map(share).collect();
        let failures = shares.iter().filter_map(|share| share.as_ref().err());
        if let Some(first) = failures.min_by_key(|failure| failure.chunk) {
            return Err(first.error.clone());
        }
        for share in shares.into_iter().flatten() {
            for (all, part) in self.histograms.iter_mut().zip(&share) {
                all.merge(part);
            }
        }
        self.chunks_drawn += queue.chunks;
        self.trials += trials;
        Ok(())
    }

    /// One thread's part.
    fn draw_share(
        &self,
        queue: &ChunkQueue,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Vec<Histogram>, FailedChunk> {
        let mut worker = self.worker();
        while let Some(chunk) = queue.take() {
            self.cancel
                .check()
                .map_err(|error| FailedChunk { chunk, error })?;
            let size = self.chunk_size.min(queue.trials - chunk * self.chunk_size);
            if let Err(error) = self.draw_chunk(&mut *worker, chunk, size) {
                queue.has_failed.store(true, Ordering::Relaxed);
                return Err(FailedChunk { chunk, error });
            }
            progress(size);
        }
        Ok(worker.finish())
    }

    fn draw_chunk(&self, worker: &mut dyn Worker, chunk: u64, size: u64) -> Result<()> {
        let correlated =
            Correlations::wanted_after(self.fight, self.trials + chunk * self.chunk_size);
        let kept = self.listener.map_or(correlated, |_| size as usize);
        worker.rows().start(self.fight.series.len(), kept);
        let played = worker.play(self.chunks_drawn + chunk, size);
        played.map_err(|trap| trap.diagnostic(self.fight))?;
        self.check_values(worker.histograms())?;
        if correlated > 0 {
            let mut correlations = locked(&self.correlations);
            correlations.add(worker.rows().iter().take(correlated));
        }
        self.listener
            .map_or(Ok(()), |listener| listener(worker.rows()))
    }

    pub fn outcome(&self) -> Result<Outcome> {
        let series: Vec<_> = self
            .histograms
            .iter()
            .map(Histogram::distribution)
            .collect();
        let method = Method::Sample {
            trials: self.trials,
            seed: self.stream.seed,
        };
        let correlations = locked(&self.correlations);
        let mut outcome = metrics::outcome(self.fight, method, &series, &correlations)?;
        outcome.warnings.clone_from(&self.warnings);
        Ok(outcome)
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let interpreter = || CodeWorker::new(self.fight, &self.dice, self.stream);
        match &self.backend {
            PreparedBackend::Walk => {
                Box::new(WalkWorker::new(self.fight, self.stream, self.chunk_size))
            }
            PreparedBackend::Interpreter => Box::new(interpreter()),
            PreparedBackend::Planned { plan, code } => {
                let worker = CodeWorker::new(&plan.fight, &plan.dice, self.stream);
                Box::new(worker.using(code.as_deref()))
            }
            PreparedBackend::Markov(markov) => markov.worker(interpreter()),
        }
    }

    fn check_values(&self, histograms: &[Histogram]) -> Result<()> {
        let is_too_wide = |histogram: &Histogram| histogram.outliers() as u64 > limits::VALUES.most;
        match histograms.iter().position(is_too_wide) {
            Some(series) => Err(metrics::too_many_values(self.fight, series)),
            None => Ok(()),
        }
    }
}
