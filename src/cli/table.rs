//! `simulate table`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::flags::{Changes, Drawing, Output, Work};
use super::session::{Command, Session};
use crate::report::story;
use crate::source::{Result, Source};
use crate::study::tabulate::{NamedTable, TableRequest};

/// A table is always exact. These are accepted, so that one set of flags serves every command.
const SAMPLING: [&str; 5] = ["seed", "trials", "precision", "exact", "sample"];

/// What does each cell really mean? Exact chances, in the table's own layout
#[derive(clap::Args)]
#[command(mut_args = |flag| if SAMPLING.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag })]
#[command(
    after_help = "Examples:\n  simulate table scenarios/sniper.toml sniper_hit\n  simulate table scenarios/sniper.toml sniper_hit --against regular_hit"
)]
pub struct TableCommand {
    /// A scenario, or a .rules file by itself
    scenario: PathBuf,
    /// A table, or a view that the rules declare [default: all of them]
    name: Option<String>,
    /// Show the difference from another table or view
    #[arg(long, value_name = "NAME", requires = "name")]
    against: Option<String>,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for TableCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let against = self.against.as_ref();
        let only = self.name.as_ref().map(|name| NamedTable {
            name: Source::line("the table", name),
            against: against.map(|other| Source::line("--against", other)),
        });
        let answer = session.ask(&TableRequest {
            scenario: self.scenario.clone(),
            overrides: self.changes.overrides()?,
            only,
        })?;
        let report = story::table(&answer, self.drawing.form());
        Ok(Done::of(&answer, [report]))
    }
}
