//! Dice notation, and what a roll can come to.

mod bounds;
mod cost;
mod keep;
mod odds;
mod operator;
mod parse;
mod roll;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use bounds::Bounds;
pub use odds::Odds;
pub use operator::Operator;
pub use parse::{roll_length, starts_roll};
pub use roll::Roller;

use crate::source::{Result, Source, Span};

/// A dice expression that can always be rolled: it ends, never overflows and never divides by zero.
#[derive(Clone, Debug)]
pub struct Dice(Arc<Parsed>);

#[derive(Debug)]
struct Parsed {
    text: String,
    term: Term,
    bounds: Bounds,
    cost: OnceLock<u64>,
}

#[derive(Clone, Debug)]
enum Term {
    Number(i64),
    /// The total of the kept dice, or how many of them pass a test.
    Roll(Roll, Option<Test>),
    /// Operators applied one after another, from the left.
    Chain(Box<Term>, Vec<(Operator, Term)>),
    Abs(Box<Term>),
}

#[derive(Clone, Debug)]
struct Roll {
    count: usize,
    die: Die,
    /// The places that count, with the dice sorted from the lowest.
    kept: std::ops::Range<usize>,
}

#[derive(Clone, Debug)]
enum Die {
    /// Numbered from 1.
    Plain(i64),
    Faces(Vec<i64>),
    RerollOnce(Box<Die>, Test),
    RerollWhile(Box<Die>, Vec<Test>),
    /// Adds another on this face.
    Explode(Box<Die>, i64),
}

#[derive(Clone, Copy, Debug)]
struct Test(Operator, i64);

impl Test {
    fn passes(self, value: i64) -> bool {
        self.0.apply(value, self.1) == Some(1)
    }
}

impl Dice {
    pub fn parse(span: &Span) -> Result<Self> {
        let (term, bounds) = parse::expression(span)?;
        Ok(Self(Arc::new(Parsed {
            text: span.text().trim().to_owned(),
            term,
            bounds,
            cost: OnceLock::new(),
        })))
    }

    pub fn from_text(text: &str) -> Result<Self> {
        Self::parse(&Source::line("dice", text))
    }

    pub fn number(value: i64) -> Self {
        Self(Arc::new(Parsed {
            text: value.to_string(),
            term: Term::Number(value),
            bounds: Bounds::only(value),
            cost: OnceLock::new(),
        }))
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// The result, when there are no dice in it at all.
    pub fn as_number(&self) -> Option<i64> {
        if let Term::Number(value) = self.0.term {
            Some(value)
        } else {
            None
        }
    }

    /// The number of faces, when this is one ordinary die.
    pub fn as_plain_die(&self) -> Option<i64> {
        match &self.0.term {
            Term::Roll(
                Roll {
                    count: 1,
                    die: Die::Plain(faces),
                    kept,
                },
                None,
            ) if kept.len() == 1 => Some(*faces),
            _ => None,
        }
    }

    /// Whether the result is true or false, as for `3d6>=10`.
    pub fn is_test(&self) -> bool {
        matches!(&self.0.term, Term::Chain(_, rest) if rest.iter().any(|(operator, _)| operator.compares()))
    }

    /// `8d6` as eight of `d6`. `None` for anything but a handful of like dice.
    pub fn as_handful(&self) -> Option<(i64, Dice)> {
        let Term::Roll(roll, None) = &self.0.term else {
            return None;
        };
        let one = Self::from_text(
            self.text()
                .trim_start_matches(|letter: char| letter.is_ascii_digit()),
        )
        .ok()?;
        (roll.kept.len() == roll.count).then_some((roll.count as i64, one))
    }

    /// The same dice with a constant added, written as a designer would write it.
    pub fn plus(&self, amount: i64) -> Result<Self> {
        let text = self.text();
        let (base, constant) = match &self.0.term {
            Term::Number(value) => return Ok(Self::number(value.saturating_add(amount))),
            _ if self.is_test() => (format!("({text})"), 0),
            _ => split_constant(text).map_or((text.to_owned(), 0), |(base, constant)| {
                (base.to_owned(), constant)
            }),
        };
        match constant.saturating_add(amount) {
            0 => Self::from_text(&base),
            sum => Self::from_text(&format!("{base}{sum:+}")),
        }
    }
}

/// `2d6 + 3` as `2d6` and 3.
fn split_constant(text: &str) -> Option<(&str, i64)> {
    let (base, constant) = text.split_at(text.rfind(['+', '-'])?);
    // In `d6*-1` the sign belongs to a factor, and what comes before it is no roll.
    Dice::from_text(base).ok()?;
    Some((base.trim_end(), constant.replace(' ', "").parse().ok()?))
}

impl fmt::Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.text())
    }
}

#[cfg(test)]
mod tests;
