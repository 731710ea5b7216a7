//! Going through the faces of some dice in order, and asking of each how many dice show it.

use crate::stats::Distribution;

/// So many dice that fall alike.
#[derive(Clone, Debug)]
pub struct DiceOfKind {
    pub odds: Distribution,
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FaceOrder {
    Rising,
    Falling,
}

pub struct VisitedFace {
    pub value: i64,
    /// The place of its kind of dice.
    pub kind: usize,
    /// For a die of that kind that showed none of the faces before it.
    pub chance: f64,
}

/// Each face of each kind. A value that several kinds have comes once for each.
pub fn faces_in_order(kinds: &[DiceOfKind], order: FaceOrder) -> Vec<VisitedFace> {
    let mut faces = Vec::new();
    for (kind, dice) in kinds.iter().enumerate() {
        let mut points = dice.odds.points().to_vec();
        if order == FaceOrder::Rising {
            points.reverse();
        }
        // From the last to be visited, so that no chance is found by a subtraction.
        let mut remaining = 0.0;
        for (value, chance) in points {
            remaining += chance;
            faces.push(VisitedFace {
                value,
                kind,
                chance: chance / remaining,
            });
        }
    }
    faces.sort_by_key(|face| face.value);
    if order == FaceOrder::Falling {
        faces.reverse();
    }
    faces
}

/// The chance of each number of successes, with `most` standing for itself and all above it.
pub fn binomial(dice: usize, chance: f64, most: usize) -> Vec<f64> {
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
