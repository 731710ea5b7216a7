//! Reading a metric's text as an expression.
//!
//! ```text
//! metric     = either ("given" either)?
//! either     = both ("or" both)*
//! both       = negation ("and" negation)*
//! negation   = "not" negation | comparison
//! comparison = sum (("<" | "<=" | "==" | "!=" | ">=" | ">") sum)?
//! sum        = product (("+" | "-") product)*
//! product    = operand (("*" | "/") operand)*
//! operand    = name | number | "-" operand | "(" either ")" | ("min" | "max" | "abs") "(" either,+ ")"
//! ```
//!
//! A name may hold spaces, signs and the words above, so the text cannot be cut into words beforehand. Wherever an operand
//! can stand, the longest name that the fight has is taken.

mod cursor;

use self::cursor::MetricCursor;
use super::{Formula, MetricExpression};
use crate::dice::Operator;
use crate::source::{Diagnostic, Result, Span, limits};

/// The names that an expression can use.
pub trait Vocabulary {
    type Term: Clone;

    /// An error for a name that exists and is no number.
    fn find(&self, name: &str) -> Option<Result<MetricExpression<Self::Term>>>;
    fn unknown(&self, name: &str) -> Diagnostic;
}

const SUMS: [(&str, Operator); 3] = [
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("−", Operator::Subtract),
];
const PRODUCTS: [(&str, Operator); 4] = [
    ("*", Operator::Multiply),
    ("×", Operator::Multiply),
    ("/", Operator::Divide),
    ("÷", Operator::Divide),
];

pub fn parse<V: Vocabulary>(span: &Span, vocabulary: &V) -> Result<MetricExpression<V::Term>> {
    if let Some(whole) = vocabulary.find(span.text()) {
        return whole.map_err(|error| error.at(span));
    }
    limits::METRIC_LETTERS
        .check(span.text().chars().count())
        .map_err(|error| error.at(span))?;
    let mut parser = MetricParser {
        cursor: MetricCursor::new(span),
        vocabulary,
        depth: 0,
    };
    parser.metric()
}

struct MetricParser<'a, V> {
    cursor: MetricCursor<'a>,
    vocabulary: &'a V,
    depth: usize,
}

/// A part of the text, and what it means.
struct Phrase<T> {
    meaning: MetricExpression<T>,
    span: Span,
}

type Parsed<V> = Result<Phrase<<V as Vocabulary>::Term>>;

impl<T> Phrase<T> {
    /// Its value in one trial, which a ratio does not have.
    fn in_a_trial(self) -> Result<Formula<T>> {
        if self.meaning.per.is_none() {
            return Ok(self.meaning.value);
        }
        let error =
            Diagnostic::new("a ratio of means has no value in one trial, so it has to stand alone");
        Err(error
            .at(&self.span)
            .hint("divide last, as in `(a.hits + a.strays) / a.shots`")
            .note("to test each trial, multiply instead: `2 * a.hits > a.shots`"))
    }

    /// A number holds where it is not 0.
    fn into_condition(self) -> Result<Formula<T>> {
        let is_condition = self.meaning.is_event;
        let formula = self.in_a_trial()?;
        if is_condition {
            return Ok(formula);
        }
        Ok(formula.then_number(Operator::Differs, 0))
    }

    fn is_constant(&self) -> bool {
        self.meaning.per.is_none() && self.meaning.value.terms().is_empty()
    }

    fn joined(self, operator: Operator, right: Self) -> Result<Self> {
        let span = self.span.to(&right.span);
        let meaning = match operator {
            Operator::And | Operator::Or => {
                let both = self
                    .into_condition()?
                    .then(operator, right.into_condition()?);
                MetricExpression::condition(both)
            }
            Operator::Divide => {
                let value = self.in_a_trial()?;
                MetricExpression {
                    per: Some(right.in_a_trial()?),
                    ..MetricExpression::number(value)
                }
            }
            Operator::Multiply if right.is_constant() => self.scaled(right.meaning.value),
            // A constant factor always stands on the right.
            Operator::Multiply if self.is_constant() => right.scaled(self.meaning.value),
            _ => MetricExpression {
                is_event: operator.compares(),
                ..MetricExpression::number(self.in_a_trial()?.then(operator, right.in_a_trial()?))
            },
        };
        Ok(Self { meaning, span })
    }

    /// A ratio stays one.
    fn scaled(self, factor: Formula<T>) -> MetricExpression<T> {
        MetricExpression {
            per: self.meaning.per,
            ..MetricExpression::number(self.meaning.value.then(Operator::Multiply, factor))
        }
    }
}

impl<V: Vocabulary> MetricParser<'_, V> {
    fn metric(&mut self) -> Result<MetricExpression<V::Term>> {
        let mut metric = self.either()?.meaning;
        if self.cursor.eat_word("given") {
            metric.given = Some(self.either()?.into_condition()?);
        }
        self.cursor.finish()?;
        Ok(metric)
    }

    fn either(&mut self) -> Parsed<V> {
        let mut left = self.both()?;
        while self.cursor.eat_word("or") {
            left = left.joined(Operator::Or, self.both()?)?;
        }
        Ok(left)
    }

    fn both(&mut self) -> Parsed<V> {
        let mut left = self.negation()?;
        while self.cursor.eat_word("and") {
            left = left.joined(Operator::And, self.negation()?)?;
        }
        Ok(left)
    }

    fn negation(&mut self) -> Parsed<V> {
        let start = self.cursor.next_place();
        let starts_a_name = self
            .cursor
            .longest(|name| self.vocabulary.find(name))
            .is_some();
        if starts_a_name || !self.cursor.eat_word("not") {
            return self.comparison();
        }
        let holds = self.nested(Self::negation)?.into_condition()?;
        let fails = holds.then_number(Operator::Equal, 0);
        Ok(self.phrase(start, MetricExpression::condition(fails)))
    }

    fn comparison(&mut self) -> Parsed<V> {
        let left = self.sum()?;
        match self.cursor.eat_sign(&Operator::COMPARISONS) {
            Some(operator) => left.joined(operator, self.sum()?),
            None => Ok(left),
        }
    }

    fn sum(&mut self) -> Parsed<V> {
        let mut left = self.product()?;
        while let Some(operator) = self.cursor.eat_sign(&SUMS) {
            left = left.joined(operator, self.product()?)?;
        }
        Ok(left)
    }

    fn product(&mut self) -> Parsed<V> {
        let mut left = self.operand()?;
        while let Some(operator) = self.cursor.eat_sign(&PRODUCTS) {
            left = left.joined(operator, self.operand()?)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<V> {
        let start = self.cursor.next_place();
        if let Some((length, named)) = self.cursor.longest(|name| self.vocabulary.find(name)) {
            self.cursor.advance(length);
            let meaning = named.map_err(|error| error.at(&self.cursor.since(start)))?;
            return Ok(self.phrase(start, meaning));
        }
        if let Some(number) = self.cursor.eat_number()? {
            return Ok(self.phrase(start, MetricExpression::number(Formula::Number(number))));
        }
        if let Some(sign) = self.cursor.eat_sign(&SUMS) {
            let zero = self.phrase(start, MetricExpression::number(Formula::Number(0)));
            return zero.joined(sign, self.nested(Self::operand)?);
        }
        if self.cursor.eat("(") {
            let inner = self.nested(Self::either)?;
            self.cursor.close(start)?;
            return Ok(self.phrase(start, inner.meaning));
        }
        if let Some(value) = self.call()? {
            return Ok(self.phrase(start, MetricExpression::number(value)));
        }
        let name = self.cursor.unknown_name()?;
        Err(self.vocabulary.unknown(name.text()).at(&name))
    }

    /// `None` if no function is called here.
    fn call(&mut self) -> Result<Option<Formula<V::Term>>> {
        let start = self.cursor.next_place();
        let mut functions = ["min", "max", "abs"].into_iter();
        let Some(function) = functions.find(|name| self.cursor.eat_call(name)) else {
            return Ok(None);
        };
        let mut value = self.nested(Self::either)?.in_a_trial()?;
        if function == "abs" {
            let negated = Formula::Number(0).then(Operator::Subtract, value.clone());
            value = value.then(Operator::Max, negated);
            let size = limits::METRIC_OPERATIONS.check(value.operations());
            size.map_err(|error| error.at(&self.cursor.since(start)))?;
        } else {
            let operator = if function == "min" {
                Operator::Min
            } else {
                Operator::Max
            };
            while self.cursor.eat(",") {
                value = value.then(operator, self.nested(Self::either)?.in_a_trial()?);
            }
        }
        self.cursor.close(start)?;
        Ok(Some(value))
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed<V>) -> Parsed<V> {
        self.depth += 1;
        let depth = limits::NESTING.check(self.depth);
        depth.map_err(|error| error.at(&self.cursor.since(0)))?;
        let parsed = part(self);
        self.depth -= 1;
        parsed
    }

    fn phrase(&self, start: usize, meaning: MetricExpression<V::Term>) -> Phrase<V::Term> {
        Phrase {
            meaning,
            span: self.cursor.since(start),
        }
    }
}
