//! What happens in a scenario.

use indexmap::IndexSet;

use super::colours::side_colours;
use super::course::CourseStory;
use super::line_up::{LineUpOf, introduce};
use super::owners::Owners;
use super::spread::{Spread, SpreadChart, range_label};
use super::targets::TargetStory;
use super::titles::{metric_title, side_title};
use super::{bar, ending_label, method_of, readings_of, tallies};
use crate::dice::Bounds;
use crate::outcome::{Forces, Metric, MetricKey, Outcome, SideId, to_json};
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, file_names, terminal};
use crate::source::names;
use crate::study::run::Run;

/// The most wins that fit on one screen.
const MOST_WINS: usize = 4;
const QUANTILES: [(&str, f64); 3] = [("p5", 0.05), ("median", 0.5), ("p95", 0.95)];

pub fn run(run: &Run) -> Report {
    let outcome = &run.outcome;
    let mut report = Report {
        stem: "report",
        title: outcome.name.clone(),
        finding: format!("{}. {}.", who_wins(run), how_long(outcome)),
        method: method_of([outcome.method]),
        sheets: vec![summary(outcome), distributions(outcome)],
        saved_json: Some(to_json(run)),
        readings: readings_of(outcome),
        inputs: vec![(outcome.name.clone(), run.inputs.clone())],
        ..Report::default()
    };
    let heading = |text: &str| Block::Heading(text.to_owned());
    report.add_to(Shown::InTerminal, Block::Grid(endings_grid(run)));
    report.add(Block::Chart(endings_chart(run)));
    super::encounters::add_to(&mut report, run);
    report.add_to(Shown::OnPage, heading("The mean in one fight"));
    let owners = Owners::of(outcome);
    owners.add_to_terminal(&mut report);
    owners.add_to_page(&mut report);
    let file = |chart: &str| file_names::beside_tallies(chart, &counts(&outcome.forces));
    let by_unit = [
        owners.tally_chart(&file("by_unit")),
        owners.ratio_chart(&file("ratios")),
    ];
    for chart in by_unit.into_iter().flatten() {
        report.add(Block::Chart(chart));
    }
    if let Some(unfolding) = &run.unfolding {
        add_targets(&mut report, &TargetStory { outcome, unfolding }, file);
    }
    report.add_to(Shown::OnPage, heading("The fight in time"));
    report.add(Block::Chart(rounds_chart(outcome)));
    if let Some(unfolding) = &run.unfolding {
        add_course(&mut report, &CourseStory { outcome, unfolding }, file);
    }
    for chart in tallies::charts(outcome, &owners.telling_totals()) {
        report.add(Block::Chart(chart));
    }
    report.add_to(Shown::OnPage, heading("Every metric that is not always 0"));
    report.add_to(Shown::OnPage, Block::Grid(full_grid(outcome)));
    introduce(&mut report, &run.inputs, LineUpOf::OnlyFight);
    report
}

/// The name of each tally and total.
pub(super) fn counts(forces: &Forces) -> Vec<&str> {
    let tallies = forces.tallies.iter().map(|tally| tally.name.as_str());
    tallies
        .chain(forces.totals.iter().map(|total| total.name.as_str()))
        .collect()
}

fn add_targets(report: &mut Report, story: &TargetStory, file: impl Fn(&str) -> String) {
    report.sheets.extend(story.sheet());
    for grid in &story.unfolding.targets {
        if let Some(chart) = story.chart(&file(&format!("against_{}", grid.tally)), grid) {
            report.add_to(Shown::OnPage, Block::Chart(chart));
        }
    }
}

fn add_course(report: &mut Report, story: &CourseStory, file: impl Fn(&str) -> String) {
    report.sheets.extend(story.sheets());
    let charts = [
        story.wins_chart(&file("by_round")),
        story.standing_chart(&file("standing_by_round")),
        story.length_chart(&file("rounds_by_winner")),
    ];
    for chart in charts.into_iter().flatten() {
        report.add(Block::Chart(chart));
    }
    if let Some(caveat) = story.caveat() {
        report.add(Block::Text(caveat));
    }
}

fn who_wins(run: &Run) -> String {
    let outcome = &run.outcome;
    let share = |metric: &Metric| Reading::from(metric).value();
    let draw = &outcome.metrics[&MetricKey::draw()];
    let undecided = &outcome.metrics[&MetricKey::undecided()];
    let endings = run.endings();
    let wins: Vec<(SideId, &Metric)> = endings
        .iter()
        .filter_map(|ending| Some((SideId::new(ending.winner?), ending.chance)))
        .collect();
    if wins.iter().all(|(_, chance)| chance.is_always_zero()) {
        if draw.mean() > undecided.mean() {
            return format!("No side won: {} of fights are drawn", share(draw));
        }
        return format!("No side won: {} of fights are undecided", share(undecided));
    }
    let [(first, most), (second, next), ..] = wins[..] else {
        return String::new();
    };
    let [first, second] = [first, second].map(|side| side_title(&outcome.forces, side));
    let mut text = format!(
        "{} of fights go to {first}, and {} to {second}",
        share(most),
        share(next)
    );
    for (chance, word) in [(draw, "drawn"), (undecided, "undecided")] {
        if chance.mean() > next.mean() {
            text += &format!(". {} are {word}", share(chance));
        }
    }
    text
}

fn how_long(outcome: &Outcome) -> String {
    let rounds = &outcome.metrics[&MetricKey::rounds()];
    let shortest = rounds.distribution.quantile(0.05);
    if rounds.distribution.is_constant() {
        return format!("Each lasts {}", names::counted(shortest as usize, "round"));
    }
    let mean = Reading::from(rounds).text();
    let usual = range_label(Bounds::new(shortest, rounds.distribution.quantile(0.95)));
    format!("A fight lasts {mean} rounds on average, and nine in ten last {usual}")
}

/// How the fight ends, and then each metric that was asked for.
fn endings_grid(run: &Run) -> TextTable {
    let row = |label: String, metric: &Metric| {
        let share = if metric.is_event { metric.mean() } else { 0.0 };
        vec![
            label,
            Reading::from(metric).text(),
            terminal::bar(share, 40),
        ]
    };
    let mut rows = Vec::new();
    let mut asked: IndexSet<&MetricKey> = run.outcome.asked.values().collect();
    for (at, ending) in run.endings().iter().enumerate() {
        if at < MOST_WINS || ending.winner.is_none() {
            asked.shift_remove(ending.key);
            rows.push(row(ending_label(ending.key), ending.chance));
        }
    }
    for key in asked {
        rows.push(row(key.to_string(), &run.outcome.metrics[key]));
    }
    TextTable::new([""; 0], rows).with_words_in([0, 2])
}

fn endings_chart(run: &Run) -> Chart {
    let forces = &run.outcome.forces;
    let colours = side_colours(forces);
    let bars = run.endings().into_iter().map(|ending| {
        let colour = ending.winner.map_or(Colour::GREY, |side| colours[side]);
        bar(
            metric_title(forces, ending.key),
            ending.chance.into(),
            colour,
        )
    });
    let plot = Plot::Bars(Bars {
        axis: ChartAxis::of_readings("Share of fights", [1.0], true),
        bars: bars.collect(),
    });
    let title = format!("{}: who wins", run.outcome.name);
    let mut chart = Chart::new("outcomes", title, vec![plot.into()]);
    let meanings = [
        (
            MetricKey::draw(),
            "In a draw nobody is left standing, or two sides win at once.",
        ),
        (
            MetricKey::undecided(),
            "An undecided fight reached the limit of rounds.",
        ),
    ];
    let that_come_about = meanings
        .iter()
        .filter(|(ending, _)| !run.outcome.metrics[ending].is_always_zero());
    let notes: Vec<&str> = that_come_about.map(|(_, meaning)| *meaning).collect();
    chart.note = notes.join(" ");
    chart
}

fn rounds_chart(outcome: &Outcome) -> Chart {
    let chart = SpreadChart {
        file: "rounds".to_owned(),
        title: format!("{}: how long it lasts", outcome.name),
        what: "rounds played".to_owned(),
        spreads: vec![Spread {
            label: "all fights".to_owned(),
            metric: &outcome.metrics[&MetricKey::rounds()],
            colour: Colour::QUIET,
        }],
    };
    chart.draw()
}

fn full_grid(outcome: &Outcome) -> TextTable {
    let says_nothing =
        |key, metric: &Metric| metric.is_always_zero() || outcome.is_total_of_one_tally(key);
    let mut rows = Vec::new();
    for (key, metric) in &outcome.metrics {
        let quantiles = if metric.is_event || metric.ratio.is_some() {
            QUANTILES.map(|_| String::new())
        } else if says_nothing(key, metric) && !outcome.asked.values().any(|it| it == key) {
            continue;
        } else {
            QUANTILES.map(|(_, share)| metric.distribution.quantile(share).to_string())
        };
        let mut row = vec![key.to_string(), Reading::from(metric).text()];
        row.extend(quantiles);
        rows.push(row);
    }
    TextTable::new(["metric", "mean", "5%", "median", "95%"], rows)
}

/// A ratio of means has no distribution, so it leaves the columns about that blank.
fn summary(outcome: &Outcome) -> CsvTable {
    let metrics = || outcome.metrics.values();
    let spreads = || metrics().map(|metric| metric.ratio.is_none().then_some(&metric.distribution));
    let mut sheet = CsvTable::new("summary")
        .text("metric", outcome.metrics.keys())
        .decimal("mean", metrics().map(Metric::mean))
        .decimal("low", metrics().map(|metric| metric.interval().0))
        .decimal("high", metrics().map(|metric| metric.interval().1))
        .decimal("sd", spreads().map(|it| Some(it?.variance().sqrt())))
        .whole("min", spreads().map(|it| Some(it?.min())));
    for (name, share) in QUANTILES {
        sheet = sheet.whole(name, spreads().map(|it| Some(it?.quantile(share))));
    }
    sheet.whole("max", spreads().map(|it| Some(it?.max())))
}

/// A row for each value of each metric.
fn distributions(outcome: &Outcome) -> CsvTable {
    let metrics = || outcome.metrics.values();
    let points = || metrics().flat_map(Metric::distribution);
    let keys = outcome
        .metrics
        .iter()
        .flat_map(|(key, metric)| std::iter::repeat_n(key, metric.distribution().len()));
    CsvTable::new("distributions")
        .text("metric", keys)
        .whole("value", points().map(|(value, _)| *value))
        .decimal("probability", points().map(|(_, chance)| *chance))
        .decimal(
            "at_least",
            metrics().flat_map(|metric| metric.distribution.at_least()),
        )
}
