//! The sampling engine.
//!
//! Trials are cut into chunks, each with a stream of its own, and integer histograms are summed. The way to sample and the
//! size of a chunk follow from counted work. So a result depends on the fight, the seed and the trials, and nothing else.

mod alias;
mod cup;
mod draws;
mod machine;
mod native;
mod pilot;
mod player;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

pub use draws::Stream;
use rayon::prelude::*;

use self::cup::DiceTables;
use self::machine::Machine;
use self::native::Native;
use self::pilot::Pilot;
use self::player::Player;
use super::interpret::Stumble;
use super::{Budget, Walker};
use crate::fight::Fight;
use crate::outcome::{Method, Outcome};
use crate::source::{Cancel, Diagnostic, ErrorKind, Result, limits};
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
    method: Prepared<'a>,
    chunk: u64,
    chunks_drawn: u64,
    trials: u64,
    histograms: Vec<Histogram>,
}

enum Prepared<'a> {
    Walk,
    Interpreter,
    Native(Box<Native>),
    Machine(Box<Machine<'a>>),
}

/// One thread's share of a run.
trait Worker {
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Stumble>;
    /// Each series, but for any counts that are only added up at the end.
    fn histograms(&self) -> &[Histogram];
    fn finish(self: Box<Self>) -> Vec<Histogram>;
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
        let pilot = Pilot::fly(fight, &dice, stream, trials)
            .map_err(|stumble| stumble.diagnostic(fight))?;
        let machine = |budget: Budget| {
            Machine::build(fight, &pilot, trials, budget.until(cancel))
                .map(|machine| Prepared::Machine(Box::new(machine)))
        };
        let native = |budget: Budget| {
            Native::compile(fight, &dice, budget).map(|native| Prepared::Native(Box::new(native)))
        };
        let method = match forced {
            Some(Backend::Walk) => Some(Prepared::Walk),
            Some(Backend::Interpreter) => Some(Prepared::Interpreter),
            Some(Backend::Native) => native(Budget::MOST),
            Some(Backend::Markov) => machine(Budget::CHEAP),
            None => (pilot.budget_for_a_machine(trials).and_then(machine))
                .or_else(|| native(pilot.budget_for_compiling(trials)))
                .or(Some(Prepared::Interpreter)),
        };
        cancel.check()?;
        let method = method.ok_or_else(|| {
            Diagnostic::new("this fight cannot be sampled that way")
                .of_kind(ErrorKind::BackendUnavailable)
        })?;
        let (chunk, histograms) = (
            pilot.chunk(matches!(method, Prepared::Machine(_))),
            vec![Histogram::default(); fight.series.len()],
        );
        Ok(Self {
            fight,
            stream,
            cancel: cancel.clone(),
            dice,
            method,
            chunk,
            chunks_drawn: 0,
            trials: 0,
            histograms,
        })
    }

    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// Draws more trials, until there are `total`. `progress` hears of each batch that is done.
    pub fn draw_up_to(&mut self, total: u64, progress: &(dyn Fn(u64) + Sync)) -> Result<()> {
        let trials = total.saturating_sub(self.trials);
        let (chunks, next, has_failed) = (
            trials.div_ceil(self.chunk),
            AtomicU64::new(0),
            AtomicBool::new(false),
        );
        let share = |_| {
            let mut worker = self.worker();
            // Chunks are taken in order and always finished, so the first one that fails is found on any threads.
            while !has_failed.load(Ordering::Relaxed)
                && let chunk = next.fetch_add(1, Ordering::Relaxed)
                && chunk < chunks
            {
                self.cancel.check().map_err(|error| (chunk, error))?;
                let size = self.chunk.min(trials - chunk * self.chunk);
                let played = worker
                    .play(self.chunks_drawn + chunk, size)
                    .map_err(|stumble| stumble.diagnostic(self.fight));
                if let Err(error) = played.and_then(|()| self.check_values(worker.histograms())) {
                    has_failed.store(true, Ordering::Relaxed);
                    return Err((chunk, error));
                }
                progress(size);
            }
            Ok(worker.finish())
        };
        let shares: Vec<_> = (0..chunks.min(rayon::current_num_threads() as u64))
            .into_par_iter()
            .map(share)
            .collect();
        if let Some((_, error)) = shares
            .iter()
            .filter_map(|share| share.as_ref().err())
            .min_by_key(|(chunk, _)| *chunk)
        {
            return Err(error.clone());
        }
        for share in shares.into_iter().flatten() {
            self.histograms
                .iter_mut()
                .zip(&share)
                .for_each(|(all, part)| all.merge(part));
        }
        (self.chunks_drawn, self.trials) = (self.chunks_drawn + chunks, self.trials + trials);
        Ok(())
    }

    pub fn outcome(&self) -> Result<Outcome> {
        let series: Vec<_> = self
            .histograms
            .iter()
            .map(Histogram::distribution)
            .collect();
        super::outcome(
            self.fight,
            Method::Sample {
                trials: self.trials,
                seed: self.stream.seed,
            },
            &series,
        )
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let player = |native| Player::new(self.fight, &self.dice, self.stream, native);
        match &self.method {
            Prepared::Walk => Box::new(Walking {
                sampler: self,
                walker: Walker::new(self.fight),
                histograms: vec![Histogram::default(); self.histograms.len()],
            }),
            Prepared::Interpreter => Box::new(player(None)),
            Prepared::Native(native) => Box::new(player(Some(native))),
            Prepared::Machine(machine) => machine.worker(player(None)),
        }
    }

    fn check_values(&self, histograms: &[Histogram]) -> Result<()> {
        let series = histograms
            .iter()
            .position(|histogram| histogram.outliers() as u64 > limits::VALUES.most);
        series.map_or(Ok(()), |series| {
            Err(super::too_many_values(self.fight, series))
        })
    }
}

struct Walking<'a> {
    sampler: &'a Sampler<'a>,
    walker: Walker<'a>,
    histograms: Vec<Histogram>,
}

impl Worker for Walking<'_> {
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Stumble> {
        let Sampler {
            fight,
            stream,
            chunk: size,
            ..
        } = self.sampler;
        for trial in 0..trials {
            self.walker
                .try_play(stream.seed, (stream.number << 44) + chunk * size + trial)?;
            self.histograms
                .iter_mut()
                .zip(&fight.series)
                .for_each(|(histogram, series)| histogram.add(self.walker.sum(series), 1));
        }
        Ok(())
    }

    fn histograms(&self) -> &[Histogram] {
        &self.histograms
    }

    fn finish(self: Box<Self>) -> Vec<Histogram> {
        self.histograms
    }
}
