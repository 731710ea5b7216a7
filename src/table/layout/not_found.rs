//! What to say of a sheet that holds no such table: the nearest reading, and the cell that spoiled it.

use super::locate::Placement;
use super::{Arrangement, ROWS_OF_TITLES};
use crate::source::{Diagnostic, names};
use crate::table::AxisShape;
use crate::table::sheet::{SheetCell, SheetRow};

impl<'a> Arrangement<'a> {
    /// No rows hold the labels that belong across the top.
    pub(super) fn no_header(&self) -> Diagnostic {
        let rows = self.widest_rows();
        let Some(first) = rows.first().filter(|row| row.len() > 1) else {
            return self.one_column();
        };
        let lacks_labels = |(axis, row): &(&AxisShape, &&SheetRow)| {
            !row.values().any(|entry| axis.recognises(entry))
        };
        let mut headers = self.top.iter().map(|axis| self.axis(*axis)).zip(&rows);
        let Some((axis, row)) =
            headers.find(|pair| !pair.0.takes_any_label() && lacks_labels(pair))
        else {
            return self.spoiled_by(
                first.values().next(),
                "the table seems to start here, but it has too few rows",
            );
        };
        if self.holds_cells(first) {
            return self.starts_with_cells(first);
        }
        let labels = axis.keys.choice().map_or(&[][..], |choice| choice.labels());
        let misspelt = row
            .values()
            .find_map(|entry| Some((entry, names::nearest(&entry.text, labels)?)));
        match misspelt {
            Some((entry, label)) => self.spoiled_by(
                Some(entry),
                format!("this row seems to be a header: did you mean `{label}`?"),
            ),
            None if self.holds_cells(row) => self.spoiled_by(
                row.values().nth(1),
                format!(
                    "the cells start here, with no header row of `{}`",
                    axis.name
                ),
            ),
            None => {
                let hint = format!(
                    "this row seems to be a header, but it has {}",
                    none_of(axis)
                );
                self.spoiled_by(row.values().nth(1), hint)
            }
        }
    }

    pub(super) fn starts_with_cells(&self, first: &SheetRow) -> Diagnostic {
        let message = format!(
            "`{}` has no header row, so the columns of `{}` have no names",
            self.sheet.name, self.shape.name
        );
        let error = self.with_wanted_shape(
            Diagnostic::new(message).hint("add a row above this one that names each column"),
        );
        match first.values().next() {
            Some(entry) => self.at(entry, error),
            None => error,
        }
    }

    /// Nothing is left for the cells, once the labels have their columns.
    pub(super) fn too_few_columns(&self, headers: &[u32]) -> Diagnostic {
        let Some(lowest) = headers.last().map(|row| &self.sheet.rows[row]) else {
            return match self.widest_rows().first().filter(|row| row.len() > 1) {
                Some(row) => self.spoiled_by(
                    row.values().next_back(),
                    "the labels end here, and no cells follow them",
                ),
                None => self.one_column(),
            };
        };
        if self.holds_cells(lowest)
            && self
                .widest_rows()
                .first()
                .is_some_and(|first| std::ptr::eq(*first, lowest))
        {
            return self.starts_with_cells(lowest);
        }
        let under = self
            .sheet
            .rows
            .range(headers[headers.len() - 1]..)
            .skip(1)
            .find(|(_, row)| row.len() > 1);
        match under {
            Some((_, row)) => self.no_cell_in(row),
            None => self.spoiled_by(
                lowest.values().next_back(),
                "this seems to be the header, but no cells are under it",
            ),
        }
    }

    /// The columns were found, but no row under them has a label or a cell.
    pub(super) fn no_rows(&self, below: &[(u32, &SheetRow)], place: &Placement) -> Diagnostic {
        let mut rows = below
            .iter()
            .map(|(_, row)| *row)
            .filter(|row| row.len() > 1);
        let row = if place.headers.is_empty() {
            rows.next_back()
        } else {
            rows.next()
        };
        let Some(row) = row else {
            return self.too_few_columns(&place.headers);
        };
        let mut read = row.clone();
        read.retain(|column, _| {
            place.key_columns.first() == Some(column) || place.columns.contains_key(column)
        });
        self.no_cell_in(&read)
    }

    fn no_cell_in(&self, row: &SheetRow) -> Diagnostic {
        let Some(entry) = row
            .values()
            .skip(1)
            .find(|entry| !self.reads_as_cell(entry))
        else {
            return self.spoiled_by(
                row.values().next(),
                "this seems to be a row of it, but its cells are under no label",
            );
        };
        let error = self.spoiled_by(
            Some(entry),
            "this seems to be one of its cells, but it cannot be read",
        );
        match self.shape.kinds[0].parse(&entry.text) {
            Err(cause) if self.shape.kinds.len() == 1 => error.note(cause.message()),
            _ => error,
        }
    }

    /// No column before the cells holds the labels of an axis.
    pub(super) fn no_labels(
        &self,
        axis: &AxisShape,
        unknown_label: Option<&SheetCell>,
    ) -> Diagnostic {
        let hint = match axis.takes_any_label() {
            true => format!(
                "write `{}` above the column that holds its labels",
                axis.name
            ),
            false => format!(
                "this column seems to hold the labels, but it has {}",
                none_of(axis)
            ),
        };
        let first = || {
            self.widest_rows()
                .first()
                .and_then(|row| row.values().next())
        };
        let error = self.spoiled_by(unknown_label.or_else(first), hint);
        let is_label = |entry: &SheetCell| axis.recognises(entry) && !self.reads_as_cell(entry);
        let last = self
            .widest_rows()
            .into_iter()
            .filter_map(|row| row.values().next_back())
            .find(|it| is_label(it));
        match last {
            Some(label) => error.note(format!(
                "labels such as `{}` at {} stand at the right of the cells: move them to the left",
                label.text, label.address
            )),
            None => error,
        }
    }

    fn one_column(&self) -> Diagnostic {
        let first = self.sheet.rows.values().flat_map(SheetRow::values).next();
        self.spoiled_by(
            first,
            "each row has only one cell: give the labels and the values columns of their own",
        )
    }

    /// The first rows of the sheet that are too wide to be titles.
    fn widest_rows(&self) -> Vec<&'a SheetRow> {
        let rows = || self.sheet.rows.values().take(ROWS_OF_TITLES);
        let widest = rows().map(SheetRow::len).max().unwrap_or(0);
        // An upper header has one entry to each group of columns.
        let least = if self.top.len() > 1 {
            widest.min(3)
        } else {
            widest / 2 + 1
        };
        rows().filter(|row| row.len() >= least).collect()
    }

    fn spoiled_by(&self, entry: Option<&SheetCell>, hint: impl Into<String>) -> Diagnostic {
        let error = self.not_found().hint(hint);
        match entry {
            Some(entry) => self.at(entry, error),
            None => error,
        }
    }

    pub(super) fn not_found(&self) -> Diagnostic {
        let message = format!(
            "cannot find the table `{}` in `{}`",
            self.shape.name, self.sheet.name
        );
        self.with_wanted_shape(Diagnostic::new(message))
    }

    fn with_wanted_shape(&self, error: Diagnostic) -> Diagnostic {
        let declared = Arrangement::declared(self.sheet, self.shape, self.strictness);
        let mut error = error.note(format!("it should have {}", declared.describe()));
        if self.left != declared.left || self.top != declared.top {
            error = error.note(format!("the nearest reading has {}", self.describe()));
        }
        for axis in &self.shape.axes {
            error = error.note(match axis.keys.choice() {
                None => format!("`{}` is numbers, or bands such as `1-4`", axis.name),
                Some(_) if axis.takes_any_label() => format!("`{}` is any labels", axis.name),
                Some(choice) => format!("`{}` is: {}", axis.name, names::list(choice.labels())),
            });
        }
        error
    }
}

fn none_of(axis: &AxisShape) -> String {
    match axis.keys.choice() {
        None => format!("no number or band for `{}`", axis.name),
        Some(choice) => format!("none of: {}", names::list(choice.labels())),
    }
}
