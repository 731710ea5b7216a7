//! Whether something holds.

use crate::stats::Interval;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Inconclusive,
    Fail,
}

impl Verdict {
    /// On whether a mean that lies in the interval is within a range.
    pub fn of(interval: Interval, min: Option<f64>, max: Option<f64>) -> Self {
        // An exact figure may be off by rounding, but not from zero.
        let slack = |bound: f64| bound.abs() * 1e-11;
        let min = min.map_or(f64::MIN, |min| min - slack(min));
        let max = max.map_or(f64::MAX, |max| max + slack(max));
        if interval.high < min || interval.low > max {
            Self::Fail
        } else if min <= interval.low && interval.high <= max {
            Self::Pass
        } else {
            Self::Inconclusive
        }
    }

    pub fn worst(verdicts: impl Iterator<Item = Self>) -> Self {
        verdicts.max().unwrap_or(Self::Pass)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "fail",
        }
    }
}
