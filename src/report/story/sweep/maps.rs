//! The chart of a sweep of several inputs. The first two make a map, and there is one for each combination of the others.

use super::marks::{EVEN, expected_range};
use super::{MOST_MULTIPLES, ROUNDING, chart_title, map_axis, reading, values_in_words};
use crate::outcome::MetricKey;
use crate::report::Reading;
use crate::report::chart::{Chart, Colour, Heat, Patch};
use crate::report::story::colours::{metric_colour, side_colours};
use crate::study::sweep::{Extremes, SweepAnswer};
use crate::table::Frame;

/// What colour each value is.
struct MapScale {
    /// The value that is nearly white.
    middle: f64,
    /// How far from that the colours are at their strongest.
    reach: f64,
    below: Colour,
    above: Colour,
    key: Vec<(String, f64)>,
    note: &'static str,
}

impl MapScale {
    /// It diverges at 50%, toward the other side's colour if there are two.
    fn of_wins(sweep: &SweepAnswer, own: Colour) -> Self {
        let below = match side_colours(&sweep.forces)[..] {
            [first, other] | [other, first] if first == own => other,
            _ => Colour::QUIET,
        };
        let key = [0, 25, 50, 75, 100].map(|share| (format!("{share}%"), f64::from(share) / 100.0));
        Self {
            middle: EVEN,
            reach: EVEN,
            below,
            above: own,
            key: key.into(),
            note: "White is 50%.",
        }
    }

    fn between(extremes: &Extremes, colour: Colour) -> Self {
        let ends = [extremes.least.metric, extremes.greatest.metric];
        Self {
            middle: extremes.least.metric.mean(),
            reach: extremes.spread().max(ROUNDING),
            below: colour,
            above: colour,
            key: ends
                .map(|end| (Reading::from(end).value(), end.mean()))
                .into(),
            note: "Darker is higher.",
        }
    }

    fn colour(&self, value: f64) -> Colour {
        let level = (value - self.middle) / self.reach;
        let strongest = if level < 0.0 { self.below } else { self.above };
        Colour::shade(0.0).toward(strongest, level.abs().min(1.0))
    }
}

fn map_count(sweep: &SweepAnswer) -> usize {
    let others = sweep.grid.inputs[2..].iter();
    others.map(|input| input.values.len()).product()
}

/// The scenario as it stands, if it is on a map that is drawn.
pub fn marked_point(sweep: &SweepAnswer) -> Option<usize> {
    let present = sweep.present_point();
    present.filter(|point| point % map_count(sweep) < MOST_MULTIPLES)
}

pub fn chart(file: &str, sweep: &SweepAnswer, metric: &MetricKey) -> Chart {
    let grid = &sweep.grid;
    let colour = metric_colour(&sweep.forces, metric);
    let scale = if metric.is_win() {
        Some(MapScale::of_wins(sweep, colour))
    } else {
        sweep
            .extremes(metric)
            .map(|it| MapScale::between(&it, colour))
    };
    let frame = Frame::standard(grid.inputs[..2].iter().map(map_axis).collect());
    let maps = map_count(sweep);
    let marked = marked_point(sweep);
    let mut panels = Vec::new();
    for map in 0..maps.min(MOST_MULTIPLES) {
        let of_cell = |cell: usize| {
            let point = cell * maps + map;
            Patch {
                is_marked: marked == Some(point),
                ..patch(sweep, point, metric, scale.as_ref())
            }
        };
        for mut panel in Heat::panels(&frame, of_cell) {
            panel.title = values_in_words(grid, map)[2..].join(", ");
            panels.push(panel);
        }
    }
    let mut chart = Chart::new(file, chart_title(sweep, metric), panels);
    if let Some(scale) = &scale {
        let swatch = |(label, value): &(String, f64)| (label.clone(), scale.colour(*value));
        chart.legend = scale.key.iter().map(swatch).collect();
        chart.note = scale.note.to_owned();
    }
    if marked.is_some() {
        chart.note += " The scenario as it stands is boxed.";
    }
    if let Some(range) = expected_range(sweep, metric) {
        chart.note += &format!(" The expected range is {range}.");
    }
    chart.note += Heat::caveat(&frame);
    if maps > MOST_MULTIPLES {
        chart.note +=
            &format!(" The first {MOST_MULTIPLES} of {maps} maps are drawn: the CSV has all.");
    }
    chart
}

fn patch(sweep: &SweepAnswer, point: usize, metric: &MetricKey, scale: Option<&MapScale>) -> Patch {
    let reading = reading(sweep, point, metric).filter(|it| it.is_defined());
    let Some((reading, scale)) = reading.zip(scale) else {
        return Patch::new(String::new(), String::new(), String::new(), Colour::PAPER);
    };
    let mean = reading.estimate.mean;
    let range = sweep.expected.get(metric);
    let is_expected = range.is_some_and(|range| (range.low..=range.high).contains(&mean));
    let detail = if is_expected { "in range" } else { "" };
    let place = values_in_words(&sweep.grid, point).join(", ");
    let tip = format!("{} ({place})", reading.text());
    Patch::new(reading.value(), detail.to_owned(), tip, scale.colour(mean))
}
