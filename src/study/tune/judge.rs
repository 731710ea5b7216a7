//! Playing a scenario until it is clearly within its targets, or clearly not.

use super::aims::Aims;
use super::standing::{TargetResult, TargetStanding, verdict};
use super::target::Target;
use crate::fight::Fight;
use crate::outcome::Outcome;
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result};
use crate::study::check::Verdict;
use crate::study::threads::in_order;
use crate::study::{Context, RunSpec};

/// Unless the trials were asked for, a run may grow to so many times the scenario's, as that of a check does.
const MOST_GROWTH: u64 = 8;
/// It only grows while an interval is wider than this share of its target's range.
const WIDE_INTERVAL: f64 = 0.25;

/// When a sample is looked at, and the chance that a look may be wrong about one target. Each look doubles the trials.
#[derive(Clone, Copy)]
pub struct Looks {
    first_trials: u64,
    error: f64,
    last_error: f64,
}

impl Looks {
    pub const AT_A_POINT: Self = Self {
        first_trials: 2_000,
        error: 1e-4,
        last_error: 0.01,
    };
    /// Its means correct a forecast, and a check has to pass what it passes.
    pub const AT_A_REVISION: Self = Self {
        first_trials: 32_000,
        error: 1e-4,
        last_error: 1e-4,
    };

    /// So many targets share an error of 0.01, over at most four looks.
    fn to_confirm(targets: usize) -> Self {
        Self {
            first_trials: u64::MAX,
            error: 0.0005 / targets as f64,
            last_error: 0.008 / targets as f64,
        }
    }
}

pub struct Judge<'a> {
    pub aims: &'a Aims,
    pub looks: Looks,
    pub stream: u64,
    pub context: &'a Context<'a>,
}

#[derive(Clone)]
pub struct JudgedRun {
    pub outcome: Outcome,
    /// One for each target.
    pub results: Vec<TargetResult>,
}

/// Every scenario, played in full on dice that had no part in choosing it.
#[derive(Clone)]
pub struct Verified {
    pub scenarios: Vec<Scenario>,
    pub runs: Vec<JudgedRun>,
    /// For each scenario.
    pub warnings: Vec<Vec<Diagnostic>>,
}

impl Verified {
    pub fn is_reached(&self) -> bool {
        verdict(self.runs.iter().flat_map(|run| &run.results)) == Verdict::Pass
    }
}

/// `scenarios` has one for each of the aims.
pub fn verify(
    aims: &[Aims],
    scenarios: Vec<Scenario>,
    stream: u64,
    context: &Context,
) -> Result<Verified> {
    let targets = aims.iter().flat_map(|aims| &aims.targets);
    let looks = Looks::to_confirm(targets.filter(|it| it.has_range()).count().max(1));
    context.progress.begin(aims.len() as u64, "scenarios");
    let runs = in_order(aims.len(), |at| {
        let aims = &aims[at];
        let fight = aims.effort.bind(&scenarios[at])?;
        let judge = Judge {
            aims,
            looks,
            stream,
            context,
        };
        let run = judge.run(&scenarios[at], &fight)?;
        let of_play = aims.effort.warnings_about(&run.outcome, &fight);
        context.progress.advance(1);
        Ok((run, [fight.warnings, of_play].concat()))
    })?;
    let (runs, warnings) = runs.into_iter().unzip();
    Ok(Verified {
        scenarios,
        runs,
        warnings,
    })
}

impl Judge<'_> {
    pub fn run(&self, scenario: &Scenario, fight: &Fight) -> Result<JudgedRun> {
        let effort = self.aims.effort;
        if let Some(solution) = effort.solve(fight, self.context)? {
            return self.judge(solution.outcome, self.looks.error);
        }
        let spec = RunSpec::new(scenario, fight).on_stream(self.stream);
        let mut sampler = effort.sampler(spec, self.context)?;
        let size = effort.size(scenario);
        let mut trials = self.looks.first_trials.min(size);
        loop {
            sampler.draw_up_to(trials, &|_| {})?;
            let run = self.judge(sampler.outcome()?, self.looks.error)?;
            if verdict(self.aims.without_objective(&run.results)) != Verdict::Inconclusive {
                return Ok(run);
            }
            trials = if trials < size {
                size.min(2 * trials)
            } else if trials < MOST_GROWTH * size && self.may_grow(&run) {
                2 * trials
            } else {
                return self.judge(run.outcome, self.looks.last_error);
            };
        }
    }

    fn may_grow(&self, run: &JudgedRun) -> bool {
        let is_wide = |(target, result): (&Target, &TargetResult)| {
            let interval = result.metric.estimate().strict_interval(self.looks.error);
            result.standing == TargetStanding::TooNearToTell
                && interval.width() > WIDE_INTERVAL * target.range().width()
        };
        let effort = self.aims.effort;
        let is_size_asked_for = effort.trials.is_some() || effort.precision.is_some();
        !is_size_asked_for && self.aims.targets.iter().zip(&run.results).any(is_wide)
    }

    fn judge(&self, outcome: Outcome, error: f64) -> Result<JudgedRun> {
        let targets = self.aims.targets.iter();
        let results = targets.map(|target| TargetResult::of(target, &outcome, error));
        Ok(JudgedRun {
            results: results.collect::<Result<_>>()?,
            outcome,
        })
    }
}
