//! What a metric that was asked for comes to, in one trial and over all of them.

use super::{AskedMetric, Divisor, Probe};
use crate::fight::Series;
use crate::fight::possible::interval_of;
use crate::outcome::Metric;
use crate::source::{Diagnostic, Result};
use crate::stats::Distribution;

/// What one trial gives to a metric, whose mean is the sum of `value` over the sum of `weight`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrialValue {
    pub value: i64,
    /// It is 1, unless the metric is a ratio or has a condition.
    pub weight: i64,
}

impl AskedMetric {
    /// In a trial that ended with these counters.
    pub fn in_trial(&self, counters: &[i64]) -> Result<TrialValue> {
        self.of_sums(|sum| sum.iter().map(|counter| counters[*counter]).sum())
    }

    /// In a trial where the fight's series came to the values of this row.
    pub fn in_row(&self, series: &[Series], row: &[i64]) -> Result<TrialValue> {
        self.of_sums(|sum| row[place_of(sum, series)])
    }

    fn of_sums(&self, value_of: impl Fn(&Series) -> i64) -> Result<TrialValue> {
        let read = |probe: &Probe| self.read(probe, value_of(&probe.sum));
        let weight = match &self.divisor {
            Divisor::One => 1,
            Divisor::Condition(probe) | Divisor::Number { per: probe, .. } => read(probe)?,
        };
        Ok(TrialValue {
            value: read(&self.value)?,
            weight,
        })
    }

    /// Over all trials, which gave each of the fight's series a distribution.
    pub fn over_all(
        &self,
        series: &[Series],
        distributions: &[Distribution],
        trials: Option<u64>,
    ) -> Result<Metric> {
        let number = |probe: &Probe| {
            let points = distributions[place_of(&probe.sum, series)].points().iter();
            let read = points.map(|(sum, chance)| Ok((self.read(probe, *sum)?, *chance)));
            Ok(Metric::of(read.collect::<Result<_>>()?, trials))
        };
        let value = number(&self.value)?;
        let metric = match &self.divisor {
            Divisor::One => self.with_its_range(value),
            Divisor::Condition(holds) => match value.within(&number(holds)?) {
                Some(value) => self.with_its_range(value),
                None => Metric::over_nothing(),
            },
            Divisor::Number { per, both } => {
                let per = number(per)?;
                let apart = value.distribution.variance() + per.distribution.variance();
                let covariance = (number(both)?.distribution.variance() - apart) / 2.0;
                value.per(&per, covariance)
            }
        };
        Ok(Metric {
            is_event: self.is_event,
            ..metric
        })
    }

    pub fn is_true_or_false(&self) -> bool {
        self.is_event || (self.possible.low >= 0 && self.possible.high <= 1)
    }

    /// Whether it is true of a trial that ended with these counters.
    pub fn holds_in(&self, counters: &[i64]) -> bool {
        self.in_trial(counters).is_ok_and(|it| it.value != 0)
    }

    fn with_its_range(&self, metric: Metric) -> Metric {
        if self.is_event {
            return metric.event(|value| value == 1);
        }
        Metric {
            possible: interval_of(self.possible),
            ..metric
        }
    }

    fn read(&self, probe: &Probe, sum: i64) -> Result<i64> {
        probe.formula.value(&|()| sum).ok_or_else(|| {
            Diagnostic::new("this overflows: the result has more than 18 digits")
                .at(&self.span)
                .hint("hold it down with `min(...)`")
        })
    }
}

fn place_of(sum: &Series, series: &[Series]) -> usize {
    let place = series.iter().position(|known| known == sum);
    place.expect("a fight has the series of its metrics")
}
