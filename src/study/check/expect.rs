//! Whether each `[[expect]]` holds.

use super::Verdict;
use crate::fight::Fight;
use crate::outcome::{Metric, Outcome};
use crate::scenario::{Expectation, Scenario};
use crate::source::{Result, limits};
use crate::stats::Interval;
use crate::study::{Effort, Progress};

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

impl Verdict {
    /// On whether a mean that lies in the interval is within a range.
    pub fn of(interval: Interval, min: Option<f64>, max: Option<f64>) -> Self {
        // An exact figure may be off by rounding, but not from zero.
        let slack = |bound: f64| bound.abs() * 1e-11;
        let (min, max) = (
            min.map_or(f64::MIN, |min| min - slack(min)),
            max.map_or(f64::MAX, |max| max + slack(max)),
        );
        if interval.high < min || interval.low > max {
            Self::Fail
        } else if min <= interval.low && interval.high <= max {
            Self::Pass
        } else {
            Self::Inconclusive
        }
    }
}

fn judge(expectation: &Expectation, outcome: &Outcome, error: f64) -> Result<Expected> {
    let (metric, Expectation { min, max, .. }) =
        (outcome.measure(&expectation.metric)?, expectation);
    let interval = metric.estimate().strict_interval(error);
    let verdict = Verdict::of(interval, *min, *max);
    let is_at_bound =
        metric.distribution.is_constant() && [*min, *max].contains(&Some(metric.mean()));
    Ok(Expected {
        expectation: expectation.clone(),
        metric,
        interval,
        verdict,
        is_unprovable: verdict == Verdict::Inconclusive && is_at_bound,
    })
}

pub fn exactly(scenario: &Scenario, outcome: Outcome) -> Result<(Outcome, Vec<Expected>)> {
    let expected = scenario
        .expectations
        .iter()
        .map(|expectation| judge(expectation, &outcome, ERROR))
        .collect::<Result<_>>()?;
    Ok((outcome, expected))
}

/// Also gives the outcome of the first look, whose size was fixed beforehand.
pub fn by_sampling(
    scenario: &Scenario,
    fight: &Fight,
    shared_by: usize,
    effort: Effort,
    progress: &dyn Progress,
) -> Result<(Outcome, Vec<Expected>)> {
    let (error, mut sampler) = (
        ERROR / (shared_by.max(1) * LOOKS) as f64,
        effort.sampler(scenario, fight, 0)?,
    );
    let mut look = |doublings: usize| {
        let trials = (effort.size(scenario) << doublings).min(limits::TRIALS.most);
        progress.begin(trials - sampler.trials(), "trials");
        sampler.draw_up_to(trials, &|done| progress.advance(done))?;
        sampler.outcome()
    };
    let first = look(0)?;
    let mut expected: Vec<Expected> = scenario
        .expectations
        .iter()
        .map(|each| judge(each, &first, error))
        .collect::<Result<_>>()?;
    let is_open = |expected: &Expected| expected.verdict == Verdict::Inconclusive;
    for doublings in 1..LOOKS {
        if !expected.iter().any(is_open) {
            break;
        }
        let outcome = look(doublings)?;
        for open in expected.iter_mut().filter(|each| is_open(each)) {
            *open = judge(&open.expectation, &outcome, error)?;
        }
    }
    Ok((first, expected))
}
