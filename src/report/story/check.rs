//! Whether the balance holds, and if not, why.

use serde_json::{Value, json};

use crate::outcome::{Metric, document};
use crate::report::{Block, Reading, Report, TextTable, number};
use crate::source::names;
use crate::stats::difference;
use crate::study::check::{Checked, Expected, Moved, Verdict};

const MOST_MOVED: usize = 12;

/// `command` is the one that accepts the new balance.
pub fn check(all: &[Checked], is_update: bool, command: &str) -> Report {
    let count = |verdict: Verdict| {
        all.iter()
            .filter(|checked| checked.verdict(is_update) == verdict)
            .count()
    };
    let verdict = all
        .iter()
        .map(|checked| checked.verdict(is_update))
        .max()
        .unwrap_or(Verdict::Pass);
    let scenarios = names::counted(all.len(), "scenario");
    let (title, finding) = match verdict {
        Verdict::Pass if is_update => (
            "Baselines updated",
            format!(
                "Commit {}.",
                names::list(
                    all.iter()
                        .map(|checked| format!("{}.baseline.json", checked.stem))
                )
            ),
        ),
        Verdict::Pass => (
            "Balance check: pass",
            format!("The balance holds in {scenarios}."),
        ),
        Verdict::Inconclusive => (
            "Balance check: inconclusive",
            format!("{} of {scenarios} could not be settled.", count(verdict)),
        ),
        Verdict::Fail => (
            "Balance check: fail",
            format!("{} of {scenarios} failed.", count(verdict)),
        ),
    };
    let checks: Vec<Value> = all
        .iter()
        .flat_map(|checked| to_json(checked, is_update))
        .collect();
    let scenarios: Vec<Value> = all
        .iter()
        .map(|checked| summary_json(checked, is_update))
        .collect();
    let json = document([json!({ "verdict": verdict, "scenarios": scenarios, "checks": checks })]);
    let mut report = Report {
        title: title.to_owned(),
        finding,
        json,
        ..Report::default()
    };
    report.add(Block::Grid(overview(all, is_update)));
    for checked in all {
        explain(&mut report, checked);
        report.readings.extend(
            checked
                .outcome
                .metrics
                .iter()
                .map(|(name, metric)| (format!("{}: {name}", checked.stem), metric.into())),
        );
    }
    let edits = || all.iter().flat_map(|checked| &checked.edits);
    let read: indexmap::IndexSet<&String> = edits()
        .filter(|(_, is_read)| *is_read)
        .map(|(edit, _)| &edit.name)
        .collect();
    let unread = edits().filter(|(edit, _)| !read.contains(&edit.name));
    let unread: indexmap::IndexSet<String> = unread.map(|(edit, _)| edit.to_string()).collect();
    report.add_list(
        "Edited cells that no scenario reads",
        unread.into_iter().collect(),
    );
    advise(&mut report, all, is_update, command);
    report
}

fn word(verdict: Verdict) -> String {
    json!(verdict).as_str().unwrap_or_default().to_owned()
}

/// A side's only unit says nothing that the side does not.
fn moved(checked: &Checked) -> Vec<&Moved> {
    let metrics = checked.drift.iter().flat_map(|drift| &drift.metrics);
    metrics
        .filter(|metric| metric.has_moved && !checked.outcome.forces.is_twin(&metric.name))
        .collect()
}

fn overview(all: &[Checked], is_update: bool) -> TextTable {
    let row = |checked: &Checked| {
        let met = checked
            .expected
            .iter()
            .filter(|expected| expected.verdict == Verdict::Pass)
            .count();
        let (drift, detectable) = match &checked.drift {
            None if is_update && checked.intent() != Verdict::Fail => {
                ("new baseline".to_owned(), "-".to_owned())
            }
            None => ("no baseline".to_owned(), "-".to_owned()),
            Some(drift) => {
                let moved = moved(checked).len();
                let points = if drift.detectable < 1e-8 {
                    "any change".to_owned()
                } else {
                    format!("{:.2} points", drift.detectable * 100.0)
                };
                (
                    if moved == 0 {
                        "none".to_owned()
                    } else {
                        names::counted(moved, "metric")
                    },
                    points,
                )
            }
        };
        let method = checked
            .outcome
            .trials()
            .map_or("exact".to_owned(), |trials| {
                names::counted(trials as usize, "trial")
            });
        vec![
            checked.stem.clone(),
            word(checked.verdict(is_update)),
            format!("{met} of {}", checked.expected.len()),
            drift,
            method,
            detectable,
        ]
    };
    TextTable {
        words: (0..6).collect(),
        ..TextTable::new(
            [
                "scenario",
                "verdict",
                "expected",
                "drift",
                "method",
                "can detect",
            ],
            all.iter().map(row),
        )
    }
}

/// The edits, then the metrics that moved, then the expectations that were not met.
fn explain(report: &mut Report, checked: &Checked) {
    let edits = checked.edits.iter().filter(|(_, is_read)| *is_read);
    report.add_list(
        &format!("{}: edited since the baseline", checked.stem),
        edits.map(|(edit, _)| edit.to_string()).collect(),
    );
    let moved = moved(checked);
    if !moved.is_empty() {
        let more = if moved.len() > MOST_MOVED {
            format!(" (the largest {MOST_MOVED} of {})", moved.len())
        } else {
            String::new()
        };
        report.add(Block::Heading(format!(
            "{}: what moved{more}",
            checked.stem
        )));
        report.add(Block::Grid(TextTable::new(
            ["metric", "baseline", "now", "change"],
            moved.into_iter().take(MOST_MOVED).map(moved_row),
        )));
        if checked.edits.is_empty() {
            report.add(Block::Text(
                "No input differs from the baseline's. It may have been made by another version of simulate."
                    .to_owned(),
            ));
        }
    }
    let unmet: Vec<&Expected> = checked
        .expected
        .iter()
        .filter(|expected| expected.verdict != Verdict::Pass)
        .collect();
    if !unmet.is_empty() {
        let row = |Expected {
                       expectation,
                       metric,
                       verdict,
                       ..
                   }: &Expected| {
            vec![
                expectation.metric.to_string(),
                number::range(expectation.min, expectation.max, metric.is_event),
                Reading::from(metric).text(),
                word(*verdict),
            ]
        };
        report.add(Block::Heading(format!("{}: expectations", checked.stem)));
        report.add(Block::Grid(TextTable {
            words: vec![0, 3],
            ..TextTable::new(
                ["metric", "expected", "found", "verdict"],
                unmet.into_iter().map(row),
            )
        }));
    }
}

fn moved_row(moved: &Moved) -> Vec<String> {
    let row = |name: String, [old, new]: [Reading; 2]| {
        vec![
            name,
            old.value(),
            new.value(),
            number::shift(difference(&old.estimate, &new.estimate), old.is_event),
        ]
    };
    let value = |metric: &Option<Metric>| {
        metric
            .as_ref()
            .map_or("none".to_owned(), |metric| Reading::from(metric).value())
    };
    match (&moved.before, &moved.after, moved.tail) {
        (_, _, Some((least, chances))) => row(
            format!("{}>={least}", moved.name),
            chances.map(Reading::chance),
        ),
        (Some(before), Some(after), _) => row(moved.name.clone(), [before.into(), after.into()]),
        (before, after, _) => vec![
            moved.name.clone(),
            value(before),
            value(after),
            if before.is_some() { "gone" } else { "new" }.to_owned(),
        ],
    }
}

fn advise(report: &mut Report, all: &[Checked], is_update: bool, command: &str) {
    let any = |test: &dyn Fn(&Expected) -> bool| {
        all.iter().flat_map(|checked| &checked.expected).any(test)
    };
    let kept = if is_update {
        " The baseline of a scenario that fails was left as it was."
    } else {
        ""
    };
    let (has_drifted, is_refused) = (
        !is_update && all.iter().any(Checked::has_drifted),
        any(&|it| it.verdict == Verdict::Fail),
    );
    let intent = "An expectation is your intent, and --update never waives it. \
                  Mend the game (simulate tune can find values), or edit the [[expect]].";
    let never = "Sampling cannot prove that something never happens, or always does. \
                 Allow a little, as in max = 0.0001, or use --exact.";
    let near = "A metric is too near the end of its range to settle. Widen the range, raise trials, or use --exact.";
    let steps = [
        is_refused.then(|| format!("{intent}{kept}")),
        has_drifted.then(|| {
            format!(
                "{} you meant what moved, accept it and commit the result: {command}",
                if is_refused { "Then, if" } else { "If" }
            )
        }),
        has_drifted.then(|| {
            "If not, undo the edits above. simulate compare shows all that one does.".to_owned()
        }),
        any(&|it| it.is_unprovable).then(|| never.to_owned()),
        any(&|it| it.verdict == Verdict::Inconclusive && !it.is_unprovable)
            .then(|| near.to_owned()),
    ];
    if steps.iter().any(Option::is_some) {
        report.add(Block::Heading("What to do next".to_owned()));
        steps
            .into_iter()
            .flatten()
            .for_each(|step| report.add(Block::Text(step)));
    }
}

fn summary_json(checked: &Checked, is_update: bool) -> Value {
    let edits = checked.edits.iter().map(
        |(edit, is_read)| json!({ "name": edit.name, "before": edit.before, "after": edit.after, "read": is_read }),
    );
    json!({
        "scenario": checked.stem,
        "verdict": checked.verdict(is_update),
        "method": checked.outcome.method.name(),
        "trials": checked.outcome.trials(),
        "seed": checked.outcome.method.seed(),
        "detectable": checked.drift.as_ref().map(|drift| drift.detectable),
        "edits": edits.collect::<Vec<_>>(),
    })
}

fn to_json(checked: &Checked, is_update: bool) -> Vec<Value> {
    let expected = checked.expected.iter().map(|Expected { expectation, metric, interval, verdict, .. }| {
        json!({
            "scenario": checked.stem, "metric": expectation.metric.to_string(), "verdict": verdict, "kind": "expect",
            "min": expectation.min, "max": expectation.max, "mean": metric.mean(), "low": interval.low, "high": interval.high,
        })
    });
    let drift = checked.drift.iter().filter(|_| !is_update).flat_map(|drift| &drift.metrics).map(|moved| {
        let [before, after] = [&moved.before, &moved.after].map(|metric| metric.as_ref().map(Metric::mean));
        let verdict = if moved.has_moved { Verdict::Fail } else { Verdict::Pass };
        json!({ "scenario": checked.stem, "metric": moved.name, "verdict": verdict, "kind": "drift", "before": before, "after": after })
    });
    expected.chain(drift).collect()
}
