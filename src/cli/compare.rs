//! `simulate compare`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::flags::{self, Changes, Output, Work};
use super::session::{Command, Session};
use crate::report::story;
use crate::source::Result;
use crate::study::Prefer;
use crate::study::compare::CompareRequest;

/// What did my change do? --set applies to the after side only
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate compare scenarios/sniper.toml --set 'tables.sniper_hit[*,expert,*]+=1'\n  simulate compare old.toml new.toml"
)]
pub struct CompareCommand {
    /// A .toml file
    before: PathBuf,
    /// Another [default: the same one]
    after: Option<PathBuf>,
    /// A metric to lead with, or a comparison such as 'rounds<=3'
    #[arg(long, value_name = "M")]
    metric: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for CompareCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let answer = session.ask(&CompareRequest {
            before: self.before.clone(),
            after: self.after.as_ref().unwrap_or(&self.before).clone(),
            effort: self.work.effort(Prefer::Either)?,
            metrics: flags::metrics(&self.metric),
            overrides: self.changes.overrides()?,
        })?;
        Ok(Done::of(&answer, [story::compare(&answer)]))
    }
}
