//! Arithmetic on the numbers that a trial ends with, and the metric that is made of it.

use crate::dice::{Bounds, Operator};

/// One whole number for each trial. A condition is 1 where it holds, and otherwise 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula<T> {
    Number(i64),
    Term(T),
    Operation(Operator, Box<Self>, Box<Self>),
}

/// All that a metric's text says.
#[derive(Clone, Debug)]
pub struct MetricExpression<T> {
    pub value: Formula<T>,
    /// For a ratio, what the mean of the value is divided by the mean of.
    pub per: Option<Formula<T>>,
    /// The condition that picks the trials which count.
    pub given: Option<Formula<T>>,
    /// Whether it is shown as a percentage.
    pub is_event: bool,
}

impl<T> MetricExpression<T> {
    pub fn number(value: Formula<T>) -> Self {
        Self {
            value,
            per: None,
            given: None,
            is_event: false,
        }
    }

    pub fn condition(value: Formula<T>) -> Self {
        Self {
            is_event: true,
            ..Self::number(value)
        }
    }
}

impl<T> Formula<T> {
    pub fn then(self, operator: Operator, right: Self) -> Self {
        Self::Operation(operator, Box::new(self), Box::new(right))
    }

    pub fn then_number(self, operator: Operator, right: i64) -> Self {
        self.then(operator, Self::Number(right))
    }

    /// From left to right, with repeats.
    pub fn terms(&self) -> Vec<&T> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Term(term) => vec![term],
            Self::Operation(_, left, right) => [left.terms(), right.terms()].concat(),
        }
    }

    pub fn operations(&self) -> usize {
        match self {
            Self::Number(_) | Self::Term(_) => 0,
            Self::Operation(_, left, right) => 1 + left.operations() + right.operations(),
        }
    }

    /// With a formula in the place of each term.
    pub fn substitute<U>(&self, replace: &impl Fn(&T) -> Formula<U>) -> Formula<U> {
        match self {
            Self::Number(number) => Formula::Number(*number),
            Self::Term(term) => replace(term),
            Self::Operation(operator, left, right) => left
                .substitute(replace)
                .then(*operator, right.substitute(replace)),
        }
    }

    /// `None` if it overflows.
    pub fn value(&self, of_term: &impl Fn(&T) -> i64) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Term(term) => Some(of_term(term)),
            Self::Operation(operator, left, right) => {
                operator.apply(left.value(of_term)?, right.value(of_term)?)
            }
        }
    }

    pub fn bounds(&self, of_term: &impl Fn(&T) -> Bounds) -> Bounds {
        match self {
            Self::Number(number) => Bounds::only(*number),
            Self::Term(term) => of_term(term),
            Self::Operation(operator, left, right) => {
                let (bounds, _) = left.bounds(of_term).after(*operator, right.bounds(of_term));
                bounds
            }
        }
    }
}
