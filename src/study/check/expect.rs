//! Whether each `[[expect]]` holds.

use super::verdict::Verdict;
use crate::outcome::{Metric, Outcome};
use crate::scenario::{Expectation, Scenario};
use crate::source::{Result, limits};
use crate::stats::Interval;
use crate::study::{Context, Effort, RunSpec};

/// The chance of any wrong verdict, shared among all expectations and looks.
const ERROR: f64 = 0.001;
/// At n, 2n, 4n, 8n and 16n trials.
const LOOKS: usize = 5;

pub struct Expected {
    pub expectation: Expectation,
    pub metric: Metric,
    pub interval: Interval,
    pub verdict: Verdict,
    /// It asks for "never" or "always", which no number of trials can show.
    pub is_unprovable: bool,
}

pub struct JudgedOutcome {
    /// If it was sampled, that of the first look, whose size was fixed beforehand.
    pub outcome: Outcome,
    pub expected: Vec<Expected>,
}

pub fn exactly(scenario: &Scenario, outcome: Outcome) -> Result<JudgedOutcome> {
    let expected = judge_all(scenario, &outcome, ERROR)?;
    Ok(JudgedOutcome { outcome, expected })
}

/// Doubles the trials while any verdict is open. `shared_by` expectations share one chance of a wrong verdict.
pub fn by_sampling(
    spec: RunSpec,
    shared_by: usize,
    effort: Effort,
    context: &Context,
) -> Result<JudgedOutcome> {
    let error = ERROR / (shared_by.max(1) * LOOKS) as f64;
    let mut sampler = effort.sampler(spec, context)?;
    let mut look = |doublings: usize| {
        let trials = (effort.size(spec.scenario) << doublings).min(limits::TRIALS.most);
        context.progress.begin(trials - sampler.trials(), "trials");
        sampler.draw_up_to(trials, &|done| context.progress.advance(done))?;
        sampler.outcome()
    };
    let outcome = look(0)?;
    let mut expected = judge_all(spec.scenario, &outcome, error)?;
    let is_open = |expected: &Expected| expected.verdict == Verdict::Inconclusive;
    for doublings in 1..LOOKS {
        if !expected.iter().any(is_open) {
            break;
        }
        let larger = look(doublings)?;
        for open in expected.iter_mut().filter(|each| is_open(each)) {
            *open = judge(&open.expectation, &larger, error)?;
        }
    }
    Ok(JudgedOutcome { outcome, expected })
}

fn judge_all(scenario: &Scenario, outcome: &Outcome, error: f64) -> Result<Vec<Expected>> {
    let expectations = scenario.expectations.iter();
    expectations
        .map(|expectation| judge(expectation, outcome, error))
        .collect()
}

fn judge(expectation: &Expectation, outcome: &Outcome, error: f64) -> Result<Expected> {
    let Expectation { min, max, .. } = *expectation;
    let metric = outcome.measure(&expectation.metric)?;
    let interval = metric.estimate().strict_interval(error);
    let verdict = if metric.is_defined() || outcome.trials().is_some() {
        Verdict::of(interval, min, max)
    } else {
        // It is certain to have no mean, so it has none within the range.
        Verdict::Fail
    };
    let is_at_bound =
        metric.estimate().variance == 0.0 && [min, max].contains(&Some(metric.mean()));
    Ok(Expected {
        expectation: expectation.clone(),
        metric,
        interval,
        verdict,
        is_unprovable: verdict == Verdict::Inconclusive && is_at_bound,
    })
}
