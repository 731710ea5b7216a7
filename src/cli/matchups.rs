//! `simulate matchups`

use std::path::PathBuf;

use super::console::{self, ProgressMeter};
use super::flags::{Changes, Display, Output, Work};
use super::session::{Command, Done};
use crate::dice::Bounds;
use crate::report::story;
use crate::scenario::whole;
use crate::source::{Files, Result, Source};
use crate::study::Prefer;
use crate::study::matchups::{entrants, inputs, matchups};

/// How does each unit fare against each other one?
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate matchups scenarios/squads.toml\n  simulate matchups scenarios/squads.toml --budget 120"
)]
pub struct Matchups {
    /// A .toml file
    scenario: PathBuf,
    /// Give each side as many figures as these points buy, by each unit's `cost`
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    budget: Option<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for Matchups {
    fn flags(&self) -> (Option<&Work>, Display) {
        (Some(&self.work), self.output.display)
    }

    fn execute(&self, files: &Files) -> Result<Done> {
        let (effort, scenario) = (
            self.work.effort(Prefer::Either)?,
            self.changes.load(files, &self.scenario)?,
        );
        let budget = self
            .budget
            .as_ref()
            .map(|text| {
                whole(
                    &Source::line("--budget", text),
                    "the budget",
                    Bounds::new(1, i64::MAX),
                )
            })
            .transpose()?;
        let units = entrants(&scenario, budget.map(|budget| budget as u64))?;
        let (inputs, folder) = (
            inputs(&scenario, &units)?,
            self.output.folder(&scenario.stem(), false)?,
        );
        let matchups = matchups(&scenario, &units, effort, &ProgressMeter::new())?;
        console::warn(
            effort
                .shortfall(matchups.pairs.iter().flat_map(|pair| pair.by_order))
                .as_slice(),
        );
        Ok(Done::of(
            story::matchups(&scenario.name, &matchups, inputs),
            folder,
        ))
    }
}
