//! The fights of whole figures that stand for one of fractions.
//!
//! A side of 4.3 figures is one of 4 or of 5. So a pair's margin is a weighted mean over four fights, the corners of a
//! square, and the sides of that square give its slopes.

use super::arena::{Force, Meeting};

/// The high end counts for a slope, and the low end against it.
const SIGNS: [f64; 2] = [-1.0, 1.0];

/// Two whole numbers of figures, with a number that lies between them.
#[derive(Clone, Copy)]
pub struct Bracket {
    ends: [Force; 2],
    figures: f64,
}

/// One fight of a pair, and how much its margin counts.
#[derive(Clone, Copy)]
pub struct Corner {
    own: Force,
    other: Force,
    /// In the pair's margin.
    pub weight: f64,
    /// In the slope of the unit's margin, and in that of the other's.
    pub slope_weights: [f64; 2],
}

impl Bracket {
    /// It reaches at least `reach` to each side, in logarithms, and is at least one figure wide.
    pub fn around(unit: usize, figures: f64, reach: f64) -> Self {
        let low = (figures * (-reach).exp()).floor() as u64;
        let high = ((figures * reach.exp()).ceil() as u64).max(low + 1);
        Self {
            ends: [low, high].map(|figures| Force { unit, figures }),
            figures,
        }
    }

    /// How much each end counts.
    fn weights(self) -> [f64; 2] {
        let [low, high] = self.ends.map(|end| end.figures as f64);
        let along = (self.figures - low) / (high - low);
        [1.0 - along, along]
    }

    /// As a share of the figures.
    pub fn width(self) -> f64 {
        (self.ends[1].figures - self.ends[0].figures) as f64 / self.figures
    }
}

impl Corner {
    pub fn of_square(own: Bracket, other: Bracket) -> Vec<Self> {
        let corner = |[a, b]: [usize; 2]| Self {
            own: own.ends[a],
            other: other.ends[b],
            weight: own.weights()[a] * other.weights()[b],
            slope_weights: [
                SIGNS[a] * other.weights()[b] / own.width(),
                -SIGNS[b] * own.weights()[a] / other.width(),
            ],
        };
        [[0, 0], [0, 1], [1, 0], [1, 1]].map(corner).into()
    }

    /// Just the two that are most lopsided, with a line between them.
    /// That takes the margin to depend on nothing but the ratio of the figures.
    pub fn of_diagonal(own: Bracket, other: Bracket) -> Vec<Self> {
        let width = own.width() + other.width();
        let corner = |end: usize| {
            let of_own = own.weights()[end] * own.width();
            let of_other = other.weights()[1 - end] * other.width();
            Self {
                own: own.ends[end],
                other: other.ends[1 - end],
                weight: (of_own + of_other) / width,
                slope_weights: [SIGNS[end] / width; 2],
            }
        };
        [0, 1].map(corner).into()
    }

    pub fn meeting(&self, trials: u64) -> Meeting {
        Meeting {
            own: self.own,
            other: self.other,
            trials,
        }
    }
}
