//! The order that a table is held to, and the cells that break it.

mod inferred;

use rustc_hash::FxHashSet;

use crate::rules::{Order, Program, TableId};
use crate::table::{CellValue, Mark, Table};

/// A difference in rank below this is rounding.
pub const LEAST_RISE: f64 = 1e-12;

/// All the orders of one table.
pub struct TableOrder {
    declared: Vec<Order>,
    /// Those that were taken from the table itself.
    pub inferred: Vec<Order>,
}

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

impl TableOrder {
    pub fn of(program: &Program, table: TableId) -> Self {
        let declared = program.orders.iter().filter(|order| order.table == table);
        Self {
            declared: declared.cloned().collect(),
            inferred: inferred::orders(program, table),
        }
    }

    /// Each two cells that stand side by side in an order. Where they do in several, they are held to the first.
    pub fn pairs(&self, table: &Table) -> Vec<(&Order, Neighbours)> {
        let mut pairs = Vec::new();
        let mut compared = FxHashSet::default();
        for order in self.declared.iter().chain(&self.inferred) {
            for cells in neighbours(table, order) {
                let either_way = (cells.before.min(cells.after), cells.before.max(cells.after));
                if compared.insert(either_way) {
                    pairs.push((order, cells));
                }
            }
        }
        pairs
    }

    pub fn is_empty(&self) -> bool {
        self.declared.is_empty() && self.inferred.is_empty()
    }

    /// The pairs of a table that are out of order, and were not when its cells had their earlier ranks.
    pub fn newly_broken(
        &self,
        table: &Table,
        earlier_rank: impl Fn(usize) -> Option<f64>,
    ) -> Vec<Oddity> {
        let mut pairs = self.pairs(table);
        pairs.retain(|(order, cells)| !is_broken(order, *cells, &earlier_rank));
        let oddity = |(order, cells)| out_of_order(table, order, cells);
        pairs.into_iter().filter_map(oddity).collect()
    }

    pub fn oddities(&self, table: &Table) -> Vec<Oddity> {
        let mut found = Vec::new();
        for (order, cells) in self.pairs(table) {
            found.extend(out_of_order(table, order, cells));
            found.extend(gained_marks(table, order, cells));
        }
        found
    }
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

fn is_broken(order: &Order, cells: Neighbours, rank: impl Fn(usize) -> Option<f64>) -> bool {
    let (Some(before), Some(after)) = (rank(cells.before), rank(cells.after)) else {
        return false;
    };
    let wrong_way = if order.rises {
        before - after
    } else {
        after - before
    };
    wrong_way > LEAST_RISE
}

fn out_of_order(table: &Table, order: &Order, cells: Neighbours) -> Option<Oddity> {
    is_broken(order, cells, |cell| table.rank(cell)).then(|| Oddity {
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
