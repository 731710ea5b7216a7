//! The chance of each whole number.

use serde::{Deserialize, Serialize};

/// With fewer trials than this that differ from the rest, Student's interval misses well over one time in twenty.
pub const ENOUGH_THAT_DIFFER: u64 = 30;

/// Values with their probabilities, in rising order and without zeros.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Distribution(Vec<(i64, f64)>);

impl Distribution {
    pub fn certain(value: i64) -> Self {
        Self(vec![(value, 1.0)])
    }

    pub fn points(&self) -> &[(i64, f64)] {
        &self.0
    }

    pub fn min(&self) -> i64 {
        self.0.first().map_or(0, |point| point.0)
    }

    pub fn max(&self) -> i64 {
        self.0.last().map_or(0, |point| point.0)
    }

    pub fn is_constant(&self) -> bool {
        self.0.len() <= 1
    }

    pub fn total(&self) -> f64 {
        self.chance(|_| true)
    }

    pub fn mean(&self) -> f64 {
        let sum = self
            .0
            .iter()
            .fold(0.0, |sum, &(value, p)| sum + value as f64 * p);
        sum.clamp(self.min() as f64, self.max() as f64)
    }

    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        self.0.iter().fold(0.0, |sum, &(value, p)| {
            sum + (value as f64 - mean).powi(2) * p
        })
    }

    /// The chance of a value that passes the test.
    pub fn chance(&self, test: impl Fn(i64) -> bool) -> f64 {
        self.0
            .iter()
            .filter(|point| test(point.0))
            .fold(0.0, |sum, point| sum + point.1)
    }

    /// Whether so many trials with these values are too few for Student's interval of their mean.
    pub fn rests_on_few(&self, trials: u64) -> bool {
        let commonest = self.0.iter().map(|point| point.1).fold(0.0, f64::max);
        ((1.0 - commonest) * trials as f64).round() < ENOUGH_THAT_DIFFER as f64
    }

    /// The chance of each value or a higher one.
    pub fn at_least(&self) -> Vec<f64> {
        let mut tails = running_total(self.0.iter().rev());
        tails.reverse();
        tails
    }

    /// The chance of each value or a lower one.
    pub fn at_most(&self) -> Vec<f64> {
        running_total(self.0.iter())
    }

    /// The least value that at least `share` of the outcomes do not exceed.
    pub fn quantile(&self, share: f64) -> i64 {
        let reached = self
            .at_most()
            .iter()
            .position(|total| *total >= share - 1e-12);
        reached.map_or(self.max(), |at| self.0[at].0)
    }

    pub fn map(&self, change: impl Fn(i64) -> i64) -> Self {
        self.0
            .iter()
            .map(|&(value, p)| (change(value), p))
            .collect()
    }

    /// The part of it that has this share of the whole, where all the rest is at 0.
    pub fn without_zeros_beyond(&self, share: f64) -> Self {
        let zeros = share - self.chance(|value| value != 0);
        let others = self
            .points()
            .iter()
            .copied()
            .filter(|(value, _)| *value != 0);
        // Less than this is only the rounding of the two sums.
        let zeros = (zeros > share * 1e-9).then_some((0, zeros));
        others.chain(zeros).collect::<Self>().normalized()
    }

    /// The same shape, with a total of 1.
    pub fn normalized(&self) -> Self {
        let total = self.total();
        self.0
            .iter()
            .map(|&(value, p)| (value, p / total))
            .collect()
    }

    /// Whether this holds what the type promises. One that was read from a file may not.
    pub fn is_valid(&self) -> bool {
        self.0.is_sorted_by(|a, b| a.0 < b.0)
            && self.0.iter().all(|point| point.1 > 0.0)
            && (self.total() - 1.0).abs() < 1e-9
    }
}

fn running_total<'a>(points: impl Iterator<Item = &'a (i64, f64)>) -> Vec<f64> {
    let mut total = 0.0;
    let mut totals: Vec<f64> = points
        .map(|point| {
            total += point.1;
            f64::min(total, 1.0)
        })
        .collect();
    if let Some(all) = totals.last_mut() {
        *all = 1.0;
    }
    totals
}

impl FromIterator<(i64, f64)> for Distribution {
    fn from_iter<I: IntoIterator<Item = (i64, f64)>>(points: I) -> Self {
        let mut points: Vec<_> = points.into_iter().filter(|point| point.1 > 0.0).collect();
        points.sort_by_key(|point| point.0);
        points.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 += next.1;
            }
            is_same
        });
        for (_, chance) in &mut points {
            *chance = chance.min(1.0);
        }
        Self(points)
    }
}
