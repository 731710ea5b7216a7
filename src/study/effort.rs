//! How hard to work for one answer: solve it, or sample so many trials, or sample to a precision.

use crate::engine::{Backend, Budget, Sampler, Stream, solve};
use crate::fight::{Fight, Style};
use crate::outcome::{Metric, MetricName, Outcome, UNDECIDED};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result, limits};
use crate::stats::Estimate;

/// `--precision` first looks at so many trials, and then at a quarter more each time.
const FIRST_CHECKPOINT: u64 = 1_000;
/// Up to so many answers each get the scenario's trials, and the whole of a cheap solution's work.
const FULL_SAMPLES: u64 = 5;
const FULL_SOLUTIONS: u64 = 20;
const FEWEST_SHARED: u64 = 20_000;
const LEAST_SHARED_WORK: u64 = 10_000_000;
/// A scenario with fewer rounds than this may well be meant to end undecided.
const LONG_FIGHT: i64 = 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub prefer: Prefer,
    /// In place of the scenario's. With a precision it is the cap.
    pub trials: Option<u64>,
    pub precision: Option<f64>,
    pub path: Option<Backend>,
    /// How many answers share the work. Past a few, each gets less, so that a long sweep stays quick.
    pub shared_by: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Prefer {
    Exact,
    /// Exact where that is cheap.
    #[default]
    Either,
    Sample,
}

/// Hears how long work is getting on.
pub trait Progress: Sync {
    fn begin(&self, _total: u64, _unit: &str) {}
    fn advance(&self, _done: u64) {}
}

impl Progress for () {}

impl Effort {
    pub fn bind(self, scenario: &Scenario) -> Result<Fight> {
        let fast = Fight::bind(scenario, Style::FAST)?;
        if self.path != Some(Backend::Walk) {
            return Ok(fast);
        }
        // Only folding shows which inputs cannot matter.
        Ok(Fight {
            warnings: fast.warnings,
            can_be_won: fast.can_be_won,
            ..Fight::bind(scenario, Style::LITERAL)?
        })
    }

    /// The trials of a run whose size is fixed beforehand. For a precision, those that an even chance needs.
    pub fn size(self, scenario: &Scenario) -> u64 {
        match self.precision {
            Some(precision) => ((0.9604 / (precision * precision)).ceil() as u64).min(self.cap()),
            None => self.trials.unwrap_or(
                self.share(scenario.trials, FULL_SAMPLES)
                    .max(scenario.trials.min(FEWEST_SHARED)),
            ),
        }
    }

    /// One answer's part of `full` whole ones.
    fn share(self, whole: u64, full: u64) -> u64 {
        whole * full / self.shared_by.max(full)
    }

    fn cap(self) -> u64 {
        self.trials.unwrap_or(limits::TRIALS.most)
    }

    pub fn budget(self) -> Option<Budget> {
        match self.prefer {
            Prefer::Exact => Some(Budget::MOST),
            Prefer::Either => Some(Budget::of(
                self.share(Budget::CHEAP.work, FULL_SOLUTIONS)
                    .max(LEAST_SHARED_WORK),
            )),
            Prefer::Sample => None,
        }
    }

    /// `None` where the fight is to be sampled.
    pub fn solve(self, fight: &Fight) -> Result<Option<crate::engine::Solution>> {
        match self
            .budget()
            .map(|budget| solve(fight, budget))
            .transpose()?
            .flatten()
        {
            None if self.prefer == Prefer::Exact => {
                Err(Budget::refusal(&format!("`{}`", fight.name))
                    .hint("sample it instead: leave out `--exact`"))
            }
            solution => Ok(solution),
        }
    }

    /// The outcome, with the comparisons among `also` as metrics of their own.
    pub fn answer(
        self,
        scenario: &Scenario,
        fight: &Fight,
        (stream, also): (u64, &[MetricName]),
        progress: &dyn Progress,
    ) -> Result<Outcome> {
        match self.solve(fight)? {
            Some(solution) => solution.outcome.including(also),
            None => self.sample(scenario, fight, (stream, also), progress),
        }
    }

    pub fn sampler<'a>(
        self,
        scenario: &Scenario,
        fight: &'a Fight,
        number: u64,
    ) -> Result<Sampler<'a>> {
        Sampler::new(
            fight,
            Stream {
                seed: scenario.seed,
                number,
            },
            self.size(scenario),
            self.path,
        )
    }

    pub fn sample(
        self,
        scenario: &Scenario,
        fight: &Fight,
        (stream, also): (u64, &[MetricName]),
        progress: &dyn Progress,
    ) -> Result<Outcome> {
        progress.begin(self.size(scenario), "trials");
        let mut sampler = self.sampler(scenario, fight, stream)?;
        let (mut next, cap) = if self.precision.is_some() {
            (FIRST_CHECKPOINT, self.cap())
        } else {
            (u64::MAX, self.size(scenario))
        };
        loop {
            sampler.draw_up_to(next.min(cap), &|done| progress.advance(done))?;
            let outcome = sampler.outcome()?.including(also)?;
            if next >= cap
                || self
                    .shortfall(outcome.metrics.values().map(Metric::estimate))
                    .is_none()
            {
                return Ok(outcome);
            }
            next += next / 4;
        }
    }

    /// What a designer should know before trusting an outcome.
    pub fn doubts(self, outcome: &Outcome, fight: &Fight) -> Vec<Diagnostic> {
        let imprecise = self.shortfall(outcome.metrics.values().map(Metric::estimate));
        let is_stuck = outcome
            .metrics
            .get(UNDECIDED)
            .is_some_and(|undecided| undecided.mean() == 1.0)
            && fight.max_rounds >= LONG_FIGHT;
        let stuck = (is_stuck && fight.can_be_won).then(|| {
            let warning = Diagnostic::new(format!("nobody won any fight within {} rounds", fight.max_rounds));
            warning.hint("`simulate trace` shows what happens in one; if they only need longer, raise `max_rounds`")
        });
        imprecise.into_iter().chain(stuck).collect()
    }

    /// A warning, unless every chance among these is as sure as was asked.
    pub fn shortfall(self, mut estimates: impl Iterator<Item = Estimate>) -> Option<Diagnostic> {
        let precision = self.precision?;
        estimates
            .any(|it| it.is_chance && it.interval().reach(it.mean) > precision)
            .then(|| {
                Diagnostic::new("the cap on trials was reached before the precision")
                    .hint("raise `--trials`")
            })
    }
}
