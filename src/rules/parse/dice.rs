//! The dice notation that takes more than one token, and questions that stand alone.
//!
//! ```text
//! counted  = "(" expression ")" DICE, with no space before the dice and no number before their "d"
//! kept     = "{" expression,* "}" WORD, with no space before the word, which is one such as "kh1"
//! question = (statement end?)*
//! ```

use super::RulesParser;
use crate::dice::{self, Dice, DiceCount, Handful};
use crate::rules::lex::Class;
use crate::rules::syntax::{ExprText, Form};
use crate::source::{Result, Span};

/// Text with one of these words is meant as rules, even where it is not sound as rules.
const WORDS_OF_RULES: [&str; 10] = [
    "let", "if", "match", "for", "while", "repeat", "and", "or", "pool", "roll",
];

/// Some steps, of which the last gives a value.
pub fn question(text: &Span) -> Result<ExprText> {
    let mut parser = RulesParser::new(text)?;
    let mut steps = vec![parser.statement()?];
    loop {
        parser.end_of_line()?;
        if parser.peek().class == Class::End {
            break;
        }
        steps.push(parser.statement()?);
    }
    if steps.len() == 1 {
        return Ok(steps.remove(0));
    }
    Ok(ExprText {
        form: Form::Block(steps),
        span: text.clone(),
    })
}

/// Whether text that is not dice is better read as rules.
pub fn reads_as_rules(text: &Span) -> bool {
    let mut words = text.text().split(|letter: char| !letter.is_alphanumeric());
    words.any(|word| WORDS_OF_RULES.contains(&word)) || question(text).is_ok()
}

impl RulesParser {
    /// What stands between brackets, or the dice whose number that is.
    pub(super) fn brackets(&mut self) -> Result<Form> {
        let start = self.peek().span.clone();
        let inner = self.enclosed("(", |parser, _| parser.expression())?;
        let next = self.peek();
        if next.class != Class::Dice || !self.touches(0) || !dice::starts_die(next.span.text()) {
            return Ok(inner.form);
        }
        match Handful::parse(&self.next(), DiceCount::Before) {
            Some(handful) => Ok(Form::Counted(Box::new(inner), Box::new(handful))),
            None => Dice::parse(&self.since(&start)).map(Form::Dice),
        }
    }

    /// Whether braces come next, with a word right after them.
    pub(super) fn sees_kept(&self) -> bool {
        let mut open = 0;
        for (ahead, token) in self.tokens[self.at..].iter().enumerate() {
            match token.span.text() {
                "{" => open += 1,
                "}" => open -= 1,
                _ => {}
            }
            if open <= 0 {
                let is_word = self.ahead(ahead + 1).class == Class::Word;
                return ahead > 0 && is_word && self.touches(ahead + 1);
            }
        }
        false
    }

    pub(super) fn kept(&mut self) -> Result<Form> {
        let start = self.peek().span.clone();
        let members = self.list("{", Self::expression)?;
        let word = self.next();
        if members.len() < 2 {
            return Dice::parse(&self.since(&start)).map(Form::Dice);
        }
        let selections = dice::selections(&word, members.len())?;
        Ok(Form::Kept(members, selections))
    }

    /// Whether a token so far ahead starts where the one before it ends.
    fn touches(&self, ahead: usize) -> bool {
        let before = &self.tokens[self.at + ahead - 1];
        before.span.range.end == self.ahead(ahead).span.range.start
    }
}
