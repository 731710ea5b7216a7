//! The smallest change that puts each target of each scenario in its range.

mod aims;
mod answer;
mod assignments;
mod baselines;
mod cells;
pub(super) mod copies;
pub(super) mod destination;
mod edits;
mod grid;
mod json;
mod judge;
mod space;
mod standing;
mod table_copies;
mod target;

use std::path::{Path, PathBuf};

use self::aims::{Aims, AskedAims};
pub use self::aims::{Direction, Objective};
use self::answer::TunedScenario;
pub use self::answer::{SearchFindings, TuneAnswer, TunedTarget};
pub use self::cells::CellFindings;
pub use self::copies::EditedCopies;
use self::destination::Destination;
pub use self::edits::{EditedTable, TableEdit};
use self::grid::GridSearch;
pub use self::grid::{GridFindings, TuneCandidate};
use self::judge::Verified;
use self::space::{SearchSpace, SpacePreview};
pub use self::standing::{TargetResult, TargetStanding};
pub use self::target::Target;
use super::check::Verdict;
use super::{Context, Effort, Overrides, Plan, Study};
use crate::outcome::Outcome;
use crate::scenario::Scenario;
use crate::source::{Diagnostic, ErrorKind, Result, Span, names, real_path};

/// The chance of a false warning that an expectation has been broken.
const EXPECTATION_ERROR: f64 = 1e-4;

pub struct TuneRequest {
    /// Files, or folders of them.
    pub scenarios: Vec<PathBuf>,
    pub overrides: Overrides,
    /// Each is `PATH=VALUES`. Or else each is `tables.NAME` or a pattern of its cells, whose values are then chosen.
    pub vary: Vec<Span>,
    /// With none, every expectation is one.
    pub targets: Vec<Target>,
    /// With none, the smallest change is looked for.
    pub objective: Option<Objective>,
    /// The folder that edited copies are wanted for.
    pub copies_in: Option<PathBuf>,
    pub effort: Effort,
}

/// What a search came to.
struct Tuning {
    /// `None` if some scenario cannot be played as it stands.
    before: Option<Verified>,
    after: Verified,
    search: SearchFindings,
}

impl Study for TuneRequest {
    type Answer = TuneAnswer;

    fn run(&self, context: &Context) -> Result<TuneAnswer> {
        let asked = AskedAims {
            targets: &self.targets,
            objective: self.objective.as_ref(),
            effort: self.effort,
        };
        let mut scenarios = self.overrides.load_all(context.files, &self.scenarios)?;
        for scenario in &mut scenarios {
            asked.ask(scenario);
        }
        let preview = SpacePreview::of(&self.vary, &scenarios, self.effort)?;
        let plan = self.plan(&scenarios, context)?;
        let aims = asked.of_each(scenarios, &preview.fights)?;
        let mut warnings = context.warnings();
        warnings.add_new(&asked.warnings(&aims, &preview.fights));
        warnings.add_new(&preview.warnings);
        context.progress.ready(&plan)?;

        let tuning = self.search(preview.space, &aims, context)?;
        let originals = aims.iter().map(|aims| &aims.scenario);
        let tables = edits::edited_tables(originals, &tuning.after.scenarios)?;
        warnings.add_new(&self.warnings_of(&tuning.after));
        for table in &tables {
            warnings.add_new(&table.warnings());
        }
        let is_reached = tuning.after.is_reached();
        let copies = match &self.copies_in {
            Some(folder) if is_reached => Some(self.copies(folder, &tuning, context)?),
            _ => None,
        };
        warnings.add_new(copies.as_ref().map_or(&[], |copies| &copies.warnings));
        Ok(TuneAnswer {
            name: self.name(&aims),
            is_reached,
            objective: self.objective.clone(),
            scenarios: tuned_scenarios(&aims, &tuning),
            tables,
            search: tuning.search,
            copies,
            inputs: preview.inputs,
            warnings: warnings.into_vec(),
        })
    }
}

impl TuneRequest {
    /// Refuses copies that would replace something. Several scenarios share one report.
    fn plan(&self, scenarios: &[Scenario], context: &Context) -> Result<Plan> {
        let mut plan = Plan::of_all(scenarios.iter(), "tune");
        if let Some(folder) = &self.copies_in {
            let names: Vec<PathBuf> = scenarios.iter().map(copies::name_of).collect();
            let paths: Vec<&Path> = names.iter().map(PathBuf::as_path).collect();
            Destination::new(folder, context.files).check(&paths)?;
            plan.saves.push(folder.join(&names[0]));
        }
        Ok(plan)
    }

    fn search(&self, space: SearchSpace, aims: &[Aims], context: &Context) -> Result<Tuning> {
        let originals = aims.iter().map(|aims| aims.scenario.clone()).collect();
        let before = judge::verify(aims, originals, 0, context);
        let direction = self.objective.as_ref().map(|it| it.direction);
        match space {
            SearchSpace::Cells(cells) => {
                let before = before?;
                let (after, found) = cells.search(aims, direction, &before, context)?;
                Ok(Tuning {
                    before: Some(before),
                    after,
                    search: SearchFindings::Cells(found),
                })
            }
            SearchSpace::Grid(grid) => {
                let search = GridSearch {
                    grid,
                    aims,
                    direction,
                    context,
                };
                let (after, found) = search.run()?;
                Ok(Tuning {
                    before: before.ok(),
                    after,
                    search: SearchFindings::Grid(found),
                })
            }
        }
    }

    fn warnings_of(&self, after: &Verified) -> Vec<Diagnostic> {
        let mut warnings = after.warnings.concat();
        // A cell may have been changed for another scenario, or only to keep the order.
        warnings.retain(|it| !matches!(it.kind(), ErrorKind::UnreadInput | ErrorKind::UnreadStat));
        if !self.targets.is_empty() && after.is_reached() {
            for (scenario, run) in after.scenarios.iter().zip(&after.runs) {
                warnings.extend(broken_expectations(scenario, &run.outcome));
            }
        }
        warnings
    }

    /// With the request's overrides in them, and all that tuning changed.
    fn copies(&self, folder: &Path, tuning: &Tuning, context: &Context) -> Result<EditedCopies> {
        let mut assignments = self.overrides.assignments.clone();
        if let SearchFindings::Grid(found) = &tuning.search {
            assignments.extend(found.grid.assignments(found.chosen));
        }
        let scenarios = &tuning.after.scenarios;
        let mut copies = copies::of(scenarios, &assignments)?;
        if self
            .scenarios
            .iter()
            .any(|path| context.files.list(path).is_some())
            || scenarios.len() > 1
        {
            baselines::add(&mut copies, scenarios, folder, context)?;
        }
        Destination::new(folder, context.files).admit(copies)
    }

    /// That of the only scenario or the only folder, or else a list.
    fn name(&self, aims: &[Aims]) -> String {
        let folder = match &self.scenarios[..] {
            [path] if aims.len() > 1 => real_path(path)
                .file_name()
                .map(|it| it.to_string_lossy().into_owned()),
            _ => None,
        };
        folder.unwrap_or_else(|| names::list(aims.iter().map(|aims| &aims.scenario.name)))
    }
}

/// Where other targets were asked for, the answer may break what a scenario expects.
fn broken_expectations(scenario: &Scenario, outcome: &Outcome) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for expectation in &scenario.expectations {
        let Ok(metric) = outcome.measure(&expectation.metric) else {
            continue;
        };
        let interval = metric.estimate().strict_interval(EXPECTATION_ERROR);
        if Verdict::of(interval, expectation.min, expectation.max) == Verdict::Fail {
            let warning = Diagnostic::new(
                "with this answer, `simulate check` would fail on this expectation",
            );
            warnings.push(
                warning
                    .at(expectation.metric.span())
                    .hint("change its range, if the new balance is what you want"),
            );
        }
    }
    warnings
}

fn tuned_scenarios(aims: &[Aims], tuning: &Tuning) -> Vec<TunedScenario> {
    let tuned = |(at, aims): (usize, &Aims)| TunedScenario {
        stem: aims.scenario.stem(),
        targets: aims.targets.clone(),
        before: tuning
            .before
            .as_ref()
            .map(|before| before.runs[at].results.clone()),
        after: tuning.after.runs[at].results.clone(),
        outcome: tuning.after.runs[at].outcome.clone(),
    };
    aims.iter().enumerate().map(tuned).collect()
}
