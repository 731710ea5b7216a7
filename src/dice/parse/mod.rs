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
//! ```

mod cursor;
mod roll;

pub use roll::starts_roll;

use self::cursor::DiceCursor;
use super::bounds::Bounds;
use super::odds;
use super::operator::Operator;
use super::term::{FaceTest, Term};
use crate::source::{Result, Span, limits};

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

#[derive(Clone, Copy)]
enum DiceFunction {
    Min,
    Max,
    Abs,
    Count,
}

const FUNCTIONS: [(&str, DiceFunction); 4] = [
    ("min", DiceFunction::Min),
    ("max", DiceFunction::Max),
    ("abs", DiceFunction::Abs),
    ("count", DiceFunction::Count),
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

pub fn expression(span: &Span) -> Result<BoundedTerm> {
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
        "" => Ok(term),
        _ => Err(cursor.unexpected("an operator such as `+`, or the end")),
    }
}

/// The length of the dice at the start of the span, such as `4d6dl1` or `2d10x2`.
pub fn roll_length(span: &Span) -> Result<usize> {
    let mut cursor = DiceCursor::new(span);
    roll::roll(&mut cursor)?;
    let end_of_roll = cursor.at;
    if !(cursor.eat("x") && cursor.next_is_digit()) {
        return Ok(end_of_roll);
    }
    cursor.number()?;
    Ok(cursor.at)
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
        if starts_roll(self.cursor.rest()) {
            return self.total();
        }
        if self.cursor.next_is_digit() {
            return self.cursor.number().map(BoundedTerm::number);
        }
        let inner = if self.cursor.eat("(") {
            self.expression()?
        } else {
            self.call()?
        };
        self.cursor.expect(")")?;
        Ok(inner)
    }

    fn total(&mut self) -> Result<BoundedTerm> {
        let start = self.cursor.at;
        let roll = roll::roll(&mut self.cursor)?;
        let kept = Bounds::only(roll.kept.len() as i64);
        let (bounds, overflows) = roll.die.bounds().after(Operator::Multiply, kept);
        if overflows {
            let message = "this can overflow: the total is too large for a whole number";
            return Err(self.cursor.error(start, message));
        }
        let term = Term::Roll(roll, None);
        Ok(BoundedTerm { term, bounds })
    }

    /// A function, up to its closing bracket.
    fn call(&mut self) -> Result<BoundedTerm> {
        let start = self.cursor.at;
        let Some(function) = self.cursor.eat_any(&FUNCTIONS) else {
            return Err(self.cursor.unexpected("dice such as `2d6`, or a number"));
        };
        self.cursor.expect("(")?;
        match function {
            DiceFunction::Min => self.chain(&[(",", Operator::Min)], Self::expression),
            DiceFunction::Max => self.chain(&[(",", Operator::Max)], Self::expression),
            DiceFunction::Abs => self.abs(start),
            DiceFunction::Count => self.count(),
        }
    }

    fn abs(&mut self, start: usize) -> Result<BoundedTerm> {
        let BoundedTerm { term, bounds } = self.expression()?;
        let Some(low) = bounds.low.checked_abs() else {
            return Err(self.cursor.error(start, "this can overflow"));
        };
        Ok(BoundedTerm {
            term: Term::Abs(Box::new(term)),
            bounds: Bounds::new(0, low.max(bounds.high.abs())),
        })
    }

    fn count(&mut self) -> Result<BoundedTerm> {
        let cursor = &mut self.cursor;
        cursor.skip_spaces();
        if !starts_roll(cursor.rest()) {
            return Err(cursor.unexpected("dice and a test, as in `count(8d6>=5)`"));
        }
        let roll = roll::roll(cursor)?;
        cursor.skip_spaces();
        let Some(operator) = cursor.comparison() else {
            return Err(cursor.unexpected("a test, as in `count(8d6>=5)`"));
        };
        let number = cursor.signed_number()?;
        Ok(BoundedTerm {
            bounds: Bounds::new(0, roll.kept.len() as i64),
            term: Term::Roll(roll, Some(FaceTest { operator, number })),
        })
    }
}
