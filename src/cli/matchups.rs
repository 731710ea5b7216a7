//! `simulate matchups`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::console;
use super::flags::{Changes, Output, Work};
use super::session::{Command, Session};
use crate::dice::Bounds;
use crate::report::story;
use crate::scenario::whole;
use crate::source::{Result, Source};
use crate::study::Prefer;
use crate::study::matchups::{entrants, inputs, matchups};
use crate::study::{Plan, Progress};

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
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let files = session.files;
        let (effort, scenario) = (
            self.work.effort(Prefer::Either)?,
            self.changes.overrides()?.load(files, &self.scenario)?,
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
        let (inputs, ()) = (
            inputs(&scenario, &units)?,
            session.ready(&Plan::of(&scenario))?,
        );
        let matchups = matchups(&scenario, &units, effort, &session.context())?;
        console::warn(
            effort
                .shortfall(matchups.pairs.iter().flat_map(|pair| pair.by_order))
                .as_slice(),
        );
        Ok(Done::of_report(story::matchups(
            &scenario.name,
            &matchups,
            inputs,
        )))
    }
}
