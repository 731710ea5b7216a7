//! A place in a metric's text, and the mistakes that show there.

use crate::dice::Operator;
use crate::source::{Diagnostic, Result, Span, names};

const WORDS: [&str; 3] = ["and", "or", "given"];
/// Signs that end a name which is not known. A hyphen between two letters does not.
const SIGNS: &str = "+*/×÷−(),<>=!≤≥≠&|";

pub struct MetricCursor<'a> {
    span: &'a Span,
    place: usize,
}

fn is_of_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// What follows a word, if the text starts with it.
fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    (start.eq_ignore_ascii_case(word) && !rest.starts_with(is_of_word)).then_some(rest)
}

/// Whether a name can end between these two parts of a text.
fn can_end_between(name: &str, rest: &str) -> bool {
    let splits_a_word = name.ends_with(is_of_word) && rest.starts_with(is_of_word);
    !splits_a_word && !name.ends_with(char::is_whitespace) && !rest.starts_with(['.', '['])
}

impl<'a> MetricCursor<'a> {
    pub fn new(span: &'a Span) -> Self {
        Self { span, place: 0 }
    }

    fn rest(&self) -> &'a str {
        self.span.text()[self.place..].trim_start()
    }

    /// Where the next thing starts.
    pub fn next_place(&self) -> usize {
        self.span.text().len() - self.rest().len()
    }

    pub fn advance(&mut self, length: usize) {
        self.place = self.next_place() + length;
    }

    pub fn since(&self, start: usize) -> Span {
        self.span.part(start..self.place)
    }

    fn ahead(&self, length: usize) -> Span {
        let start = self.next_place();
        self.span.part(start..start + length)
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        let is_next = self.rest().starts_with(sign);
        if is_next {
            self.advance(sign.len());
        }
        is_next
    }

    pub fn eat_sign(&mut self, signs: &[(&str, Operator)]) -> Option<Operator> {
        let (_, operator) = signs.iter().find(|(sign, _)| self.eat(sign))?;
        Some(*operator)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let is_next = after_word(self.rest(), word).is_some();
        if is_next {
            self.advance(word.len());
        }
        is_next
    }

    /// A function's name and its opening bracket.
    pub fn eat_call(&mut self, function: &str) -> bool {
        let rest = after_word(self.rest(), function);
        let is_call = rest.is_some_and(|rest| rest.trim_start().starts_with('('));
        is_call && self.eat_word(function) && self.eat("(")
    }

    /// The length of the longest name that starts here, and what it means.
    pub fn longest<T>(&self, find: impl Fn(&str) -> Option<T>) -> Option<(usize, T)> {
        let rest = self.rest();
        let ends = rest
            .char_indices()
            .map(|(at, letter)| at + letter.len_utf8());
        ends.rev()
            .filter(|end| can_end_between(&rest[..*end], &rest[*end..]))
            .find_map(|end| Some((end, find(&rest[..end])?)))
    }

    pub fn eat_number(&mut self) -> Result<Option<i64>> {
        let rest = self.rest();
        let is_of_number = |letter: char| is_of_word(letter) || ".%".contains(letter);
        let length = rest
            .find(|letter| !is_of_number(letter))
            .unwrap_or(rest.len());
        let word = names::plain(&rest[..length]);
        if !word.contains(|letter: char| letter.is_ascii_digit())
            || word.contains(char::is_alphabetic)
        {
            return Ok(None);
        }
        let number = word.parse().map_err(|_| {
            Diagnostic::new("a number in a metric has to be a whole number of at most 18 digits")
                .at(&self.ahead(length))
                .hint("for a fraction, multiply the other side: `2 * a.hits > a.shots`")
        })?;
        self.advance(length);
        Ok(Some(number))
    }

    /// What stands where an operand should, as far as it looks like one name.
    pub fn unknown_name(&self) -> Result<Span> {
        let rest = self.rest();
        let ends_at = |at: &usize| {
            let tail = &rest[*at..];
            let follows_space = *at == 0 || rest[..*at].ends_with(char::is_whitespace);
            let is_word = WORDS.iter().any(|word| after_word(tail, word).is_some());
            tail.starts_with(|letter| SIGNS.contains(letter))
                || (follows_space && (is_word || tail.starts_with('-')))
        };
        let mut places = rest.char_indices().map(|(at, _)| at);
        let end = places.find(ends_at).unwrap_or(rest.len());
        let name = self.ahead(rest[..end].trim_end().len());
        if !name.text().is_empty() {
            return Ok(name);
        }
        let error = Diagnostic::new("a metric or a whole number is missing here").at(&name);
        Err(error.hint(if rest.starts_with('!') {
            "write `not`"
        } else {
            "write it like `rounds<=3` or `a.wins - b.wins`"
        }))
    }

    /// The bracket that closes one which was opened at `start`.
    pub fn close(&mut self, start: usize) -> Result<()> {
        if self.eat(")") {
            return Ok(());
        }
        self.finish()?;
        let error = Diagnostic::new("this bracket is never closed");
        Err(error.at(&self.since(start)).hint("add `)`"))
    }

    /// Refuses any text that is left.
    pub fn finish(&self) -> Result<()> {
        let rest = self.rest();
        if rest.is_empty() {
            return Ok(());
        }
        let starts_with_word = |word: &&str| after_word(rest, word).is_some();
        let hint = if rest.starts_with(['&', '|']) {
            "write `and` or `or`"
        } else if rest.starts_with(')') {
            "remove this bracket, or open it"
        } else if Operator::COMPARISONS
            .iter()
            .any(|(sign, _)| rest.starts_with(sign))
        {
            "compare two things at a time, as in `rounds >= 2 and rounds <= 4`"
        } else if starts_with_word(&"given") {
            "`given` stands once, outside all brackets: join its conditions with `and`"
        } else if ["if", "when", "where"].iter().any(starts_with_word) {
            "write `given`, as in `rounds given a.wins`"
        } else {
            "join the parts with +, -, *, /, a comparison, `and`, `or` or `given`"
        };
        let error = Diagnostic::new("the metric cannot go on like this");
        Err(error.at(&self.ahead(rest.len())).hint(hint))
    }
}
