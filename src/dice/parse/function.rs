//! The functions of dice notation, such as `max` and `count`.

use super::{Atom, BoundedTerm, DiceParser, PRODUCT_SIGNS, doubt};
use crate::dice::bounds::Bounds;
use crate::dice::operator::Operator;
use crate::dice::term::{FaceTest, Roll, RolledDice, Term};
use crate::source::{Diagnostic, ErrorKind, Result};

#[derive(Clone, Copy)]
enum DiceFunction {
    Min,
    Max,
    Abs,
    Count,
    Divide(Rounding),
}

#[derive(Clone, Copy)]
enum Rounding {
    Down,
    Up,
    /// A half goes up.
    Nearest,
}

const FUNCTIONS: [(&str, DiceFunction); 7] = [
    ("min", DiceFunction::Min),
    ("max", DiceFunction::Max),
    ("abs", DiceFunction::Abs),
    ("count", DiceFunction::Count),
    ("floor", DiceFunction::Divide(Rounding::Down)),
    ("ceil", DiceFunction::Divide(Rounding::Up)),
    ("round", DiceFunction::Divide(Rounding::Nearest)),
];

/// What to write for a function of other tools that rounds a fraction. `None` for any other name.
pub fn advice_on_rounding(name: &str) -> Option<&'static str> {
    let (_, function) = FUNCTIONS.iter().find(|(known, _)| *known == name)?;
    match function {
        DiceFunction::Divide(rounding) => Some(rounding.advice()),
        _ => None,
    }
}

/// Whether it is such as `{2d6,d8}`, which keeps every die and so is a pool of three in rules.
fn has_several_in_one(roll: &Roll) -> bool {
    let RolledDice::Unlike(members) = &roll.dice else {
        return false;
    };
    let is_several = |member: &Term| match member {
        Term::Roll(inner, None) if inner.selections.is_empty() => match &inner.dice {
            RolledDice::Like(like) => {
                !matches!(*like.count, Term::Number(1)) || like.adds.is_some()
            }
            RolledDice::Unlike(_) => true,
        },
        _ => false,
    };
    roll.selections.is_empty() && members.iter().any(is_several)
}

impl Rounding {
    /// What to add to a number, so that dividing it and rounding down comes to this rounding.
    fn offset(self, divisor: i64) -> i64 {
        match self {
            Self::Down => 0,
            Self::Up => divisor - 1,
            Self::Nearest => divisor / 2,
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Down => "`/` rounds down already: write `x / 2` for `floor(x / 2)`",
            Self::Up => "`/` rounds down: write `(x + 2) / 3` for `ceil(x / 3)`",
            Self::Nearest => "`/` rounds down: write `(x + 2) / 4` for `round(x / 4)`",
        }
    }
}

impl DiceParser<'_> {
    pub(super) fn call(&mut self) -> Result<BoundedTerm> {
        let start = self.cursor.at;
        let Some(function) = self.cursor.eat_any(&FUNCTIONS) else {
            return Err(self.cursor.unexpected("dice such as `2d6`, or a number"));
        };
        self.cursor.expect("(")?;
        let result = match function {
            DiceFunction::Min => self.chain(&[(",", Operator::Min)], Self::expression)?,
            DiceFunction::Max => self.chain(&[(",", Operator::Max)], Self::expression)?,
            DiceFunction::Abs => self.abs(start)?,
            DiceFunction::Count => return self.count(start),
            DiceFunction::Divide(rounding) => return self.quotient(rounding, start),
        };
        self.cursor.expect(")")?;
        Ok(result)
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

    fn count(&mut self, start: usize) -> Result<BoundedTerm> {
        self.cursor.skip_spaces();
        let roll_start = self.cursor.at;
        let Some(Atom::Roll(roll)) = self.roll_or_brackets()? else {
            self.cursor.at = roll_start;
            return Err(self
                .cursor
                .unexpected("dice and a test, as in `count(8d6>=5)`"));
        };
        let cursor = &mut self.cursor;
        let dice = cursor.span_since(roll_start);
        if has_several_in_one(&roll.roll) {
            let error = cursor.error(roll_start, "this could count dice, or their totals");
            let hint = "list each die, as in `{d6,d6,d8}`, or test each total: `(2d6>=5)+(d8>=5)`";
            return Err(error.hint(hint));
        }
        cursor.skip_spaces();
        let Some(operator) = cursor.comparison() else {
            return Err(cursor.unexpected("a test, as in `count(8d6>=5)`"));
        };
        let number = cursor.signed_number()?;
        cursor.expect(")")?;
        let doubt = doubt::of_count(&dice, roll.top, Some(number), &cursor.span_since(start));
        cursor.warnings.extend(doubt);
        Ok(BoundedTerm {
            bounds: Bounds::new(0, roll.kept.high),
            term: Term::Roll(roll.roll, Some(FaceTest { operator, number })),
        })
    }

    /// Other tools round once, at the end. That is our division only where there is one, and it comes last.
    fn quotient(&mut self, rounding: Rounding, start: usize) -> Result<BoundedTerm> {
        let (times, divided_by) = PRODUCT_SIGNS.split_at(3);
        let dividend_start = self.cursor.at;
        let dividend = self.chain(times, Self::signed)?;
        let is_whole = !self.cursor.since(dividend_start).contains(['/', '÷']);
        let is_divided = self.cursor.eat_any(divided_by).is_some();
        self.cursor.skip_spaces();
        let divisor = self.cursor.number().unwrap_or(0);
        if !(is_whole && is_divided && divisor > 0 && self.cursor.expect(")").is_ok()) {
            let error = Diagnostic::new("only one division by a number can be rounded like this")
                .of_kind(ErrorKind::NotDice)
                .at(&self.cursor.span_since(start));
            return Err(error.hint(rounding.advice()));
        }
        let offset = BoundedTerm::number(rounding.offset(divisor));
        let raised = self.join(start, dividend, Operator::Add, offset)?;
        let divisor = BoundedTerm::number(divisor);
        self.join(start, raised, Operator::Divide, divisor)
    }
}
