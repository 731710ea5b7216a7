//! A piece of text, and a place in it.

use std::ops::Range;
use std::sync::Arc;

/// Text that a user wrote, with the name that they know it by.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Whether a line and column follow the name. A flag or a cell of a sheet has no use for them.
    pub has_lines: bool,
}

impl Source {
    pub fn file(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            has_lines: true,
        })
    }

    /// The first paragraph of the comment that it starts with, as one line. A line for editors, `#:schema`, is no part of it.
    pub fn opening_comment(&self) -> Option<String> {
        let lines = self
            .text
            .lines()
            .skip_while(|line| line.starts_with("#:") || line.is_empty());
        let comment = lines.map_while(|line| Some(line.strip_prefix('#')?.trim()));
        let paragraph: Vec<&str> = comment.take_while(|line| !line.is_empty()).collect();
        (!paragraph.is_empty()).then(|| paragraph.join(" "))
    }

    /// One line whose name says all there is to say of its place.
    pub fn line(name: impl Into<String>, text: impl Into<String>) -> Span {
        let source = Arc::new(Self {
            name: name.into(),
            text: text.into(),
            has_lines: false,
        });
        Span::new(&source, 0..source.text.len())
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        let start = source.text.floor_char_boundary(range.start);
        let end = source.text.ceil_char_boundary(range.end).max(start);
        Self {
            source: Arc::clone(source),
            range: start..end,
        }
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// From the start of this span to the end of another.
    pub fn to(&self, end: &Span) -> Self {
        Self::new(&self.source, self.range.start..end.range.end)
    }

    /// A part of this span, counted from its start.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self::new(
            &self.source,
            self.range.start + range.start..self.range.start + range.end,
        )
    }

    /// The span with the quotes that it stands between, if it does.
    pub(super) fn with_quotes(&self) -> Self {
        let text = &self.source.text;
        let Range { start, end } = self.range;
        let is_quoted = text[..start].ends_with('"') && text[end..].starts_with('"');
        if is_quoted {
            Self::new(&self.source, start - 1..end + 1)
        } else {
            self.clone()
        }
    }

    /// The span without the spaces and quotes around it.
    pub fn trimmed(&self) -> Self {
        let text = self.text().trim();
        let bare = ['"', '\'']
            .into_iter()
            .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
        let start =
            self.text().len() - self.text().trim_start().len() + usize::from(bare.is_some());
        self.part(start..start + bare.unwrap_or(text).len())
    }

    /// The line and the column, both counted from 1.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.range.start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (
            before.matches('\n').count() + 1,
            before[line_start..].chars().count() + 1,
        )
    }

    pub fn place(&self) -> String {
        if !self.source.has_lines {
            return self.source.name.clone();
        }
        let (line, column) = self.line_and_column();
        format!("{}:{line}:{column}", self.source.name)
    }
}

impl std::fmt::Debug for Span {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.place())
    }
}
