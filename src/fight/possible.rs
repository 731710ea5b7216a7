//! The values that a metric can have, which its interval must not leave.

use super::{Counters, Fight, Series};
use crate::dice::{Bounds, Operator};
use crate::outcome::Forces;
use crate::stats::Interval;

/// An end that is further out than this only says that there is none.
const FAR: u64 = 1 << 53;

impl Fight {
    pub fn possible_values(&self, series: usize) -> Interval {
        let series = &self.series[series];
        interval_of(sums(series, &self.counters, &self.forces, self.max_rounds))
    }
}

pub(super) fn sums(
    series: &Series,
    counters: &Counters,
    forces: &Forces,
    max_rounds: i64,
) -> Bounds {
    let of_counter = |counter: usize| {
        if counter == Counters::ROUNDS {
            return Bounds::new(1, max_rounds);
        }
        if let Some(encounters) = counters.encounters.as_ref().filter(|it| it.won == counter) {
            return Bounds::new(0, encounters.titles.len() as i64);
        }
        match counters.unit_whose_losses(counter) {
            Some(unit) => Bounds::new(0, forces.units[unit].figures.len() as i64),
            None => Bounds::ANY,
        }
    };
    series.iter().fold(Bounds::only(0), |sum, counter| {
        let (sum, _) = sum.after(Operator::Add, of_counter(*counter));
        sum
    })
}

pub(super) fn interval_of(bounds: Bounds) -> Interval {
    let end = |end: i64, or_none: f64| {
        if end.unsigned_abs() > FAR {
            or_none
        } else {
            end as f64
        }
    };
    Interval {
        low: end(bounds.low, f64::NEG_INFINITY),
        high: end(bounds.high, f64::INFINITY),
    }
}
