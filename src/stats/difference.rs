//! Whether two independent estimates differ, and by how much.

use super::binomial::{self, Successes};
use super::interval::{USUAL_ERROR, degrees_of_freedom};
use super::quantile::{t, t_tails, z};
use super::{Estimate, Interval};

/// Two exact figures that are closer than this differ only by rounding.
const ROUNDING: f64 = 1e-9;

/// The change from one estimate to another.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub by: f64,
    pub interval: Interval,
    /// The chance of so large a change from luck alone.
    pub p_value: f64,
}

impl Shift {
    /// From or to a ratio over nothing.
    const UNKNOWN: Self = Self {
        by: f64::NAN,
        interval: Interval {
            low: f64::NAN,
            high: f64::NAN,
        },
        p_value: 1.0,
    };

    pub fn exactly(by: f64) -> Self {
        Self {
            by,
            interval: Interval::around(by, 0.0),
            p_value: f64::from(by.abs() <= ROUNDING),
        }
    }
}

/// The change with its 95% interval: Newcombe's for chances, and Welch's otherwise.
pub fn difference(before: &Estimate, after: &Estimate) -> Shift {
    if before.mean.is_nan() || after.mean.is_nan() {
        Shift::UNKNOWN
    } else if before.trials.is_none() && after.trials.is_none() {
        Shift::exactly(after.mean - before.mean)
    } else if (before.is_chance || after.is_chance)
        && before.counts_to_one()
        && after.counts_to_one()
    {
        of_chances(before, after)
    } else {
        of_means(before, after)
    }
}

fn of_chances(before: &Estimate, after: &Estimate) -> Shift {
    let by = after.mean - before.mean;
    let old = Estimate::chance(before.mean, before.trials).interval();
    let new = Estimate::chance(after.mean, after.trials).interval();
    Shift {
        by,
        interval: Interval {
            low: by - (after.mean - new.low).hypot(old.high - before.mean),
            high: by + (new.high - after.mean).hypot(before.mean - old.low),
        },
        p_value: chance_p_value(before, after),
    }
}

fn of_means(before: &Estimate, after: &Estimate) -> Shift {
    let by = after.mean - before.mean;
    let apart = wholly_apart(before, after);
    let welch = Welch::of(
        &with_some_spread(before, after),
        &with_some_spread(after, before),
    );
    let (reach, p_value) = if welch.standard_error > 0.0 {
        (welch.reach(USUAL_ERROR), welch.p_value(by))
    } else {
        (
            by.abs() * apart.interval.width(),
            Shift::exactly(by).p_value,
        )
    };
    let possible = Interval {
        low: after.possible.low - before.possible.high,
        high: after.possible.high - before.possible.low,
    };
    Shift {
        by,
        interval: Interval::around(by, reach).within(possible),
        p_value: p_value.max(apart.p_value),
    }
}

/// The strongest evidence that samples of these sizes can give: every trial of one lies above all of the other.
fn wholly_apart(before: &Estimate, after: &Estimate) -> Shift {
    let never = Estimate::chance(0.0, before.trials);
    let always = Estimate::chance(1.0, after.trials);
    of_chances(&never, &always)
}

/// A sample with no spread says nothing of its variance, so it takes the other's.
fn with_some_spread(own: &Estimate, other: &Estimate) -> Estimate {
    let variance = if own.has_no_spread() {
        other.variance
    } else {
        own.variance
    };
    Estimate { variance, ..*own }
}

/// How far luck moves the difference of two means.
struct Welch {
    standard_error: f64,
    degrees: f64,
}

impl Welch {
    fn of(before: &Estimate, after: &Estimate) -> Self {
        let part = |side: &Estimate| {
            side.squared_error().powi(2) / side.trials.map_or(1.0, degrees_of_freedom)
        };
        let variance = before.squared_error() + after.squared_error();
        let degrees = if variance > 0.0 {
            variance.powi(2) / (part(before) + part(after))
        } else {
            f64::MAX
        };
        Self {
            standard_error: variance.sqrt(),
            degrees,
        }
    }

    fn reach(&self, error: f64) -> f64 {
        t(error, self.degrees) * self.standard_error
    }

    fn p_value(&self, by: f64) -> f64 {
        t_tails(by / self.standard_error, self.degrees)
    }
}

/// Fisher's exact test of two samples, or the binomial test of one against a known chance.
fn chance_p_value(before: &Estimate, after: &Estimate) -> f64 {
    let successes = |side: &Estimate| {
        let trials = side.trials? as f64;
        let count = (side.mean * trials).round();
        Some(Successes { count, trials })
    };
    let against = |sample: Successes, chance: f64| {
        let as_many = binomial::at_least(sample, chance);
        as_many.min(binomial::at_least(sample.failures(), 1.0 - chance))
    };
    let tail = match (successes(before), successes(after)) {
        (Some(old), Some(new)) => {
            binomial::share_at_least(old, new).min(binomial::share_at_least(new, old))
        }
        (Some(sample), None) => against(sample, after.mean),
        (None, Some(sample)) => against(sample, before.mean),
        (None, None) => return Shift::exactly(after.mean - before.mean).p_value,
    };
    (2.0 * tail).min(1.0)
}

/// Whether a chance moved by more than `tolerance`, with false alarms no likelier than `error`.
pub fn chance_moved(before: &Estimate, after: &Estimate, tolerance: f64, error: f64) -> bool {
    let by = (after.mean - before.mean).abs();
    if by <= tolerance.max(ROUNDING) {
        return false;
    }
    let luck = z(error) * Welch::of(before, after).standard_error;
    let is_beyond_tolerance = tolerance == 0.0 || by - tolerance > luck;
    is_beyond_tolerance && chance_p_value(before, after) < error
}

/// Whether a mean moved by more than `tolerance` of itself, with false alarms no likelier than `error`.
pub fn mean_moved(before: &Estimate, after: &Estimate, tolerance: f64, error: f64) -> bool {
    let by = (after.mean - before.mean).abs();
    let tolerated = tolerance * before.mean.abs();
    let Some(fewest) = before.trials.into_iter().chain(after.trials).min() else {
        return by > tolerated.max(ROUNDING);
    };
    // A sample that missed a rare value understates its variance, so both take the larger one.
    let variance = before.variance.max(after.variance);
    let widened = |side: &Estimate| Estimate { variance, ..*side };
    let welch = Welch::of(&widened(before), &widened(after));
    // The first Cornish-Fisher term bounds what a skewed metric adds to Welch's threshold.
    let spread = before.spread.max(after.spread).max(1.0);
    let skew = spread * z(error).powi(2) / (6.0 * fewest as f64);
    by - tolerated > welch.reach(error) + skew && wholly_apart(before, after).p_value < error
}

/// Which changes are real. Where none is, one is called real at most one time in twenty.
pub fn are_real(shifts: impl IntoIterator<Item = Shift>) -> Vec<bool> {
    let p_values: Vec<f64> = shifts.into_iter().map(|shift| shift.p_value).collect();
    holm(&p_values, USUAL_ERROR)
}

/// Which tests stay significant under Holm's correction.
pub(super) fn holm(p_values: &[f64], error: f64) -> Vec<bool> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let mut significant = vec![false; order.len()];
    for (rank, &test) in order.iter().enumerate() {
        if p_values[test] * (order.len() - rank) as f64 > error {
            break;
        }
        significant[test] = true;
    }
    significant
}
