//! Which rows and columns of a sheet hold the table.

use std::collections::{BTreeMap, BTreeSet};

use super::{Arrangement, Attempt, Stage};
use crate::table::sheet::{SheetCell, SheetRow};

#[derive(Default)]
pub(super) struct Placement<'a> {
    /// The row of each axis across the top.
    pub headers: Vec<u32>,
    /// The column of each axis down the left. A single one may stand among the cells, or after them.
    pub key_columns: Vec<u32>,
    /// Each column of cells, with its label on each axis across the top.
    pub columns: BTreeMap<u32, Vec<&'a SheetCell>>,
    pub body: Vec<u32>,
    /// The rows of text among those of the body.
    pub remark_rows: Vec<u32>,
    /// The label of a row of sums that was left out.
    pub total: Option<&'a SheetCell>,
}

impl<'a> Arrangement<'a> {
    pub(super) fn locate(&self) -> Attempt<Placement<'a>> {
        let headers = self
            .headers()
            .ok_or_else(|| Stage::Headers.failure(self.no_header()))?;
        let start = headers.last().map_or_else(
            || self.naming_row().unwrap_or(0),
            |row| row.saturating_add(1),
        );
        let below: Vec<(u32, &SheetRow)> =
            (self.sheet.rows.range(start..).map(|(at, row)| (*at, row)))
                .filter(|(_, row)| {
                    !headers
                        .iter()
                        .any(|header| repeats(row, &self.sheet.rows[header]))
                })
                .collect();
        let used = self.used_columns(&below);
        let Some(&last_key) = used.iter().nth(self.left.len() - 1) else {
            return Err(Stage::Headers.failure(self.too_few_columns(&headers)));
        };
        let at_right = self.labels_at_right(&headers, &below, &used);
        let from = if at_right.is_some() {
            0
        } else {
            last_key.saturating_add(1)
        };
        let mut columns = if headers.is_empty() {
            let from = if at_right.is_some() {
                from
            } else {
                self.after_named_columns(&used).max(from)
            };
            self.value_column(&below, from, at_right)
                .map_err(|error| Stage::KeyColumns.failure(error))?
        } else {
            self.labelled_columns(&headers, from, &below)
                .map_err(|error| Stage::Content.failure(error))?
        };
        columns.retain(|column, _| Some(*column) != at_right);
        let Some(&first_column) = columns.keys().next() else {
            return Err(Stage::Headers.failure(self.too_few_columns(&headers)));
        };
        let key_columns = match at_right {
            Some(column) => vec![column],
            None => {
                let candidates: Vec<u32> = used.range(..first_column).copied().collect();
                self.key_columns(&candidates, &below)
                    .map_err(|error| Stage::KeyColumns.failure(error))?
            }
        };
        let mut place = Placement {
            headers,
            key_columns,
            columns,
            ..Placement::default()
        };
        self.refuse_cells_as_header(&place)
            .map_err(|error| Stage::Content.failure(error))?;
        self.gather_body(&below, &mut place)
            .map_err(|error| Stage::Content.failure(error))?;
        if place.body.is_empty() {
            return Err(Stage::KeyColumns.failure(self.no_rows(&below, &place)));
        }
        Ok(place)
    }

    /// In a table with no labels across the top, the row that names its axis. Above it are only titles.
    fn naming_row(&self) -> Option<u32> {
        let axes = || self.left.iter().map(|axis| self.axis(*axis));
        let holds_values = |row: &SheetRow| {
            let mut rest = row
                .values()
                .skip_while(|entry| !axes().any(|axis| axis.recognises(entry)))
                .skip(1);
            rest.any(|entry| self.reads_as_cell(entry))
        };
        let names_axis = |row: &SheetRow| {
            row.len() > 1
                && row
                    .values()
                    .any(|it| axes().any(|axis| axis.is_named_by(it)))
        };
        let mut rows = self.sheet.rows.iter().take(super::ROWS_OF_TITLES);
        rows.find(|(_, row)| names_axis(row) || holds_values(row))
            .filter(|(_, row)| names_axis(row))
            .map(|(at, _)| *at)
    }

    /// The row with the heading of each column, once the body has begun.
    pub(super) fn heading_row(&self, place: &Placement) -> Option<u32> {
        if let Some(lowest) = place.headers.last() {
            return Some(*lowest);
        }
        let mut above = self.sheet.rows.range(..*place.body.first()?).rev();
        above.find(|(_, row)| row.len() > 1).map(|(at, _)| *at)
    }

    /// The columns that are filled in the rows with cells. If no cell can be read, any row of several entries counts.
    fn used_columns(&self, below: &[(u32, &SheetRow)]) -> BTreeSet<u32> {
        let rows = || {
            below
                .iter()
                .map(|(_, row)| *row)
                .filter(|row| row.len() > 1)
        };
        let used: BTreeSet<u32> = rows()
            .filter(|row| self.holds_cells(row))
            .flat_map(SheetRow::keys)
            .copied()
            .collect();
        if used.is_empty() {
            rows().flat_map(SheetRow::keys).copied().collect()
        } else {
            used
        }
    }
}

/// Whether a row is a header again, as after a page break.
fn repeats(row: &SheetRow, header: &SheetRow) -> bool {
    row.len() == header.len()
        && row
            .iter()
            .zip(header)
            .all(|(a, b)| a.0 == b.0 && a.1.text.eq_ignore_ascii_case(&b.1.text))
}
