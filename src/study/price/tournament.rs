//! Every unit against every other one at some costs: the margins, and how they move with the numbers of figures.

use super::arena::{Arena, Meeting, MeetingOdds};
use super::corner::{Bracket, Corner};
use super::matrix::Matrix;
use crate::source::Result;
use crate::study::Context;
use crate::study::matchups::duel::{ActingOrder, DuelOdds};

/// A corner that weighs next to nothing still has this share of the trials, for the sake of the slopes.
const LEAST_SHARE: f64 = 0.125;
/// With fewer trials for a pair, preparing its fights takes longer than playing them, and luck outweighs small errors.
pub const FEW_TRIALS: u64 = 500;
/// Then two corners do for a pair to both of whom one figure is no more than this share.
const NARROW: f64 = 1.0 / 15.0;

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

impl Margins {
    fn zero(units: usize) -> Self {
        Self {
            of_pair: Matrix::zero(units),
            squared_errors: Matrix::zero(units),
            slopes: Matrix::zero(units),
        }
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

impl Tournament {
    /// The corners of each pair share about so many trials in each acting order.
    pub fn play(
        arena: &mut Arena,
        figures: &[f64],
        trials: u64,
        context: &Context,
    ) -> Result<Self> {
        let is_hasty = trials < FEW_TRIALS && arena.only_samples();
        let corners = |pair: ActingOrder| {
            let [own, other] = brackets(pair, figures, 0.0);
            match is_hasty && own.width().max(other.width()) <= NARROW {
                true => Corner::of_diagonal(own, other),
                false => Corner::of_square(own, other),
            }
        };
        let share =
            |corner: &Corner| (corner.weight.max(LEAST_SHARE) * trials as f64).ceil() as u64;
        Self::of_corners(arena, figures.len(), corners, share, context)
    }

    /// Plays just two fights of each pair, one lopsided each way by `reach`, with so many trials each.
    /// That is cheap, and has a slope even where a pair is far from even.
    pub fn play_roughly(
        arena: &mut Arena,
        figures: &[f64],
        reach: f64,
        trials: u64,
        context: &Context,
    ) -> Result<Self> {
        let corners = |pair: ActingOrder| {
            let [own, other] = brackets(pair, figures, reach);
            Corner::of_diagonal(own, other)
        };
        Self::of_corners(arena, figures.len(), corners, |_| trials, context)
    }

    fn of_corners(
        arena: &mut Arena,
        units: usize,
        corners_of: impl Fn(ActingOrder) -> Vec<Corner>,
        trials_of: impl Fn(&Corner) -> u64,
        context: &Context,
    ) -> Result<Self> {
        let pairs = pairs(units);
        let corners: Vec<Vec<Corner>> = pairs.iter().copied().map(corners_of).collect();
        let meeting = |corner: &Corner| corner.meeting(trials_of(corner));
        let meetings: Vec<Meeting> = corners.iter().flatten().map(meeting).collect();
        context.progress.begin(2 * meetings.len() as u64, "fights");
        let mut odds = arena.play(&meetings, context)?.into_iter();
        let mut tournament = Self {
            margins: Margins::zero(units),
            slope_errors: vec![0.0; units],
            odds: Vec::new(),
        };
        for (pair, corners) in pairs.into_iter().zip(corners) {
            let played: Vec<_> = corners.into_iter().zip(odds.by_ref()).collect();
            tournament.add(pair, &played);
        }
        Ok(tournament)
    }

    fn add(&mut self, pair: ActingOrder, played: &[(Corner, MeetingOdds)]) {
        let parts: Vec<_> = played.iter().map(|(it, odds)| (it.weight, *odds)).collect();
        self.margins.set(pair, &parts);
        for (side, pair) in [pair, pair.reversed()].into_iter().enumerate() {
            let slope = played
                .iter()
                .map(|(it, odds)| (it.slope_weights[side], *odds));
            self.add_slope(pair, WeightedSum::of(slope));
        }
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

fn brackets(pair: ActingOrder, figures: &[f64], reach: f64) -> [Bracket; 2] {
    [pair.first, pair.second].map(|unit| Bracket::around(unit, figures[unit], reach))
}
