//! Tables in a Markdown page.

use std::ops::Range;

use super::{Address, Sheet};
use crate::source::{Diagnostic, Result};

const MOST_FOOTNOTES: usize = 100;

/// Tags and entities, with the text that each stands for.
const HTML: [(&str, &str); 21] = [
    ("<br>", " "),
    ("<br/>", " "),
    ("<br />", " "),
    ("<b>", ""),
    ("</b>", ""),
    ("<i>", ""),
    ("</i>", ""),
    ("<em>", ""),
    ("</em>", ""),
    ("<strong>", ""),
    ("</strong>", ""),
    ("&nbsp;", " "),
    ("&ndash;", "-"),
    ("&mdash;", "-"),
    ("&minus;", "-"),
    ("&times;", "×"),
    ("&le;", "≤"),
    ("&ge;", "≥"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&amp;", "&"),
];

pub(super) fn read(text: &str, heading: Option<&str>, table: &str, sheet: &mut Sheet) -> Result<()> {
    let lines: Vec<&str> = text.lines().collect();
    let (headings, tables): (Vec<String>, Vec<Range<usize>>) = tables(&lines).into_iter().unzip();
    if tables.is_empty() {
        let error = Diagnostic::new("this page has no table");
        return Err(error.hint("a table has `|` between its cells, and a line like `|---|---|` under its first row"));
    }
    let chosen = super::choose("heading", &headings, heading, table)?;
    sheet.in_markdown = true;
    let after = lines[tables[chosen].end..].iter().take_while(|line| !line.starts_with('#'));
    sheet.footnotes = after.take(MOST_FOOTNOTES).map(|line| unmarked(line)).collect();
    for row in tables[chosen].clone().filter(|row| !is_rule(lines[*row]) && !is_comment(lines[*row])) {
        for (column, cell) in (0..).zip(cells(lines[row])) {
            sheet.put(Address { row: row as u32, column }, &unmarked(&lines[row][cell]), None)?;
        }
    }
    Ok(())
}

/// The lines of each table, with the heading above it. Tables in code blocks and comments are not tables.
fn tables(lines: &[&str]) -> Vec<(String, Range<usize>)> {
    let (mut found, mut heading, mut at) = (Vec::new(), String::new(), 0);
    while let Some(line) = lines.get(at).map(|line| line.trim()) {
        let next = lines.get(at + 1).map_or("", |line| line.trim());
        let until = |from: usize, ends: &dyn Fn(&str) -> bool| {
            (from..lines.len()).find(|at| ends(lines[*at])).unwrap_or(lines.len())
        };
        if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence)) {
            at = until(at + 1, &|line| line.trim().starts_with(fence));
        } else if line.starts_with("<!--") {
            at = until(at, &|line| line.contains("-->"));
        } else if line.contains('|') && is_rule(next) {
            let end = end_of_table(lines, at);
            found.push((heading.clone(), at..end));
            at = end - 1;
        } else if line.starts_with('#') {
            heading = unmarked(line.split("{#").next().unwrap_or(line).trim_matches('#'));
        } else if !line.is_empty() && next.len() > 2 && next.trim_matches(['=', '-']).is_empty() {
            heading = unmarked(line);
        }
        at += 1;
    }
    found
}

/// Rows that follow blank lines or a comment belong to the table, unless they start another.
fn end_of_table(lines: &[&str], start: usize) -> usize {
    let is_row = |at: usize| lines.get(at).is_some_and(|line| line.contains('|') && !is_comment(line));
    let mut end = start + 2;
    while let Some(next) = (end..lines.len()).find(|at| !lines[*at].trim().is_empty() && !is_comment(lines[*at])) {
        let starts_another = lines.get(next + 1).is_some_and(|line| is_rule(line));
        if !is_row(next) || (next > end && (starts_another || !lines[next].trim().starts_with('|'))) {
            break;
        }
        end = next + 1;
    }
    end
}

fn is_comment(line: &str) -> bool {
    line.trim().starts_with("<!--") && line.trim().ends_with("-->")
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.trim_matches(['|', '-', ':', ' ', '\t', '>']).is_empty()
}

/// Where each cell of a row is.
pub(super) fn cells(line: &str) -> Vec<Range<usize>> {
    let bars = line.match_indices('|').map(|(at, _)| at).filter(|at| !line[..*at].ends_with('\\'));
    let mut start = 0;
    let mut cells: Vec<_> = bars.chain([line.len()]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect();
    if line[cells[0].clone()].trim_matches([' ', '\t', '>']).is_empty() {
        cells.remove(0);
    }
    cells
}

/// The text without its emphasis or escapes. The `*` of `19*13` is neither.
fn unmarked(text: &str) -> String {
    let mut text = text.trim();
    // A footnote's mark, as in `14[^1]`, and a link, as in `[Prone](#prone)`.
    text = text.strip_suffix(']').and_then(|rest| rest.rsplit_once("[^")).map_or(text, |(bare, _)| bare.trim());
    while let Some(inner) = ["*", "_", "`"].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark)) {
        text = inner.trim();
    }
    text = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(')')?.split_once("](")).map_or(text, |it| it.0);
    HTML.into_iter().fold(text.replace('\\', ""), |text, (tag, plain)| text.replace(tag, plain))
}
