//! Whether the balance is where the designer wants it, and where it was.

mod baseline;
mod drift;
mod expect;

pub use baseline::{Baseline, Stored};
pub use drift::{Drift, Moved};
pub use expect::Expected;

use super::{Edit, Effort, Progress, edits};
use crate::fight::Fight;
use crate::outcome::{Inputs, Outcome};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Inconclusive,
    Fail,
}

/// A scenario that is ready to be checked.
pub struct Case {
    pub scenario: Scenario,
    pub fight: Fight,
    pub baseline: Option<Baseline>,
}

pub struct Checked {
    pub stem: String,
    pub outcome: Outcome,
    pub inputs: Inputs,
    pub expected: Vec<Expected>,
    /// `None` without a baseline.
    pub drift: Option<Drift>,
    /// Since the baseline, each with whether this fight can read it.
    pub edits: Vec<(Edit, bool)>,
}

impl Case {
    /// A baseline that is about to be replaced need not be whole.
    pub fn new(scenario: Scenario, effort: Effort, is_update: bool) -> Result<Self> {
        let fight = effort.bind(&scenario)?;
        let baseline = match Baseline::read(&scenario)? {
            Stored::Whole(baseline) => Some(*baseline),
            Stored::Damaged(error) if !is_update => return Err(error),
            Stored::Missing if !is_update && scenario.expectations.is_empty() => {
                let error = Diagnostic::new(format!(
                    "`{}` has no baseline and no `[[expect]]`, so there is nothing to check",
                    scenario.location
                ));
                return Err(
                    error.hint("run `simulate check --update` on it, or add an `[[expect]]`")
                );
            }
            Stored::Missing | Stored::Damaged(_) => None,
        };
        Ok(Self {
            scenario,
            fight,
            baseline,
        })
    }

    /// `expectations` is how many all the cases have together, since they share one chance of a false alarm.
    pub fn check(
        &self,
        expectations: usize,
        effort: Effort,
        progress: &dyn Progress,
    ) -> Result<Checked> {
        let Self {
            scenario,
            fight,
            baseline,
        } = self;
        let (outcome, expected) = match effort.solve(fight)? {
            Some(solution) => expect::exactly(scenario, solution.outcome)?,
            None => expect::by_sampling(scenario, fight, expectations, effort, progress)?,
        };
        let inputs = fight.inputs(scenario)?;
        let drift = baseline
            .as_ref()
            .map(|baseline| drift::measure(baseline, &outcome, scenario.tolerance));
        let edits = baseline
            .as_ref()
            .map_or(Vec::new(), |baseline| edits(&baseline.inputs, &inputs));
        let readable: Vec<bool> = fight.readable.concat();
        let is_read = |edit: &Edit| {
            !edit.is_cell
                || inputs
                    .cells
                    .get_index_of(&edit.name)
                    .is_none_or(|cell| readable[cell])
        };
        let edits = edits
            .into_iter()
            .map(|edit| (is_read(&edit), edit))
            .map(|(is_read, edit)| (edit, is_read))
            .collect();
        Ok(Checked {
            stem: scenario.stem(),
            outcome,
            inputs,
            expected,
            drift,
            edits,
        })
    }
}

impl Checked {
    /// On the designer's intent alone, which an update does not waive.
    pub fn intent(&self) -> Verdict {
        self.expected
            .iter()
            .map(|expected| expected.verdict)
            .max()
            .unwrap_or(Verdict::Pass)
    }

    pub fn has_drifted(&self) -> bool {
        self.drift
            .as_ref()
            .is_some_and(|drift| drift.metrics.iter().any(|metric| metric.has_moved))
    }

    pub fn verdict(&self, is_update: bool) -> Verdict {
        if self.has_drifted() && !is_update {
            Verdict::Fail
        } else {
            self.intent()
        }
    }
}
