//! Dice notation, and what a roll can come to.

mod bounds;
mod combine;
mod cost;
mod faces;
mod keep;
mod odds;
mod operator;
mod parse;
mod roll;
mod selection;
mod term;
mod work;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use bounds::Bounds;
pub use faces::{DiceOfKind, FaceOrder, binomial, faces_in_order};
pub use odds::DiceOdds;
pub use operator::Operator;
pub use parse::{
    DiceCount, Handful, advice_on_rounding, roll_length, selections, starts_die, starts_roll,
};
pub use roll::Roller;
pub use selection::{Selection, SelectionKind};
pub use term::{Explosion, Repeat};

use self::parse::BoundedTerm;
use self::term::{Die, RolledDice, Term};
use crate::source::{Diagnostic, Result, Source, Span};

/// A dice expression that can always be rolled: it ends, never overflows and never divides by zero.
#[derive(Clone, Debug)]
pub struct Dice(Arc<Parsed>);

#[derive(Debug)]
struct Parsed {
    text: String,
    term: Term,
    bounds: Bounds,
    warnings: Vec<Diagnostic>,
    cost: OnceLock<u64>,
}

impl Dice {
    fn new(text: String, parsed: BoundedTerm, warnings: Vec<Diagnostic>) -> Self {
        Self(Arc::new(Parsed {
            text,
            term: parsed.term,
            bounds: parsed.bounds,
            warnings,
            cost: OnceLock::new(),
        }))
    }

    pub fn parse(span: &Span) -> Result<Self> {
        let (parsed, warnings) = parse::expression(span)?;
        Ok(Self::new(span.text().trim().to_owned(), parsed, warnings))
    }

    pub fn from_text(text: &str) -> Result<Self> {
        Self::parse(&Source::line("dice", text))
    }

    pub fn number(value: i64) -> Self {
        Self::new(value.to_string(), BoundedTerm::number(value), Vec::new())
    }

    pub fn roll(&self, roller: &mut impl Roller) -> i64 {
        self.0.term.roll(roller)
    }

    /// Spends from `work`, in units of about a nanosecond. `None` when that runs out or there are too many values.
    pub fn odds(&self, work: &mut u64) -> Option<DiceOdds> {
        odds::of_term(&self.0.term, work)
    }

    /// The expected number of single dice that one roll throws, rerolls and explosions included. It is at least 1.
    pub fn cost(&self) -> u64 {
        let rounded = || (self.0.term.mean_throws().round() as u64).max(1);
        *self.0.cost.get_or_init(rounded)
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Of forms in it that other tools read differently.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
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
        let Term::Roll(roll, None) = &self.0.term else {
            return None;
        };
        let RolledDice::Like(like) = &roll.dice else {
            return None;
        };
        let (Term::Number(1), Die::Plain(faces), None) = (&*like.count, &like.die, like.adds)
        else {
            return None;
        };
        let is_kept = Selection::kept(&roll.selections, 1).len() == 1;
        is_kept.then_some(*faces)
    }

    /// Whether the result is true or false, as for `3d6>=10`.
    pub fn is_test(&self) -> bool {
        self.0.term.is_comparison()
    }

    /// `None` for anything but one roll of like dice.
    pub fn as_handful(&self) -> Option<Handful> {
        Handful::parse(&Source::line("dice", self.text()), DiceCount::Within)
    }

    /// The same dice with a constant added, written as a designer would write it.
    pub fn plus(&self, amount: i64) -> Result<Self> {
        if let Some(value) = self.as_number() {
            return Ok(Self::number(value.saturating_add(amount)));
        }
        let text = if self.is_test() {
            format!("({self})")
        } else {
            self.to_string()
        };
        let (base, constant) = split_constant(&text).unwrap_or((&text, 0));
        match constant.saturating_add(amount) {
            0 => Self::from_text(base),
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
