//! A result that is committed beside its scenario.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::outcome::{FORMAT, Inputs, Metric, Outcome, document, pretty};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Location, Result, Span};
use crate::stats::Distribution;

const MOST_TAILS: usize = 32;

#[derive(Deserialize)]
pub struct Baseline {
    method: String,
    trials: Option<u64>,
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

pub enum Stored {
    Missing,
    Damaged(Diagnostic),
    Whole(Box<Baseline>),
}

impl Baseline {
    pub fn path(scenario: &Scenario) -> PathBuf {
        scenario
            .location
            .path()
            .with_file_name(format!("{}.baseline.json", scenario.stem()))
    }

    pub fn text(outcome: &Outcome, inputs: &Inputs) -> String {
        let kept = outcome.metrics.iter().map(
            |(
                name,
                Metric {
                    distribution,
                    is_event,
                    ..
                },
            )| {
                (
                    name,
                    Kept {
                        mean: distribution.mean(),
                        is_event: *is_event,
                        tails: tails(distribution),
                        distribution: distribution.clone(),
                    },
                )
            },
        );
        let metrics: IndexMap<_, _> = kept.collect();
        pretty(&document([
            json!({ "name": outcome.name }),
            outcome.method.to_json(),
            json!(inputs),
            json!({ "metrics": metrics }),
        ]))
    }

    /// One from a newer version is an error, so that it is not even replaced.
    pub fn read(scenario: &Scenario) -> Result<Stored> {
        let location = Location::Disk(Self::path(scenario));
        let source = match scenario.files.text(&location) {
            Err(_) if location.path().symlink_metadata().is_err() => return Ok(Stored::Missing),
            source => source?,
        };
        let damaged = |fault: &str| {
            let fix =
                "restore it from version control, or make it again with `simulate check --update`";
            Diagnostic::new(format!("the baseline `{location}` {fault}")).note(fix)
        };
        if let Some(at) = ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .filter_map(|mark| format!("\n{}", source.text).find(&format!("\n{mark}")))
            .min()
        {
            return Ok(Stored::Damaged(
                damaged("holds the marks of a merge conflict").at(&Span::new(&source, at..at + 7)),
            ));
        }
        let whole: Value = match serde_json::from_str(&source.text) {
            Ok(whole) => whole,
            Err(error) => return Ok(Stored::Damaged(damaged(&format!("is corrupt: {error}")))),
        };
        Ok(
            match (
                whole["format"].as_u64(),
                serde_json::from_value::<Self>(whole),
            ) {
                (Some(format), _) if format > FORMAT => {
                    let error = Diagnostic::new(format!(
                        "the baseline `{location}` has format {format}, which is newer than this version reads"
                    ));
                    return Err(error.hint("upgrade `simulate`"));
                }
                (_, Err(error)) => Stored::Damaged(damaged(&format!("is corrupt: {error}"))),
                (Some(1..), Ok(baseline)) if baseline.is_valid() => {
                    Stored::Whole(Box::new(baseline))
                }
                _ => Stored::Damaged(damaged(
                    "is corrupt: its figures do not agree with each other",
                )),
            },
        )
    }

    fn is_valid(&self) -> bool {
        let is_sound = |kept: &Kept| {
            let agrees =
                (kept.mean - kept.distribution.mean()).abs() <= 1e-9 * kept.mean.abs().max(1.0);
            kept.distribution.is_valid() && agrees && kept.tails.len() <= MOST_TAILS
        };
        matches!(
            (self.method.as_str(), self.trials),
            ("exact", None) | ("sample", Some(1..))
        ) && !self.metrics.is_empty()
            && self.metrics.values().all(is_sound)
    }

    /// Each metric with its tails.
    pub fn metrics(&self) -> impl Iterator<Item = (&String, Metric, &[i64])> {
        self.metrics.iter().map(|(name, kept)| {
            (
                name,
                Metric {
                    distribution: kept.distribution.clone(),
                    trials: self.trials,
                    is_event: kept.is_event,
                },
                &kept.tails[..],
            )
        })
    }
}

/// Every value above the least if there are few, and otherwise values spread over the body and far into both tails.
fn tails(distribution: &Distribution) -> Vec<i64> {
    let mut values: Vec<i64> = distribution
        .points()
        .iter()
        .skip(1)
        .map(|point| point.0)
        .collect();
    if values.len() > MOST_TAILS {
        let ends = [1e-4, 1e-3, 1e-2];
        let shares = ends
            .into_iter()
            .chain((1..=26).map(|step| f64::from(step) / 27.0))
            .chain(ends.map(|end| 1.0 - end).into_iter().rev());
        values = shares
            .map(|share| distribution.quantile(share).max(values[0]))
            .collect();
        values.dedup();
    }
    values
}
