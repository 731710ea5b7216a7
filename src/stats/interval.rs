//! How sure a mean is.

use super::Distribution;
use super::binomial::{self, Successes};
use super::quantile::{boundary, t, z};

/// How often an interval that we show may miss.
pub(super) const USUAL_ERROR: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const UNBOUNDED: Self = Self {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };
    pub const ZERO_TO_ONE: Self = Self {
        low: 0.0,
        high: 1.0,
    };

    pub fn around(middle: f64, reach: f64) -> Self {
        Self {
            low: middle - reach,
            high: middle + reach,
        }
    }

    /// The 95% interval of an estimate whose error is normal, with this variance.
    pub fn of_normal(mean: f64, squared_error: f64) -> Self {
        Self::around(mean, z(USUAL_ERROR) * squared_error.sqrt())
    }

    /// The distance from `value` to the farther end.
    pub fn reach(self, value: f64) -> f64 {
        (value - self.low).max(self.high - value)
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub(super) fn within(self, bounds: Self) -> Self {
        Self {
            low: self.low.max(bounds.low),
            high: self.high.min(bounds.high),
        }
    }
}

/// A mean, with what is needed to say how sure it is.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    /// The variance of one trial, without Bessel's correction.
    pub variance: f64,
    /// The distance from the least value to the greatest.
    pub spread: f64,
    /// `None` when it was solved exactly.
    pub trials: Option<u64>,
    /// Whether each trial is 0 or 1.
    pub is_chance: bool,
    /// The values that a trial can have.
    pub possible: Interval,
}

impl Estimate {
    /// Where `possible` has no lower end, what was never seen below zero is taken for a count, which cannot be.
    pub fn of(distribution: &Distribution, trials: Option<u64>, possible: Interval) -> Self {
        let least = distribution.min() as f64;
        let greatest = distribution.max() as f64;
        let is_count = possible.low.is_infinite() && least >= 0.0;
        let possible = Interval {
            low: if is_count {
                0.0
            } else {
                possible.low.min(least)
            },
            high: possible.high.max(greatest),
        };
        Self {
            mean: distribution.mean(),
            variance: distribution.variance(),
            spread: greatest - least,
            trials,
            is_chance: possible == Interval::ZERO_TO_ONE || (least == 0.0 && greatest == 1.0),
            possible,
        }
    }

    pub const fn exactly(mean: f64) -> Self {
        Self {
            mean,
            variance: 0.0,
            spread: 0.0,
            trials: None,
            is_chance: false,
            possible: Interval::UNBOUNDED,
        }
    }

    /// A figure that is no mean of trials, as an estimate with about this 95% interval.
    pub fn with_interval(mean: f64, interval: Interval) -> Self {
        const TRIALS: u64 = 1_000_000;
        let error = interval.reach(mean) / z(USUAL_ERROR);
        Self {
            mean,
            variance: error * error * TRIALS as f64,
            spread: interval.width(),
            trials: (error > 0.0).then_some(TRIALS),
            is_chance: false,
            possible: Interval::UNBOUNDED,
        }
    }

    pub fn chance(mean: f64, trials: Option<u64>) -> Self {
        let mean = mean.clamp(0.0, 1.0);
        Self {
            mean,
            variance: mean * (1.0 - mean),
            spread: 1.0,
            trials,
            is_chance: true,
            possible: Interval::ZERO_TO_ONE,
        }
    }

    /// Whether every trial that was played gave the same, though others might not.
    pub fn has_no_spread(&self) -> bool {
        self.trials.is_some() && self.variance == 0.0 && self.possible.width() > 0.0
    }

    /// Whether no value but 0 and 1 came up, so that it can be set against a chance.
    pub fn counts_to_one(&self) -> bool {
        self.is_chance || (self.variance == 0.0 && self.mean == 0.0)
    }

    /// The variance of the mean itself.
    pub fn squared_error(&self) -> f64 {
        self.trials
            .map_or(0.0, |trials| self.variance / degrees_of_freedom(trials))
    }

    /// The 95% interval: Wilson's for a chance, and Student's t otherwise.
    pub fn interval(&self) -> Interval {
        let Some(trials) = self.trials else {
            return Interval::around(self.mean, 0.0);
        };
        if self.is_chance {
            wilson(self.mean, trials as f64, z(USUAL_ERROR))
        } else if self.has_no_spread() && self.possible.width().is_finite() {
            self.without_spread(trials, USUAL_ERROR)
        } else {
            self.student(trials, USUAL_ERROR).within(self.possible)
        }
    }

    /// An interval that is wrong with a chance of at most `error`, for a verdict to rest on.
    pub fn strict_interval(&self, error: f64) -> Interval {
        let Some(trials) = self.trials else {
            return Interval::around(self.mean, 0.0);
        };
        let size = trials as f64;
        if self.is_chance {
            let count = (self.mean * size).round();
            return clopper_pearson(
                Successes {
                    count,
                    trials: size,
                },
                error,
            );
        }
        // Student's t trusts the values that were seen. The margin covers one rare enough to have been missed.
        let margin = self.spread.max(1.0) * (2.0 / error).ln() / size;
        let reach = self.student(trials, error).reach(self.mean) + margin;
        Interval::around(self.mean, reach).within(self.possible)
    }

    fn student(&self, trials: u64, error: f64) -> Interval {
        let reach = t(error, degrees_of_freedom(trials)) * self.squared_error().sqrt();
        Interval::around(self.mean, reach)
    }

    /// As if the largest share of fights that could have gone unseen lay at one end of the possible values.
    fn without_spread(&self, trials: u64, error: f64) -> Interval {
        let unseen = 1.0 - (error / 2.0).powf(1.0 / trials as f64);
        Interval {
            low: self.mean - unseen * (self.mean - self.possible.low),
            high: self.mean + unseen * (self.possible.high - self.mean),
        }
    }
}

pub(super) fn degrees_of_freedom(trials: u64) -> f64 {
    (trials as f64 - 1.0).max(1.0)
}

fn wilson(share: f64, trials: f64, z: f64) -> Interval {
    let pull = z * z / trials;
    let reach = z * (share * (1.0 - share) / trials + pull / (4.0 * trials)).sqrt() / (1.0 + pull);
    let Interval { low, high } = Interval::around((share + pull / 2.0) / (1.0 + pull), reach);
    Interval {
        low: if share <= 0.0 { 0.0 } else { low },
        high: if share >= 1.0 { 1.0 } else { high },
    }
}

fn clopper_pearson(seen: Successes, error: f64) -> Interval {
    let least_chance = |seen: Successes| {
        let is_too_low = |chance| binomial::at_least(seen, chance) < error / 2.0;
        boundary(0.0, seen.count / seen.trials, is_too_low)
    };
    Interval {
        low: least_chance(seen),
        high: 1.0 - least_chance(seen.failures()),
    }
}
