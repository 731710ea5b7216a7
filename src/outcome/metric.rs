//! One number a trial, and what is known of it.

use crate::stats::{Distribution, Estimate};

/// The distribution of a metric, and how sure its mean is.
#[derive(Clone, Debug)]
pub struct Metric {
    pub(crate) distribution: Distribution,
    pub(crate) trials: Option<u64>,
    /// Whether it says if something happened, so that its mean is shown as a percentage.
    pub(crate) is_event: bool,
}

impl Metric {
    /// The mean over all trials. For a win or a comparison this is its chance.
    pub fn mean(&self) -> f64 {
        self.distribution.mean()
    }

    /// The two ends of the 95% interval of the mean. They equal it when the scenario was solved exactly.
    pub fn interval(&self) -> (f64, f64) {
        let interval = self.estimate().interval();
        (interval.low, interval.high)
    }

    /// Each value that came up, with its probability, in rising order.
    pub fn distribution(&self) -> &[(i64, f64)] {
        self.distribution.points()
    }

    pub(crate) fn sd(&self) -> f64 {
        self.distribution.variance().sqrt()
    }

    pub(crate) fn estimate(&self) -> Estimate {
        // A count that was never above 1 is a 0-or-1 metric too, so "never seen" does not pass for "impossible".
        let counts_to_one = self.distribution.min() == 0 && self.distribution.max() <= 1;
        Estimate::of(
            &self.distribution,
            self.trials,
            self.is_event || counts_to_one,
        )
    }

    pub(crate) fn is_always_zero(&self) -> bool {
        self.distribution.min() == 0 && self.distribution.max() == 0
    }

    /// The gap between two means as a share of the spread, which lets changes of any scale be ranked.
    pub(crate) fn distance(&self, other: &Self) -> f64 {
        (self.mean() - other.mean()).abs() / self.sd().max(other.sd()).max(0.5)
    }

    /// The metric that is 1 where this one passes the test.
    pub(crate) fn event(&self, test: impl Fn(i64) -> bool) -> Self {
        let distribution = self.distribution.map(|value| i64::from(test(value)));
        let distribution = if distribution.is_constant() {
            Distribution::certain(distribution.min())
        } else {
            distribution
        };
        Self {
            distribution,
            trials: self.trials,
            is_event: true,
        }
    }
}
