//! Metrics, their results, and how those are stored.

mod few_trials;
mod forces;
mod json;
mod key;
mod metric;
mod name;

use indexmap::IndexMap;

pub use forces::{Forces, SideId, Unit, UnitId};
pub use json::{Document, FORMAT, GivenStat, Header, Inputs, pretty, to_json};
pub use key::{MetricKey, MetricKind};
pub use metric::Metric;
pub use name::MetricName;

use crate::source::{Result, Source, names};

/// What came of a scenario: the distribution of every metric.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) name: String,
    pub(crate) method: Method,
    pub(crate) metrics: IndexMap<MetricKey, Metric>,
    pub(crate) forces: Forces,
    /// What the engine has to say about its own work.
    pub(crate) warnings: Vec<crate::source::Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(tag = "method", rename_all = "lowercase")]
pub enum Method {
    /// `cut` is the probability that was left out.
    Exact {
        cut: f64,
    },
    Sample {
        trials: u64,
        seed: u64,
    },
}

impl Outcome {
    /// A metric such as `blue.wins`, or a comparison such as `rounds<=3`.
    pub fn metric(&self, name: &str) -> Result<Metric> {
        self.measure(&MetricName::parse(&Source::line("the metric", name))?)
    }

    /// The name of each metric, in the order of the report.
    pub fn metric_names(&self) -> impl Iterator<Item = &str> {
        self.metrics.keys().map(MetricKey::as_str)
    }

    /// How many fights were played, or `None` if the scenario was solved exactly.
    pub fn trials(&self) -> Option<u64> {
        self.method.trials()
    }

    pub(crate) fn measure(&self, name: &MetricName) -> Result<Metric> {
        Ok(name.of(&self.metrics[name.base(self.metrics.keys())?]))
    }

    /// Adds comparisons, so that they are reported with the other metrics.
    pub(crate) fn including(mut self, names: &[MetricName]) -> Result<Self> {
        for name in names.iter().filter(|name| name.is_comparison()) {
            self.metrics
                .insert(name.key(self.metrics.keys())?, self.measure(name)?);
        }
        Ok(self)
    }
}

impl Method {
    pub fn trials(self) -> Option<u64> {
        if let Self::Sample { trials, .. } = self {
            Some(trials)
        } else {
            None
        }
    }

    pub fn seed(self) -> Option<u64> {
        if let Self::Sample { seed, .. } = self {
            Some(seed)
        } else {
            None
        }
    }

    pub fn name(self) -> &'static str {
        if self.trials().is_some() {
            "sample"
        } else {
            "exact"
        }
    }
}

impl std::fmt::Display for Method {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Exact { .. } => write!(out, "solved exactly"),
            Self::Sample { trials, seed } => write!(
                out,
                "{}, seed {seed}",
                names::counted(*trials as usize, "trial")
            ),
        }
    }
}
