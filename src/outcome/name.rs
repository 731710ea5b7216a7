//! A metric as a user names it: `blue.wins`, or a comparison such as `rounds<=3`.

use std::fmt;

use super::{Metric, MetricKey, MetricKind};
use crate::dice::Operator;
use crate::source::{Diagnostic, Result, Source, Span, names};

/// It becomes a [`MetricKey`] once a fight is known to have it.
#[derive(Clone, Debug)]
pub struct MetricName {
    base: Span,
    test: Option<(Operator, i64)>,
}

impl MetricName {
    pub fn parse(span: &Span) -> Result<Self> {
        let text = span.text();
        let sign_at = |at: usize| {
            Operator::COMPARISONS
                .iter()
                .find(|(sign, _)| text[at..].starts_with(sign))
        };
        let Some((at, (sign, operator))) = text
            .char_indices()
            .find_map(|(at, _)| Some((at, sign_at(at)?)))
        else {
            return Ok(Self {
                base: span.trimmed(),
                test: None,
            });
        };
        let number = span.part(at + sign.len()..text.len()).trimmed();
        let value = names::plain(number.text()).parse().map_err(|_| {
            let error = Diagnostic::new("a metric can only be compared with a whole number");
            error.at(&number).hint("write it like `rounds<=3`")
        })?;
        Ok(Self {
            base: span.part(0..at).trimmed(),
            test: Some((*operator, value)),
        })
    }

    pub fn span(&self) -> &Span {
        &self.base
    }

    pub fn is_comparison(&self) -> bool {
        self.test.is_some()
    }

    /// The metric that this rests on, among those that a fight has.
    pub fn base<'a>(
        &self,
        known: impl IntoIterator<Item = &'a MetricKey>,
    ) -> Result<&'a MetricKey> {
        let known: Vec<&MetricKey> = known.into_iter().collect();
        let name = self.base.text();
        let exact = known.iter().position(|key| key.as_str() == name);
        match exact.or_else(|| names::position(&known, name)) {
            Some(at) => Ok(known[at]),
            None => Err(self.unknown(&known)),
        }
    }

    /// Its key, which is spelt as the fight spells the metric that it rests on.
    pub fn key<'a>(&self, known: impl IntoIterator<Item = &'a MetricKey>) -> Result<MetricKey> {
        let base = self.base(known)?;
        if !self.is_comparison() {
            return Ok(base.clone());
        }
        let respelt = Self {
            test: self.test,
            ..Self::from(base)
        };
        Ok(MetricKey::new(respelt.to_string(), MetricKind::Comparison))
    }

    fn unknown(&self, known: &[&MetricKey]) -> Diagnostic {
        let name = self.base.text();
        let error = names::unknown("metric", name, known).at(&self.base);
        let is_unit =
            |owner: &str| names::position(known, MetricKey::out(owner).as_str()).is_some();
        if !name.strip_suffix(".wins").is_some_and(is_unit) {
            return error;
        }
        let wins = known.iter().filter(|key| key.is_win());
        error.hint(format!("a side wins, not a unit: {}", names::list(wins)))
    }

    /// This metric, given the one that it rests on.
    pub fn of(&self, base: &Metric) -> Metric {
        if self.is_comparison() {
            base.event(|value| self.value(value) == 1)
        } else {
            base.clone()
        }
    }

    /// Its value in a trial where the metric that it rests on has this one.
    pub fn value(&self, base: i64) -> i64 {
        self.test.map_or(base, |(operator, number)| {
            operator.apply(base, number).unwrap_or_default()
        })
    }
}

impl From<&MetricKey> for MetricName {
    fn from(key: &MetricKey) -> Self {
        Self {
            base: Source::line("the metric", key.as_str()),
            test: None,
        }
    }
}

impl fmt::Display for MetricName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.base.text())?;
        self.test.iter().try_for_each(|(operator, number)| {
            write!(out, "{}{number}", operator.sign().unwrap_or(""))
        })
    }
}
