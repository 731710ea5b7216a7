//! Where a run of encounters goes wrong.

use std::iter::once;

use super::bar;
use super::run::counts;
use crate::outcome::Metric;
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, file_names};
use crate::source::names;
use crate::study::encounters::{EncounterResult, Left};
use crate::study::run::Run;

pub fn add_to(report: &mut Report, run: &Run) {
    let results = &run.encounters[..];
    let Some(last) = results.last() else {
        return;
    };
    report.finding += &hardest(results);
    report.add_to(Shown::OnPage, Block::Heading("Each encounter".to_owned()));
    report.add(Block::Grid(grid(results)));
    let key = "Reached and won are shares of all trials. The columns after rounds are what is left after a win.";
    report.add(Block::Text(key.to_owned()));
    report.add(Block::Chart(chart(run, last)));
    report.sheets.push(sheet(results));
}

fn hardest(results: &[EncounterResult]) -> String {
    let by_losses =
        |a: &&EncounterResult, b: &&EncounterResult| a.not_won.mean().total_cmp(&b.not_won.mean());
    match results.iter().max_by(by_losses) {
        Some(worst) if results.len() > 1 && !worst.not_won.is_always_zero() => {
            let share = Reading::from(&worst.not_won).value();
            format!(
                " It goes wrong most often at “{}”, in {share} of trials.",
                worst.name
            )
        }
        _ => String::new(),
    }
}

/// The figures that stand, and then each resource.
fn what_is_left(result: &EncounterResult) -> impl Iterator<Item = (&str, &Left)> {
    let resources = result.left.iter().map(|(name, left)| (name.as_str(), left));
    once(("standing", &result.standing)).chain(resources)
}

/// Each mean of an encounter, with its name.
fn means(result: &EncounterResult) -> impl Iterator<Item = (&str, Option<&Metric>)> {
    let left = what_is_left(result).map(|(name, left)| (name, left.after_a_win.as_ref()));
    once(("rounds", result.rounds.as_ref())).chain(left)
}

fn grid(results: &[EncounterResult]) -> TextTable {
    let mut head = ["encounter", "reached", "won"].map(String::from).to_vec();
    head.extend(means(&results[0]).map(|(name, _)| name.replace('_', " ")));
    let mut start = ["at the start", "", "", ""].map(String::from).to_vec();
    start.extend(what_is_left(&results[0]).map(|(_, left)| left.at_start.to_string()));
    let row = |result: &EncounterResult| {
        let mut cells = vec![names::shortened(&result.name, 28)];
        cells.extend([&result.reached, &result.won].map(|chance| Reading::from(chance).value()));
        cells.extend(means(result).map(|(_, mean)| mean_text(mean)));
        cells
    };
    TextTable::new(head, once(start).chain(results.iter().map(row)))
}

fn mean_text(mean: Option<&Metric>) -> String {
    match mean {
        None => "–".to_owned(),
        Some(mean) if mean.is_always_zero() => "0".to_owned(),
        Some(mean) => Reading::from(mean).value(),
    }
}

fn chart(run: &Run, last: &EncounterResult) -> Chart {
    let mut bars = Vec::new();
    for (number, result) in (1..).zip(&run.encounters) {
        let label = format!("stopped at {number}: {}", result.name);
        bars.push(bar(label, (&result.not_won).into(), Colour::GREY));
    }
    bars.push(bar(
        "won them all".to_owned(),
        (&last.won).into(),
        Colour::QUIET,
    ));
    let plot = Plot::Bars(Bars {
        axis: ChartAxis::of_readings("Share of trials", [1.0], true),
        bars,
    });
    let mut chart = Chart::new(
        &file_names::beside_tallies(file_names::OF_ENCOUNTERS, &counts(&run.outcome.forces)),
        format!("{}: how far they get", run.outcome.name),
        vec![plot.into()],
    );
    chart.note =
        "A trial stops at the first encounter that is lost, drawn or undecided.".to_owned();
    chart
}

/// A row for each chance and each mean of each encounter.
fn sheet(results: &[EncounterResult]) -> CsvTable {
    let mut rows = Vec::new();
    for (number, result) in (1..).zip(results) {
        let chances = [
            ("reached", Some(&result.reached)),
            ("won", Some(&result.won)),
        ];
        for (what, metric) in chances.into_iter().chain(means(result)) {
            rows.push(Row {
                number,
                name: &result.name,
                what,
                metric,
            });
        }
    }
    let intervals = || rows.iter().map(|row| row.metric.map(Metric::interval));
    CsvTable::new("encounters")
        .whole("encounter", rows.iter().map(|row| row.number))
        .text("name", rows.iter().map(|row| row.name))
        .text("metric", rows.iter().map(|row| row.what))
        .decimal("mean", rows.iter().map(|row| row.metric.map(Metric::mean)))
        .decimal("low", intervals().map(|ends| ends.map(|(low, _)| low)))
        .decimal("high", intervals().map(|ends| ends.map(|(_, high)| high)))
}

struct Row<'a> {
    number: i64,
    name: &'a str,
    what: &'a str,
    metric: Option<&'a Metric>,
}
