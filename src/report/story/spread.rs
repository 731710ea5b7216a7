//! The chart of some distributions: the chance of exactly N, beside the chance of at least N.

use crate::outcome::Metric;
use crate::report::Reading;
use crate::report::chart::{Chart, ChartAxis, Colour, Curve, CurvePlot, Panel, Plot, Point};
use crate::report::number::percent;
use crate::source::names;
use crate::stats::Estimate;

/// So much of each tail may be left off, so that a long one does not squash the rest.
const TAIL: f64 = 0.0005;
const MOST_COLUMNS: i128 = 90;
/// More curves than this are lines, and not columns side by side.
const MOST_SIDE_BY_SIDE: usize = 3;

/// The values from `low` on, in `count` runs of `width`.
pub struct Bins {
    low: i128,
    pub width: i128,
    count: i128,
}

impl Bins {
    pub fn covering(low: i64, high: i64, most: i128) -> Self {
        let (low, high) = (i128::from(low), i128::from(high));
        let mut widths =
            (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
        let width = widths
            .find(|width| high.div_euclid(*width) - low.div_euclid(*width) < most)
            .unwrap_or(1);
        Self {
            low: low.div_euclid(width) * width,
            width,
            count: high.div_euclid(width) - low.div_euclid(width) + 1,
        }
    }

    /// The first and last value of each.
    pub fn ends(&self) -> impl Iterator<Item = (i64, i64)> {
        let fit = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        (0..self.count).map(move |bin| {
            (
                fit(self.low + bin * self.width),
                fit(self.low + (bin + 1) * self.width - 1),
            )
        })
    }
}

pub fn span_label((first, last): (i64, i64)) -> String {
    if first == last {
        first.to_string()
    } else {
        format!("{first} to {last}")
    }
}

/// `what` is the thing that is counted. Each metric comes with its label and its colour.
pub fn chart(
    file: &str,
    (title, what): (String, &str),
    all: Vec<(String, &Metric, Colour)>,
) -> Chart {
    let has_any = all.iter().any(|(_, metric, _)| !metric.is_always_zero());
    let (mut drawn, zero): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|(_, metric, _)| !has_any || !metric.is_always_zero());
    let hidden = drawn.split_off(drawn.len().min(Colour::SERIES.len())).len();
    let low = drawn
        .iter()
        .map(|(_, metric, _)| metric.distribution.quantile(TAIL))
        .min()
        .unwrap_or(0);
    let high = drawn
        .iter()
        .map(|(_, metric, _)| metric.distribution.quantile(1.0 - TAIL))
        .max()
        .unwrap_or(0);
    let low = if (0..=high / 8 + 1).contains(&low) {
        drawn
            .iter()
            .map(|(_, metric, _)| metric.distribution.min())
            .min()
            .unwrap_or(low)
            .max(0)
    } else {
        low
    };
    let bins = Bins::covering(
        low,
        high.max(low.saturating_add(2)),
        MOST_COLUMNS / drawn.len().clamp(1, MOST_SIDE_BY_SIDE) as i128,
    );
    let exactly = if bins.width == 1 {
        "Chance of exactly N".to_owned()
    } else {
        format!("Chance of N, in steps of {}", bins.width)
    };
    let panels = [(exactly, false), ("Chance of at least N".to_owned(), true)];
    let panels = panels.map(|(title, is_tail)| Panel {
        title,
        plot: Plot::Graph(graph(&drawn, &bins, what, is_tail)),
    });
    let last = bins.ends().last().map_or(high, |(_, last)| last);
    let beyond = drawn
        .iter()
        .map(|(_, metric, _)| {
            metric
                .distribution
                .chance(|value| value < low || value > last)
        })
        .fold(0.0, f64::max);
    let notes = [
        (!has_any).then(|| "It was always 0.".to_owned()),
        (!zero.is_empty()).then(|| {
            format!(
                "Always 0, and not drawn: {}.",
                names::list(zero.iter().map(|(label, ..)| label))
            )
        }),
        (hidden > 0).then(|| format!("{hidden} more are in the CSV.")),
        (beyond >= 5e-5).then(|| {
            format!(
                "Rare values beyond the axis ({}) are not drawn.",
                percent(beyond)
            )
        }),
    ];
    Chart {
        note: notes.into_iter().flatten().collect::<Vec<_>>().join(" "),
        legend: drawn
            .iter()
            .map(|(label, metric, colour)| {
                (
                    format!(
                        "{label}: mean {}",
                        Reading {
                            is_event: false,
                            ..(*metric).into()
                        }
                        .text()
                    ),
                    *colour,
                )
            })
            .collect(),
        ..Chart::new(file, title, panels.into())
    }
}

fn graph(drawn: &[(String, &Metric, Colour)], bins: &Bins, what: &str, is_tail: bool) -> CurvePlot {
    let curve = |(label, metric, colour): &(String, &Metric, Colour)| {
        let point = |(first, last): (i64, i64)| {
            let estimate = Estimate::chance(
                metric
                    .distribution
                    .chance(|value| value >= first && (is_tail || value <= last)),
                metric.trials,
            );
            let (x, values) = if is_tail {
                (first as f64, format!("at least {first}"))
            } else {
                (
                    (first as f64).midpoint(last as f64),
                    span_label((first, last)),
                )
            };
            Point {
                x,
                y: estimate.mean,
                interval: estimate.interval(),
                tip: format!("{label}, {values}: {}", Reading::chance(estimate).text()),
            }
        };
        Curve {
            colour: *colour,
            points: bins.ends().map(point).collect(),
        }
    };
    let curves: Vec<Curve> = drawn.iter().map(curve).collect();
    let ends = bins
        .ends()
        .reduce(|(first, _), (_, last)| (first, last))
        .unwrap_or((0, 1));
    CurvePlot {
        x: ChartAxis::of_numbers(&format!("N ({what})"), ends, 0.6),
        y: ChartAxis::of_readings(
            "Chance",
            curves
                .iter()
                .flat_map(|curve| &curve.points)
                .map(|point| point.y),
            true,
        ),
        column_room: (!is_tail && curves.len() <= MOST_SIDE_BY_SIDE).then_some(bins.width as f64),
        curves,
        goal: None,
    }
}
