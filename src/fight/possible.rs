//! The values that a metric can have, which its interval must not leave.

use super::{Counters, EncounterCounters, Fight};
use crate::stats::Interval;

impl Fight {
    pub fn possible_values(&self, series: usize) -> Interval {
        let counters = self.series[series].iter();
        let each = counters.map(|counter| self.possible_counts(*counter));
        each.fold(Interval::around(0.0, 0.0), |sum, next| Interval {
            low: sum.low + next.low,
            high: sum.high + next.high,
        })
    }

    fn possible_counts(&self, counter: usize) -> Interval {
        if counter == Counters::ROUNDS {
            return Interval {
                low: 1.0,
                high: self.max_rounds as f64,
            };
        }
        if let Some(encounters) = &self.counters.encounters
            && counter >= encounters.won
        {
            return encounters.possible_counts(counter);
        }
        match self.counters.unit_whose_losses(counter) {
            Some(unit) => Interval {
                low: 0.0,
                high: self.forces.units[unit].figures.len() as f64,
            },
            None => Interval::UNBOUNDED,
        }
    }
}

impl EncounterCounters {
    fn possible_counts(&self, counter: usize) -> Interval {
        if counter != self.won {
            return Interval::UNBOUNDED;
        }
        Interval {
            low: 0.0,
            high: self.titles.len() as f64,
        }
    }
}
