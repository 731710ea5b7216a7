//! Keeping the text that stands among the labels and cells of a table.

use std::collections::BTreeSet;

use super::Arrangement;
use super::locate::Placement;
use crate::table::sheet::SheetCell;
use crate::table::{Frame, Remarks};

/// Text further out than so many columns or rows is not looked at.
const MOST_LINES: usize = 20;
const NO_HEADING: &str = "notes";

impl Arrangement<'_> {
    pub(super) fn remarks(&self, place: &Placement, frame: &Frame) -> Vec<Remarks> {
        let filled = place
            .body
            .iter()
            .flat_map(|row| self.sheet.rows[row].keys().copied());
        let unread: BTreeSet<u32> = filled
            .filter(|column| {
                !place.columns.contains_key(column) && !place.key_columns.contains(column)
            })
            .collect();
        let headings = self.heading_row(place);
        let key_column = place.key_columns[self.left.len() - 1];
        let mut all = Vec::new();
        for column in unread.into_iter().take(MOST_LINES) {
            let text =
                |row: u32, column: u32| self.sheet.shown_at(row, column).map(|entry| &entry.text);
            if place
                .body
                .iter()
                .all(|row| text(*row, column) == text(*row, key_column))
            {
                continue;
            }
            let heading = headings.and_then(|row| self.sheet.shown_at(row, column));
            let entries = place
                .body
                .iter()
                .map(|row| self.sheet.shown_at(*row, column));
            all.extend(self.line_of_text(heading, &self.left, frame.rows.iter().zip(entries)));
        }
        for &row in place.remark_rows.iter().take(MOST_LINES) {
            let heading = self.sheet.shown_at(row, key_column);
            let entries = place
                .columns
                .keys()
                .map(|column| self.sheet.shown_at(row, *column));
            all.extend(self.line_of_text(heading, &self.top, frame.columns.iter().zip(entries)));
        }
        all
    }

    /// The entries of a column or a row, each with the labels that it is in line with, if most of them are text.
    fn line_of_text<'e>(
        &self,
        heading: Option<&SheetCell>,
        axes: &[usize],
        entries: impl Iterator<Item = (&'e Vec<usize>, Option<&'e SheetCell>)>,
    ) -> Option<Remarks> {
        let filled = entries.filter_map(|(keys, entry)| Some((keys, entry?)));
        let filled: Vec<_> = filled.filter(|(_, entry)| !entry.is_dash()).collect();
        let is_text = |entry: &SheetCell| {
            entry.flaw.is_none()
                && !entry.starts_as_a_number()
                && !crate::dice::starts_roll(&entry.text)
        };
        let texts = filled.iter().filter(|(_, entry)| is_text(entry)).count();
        if texts == 0 || 2 * texts < filled.len() {
            return None;
        }
        let one_line =
            |entry: &SheetCell| entry.text.split_whitespace().collect::<Vec<_>>().join(" ");
        Some(Remarks {
            heading: heading.map_or(NO_HEADING.to_owned(), one_line),
            axes: axes.to_vec(),
            texts: filled
                .into_iter()
                .map(|(keys, entry)| (keys.clone(), one_line(entry)))
                .collect(),
        })
    }
}
