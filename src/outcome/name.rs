//! A metric as a user names it: `blue.wins`, or a comparison such as `rounds<=3`.

use std::fmt;

use super::Metric;
use crate::dice::Operator;
use crate::source::{Diagnostic, Result, Source, Span, names};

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

    pub fn plain(name: &str) -> Self {
        Self {
            base: Source::line("the metric", name),
            test: None,
        }
    }

    pub fn span(&self) -> &Span {
        &self.base
    }

    pub fn is_comparison(&self) -> bool {
        self.test.is_some()
    }

    /// Where the metric that this rests on stands among some.
    pub fn position<S: AsRef<str>>(
        &self,
        known: impl IntoIterator<Item = S> + Clone,
    ) -> Result<usize> {
        let name = self.base.text();
        (known
            .clone()
            .into_iter()
            .position(|known| known.as_ref() == name))
        .or_else(|| names::position(known.clone(), name))
        .ok_or_else(|| self.unknown(known))
    }

    fn unknown<S: AsRef<str>>(&self, known: impl IntoIterator<Item = S> + Clone) -> Diagnostic {
        let name = self.base.text();
        let error = names::unknown("metric", name, known.clone()).at(&self.base);
        let unit = name
            .strip_suffix(".wins")
            .and_then(|unit| names::position(known.clone(), &format!("{unit}.out")));
        let wins = known
            .into_iter()
            .filter(|known| known.as_ref().ends_with(".wins"));
        if unit.is_some() {
            error.hint(format!("a side wins, not a unit: {}", names::list(wins)))
        } else {
            error
        }
    }

    /// Its name, with the metric that it rests on spelt as it is among these.
    pub fn spelt<S: AsRef<str>>(
        &self,
        known: impl IntoIterator<Item = S> + Clone,
    ) -> Result<String> {
        let base = known.clone().into_iter().nth(self.position(known)?);
        Ok(Self {
            test: self.test,
            ..Self::plain(base.as_ref().map_or("", AsRef::as_ref))
        }
        .to_string())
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

impl fmt::Display for MetricName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.base.text())?;
        self.test.iter().try_for_each(|(operator, number)| {
            write!(out, "{}{number}", operator.sign().unwrap_or(""))
        })
    }
}
