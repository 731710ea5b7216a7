//! `simulate check`

use std::path::PathBuf;

use super::console::{self, ProgressMeter};
use super::flags::{Changes, Display, Work};
use super::session::Status;
use super::session::{Command, Done};
use crate::report::{Folder, markdown, replace, story};
use crate::source::{Files, Mistakes, Result, names};
use crate::study::Prefer;
use crate::study::check::{Baseline, Case, Verdict};

/// Has the balance moved? Hold scenarios to their expectations and baselines
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate check scenarios\n  simulate check scenarios --update"
)]
pub struct Check {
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
    display: Display,
}

impl Command for Check {
    fn flags(&self) -> (Option<&Work>, Display) {
        (Some(&self.work), self.display)
    }

    fn execute(&self, files: &Files) -> Result<Done> {
        let (effort, scenarios) = (
            self.work.effort(Prefer::Either)?,
            self.changes.load_all(files, &self.scenarios)?,
        );
        let cases = Mistakes::collect(
            scenarios
                .into_iter()
                .map(|scenario| Case::new(scenario, effort, self.update)),
        )?;
        cases
            .iter()
            .for_each(|case| console::warn(&case.fight.warnings));
        let baselines: Vec<PathBuf> = cases
            .iter()
            .filter(|_| self.update)
            .map(|case| Baseline::path(&case.scenario))
            .collect();
        baselines
            .iter()
            .chain(&self.markdown)
            .try_for_each(|file| Folder::around(file).map(drop))?;
        let (expectations, bar) = (
            cases
                .iter()
                .map(|case| case.scenario.expectations.len())
                .sum(),
            ProgressMeter::new(),
        );
        let all: Vec<_> = cases
            .iter()
            .map(|case| case.check(expectations, effort, &bar))
            .collect::<Result<_>>()?;
        drop(bar);
        let paths: Vec<String> = self
            .scenarios
            .iter()
            .map(|path| names::for_a_shell(&path.to_string_lossy()))
            .collect();
        let report = story::check(
            &all,
            self.update,
            &format!("simulate check {} --update", paths.join(" ")),
        );
        let accepted = baselines
            .into_iter()
            .zip(&all)
            .filter(|(_, checked)| checked.intent() != Verdict::Fail);
        let baselines = accepted
            .map(|(path, checked)| (path, Baseline::text(&checked.outcome, &checked.inputs)));
        replace(
            &baselines
                .chain(
                    self.markdown
                        .iter()
                        .map(|path| (path.clone(), markdown::text(&report))),
                )
                .collect::<Vec<_>>(),
        )?;
        let status = match all.iter().map(|checked| checked.verdict(self.update)).max() {
            Some(Verdict::Fail) => Status::Failed,
            Some(Verdict::Inconclusive) => Status::Inconclusive,
            _ => Status::Success,
        };
        Ok(Done {
            status,
            ..Done::of(report, None)
        })
    }
}
