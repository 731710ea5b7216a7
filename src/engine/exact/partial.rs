//! The part of a series' distribution that waits at one node, in a dense form and a sparse one.

use crate::stats::Distribution;

/// The work of adding the shortest of them to another.
pub const LEAST_WORK: usize = 6;
/// A chance this small is about to underflow, and is very slow to multiply.
const VANISHING: f64 = 1e-200;

/// What a replay has used.
#[derive(Default)]
pub struct ReplayCost {
    /// Since it was last paid for.
    pub work: usize,
    pub bytes: usize,
}

/// The chance of being at a node with each value of a series.
pub trait PartialDistribution: Default + Clone {
    fn certain_zero() -> Self;
    /// Adds `other`, moved and scaled. Counts what it costs to make room for it.
    fn add(&mut self, other: &Self, shift: i64, weight: f64, cost: &mut ReplayCost);
    fn clear(&mut self);
    /// Makes it ready to be added to others, and gives the work of doing that once.
    fn compact(&mut self) -> usize;
    fn into_distribution(self) -> Distribution;
}

/// A chance for each value from `low` up.
#[derive(Clone, Default)]
pub struct Dense {
    low: i64,
    chances: Vec<f64>,
}

#[inline(always)]
fn add_scaled(sums: &mut [f64], chances: &[f64], weight: f64) {
    for (sum, chance) in sums.iter_mut().zip(chances) {
        *sum += chance * weight;
    }
}

impl Dense {
    #[inline(never)]
    fn widen_and_add(&mut self, low: i64, chances: &[f64], weight: f64, cost: &mut ReplayCost) {
        let capacity = self.chances.capacity();
        if self.chances.is_empty() {
            self.low = low;
            self.chances
                .extend(chances.iter().map(|chance| chance * weight));
        } else {
            let old = self.chances.len();
            let below = (self.low - low).max(0) as usize;
            self.low = self.low.min(low);
            let first = (low - self.low) as usize;
            let length = (below + old).max(first + chances.len());
            self.chances.resize(length, 0.0);
            if below > 0 {
                self.chances.copy_within(..old, below);
                self.chances[..below].fill(0.0);
                cost.work += old / 3;
            }
            add_scaled(&mut self.chances[first..], chances, weight);
        }
        cost.bytes += 8 * (self.chances.capacity() - capacity);
    }
}

impl PartialDistribution for Dense {
    fn certain_zero() -> Self {
        Self {
            low: 0,
            chances: vec![1.0],
        }
    }

    #[inline]
    fn add(&mut self, other: &Self, shift: i64, weight: f64, cost: &mut ReplayCost) {
        let low = other.low + shift;
        let first = low.wrapping_sub(self.low) as usize;
        let end = first.wrapping_add(other.chances.len());
        match (self.chances.get_mut(first..end), &other.chances[..]) {
            (Some([sum]), [chance]) => *sum += chance * weight,
            (Some(sums), chances) => add_scaled(sums, chances, weight),
            (None, chances) => self.widen_and_add(low, chances, weight, cost),
        }
    }

    fn clear(&mut self) {
        self.chances.clear();
    }

    fn compact(&mut self) -> usize {
        while let [_, .., last] = self.chances[..]
            && last < VANISHING
        {
            self.chances.pop();
        }
        let before_last = &self.chances[..self.chances.len().saturating_sub(1)];
        let lost = before_last
            .iter()
            .take_while(|chance| **chance < VANISHING)
            .count();
        if lost > 0 {
            self.chances.drain(..lost);
            self.low += lost as i64;
        }
        LEAST_WORK + self.chances.len() / 3
    }

    fn into_distribution(self) -> Distribution {
        (self.low..).zip(self.chances).collect()
    }
}

/// Values with their chances, in any order. They may repeat.
#[derive(Clone, Default)]
pub struct Sparse(Vec<(i64, f64)>);

impl PartialDistribution for Sparse {
    fn certain_zero() -> Self {
        Self(vec![(0, 1.0)])
    }

    fn add(&mut self, other: &Self, shift: i64, weight: f64, cost: &mut ReplayCost) {
        let capacity = self.0.capacity();
        if self.0.len() + other.0.len() > capacity {
            self.compact();
            self.0.reserve(self.0.len() + other.0.len());
        }
        let moved = |&(value, chance): &(i64, f64)| (value + shift, chance * weight);
        self.0.extend(other.0.iter().map(moved));
        cost.bytes += 16 * (self.0.capacity() - capacity);
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn compact(&mut self) -> usize {
        let merged: Distribution = self.0.drain(..).collect();
        self.0.extend(merged.points());
        100 + 30 * self.0.len()
    }

    fn into_distribution(self) -> Distribution {
        self.0.into_iter().collect()
    }
}
