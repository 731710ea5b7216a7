//! Writing new cells into a copy of a designer's file, and leaving the rest of it as it was.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::{Address, CellAddress, Sheet, SheetRef, delimited, markdown, workbook};
use crate::source::{Diagnostic, Files, Location, Result, SavedAs, decode, names};

/// What a spreadsheet allows in one cell.
const LONGEST_TEXT: usize = 32_767;

#[derive(Clone, Debug, PartialEq)]
pub struct CellChange {
    pub address: CellAddress,
    /// What the cell is to show. A workbook stores a number where that shows it, and otherwise text.
    pub text: String,
}

pub struct Rewritten {
    pub bytes: Vec<u8>,
    /// What the designer should know of the copy.
    pub notes: Vec<Diagnostic>,
}

/// The new texts of one sheet, by row and then by column.
pub(super) type NewRows<'a> = BTreeMap<u32, NewRow<'a>>;
pub(super) type NewRow<'a> = BTreeMap<u32, &'a str>;

/// A copy of a file's bytes, with just these cells changed. Of two changes to one cell, the later counts.
///
/// It is refused with [`Formula`](crate::source::ErrorKind::Formula) or [`Merged`](crate::source::ErrorKind::Merged)
/// if one of the cells holds a formula, or is covered by a merged cell.
pub fn rewrite(file: &Location, bytes: &[u8], changes: &[CellChange]) -> Result<Rewritten> {
    let rewritten = changes
        .iter()
        .try_for_each(CellChange::check)
        .and_then(|()| {
            if changes.is_empty() {
                Ok(Rewritten::without_notes(bytes.to_vec()))
            } else if workbook::is_workbook(bytes) {
                workbook::rewrite(file, bytes, changes)
            } else {
                rewrite_text(file, bytes, changes).map(Rewritten::without_notes)
            }
        });
    rewritten.map_err(|error| error.note(format!("while making a copy of `{file}`")))
}

fn rewrite_text(file: &Location, bytes: &[u8], changes: &[CellChange]) -> Result<Vec<u8>> {
    let (text, _) = decode(bytes);
    let rows = by_row(changes);
    let whole = SheetRef {
        location: file.clone(),
        part: None,
    };
    let text = if whole.is_markdown() {
        markdown::patched(&text, &rows)?
    } else {
        delimited::patched(&text, &rows)?
    };
    Ok(SavedAs::of(bytes).encode_patched(&text))
}

pub(super) fn by_row<'a>(changes: impl IntoIterator<Item = &'a CellChange>) -> NewRows<'a> {
    let mut rows = NewRows::new();
    for CellChange { address, text } in changes {
        let row = rows.entry(address.at.row).or_default();
        row.insert(address.at.column, text);
    }
    rows
}

/// The error for a place that a text file has no room for.
pub(super) fn no_such_cell(row: u32, column: u32) -> Diagnostic {
    Diagnostic::new(format!(
        "there is no cell `{}` to write in",
        Address { row, column }
    ))
    .hint("save the table as CSV, with a cell in that place")
}

impl Rewritten {
    fn without_notes(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            notes: Vec::new(),
        }
    }
}

impl CellChange {
    fn check(&self) -> Result<()> {
        let is_unprintable =
            |letter: char| letter.is_control() || letter == '\u{fffe}' || letter == '\u{ffff}';
        let fault = if self.text.contains(is_unprintable) {
            "it holds a line end, a tab or another control character".to_owned()
        } else if self.text.chars().count() > LONGEST_TEXT {
            format!(
                "a cell holds at most {} letters",
                names::grouped(LONGEST_TEXT as u64)
            )
        } else {
            return Ok(());
        };
        let message = format!("cannot write this text into `{}`", self.address);
        Err(Diagnostic::new(message).hint(fault))
    }
}

impl SheetRef {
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
