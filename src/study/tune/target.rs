//! A metric, and the range that it should be in.

use std::ops::Range;

use crate::outcome::MetricName;
use crate::scenario::decimal;
use crate::source::{Diagnostic, Result, Span};
use crate::stats::Interval;

/// One with neither end only has its metric shown.
#[derive(Clone)]
pub struct Target {
    pub metric: MetricName,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Target {
    /// `METRIC=LOW..HIGH`, where either end may be left out.
    pub fn parse(span: &Span) -> Result<Self> {
        let text = span.text();
        let misuse = || {
            Diagnostic::new("a target is a metric and a range")
                .at(span)
                .hint("write it like `blue.wins=0.45..0.55`")
        };
        let equals = text.rfind('=').ok_or_else(misuse)?;
        let dots = equals + text[equals..].find("..").ok_or_else(misuse)?;
        let low = bound(span, equals + 1..dots)?;
        let high = bound(span, dots + 2..text.len())?;
        match (low, high) {
            (None, None) => Err(misuse()),
            (Some(low), Some(high)) if low > high => {
                Err(misuse().hint("put the lower number first, and `%` after both or neither"))
            }
            _ => Ok(Self {
                metric: MetricName::new(&span.part(0..equals)),
                low,
                high,
            }),
        }
    }

    pub(super) fn without_range(metric: &MetricName) -> Self {
        Self {
            metric: metric.clone(),
            low: None,
            high: None,
        }
    }

    pub fn has_range(&self) -> bool {
        self.low.is_some() || self.high.is_some()
    }

    pub fn range(&self) -> Interval {
        Interval {
            low: self.low.unwrap_or(f64::NEG_INFINITY),
            high: self.high.unwrap_or(f64::INFINITY),
        }
    }

    /// How far a mean is above the range, or below it if that is negative. A ratio over nothing is out of all reach.
    pub fn miss(&self, mean: f64) -> f64 {
        if mean.is_nan() {
            return f64::INFINITY;
        }
        mean - mean.clamp(self.low.unwrap_or(f64::MIN), self.high.unwrap_or(f64::MAX))
    }

    /// What a miss is divided by, so that those of a chance and of a large count can be added up.
    pub(super) fn scale(&self) -> f64 {
        let bound = self.high.or(self.low);
        bound.map_or(1.0, |bound| bound.abs().max(1.0))
    }

    pub(super) fn middle(&self) -> Option<f64> {
        Some(self.low?.midpoint(self.high?))
    }
}

fn bound(span: &Span, range: Range<usize>) -> Result<Option<f64>> {
    let bound = span.part(range).trimmed();
    if bound.text().is_empty() {
        return Ok(None);
    }
    decimal(&bound).map(Some)
}
