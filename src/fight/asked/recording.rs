//! Finding, for a formula, one sum of counters that it can be read from.
//!
//! An engine gives the distribution of each sum, and never that of two together. Code can keep a running total in the
//! state and work out anything as the trial ends, but that multiplies the states. So the cheapest of these is taken:
//!
//! | Formula | Is read from |
//! |---|---|
//! | `rounds <= 3`, `a.wins - b.wins` | The one sum that it rests on, which costs nothing |
//! | `a.damage > b.damage` | A counter of its own, which follows the two tallies with weights of 1 and -1 |
//! | `rounds * a.wins` | A counter of its own, which holds twice the rounds, and the condition in its lowest bit |
//! | `a.hits * b.hits`, `a.health` | A counter of its own, which is set from the state as the trial ends |

use std::collections::BTreeMap;

use super::terms::{MetricTerm, TermSource, VariableSum};
use crate::dice::{Bounds, Operator};
use crate::fight::{Counters, Series};
use crate::outcome::Formula;
use crate::source::Span;

/// Larger weights, or more conditions in the low bits, would take a counter too near to overflowing.
const MOST_WEIGHT: i64 = 100;
const MOST_CONDITIONS: usize = 3;

/// A sum in which each of some counters counts so many times.
pub type Weights = BTreeMap<usize, i64>;

/// A number that each trial ends with: a function of one sum of counters.
#[derive(Clone, Debug)]
pub struct Probe {
    pub(super) sum: Series,
    pub(super) formula: Formula<()>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    Sum(Weights),
    Variables(VariableSum),
}

/// A counter that the code keeps for a formula.
#[derive(Clone)]
pub struct Recording {
    pub counter: usize,
    /// What it follows during play.
    pub weights: Weights,
    /// What is added to it as the trial ends.
    pub at_end: Formula<Quantity>,
    pub span: Span,
}

#[derive(Clone, Default)]
pub struct Recordings {
    /// Those of the fight without any recording.
    counters: usize,
    /// The counters that are only added to as a fight ends, or as a side breaks.
    settled_late: Vec<usize>,
    pub all: Vec<Recording>,
}

/// A part of a counter that holds a sum above some conditions.
enum Digit {
    Sum,
    Condition(usize),
}

impl Recordings {
    pub(super) fn after(counters: &Counters) -> Self {
        Self {
            counters: counters.count,
            settled_late: counters.losses().chain([Counters::ENDING]).collect(),
            all: Vec::new(),
        }
    }

    pub(super) fn probe(&mut self, formula: &Formula<MetricTerm>, span: &Span) -> Probe {
        let formula = with_sums_gathered(formula);
        self.around_one_sum(&formula, span)
            .unwrap_or_else(|| Probe {
                sum: self.record(Weights::new(), formula, span),
                formula: Formula::Term(()),
            })
    }

    /// `None` unless the formula is made of one sum and a few conditions.
    fn around_one_sum(&mut self, formula: &Formula<Quantity>, span: &Span) -> Option<Probe> {
        let weights = self.dearest_sum(formula)?;
        let mut conditions = Vec::new();
        let digits = in_digits(formula, &Quantity::Sum(weights.clone()), &mut conditions)?;
        let scale = 1 << conditions.len();
        let scaled = weights
            .iter()
            .map(|(counter, weight)| (*counter, weight * scale));
        let bits = (0..).zip(conditions);
        let at_end = bits.fold(Formula::Number(0), |sum, (bit, condition)| {
            sum.then(
                Operator::Add,
                condition.then_number(Operator::Multiply, 1 << bit),
            )
        });
        let shifted = |by: i64| Formula::Term(()).then_number(Operator::Divide, by);
        Some(Probe {
            sum: self.record(scaled.collect(), at_end, span),
            formula: digits.substitute(&|digit| match digit {
                Digit::Sum => shifted(scale),
                Digit::Condition(bit) => shifted(1 << bit).then_number(Operator::Remainder, 2),
            }),
        })
    }

    /// The one that would add most states if it were kept as a running total.
    fn dearest_sum<'f>(&self, formula: &'f Formula<Quantity>) -> Option<&'f Weights> {
        let mut sums = Vec::new();
        for quantity in formula.terms() {
            if let Quantity::Sum(weights) = quantity {
                sums.push(weights);
            }
        }
        let is_late = |counter: &usize| self.settled_late.contains(counter);
        sums.into_iter()
            .min_by_key(|weights| weights.keys().all(is_late))
    }

    /// The counters that hold this, which are the fight's own where those will do.
    fn record(&mut self, weights: Weights, at_end: Formula<Quantity>, span: &Span) -> Series {
        if at_end == Formula::Number(0) && weights.values().all(|weight| *weight == 1) {
            return weights.into_keys().collect();
        }
        let mut known = self.all.iter();
        if let Some(same) = known.find(|it| it.weights == weights && it.at_end == at_end) {
            return vec![same.counter];
        }
        let counter = self.counters + self.all.len();
        self.all.push(Recording {
            counter,
            weights,
            at_end,
            span: span.clone(),
        });
        vec![counter]
    }
}

/// The formula in terms of one sum, and of conditions that do not rest on it, which are added to `conditions`.
fn in_digits(
    formula: &Formula<Quantity>,
    sum: &Quantity,
    conditions: &mut Vec<Formula<Quantity>>,
) -> Option<Formula<Digit>> {
    let is_condition = formula.bounds(&|_| Bounds::ANY) == Bounds::FLAG;
    match formula {
        Formula::Number(number) => Some(Formula::Number(*number)),
        Formula::Term(term) => (term == sum).then_some(Formula::Term(Digit::Sum)),
        Formula::Operation(..) if is_condition && !formula.terms().contains(&sum) => {
            if !conditions.contains(formula) {
                conditions.push(formula.clone());
            }
            let bit = conditions.iter().position(|known| known == formula)?;
            (bit < MOST_CONDITIONS).then_some(Formula::Term(Digit::Condition(bit)))
        }
        Formula::Operation(operator, left, right) => {
            let left = in_digits(left, sum, conditions)?;
            Some(left.then(*operator, in_digits(right, sum, conditions)?))
        }
    }
}

/// The same formula, with each largest part that only adds up counters as one term.
fn with_sums_gathered(formula: &Formula<MetricTerm>) -> Formula<Quantity> {
    if let Some(weights) = weights_of(formula) {
        return Formula::Term(Quantity::Sum(weights));
    }
    match formula {
        Formula::Number(number) => Formula::Number(*number),
        Formula::Term(term) => Formula::Term(match &term.source {
            TermSource::Counters(series) => Quantity::Sum(once_each(series)),
            TermSource::Variables(sum) => Quantity::Variables(sum.clone()),
        }),
        Formula::Operation(operator, left, right) => match weighted_sum(left, right, -1) {
            Some(gap) if operator.compares() => {
                Formula::Term(Quantity::Sum(gap)).then_number(*operator, 0)
            }
            _ => with_sums_gathered(left).then(*operator, with_sums_gathered(right)),
        },
    }
}

fn once_each(series: &Series) -> Weights {
    series.iter().map(|counter| (*counter, 1)).collect()
}

/// `None` unless the formula only adds up small multiples of counters.
fn weights_of(formula: &Formula<MetricTerm>) -> Option<Weights> {
    match formula {
        Formula::Term(MetricTerm {
            source: TermSource::Counters(series),
            ..
        }) => Some(once_each(series)),
        Formula::Operation(Operator::Add, left, right) => weighted_sum(left, right, 1),
        Formula::Operation(Operator::Subtract, left, right) => weighted_sum(left, right, -1),
        Formula::Operation(Operator::Multiply, left, right) => match **right {
            Formula::Number(times) => added(Weights::new(), &weights_of(left)?, times),
            _ => None,
        },
        _ => None,
    }
}

/// The left, and so many times the right.
fn weighted_sum(
    left: &Formula<MetricTerm>,
    right: &Formula<MetricTerm>,
    times: i64,
) -> Option<Weights> {
    added(weights_of(left)?, &weights_of(right)?, times)
}

fn added(mut sum: Weights, more: &Weights, times: i64) -> Option<Weights> {
    for (counter, weight) in more {
        let total = sum.entry(*counter).or_default();
        *total = weight.checked_mul(times)?.checked_add(*total)?;
    }
    sum.retain(|_, weight| *weight != 0);
    let is_small = |weight: &i64| (-MOST_WEIGHT..=MOST_WEIGHT).contains(weight);
    sum.values().all(is_small).then_some(sum)
}
