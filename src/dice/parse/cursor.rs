//! A place in the text of dice: reading signs and numbers from it, and errors that point at it.

use std::ops::Range;

use super::foreign;
use crate::dice::operator::Operator;
use crate::source::{Diagnostic, ErrorKind, Result, Span, limits, names};

pub struct DiceCursor<'a> {
    span: &'a Span,
    text: &'a str,
    pub at: usize,
    /// Of what has been read.
    pub warnings: Vec<Diagnostic>,
}

impl<'a> DiceCursor<'a> {
    pub fn new(span: &'a Span) -> Self {
        Self {
            span,
            text: span.text(),
            at: 0,
            warnings: Vec::new(),
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// What has been read from `start` on.
    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    pub fn span_of(&self, range: Range<usize>) -> Span {
        self.span.part(range)
    }

    pub fn span_since(&self, start: usize) -> Span {
        self.span_of(start..self.at)
    }

    pub fn next_is_digit(&self) -> bool {
        self.rest().starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn skip_spaces(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    /// Reads this word, in either case, if it comes next.
    pub fn eat(&mut self, word: &str) -> bool {
        let next = self.rest().get(..word.len());
        let is_next = next.is_some_and(|next| next.eq_ignore_ascii_case(word));
        if is_next {
            self.at += word.len();
        }
        is_next
    }

    /// Reads the first of these words that comes next, and gives its meaning.
    pub fn eat_any<T: Copy>(&mut self, words: &[(&str, T)]) -> Option<T> {
        let (_, meaning) = words.iter().find(|(word, _)| self.eat(word))?;
        Some(*meaning)
    }

    pub fn eat_minus(&mut self) -> bool {
        self.eat("-") || self.eat("−")
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        self.skip_spaces();
        if self.eat(word) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{word}`")))
        }
    }

    pub fn comparison(&mut self) -> Option<Operator> {
        self.eat_any(&Operator::COMPARISONS)
    }

    pub fn digits(&mut self) -> &'a str {
        let start = self.at;
        self.at += self.rest().bytes().take_while(u8::is_ascii_digit).count();
        self.since(start)
    }

    pub fn number(&mut self) -> Result<i64> {
        let start = self.at;
        if !self.next_is_digit() {
            return Err(self.unexpected("a whole number"));
        }
        let number = self.digits().parse();
        number.map_err(|_| self.error(start, "this would overflow: the number is too large"))
    }

    pub fn signed_number(&mut self) -> Result<i64> {
        self.skip_spaces();
        let is_negative = !self.eat("+") && self.eat_minus();
        let size = self.number()?;
        Ok(if is_negative { -size } else { size })
    }

    pub fn number_within(&mut self, limit: limits::Limit) -> Result<i64> {
        let start = self.at;
        let amount = self.digits().parse().unwrap_or(i64::MAX);
        let span = self.span_since(start);
        limit.check(amount).map_err(|error| error.at(&span))?;
        Ok(amount)
    }

    /// An error about what has been read from `start` on.
    pub fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(&self.span_since(start))
    }

    /// The start of what comes next.
    pub fn next_span(&self) -> Span {
        let length = usize::from(!self.rest().is_empty());
        self.span.part(self.at..self.at + length)
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        if let Some(error) = foreign::of_phrase(self) {
            return error;
        }
        let first_line = self.text.lines().next().unwrap_or("");
        let shown = names::shortened(first_line.trim(), 40);
        Diagnostic::new(format!("cannot read `{shown}` as dice"))
            .of_kind(ErrorKind::NotDice)
            .at(&self.next_span())
            .hint(format!("expected {wanted}"))
    }
}
