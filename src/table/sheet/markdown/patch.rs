//! Changing cells of a Markdown page, with their emphasis and the width of their columns kept.

use std::ops::Range;

use super::outline::Outline;
use super::{cells, inline, is_rule};
use crate::source::{Result, limits, names};
use crate::table::sheet::rewrite::{NewRow, NewRows, no_such_cell};
use crate::table::sheet::splice::{Splices, trimmed};

pub(in crate::table::sheet) fn patched(page: &str, rows: &NewRows) -> Result<String> {
    let outline = Outline::of(page);
    let bare_lines: Vec<&str> = outline.text.lines().collect();
    let mut lines: Vec<String> = page.split_inclusive('\n').map(str::to_owned).collect();
    for (&row, new) in rows {
        let bare = bare_lines.get(row as usize);
        let bare = bare.filter(|line| line.contains('|') && !is_rule(line));
        let bare =
            bare.ok_or_else(|| no_such_cell(row, new.keys().next().copied().unwrap_or(0)))?;
        let line = &mut lines[row as usize];
        *line = patched_line(line, bare.trim_end(), new)?;
    }
    Ok(lines.concat())
}

/// `bare` is the line with spaces in place of its comments.
fn patched_line(line: &str, bare: &str, new: &NewRow) -> Result<String> {
    let mut cells = cells(bare);
    let is_closed = cells.pop_if(|last| last.start == last.end).is_some();
    let mut splices = Splices::default();
    let mut width = cells.len();
    for (&column, text) in new {
        if let Some(cell) = cells.get(column as usize) {
            let value = trimmed(bare, cell.clone());
            replace_in_cell(line, cell, value, text, &mut splices);
            continue;
        }
        limits::COLUMNS.check(column)?;
        let blanks = " |".repeat(column as usize - width);
        let added = match is_closed {
            true => format!("{blanks} {} |", escaped(text)),
            false => format!("{blanks} | {}", escaped(text)),
        };
        splices.insert(bare.len(), added);
        width = column as usize + 1;
    }
    Ok(splices.apply(line))
}

/// The spaces on the wider side of the value give or take the room that it needs.
fn replace_in_cell(
    line: &str,
    cell: &Range<usize>,
    value: Range<usize>,
    text: &str,
    splices: &mut Splices,
) {
    let spaces_before = line[cell.start..value.start]
        .bytes()
        .rev()
        .take_while(|it| *it == b' ')
        .count();
    let spaces_after = line[value.end..cell.end]
        .bytes()
        .take_while(|it| *it == b' ')
        .count();
    let source = source_like(&line[value.clone()], text);
    let old_width = line[value.clone()].chars().count();
    if spaces_before > spaces_after.max(1) {
        let spare = spaces_before - 1;
        let width = old_width + spare;
        splices.replace(value.start - spare..value.end, format!("{source:>width$}"));
    } else {
        let spare = spaces_after.saturating_sub(1);
        let width = old_width + spare;
        splices.replace(value.start..value.end + spare, format!("{source:width$}"));
    }
}

/// Markdown that shows the new text, with as much of the old markup as that allows: `**15**` for `**14**`.
fn source_like(old_source: &str, new: &str) -> String {
    let old = inline::content(old_source).text;
    let mut pairs = vec![(escaped(&old), escaped(new)), (old.clone(), escaped(new))];
    let (old_core, new_core) = without_shared_end(&old, new);
    pairs.push((old_core.to_owned(), escaped(new_core)));
    let mut sources = pairs.iter().flat_map(|(from, to)| {
        let places = old_source.rmatch_indices(from.as_str());
        places.map(move |(at, _)| [&old_source[..at], to, &old_source[at + from.len()..]].concat())
    });
    let shows_it =
        |source: &String| names::plain(&inline::content(source).text) == names::plain(new);
    sources.find(shows_it).unwrap_or_else(|| escaped(new))
}

/// `4` and `5` for `4¹` and `5¹`.
fn without_shared_end<'a>(old: &'a str, new: &'a str) -> (&'a str, &'a str) {
    let pairs = old.chars().rev().zip(new.chars().rev());
    let shared = pairs.take_while(|(a, b)| a == b);
    let length: usize = shared.map(|(letter, _)| letter.len_utf8()).sum();
    (&old[..old.len() - length], &new[..new.len() - length])
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for (at, letter) in text.char_indices() {
        let is_within_a_word = text[..at].ends_with(char::is_alphanumeric)
            && text[at + letter.len_utf8()..].starts_with(char::is_alphanumeric);
        if "\\*|`~[<&".contains(letter) || (letter == '_' && !is_within_a_word) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
