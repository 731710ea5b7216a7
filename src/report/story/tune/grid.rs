//! A tuning among values that were given by hand.

use super::{add_set_flags, all_targets, chart, extreme, method, real_targets, standing, tables};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::source::names;
use crate::study::Input;
use crate::study::tune::{GridFindings, TargetResult, TuneAnswer, TuneCandidate, TunedTarget};

const MOST_ROWS: usize = 200;
const MOST_TOO_NEAR: usize = 12;
/// The finding gives the results of so many targets.
const MOST_IN_A_SENTENCE: usize = 3;

/// A row of the CSV.
struct TuneRow<'a> {
    candidate: &'a TuneCandidate,
    tuned: &'a TunedTarget<'a>,
    result: &'a TargetResult,
}

pub fn add(report: &mut Report, answer: &TuneAnswer, found: &GridFindings) {
    report.finding = finding(answer, found);
    report.method = method(answer, &names::counted(found.candidates.len(), "candidate"));
    report.sheets = vec![sheet(answer, found)];
    if answer.is_reached {
        add_set_flags(report, found.grid.settings(found.chosen));
    } else {
        let advice = "Widen the target or the values, or vary another input.";
        report.add(Block::Heading("The nearest on each side".to_owned()));
        report.add(Block::Grid(listing(answer, found, answer.near_misses())));
        report.add(Block::Text(advice.to_owned()));
    }
    add_too_near(report, answer, found);
    report.add(Block::Chart(chart::candidates(
        answer,
        found,
        &report.finding,
    )));
    if !answer.tables.is_empty() {
        report.sheets.push(tables::sheet(answer));
        tables::add(report, answer, Shown::OnPage);
    }
    let heading = format!(
        "The candidates, from the smallest change up{}",
        first_of(MOST_ROWS, found.candidates.len())
    );
    let candidates = listing(answer, found, found.candidates.iter().take(MOST_ROWS));
    report.add_to(Shown::OnPage, Block::Heading(heading));
    report.add_to(Shown::OnPage, Block::Grid(candidates));
}

fn add_too_near(report: &mut Report, answer: &TuneAnswer, found: &GridFindings) {
    let too_near = found.too_near();
    if too_near.is_empty() {
        return;
    }
    let heading = format!(
        "Too near to call{}",
        first_of(MOST_TOO_NEAR, too_near.len())
    );
    let advice =
        "Any of these might do as well or better. Run more trials to tell, with a larger --trials.";
    report.add(Block::Heading(heading));
    report.add(Block::Grid(listing(
        answer,
        found,
        too_near.into_iter().take(MOST_TOO_NEAR),
    )));
    report.add(Block::Text(advice.to_owned()));
}

fn first_of(shown: usize, all: usize) -> String {
    if all <= shown {
        return String::new();
    }
    format!(
        " (the first {shown} of {}; tune.csv has all)",
        names::grouped(all as u64)
    )
}

fn finding(answer: &TuneAnswer, found: &GridFindings) -> String {
    let mut choice = found.grid.written_settings(found.chosen).join(" and ");
    let targets = answer.targets();
    if targets.len() <= MOST_IN_A_SENTENCE {
        let result = |it: &TunedTarget| {
            format!(
                "{} {}",
                answer.title_of(it),
                Reading::from(&it.after.metric).text()
            )
        };
        choice += &format!(", which gives {}", names::list(targets.iter().map(result)));
    }
    let all = all_targets(answer);
    if !answer.is_reached {
        let is_sampled = answer
            .scenarios
            .iter()
            .any(|it| it.outcome.trials().is_some());
        let reaches = if is_sampled {
            "can be shown to reach"
        } else {
            "reaches"
        };
        return format!("None of these values {reaches} {all}. The nearest is {choice}.");
    }
    let Some(objective) = &answer.objective else {
        return format!("The smallest change that reaches {all} is {choice}.");
    };
    let extreme = extreme(objective);
    let within = if real_targets(answer).is_empty() {
        String::new()
    } else {
        format!(" that reaches {all}")
    };
    format!(
        "The choice with the {extreme} {}{within} is {choice}.",
        objective.metric
    )
}

/// Each target has a column, and one beside it for its verdict.
fn listing<'a>(
    answer: &TuneAnswer,
    found: &GridFindings,
    candidates: impl IntoIterator<Item = &'a TuneCandidate>,
) -> TextTable {
    let targets = answer.targets();
    let mut head: Vec<String> = found.grid.inputs.iter().map(Input::label).collect();
    let mut verdict_columns = Vec::new();
    for tuned in &targets {
        verdict_columns.push(head.len() + 1);
        head.extend([answer.title_of(tuned), String::new()]);
    }
    let row = |candidate: &TuneCandidate| {
        let mut row = found.written_values(candidate);
        for (tuned, result) in targets.iter().zip(&candidate.results) {
            row.push(Reading::from(&result.metric).text());
            row.push(standing(tuned, result.standing).to_owned());
        }
        row
    };
    TextTable::new(head, candidates.into_iter().map(row)).with_words_in(verdict_columns)
}

/// A row for each target of each candidate.
fn sheet(answer: &TuneAnswer, found: &GridFindings) -> CsvTable {
    let targets = answer.targets();
    let mut rows = Vec::new();
    for candidate in &found.candidates {
        for (tuned, result) in targets.iter().zip(&candidate.results) {
            rows.push(TuneRow {
                candidate,
                tuned,
                result,
            });
        }
    }
    let mut sheet = CsvTable::new("tune");
    for (at, input) in found.grid.inputs.iter().enumerate() {
        let value = |row: &TuneRow| &input.values[found.grid.places(row.candidate.point)[at]];
        sheet = sheet.text(&input.label(), rows.iter().map(value));
    }
    let intervals = || {
        rows.iter()
            .map(|row| row.result.metric.estimate().interval())
    };
    sheet
        .text(
            "metric",
            rows.iter().map(|row| row.tuned.target.metric.to_string()),
        )
        .decimal("mean", rows.iter().map(|row| row.result.metric.mean()))
        .decimal("low", intervals().map(|interval| interval.low))
        .decimal("high", intervals().map(|interval| interval.high))
        .text(
            "standing",
            rows.iter()
                .map(|row| standing(row.tuned, row.result.standing)),
        )
        .text("scenario", rows.iter().map(|row| row.tuned.stem))
}
