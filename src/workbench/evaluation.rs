//! All that the page shows of one scenario, for one state of its files. It is found in stages, the quickest first.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::drafts::Drafts;
use super::folder::GameFolder;
use super::question::audit_request;
use super::shown::{CommandLine, ShownAnswer};
use crate::report::story;
use crate::scenario::Scenario;
use crate::source::{Cancel, Diagnostic, ErrorKind, Files, Location, Result, locked};
use crate::study::audit::AuditAnswer;
use crate::study::check::{CheckMode, CheckRequest, Checked, baseline_of};
use crate::study::run::{Run, RunAnswer, RunDetail, RunRequest};
use crate::study::{Context, Effort, Overrides, Prefer, Study};

/// Gives each run a number of its own.
static RUNS: AtomicU64 = AtomicU64::new(0);

pub struct Evaluation {
    pub file: String,
    /// If not, nothing was read.
    is_in_folder: bool,
    /// It has read all that the results rest on, so it tells whether they still hold.
    files: Files,
    /// `None` if it cannot be read.
    pub scenario: Option<Scenario>,
    findings: Mutex<ScenarioFindings>,
}

#[derive(Clone, Default)]
pub struct ScenarioFindings {
    pub run: Option<Arc<StagedRun>>,
    pub check: Option<Arc<FolderCheck>>,
    pub audit: Option<Arc<AuditAnswer>>,
    pub mistake: Option<Diagnostic>,
}

pub struct StagedRun {
    pub number: u64,
    pub sharpness: Sharpness,
    pub answer: RunAnswer,
    command: CommandLine,
    stem: String,
}

/// What `simulate check` on the whole folder finds of one scenario.
pub struct FolderCheck {
    /// Those of all the scenarios, which share one chance of a false alarm.
    expectations: usize,
    /// `None` with neither an expectation nor a baseline.
    pub checked: Option<Checked>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Sharpness {
    First,
    Second,
    /// Solved, or else sampled with all of the scenario's trials.
    Full,
}

impl Sharpness {
    fn trials(self) -> Option<u64> {
        match self {
            Self::First => Some(4_000),
            Self::Second => Some(60_000),
            Self::Full => None,
        }
    }

    fn detail(self) -> RunDetail {
        match self {
            Self::First | Self::Second => RunDetail::Endings,
            Self::Full => RunDetail::Unfolding,
        }
    }
}

impl Evaluation {
    /// Reads the scenario, and plays it for a first answer. The only error is that of being cancelled.
    pub fn begin(drafts: &Drafts, file: &str, cancel: &Cancel) -> Result<Self> {
        let files = drafts.files();
        let read = |path: PathBuf| {
            // A baseline that is missing now may come later.
            _ = files.bytes(&Location::Disk(baseline_of(&path)));
            Scenario::read(&files, &Location::Disk(path))
        };
        let path = drafts.folder.scenario(&files, file);
        let is_in_folder = path.is_ok();
        let scenario = path.and_then(read);
        let evaluation = Self {
            file: file.to_owned(),
            is_in_folder,
            findings: Mutex::new(ScenarioFindings {
                mistake: scenario.as_ref().err().cloned(),
                ..ScenarioFindings::default()
            }),
            scenario: scenario.ok(),
            files,
        };
        evaluation.sharpen(Sharpness::First, cancel)?;
        Ok(evaluation)
    }

    pub fn findings(&self) -> ScenarioFindings {
        locked(&self.findings).clone()
    }

    /// Whether every file that it has read is the same among these.
    pub fn holds_for(&self, folder: &GameFolder, files: &Files) -> bool {
        let is_in_folder = folder.scenario(files, &self.file).is_ok();
        is_in_folder == self.is_in_folder && self.files.reads_the_same_as(files)
    }

    pub fn sharpen(&self, sharpness: Sharpness, cancel: &Cancel) -> Result<()> {
        let known = self.findings().run;
        let Some(scenario) = &self.scenario else {
            return Ok(());
        };
        if known.is_some_and(|run| run.sharpness >= sharpness) {
            return Ok(());
        }
        let trials = sharpness.trials().map(|trials| trials.min(scenario.trials));
        let request = RunRequest {
            scenarios: vec![self.path().to_owned()],
            overrides: Overrides::default(),
            metrics: Vec::new(),
            effort: effort(trials),
            detail: sharpness.detail(),
            rows: None,
        };
        if let Some(answer) = self.ask(&request, cancel)? {
            let mut command = CommandLine::new("run").word(&self.file);
            if let Some(trials) = trials {
                command = command.option("--trials", &trials.to_string());
            }
            let is_exact = answer.runs[0].outcome.method.trials().is_none();
            locked(&self.findings).run = Some(Arc::new(StagedRun {
                number: RUNS.fetch_add(1, Ordering::Relaxed),
                sharpness,
                answer,
                command: command.switch("--exact", is_exact),
                stem: scenario.stem(),
            }));
        }
        Ok(())
    }

    /// `expectations` is how many the whole folder has.
    pub fn check(&self, expectations: usize, cancel: &Cancel) -> Result<()> {
        let known = self.findings().check;
        if known.is_some_and(|check| check.expectations == expectations) {
            return Ok(());
        }
        let request = CheckRequest {
            scenarios: vec![self.path().to_owned()],
            overrides: Overrides::default(),
            mode: CheckMode::Hold,
            effort: effort(None),
            among: Some(expectations),
        };
        let answer = self.ask(&request, cancel)?;
        let checked = answer.and_then(|mut answer| answer.scenarios.pop());
        locked(&self.findings).check = Some(Arc::new(FolderCheck {
            expectations,
            checked,
        }));
        Ok(())
    }

    /// Finds the cells that matter.
    pub fn audit(&self, cancel: &Cancel) -> Result<()> {
        if self.findings().audit.is_none() {
            let request = audit_request(self.path().to_owned(), "");
            let answer = self.ask(&request, cancel)?;
            locked(&self.findings).audit = answer.map(Arc::new);
        }
        Ok(())
    }

    fn path(&self) -> &Path {
        Path::new(&self.file)
    }

    /// A mistake is kept as a finding, and then nothing more is asked.
    fn ask<S: Study>(&self, request: &S, cancel: &Cancel) -> Result<Option<S::Answer>> {
        if self.findings().mistake.is_some() {
            return Ok(None);
        }
        let context = Context {
            cancel: cancel.clone(),
            ..Context::new(&self.files)
        };
        let error = match request.run(&context) {
            Ok(answer) => return Ok(Some(answer)),
            Err(error) => error,
        };
        cancel.check()?;
        if error.kind() != ErrorKind::NothingToCheck {
            locked(&self.findings).mistake = Some(error);
        }
        Ok(None)
    }
}

/// With no number of trials, that of `simulate check`.
fn effort(trials: Option<u64>) -> Effort {
    Effort {
        prefer: trials.map_or(Prefer::Either, |_| Prefer::Sample),
        trials,
        ..Effort::default()
    }
}

impl ScenarioFindings {
    pub fn latest_run(&self) -> Option<&Run> {
        self.run.as_ref()?.answer.runs.first()
    }

    pub fn shown(&self) -> Option<Arc<ShownAnswer>> {
        let staged = self.run.as_ref()?;
        let report = story::run(self.latest_run()?);
        Some(Arc::new(ShownAnswer::new(
            report,
            &staged.stem,
            staged.command.clone(),
        )))
    }
}

impl StagedRun {
    /// A run that is about to be sharpened needs no warning that it is small.
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        let is_final = self.sharpness == Sharpness::Full;
        let all = self.answer.warnings.iter();
        all.filter(move |warning| is_final || warning.kind() != ErrorKind::FewTrials)
    }
}
