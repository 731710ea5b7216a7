//! The exact distribution of a roll.

use rustc_hash::FxHashMap;

use super::{Dice, Die, Operator, Roll, Term, Test, keep};
use crate::source::limits;
use crate::stats::Distribution;

/// An explosion is followed until what is left is less likely than this.
const TAIL: f64 = 1e-24;

/// Long sums drop the values at their ends that are less likely than this.
const NEGLIGIBLE: f64 = 1e-40;
const LONG: usize = 4_096;

/// What a roll can come to.
#[derive(Clone, Debug)]
pub struct Odds {
    pub distribution: Distribution,
    /// A bound on the probability that was left out. It is zero only when every outcome is listed.
    pub cut: f64,
}

impl Dice {
    /// Spends from `work`, in units of about a nanosecond. `None` when that runs out or there are too many values.
    pub fn odds(&self, work: &mut u64) -> Option<Odds> {
        let mut solver = Solver {
            work: *work,
            cut: 0.0,
        };
        let distribution = solver.term(&self.0.term);
        *work = solver.work;
        Some(Odds {
            distribution: distribution?,
            cut: solver.cut,
        })
    }
}

/// Enough to look at any one die while parsing.
const PARSING_WORK: u64 = 200_000_000;

pub(super) fn can_be_zero(term: &Term) -> bool {
    let mut solver = Solver {
        work: PARSING_WORK,
        cut: 0.0,
    };
    solver
        .term(term)
        .is_none_or(|odds| odds.chance(|value| value == 0) > 0.0)
}

/// The chance that the die's last modifier does not make it roll again.
pub(super) fn chance_to_stop(die: &Die) -> Option<f64> {
    match die {
        Die::Explode(inner, top) => chance_of(inner, |value| value != *top),
        Die::RerollWhile(inner, tests) => chance_of(inner, |value| !any_passes(tests, value)),
        Die::Plain(_) | Die::Faces(_) | Die::RerollOnce(..) => Some(1.0),
    }
}

/// The chance that one die comes to a value that `holds`. `None` for a die that is too large to list.
pub(super) fn chance_of(die: &Die, holds: impl Fn(i64) -> bool) -> Option<f64> {
    let mut solver = Solver {
        work: PARSING_WORK,
        cut: 0.0,
    };
    Some(solver.die(die)?.chance(holds))
}

fn any_passes(tests: &[Test], value: i64) -> bool {
    tests.iter().any(|test| test.passes(value))
}

pub(super) struct Solver {
    work: u64,
    cut: f64,
}

impl Solver {
    pub(super) fn spend(&mut self, work: usize) -> Option<()> {
        self.work = self.work.checked_sub(work as u64)?;
        Some(())
    }

    fn term(&mut self, term: &Term) -> Option<Distribution> {
        match term {
            Term::Number(value) => Some(Distribution::certain(*value)),
            Term::Abs(inner) => Some(self.term(inner)?.map(i64::abs)),
            Term::Roll(roll, test) => self.roll(roll, *test),
            Term::Chain(first, rest) => {
                rest.iter()
                    .try_fold(self.term(first)?, |left, (operator, right)| {
                        let right = self.term(right)?;
                        self.combine(&left, *operator, &right)
                    })
            }
        }
    }

    fn roll(&mut self, roll: &Roll, test: Option<Test>) -> Option<Distribution> {
        let before = self.cut;
        let die = self.die(&roll.die)?;
        let score = |value: i64| test.map_or(value, |test| i64::from(test.passes(value)));
        let scores = die.map(score);
        let rarest = scores
            .points()
            .iter()
            .map(|point| point.1)
            .fold(1.0, f64::min);
        let underflows = rarest.powi(roll.count as i32) < f64::MIN_POSITIVE;
        self.cut += (self.cut - before) * roll.count as f64
            + if underflows { f64::MIN_POSITIVE } else { 0.0 };
        // The sum of n dice with k faces has at least n(k - 1) + 1 values.
        limits::VALUES
            .check(roll.kept.len() * scores.points().len().saturating_sub(1) + 1)
            .ok()?;
        if roll.kept.len() < roll.count {
            return keep::kept_total(self, &die, roll, score);
        }
        let mut total = Distribution::certain(0);
        for bit in (0..usize::BITS - roll.count.leading_zeros()).rev() {
            total = self.combine(&total, Operator::Add, &total)?;
            if roll.count >> bit & 1 == 1 {
                total = self.combine(&total, Operator::Add, &scores)?;
            }
        }
        Some(total)
    }

    fn die(&mut self, die: &Die) -> Option<Distribution> {
        let odds: Distribution = match die {
            Die::Plain(faces) => {
                self.spend(*faces as usize * 10)?;
                (1..=*faces)
                    .map(|face| (face, 1.0 / *faces as f64))
                    .collect()
            }
            Die::Faces(faces) => faces
                .iter()
                .map(|face| (*face, 1.0 / faces.len() as f64))
                .collect(),
            Die::RerollOnce(inner, test) => {
                let odds = self.die(inner)?;
                let again = odds.chance(|value| test.passes(value));
                odds.points()
                    .iter()
                    .map(|&(value, p)| (value, p * (again + f64::from(!test.passes(value)))))
                    .collect()
            }
            Die::RerollWhile(inner, tests) => {
                let odds = self.die(inner)?;
                let stops = odds.chance(|value| !any_passes(tests, value));
                let kept = odds
                    .points()
                    .iter()
                    .filter(|point| !any_passes(tests, point.0));
                kept.map(|&(value, p)| (value, p / stops)).collect()
            }
            Die::Explode(inner, top) => {
                let odds = self.die(inner)?;
                let again = odds.chance(|value| value == *top);
                let (mut points, mut reached, mut added) = (Vec::new(), 1.0, 0);
                while reached > TAIL {
                    self.spend((odds.points().len() - 1) * 10)?;
                    let last = odds.points().iter().filter(|point| point.0 != *top);
                    points
                        .extend(last.map(|&(value, p)| (value.saturating_add(added), p * reached)));
                    limits::VALUES.check(points.len()).ok()?;
                    (reached, added) = (reached * again, added + top);
                }
                self.cut += reached;
                points.into_iter().collect()
            }
        };
        Some(odds)
    }

    fn combine(
        &mut self,
        a: &Distribution,
        operator: Operator,
        b: &Distribution,
    ) -> Option<Distribution> {
        let is_dense =
            |odds: &Distribution| odds.max().abs_diff(odds.min()) < 4 * odds.points().len() as u64;
        let result = match operator {
            Operator::Add if is_dense(a) && is_dense(b) => self.convolve(a, b)?,
            Operator::Subtract if b.min() > i64::MIN => {
                self.combine(a, Operator::Add, &b.map(|value| -value))?
            }
            _ if operator.compares() || matches!(operator, Operator::Min | Operator::Max) => {
                self.spend(30 * (a.points().len() + b.points().len()))?;
                by_order(a, operator, b)
            }
            _ => self.pair_by_pair(a, operator, b)?,
        };
        limits::VALUES
            .check(result.points().len())
            .ok()
            .map(|()| result)
    }

    fn convolve(&mut self, a: &Distribution, b: &Distribution) -> Option<Distribution> {
        let mut dense = vec![0.0; b.max().abs_diff(b.min()) as usize + 1];
        b.points()
            .iter()
            .for_each(|&(value, p)| dense[value.abs_diff(b.min()) as usize] = p);
        let mut sums = vec![0.0; a.max().abs_diff(a.min()) as usize + dense.len()];
        self.spend(a.points().len() * dense.len() / 4 + sums.len() * 10)?;
        for &(value, p) in a.points() {
            let shifted = &mut sums[value.abs_diff(a.min()) as usize..];
            shifted
                .iter_mut()
                .zip(&dense)
                .for_each(|(sum, q)| *sum += p * q);
        }
        if sums.len() > LONG {
            for sum in sums.iter_mut().filter(|sum| **sum < NEGLIGIBLE) {
                // Doubled at each later squaring, which the largest roll does fewer than 14 times.
                self.cut += std::mem::take(sum) * 16_384.0;
            }
        }
        let low = a.min() + b.min();
        Some(
            sums.into_iter()
                .enumerate()
                .map(|(at, p)| (low + at as i64, p))
                .collect(),
        )
    }

    fn pair_by_pair(
        &mut self,
        a: &Distribution,
        operator: Operator,
        b: &Distribution,
    ) -> Option<Distribution> {
        self.spend(a.points().len() * b.points().len() * 15)?;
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

/// An operator whose result depends only on which side is larger, in one pass over each.
fn by_order(a: &Distribution, operator: Operator, b: &Distribution) -> Distribution {
    let mut results = Vec::new();
    for (own, other, swapped) in [(a, b, false), (b, a, true)] {
        let (at_most, at_least) = (other.at_most(), other.at_least());
        for &(value, p) in own.points() {
            let below = other.points().partition_point(|point| point.0 < value);
            let tie = other.points().get(below).filter(|point| point.0 == value);
            let beaten = match operator {
                Operator::Min => at_least
                    .get(below + usize::from(tie.is_some()))
                    .map(|q| (other.max(), *q)),
                _ => below
                    .checked_sub(1)
                    .map(|last| (other.min(), at_most[last])),
            };
            for (rival, q) in beaten.into_iter().chain(tie.copied().filter(|_| !swapped)) {
                let (x, y) = if swapped {
                    (rival, value)
                } else {
                    (value, rival)
                };
                results.extend(operator.apply(x, y).map(|result| (result, p * q)));
            }
        }
    }
    results.into_iter().collect()
}
