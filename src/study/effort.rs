//! How hard to work for one answer: solve it, or sample so many trials, or sample to a precision.

use super::Context;
use crate::engine::{Backend, Budget, RowListener, Sampler, Solution, Stream, solve};
use crate::fight::{Fight, Style};
use crate::outcome::{Metric, MetricKey, MetricName, Outcome};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, ErrorKind, Result, limits};
use crate::stats::Estimate;

/// Sampling to a precision first looks at so many trials, and then at a quarter more each time.
const FIRST_CHECKPOINT: u64 = 1_000;
/// Up to so many answers each get the scenario's trials, and the whole of a cheap solution's work.
const FULL_SAMPLES: u64 = 5;
const FULL_SOLUTIONS: u64 = 20;
const FEWEST_SHARED: u64 = 20_000;
const LEAST_SHARED_WORK: u64 = 10_000_000;
/// The variance of an even chance, times 1.96 squared for a 95% interval.
const EVEN_CHANCE_SPREAD: f64 = 0.9604;
/// A scenario with fewer rounds than this may well be meant to end undecided.
const LONG_FIGHT: i64 = 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub prefer: Prefer,
    /// In place of the scenario's. With a precision it is the cap.
    pub trials: Option<u64>,
    pub precision: Option<f64>,
    /// One way of sampling, in place of the one that would be chosen.
    pub backend: Option<Backend>,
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

/// One run of a bound fight.
#[derive(Clone, Copy)]
pub struct RunSpec<'a> {
    pub scenario: &'a Scenario,
    pub fight: &'a Fight,
    stream: u64,
    rows: Option<RowListener<'a>>,
}

impl<'a> RunSpec<'a> {
    pub fn new(scenario: &'a Scenario, fight: &'a Fight) -> Self {
        Self {
            scenario,
            fight,
            stream: 0,
            rows: None,
        }
    }

    /// Runs with one seed and different streams share no random numbers.
    pub fn on_stream(self, stream: u64) -> Self {
        Self { stream, ..self }
    }

    /// The listener hears of each trial that is sampled.
    pub fn telling_rows(self, listener: RowListener<'a>) -> Self {
        Self {
            rows: Some(listener),
            ..self
        }
    }
}

impl Effort {
    pub fn bind(self, scenario: &Scenario) -> Result<Fight> {
        let fast = Fight::bind(scenario, Style::FAST)?;
        if self.backend != Some(Backend::Walk) {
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
        if let Some(precision) = self.precision {
            let needed = (EVEN_CHANCE_SPREAD / (precision * precision)).ceil() as u64;
            return needed.min(self.cap());
        }
        let fewest = scenario.trials.min(FEWEST_SHARED);
        let shared = self.share(scenario.trials, FULL_SAMPLES).max(fewest);
        self.trials.unwrap_or(shared)
    }

    /// One answer's part of `full` whole ones.
    fn share(self, whole: u64, full: u64) -> u64 {
        whole * full / self.shared_by.max(full)
    }

    fn cap(self) -> u64 {
        self.trials.unwrap_or(limits::TRIALS.most)
    }

    fn budget(self) -> Option<Budget> {
        match self.prefer {
            Prefer::Exact => Some(Budget::MOST),
            Prefer::Either => {
                let work = self.share(Budget::CHEAP.work, FULL_SOLUTIONS);
                Some(Budget::of(work.max(LEAST_SHARED_WORK)))
            }
            Prefer::Sample => None,
        }
    }

    /// Solves the fight or samples it, whichever this effort calls for.
    pub fn outcome(self, spec: RunSpec, context: &Context) -> Result<Outcome> {
        match self.solve(spec.fight, context)? {
            Some(solution) => Ok(solution.outcome),
            None => self.sample(spec, context),
        }
    }

    /// `None` where the fight is to be sampled.
    pub fn solve(self, fight: &Fight, context: &Context) -> Result<Option<Solution>> {
        context.cancel.check()?;
        let Some(budget) = self.budget() else {
            return Ok(None);
        };
        let solution = solve(fight, budget, &context.cancel)?;
        if solution.is_none() && self.prefer == Prefer::Exact {
            let refusal = Budget::refusal(&format!("`{}`", fight.name));
            return Err(refusal.of_kind(ErrorKind::TooLargeToSolve));
        }
        Ok(solution)
    }

    /// For a study that decides by itself when it has drawn enough.
    pub fn sampler<'a>(self, spec: RunSpec<'a>, context: &Context) -> Result<Sampler<'a>> {
        let stream = Stream {
            seed: spec.scenario.seed,
            number: spec.stream,
        };
        let trials = self.size(spec.scenario);
        let sampler = Sampler::new(spec.fight, stream, trials, self.backend, &context.cancel)?;
        Ok(sampler.telling(spec.rows))
    }

    pub fn sample(self, spec: RunSpec, context: &Context) -> Result<Outcome> {
        let size = self.size(spec.scenario);
        context.progress.begin(size, "trials");
        let mut sampler = self.sampler(spec, context)?;
        let mut outcome_at = |trials: u64| {
            sampler.draw_up_to(trials, &|done| context.progress.advance(done))?;
            sampler.outcome()
        };
        if self.precision.is_none() {
            return outcome_at(size);
        }
        let mut checkpoint = FIRST_CHECKPOINT;
        loop {
            let outcome = outcome_at(checkpoint.min(self.cap()))?;
            let estimates = outcome.metrics.values().map(Metric::estimate);
            if checkpoint >= self.cap() || self.is_precise(estimates) {
                return Ok(outcome);
            }
            checkpoint += checkpoint / 4;
        }
    }

    /// What a designer should know before trusting an outcome.
    pub fn warnings_about(self, outcome: &Outcome, fight: &Fight) -> Vec<Diagnostic> {
        let imprecise = self.shortfall(outcome.metrics.values().map(Metric::estimate));
        let warnings = [
            imprecise,
            outcome.unsure_means(),
            nobody_won(outcome, fight),
        ];
        let of_engine = outcome.warnings.iter().cloned();
        warnings.into_iter().flatten().chain(of_engine).collect()
    }

    /// Some metrics, and those without which [`Self::warnings_about`] cannot tell that nobody won.
    pub fn with_those_for_warnings(metrics: &[MetricName]) -> Vec<MetricName> {
        let needed = [MetricKey::undecided(), MetricKey::rounds()];
        let mut all = metrics.to_vec();
        all.extend(needed.iter().map(MetricName::from));
        all
    }

    /// The warnings of a run of its own, for a study whose runs keep too few metrics to tell.
    pub fn warnings_of_run(
        self,
        spec: RunSpec,
        metrics: &[MetricName],
        context: &Context,
    ) -> Result<Vec<Diagnostic>> {
        let mut fight = spec.fight.clone();
        fight.keep_only(&Self::with_those_for_warnings(metrics))?;
        let spec = RunSpec {
            fight: &fight,
            ..spec
        };
        let outcome = self.outcome(spec, &context.quiet())?;
        Ok(self.warnings_about(&outcome, &fight))
    }

    /// A warning, unless every chance among these is as sure as was asked.
    pub fn shortfall(self, estimates: impl Iterator<Item = Estimate>) -> Option<Diagnostic> {
        if self.is_precise(estimates) {
            return None;
        }
        let warning = Diagnostic::new("the cap on trials was reached before the precision");
        Some(warning.of_kind(ErrorKind::Imprecise))
    }

    fn is_precise(self, estimates: impl Iterator<Item = Estimate>) -> bool {
        let Some(precision) = self.precision else {
            return true;
        };
        let mut chances = estimates.filter(|estimate| estimate.is_chance);
        !chances.any(|chance| chance.interval().reach(chance.mean) > precision)
    }
}

/// The warning for a fight that could have been won, and never was.
fn nobody_won(outcome: &Outcome, fight: &Fight) -> Option<Diagnostic> {
    let undecided = outcome.metrics.get(&MetricKey::undecided())?;
    let rounds = outcome
        .metrics
        .get(&MetricKey::rounds())?
        .distribution
        .max();
    if undecided.mean() != 1.0 || rounds < LONG_FIGHT || !fight.can_be_won {
        return None;
    }
    let message = format!("nobody won any fight within {rounds} rounds");
    Some(Diagnostic::new(message).of_kind(ErrorKind::NeverWon).hint(
        "`simulate trace` shows what happens in one; if they only need longer, raise `max_rounds`",
    ))
}
