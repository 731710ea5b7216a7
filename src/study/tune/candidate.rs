//! A point of the grid that was tried, and how it stands to the targets.

use super::target::Target;
use crate::outcome::{Metric, Outcome};
use crate::source::Result;
use crate::study::check::Verdict;

pub struct TuneCandidate {
    pub point: usize,
    /// One for each target.
    pub metrics: Vec<Metric>,
    pub standing: TargetStanding,
    /// How far it is from all the targets, each in its own scale.
    pub miss: f64,
    /// How far it is from the middles of their ranges.
    pub(super) off_centre: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetStanding {
    Within,
    /// For the first target that it misses.
    TooLow,
    TooHigh,
    TooNearToTell,
}

impl TuneCandidate {
    /// `error` is the chance of a wrong verdict that is allowed for each target.
    pub(super) fn judge(
        point: usize,
        outcome: &Outcome,
        targets: &[Target],
        error: f64,
    ) -> Result<Self> {
        let metrics: Vec<Metric> = targets
            .iter()
            .map(|target| outcome.measure(&target.metric))
            .collect::<Result<_>>()?;
        let means = || targets.iter().zip(metrics.iter().map(Metric::mean));
        let miss = means()
            .map(|(target, mean)| target.miss(mean).abs() / target.scale())
            .sum();
        let off_centre = means()
            .filter_map(|(target, mean)| Some((mean - target.middle()?).abs()))
            .sum();
        Ok(Self {
            point,
            standing: standing(targets, &metrics, error),
            metrics,
            miss,
            off_centre,
        })
    }
}

fn standing(targets: &[Target], metrics: &[Metric], error: f64) -> TargetStanding {
    let results = || targets.iter().zip(metrics);
    let verdicts = results().map(|(target, metric)| {
        let interval = metric.estimate().strict_interval(error);
        Verdict::of(interval, target.low, target.high)
    });
    let first_miss = results()
        .map(|(target, metric)| target.miss(metric.mean()))
        .find(|miss| *miss != 0.0);
    match verdicts.max().unwrap_or(Verdict::Pass) {
        Verdict::Pass => TargetStanding::Within,
        Verdict::Inconclusive => TargetStanding::TooNearToTell,
        Verdict::Fail if first_miss.is_some_and(|miss| miss < 0.0) => TargetStanding::TooLow,
        Verdict::Fail => TargetStanding::TooHigh,
    }
}
