//! Numbers with no digit that their interval does not support.

use crate::outcome::Metric;
pub use crate::stats::digits::{exact, percent};
use crate::stats::digits::{exact_change, fixed, with_sign};
use crate::stats::{Estimate, Interval, Shift};

/// A count that was the same in every trial is shown as that number, once its interval is narrower than this.
const NEGLIGIBLE: f64 = 0.05;
const NO_NUMBER: &str = "–";

#[derive(Clone, Copy)]
pub struct Reading {
    pub estimate: Estimate,
    /// Whether it is shown as a percentage.
    pub is_event: bool,
}

impl From<&Metric> for Reading {
    fn from(metric: &Metric) -> Self {
        Self {
            estimate: metric.estimate(),
            is_event: metric.is_event,
        }
    }
}

impl Reading {
    pub fn chance(estimate: Estimate) -> Self {
        Self {
            estimate,
            is_event: true,
        }
    }

    /// `61.0% ±0.1`
    pub fn text(self) -> String {
        let Rounded { value, reach } = self.rounded();
        match reach {
            Some(reach) => format!("{value} ±{reach}"),
            None => value,
        }
    }

    /// `61.0%`
    pub fn value(self) -> String {
        self.rounded().value
    }

    /// A ratio over nothing has no mean.
    pub fn is_defined(self) -> bool {
        !self.estimate.mean.is_nan()
    }

    fn rounded(self) -> Rounded {
        if !self.is_defined() {
            return Rounded::alone(NO_NUMBER.to_owned());
        }
        let scale = if self.is_event { 100.0 } else { 1.0 };
        let unit = if self.is_event { "%" } else { "" };
        let Interval { low, high } = self.estimate.interval();
        let mean = self.estimate.mean * scale;
        let reach = (high * scale - mean).max(mean - low * scale);
        let is_steady = !self.is_event && self.estimate.has_no_spread() && mean != 0.0;
        if reach <= 0.0 || (is_steady && reach < NEGLIGIBLE) {
            return Rounded::alone(self.without_interval());
        }
        let places = places(reach);
        let step = 10_f64.powi(-places);
        let floor = fixed((low * scale / step).floor() * step, places);
        let ceiling = fixed((high * scale / step).ceil() * step, places);
        // What was never seen, or hardly, is not called impossible. Nor is it given a `±` that is larger than itself.
        let is_faint = reach > mean.abs() && reach.is_finite();
        let is_nearly_certain = self.estimate.is_chance && self.is_event && reach > 100.0 - mean;
        if is_nearly_certain && mean > 50.0 {
            Rounded::alone(format!(">{floor}%"))
        } else if is_faint && (self.estimate.counts_to_one() || low == 0.0) {
            Rounded::alone(format!("<{ceiling}{unit}"))
        } else if is_faint {
            Rounded::alone(format!("{floor} to {ceiling}{unit}"))
        } else {
            Rounded {
                value: fixed(mean, places) + unit,
                reach: Some(fixed(reach, places)),
            }
        }
    }

    fn without_interval(self) -> String {
        let mean = self.estimate.mean;
        if self.is_event {
            percent(mean)
        } else if mean == 0.0 && self.estimate.has_no_spread() {
            "none seen".to_owned()
        } else {
            exact(mean)
        }
    }
}

struct Rounded {
    value: String,
    /// What follows the `±`.
    reach: Option<String>,
}

impl Rounded {
    fn alone(value: String) -> Self {
        Self { value, reach: None }
    }
}

/// The decimal place of an uncertainty's first digit, once that is rounded.
fn places(reach: f64) -> i32 {
    -(reach / 0.95).log10().floor() as i32
}

/// `+1.2 points ±0.3`. A change in a chance is in percentage points.
/// One that is smaller than its `±` is given as a range.
pub fn change(by: f64, interval: Interval, is_event: bool) -> String {
    if by.is_nan() {
        return NO_NUMBER.to_owned();
    }
    let scale = if is_event { 100.0 } else { 1.0 };
    let unit = if is_event { " points" } else { "" };
    let reach = interval.reach(by) * scale;
    if reach <= 0.0 {
        return exact_change(by, scale) + unit;
    }
    let places = places(reach);
    let signed = |value: f64| with_sign(value, &fixed(value.abs() * scale, places));
    if reach > by.abs() * scale && reach.is_finite() {
        return format!(
            "{} to {}{unit}",
            signed(interval.low),
            signed(interval.high)
        );
    }
    format!("{}{unit} ±{}", signed(by), fixed(reach, places))
}

pub fn shift(shift: Shift, is_event: bool) -> String {
    change(shift.by, shift.interval, is_event)
}

/// A range that a designer gave, such as `55% to 65%` or `at most 4`.
pub fn range(low: Option<f64>, high: Option<f64>, is_event: bool) -> String {
    let text = |bound: f64| {
        if is_event {
            format!("{}%", (bound * 100.0) as f32)
        } else {
            bound.to_string()
        }
    };
    match (low.map(text), high.map(text)) {
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("at least {low}"),
        (None, high) => format!("at most {}", high.unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(count: u64, trials: u64) -> String {
        Reading::chance(Estimate::chance(count as f64 / trials as f64, Some(trials))).text()
    }

    #[test]
    fn the_last_digit_is_the_first_uncertain_one() {
        // 1.96 * sqrt(p(1 - p) / n) is 3.0 points, and then 0.096.
        assert_eq!(seen(613, 1_000), "61% ±3");
        assert_eq!(seen(613_456, 1_000_000), "61.3% ±0.1");
    }

    #[test]
    fn no_interval_is_wider_than_its_value() {
        // Wilson's interval for 1 in 1,000 ends at 0.564%.
        assert_eq!(seen(1, 1_000), "<0.6%");
        assert_eq!(seen(999, 1_000), ">99.4%");
        let interval = Interval::around(0.001, 0.003);
        assert_eq!(change(0.001, interval, true), "-0.2 to +0.4 points");
    }

    #[test]
    fn never_seen_is_not_impossible() {
        // Wilson's bound is 3.84 / 1003.84.
        assert_eq!(seen(0, 1_000), "<0.4%");
        assert_eq!(seen(1_000, 1_000), ">99.6%");
        assert_eq!(
            [0.0, 1e-9, 1.0 - 1e-9, 1.0].map(percent),
            ["0%", "<0.01%", ">99.99%", "100%"]
        );
    }
}
