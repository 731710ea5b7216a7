//! How sure a ratio of two means is, by the delta method.
//!
//! If r is the mean of X over the mean of Y, its error is to first order that of the mean of (X - rY) / mean(Y).
//! So it is estimated as if that were a metric, and has Student's interval.

use super::{ENOUGH_THAT_DIFFER, Estimate, Interval};

/// Less than this share of a sum is the rounding of its terms.
const ROUNDING: f64 = 1e-12;
/// The divisor has to be so many standard errors from 0 for the first order to be enough.
const CLEAR_OF_ZERO: f64 = 5.0;

#[derive(Clone, Copy, Debug)]
pub struct RatioEstimate {
    /// Its mean is NaN where the divisor's is 0.
    pub estimate: Estimate,
    /// Whether its interval cannot be trusted.
    pub is_unsure: bool,
}

impl RatioEstimate {
    pub const OVER_NOTHING: Self = Self {
        estimate: Estimate::exactly(f64::NAN),
        is_unsure: false,
    };

    /// The covariance is that of the two in one trial.
    pub fn of(top: &Estimate, bottom: &Estimate, covariance: f64) -> Self {
        if bottom.mean.abs() <= ROUNDING * bottom.variance.sqrt() {
            return Self::OVER_NOTHING;
        }
        let mean = top.mean / bottom.mean;
        let apart = top.variance + mean * mean * bottom.variance;
        let residual = apart - 2.0 * mean * covariance;
        let residual = if residual > ROUNDING * apart {
            residual
        } else {
            0.0
        };
        let is_positive = top.possible.low >= 0.0 && bottom.possible.low >= 0.0;
        let estimate = Estimate {
            mean,
            variance: residual / (bottom.mean * bottom.mean),
            spread: (top.spread.max(1.0) + mean.abs() * bottom.spread) / bottom.mean.abs(),
            trials: top.trials,
            is_chance: false,
            possible: Interval {
                low: if is_positive { 0.0 } else { f64::NEG_INFINITY },
                high: f64::INFINITY,
            },
        };
        let is_near_zero = bottom.mean.abs() < CLEAR_OF_ZERO * bottom.squared_error().sqrt();
        let has_few_trials = top.trials.is_some_and(|trials| trials < ENOUGH_THAT_DIFFER);
        Self {
            estimate,
            is_unsure: is_near_zero || has_few_trials,
        }
    }
}
