//! The grammar of dice. Each term is parsed with its bounds, so a roll that could go wrong is refused here.

use super::roll::LONGEST_RUN;
use super::{Bounds, Die, Operator, Roll, Term, Test, odds};
use crate::source::{Diagnostic, Result, Span, limits};

type Bounded = (Term, Bounds);

/// A reroll or an explosion that stops less often than this would take too long to roll.
const LEAST_CHANCE_TO_STOP: f64 = 1e-4;

pub(super) fn expression(span: &Span) -> Result<Bounded> {
    limits::WORDS
        .check(span.text().len())
        .map_err(|error| error.at(span))?;
    let mut parser = Parser {
        span,
        text: span.text(),
        at: 0,
        depth: 0,
    };
    let term = parser.comparison()?;
    parser.skip_spaces();
    match parser.rest() {
        "" => Ok(term),
        _ => Err(parser.unexpected("an operator such as `+`, or the end")),
    }
}

/// Whether the text starts with dice, and not with a name or a plain number.
pub fn starts_roll(text: &str) -> bool {
    let Some(faces) = text
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .strip_prefix(['d', 'D'])
    else {
        return false;
    };
    let fudge = faces.strip_prefix(['F', 'f']).is_some_and(|after| {
        !after.starts_with(char::is_alphanumeric)
            || after.get(..2).is_some_and(|next| MODIFIERS.contains(&next))
    });
    fudge || faces.starts_with(|c: char| c.is_ascii_digit() || c == '%' || c == '{')
}

const MODIFIERS: [&str; 6] = ["kh", "kl", "dh", "dl", "ro", "rr"];

/// The length of the dice at the start of the span, such as `4d6dl1` or `2d10x2`.
pub fn roll_length(span: &Span) -> Result<usize> {
    let mut parser = Parser {
        span,
        text: span.text(),
        at: 0,
        depth: 0,
    };
    parser.roll()?;
    if parser
        .rest()
        .strip_prefix(['x', 'X'])
        .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()))
    {
        parser.at += 1;
        parser.number()?;
    }
    Ok(parser.at)
}

struct Parser<'a> {
    span: &'a Span,
    text: &'a str,
    at: usize,
    depth: usize,
}

impl Parser<'_> {
    fn comparison(&mut self) -> Result<Bounded> {
        let start = self.at;
        let left = self.sum()?;
        self.skip_spaces();
        let Some(operator) = self.sign() else {
            return Ok(left);
        };
        let right = self.sum()?;
        self.join(start, left, operator, right)
    }

    fn sum(&mut self) -> Result<Bounded> {
        self.chain(
            &[
                ("+", Operator::Add),
                ("-", Operator::Subtract),
                ("−", Operator::Subtract),
            ],
            Self::product,
        )
    }

    fn product(&mut self) -> Result<Bounded> {
        let (times, over) = (Operator::Multiply, Operator::Divide);
        self.chain(
            &[
                ("*", times),
                ("x", times),
                ("×", times),
                ("/", over),
                ("÷", over),
            ],
            Self::signed,
        )
    }

    fn chain(
        &mut self,
        signs: &[(&str, Operator)],
        part: fn(&mut Self) -> Result<Bounded>,
    ) -> Result<Bounded> {
        self.skip_spaces();
        let start = self.at;
        let mut left = part(self)?;
        loop {
            self.skip_spaces();
            let Some(&(_, operator)) = signs.iter().find(|(sign, _)| self.eat(sign)) else {
                return Ok(left);
            };
            let right = part(self)?;
            left = self.join(start, left, operator, right)?;
        }
    }

    fn join(
        &self,
        start: usize,
        left: Bounded,
        operator: Operator,
        right: Bounded,
    ) -> Result<Bounded> {
        if operator == Operator::Divide && right.1.contains(0) && odds::can_be_zero(&right.0) {
            return Err(self
                .error(start, "the divisor can be zero")
                .hint("keep it from zero, as in `max(1, d6-1)`"));
        }
        let (bounds, overflows) = left.1.after(operator, right.1);
        if overflows {
            return Err(self.error(
                start,
                "this can overflow: the result is too large for a whole number",
            ));
        }
        let term = match (left.0, right.0) {
            (Term::Number(a), Term::Number(b)) if !operator.compares() => {
                let value = operator.apply(a, b).unwrap_or_default();
                return Ok((Term::Number(value), Bounds::only(value)));
            }
            (Term::Chain(first, mut rest), right)
                if !rest.iter().any(|(operator, _)| operator.compares()) =>
            {
                rest.push((operator, right));
                Term::Chain(first, rest)
            }
            (left, right) => Term::Chain(Box::new(left), vec![(operator, right)]),
        };
        Ok((term, bounds))
    }

    fn signed(&mut self) -> Result<Bounded> {
        self.skip_spaces();
        let start = self.at;
        limits::NESTING
            .check(self.depth)
            .map_err(|error| error.at(&self.span.part(start..start + 1)))?;
        self.depth += 1;
        let term = if self.eat("-") || self.eat("−") {
            let inner = self.signed()?;
            self.join(
                start,
                (Term::Number(0), Bounds::only(0)),
                Operator::Subtract,
                inner,
            )
        } else if self.eat("+") {
            self.signed()
        } else {
            self.atom()
        };
        self.depth -= 1;
        term
    }

    fn atom(&mut self) -> Result<Bounded> {
        let start = self.at;
        if starts_roll(self.rest()) {
            let roll = self.roll()?;
            let (bounds, overflows) = roll
                .die
                .bounds()
                .after(Operator::Multiply, Bounds::only(roll.kept.len() as i64));
            if overflows {
                return Err(self.error(
                    start,
                    "this can overflow: the total is too large for a whole number",
                ));
            }
            return Ok((Term::Roll(roll, None), bounds));
        }
        if self.next_is_digit() {
            return self
                .number()
                .map(|value| (Term::Number(value), Bounds::only(value)));
        }
        if self.eat("(") {
            let inner = self.comparison()?;
            return self.expect(")").map(|()| inner);
        }
        let Some(name) = ["min", "max", "abs", "count"]
            .into_iter()
            .find(|name| self.eat(name))
        else {
            return Err(self.unexpected("dice such as `2d6`, or a number"));
        };
        self.expect("(")?;
        let term = match name {
            "count" => self.count()?,
            "abs" => self.abs(start)?,
            _ => self.chain(
                &[(
                    ",",
                    if name == "min" {
                        Operator::Min
                    } else {
                        Operator::Max
                    },
                )],
                Self::comparison,
            )?,
        };
        self.expect(")").map(|()| term)
    }

    fn abs(&mut self, start: usize) -> Result<Bounded> {
        let (inner, bounds) = self.comparison()?;
        let low = bounds
            .low
            .checked_abs()
            .ok_or_else(|| self.error(start, "this can overflow"))?;
        Ok((
            Term::Abs(Box::new(inner)),
            Bounds::new(0, low.max(bounds.high.abs())),
        ))
    }

    fn count(&mut self) -> Result<Bounded> {
        self.skip_spaces();
        if !starts_roll(self.rest()) {
            return Err(self.unexpected("dice and a test, as in `count(8d6>=5)`"));
        }
        let roll = self.roll()?;
        self.skip_spaces();
        let operator = self
            .sign()
            .ok_or_else(|| self.unexpected("a test, as in `count(8d6>=5)`"))?;
        let bounds = Bounds::new(0, roll.kept.len() as i64);
        Ok((
            Term::Roll(roll, Some(Test(operator, self.signed_number()?))),
            bounds,
        ))
    }

    fn roll(&mut self) -> Result<Roll> {
        let start = self.at;
        let count = if self.next_is_digit() {
            self.limited(limits::DICE)? as usize
        } else {
            1
        };
        self.at += 1;
        let mut roll = Roll {
            count,
            die: self.faces()?,
            kept: 0..count,
        };
        let top = roll.die.bounds().high;
        let mut has_kept = false;
        loop {
            let modifier = self.at;
            if self.rest().starts_with("!=") {
                let dice = &self.text[start..self.at];
                let both = format!(
                    "write `{dice} != N` for \"is not N\", or `{dice}! == N` for exploding dice"
                );
                return Err(self
                    .error(start, "`!=` right after dice can be read two ways")
                    .hint(both));
            }
            match MODIFIERS
                .into_iter()
                .chain(["!"])
                .find(|name| self.eat(name))
            {
                Some(name @ ("kh" | "kl" | "dh" | "dl")) => {
                    self.keep(&mut roll, name, modifier)?;
                    has_kept = true;
                }
                Some(_) if has_kept => {
                    let error =
                        self.error(modifier, "rerolls and `!` go before keeping or dropping");
                    return Err(error.hint("as in `4d6ro1dl1`"));
                }
                Some(name) => roll.die = self.modify(roll.die, name, top, start)?,
                None => return self.refuse_ambiguous(start).map(|()| roll),
            }
        }
    }

    fn faces(&mut self) -> Result<Die> {
        let start = self.at;
        if self.eat("%") {
            return Ok(Die::Plain(100));
        }
        if self.eat("f") {
            return Ok(Die::Faces(vec![-1, 0, 1]));
        }
        if self.eat("{") {
            let mut faces = vec![self.signed_number()?];
            while self.expect(",").is_ok() {
                faces.push(self.signed_number()?);
            }
            return self.expect("}").map(|()| Die::Faces(faces));
        }
        match self.limited(limits::FACES)? {
            0 => Err(self.error(start, "a die needs at least one face")),
            66 => Ok(Die::Faces(
                (1..=6)
                    .flat_map(|tens| (1..=6).map(move |ones| 10 * tens + ones))
                    .collect(),
            )),
            faces => Ok(Die::Plain(faces)),
        }
    }

    fn keep(&mut self, roll: &mut Roll, name: &str, start: usize) -> Result<()> {
        let amount = if self.next_is_digit() {
            self.number()? as usize
        } else {
            1
        };
        let kept = &mut roll.kept;
        if amount > kept.len() {
            return Err(self.error(
                start,
                format!(
                    "this needs {amount} dice, and there are only {}",
                    kept.len()
                ),
            ));
        }
        match name {
            "kh" => kept.start = kept.end - amount,
            "kl" => kept.end = kept.start + amount,
            "dh" => kept.end -= amount,
            _ => kept.start += amount,
        }
        Ok(())
    }

    fn modify(&mut self, die: Die, name: &str, top: i64, start: usize) -> Result<Die> {
        let die = match (name, die) {
            ("!", die) if die.explodes() => {
                return Err(self.error(start, "one `!` is enough: additions explode too"));
            }
            ("!", _) if top.unsigned_abs() > (i64::MAX / 4 / LONGEST_RUN) as u64 => {
                return Err(self.error(
                    start,
                    "this can overflow: the top face is too large to explode",
                ));
            }
            ("!", die) => Die::Explode(Box::new(die), top),
            ("rr", Die::RerollWhile(die, mut tests)) if tests.len() < 20 => {
                tests.push(self.test()?);
                Die::RerollWhile(die, tests)
            }
            (_, die) if die.rerolls() => {
                return Err(self
                    .error(start, "a die takes one kind of reroll")
                    .hint("join them, as in `ro<=2`"));
            }
            ("ro", die) => Die::RerollOnce(Box::new(die), self.test()?),
            (_, die) => Die::RerollWhile(Box::new(die), vec![self.test()?]),
        };
        match odds::chance_to_stop(&die)
            .ok_or_else(|| self.error(start, "this die is too large to reroll"))?
        {
            0.0 => Err(self
                .error(start, "this roll could never end")
                .hint("every face rolls again")),
            ..LEAST_CHANCE_TO_STOP => Err(self.error(start, "this roll would almost never end")),
            _ => Ok(die),
        }
    }

    /// Tools disagree on what a bare `d`, `k` or `r` means, so we take none of them.
    fn refuse_ambiguous(&mut self, start: usize) -> Result<()> {
        let dice = &self.text[start..self.at];
        let (first, second, meanings) =
            match self.rest().chars().next().map(|c| c.to_ascii_lowercase()) {
                Some('d') => ("dl", "dh", ["drop the lowest", "drop the highest"]),
                Some('k') => ("kh", "kl", ["keep the highest", "keep the lowest"]),
                Some('r') => (
                    "ro",
                    "rr",
                    ["reroll once", "reroll until it no longer applies"],
                ),
                _ => return Ok(()),
            };
        self.at += 1;
        let from = self.at;
        self.sign();
        self.digits();
        let amount = &self.text[from..self.at];
        let error = self.error(
            start,
            format!(
                "tools read `{}` in different ways",
                &self.text[start..self.at]
            ),
        );
        let [one, other] = meanings;
        Err(error.hint(format!(
            "write `{dice}{first}{amount}` to {one}, or `{dice}{second}{amount}` to {other}"
        )))
    }

    fn test(&mut self) -> Result<Test> {
        Ok(Test(
            self.sign().unwrap_or(Operator::Equal),
            self.signed_number()?,
        ))
    }

    fn sign(&mut self) -> Option<Operator> {
        Operator::COMPARISONS
            .into_iter()
            .find(|(sign, _)| self.eat(sign))
            .map(|(_, operator)| operator)
    }

    fn signed_number(&mut self) -> Result<i64> {
        self.skip_spaces();
        let negative = !self.eat("+") && (self.eat("-") || self.eat("−"));
        self.number()
            .map(|value| if negative { -value } else { value })
    }

    fn number(&mut self) -> Result<i64> {
        let start = self.at;
        if !self.next_is_digit() {
            return Err(self.unexpected("a whole number"));
        }
        self.digits()
            .parse()
            .map_err(|_| self.error(start, "this would overflow: the number is too large"))
    }

    fn limited(&mut self, limit: limits::Limit) -> Result<i64> {
        let start = self.at;
        let amount = self.digits().parse().unwrap_or(i64::MAX);
        limit
            .check(amount)
            .map(|()| amount)
            .map_err(|error| error.at(&self.span.part(start..self.at)))
    }

    fn digits(&mut self) -> &str {
        let start = self.at;
        self.at += self.rest().bytes().take_while(u8::is_ascii_digit).count();
        &self.text[start..self.at]
    }

    fn next_is_digit(&self) -> bool {
        self.rest().starts_with(|c: char| c.is_ascii_digit())
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn skip_spaces(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self
            .rest()
            .get(..word.len())
            .is_some_and(|next| next.eq_ignore_ascii_case(word));
        self.at += if found { word.len() } else { 0 };
        found
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        self.skip_spaces();
        if self.eat(word) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{word}`")))
        }
    }

    fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(&self.span.part(start..self.at))
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let shown =
            crate::source::names::shortened(self.text.lines().next().unwrap_or("").trim(), 40);
        let error = Diagnostic::new(format!("cannot read `{shown}` as dice"));
        error
            .at(&self
                .span
                .part(self.at..self.at + usize::from(!self.rest().is_empty())))
            .hint(format!("expected {wanted}"))
    }
}
