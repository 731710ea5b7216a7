//! Whether a result differs from its baseline by more than luck would explain.

use super::Baseline;
use crate::outcome::{Metric, Outcome};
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
    pub name: String,
    pub before: Option<Metric>,
    pub after: Option<Metric>,
    pub has_moved: bool,
    /// Where the mean held and the shape did not: a value, and the chance of at least that before and after.
    pub tail: Option<(i64, [Estimate; 2])>,
}

impl Moved {
    fn size(&self) -> f64 {
        self.before
            .as_ref()
            .zip(self.after.as_ref())
            .map_or(f64::INFINITY, |(before, after)| before.distance(after))
    }
}

pub fn measure(baseline: &Baseline, outcome: &Outcome, tolerance: f64) -> Drift {
    let kept: Vec<_> = baseline.metrics().collect();
    let known: rustc_hash::FxHashSet<&String> = kept.iter().map(|(name, ..)| *name).collect();
    let trials = kept
        .first()
        .and_then(|(_, metric, _)| metric.trials)
        .into_iter()
        .chain(outcome.trials());
    let error = ERROR
        / kept
            .iter()
            .map(|(_, _, tails)| 1 + tails.len())
            .sum::<usize>() as f64;
    let mut metrics = Vec::new();
    for (name, before, tails) in kept {
        let after = outcome.metrics.get(name);
        let mean_has_moved =
            after.is_none_or(|after| match (before.estimate(), after.estimate()) {
                (old, new) if before.is_event => chance_moved(&old, &new, tolerance, error),
                (old, new) if old.is_chance && new.is_chance => {
                    chance_moved(&old, &new, tolerance * old.mean, error)
                }
                (old, new) => mean_moved(&old, &new, tolerance, error),
            });
        let tail = after
            .filter(|_| !mean_has_moved)
            .and_then(|after| moved_tail(&before, after, tails, tolerance, error));
        metrics.push(Moved {
            name: name.clone(),
            before: Some(before),
            after: after.cloned(),
            has_moved: mean_has_moved || tail.is_some(),
            tail,
        });
    }
    let new = outcome
        .metrics
        .iter()
        .filter(|(name, _)| !known.contains(name));
    metrics.extend(new.map(|(name, after)| Moved {
        name: name.clone(),
        before: None,
        after: Some(after.clone()),
        has_moved: true,
        tail: None,
    }));
    metrics.sort_by(|a, b| {
        b.has_moved
            .cmp(&a.has_moved)
            .then(b.size().total_cmp(&a.size()))
    });
    let variance: f64 = trials.map(|trials| 0.25 / trials as f64).sum();
    Drift {
        metrics,
        detectable: tolerance
            + if variance > 0.0 {
                (z(error) + POWER) * variance.sqrt()
            } else {
                1e-9
            },
    }
}

/// The tail that moved most, of those that moved. Two exact results are held together at every value.
fn moved_tail(
    before: &Metric,
    after: &Metric,
    chosen: &[i64],
    tolerance: f64,
    error: f64,
) -> Option<(i64, [Estimate; 2])> {
    let every = before
        .distribution()
        .iter()
        .chain(after.distribution())
        .map(|point| point.0);
    let values: Vec<i64> = if before.trials.or(after.trials).is_none() {
        every.collect()
    } else {
        chosen.to_vec()
    };
    let [old, new] = [before, after].map(|metric| {
        let (points, tails) = (metric.distribution(), metric.distribution.at_least());
        move |value: i64| {
            Estimate::chance(
                tails
                    .get(points.partition_point(|point| point.0 < value))
                    .map_or(0.0, |tail| *tail),
                metric.trials,
            )
        }
    });
    let moved = values
        .into_iter()
        .map(|value| (value, [old(value), new(value)]))
        .filter(|(_, [old, new])| chance_moved(old, new, tolerance, error));
    moved.max_by(|(_, a), (_, b)| {
        (a[1].mean - a[0].mean)
            .abs()
            .total_cmp(&(b[1].mean - b[0].mean).abs())
    })
}
