//! A check's answer as JSON.

use serde::{Serialize, Serializer};

use super::answer::{CheckAnswer, CheckMode, Checked, EditSinceBaseline};
use super::disorder::DisorderedPair;
use super::drift::Moved;
use super::expect::Expected;
use super::verdict::Verdict;
use crate::outcome::{Document, Metric};

#[derive(Serialize)]
struct CheckJson<'a> {
    verdict: Verdict,
    scenarios: Vec<CheckedJson<'a>>,
    checks: Vec<TestJson<'a>>,
}

#[derive(Serialize)]
struct CheckedJson<'a> {
    scenario: &'a str,
    verdict: Verdict,
    method: &'static str,
    trials: Option<u64>,
    seed: Option<u64>,
    detectable: Option<f64>,
    edits: &'a [EditSinceBaseline],
    out_of_order: &'a [DisorderedPair],
}

/// One metric of one scenario, held to an expectation or to its baseline.
#[derive(Serialize)]
struct TestJson<'a> {
    scenario: &'a str,
    metric: String,
    verdict: Verdict,
    #[serde(flatten)]
    figures: FiguresJson,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum FiguresJson {
    Expect {
        min: Option<f64>,
        max: Option<f64>,
        mean: f64,
        low: f64,
        high: f64,
    },
    Drift {
        before: Option<f64>,
        after: Option<f64>,
    },
}

impl Serialize for CheckAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut checks = Vec::new();
        for checked in &self.scenarios {
            let stem = &checked.stem;
            checks.extend(
                checked
                    .expected
                    .iter()
                    .map(|expected| of_expectation(stem, expected)),
            );
            if self.mode == CheckMode::Hold {
                checks.extend(
                    checked
                        .against_baseline()
                        .map(|moved| of_drift(stem, moved)),
                );
            }
        }
        let json = CheckJson {
            verdict: self.verdict(),
            scenarios: self.scenarios.iter().map(of_scenario).collect(),
            checks,
        };
        Document::of(json).serialize(serializer)
    }
}

fn of_scenario(checked: &Checked) -> CheckedJson<'_> {
    let method = checked.outcome.method;
    CheckedJson {
        scenario: &checked.stem,
        verdict: checked.verdict(),
        method: method.name(),
        trials: method.trials(),
        seed: method.seed(),
        detectable: checked.drift.as_ref().map(|drift| drift.detectable),
        edits: &checked.edits,
        out_of_order: &checked.out_of_order,
    }
}

fn of_expectation<'a>(scenario: &'a str, expected: &Expected) -> TestJson<'a> {
    TestJson {
        scenario,
        metric: expected.expectation.metric.to_string(),
        verdict: expected.verdict,
        figures: FiguresJson::Expect {
            min: expected.expectation.min,
            max: expected.expectation.max,
            mean: expected.metric.mean(),
            low: expected.interval.low,
            high: expected.interval.high,
        },
    }
}

fn of_drift<'a>(scenario: &'a str, moved: &Moved) -> TestJson<'a> {
    TestJson {
        scenario,
        metric: moved.key.to_string(),
        verdict: if moved.has_moved {
            Verdict::Fail
        } else {
            Verdict::Pass
        },
        figures: FiguresJson::Drift {
            before: moved.before.as_ref().map(Metric::mean),
            after: moved.after.as_ref().map(Metric::mean),
        },
    }
}
