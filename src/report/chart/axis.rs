//! An axis: its range, its title and its ticks.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::Colour;
use super::geometry::Extent;

#[derive(Clone)]
pub struct ChartAxis {
    pub title: String,
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<Tick>,
    /// Each is a dashed line across the plot.
    pub marks: Vec<Tick>,
    /// Whether its ticks are labels, of which a reader could not work out one that was left off.
    pub is_of_labels: bool,
}

#[derive(Clone)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

impl Tick {
    /// Of the line that runs across the plot from it.
    pub fn colour(&self) -> Colour {
        if self.value == 0.0 {
            Colour::GREY
        } else {
            Colour::RULE
        }
    }
}

fn round_numbers(low: f64, high: f64, most: usize) -> Vec<f64> {
    // Plotters finds no end of ticks in a range that is lost in the rounding of its ends.
    if high - low <= low.abs().max(high.abs()) * 1e-12 {
        vec![low]
    } else {
        RangedCoordf64::from(low..high).key_points(most)
    }
}

impl ChartAxis {
    /// For means or chances. It takes in 0 and all the values, and ends on ticks.
    pub fn of_amounts(
        title: &str,
        values: impl IntoIterator<Item = f64>,
        (scale, unit): (f64, &str),
    ) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let low = values.iter().copied().fold(0.0, f64::min);
        let high = values.iter().copied().fold(0.0, f64::max);
        let high = if high - low < 1e-12 { 1.0 } else { high };
        let step = if let [first, second, ..] = round_numbers(low, high, 6)[..] {
            second - first
        } else {
            high - low
        };
        let first = (low / step + 1e-9).floor() as i64;
        let last = (high / step - 1e-9).ceil() as i64;
        let tick = |steps: i64| {
            let value = steps as f64 * step;
            let label = format!("{}{unit}", (value * scale) as f32);
            Tick { value, label }
        };
        let ticks = (first..=last).map(tick).collect();
        Self {
            title: title.to_owned(),
            low: first as f64 * step,
            high: last as f64 * step,
            ticks,
            marks: Vec::new(),
            is_of_labels: false,
        }
    }

    pub fn of_readings(title: &str, values: impl IntoIterator<Item = f64>, is_event: bool) -> Self {
        Self::of_amounts(
            title,
            values,
            if is_event { (100.0, "%") } else { (1.0, "") },
        )
    }

    /// For whole numbers, with `margin` to spare at each end.
    pub fn of_numbers(title: &str, (low, high): (i64, i64), margin: f64) -> Self {
        let low = low as f64;
        let high = high as f64;
        let round = if high - low <= 12.0 {
            (0..=(high - low) as i64)
                .map(|step| low + step as f64)
                .collect()
        } else {
            round_numbers(low, high, 10)
        };
        let ticks = round
            .into_iter()
            .map(|value| Tick {
                value,
                label: format!("{:.0}", value + 0.0),
            })
            .collect();
        Self {
            title: title.to_owned(),
            low: low - margin,
            high: high + margin,
            ticks,
            marks: Vec::new(),
            is_of_labels: false,
        }
    }

    /// The labels stand at 0, 1, 2 and so on.
    pub fn of_labels(title: &str, labels: &[String]) -> Self {
        let ticks = labels
            .iter()
            .enumerate()
            .map(|(at, label)| Tick {
                value: at as f64,
                label: label.clone(),
            })
            .collect();
        Self {
            title: title.to_owned(),
            low: -0.5,
            high: labels.len() as f64 - 0.5,
            ticks,
            marks: Vec::new(),
            is_of_labels: true,
        }
    }

    /// Marks a value, if it is on the axis.
    pub fn mark(&mut self, value: f64, label: &str) {
        if (self.low..=self.high).contains(&value) {
            let label = label.to_owned();
            self.marks.push(Tick { value, label });
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = &String> {
        self.ticks.iter().map(|tick| &tick.label)
    }

    /// Where a value falls, if the axis is drawn along `extent`.
    pub fn place(&self, value: f64, extent: Extent) -> f64 {
        let share = (value - self.low) / (self.high - self.low).max(f64::MIN_POSITIVE);
        extent.start + (extent.end - extent.start) * share.clamp(0.0, 1.0)
    }
}
