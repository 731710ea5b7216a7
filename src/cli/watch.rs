//! `--watch`: run again whenever an input is saved.

use std::thread::sleep;
use std::time::Duration;

use super::command::Status;
use super::console;
use super::flags::Printing;
use super::session::{Command, run_once};
use crate::report::{Report, story, terminal};
use crate::source::{Files, Result};

/// The files' contents are compared this often. That sees a save however an editor makes it, and on any file system.
const POLL_INTERVAL: Duration = Duration::from_millis(150);

/// It ends with Ctrl-C, or when there is no file to watch or nobody to read the results.
pub fn watch(command: &dyn Command) -> Result<Status> {
    let mut last_reports = Vec::new();
    loop {
        let files = Files::default();
        match run_once(command, &files) {
            Ok(done) => {
                show_what_moved(&last_reports, &done.reports, command.flags().printing)?;
                last_reports = done.reports;
            }
            Err(error) if files.on_disk().is_empty() => return Err(error),
            Err(error) => console::error(&error),
        }
        if console::is_closed() || files.on_disk().is_empty() {
            return Ok(Status::Success);
        }
        console::note("Watching for a save. Ctrl-C stops.");
        wait_for_a_save(&files);
    }
}

fn show_what_moved(before: &[Report], after: &[Report], printing: Printing) -> Result<()> {
    if before.is_empty() {
        return Ok(());
    }
    let text = format!("\n{}", terminal::text(&story::moved(before, after)));
    if printing.json {
        console::aside(&text);
        return Ok(());
    }
    console::print(&text)
}

fn wait_for_a_save(files: &Files) {
    while !files.changed() {
        sleep(POLL_INTERVAL);
    }
    // An editor may still be in the middle of its save.
    sleep(POLL_INTERVAL);
}
