//! What `odds` found, and its JSON.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::outcome::{Document, Method, Metric, MetricKey};
use crate::source::Diagnostic;
use crate::study::{Answer, Grid};
use crate::table::Choice;

pub struct OddsAnswer {
    /// There is at least one.
    pub rolls: Vec<AskedRoll>,
    /// With no inputs, it has one point.
    pub grid: Grid,
    pub warnings: Vec<Diagnostic>,
}

/// One expression, with its odds at each point of the grid.
pub struct AskedRoll {
    pub name: String,
    pub points: Vec<RollOdds>,
}

pub struct RollOdds {
    pub method: Method,
    pub metric: Metric,
    /// What each value stands for, when the outcomes have names.
    pub labels: Option<Choice>,
    /// The answer has these too.
    pub(super) warnings: Vec<Diagnostic>,
}

impl RollOdds {
    pub fn likeliest(&self) -> i64 {
        let points = self.metric.distribution().iter();
        let likeliest = points.max_by(|(_, a), (_, b)| a.total_cmp(b));
        likeliest.map_or(0, |(value, _)| *value)
    }

    fn metrics(&self) -> IndexMap<MetricKey, ValueJson<'_>> {
        let value = match &self.labels {
            Some(labels) => {
                let points = self.metric.distribution().iter();
                let labelled =
                    points.map(|(value, chance)| (labels.label(*value as usize), *chance));
                ValueJson::Labels {
                    distribution: labelled.collect(),
                }
            }
            None => ValueJson::Numbers(&self.metric),
        };
        [(MetricKey::value(), value)].into()
    }
}

impl Answer for OddsAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum RollJson<'a> {
    Fixed {
        name: &'a str,
        #[serde(flatten)]
        method: Method,
        metrics: IndexMap<MetricKey, ValueJson<'a>>,
    },
    Varied {
        name: &'a str,
        seed: Option<u64>,
        points: Vec<RollPointJson<'a>>,
    },
}

#[derive(Serialize)]
struct RollPointJson<'a> {
    set: serde_json::Map<String, serde_json::Value>,
    method: &'static str,
    trials: Option<u64>,
    metrics: IndexMap<MetricKey, ValueJson<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ValueJson<'a> {
    Numbers(&'a Metric),
    Labels { distribution: Vec<(&'a str, f64)> },
}

impl<'a> RollJson<'a> {
    fn of(roll: &'a AskedRoll, grid: &Grid) -> Self {
        if grid.inputs.is_empty() {
            return Self::Fixed {
                name: &roll.name,
                method: roll.points[0].method,
                metrics: roll.points[0].metrics(),
            };
        }
        let point = |(at, odds): (usize, &'a RollOdds)| RollPointJson {
            set: grid.to_json(at),
            method: odds.method.name(),
            trials: odds.method.trials(),
            metrics: odds.metrics(),
        };
        Self::Varied {
            name: &roll.name,
            seed: roll.points.iter().find_map(|odds| odds.method.seed()),
            points: roll.points.iter().enumerate().map(point).collect(),
        }
    }
}

impl Serialize for OddsAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let document = |roll| Document::of(RollJson::of(roll, &self.grid));
        match &self.rolls[..] {
            [roll] => document(roll).serialize(serializer),
            rolls => serializer.collect_seq(rolls.iter().map(document)),
        }
    }
}
