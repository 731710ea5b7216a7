//! A metric as a user names it: `blue.wins`, `rounds<=3` or `blue.hits / blue.shots`.

use std::fmt;

use super::{MetricKey, MetricKind};
use crate::dice::Operator;
use crate::source::{Diagnostic, Source, Span, names};

/// What its text means depends on the names that a fight has.
#[derive(Clone, Debug)]
pub struct MetricName(Span);

/// A metric that every run has, by itself or compared with a whole number. It needs nothing more counted.
pub struct PlainMetric<'a> {
    pub base: &'a MetricKey,
    pub test: Option<NumberTest>,
}

#[derive(Clone, Copy)]
pub struct NumberTest {
    operator: Operator,
    number: i64,
}

impl MetricName {
    pub fn new(span: &Span) -> Self {
        Self(span.trimmed())
    }

    pub fn span(&self) -> &Span {
        &self.0
    }

    pub fn as_typed(&self) -> &str {
        self.0.text()
    }

    /// `None` for any other expression, and for a mistake.
    pub fn plain<'a>(
        &self,
        known: impl IntoIterator<Item = &'a MetricKey>,
    ) -> Option<PlainMetric<'a>> {
        let known: Vec<&MetricKey> = known.into_iter().filter(|key| !key.is_asked()).collect();
        let find = |name: &str| {
            let exact = known.iter().position(|key| key.as_str() == name);
            Some(known[exact.or_else(|| names::position(&known, name))?])
        };
        if let Some(base) = find(self.as_typed()) {
            return Some(PlainMetric { base, test: None });
        }
        let (base, test) = self.split_at_test()?;
        Some(PlainMetric {
            base: find(base.text())?,
            test: Some(test),
        })
    }

    /// What stands before its first comparison, if only a whole number stands after that.
    fn split_at_test(&self) -> Option<(Span, NumberTest)> {
        let text = self.as_typed();
        let sign_at = |at: usize| {
            let mut signs = Operator::COMPARISONS.into_iter();
            Some((at, signs.find(|(sign, _)| text[at..].starts_with(sign))?))
        };
        let (at, (sign, operator)) = text.char_indices().find_map(|(at, _)| sign_at(at))?;
        let number = self.0.part(at + sign.len()..text.len()).trimmed();
        let number = names::plain(number.text()).parse().ok()?;
        Some((
            self.0.part(0..at).trimmed(),
            NumberTest { operator, number },
        ))
    }

    /// The error for a metric that a run was not asked to count.
    pub fn not_counted<'a>(&self, known: impl IntoIterator<Item = &'a MetricKey>) -> Diagnostic {
        names::unknown("metric", self.as_typed(), known)
            .at(&self.0)
            .note("any other metric has to be asked of the scenario before it is played")
    }
}

impl PlainMetric<'_> {
    /// It is spelt as the fight spells the metric that it rests on.
    pub fn key(&self) -> MetricKey {
        match self.test {
            Some(test) => MetricKey::new(format!("{}{test}", self.base), MetricKind::Asked),
            None => self.base.clone(),
        }
    }
}

impl NumberTest {
    pub fn passes(self, value: i64) -> bool {
        self.operator.apply(value, self.number) == Some(1)
    }
}

impl fmt::Display for NumberTest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.operator.sign().unwrap_or(""), self.number)
    }
}

impl From<&MetricKey> for MetricName {
    fn from(key: &MetricKey) -> Self {
        Self(Source::line("the metric", key.as_str()))
    }
}

/// As it was typed, but one name that is compared with a number has no spaces around the sign.
impl fmt::Display for MetricName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let joins = |word: &str| ["+", "-", "*", "/", "and", "or", "not", "given"].contains(&word);
        match self.split_at_test() {
            Some((base, test)) if !base.text().split_whitespace().any(joins) => {
                write!(out, "{}{test}", base.text())
            }
            _ => out.write_str(self.as_typed()),
        }
    }
}
