//! The smallest change that puts each target in its range.

mod distance;
mod write;

pub use write::edited_copies;

use super::check::Verdict;
use super::threads::in_order;
use super::{Context, Effort, Grid, RunSpec};
use crate::outcome::{Metric, MetricName, Outcome};
use crate::scenario::{Scenario, decimal};
use crate::source::{Diagnostic, Result, Span};

/// A candidate's first sample. Each later one is twice the last.
const FIRST_TRIALS: u64 = 2_000;
/// The chance that one look drops a good candidate, or passes a bad one on to be confirmed.
const RACE_ERROR: f64 = 1e-4;
/// The chance that a confirmation is wrong, shared among the targets.
const CONFIRM_ERROR: f64 = 0.01;

pub struct Target {
    pub metric: MetricName,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

pub struct Tuning {
    pub grid: Grid,
    pub targets: Vec<Target>,
    pub is_reached: bool,
    /// Those that were tried, from the smallest change up.
    pub candidates: Vec<Candidate>,
    /// The one that reached the targets, or else came nearest.
    pub best: usize,
    /// At its values, from a stream that had no part in choosing it.
    pub outcome: Outcome,
}

pub struct Candidate {
    pub point: usize,
    /// One for each target.
    pub metrics: Vec<Metric>,
    pub verdict: Verdict,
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
        let end = |range| {
            Some(span.part(range).trimmed())
                .filter(|end| !end.text().is_empty())
                .as_ref()
                .map(decimal)
                .transpose()
        };
        match (end(equals + 1..dots)?, end(dots + 2..text.len())?) {
            (None, None) => Err(misuse()),
            (Some(low), Some(high)) if low > high => {
                Err(misuse().hint("put the lower number first, and `%` after both or neither"))
            }
            (low, high) => Ok(Self {
                metric: MetricName::parse(&span.part(0..equals))?,
                low,
                high,
            }),
        }
    }

    /// How far a mean is above the range, or below it if that is negative.
    pub fn miss(&self, mean: f64) -> f64 {
        mean - mean.clamp(self.low.unwrap_or(f64::MIN), self.high.unwrap_or(f64::MAX))
    }
}

impl Candidate {
    /// How far it is from all the targets, each in its own scale.
    pub fn miss(&self, targets: &[Target]) -> f64 {
        let scale = |target: &Target| {
            target
                .high
                .or(target.low)
                .map_or(1.0, |bound| bound.abs().max(1.0))
        };
        targets
            .iter()
            .zip(&self.metrics)
            .map(|(target, metric)| target.miss(metric.mean()).abs() / scale(target))
            .sum()
    }

    /// How far it is from the middle of the ranges.
    fn offset(&self, targets: &[Target]) -> f64 {
        let offset = |(target, metric): (&Target, &Metric)| {
            Some((metric.mean() - target.low?.midpoint(target.high?)).abs())
        };
        targets.iter().zip(&self.metrics).filter_map(offset).sum()
    }
}

struct Race<'a> {
    scenario: &'a Scenario,
    grid: &'a Grid,
    targets: &'a [Target],
    metrics: Vec<MetricName>,
    effort: Effort,
}

pub fn tune(
    scenario: &Scenario,
    grid: Grid,
    targets: Vec<Target>,
    effort: Effort,
    context: &Context,
) -> Result<Tuning> {
    let metrics: Vec<MetricName> = targets.iter().map(|target| target.metric.clone()).collect();
    let race = Race {
        scenario,
        grid: &grid,
        targets: &targets,
        metrics,
        effort,
    };
    let (mut candidates, mut reached) = (Vec::new(), None);
    context.progress.begin(grid.size as u64, "candidates");
    for equals in distance::ranks(scenario, &grid) {
        let run = |at: usize| {
            race.run(equals[at])
                .inspect(|_| context.progress.advance(1))
                .map_err(|error| grid.blame(equals[at], error))
        };
        let mut round: Vec<Candidate> =
            in_order(equals.len(), run)?.into_iter().flatten().collect();
        round.sort_by(|a, b| a.offset(&targets).total_cmp(&b.offset(&targets)));
        for mut candidate in round {
            if reached.is_none() && candidate.verdict == Verdict::Pass {
                let outcome = race.confirm(candidate.point)?;
                candidate = race.judge(
                    candidate.point,
                    &outcome,
                    CONFIRM_ERROR / targets.len() as f64,
                )?;
                reached =
                    (candidate.verdict == Verdict::Pass).then_some((candidates.len(), outcome));
            }
            candidates.push(candidate);
        }
        if reached.is_some() {
            break;
        }
    }
    let nearest = (0..candidates.len())
        .min_by(|a, b| {
            candidates[*a]
                .miss(&targets)
                .total_cmp(&candidates[*b].miss(&targets))
        })
        .unwrap_or(0);
    let is_reached = reached.is_some();
    let (best, outcome) = reached.map_or_else(
        || {
            race.confirm(candidates.get(nearest).map_or(0, |it| it.point))
                .map(|it| (nearest, it))
        },
        Ok,
    )?;
    Ok(Tuning {
        grid,
        targets,
        is_reached,
        candidates,
        best,
        outcome,
    })
}

impl Race<'_> {
    fn judge(&self, point: usize, outcome: &Outcome, error: f64) -> Result<Candidate> {
        let metrics: Vec<Metric> = self
            .metrics
            .iter()
            .map(|metric| outcome.measure(metric))
            .collect::<Result<_>>()?;
        let verdicts = self.targets.iter().zip(&metrics).map(|(target, metric)| {
            Verdict::of(
                metric.estimate().strict_interval(error),
                target.low,
                target.high,
            )
        });
        Ok(Candidate {
            point,
            verdict: verdicts.max().unwrap_or(Verdict::Pass),
            metrics,
        })
    }

    /// Samples a candidate until it is clearly in or out. `None` if it leaves out a unit that a target is about.
    fn run(&self, point: usize) -> Result<Option<Candidate>> {
        let scenario = self.grid.scenario(self.scenario, point)?;
        let context = &Context::new(&scenario.files);
        let mut fight = self.effort.bind(&scenario)?;
        if fight.keep_only(&self.metrics).is_err() {
            return Ok(None);
        }
        if let Some(solution) = self.effort.solve(&fight, context)? {
            return self.judge(point, &solution.outcome, RACE_ERROR).map(Some);
        }
        let (mut sampler, cap) = (
            self.effort.sampler(
                RunSpec::new(&scenario, &fight).on_stream(1 + point as u64),
                context,
            )?,
            self.effort.size(&scenario),
        );
        loop {
            sampler.draw_up_to((2 * sampler.trials()).max(FIRST_TRIALS).min(cap), &|_| {})?;
            let is_last = sampler.trials() >= cap;
            let candidate = self.judge(
                point,
                &sampler.outcome()?,
                if is_last { CONFIRM_ERROR } else { RACE_ERROR },
            )?;
            if is_last || candidate.verdict != Verdict::Inconclusive {
                return Ok(Some(candidate));
            }
        }
    }

    fn confirm(&self, point: usize) -> Result<Outcome> {
        let scenario = self.grid.scenario(self.scenario, point)?;
        let stream = (1 + self.grid.size + point) as u64;
        self.effort.outcome(
            RunSpec::new(&scenario, &self.effort.bind(&scenario)?)
                .on_stream(stream)
                .with_metrics(&self.metrics),
            &Context::new(&scenario.files),
        )
    }
}
