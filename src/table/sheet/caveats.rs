//! Warnings about parts of a table that are read, though their author may think them gone.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::address::{Address, column_letters};
use super::grid::Sheet;
use crate::source::{Diagnostic, names};

impl Sheet {
    /// `cells` and `labels` are the places of the table that was read. What lies around it needs no warning.
    pub fn caveats(
        &self,
        cells: &BTreeSet<Address>,
        labels: &BTreeSet<Address>,
    ) -> Vec<Diagnostic> {
        let caveats = [
            self.hidden_sheet(),
            self.hidden_rows(cells),
            self.hidden_columns(cells),
            self.struck_out(cells, labels),
            self.doubtful_zeros(cells),
        ];
        caveats.into_iter().flatten().collect()
    }

    fn hidden_sheet(&self) -> Option<Diagnostic> {
        self.appearance.is_hidden.then(|| {
            Diagnostic::new(format!(
                "the sheet `{}` is hidden, but is still read",
                self.name
            ))
            .hint("unhide it, or name the sheet that you mean after `#`")
        })
    }

    fn hidden_rows(&self, cells: &BTreeSet<Address>) -> Option<Diagnostic> {
        let rows = within(
            &self.appearance.hidden_rows,
            cells.iter().map(|cell| cell.row).collect(),
        );
        let first = cells.iter().find(|cell| Some(&cell.row) == rows.first())?;
        let subject = subject("row", rows.iter().map(|row| row_number(*row)).collect());
        let warning = Diagnostic::new(format!("{subject} hidden, but still read"));
        Some(
            warning
                .at(&self.span(*first))
                .hint("unhide what belongs to the table, and delete the rest"),
        )
    }

    fn hidden_columns(&self, cells: &BTreeSet<Address>) -> Option<Diagnostic> {
        let columns = within(
            &self.appearance.hidden_columns,
            cells.iter().map(|cell| cell.column).collect(),
        );
        let first = cells
            .iter()
            .find(|cell| Some(&cell.column) == columns.first())?;
        let subject = subject("column", columns.into_iter().map(column_letters).collect());
        let warning = Diagnostic::new(format!("{subject} hidden, but still read"));
        Some(
            warning
                .at(&self.span(*first))
                .hint("unhide what belongs to the table, and delete the rest"),
        )
    }

    fn struck_out(
        &self,
        cells: &BTreeSet<Address>,
        labels: &BTreeSet<Address>,
    ) -> Option<Diagnostic> {
        let is_read = |at: &&Address| cells.contains(at) || labels.contains(at);
        let struck: Vec<Address> = self
            .appearance
            .struck
            .iter()
            .filter(is_read)
            .copied()
            .collect();
        let first = *struck.first()?;
        let rows: BTreeSet<u32> = struck.iter().map(|at| at.row).collect();
        let mut in_those_rows = cells.union(labels).filter(|at| rows.contains(&at.row));
        let subject = if self.in_markdown {
            format!(
                "text in line {} is",
                names::list(rows.iter().map(|row| row_number(*row)))
            )
        } else if in_those_rows.all(|at| self.appearance.struck.contains(at)) {
            subject("row", rows.iter().map(|row| row_number(*row)).collect())
        } else {
            subject("cell", struck.iter().map(Address::to_string).collect())
        };
        let warning = Diagnostic::new(format!("{subject} struck out, but still read"));
        Some(
            warning
                .at(&self.span(first))
                .hint("delete what no longer counts"),
        )
    }

    fn doubtful_zeros(&self, cells: &BTreeSet<Address>) -> Option<Diagnostic> {
        let first = self.appearance.doubtful_zeros.intersection(cells).next()?;
        let warning =
            Diagnostic::new("this formula is read as 0, but may never have been calculated");
        Some(
            warning
                .at(&self.span(*first))
                .hint("open the file in a spreadsheet and save it again"),
        )
    }
}

/// Those of the rows or columns that lie in any of the ranges.
fn within(ranges: &[RangeInclusive<u32>], mut lines: BTreeSet<u32>) -> BTreeSet<u32> {
    let ranges = ranges.iter().filter(|range| !range.is_empty());
    let mut found = BTreeSet::new();
    for range in ranges {
        found.extend(lines.extract_if(range.clone(), |_| true));
    }
    found
}

fn row_number(row: u32) -> String {
    (u64::from(row) + 1).to_string()
}

/// `row 4 is`, or `rows 4, 5 are`.
fn subject(noun: &str, places: Vec<String>) -> String {
    match places.as_slice() {
        [only] => format!("{noun} {only} is"),
        _ => format!("{noun}s {} are", names::list(places)),
    }
}
