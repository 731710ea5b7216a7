//! A TOML file and its overrides.

mod assign;
mod document;
mod encounter;
mod file;
mod number;
mod rewrite;
mod roster;
mod rules;
mod schema;
mod set;
mod toml_errors;
mod unit;

use std::path::Path;

pub use assign::{Assignment, AssignmentKind, split};
pub use document::same_name;
pub use encounter::EncounterSpec;
pub use number::{decimal, flag, seed, trials, whole};
pub use rewrite::{ScenarioDocument, typed_value};
pub use rules::Rules;
pub use schema::schema;
pub use set::unknown_in_section;
pub use unit::{CostCell, UnitSpec};

use crate::outcome::MetricName;
use crate::rules::Replacement;
use crate::source::{Diagnostic, Files, Location, Result, Source, Span, names};
use crate::table::CellEdit;

/// A fight to be played: which rules, who takes part, and how many trials.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) location: Location,
    pub(crate) files: Files,
    pub(crate) name: String,
    /// The comment that its file opens with, if that asks something.
    pub(crate) question: Option<String>,
    pub(crate) rules: Option<(Location, Span)>,
    pub(crate) trials: u64,
    pub(crate) seed: u64,
    pub(crate) max_rounds: u64,
    pub(crate) settings: Vec<GivenValue>,
    pub(crate) replacements: Vec<Replacement>,
    /// Each with the name of its table.
    pub(crate) edits: Vec<(Span, CellEdit)>,
    pub(crate) roster: roster::RosterSpec,
    pub(crate) units: Vec<UnitSpec>,
    pub(crate) sides: Vec<Side>,
    pub(crate) changes: Vec<ScheduledChange>,
    pub(crate) encounters: Vec<EncounterSpec>,
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) tolerance: f64,
    /// Whether a check fails on a cell that has left its order.
    pub(crate) holds_order: bool,
    /// The metrics that a run is to have, beside those that every run has.
    pub(crate) asked: Vec<MetricName>,
    /// Whose a metric is that names no unit or side, as `kills` does not.
    pub(crate) usual_owner: Option<&'static str>,
    /// Those that reading its roster gave.
    pub(crate) warnings: Vec<Diagnostic>,
    loaded: rules::Cache,
}

/// A stat or a setting as it was given. What it means depends on the rules.
#[derive(Clone, Debug)]
pub struct GivenValue {
    pub name: Span,
    /// Which of its values is meant, if it has one for each label. With none, all are.
    pub labels: Vec<Span>,
    /// `None` keeps the default.
    pub value: Option<Span>,
    pub adds: i64,
    pub origin: ValueOrigin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueOrigin {
    /// Its file, or `--set`.
    Scenario,
    /// A roster serves many fights, so each need not read all of it.
    Roster,
}

/// What `[sides.NAME]` says.
#[derive(Clone, Debug)]
pub struct Side {
    pub name: Span,
    pub breaks_at: Option<Threshold>,
    pub wins_at_limit: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Threshold {
    Figures(u64),
    Percent(f64),
}

/// What a `[[change]]` says.
#[derive(Clone, Debug)]
pub struct ScheduledChange {
    pub round: u64,
    pub span: Span,
    pub assignments: Vec<Assignment>,
}

/// The range that a designer means a metric to stay in.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub metric: MetricName,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Scenario {
    /// Reads a scenario file. Its rules and tables are read when it is first run.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Files::default(), &Location::Disk(path.as_ref().to_owned()))
    }

    /// Changes it as `--set` does: `units.patrol.count=4`, `trials=5M` or `tables.damage[*,sniper]+=1`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        self.assign(&Assignment::parse(&Source::line("--set", assignment))?)
    }

    /// Has each run count a metric, as `--metric` does: `blue.hits / blue.shots`, or `rounds given blue.wins`.
    /// [`Outcome::metric`](crate::Outcome::metric) then gives it under the same name. A mistake in it is an error of the run.
    pub fn ask(&mut self, metric: &str) {
        self.ask_for(&[MetricName::new(&Source::line("the metric", metric))]);
    }

    /// Every fight that is bound from it or from a copy then has these metrics, and so has each of their outcomes.
    pub(crate) fn ask_for(&mut self, metrics: &[MetricName]) {
        self.asked.extend_from_slice(metrics);
    }

    /// Asks for the metric of each `[[expect]]`.
    pub(crate) fn ask_for_expected(&mut self) {
        let expected = self.expectations.iter().map(|each| each.metric.clone());
        self.asked.extend(expected);
    }

    /// A scenario with no rules and no units yet.
    pub(crate) fn blank(files: &Files, location: &Location) -> Self {
        let mut scenario = Self {
            location: location.clone(),
            files: files.clone(),
            name: String::new(),
            question: None,
            rules: None,
            trials: 1_000_000,
            seed: 1,
            max_rounds: 100,
            settings: Vec::new(),
            replacements: Vec::new(),
            edits: Vec::new(),
            roster: roster::RosterSpec::default(),
            units: Vec::new(),
            sides: Vec::new(),
            changes: Vec::new(),
            encounters: Vec::new(),
            expectations: Vec::new(),
            tolerance: 0.0,
            holds_order: false,
            asked: Vec::new(),
            usual_owner: None,
            warnings: Vec::new(),
            loaded: rules::Cache::default(),
        };
        scenario.name = scenario.stem();
        scenario
    }

    /// What the designer wants to know of it, as the comment at the top of its file says.
    pub(crate) fn question(&self) -> Option<String> {
        self.files.text(&self.location).ok()?.opening_comment()
    }

    pub(crate) fn stem(&self) -> String {
        stem_of(self.location.path())
    }

    pub(crate) fn unit(&self, name: &Span) -> Result<usize> {
        let known = || self.units.iter().map(|unit| unit.name.text());
        // A path loses the quotes around a name, also where they belong to it.
        let unquoted = self.units.iter().map(|unit| unit.name.trimmed());
        let found = names::position(known(), name.text())
            .or_else(|| names::position(unquoted.map(|it| it.text().to_owned()), name.text()));
        match found {
            Some(unit) => Ok(unit),
            None => {
                assign::refuse_curly_quotes(name)?;
                Err(names::unknown("unit", name.text(), known()).at(name))
            }
        }
    }
}

/// What the reports and the baseline of a scenario's file are named after.
pub fn stem_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    // The stem of `...toml` is `..`, which would lead out of the report folder.
    if stem.chars().all(|letter| letter == '.') {
        "scenario".to_owned()
    } else {
        stem.into_owned()
    }
}

impl Threshold {
    /// How many of a side's figures have to be out.
    pub fn of(self, figures: usize) -> u64 {
        match self {
            Self::Figures(count) => count,
            Self::Percent(percent) => {
                (figures as f64 * percent / 100.0 - 1e-9).ceil().max(1.0) as u64
            }
        }
    }
}
