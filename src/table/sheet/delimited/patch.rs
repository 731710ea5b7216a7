//! Changing fields of a text file, and no other byte of it.

use std::ops::Range;

use super::{gap, is_formula, records, separator, spaced, with_dittos_as};
use crate::source::{Diagnostic, Result, limits};
use crate::table::sheet::rewrite::{NewRow, NewRows, no_such_cell};
use crate::table::sheet::splice::{Splices, trimmed};
use crate::table::sheet::{Address, CellAddress};

pub(in crate::table::sheet) fn patched(text: &str, rows: &NewRows) -> Result<String> {
    let mut splices = Splices::default();
    let mut waiting = rows.clone();
    if let Some(separator) = separator(text) {
        // With a letter of the same length for each ditto, places in the one text are places in the other.
        let regular = with_dittos_as("'", text, separator);
        for record in records(&regular, separator) {
            if let Some(cells) = waiting.remove(&record.row) {
                let fields = fields(&regular, record.bytes, separator);
                let line = Line {
                    text,
                    row: record.row,
                    fields,
                };
                line.patch_separated(char::from(separator), &cells, &mut splices)?;
            }
        }
    } else {
        let gap = gap(text);
        for (row, line) in (0..).zip(text.lines()) {
            if let Some(cells) = waiting.remove(&row) {
                let fields = spaced_fields(text, line, gap);
                Line { text, row, fields }.patch_spaced(gap, &cells, &mut splices)?;
            }
        }
    }
    match waiting.first_key_value() {
        Some((row, cells)) => Err(no_such_cell(
            *row,
            cells.keys().next().copied().unwrap_or(0),
        )),
        None => Ok(splices.apply(text)),
    }
}

/// Where each field of a record is, with its quotes. Only a quote at its start opens a quotation.
fn fields(text: &str, record: Range<usize>, separator: u8) -> Vec<Range<usize>> {
    let mut fields = Vec::new();
    let mut start = record.start;
    let mut is_quoted = false;
    // Where a quote would open a quotation, or go on with one as the second of a pair.
    let mut opens_at = start;
    for at in record.clone() {
        let byte = text.as_bytes()[at];
        if byte == b'"' && (is_quoted || at == opens_at) {
            is_quoted = !is_quoted;
            opens_at = at + 1;
        } else if byte == separator && !is_quoted {
            fields.push(start..at);
            start = at + 1;
            opens_at = start;
        }
    }
    fields.push(start..record.end);
    fields
}

/// The same in a line of the text whose columns are lined up with spaces.
fn spaced_fields(text: &str, line: &str, gap: &'static str) -> Vec<Range<usize>> {
    let start_of = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let range = |field: &str| match field {
        "" => start_of(line)..start_of(line),
        _ => start_of(field)..start_of(field) + field.len(),
    };
    spaced(line, gap).map(range).collect()
}

struct Line<'a> {
    text: &'a str,
    row: u32,
    fields: Vec<Range<usize>>,
}

impl Line<'_> {
    fn patch_separated(
        &self,
        separator: char,
        cells: &NewRow,
        splices: &mut Splices,
    ) -> Result<()> {
        let end = self.fields.last().map_or(0, |field| field.end);
        let mut width = self.fields.len();
        for (&column, new) in cells {
            let Some(field) = self.fields.get(column as usize) else {
                limits::COLUMNS.check(column)?;
                let blanks = separator.to_string().repeat(column as usize + 1 - width);
                splices.insert(end, blanks + &field_like("", new, separator));
                width = column as usize + 1;
                continue;
            };
            let value = self.value_of(column, field)?;
            let new = field_like(&self.text[value.clone()], new, separator);
            // After a space, a quote would be a letter like any other.
            let start = if new.starts_with('"') {
                field.start
            } else {
                value.start
            };
            splices.replace(start..value.end, new);
        }
        Ok(())
    }

    fn patch_spaced(&self, gap: &str, cells: &NewRow, splices: &mut Splices) -> Result<()> {
        for (&column, new) in cells {
            let field = self.fields.get(column as usize).filter(|it| !it.is_empty());
            let field = field.ok_or_else(|| no_such_cell(self.row, column))?;
            if new.is_empty() || new.contains(gap) {
                let message =
                    format!("`{new}` would not be one cell where spaces part the columns");
                return Err(Diagnostic::new(message).hint("save the table as CSV"));
            }
            let value = self.value_of(column, field)?;
            let is_last = column as usize + 1 == self.fields.len();
            let is_lined_up = gap.len() > 1 && !is_last;
            let old_width = self.text[value.clone()].chars().count();
            let width = if is_lined_up { old_width } else { 0 };
            splices.replace(value, format!("{:width$}", as_text("", new)));
        }
        Ok(())
    }

    /// A field without the spaces around it, unless it is a formula.
    fn value_of(&self, column: u32, field: &Range<usize>) -> Result<Range<usize>> {
        let value = trimmed(self.text, field.clone());
        if !is_formula(&unquoted(&self.text[value.clone()])) {
            return Ok(value);
        }
        let at = Address {
            row: self.row,
            column,
        };
        Err(CellAddress { sheet: None, at }.holds_a_formula())
    }
}

fn unquoted(field: &str) -> String {
    let inner = field.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    inner.map_or(field.to_owned(), |inner| inner.replace("\"\"", "\""))
}

/// A field with the new text, between quotes if the old one was or if it has to be.
fn field_like(old: &str, new: &str, separator: char) -> String {
    let text = as_text(&unquoted(old), new);
    let was_quoted = old.len() > 1 && old.starts_with('"');
    if was_quoted || text.contains(separator) || new.contains('"') {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

/// Keeps a spreadsheet from taking the new text for a formula, and from making a date of it if the old one did that.
fn as_text(old: &str, new: &str) -> String {
    let after_sign = new.strip_prefix(['+', '-']);
    let is_like_a_formula = new.starts_with(['=', '@'])
        || after_sign.is_some_and(|rest| rest.contains(['(', '!', '|']));
    if new.is_empty() {
        String::new()
    } else if old.starts_with("=\"") && !new.contains('"') {
        format!("=\"{new}\"")
    } else if is_like_a_formula || old.starts_with('\'') || new.starts_with('\'') {
        format!("'{new}")
    } else {
        new.to_owned()
    }
}
