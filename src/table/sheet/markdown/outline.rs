//! The headings of a page, and the parts of it that hold no table of the game.

use std::collections::BTreeMap;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::inline;

pub(super) struct Outline {
    /// The page with spaces in place of its comments and fenced code. Every other byte is where it was.
    pub text: String,
    /// Each heading, by the line that it ends on.
    pub headings: BTreeMap<usize, String>,
}

impl Outline {
    pub fn of(page: &str) -> Self {
        let line_ends: Vec<usize> = page.match_indices('\n').map(|(at, _)| at).collect();
        let mut left_out = Vec::new();
        let mut headings = Vec::new();
        for (event, range) in Parser::new(page).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => left_out.push(range),
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => left_out.extend(comments(page, range)),
                Event::Start(Tag::Heading { .. }) => headings.push(range),
                _ => {}
            }
        }
        let text = blanked(page, left_out);
        let line_of = |range: &Range<usize>| line_ends.partition_point(|end| end + 1 < range.end);
        let headings = headings.iter().filter_map(|range| Some((line_of(range), heading(&text[range.clone()])?)));
        Self { headings: headings.collect(), text }
    }
}

/// The comments within some HTML.
fn comments(page: &str, html: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut from = html.start;
    while let Some(start) = page.get(from..html.end).and_then(|rest| rest.find("<!--")).map(|at| from + at) {
        from = page[start..html.end].find("-->").map_or(html.end, |at| start + at + "-->".len());
        found.push(start..from);
    }
    found
}

fn blanked(page: &str, ranges: Vec<Range<usize>>) -> String {
    let mut bytes = page.as_bytes().to_vec();
    for range in ranges {
        for byte in bytes[range].iter_mut().filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The words of `## Damage {#id}`, or of the line over a row of `-` or `=`, unless that is the last row of a table.
fn heading(source: &str) -> Option<String> {
    match source.lines().rev().nth(1) {
        Some(underlined) if underlined.trim().starts_with('|') => None,
        Some(underlined) => Some(inline::content(underlined).text),
        None => Some(after_hashes(source)),
    }
}

pub(super) fn after_hashes(line: &str) -> String {
    inline::content(line.split("{#").next().unwrap_or(line).trim().trim_matches('#')).text
}
