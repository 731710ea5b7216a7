//! Which rows and columns of a sheet hold the table.

use std::collections::{BTreeMap, BTreeSet};

use super::{Arrangement, Attempt, Stage};
use crate::source::{Diagnostic, names};
use crate::table::sheet::{Entry, Row};

pub(super) struct Place<'a> {
    /// The row of each axis across the top.
    pub headers: Vec<u32>,
    /// The column of each axis down the left.
    pub key_columns: Vec<u32>,
    /// Each column of cells, with its label on each axis across the top.
    pub columns: BTreeMap<u32, Vec<&'a Entry>>,
    pub body: Vec<u32>,
}

impl<'a> Arrangement<'a> {
    pub(super) fn locate(&self) -> Attempt<Place<'a>> {
        let headers = self.headers().map_err(|error| (Stage::Headers, error))?;
        let start = headers.last().map_or_else(|| self.naming_row().unwrap_or(0), |row| row.saturating_add(1));
        let below: Vec<(u32, &Row)> = (self.sheet.rows.range(start..).map(|(at, row)| (*at, row)))
            .filter(|(_, row)| !headers.iter().any(|header| repeats(row, &self.sheet.rows[header])))
            .collect();
        let used = self.used_columns(&below);
        let Some(&last_key) = used.iter().nth(self.left.len() - 1) else {
            return Err((Stage::Headers, self.not_found()));
        };
        let columns = match headers.is_empty() {
            true => self.value_column(&below, &used, last_key).map_err(|error| (Stage::KeyColumns, error))?,
            false => self.labelled_columns(&headers, last_key, &below).map_err(|error| (Stage::Content, error))?,
        };
        let Some(&first_column) = columns.keys().next() else { return Err((Stage::Headers, self.not_found())) };
        let candidates: Vec<u32> = used.range(..first_column).copied().collect();
        let key_columns = self.key_columns(&candidates, &below).map_err(|error| (Stage::KeyColumns, error))?;
        let mut place = Place { headers, key_columns, columns, body: Vec::new() };
        self.gather_body(&below, &mut place).map_err(|error| (Stage::Content, error))?;
        if place.body.is_empty() { Err((Stage::KeyColumns, self.not_found())) } else { Ok(place) }
    }

    /// In a table with no labels across the top, the row that names its axis. Above it are only titles.
    fn naming_row(&self) -> Option<u32> {
        let axes = || self.left.iter().map(|axis| self.axis(*axis));
        let holds_values = |row: &Row| {
            let mut rest = row.values().skip_while(|entry| !axes().any(|axis| axis.recognises(entry))).skip(1);
            rest.any(|entry| self.reads_as_cell(entry))
        };
        let names_axis = |row: &Row| row.len() > 1 && row.values().any(|it| axes().any(|axis| axis.is_named_by(it)));
        let mut rows = self.sheet.rows.iter().take(super::ROWS_OF_TITLES);
        rows.find(|(_, row)| names_axis(row) || holds_values(row)).filter(|(_, row)| names_axis(row)).map(|(at, _)| *at)
    }

    /// The columns that are filled in the rows with cells. If no cell can be read, any row of several entries counts.
    fn used_columns(&self, below: &[(u32, &Row)]) -> BTreeSet<u32> {
        let rows = || below.iter().map(|(_, row)| *row).filter(|row| row.len() > 1);
        let with_cells = rows().filter(|row| row.values().skip(1).any(|entry| self.reads_as_cell(entry)));
        let used: BTreeSet<u32> = with_cells.flat_map(Row::keys).copied().collect();
        if used.is_empty() { rows().flat_map(Row::keys).copied().collect() } else { used }
    }

    fn gather_body(&self, below: &[(u32, &Row)], place: &mut Place) -> Result<(), Diagnostic> {
        let (axis, key_column) = (self.axis(self.left[self.left.len() - 1]), place.key_columns[self.left.len() - 1]);
        let own = place.columns.values().flat_map(|labels| labels.last()).map(|it| names::key(&it.text)).collect();
        let (mut previous, mut stranger) = (place.headers.last().copied(), None);
        for &(at, row) in below {
            self.refuse_other_headers(row, place, &own)?;
            let label = row.get(&key_column);
            if self.is_body(row, place, previous.is_some_and(|previous| previous == at - 1)) {
                self.refuse_stray_cells(row, place)?;
                let is_new = axis.takes_any_label() && !label.is_some_and(|label| axis.recognises(label));
                if let Some(header) = stranger.filter(|_| is_new) {
                    let error = Diagnostic::new("another table seems to start here").note(super::NAME_A_RANGE);
                    return Err(self.at(header, error.hint("remove this row if those under it belong to the table")));
                }
                place.body.push(at);
                (previous, stranger) = (Some(at), None);
            } else if label.is_some_and(|label| axis.is_named_by(label)) && row.len() > 1 {
                previous = Some(at);
            } else if !place.body.is_empty() && place.columns.keys().all(|column| row.contains_key(column)) {
                stranger = label;
            }
        }
        self.refuse_a_second_table(place)
    }

    /// A title or a footnote has no label of the table. It has nothing that reads as a cell, or else it is short and
    /// stands apart. `adjoins` is whether the row is right under the table so far.
    fn is_body(&self, row: &Row, place: &Place, adjoins: bool) -> bool {
        let axis = self.axis(self.left[self.left.len() - 1]);
        let label = row.get(&place.key_columns[self.left.len() - 1]);
        let cells = || row.iter().filter(|(column, _)| place.columns.contains_key(column)).map(|(_, entry)| entry);
        match label {
            Some(label) if axis.recognises(label) => true,
            Some(label) if axis.is_named_by(label) => false,
            _ if !adjoins && 2 * cells().count() < place.columns.len() => false,
            _ if cells().any(|entry| self.reads_as_cell(entry)) => true,
            Some(label) if adjoins && cells().count() == place.columns.len() => {
                let has_digit = |entry: &Entry| entry.text.contains(|letter: char| letter.is_ascii_digit());
                axis.takes_any_label() || (has_digit(label) && cells().all(has_digit))
            }
            _ => false,
        }
    }

    pub(super) fn not_found(&self) -> Diagnostic {
        let declared = Arrangement::declared(self.sheet, self.shape);
        let error = Diagnostic::new(format!("cannot find the table `{}` in `{}`", self.shape.name, self.sheet.name));
        self.shape.axes.iter().fold(error.note(format!("it should have {}", declared.describe())), |error, axis| {
            error.note(match axis.keys.choice().map(|choice| choice.labels()) {
                None => format!("`{}` is numbers, or bands such as `1-4`", axis.name),
                Some([]) => format!("`{}` is any labels", axis.name),
                Some(labels) => format!("`{}` is: {}", axis.name, names::list(labels)),
            })
        })
    }
}

/// Whether a row is a header again, as after a page break.
fn repeats(row: &Row, header: &Row) -> bool {
    row.len() == header.len()
        && row.iter().zip(header).all(|(a, b)| a.0 == b.0 && a.1.text.eq_ignore_ascii_case(&b.1.text))
}
