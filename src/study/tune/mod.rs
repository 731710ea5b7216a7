//! The smallest change that puts each target in its range.

mod answer;
mod candidate;
mod copies;
mod destination;
mod distance;
mod document;
mod search;
mod target;

use std::path::PathBuf;

pub use self::answer::TuneAnswer;
pub use self::candidate::{TargetStanding, TuneCandidate};
use self::copies::EditedCopies;
use self::destination::Destination;
use self::search::{GridSearch, SearchResult};
pub use self::target::Target;
use super::{Context, Effort, Grid, Overrides, Plan, Study};
use crate::fight::Fight;
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result, Span};

pub struct TuneRequest {
    pub scenario: PathBuf,
    pub overrides: Overrides,
    /// Each is `PATH=VALUES`. What its values mean depends on the scenario's rules.
    pub vary: Vec<Span>,
    pub targets: Vec<Target>,
    /// The folder that edited copies are wanted for.
    pub copies_in: Option<PathBuf>,
    pub effort: Effort,
}

impl Study for TuneRequest {
    type Answer = TuneAnswer;

    fn run(&self, context: &Context) -> Result<TuneAnswer> {
        let mut scenario = self.overrides.load(context.files, &self.scenario)?;
        for target in &self.targets {
            scenario.ask_for(std::slice::from_ref(&target.metric));
        }
        let grid = Grid::parse(&self.vary, &scenario)?;
        let preview = grid.preview(&scenario, self.effort)?;
        let mut warnings = context.warnings();
        warnings.add(&[self.check_targets(&preview.fight)?, preview.warnings].concat());
        let mut plan = Plan::of(&scenario);
        if let Some(folder) = &self.copies_in {
            let name = copies::name_of(&scenario);
            Destination::new(folder, context.files).check(&[&name])?;
            plan.saves.push(folder.join(name));
        }
        context.progress.ready(&plan)?;

        let search = GridSearch {
            scenario: &scenario,
            grid: &grid,
            targets: &self.targets,
            effort: self.effort,
            context,
        };
        let SearchResult { candidates, chosen } = search.run()?;
        let fight = self.effort.bind(&grid.scenario(&scenario, chosen.point)?)?;
        warnings.add_new(&fight.warnings);
        warnings.add_new(&self.effort.warnings_about(&chosen.outcome, &fight));
        let copies = match &self.copies_in {
            Some(folder) if chosen.is_reached => {
                let copies = self.copies(&scenario, &grid, chosen.point)?;
                Some(Destination::new(folder, context.files).admit(copies)?)
            }
            _ => None,
        };
        Ok(TuneAnswer {
            name: scenario.name,
            grid,
            targets: self.targets.clone(),
            candidates,
            chosen,
            copies,
            inputs: preview.inputs,
            warnings: warnings.into_vec(),
        })
    }
}

impl TuneRequest {
    /// Refuses a metric that the fight lacks, and warns of a range that its metric cannot have.
    fn check_targets(&self, fight: &Fight) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        for Target { metric, low, high } in &self.targets {
            fight.key_of(metric)?;
            warnings.extend(fight.doubt_about_range(metric, [*low, *high]));
        }
        Ok(warnings)
    }

    /// With the request's overrides in them, and the values of a point.
    fn copies(&self, scenario: &Scenario, grid: &Grid, point: usize) -> Result<EditedCopies> {
        let mut assignments = self.overrides.assignments.clone();
        assignments.extend(grid.assignments(point));
        copies::of(&grid.scenario(scenario, point)?, &assignments)
    }
}
