//! What tuning chose, and each scenario before and after.

use serde_json::{Map, Value};

use super::aims::Objective;
use super::cells::CellFindings;
use super::copies::EditedCopies;
use super::edits::{EditedTable, TableEdit};
use super::grid::{GridFindings, TuneCandidate};
use super::standing::TargetResult;
use super::target::Target;
use crate::outcome::{Inputs, Outcome};
use crate::source::Diagnostic;
use crate::study::Answer;

pub struct TuneAnswer {
    pub name: String,
    /// If not, all the rest is of what came nearest.
    pub is_reached: bool,
    pub objective: Option<Objective>,
    pub scenarios: Vec<TunedScenario>,
    /// Those that have a changed cell.
    pub tables: Vec<EditedTable>,
    pub search: SearchFindings,
    /// If they were asked for, and the targets were reached. Nothing has been written yet.
    pub copies: Option<EditedCopies>,
    /// Each with the name of its scenario.
    pub inputs: Vec<(String, Inputs)>,
    pub warnings: Vec<Diagnostic>,
}

pub struct TunedScenario {
    pub stem: String,
    pub targets: Vec<Target>,
    /// One for each target. `None` if the scenario cannot be played as it stands.
    pub before: Option<Vec<TargetResult>>,
    pub after: Vec<TargetResult>,
    /// After tuning, on dice that had no part in it.
    pub outcome: Outcome,
}

pub enum SearchFindings {
    /// The values were given.
    Grid(GridFindings),
    /// The cells and their values were chosen.
    Cells(CellFindings),
}

/// One target of one scenario.
#[derive(Clone, Copy)]
pub struct TunedTarget<'a> {
    pub stem: &'a str,
    pub outcome: &'a Outcome,
    pub target: &'a Target,
    pub before: Option<&'a TargetResult>,
    pub after: &'a TargetResult,
}

impl Answer for TuneAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl TuneAnswer {
    /// Those of each scenario in turn.
    pub fn targets(&self) -> Vec<TunedTarget<'_>> {
        let mut all = Vec::new();
        for scenario in &self.scenarios {
            for (at, target) in scenario.targets.iter().enumerate() {
                all.push(TunedTarget {
                    stem: &scenario.stem,
                    outcome: &scenario.outcome,
                    target,
                    before: scenario.before.as_ref().map(|before| &before[at]),
                    after: &scenario.after[at],
                });
            }
        }
        all
    }

    /// A target's metric, with its scenario if there are several.
    pub fn title_of(&self, tuned: &TunedTarget) -> String {
        match self.scenarios.len() {
            1 => tuned.target.metric.to_string(),
            _ => format!("{} in {}", tuned.target.metric, tuned.stem),
        }
    }

    pub fn edits(&self) -> impl Iterator<Item = (&EditedTable, &TableEdit)> {
        let tables = self.tables.iter();
        tables.flat_map(|table| table.edits.iter().map(move |edit| (table, edit)))
    }

    /// The paths and values that would make the answer, as `--set` takes them.
    pub fn set(&self) -> Map<String, Value> {
        let setting = |(table, edit): (&EditedTable, &TableEdit)| {
            let value = edit
                .to
                .parse::<i64>()
                .map_or(Value::from(&*edit.to), Value::from);
            (table.path(edit), value)
        };
        match &self.search {
            SearchFindings::Grid(found) => found.grid.to_json(found.chosen),
            SearchFindings::Cells(_) => self.edits().map(setting).collect(),
        }
    }

    /// Where given values did not reach the targets: the nearest, and for each target the closest on each side.
    pub fn near_misses(&self) -> Vec<&TuneCandidate> {
        let targets: Vec<&Target> = self.targets().iter().map(|it| it.target).collect();
        match &self.search {
            SearchFindings::Grid(found) if !self.is_reached => found.near_misses(&targets),
            _ => Vec::new(),
        }
    }

    /// Each is some targets that no table was found to meet together. One that stands alone is out of reach by itself.
    pub fn conflicts(&self) -> Vec<Vec<TunedTarget<'_>>> {
        let SearchFindings::Cells(found) = &self.search else {
            return Vec::new();
        };
        let targets = self.targets();
        let named = |places: &Vec<usize>| places.iter().map(|place| targets[*place]).collect();
        found.conflicts.iter().map(named).collect()
    }
}
