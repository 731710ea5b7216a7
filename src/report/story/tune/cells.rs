//! A tuning that chose the cells and their values.

use super::{
    add_set_flags, all_targets, chart, extreme, method, range, real_targets, standing, tables,
};
use crate::report::csv::CsvTable;
use crate::report::{Block, Report, Shown};
use crate::source::names;
use crate::study::tune::{CellFindings, TargetStanding, TuneAnswer, TunedTarget};

pub fn add(report: &mut Report, answer: &TuneAnswer, found: &CellFindings) {
    report.finding = finding(answer);
    report.method = method(answer, &names::counted(found.tables_tried, "changed table"));
    report.sheets = vec![sheet(answer), tables::sheet(answer)];
    report.add(Block::Chart(chart::before_and_after(
        answer,
        report.finding.clone(),
    )));
    if !answer.is_reached {
        let conflicts = answer.conflicts();
        let lines = conflicts.iter().map(|conflict| in_words(answer, conflict));
        report.add_list("What stands in the way", lines.collect());
        report.add(Block::Text(advice(answer).to_owned()));
    }
    tables::add(report, answer, Shown::Everywhere);
    if answer.tables.is_empty() {
        return;
    }
    if found.taken_along > 0 {
        let cells = names::counted(found.taken_along, "cell");
        report.add(Block::Text(format!(
            "That includes {cells} that would otherwise be left out of order."
        )));
    }
    if !found.unordered.is_empty() {
        let tables = names::list(&found.unordered);
        report.add(Block::Text(format!(
            "The rules give {tables} no order, so none was kept."
        )));
    }
    if answer.scenarios.len() == 1 {
        let caution =
            "Only this fight was looked at. If others read these cells, tune them together.";
        report.add(Block::Text(caution.to_owned()));
    }
    let settings = answer
        .edits()
        .map(|(table, edit)| format!("{}={}", table.path(edit), edit.to));
    add_set_flags(report, settings);
}

fn finding(answer: &TuneAnswer) -> String {
    let all = all_targets(answer);
    let count = answer.edits().count();
    let cells = names::counted(count, "cell");
    let targets = real_targets(answer);
    let met = targets
        .iter()
        .filter(|it| it.after.standing == TargetStanding::Within)
        .count();
    let score = if targets.len() > 1 {
        format!(", and meets {met}")
    } else {
        String::new()
    };
    let tables = names::list(answer.tables.iter().map(|table| &table.after.name));
    if let Some(objective) = answer.objective.as_ref().filter(|_| answer.is_reached) {
        let best = format!("the {} {}", extreme(objective), objective.metric);
        let also = if targets.is_empty() {
            String::new()
        } else {
            format!(" to meet {all}")
        };
        return match count {
            0 => format!("The tables that you have give {best} that was found{also}."),
            _ => format!("Changing {cells} of {tables} gives {best} that was found{also}."),
        };
    }
    match (answer.is_reached, count) {
        (true, 0) => format!("Nothing needs to change: the tables already meet {all}."),
        (true, _) => format!("Changing {cells} of {tables} meets {all}."),
        (false, 0) => format!(
            "No table was found that meets {all}. The nearest is the one that you have{score}."
        ),
        (false, _) => {
            format!("No table was found that meets {all}. The nearest changes {cells}{score}.")
        }
    }
}

fn in_words(answer: &TuneAnswer, conflict: &[TunedTarget]) -> String {
    let named = |tuned: &TunedTarget| format!("{} ({})", answer.title_of(tuned), range(tuned));
    let names: Vec<String> = conflict.iter().map(named).collect();
    match &names[..] {
        [only] => format!("{only} is out of reach of these cells, even by itself."),
        _ => format!(
            "{} conflict: a table that suits one misses another.",
            names.join(" and ")
        ),
    }
}

fn advice(answer: &TuneAnswer) -> &'static str {
    let targets = real_targets(answer);
    let mut unmet = targets
        .iter()
        .filter(|it| it.after.standing != TargetStanding::Within);
    if unmet.all(|it| it.after.standing == TargetStanding::TooNearToTell) {
        "It may well meet them: run more trials to tell, with a larger --trials."
    } else {
        "Widen a target, or let more cells or another table vary."
    }
}

/// A row for each target of each scenario.
fn sheet(answer: &TuneAnswer) -> CsvTable {
    let rows = answer.targets();
    let intervals = || {
        rows.iter()
            .map(|row| row.after.metric.estimate().interval())
    };
    CsvTable::new("tune")
        .text(
            "metric",
            rows.iter().map(|row| row.target.metric.to_string()),
        )
        .decimal("mean", rows.iter().map(|row| row.after.metric.mean()))
        .decimal("low", intervals().map(|interval| interval.low))
        .decimal("high", intervals().map(|interval| interval.high))
        .text(
            "standing",
            rows.iter().map(|row| standing(row, row.after.standing)),
        )
        .text("scenario", rows.iter().map(|row| row.stem))
        .decimal(
            "before",
            rows.iter().map(|row| Some(row.before?.metric.mean())),
        )
}
