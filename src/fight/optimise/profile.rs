//! How often each block of some code was played, and what its branch costs.
//!
//! Costs are in operations, each of which takes about half a processor cycle.

use super::flow_graph::FlowGraph;

/// A branch that the processor guesses wrong.
const MISS: f64 = 40.0;

/// All counts are for one trial, on average.
#[derive(Clone, Copy, Default)]
pub struct BlockCounts {
    pub visits: f64,
    /// How often play went on to the next block.
    pub falls_through: f64,
    /// How often its branch would be guessed wrong.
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

    /// Of the branch that ends the block.
    pub fn cost_of_branch(self) -> f64 {
        self.visits + MISS * self.misses
    }
}
