//! Trying the points of a grid from the smallest change up, until one is confirmed to reach the targets.

use super::candidate::{TargetStanding, TuneCandidate};
use super::distance;
use super::target::Target;
use crate::outcome::{MetricName, Outcome};
use crate::scenario::Scenario;
use crate::source::Result;
use crate::study::threads::in_order;
use crate::study::{Context, Effort, Grid, RunSpec};

/// A candidate's first sample. Each later one is twice the last.
const FIRST_TRIALS: u64 = 2_000;
/// The chance that one look drops a good candidate, or passes a bad one on to be confirmed.
const LOOK_ERROR: f64 = 1e-4;
/// The chance that a confirmation is wrong, shared among the targets.
const CONFIRM_ERROR: f64 = 0.01;

pub struct GridSearch<'a> {
    pub scenario: &'a Scenario,
    pub grid: &'a Grid,
    pub targets: &'a [Target],
    pub effort: Effort,
    pub context: &'a Context<'a>,
}

pub struct SearchResult {
    /// Those that were tried, from the smallest change up.
    pub candidates: Vec<TuneCandidate>,
    pub chosen: ChosenPoint,
}

/// The point that reached the targets, or else came nearest.
pub struct ChosenPoint {
    pub point: usize,
    pub is_reached: bool,
    /// From a stream that had no part in choosing it.
    pub outcome: Outcome,
}

impl GridSearch<'_> {
    pub fn run(&self) -> Result<SearchResult> {
        let mut candidates = Vec::new();
        self.context
            .progress
            .begin(self.grid.size as u64, "candidates");
        for points in distance::groups(self.scenario, self.grid) {
            let mut group = self.try_all(&points)?;
            let confirmed = self.confirm_one(&mut group)?;
            candidates.append(&mut group);
            if let Some(chosen) = confirmed {
                return Ok(SearchResult { candidates, chosen });
            }
        }
        let nearest = candidates.iter().min_by(|a, b| a.miss.total_cmp(&b.miss));
        let point = nearest.map_or(0, |nearest| nearest.point);
        let chosen = ChosenPoint {
            point,
            is_reached: false,
            outcome: self.fresh_outcome(point)?,
        };
        Ok(SearchResult { candidates, chosen })
    }

    /// Those nearest the middles of the ranges come first.
    fn try_all(&self, points: &[usize]) -> Result<Vec<TuneCandidate>> {
        let tried = in_order(points.len(), |at| {
            self.context.cancel.check()?;
            let candidate = self
                .try_point(points[at])
                .map_err(|error| self.grid.blame(points[at], error))?;
            self.context.progress.advance(1);
            Ok(candidate)
        })?;
        let mut candidates: Vec<TuneCandidate> = tried.into_iter().flatten().collect();
        candidates.sort_by(|a, b| a.off_centre.total_cmp(&b.off_centre));
        Ok(candidates)
    }

    /// Samples a point until it is clearly in or out. `None` if it leaves out a unit that a target is about.
    fn try_point(&self, point: usize) -> Result<Option<TuneCandidate>> {
        let scenario = self.grid.scenario(self.scenario, point)?;
        let mut fight = self.effort.bind(&scenario)?;
        if fight.keep_only(&self.metrics()).is_err() {
            return Ok(None);
        }
        let judge = |outcome: &Outcome, error: f64| {
            TuneCandidate::judge(point, outcome, self.targets, error)
        };
        if let Some(solution) = self.effort.solve(&fight, self.context)? {
            return judge(&solution.outcome, LOOK_ERROR).map(Some);
        }
        let spec = RunSpec::new(&scenario, &fight).on_stream(1 + point as u64);
        let mut sampler = self.effort.sampler(spec, self.context)?;
        let cap = self.effort.size(&scenario);
        loop {
            let trials = (2 * sampler.trials()).max(FIRST_TRIALS).min(cap);
            sampler.draw_up_to(trials, &|_| {})?;
            if sampler.trials() >= cap {
                return judge(&sampler.outcome()?, CONFIRM_ERROR).map(Some);
            }
            let candidate = judge(&sampler.outcome()?, LOOK_ERROR)?;
            if candidate.standing != TargetStanding::TooNearToTell {
                return Ok(Some(candidate));
            }
        }
    }

    /// Judges again, on fresh trials, each candidate that seems to be within the targets, until one still is.
    fn confirm_one(&self, candidates: &mut [TuneCandidate]) -> Result<Option<ChosenPoint>> {
        let error = CONFIRM_ERROR / self.targets.len() as f64;
        for candidate in candidates {
            if candidate.standing != TargetStanding::Within {
                continue;
            }
            let point = candidate.point;
            let outcome = self.fresh_outcome(point)?;
            *candidate = TuneCandidate::judge(point, &outcome, self.targets, error)?;
            if candidate.standing == TargetStanding::Within {
                return Ok(Some(ChosenPoint {
                    point,
                    is_reached: true,
                    outcome,
                }));
            }
        }
        Ok(None)
    }

    fn fresh_outcome(&self, point: usize) -> Result<Outcome> {
        let scenario = self.grid.scenario(self.scenario, point)?;
        let fight = self.effort.bind(&scenario)?;
        let stream = (1 + self.grid.size + point) as u64;
        let spec = RunSpec::new(&scenario, &fight).on_stream(stream);
        self.effort.outcome(spec, &self.context.quiet())
    }

    fn metrics(&self) -> Vec<MetricName> {
        let targets = self.targets.iter();
        targets.map(|target| target.metric.clone()).collect()
    }
}
