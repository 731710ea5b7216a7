//! Warnings about dice in cells that other tools read differently.

use rustc_hash::FxHashSet;

use super::{CellValue, Table};
use crate::source::Diagnostic;

/// A table that has more different dice in doubt has made its point.
const MOST_DOUBTS: usize = 5;

impl Table {
    /// Each is given once, for the first cell that holds those dice.
    pub fn doubts_about_dice(&self) -> Vec<Diagnostic> {
        let mut seen = FxHashSet::default();
        let mut doubts = Vec::new();
        for (at, cell) in self.cells.iter().enumerate() {
            let CellValue::Dice(dice) = &cell.value else {
                continue;
            };
            if dice.warnings().is_empty() || !seen.insert(dice.text()) {
                continue;
            }
            let place = format!(
                "this is `{}`, in {}",
                self.cell_title(at),
                self.origin.short()
            );
            let placed = |warning: &Diagnostic| warning.clone().note(&place);
            doubts.extend(dice.warnings().iter().map(placed));
        }
        doubts.truncate(MOST_DOUBTS);
        doubts
    }
}
