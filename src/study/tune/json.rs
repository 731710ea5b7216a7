//! The JSON of a tuning.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::aims::Direction;
use super::answer::{SearchFindings, TuneAnswer, TunedScenario, TunedTarget};
use super::edits::{EditedTable, TableEdit};
use super::grid::TuneCandidate;
use super::standing::TargetStanding;
use crate::outcome::{Document, Method, Metric};

#[derive(Serialize)]
struct TuneJson<'a> {
    name: &'a str,
    reached: bool,
    set: Map<String, Value>,
    edits: Vec<TableEditJson<'a>>,
    targets: Vec<TargetJson<'a>>,
    conflicts: Vec<Vec<TargetJson<'a>>>,
    objective: Option<ObjectiveJson>,
    /// This and `metrics` are those of the first scenario.
    #[serde(flatten)]
    method: Method,
    nearest: Vec<CandidateJson<'a>>,
    too_near: Vec<CandidateJson<'a>>,
    metrics: IndexMap<&'a str, &'a Metric>,
    scenarios: Vec<TunedScenarioJson<'a>>,
}

#[derive(Serialize)]
struct TableEditJson<'a> {
    table: &'a str,
    cell: Vec<&'a str>,
    from: &'a str,
    to: &'a str,
    file: String,
    address: String,
}

#[derive(Serialize)]
struct TargetJson<'a> {
    scenario: &'a str,
    metric: String,
    min: Option<f64>,
    max: Option<f64>,
    before: Option<f64>,
    mean: f64,
    low: f64,
    high: f64,
    standing: TargetStanding,
}

#[derive(Serialize)]
struct ObjectiveJson {
    direction: Direction,
    metric: String,
}

#[derive(Serialize)]
struct CandidateJson<'a> {
    set: Map<String, Value>,
    metrics: IndexMap<String, &'a Metric>,
}

#[derive(Serialize)]
struct TunedScenarioJson<'a> {
    scenario: &'a str,
    method: &'static str,
    trials: Option<u64>,
    seed: Option<u64>,
}

impl Serialize for TuneAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let first = &self.scenarios[0].outcome;
        let with_range = self
            .targets()
            .into_iter()
            .filter(|it| it.target.has_range());
        let conflicts = self.conflicts().into_iter();
        let too_near = match &self.search {
            SearchFindings::Grid(found) => found.too_near(),
            SearchFindings::Cells(_) => Vec::new(),
        };
        let json = TuneJson {
            name: &self.name,
            reached: self.is_reached,
            set: self.set(),
            edits: self.edits().map(edit).collect(),
            targets: with_range.map(target).collect(),
            conflicts: conflicts
                .map(|all| all.into_iter().map(target).collect())
                .collect(),
            objective: self.objective.as_ref().map(|objective| ObjectiveJson {
                direction: objective.direction,
                metric: objective.metric.to_string(),
            }),
            method: first.method,
            nearest: candidates(self, self.near_misses()),
            too_near: candidates(self, too_near),
            metrics: first.metrics_for_json(),
            scenarios: self.scenarios.iter().map(scenario).collect(),
        };
        Document::of(json).serialize(serializer)
    }
}

fn edit<'a>((table, edit): (&'a EditedTable, &'a TableEdit)) -> TableEditJson<'a> {
    TableEditJson {
        table: &table.after.name,
        cell: table.after.frame.labels(edit.cell),
        from: &edit.from,
        to: &edit.to,
        file: table.file(),
        address: edit.address.to_string(),
    }
}

fn target(tuned: TunedTarget<'_>) -> TargetJson<'_> {
    let interval = tuned.after.metric.estimate().interval();
    TargetJson {
        scenario: tuned.stem,
        metric: tuned.target.metric.to_string(),
        min: tuned.target.low,
        max: tuned.target.high,
        before: tuned.before.map(|before| before.metric.mean()),
        mean: tuned.after.metric.mean(),
        low: interval.low,
        high: interval.high,
        standing: tuned.after.standing,
    }
}

fn candidates<'a>(
    answer: &TuneAnswer,
    candidates: Vec<&'a TuneCandidate>,
) -> Vec<CandidateJson<'a>> {
    let SearchFindings::Grid(found) = &answer.search else {
        return Vec::new();
    };
    let titles: Vec<String> = answer
        .targets()
        .iter()
        .map(|it| answer.title_of(it))
        .collect();
    let json = |candidate: &'a TuneCandidate| {
        let metrics = candidate.results.iter().map(|result| &result.metric);
        CandidateJson {
            set: found.grid.to_json(candidate.point),
            metrics: titles.iter().cloned().zip(metrics).collect(),
        }
    };
    candidates.into_iter().map(json).collect()
}

fn scenario(tuned: &TunedScenario) -> TunedScenarioJson<'_> {
    let method = tuned.outcome.method;
    TunedScenarioJson {
        scenario: &tuned.stem,
        method: method.name(),
        trials: method.trials(),
        seed: method.seed(),
    }
}
