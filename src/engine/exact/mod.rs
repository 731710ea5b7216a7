//! The exact engine, which works out the probability of every outcome.
//!
//! A fight is a [`Graph`] whose nodes are the states in which a roll is made, with all that no longer matters left out.
//! Probability is pushed through it once, to find an order in which equal states meet. That order is then replayed with
//! a histogram for each series that the states do not imply, so the joint distribution of the tallies is never needed.

mod batch;
mod census;
mod course;
mod endless;
mod flow;
mod forecast;
mod graph;
mod implied;
mod liveness;
mod partial;
mod pool;
mod region;
mod replay;
mod schedule;

pub(super) use flow::{Flow, Pruning};
pub(super) use graph::{END, Edge, Grain, Graph, NodeId, RoundLimit, START};

use super::budget::{Budget, Unsolved};
use super::course::Course;
use super::metrics;
use super::ratios::Correlations;
use crate::fight::Fight;
use crate::outcome::{Method, Outcome};
use crate::source::{Cancel, Result};
use crate::stats::Distribution;

/// Half of the 1e-12 that may be left out. The tails of exploding dice take far less than the other half.
const EXACT: Pruning = Pruning::Negligible {
    below: 1e-18,
    in_all: 5e-13,
};

pub struct Solution {
    pub outcome: Outcome,
    /// The mean of each counter.
    pub means: Vec<f64>,
    /// Empty unless [`Fight::follows_rounds`].
    pub course: Course,
}

/// `None` when the fight is too large for the budget.
pub fn solve(fight: &Fight, budget: Budget, cancel: &Cancel) -> Result<Option<Solution>> {
    let solved = match solve_series(fight, budget.until(cancel)) {
        Ok(solved) => solved,
        Err(Unsolved::Spent) => return cancel.check().map(|()| None),
        Err(Unsolved::Trap(trap)) => return Err(trap.diagnostic(fight)),
    };
    let method = Method::Exact { cut: solved.cut };
    Ok(Some(Solution {
        outcome: metrics::outcome(fight, method, &solved.series, &Correlations::default())?,
        means: solved.means,
        course: solved.course,
    }))
}

struct SolvedSeries {
    series: Vec<Distribution>,
    means: Vec<f64>,
    course: Course,
    cut: f64,
}

fn solve_series(fight: &Fight, budget: Budget) -> Result<SolvedSeries, Unsolved> {
    let mut graph = Graph::new(fight, Grain::WhereStatesMeet, budget)?;
    let flow = Flow::through(&mut graph, EXACT)?;
    let uses = flow.uses(&graph);
    Ok(SolvedSeries {
        series: replay::distributions(&graph, &flow, &uses)?,
        means: uses.means(&graph),
        course: if fight.follows_rounds {
            course::course(&graph, &flow)
        } else {
            Course::new()
        },
        cut: flow.cut,
    })
}
