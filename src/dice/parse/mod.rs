//! The grammar of dice expressions. Each term is parsed with its bounds, so one that could go wrong is refused here.
//!
//! ```text
//! expression = sum [comparison sum]
//! sum        = product {("+" | "-") product}
//! product    = signed {("*" | "/") signed}
//! signed     = ("+" | "-") signed | atom
//! atom       = roll | number | "(" expression ")" | "abs(" expression ")"
//!            | ("min(" | "max(") expression {"," expression} ")"
//!            | "count(" roll comparison number ")"
//!            | ("floor(" | "ceil(" | "round(") signed {"*" signed} "/" number ")"
//! ```

mod cursor;
mod die;
mod doubt;
mod foreign;
mod function;
mod piece;
mod roll;

pub use function::advice_on_rounding;
pub use piece::{DiceCount, Handful, roll_length, selections};
pub use roll::{starts_die, starts_roll};

use self::cursor::DiceCursor;
use self::roll::BoundedRoll;
use super::bounds::Bounds;
use super::odds;
use super::operator::Operator;
use super::term::Term;
use crate::source::{Diagnostic, Result, Span, limits};

const SUM_SIGNS: [(&str, Operator); 3] = [
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("−", Operator::Subtract),
];

const PRODUCT_SIGNS: [(&str, Operator); 5] = [
    ("*", Operator::Multiply),
    ("x", Operator::Multiply),
    ("×", Operator::Multiply),
    ("/", Operator::Divide),
    ("÷", Operator::Divide),
];

pub struct BoundedTerm {
    pub term: Term,
    pub bounds: Bounds,
}

impl BoundedTerm {
    pub fn number(value: i64) -> Self {
        Self {
            term: Term::Number(value),
            bounds: Bounds::only(value),
        }
    }
}

/// The whole of the span, and the warnings about it.
pub fn expression(span: &Span) -> Result<(BoundedTerm, Vec<Diagnostic>)> {
    let length = span.text().len();
    limits::WORDS
        .check(length)
        .map_err(|error| error.at(span))?;
    let mut parser = DiceParser {
        cursor: DiceCursor::new(span),
        depth: 0,
    };
    let term = parser.expression()?;
    let mut cursor = parser.cursor;
    cursor.skip_spaces();
    match cursor.rest() {
        "" => Ok((term, cursor.warnings)),
        _ => Err(cursor.unexpected("an operator such as `+`, or the end")),
    }
}

enum Atom {
    Roll(BoundedRoll),
    Brackets(BoundedTerm),
}

struct DiceParser<'a> {
    cursor: DiceCursor<'a>,
    depth: usize,
}

impl DiceParser<'_> {
    fn expression(&mut self) -> Result<BoundedTerm> {
        let start = self.cursor.at;
        let left = self.sum()?;
        self.cursor.skip_spaces();
        let Some(operator) = self.cursor.comparison() else {
            return Ok(left);
        };
        let right = self.sum()?;
        self.join(start, left, operator, right)
    }

    fn sum(&mut self) -> Result<BoundedTerm> {
        self.chain(&SUM_SIGNS, Self::product)
    }

    fn product(&mut self) -> Result<BoundedTerm> {
        self.chain(&PRODUCT_SIGNS, Self::signed)
    }

    fn chain(
        &mut self,
        signs: &[(&str, Operator)],
        part: fn(&mut Self) -> Result<BoundedTerm>,
    ) -> Result<BoundedTerm> {
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        let mut left = part(self)?;
        loop {
            self.cursor.skip_spaces();
            let Some(operator) = self.cursor.eat_any(signs) else {
                return Ok(left);
            };
            let right = part(self)?;
            left = self.join(start, left, operator, right)?;
        }
    }

    fn join(
        &self,
        start: usize,
        left: BoundedTerm,
        operator: Operator,
        right: BoundedTerm,
    ) -> Result<BoundedTerm> {
        if operator == Operator::Divide
            && right.bounds.contains(0)
            && odds::can_be_zero(&right.term)
        {
            let error = self.cursor.error(start, "the divisor can be zero");
            return Err(error.hint("keep it from zero, as in `max(1, d6-1)`"));
        }
        let (bounds, overflows) = left.bounds.after(operator, right.bounds);
        if overflows {
            let message = "this can overflow: the result is too large for a whole number";
            return Err(self.cursor.error(start, message));
        }
        let follows_comparison = left.term.is_comparison();
        let term = match (left.term, right.term) {
            (Term::Number(a), Term::Number(b)) if !operator.compares() => {
                let value = operator.apply(a, b).unwrap_or_default();
                return Ok(BoundedTerm::number(value));
            }
            (Term::Chain(first, mut rest), right) if !follows_comparison => {
                rest.push((operator, right));
                Term::Chain(first, rest)
            }
            (left, right) => Term::Chain(Box::new(left), vec![(operator, right)]),
        };
        Ok(BoundedTerm { term, bounds })
    }

    fn signed(&mut self) -> Result<BoundedTerm> {
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        let nesting = limits::NESTING.check(self.depth);
        nesting.map_err(|error| error.at(&self.cursor.next_span()))?;
        self.depth += 1;
        let term = if self.cursor.eat_minus() {
            let inner = self.signed()?;
            self.join(start, BoundedTerm::number(0), Operator::Subtract, inner)
        } else if self.cursor.eat("+") {
            self.signed()
        } else {
            self.atom()
        };
        self.depth -= 1;
        term
    }

    fn atom(&mut self) -> Result<BoundedTerm> {
        let start = self.cursor.at;
        let roll = match self.roll_or_brackets()? {
            Some(Atom::Roll(roll)) => roll,
            Some(Atom::Brackets(inner)) => return Ok(inner),
            None if self.cursor.next_is_digit() => {
                return self.cursor.number().map(BoundedTerm::number);
            }
            None => return self.call(),
        };
        let Some(bounds) = roll.total else {
            let message = "this can overflow: the total is too large for a whole number";
            return Err(self.cursor.error(start, message));
        };
        let doubt = doubt::of_total(&self.cursor.span_since(start), &roll);
        self.cursor.warnings.extend(doubt);
        let term = Term::Roll(roll.roll, None);
        Ok(BoundedTerm { term, bounds })
    }

    /// Only what follows brackets shows whether they hold the number of dice of a roll. `None` if neither comes next.
    fn roll_or_brackets(&mut self) -> Result<Option<Atom>> {
        let start = self.cursor.at;
        let roll = if starts_roll(self.cursor.rest()) {
            roll::counted(&mut self.cursor)?
        } else if self.cursor.eat("{") {
            let members = self.members(start)?;
            roll::unlike(&mut self.cursor, members, start)?
        } else if self.cursor.eat("(") {
            let inner = self.expression()?;
            self.cursor.expect(")")?;
            if !starts_die(self.cursor.rest()) {
                return Ok(Some(Atom::Brackets(inner)));
            }
            roll::like(&mut self.cursor, inner, start)?
        } else {
            return Ok(None);
        };
        Ok(Some(Atom::Roll(roll)))
    }

    /// What follows the `{` at `start`.
    fn members(&mut self, start: usize) -> Result<Vec<BoundedTerm>> {
        let mut members = vec![self.expression()?];
        while self.cursor.expect(",").is_ok() {
            members.push(self.expression()?);
        }
        self.cursor.expect("}")?;
        if members.len() == 1 {
            let error = self.cursor.error(start, "braces need two rolls or more");
            return Err(
                error.hint("list each die, with commas between them, as in `{d6,d6,d8}kh2`")
            );
        }
        Ok(members)
    }
}
