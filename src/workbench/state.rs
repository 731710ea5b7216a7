//! The state of the workbench, and what follows from each change to it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::drafts::Drafts;
use super::edit::{Applied, Edit};
use super::folder::GameFolder;
use super::history::{History, Keep};
use super::job::{JobStatus, Jobs};
use super::live::{Live, ScenarioStatus};
use super::question::{JobKind, Question};
use super::shown::ShownAnswer;
use super::signal::Signal;
use crate::report::replace;
use crate::source::{Diagnostic, Result, locked};
use crate::study::audit::AuditAnswer;
use crate::study::{Context, on_threads};

const LOOK_AT_DISK_EVERY: Duration = Duration::from_millis(400);

pub struct Workbench {
    editing: Mutex<Editing>,
    live: Arc<Live>,
    pub jobs: Jobs,
    signal: Signal,
}

struct Editing {
    history: History,
    /// Rises with each edit, and with each change on the disk.
    revision: u64,
    focus: Option<String>,
    conflicts: Vec<PathBuf>,
    /// Of the files at the top of the folder.
    file_names: Vec<String>,
}

#[derive(Serialize)]
pub struct WorkbenchStatus {
    version: u64,
    revision: u64,
    folder: String,
    unsaved_files: usize,
    can_undo: bool,
    can_redo: bool,
    conflicts: Vec<PathBuf>,
    scenarios: Vec<ScenarioStatus>,
    jobs: IndexMap<JobKind, JobStatus>,
}

#[derive(Serialize)]
pub struct Edited {
    revision: u64,
    #[serde(flatten)]
    applied: Applied,
}

#[derive(Deserialize)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum ResultOf {
    Scenario { scenario: String },
    Job { kind: JobKind },
}

impl Workbench {
    /// Starts to play the scenarios of the current folder, and to watch its files.
    pub fn open() -> Arc<Self> {
        let signal = Signal::default();
        let workbench = Arc::new(Self {
            editing: Mutex::new(Editing {
                history: History::new(GameFolder::current()),
                revision: 0,
                focus: None,
                conflicts: Vec::new(),
                file_names: Vec::new(),
            }),
            live: Arc::new(Live::new(signal.clone())),
            jobs: Jobs::new(signal.clone()),
            signal,
        });
        workbench.revise(&mut locked(&workbench.editing));
        let watcher = Arc::clone(&workbench);
        thread::spawn(move || {
            loop {
                thread::sleep(LOOK_AT_DISK_EVERY);
                watcher.look_at_disk();
            }
        });
        workbench
    }

    pub fn drafts(&self) -> Drafts {
        locked(&self.editing).history.drafts().clone()
    }

    pub fn status_after(&self, seen: u64) -> WorkbenchStatus {
        let version = self.signal.wait_past(seen);
        let editing = locked(&self.editing);
        let drafts = editing.history.drafts();
        WorkbenchStatus {
            version,
            revision: editing.revision,
            folder: drafts.folder.name(),
            unsaved_files: drafts.iter().len(),
            can_undo: editing.history.can_undo(),
            can_redo: editing.history.can_redo(),
            conflicts: editing.conflicts.clone(),
            scenarios: self.live.statuses(),
            jobs: self.jobs.statuses(),
        }
    }

    pub fn focus_on(&self, scenario: String) {
        let mut editing = locked(&self.editing);
        editing.focus = Some(scenario);
        self.play(&editing);
    }

    pub fn edit(&self, edit: Edit) -> Result<Edited> {
        let mut editing = locked(&self.editing);
        let before = editing.history.drafts().clone();
        let applied = editing.history.apply(edit)?;
        if !editing.history.drafts().agrees_with(&before) {
            self.revise(&mut editing);
        }
        let revision = editing.revision;
        Ok(Edited { revision, applied })
    }

    /// Undoes, redoes or discards.
    pub fn step(&self, step: fn(&mut History)) -> Edited {
        let mut editing = locked(&self.editing);
        step(&mut editing.history);
        self.revise(&mut editing);
        Edited {
            revision: editing.revision,
            applied: Applied::default(),
        }
    }

    pub fn settle(&self, file: &Path, keep: Keep) -> Vec<Diagnostic> {
        let mut editing = locked(&self.editing);
        let lost = editing.history.settle(file, keep);
        self.revise(&mut editing);
        lost
    }

    /// Writes only what the designer was shown, and over no file that has changed meanwhile.
    pub fn save(&self, listed: u64) -> Result<()> {
        let mut editing = locked(&self.editing);
        let drafts = editing.history.drafts();
        if listed != editing.revision || !drafts.conflicts().is_empty() {
            let error = Diagnostic::new("nothing was saved, because a file has just changed");
            return Err(error.hint("look at what will change, and save again"));
        }
        let mut files = Vec::new();
        for (place, draft) in drafts.iter() {
            // A link may have taken the file's place since it was edited.
            files.push((drafts.folder.place_of(place)?, draft.bytes.clone()));
        }
        replace(&files)?;
        editing.history.clear();
        self.revise(&mut editing);
        Ok(())
    }

    /// Starts a study on the folder as it stands, in place of any other of its kind.
    pub fn ask(self: &Arc<Self>, question: Question) {
        let editing = locked(&self.editing);
        let drafts = editing.history.drafts().clone();
        let job = self.jobs.start(question.kind(), editing.revision);
        let workbench = Arc::clone(self);
        thread::spawn(move || {
            let files = drafts.files();
            let context = Context {
                files: &files,
                progress: &*job,
                cancel: job.cancel.clone(),
            };
            let answer = on_threads(None, || question.answer(&drafts, &context));
            job.finish(answer.and_then(|answer| workbench.take_baselines(answer, job.revision)));
        });
    }

    /// New baselines become unsaved files, unless they are of files that have been edited since.
    fn take_baselines(&self, mut answer: ShownAnswer, revision: u64) -> Result<ShownAnswer> {
        let files = std::mem::take(&mut answer.baselines);
        if files.is_empty() {
            return Ok(answer);
        }
        let mut editing = locked(&self.editing);
        if editing.revision != revision {
            let error = Diagnostic::new("no baseline was accepted, because of an edit meanwhile");
            return Err(error.hint("accept it again"));
        }
        editing.history.apply(Edit::Baselines { files })?;
        self.revise(&mut editing);
        Ok(answer)
    }

    pub fn result(&self, of: &ResultOf) -> Result<Arc<ShownAnswer>> {
        let found = match of {
            ResultOf::Scenario { scenario } => {
                self.live.findings(scenario).and_then(|it| it.shown())
            }
            ResultOf::Job { kind } => self.jobs.answer(*kind),
        };
        found.ok_or_else(|| Diagnostic::new("there is no result yet"))
    }

    pub fn audit_of(&self, scenario: &str) -> Option<Arc<AuditAnswer>> {
        self.live.fresh_findings(scenario)?.audit
    }

    fn look_at_disk(&self) {
        let mut editing = locked(&self.editing);
        let drafts = editing.history.drafts();
        let is_unchanged = drafts.folder.file_names(&drafts.files()) == editing.file_names
            && drafts.conflicts() == editing.conflicts
            && self.live.is_up_to_date(drafts);
        if !is_unchanged {
            self.revise(&mut editing);
        }
    }

    /// The files have changed, so every result is out of date until it is shown not to be.
    fn revise(&self, editing: &mut Editing) {
        let drafts = editing.history.drafts();
        editing.file_names = drafts.folder.file_names(&drafts.files());
        editing.conflicts = drafts.conflicts();
        editing.revision += 1;
        self.play(editing);
    }

    fn play(&self, editing: &Editing) {
        let drafts = editing.history.drafts().clone();
        self.live
            .restart(drafts, editing.revision, editing.focus.as_deref());
        self.signal.raise();
    }
}
