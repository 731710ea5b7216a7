//! A study's answer as the page shows it: its report, and the command that gives it.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::edit::ChangedCell;
use super::folder::GameFolder;
use super::message::Message;
use crate::report::{Folder, Report};
use crate::source::{Diagnostic, Result, names};

pub struct ShownAnswer {
    told: Told,
    /// The name of its folder under `reports`.
    stem: String,
    command: CommandLine,
    pub warnings: Vec<Diagnostic>,
    pub offer: Option<Offer>,
    /// The path and the text of each that is to be accepted.
    pub baselines: Vec<(PathBuf, String)>,
}

pub enum Told {
    Report(Box<Report>),
    /// The command line prints this, and writes no report.
    Trace(String),
}

/// Edits to a table, for the designer to accept or reject.
#[derive(Serialize)]
pub struct Offer {
    pub finding: String,
    /// One that reads the table.
    pub scenario: String,
    pub table: String,
    pub cells: Vec<ChangedCell>,
}

#[derive(Serialize)]
pub struct ShownResult<'a> {
    html: Option<String>,
    text: Option<&'a str>,
    command: String,
    warnings: Vec<Message>,
    offer: Option<&'a Offer>,
}

impl From<Report> for Told {
    fn from(report: Report) -> Self {
        Self::Report(Box::new(report))
    }
}

impl ShownAnswer {
    pub fn new(told: impl Into<Told>, stem: &str, command: CommandLine) -> Self {
        Self {
            told: told.into(),
            stem: stem.to_owned(),
            command,
            warnings: Vec::new(),
            offer: None,
            baselines: Vec::new(),
        }
    }

    pub fn for_the_page(&self) -> Result<ShownResult<'_>> {
        let mut shown = ShownResult {
            html: None,
            text: None,
            command: self.command.to_string(),
            warnings: Message::all(&self.warnings),
            offer: self.offer.as_ref(),
        };
        match &self.told {
            Told::Report(report) => shown.html = Some(report.page_beside_scenario(&shown.command)?),
            Told::Trace(text) => shown.text = Some(text),
        }
        Ok(shown)
    }

    /// Writes the files that its command would, and says where.
    pub fn save(&self, game: &GameFolder) -> Result<String> {
        let path = Path::new("reports").join(&self.stem);
        let place = game.place_of(&path)?;
        for held in place.read_dir().into_iter().flatten().flatten() {
            game.place_of(&held.path())?;
        }
        let folder = Folder::open(&place)?;
        let count = match &self.told {
            Told::Report(report) => report.write(&folder, &self.command.to_string())?,
            Told::Trace(text) => folder
                .write(&[("trace.txt", text.clone().into_bytes())])
                .map(|()| 1)?,
        };
        let files = names::counted(count, "file");
        Ok(format!("Wrote {files} to {}.", path.display()))
    }
}

/// A command as someone in the folder would type it.
#[derive(Clone)]
pub struct CommandLine(Vec<String>);

impl CommandLine {
    pub fn new(command: &str) -> Self {
        Self(vec!["simulate".to_owned(), command.to_owned()])
    }

    pub fn word(mut self, word: &str) -> Self {
        self.0.push(word.to_owned());
        self
    }

    /// Words that are no flags, even if they look like some.
    pub fn words(self, words: &[String]) -> Self {
        let has_a_hyphen = words.iter().any(|word| word.starts_with('-'));
        let line = self.switch("--", has_a_hyphen);
        words.iter().fold(line, |line, word| line.word(word))
    }

    /// It is left out if its value is empty.
    pub fn option(self, flag: &str, value: &str) -> Self {
        match value {
            "" => self,
            _ => self.word(flag).word(value),
        }
    }

    pub fn switch(self, flag: &str, is_on: bool) -> Self {
        if is_on { self.word(flag) } else { self }
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let quoted: Vec<String> = self.0.iter().map(|word| names::for_a_shell(word)).collect();
        out.write_str(&quoted.join(" "))
    }
}
