//! `--watch`: run again whenever an input is saved.

use std::thread::sleep;
use std::time::Duration;

use super::console;
use super::flags::Display;
use super::session::Status;
use crate::report::{Report, story, terminal};
use crate::source::{Files, Result};

/// The files' contents are compared this often. That sees a save however an editor makes it, and on any file system.
const GLANCE: Duration = Duration::from_millis(150);

/// It ends with Ctrl-C, or when there is no file to watch or nobody to read the results.
pub fn watch(
    display: Display,
    once: impl Fn(&Files) -> Result<(Status, Vec<Report>)>,
) -> Result<Status> {
    let mut last: Option<Vec<Report>> = None;
    loop {
        let files = Files::default();
        match once(&files) {
            Ok((_, reports)) => {
                if let Some(before) = last.filter(|before| !before.is_empty()) {
                    let moved = format!("\n{}", terminal::text(&story::moved(&before, &reports)));
                    if display.json {
                        console::aside(&moved)
                    } else {
                        console::print(&moved)?
                    }
                }
                last = Some(reports);
            }
            Err(error) if files.on_disk().is_empty() => return Err(error),
            Err(error) => console::error(&error),
        }
        if console::is_closed() || files.on_disk().is_empty() {
            return Ok(Status::Success);
        }
        console::note("Watching for a save. Ctrl-C stops.");
        while !files.changed() {
            sleep(GLANCE);
        }
        // An editor may still be in the middle of its save.
        sleep(GLANCE);
    }
}
