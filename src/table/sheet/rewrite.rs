//! Writing new cells into a copy of a designer's file, and leaving the rest of it as it was.

use std::collections::BTreeMap;

use super::{Address, Sheet, SheetRef, delimited, markdown, workbook};
use crate::source::{Diagnostic, Files, Result, SavedAs, decode};

impl SheetRef {
    /// A copy of `bytes`, which are this file's, with the cells changed. `None` where that cannot be done in place.
    pub fn patched(&self, bytes: &[u8], cells: &[(Address, String)]) -> Option<Vec<u8>> {
        if workbook::is_workbook(bytes) {
            return None;
        }
        let (text, _) = decode(bytes);
        let text = if self.is_markdown() {
            markdown::patched(&text, cells)
        } else {
            patch_delimited(&text, cells)?
        };
        Some(SavedAs::of(bytes).encode_patched(&text))
    }

    /// The sheet as CSV, with its titles and notes where they were, and the cells changed.
    /// `as_shown` has the entries that were read as their number formats show them.
    pub fn as_csv(
        &self,
        files: &Files,
        table: &str,
        as_shown: &BTreeMap<Address, String>,
        cells: &[(Address, String)],
    ) -> Result<Vec<u8>> {
        let sheet = super::read(files, self, table)?.with_texts(as_shown);
        let last_column = sheet
            .rows
            .values()
            .filter_map(|row| row.keys().last())
            .max()
            .copied()
            .unwrap_or(0);
        let mut writer = csv::Writer::from_writer(Vec::new());
        for &row in sheet.rows.keys() {
            let fields =
                (0..=last_column).map(|column| field(&sheet, Address { row, column }, cells));
            writer
                .write_record(fields)
                .map_err(|error| Diagnostic::new(error.to_string()))?;
        }
        let csv = writer
            .into_inner()
            .map_err(|error| Diagnostic::new(error.to_string()))?;
        let original = files.bytes(&self.location)?;
        if workbook::is_workbook(&original) {
            return Ok(csv);
        }
        Ok(SavedAs::of(&original).encode_rewritten(&String::from_utf8_lossy(&csv)))
    }
}

fn field(sheet: &Sheet, at: Address, cells: &[(Address, String)]) -> String {
    let changed = cells
        .iter()
        .find(|(address, _)| *address == at)
        .map(|(_, text)| text);
    // A merged title spreads over columns and must stay one cell. A merged cell of the table is repeated.
    let has_own_label =
        |entry: &&super::SheetCell| entry.address == at || sheet.rows[&at.row].len() > 1;
    let text = changed.or(sheet
        .shown_at(at.row, at.column)
        .filter(has_own_label)
        .map(|entry| &entry.text));
    text.map_or(String::new(), |text| {
        if text.starts_with(['=', '@']) {
            format!("'{text}")
        } else {
            text.clone()
        }
    })
}

fn patch_delimited(text: &str, cells: &[(Address, String)]) -> Option<String> {
    let separator = delimited::separator(text)?;
    let text = &delimited::with_dittos_quoted(text, separator);
    let mut patched = String::new();
    let mut copied = 0;
    for delimited::DelimitedRow { row, bytes, record } in delimited::records(text, separator) {
        let changed = |column: u32| {
            cells
                .iter()
                .find(|(at, _)| *at == Address { row, column })
                .map(|(_, new)| new.as_str())
        };
        if cells.iter().any(|(at, _)| at.row == row) {
            let mut writer = csv::WriterBuilder::new()
                .delimiter(separator)
                .from_writer(Vec::new());
            writer
                .write_record(
                    (0..)
                        .zip(&record)
                        .map(|(column, old)| changed(column).unwrap_or(old)),
                )
                .ok()?;
            patched += &text[copied..bytes.start];
            patched += String::from_utf8(writer.into_inner().ok()?)
                .ok()?
                .trim_end_matches('\n');
            copied = bytes.end;
        }
    }
    Some(patched + &text[copied..])
}
