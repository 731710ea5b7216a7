//! What a study is given to work with: its files, someone to tell of its progress, and a flag that stops it.

use std::path::PathBuf;

use crate::scenario::Scenario;
use crate::source::{Cancel, Diagnostic, Files, Result};

#[derive(Clone)]
pub struct Context<'a> {
    /// A study reads files in no other way, and writes none.
    pub files: &'a Files,
    pub progress: &'a dyn Progress,
    pub cancel: Cancel,
}

/// Hears how a study is getting on.
pub trait Progress: Sync {
    /// Warnings as they arise. The answer has them too.
    fn warn(&self, _warnings: &[Diagnostic]) {}

    /// The inputs are sound, and the long work is about to start. An error from here ends the study.
    fn ready(&self, _plan: &Plan) -> Result<()> {
        Ok(())
    }

    /// A stage of the work starts, which takes `total` of some unit, such as trials.
    fn begin(&self, _total: u64, _unit: &str) {}

    fn advance(&self, _done: u64) {}

    /// The best answer that a search has found so far, in a few words.
    fn best(&self, _summary: &str) {}
}

impl Progress for () {}

/// What an answer is going to hold, so that a front end can first make sure that it has somewhere to keep it.
#[derive(Default)]
pub struct Plan {
    /// A name for each report of the answer: as a rule, the stem of its scenario. Empty if it is about no scenario.
    pub stems: Vec<String>,
    /// The files that the answer will ask to have saved.
    pub saves: Vec<PathBuf>,
}

/// The warnings of an answer in the making. Each is told as it is added.
pub struct Warnings<'a> {
    progress: &'a dyn Progress,
    all: Vec<Diagnostic>,
}

impl<'a> Context<'a> {
    /// One that nobody listens to or cancels.
    pub fn new(files: &'a Files) -> Self {
        Self {
            files,
            progress: &(),
            cancel: Cancel::default(),
        }
    }

    /// For one of many runs, whose trials would drown the progress of the whole.
    pub fn quiet(&self) -> Self {
        Self {
            progress: &(),
            ..self.clone()
        }
    }

    pub fn warnings(&self) -> Warnings<'a> {
        Warnings {
            progress: self.progress,
            all: Vec::new(),
        }
    }
}

impl Plan {
    /// One report, about this scenario.
    pub fn of(scenario: &Scenario) -> Self {
        Self {
            stems: vec![scenario.stem()],
            saves: Vec::new(),
        }
    }

    /// One report about some scenarios. If there are several, it has the `shared` stem.
    pub fn of_all<'a>(mut scenarios: impl Iterator<Item = &'a Scenario>, shared: &str) -> Self {
        match (scenarios.next(), scenarios.next()) {
            (Some(only), None) => Self::of(only),
            _ => Self {
                stems: vec![shared.to_owned()],
                saves: Vec::new(),
            },
        }
    }
}

impl Warnings<'_> {
    pub fn add(&mut self, warnings: &[Diagnostic]) {
        self.progress.warn(warnings);
        self.all.extend_from_slice(warnings);
    }

    /// For a study of many runs, which would otherwise say the same of each.
    pub fn add_new(&mut self, warnings: &[Diagnostic]) {
        let known = self.all.len();
        for warning in warnings {
            if !self.all.iter().any(|other| other.is_same_as(warning)) {
                self.all.push(warning.clone());
            }
        }
        self.progress.warn(&self.all[known..]);
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.all
    }
}
