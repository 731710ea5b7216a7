//! Where a run of encounters goes wrong.

use super::bar;
use crate::outcome::Metric;
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::source::names;
use crate::study::encounters::EncounterResult;

pub fn add_to(report: &mut Report, results: &[EncounterResult]) {
    let Some(last) = results.last() else {
        return;
    };
    report.finding += &hardest(results);
    report.add_to(Shown::OnPage, Block::Heading("Each encounter".to_owned()));
    report.add(Block::Grid(grid(results)));
    let key = "Reached and won are shares of all trials. The columns after rounds are what is left after a win.";
    report.add(Block::Text(key.to_owned()));
    report.add(Block::Chart(chart(&report.title, results, last)));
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

/// Each mean of an encounter, with its name.
fn means(result: &EncounterResult) -> Vec<(&str, Option<&Metric>)> {
    let mut means = vec![
        ("rounds", result.rounds.as_ref()),
        ("standing", result.standing.as_ref()),
    ];
    means.extend(
        result
            .left
            .iter()
            .map(|(name, mean)| (name.as_str(), mean.as_ref())),
    );
    means
}

fn grid(results: &[EncounterResult]) -> TextTable {
    let mut head = ["encounter", "reached", "won"].map(String::from).to_vec();
    head.extend(
        means(&results[0])
            .iter()
            .map(|(name, _)| name.replace('_', " ")),
    );
    let row = |result: &EncounterResult| {
        let mut cells = vec![names::shortened(&result.name, 28)];
        cells.extend([&result.reached, &result.won].map(|chance| Reading::from(chance).value()));
        for (_, mean) in means(result) {
            cells.push(mean.map_or("-".to_owned(), |mean| Reading::from(mean).value()));
        }
        cells
    };
    TextTable::new(head, results.iter().map(row))
}

fn chart(title: &str, results: &[EncounterResult], last: &EncounterResult) -> Chart {
    let mut bars = Vec::new();
    for (number, result) in (1..).zip(results) {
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
        "encounters",
        format!("{title}: how far they get"),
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
