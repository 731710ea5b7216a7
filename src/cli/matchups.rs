//! `simulate matchups`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::flags::{self, Changes, Output, Work};
use super::session::{Command, Session};
use crate::dice::Bounds;
use crate::report::story;
use crate::scenario::whole;
use crate::source::{Result, Span};
use crate::study::Prefer;
use crate::study::matchups::{Entrants, MatchupsRequest};

/// How does each unit fare against each other one?
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate matchups scenarios/squads.toml\n  simulate matchups scenarios/squads.toml --budget 120"
)]
pub struct MatchupsCommand {
    /// A .toml file
    scenario: PathBuf,
    /// Give each side as many figures as these points buy, by each unit's `cost`
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    budget: Option<String>,
    /// Also show a grid of this: rounds, kills, 'damage - against.damage'
    #[arg(long, value_name = "METRIC", allow_hyphen_values = true)]
    metric: Vec<String>,
    #[command(flatten)]
    rows: RosterRows,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for MatchupsCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let answer = session.ask(&MatchupsRequest {
            scenario: self.scenario.clone(),
            effort: self.work.effort(Prefer::Either)?,
            overrides: self.changes.overrides()?,
            entrants: self.rows.entrants(),
            metrics: flags::metrics(&self.metric),
            budget: flags::optional("--budget", &self.budget, budget)?,
        })?;
        Ok(Done::of(&answer, [story::matchups(&answer)]))
    }
}

#[derive(clap::Args)]
pub struct RosterRows {
    /// Take every row of the roster, in place of the units that the scenario lists
    #[arg(long)]
    every_row: bool,
}

impl RosterRows {
    pub fn entrants(&self) -> Entrants {
        match self.every_row {
            true => Entrants::EveryRow,
            false => Entrants::Listed,
        }
    }
}

pub fn budget(span: &Span) -> Result<u64> {
    let points = whole(span, "the budget", Bounds::new(1, i64::MAX))?;
    Ok(points as u64)
}
