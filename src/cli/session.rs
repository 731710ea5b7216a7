//! One run of a command: it puts requests to studies, shows their progress and warnings, and then their reports.

use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use super::command::{Done, SharedFlags};
use super::console::{self, ProgressMeter};
use super::invocation::command_line;
use crate::outcome::pretty;
use crate::report::{Folder, Report, story, terminal};
use crate::source::{Diagnostic, Files, Result, locked, names};
use crate::study::{Answer, Context, Plan, Progress, Study};

pub trait Command: Sync {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::default()
    }

    /// Makes a request of the flags, and turns its answer into what is shown.
    fn execute(&self, session: &Session) -> Result<Done>;
}

pub struct Session<'a> {
    /// Every input is read through this, so that `--watch` knows of it.
    pub files: &'a Files,
    flags: SharedFlags<'a>,
    state: Mutex<SessionState>,
}

#[derive(Default)]
struct SessionState {
    meter: Option<ProgressMeter>,
    warnings_shown: Vec<Diagnostic>,
    /// One for each report, or none.
    folders: Vec<Folder>,
}

/// Runs a command once, and shows the result.
pub fn run_once(command: &dyn Command, files: &Files) -> Result<Done> {
    let started = Instant::now();
    let session = Session {
        files,
        flags: command.flags(),
        state: Mutex::default(),
    };
    let done = command.execute(&session)?;
    session.state().meter = None;
    // The files are written first, so that a reader who leaves early does not lose them.
    let written = session.write_reports(&done)?;
    session.print(&done)?;
    if !written.is_empty() {
        let seconds = started.elapsed().as_secs_f64();
        let written = names::list(written);
        console::note(&format!("Wrote {written}. It took {seconds:.2} s."));
    }
    Ok(done)
}

impl Session<'_> {
    /// Runs a study. Each warning of its answer is shown by the time that this returns.
    pub fn ask<S: Study>(&self, request: &S) -> Result<S::Answer> {
        let answer = request.run(&self.context());
        self.state().meter = None;
        let answer = answer?;
        let mut unseen = answer.warnings().to_vec();
        for shown in &self.state().warnings_shown {
            unseen.retain(|warning| !warning.is_same_as(shown));
        }
        self.warn(&unseen);
        Ok(answer)
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            progress: self,
            ..Context::new(self.files)
        }
    }

    /// Refuses a file of the user's naming that one of the reports would then replace.
    pub fn keep_apart(&self, file: &Path, reports: &[Report]) -> Result<()> {
        let state = self.state();
        let mut placed = reports.iter().zip(&state.folders);
        if placed.any(|(report, folder)| report.has_sheet_at(folder, file)) {
            let message = format!("the report has a file of its own at `{}`", file.display());
            return Err(Diagnostic::new(message).hint("choose another name"));
        }
        Ok(())
    }

    /// For each report that has a folder, what was written where.
    fn write_reports(&self, done: &Done) -> Result<Vec<String>> {
        let folders = std::mem::take(&mut self.state().folders);
        let command = command_line();
        let mut written = Vec::new();
        for (report, folder) in done.reports.iter().zip(&folders) {
            let files = names::counted(report.write(folder, &command)?, "file");
            written.push(format!("{files} to {}", folder.path().display()));
        }
        if folders.len() > 1 {
            written.extend(self.write_index(&done.reports, &folders, &command)?);
        }
        Ok(written)
    }

    /// A page that leads to each report, beside their folders. It never replaces a page of the user's own.
    fn write_index(
        &self,
        reports: &[Report],
        folders: &[Folder],
        command: &str,
    ) -> Result<Option<String>> {
        let around = Folder::around(folders[0].path())?;
        let path = around.path().join(story::INDEX_PAGE);
        if around.has_others_page(story::INDEX_PAGE) {
            let message = format!(
                "`{}` is a page of your own, so no index of the reports was written",
                path.display()
            );
            self.warn(&[
                Diagnostic::new(message).hint("move it, or choose another folder with --out")
            ]);
            return Ok(None);
        }
        story::index(reports, folders).write(&around, command)?;
        Ok(Some(path.display().to_string()))
    }

    fn print(&self, done: &Done) -> Result<()> {
        match &done.json {
            Some(json) if self.flags.printing.json => console::print(&pretty(json)),
            _ => {
                let texts: Vec<String> = done.reports.iter().map(terminal::text).collect();
                console::print(&texts.join("\n"))
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, SessionState> {
        locked(&self.state)
    }
}

impl Progress for Session<'_> {
    fn warn(&self, warnings: &[Diagnostic]) {
        let mut state = self.state();
        state.meter = None;
        console::warn(warnings);
        state.warnings_shown.extend_from_slice(warnings);
    }

    /// Refuses a folder that cannot be written to, before any time goes into the work.
    fn ready(&self, plan: &Plan) -> Result<()> {
        for file in &plan.saves {
            Folder::around(file)?;
        }
        if let Some(output) = self.flags.output {
            self.state().folders = output.folders(&plan.stems)?;
        }
        Ok(())
    }

    fn begin(&self, total: u64, unit: &str) {
        let mut state = self.state();
        let meter = state.meter.get_or_insert_with(ProgressMeter::new);
        meter.begin(total, unit);
    }

    fn advance(&self, done: u64) {
        if let Some(meter) = &self.state().meter {
            meter.advance(done);
        }
    }

    fn best(&self, summary: &str) {
        if let Some(meter) = &self.state().meter {
            meter.best(summary);
        }
    }
}
