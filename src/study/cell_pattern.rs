//! Some cells of a table, as a designer names them: `tables.hit`, or `tables.hit[prone,*]`.

use crate::rules::TableId;
use crate::scenario::{Assignment, Rules};
use crate::source::{Diagnostic, Result, Span, names};
use crate::table::Table;

#[derive(Clone)]
pub struct CellPattern {
    pub span: Span,
    table: Span,
    /// A label or `*` for each axis. `None` for the whole table.
    labels: Option<Vec<Span>>,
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
    pub fn table_in(&self, rules: &Rules) -> Option<TableId> {
        rules.table(&self.table).ok()
    }

    pub fn cells_of(&self, table: &Table) -> Result<Vec<usize>> {
        match &self.labels {
            Some(labels) => table.matching(labels).map_err(|error| error.at(&self.span)),
            None => Ok((0..table.cells.len()).collect()),
        }
    }

    /// Refuses a table that none of these rules have.
    pub fn check<'a>(&self, all: impl Iterator<Item = &'a Rules> + Clone) -> Result<()> {
        if all.clone().any(|rules| self.table_in(rules).is_some()) {
            return Ok(());
        }
        let tables = all.flat_map(|rules| rules.tables.iter());
        let known: indexmap::IndexSet<&String> = tables.map(|table| &table.name).collect();
        Err(names::unknown("table", self.table.text(), known).at(&self.table))
    }
}
