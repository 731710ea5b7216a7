//! `PATH=VALUE` and `PATH+=AMOUNT`, as `--set`, `--vary` and a file's keys have them.

use super::number::whole;
use crate::dice::Bounds;
use crate::source::{Diagnostic, Result, Span};

#[derive(Clone, Debug)]
pub struct Assignment {
    /// The names between the dots.
    pub path: Vec<Span>,
    /// The labels between square brackets at the path's end.
    pub pattern: Option<Vec<Span>>,
    pub value: Span,
    /// 1 for `+=`, and -1 for `-=`.
    pub sign: Option<i64>,
    /// The path as it was written.
    pub span: Span,
}

impl Assignment {
    pub fn parse(span: &Span) -> Result<Self> {
        let text = span.text();
        refuse_curly_quotes(span)?;
        // A label may hold an `=`, as in `[<=1]`.
        let skipped = text
            .find(['[', '='])
            .filter(|at| text[*at..].starts_with('['))
            .and_then(|_| closing(text))
            .unwrap_or(0);
        let Some(equals) = text[skipped..].find('=').map(|at| skipped + at) else {
            return Err(Diagnostic::new("this has no `=`")
                .at(span)
                .hint("write it like `units.patrol.count=4`"));
        };
        let sign = [('+', 1), ('-', -1)]
            .into_iter()
            .find(|(mark, _)| text[..equals].ends_with(*mark))
            .map(|(_, sign)| sign);
        let path = span.part(0..equals - usize::from(sign.is_some()));
        Ok(Self {
            sign,
            ..Self::new(&path, span.part(equals + 1..text.len()).trimmed())?
        })
    }

    /// From a path with dots in it.
    pub fn new(path: &Span, value: Span) -> Result<Self> {
        let (span, text) = (path.clone(), path.text().trim_end());
        let Some(open) = text.find('[') else {
            return Ok(Self {
                path: split(path, '.'),
                pattern: None,
                value,
                sign: None,
                span,
            });
        };
        if !text.ends_with(']') {
            return Err(Diagnostic::new("the labels of a cell end with `]`")
                .at(path)
                .hint("write it like `tables.NAME[row,column]`"));
        }
        let pattern = Some(split(&path.part(open + 1..text.len() - 1), ','));
        Ok(Self {
            path: split(&path.part(0..open), '.'),
            pattern,
            value,
            sign: None,
            span,
        })
    }

    /// What a `+=` or a `-=` adds.
    pub fn amount(&self) -> Result<Option<i64>> {
        self.sign
            .map(|sign| Ok(sign * whole(&self.value, "the amount", Bounds::ANY)?))
            .transpose()
    }

    /// The path, followed by `+` or `-` if the value is an amount.
    pub fn label(&self) -> String {
        format!(
            "{}{}",
            self.span.text().trim(),
            self.sign
                .map_or("", |sign| if sign > 0 { "+" } else { "-" })
        )
    }
}

/// The `]` that an `=` follows.
fn closing(text: &str) -> Option<usize> {
    let sets = |at: &usize| {
        text[at + 1..]
            .trim_start()
            .trim_start_matches(['+', '-'])
            .starts_with('=')
    };
    text.match_indices(']').map(|(at, _)| at).find(sets)
}

/// The parts between the marks that stand outside quotes and braces.
pub fn split(span: &Span, mark: char) -> Vec<Span> {
    let (mut parts, mut start, mut quoted, mut depth) = (Vec::new(), 0, false, 0);
    for (at, letter) in span.text().char_indices() {
        match letter {
            '"' => quoted = !quoted,
            '{' | '(' => depth += 1,
            '}' | ')' => depth -= 1,
            _ if letter == mark && !quoted && (depth <= 0 || mark == '.') => {
                parts.push(span.part(start..at).trimmed());
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(span.part(start..span.text().len()).trimmed());
    parts
}

/// Refuses the quotes that a word processor puts in where a value or a name starts.
pub fn refuse_curly_quotes(span: &Span) -> Result<()> {
    let text = span.text();
    let starts_value = |at: usize| {
        text[..at]
            .trim_end()
            .chars()
            .last()
            .is_none_or(|before| "=[.,{".contains(before))
    };
    match text
        .match_indices(['“', '”', '‘', '’', '„'])
        .find(|(at, _)| starts_value(*at))
    {
        Some((at, quote)) => Err(curly_quote(&span.part(at..at + quote.len()))),
        None => Ok(()),
    }
}

pub fn curly_quote(span: &Span) -> Diagnostic {
    let error = Diagnostic::new("these are curly quotes, which a word processor puts in").at(span);
    error.hint("type straight quotes (\") in their place")
}
