//! How a tally with a value for each label is shared among its labels.

use super::bar;
use super::colours::side_colours;
use super::titles::side_title;
use crate::outcome::{Metric, MetricKey, Outcome, SideId};
use crate::report::chart::{Bars, Chart, ChartAxis, Panel, Plot};
use crate::report::file_names;
use crate::rules::Family;
use crate::source::names;

/// More would not be read.
const MOST_LABELS: usize = 20;
const MOST_SIDES: usize = 4;

/// A panel for each side that has any, with a bar for each label. `None` if the tally has no labels, or is always 0.
pub fn chart(outcome: &Outcome, tally: &Family) -> Option<Chart> {
    let sides: Vec<&String> = outcome.forces.sides.iter().take(MOST_SIDES).collect();
    let metric = |side: &str, place| -> &Metric {
        &outcome.metrics[&MetricKey::tally(side, &tally.name_at(place))]
    };
    let means = |place| sides.iter().map(move |side| metric(side, place).mean());
    let size = |place| means(place).map(f64::abs).sum::<f64>();
    let places = largest((0..tally.size()).map(size).collect());
    if !tally.has_labels() || places.is_empty() {
        return None;
    }

    let all_means: Vec<f64> = places.iter().flat_map(|place| means(*place)).collect();
    let words = tally.name.replace('_', " ");
    let axes = names::list(tally.axes.iter().map(|axis| axis.name.to_lowercase()));
    let axes = names::spaced(&axes);
    let colours = side_colours(&outcome.forces);
    let has_any = |(_, side): &(usize, &&String)| {
        let mut metrics = places.iter().map(|place| metric(side, *place));
        metrics.any(|metric| !metric.is_always_zero())
    };
    let panel = |(at, side): (usize, &&String)| {
        let of_label = |&place: &usize| {
            let mut label = names::spaced(&tally.written_at(place).join(", "));
            if label.parse::<i64>().is_ok() {
                label = format!("{axes} {label}");
            }
            bar(label, metric(side, place).into(), colours[at])
        };
        let axis = format!("Mean {words} in one fight");
        Panel {
            title: side_title(&outcome.forces, SideId::new(at)),
            plot: Plot::Bars(Bars {
                axis: ChartAxis::of_readings(&axis, all_means.iter().copied(), false),
                bars: places.iter().map(of_label).collect(),
            }),
        }
    };
    let mut chart = Chart::new(
        &file_names::of_tally(&format!("{}_by_label", tally.name)),
        format!("{}: {words} by {axes}", outcome.name),
        sides
            .iter()
            .enumerate()
            .filter(has_any)
            .map(panel)
            .collect(),
    );
    if places.len() < tally.size() || sides.len() < outcome.forces.sides.len() {
        chart.note = format!(
            "This shows {} of {}. summary.csv has them all, for every side.",
            places.len(),
            names::counted(tally.size(), "label")
        );
    }
    Some(chart)
}

/// The places of the largest sizes above 0, in their own order.
fn largest(sizes: Vec<f64>) -> Vec<usize> {
    let mut places: Vec<usize> = (0..sizes.len()).filter(|at| sizes[*at] > 0.0).collect();
    places.sort_by(|a, b| sizes[*b].total_cmp(&sizes[*a]));
    places.truncate(MOST_LABELS);
    places.sort_unstable();
    places
}
