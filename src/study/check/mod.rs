//! Whether the balance is where the designer wants it, and where it was.

mod answer;
mod baseline;
mod disorder;
mod drift;
mod expect;
mod json;
mod verdict;

use std::path::PathBuf;

use answer::EditSinceBaseline;
pub use answer::{CheckAnswer, CheckMode, Checked};
pub use baseline::baseline_of;
pub use drift::Moved;
pub use expect::Expected;
pub use verdict::Verdict;

use self::baseline::{Baseline, GameVersion, Stored};
use super::edits::RULES_FILE;
use super::{Context, Effort, Overrides, Plan, RunSpec, Study, edits};
use crate::fight::Fight;
use crate::outcome::Inputs;
use crate::scenario::Scenario;
use crate::source::{Diagnostic, ErrorKind, Mistakes, Result};

pub struct CheckRequest {
    /// Files, or folders of them.
    pub scenarios: Vec<PathBuf>,
    pub overrides: Overrides,
    pub mode: CheckMode,
    pub effort: Effort,
    /// For a part of a folder that is to get the verdicts of the whole: how many expectations the whole has.
    pub among: Option<usize>,
}

/// A scenario that is ready to be checked.
struct CheckCase {
    scenario: Scenario,
    fight: Fight,
    baseline: Option<Baseline>,
}

impl Study for CheckRequest {
    type Answer = CheckAnswer;

    fn run(&self, context: &Context) -> Result<CheckAnswer> {
        let scenarios = self.overrides.load_all(context.files, &self.scenarios)?;
        let cases = Mistakes::collect(scenarios.into_iter().map(|scenario| self.case(scenario)))?;
        let mut warnings = context.warnings();
        let mut plan = Plan::default();
        for case in &cases {
            warnings.add(&case.fight.warnings);
            if self.mode == CheckMode::Update {
                plan.saves.push(Baseline::path(&case.scenario));
            }
        }
        context.progress.ready(&plan)?;

        let own = cases.iter().map(|case| case.scenario.expectations.len());
        let expectations = self.among.unwrap_or(own.sum());
        let scenarios = cases
            .iter()
            .map(|case| self.check(case, expectations, context))
            .collect::<Result<_>>()?;
        Ok(CheckAnswer {
            mode: self.mode,
            scenarios,
            warnings: warnings.into_vec(),
        })
    }
}

impl CheckRequest {
    fn case(&self, mut scenario: Scenario) -> Result<CheckCase> {
        scenario.ask_for_expected();
        let fight = self.effort.bind(&scenario)?;
        let baseline = match (Baseline::read(&scenario)?, self.mode) {
            (Stored::Whole(baseline), _) => Some(*baseline),
            // A baseline that is about to be replaced need not be whole.
            (_, CheckMode::Update) => None,
            (Stored::Damaged(error), CheckMode::Hold) => return Err(error),
            (Stored::Missing, CheckMode::Hold) if scenario.expectations.is_empty() => {
                return Err(nothing_to_check(&scenario));
            }
            (Stored::Missing, CheckMode::Hold) => None,
        };
        Ok(CheckCase {
            scenario,
            fight,
            baseline,
        })
    }

    /// `expectations` is how many all the cases have together, since they share one chance of a false alarm.
    fn check(&self, case: &CheckCase, expectations: usize, context: &Context) -> Result<Checked> {
        let CheckCase {
            scenario,
            fight,
            baseline,
        } = case;
        let judged = match self.effort.solve(fight, context)? {
            Some(solution) => expect::exactly(scenario, solution.outcome)?,
            None => expect::by_sampling(
                RunSpec::new(scenario, fight),
                expectations,
                self.effort,
                context,
            )?,
        };
        let mut checked = Checked {
            stem: scenario.stem(),
            baseline_path: Baseline::path(scenario),
            mode: self.mode,
            outcome: judged.outcome.without_asked(),
            inputs: fight.inputs(scenario)?,
            expected: judged.expected,
            drift: None,
            edits: Vec::new(),
            out_of_order: Vec::new(),
            holds_order: scenario.holds_order,
        };
        if let Some(baseline) = baseline {
            checked.drift = Some(drift::measure(
                baseline,
                &checked.outcome,
                baseline.game_version(&fight.rules.location, &checked.inputs),
                scenario.tolerance,
            ));
            checked.edits = edits_since(baseline, &checked.inputs, fight);
            checked.out_of_order = disorder::since(&baseline.inputs, &fight.rules);
        }
        Ok(checked)
    }
}

pub fn has_baseline(scenario: &Scenario) -> bool {
    scenario.files.exists(&Baseline::path(scenario))
}

fn nothing_to_check(scenario: &Scenario) -> Diagnostic {
    let message = format!(
        "`{}` has no baseline and no `[[expect]]`, so there is nothing to check",
        scenario.location
    );
    Diagnostic::new(message).of_kind(ErrorKind::NothingToCheck)
}

fn edits_since(baseline: &Baseline, inputs: &Inputs, fight: &Fight) -> Vec<EditSinceBaseline> {
    // The cells of the inputs are in the order of the tables.
    let readable: Vec<bool> = fight.readable.raw.concat();
    let mut all = Vec::new();
    let game = baseline.game_version(&fight.rules.location, inputs);
    for mut edit in edits(&baseline.inputs, inputs) {
        if edit.name == RULES_FILE && game == GameVersion::Newer {
            edit.name = "simulate's own copy of the game".to_owned();
        }
        let cell = inputs
            .cells
            .get_index_of(&edit.name)
            .filter(|_| edit.is_cell);
        let is_read = cell.is_none_or(|cell| readable[cell]);
        all.push(EditSinceBaseline { edit, is_read });
    }
    all
}
