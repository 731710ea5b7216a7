//! Text becomes words, numbers, dice and signs.

use crate::dice::{self, DiceCount};
use crate::source::{Diagnostic, Result, Span, limits, names};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Word,
    Number,
    Dice,
    Quoted,
    Sign,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub class: Class,
    pub span: Span,
    pub starts_line: bool,
}

const SIGNS: [&str; 33] = [
    "->", "=>", "..", "+=", "-=", "*=", "/=", "<=", ">=", "==", "!=", "≤", "≥", "≠", "<", ">", "=",
    "+", "-", "*", "/", "%", "(", ")", "[", "]", "{", "}", ",", ":", ".", ";", "×",
];

/// Signs from other languages and from word processors, with what to write.
const FOREIGN_SIGNS: [(&str, &str); 6] = [
    ("++", "write `+= 1`"),
    ("/*", "start each line of a comment with `#`"),
    ("<>", "write `!=`"),
    ("→", "write `->`"),
    ("⇒", "write `=>`"),
    ("…", "write `..`"),
];

pub fn tokens(span: &Span) -> Result<Vec<Token>> {
    let text = span.text();
    let mut tokens = Vec::new();
    let mut at = 0;
    let mut starts_line = true;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if first.is_whitespace() || names::is_invisible(first) {
            starts_line |= first == '\n';
            at += first.len_utf8();
        } else if first == '#' || rest.starts_with("//") {
            at += rest.find('\n').unwrap_or(rest.len());
        } else {
            let (class, length) = token(&span.part(at..text.len()), first)?;
            tokens.push(Token {
                class,
                span: span.part(at..at + length),
                starts_line,
            });
            limits::WORDS
                .check(tokens.len())
                .map_err(|error| error.at(&span.part(at..at + length)))?;
            at += length;
            starts_line = false;
        }
    }
    let end = tokens.last().map_or(span.part(0..0), |last| {
        Span::new(&span.source, last.span.range.end..last.span.range.end)
    });
    tokens.push(Token {
        class: Class::End,
        span: end,
        starts_line: true,
    });
    Ok(tokens)
}

/// The token at the start of `rest`, and its length.
fn token(rest: &Span, first: char) -> Result<(Class, usize)> {
    let text = rest.text();
    let word = text
        .find(|letter| !is_in_word(letter))
        .unwrap_or(text.len());
    // `d20_bonus` is a name.
    if dice::starts_roll(text) && !text[..word].contains('_') {
        let follows_bracket = rest.source.text[..rest.range.start].ends_with(')');
        let count = if follows_bracket && dice::starts_die(text) {
            DiceCount::Before
        } else {
            DiceCount::Within
        };
        return Ok((Class::Dice, dice::roll_length(rest, count)?));
    }
    if first.is_ascii_digit() {
        let after = &text[word..];
        if after
            .strip_prefix('.')
            .is_some_and(|decimals| decimals.starts_with(|c: char| c.is_ascii_digit()))
        {
            let error = Diagnostic::new("rules count in whole numbers").at(&rest.part(0..word + 2));
            return Err(error.hint("multiply first and divide last, as in `damage * 3 / 2`"));
        }
        return Ok((Class::Number, word));
    }
    if word > 0 {
        return Ok((Class::Word, word));
    }
    if first == '"' {
        return quoted_length(rest).map(|length| (Class::Quoted, length));
    }
    if let Some((sign, fix)) = FOREIGN_SIGNS
        .iter()
        .find(|(sign, _)| text.starts_with(sign))
    {
        return Err(Diagnostic::new(format!("`{sign}` has no meaning in rules"))
            .at(&rest.part(0..sign.len()))
            .hint(*fix));
    }
    match SIGNS.iter().find(|sign| text.starts_with(**sign)) {
        Some(sign) => Ok((Class::Sign, sign.len())),
        None => Err(stray(first).at(&rest.part(0..first.len_utf8()))),
    }
}

/// The length of the text that starts `rest`, with both its quotes.
fn quoted_length(rest: &Span) -> Result<usize> {
    let text = rest.text();
    let end = text[1..].find(['"', '\n']).map_or(text.len(), |at| at + 1);
    if text[end..].starts_with('"') {
        return Ok(end + 1);
    }
    match text[..end].find('”') {
        Some(at) => Err(stray('”').at(&rest.part(at..at + '”'.len_utf8()))),
        None => Err(Diagnostic::new("this text has no closing quote")
            .at(&rest.part(0..1))
            .hint("end it with `\"`")),
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric()
        || letter == '_'
        || unicode_normalization::char::is_combining_mark(letter)
}

fn stray(letter: char) -> Diagnostic {
    if "“”„‘’«»".contains(letter) {
        return Diagnostic::new("this is a curly quote").hint("type a straight `\"` in its place");
    }
    Diagnostic::new(format!("`{letter}` has no meaning in rules")).hint(match letter {
        '\'' => "put text between double quotes",
        '&' => "write `and`",
        '|' => "write `or`",
        '!' => "write `not`",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "type a plain `-` in its place",
        _ => "remove it, or start a comment with `#`",
    })
}
