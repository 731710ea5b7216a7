//! Which values give the balance that was asked for.

mod cells;
mod chart;
mod grid;
mod tables;

use super::line_up::{LineUpOf, introduce_if_alone};
use super::method_of;
use crate::report::{Block, Reading, Report, TextTable, number};
use crate::source::names;
use crate::study::tune::{
    Direction, Objective, SearchFindings, TargetStanding, TuneAnswer, TunedTarget,
};

pub fn tune(answer: &TuneAnswer) -> Report {
    let targets = answer.targets();
    let reading = |it: &TunedTarget| (answer.title_of(it), Reading::from(&it.after.metric));
    let mut report = Report {
        stem: "tune",
        title: format!("{}: tuning", answer.name),
        readings: targets.iter().map(reading).collect(),
        inputs: answer.inputs.clone(),
        ..Report::default()
    };
    report.add(Block::Grid(results(answer)));
    match &answer.search {
        SearchFindings::Grid(found) => grid::add(&mut report, answer, found),
        SearchFindings::Cells(found) => cells::add(&mut report, answer, found),
    }
    introduce_if_alone(&mut report, &answer.inputs, LineUpOf::AsItStands);
    report
}

/// `tried` is such as `12 candidates`.
fn method(answer: &TuneAnswer, tried: &str) -> String {
    let methods = || answer.scenarios.iter().map(|it| it.outcome.method);
    let fresh = if methods().any(|method| method.trials().is_some()) {
        " The result is from a run of its own."
    } else {
        ""
    };
    format!("{tried} tried.{fresh} {}", method_of(methods()))
}

/// Each target of each scenario, before and after.
fn results(answer: &TuneAnswer) -> TextTable {
    let skipped = usize::from(answer.scenarios.len() == 1);
    let row = |tuned: &TunedTarget| {
        let before = tuned
            .before
            .map(|before| Reading::from(&before.metric).text());
        let row = [
            tuned.stem.to_owned(),
            tuned.target.metric.to_string(),
            range(tuned),
            before.unwrap_or_else(|| "-".to_owned()),
            Reading::from(&tuned.after.metric).text(),
            standing(tuned, tuned.after.standing).to_owned(),
        ];
        row[skipped..].to_vec()
    };
    let head = ["scenario", "metric", "target", "before", "after", ""];
    let table = TextTable::new(&head[skipped..], answer.targets().iter().map(row));
    table.with_words_in([0, 1 - skipped, 5 - skipped])
}

fn range(tuned: &TunedTarget) -> String {
    if !tuned.target.has_range() {
        return "none".to_owned();
    }
    number::range(
        tuned.target.low,
        tuned.target.high,
        tuned.after.metric.is_event,
    )
}

fn standing(tuned: &TunedTarget, standing: TargetStanding) -> &'static str {
    match standing {
        _ if !tuned.target.has_range() => "",
        TargetStanding::Within => "within",
        TargetStanding::TooLow => "too low",
        TargetStanding::TooHigh => "too high",
        TargetStanding::TooNearToTell => "too near the edge to tell",
        TargetStanding::NoValue => "has no value",
    }
}

fn extreme(objective: &Objective) -> &'static str {
    match objective.direction {
        Direction::Maximise => "highest",
        Direction::Minimise => "lowest",
    }
}

/// Those that have a range.
fn real_targets(answer: &TuneAnswer) -> Vec<TunedTarget<'_>> {
    let mut targets = answer.targets();
    targets.retain(|tuned| tuned.target.has_range());
    targets
}

/// `the target`, `both targets` or `all 5 targets`.
fn all_targets(answer: &TuneAnswer) -> String {
    match real_targets(answer).len() {
        1 => "the target".to_owned(),
        2 => "both targets".to_owned(),
        count => format!("all {count} targets"),
    }
}

fn add_set_flags(report: &mut Report, settings: impl IntoIterator<Item = String>) {
    let flag = |setting: String| format!("--set {}", names::for_a_shell(&setting));
    let flags: Vec<String> = settings.into_iter().map(flag).collect();
    report.add(Block::Typed(format!("Try it with {}", flags.join(" "))));
}
