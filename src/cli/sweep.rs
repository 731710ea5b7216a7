//! `simulate sweep`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::flags::{self, Changes, Drawing, Output, Work};
use super::session::{Command, Session};
use crate::report::story;
use crate::source::Result;
use crate::study::Prefer;
use crate::study::sweep::SweepRequest;

/// How does it vary? Play the fight for each value of some inputs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate sweep scenarios/sniper.toml --vary units.patrol.count=1..8\n  simulate sweep scenarios/sniper.toml --vary units.patrol.state=all --vary units.sniper.handling=all"
)]
pub struct SweepCommand {
    /// A .toml file
    scenario: PathBuf,
    /// An input and its values: 1..8, 0..100:10, a,b,c or all. Also PATH+=-3..3. Several form a grid
    #[arg(long, required = true, value_name = "PATH=VALUES")]
    vary: Vec<String>,
    /// What to show, such as rounds or 'rounds<=3' [default: the first side's wins]
    #[arg(long, value_name = "M")]
    metric: Vec<String>,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for SweepCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let answer = session.ask(&SweepRequest {
            scenario: self.scenario.clone(),
            vary: flags::spans("--vary", &self.vary),
            effort: self.work.effort(Prefer::Either)?,
            metrics: flags::metrics(&self.metric),
            overrides: self.changes.overrides()?,
        })?;
        let report = story::sweep(&answer, self.drawing.form());
        Ok(Done::of(&answer, [report]))
    }
}
