//! `PATH=VALUE` and `PATH+=AMOUNT`, as `--set`, `--vary` and a file's keys have them.

use super::number::whole;
use crate::dice::Bounds;
use crate::source::{Diagnostic, Result, Span, names};

#[derive(Clone, Debug)]
pub struct Assignment {
    /// The names between the dots.
    pub path: Vec<Span>,
    /// The labels between square brackets at the path's end.
    pub pattern: Option<Vec<Span>>,
    pub value: Span,
    pub kind: AssignmentKind,
    /// The path as it was written.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AssignmentKind {
    /// `=`
    Set,
    /// `+=`
    Add,
    /// `-=`
    Subtract,
}

impl AssignmentKind {
    /// What stands before the `=`.
    fn sign(self) -> &'static str {
        match self {
            Self::Set => "",
            Self::Add => "+",
            Self::Subtract => "-",
        }
    }
}

impl Assignment {
    pub fn parse(span: &Span) -> Result<Self> {
        let text = span.text();
        let Some(equals) = equals_sign(text) else {
            return Err(Diagnostic::new("this has no `=`")
                .at(span)
                .hint("write it like `units.patrol.count=4`"));
        };
        let kind = match text[..equals].chars().next_back() {
            Some('+') => AssignmentKind::Add,
            Some('-') => AssignmentKind::Subtract,
            _ => AssignmentKind::Set,
        };
        let path = span.part(0..equals - kind.sign().len());
        let value = span.part(equals + 1..text.len()).trimmed();
        let assignment = Self {
            kind,
            ..Self::new(&path, value)?
        };
        // A unit or a side may have curly quotes in its name.
        match &assignment.path[..] {
            [_, name, _] => {
                let start = name.range.start - span.range.start;
                let end = name.range.end - span.range.start;
                refuse_curly_quotes(&span.part(0..start))?;
                refuse_curly_quotes(&span.part(end..text.len()))?;
            }
            _ => refuse_curly_quotes(span)?,
        }
        Ok(assignment)
    }

    /// From a path with dots in it.
    pub fn new(path: &Span, value: Span) -> Result<Self> {
        let text = path.text().trim_end();
        let mut names = path.clone();
        let mut pattern = None;
        if let Some(open) = text.find('[') {
            if !text.ends_with(']') {
                return Err(Diagnostic::new("the labels of a cell end with `]`")
                    .at(path)
                    .hint("write it like `tables.NAME[row,column]`"));
            }
            names = path.part(0..open);
            pattern = Some(split(&path.part(open + 1..text.len() - 1), ','));
        }
        Ok(Self {
            path: split(&names, '.'),
            pattern,
            value,
            kind: AssignmentKind::Set,
            span: path.clone(),
        })
    }

    /// The labels after the name of a stat or a setting, whether between brackets or as the keys of a table.
    pub fn labels_of_input(&self) -> Vec<Span> {
        let keys = self.path.iter().skip(self.input_path().len());
        keys.chain(self.pattern.iter().flatten()).cloned().collect()
    }

    /// The path up to the name of a stat or a setting. Any other path is given whole.
    pub fn input_path(&self) -> &[Span] {
        let length = match names::key(self.path[0].text()).as_str() {
            "settings" => 2,
            "units" => 3,
            _ => self.path.len(),
        };
        self.path.get(..length).unwrap_or(&self.path)
    }

    /// Whether the value is an amount to add or to take away.
    pub fn is_relative(&self) -> bool {
        self.kind != AssignmentKind::Set
    }

    /// What a `+=` or a `-=` adds.
    pub fn amount(&self) -> Result<Option<i64>> {
        let amount = || whole(&self.value, "the amount", Bounds::ANY);
        Ok(match self.kind {
            AssignmentKind::Set => None,
            AssignmentKind::Add => Some(amount()?),
            AssignmentKind::Subtract => Some(-amount()?),
        })
    }

    /// The path, followed by `+` or `-` if the value is an amount.
    pub fn label(&self) -> String {
        format!("{}{}", self.span.text().trim(), self.kind.sign())
    }
}

/// The `=` that ends the path. A label may hold one too, as in `[<=1]`.
fn equals_sign(text: &str) -> Option<usize> {
    let first = text.find('=')?;
    let has_pattern = text[..first].contains('[');
    match closing(text).filter(|_| has_pattern) {
        Some(close) => Some(close + text[close..].find('=')?),
        None => Some(first),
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

/// The parts between the marks. A mark is part of a name that is between quotes, and a comma of one in brackets.
/// A quote or a bracket without its partner, as in `12" gun`, is a letter like any other.
pub fn split(span: &Span, mark: char) -> Vec<Span> {
    let text = span.text();
    let mut cuts = Vec::new();
    // For each open bracket, how many cuts come before it.
    let mut open = Vec::new();
    let mut quoted_until = quoted_length(text, mark);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if at < quoted_until => {}
            '{' | '(' if mark == ',' => open.push(cuts.len()),
            '}' | ')' => cuts.truncate(open.pop().unwrap_or(cuts.len())),
            _ if letter == mark => {
                cuts.push(at);
                quoted_until = at + 1 + quoted_length(&text[at + 1..], mark);
            }
            _ => {}
        }
    }
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut + 1));
    let ends = cuts.iter().copied().chain([text.len()]);
    starts
        .zip(ends)
        .map(|(start, end)| span.part(start..end).trimmed())
        .collect()
}

/// The length of the first part, if all of it is between quotes. Otherwise 0.
fn quoted_length(text: &str, mark: char) -> usize {
    let after_quotes = text
        .trim_start()
        .strip_prefix('"')
        .and_then(|inside| inside.split_once('"'))
        .map(|(_, after)| after.trim_start());
    match after_quotes {
        Some(after) if after.is_empty() || after.starts_with(mark) => text.len() - after.len(),
        _ => 0,
    }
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
    let is_apostrophe =
        |at: usize, quote: &str| "‘’".contains(quote) && !text[at + quote.len()..].contains('’');
    match text
        .match_indices(['“', '”', '‘', '’', '„'])
        .find(|(at, quote)| starts_value(*at) && !is_apostrophe(*at, quote))
    {
        Some((at, quote)) => Err(curly_quote(&span.part(at..at + quote.len()))),
        None => Ok(()),
    }
}

pub fn curly_quote(span: &Span) -> Diagnostic {
    let error = Diagnostic::new("these are curly quotes, which a word processor puts in").at(span);
    error.hint("type straight quotes (\") in their place")
}
