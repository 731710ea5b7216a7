//! How sure a mean is.

use super::quantile::{boundary, t, z};
use super::{Distribution, binomial};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn around(middle: f64, reach: f64) -> Self {
        Self {
            low: middle - reach,
            high: middle + reach,
        }
    }

    /// The distance from `value` to the farther end.
    pub fn reach(self, value: f64) -> f64 {
        (value - self.low).max(self.high - value)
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
}

impl Estimate {
    pub fn of(distribution: &Distribution, trials: Option<u64>, is_chance: bool) -> Self {
        let spread = distribution.max() as f64 - distribution.min() as f64;
        Self {
            mean: distribution.mean(),
            variance: distribution.variance(),
            spread,
            trials,
            is_chance,
        }
    }

    pub fn exactly(mean: f64) -> Self {
        Self {
            mean,
            variance: 0.0,
            spread: 0.0,
            trials: None,
            is_chance: false,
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
        }
    }

    /// The variance of the mean itself.
    pub fn squared_error(&self) -> f64 {
        self.trials
            .map_or(0.0, |trials| self.variance / (trials as f64 - 1.0).max(1.0))
    }

    /// The 95% interval: Wilson's for a chance, and Student's t otherwise.
    pub fn interval(&self) -> Interval {
        match self.trials {
            Some(trials) if self.is_chance => wilson(self.mean, trials as f64, z(0.05)),
            _ => self.student(0.05),
        }
    }

    /// An interval that is wrong with a chance of at most `error`, for a verdict to rest on.
    pub fn strict_interval(&self, error: f64) -> Interval {
        let Some(trials) = self.trials.map(|trials| trials as f64) else {
            return self.student(error);
        };
        if self.is_chance {
            return clopper_pearson((self.mean * trials).round(), trials, error);
        }
        // Student's t trusts the values that were seen. The margin covers one rare enough to have been missed.
        let margin = self.spread.max(1.0) * (2.0 / error).ln() / trials;
        Interval::around(self.mean, self.student(error).reach(self.mean) + margin)
    }

    fn student(&self, error: f64) -> Interval {
        let reach =
            |trials: u64| t(error, (trials as f64 - 1.0).max(1.0)) * self.squared_error().sqrt();
        Interval::around(self.mean, self.trials.map_or(0.0, reach))
    }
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

fn clopper_pearson(count: f64, trials: f64, error: f64) -> Interval {
    let least = |count: f64| match count {
        0.0 => 0.0,
        _ => boundary(0.0, count / trials, |chance| {
            binomial::at_least(count, trials, chance) < error / 2.0
        }),
    };
    Interval {
        low: least(count),
        high: 1.0 - least(trials - count),
    }
}
