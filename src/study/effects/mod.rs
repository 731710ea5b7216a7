//! How often a scenario reads each cell, and what each of many changes to single cells would do to its metrics.
//!
//! A fight that is cheap to solve is solved again for each change. Any other is compiled once with those cells left
//! open, and each trial is played again on the same dice for the changes to cells that it read.

mod allowance;
mod paired;
mod replays;
mod sampled;
mod solved;
mod totals;

use index_vec::IndexVec;

pub use self::allowance::Emphasis;
use super::{Context, Effort};
use crate::fight::{CellId, Fight, Style};
use crate::outcome::{Method, MetricName};
use crate::rules::TableId;
use crate::scenario::Scenario;
use crate::source::{Result, Source};
use crate::stats::Estimate;
use crate::table::{CellEdit, Table};

/// So many changes count as one of the answers that share the work of solving.
const CHANGES_IN_AN_ANSWER: u64 = 5;

/// Another text for a cell.
#[derive(Clone)]
pub struct SingleChange {
    pub cell: CellId,
    pub text: String,
}

pub struct EffectsQuestion<'a> {
    pub scenario: &'a Scenario,
    /// They have been asked of the scenario.
    pub metrics: &'a [MetricName],
    /// Each is made by itself.
    pub changes: &'a [SingleChange],
    pub effort: Effort,
    /// If the fight is sampled.
    pub trials: u64,
    pub emphasis: Emphasis,
}

pub struct Effects {
    pub method: Method,
    /// For each cell of each table, its mean reads in a trial.
    pub reads: IndexVec<TableId, Vec<f64>>,
    /// For each change, how far it moves each metric. `None` where the rules cannot be played with it.
    /// A mean is NaN for a ratio over nothing.
    pub moves: Vec<Option<Vec<Estimate>>>,
}

impl EffectsQuestion<'_> {
    pub fn measure(&self, context: &Context) -> Result<Effects> {
        let counting = self.bind(self.scenario, Style::COUNTING)?;
        let changes = self.changes.iter();
        let readable = changes
            .filter(|change| counting.may_read(change.cell))
            .count() as u64;
        let effort = Effort {
            shared_by: self.effort.shared_by.max(readable / CHANGES_IN_AN_ANSWER),
            ..self.effort
        };
        let effects = match effort.solve(&counting, context)? {
            Some(solution) => solved::effects(self, &counting, &solution, context)?,
            None => sampled::effects(self, &counting, context)?,
        };
        // Work that was cut short would pass for a change that cannot be played.
        context.cancel.check()?;
        Ok(effects)
    }

    fn bind(&self, scenario: &Scenario, style: Style) -> Result<Fight> {
        let mut fight = Fight::bind(scenario, style)?;
        fight.keep_only(self.metrics)?;
        Ok(fight)
    }

    /// The scenario with one change. `fight` has its tables.
    fn changed(&self, fight: &Fight, change: &SingleChange) -> Scenario {
        let mut scenario = self.scenario.clone();
        let table = &fight.rules.tables[change.cell.table];
        set_cell(&mut scenario, table, change.cell.cell, &change.text);
        scenario
    }
}

/// Gives a cell of one of a scenario's tables another text, as `--set` would.
pub fn set_cell(scenario: &mut Scenario, table: &Table, cell: usize, text: &str) {
    let span = |text: &str| Source::line(table.cell_title(cell), text);
    let edit = CellEdit {
        pattern: table.frame.labels(cell).into_iter().map(span).collect(),
        value: span(text),
        span: span(text),
        adds: None,
    };
    scenario.edits.push((span(&table.name), edit));
}

/// The reads of each cell, from the mean of each counter.
fn reads_of(fight: &Fight, means: &[f64]) -> IndexVec<TableId, Vec<f64>> {
    let tables = fight.counters.reads.iter();
    tables.map(|cells| means[cells.clone()].to_vec()).collect()
}
