//! The metrics that a study asks for, beyond those that every run has.
//!
//! A study names them once, to [`Scenario::ask_for`], and reads each from the outcome by the same name. In between,
//! `terms` says what the names in an expression mean, `recording` finds a sum of counters that each number of it can be
//! read from, and `result` reads it. So the engines only ever count sums, and need not know of expressions.

mod recording;
mod result;
mod terms;

use indexmap::{IndexMap, IndexSet};

pub use self::recording::{Probe, Quantity, Recordings, Weights};
pub use self::result::TrialValue;
pub use self::terms::VariableSum;
use self::terms::{MetricTerm, MetricTerms};
use super::resolve::ResolvedScenario;
use super::{Fight, Readout, Series};
use crate::dice::{Bounds, Operator};
use crate::outcome::{Formula, MetricExpression, MetricKey, MetricName, parse};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Mistakes, Result, Span};

/// By what was typed. A mistake waits for the study to ask, since a sweep may leave out a unit at some points only.
pub type AskedMetrics = IndexMap<String, Result<AskedMetric>>;

/// Each of its numbers is 0 in a trial where the condition after `given` does not hold.
#[derive(Clone, Debug)]
pub struct AskedMetric {
    pub key: MetricKey,
    span: Span,
    is_event: bool,
    /// Of the value, in a trial that counts.
    possible: Bounds,
    value: Probe,
    divisor: Divisor,
}

/// What the mean of a metric's value is divided by the mean of.
#[derive(Clone, Debug)]
enum Divisor {
    One,
    Condition(Probe),
    Number {
        per: Probe,
        /// The value and the divisor added up, whose variance gives their covariance.
        both: Probe,
    },
}

/// What has to be known of a scenario's metrics before its code is written.
#[derive(Default)]
pub(super) struct MetricPlan {
    pub asked: AskedMetrics,
    pub recordings: Recordings,
    /// About the ranges of the expectations.
    pub warnings: Vec<Diagnostic>,
}

impl MetricPlan {
    /// An expectation is read for its mistakes, and only counted if it is asked for.
    pub fn of(scenario: &Scenario, resolved: &ResolvedScenario) -> Result<Self> {
        let mut plan = Self::default();
        if scenario.asked.is_empty() && scenario.expectations.is_empty() {
            return Ok(plan);
        }
        let terms = MetricTerms::of(resolved);
        let doubts = scenario.expectations.iter().map(|each| {
            let expression = parse(each.metric.span(), &terms)?;
            let doubt = super::warning::percent_sign_missing(&each.metric, [each.min, each.max]);
            Ok(doubt.filter(|_| expression.is_event))
        });
        plan.warnings
            .extend(Mistakes::collect(doubts)?.into_iter().flatten());
        plan.recordings = Recordings::after(&terms.counters);
        for name in &scenario.asked {
            let key = match name.plain(terms.keys()) {
                Some(plain) => plain.key(),
                None => MetricKey::asked(name.as_typed()),
            };
            let expression = parse(name.span(), &terms);
            let metric = expression.map(|it| plan.metric(key, name.span(), &it));
            plan.asked
                .entry(name.as_typed().to_owned())
                .or_insert(metric);
        }
        Ok(plan)
    }

    fn metric(
        &mut self,
        key: MetricKey,
        span: &Span,
        expression: &MetricExpression<MetricTerm>,
    ) -> AskedMetric {
        let MetricExpression {
            value, per, given, ..
        } = expression;
        let mut probe = |formula: Formula<MetricTerm>| {
            let counted = match given {
                Some(condition) => formula.then(Operator::Multiply, condition.clone()),
                None => formula,
            };
            self.recordings.probe(&counted, span)
        };
        let divisor = match (per, given) {
            (Some(per), _) => Divisor::Number {
                per: probe(per.clone()),
                both: probe(value.clone().then(Operator::Add, per.clone())),
            },
            (None, Some(_)) => Divisor::Condition(probe(Formula::Number(1))),
            (None, None) => Divisor::One,
        };
        AskedMetric {
            key,
            span: span.clone(),
            is_event: expression.is_event,
            possible: value.bounds(&|term| term.possible),
            value: probe(value.clone()),
            divisor,
        }
    }
}

impl AskedMetric {
    fn probes(&self) -> Vec<&Probe> {
        match &self.divisor {
            Divisor::One => vec![&self.value],
            Divisor::Condition(holds) => vec![&self.value, holds],
            Divisor::Number { per, both } => vec![&self.value, per, both],
        }
    }

    pub fn is_ratio(&self) -> bool {
        matches!(self.divisor, Divisor::Number { .. })
    }

    pub fn rests_on(&self, series: &Series) -> bool {
        self.probes().iter().any(|probe| probe.sum == *series)
    }
}

impl Fight {
    /// Those without a mistake, each with what was typed.
    pub fn asked_metrics(&self) -> impl Iterator<Item = (&String, &AskedMetric)> {
        let asked = self.asked.iter();
        asked.filter_map(|(typed, metric)| Some((typed, metric.as_ref().ok()?)))
    }

    /// One that was asked of the scenario.
    pub fn asked_metric(&self, name: &MetricName) -> Result<&AskedMetric> {
        match self.asked.get(name.as_typed()) {
            Some(asked) => asked.as_ref().map_err(Diagnostic::clone),
            None => Err(name.not_counted(self.metric_keys())),
        }
    }

    /// The metric that every run has, if the name is no more than that and was not asked for.
    fn unasked_readout(&self, name: &MetricName) -> Option<&Readout> {
        if self.asked.contains_key(name.as_typed()) {
            return None;
        }
        let plain = name.plain(self.metric_keys())?;
        let key = plain.key();
        self.readouts.iter().find(|readout| readout.key == key)
    }

    /// Refuses a metric that this fight does not have.
    pub fn key_of(&self, name: &MetricName) -> Result<MetricKey> {
        match self.unasked_readout(name) {
            Some(readout) => Ok(readout.key.clone()),
            None => Ok(self.asked_metric(name)?.key.clone()),
        }
    }

    pub fn keys_of(&self, names: &[MetricName]) -> Result<Vec<MetricKey>> {
        Mistakes::collect(names.iter().map(|name| self.key_of(name)))
    }

    /// Whether a metric's mean is shown as a percentage.
    pub fn is_event(&self, name: &MetricName) -> Result<bool> {
        match self.unasked_readout(name) {
            Some(readout) => Ok(readout.equals.is_some()),
            None => Ok(self.asked_metric(name)?.is_event),
        }
    }

    /// Drops every metric but these, so that no work goes into the others.
    pub fn keep_only(&mut self, names: &[MetricName]) -> Result<()> {
        let mut kept = self.keys_of(names)?;
        // A comparison is reported with the metric that it tests.
        let bases = names
            .iter()
            .filter_map(|name| name.plain(self.metric_keys()));
        kept.extend(bases.map(|plain| plain.base.clone()));
        self.asked
            .retain(|typed, _| names.iter().any(|name| name.as_typed() == typed));
        self.readouts.retain(|readout| kept.contains(&readout.key));
        self.ratios.clear();
        let mut series = IndexSet::new();
        for readout in &mut self.readouts {
            (readout.series, _) = series.insert_full(self.series[readout.series].clone());
        }
        self.series = series.into_iter().collect();
        self.add_series_of_asked();
        Ok(())
    }

    /// Takes in the metrics of a plan. `tallied` says of each counter whether any code adds to it.
    pub(super) fn read_out_asked(&mut self, asked: AskedMetrics, tallied: &[bool]) {
        self.asked = asked;
        for metric in self.asked.values_mut().flatten() {
            let probes = match &mut metric.divisor {
                Divisor::One => vec![],
                Divisor::Condition(holds) => vec![holds],
                Divisor::Number { per, both } => vec![per, both],
            };
            for probe in probes.into_iter().chain([&mut metric.value]) {
                probe.sum.retain(|counter| tallied[*counter]);
            }
        }
        self.add_series_of_asked();
    }

    fn add_series_of_asked(&mut self) {
        for probe in self.asked.values().flatten().flat_map(AskedMetric::probes) {
            if !self.series.contains(&probe.sum) {
                self.series.push(probe.sum.clone());
            }
        }
    }
}
