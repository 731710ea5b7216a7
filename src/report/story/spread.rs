//! The chart of some distributions: the chance of exactly N, beside the chance of at least N.

use crate::dice::Bounds;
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
    width: i128,
    count: i128,
}

impl Bins {
    /// The narrowest of 1, 2, 5, 10, 20 and so on that cover the range in no more than `most` bins.
    pub fn covering(low: i64, high: i64, most: i128) -> Self {
        let low = i128::from(low);
        let high = i128::from(high);
        let count = |width: i128| high.div_euclid(width) - low.div_euclid(width) + 1;
        let mut widths =
            (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
        let width = widths.find(|width| count(*width) <= most).unwrap_or(1);
        Self {
            low: low.div_euclid(width) * width,
            width,
            count: count(width),
        }
    }

    pub fn ranges(&self) -> impl Iterator<Item = Bounds> {
        let fit = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        (0..self.count).map(move |bin| {
            let first = self.low + bin * self.width;
            Bounds::new(fit(first), fit(first + self.width - 1))
        })
    }

    /// From the start of the first to the end of the last.
    fn whole(&self) -> Bounds {
        let joined = self
            .ranges()
            .reduce(|first, last| Bounds::new(first.low, last.high));
        joined.unwrap_or(Bounds::new(0, 1))
    }
}

pub fn range_label(range: Bounds) -> String {
    if range.low == range.high {
        range.low.to_string()
    } else {
        format!("{} to {}", range.low, range.high)
    }
}

pub struct SpreadChart<'a> {
    pub file: String,
    pub title: String,
    /// The thing that is counted.
    pub what: String,
    pub spreads: Vec<Spread<'a>>,
}

/// One distribution to draw.
pub struct Spread<'a> {
    pub label: String,
    pub metric: &'a Metric,
    pub colour: Colour,
}

/// What a panel shows the chance of.
#[derive(Clone, Copy, PartialEq)]
enum ChanceOf {
    Exactly,
    AtLeast,
}

impl SpreadChart<'_> {
    pub fn draw(&self) -> Chart {
        let mut notes = Vec::new();
        let drawn = self.worth_drawing(&mut notes);
        let shown = range_to_show(&drawn);
        let most_bins = MOST_COLUMNS / drawn.len().clamp(1, MOST_SIDE_BY_SIDE) as i128;
        let bins = Bins::covering(shown.low, shown.high, most_bins);
        let last = bins.whole().high;
        let beyond = drawn
            .iter()
            .map(|spread| {
                spread
                    .metric
                    .distribution
                    .chance(|value| value < shown.low || value > last)
            })
            .fold(0.0, f64::max);
        if beyond >= 5e-5 {
            notes.push(format!(
                "Rare values beyond the axis ({}) are not drawn.",
                percent(beyond)
            ));
        }
        let panels = [ChanceOf::Exactly, ChanceOf::AtLeast]
            .map(|chance_of| self.panel(&drawn, &bins, chance_of));
        Chart {
            note: notes.join(" "),
            legend: drawn.iter().map(|spread| spread.legend_entry()).collect(),
            ..Chart::new(&self.file, self.title.clone(), panels.into())
        }
    }

    /// Adds a note on any that it leaves out.
    fn worth_drawing(&self, notes: &mut Vec<String>) -> Vec<&Spread<'_>> {
        let (zero, mut drawn): (Vec<_>, Vec<_>) = self
            .spreads
            .iter()
            .partition(|spread| spread.metric.is_always_zero());
        if drawn.is_empty() {
            notes.push("It was always 0.".to_owned());
            drawn = zero;
        } else if !zero.is_empty() {
            let labels = names::list(zero.iter().map(|spread| &spread.label));
            notes.push(format!("Always 0, and not drawn: {labels}."));
        }
        let most = Colour::SERIES.len();
        if drawn.len() > most {
            notes.push(format!("{} more are in the CSV.", drawn.len() - most));
            drawn.truncate(most);
        }
        drawn
    }

    fn panel(&self, drawn: &[&Spread], bins: &Bins, chance_of: ChanceOf) -> Panel {
        let title = match chance_of {
            ChanceOf::Exactly if bins.width == 1 => "Chance of exactly N".to_owned(),
            ChanceOf::Exactly => format!("Chance of N, in steps of {}", bins.width),
            ChanceOf::AtLeast => "Chance of at least N".to_owned(),
        };
        let curves: Vec<Curve> = drawn
            .iter()
            .map(|spread| spread.curve(bins, chance_of))
            .collect();
        let heights = curves
            .iter()
            .flat_map(|curve| &curve.points)
            .map(|point| point.y);
        let has_columns = chance_of == ChanceOf::Exactly && curves.len() <= MOST_SIDE_BY_SIDE;
        let whole = bins.whole();
        let plot = Plot::Graph(CurvePlot {
            x: ChartAxis::of_numbers(&format!("N ({})", self.what), (whole.low, whole.high), 0.6),
            y: ChartAxis::of_readings("Chance", heights, true),
            column_room: has_columns.then_some(bins.width as f64),
            curves,
            goal: None,
        });
        Panel { title, plot }
    }
}

/// All but the rarest values, and at least three. A range that starts near 0 starts at the least value.
fn range_to_show(drawn: &[&Spread]) -> Bounds {
    let distributions = || drawn.iter().map(|spread| &spread.metric.distribution);
    let mut low = distributions()
        .map(|each| each.quantile(TAIL))
        .min()
        .unwrap_or(0);
    let high = distributions()
        .map(|each| each.quantile(1.0 - TAIL))
        .max()
        .unwrap_or(0);
    if (0..=high / 8 + 1).contains(&low) {
        let least = distributions().map(|each| each.min()).min();
        low = least.unwrap_or(low).max(0);
    }
    Bounds::new(low, high.max(low.saturating_add(2)))
}

impl Spread<'_> {
    fn legend_entry(&self) -> (String, Colour) {
        let mean = Reading {
            is_event: false,
            ..self.metric.into()
        };
        (format!("{}: mean {}", self.label, mean.text()), self.colour)
    }

    fn curve(&self, bins: &Bins, chance_of: ChanceOf) -> Curve {
        let point = |bin: Bounds| match chance_of {
            ChanceOf::Exactly => {
                let middle = (bin.low as f64).midpoint(bin.high as f64);
                self.point(middle, bin, &range_label(bin))
            }
            ChanceOf::AtLeast => {
                let tail = Bounds::new(bin.low, i64::MAX);
                self.point(bin.low as f64, tail, &format!("at least {}", bin.low))
            }
        };
        Curve {
            colour: self.colour,
            points: bins.ranges().map(point).collect(),
        }
    }

    fn point(&self, x: f64, values: Bounds, words: &str) -> Point {
        let reading = chance_within(self.metric, values);
        Point {
            x,
            y: reading.estimate.mean,
            interval: reading.estimate.interval(),
            tip: format!("{}, {words}: {}", self.label, reading.text()),
        }
    }
}

pub fn chance_within(metric: &Metric, values: Bounds) -> Reading {
    let chance = metric
        .distribution
        .chance(|value| values.low <= value && value <= values.high);
    Reading::chance(Estimate::chance(chance, metric.trials))
}
