//! Some cells of a table, as a designer names them: `tables.hit`, or `tables.hit[prone,*]`.

use crate::rules::TableId;
use crate::scenario::{Assignment, Rules};
use crate::source::{Diagnostic, Result, Span, names};

#[derive(Clone)]
pub struct CellPattern {
    pub span: Span,
    table: Span,
    /// A label or `*` for each axis. `None` for the whole table.
    labels: Option<Vec<Span>>,
}

pub struct MatchedCells {
    pub table: TableId,
    pub cells: Vec<usize>,
}

impl CellPattern {
    /// The `tables.` may be left out.
    pub fn parse(span: &Span) -> Result<Self> {
        let Assignment { path, pattern, .. } = Assignment::new(span, span.clone())?;
        let table = match &path[..] {
            [table] => table,
            [section, table] if names::key(section.text()) == "tables" => table,
            _ => {
                let error = Diagnostic::new("this names no table").at(span);
                return Err(error.hint("write it like `tables.NAME` or `tables.NAME[row,*]`"));
            }
        };
        Ok(Self {
            span: span.clone(),
            table: table.clone(),
            labels: pattern,
        })
    }

    /// `None` if these rules have no such table.
    pub fn cells_in(&self, rules: &Rules) -> Result<Option<MatchedCells>> {
        let Ok(table) = rules.table(&self.table) else {
            return Ok(None);
        };
        let found = &rules.tables[table];
        let cells = match &self.labels {
            Some(labels) => found
                .matching(labels)
                .map_err(|error| error.at(&self.span))?,
            None => (0..found.cells.len()).collect(),
        };
        Ok(Some(MatchedCells { table, cells }))
    }

    /// Refuses a table that none of these rules have.
    pub fn check<'a>(&self, all: impl Iterator<Item = &'a Rules> + Clone) -> Result<()> {
        if all.clone().any(|rules| rules.table(&self.table).is_ok()) {
            return Ok(());
        }
        let tables = all.flat_map(|rules| rules.tables.iter());
        let known: indexmap::IndexSet<&String> = tables.map(|table| &table.name).collect();
        Err(names::unknown("table", self.table.text(), known).at(&self.table))
    }
}
