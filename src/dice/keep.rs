//! Keeping and dropping, solved face by face.
//!
//! The faces are visited in order. A state is how many dice have shown the faces so far, with the total of those that
//! are kept. The number of further dice that show the next face is binomial.
//!
//! So the work grows with a power of the number of dice, and not with the number of ways that they can fall.

use std::ops::Range;

use super::term::Roll;
use super::work::WorkLeft;
use crate::stats::Distribution;

/// The most totals, over all states, that may be held at once.
const MOST_TOTALS: usize = 40_000_000;

/// The faces in the order of the visit, and the places in that order of the dice that are kept.
struct Visit {
    faces: Vec<VisitedFace>,
    kept: Range<usize>,
}

struct VisitedFace {
    value: i64,
    /// For a die that showed none of the faces before it.
    chance: f64,
}

impl Visit {
    /// Starts from the end that reaches the last kept die sooner: the dice after it never matter.
    fn new(die: &Distribution, roll: &Roll) -> Self {
        let face = |(&(value, chance), remaining): (&(i64, f64), f64)| VisitedFace {
            value,
            chance: (chance / remaining).min(1.0),
        };
        let points = die.points().iter();
        if roll.count - roll.kept.start < roll.kept.end {
            Self {
                faces: points.zip(die.at_most()).map(face).rev().collect(),
                kept: roll.count - roll.kept.end..roll.count - roll.kept.start,
            }
        } else {
            Self {
                faces: points.zip(die.at_least()).map(face).collect(),
                kept: roll.kept.clone(),
            }
        }
    }
}

pub fn kept_total(
    work: &mut WorkLeft,
    die: &Distribution,
    roll: &Roll,
    score: impl Fn(i64) -> i64,
) -> Option<Distribution> {
    if roll.kept.is_empty() {
        return Some(Distribution::certain(0));
    }
    let Visit { faces, kept } = Visit::new(die, roll);
    // Scores are counted in steps from the lowest, so that a total is a place in an array.
    let scores = die.map(&score);
    let lowest = scores.min();
    let gaps = scores.points().iter().map(|point| point.0.abs_diff(lowest));
    let step = gaps.fold(0, gcd).max(1);
    let span = usize::try_from(scores.max().abs_diff(lowest) / step).ok()?;
    let mut states = starting_states(work, &kept, span)?;
    for face in faces {
        let worth = (score(face.value).abs_diff(lowest) / step) as usize;
        for placed in (0..kept.end).rev() {
            let (earlier, later) = states.split_at_mut(placed + 1);
            let totals = &mut earlier[placed];
            let unplaced = roll.count - placed;
            let showing = binomial(unplaced, face.chance, later.len());
            work.spend(later.len() * (totals.len() / 4 + 5) + unplaced * 3 + 30)?;
            for (more, next) in (1..).zip(later) {
                let newly_kept = (placed + more).saturating_sub(placed.max(kept.start));
                let shifted = &mut next[newly_kept * worth..];
                for (total, chance) in shifted.iter_mut().zip(&*totals) {
                    *total += chance * showing[more];
                }
            }
            for total in totals {
                *total *= showing[0];
            }
        }
    }
    let least = i128::from(lowest) * kept.len() as i128;
    let totals = (0..).map(|at: i128| (least + at * i128::from(step)) as i64);
    Some(totals.zip(states.swap_remove(kept.end)).collect())
}

/// For each number of dice placed, the chance of each total. None is placed yet. One die adds at most `span`.
fn starting_states(work: &mut WorkLeft, kept: &Range<usize>, span: usize) -> Option<Vec<Vec<f64>>> {
    let widest = kept.len().checked_mul(span)?.checked_add(1)?;
    let totals = widest.checked_mul(kept.end)?;
    if totals > MOST_TOTALS {
        return None;
    }
    work.spend(totals / 2)?;
    let widths = (0..=kept.end).map(|placed| placed.saturating_sub(kept.start) * span + 1);
    let mut states: Vec<_> = widths.map(|width| vec![0.0; width]).collect();
    states[0][0] = 1.0;
    Some(states)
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
