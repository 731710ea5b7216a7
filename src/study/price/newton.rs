//! One step of Newton's method towards the costs at which every margin is zero, with its sampling error.
//!
//! The unknowns are the changes in the logarithms of the costs. The margins add up to zero, which leaves one degree of
//! freedom, and keeping the total of the costs takes that away. The step is linear in the pairs' margins, so its variance
//! follows from theirs.

use super::matrix::{Matrix, dot};
use super::tournament::Margins;

/// Added to each unit's slope, so that the equations can be solved where no cost makes a difference.
const RIDGE: f64 = 0.01;
/// Rescaling can push another cost down to the least, and is then done again.
const RESCALINGS: usize = 20;

/// What one figure of each unit costs.
#[derive(Clone)]
pub struct PriceList {
    pub costs: Vec<f64>,
    pub budget: f64,
    /// A cheaper figure would make a fight too large.
    pub least: f64,
}

/// For each unit, in the logarithm of its cost.
pub struct NewtonStep {
    pub changes: Vec<f64>,
    pub squared_errors: Vec<f64>,
}

impl PriceList {
    /// How many of each unit the budget buys.
    pub fn figures(&self) -> Vec<f64> {
        self.costs.iter().map(|cost| self.budget / cost).collect()
    }

    /// Whether a unit costs as little as it can, and still loses.
    pub fn is_hopeless(&self, unit: usize, margins: &Margins) -> bool {
        self.costs[unit] <= self.least && margins.of_unit(unit) < 0.0
    }

    /// No unit moves by much more than `radius`: the further one is from even, the steeper its slope is taken to be.
    pub fn step(&self, margins: &Margins, radius: f64) -> NewtonStep {
        let units = 0..self.costs.len();
        let free: Vec<usize> = units.filter(|it| !self.is_hopeless(*it, margins)).collect();
        let response = self.response(margins, &free, radius);
        let of_units: Vec<f64> = (0..self.costs.len())
            .map(|it| margins.of_unit(it))
            .collect();
        let squared_error = |unit: usize| squared_error(response.row(unit), margins);
        NewtonStep {
            changes: response.times(&of_units),
            squared_errors: (0..self.costs.len()).map(squared_error).collect(),
        }
    }

    /// How each cost has to move for each unit's margin. Those of units that are not free stay, and then the others
    /// cannot all have a margin of zero: they get equal ones.
    fn response(&self, margins: &Margins, free: &[usize], radius: f64) -> Matrix {
        let inverse = jacobian(margins, free, radius).inverse();
        let costs: Vec<f64> = free.iter().map(|unit| self.costs[*unit]).collect();
        let for_equal_margins = inverse.times(&vec![1.0; free.len()]);
        let their_total = dot(&costs, &for_equal_margins);
        let mut response = Matrix::zero(self.costs.len());
        for (column, cause) in free.iter().enumerate() {
            let moves: Vec<f64> = (0..free.len()).map(|row| inverse[[row, column]]).collect();
            let excess = dot(&costs, &moves) / their_total;
            for (row, unit) in free.iter().enumerate() {
                response[[*unit, *cause]] = moves[row] - excess * for_equal_margins[row];
            }
        }
        response
    }

    /// With the same total.
    pub fn after(&self, step: &NewtonStep) -> Self {
        let total: f64 = self.costs.iter().sum();
        let moved = |(cost, change): (&f64, &f64)| cost * change.clamp(-2.0, 2.0).exp();
        let mut costs: Vec<f64> = self.costs.iter().zip(&step.changes).map(moved).collect();
        for _ in 0..RESCALINGS {
            let is_free = |cost: &&f64| **cost > self.least;
            let free: f64 = costs.iter().filter(is_free).sum();
            let held = costs.len() - costs.iter().filter(is_free).count();
            let scale = (total - held as f64 * self.least) / free;
            for cost in &mut costs {
                *cost = if *cost > self.least {
                    *cost * scale
                } else {
                    0.0
                }
                .max(self.least);
            }
        }
        Self { costs, ..*self }
    }
}

impl NewtonStep {
    /// The furthest that any cost moves against the middle one.
    pub fn size(&self) -> f64 {
        let mut changes = self.changes.clone();
        changes.sort_by(f64::total_cmp);
        let middle = changes[changes.len() / 2];
        (middle - changes[0]).max(changes[changes.len() - 1] - middle)
    }
}

/// How each free unit's margin falls as each one's cost rises. More figures never do worse, so a slope below zero is
/// noise. Without those, each column's diagonal outweighs the rest of it.
fn jacobian(margins: &Margins, free: &[usize], radius: f64) -> Matrix {
    let slope =
        |unit: usize, other: usize| margins.slopes[[unit, other]].max(0.0) / margins.others();
    let mut jacobian = Matrix::zero(free.len());
    for (column, &unit) in free.iter().enumerate() {
        for (row, &other) in free.iter().enumerate() {
            jacobian[[row, column]] = -slope(unit, other);
        }
        let own: f64 = (0..margins.units()).map(|other| slope(unit, other)).sum();
        jacobian[[column, column]] = own + RIDGE + margins.of_unit(unit).abs() / radius;
    }
    jacobian
}

/// Of a weighted sum of the units' margins. What luck gives one of a pair, it takes from the other.
fn squared_error(weights: &[f64], margins: &Margins) -> f64 {
    let mut sum = 0.0;
    for (unit, own) in weights.iter().enumerate() {
        for (other, weight) in weights[..unit].iter().enumerate() {
            sum += (own - weight).powi(2) * margins.squared_errors[[unit, other]];
        }
    }
    sum / margins.others().powi(2)
}
