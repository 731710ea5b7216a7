//! The types of cells that hold more than one value.

use super::{Program, TableId, Type};
use crate::dice::Bounds;
use crate::table::{CellKind, ListKind};

/// A cell whose parts have names.
#[derive(Clone, Debug, PartialEq)]
pub struct Compound {
    pub kind: CompoundKind,
    pub fields: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CompoundKind {
    /// A label or a number, which is the first part. Each field is a flag for a mark after it.
    Marked(Type),
    /// Dice or a number, which is the first part. Each field is a flag for a word in its place.
    Worded(Type),
    /// The type of each field, in a cell such as `OUT/-`.
    Several(Vec<Type>),
}

/// A column such as `traits[Trait]: number`.
#[derive(Clone, Debug)]
pub struct ListColumn {
    pub table: TableId,
    pub column: usize,
    pub key: ListKey,
    pub item: Type,
}

/// What stands between the square brackets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListKey {
    Choice(usize),
    Range(Bounds),
}

impl Compound {
    /// Which part of the cell a field is.
    pub fn part_of(&self, field: usize) -> usize {
        match self.kind {
            CompoundKind::Marked(_) | CompoundKind::Worded(_) => field + 1,
            CompoundKind::Several(_) => field,
        }
    }

    pub fn type_of(&self, field: usize) -> Type {
        match &self.kind {
            CompoundKind::Marked(_) | CompoundKind::Worded(_) => Type::Flag,
            CompoundKind::Several(types) => types[field],
        }
    }
}

impl Program {
    pub fn list_kind(&self, list: usize) -> &ListKind {
        let ListColumn { table, column, .. } = self.lists[list];
        match &self.tables[table].kinds[column] {
            CellKind::List(kind) => kind,
            _ => unreachable!("a list column is made from a list kind"),
        }
    }
}
