//! Keeping and dropping, solved face by face.
//!
//! The faces are visited in order. A state is how many dice have shown the faces so far, with the total of those that
//! are kept. The number of further dice that show the next face is binomial.

use super::Roll;
use super::odds::Solver;
use crate::stats::Distribution;

/// The most totals, over all states, that may be held at once.
const MOST_TOTALS: usize = 40_000_000;

pub(super) fn kept_total(
    solver: &mut Solver,
    die: &Distribution,
    roll: &Roll,
    score: impl Fn(i64) -> i64,
) -> Option<Distribution> {
    if roll.kept.is_empty() {
        return Some(Distribution::certain(0));
    }
    // Start from the end that reaches the last kept die sooner: the dice after it never matter.
    let from_top = roll.count - roll.kept.start < roll.kept.end;
    let kept = if from_top {
        roll.count - roll.kept.end..roll.count - roll.kept.start
    } else {
        roll.kept.clone()
    };
    let mut faces: Vec<_> = die
        .points()
        .iter()
        .zip(if from_top {
            die.at_most()
        } else {
            die.at_least()
        })
        .collect();
    if from_top {
        faces.reverse();
    }
    let scores = die.map(&score);
    let step = scores
        .points()
        .iter()
        .fold(0, |step, point| gcd(step, point.0.abs_diff(scores.min())))
        .max(1);
    let span = usize::try_from(scores.max().abs_diff(scores.min()) / step).ok()?;
    let width = |placed: usize| {
        placed
            .saturating_sub(kept.start)
            .checked_mul(span)?
            .checked_add(1)
    };
    let totals = width(kept.end)?
        .checked_mul(kept.end)
        .filter(|totals| *totals <= MOST_TOTALS)?;
    solver.spend(totals / 2)?;

    let mut states = (0..=kept.end)
        .map(|placed| Some(vec![0.0; width(placed)?]))
        .collect::<Option<Vec<_>>>()?;
    states[0][0] = 1.0;
    for (&(face, p), remaining) in faces {
        let worth = (score(face).abs_diff(scores.min()) / step) as usize;
        for placed in (0..kept.end).rev() {
            let (earlier, later) = states.split_at_mut(placed + 1);
            let totals = &mut earlier[placed];
            let showing = binomial(roll.count - placed, (p / remaining).min(1.0), later.len());
            solver.spend(later.len() * (totals.len() / 4 + 5) + (roll.count - placed) * 3 + 30)?;
            for (more, next) in (1..).zip(later) {
                let newly_kept = (placed + more).saturating_sub(placed.max(kept.start));
                let shifted = next[newly_kept * worth..].iter_mut();
                shifted
                    .zip(&*totals)
                    .for_each(|(total, q)| *total += q * showing[more]);
            }
            totals.iter_mut().for_each(|total| *total *= showing[0]);
        }
    }
    let total = |at: usize| {
        (i128::from(scores.min()) * kept.len() as i128 + at as i128 * i128::from(step)) as i64
    };
    Some(
        states[kept.end]
            .iter()
            .enumerate()
            .map(|(at, p)| (total(at), *p))
            .collect(),
    )
}

/// The chance of each number of successes, with `most` standing for itself and all above it.
fn binomial(dice: usize, chance: f64, most: usize) -> Vec<f64> {
    // Outward from the likeliest count, so that nothing underflows that matters.
    let mode = (((dice + 1) as f64 * chance) as usize).min(dice);
    let mut weights = vec![0.0; dice + 1];
    weights[mode] = 1.0;
    for k in mode..dice {
        weights[k + 1] = weights[k] * (dice - k) as f64 / (k + 1) as f64 * chance / (1.0 - chance);
    }
    for k in (0..mode).rev() {
        weights[k] = weights[k + 1] * (k + 1) as f64 / (dice - k) as f64 * (1.0 - chance) / chance;
    }
    let total: f64 = weights.iter().sum();
    let tail = weights.drain(most..).sum();
    weights
        .into_iter()
        .chain([tail])
        .map(|weight| weight / total)
        .collect()
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
