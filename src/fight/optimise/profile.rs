//! How often each block of some code was played by a batch of trials side by side, and what its branch costs.
//!
//! Costs are in operations, each of which takes about half a processor cycle.

use super::flow_graph::FlowGraph;

/// A branch that the processor guesses wrong.
pub const MISS: f64 = 40.0;
/// Putting one trial aside and taking it up again.
pub const PAUSE: f64 = 24.0;
/// Starting on the trials that wait at one place.
pub const SWEEP: f64 = 200.0;

/// All counts are for one trial, on average.
#[derive(Clone, Copy, Default)]
pub struct BlockCounts {
    pub visits: f64,
    /// How often the batch came to the block together.
    pub sweeps: f64,
    /// How often play went on to the next block.
    pub falls_through: f64,
    /// How often a trial went the other way from most of those that were with it.
    pub misses: f64,
}

impl BlockCounts {
    /// How often play goes from the block to each that can follow it.
    pub fn shares(self, graph: &FlowGraph, block: usize) -> impl Iterator<Item = (usize, f64)> {
        let shares = match graph.successors(block).count() {
            2 => [self.falls_through, self.visits - self.falls_through],
            _ => [self.visits; 2],
        };
        graph.successors(block).zip(shares)
    }

    /// Of having trials wait at the block.
    pub fn cost_of_pausing(self) -> f64 {
        PAUSE * self.visits + SWEEP * self.sweeps
    }

    /// Of the branch that ends the block, whether it is left to the processor or the trials are sorted by it. Sorted
    /// trials wait after it, and many wait again where its ways meet.
    pub fn cost_of_branch(self) -> f64 {
        self.visits + f64::min(MISS * self.misses, 1.5 * self.cost_of_pausing())
    }
}
