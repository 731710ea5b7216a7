//! `simulate price`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::console;
use super::flags::{self, Changes, Output, Work};
use super::matchups::{RosterRows, budget};
use super::session::{Command, Session};
use crate::report::{Folder, story};
use crate::source::Result;
use crate::study::Prefer;
use crate::study::price::PriceRequest;

/// What should each unit cost, and what is one step of each stat worth?
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate price scenarios/elite_and_horde.toml --stats\n  simulate price army.toml --budget 200 --write priced"
)]
pub struct PriceCommand {
    /// A .toml file whose units, or the rows of whose roster, each have a `cost`
    scenario: PathBuf,
    /// The points that each side spends [default: what buys four of the dearest figure]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    budget: Option<String>,
    /// Also find what one step of each stat is worth to each unit
    #[arg(long)]
    stats: bool,
    /// Save a copy of the roster or the scenario here, with the fair costs. The originals are never touched
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
    #[command(flatten)]
    rows: RosterRows,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for PriceCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let answer = session.ask(&PriceRequest {
            scenario: self.scenario.clone(),
            overrides: self.changes.overrides()?,
            entrants: self.rows.entrants(),
            budget: flags::optional("--budget", &self.budget, budget)?,
            values_stats: self.stats,
            copies_in: self.write.clone(),
            effort: self.work.effort(Prefer::Either)?,
        })?;
        if let Some((folder, copies)) = self.write.as_ref().zip(answer.copies.as_ref()) {
            Folder::open(folder)?.write(&copies.files)?;
            let file = folder.join(&copies.with_costs);
            console::note(&format!("Saved the fair costs in {}.", file.display()));
        }
        Ok(Done::of(&answer, [story::price(&answer)]))
    }
}
