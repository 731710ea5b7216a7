//! Which rows and columns of a sheet hold the table.

use std::collections::{BTreeMap, BTreeSet};

use super::{Arrangement, Attempt, Stage};
use crate::source::{Diagnostic, names};
use crate::table::sheet::{Entry, Row};
use crate::table::{AxisShape, Keys, number};

const NOTES: [&str; 8] = ["note", "notes", "comment", "comments", "remark", "remarks", "description", "example"];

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
        let below: Vec<(u32, &Row)> = (self.sheet.rows.range(headers.last().map_or(0, |row| row.saturating_add(1))..))
            .map(|(at, row)| (*at, row))
            .filter(|(_, row)| !headers.iter().any(|header| repeats(row, &self.sheet.rows[header])))
            .collect();
        let used: BTreeSet<u32> =
            below.iter().filter(|(_, row)| row.len() > 1).flat_map(|(_, row)| row.keys().copied()).collect();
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
        for (at, row) in below {
            if self.is_body(row, &place) {
                self.refuse_stray_cells(row, &place).map_err(|error| (Stage::Content, error))?;
                place.body.push(at);
            }
        }
        if place.body.is_empty() { Err((Stage::KeyColumns, self.not_found())) } else { Ok(place) }
    }

    /// The first run of rows that holds labels of the axes across the top.
    fn headers(&self) -> Result<Vec<u32>, Diagnostic> {
        if self.top.is_empty() {
            return Ok(Vec::new());
        }
        let rows: Vec<(&u32, &Row)> = self.sheet.rows.iter().collect();
        let fits = |run: &[(&u32, &Row)], test: &dyn Fn(&AxisShape, &Row) -> bool| {
            self.top.iter().zip(run).all(|(axis, (_, row))| test(self.axis(*axis), row))
        };
        let known = |axis: &AxisShape, row: &Row| row.values().filter(|entry| axis.recognises(entry)).take(2).count();
        let is_new = |axis: &AxisShape| matches!(&axis.keys, Keys::Defining(choice) if choice.labels().is_empty());
        let tests: [&dyn Fn(&AxisShape, &Row) -> bool; 2] =
            [&|axis, row| known(axis, row) == 2 || (is_new(axis) && row.len() > 1), &|axis, row| {
                row.len() > 1 && (known(axis, row) > 0 || axis.takes_any_label())
            }];
        let run = tests.into_iter().find_map(|test| rows.windows(self.top.len()).find(|run| fits(run, test)));
        Ok(run.ok_or_else(|| self.not_found())?.iter().map(|(at, _)| **at).collect())
    }

    fn labelled_columns(
        &self,
        headers: &[u32],
        after: u32,
        below: &[(u32, &Row)],
    ) -> Result<BTreeMap<u32, Vec<&'a Entry>>, Diagnostic> {
        let mut columns = BTreeMap::new();
        let lowest = &self.sheet.rows[&headers[headers.len() - 1]];
        for (&column, own) in lowest.range(after.saturating_add(1)..) {
            // A label that is merged over several columns stands in the first of them.
            let label = |row: &u32| self.sheet.rows[row].range(after + 1..=column).next_back().map(|(_, entry)| entry);
            let holds_cells =
                || below.iter().any(|(_, row)| row.get(&column).is_some_and(|entry| self.reads_as_cell(entry)));
            if NOTES.contains(&names::key(&own.text).as_str())
                && !self.axis(self.top[self.top.len() - 1]).recognises(own)
            {
                continue;
            }
            let Some(labels) = headers.iter().map(label).collect::<Option<Vec<_>>>() else {
                if holds_cells() && self.axis(self.top[self.top.len() - 1]).recognises(own) {
                    let error = Diagnostic::new(format!("the column `{}` has no label above it", own.text));
                    return Err(self.at(own, error.hint("write each upper label over the first column of its group")));
                }
                continue;
            };
            // A doubtful label is kept if cells stand under it, so that reading it gives the error.
            let is_wanted = |(axis, label): (&usize, &&Entry)| match &self.axis(*axis).keys {
                _ if self.axis(*axis).recognises(label) => true,
                Keys::Labels(choice) => {
                    choice.find_even_retired(&label.text).is_some()
                        || label.flaw.is_some()
                        || number::is_date(&label.text)
                }
                Keys::Defining(_) | Keys::Bands(_) => {
                    holds_cells() && !self.left.iter().any(|left| self.axis(*left).is_named_by(label))
                }
            };
            if self.top.iter().zip(&labels).all(is_wanted) {
                columns.insert(column, labels);
            }
        }
        Ok(columns)
    }

    /// With no labels across the top, exactly one column may hold cells.
    fn value_column(
        &self,
        below: &[(u32, &Row)],
        used: &BTreeSet<u32>,
        after: u32,
    ) -> Result<BTreeMap<u32, Vec<&'a Entry>>, Diagnostic> {
        let first_cell =
            |column: &u32| below.iter().filter_map(|(_, row)| row.get(column)).find(|entry| self.reads_as_cell(entry));
        let named = |column: &u32| self.left.iter().any(|axis| self.is_headed(*column, self.axis(*axis)));
        let after = used.iter().copied().filter(named).chain([after]).max().unwrap_or(after);
        let others = || used.range(after.saturating_add(1)..);
        let holding: Vec<(u32, &Entry)> =
            others().filter_map(|column| Some((*column, first_cell(column)?))).take(2).collect();
        if let [(_, first), (_, second)] = holding[..] {
            let columns = format!("the values could be those from {} or those from {}", first.address, second.address);
            let error = Diagnostic::new(format!("`{}` can be read two ways", self.sheet.name)).hint(columns);
            return Err(self.at(second, error.note("remove one of them, or name a range, as in `file#A1:B9`")));
        }
        let column = holding.first().map(|(column, _)| *column).or(others().next().copied());
        Ok(column.into_iter().map(|column| (column, Vec::new())).collect())
    }

    fn is_headed(&self, column: u32, axis: &AxisShape) -> bool {
        self.sheet
            .rows
            .values()
            .take(20)
            .any(|row| row.len() > 1 && row.get(&column).is_some_and(|entry| axis.is_named_by(entry)))
    }

    /// The column of labels for each axis down the left, among the columns before the cells.
    fn key_columns(&self, candidates: &[u32], below: &[(u32, &Row)]) -> Result<Vec<u32>, Diagnostic> {
        let mut chosen: Vec<u32> = Vec::new();
        for (at, axis) in self.left.iter().map(|axis| self.axis(*axis)).enumerate() {
            let labels =
                |column: u32| below.iter().filter_map(move |(_, row)| row.get(&column).filter(|_| row.len() > 1));
            let fits = |column: &u32| {
                let known = labels(*column)
                    .filter(|entry| axis.recognises(entry) || entry.flaw.is_some() || number::is_date(&entry.text));
                2 * known.count() >= labels(*column).count()
            };
            let free: Vec<u32> = candidates.iter().copied().filter(|column| chosen.last() < Some(column)).collect();
            let named = free.iter().copied().find(|column| self.is_headed(*column, axis));
            let fitting: Vec<u32> = free.iter().copied().filter(fits).collect();
            let is_forced = free.len() == self.left.len() - at;
            chosen.push(match (named, fitting.as_slice()) {
                _ if is_forced
                    && (axis.takes_any_label()
                        || labels(free[0]).any(|entry| axis.recognises(entry))
                        || fits(&free[0])) =>
                {
                    free[0]
                }
                (Some(column), _) | (_, &[column]) if !is_forced => column,
                (_, [first, second, ..]) if !is_forced => {
                    let [first, second] = [first, second]
                        .map(|column| labels(*column).next().map_or(String::new(), |entry| entry.address.to_string()));
                    return Err(Diagnostic::new(format!("`{}` can be read two ways", self.sheet.name))
                        .note(format!(
                            "the labels of `{}` could be those from {first} or those from {second}",
                            axis.name
                        ))
                        .note(format!("write `{}` above the right ones", axis.name)));
                }
                _ => return Err(self.not_found()),
            });
        }
        Ok(chosen)
    }

    /// A title or a footnote has neither a label of the table nor anything that reads as a cell.
    fn is_body(&self, row: &Row, place: &Place) -> bool {
        let axis = self.axis(self.left[self.left.len() - 1]);
        let label = row.get(&place.key_columns[self.left.len() - 1]);
        let cells = || row.iter().filter(|(column, _)| place.columns.contains_key(column)).map(|(_, entry)| entry);
        let is_full = label.is_some() && cells().count() == place.columns.len();
        if label.is_some_and(|label| axis.recognises(label)) {
            return true;
        }
        !label.is_some_and(|label| axis.is_named_by(label))
            && (cells().any(|entry| self.reads_as_cell(entry))
                || (is_full && axis.takes_any_label() && !place.body.is_empty()))
    }

    /// A cell under no header means that its row has slipped.
    fn refuse_stray_cells(&self, row: &Row, place: &Place) -> Result<(), Diagnostic> {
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

    fn not_found(&self) -> Diagnostic {
        let error = Diagnostic::new(format!("cannot find the table `{}` in `{}`", self.shape.name, self.sheet.name));
        self.shape.axes.iter().fold(error.note(format!("it should have {}", self.describe())), |error, axis| {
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
