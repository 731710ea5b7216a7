//! The cells that the search may change, the values that each may take, and the order that ties them together.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::printable::{Column, PrintableValue};
use super::revision::{CellSetting, Revision};
use super::selection::SelectedTable;
use crate::fight::CellId;
use crate::scenario::Scenario;
use crate::study::effects::set_cell;
use crate::study::order::LEAST_RISE;

pub struct VariedCells {
    pub tables: Vec<SelectedTable>,
    pub cells: Vec<VariedCell>,
}

pub struct VariedCell {
    /// Its place among the selected tables.
    pub table: usize,
    pub cell: usize,
    /// In rising order of rank.
    pub values: Vec<PrintableValue>,
    /// The place of the value that it has now.
    pub own: usize,
    pub links: Vec<OrderLink>,
}

/// How a neighbour has to stand to a cell.
#[derive(Clone, Copy)]
pub struct OrderLink {
    pub neighbour: usize,
    stands: Stands,
    /// How far the two are out of order already. They may stay so, and get no worse.
    leeway: f64,
}

#[derive(Clone, Copy)]
enum Stands {
    Above,
    Below,
}

impl OrderLink {
    pub fn allows(self, rank: f64, of_neighbour: f64) -> bool {
        let wrong_way = match self.stands {
            Stands::Above => rank - of_neighbour,
            Stands::Below => of_neighbour - rank,
        };
        wrong_way <= self.leeway + LEAST_RISE
    }

    /// Among the neighbour's values, the one that is only just in order with a cell of this rank.
    pub fn nearest_allowed(self, rank: f64, values: &[PrintableValue]) -> Option<usize> {
        let is_allowed = |value: &PrintableValue| self.allows(rank, value.rank);
        match self.stands {
            Stands::Above => values.iter().position(is_allowed),
            Stands::Below => values.iter().rposition(is_allowed),
        }
    }
}

impl VariedCells {
    pub fn of(tables: Vec<SelectedTable>) -> Self {
        let mut cells = Vec::new();
        for (place, selected) in tables.iter().enumerate() {
            let mut of_table = cells_of(selected, place);
            link(&mut of_table, selected, cells.len());
            cells.extend(of_table.into_values());
        }
        for cell in &mut cells {
            cell.own = cell
                .values
                .iter()
                .position(|it| it.distance == 0.0)
                .unwrap_or(0);
        }
        Self { tables, cells }
    }

    pub fn value(&self, setting: CellSetting) -> &PrintableValue {
        &self.cells[setting.cell].values[setting.value]
    }

    /// A cell as one of the scenarios knows it, if that has its table.
    pub fn id_in(&self, scenario: usize, cell: usize) -> Option<CellId> {
        let VariedCell { table, cell, .. } = self.cells[cell];
        let table = self.tables[table].ids[scenario]?;
        Some(CellId { table, cell })
    }

    /// The scenario at this place, with a revision made in it.
    pub fn revised(&self, place: usize, scenario: &Scenario, revision: &Revision) -> Scenario {
        let mut scenario = scenario.clone();
        for setting in revision.settings() {
            if let Some(id) = self.id_in(place, setting.cell) {
                let table = &self.tables[self.cells[setting.cell].table].table;
                set_cell(&mut scenario, table, id.cell, &self.value(*setting).text);
            }
        }
        scenario
    }
}

/// Those of the selected cells that have another value to take, each by its number in the table.
fn cells_of(selected: &SelectedTable, place: usize) -> IndexMap<usize, VariedCell> {
    let table = &selected.table;
    let columns = Column::all(table);
    let mut known = FxHashMap::default();
    let mut cells = IndexMap::new();
    for &cell in &selected.cells {
        let column = cell % columns.len();
        let values = known
            .entry((column, table.text(cell)))
            .or_insert_with(|| columns[column].values_for(&table.cells[cell].value));
        if values.len() > 1 {
            let varied = VariedCell {
                table: place,
                cell,
                values: values.clone(),
                own: 0,
                links: Vec::new(),
            };
            cells.insert(cell, varied);
        }
    }
    cells
}

/// Ties each cell to its varied neighbours, and drops the values that a fixed one rules out.
/// `first` is the place that the first of these has among all the varied cells.
fn link(cells: &mut IndexMap<usize, VariedCell>, selected: &SelectedTable, first: usize) {
    let table = &selected.table;
    for (order, pair) in selected.order.pairs(table) {
        if !cells.contains_key(&pair.before) && !cells.contains_key(&pair.after) {
            continue;
        }
        let [low, high] = if order.rises {
            [pair.before, pair.after]
        } else {
            [pair.after, pair.before]
        };
        let (Some(low_rank), Some(high_rank)) = (table.rank(low), table.rank(high)) else {
            continue;
        };
        let leeway = (low_rank - high_rank).max(0.0);
        let ends = [
            (low, high, high_rank, Stands::Above),
            (high, low, low_rank, Stands::Below),
        ];
        for (cell, neighbour, neighbours_rank, stands) in ends {
            let place = cells.get_index_of(&neighbour);
            let link = OrderLink {
                neighbour: first + place.unwrap_or(0),
                stands,
                leeway,
            };
            match cells.get_mut(&cell) {
                Some(cell) if place.is_some() => cell.links.push(link),
                Some(cell) => cell
                    .values
                    .retain(|it| link.allows(it.rank, neighbours_rank)),
                None => {}
            }
        }
    }
}
