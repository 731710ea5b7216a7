//! How metrics vary: lines or bars for one input, a heat map for two, and small multiples for more.

mod maps;
mod marks;
mod one_input;

use super::line_up::{LineUpOf, introduce};
use super::lines::{AxisRoles, GridForm, LineFamily};
use super::method_of;
use super::titles::{metric_subject, metric_title};
use crate::dice::Bounds;
use crate::outcome::MetricKey;
use crate::report::chart::{ChartAxis, Colour, Curve, Plot, Point};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::source::names;
use crate::study::sweep::SweepAnswer;
use crate::study::{Grid, Input};
use crate::table::{Axis, Frame};

const MOST_MULTIPLES: usize = 12;
const MOST_ROWS_IN_TERMINAL: usize = 25;
const MOST_ROWS_ON_PAGE: usize = 500;
/// Means that are closer than this differ only by rounding.
const ROUNDING: f64 = 1e-12;

pub fn sweep(sweep: &SweepAnswer, form: GridForm) -> Report {
    let mut report = Report {
        stem: "sweep",
        title: format!("{}: varying {}", sweep.name, varied(sweep)),
        finding: finding(sweep),
        method: method_of(sweep.points.iter().map(|point| point.method)),
        sheets: vec![sheet(sweep)],
        readings: readings(sweep),
        inputs: vec![(sweep.name.clone(), sweep.inputs.clone())],
        ..Report::default()
    };
    match &sweep.grid.inputs[..] {
        [] => {}
        [input] => add_one_input(&mut report, sweep, input),
        _ if form == GridForm::Lines => add_families(&mut report, sweep),
        [_, across, ..] => add_heat_maps(&mut report, sweep, across),
    }
    introduce(&mut report, &sweep.inputs, LineUpOf::AsItStands);
    report
}

/// Such as `patrol's count and sniper's state`.
fn varied(sweep: &SweepAnswer) -> String {
    let titles: Vec<String> = sweep.grid.inputs.iter().map(Input::title).collect();
    titles.join(" and ")
}

fn chart_title(sweep: &SweepAnswer, metric: &MetricKey) -> String {
    let metric = metric_title(&sweep.forces, metric);
    format!("{}: {metric}, by {}", sweep.name, varied(sweep))
}

fn add_one_input(report: &mut Report, sweep: &SweepAnswer, input: &Input) {
    report.add(Block::Chart(one_input::chart(sweep, input)));
    // What lies between two numbers can be guessed, but not what lies between two labels.
    let most_in_terminal = match input.numbers() {
        Some(_) => MOST_ROWS_IN_TERMINAL,
        None => MOST_ROWS_ON_PAGE,
    };
    for (shown, most) in [
        (Shown::InTerminal, most_in_terminal),
        (Shown::OnPage, MOST_ROWS_ON_PAGE),
    ] {
        report.add_to(shown, Block::Grid(listing(sweep, input, most)));
        if sweep.grid.size > most {
            let note = format!("sweep.csv has all {} points.", sweep.grid.size);
            report.add_to(shown, Block::Text(note));
        }
    }
}

fn add_heat_maps(report: &mut Report, sweep: &SweepAnswer, across: &Input) {
    for (at, metric) in sweep.metrics.iter().enumerate() {
        let heading = format!("{metric}, with {} across", across.title());
        let file = file_of_metric(at);
        report.add_to(Shown::InTerminal, Block::Heading(heading));
        report.add(Block::Chart(maps::chart(&file, sweep, metric)));
    }
    if maps::marked_point(sweep).is_some() {
        let note = "The scenario as it stands is between brackets.";
        report.add_to(Shown::InTerminal, Block::Text(note.to_owned()));
    }
}

fn add_families(report: &mut Report, sweep: &SweepAnswer) {
    let frame = Frame::standard(sweep.grid.inputs.iter().map(map_axis).collect());
    for (at, metric) in sweep.metrics.iter().enumerate() {
        let points = 0..sweep.grid.size;
        let readings: Vec<_> = points.map(|point| reading(sweep, point, metric)).collect();
        let family = LineFamily {
            file: &file_of_metric(at),
            title: chart_title(sweep, metric),
            what: axis_title(sweep, metric),
            frame: &frame,
            readings,
            roles: AxisRoles::chosen_for(&frame),
        };
        report.add_to(Shown::InTerminal, Block::Heading(metric.to_string()));
        let mut chart = family.chart();
        for panel in &mut chart.panels {
            if let Plot::Graph(plot) = &mut panel.plot {
                marks::add_to_lines(plot, sweep, family.roles.across, &[metric]);
            }
        }
        chart.legend.extend(marks::expected_key(sweep, metric));
        report.add(Block::Chart(chart));
        family.add_tables_to(report);
    }
}

fn is_chance(sweep: &SweepAnswer, metric: &MetricKey) -> bool {
    let values = sweep.values_of(metric);
    values.iter().any(|value| value.metric.is_event)
}

fn axis_title(sweep: &SweepAnswer, metric: &MetricKey) -> String {
    let title = metric_title(&sweep.forces, metric);
    if metric.is_win() {
        format!("Chance that {title}")
    } else if is_chance(sweep, metric) {
        format!("Chance: {title}")
    } else {
        format!("Mean: {title}")
    }
}

fn file_of_metric(at: usize) -> String {
    match at {
        0 => "sweep".to_owned(),
        _ => format!("sweep_{}", at + 1),
    }
}

fn reading(sweep: &SweepAnswer, point: usize, metric: &MetricKey) -> Option<Reading> {
    sweep.points[point].metrics.get(metric).map(Reading::from)
}

fn readings(sweep: &SweepAnswer) -> Vec<(String, Reading)> {
    let mut readings = Vec::new();
    for point in 0..sweep.grid.size {
        for metric in &sweep.metrics {
            if let Some(reading) = reading(sweep, point, metric) {
                readings.push((
                    format!("{metric} at {}", place(&sweep.grid, point)),
                    reading,
                ));
            }
        }
    }
    readings
}

fn place(grid: &Grid, point: usize) -> String {
    grid.written_settings(point).join(" and ")
}

/// What each input is at a point, as in `patrol's weapon: machine gun`.
fn values_in_words(grid: &Grid, point: usize) -> Vec<String> {
    let words = |(input, place): (&Input, usize)| {
        format!(
            "{}: {}",
            input.title(),
            names::spaced(&input.written[place])
        )
    };
    grid.inputs
        .iter()
        .zip(grid.places(point))
        .map(words)
        .collect()
}

fn finding(sweep: &SweepAnswer) -> String {
    let metric = &sweep.metrics[0];
    let Some(extremes) = sweep.extremes(metric) else {
        return format!("No point has {metric}.");
    };
    let subject = metric_subject(&sweep.forces, metric);
    if extremes.spread() < ROUNDING {
        let value = Reading::from(extremes.least.metric).text();
        return format!("{subject} is {value} at every point.");
    }
    let [least, greatest] = [extremes.least, extremes.greatest].map(|end| {
        let value = Reading::from(end.metric).value();
        format!(
            "{value} ({})",
            values_in_words(&sweep.grid, end.point).join(", ")
        )
    });
    let mut finding = format!("{subject} runs from {least} to {greatest}.");
    let present = sweep.present_point();
    let now = present.and_then(|point| reading(sweep, point, metric));
    if let Some(now) = now.filter(|now| now.is_defined()) {
        finding += &format!(" It is {} as the scenario stands.", now.value());
    }
    finding
}

/// Evenly chosen points, and always the last.
fn listing(sweep: &SweepAnswer, input: &Input, most: usize) -> TextTable {
    let row = |point: usize| {
        let mut cells = vec![input.written[point].clone()];
        for metric in &sweep.metrics {
            cells.push(reading(sweep, point, metric).map_or(String::new(), Reading::text));
        }
        cells
    };
    let size = sweep.grid.size;
    let points = (0..size).filter(|point| point % size.div_ceil(most) == 0 || point + 1 == size);
    let mut head = vec![input.label()];
    head.extend(sweep.metrics.iter().map(MetricKey::to_string));
    TextTable::new(head, points.map(row))
}

/// An input as an axis, and where each of its values stands on it.
pub(super) fn axis_of(input: &Input) -> (ChartAxis, Vec<f64>) {
    let title = input.title();
    if let Some(numbers) = input.numbers()
        && let Some(bounds) = Bounds::of(numbers.iter().copied())
    {
        let margin = (bounds.size() as f64 / 40.0).max(0.3);
        let axis = ChartAxis::of_numbers(&title, (bounds.low, bounds.high), margin);
        return (
            axis,
            numbers.into_iter().map(|number| number as f64).collect(),
        );
    }
    let axis = ChartAxis::of_labels(&title, &map_axis(input).written);
    (axis, (0..input.values.len()).map(|at| at as f64).collect())
}

/// A curve through some readings, each with its place on the axis and the words for that place.
pub(super) fn curve(
    metric: &str,
    readings: impl Iterator<Item = (f64, String, Reading)>,
    colour: Colour,
) -> Curve {
    const MOST_POINTS: usize = 500;
    let point = |(x, place, reading): (f64, String, Reading)| Point {
        x,
        y: reading.estimate.mean,
        interval: reading.estimate.interval(),
        tip: format!("{metric} with {place}: {}", reading.text()),
    };
    let mut points: Vec<Point> = readings.map(point).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let every = points.len().div_ceil(MOST_POINTS).max(1);
    Curve {
        colour,
        points: points.into_iter().step_by(every).collect(),
    }
}

pub(super) fn map_axis(input: &Input) -> Axis {
    Axis {
        name: input.title(),
        labels: input.values.clone(),
        written: input.written.iter().map(|it| names::spaced(it)).collect(),
        bands: None,
    }
}

/// A row for each metric at each point.
fn sheet(sweep: &SweepAnswer) -> CsvTable {
    let metrics = || sweep.points.iter().flat_map(|point| point.metrics.values());
    let keys = sweep.points.iter().flat_map(|point| point.metrics.keys());
    let point_of_each_row = || {
        let points = sweep.points.iter().enumerate();
        points.flat_map(|(at, point)| std::iter::repeat_n(at, point.metrics.len()))
    };
    let mut sheet = CsvTable::new("sweep");
    for (number, input) in sweep.grid.inputs.iter().enumerate() {
        let values =
            point_of_each_row().map(|point| &input.values[sweep.grid.places(point)[number]]);
        sheet = sheet.text(&input.label(), values);
    }
    let methods = point_of_each_row().map(|point| sweep.points[point].method.name());
    sheet
        .text("metric", keys)
        .decimal("mean", metrics().map(|metric| metric.mean()))
        .decimal("low", metrics().map(|metric| metric.interval().0))
        .decimal("high", metrics().map(|metric| metric.interval().1))
        .text("method", methods)
}
