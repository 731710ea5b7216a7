//! Studies that run in the background, with their progress. There is at most one of each kind.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use serde::Serialize;

use super::message::Message;
use super::question::JobKind;
use super::shown::ShownAnswer;
use super::signal::Signal;
use crate::source::{Cancel, Result, locked};
use crate::study::Progress;

/// The page hears of progress at most so many times in a stage.
const STEPS_SHOWN: u64 = 100;

pub struct Jobs {
    latest: Mutex<IndexMap<JobKind, Arc<BackgroundJob>>>,
    started: AtomicU64,
    signal: Signal,
}

pub struct BackgroundJob {
    id: u64,
    /// Of the files that it reads.
    pub revision: u64,
    pub cancel: Cancel,
    progress: Mutex<JobProgress>,
    end: Mutex<Option<Result<Arc<ShownAnswer>>>>,
    signal: Signal,
}

#[derive(Clone, Default, Serialize)]
struct JobProgress {
    done: u64,
    total: u64,
    unit: String,
    /// The best answer so far.
    news: Option<String>,
}

#[derive(Serialize)]
pub struct JobStatus {
    id: u64,
    revision: u64,
    state: JobState,
    #[serde(flatten)]
    progress: JobProgress,
    mistakes: Vec<Message>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum JobState {
    Working,
    Answered,
    Stopped,
    Failed,
}

impl Jobs {
    pub fn new(signal: Signal) -> Self {
        Self {
            latest: Mutex::default(),
            started: AtomicU64::new(0),
            signal,
        }
    }

    /// Cancels the one before it.
    pub fn start(&self, kind: JobKind, revision: u64) -> Arc<BackgroundJob> {
        let job = Arc::new(BackgroundJob {
            id: self.started.fetch_add(1, Ordering::Relaxed),
            revision,
            cancel: Cancel::default(),
            progress: Mutex::default(),
            end: Mutex::default(),
            signal: self.signal.clone(),
        });
        if let Some(older) = locked(&self.latest).insert(kind, Arc::clone(&job)) {
            older.cancel.set();
        }
        self.signal.raise();
        job
    }

    pub fn stop(&self, kind: JobKind) {
        if let Some(job) = locked(&self.latest).get(&kind) {
            job.cancel.set();
        }
        self.signal.raise();
    }

    pub fn dismiss(&self, kind: JobKind) {
        self.stop(kind);
        locked(&self.latest).shift_remove(&kind);
        self.signal.raise();
    }

    pub fn answer(&self, kind: JobKind) -> Option<Arc<ShownAnswer>> {
        let latest = locked(&self.latest);
        locked(&latest.get(&kind)?.end).clone()?.ok()
    }

    pub fn statuses(&self) -> IndexMap<JobKind, JobStatus> {
        let latest = locked(&self.latest);
        let statuses = latest.iter().map(|(kind, job)| (*kind, job.status()));
        statuses.collect()
    }
}

impl BackgroundJob {
    pub fn finish(&self, answer: Result<ShownAnswer>) {
        *locked(&self.end) = Some(answer.map(Arc::new));
        self.signal.raise();
    }

    fn status(&self) -> JobStatus {
        let end = locked(&self.end);
        let state = match &*end {
            Some(Ok(_)) => JobState::Answered,
            _ if self.cancel.is_set() => JobState::Stopped,
            Some(Err(_)) => JobState::Failed,
            None => JobState::Working,
        };
        JobStatus {
            id: self.id,
            revision: self.revision,
            state,
            progress: locked(&self.progress).clone(),
            mistakes: Message::all(end.iter().filter_map(|end| end.as_ref().err())),
        }
    }
}

impl Progress for BackgroundJob {
    fn begin(&self, total: u64, unit: &str) {
        let mut progress = locked(&self.progress);
        progress.done = 0;
        progress.total = total;
        progress.unit = unit.to_owned();
        self.signal.raise();
    }

    fn best(&self, summary: &str) {
        locked(&self.progress).news = Some(summary.to_owned());
        self.signal.raise();
    }

    fn advance(&self, done: u64) {
        let mut progress = locked(&self.progress);
        let step = (progress.total / STEPS_SHOWN).max(1);
        let steps_before = progress.done / step;
        progress.done += done;
        if progress.done / step > steps_before {
            self.signal.raise();
        }
    }
}
