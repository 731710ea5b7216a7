//! The JSON of an audit.

use serde::{Serialize, Serializer};

use super::answer::{AuditAnswer, AuditedCell, InferredOrder, Subject};
use crate::outcome::{Document, MetricKey};

#[derive(Serialize)]
struct AuditJson<'a> {
    scenarios: Vec<SubjectJson<'a>>,
    findings: Vec<FindingJson<'a>>,
    cells: Vec<WeightJson<'a>>,
    orders_taken: Vec<OrderJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_metrics: Vec<OtherMetricJson<'a>>,
}

#[derive(Serialize)]
struct OtherMetricJson<'a> {
    metric: &'a MetricKey,
    scenarios: Vec<SubjectJson<'a>>,
    cells: Vec<WeightJson<'a>>,
}

#[derive(Serialize)]
struct SubjectJson<'a> {
    scenario: &'a str,
    metric: &'a MetricKey,
    method: &'static str,
    trials: Option<u64>,
    seed: Option<u64>,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    table: &'a str,
    cell: Vec<&'a str>,
    kind: &'static str,
    message: &'a str,
}

#[derive(Serialize)]
struct WeightJson<'a> {
    table: &'a str,
    cell: Vec<&'a str>,
    reads: f64,
    effect: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    trials: Option<u64>,
    scenario: &'a str,
}

#[derive(Serialize)]
struct OrderJson<'a> {
    table: &'a str,
    axis: &'a str,
    direction: &'static str,
    labels: Vec<&'a String>,
}

impl Serialize for AuditAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = self.cells(&self.effects);
        let other_metrics = self.other_effects.iter().map(|effects| OtherMetricJson {
            metric: effects.metric(),
            scenarios: effects.subjects.iter().map(subject).collect(),
            cells: self.cells(effects).into_iter().map(weight).collect(),
        });
        let json = AuditJson {
            scenarios: self.effects.subjects.iter().map(subject).collect(),
            findings: cells.iter().copied().flat_map(findings).collect(),
            cells: cells.into_iter().map(weight).collect(),
            orders_taken: self.inferred_orders().map(order).collect(),
            other_metrics: other_metrics.collect(),
        };
        Document::of(json).serialize(serializer)
    }
}

fn subject(subject: &Subject) -> SubjectJson<'_> {
    SubjectJson {
        scenario: &subject.stem,
        metric: &subject.metric,
        method: subject.method.name(),
        trials: subject.method.trials(),
        seed: subject.method.seed(),
    }
}

fn findings(cell: AuditedCell<'_>) -> impl Iterator<Item = FindingJson<'_>> {
    cell.findings().map(move |finding| FindingJson {
        table: &cell.table().name,
        cell: cell.labels(),
        kind: finding.kind(),
        message: finding.message(),
    })
}

fn weight(cell: AuditedCell<'_>) -> WeightJson<'_> {
    let effect = cell.weight.effect;
    WeightJson {
        table: &cell.table().name,
        cell: cell.labels(),
        reads: cell.weight.reads,
        effect: effect.map(|effect| effect.mean),
        low: effect.map(|effect| effect.interval().low),
        high: effect.map(|effect| effect.interval().high),
        trials: effect.and_then(|effect| effect.trials),
        scenario: &cell.subject.stem,
    }
}

fn order(inferred: InferredOrder<'_>) -> OrderJson<'_> {
    let labels = inferred.order.labels.iter();
    OrderJson {
        table: &inferred.table.name,
        axis: &inferred.axis.name,
        direction: inferred.direction(),
        labels: labels.map(|label| &inferred.axis.labels[*label]).collect(),
    }
}
