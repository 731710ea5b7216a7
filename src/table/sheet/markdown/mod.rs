//! Tables in a Markdown page.
//!
//! pulldown-cmark reads the page and the text of each cell, but the rows are split here. Strict Markdown ends a table at
//! a blank line, drops the cells of a row that is too long, and sees no table where the line under the header is a cell
//! short. Each of those would lose a designer's numbers without a word.

mod inline;
mod outline;
mod patch;

use std::ops::Range;

use self::outline::Outline;
pub(super) use self::patch::patched;
use super::address::Address;
use super::grid::Sheet;
use super::title::{self, Title};
use crate::source::{Diagnostic, Result};

const MOST_FOOTNOTES: usize = 100;
/// A longer line is prose.
const LONGEST_CAPTION: usize = 100;

pub(super) struct Page {
    /// Without comments or fenced code.
    text: String,
    tables: Vec<PageTable>,
}

struct PageTable {
    title: Title,
    lines: Range<usize>,
}

impl Page {
    pub fn parse(text: &str) -> Self {
        let outline = Outline::of(text);
        Self {
            tables: tables(&outline),
            text: outline.text,
        }
    }

    pub fn titles(&self) -> Vec<Title> {
        self.tables
            .iter()
            .map(|table| table.title.clone())
            .collect()
    }

    pub fn read(&self, name: String, heading: Option<&str>, table: &str) -> Result<Sheet> {
        if self.tables.is_empty() {
            let error = Diagnostic::new("this page has no table");
            return Err(
                error.hint("a table has `|` between its cells, and a line like `|---|---|` under its first row")
            );
        }
        let chosen = &self.tables[title::choose("heading", &self.titles(), heading, table)?];
        let lines: Vec<&str> = self.text.lines().collect();
        let mut sheet = Sheet::named(name);
        sheet.in_markdown = true;
        let after = lines[chosen.lines.end..]
            .iter()
            .take_while(|line| !line.starts_with('#'));
        sheet.footnotes = after
            .take(MOST_FOOTNOTES)
            .map(|line| inline::content(line).text)
            .collect();
        for row in chosen.lines.clone().filter(|row| !is_rule(lines[*row])) {
            for (column, cell) in (0..).zip(cells(lines[row])) {
                sheet.put_content(
                    Address {
                        row: row as u32,
                        column,
                    },
                    &inline::content(&lines[row][cell]),
                )?;
            }
        }
        Ok(sheet)
    }
}

fn tables(outline: &Outline) -> Vec<PageTable> {
    let lines: Vec<&str> = outline.text.lines().collect();
    let mut found = Vec::new();
    let mut title = Title::default();
    let mut heading_has_a_table = false;
    // A short line by itself, with nothing after it so far.
    let mut lone_line = None;
    let mut at = 0;
    while let Some(line) = lines
        .get(at)
        .map(|line| line.trim_start_matches([' ', '\t', '>']).trim())
    {
        if line.contains('|') && lines.get(at + 1).is_some_and(|next| is_rule(next.trim())) {
            let end = end_of_table(&lines, at);
            let caption = title.caption.take().or(lone_line.take().map(caption));
            found.push(PageTable {
                title: Title {
                    caption,
                    ..title.clone()
                },
                lines: at..end,
            });
            heading_has_a_table = true;
            at = end;
            continue;
        }
        // `#Damage` is a heading that lacks its space, or else a tag under the true heading.
        let is_loose_heading = line.starts_with('#') && !line.contains(" #");
        let heading = outline.headings.get(&at).cloned();
        let heading = heading.or_else(|| {
            (is_loose_heading && heading_has_a_table).then(|| outline::after_hashes(line))
        });
        if let Some(name) = heading {
            title = Title {
                name,
                ..Title::default()
            };
            heading_has_a_table = false;
            lone_line = None;
        } else if is_loose_heading {
            title.caption = Some(outline::after_hashes(line));
        } else if is_emphasised(line) {
            title.caption = Some(caption(line));
        } else if !line.is_empty() {
            let starts_a_paragraph = at == 0
                || lines[at - 1].trim().is_empty()
                || outline.headings.contains_key(&(at - 1));
            let is_a_name =
                line.len() <= LONGEST_CAPTION && !line.ends_with('.') && !line.starts_with('#');
            lone_line = Some(line).filter(|_| {
                starts_a_paragraph && is_a_name && line.contains(char::is_alphanumeric)
            });
        }
        at += 1;
    }
    found
}

/// Whether all of a line is in bold or in italics.
fn is_emphasised(line: &str) -> bool {
    let line = line.trim_end_matches([':', '.']);
    let is_between = |(open, close): (&str, &str)| {
        let inner = line
            .strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close));
        inner.is_some_and(|inner| !inner.starts_with(' ') && inner.contains(char::is_alphanumeric))
    };
    let marks = [
        ("*", "*"),
        ("_", "_"),
        ("<b>", "</b>"),
        ("<strong>", "</strong>"),
    ];
    line.len() <= LONGEST_CAPTION && marks.into_iter().any(is_between)
}

fn caption(line: &str) -> String {
    let text = inline::content(line).text;
    text.strip_prefix("Table:")
        .unwrap_or(&text)
        .trim_matches([':', '.', ' '])
        .to_owned()
}

/// Rows that follow blank lines or a comment belong to the table, unless they start another.
fn end_of_table(lines: &[&str], start: usize) -> usize {
    let mut end = start + 2;
    while let Some(next) = (end..lines.len()).find(|at| !lines[*at].trim().is_empty()) {
        let starts_another = lines.get(next + 1).is_some_and(|line| is_rule(line));
        let follows_a_gap = next > end;
        if !lines[next].contains('|')
            || (follows_a_gap && (starts_another || !lines[next].trim().starts_with('|')))
        {
            break;
        }
        end = next + 1;
    }
    end
}

fn is_rule(line: &str) -> bool {
    line.contains('|')
        && line.contains('-')
        && line
            .trim_matches(['|', '-', ':', ' ', '\t', '>'])
            .is_empty()
}

/// Where each cell of a row is.
fn cells(line: &str) -> Vec<Range<usize>> {
    let bars = line
        .match_indices('|')
        .map(|(at, _)| at)
        .filter(|at| !line[..*at].ends_with('\\'));
    let mut start = 0;
    let mut cells: Vec<_> = bars
        .chain([line.len()])
        .map(|end| std::mem::replace(&mut start, end + 1)..end)
        .collect();
    if line[cells[0].clone()]
        .trim_matches([' ', '\t', '>'])
        .is_empty()
    {
        cells.remove(0);
    }
    cells
}
