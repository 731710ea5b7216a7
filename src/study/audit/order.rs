//! Cells that break the order that the rules declare.

use rustc_hash::FxHashSet;

use crate::rules::Order;
use crate::table::{CellKind, CellValue, Mark, Table};

#[derive(Clone, Copy, PartialEq)]
pub enum OddityKind {
    OutOfOrder,
    /// A code has a mark that the one before it lacks, along an axis on which results should fall.
    MarkGained,
}

pub struct Oddity {
    pub kind: OddityKind,
    /// Two neighbours along an axis. Either may be the one to mend.
    pub cells: [usize; 2],
    pub message: String,
}

/// Two cells that several orders set side by side are held to the first.
pub fn oddities<'a>(table: &Table, orders: impl Iterator<Item = &'a Order>) -> Vec<Oddity> {
    let mut found = Vec::new();
    let mut compared = FxHashSet::default();
    for order in orders {
        for cell in 0..table.cells.len() {
            let mut keys = table.frame.keys(cell);
            let Some(pair) = order
                .labels
                .windows(2)
                .find(|pair| pair[0] == keys[order.axis])
            else {
                continue;
            };
            keys[order.axis] = pair[1];
            let (cells, axis) = (
                [cell, table.frame.cell(&keys)],
                &table.frame.axes[order.axis].name,
            );
            if !compared.insert((cells[0].min(cells[1]), cells[0].max(cells[1]))) {
                continue;
            }
            let [before, after] =
                cells.map(|cell| format!("{} is `{}`", table.cell_title(cell), table.text(cell)));
            let ranks = cells.map(|cell| table.rank(cell));
            if let [Some(old), Some(new)] = ranks
                && (if order.rises { old - new } else { new - old }) > 1e-12
            {
                let what = if table.kind(cell).is_chance() {
                    "chance"
                } else {
                    "result"
                };
                let message = format!(
                    "{before} and {after}, but the {what} should {} along {axis}",
                    if order.rises { "rise" } else { "fall" }
                );
                found.push(Oddity {
                    kind: OddityKind::OutOfOrder,
                    cells,
                    message,
                });
            }
            for Mark { name, letters } in gained_marks(table, cells).filter(|_| !order.rises) {
                found.push(Oddity {
                    kind: OddityKind::MarkGained,
                    cells,
                    message: format!(
                        "{before} and {after}: it gains `{letters}` ({name}) along {axis}"
                    ),
                });
            }
        }
    }
    found
}

fn gained_marks(table: &Table, cells: [usize; 2]) -> impl Iterator<Item = &Mark> {
    let marks = if let CellKind::Code(_, marks) = table.kind(cells[0]) {
        &marks[..]
    } else {
        &[]
    };
    let has = |cell: usize, mark: usize| matches!(&table.cells[cell].value, CellValue::Parts(parts) if parts.get(1 + mark) == Some(&1));
    marks
        .iter()
        .enumerate()
        .filter(move |(at, _)| !has(cells[0], *at) && has(cells[1], *at))
        .map(|(_, mark)| mark)
}
