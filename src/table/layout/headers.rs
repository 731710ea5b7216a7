//! The rows of labels across the top of a table, and the labels of each column.

use std::collections::{BTreeMap, BTreeSet};

use super::Arrangement;
use crate::source::{Diagnostic, Result, names};
use crate::table::sheet::{SheetCell, SheetRow};
use crate::table::{AxisShape, Keys, number};

/// How many of the rows under a header show the width of its table.
const ROWS_TO_MEASURE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum HeaderWidth {
    OfTheTable,
    Any,
}

impl<'a> Arrangement<'a> {
    /// The first run of rows that holds labels of the axes across the top.
    pub(super) fn headers(&self) -> Option<Vec<u32>> {
        if self.top.is_empty() {
            return Some(Vec::new());
        }
        let rows: Vec<(&u32, &SheetRow)> = self
            .sheet
            .rows
            .iter()
            .filter(|(_, row)| !self.is_caption(row))
            .collect();
        let known = |axis: &AxisShape, row: &SheetRow| {
            row.values()
                .filter(|entry| axis.recognises(entry))
                .take(2)
                .count()
        };
        let is_sure = |axis: &AxisShape, row: &SheetRow| {
            known(axis, row) == 2 || (axis.is_new() && row.len() > 1)
        };
        let may_be = |axis: &AxisShape, row: &SheetRow| {
            row.len() > 1 && (known(axis, row) > 0 || axis.takes_any_label())
        };
        // A title such as `Version | 2 | 2024` is much narrower than the table.
        let is_wide = |lowest: usize| {
            let room = 2 * rows[lowest].1.len() + self.left.len();
            let is_over_header = rows
                .get(lowest + 1)
                .is_some_and(|(_, next)| self.is_wider_header(next, rows[lowest].1));
            !is_over_header
                && rows[lowest + 1..]
                    .iter()
                    .take(ROWS_TO_MEASURE)
                    .all(|(_, row)| row.len() < room)
        };
        let find = |test: &dyn Fn(&AxisShape, &SheetRow) -> bool, width: HeaderWidth| {
            let fits = |run: &[(&u32, &SheetRow)]| {
                self.top
                    .iter()
                    .zip(run)
                    .all(|(axis, (_, row))| test(self.axis(*axis), row))
            };
            let mut runs = rows.windows(self.top.len()).enumerate();
            runs.find(|(at, run)| {
                fits(run) && (width == HeaderWidth::Any || is_wide(at + run.len() - 1))
            })
            .map(|(_, run)| run)
        };
        let run = find(&is_sure, HeaderWidth::OfTheTable)
            .or_else(|| find(&is_sure, HeaderWidth::Any))
            .or_else(|| find(&may_be, HeaderWidth::OfTheTable))
            .or_else(|| find(&may_be, HeaderWidth::Any));
        Some(run?.iter().map(|(at, _)| **at).collect())
    }

    /// A row that only says what the labels near it are. It may stand between two header rows.
    fn is_caption(&self, row: &SheetRow) -> bool {
        if !self.is_lenient() || self.top.len() < 2 {
            return false;
        }
        let axes = &self.shape.axes;
        let mut words = row
            .values()
            .filter(|entry| !axes.iter().any(|axis| axis.is_named_by(entry)));
        let Some(first) = words.next() else {
            return true;
        };
        words.all(|entry| entry.text == first.text)
            && !axes.iter().any(|axis| axis.recognises(first))
    }

    /// Whether a row is words, over more columns than the row above it, which is then a caption.
    fn is_wider_header(&self, row: &SheetRow, above: &SheetRow) -> bool {
        self.is_lenient()
            && self
                .top
                .last()
                .is_some_and(|axis| self.axis(*axis).takes_any_label())
            && !self.holds_cells(row)
            && row
                .keys()
                .skip(self.left.len())
                .any(|column| !above.contains_key(column))
    }

    /// The columns of cells, of which none is before `from`.
    pub(super) fn labelled_columns(
        &self,
        headers: &[u32],
        from: u32,
        below: &[(u32, &SheetRow)],
    ) -> Result<BTreeMap<u32, Vec<&'a SheetCell>>> {
        let mut columns = BTreeMap::new();
        let lowest = &self.sheet.rows[&headers[headers.len() - 1]];
        let axis = self.axis(self.top[self.top.len() - 1]);
        let grouped = self.even_groups(headers, from).unwrap_or_default();
        for (&column, own) in lowest
            .range(from..)
            .filter(|(_, own)| !own.heads_notes() || axis.recognises(own))
        {
            let label = |row: &u32| self.label_over(*row, from, column);
            let holds_cells = || {
                below.iter().any(|(_, row)| {
                    row.get(&column)
                        .is_some_and(|entry| self.reads_as_cell(entry))
                })
            };
            let labels = grouped.get(&column).map(|upper| vec![*upper, own]);
            let Some(labels) = labels.or_else(|| headers.iter().map(label).collect()) else {
                if holds_cells() && axis.recognises(own) {
                    let error =
                        Diagnostic::new(format!("the column `{}` has no label above it", own.text));
                    return Err(self.at(
                        own,
                        error.hint("write each upper label over the first column of its group"),
                    ));
                }
                continue;
            };
            // A doubtful label is kept if cells stand under it, so that reading it gives the error.
            let is_wanted = |(axis, label): (&usize, &&SheetCell)| match &self.axis(*axis).keys {
                _ if self.axis(*axis).recognises(label) => true,
                Keys::Labels(choice) => {
                    choice.find_even_absent(&label.text).is_some()
                        || (holds_cells() && (label.flaw.is_some() || number::is_date(&label.text)))
                }
                // A word among numbers heads something else, such as the levels of another class.
                Keys::Bands(_)
                    if self.is_lenient() && !label.has_digit() && label.flaw.is_none() =>
                {
                    false
                }
                Keys::Defining(_) | Keys::Bands(_) => {
                    (holds_cells() || self.needs_no_sign_of_cells(column, below))
                        && !self
                            .left
                            .iter()
                            .any(|left| self.axis(*left).is_named_by(label))
                }
            };
            if self.top.iter().zip(&labels).all(is_wanted) {
                columns.insert(column, labels);
            }
        }
        Ok(columns)
    }

    /// A label that is merged over several columns stands in the first of them, which is not before `from`.
    pub(super) fn label_over(&self, header: u32, from: u32, column: u32) -> Option<&'a SheetCell> {
        self.sheet.rows[&header]
            .range(from..=column)
            .next_back()
            .map(|(_, entry)| entry)
    }

    /// The upper label of each column, where the lower labels come round once for each upper one. It then does not
    /// matter where an upper label stands, as when it is centred over its group.
    fn even_groups(&self, headers: &[u32], from: u32) -> Option<BTreeMap<u32, &'a SheetCell>> {
        let [upper, lower] = headers else { return None };
        let labels = |row: &u32| -> Vec<(&u32, &'a SheetCell)> {
            self.sheet.rows[row]
                .range(from..)
                .filter(|(_, entry)| !entry.heads_notes())
                .collect()
        };
        let upper = labels(upper);
        let lower = labels(lower);
        let size = lower
            .len()
            .checked_div(upper.len())
            .filter(|size| *size > 1 && size * upper.len() == lower.len())?;
        let keys = |group: &[(&u32, &SheetCell)]| {
            group
                .iter()
                .map(|(_, it)| names::key(&it.text))
                .collect::<BTreeSet<_>>()
        };
        let first = keys(&lower[..size]);
        let is_even = first.len() == size && lower.chunks(size).all(|group| keys(group) == first);
        is_even.then(|| {
            lower
                .iter()
                .enumerate()
                .map(|(at, (column, _))| (**column, upper[at / size].1))
                .collect()
        })
    }
}
