//! Signs that a sheet means something other than what its first header says.

use std::collections::BTreeSet;

use super::Arrangement;
use super::locate::Place;
use crate::source::{Diagnostic, names};
use crate::table::AxisShape;
use crate::table::sheet::{Entry, Row};

impl Arrangement<'_> {
    /// Under a header that comes again in another order, the cells would be read in the wrong columns.
    pub(super) fn refuse_other_headers(
        &self,
        row: &Row,
        place: &Place,
        own: &BTreeSet<String>,
    ) -> Result<(), Diagnostic> {
        let Some(axis) = self.top.last().map(|axis| self.axis(*axis)) else { return Ok(()) };
        let key_axis = self.axis(self.left[self.left.len() - 1]);
        let label = row.get(&place.key_columns[self.left.len() - 1]);
        if label.is_some_and(|label| key_axis.recognises(label)) {
            return Ok(());
        }
        let is_named = label.is_some_and(|label| key_axis.is_named_by(label));
        let is_label = |entry: &Entry| {
            (axis.recognises(entry) || own.contains(&names::key(&entry.text)))
                && (is_named || !self.reads_as_cell(entry))
        };
        let pairs = row.iter().filter_map(|(column, entry)| Some((entry, *place.columns.get(column)?.last()?)));
        let labels: Vec<(&Entry, &Entry)> = pairs.filter(|(entry, _)| is_label(entry)).collect();
        match labels.iter().find(|(entry, above)| names::key(&entry.text) != names::key(&above.text)) {
            Some((entry, above)) if labels.len() > 1 => {
                let message =
                    format!("this column is `{}` here, and `{}` at {}", entry.text, above.text, above.address);
                let error = Diagnostic::new(message).hint("keep the columns in one order").note(super::NAME_A_RANGE);
                Err(self.at(entry, error))
            }
            _ => Ok(()),
        }
    }

    /// Cells to the right of a second column of labels belong to those labels.
    pub(super) fn refuse_a_second_table(&self, place: &Place) -> Result<(), Diagnostic> {
        let (Some(&first_row), Some(&last)) = (place.body.first(), place.columns.keys().last()) else { return Ok(()) };
        for &key_column in &place.key_columns {
            let text = |row: &u32, column: u32| self.sheet.shown_at(*row, column).map(|entry| names::key(&entry.text));
            let differs = |column: u32| place.body.iter().any(|row| text(row, column) != text(row, key_column));
            let Some((at, above)) = self.sheet.rows.range(..first_row).next_back() else { continue };
            let is_twin = |column: u32| text(at, column) == text(at, key_column) && differs(column);
            if let Some((_, twin)) = above.range(key_column + 1..last).find(|(column, _)| is_twin(**column)) {
                let error = Diagnostic::new(format!("there is a second column of `{}` here", twin.text));
                return Err(self.at(twin, error.hint("put its rows under the first").note(super::NAME_A_RANGE)));
            }
        }
        Ok(())
    }

    /// A column full of cells, under a label that the rules lack. It may be a total, or a label still to be declared.
    pub(super) fn unread_column(&self, place: &Place) -> Option<Diagnostic> {
        let (lowest, from) = (&self.sheet.rows[place.headers.last()?], place.key_columns.last()?.saturating_add(1));
        let is_full = |column: u32| {
            place.body.iter().all(|row| self.sheet.shown_at(*row, column).is_some_and(|it| self.reads_as_cell(it)))
        };
        let (&column, _) = (lowest.range(from..))
            .find(|(column, own)| !place.columns.contains_key(column) && !own.heads_notes() && is_full(**column))?;
        let (axis, label) = (self.top.iter().zip(&place.headers))
            .filter_map(|(axis, row)| Some((self.axis(*axis), self.label_over(*row, from, column)?)))
            .find(|(axis, label)| !axis.recognises(label) && axis.name != AxisShape::FIELDS)?;
        let message = format!("the cells under `{}` are not read: `{}` has no such label", label.text, axis.name);
        let fix = format!("add it to `{}` in the rules, or head the column `notes`", axis.name);
        Some(self.at(label, Diagnostic::new(message).hint(fix)))
    }

    /// A cell under no header means that its row has slipped.
    pub(super) fn refuse_stray_cells(&self, row: &Row, place: &Place) -> Result<(), Diagnostic> {
        let has_header = |column: &u32| place.headers.iter().any(|header| self.sheet.rows[header].contains_key(column));
        let first = place.columns.keys().next().copied().unwrap_or(0);
        let mut strays = row.range(first..).filter(|(column, entry)| !has_header(column) && self.reads_as_cell(entry));
        match strays.next().filter(|_| !place.headers.is_empty()) {
            Some((_, stray)) => {
                let label = row.values().next().map_or("", |entry| &entry.text);
                let error = Diagnostic::new(format!("the row `{label}` has a cell under no label"));
                Err(self.at(stray, error.hint("remove the extra cell, or give its column a label")))
            }
            None => Ok(()),
        }
    }
}
