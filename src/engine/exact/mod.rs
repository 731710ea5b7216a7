//! The exact engine.
//!
//! A fight is a [`Graph`] whose nodes are the states in which a roll is made, with all that no longer matters left out.
//! Probability is pushed through it once, to find an order in which equal states meet. That order is then replayed with
//! a histogram for each series, so the joint distribution of the tallies is never needed.

mod budget;
mod flow;
mod graph;
mod live;
mod replay;
mod stretch;

pub use budget::Budget;
pub(super) use budget::Stop;
pub(super) use flow::{Flow, Pruning};
pub(super) use graph::{END, Graph, NodeId, START};

use crate::fight::Fight;
use crate::outcome::{Method, Outcome};
use crate::source::{Cancel, Result};

/// Half of the 1e-12 that may be left out. The tails of exploding dice take far less than the other half.
const EXACT: Pruning = Pruning::Negligible {
    below: 1e-18,
    in_all: 5e-13,
};

pub struct Solution {
    pub outcome: Outcome,
    /// The mean of each counter.
    pub means: Vec<f64>,
}

/// `None` when the fight is too large for the budget.
pub fn solve(fight: &Fight, budget: Budget, cancel: &Cancel) -> Result<Option<Solution>> {
    let attempt = || {
        let mut graph = Graph::new(fight, budget.until(cancel))?;
        let flow = Flow::through(&mut graph, EXACT)?;
        Ok((
            replay::distributions(&graph, &flow)?,
            flow.means(&graph),
            flow.cut,
        ))
    };
    match attempt() {
        Ok((series, means, cut)) => Ok(Some(Solution {
            outcome: super::outcome(fight, Method::Exact { cut }, &series)?,
            means,
        })),
        Err(Stop::Spent) => cancel.check().map(|()| None),
        Err(Stop::Fault(stumble)) => Err(stumble.diagnostic(fight)),
    }
}
