//! How metrics vary: lines for one input, a heat map for two, and small multiples for more.

use super::lines::{AxisRoles, GridForm, LineFamily};
use super::{method_of, shade_key};
use crate::dice::Bounds;
use crate::outcome::MetricKey;
use crate::report::chart::{
    Chart, ChartAxis, Colour, Curve, CurvePlot, Heat, Panel, Patch, Plot, Point,
};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::source::names;
use crate::study::sweep::{Extremes, MetricAtPoint, SweepAnswer};
use crate::study::{Grid, Input};
use crate::table::{Axis, Frame};

const MOST_MULTIPLES: usize = 12;
const MOST_ROWS_IN_TERMINAL: usize = 25;
const MOST_ROWS_ON_PAGE: usize = 500;
/// Means that are closer than this differ only by rounding.
const ROUNDING: f64 = 1e-12;

pub fn sweep(sweep: &SweepAnswer, form: GridForm) -> Report {
    let labels = names::list(sweep.grid.inputs.iter().map(Input::label));
    let mut report = Report {
        stem: "sweep",
        title: format!("{}: varying {labels}", sweep.name),
        finding: finding(sweep),
        method: method_of(sweep.points.iter().map(|point| point.method)),
        sheets: vec![sheet(sweep)],
        readings: readings(sweep),
        inputs: vec![(sweep.name.clone(), sweep.inputs.clone())],
        ..Report::default()
    };
    match &sweep.grid.inputs[..] {
        [] => {}
        [input] => add_lines(&mut report, sweep, input),
        _ if form == GridForm::Lines => add_families(&mut report, sweep),
        [_, across, ..] => add_heat_maps(&mut report, sweep, across),
    }
    report
}

fn add_lines(report: &mut Report, sweep: &SweepAnswer, input: &Input) {
    report.add(Block::Chart(lines(sweep, input)));
    for (shown, most) in [
        (Shown::InTerminal, MOST_ROWS_IN_TERMINAL),
        (Shown::OnPage, MOST_ROWS_ON_PAGE),
    ] {
        report.add_to(shown, Block::Grid(listing(sweep, input, most)));
    }
    if sweep.grid.size > MOST_ROWS_IN_TERMINAL {
        let note = format!("sweep.csv has all {} points.", sweep.grid.size);
        report.add_to(Shown::InTerminal, Block::Text(note));
    }
}

fn add_heat_maps(report: &mut Report, sweep: &SweepAnswer, across: &Input) {
    for (at, metric) in sweep.metrics.iter().enumerate() {
        let heading = format!("{metric}, with {} across", across.label());
        let file = file_of_metric(at);
        report.add_to(Shown::InTerminal, Block::Heading(heading));
        report.add(Block::Chart(heat_maps(&file, sweep, metric)));
    }
}

fn add_families(report: &mut Report, sweep: &SweepAnswer) {
    let frame = Frame::standard(sweep.grid.inputs.iter().map(map_axis).collect());
    for (at, metric) in sweep.metrics.iter().enumerate() {
        let points = 0..sweep.grid.size;
        let readings: Vec<_> = points.map(|point| reading(sweep, point, metric)).collect();
        let is_chance = readings.iter().flatten().any(|reading| reading.is_event);
        let family = LineFamily {
            file: &file_of_metric(at),
            title: format!("{}: {metric}", sweep.name),
            what: if is_chance {
                "Chance".to_owned()
            } else {
                format!("Mean {metric}")
            },
            frame: &frame,
            readings,
            roles: AxisRoles::chosen_for(&frame),
        };
        report.add_to(Shown::InTerminal, Block::Heading(metric.to_string()));
        family.add_to(report);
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

fn finding(sweep: &SweepAnswer) -> String {
    let metric = &sweep.metrics[0];
    let Some(extremes) = sweep.extremes(metric) else {
        return format!("No point has {metric}.");
    };
    if extremes.spread() < ROUNDING {
        let value = Reading::from(extremes.least.metric).text();
        return format!("{metric} is {value} at every point.");
    }
    let [least, greatest] = [extremes.least, extremes.greatest].map(|end| {
        let value = Reading::from(end.metric).value();
        format!("{value} with {}", place(&sweep.grid, end.point))
    });
    format!("{metric} runs from {least} to {greatest}.")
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
    let mut title = input.label();
    if input.assignment.is_relative() {
        title.push_str("= this much");
    }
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
    let axis = ChartAxis::of_labels(&title, &input.written);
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

/// Chances share a panel. Each other metric has its own.
fn lines(sweep: &SweepAnswer, input: &Input) -> Chart {
    let (x, places) = axis_of(input);
    let mut chances = Vec::new();
    let mut panels = Vec::new();
    let mut legend = Vec::new();
    for (at, metric) in sweep.metrics.iter().enumerate() {
        let values = sweep.values_of(metric);
        let readings = values.iter().map(|&MetricAtPoint { point, metric }| {
            (places[point], place(&sweep.grid, point), metric.into())
        });
        let line = curve(metric.as_str(), readings, Colour::series(at));
        legend.push((metric.to_string(), line.colour));
        if values.iter().any(|value| value.metric.is_event) {
            chances.push(line);
        } else if panels.len() < MOST_MULTIPLES {
            let y = ChartAxis::of_readings(&format!("Mean {metric}"), reach_of(&line), false);
            panels.push(line_panel(x.clone(), y, vec![line]));
        }
    }
    if !chances.is_empty() {
        let y = ChartAxis::of_readings("Chance", chances.iter().flat_map(reach_of), true);
        panels.insert(0, line_panel(x, y, chances));
    }
    let title = format!("{}: as {} varies", sweep.name, input.label());
    let mut chart = Chart::new("sweep", title, panels);
    chart.legend = legend;
    if sweep.points.iter().any(|point| point.trials().is_some()) {
        chart.note = "The band around a line is its interval.".to_owned();
    }
    chart
}

/// The ends of each interval along a curve.
fn reach_of(curve: &Curve) -> impl Iterator<Item = f64> {
    curve
        .points
        .iter()
        .flat_map(|point| [point.interval.low, point.interval.high])
}

fn line_panel(x: ChartAxis, y: ChartAxis, curves: Vec<Curve>) -> Panel {
    Panel::from(Plot::Graph(CurvePlot {
        x,
        y,
        curves,
        column_room: None,
        goal: None,
    }))
}

/// The first two inputs make a map, and there is one for each combination of the others.
fn heat_maps(file: &str, sweep: &SweepAnswer, metric: &MetricKey) -> Chart {
    let grid = &sweep.grid;
    let extremes = sweep.extremes(metric);
    let frame = Frame::standard(grid.inputs[..2].iter().map(map_axis).collect());
    let maps = grid.size / frame.size();
    let mut panels = Vec::new();
    for map in 0..maps.min(MOST_MULTIPLES) {
        let title = grid.written_settings(map)[2..].join(", ");
        let of_cell = |cell: usize| {
            let point = cell * maps + map;
            match (reading(sweep, point, metric), &extremes) {
                (Some(reading), Some(extremes)) if reading.is_defined() => {
                    patch(reading, &place(grid, point), extremes)
                }
                _ => Patch::new(String::new(), String::new(), String::new(), Colour::PAPER),
            }
        };
        for mut panel in Heat::panels(&frame, of_cell) {
            panel.title = title.clone();
            panels.push(panel);
        }
    }
    let mut chart = Chart::new(file, format!("{}: {metric}", sweep.name), panels);
    chart.note = format!("Darker is higher.{}", Heat::caveat(&frame));
    if maps > MOST_MULTIPLES {
        chart.note +=
            &format!(" The first {MOST_MULTIPLES} of {maps} maps are drawn: the CSV has all.");
    }
    if let Some(extremes) = extremes {
        let least = Reading::from(extremes.least.metric).value();
        let greatest = Reading::from(extremes.greatest.metric).value();
        chart.legend = shade_key([(least, 0.0), (greatest, 1.0)]);
    }
    chart
}

pub(super) fn map_axis(input: &Input) -> Axis {
    Axis {
        name: input.label(),
        labels: input.values.clone(),
        written: input.written.clone(),
        bands: None,
    }
}

fn patch(reading: Reading, place: &str, extremes: &Extremes) -> Patch {
    let above_least = reading.estimate.mean - extremes.least.metric.mean();
    let shade = Colour::shade(above_least / extremes.spread().max(ROUNDING));
    let tip = format!("{place}: {}", reading.text());
    Patch::new(reading.value(), String::new(), tip, shade)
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
