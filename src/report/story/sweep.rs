//! How metrics vary: lines for one input, a heat map for two, and small multiples for more.

use serde_json::json;

use super::{method_of, shade_key};
use crate::outcome::{Inputs, document};
use crate::report::chart::{
    Chart, ChartAxis, Colour, Curve, CurvePlot, Heat, Panel, Patch, Plot, Point,
};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::source::names;
use crate::study::sweep::Sweep;
use crate::study::{self, Input};
use crate::table::{self, Frame};

const MOST_MULTIPLES: usize = 12;
const MOST_ROWS_IN_TERMINAL: usize = 25;
const MOST_ROWS_ON_PAGE: usize = 500;

pub fn sweep(name: &str, sweep: &Sweep, inputs: Inputs) -> Report {
    let Sweep {
        grid,
        metrics,
        points,
    } = sweep;
    let json = points.iter().enumerate().map(|(at, point)| {
        json!({ "set": grid.to_json(at), "method": point.method.name(), "trials": point.trials(), "metrics": point.metrics_json() })
    });
    let labels: Vec<String> = grid.inputs.iter().map(Input::label).collect();
    let readings =
        (0..grid.size).flat_map(|point| metrics.iter().map(move |metric| (point, metric)));
    let mut report = Report {
        stem: "sweep",
        title: format!("{name}: varying {}", names::list(&labels)),
        finding: finding(sweep),
        method: method_of(points.iter().map(|point| point.method)),
        sheets: vec![sheet(sweep)],
        json: document([
            json!({ "name": name, "seed": points.iter().find_map(|it| it.method.seed()), "points": json.collect::<Vec<_>>() }),
        ]),
        readings: readings
            .filter_map(|(point, metric)| {
                Some((
                    format!("{metric} at {}", place(grid, point)),
                    reading(sweep, point, metric)?,
                ))
            })
            .collect(),
        inputs: vec![(name.to_owned(), inputs)],
        ..Report::default()
    };
    if let [input] = &grid.inputs[..] {
        report.add(Block::Chart(lines(name, sweep, input)));
        report.add_to(
            Shown::InTerminal,
            Block::Grid(listing(sweep, MOST_ROWS_IN_TERMINAL)),
        );
        report.add_to(
            Shown::OnPage,
            Block::Grid(listing(sweep, MOST_ROWS_ON_PAGE)),
        );
        if grid.size > MOST_ROWS_IN_TERMINAL {
            report.add_to(
                Shown::InTerminal,
                Block::Text(format!("sweep.csv has all {} points.", grid.size)),
            );
        }
        return report;
    }
    for (at, metric) in metrics.iter().enumerate() {
        report.add_to(
            Shown::InTerminal,
            Block::Heading(format!("{metric}, with {} across", labels[1])),
        );
        report.add(Block::Chart(heat(
            &if at == 0 {
                "sweep".to_owned()
            } else {
                format!("sweep_{}", at + 1)
            },
            name,
            sweep,
            metric,
        )));
    }
    report
}

fn reading(sweep: &Sweep, point: usize, metric: &str) -> Option<Reading> {
    sweep.points[point].metrics.get(metric).map(Reading::from)
}

fn place(grid: &study::Grid, point: usize) -> String {
    grid.written_settings(point).join(" and ")
}

/// The points where a metric is least and greatest.
fn extremes(sweep: &Sweep, metric: &str) -> Option<[(usize, Reading); 2]> {
    let all =
        || (0..sweep.grid.size).filter_map(|point| Some((point, reading(sweep, point, metric)?)));
    let order = |a: &(usize, Reading), b: &(usize, Reading)| {
        a.1.estimate.mean.total_cmp(&b.1.estimate.mean)
    };
    Some([all().min_by(order)?, all().rev().max_by(order)?])
}

fn finding(sweep: &Sweep) -> String {
    let metric = &sweep.metrics[0];
    match extremes(sweep, metric) {
        Some([(_, low), (_, high)]) if high.estimate.mean - low.estimate.mean < 1e-12 => {
            format!("{metric} is {} at every point.", low.text())
        }
        Some(ends) => {
            let [low, high] = ends.map(|(point, reading)| {
                format!("{} with {}", reading.value(), place(&sweep.grid, point))
            });
            format!("{metric} runs from {low} to {high}.")
        }
        None => format!("No point has {metric}."),
    }
}

/// Evenly chosen points, and always the last.
fn listing(sweep: &Sweep, most: usize) -> TextTable {
    let (input, size) = (&sweep.grid.inputs[0], sweep.grid.size);
    let row = |point: usize| {
        let texts = sweep
            .metrics
            .iter()
            .map(|metric| reading(sweep, point, metric).map_or(String::new(), Reading::text));
        [input.written[point].clone()]
            .into_iter()
            .chain(texts)
            .collect()
    };
    let points = (0..size).filter(|point| point % size.div_ceil(most) == 0 || point + 1 == size);
    TextTable::new(
        [&input.label()].into_iter().chain(&sweep.metrics),
        points.map(row),
    )
}

/// An input as an axis, and where each of its values stands on it.
pub(super) fn axis_of(input: &Input) -> (ChartAxis, Vec<f64>) {
    let title = input.label()
        + if input.assignment.is_relative() {
            "= this much"
        } else {
            ""
        };
    match input
        .numbers()
        .and_then(|numbers| Some((crate::dice::Bounds::of(numbers.iter().copied())?, numbers)))
    {
        Some((bounds, numbers)) => {
            let margin = (bounds.size() as f64 / 40.0).max(0.3);
            (
                ChartAxis::of_numbers(&title, (bounds.low, bounds.high), margin),
                numbers.into_iter().map(|number| number as f64).collect(),
            )
        }
        None => (
            ChartAxis::of_labels(&title, &input.written),
            (0..input.values.len()).map(|at| at as f64).collect(),
        ),
    }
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
fn lines(name: &str, sweep: &Sweep, input: &Input) -> Chart {
    let (x, places) = axis_of(input);
    let line = |(at, metric): (usize, &String)| {
        let readings = (0..sweep.grid.size).filter_map(|point| {
            Some((
                places[point],
                place(&sweep.grid, point),
                reading(sweep, point, metric)?,
            ))
        });
        curve(metric, readings, Colour::series(at))
    };
    let panel = |title: &str, curves: Vec<Curve>, is_event: bool| {
        let y = ChartAxis::of_readings(
            title,
            curves
                .iter()
                .flat_map(|curve| &curve.points)
                .flat_map(|point| [point.interval.low, point.interval.high]),
            is_event,
        );
        Panel::from(Plot::Graph(CurvePlot {
            x: x.clone(),
            y,
            curves,
            column_room: None,
            goal: None,
        }))
    };
    let is_event = |(_, metric): &(usize, &String)| {
        extremes(sweep, metric).is_some_and(|[(_, low), _]| low.is_event)
    };
    let (chances, means): (Vec<_>, Vec<_>) = sweep.metrics.iter().enumerate().partition(is_event);
    let shared = (!chances.is_empty())
        .then(|| panel("Chance", chances.into_iter().map(line).collect(), true));
    let own = means
        .into_iter()
        .take(MOST_MULTIPLES)
        .map(|metric| panel(&format!("Mean {}", metric.1), vec![line(metric)], false));
    Chart {
        note: if sweep.points.iter().any(|point| point.trials().is_some()) {
            "The band around a line is its interval."
        } else {
            ""
        }
        .to_owned(),
        legend: sweep
            .metrics
            .iter()
            .enumerate()
            .map(|(at, metric)| (metric.clone(), Colour::series(at)))
            .collect(),
        ..Chart::new(
            "sweep",
            format!("{name}: as {} varies", input.label()),
            shared.into_iter().chain(own).collect(),
        )
    }
}

fn heat(file: &str, name: &str, sweep: &Sweep, metric: &str) -> Chart {
    let (grid, ends) = (&sweep.grid, extremes(sweep, metric));
    let frame = Frame::standard(
        grid.inputs[..2]
            .iter()
            .map(|input| table::Axis {
                name: input.label(),
                labels: input.values.clone(),
                written: input.written.clone(),
                bands: None,
            })
            .collect(),
    );
    let (multiples, [low, high]) = (
        grid.size / frame.size(),
        ends.map_or([0.0; 2], |ends| {
            ends.map(|(_, reading)| reading.estimate.mean)
        }),
    );
    let panels = (0..multiples.min(MOST_MULTIPLES)).flat_map(|multiple| {
        let patch = |cell: usize| match reading(sweep, cell * multiples + multiple, metric) {
            Some(reading) => {
                let tip = format!(
                    "{}: {}",
                    place(grid, cell * multiples + multiple),
                    reading.text()
                );
                Patch::new(
                    reading.value(),
                    String::new(),
                    tip,
                    Colour::shade((reading.estimate.mean - low) / (high - low).max(1e-12)),
                )
            }
            None => Patch::new(String::new(), String::new(), String::new(), Colour::PAPER),
        };
        let title = grid.written_settings(multiple)[2..].join(", ");
        Heat::panels(&frame, patch)
            .into_iter()
            .map(move |panel| Panel {
                title: title.clone(),
                ..panel
            })
    });
    let more = if multiples > MOST_MULTIPLES {
        format!(" The first {MOST_MULTIPLES} of {multiples} maps are drawn: the CSV has all.")
    } else {
        String::new()
    };
    Chart {
        note: format!("Darker is higher.{}{more}", Heat::caveat(&frame)),
        legend: ends.map_or(Vec::new(), |[(_, low), (_, high)]| {
            shade_key([(low.value(), 0.0), (high.value(), 1.0)])
        }),
        ..Chart::new(file, format!("{name}: {metric}"), panels.collect())
    }
}

/// A row for each metric at each point.
fn sheet(sweep: &Sweep) -> CsvTable {
    let rows = || {
        sweep.points.iter().enumerate().flat_map(|(at, point)| {
            point
                .metrics
                .iter()
                .map(move |(name, metric)| (at, name, metric))
        })
    };
    let mut sheet = CsvTable::new("sweep");
    for (number, input) in sweep.grid.inputs.iter().enumerate() {
        sheet = sheet.text(
            &input.label(),
            rows().map(|(point, ..)| &input.values[sweep.grid.places(point)[number]]),
        );
    }
    sheet
        .text("metric", rows().map(|(_, name, _)| name))
        .decimal("mean", rows().map(|(.., metric)| metric.mean()))
        .decimal("low", rows().map(|(.., metric)| metric.interval().0))
        .decimal("high", rows().map(|(.., metric)| metric.interval().1))
        .text(
            "method",
            rows().map(|(point, ..)| sweep.points[point].method.name()),
        )
}
