//! What a front end can count on in every study: unsaved files are read, and the work can be stopped.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::check::{CheckMode, CheckRequest, Verdict};
use super::compare::CompareRequest;
use super::odds::OddsRequest;
use super::rows::{RowColumn, RowSink};
use super::run::{RowsWanted, RunDetail, RunRequest};
use super::sweep::SweepRequest;
use super::trace::TraceRequest;
use super::{Answer, Context, Effort, Overrides, Plan, Prefer, Progress, Study};
use crate::engine::{Budget, solve};
use crate::source::{Cancel, Diagnostic, ErrorKind, Files, Result, Source};

/// One hit kills, and Ann strikes first.
const RULES: &str = r#"
choice Armour = light, heavy
table to_hit[Armour] -> needed d6 from "tables/to hit #2.csv"
stat armour: Armour = light
stat luck = 0
stat health = 1
out when health == 0
round {
    for attacker in standing {
        if attacker is out { skip }
        let target = first(enemies of attacker) else skip
        if meets(to_hit[target.armour]) { target.health = 0 }
    }
}
"#;
const SCENARIO: &str = "rules = \"../duel.rules\"\n[units.ann]\n[units.bob]\n";
const TABLE_PATH: &str = "tables/to hit #2.csv";
/// No disk has it.
const FOLDER: &str = "only in memory";

fn table(needed: u32) -> Vec<u8> {
    format!("armour,needed\nlight,{needed}\nheavy,6\n").into_bytes()
}

fn game(folder: &Path, needed: u32) -> Vec<(PathBuf, Vec<u8>)> {
    vec![
        (folder.join("duel.rules"), RULES.into()),
        (folder.join(TABLE_PATH), table(needed)),
        (folder.join("fights/duel.toml"), SCENARIO.into()),
    ]
}

fn unsaved_game() -> Files {
    Files::with_unsaved(game(FOLDER.as_ref(), 4))
}

fn unsaved_scenario() -> PathBuf {
    Path::new(FOLDER).join("fights/duel.toml")
}

fn run_request(path: PathBuf) -> RunRequest {
    RunRequest {
        scenarios: vec![path],
        overrides: Overrides::default(),
        metrics: Vec::new(),
        effort: Effort::default(),
        detail: RunDetail::Unfolding,
        rows: None,
    }
}

fn check_request(mode: CheckMode) -> CheckRequest {
    CheckRequest {
        scenarios: vec![unsaved_scenario()],
        overrides: Overrides::default(),
        mode,
        effort: Effort::default(),
        among: None,
    }
}

/// In each scenario of a folder. If each hits with a chance of p, it is 1 / (2 - p).
fn anns_wins(files: &Files, folder: PathBuf) -> Vec<f64> {
    let answer = run_request(folder).run(&Context::new(files)).unwrap();
    let wins = answer
        .runs
        .iter()
        .map(|run| run.outcome.metric("ann.wins").unwrap());
    wins.map(|wins| (wins.mean() * 1e6).round() / 1e6).collect()
}

#[test]
fn a_study_reads_a_folder_that_is_only_in_memory() {
    let fights = Path::new(FOLDER).join("fights");
    assert_eq!(anns_wins(&unsaved_game(), fights), [0.666_667]);
    assert!(!Path::new(FOLDER).exists());
}

#[test]
fn unsaved_files_hide_those_on_the_disk_and_join_them_in_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in game(folder.path(), 4) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let fights = folder.path().join("fights");
    let files = Files::with_unsaved([
        (fights.join("..").join(TABLE_PATH), table(3)),
        (
            fights.join("rematch.toml"),
            b"extends = \"duel.toml\"".into(),
        ),
    ]);
    assert_eq!(anns_wins(&files, fights.clone()), [0.75, 0.75]);
    assert_eq!(anns_wins(&Files::default(), fights), [0.666_667]);
}

#[test]
fn a_check_holds_unsaved_edits_to_an_unsaved_baseline() {
    let update = check_request(CheckMode::Update).run(&Context::new(&unsaved_game()));
    let (path, baseline) = update.unwrap().new_baselines().remove(0);
    let verdict_with = |needed: u32| {
        let mut unsaved = game(FOLDER.as_ref(), needed);
        unsaved.push((path.clone(), baseline.clone().into_bytes()));
        let files = Files::with_unsaved(unsaved);
        let answer = check_request(CheckMode::Hold).run(&Context::new(&files));
        answer.unwrap().verdict()
    };
    assert_eq!(verdict_with(4), Verdict::Pass);
    assert_eq!(verdict_with(3), Verdict::Fail);
}

#[test]
fn an_answer_carries_its_warnings_when_nobody_listens() {
    let mut unsaved = game(FOLDER.as_ref(), 4);
    unsaved.push((
        unsaved_scenario(),
        format!("{SCENARIO}luck = 2").into_bytes(),
    ));
    let files = Files::with_unsaved(unsaved);
    let answer = run_request(unsaved_scenario())
        .run(&Context::new(&files))
        .unwrap();
    let messages: Vec<&str> = answer.warnings().iter().map(Diagnostic::message).collect();
    assert!(
        matches!(messages[..], [only] if only.contains("luck")),
        "{messages:?}"
    );
}

#[derive(PartialEq)]
enum CancelAt {
    Ready,
    FirstAdvance,
}

/// Cancels the study that it listens to.
struct Canceller {
    at: CancelAt,
    cancel: Cancel,
    done: AtomicU64,
}

impl Progress for Canceller {
    fn ready(&self, _: &Plan) -> Result<()> {
        if self.at == CancelAt::Ready {
            self.cancel.set();
        }
        Ok(())
    }

    fn advance(&self, done: u64) {
        self.done.fetch_add(done, Ordering::Relaxed);
        if self.at == CancelAt::FirstAdvance {
            self.cancel.set();
        }
    }
}

/// Gives how many units of work were done by then.
#[track_caller]
fn assert_cancelled(request: &(impl Study + Sync), at: CancelAt) -> u64 {
    let canceller = Canceller {
        at,
        cancel: Cancel::default(),
        done: AtomicU64::new(0),
    };
    let context = Context {
        files: &unsaved_game(),
        progress: &canceller,
        cancel: canceller.cancel.clone(),
    };
    let error = super::on_threads(Some(2), || request.run(&context).map(drop)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
    canceller.done.into_inner()
}

fn sweep_request() -> SweepRequest {
    SweepRequest {
        scenario: unsaved_scenario(),
        overrides: Overrides::default(),
        vary: vec![Source::line("the input", "units.ann.health=1..100")],
        metrics: Vec::new(),
        effort: Effort::default(),
    }
}

#[test]
fn each_study_can_be_cancelled_once_it_is_ready() {
    let compare = CompareRequest {
        before: unsaved_scenario(),
        after: unsaved_scenario(),
        overrides: Overrides::default(),
        metrics: Vec::new(),
        effort: Effort::default(),
    };
    let trace = TraceRequest {
        scenario: unsaved_scenario(),
        overrides: Overrides::default(),
        condition: None,
        detail: Default::default(),
    };
    let odds = OddsRequest {
        expressions: vec![Source::line("the roll", "meets(to_hit[light])")],
        game: Some(Source::line("the rules", format!("{FOLDER}/duel.rules"))),
        vary: Vec::new(),
        overrides: Overrides::default(),
        effort: Effort::default(),
    };
    assert_cancelled(&run_request(unsaved_scenario()), CancelAt::Ready);
    assert_cancelled(&check_request(CheckMode::Update), CancelAt::Ready);
    assert_cancelled(&sweep_request(), CancelAt::Ready);
    assert_cancelled(&compare, CancelAt::Ready);
    assert_cancelled(&trace, CancelAt::Ready);
    assert_cancelled(&odds, CancelAt::Ready);
}

#[test]
fn cancelled_sampling_stops_between_chunks() {
    const TRIALS: u64 = 1_000_000_000;
    let mut request = run_request(unsaved_scenario());
    request.effort.prefer = Prefer::Sample;
    request.effort.trials = Some(TRIALS);
    assert!(assert_cancelled(&request, CancelAt::FirstAdvance) < TRIALS / 10);
}

#[test]
fn a_cancelled_sweep_starts_no_further_point() {
    // Each of the two threads may finish the point that it has begun.
    assert!(assert_cancelled(&sweep_request(), CancelAt::FirstAdvance) <= 2);
}

#[test]
fn a_cancelled_solver_spends_no_more_of_its_budget() {
    let scenario = Overrides::default().load(&unsaved_game(), &unsaved_scenario());
    let fight = Effort::default().bind(&scenario.unwrap()).unwrap();
    let cancel = Cancel::default();
    assert!(matches!(solve(&fight, Budget::MOST, &cancel), Ok(Some(_))));
    cancel.set();
    let stopped = solve(&fight, Budget::MOST, &cancel);
    assert!(stopped.is_err_and(|error| error.kind() == ErrorKind::Cancelled));
}

#[derive(Default)]
struct RowCounter {
    rows: AtomicU64,
    largest_batch: AtomicU64,
}

impl RowSink for RowCounter {
    fn add(&self, batch: &[RowColumn]) -> Result<()> {
        let rows = batch[0].values.len() as u64;
        self.rows.fetch_add(rows, Ordering::Relaxed);
        self.largest_batch.fetch_max(rows, Ordering::Relaxed);
        Ok(())
    }
}

#[test]
fn more_trials_make_more_batches_of_rows_and_no_larger_ones() {
    let [few, many] = [200_000, 600_000].map(|trials| {
        let counter = Arc::new(RowCounter::default());
        let mut request = run_request(unsaved_scenario());
        request.detail = RunDetail::Endings;
        request.effort.prefer = Prefer::Sample;
        request.effort.trials = Some(trials);
        request.rows = Some(RowsWanted {
            file: "rows.csv".into(),
            sink: counter.clone(),
        });
        request.run(&Context::new(&unsaved_game())).unwrap();
        assert_eq!(counter.rows.load(Ordering::Relaxed), trials);
        counter.largest_batch.load(Ordering::Relaxed)
    });
    assert!(few < 200_000);
    assert_eq!(few, many);
}
