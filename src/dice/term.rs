//! The syntax tree of a dice expression.

use std::ops::Range;

use super::bounds::Bounds;
use super::operator::Operator;

/// No die explodes more often than this in a row, so that its total has bounds. The likeliest die to do so has a
/// chance below 10^-43.
pub const LONGEST_RUN: i64 = 1_000_000;

#[derive(Clone, Debug)]
pub enum Term {
    Number(i64),
    /// The total of the kept dice, or how many of them pass a test.
    Roll(Roll, Option<FaceTest>),
    /// Operators applied one after another, from the left.
    Chain(Box<Term>, Vec<(Operator, Term)>),
    Abs(Box<Term>),
}

/// Some like dice, such as `4d6dl1`.
#[derive(Clone, Debug)]
pub struct Roll {
    pub count: usize,
    pub die: Die,
    /// The places that count, with the dice sorted from the lowest.
    pub kept: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Die {
    /// Numbered from 1.
    Plain(i64),
    Faces(Vec<i64>),
    RerollOnce(Box<Die>, FaceTest),
    RerollWhile(Box<Die>, Vec<FaceTest>),
    /// Adds another on this face.
    Explode(Box<Die>, i64),
}

/// A comparison of one die with a number, such as `>=5`.
#[derive(Clone, Copy, Debug)]
pub struct FaceTest {
    pub operator: Operator,
    pub number: i64,
}

impl FaceTest {
    pub fn passes(self, value: i64) -> bool {
        self.operator.apply(value, self.number) == Some(1)
    }

    pub fn any_passes(tests: &[Self], value: i64) -> bool {
        tests.iter().any(|test| test.passes(value))
    }

    /// What a kept die adds to its roll: its value, or with a test 1 if it passes.
    pub fn score(test: Option<Self>, value: i64) -> i64 {
        test.map_or(value, |test| i64::from(test.passes(value)))
    }
}

impl Term {
    /// Whether the result is true or false.
    pub fn is_comparison(&self) -> bool {
        let Self::Chain(_, rest) = self else {
            return false;
        };
        rest.iter().any(|(operator, _)| operator.compares())
    }
}

impl Roll {
    pub fn keeps_all(&self) -> bool {
        self.kept.len() == self.count
    }
}

impl Die {
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Plain(faces) => Bounds::new(1, *faces),
            Self::Faces(faces) => Bounds::of(faces.iter().copied()).unwrap_or(Bounds::ANY),
            Self::RerollOnce(die, _) | Self::RerollWhile(die, _) => die.bounds(),
            Self::Explode(die, top) => {
                let Bounds { low, high } = die.bounds();
                let run = top * LONGEST_RUN;
                Bounds::new(
                    low.saturating_add(run.min(0)),
                    high.saturating_add(run.max(0)),
                )
            }
        }
    }

    pub fn explodes(&self) -> bool {
        match self {
            Self::Plain(_) | Self::Faces(_) => false,
            Self::RerollOnce(die, _) | Self::RerollWhile(die, _) => die.explodes(),
            Self::Explode(..) => true,
        }
    }

    pub fn rerolls(&self) -> bool {
        match self {
            Self::Plain(_) | Self::Faces(_) => false,
            Self::RerollOnce(..) | Self::RerollWhile(..) => true,
            Self::Explode(die, _) => die.rerolls(),
        }
    }
}
