//! Metrics, their results, and how those are stored.

mod json;
mod metric;
mod name;

use indexmap::IndexMap;

pub use json::{FORMAT, GivenStat, Inputs, document, pretty};
pub use metric::Metric;
pub use name::MetricName;

use crate::source::{Result, Source, names};

pub const ROUNDS: &str = "rounds";
pub const DRAW: &str = "draw";
pub const UNDECIDED: &str = "undecided";

/// What came of a scenario: the distribution of every metric.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) name: String,
    pub(crate) method: Method,
    pub(crate) metrics: IndexMap<String, Metric>,
    pub(crate) forces: Forces,
}

#[derive(Clone, Copy, Debug, PartialEq)]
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

/// Who fights, and what is counted for them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forces {
    pub sides: Vec<String>,
    pub units: Vec<Unit>,
    pub tallies: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub name: String,
    pub side: usize,
    /// Figures are numbered from 0 in acting order.
    pub figures: std::ops::Range<usize>,
}

impl Outcome {
    /// A metric such as `blue.wins`, or a comparison such as `rounds<=3`.
    pub fn metric(&self, name: &str) -> Result<Metric> {
        self.measure(&MetricName::parse(&Source::line("the metric", name))?)
    }

    /// The name of each metric, in the order of the report.
    pub fn metric_names(&self) -> impl Iterator<Item = &str> {
        self.metrics.keys().map(String::as_str)
    }

    /// How many fights were played, or `None` if the scenario was solved exactly.
    pub fn trials(&self) -> Option<u64> {
        self.method.trials()
    }

    pub(crate) fn measure(&self, name: &MetricName) -> Result<Metric> {
        Ok(name.of(&self.metrics[name.position(self.metrics.keys())?]))
    }

    /// Adds comparisons, so that they are reported with the other metrics.
    pub(crate) fn including(mut self, names: &[MetricName]) -> Result<Self> {
        for name in names.iter().filter(|name| name.is_comparison()) {
            self.metrics
                .insert(name.spelt(self.metrics.keys())?, self.measure(name)?);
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

impl Forces {
    /// The metrics that say how a fight ends: each side's win, a draw, and undecided.
    pub fn endings(&self) -> Vec<String> {
        self.sides
            .iter()
            .map(|side| format!("{side}.wins"))
            .chain([DRAW, UNDECIDED].map(String::from))
            .collect()
    }

    pub fn figures(&self) -> usize {
        self.units.last().map_or(0, |unit| unit.figures.end)
    }

    pub fn unit_of(&self, figure: usize) -> usize {
        self.units
            .partition_point(|unit| unit.figures.end <= figure)
    }

    /// `sniper`, or `patrol 2` for one of several.
    pub fn figure_name(&self, figure: usize) -> String {
        match &self.units[self.unit_of(figure)] {
            unit if unit.figures.len() == 1 => unit.name.clone(),
            unit => format!("{} {}", unit.name, figure - unit.figures.start + 1),
        }
    }

    /// Whether a metric is of a unit that is all of its side, and so repeats one of the side's.
    pub fn is_twin(&self, metric: &str) -> bool {
        let unit = self.units.iter().find(|unit| {
            metric
                .split_once('.')
                .is_some_and(|(owner, _)| owner == unit.name)
        });
        unit.is_some_and(|unit| {
            self.sides[unit.side] != unit.name && self.units_on(unit.side).count() == 1
        })
    }

    pub fn units_on(&self, side: usize) -> impl Iterator<Item = (usize, &Unit)> {
        self.units
            .iter()
            .enumerate()
            .filter(move |(_, unit)| unit.side == side)
    }
}
