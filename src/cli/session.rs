//! What happens around every command: threads, Ctrl-C, the report folder, and printing.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::flags::{Display, Output, Work};
use super::{console, watch};
use crate::outcome::pretty;
use crate::report::{CsvStyle, Folder, Report, WRITING, terminal};
use crate::source::{Files, Result, names};
use crate::study::on_threads;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success = 0,
    Failed = 1,
    BadInput = 2,
    Inconclusive = 3,
}

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub trait Command: Sync {
    /// The flags of those kinds that it takes.
    fn flags(&self) -> (Option<&Work>, Display) {
        (None, Display::default())
    }

    /// Every input has to be read through `files`, so that `--watch` knows of it.
    fn execute(&self, files: &Files) -> Result<Done>;
}

pub struct Done {
    pub status: Status,
    /// Each with the folder that it goes into, if any.
    pub reports: Vec<(Report, Option<Folder>)>,
}

impl Done {
    pub fn of(report: Report, folder: Option<Folder>) -> Self {
        Self {
            status: Status::Success,
            reports: vec![(report, folder)],
        }
    }

    pub fn quietly() -> Self {
        Self {
            status: Status::Success,
            reports: Vec::new(),
        }
    }
}

impl Output {
    /// The folder for a scenario's files, once it is known to be writable.
    pub fn folder(&self, stem: &str, is_one_of_several: bool) -> Result<Option<Folder>> {
        let path = match &self.out {
            Some(folder) if is_one_of_several => folder.join(stem),
            Some(folder) => folder.clone(),
            None if self.display.json => return Ok(None),
            None => Path::new("reports").join(stem),
        };
        self.open(&path).map(Some)
    }

    pub fn open(&self, path: &Path) -> Result<Folder> {
        let style = if self.excel {
            CsvStyle::Excel
        } else {
            CsvStyle::Plain
        };
        Ok(Folder::open(path)?.with_csv_style(style))
    }
}

pub fn conduct(command: &dyn Command) -> Result<Status> {
    // Without a handler Ctrl-C still stops us, and at worst leaves an unfinished file beside the whole old one.
    _ = ctrlc::set_handler(|| {
        let _no_unfinished_files = WRITING.lock();
        std::process::exit(INTERRUPTED);
    });
    let (work, display) = command.flags();
    let once = |files: &Files| {
        let started = Instant::now();
        deliver(command.execute(files)?, display, started)
    };
    on_threads(
        work.map(Work::threads).transpose()?.flatten(),
        || match display.watch {
            true => watch::watch(display, once),
            false => once(&Files::default()).map(|(status, _)| status),
        },
    )
}

/// The files are written first, so that a reader who leaves early does not lose them.
fn deliver(done: Done, display: Display, started: Instant) -> Result<(Status, Vec<Report>)> {
    let (mut written, command) = (Vec::new(), command_line());
    for (report, folder) in &done.reports {
        if let Some(folder) = folder {
            written.push(format!(
                "{} to {}",
                names::counted(report.write(folder, &command)?, "file"),
                folder.path().display()
            ));
        }
    }
    let reports: Vec<Report> = done.reports.into_iter().map(|(report, _)| report).collect();
    console::print(&match (&reports[..], display.json) {
        ([only], true) => pretty(&only.json),
        ([_, _, ..], true) => pretty(&reports.iter().map(|report| report.json.clone()).collect()),
        _ => reports
            .iter()
            .map(terminal::text)
            .collect::<Vec<_>>()
            .join("\n"),
    })?;
    if !written.is_empty() {
        console::note(&format!(
            "Wrote {}. It took {:.2} s.",
            names::list(written),
            started.elapsed().as_secs_f64()
        ));
    }
    Ok((done.status, reports))
}

/// This command, without what does not bear on its result: threads, where it is shown, and the folders above a file.
fn command_line() -> String {
    let (mut words, mut kept) = (
        std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned()),
        vec!["simulate".to_owned()],
    );
    while let Some(word) = words.next() {
        match word.split('=').next().unwrap_or_default() {
            "--threads" | "--out" | "--write" if !word.contains('=') => _ = words.next(),
            "--threads" | "--out" | "--write" | "--json" | "--watch" => {}
            _ => {
                let (before, last) = word.split_at(word.rfind('=').map_or(0, |at| at + 1));
                let name = PathBuf::from(last)
                    .file_name()
                    .filter(|_| Path::new(last).is_absolute())
                    .map(|name| name.to_string_lossy().into_owned());
                kept.push(names::for_a_shell(&format!(
                    "{before}{}",
                    name.as_deref().unwrap_or(last)
                )));
            }
        }
    }
    kept.join(" ")
}
