//! A result that is committed beside its scenario.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::outcome::{
    Document, FORMAT, Inputs, Method, Metric, MetricKey, Outcome, pretty, to_json,
};
use crate::scenario::{Scenario, stem_of};
use crate::source::{Diagnostic, ErrorKind, Location, Result, Span};
use crate::stats::Distribution;

const MOST_TAILS: usize = 32;

#[derive(Deserialize)]
pub struct Baseline {
    method: String,
    pub trials: Option<u64>,
    metrics: IndexMap<String, Kept>,
    #[serde(flatten)]
    pub inputs: Inputs,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    /// For a reader of the diff. The distribution is what counts.
    mean: f64,
    is_event: bool,
    /// Each `v` whose `P(X >= v)` is tested. They are chosen before the run that they test.
    tails: Vec<i64>,
    distribution: Distribution,
}

/// A baseline as it is written.
#[derive(Serialize)]
struct BaselineJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    method: Method,
    #[serde(flatten)]
    inputs: &'a Inputs,
    metrics: IndexMap<&'a MetricKey, Kept>,
}

pub struct BaselineMetric<'a> {
    pub metric: Metric,
    pub tails: &'a [i64],
}

pub enum Stored {
    Missing,
    Damaged(Diagnostic),
    Whole(Box<Baseline>),
}

/// Whether a scenario's game is built in, and has been changed by another version of this program since its baseline.
#[derive(Clone, Copy, PartialEq)]
pub enum GameVersion {
    /// What it counts beyond the baseline's metrics is then none of the designer's doing.
    Newer,
    SameOrOwn,
}

impl Baseline {
    pub fn game_version(&self, rules: &Location, now: &Inputs) -> GameVersion {
        let is_built_in = matches!(rules, Location::BuiltIn(_));
        let is_same_game = self.inputs.scenario["rules"] == now.scenario["rules"];
        if is_built_in && is_same_game && self.inputs.rules_digest != now.rules_digest {
            GameVersion::Newer
        } else {
            GameVersion::SameOrOwn
        }
    }

    pub fn path(scenario: &Scenario) -> PathBuf {
        baseline_of(scenario.location.path())
    }

    pub fn text(outcome: &Outcome, inputs: &Inputs) -> String {
        let metrics = outcome
            .metrics
            .iter()
            .map(|(key, metric)| (key, Kept::of(metric)));
        let json = BaselineJson {
            name: &outcome.name,
            method: outcome.method,
            inputs,
            metrics: metrics.collect(),
        };
        pretty(&to_json(&Document::of(json)))
    }

    /// One from a newer version is an error, so that it is not even replaced.
    pub fn read(scenario: &Scenario) -> Result<Stored> {
        let location = Location::Disk(Self::path(scenario));
        let source = match scenario.files.text(&location) {
            Err(_) if !scenario.files.exists(location.path()) => return Ok(Stored::Missing),
            source => source?,
        };
        let damaged = |fault: &str| {
            Diagnostic::new(format!("the baseline `{location}` {fault}"))
                .of_kind(ErrorKind::DamagedBaseline)
        };
        let corrupt = |reason: &dyn std::fmt::Display| {
            Stored::Damaged(damaged(&format!("is corrupt: {reason}")))
        };
        if let Some(mark) = conflict_mark(&source.text) {
            let error = damaged("holds the marks of a merge conflict");
            return Ok(Stored::Damaged(error.at(&Span::new(&source, mark))));
        }
        let json: Value = match serde_json::from_str(&source.text) {
            Ok(json) => json,
            Err(error) => return Ok(corrupt(&error)),
        };
        let format = json["format"].as_u64().unwrap_or(0);
        if format > FORMAT {
            let message = format!(
                "the baseline `{location}` has format {format}, which is newer than this version reads"
            );
            return Err(Diagnostic::new(message).hint("upgrade `simulate`"));
        }
        Ok(match serde_json::from_value::<Self>(json) {
            Ok(baseline) if format > 0 && baseline.is_valid() => Stored::Whole(Box::new(baseline)),
            Ok(_) => corrupt(&"its figures do not agree with each other"),
            Err(error) => corrupt(&error),
        })
    }

    fn is_valid(&self) -> bool {
        let has_a_method = matches!(
            (self.method.as_str(), self.trials),
            ("exact", None) | ("sample", Some(1..))
        );
        has_a_method && !self.metrics.is_empty() && self.metrics.values().all(Kept::is_valid)
    }

    pub fn metrics(&self) -> IndexMap<MetricKey, BaselineMetric<'_>> {
        let mut metrics = IndexMap::new();
        for (name, kept) in &self.metrics {
            let metric = Metric {
                is_event: kept.is_event,
                ..Metric::of(kept.distribution.clone(), self.trials)
            };
            let tails = &kept.tails;
            metrics.insert(
                MetricKey::from_stored(name),
                BaselineMetric { metric, tails },
            );
        }
        metrics
    }
}

impl Kept {
    fn of(metric: &Metric) -> Self {
        Self {
            mean: metric.mean(),
            is_event: metric.is_event,
            tails: tails(&metric.distribution),
            distribution: metric.distribution.clone(),
        }
    }

    fn is_valid(&self) -> bool {
        let gap = (self.mean - self.distribution.mean()).abs();
        let agrees = gap <= 1e-9 * self.mean.abs().max(1.0);
        self.distribution.is_valid() && agrees && self.tails.len() <= MOST_TAILS
    }
}

/// The first mark that a merge conflict left at the start of a line.
fn conflict_mark(text: &str) -> Option<std::ops::Range<usize>> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let mut marks = ["<<<<<<<", "=======", ">>>>>>>"].into_iter();
        if let Some(mark) = marks.find(|mark| line.starts_with(mark)) {
            return Some(start..start + mark.len());
        }
        start += line.len();
    }
    None
}

/// Every value above the least if there are few, and otherwise values spread over the body and far into both tails.
fn tails(distribution: &Distribution) -> Vec<i64> {
    const ENDS: [f64; 3] = [1e-4, 1e-3, 1e-2];
    let above_least: Vec<i64> = distribution
        .points()
        .iter()
        .skip(1)
        .map(|(value, _)| *value)
        .collect();
    if above_least.len() <= MOST_TAILS {
        return above_least;
    }
    let body = (1..=26).map(|step| f64::from(step) / 27.0);
    let upper = ENDS.into_iter().rev().map(|end| 1.0 - end);
    let shares = ENDS.into_iter().chain(body).chain(upper);
    let mut values: Vec<i64> = shares
        .map(|share| distribution.quantile(share).max(above_least[0]))
        .collect();
    values.dedup();
    values
}

/// Where the baseline of a scenario's file is kept.
pub fn baseline_of(scenario: &Path) -> PathBuf {
    scenario.with_file_name(format!("{}.baseline.json", stem_of(scenario)))
}
