//! Signs that a sheet means something other than what its first header says.

use std::collections::BTreeSet;

use super::Arrangement;
use super::locate::Placement;
use crate::source::{Diagnostic, names};
use crate::table::AxisShape;
use crate::table::sheet::{SheetCell, SheetRow};

impl Arrangement<'_> {
    /// Under a header that comes again in another order, the cells would be read in the wrong columns.
    pub(super) fn refuse_other_headers(
        &self,
        row: &SheetRow,
        place: &Placement,
        own: &BTreeSet<String>,
    ) -> Result<(), Diagnostic> {
        let Some(axis) = self.top.last().map(|axis| self.axis(*axis)) else {
            return Ok(());
        };
        let key_axis = self.axis(self.left[self.left.len() - 1]);
        let label = row.get(&place.key_columns[self.left.len() - 1]);
        if label.is_some_and(|label| key_axis.recognises(label)) {
            return Ok(());
        }
        let is_named = label.is_some_and(|label| key_axis.is_named_by(label));
        let is_label = |entry: &SheetCell| {
            (axis.recognises(entry) || own.contains(&names::key(&entry.text)))
                && (is_named || !self.reads_as_cell(entry))
        };
        let pairs = row
            .iter()
            .filter_map(|(column, entry)| Some((entry, *place.columns.get(column)?.last()?)));
        let labels: Vec<(&SheetCell, &SheetCell)> =
            pairs.filter(|(entry, _)| is_label(entry)).collect();
        match labels
            .iter()
            .find(|(entry, above)| names::key(&entry.text) != names::key(&above.text))
        {
            Some((entry, above)) if labels.len() > 1 => {
                let message = format!(
                    "this column is `{}` here, and `{}` at {}",
                    entry.text, above.text, above.address
                );
                let error = Diagnostic::new(message)
                    .hint("keep the columns in one order")
                    .note(super::NAME_A_RANGE);
                Err(self.at(entry, error))
            }
            _ => Ok(()),
        }
    }

    /// Cells to the right of a second column of labels belong to those labels.
    pub(super) fn refuse_a_second_table(&self, place: &Placement) -> Result<(), Diagnostic> {
        let Some(&first_row) = place.body.first() else {
            return Ok(());
        };
        let Some(&last) = place.columns.keys().last() else {
            return Ok(());
        };
        for &key_column in place.key_columns.iter().filter(|column| **column < last) {
            let text = |row: &u32, column: u32| {
                self.sheet
                    .shown_at(*row, column)
                    .map(|entry| names::key(&entry.text))
            };
            let differs = |column: u32| {
                place
                    .body
                    .iter()
                    .any(|row| text(row, column) != text(row, key_column))
            };
            let Some((at, above)) = self.sheet.rows.range(..first_row).next_back() else {
                continue;
            };
            let is_second =
                |column: u32| text(at, column) == text(at, key_column) && differs(column);
            if let Some((_, second)) = above
                .range(key_column + 1..last)
                .find(|(column, _)| is_second(**column))
            {
                let error = Diagnostic::new(format!(
                    "there is a second column of `{}` here",
                    second.text
                ));
                return Err(self.at(
                    second,
                    error
                        .hint("put its rows under the first")
                        .note(super::NAME_A_RANGE),
                ));
            }
        }
        Ok(())
    }

    /// A column full of cells, under a label that the rules lack. It may be a total, or a label still to be declared.
    pub(super) fn unread_column(&self, place: &Placement) -> Option<Diagnostic> {
        let lowest = &self.sheet.rows[place.headers.last()?];
        let from = place.key_columns.last()?.saturating_add(1);
        let is_full = |column: u32| {
            place.body.iter().all(|row| {
                self.sheet
                    .shown_at(*row, column)
                    .is_some_and(|it| self.reads_as_cell(it))
            })
        };
        let (&column, _) = (lowest.range(from..)).find(|(column, own)| {
            !place.columns.contains_key(column) && !own.heads_notes() && is_full(**column)
        })?;
        let (axis, label) = (self.top.iter().zip(&place.headers))
            .filter_map(|(axis, row)| {
                Some((self.axis(*axis), self.label_over(*row, from, column)?))
            })
            .find(|(axis, label)| !axis.recognises(label) && axis.name != AxisShape::FIELDS)?;
        let message = format!(
            "the cells under `{}` are not read: `{}` has no such label",
            label.text, axis.name
        );
        let fix = match axis.has_bands() {
            true => "give the column a number or a band, or head it `notes`".to_owned(),
            false => format!(
                "add it to `{}` in the rules, or head the column `notes`",
                axis.name
            ),
        };
        Some(self.at(label, Diagnostic::new(message).hint(fix)))
    }

    /// Where any label will do across the top, a column such as `d6 fire, d8 fire` beside plain cells is taken for notes.
    pub(super) fn column_of_near_cells(&self, place: &Placement) -> Option<Diagnostic> {
        let lowest = &self.sheet.rows[place.headers.last()?];
        let axis = self
            .top
            .last()
            .map(|axis| self.axis(*axis))
            .filter(|axis| axis.takes_any_label())?;
        let is_near = |entry: &SheetCell| {
            self.shape.reads_with_suffix(entry) || crate::dice::starts_roll(&entry.text)
        };
        let is_full = |column: u32| {
            place
                .body
                .iter()
                .all(|row| self.sheet.shown_at(*row, column).is_some_and(is_near))
        };
        let mut others = lowest.range(place.key_columns.last()?.saturating_add(1)..);
        let (_, label) = others.find(|(column, own)| {
            !place.columns.contains_key(column) && !own.heads_notes() && is_full(**column)
        })?;
        let warning = Diagnostic::new(format!(
            "the cells under `{}` are taken for notes",
            label.text
        ));
        let fix = format!(
            "to make it a label of `{}`, remove what follows its values",
            axis.name
        );
        Some(self.at(label, warning.hint(fix)))
    }

    /// A row or a column of sums is a label like any other where the table gives the labels, and else it is left out.
    pub(super) fn total(&self, place: &Placement) -> Option<Diagnostic> {
        if let Some(label) = place.total {
            let warning = Diagnostic::new(format!("the cells of `{}` are not read", label.text));
            return Some(self.at(
                label,
                warning.hint(format!("it is no label of `{}`", self.inner_left().name)),
            ));
        }
        let key_column = *place.key_columns.last()?;
        let of_rows = place
            .body
            .iter()
            .filter_map(|row| Some((self.inner_left(), self.sheet.rows[row].get(&key_column)?)));
        let of_columns = place
            .columns
            .values()
            .filter_map(|labels| Some((self.axis(*self.top.last()?), *labels.last()?)));
        let (axis, label) = of_rows
            .chain(of_columns)
            .find(|(axis, label)| label.is_total() && !axis.recognises(label))?;
        let warning = Diagnostic::new(format!(
            "`{}` is read as a label of `{}`",
            label.text, axis.name
        ));
        Some(self.at(
            label,
            warning.hint("if it only sums up the others, remove it or name a range without it"),
        ))
    }

    /// Whether the header is the top of its table, and not a row of cells that happens to pass for labels.
    pub(super) fn starts_at_its_top(&self, place: &Placement) -> bool {
        let Some(first) = place.headers.first() else {
            return true;
        };
        let corner = self.sheet.rows[first].get(&place.key_columns[0]);
        let is_full_of_cells = |row: &SheetRow| {
            place
                .columns
                .keys()
                .all(|column| row.get(column).is_some_and(|it| self.reads_as_cell(it)))
        };
        let is_a_header = |row: &SheetRow| {
            row.contains_key(&place.key_columns[0])
                && place.columns.keys().all(|it| row.contains_key(it))
        };
        let is_label =
            |corner: &SheetCell| self.shape.axes.iter().any(|axis| axis.recognises(corner));
        let mut above = self.sheet.rows.range(..first).map(|(_, row)| row);
        !corner.is_some_and(is_label)
            && !above.any(|row| is_full_of_cells(row) || (row.len() > 2 && is_a_header(row)))
    }

    /// Where any label will do across the top, the first row of a table with no header would pass for one.
    pub(super) fn refuse_cells_as_header(&self, place: &Placement) -> Result<(), Diagnostic> {
        let [header] = &place.headers[..] else {
            return Ok(());
        };
        let [top] = &self.top[..] else {
            return Ok(());
        };
        let row = &self.sheet.rows[header];
        let has_row_label = row
            .get(&place.key_columns[0])
            .is_some_and(|it| self.axis(self.left[0]).recognises(it));
        let is_cell =
            |label: &&SheetCell| self.reads_as_cell(label) && !self.axis(*top).recognises(label);
        if self.axis(*top).takes_any_label()
            && has_row_label
            && place.columns.values().flatten().all(is_cell)
        {
            return Err(self.starts_with_cells(row));
        }
        Ok(())
    }

    /// A cell under no header means that its row has slipped.
    pub(super) fn refuse_stray_cells(
        &self,
        row: &SheetRow,
        place: &Placement,
    ) -> Result<(), Diagnostic> {
        let has_header = |column: &u32| {
            place
                .headers
                .iter()
                .any(|header| self.sheet.rows[header].contains_key(column))
        };
        let first = place.columns.keys().next().copied().unwrap_or(0);
        let mut strays = row.range(first..).filter(|(column, entry)| {
            !has_header(column)
                && !place.key_columns.contains(column)
                && self.shape.reads_as_cell(entry)
        });
        match strays.next().filter(|_| !place.headers.is_empty()) {
            Some((_, stray)) => {
                let label = row.values().next().map_or("", |entry| &entry.text);
                let error = Diagnostic::new(format!("the row `{label}` has a cell under no label"));
                Err(self.at(
                    stray,
                    error.hint("remove the extra cell, or give its column a label"),
                ))
            }
            None => Ok(()),
        }
    }
}
