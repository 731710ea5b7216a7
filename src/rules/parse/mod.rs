//! Tokens become a syntax tree, by recursive descent. This file has the steps that every part of the grammar uses.
//!
//! Each other file starts with its part of the grammar. There `x?` is optional, `x*` is any number of `x`, `x,+` is one
//! or more with commas between them, and `x,*` may also be none. Between braces, `;` or a line end does for a comma.
//!
//! ```text
//! file  = (("include" QUOTED | declaration) end)*
//! end   = ";" | a line end
//! name  = WORD, unless it is reserved
//! label = name | QUOTED
//! ```

mod declaration;
mod dice;
mod expression;
mod measure;
mod query;
mod statement;
mod table;

pub use self::dice::{question, reads_as_rules};
use super::lex::{self, Class, Token};
use super::syntax::{ExprText, Form, RulesText};
use crate::source::{Diagnostic, Result, Span, limits};

pub fn expression(text: &Span) -> Result<ExprText> {
    let mut parser = RulesParser::new(text)?;
    let node = parser.expression()?;
    if parser.peek().class == Class::End {
        Ok(node)
    } else {
        Err(parser.expected("the end"))
    }
}

/// Words that always have their own meaning. A label that is one of them goes between quotes.
const RESERVED: [&str; 22] = [
    "and", "as", "by", "else", "false", "for", "if", "in", "is", "let", "match", "nobody", "not",
    "or", "repeat", "require", "return", "skip", "stop", "true", "where", "while",
];

pub struct RulesParser {
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    /// How deep the tree is here, counting each link of a chain such as `a + b + c`.
    depth: usize,
    /// Between brackets a line end means nothing.
    in_brackets: bool,
}

impl RulesParser {
    pub fn new(text: &Span) -> Result<Self> {
        Ok(Self {
            tokens: lex::tokens(text)?,
            at: 0,
            nesting: 0,
            depth: 0,
            in_brackets: false,
        })
    }

    pub fn words(&self) -> usize {
        self.tokens.len() - 1
    }

    /// Adds declarations to `file`, up to the end or to the next `include`, whose path it gives.
    pub fn declarations_up_to_include(&mut self, file: &mut RulesText) -> Result<Option<Span>> {
        while self.peek().class != Class::End {
            let path = self.after("include", |parser| parser.quoted("a file's name"))?;
            if path.is_none() {
                self.declaration(file)?;
            }
            self.end_of_line()?;
            if path.is_some() {
                return Ok(path);
            }
        }
        Ok(None)
    }

    fn peek(&self) -> &Token {
        self.ahead(0)
    }

    fn ahead(&self, by: usize) -> &Token {
        &self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    fn next(&mut self) -> Span {
        let span = self.peek().span.clone();
        self.at += usize::from(self.peek().class != Class::End);
        span
    }

    fn sees(&self, text: &str) -> bool {
        self.peek().span.text() == text
    }

    /// Whether the next token is `text`, and cannot be the start of a new line's statement.
    fn continues_with(&self, text: &str) -> bool {
        self.sees(text) && (self.in_brackets || !self.peek().starts_line)
    }

    fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        self.at += usize::from(seen);
        seen
    }

    fn eat_on_line(&mut self, text: &str) -> bool {
        self.continues_with(text) && self.eat(text)
    }

    /// The item after `text`, if `text` comes next.
    fn after<T>(
        &mut self,
        text: &str,
        item: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.eat(text) {
            item(self).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Takes an `else`, unless it starts the last line of a `match`.
    fn eat_else(&mut self) -> bool {
        self.ahead(1).span.text() != "=>" && self.eat("else")
    }

    fn expect(&mut self, text: &str) -> Result<Span> {
        if self.sees(text) {
            Ok(self.next())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = self.peek();
        let seen = if found.class == Class::End {
            "the end".to_owned()
        } else {
            format!("`{}`", found.span.text())
        };
        let error = Diagnostic::new(format!("expected {what}, but found {seen}"));
        if let Some(sign) = self.tokens[..self.at]
            .last()
            .filter(|last| last.span.text() == "%")
        {
            return error
                .at(&sign.span)
                .hint("`%` gives a remainder; write a percentage without it, as in `d100 <= 50`");
        }
        match self.at.checked_sub(1).filter(|_| found.starts_line) {
            Some(last) => error
                .at(&self.tokens[last].span)
                .hint(format!("add {what} after this")),
            None if self.sees("=") => error
                .at(&found.span)
                .hint("`=` sets a value; to compare, write `==`"),
            None => error.at(&found.span).hint(format!("write {what} here")),
        }
    }

    fn end_of_line(&mut self) -> Result<()> {
        let ended = self.eat(";") || self.peek().starts_line || self.sees("}");
        if ended {
            return Ok(());
        }
        let error = self.expected("the end of the line");
        let last = &self.tokens[self.at.saturating_sub(1)];
        let word = last.span.text().to_lowercase();
        Err(match self.peek().span.text() {
            "=" => error,
            "elif" | "elseif" | "elsif" => error.hint("write `else if`"),
            dice if last.class == Class::Number
                && dice.starts_with(['d', 'D'])
                && self.peek().class == Class::Dice =>
            {
                error.hint(format!("write `{word}{dice}`, without the space"))
            }
            _ if word != last.span.text() && RESERVED.contains(&word.as_str()) => error
                .moved_to(&last.span)
                .hint(format!("write `{word}`, in lower case")),
            _ => error.hint("start a new line here, or add the sign that is missing"),
        })
    }

    fn name(&mut self) -> Result<Span> {
        let Token { class, span, .. } = self.peek();
        match class {
            Class::Word if RESERVED.contains(&span.text()) => {
                let error =
                    Diagnostic::new(format!("`{}` has its own meaning in rules", span.text()))
                        .at(span);
                Err(error.hint("choose another name, or put a label between quotes"))
            }
            Class::Word => Ok(self.next()),
            Class::Dice
                if !span
                    .text()
                    .starts_with(|letter: char| letter.is_ascii_digit()) =>
            {
                Err(self
                    .expected("a name")
                    .hint("this reads as dice; choose another name, such as `d6_roll`"))
            }
            _ => Err(self.expected("a name")),
        }
    }

    /// The text between quotes.
    fn quoted(&mut self, what: &str) -> Result<Span> {
        if self.peek().class != Class::Quoted {
            return Err(self.expected(&format!("{what} between quotes")));
        }
        let span = self.next();
        Ok(span.part(1..span.text().len() - 1))
    }

    fn label(&mut self) -> Result<Span> {
        let Token { class, span, .. } = self.peek();
        let reading = match class {
            Class::Quoted => return self.quoted("a label"),
            Class::Dice => "dice",
            Class::Number => "a number",
            Class::Word | Class::Sign | Class::End => return self.name(),
        };
        let text = span.text();
        Err(Diagnostic::new(format!(
            "`{text}` reads as {reading}, where a label is needed"
        ))
        .at(span)
        .hint(format!("put it between quotes: `\"{text}\"`")))
    }

    fn labels(&mut self) -> Result<Vec<Span>> {
        self.several(Self::label)
    }

    /// One item or more, with commas between them.
    fn several<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Items up to a closing bracket, with commas between them. Between braces, a `;` or a line end will do too.
    fn list<T>(
        &mut self,
        open: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.enclosed(open, |parser, close| {
            let mut items = Vec::new();
            while !parser.sees(close) && parser.peek().class != Class::End {
                items.push(item(parser)?);
                let has_more = parser.eat(",")
                    || (close == "}" && (parser.eat(";") || parser.peek().starts_line));
                if !has_more {
                    break;
                }
            }
            Ok(items)
        })
    }

    fn enclosed<T>(
        &mut self,
        open: &str,
        inside: impl FnOnce(&mut Self, &str) -> Result<T>,
    ) -> Result<T> {
        let close = match open {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let opening = self.expect(open)?;
        let outside = std::mem::replace(&mut self.in_brackets, open != "{");
        let content = self.nested(|parser| inside(parser, close))?;
        self.in_brackets = outside;
        if self.peek().class == Class::End {
            return Err(Diagnostic::new(format!("this `{open}` is never closed"))
                .at(&opening)
                .hint(format!("add `{close}`")));
        }
        self.expect(close)?;
        Ok(content)
    }

    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting += 1;
        limits::NESTING
            .check(self.nesting)
            .map_err(|error| error.at(&self.peek().span))?;
        let content = inside(self);
        self.nesting -= 1;
        content
    }

    /// Counts a link of a chain. The count starts again with each line of the file's top or of a block.
    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        limits::DEPTH.check(self.depth).map_err(|error| {
            error
                .at(&self.peek().span)
                .hint("split it into several lines")
        })
    }

    /// From `start` to the last token read.
    fn since(&self, start: &Span) -> Span {
        start.to(&self.tokens[self.at.saturating_sub(1)].span)
    }

    fn node(&self, start: &Span, form: Form) -> ExprText {
        let span = self.since(start);
        ExprText { form, span }
    }
}
