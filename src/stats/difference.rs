//! Whether two independent estimates differ, and by how much.

use super::quantile::{normal_tails, t, t_tails, z};
use super::{Estimate, Interval, binomial};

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
    let by = after.mean - before.mean;
    if before.trials.is_none() && after.trials.is_none() {
        return Shift::exactly(by);
    }
    if before.counts_to_one() && after.counts_to_one() {
        let [old, new] =
            [before, after].map(|side| Estimate::chance(side.mean, side.trials).interval());
        let low = by - (after.mean - new.low).hypot(old.high - before.mean);
        let high = by + (new.high - after.mean).hypot(before.mean - old.low);
        return Shift {
            by,
            interval: Interval { low, high },
            p_value: chance_p_value(before, after),
        };
    }
    match welch(before, after) {
        (0.0, _) => Shift::exactly(by),
        (error, degrees) => {
            let interval = Interval::around(by, t(0.05, degrees) * error);
            Shift {
                by,
                interval,
                p_value: t_tails(by / error, degrees),
            }
        }
    }
}

/// The standard error of the difference, and its degrees of freedom.
fn welch(before: &Estimate, after: &Estimate) -> (f64, f64) {
    let part = |side: &Estimate| {
        side.squared_error().powi(2) / side.trials.map_or(1.0, |n| (n as f64 - 1.0).max(1.0))
    };
    let variance = before.squared_error() + after.squared_error();
    (
        variance.sqrt(),
        if variance > 0.0 {
            variance.powi(2) / (part(before) + part(after))
        } else {
            f64::MAX
        },
    )
}

/// Fisher's exact test of two samples, or the binomial test of one against a known chance.
fn chance_p_value(before: &Estimate, after: &Estimate) -> f64 {
    let counts = |side: &Estimate| {
        side.trials
            .map(|n| ((side.mean * n as f64).round(), n as f64))
    };
    let against = |(count, trials): (f64, f64), chance: f64| {
        binomial::at_least(count, trials, chance).min(binomial::at_least(
            trials - count,
            trials,
            1.0 - chance,
        ))
    };
    let tail =
        match (counts(before), counts(after)) {
            (Some((old, first)), Some((new, second))) => {
                binomial::share_at_least(old, old + new, first, second)
                    .min(binomial::share_at_least(new, old + new, second, first))
            }
            (Some(sample), None) => against(sample, after.mean),
            (None, Some(sample)) => against(sample, before.mean),
            (None, None) => normal_tails(0.0),
        };
    (2.0 * tail).min(1.0)
}

/// Whether a chance moved by more than `tolerance`, with false alarms no likelier than `error`.
pub fn chance_moved(before: &Estimate, after: &Estimate, tolerance: f64, error: f64) -> bool {
    let by = (after.mean - before.mean).abs();
    if by <= tolerance.max(ROUNDING) {
        return false;
    }
    let beyond_tolerance = tolerance == 0.0 || by - tolerance > z(error) * welch(before, after).0;
    beyond_tolerance && difference(before, after).p_value < error
}

/// Whether a mean moved by more than `tolerance` of itself, with false alarms no likelier than `error`.
pub fn mean_moved(before: &Estimate, after: &Estimate, tolerance: f64, error: f64) -> bool {
    let by = (after.mean - before.mean).abs();
    let Some(fewest) = before.trials.into_iter().chain(after.trials).min() else {
        return by > (tolerance * before.mean.abs()).max(ROUNDING);
    };
    // A sample that missed a rare value understates its variance, so both take the larger one.
    let variance = before.variance.max(after.variance);
    let (standard_error, degrees) = welch(
        &Estimate {
            variance,
            ..*before
        },
        &Estimate { variance, ..*after },
    );
    // The first Cornish-Fisher term bounds what a skewed metric adds to Welch's threshold.
    let skew = before.spread.max(after.spread).max(1.0) * z(error).powi(2) / (6.0 * fewest as f64);
    by - tolerance * before.mean.abs() > t(error, degrees) * standard_error + skew
}

/// Which changes are real. Where none is, one is called real at most one time in twenty.
pub fn are_real(shifts: impl IntoIterator<Item = Shift>) -> Vec<bool> {
    holm(
        &shifts
            .into_iter()
            .map(|shift| shift.p_value)
            .collect::<Vec<_>>(),
        0.05,
    )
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
