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
        let mut comments = Enclosed::new(page, "<!--", "-->");
        // Markdown sees no fence that is indented, or right under a tag such as `<div>`.
        let mut stray_fences = Enclosed::new(page, "```", "```");
        for (event, range) in Parser::new(page).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(_) | Tag::Heading { .. })
                    if range.start < comments.read_to => {}
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => left_out.push(range),
                Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => {
                    left_out.extend(stray_fences.starting_in(range.clone()));
                    left_out.extend(comments.starting_in(range));
                }
                Event::InlineHtml(_) => left_out.extend(comments.starting_in(range)),
                Event::Start(Tag::Heading { .. }) => headings.push(range),
                _ => {}
            }
        }
        let text = blanked(page, left_out);
        let line_of = |range: &Range<usize>| line_ends.partition_point(|end| end + 1 < range.end);
        let headings = headings
            .iter()
            .filter_map(|range| Some((line_of(range), heading(&text[range.clone()])?)));
        Self {
            headings: headings.collect(),
            text,
        }
    }
}

/// Finds what stands between two marks, from the top of a page down. It may run on past the block that it starts in.
struct Enclosed<'a> {
    page: &'a str,
    open: &'static str,
    close: &'static str,
    last_close: Option<usize>,
    read_to: usize,
}

impl<'a> Enclosed<'a> {
    fn new(page: &'a str, open: &'static str, close: &'static str) -> Self {
        Self {
            page,
            open,
            close,
            last_close: page.rfind(close),
            read_to: 0,
        }
    }

    fn starting_in(&mut self, block: Range<usize>) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        loop {
            let from = self.read_to.max(block.start);
            let Some(offset) = self
                .page
                .get(from..block.end)
                .and_then(|rest| rest.find(self.open))
            else {
                return found;
            };
            let inside = from + offset + self.open.len();
            let length = self
                .last_close
                .filter(|last| *last >= inside)
                .and_then(|_| self.page[inside..].find(self.close));
            self.read_to = length.map_or(block.end, |length| inside + length + self.close.len());
            found.push(from + offset..self.read_to);
        }
    }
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
    inline::content(
        line.split("{#")
            .next()
            .unwrap_or(line)
            .trim()
            .trim_matches('#'),
    )
    .text
}
