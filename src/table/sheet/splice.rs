//! Replacing parts of a text, and keeping every other byte.

use std::ops::Range;

/// Replacements that do not overlap. Those at one place are made in the order in which they were added.
#[derive(Default)]
pub(super) struct Splices(Vec<(Range<usize>, String)>);

impl Splices {
    pub fn replace(&mut self, range: Range<usize>, text: String) {
        self.0.push((range, text));
    }

    pub fn insert(&mut self, at: usize, text: String) {
        self.replace(at..at, text);
    }

    /// The part of the text that holds all the replacements, with them made.
    pub fn apply_within(mut self, text: &str, part: Range<usize>) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let mut spliced = String::with_capacity(part.len());
        let mut copied = part.start;
        for (range, new) in &self.0 {
            spliced += &text[copied..range.start];
            spliced += new;
            copied = range.end;
        }
        spliced + &text[copied..part.end]
    }

    pub fn apply(self, text: &str) -> String {
        self.apply_within(text, 0..text.len())
    }
}

/// The part of a range that is left without the spaces at its ends. Of nothing but spaces, that is after the first.
pub(super) fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let part = &text[range.clone()];
    if part.trim().is_empty() {
        let middle = range.start + usize::from(part.starts_with(' '));
        return middle..middle;
    }
    let start = range.end - part.trim_start().len();
    start..start + part.trim().len()
}
