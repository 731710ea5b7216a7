//! Whether a result differs from its baseline by more than luck would explain.

use indexmap::IndexMap;

use super::baseline::{Baseline, BaselineMetric, GameVersion};
use crate::outcome::{Metric, MetricKey, MetricKind, Outcome};
use crate::stats::{Estimate, chance_moved, mean_moved, z};

/// The chance of a false alarm for a whole scenario.
const ERROR: f64 = 1e-6;
/// A change is called detectable if it would be caught 19 times in 20.
const POWER: f64 = 1.645;

pub struct Drift {
    /// Those that moved come first, the largest change leading.
    pub metrics: Vec<Moved>,
    /// The least change in an even chance that this check can be trusted to catch.
    pub detectable: f64,
}

pub struct Moved {
    pub key: MetricKey,
    pub before: Option<Metric>,
    pub after: Option<Metric>,
    pub has_moved: bool,
    /// Where the mean held and the shape did not.
    pub tail: Option<MovedTail>,
}

/// The chance of at least some value.
#[derive(Clone, Copy)]
pub struct MovedTail {
    pub least: i64,
    pub before: Estimate,
    pub after: Estimate,
}

/// How far a figure may move, and the chance of a false alarm for each figure that is tested.
#[derive(Clone, Copy)]
struct DriftTest {
    tolerance: f64,
    error: f64,
}

impl Moved {
    fn size(&self) -> f64 {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => before.distance(after),
            _ => f64::INFINITY,
        }
    }
}

impl MovedTail {
    fn size(&self) -> f64 {
        (self.after.mean - self.before.mean).abs()
    }
}

pub fn measure(
    baseline: &Baseline,
    outcome: &Outcome,
    games: GameVersion,
    tolerance: f64,
) -> Drift {
    let kept = baseline.metrics();
    let figures: usize = kept.values().map(|kept| 1 + kept.tails.len()).sum();
    let test = DriftTest {
        tolerance,
        error: ERROR / figures as f64,
    };
    let mut metrics = Vec::new();
    for (key, before) in &kept {
        metrics.push(test.compare(key, before, outcome.metrics.get(key)));
    }
    for (key, after) in &outcome.metrics {
        let is_ours = games == GameVersion::Newer && is_of_a_known_owner(key, &kept);
        if !kept.contains_key(key) && !is_ours {
            metrics.push(Moved {
                key: key.clone(),
                before: None,
                after: Some(after.clone()),
                has_moved: true,
                tail: None,
            });
        }
    }
    metrics.sort_by(|a, b| {
        let moved_first = b.has_moved.cmp(&a.has_moved);
        moved_first.then(b.size().total_cmp(&a.size()))
    });
    Drift {
        metrics,
        detectable: test.detectable([baseline.trials, outcome.trials()]),
    }
}

/// Whether a metric is a count of a side or a unit that the baseline has.
fn is_of_a_known_owner(key: &MetricKey, kept: &IndexMap<MetricKey, BaselineMetric>) -> bool {
    matches!(key.kind(), MetricKind::Count { owner } if kept.contains_key(&MetricKey::out(owner)))
}

impl DriftTest {
    fn compare(self, key: &MetricKey, before: &BaselineMetric, after: Option<&Metric>) -> Moved {
        let mut moved = Moved {
            key: key.clone(),
            before: Some(before.metric.clone()),
            after: after.cloned(),
            has_moved: true,
            tail: None,
        };
        if let Some(after) = after
            && !self.has_mean_moved(&before.metric, after)
        {
            moved.tail = self.moved_tail(before, after);
            moved.has_moved = moved.tail.is_some();
        }
        moved
    }

    fn has_mean_moved(self, before: &Metric, after: &Metric) -> bool {
        let old = before.estimate();
        let new = after.estimate();
        if before.is_event {
            chance_moved(&old, &new, self.tolerance, self.error)
        } else if old.counts_to_one() && new.counts_to_one() {
            chance_moved(&old, &new, self.tolerance * old.mean, self.error)
        } else {
            mean_moved(&old, &new, self.tolerance, self.error)
        }
    }

    /// The tail that moved most, of those that moved. Two exact results are held together at every value.
    fn moved_tail(self, kept: &BaselineMetric, after: &Metric) -> Option<MovedTail> {
        let before = &kept.metric;
        let values: Vec<i64> = if before.trials.is_none() && after.trials.is_none() {
            let points = before.distribution().iter().chain(after.distribution());
            points.map(|(value, _)| *value).collect()
        } else {
            kept.tails.to_vec()
        };
        let old = chance_of_at_least(before);
        let new = chance_of_at_least(after);
        values
            .into_iter()
            .map(|least| MovedTail {
                least,
                before: old(least),
                after: new(least),
            })
            .filter(|tail| chance_moved(&tail.before, &tail.after, self.tolerance, self.error))
            .max_by(|a, b| a.size().total_cmp(&b.size()))
    }

    /// `trials` are those of the baseline and of the result.
    fn detectable(self, trials: [Option<u64>; 2]) -> f64 {
        let sampled = trials.into_iter().flatten();
        let variance: f64 = sampled.map(|trials| 0.25 / trials as f64).sum();
        if variance > 0.0 {
            self.tolerance + (z(self.error) + POWER) * variance.sqrt()
        } else {
            self.tolerance + 1e-9
        }
    }
}

fn chance_of_at_least(metric: &Metric) -> impl Fn(i64) -> Estimate {
    let tails = metric.distribution.at_least();
    move |least| {
        let at = metric
            .distribution()
            .partition_point(|(value, _)| *value < least);
        Estimate::chance(tails.get(at).copied().unwrap_or(0.0), metric.trials)
    }
}
