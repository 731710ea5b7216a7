//! What a sweep is read against: an even chance, the scenario as it stands, and the range that it expects.

use super::is_chance;
use crate::outcome::MetricKey;
use crate::report::chart::{ChartAxis, Colour, CurvePlot, Goal};
use crate::report::number;
use crate::report::story::titles::metric_title;
use crate::study::sweep::SweepAnswer;

pub const EVEN: f64 = 0.5;

/// An axis for some metrics of one kind, with room for their values and for what those are read against.
pub fn axis(sweep: &SweepAnswer, title: &str, metrics: &[&MetricKey]) -> ChartAxis {
    let mut ends = Vec::new();
    for metric in metrics {
        let values = sweep.values_of(metric);
        let intervals = values.iter().map(|it| it.metric.estimate().interval());
        let ranges = intervals.chain(sweep.expected.get(*metric).copied());
        ends.extend(ranges.flat_map(|range| [range.low, range.high]));
        ends.extend(metric.is_win().then_some(EVEN));
    }
    ends.retain(|end| end.is_finite());
    let are_chances = is_chance(sweep, metrics[0]);
    let mut axis = ChartAxis::of_readings(title, ends, are_chances);
    if are_chances {
        axis.mark(EVEN, "50%");
    }
    axis
}

/// `across` is the input that runs across. At most one of the metrics may have an expected range.
pub fn add_to_lines(
    plot: &mut CurvePlot,
    sweep: &SweepAnswer,
    across: usize,
    metrics: &[&MetricKey],
) {
    plot.y = axis(sweep, &plot.y.title, metrics);
    if let Some(now) = present_on_axis(sweep, across) {
        plot.x.mark(now, "now");
    }
    let range = metrics.iter().find_map(|it| sweep.expected.get(*it));
    plot.goal = range.map(|range| Goal {
        range: *range,
        chosen: None,
    });
}

/// A number may lie between those that were tried.
fn present_on_axis(sweep: &SweepAnswer, input: usize) -> Option<f64> {
    match sweep.grid.inputs[input].numbers() {
        Some(_) => sweep.present[input].as_ref()?.parse().ok(),
        None => sweep.present_place(input).map(|place| place as f64),
    }
}

/// Such as `65% to 80%`.
pub fn expected_range(sweep: &SweepAnswer, metric: &MetricKey) -> Option<String> {
    let range = sweep.expected.get(metric)?;
    let [low, high] = [range.low, range.high].map(|end| end.is_finite().then_some(end));
    Some(number::range(low, high, is_chance(sweep, metric)))
}

/// The expected range, for a legend.
pub fn expected_key(sweep: &SweepAnswer, metric: &MetricKey) -> Option<(String, Colour)> {
    let mut label = format!("expected: {}", expected_range(sweep, metric)?);
    if sweep.metrics.len() > 1 {
        label = format!("{}, {label}", metric_title(&sweep.forces, metric));
    }
    Some((label, Goal::swatch()))
}
