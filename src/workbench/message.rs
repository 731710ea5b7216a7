//! A mistake or a warning in parts, so that the page can show it at its place.

use serde::Serialize;

use crate::source::{Diagnostic, printable};

/// More than a page has room for.
const MOST_SHOWN: usize = 50;

#[derive(Serialize)]
pub struct Message {
    text: String,
    place: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    hint: Option<String>,
    notes: Vec<String>,
}

impl Message {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        let span = diagnostic.span();
        let in_a_file = span.filter(|span| span.source.has_lines);
        Self {
            text: printable(diagnostic.message()),
            place: span.map(|span| printable(&span.place())),
            file: in_a_file.map(|span| span.source.name.clone()),
            line: in_a_file.map(|span| span.line_and_column().0),
            hint: diagnostic.fix().map(printable),
            notes: diagnostic.notes().map(printable).collect(),
        }
    }

    /// Each of these, and each further mistake that came with one.
    pub fn all<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Self> {
        let each = diagnostics
            .into_iter()
            .flat_map(|it| it.clone().into_each());
        each.take(MOST_SHOWN).map(|it| Self::of(&it)).collect()
    }
}
