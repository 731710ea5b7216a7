//! The order that a table shows by itself, for labels that its rules never heard of.

use crate::rules::{Order, Program, TableId};
use crate::table::Table;

/// A row is easier than its neighbour if it is harder in at most one cell of so many.
const NEARLY_EVERY: usize = 5;

/// Runs of neighbouring rows or columns that keep one direction, along each axis whose declared order names labels that
/// the table lacks. They are taken from the table's file, so that an edit cannot change what it is held to.
pub fn orders(program: &Program, table: TableId) -> Vec<Order> {
    let is_unknown = |axis: &usize| {
        program
            .orders
            .iter()
            .any(|order| order.table == table && order.axis == *axis && order.is_partial)
    };
    let printed = &program.tables[table];
    let axes: Vec<usize> = (0..printed.frame.axes.len()).filter(is_unknown).collect();
    if axes.is_empty() {
        return Vec::new();
    }
    let ranks: Vec<Option<f64>> = (0..printed.cells.len())
        .map(|cell| printed.rank(cell))
        .collect();
    let mut orders: Vec<Order> = Vec::new();
    for axis in axes {
        let steps = steps_along(printed, &ranks, axis);
        for (pair, steps) in printed.frame.printed_order(axis).windows(2).zip(steps) {
            let Some(rises) = steps.rises() else { continue };
            let continues = |run: &&mut Order| {
                run.axis == axis && run.rises == rises && run.labels.last() == Some(&pair[0])
            };
            match orders.last_mut().filter(continues) {
                Some(run) => run.labels.push(pair[1]),
                None => orders.push(Order {
                    table,
                    axis,
                    labels: pair.to_vec(),
                    rises,
                    is_partial: false,
                }),
            }
        }
    }
    orders
}

/// How the cells of one row or column compare with those of the next.
#[derive(Clone, Copy, Default)]
struct Steps {
    up: usize,
    down: usize,
    level: usize,
}

impl Steps {
    /// `None` where neither is the higher in nearly every cell.
    fn rises(self) -> Option<bool> {
        let most = self.up.max(self.down);
        let against = self.up.min(self.down);
        let is_clear =
            against * NEARLY_EVERY <= self.up + self.down + self.level && most > 2 * against;
        is_clear.then_some(self.up > self.down)
    }
}

/// For each printed label of an axis but the last.
fn steps_along(table: &Table, ranks: &[Option<f64>], axis: usize) -> Vec<Steps> {
    let labels = table.frame.printed_order(axis);
    let mut places = vec![0; labels.len()];
    for (place, label) in labels.iter().enumerate() {
        places[*label] = place;
    }
    let mut steps = vec![Steps::default(); labels.len() - 1];
    for (cell, rank) in ranks.iter().enumerate() {
        let mut keys = table.frame.keys(cell);
        let place = places[keys[axis]];
        let Some(&next_label) = labels.get(place + 1) else {
            continue;
        };
        keys[axis] = next_label;
        let (Some(rank), Some(next)) = (rank, ranks[table.frame.cell(&keys)]) else {
            continue;
        };
        match next - rank {
            rise if rise > 1e-12 => steps[place].up += 1,
            rise if rise < -1e-12 => steps[place].down += 1,
            _ => steps[place].level += 1,
        }
    }
    steps
}
