//! Cells that break the order that the rules declare.

use rustc_hash::FxHashSet;

use crate::rules::Order;
use crate::table::{CellValue, Mark, Table};

#[derive(Clone, Copy, PartialEq)]
pub enum OddityKind {
    OutOfOrder,
    /// A code has a mark that the one before it lacks, along an axis on which results should fall.
    MarkGained,
}

pub struct Oddity {
    pub kind: OddityKind,
    pub cells: Neighbours,
    pub message: String,
}

/// Two cells that an order sets side by side.
#[derive(Clone, Copy)]
pub struct Neighbours {
    pub before: usize,
    pub after: usize,
}

impl Oddity {
    /// Whether a cell may be the one to mend. Of a pair that is out of order, either may be.
    pub fn concerns(&self, cell: usize) -> bool {
        match self.kind {
            OddityKind::OutOfOrder => cell == self.cells.before || cell == self.cells.after,
            OddityKind::MarkGained => cell == self.cells.after,
        }
    }
}

/// Two cells that several orders set side by side are held to the first.
pub fn oddities<'a>(table: &Table, orders: impl Iterator<Item = &'a Order>) -> Vec<Oddity> {
    let mut found = Vec::new();
    let mut compared = FxHashSet::default();
    for order in orders {
        for cells in neighbours(table, order) {
            let either_way = (cells.before.min(cells.after), cells.before.max(cells.after));
            if compared.insert(either_way) {
                found.extend(out_of_order(table, order, cells));
                found.extend(gained_marks(table, order, cells));
            }
        }
    }
    found
}

/// What an order is about, in a word.
pub fn what_is_ordered(table: &Table, cell: usize) -> &'static str {
    if table.kind(cell).is_chance() {
        "chance"
    } else {
        "result"
    }
}

fn neighbours(table: &Table, order: &Order) -> impl Iterator<Item = Neighbours> {
    (0..table.cells.len()).filter_map(|before| {
        let mut keys = table.frame.keys(before);
        let mut steps = order.labels.windows(2);
        let step = steps.find(|step| step[0] == keys[order.axis])?;
        keys[order.axis] = step[1];
        let after = table.frame.cell(&keys);
        Some(Neighbours { before, after })
    })
}

fn out_of_order(table: &Table, order: &Order, cells: Neighbours) -> Option<Oddity> {
    let rise = table.rank(cells.after)? - table.rank(cells.before)?;
    let wrong_way = if order.rises { -rise } else { rise };
    (wrong_way > 1e-12).then(|| Oddity {
        kind: OddityKind::OutOfOrder,
        cells,
        message: format!(
            "{}, but the {} should {} along {}",
            describe(table, cells),
            what_is_ordered(table, cells.before),
            if order.rises { "rise" } else { "fall" },
            table.frame.axes[order.axis].name
        ),
    })
}

fn gained_marks(table: &Table, order: &Order, cells: Neighbours) -> Vec<Oddity> {
    if order.rises {
        return Vec::new();
    }
    let marks = table.kind(cells.before).marks();
    let is_gained =
        |mark: usize| !has_mark(table, cells.before, mark) && has_mark(table, cells.after, mark);
    let oddity = |Mark { name, letters }: &Mark| Oddity {
        kind: OddityKind::MarkGained,
        cells,
        message: format!(
            "{}: it gains `{letters}` ({name}) along {}",
            describe(table, cells),
            table.frame.axes[order.axis].name
        ),
    };
    (0..marks.len())
        .filter(|mark| is_gained(*mark))
        .map(|mark| oddity(&marks[mark]))
        .collect()
}

/// The parts of a code are its label, and then a flag for each mark.
fn has_mark(table: &Table, cell: usize, mark: usize) -> bool {
    match &table.cells[cell].value {
        CellValue::Parts(parts) => parts.get(1 + mark) == Some(&1),
        _ => false,
    }
}

fn describe(table: &Table, cells: Neighbours) -> String {
    let words = |cell: usize| format!("{} is `{}`", table.cell_title(cell), table.text(cell));
    format!("{} and {}", words(cells.before), words(cells.after))
}
