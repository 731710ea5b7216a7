//! Every unit against every other one at some costs: the margins, and how they move with the numbers of figures.
//!
//! A side of 4.3 figures is one of 4 or of 5. So a pair's margin is a weighted mean over four fights of whole figures,
//! the corners of a square, and the sides of that square give its slopes.

use super::arena::{Arena, Force, Meeting, MeetingOdds};
use super::matrix::Matrix;
use crate::source::Result;
use crate::study::Context;
use crate::study::matchups::duel::{ActingOrder, DuelOdds};

/// A corner that weighs next to nothing still has this share of the trials, for the sake of the slopes.
const LEAST_SHARE: f64 = 0.125;

/// Each matrix has a row for a unit, and a column for the one that it fights.
#[derive(Clone)]
pub struct Margins {
    pub of_pair: Matrix,
    pub squared_errors: Matrix,
    /// What a pair's margin gains for a rise of 1 in the logarithm of the row's figures.
    pub slopes: Matrix,
}

pub struct Tournament {
    pub margins: Margins,
    /// For each unit, the variance of the mean of its slopes.
    pub slope_errors: Vec<f64>,
    /// For each two units once, as the earlier one sees them.
    pub odds: Vec<(ActingOrder, MeetingOdds)>,
}

/// Two whole numbers of figures, with a number that lies between them.
#[derive(Clone, Copy)]
struct Bracket {
    ends: [Force; 2],
    figures: f64,
}

impl Bracket {
    /// It reaches at least `reach` to each side, in logarithms, and is at least one figure wide.
    fn around(unit: usize, figures: f64, reach: f64) -> Self {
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
    fn width(self) -> f64 {
        (self.ends[1].figures - self.ends[0].figures) as f64 / self.figures
    }
}

impl Margins {
    fn zero(units: usize) -> Self {
        Self {
            of_pair: Matrix::zero(units),
            squared_errors: Matrix::zero(units),
            slopes: Matrix::zero(units),
        }
    }

    /// Plays just two fights of each pair, one lopsided each way by `reach`, and draws a line between them.
    /// That is cheap, and has a slope even where a pair is far from even.
    pub fn roughly(
        arena: &mut Arena,
        figures: &[f64],
        reach: f64,
        trials: u64,
        context: &Context,
    ) -> Result<Self> {
        let bracket = |unit: usize| Bracket::around(unit, figures[unit], reach);
        let pairs = pairs(figures.len());
        let meetings = |pair: &ActingOrder| {
            [0, 1].map(|end| Meeting {
                own: bracket(pair.first).ends[end],
                other: bracket(pair.second).ends[1 - end],
                trials,
            })
        };
        let odds = play(arena, pairs.iter().flat_map(meetings), context)?;
        let mut margins = Self::zero(figures.len());
        for (pair, ends) in pairs.iter().zip(odds.chunks(2)) {
            let own = bracket(pair.first);
            let other = bracket(pair.second);
            let width = own.width() + other.width();
            let along =
                (own.weights()[1] * own.width() + other.weights()[0] * other.width()) / width;
            margins.set(*pair, &[(1.0 - along, ends[0]), (along, ends[1])]);
            let slope = (ends[1].margin() - ends[0].margin()) / width;
            margins.slopes[[pair.first, pair.second]] = slope;
            margins.slopes[[pair.second, pair.first]] = slope;
        }
        Ok(margins)
    }

    fn set(&mut self, ActingOrder { first, second }: ActingOrder, parts: &[(f64, MeetingOdds)]) {
        let sum = WeightedSum::of(parts.iter().copied());
        self.of_pair[[first, second]] = sum.value;
        self.of_pair[[second, first]] = -sum.value;
        self.squared_errors[[first, second]] = sum.squared_error;
        self.squared_errors[[second, first]] = sum.squared_error;
    }

    pub fn units(&self) -> usize {
        self.of_pair.size()
    }

    /// A unit's margin, over all the others.
    pub fn of_unit(&self, unit: usize) -> f64 {
        self.of_pair.row(unit).iter().sum::<f64>() / self.others()
    }

    pub fn squared_error_of(&self, unit: usize) -> f64 {
        self.squared_errors.row(unit).iter().sum::<f64>() / self.others().powi(2)
    }

    pub fn slope_of(&self, unit: usize) -> f64 {
        self.slopes.row(unit).iter().sum::<f64>() / self.others()
    }

    pub fn others(&self) -> f64 {
        self.units() as f64 - 1.0
    }
}

/// Of the margins of some meetings.
pub struct WeightedSum {
    pub value: f64,
    pub squared_error: f64,
}

impl WeightedSum {
    pub fn of(parts: impl Iterator<Item = (f64, MeetingOdds)> + Clone) -> Self {
        let errors = parts
            .clone()
            .map(|(weight, it)| weight * weight * it.squared_error());
        Self {
            squared_error: errors.sum(),
            value: parts.map(|(weight, odds)| weight * odds.margin()).sum(),
        }
    }
}

/// The end of the unit's bracket, and of the other's.
const CORNERS: [[usize; 2]; 4] = [[0, 0], [0, 1], [1, 0], [1, 1]];
/// The high end counts for a slope, and the low end against it.
const SIGNS: [f64; 2] = [-1.0, 1.0];

impl Tournament {
    /// The corners of each pair share about so many trials in each acting order.
    pub fn play(
        arena: &mut Arena,
        figures: &[f64],
        trials: u64,
        context: &Context,
    ) -> Result<Self> {
        let bracket = |unit: usize| Bracket::around(unit, figures[unit], 0.0);
        let pairs = pairs(figures.len());
        let meetings = |pair: &ActingOrder| {
            let own = bracket(pair.first);
            let other = bracket(pair.second);
            CORNERS.map(|[a, b]| {
                let share = (own.weights()[a] * other.weights()[b]).max(LEAST_SHARE);
                Meeting {
                    own: own.ends[a],
                    other: other.ends[b],
                    trials: (share * trials as f64).ceil() as u64,
                }
            })
        };
        let odds = play(arena, pairs.iter().flat_map(meetings), context)?;
        let mut tournament = Self {
            margins: Margins::zero(figures.len()),
            slope_errors: vec![0.0; figures.len()],
            odds: Vec::new(),
        };
        for (pair, corners) in pairs.iter().zip(odds.chunks(CORNERS.len())) {
            tournament.add(*pair, [bracket(pair.first), bracket(pair.second)], corners);
        }
        Ok(tournament)
    }

    fn add(&mut self, pair: ActingOrder, [own, other]: [Bracket; 2], corners: &[MeetingOdds]) {
        let weighted = |weight: &dyn Fn(usize, usize) -> f64| {
            let weights = CORNERS.map(|[a, b]| weight(a, b));
            weights.into_iter().zip(corners.iter().copied())
        };
        let parts: Vec<_> = weighted(&|a, b| own.weights()[a] * other.weights()[b]).collect();
        self.margins.set(pair, &parts);
        let own_slope = weighted(&|a, b| SIGNS[a] * other.weights()[b] / own.width());
        self.add_slope(pair, WeightedSum::of(own_slope));
        let other_slope = weighted(&|a, b| -SIGNS[b] * own.weights()[a] / other.width());
        self.add_slope(pair.reversed(), WeightedSum::of(other_slope));
        let mixed = [0, 1].map(|order| {
            let parts = parts.iter().map(|(weight, odds)| (*weight, odds.0[order]));
            DuelOdds::mixed(&parts.collect::<Vec<_>>())
        });
        self.odds.push((pair, MeetingOdds(mixed)));
    }

    fn add_slope(&mut self, pair: ActingOrder, slope: WeightedSum) {
        self.margins.slopes[[pair.first, pair.second]] = slope.value;
        self.slope_errors[pair.first] += slope.squared_error / self.margins.others().powi(2);
    }

    pub fn is_exact(&self) -> bool {
        (0..self.margins.units()).all(|unit| self.margins.squared_error_of(unit) == 0.0)
    }
}

/// Each two of so many units once.
fn pairs(units: usize) -> Vec<ActingOrder> {
    let mut pairs = ActingOrder::all(units);
    pairs.retain(|pair| pair.first < pair.second);
    pairs
}

fn play(
    arena: &mut Arena,
    meetings: impl Iterator<Item = Meeting>,
    context: &Context,
) -> Result<Vec<MeetingOdds>> {
    let meetings: Vec<Meeting> = meetings.collect();
    context.progress.begin(2 * meetings.len() as u64, "fights");
    arena.play(&meetings, context)
}
