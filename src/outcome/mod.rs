//! Metrics, their results, and how those are stored.

mod few_trials;
mod forces;
mod formula;
mod json;
mod key;
mod metric;
mod name;
mod parse;

use indexmap::IndexMap;

pub use forces::{Forces, SideId, Unit, UnitId};
pub use formula::{Formula, MetricExpression};
pub use json::{Document, FORMAT, GivenStat, GivenUnit, Header, Inputs, pretty, to_json};
pub use key::{MetricKey, MetricKind};
pub use metric::Metric;
pub use name::MetricName;
pub use parse::{Vocabulary, parse};

use crate::source::{Result, Source, names};

/// What came of a scenario: the distribution of every metric.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) name: String,
    pub(crate) method: Method,
    pub(crate) metrics: IndexMap<MetricKey, Metric>,
    /// The key of each metric that was asked for, by what was typed.
    pub(crate) asked: IndexMap<String, MetricKey>,
    /// Those that the rules declare, if the fight read them out.
    pub(crate) ratios: IndexMap<MetricKey, TitledRatio>,
    pub(crate) forces: Forces,
    /// What the engine has to say about its own work.
    pub(crate) warnings: Vec<crate::source::Diagnostic>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct TitledRatio {
    /// As the rules declare it, with no owner.
    #[serde(skip)]
    pub name: String,
    pub title: String,
    #[serde(flatten)]
    pub metric: Metric,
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
    /// A metric such as `blue.wins`, a comparison such as `rounds<=3`, or one that was given to
    /// [`Scenario::ask`](crate::Scenario::ask).
    pub fn metric(&self, name: &str) -> Result<Metric> {
        self.measure(&MetricName::new(&Source::line("the metric", name)))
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
        if let Some(key) = self.asked.get(name.as_typed()) {
            return Ok(self.metrics[key].clone());
        }
        let known = || self.metrics.keys();
        let plain = name
            .plain(known())
            .ok_or_else(|| name.not_counted(known()))?;
        let base = &self.metrics[plain.base];
        Ok(match plain.test {
            Some(test) => base.event(|value| test.passes(value)),
            None => base.clone(),
        })
    }

    /// Each name that a metric has in JSON: its key, and what was typed to ask for it where that is spelt otherwise.
    pub(crate) fn spellings<'a>(&'a self, key: &'a MetricKey) -> impl Iterator<Item = &'a str> {
        let asked = self.asked.iter();
        let others = asked.filter(move |(typed, own)| *own == key && *typed != key.as_str());
        std::iter::once(key.as_str()).chain(others.map(|(typed, _)| typed.as_str()))
    }

    /// Every metric, under each of its [spellings](Self::spellings).
    pub(crate) fn metrics_for_json(&self) -> IndexMap<&str, &Metric> {
        let metrics = self.metrics.iter();
        metrics
            .flat_map(|(key, metric)| self.spellings(key).map(move |name| (name, metric)))
            .collect()
    }

    /// Whether a metric says nothing that another does not, so that a list of what is notable can leave it out.
    pub(crate) fn is_repeat(&self, key: &MetricKey) -> bool {
        self.forces.repeats_its_side(key) || self.is_total_of_one_tally(key)
    }

    /// Whether it is a total to which only its first tally ever added.
    pub(crate) fn is_total_of_one_tally(&self, key: &MetricKey) -> bool {
        let MetricKind::Count { owner } = key.kind() else {
            return false;
        };
        let adds_nothing = |part: &String| {
            let metric = self.metrics.get(&MetricKey::tally(owner, part));
            metric.is_some_and(Metric::is_always_zero)
        };
        let mut totals = self.forces.totals.iter();
        let total = totals.find(|total| MetricKey::tally(owner, &total.name) == *key);
        total.is_some_and(|total| total.parts[1..].iter().all(adds_nothing))
    }

    /// As if no metric had been asked for.
    pub(crate) fn without_asked(mut self) -> Self {
        self.asked.clear();
        self.metrics.retain(|key, _| !key.is_asked());
        self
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
