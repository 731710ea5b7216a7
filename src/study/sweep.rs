//! How metrics vary over a grid of inputs.

use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};
use serde::{Serialize, Serializer};

use super::threads::in_order;
use super::{Answer, Context, Effort, Grid, Input, Overrides, Plan, RunSpec, Study};
use crate::fight::Fight;
use crate::outcome::{Document, Forces, Inputs, Metric, MetricKey, MetricName, Outcome};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result, Span};
use crate::stats::Interval;

/// A larger sweep keeps only the metrics that it draws, to bound its memory.
const MOST_POINTS_IN_FULL: usize = 2_000;

pub struct SweepRequest {
    pub scenario: PathBuf,
    pub overrides: Overrides,
    /// Each is `PATH=VALUES`. What its values mean depends on the scenario's rules.
    pub vary: Vec<Span>,
    /// With none, the first side's wins are drawn, and every metric is kept.
    pub metrics: Vec<MetricName>,
    pub effort: Effort,
}

pub struct SweepAnswer {
    pub name: String,
    pub grid: Grid,
    /// The metrics to draw. A point lacks one whose unit it leaves out.
    pub metrics: Vec<MetricKey>,
    pub points: Vec<Outcome>,
    /// Of the point with the most metrics.
    pub forces: Forces,
    /// For each input, its value in the scenario as it stands.
    pub present: Vec<Option<String>>,
    /// The range that the scenario expects of a metric. An open end is infinite.
    pub expected: IndexMap<MetricKey, Interval>,
    pub inputs: Inputs,
    pub warnings: Vec<Diagnostic>,
}

/// The points where a metric is least and greatest. Of equal points, each is the first.
pub struct Extremes<'a> {
    pub least: MetricAtPoint<'a>,
    pub greatest: MetricAtPoint<'a>,
}

#[derive(Clone, Copy)]
pub struct MetricAtPoint<'a> {
    pub point: usize,
    pub metric: &'a Metric,
}

impl Study for SweepRequest {
    type Answer = SweepAnswer;

    fn run(&self, context: &Context) -> Result<SweepAnswer> {
        let mut scenario = self.overrides.load(context.files, &self.scenario)?;
        scenario.ask_for(&self.metrics);
        let grid = Grid::parse(&self.vary, &scenario)?;
        let preview = grid.preview(&scenario, self.effort)?;
        let mut drawn = self.metrics.clone();
        if drawn.is_empty() {
            drawn.push(MetricName::from(&preview.fight.forces.usual_metric()));
        }
        let metrics: IndexSet<MetricKey> = preview.fight.keys_of(&drawn)?.into_iter().collect();
        let mut warnings = context.warnings();
        warnings.add(&preview.warnings);
        context.progress.ready(&Plan::of(&scenario))?;

        let runner = PointRunner {
            scenario: &scenario,
            grid: &grid,
            drawn: &drawn,
            keeps_every_metric: self.metrics.is_empty() && grid.size <= MOST_POINTS_IN_FULL,
            effort: Effort {
                shared_by: grid.size as u64,
                ..self.effort
            },
        };
        let points = runner.run_all(context)?;
        let all_metrics = points.iter().flat_map(|point| point.metrics.values());
        let shortfall = self.effort.shortfall(all_metrics.map(Metric::estimate));
        warnings.add(shortfall.as_slice());
        let present_value = |input: &Input| {
            let value = input.present_value(&scenario, &preview.inputs);
            value.filter(|_| preview.is_playable_as_it_stands)
        };
        Ok(SweepAnswer {
            present: grid.inputs.iter().map(present_value).collect(),
            expected: expected_ranges(&scenario, &preview.fight),
            forces: preview.fight.forces,
            name: scenario.name,
            grid,
            metrics: metrics.into_iter().collect(),
            points,
            inputs: preview.inputs,
            warnings: warnings.into_vec(),
        })
    }
}

fn expected_ranges(scenario: &Scenario, fight: &Fight) -> IndexMap<MetricKey, Interval> {
    let mut ranges = IndexMap::new();
    for expectation in &scenario.expectations {
        if let Ok(key) = fight.key_of(&expectation.metric) {
            let range = ranges.entry(key).or_insert(Interval::UNBOUNDED);
            range.low = range.low.max(expectation.min.unwrap_or(range.low));
            range.high = range.high.min(expectation.max.unwrap_or(range.high));
        }
    }
    ranges
}

struct PointRunner<'a> {
    scenario: &'a Scenario,
    grid: &'a Grid,
    drawn: &'a [MetricName],
    keeps_every_metric: bool,
    effort: Effort,
}

impl PointRunner<'_> {
    fn run_all(&self, context: &Context) -> Result<Vec<Outcome>> {
        context.progress.begin(self.grid.size as u64, "points");
        in_order(self.grid.size, |point| {
            let outcome = self
                .run(point, &context.quiet())
                .map_err(|error| self.grid.blame(point, error))?;
            context.progress.advance(1);
            Ok(outcome)
        })
    }

    fn run(&self, point: usize, context: &Context) -> Result<Outcome> {
        let scenario = self.grid.scenario(self.scenario, point)?;
        let mut fight = self.effort.bind(&scenario)?;
        let mut present = self.drawn.to_vec();
        present.retain(|metric| fight.key_of(metric).is_ok());
        if !self.keeps_every_metric {
            fight.keep_only(&present)?;
        }
        let spec = RunSpec::new(&scenario, &fight).on_stream(point as u64);
        self.effort.outcome(spec, context)
    }
}

impl SweepAnswer {
    /// The place among an input's values of the one that it has as the scenario stands.
    pub fn present_place(&self, input: usize) -> Option<usize> {
        self.grid.inputs[input].place_of(self.present[input].as_ref()?)
    }

    /// The point that is the scenario as it stands, if one is.
    pub fn present_point(&self) -> Option<usize> {
        let places = (0..self.present.len()).map(|input| self.present_place(input));
        Some(self.grid.point(&places.collect::<Option<Vec<usize>>>()?))
    }

    /// A metric at each point where it has a mean.
    pub fn values_of(&self, key: &MetricKey) -> Vec<MetricAtPoint<'_>> {
        let at_point = |point: usize| {
            let metric = self.points[point].metrics.get(key)?;
            metric
                .is_defined()
                .then_some(MetricAtPoint { point, metric })
        };
        (0..self.points.len()).filter_map(at_point).collect()
    }

    pub fn extremes(&self, key: &MetricKey) -> Option<Extremes<'_>> {
        let values = self.values_of(key);
        let by_mean =
            |a: &&MetricAtPoint, b: &&MetricAtPoint| a.metric.mean().total_cmp(&b.metric.mean());
        Some(Extremes {
            least: *values.iter().min_by(by_mean)?,
            greatest: *values.iter().rev().max_by(by_mean)?,
        })
    }
}

impl Extremes<'_> {
    pub fn spread(&self) -> f64 {
        self.greatest.metric.mean() - self.least.metric.mean()
    }
}

impl Answer for SweepAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

#[derive(Serialize)]
struct SweepJson<'a> {
    name: &'a str,
    seed: Option<u64>,
    points: Vec<PointJson<'a>>,
}

#[derive(Serialize)]
struct PointJson<'a> {
    set: serde_json::Map<String, serde_json::Value>,
    method: &'static str,
    trials: Option<u64>,
    metrics: IndexMap<&'a str, &'a Metric>,
}

impl Serialize for SweepAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let points = self.points.iter().enumerate().map(|(at, point)| PointJson {
            set: self.grid.to_json(at),
            method: point.method.name(),
            trials: point.trials(),
            metrics: point.metrics_for_json(),
        });
        let json = SweepJson {
            name: &self.name,
            seed: self.points.iter().find_map(|point| point.method.seed()),
            points: points.collect(),
        };
        Document::of(json).serialize(serializer)
    }
}
