//! What decides where a cell of a sheet can be given a new value: its sheet's title, formulas and merged cells.

use std::collections::BTreeSet;
use std::fmt;

use super::address::{Address, Area};
use crate::source::{Diagnostic, ErrorKind};

/// A cell as a spreadsheet names it: `Regular Hit Chart!L12`, or `B4` in a text file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellAddress {
    pub sheet: Option<String>,
    pub at: Address,
}

#[derive(Clone, Debug, Default)]
pub struct SheetStructure {
    pub(super) title: Option<String>,
    pub(super) formulas: Formulas,
    pub(super) merged: Vec<Area>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Formulas {
    cells: BTreeSet<Address>,
    /// Those that fill several cells.
    areas: Vec<Area>,
}

impl Formulas {
    pub fn add(&mut self, area: Area) {
        if area.first == area.last {
            self.cells.insert(area.first);
        } else {
            self.areas.push(area);
        }
    }

    pub fn has(&self, at: Address) -> bool {
        self.cells.contains(&at) || self.areas.iter().any(|area| area.contains(at))
    }
}

impl SheetStructure {
    /// The cell that holds what shows at a place. Of a merged cell, that is its first.
    pub fn address(&self, at: Address) -> CellAddress {
        CellAddress {
            sheet: self.title.clone(),
            at: self.merged_area(at).map_or(at, |area| area.first),
        }
    }

    pub fn is_formula(&self, at: Address) -> bool {
        self.formulas.has(self.address(at).at)
    }

    /// The merged cell that covers a place.
    pub fn merged_area(&self, at: Address) -> Option<Area> {
        self.merged.iter().copied().find(|area| area.contains(at))
    }
}

impl CellAddress {
    pub(super) fn holds_a_formula(&self) -> Diagnostic {
        Diagnostic::new(format!(
            "`{self}` holds a formula, which is never overwritten"
        ))
        .of_kind(ErrorKind::Formula)
        .hint("change what the formula reads, or type a plain value in its place")
    }

    pub(in crate::table) fn is_merged(&self) -> Diagnostic {
        Diagnostic::new(format!(
            "`{self}` is merged with other cells, and cannot change alone"
        ))
        .of_kind(ErrorKind::Merged)
        .hint("unmerge them, and give each its value")
    }
}

impl fmt::Display for CellAddress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.sheet {
            Some(sheet) => write!(out, "{sheet}!{}", self.at),
            None => write!(out, "{}", self.at),
        }
    }
}
