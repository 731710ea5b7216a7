//! Keeping every scenario's result up to date, as it stands and as it was saved.
//!
//! Each edit cancels the work in hand and starts again. An [`Evaluation`] whose files have not changed is kept, so an edit
//! costs nothing in a scenario that does not read it, and neither does an undo.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread;

use indexmap::IndexMap;
use serde::Serialize;

use super::drafts::Drafts;
use super::evaluation::{Evaluation, ScenarioFindings, Sharpness};
use super::message::Message;
use super::signal::Signal;
use crate::report::story::{CheckGlance, Glance};
use crate::source::{Cancel, Files, Result, locked};
use crate::study::on_threads;

/// So many evaluations are kept, beside those on show.
const KEPT: usize = 64;

pub struct Live {
    board: Mutex<Board>,
    signal: Signal,
}

#[derive(Default)]
struct Board {
    revision: u64,
    cancel: Cancel,
    /// By the name of each scenario's file.
    scenarios: IndexMap<String, Option<Compared>>,
    recent: VecDeque<Arc<Evaluation>>,
}

#[derive(Clone)]
struct Compared {
    revision: u64,
    now: Arc<Evaluation>,
    /// The same as `now`, if no edit bears on the scenario.
    saved: Arc<Evaluation>,
}

#[derive(Default, Serialize)]
pub struct ScenarioStatus {
    file: String,
    name: String,
    question: Option<String>,
    freshness: Freshness,
    result: u64,
    is_audited: bool,
    mistakes: Vec<Message>,
    warnings: Vec<Message>,
    glance: Option<Glance>,
    check: Option<CheckGlance>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "snake_case")]
enum Freshness {
    /// From before the last edit.
    #[default]
    Stale,
    Rough,
    Sharp,
}

/// The work for one revision.
struct Update {
    live: Arc<Live>,
    drafts: Drafts,
    revision: u64,
    cancel: Cancel,
    /// The one in focus comes first.
    scenarios: Vec<String>,
}

impl Live {
    pub fn new(signal: Signal) -> Self {
        Self {
            board: Mutex::default(),
            signal,
        }
    }

    pub fn restart(self: &Arc<Self>, drafts: Drafts, revision: u64, focus: Option<&str>) {
        let mut scenarios = drafts.folder.scenarios(&drafts.files());
        let mut board = locked(&self.board);
        std::mem::take(&mut board.cancel).set();
        board.revision = revision;
        let mut before = std::mem::take(&mut board.scenarios);
        for file in &scenarios {
            let shown = before.swap_remove(file).flatten();
            board.scenarios.insert(file.clone(), shown);
        }
        scenarios.sort_by_key(|file| Some(file.as_str()) != focus);
        let update = Update {
            live: Arc::clone(self),
            drafts,
            revision,
            cancel: board.cancel.clone(),
            scenarios,
        };
        thread::spawn(move || on_threads(None, || update.run()));
    }

    pub fn statuses(&self) -> Vec<ScenarioStatus> {
        let board = locked(&self.board);
        let status = |(file, compared): (&String, &Option<Compared>)| match compared {
            Some(compared) => compared.status(board.revision),
            None => ScenarioStatus::unplayed(file),
        };
        board.scenarios.iter().map(status).collect()
    }

    /// They may be from before the last edit.
    pub fn findings(&self, scenario: &str) -> Option<ScenarioFindings> {
        let board = locked(&self.board);
        Some(board.scenarios.get(scenario)?.as_ref()?.now.findings())
    }

    pub fn fresh_findings(&self, scenario: &str) -> Option<ScenarioFindings> {
        let board = locked(&self.board);
        let mut fresh = board.fresh();
        Some(fresh.find(|it| it.now.file == scenario)?.now.findings())
    }

    /// Whether no file that a fresh result rests on has changed on the disk.
    pub fn is_up_to_date(&self, drafts: &Drafts) -> bool {
        let edited = drafts.files();
        let saved = Files::default();
        let fresh: Vec<Compared> = locked(&self.board).fresh().cloned().collect();
        let holds = |it: &Compared| {
            it.now.holds_for(&drafts.folder, &edited) && it.saved.holds_for(&drafts.folder, &saved)
        };
        fresh.iter().all(holds)
    }
}

impl Board {
    fn fresh(&self) -> impl Iterator<Item = &Compared> {
        let all = self.scenarios.values().flatten();
        all.filter(|compared| compared.revision == self.revision)
    }

    fn evaluations_of(&self, file: &str) -> Vec<Arc<Evaluation>> {
        let shown = self.scenarios.get(file).into_iter().flatten();
        let shown = shown.flat_map(|compared| [&compared.saved, &compared.now]);
        let recent = self.recent.iter().filter(|it| it.file == file);
        shown.chain(recent).cloned().collect()
    }
}

impl Update {
    /// The only error is that of being cancelled.
    fn run(&self) -> Result<()> {
        let mut all = Vec::new();
        for file in &self.scenarios {
            all.push(self.first_answer(file)?);
        }
        for compared in &all {
            self.then_show(compared.now.sharpen(Sharpness::Second, &self.cancel))?;
        }
        let scenarios = self.drafts.scenarios();
        let expectations = scenarios.iter().map(|it| it.expectations.len()).sum();
        for Compared { now, saved, .. } in &all {
            self.then_show(now.sharpen(Sharpness::Full, &self.cancel))?;
            self.then_show(now.check(expectations, &self.cancel))?;
            self.then_show(saved.sharpen(Sharpness::Full, &self.cancel))?;
        }
        match all.first() {
            Some(in_focus) => self.then_show(in_focus.now.audit(&self.cancel)),
            None => Ok(()),
        }
    }

    fn first_answer(&self, file: &str) -> Result<Compared> {
        let unedited = Drafts::none(self.drafts.folder.clone());
        let compared = Compared {
            revision: self.revision,
            now: self.evaluation(&self.drafts, file)?,
            saved: self.evaluation(&unedited, file)?,
        };
        let mut board = locked(&self.live.board);
        // With the board in hand, no newer update can have started unseen.
        self.cancel.check()?;
        board
            .scenarios
            .insert(file.to_owned(), Some(compared.clone()));
        self.live.signal.raise();
        Ok(compared)
    }

    fn evaluation(&self, drafts: &Drafts, file: &str) -> Result<Arc<Evaluation>> {
        let files = drafts.files();
        let known = locked(&self.live.board).evaluations_of(file);
        if let Some(same) = known
            .into_iter()
            .find(|it| it.holds_for(&drafts.folder, &files))
        {
            return Ok(same);
        }
        let new = Arc::new(Evaluation::begin(drafts, file, &self.cancel)?);
        let recent = &mut locked(&self.live.board).recent;
        recent.push_front(Arc::clone(&new));
        recent.truncate(KEPT);
        Ok(new)
    }

    fn then_show(&self, stage: Result<()>) -> Result<()> {
        self.live.signal.raise();
        stage.and(self.cancel.check())
    }
}

impl Compared {
    fn status(&self, revision: u64) -> ScenarioStatus {
        let now = self.now.findings();
        let saved = self.saved.findings();
        let mut status = ScenarioStatus::unplayed(&self.now.file);
        if let Some(scenario) = &self.now.scenario {
            status.name = scenario.name.clone();
            status.question = scenario.question();
        }
        if let Some(run) = &now.run {
            status.result = run.number;
            status.warnings = Message::all(run.warnings());
        }
        status.freshness = match &now.run {
            _ if self.revision != revision => Freshness::Stale,
            Some(run) if run.sharpness < Sharpness::Full => Freshness::Rough,
            _ => Freshness::Sharp,
        };
        let is_edited = !Arc::ptr_eq(&self.now, &self.saved);
        let before = saved.latest_run().filter(|_| is_edited);
        status.glance = now.latest_run().map(|run| Glance::of(run, before));
        let check = now.check.as_ref().filter(|_| now.mistake.is_none());
        status.check = check.map(|it| CheckGlance::of(it.checked.as_ref()));
        status.is_audited = now.audit.is_some();
        status.mistakes = Message::all(&now.mistake);
        status
    }
}

impl ScenarioStatus {
    fn unplayed(file: &str) -> Self {
        Self {
            file: file.to_owned(),
            name: file.to_owned(),
            ..Self::default()
        }
    }
}
