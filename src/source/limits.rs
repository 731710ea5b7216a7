//! The sizes past which we refuse a job at once.

use super::Diagnostic;
use super::names::grouped;

/// The most that there may be of something.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: u64,
    what: &'static str,
}

pub const FIGURES: Limit = Limit {
    most: 10_000,
    what: "figures",
};
pub const UNITS: Limit = Limit {
    most: 1_000,
    what: "units",
};
pub const RECORD_COLUMNS: Limit = Limit {
    most: 1_000,
    what: "columns in a roster",
};
pub const PRICED_UNITS: Limit = Limit {
    most: 200,
    what: "units to price",
};
/// Two sides may each grow to twice this, and a little over, within [`FIGURES`].
pub const PRICED_FIGURES: Limit = Limit {
    most: 2_000,
    what: "figures that a budget buys of one unit",
};
pub const SIDES: Limit = Limit {
    most: 64,
    what: "sides",
};
pub const ENCOUNTERS: Limit = Limit {
    most: 100,
    what: "encounters",
};
pub const ROUNDS: Limit = Limit {
    most: 100_000,
    what: "rounds (`max_rounds`)",
};
pub const STEPS: Limit = Limit {
    most: 100_000_000,
    what: "steps in one trial",
};
pub const TRIALS: Limit = Limit {
    most: 1_000_000_000_000,
    what: "trials",
};
pub const THREADS: Limit = Limit {
    most: 1_024,
    what: "threads",
};
pub const POINTS: Limit = Limit {
    most: 100_000,
    what: "points",
};
pub const ROLLS: Limit = Limit {
    most: 100,
    what: "rolls to set side by side",
};
pub const DICE: Limit = Limit {
    most: 10_000,
    what: "dice in a roll",
};
pub const FACES: Limit = Limit {
    most: 1_000_000,
    what: "faces on a die",
};
pub const CARDS: Limit = Limit {
    most: FACES.most,
    what: "cards in a deck",
};
pub const CELLS: Limit = Limit {
    most: 1_000_000,
    what: "filled cells in a table",
};
pub const LISTED_LABELS: Limit = Limit {
    most: 10_000,
    what: "labels in a column of lists",
};
pub const LISTED_VALUES: Limit = Limit {
    most: 1_000_000,
    what: "rows times labels in a column of lists",
};
pub const TUNED_CELLS: Limit = Limit {
    most: 10_000,
    what: "cells whose values are chosen in one tuning",
};
pub const LINES: Limit = Limit {
    most: 5_000_000,
    what: "lines in the file of a table",
};
pub const COLUMNS: Limit = Limit {
    most: 5_000_000,
    what: "columns in the file of a table",
};
pub const FILE_MB: Limit = Limit {
    most: 100,
    what: "MB in a file",
};
pub const SCENARIO_MB: Limit = Limit {
    most: 20,
    what: "MB in a scenario",
};
pub const INPUTS: Limit = Limit {
    most: 1_000,
    what: "settings, tables or stats in one section of a scenario",
};
pub const LABELS: Limit = Limit {
    most: 10_000,
    what: "values for labels in the rules' stats, variables and tallies",
};
pub const LABELS_IN_A_FIGHT: Limit = Limit {
    most: 1_000_000,
    what: "values for labels, over all the figures of a fight",
};
pub const UNZIPPED_MB: Limit = Limit {
    most: 500,
    what: "MB in a workbook once it is unzipped",
};
pub const SHEETS: Limit = Limit {
    most: 200,
    what: "sheets to search for tables",
};
pub const RULES_FILES: Limit = Limit {
    most: 100,
    what: "files of rules in one game",
};
pub const SORT_KEYS: Limit = Limit {
    most: 16,
    what: "keys after one `by`",
};
pub const NESTING: Limit = Limit {
    most: 200,
    what: "levels of nesting",
};
pub const DEPTH: Limit = Limit {
    most: 2_000,
    what: "operations that rest one on another in a line or a chain of rules",
};
pub const VALUES: Limit = Limit {
    most: 1_000_000,
    what: "distinct values of a metric",
};
pub const MEASURES: Limit = Limit {
    most: 100,
    what: "totals and ratios in the rules",
};
pub const COUNTS_IN_A_RATIO: Limit = Limit {
    most: 20,
    what: "tallies on one side of a ratio",
};
pub const ROWS: Limit = Limit {
    most: 100_000_000,
    what: "trials whose rows are saved",
};
pub const METRIC_LETTERS: Limit = Limit {
    most: 1_000,
    what: "letters in a metric that is an expression",
};
pub const METRIC_OPERATIONS: Limit = Limit {
    most: 2_000,
    what: "operations in a metric, where what is within `abs` counts twice",
};
pub const WORDS: Limit = Limit {
    most: 1_000_000,
    what: "words and signs in the rules, a scenario or a roll",
};
pub const OPERATIONS: Limit = Limit {
    most: 2_000_000,
    what: "operations in the rules, with every call written out",
};
pub const CALL_MB: Limit = Limit {
    most: 20,
    what: "MB in a request to the workbench",
};
pub const UNSAVED_EDITS: Limit = Limit {
    most: 2_000,
    what: "edits that are not saved",
};
pub const GRID_CELLS: Limit = Limit {
    most: 20_000,
    what: "cells in a table of the workbench",
};

pub const MB: u64 = 1_000_000;
pub const FINEST_PRECISION: f64 = 1e-6;

impl Limit {
    /// Refuses an amount that is past the limit.
    pub fn check(self, amount: impl TryInto<u64>) -> Result<(), Diagnostic> {
        match amount.try_into() {
            Ok(amount) if amount <= self.most => Ok(()),
            _ => Err(self.exceeded()),
        }
    }

    pub fn exceeded(self) -> Diagnostic {
        Diagnostic::new(format!(
            "this is past the limit of {} {}",
            grouped(self.most),
            self.what
        ))
    }
}
