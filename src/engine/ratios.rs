//! The ratios that the rules declare, with intervals that cost a run nothing.
//!
//! The delta method needs the covariance of each two series in a ratio, and an engine counts each series by itself.
//! Their correlation is therefore taken from the first trials of the run, and scaled by the spreads of all the trials.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::fight::{Fight, RatioReadout};
use crate::outcome::{Metric, MetricKey, TitledRatio};
use crate::stats::{Distribution, Estimate, Interval, RatioEstimate};

/// From so many trials, the width of an interval is right to within a few hundredths of itself.
const FIRST_TRIALS: u64 = 8_192;

/// Sums over the first trials, in whole numbers so that the order in which they come does not matter.
#[derive(Default)]
pub struct Correlations {
    trials: i128,
    /// For each series.
    sums: Vec<i128>,
    /// For each two series of a ratio, the lower first, and for each with itself.
    products: FxHashMap<(usize, usize), i128>,
}

impl Correlations {
    pub fn for_ratios_of(fight: &Fight) -> Self {
        let mut products = FxHashMap::default();
        for ratio in &fight.ratios {
            // A series that no code adds to is always 0.
            let varying = ratio.series().filter(|at| !fight.series[*at].is_empty());
            for a in varying.clone() {
                products.extend(varying.clone().filter(|b| a <= *b).map(|b| ((a, b), 0)));
            }
        }
        Self {
            trials: 0,
            sums: vec![0; fight.series.len()],
            products,
        }
    }

    /// How many more trials it has a use for, after so many have been played.
    pub fn wanted_after(fight: &Fight, trials: u64) -> usize {
        let wanted = if fight.ratios.is_empty() {
            0
        } else {
            FIRST_TRIALS
        };
        wanted.saturating_sub(trials) as usize
    }

    /// Each row is the value of every series in one trial.
    pub fn add<'r>(&mut self, rows: impl Iterator<Item = &'r [i64]> + Clone) {
        for row in rows.clone() {
            self.trials += 1;
            for (sum, value) in self.sums.iter_mut().zip(row) {
                *sum += i128::from(*value);
            }
        }
        for ((a, b), sum) in &mut self.products {
            let products = rows
                .clone()
                .map(|row| i128::from(row[*a]) * i128::from(row[*b]));
            *sum = products.fold(*sum, i128::wrapping_add);
        }
    }

    /// It is 0 for a series that did not vary in those trials.
    fn between(&self, a: usize, b: usize) -> f64 {
        if a == b {
            return 1.0;
        }
        let spreads = (self.covariance(a, a) * self.covariance(b, b)).sqrt();
        if spreads > 0.0 {
            (self.covariance(a.min(b), a.max(b)) / spreads).clamp(-1.0, 1.0)
        } else {
            0.0
        }
    }

    /// Times the square of the trials.
    fn covariance(&self, a: usize, b: usize) -> f64 {
        self.products.get(&(a, b)).map_or(0.0, |products| {
            let apart = self.sums[a].wrapping_mul(self.sums[b]);
            products.wrapping_mul(self.trials).wrapping_sub(apart) as f64
        })
    }
}

/// What is known of each series of a run.
pub struct SeriesResults<'a> {
    pub distributions: &'a [Distribution],
    pub trials: Option<u64>,
    pub correlations: &'a Correlations,
}

impl SeriesResults<'_> {
    pub fn ratios(&self, fight: &Fight) -> IndexMap<MetricKey, TitledRatio> {
        let titled = |readout: &RatioReadout| {
            let declared = &fight.rules.program.ratios[readout.declared];
            let covariance = self.covariance(&readout.value, &readout.per);
            let ratio = RatioEstimate::of(
                &self.sum(&readout.value),
                &self.sum(&readout.per),
                covariance,
            );
            let metric = Metric {
                is_event: declared.is_percent,
                ..Metric::of_ratio(ratio)
            };
            let titled = TitledRatio {
                name: declared.name.clone(),
                title: declared.title.clone(),
                metric,
            };
            (readout.key.clone(), titled)
        };
        fight.ratios.iter().map(titled).collect()
    }

    fn sum(&self, series: &[usize]) -> Estimate {
        let parts = || series.iter().map(|at| &self.distributions[*at]);
        let is_count = parts().all(|part| part.min() >= 0);
        Estimate {
            mean: parts().fold(0.0, |sum, part| sum + part.mean()),
            variance: self.covariance(series, series).max(0.0),
            spread: parts()
                .map(|part| part.max() as f64 - part.min() as f64)
                .sum(),
            trials: self.trials,
            is_chance: false,
            possible: Interval {
                low: if is_count { 0.0 } else { f64::NEG_INFINITY },
                high: f64::INFINITY,
            },
        }
    }

    /// Of two sums of series.
    fn covariance(&self, left: &[usize], right: &[usize]) -> f64 {
        let sd = |at: usize| self.distributions[at].variance().sqrt();
        let pairs = left
            .iter()
            .flat_map(|a| right.iter().map(move |b| (*a, *b)));
        pairs
            .map(|(a, b)| self.correlations.between(a, b) * sd(a) * sd(b))
            .sum()
    }
}
