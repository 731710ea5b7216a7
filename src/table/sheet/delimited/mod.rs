//! CSV, TSV and plain text.

mod patch;

use std::collections::BTreeMap;

pub(super) use self::patch::patched;
use super::address::{Address, Area};
use super::grid::Sheet;
use crate::source::{Diagnostic, Result};

/// The likelier to be a separator comes later, and wins a tie.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
const ROWS_TO_JUDGE_BY: usize = 500;

pub(super) fn read(name: String, text: &str, part: Option<&str>) -> Result<Sheet> {
    let mut sheet = Sheet::named(name);
    if text.contains('\0') {
        return Err(Diagnostic::new("this is neither text nor a workbook")
            .hint("save it as CSV, `.xlsx` or `.ods`"));
    }
    if let Some(part) = part {
        let error = || {
            Diagnostic::new(format!("a text file has no sheet `{part}`"))
                .hint("after `#` it takes a range, such as `B3:N10`")
        };
        sheet.area = Some(Area::parse(part.trim_start_matches('!')).ok_or_else(error)?);
    }
    let Some(separator) = separator(text) else {
        let gap = gap(text);
        for (row, line) in (0..).zip(text.lines()) {
            put_row(&mut sheet, row, spaced(line, gap))?;
        }
        return Ok(sheet);
    };
    let text = &with_dittos_quoted(text, separator);
    let is_unclosed = text.matches('"').count() % 2 == 1;
    for DelimitedRow { row, record, .. } in records(text, separator) {
        let holds_a_row = |field: &str| {
            field
                .lines()
                .skip(1)
                .any(|line| line.contains(char::from(separator)))
        };
        if is_unclosed && record.iter().any(holds_a_row) {
            let error = Diagnostic::new(format!(
                "a quotation mark in row {} is never closed",
                row + 1
            ));
            return Err(error.hint("close it, or remove it"));
        }
        // The line under a header, in a table drawn with `|`.
        let is_rule = record.len() > 1
            && record
                .iter()
                .all(|field| field.trim_matches(['-', ':', '=', '+', ' ']).is_empty());
        if !is_rule {
            put_row(&mut sheet, row, record.iter())?;
        }
    }
    Ok(sheet)
}

/// A `"` typed by itself for "the same again" would open a quotation, and swallow the rows down to the next one.
fn with_dittos_quoted(text: &str, separator: u8) -> String {
    with_dittos_as(r#""""""#, text, separator)
}

fn with_dittos_as(ditto: &str, text: &str, separator: u8) -> String {
    let separator = char::from(separator);
    let edges = [separator, '\n', '\r'];
    let mut quoted = String::new();
    let mut in_quotation = false;
    let mut pieces = text.split('"').peekable();
    while let Some(before) = pieces.next() {
        quoted.push_str(before);
        let Some(after) = pieces.peek().copied() else {
            break;
        };
        let is_last = pieces.clone().nth(1).is_none();
        let starts_a_field = quoted.is_empty() || before.ends_with(edges);
        let is_alone =
            after.trim_start_matches(' ').starts_with(edges) || (is_last && after.is_empty());
        let would_swallow_a_row =
            after.contains('\n') && after.contains(separator) && after.ends_with(edges);
        if !in_quotation && starts_a_field && is_alone && (is_last || would_swallow_a_row) {
            quoted.push_str(ditto);
            continue;
        }
        // Two in a row stand for one, within a quotation.
        let reopens = before.is_empty();
        in_quotation = !in_quotation && (starts_a_field || reopens);
        quoted.push('"');
    }
    quoted
}

fn put_row<'a>(sheet: &mut Sheet, row: u32, fields: impl Iterator<Item = &'a str>) -> Result<()> {
    (0..).zip(fields).try_for_each(|(column, field)| {
        if is_formula(field) {
            sheet.formulas.add(Area::of(Address { row, column }));
        }
        // `="1-4"` is how some exports keep a spreadsheet from making a date.
        let field = field.trim();
        let quoted = field
            .strip_prefix('=')
            .unwrap_or(field)
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        sheet.put(Address { row, column }, quoted.unwrap_or(field), None)
    })
}

/// `=` by itself is a sign like any other, and `="1-4"` is only text.
fn is_formula(field: &str) -> bool {
    let formula = field.trim().strip_prefix('=');
    formula.is_some_and(|it| it.contains(char::is_alphanumeric) && !it.starts_with(['"', '<', '>']))
}

/// One row of the text.
struct DelimitedRow {
    /// As a spreadsheet would number it, from 0.
    pub row: u32,
    pub bytes: std::ops::Range<usize>,
    pub record: csv::StringRecord,
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = DelimitedRow> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut row = 0;
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut record = csv::StringRecord::new();
        reader
            .read_record(&mut record)
            .ok()
            .filter(|found| *found)?;
        let start = text.len() - text[end..].trim_start_matches(['\r', '\n']).len();
        row += text[end..start].matches('\n').count() as u32;
        end = text[..reader.position().byte() as usize]
            .trim_end_matches(['\r', '\n'])
            .len()
            .max(start);
        Some(DelimitedRow {
            row,
            bytes: start..end,
            record,
        })
    })
}

/// The separator that gives the most rows of one width. `None` for columns lined up with spaces.
fn separator(text: &str) -> Option<u8> {
    if let Some(declared) = text
        .strip_prefix("sep=")
        .and_then(|rest| rest.bytes().next())
        .filter(u8::is_ascii_punctuation)
    {
        return Some(declared);
    }
    let start = &text[..text.floor_char_boundary(1_000_000)];
    let score = |separator: u8| {
        like_rows(
            records(&with_dittos_quoted(start, separator), separator).map(|row| row.record.len()),
        )
    };
    let (best, separator) = SEPARATORS
        .map(|separator| (score(separator), separator))
        .into_iter()
        .max_by_key(|pair| pair.0)?;
    let by_spaces = like_rows(start.lines().map(|line| spaced(line, gap(start)).count()));
    (best > 1 || by_spaces <= best).then_some(separator)
}

/// How many rows share the commonest width above one.
fn like_rows(widths: impl Iterator<Item = usize>) -> usize {
    let mut counts = BTreeMap::<usize, usize>::new();
    for width in widths.take(ROWS_TO_JUDGE_BY).filter(|width| *width > 1) {
        *counts.entry(width).or_default() += 1;
    }
    counts.into_values().max().unwrap_or(0)
}

/// Where columns are lined up with runs of spaces, a single space belongs to the cell.
fn gap(text: &str) -> &'static str {
    if text
        .lines()
        .take(ROWS_TO_JUDGE_BY)
        .any(|line| line.trim().contains("  "))
    {
        "  "
    } else {
        " "
    }
}

fn spaced<'a>(line: &'a str, gap: &'static str) -> impl Iterator<Item = &'a str> {
    let indented = line.starts_with(gap).then_some("");
    indented
        .into_iter()
        .chain(line.split(gap).filter(|field| !field.trim().is_empty()))
}
