//! `simulate run`

use std::path::PathBuf;
use std::sync::Arc;

use super::command::{Done, SharedFlags};
use super::console;
use super::flags::{self, Changes, Output, Work};
use super::session::{Command, Session};
use crate::report::{RowsFile, story};
use crate::source::{Diagnostic, Result, names};
use crate::study::Prefer;
use crate::study::run::{RowsWanted, RunDetail, RunRequest};

/// What happens? Play the fight many times, and chart the result (the default command)
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate scenarios/sniper.toml\n  simulate scenarios/sniper.toml --set units.patrol.count=4 --trials 5M"
)]
pub struct RunCommand {
    /// .toml files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Also report this: 'rounds<=3', 'blue.hits / blue.shots', 'rounds given blue.wins'
    #[arg(long, value_name = "M")]
    metric: Vec<String>,
    /// Save a row for each trial and a column for each metric, in a .csv or .parquet file
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for RunCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let rows = self
            .rows
            .as_ref()
            .map(|path| RowsFile::new(path, self.output.csv_style()));
        let rows = rows.transpose()?.map(Arc::new);
        let answer = session.ask(&RunRequest {
            scenarios: self.scenarios.clone(),
            effort: self.work.effort(Prefer::Sample)?,
            metrics: flags::metrics(&self.metric),
            overrides: self.changes.overrides()?,
            detail: if self.output.writes_files() {
                RunDetail::Unfolding
            } else {
                RunDetail::Endings
            },
            rows: self
                .rows
                .clone()
                .zip(rows.clone())
                .map(|(file, sink)| RowsWanted { file, sink }),
        })?;
        let done = Done::of(&answer, answer.runs.iter().map(story::run));
        if let Some((path, rows)) = self.rows.as_ref().zip(rows) {
            session.keep_apart(path, &done.reports)?;
            rows.finish()?;
            console::note(&format!(
                "Wrote a row for each trial to {}.",
                path.display()
            ));
        }
        Ok(done)
    }
}

impl RunCommand {
    /// A first word that is no command is taken for a scenario. One that is no file either may be a slip for a command.
    pub fn refuse_misspelt(&self, commands: &[String]) -> Result<()> {
        let Some(path) = self.scenarios.first() else {
            return Ok(());
        };
        if path.exists() || path.extension().is_some() {
            return Ok(());
        }
        let word = path.to_string_lossy();
        let Some(command) = names::nearest(&word, commands) else {
            return Ok(());
        };
        let error = Diagnostic::new(format!("there is no command or file called `{word}`"));
        Err(error.hint(format!("did you mean `{command}`?")))
    }
}
