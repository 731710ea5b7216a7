//! A metric in the same trials played twice, and the difference between them.
//!
//! Every metric is taken as a ratio: the sum of its values over the sum of its weights.

use crate::fight::TrialValue;
use crate::stats::Estimate;

/// Over all the trials of the scenario as it stands.
#[derive(Clone, Copy, Default)]
pub struct BaseSums {
    trials: f64,
    values: f64,
    weights: f64,
}

/// Over some trials, of the differences that a change made to a metric's values and weights.
#[derive(Clone, Copy, Default)]
pub struct PairedSums {
    values: f64,
    weights: f64,
    squared_values: f64,
    squared_weights: f64,
    products: f64,
}

impl BaseSums {
    pub fn add(&mut self, trial: TrialValue) {
        self.trials += 1.0;
        self.values += trial.value as f64;
        self.weights += trial.weight as f64;
    }

    pub fn merge(&mut self, other: &Self) {
        self.trials += other.trials;
        self.values += other.values;
        self.weights += other.weights;
    }
}

impl PairedSums {
    pub fn add(&mut self, before: TrialValue, after: TrialValue) {
        let value = after.value as f64 - before.value as f64;
        let weight = after.weight as f64 - before.weight as f64;
        self.values += value;
        self.weights += weight;
        self.squared_values += value * value;
        self.squared_weights += weight * weight;
        self.products += value * weight;
    }

    pub fn merge(&mut self, other: &Self) {
        self.values += other.values;
        self.weights += other.weights;
        self.squared_values += other.squared_values;
        self.squared_weights += other.squared_weights;
        self.products += other.products;
    }

    /// A trial that was not added made no difference. The mean is NaN for a ratio over nothing.
    pub fn estimate(&self, trials: u64, base: &BaseSums) -> Estimate {
        let count = trials as f64;
        let ratio = base.values / base.weights;
        let weight_after = base.weights / base.trials + self.weights / count;
        // A ratio changes by what its values gain, less what the old ratio would give for the weight gained.
        let gains = self.values - ratio * self.weights;
        let squares = self.squared_values - 2.0 * ratio * self.products
            + ratio * ratio * self.squared_weights;
        let mean = gains / count / weight_after;
        // Even if no trial changed, one more might have.
        let mean_square = (squares + 1.0) / count / (weight_after * weight_after);
        Estimate {
            variance: mean_square - mean * mean,
            trials: Some(trials),
            ..Estimate::exactly(if mean.is_finite() { mean } else { f64::NAN })
        }
    }
}
