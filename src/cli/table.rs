//! `simulate table`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::console;
use super::flags::{Changes, Output, Work};
use super::session::{Command, Session};
use crate::fight::{Fight, Style};
use crate::report::story;
use crate::source::{Result, Source};
use crate::study::tabulate::{self, tabulate};
use crate::study::{Plan, Progress};

/// A table is always exact. These are accepted, so that one set of flags serves every command.
const SAMPLING: [&str; 5] = ["seed", "trials", "precision", "exact", "sample"];

/// What does each cell really mean? Exact chances, in the table's own layout
#[derive(clap::Args)]
#[command(mut_args = |flag| if SAMPLING.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag })]
#[command(
    after_help = "Examples:\n  simulate table scenarios/sniper.toml sniper_hit\n  simulate table scenarios/sniper.toml sniper_hit --against regular_hit"
)]
pub struct Table {
    /// A .toml file
    scenario: PathBuf,
    /// A table, or a view that the rules declare [default: all of them]
    name: Option<String>,
    /// Show the difference from another table or view
    #[arg(long, value_name = "NAME", requires = "name")]
    against: Option<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for Table {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let files = session.files;
        let scenario = self.changes.overrides()?.load(files, &self.scenario)?;
        let fight = Fight::bind(&scenario, Style::FAST)?;
        let rules = &fight.rules;
        console::warn(&rules.warnings);
        let find = |name: &Option<String>, place: &str| {
            name.as_ref()
                .map(|name| tabulate::find(rules, &Source::line(place, name)))
                .transpose()
        };
        let (named, against) = (
            find(&self.name, "the table")?,
            find(&self.against, "--against")?,
        );
        let ((), bar) = (session.ready(&Plan::of(&scenario))?, session.context());
        let mut tables = Vec::new();
        for number in named.map_or(0..tabulate::names(rules).len(), |number| number..number + 1) {
            let own = tabulate(&scenario, rules, number, &bar)?;
            tables.push(if let Some(other) = against {
                own.against(&tabulate(&scenario, rules, other, &bar)?)?
            } else {
                own
            });
        }
        Ok(Done::of_report(story::table(
            &scenario.name,
            &tables,
            named.is_some(),
            fight.inputs(&scenario)?,
        )))
    }
}
