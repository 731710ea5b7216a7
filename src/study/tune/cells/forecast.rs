//! How far a revision would miss each target, without playing it.
//!
//! The shifts of its cells are added up. Where a revision of the same cells has been played, the sum is taken from
//! there, so each real run corrects the forecast near it.

use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHasher};

use super::revision::{CellSetting, Revision};
use super::survey::Survey;
use crate::stats::Interval;
use crate::study::tune::aims::Aims;
use crate::study::tune::standing::{TargetResult, TargetStanding};
use crate::study::tune::target::Target;

/// A target that is missed at all counts as missed by so much more, so that meeting one is worth a little elsewhere.
const FOR_MISSING: f64 = 0.02;
/// What a metric with no value misses by.
const MOST_MISS: f64 = 1e6;
/// A hopeful forecast allows for being wrong by this share of the shift.
const DOUBT: f64 = 0.1;
/// A cautious forecast keeps so many standard errors from the edge of a range, or a quarter of its width.
const ERRORS_FROM_THE_EDGE: f64 = 4.5;
/// Only so many cells, those that move it most, are tried for a target.
const MOST_CELLS_FOR_A_TARGET: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    /// A target is met where a run should show that it is.
    Cautious,
    /// A target is met where it might be.
    Hopeful,
}

/// What one scenario gave with each revision that was played. Each has only the cells that the scenario could read.
pub type Played = IndexMap<Revision, Vec<TargetResult>>;

pub struct ScenarioForecast<'a> {
    survey: &'a Survey,
    targets: &'a [Target],
    outlook: Outlook,
    /// For each target, the range that the outlook aims for.
    ranges: Vec<Interval>,
    /// For each target, the cells that move it.
    pub movers: Vec<Vec<usize>>,
    /// By the hash of the cells that they change.
    anchors: FxHashMap<u64, Vec<Anchor<'a>>>,
}

/// A revision that was played.
struct Anchor<'a> {
    revision: &'a Revision,
    shifts: Vec<f64>,
    results: &'a [TargetResult],
}

/// How far a result is from its target, in a measure that can be added up. It is 0 only if the target is met.
pub fn miss_of(target: &Target, result: &TargetResult) -> f64 {
    match result.standing {
        TargetStanding::Within => 0.0,
        _ => weigh(target, target.miss(result.metric.mean()).abs()),
    }
}

fn weigh(target: &Target, gap: f64) -> f64 {
    FOR_MISSING + (gap / target.scale()).min(MOST_MISS)
}

impl<'a> ScenarioForecast<'a> {
    /// The first that was `played` is the scenario as it stands.
    pub fn new(aims: &'a Aims, survey: &'a Survey, played: &'a Played, outlook: Outlook) -> Self {
        let range = |(target, result)| match outlook {
            Outlook::Cautious => safe_range(target, result, aims.effort.size(&aims.scenario)),
            Outlook::Hopeful => Target::range(target),
        };
        let mut forecast = Self {
            survey,
            targets: &aims.targets,
            outlook,
            ranges: aims.targets.iter().zip(&played[0]).map(range).collect(),
            movers: (0..aims.targets.len())
                .map(|target| movers(survey, target))
                .collect(),
            anchors: FxHashMap::default(),
        };
        for (revision, results) in played {
            let anchor = Anchor {
                revision,
                shifts: forecast.shifts(revision),
                results,
            };
            forecast
                .anchors
                .entry(forecast.hash_of_cells(revision))
                .or_default()
                .push(anchor);
        }
        forecast
    }

    /// Adds the miss of each target.
    pub fn add_misses(&self, revision: &Revision, misses: &mut Vec<f64>) {
        let anchors = self.anchors.get(&self.hash_of_cells(revision));
        let anchors = || anchors.into_iter().flatten();
        if let Some(same) = anchors().rfind(|it| self.read(it.revision).eq(self.read(revision))) {
            let results = self.targets.iter().zip(same.results);
            return misses.extend(results.map(|(target, result)| miss_of(target, result)));
        }
        let shifts = self.shifts(revision);
        let gap = |anchor: &Anchor| -> f64 {
            anchor
                .shifts
                .iter()
                .zip(&shifts)
                .map(|(a, b)| (a - b).abs())
                .sum()
        };
        let nearest = anchors().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        for (target, shift) in shifts.iter().enumerate() {
            misses.push(match nearest {
                Some(anchor) => {
                    let level =
                        self.survey.scales[target].level(anchor.results[target].metric.mean());
                    self.miss(target, level, shift - anchor.shifts[target])
                }
                None => self.miss(target, self.survey.levels[target], *shift),
            });
        }
    }

    fn miss(&self, target: usize, from_level: f64, shift: f64) -> f64 {
        let level = from_level + shift;
        if level.is_nan() {
            return MOST_MISS;
        }
        let doubt = match self.outlook {
            Outlook::Cautious => 1e-9,
            Outlook::Hopeful => DOUBT * shift.abs(),
        };
        let scale = self.survey.scales[target];
        let range = self.ranges[target];
        let gap =
            (range.low - scale.mean(level + doubt)).max(scale.mean(level - doubt) - range.high);
        if gap > 0.0 {
            weigh(&self.targets[target], gap)
        } else {
            0.0
        }
    }

    /// The settings of the cells that this scenario reads.
    fn read<'r>(&'r self, revision: &'r Revision) -> impl Iterator<Item = &'r CellSetting> {
        let settings = revision.settings().iter();
        settings.filter(|setting| self.survey.shifts[setting.cell].is_some())
    }

    fn hash_of_cells(&self, revision: &Revision) -> u64 {
        let mut hasher = FxHasher::default();
        for setting in self.read(revision) {
            (setting.cell + 1).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn shifts(&self, revision: &Revision) -> Vec<f64> {
        let mut sums = vec![0.0; self.targets.len()];
        for setting in revision.settings() {
            if let Some(of_values) = &self.survey.shifts[setting.cell] {
                for (sum, shift) in sums.iter_mut().zip(&of_values[setting.value]) {
                    *sum += shift;
                }
            }
        }
        sums
    }
}

/// The part of a range in which so many trials should show that a mean is within it.
fn safe_range(target: &Target, as_it_stands: &TargetResult, trials: u64) -> Interval {
    let range = target.range();
    let estimate = as_it_stands.metric.estimate();
    let margin = |end: f64| {
        if estimate.trials.is_none() || end.is_infinite() {
            return 0.0;
        }
        let variance = if as_it_stands.metric.is_event {
            end * (1.0 - end)
        } else {
            estimate.variance
        };
        let error = (variance.max(0.0) / trials as f64).sqrt();
        (ERRORS_FROM_THE_EDGE * error).min(range.width() / 4.0)
    };
    Interval {
        low: range.low + margin(range.low),
        high: range.high - margin(range.high),
    }
}

fn movers(survey: &Survey, target: usize) -> Vec<usize> {
    let largest_shift = |of_values: &Vec<Vec<f64>>| {
        of_values
            .iter()
            .map(|shifts| shifts[target].abs())
            .fold(0.0, f64::max)
    };
    let cells = survey.shifts.iter().enumerate();
    let mut cells: Vec<(usize, f64)> = cells
        .filter_map(|(cell, shifts)| Some((cell, largest_shift(shifts.as_ref()?))))
        .filter(|(_, shift)| *shift > 1e-9)
        .collect();
    cells.sort_by(|a, b| b.1.total_cmp(&a.1));
    cells
        .into_iter()
        .take(MOST_CELLS_FOR_A_TARGET)
        .map(|(cell, _)| cell)
        .collect()
}
