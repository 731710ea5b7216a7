//! `simulate run`

use std::path::PathBuf;

use super::console::{self, ProgressMeter};
use super::flags::{self, Changes, Display, Output, Work};
use super::session::Status;
use super::session::{Command, Done};
use crate::report::story;
use crate::source::{Diagnostic, Files, Mistakes, Result, names};
use crate::study::Prefer;

/// What happens? Play the fight many times, and chart the result (the default command)
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate scenarios/sniper.toml\n  simulate scenarios/sniper.toml --set units.patrol.count=4 --trials 5M"
)]
pub struct Run {
    /// .toml files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Also report a comparison, such as 'rounds<=3'
    #[arg(long, value_name = "M")]
    metric: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for Run {
    fn flags(&self) -> (Option<&Work>, Display) {
        (Some(&self.work), self.output.display)
    }

    fn execute(&self, files: &Files) -> Result<Done> {
        self.refuse_a_misspelt_command()?;
        let (effort, asked) = (
            self.work.effort(Prefer::Sample)?,
            flags::metrics(&self.metric)?,
        );
        let scenarios = self.changes.load_all(files, &self.scenarios)?;
        let fights = Mistakes::collect(scenarios.iter().map(|scenario| effort.bind(scenario)))?;
        for fight in &fights {
            fight.know(&asked)?;
            console::warn(&fight.warnings);
        }
        let folders: Vec<_> = scenarios
            .iter()
            .map(|it| self.output.folder(&it.stem(), scenarios.len() > 1))
            .collect::<Result<_>>()?;
        let mut reports = Vec::new();
        for ((scenario, fight), folder) in scenarios.iter().zip(&fights).zip(folders) {
            let outcome = effort.answer(scenario, fight, (0, &asked), &ProgressMeter::new())?;
            console::warn(&effort.doubts(&outcome, fight));
            reports.push((story::run(&outcome, fight.inputs(scenario)?), folder));
        }
        Ok(Done {
            status: Status::Success,
            reports,
        })
    }
}

impl Run {
    fn refuse_a_misspelt_command(&self) -> Result<()> {
        let word = self
            .scenarios
            .first()
            .filter(|path| !path.exists() && path.extension().is_none())
            .map(|path| path.to_string_lossy());
        match word.and_then(|word| Some((names::nearest(&word, super::command_names())?, word))) {
            Some((command, word)) => Err(Diagnostic::new(format!(
                "there is no command or file called `{word}`"
            ))
            .hint(format!("did you mean `{command}`?"))),
            None => Ok(()),
        }
    }
}
