//! One number a trial, and what is known of it.

use crate::stats::{Distribution, Estimate, Interval, RatioEstimate};

/// The distribution of a metric, and how sure its mean is.
#[derive(Clone, Debug)]
pub struct Metric {
    pub(crate) distribution: Distribution,
    pub(crate) trials: Option<u64>,
    /// Whether it says if something happened, so that its mean is shown as a percentage.
    pub(crate) is_event: bool,
    /// The values that a trial can have, as far as that is known.
    pub(crate) possible: Interval,
    /// A ratio of means has this in place of a distribution.
    pub(crate) ratio: Option<RatioEstimate>,
}

impl Metric {
    /// A number of which nothing is known but its distribution.
    pub(crate) fn of(distribution: Distribution, trials: Option<u64>) -> Self {
        Self {
            distribution,
            trials,
            is_event: false,
            possible: Interval::UNBOUNDED,
            ratio: None,
        }
    }

    /// The mean of this over the mean of another metric of the same trials.
    pub(crate) fn per(&self, divisor: &Self, covariance: f64) -> Self {
        let mut ratio = RatioEstimate::of(&self.estimate(), &divisor.estimate(), covariance);
        ratio.is_unsure |= [self, divisor].into_iter().any(Self::varies_in_few);
        Self::of_ratio(ratio)
    }

    pub(crate) fn of_ratio(ratio: RatioEstimate) -> Self {
        Self {
            ratio: Some(ratio),
            ..Self::of(Distribution::default(), ratio.estimate.trials)
        }
    }

    /// An event that cannot fail to happen.
    pub(crate) fn certainty() -> Self {
        Self {
            is_event: true,
            ..Self::of(Distribution::certain(1), None)
        }
    }

    /// A mean over no trials.
    pub(crate) fn over_nothing() -> Self {
        Self::of_ratio(RatioEstimate::OVER_NOTHING)
    }

    /// The mean over all trials. For a win or a comparison this is its chance.
    /// It is NaN for a ratio over nothing, and given a condition that never holds.
    pub fn mean(&self) -> f64 {
        match &self.ratio {
            Some(ratio) => ratio.estimate.mean,
            None => self.distribution.mean(),
        }
    }

    /// Whether it has a mean.
    pub(crate) fn is_defined(&self) -> bool {
        !self.mean().is_nan()
    }

    pub(super) fn varies_in_few(&self) -> bool {
        let is_few = |trials| self.distribution.rests_on_few(trials);
        !self.distribution.is_constant() && self.trials.is_some_and(is_few)
    }

    /// The two ends of the 95% interval of the mean. They equal it when the scenario was solved exactly.
    pub fn interval(&self) -> (f64, f64) {
        let interval = self.estimate().interval();
        (interval.low, interval.high)
    }

    /// Each value that came up, with its probability, in rising order. A ratio of means has none.
    pub fn distribution(&self) -> &[(i64, f64)] {
        self.distribution.points()
    }

    pub(crate) fn sd(&self) -> f64 {
        self.distribution.variance().sqrt()
    }

    pub(crate) fn estimate(&self) -> Estimate {
        if let Some(ratio) = &self.ratio {
            return ratio.estimate;
        }
        let possible = if self.is_event {
            Interval::ZERO_TO_ONE
        } else {
            self.possible
        };
        Estimate::of(&self.distribution, self.trials, possible)
    }

    pub(crate) fn is_always_zero(&self) -> bool {
        self.mean() == 0.0 && self.distribution.min() == 0 && self.distribution.max() == 0
    }

    /// The gap between two means as a share of the spread, which lets changes of any scale be ranked.
    pub(crate) fn distance(&self, other: &Self) -> f64 {
        (self.mean() - other.mean()).abs() / self.sd().max(other.sd()).max(0.5)
    }

    /// This metric over the trials in which an event happened. It has to be 0 in all the others. `None` if there are none.
    pub(crate) fn within(&self, event: &Self) -> Option<Self> {
        let chance = event.mean();
        (chance > 0.0).then(|| Self {
            distribution: self.distribution.without_zeros_beyond(chance),
            trials: self
                .trials
                .map(|trials| (trials as f64 * chance).round() as u64),
            ..*self
        })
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
            is_event: true,
            possible: Interval::ZERO_TO_ONE,
            ..Self::of(distribution, self.trials)
        }
    }
}
