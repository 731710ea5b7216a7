//! Telling the columns of labels and of values from those of notes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Arrangement, NAME_A_RANGE, ROWS_OF_TITLES};
use crate::source::{Diagnostic, Result, names};
use crate::table::sheet::{SheetCell, SheetRow};
use crate::table::{AxisShape, number};

impl<'a> Arrangement<'a> {
    /// The column after the last one that has the name of an axis over it.
    pub(super) fn after_named_columns(&self, used: &BTreeSet<u32>) -> u32 {
        let named = |axis: &usize| {
            used.iter()
                .copied()
                .find(|column| self.is_headed(*column, self.axis(*axis)))
        };
        self.left
            .iter()
            .filter_map(named)
            .max()
            .map_or(0, |column| column.saturating_add(1))
    }

    /// With no labels across the top, exactly one column may hold values. It is not before `from`.
    pub(super) fn value_column(
        &self,
        below: &[(u32, &'a SheetRow)],
        from: u32,
        labels_at_right: Option<u32>,
    ) -> Result<BTreeMap<u32, Vec<&'a SheetCell>>> {
        let mut columns = BTreeMap::<u32, Vec<&SheetCell>>::new();
        for (_, row) in below.iter().filter(|(_, row)| row.len() > 1) {
            for (at, entry) in row
                .range(from..)
                .filter(|(at, _)| Some(**at) != labels_at_right)
            {
                columns.entry(*at).or_default().push(entry);
            }
        }
        if columns.len() > 1 {
            let is_of_notes = |entries: &[&'a SheetCell]| {
                entries
                    .iter()
                    .copied()
                    .take_while(|entry| !self.reads_as_cell(entry))
                    .any(SheetCell::heads_notes)
            };
            columns.retain(|_, entries| !is_of_notes(entries));
        }
        // A column whose values are all mistyped must not lose its place to one of costs or page numbers.
        let is_value = |entry: &SheetCell| entry.starts_as_a_number() || self.reads_as_cell(entry);
        let holds_values = |entries: &[&SheetCell]| {
            let values = entries.iter().filter(|entry| is_value(entry)).count();
            values > 0 && 2 * values + 1 >= entries.len()
        };
        let is_first_and_blank = |at: usize, entries: &[&SheetCell]| at == 0 && entries.len() == 1;
        let mut holding = (columns.iter().enumerate())
            .filter(|(at, (_, entries))| holds_values(entries) || is_first_and_blank(*at, entries))
            .map(|(_, column)| column);
        let first = holding.next();
        let second = holding.next();
        let has_name =
            |entries: &[&SheetCell]| names::key(&entries[0].text) == names::key(&self.shape.name);
        let mut named: Vec<_> = columns
            .iter()
            .filter(|(_, entries)| has_name(entries))
            .collect();
        if named.is_empty() && self.is_lenient() {
            named = columns
                .iter()
                .filter(|(_, entries)| entries[0].spells(&self.shape.name))
                .collect();
        }
        let column = match (&named[..], first, second) {
            ([named], ..) => Some(*named),
            (_, Some((_, first)), Some((_, second))) => {
                return Err(self.either_column(first[0], second[0]));
            }
            _ => first.or(columns.iter().next()),
        };
        Ok(column
            .into_iter()
            .map(|(column, _)| (*column, Vec::new()))
            .collect())
    }

    fn either_column(&self, first: &SheetCell, second: &SheetCell) -> Diagnostic {
        let columns = format!(
            "the values could be those from {} or those from {}",
            first.address, second.address
        );
        let error =
            Diagnostic::new(format!("`{}` can be read two ways", self.sheet.name)).hint(columns);
        let fix = format!(
            "write `{}` above the right ones, or `notes` above the others",
            self.shape.name
        );
        self.at(second, error.note(fix).note(NAME_A_RANGE))
    }

    pub(super) fn is_headed(&self, column: u32, axis: &AxisShape) -> bool {
        self.sheet.rows.values().take(ROWS_OF_TITLES).any(|row| {
            row.len() > 1
                && row
                    .get(&column)
                    .is_some_and(|entry| axis.is_named_by(entry))
        })
    }

    /// The column of labels, where it clearly stands at the right of some cells.
    pub(super) fn labels_at_right(
        &self,
        headers: &[u32],
        below: &[(u32, &SheetRow)],
        used: &BTreeSet<u32>,
    ) -> Option<u32> {
        let axis = self.axis(0);
        let first = *used.first()?;
        if self.left != [0] || self.sheet.is_transposed() || self.is_headed(first, axis) {
            return None;
        }
        // With no labels across the top, the first row may be a header all the same.
        let body = |column: u32| entries(below, column).skip(usize::from(headers.is_empty()));
        let is_of_cells = |column: u32| {
            let cells = body(column)
                .filter(|entry| self.reads_as_cell(entry))
                .count();
            cells > 0 && 2 * cells >= body(column).count()
        };
        let has_label_above = |column: u32| {
            let label = headers
                .last()
                .and_then(|row| self.sheet.rows[row].get(&column));
            label
                .zip(self.top.last())
                .is_some_and(|(label, top)| self.axis(*top).recognises(label))
        };
        let repeats_first = |column: u32| {
            body(column)
                .map(|it| &it.text)
                .eq(body(first).map(|it| &it.text))
        };
        if let Some(named) = used
            .iter()
            .copied()
            .find(|column| self.is_headed(*column, axis))
        {
            let follows_cells = used.range(..named).any(|column| has_label_above(*column))
                || !used
                    .range(named..)
                    .skip(1)
                    .any(|column| is_of_cells(*column));
            let is_clear =
                follows_cells && !repeats_first(named) && (self.is_lenient() || is_of_cells(first));
            return is_clear.then_some(named);
        }
        let last = *used.last()?;
        let first_is_cells = is_of_cells(first)
            && (has_label_above(first)
                || 2 * body(first).filter(|it| axis.recognises(it)).count() < body(first).count());
        let is_label = |entry: &SheetCell| {
            axis.recognises(entry) || (axis.takes_any_label() && !self.reads_as_cell(entry))
        };
        let last_is_labels = !has_label_above(last)
            && !entries(below, last).any(SheetCell::heads_notes)
            && body(last).count() >= body(first).count()
            && body(last).all(is_label)
            && body(last).any(|entry| !self.reads_as_cell(entry));
        // Labels that are free to be numbers may be the first column after all.
        let is_clear = !axis.takes_any_label() || has_label_above(first) || used.len() == 2;
        (self.is_lenient() && first_is_cells && last_is_labels && is_clear).then_some(last)
    }

    /// The column of labels for each axis down the left, among the columns before the cells.
    pub(super) fn key_columns(
        &self,
        candidates: &[u32],
        below: &[(u32, &SheetRow)],
    ) -> Result<Vec<u32>> {
        let mut chosen: Vec<u32> = Vec::new();
        for (at, axis) in self.left.iter().map(|axis| self.axis(*axis)).enumerate() {
            let free: Vec<u32> = candidates
                .iter()
                .copied()
                .filter(|column| chosen.last() < Some(column))
                .collect();
            let is_forced = free.len() == self.left.len() - at;
            let column = if is_forced {
                let may_be = axis.takes_any_label()
                    || entries(below, free[0]).any(|entry| axis.recognises(entry));
                (may_be || fits(axis, below, free[0])).then_some(free[0])
            } else {
                self.key_column_among(&free, axis, below)?
            };
            let unknown_label = || {
                entries(below, *free.first()?)
                    .filter(|entry| !axis.recognises(entry))
                    .last()
            };
            chosen.push(column.ok_or_else(|| self.no_labels(axis, unknown_label()))?);
        }
        Ok(chosen)
    }

    fn key_column_among(
        &self,
        free: &[u32],
        axis: &AxisShape,
        below: &[(u32, &SheetRow)],
    ) -> Result<Option<u32>> {
        if let Some(named) = free.iter().find(|column| self.is_headed(**column, axis)) {
            return Ok(Some(*named));
        }
        let fitting: Vec<u32> = free
            .iter()
            .copied()
            .filter(|column| fits(axis, below, *column))
            .collect();
        match fitting[..] {
            [only] => Ok(Some(only)),
            [] if self.is_lenient() && axis.takes_any_label() && self.left.len() == 1 => {
                Ok(self.column_of_names(free, axis, below))
            }
            [] => Ok(None),
            [first, second, ..] => {
                if let Some(column) =
                    self.only_column_headed(&fitting, |entry| axis.mention_in(entry).is_some())
                {
                    return Ok(Some(column));
                }
                let start = |column| {
                    entries(below, column)
                        .next()
                        .map_or(String::new(), |it| it.address.to_string())
                };
                let both = format!(
                    "those from {} or those from {}",
                    start(first),
                    start(second)
                );
                Err(
                    Diagnostic::new(format!("`{}` can be read two ways", self.sheet.name))
                        .note(format!("the labels of `{}` could be {both}", axis.name))
                        .note(format!("write `{}` above the right ones", axis.name)),
                )
            }
        }
    }

    /// Where any label will do: the column that gives each row a name of its own. Of several, the one whose heading
    /// says so, or else the first.
    fn column_of_names(
        &self,
        free: &[u32],
        axis: &AxisShape,
        below: &[(u32, &SheetRow)],
    ) -> Option<u32> {
        let rows: Vec<&SheetRow> = below
            .iter()
            .map(|(_, row)| *row)
            .filter(|row| self.holds_cells(row))
            .collect();
        let of_rows = |column: u32| rows.iter().filter_map(move |row| row.get(&column));
        let is_text = |column: &u32| of_rows(*column).any(|entry| !entry.starts_as_a_number());
        let texts: Vec<u32> = free.iter().copied().filter(is_text).collect();
        let names_every_row = |column: &u32| {
            of_rows(*column)
                .map(|entry| names::key(&entry.text))
                .collect::<BTreeSet<_>>()
                .len()
                == rows.len()
        };
        let distinct: Vec<u32> = texts.iter().copied().filter(names_every_row).collect();
        (self.only_column_headed(&texts, |entry| entry.spells("name")))
            .or_else(|| {
                distinct
                    .iter()
                    .copied()
                    .find(|column| of_rows(*column).any(|entry| axis.recognises(entry)))
            })
            .or_else(|| {
                self.only_column_headed(&distinct, |entry| axis.mention_in(entry).is_some())
            })
            .or(distinct.first().copied())
            .or(texts.first().copied())
    }

    /// The one of these columns whose first entry, outside titles, passes a test.
    fn only_column_headed(
        &self,
        columns: &[u32],
        test: impl Fn(&SheetCell) -> bool,
    ) -> Option<u32> {
        let heading = |column: &u32| {
            self.sheet
                .rows
                .values()
                .take(ROWS_OF_TITLES)
                .filter(|row| row.len() > 2)
                .find_map(|row| row.get(column))
        };
        let mut headed = columns
            .iter()
            .copied()
            .filter(|column| heading(column).is_some_and(&test));
        headed.next().filter(|_| headed.next().is_none())
    }
}

/// What a column holds, outside titles and group rows.
fn entries<'a>(below: &[(u32, &'a SheetRow)], column: u32) -> impl Iterator<Item = &'a SheetCell> {
    below
        .iter()
        .filter(|(_, row)| row.len() > 1)
        .filter_map(move |(_, row)| row.get(&column))
}

/// Whether half of a column or more is labels of an axis, or what a spreadsheet has made of them.
fn fits(axis: &AxisShape, below: &[(u32, &SheetRow)], column: u32) -> bool {
    let is_label = |entry: &&SheetCell| {
        axis.recognises(entry) || entry.flaw.is_some() || number::is_date(&entry.text)
    };
    2 * entries(below, column).filter(is_label).count() >= entries(below, column).count()
}
