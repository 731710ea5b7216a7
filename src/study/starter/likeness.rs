//! The designer's label that is most like one of a built-in table.

use crate::source::names;
use crate::table::Table;

/// One axis, in the built-in table and in the one that the fight will read.
#[derive(Clone, Copy)]
pub struct AxisVersions<'a> {
    pub original: &'a Table,
    pub own: &'a Table,
    pub axis: usize,
}

impl<'a> AxisVersions<'a> {
    /// The labels of the designer's table as they wrote them, the most like `label` first.
    pub fn by_likeness(self, label: &str) -> Vec<&'a String> {
        let written = &self.own.frame.axes[self.axis].written;
        let original =
            names::position(&self.original.frame.axes[self.axis].labels, label).unwrap_or(0);
        let gaps = if self.own.kinds.len() > 1 {
            self.differing_columns(original)
        } else {
            self.gaps_in_rank(original)
        };
        let mut labels: Vec<usize> = (0..written.len()).collect();
        labels.sort_by(|a, b| gaps[*a].total_cmp(&gaps[*b]));
        // `Standing in open` is `standing`, however hard it is to hit.
        let wanted = format!(" {} ", names::words(label));
        labels.sort_by_cached_key(|own| {
            let words = format!(" {} ", names::words(&written[*own]));
            (words != wanted, !words.contains(&wanted))
        });
        labels.into_iter().map(|own| &written[own]).collect()
    }

    /// The best is like the best and the middling like the middling, whichever way round the tables are printed.
    fn gaps_in_rank(self, original: usize) -> Vec<f64> {
        let wanted = standings(self.original, self.axis)[original];
        standings(self.own, self.axis)
            .into_iter()
            .map(|standing| (standing - wanted).abs())
            .collect()
    }

    /// In a table of facts, such as a list of weapons, rows are alike where they say the same.
    fn differing_columns(self, original: usize) -> Vec<f64> {
        let row = |table: &Table, label: usize| {
            let mut keys = vec![0; table.frame.axes.len()];
            keys[self.axis] = label;
            let first = table.frame.cell(&keys);
            (first..first + table.kinds.len())
                .map(|cell| table.text(cell))
                .collect::<Vec<_>>()
        };
        let wanted = row(self.original, original);
        let differing = |label: usize| {
            row(self.own, label)
                .iter()
                .zip(&wanted)
                .filter(|(a, b)| a != b)
                .count() as f64
        };
        (0..self.own.frame.axes[self.axis].labels.len())
            .map(differing)
            .collect()
    }
}

/// For each label of an axis, where its cells stand among those of the others: 0 for the lowest and 1 for the highest.
fn standings(table: &Table, axis: usize) -> Vec<f64> {
    let count = table.frame.axes[axis].labels.len();
    let mut totals = vec![0.0; count];
    for cell in 0..table.cells.len() {
        totals[table.frame.keys(cell)[axis]] += table.rank(cell).unwrap_or(0.0);
    }
    let mut rising: Vec<usize> = (0..count).collect();
    rising.sort_by(|a, b| totals[*a].total_cmp(&totals[*b]));
    let mut standings = vec![0.0; count];
    for (place, label) in rising.into_iter().enumerate() {
        standings[label] = place as f64 / (count - 1).max(1) as f64;
    }
    standings
}
