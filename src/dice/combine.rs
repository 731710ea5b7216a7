//! The distribution of an operator applied to two independent rolls.

use rustc_hash::FxHashMap;

use super::operator::Operator;
use super::work::WorkLeft;
use crate::source::limits;
use crate::stats::Distribution;

/// A sum with more than `LONG` values drops those that are less likely than `NEGLIGIBLE`.
const LONG: usize = 4_096;
const NEGLIGIBLE: f64 = 1e-40;
/// What is dropped counts twice at each later doubling, which the largest roll does fewer than 14 times.
const MOST_GROWTH_OF_CUT: f64 = 16_384.0;

pub struct Combiner<'a> {
    pub work: &'a mut WorkLeft,
    /// A bound on the probability that has been left out.
    pub cut: &'a mut f64,
}

impl Combiner<'_> {
    /// `None` when the work runs out or there are too many values.
    pub fn combine(
        &mut self,
        a: &Distribution,
        operator: Operator,
        b: &Distribution,
    ) -> Option<Distribution> {
        let rests_on_order =
            operator.compares() || matches!(operator, Operator::Min | Operator::Max);
        let result = if operator == Operator::Add && is_dense(a) && is_dense(b) {
            self.convolve(a, b)?
        } else if operator == Operator::Subtract && b.min() > i64::MIN {
            self.combine(a, Operator::Add, &b.map(|value| -value))?
        } else if rests_on_order {
            self.work
                .spend(30 * (a.points().len() + b.points().len()))?;
            by_order(a, operator, b)
        } else {
            self.pair_by_pair(a, operator, b)?
        };
        limits::VALUES.check(result.points().len()).ok()?;
        Some(result)
    }

    fn convolve(&mut self, a: &Distribution, b: &Distribution) -> Option<Distribution> {
        let mut dense = vec![0.0; b.max().abs_diff(b.min()) as usize + 1];
        for &(value, chance) in b.points() {
            dense[value.abs_diff(b.min()) as usize] = chance;
        }
        let mut sums = vec![0.0; a.max().abs_diff(a.min()) as usize + dense.len()];
        self.work
            .spend(a.points().len() * dense.len() / 4 + sums.len() * 10)?;
        for &(value, p) in a.points() {
            let shifted = &mut sums[value.abs_diff(a.min()) as usize..];
            for (sum, q) in shifted.iter_mut().zip(&dense) {
                *sum += p * q;
            }
        }
        if sums.len() > LONG {
            for sum in sums.iter_mut().filter(|sum| **sum < NEGLIGIBLE) {
                *self.cut += std::mem::take(sum) * MOST_GROWTH_OF_CUT;
            }
        }
        let low = a.min() + b.min();
        let points = sums.into_iter().enumerate();
        Some(points.map(|(at, p)| (low + at as i64, p)).collect())
    }

    fn pair_by_pair(
        &mut self,
        a: &Distribution,
        operator: Operator,
        b: &Distribution,
    ) -> Option<Distribution> {
        self.work.spend(a.points().len() * b.points().len() * 15)?;
        let mut results = FxHashMap::<i64, f64>::default();
        for &(x, p) in a.points() {
            for &(y, q) in b.points() {
                *results.entry(operator.apply(x, y)?).or_default() += p * q;
            }
            limits::VALUES.check(results.len()).ok()?;
        }
        Some(results.into_iter().collect())
    }
}

fn is_dense(odds: &Distribution) -> bool {
    odds.max().abs_diff(odds.min()) < 4 * odds.points().len() as u64
}

/// An operator whose result depends only on which side is larger, in one pass over each.
///
/// Every pair is a tie, or is won by one side: the lower for `min`, and otherwise the higher. All the values that
/// lose to a value give the same result with it, so one of them stands for them all.
fn by_order(a: &Distribution, operator: Operator, b: &Distribution) -> Distribution {
    let mut results = Vec::new();
    let mut add = |x: i64, y: i64, chance: f64| {
        results.extend(operator.apply(x, y).map(|result| (result, chance)));
    };
    let right = Ranked::new(b);
    for &(x, p) in a.points() {
        let rivals = right
            .losers_to(x, operator)
            .into_iter()
            .chain(right.tie_with(x));
        for (y, q) in rivals {
            add(x, y, p * q);
        }
    }
    let left = Ranked::new(a);
    for &(y, p) in b.points() {
        if let Some((x, q)) = left.losers_to(y, operator) {
            add(x, y, p * q);
        }
    }
    results.into_iter().collect()
}

/// A distribution with its running totals.
struct Ranked<'a> {
    odds: &'a Distribution,
    at_most: Vec<f64>,
    at_least: Vec<f64>,
}

impl<'a> Ranked<'a> {
    fn new(odds: &'a Distribution) -> Self {
        Self {
            odds,
            at_most: odds.at_most(),
            at_least: odds.at_least(),
        }
    }

    fn tie_with(&self, value: i64) -> Option<(i64, f64)> {
        let points = self.odds.points();
        let at = points.binary_search_by_key(&value, |point| point.0).ok()?;
        Some(points[at])
    }

    /// One of the values that lose to this one, and the chance of them all.
    fn losers_to(&self, value: i64, operator: Operator) -> Option<(i64, f64)> {
        let points = self.odds.points();
        if operator == Operator::Min {
            let first_above = points.partition_point(|point| point.0 <= value);
            Some((self.odds.max(), *self.at_least.get(first_above)?))
        } else {
            let below = points.partition_point(|point| point.0 < value);
            Some((self.odds.min(), self.at_most[below.checked_sub(1)?]))
        }
    }
}
