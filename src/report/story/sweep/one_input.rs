//! The chart of a sweep of one input: lines for numbers, and bars for labels, between which nothing lies.

use super::{
    MOST_MULTIPLES, axis_of, axis_title, chart_title, curve, is_chance, marks, values_in_words,
};
use crate::outcome::MetricKey;
use crate::report::chart::{Bar, Bars, Chart, Colour, CurvePlot, Panel, Plot};
use crate::report::story::bar;
use crate::report::story::colours::{metric_colour, tint_among};
use crate::report::story::titles::metric_title;
use crate::source::names;
use crate::stats::Interval;
use crate::study::Input;
use crate::study::sweep::SweepAnswer;

const BARS_IN_A_PANEL: usize = 40;
/// Of all metrics together. A picture with more would be too large to open.
const MOST_BARS: usize = 600;

pub fn chart(sweep: &SweepAnswer, input: &Input) -> Chart {
    let metrics = &sweep.metrics[..sweep.metrics.len().min(MOST_MULTIPLES)];
    let title = match metrics {
        [only] => chart_title(sweep, only),
        _ => format!("{}: as {} varies", sweep.name, input.title()),
    };
    let mut chart = Chart::new("sweep", title, Vec::new());
    match input.numbers() {
        Some(_) => add_lines(&mut chart, sweep, input, metrics),
        None => add_bars(&mut chart, sweep, input, metrics),
    }
    let expected = metrics
        .iter()
        .filter_map(|it| marks::expected_key(sweep, it));
    chart.legend.extend(expected);
    if metrics.len() < sweep.metrics.len() {
        chart.note += &format!(" The first {MOST_MULTIPLES} metrics are drawn: the CSV has all.");
    }
    chart
}

/// Chances share a panel, as long as it has only one expected range. Each other metric has its own.
fn by_panel<'a>(sweep: &SweepAnswer, metrics: &'a [MetricKey]) -> Vec<Vec<&'a MetricKey>> {
    let has_range = |metric: &MetricKey| sweep.expected.contains_key(metric);
    let mut shared: Vec<&MetricKey> = Vec::new();
    let mut panels = Vec::new();
    for metric in metrics {
        let would_clash = has_range(metric) && shared.iter().any(|other| has_range(other));
        if is_chance(sweep, metric) && !would_clash {
            shared.push(metric);
        } else {
            panels.push(vec![metric]);
        }
    }
    if !shared.is_empty() {
        panels.insert(0, shared);
    }
    panels
}

fn add_lines(chart: &mut Chart, sweep: &SweepAnswer, input: &Input, metrics: &[MetricKey]) {
    let (x, places) = axis_of(input);
    for group in by_panel(sweep, metrics) {
        let colours = group.iter().map(|it| metric_colour(&sweep.forces, it));
        let colours: Vec<Colour> = colours.collect();
        let mut curves = Vec::new();
        for (at, metric) in group.iter().enumerate() {
            let title = metric_title(&sweep.forces, metric);
            let colour = tint_among(&colours, at, colours[at]);
            let readings = sweep.values_of(metric).into_iter().map(|value| {
                let place = values_in_words(&sweep.grid, value.point).concat();
                (places[value.point], place, value.metric.into())
            });
            curves.push(curve(&title, readings, colour));
            chart
                .legend
                .extend((group.len() > 1).then_some((title, colour)));
        }
        let title = match group[..] {
            [only] => axis_title(sweep, only),
            _ => "Chance".to_owned(),
        };
        let mut plot = CurvePlot {
            x: x.clone(),
            y: marks::axis(sweep, &title, &group),
            curves,
            column_room: None,
            goal: None,
        };
        marks::add_to_lines(&mut plot, sweep, 0, &group);
        chart.panels.push(Plot::Graph(plot).into());
    }
    if sweep.points.iter().any(|point| point.trials().is_some()) {
        chart.note = "The band around a line is its interval.".to_owned();
    }
}

fn add_bars(chart: &mut Chart, sweep: &SweepAnswer, input: &Input, metrics: &[MetricKey]) {
    let most = MOST_BARS / metrics.len();
    let present = sweep.present_point();
    for metric in metrics {
        let axis = marks::axis(sweep, &axis_title(sweep, metric), &[metric]);
        let colour = metric_colour(&sweep.forces, metric);
        let of_point = |point: usize| {
            let mut label = names::spaced(&input.written[point]);
            if present == Some(point) {
                label.push_str(" (now)");
            }
            Bar {
                goal: sweep.expected.get(metric).copied(),
                ..bar_or_gap(label, sweep, point, metric, colour)
            }
        };
        let points: Vec<usize> = (0..sweep.grid.size.min(most)).collect();
        for part in points.chunks(BARS_IN_A_PANEL) {
            let bars = Bars {
                axis: axis.clone(),
                bars: part.iter().copied().map(&of_point).collect(),
            };
            chart.panels.push(Panel::from(Plot::Bars(bars)));
        }
        if !axis.marks.is_empty() {
            chart.note = "The dashed line is at 50%.".to_owned();
        }
    }
    if sweep.grid.size > most {
        let all = sweep.grid.size;
        chart.note += &format!(" The first {most} of {all} values are drawn: the CSV has all.");
    }
}

/// A label keeps its line where the metric has no mean.
fn bar_or_gap(
    label: String,
    sweep: &SweepAnswer,
    point: usize,
    metric: &MetricKey,
    colour: Colour,
) -> Bar {
    match super::reading(sweep, point, metric).filter(|it| it.is_defined()) {
        Some(reading) => bar(label, reading, colour),
        None => Bar {
            label,
            value: 0.0,
            interval: Interval::around(0.0, 0.0),
            text: "–".to_owned(),
            colour,
            goal: None,
        },
    }
}
