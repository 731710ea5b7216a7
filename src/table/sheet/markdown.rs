//! Tables in a Markdown page.

use std::ops::Range;

use super::{Address, Sheet};
use crate::source::{Diagnostic, Result};

pub(super) fn read(text: &str, heading: Option<&str>, table: &str, sheet: &mut Sheet) -> Result<()> {
    let lines: Vec<&str> = text.lines().collect();
    let (headings, tables): (Vec<String>, Vec<Range<usize>>) = tables(&lines).into_iter().unzip();
    if tables.is_empty() {
        let error = Diagnostic::new("this page has no table");
        return Err(error.hint("a table has `|` between its cells, and a line like `|---|---|` under its first row"));
    }
    let chosen = super::choose("heading", &headings, heading, table)?;
    sheet.in_markdown = true;
    for row in tables[chosen].clone().filter(|row| !is_rule(lines[*row])) {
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
            let end = until(at, &|line| !line.contains('|'));
            found.push((heading.clone(), at..end));
            at = end - 1;
        } else if line.starts_with('#') {
            heading = unmarked(line.trim_matches('#'));
        } else if !line.is_empty() && next.len() > 2 && next.trim_matches(['=', '-']).is_empty() {
            heading = unmarked(line);
        }
        at += 1;
    }
    found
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
    while let Some(inner) = ["*", "_", "`"].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark)) {
        text = inner.trim();
    }
    let entities = [("&nbsp;", " "), ("<br>", " "), ("&ndash;", "-"), ("&mdash;", "-"), ("&lt;", "<"), ("&gt;", ">")];
    entities.into_iter().fold(text.replace('\\', ""), |text, (entity, plain)| text.replace(entity, plain))
}
