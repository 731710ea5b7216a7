//! The tables and cells that some patterns name in all the scenarios, without those that must not be changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::rules::TableId;
use crate::scenario::Rules;
use crate::source::{Diagnostic, Result, Span, limits, names};
use crate::study::CellPattern;
use crate::study::order::TableOrder;
use crate::table::{CellLock, Table};

const IF_A_FORMULA_MOVES: &str = "tuning takes its present result. If it reads a changed cell, have your spreadsheet work the copy out, and check that again";

pub struct SelectedTable {
    /// As the first scenario that has it reads it.
    pub table: Arc<Table>,
    pub order: TableOrder,
    /// For each scenario, which of its tables this is.
    pub ids: Vec<Option<TableId>>,
    pub cells: BTreeSet<usize>,
    /// The first pattern that names it.
    pub span: Span,
}

pub struct Selection {
    pub tables: Vec<SelectedTable>,
    /// Of the cells that were left out.
    pub warnings: Vec<Diagnostic>,
}

/// `all_rules` has those of each scenario.
pub fn select(patterns: &[CellPattern], all_rules: &[&Rules]) -> Result<Selection> {
    let mut tables: Vec<SelectedTable> = Vec::new();
    for pattern in patterns {
        pattern.check(all_rules.iter().copied())?;
        let Some(new) = SelectedTable::of(pattern, all_rules)? else {
            continue;
        };
        match tables.iter_mut().find(|old| old.ids == new.ids) {
            Some(old) => old.cells.extend(new.cells),
            None => tables.push(new),
        }
        let count: usize = tables.iter().map(|table| table.cells.len()).sum();
        limits::TUNED_CELLS.check(count).map_err(|error| {
            error
                .at(&pattern.span)
                .hint("name some rows or columns, as in `tables.NAME[row,*]`")
        })?;
    }
    let mut warnings = Vec::new();
    for selected in &mut tables {
        warnings.extend(selected.leave_out_fixed_cells(all_rules));
    }
    Ok(Selection { tables, warnings })
}

impl SelectedTable {
    fn of(pattern: &CellPattern, all_rules: &[&Rules]) -> Result<Option<Self>> {
        let mut selected: Option<Self> = None;
        for (scenario, rules) in all_rules.iter().enumerate() {
            let Some(id) = pattern.table_in(rules) else {
                continue;
            };
            let table = &rules.tables[id];
            let selected = match &mut selected {
                Some(selected) => selected,
                None => selected.insert(Self {
                    table: Arc::clone(table),
                    order: TableOrder::of(&rules.program, id),
                    ids: vec![None; all_rules.len()],
                    cells: pattern.cells_of(table)?.into_iter().collect(),
                    span: pattern.span.clone(),
                }),
            };
            selected.refuse_another_table(table)?;
            selected.ids[scenario] = Some(id);
        }
        Ok(selected)
    }

    fn refuse_another_table(&self, other: &Table) -> Result<()> {
        let own = &self.table;
        let labels = |table: &Table| -> Vec<Vec<String>> {
            table
                .frame
                .axes
                .iter()
                .map(|axis| axis.labels.clone())
                .collect()
        };
        if own.origin.is_same_as(&other.origin) && labels(own) == labels(other) {
            return Ok(());
        }
        let place = |table: &Table| format!("{}{}", table.origin.location, table.origin.suffix());
        let message = format!("these scenarios do not share one table `{}`", own.name);
        Err(Diagnostic::new(message)
            .at(&self.span)
            .hint("tune together only the scenarios that read the same one")
            .note(format!(
                "one reads `{}`, and another `{}`",
                place(own),
                place(other)
            )))
    }

    /// Gives a warning for each reason that some were.
    fn leave_out_fixed_cells(&mut self, all_rules: &[&Rules]) -> Vec<Diagnostic> {
        let table = Arc::clone(&self.table);
        let has_lock = |cell: usize, lock: CellLock| table.lock(cell) == Some(lock);
        let ids = self.ids.iter().zip(all_rules);
        let copies: Vec<&Table> = ids
            .filter_map(|(id, rules)| Some(&*rules.tables[(*id)?]))
            .collect();
        let differs = |cell: usize| {
            copies
                .iter()
                .any(|copy| copy.text(cell) != table.text(cell))
        };
        let warnings = [
            self.leave_out("a formula gives the value", |cell| {
                has_lock(cell, CellLock::Formula)
            })
            .map(|warning| warning.hint(IF_A_FORMULA_MOVES)),
            self.leave_out("a merged cell gives the value", |cell| {
                has_lock(cell, CellLock::Merged)
            }),
            self.leave_out("a scenario has its own value", differs),
        ];
        warnings.into_iter().flatten().collect()
    }

    fn leave_out(&mut self, because: &str, is_fixed: impl Fn(usize) -> bool) -> Option<Diagnostic> {
        let fixed: Vec<usize> = self
            .cells
            .iter()
            .copied()
            .filter(|it| is_fixed(*it))
            .collect();
        let first = self.table.cell_title(*fixed.first()?);
        for cell in &fixed {
            self.cells.remove(cell);
        }
        let cells = names::counted(fixed.len(), "cell");
        let message = format!(
            "{cells} of `{}` will not be changed, because {because}",
            self.table.name
        );
        Some(Diagnostic::new(message).note(format!("the first is {first}")))
    }
}
