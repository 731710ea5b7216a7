//! `simulate compare`

use std::path::PathBuf;

use super::console::{self, ProgressMeter};
use super::flags::{self, Changes, Display, Output, Work};
use super::session::{Command, Done};
use crate::report::story;
use crate::source::{Files, Result};
use crate::study::Prefer;
use crate::study::compare::compare;

/// What did my change do? --set applies to the after side only
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate compare scenarios/sniper.toml --set 'tables.sniper_hit[*,expert,*]+=1'\n  simulate compare old.toml new.toml"
)]
pub struct Compare {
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

impl Command for Compare {
    fn flags(&self) -> (Option<&Work>, Display) {
        (Some(&self.work), self.output.display)
    }

    fn execute(&self, files: &Files) -> Result<Done> {
        let (effort, asked) = (
            self.work.effort(Prefer::Either)?,
            flags::metrics(&self.metric)?,
        );
        let before = Changes {
            set: Vec::new(),
            ..self.changes.clone()
        }
        .load(files, &self.before)?;
        let after = self
            .changes
            .load(files, self.after.as_ref().unwrap_or(&self.before))?;
        let (old, new) = (effort.bind(&before)?, effort.bind(&after)?);
        let (leading, _) = (new.know(&asked)?, old.know(&asked)?);
        console::warn(&new.warnings);
        let folder = self.output.folder(&before.stem(), false)?;
        let comparison = compare(
            [(&before, &old), (&after, &new)],
            &asked,
            effort,
            &ProgressMeter::new(),
        )?;
        console::warn(&effort.doubts(&comparison.after, &new));
        Ok(Done::of(story::compare(&comparison, &leading), folder))
    }
}
