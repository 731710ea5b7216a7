//! How a result stands to its target.

use super::target::Target;
use crate::outcome::{Metric, Outcome};
use crate::source::Result;
use crate::study::check::Verdict;

#[derive(Clone)]
pub struct TargetResult {
    pub metric: Metric,
    pub standing: TargetStanding,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TargetStanding {
    Within,
    TooLow,
    TooHigh,
    TooNearToTell,
    /// It is a ratio over nothing.
    NoValue,
}

impl TargetResult {
    /// `error` is the chance of a wrong verdict that is allowed.
    pub(super) fn of(target: &Target, outcome: &Outcome, error: f64) -> Result<Self> {
        let metric = outcome.measure(&target.metric)?;
        let interval = metric.estimate().strict_interval(error);
        let standing = match Verdict::of(interval, target.low, target.high) {
            _ if !target.has_range() => TargetStanding::Within,
            _ if !metric.is_defined() => TargetStanding::NoValue,
            Verdict::Pass => TargetStanding::Within,
            Verdict::Inconclusive => TargetStanding::TooNearToTell,
            Verdict::Fail if target.miss(metric.mean()) < 0.0 => TargetStanding::TooLow,
            Verdict::Fail => TargetStanding::TooHigh,
        };
        Ok(Self { metric, standing })
    }
}

/// On whether all of these are within their targets.
pub fn verdict<'a>(results: impl IntoIterator<Item = &'a TargetResult>) -> Verdict {
    Verdict::worst(results.into_iter().map(|result| match result.standing {
        TargetStanding::Within => Verdict::Pass,
        TargetStanding::TooNearToTell => Verdict::Inconclusive,
        TargetStanding::TooLow | TargetStanding::TooHigh | TargetStanding::NoValue => Verdict::Fail,
    }))
}
