//! Which values give the balance that was asked for.

mod chart;

use super::method_of;
use crate::outcome::Metric;
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, number};
use crate::source::names;
use crate::study::Input;
use crate::study::tune::{Target, TargetStanding, TuneAnswer, TuneCandidate};

const MOST_ROWS: usize = 200;

/// A row of the CSV.
struct TuneRow<'a> {
    candidate: &'a TuneCandidate,
    target: &'a Target,
    metric: &'a Metric,
}

pub fn tune(answer: &TuneAnswer) -> Report {
    let readings = answer
        .results()
        .map(|(target, metric)| (target.metric.to_string(), Reading::from(&metric)));
    let mut report = Report {
        stem: "tune",
        title: format!("{}: tuning", answer.name),
        finding: finding(answer),
        method: method(answer),
        sheets: vec![sheet(answer)],
        readings: readings.collect(),
        inputs: vec![(answer.name.clone(), answer.inputs.clone())],
        ..Report::default()
    };
    report.add(Block::Grid(results(answer)));
    if answer.chosen.is_reached {
        report.add(Block::Text(format!("Try it with {}", set_flags(answer))));
    } else {
        let advice = "Widen the target or the values, or vary another input.";
        report.add(Block::Heading("The nearest on each side".to_owned()));
        report.add(Block::Grid(listing(answer, answer.near_misses())));
        report.add(Block::Text(advice.to_owned()));
    }
    report.add(Block::Chart(chart::chart(answer, report.finding.clone())));
    let heading = "Every candidate, from the smallest change up";
    let candidates = listing(answer, answer.candidates.iter().take(MOST_ROWS));
    report.add_to(Shown::OnPage, Block::Heading(heading.to_owned()));
    report.add_to(Shown::OnPage, Block::Grid(candidates));
    report
}

fn finding(answer: &TuneAnswer) -> String {
    let chosen = &answer.chosen;
    let values = answer.grid.written_settings(chosen.point).join(" and ");
    let results = answer
        .results()
        .map(|(target, metric)| format!("{} {}", target.metric, Reading::from(&metric).text()));
    let choice = format!("{values}, which gives {}", names::list(results));
    if chosen.is_reached {
        return format!("The smallest change that reaches the target is {choice}.");
    }
    let reaches = match chosen.outcome.trials() {
        Some(_) => "can be shown to reach",
        None => "reaches",
    };
    format!("None of these values {reaches} the target. The nearest is {choice}.")
}

fn method(answer: &TuneAnswer) -> String {
    let outcome = &answer.chosen.outcome;
    let candidates = names::counted(answer.candidates.len(), "candidate");
    let fresh = match outcome.trials() {
        Some(_) => " The result is from a run of its own.",
        None => "",
    };
    format!("{candidates} tried.{fresh} {}", method_of([outcome.method]))
}

fn results(answer: &TuneAnswer) -> TextTable {
    let rows = answer.results().map(|(target, metric)| {
        let reading = Reading::from(&metric);
        let range = number::range(target.low, target.high, reading.is_event);
        vec![target.metric.to_string(), range, reading.text()]
    });
    TextTable::new(["metric", "target", "found"], rows)
}

fn set_flags(answer: &TuneAnswer) -> String {
    let settings = answer.grid.settings(answer.chosen.point);
    let flags: Vec<String> = settings
        .iter()
        .map(|setting| format!("--set {}", names::for_a_shell(setting)))
        .collect();
    flags.join(" ")
}

fn standing(candidate: &TuneCandidate) -> &'static str {
    match candidate.standing {
        TargetStanding::Within => "within",
        TargetStanding::TooLow => "too low",
        TargetStanding::TooHigh => "too high",
        TargetStanding::TooNearToTell => "too near the edge to tell",
    }
}

fn listing<'a>(
    answer: &TuneAnswer,
    candidates: impl IntoIterator<Item = &'a TuneCandidate>,
) -> TextTable {
    let mut head: Vec<String> = answer.grid.inputs.iter().map(Input::label).collect();
    head.extend(answer.targets.iter().map(|it| it.metric.to_string()));
    let standing_column = head.len();
    head.push(String::new());
    let row = |candidate: &TuneCandidate| {
        let mut row = answer.written_values(candidate);
        row.extend(candidate.metrics.iter().map(|it| Reading::from(it).text()));
        row.push(standing(candidate).to_owned());
        row
    };
    TextTable {
        words: vec![standing_column],
        ..TextTable::new(head, candidates.into_iter().map(row))
    }
}

/// A row for each target of each candidate.
fn sheet(answer: &TuneAnswer) -> CsvTable {
    let mut rows = Vec::new();
    for candidate in &answer.candidates {
        for (target, metric) in answer.targets.iter().zip(&candidate.metrics) {
            rows.push(TuneRow {
                candidate,
                target,
                metric,
            });
        }
    }
    let mut sheet = CsvTable::new("tune");
    for (at, input) in answer.grid.inputs.iter().enumerate() {
        let value = |row: &TuneRow| &input.values[answer.grid.places(row.candidate.point)[at]];
        sheet = sheet.text(&input.label(), rows.iter().map(value));
    }
    let intervals = || rows.iter().map(|row| row.metric.estimate().interval());
    sheet
        .text(
            "metric",
            rows.iter().map(|row| row.target.metric.to_string()),
        )
        .decimal("mean", rows.iter().map(|row| row.metric.mean()))
        .decimal("low", intervals().map(|interval| interval.low))
        .decimal("high", intervals().map(|interval| interval.high))
        .text("standing", rows.iter().map(|row| standing(row.candidate)))
}
