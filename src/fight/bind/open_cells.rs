//! Giving each open cell a slot, and reading it from there.

use super::Binder;
use crate::fight::build::Value;
use crate::fight::value_set::ValueSet;
use crate::fight::{Array, CellId, Op};
use crate::rules::TableId;

impl Binder<'_> {
    pub(super) fn lay_out_open_cells(&mut self) {
        let program = self.program();
        for (id, others) in &self.resolved.other_values {
            let types = &program.cell_types[id.table];
            let own = &self.resolved.rules.tables[id.table].cells[id.cell].value;
            let values = std::iter::once(own).chain(others);
            let numbers = values.map(|value| {
                self.interned
                    .add(value, types[id.cell % types.len()], program)
            });
            self.open_cells.numbers.insert(*id, numbers.collect());
        }
        if !self.open_cells.numbers.is_empty() {
            let own_numbers = self.open_cells.numbers.values().map(|numbers| numbers[0]);
            self.open_cells.first = self.builder.open_array(own_numbers).first;
        }
    }

    /// What a cell holds, which is `own` unless it is open.
    pub(super) fn open_or(&mut self, table: TableId, cell: &Value, own: Value) -> Value {
        if self.resolved.other_values.is_empty() {
            return own;
        }
        let id = |cell: i64| CellId {
            table,
            cell: cell as usize,
        };
        if self.builder.context.is_evaluating {
            let cells = cell.possibilities().map(id);
            self.open_cells.read_at_start.extend(cells);
            return own;
        }
        let numbers = &self.open_cells.numbers;
        let open = cell
            .possibilities()
            .filter_map(|cell| numbers.get(&id(cell)));
        let possible: Vec<i64> = open.flatten().copied().collect();
        let Some(known) = ValueSet::of(possible.iter().copied()) else {
            return own;
        };
        let place = |cell: i64| numbers.get_index_of(&id(cell));
        let is_open = self.builder.map(cell, |cell| place(cell).is_some().into());
        let index = self
            .builder
            .map(cell, |cell| place(cell).unwrap_or(0) as i64);
        let index = self.builder.slot(&index);
        let array = Array {
            first: self.open_cells.first,
            length: numbers.len() as u32,
        };
        let loaded = self.builder.compute(|to| Op::Load { to, array, index });
        self.builder
            .select(&is_open, &Value::held(loaded, known), &own)
    }
}
