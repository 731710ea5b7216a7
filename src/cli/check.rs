//! `simulate check`

use std::path::PathBuf;

use super::command::{Done, SharedFlags, Status};
use super::flags::{Changes, Printing, Work};
use super::session::{Command, Session};
use crate::report::{Folder, markdown, replace, story};
use crate::source::{Result, names};
use crate::study::Prefer;
use crate::study::check::{CheckMode, CheckRequest, Verdict};

/// Has the balance moved? Hold scenarios to their expectations and baselines
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate check scenarios\n  simulate check scenarios --update"
)]
pub struct CheckCommand {
    /// .toml files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    scenarios: Vec<PathBuf>,
    /// Accept the present balance: write STEM.baseline.json beside each scenario
    #[arg(long, conflicts_with = "watch")]
    update: bool,
    /// Also write the result as Markdown, for a pull request or a job summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    printing: Printing,
}

impl Command for CheckCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags {
            work: Some(&self.work),
            output: None,
            printing: self.printing,
        }
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let request = CheckRequest {
            scenarios: self.scenarios.clone(),
            mode: if self.update {
                CheckMode::Update
            } else {
                CheckMode::Hold
            },
            effort: self.work.effort(Prefer::Either)?,
            overrides: self.changes.overrides()?,
            among: None,
        };
        if let Some(path) = &self.markdown {
            Folder::around(path)?;
        }
        let answer = session.ask(&request)?;
        let report = story::check(&answer, &self.update_command());
        let mut files = answer.new_baselines();
        if let Some(path) = &self.markdown {
            files.push((path.clone(), markdown::text(&report)));
        }
        replace(&files)?;
        let status = match answer.verdict() {
            Verdict::Pass => Status::Success,
            Verdict::Inconclusive => Status::Inconclusive,
            Verdict::Fail => Status::Failed,
        };
        Ok(Done::of(&answer, [report]).with_status(status))
    }
}

impl CheckCommand {
    fn update_command(&self) -> String {
        let paths: Vec<String> = self
            .scenarios
            .iter()
            .map(|path| names::for_a_shell(&path.to_string_lossy()))
            .collect();
        format!("simulate check {} --update", paths.join(" "))
    }
}
