//! The alias table of each state.

use std::collections::BinaryHeap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::futures::Grower;
use super::layout::{COLUMN_BITS, LEAVES, Layout, Packed, SHIFT_BITS, STATE};
use crate::engine::exact::{END, Flow, Graph, NodeId, START};
use crate::engine::sample::alias::{self, Column};

/// A table gets one outcome for each so many draws that it is likely to serve, which is about what building one costs.
const DRAWS_FOR_AN_OUTCOME: f64 = 400.0;
/// And at most so many for a state that every trial passes once, so that the busy tables fit in the cache together.
const OUTCOMES_FOR_A_VISIT: f64 = 16_384.0;
const LARGEST_TABLE: usize = 4_096;

/// An outcome is a node in its low bits and a step in the others. Far fewer steps than outcomes differ, so they stay in the cache.
pub struct Tables {
    pub columns: Vec<Column>,
    /// Each node as the state of a trial. Their number is a power of two.
    pub states: Vec<u32>,
    /// What each step adds to a trial's words, [`Layout::words`] each.
    pub steps: Vec<u64>,
    /// For each column that starts a table, its node, and the outcome that ends the fight there at the limit of rounds.
    pub owners: Vec<(NodeId, Option<u32>)>,
}

impl Tables {
    pub fn new(
        graph: &mut Graph,
        layout: &Layout,
        flow: &Flow,
        trials: u64,
        mut grower: Grower,
    ) -> Option<Self> {
        let (mut columns, mut owners) = (Vec::new(), Vec::new());
        let (mut states, mut steps) = (
            vec![0; graph.size().next_power_of_two()],
            IndexSet::<_, FxBuildHasher>::default(),
        );
        let nodes = states.len() as u32;
        let mut outcome = |to: NodeId, step: Packed| {
            (steps.insert_full(step).0 as u32)
                .checked_mul(nodes)
                .map(|high| high | to)
        };
        // How often a trial starts a step at each node. The busiest come first, so most of this is known in time.
        let (mut starts, mut waiting) = (vec![0.0; graph.size()], BinaryHeap::new());
        for node in (0..graph.size() as NodeId)
            .filter(|node| *node <= END || graph.is_between_rounds(*node))
        {
            starts[node as usize] = flow
                .visits
                .get(node as usize)
                .map_or(0.0, |visits| visits[0]);
            waiting.push((u64::MAX, node));
        }
        while let Some((_, node)) = waiting.pop() {
            if states[node as usize] != 0 {
                continue;
            }
            let (visits, first) = (starts[node as usize], columns.len());
            let room = (visits * (trials as f64 / DRAWS_FOR_AN_OUTCOME).min(OUTCOMES_FOR_A_VISIT))
                as usize;
            let futures = grower.grow(
                graph,
                layout,
                node,
                room.next_power_of_two().min(LARGEST_TABLE),
            );
            graph.budget.spend(200 + 200 * futures.len()).ok()?;
            let mut outcomes = Vec::new();
            for (&(to, step), &chance) in futures.iter().filter(|(_, chance)| **chance > 0.0) {
                if states[to as usize] == 0 && to != END && !graph.is_between_rounds(to) {
                    starts[to as usize] += visits * chance;
                    waiting.push((starts[to as usize].to_bits(), to));
                }
                outcomes.push((outcome(to, step)?, chance));
            }
            let shift = alias::add_table(
                &mut columns,
                if outcomes.is_empty() {
                    &[(0, 1.0)]
                } else {
                    &outcomes
                },
            );
            states[node as usize] = (first as u32) << SHIFT_BITS
                | shift
                | if outcomes.is_empty() {
                    LEAVES as u32
                } else {
                    0
                };
            let last_edge = graph.edges(node, true).iter().find(|edge| edge.to == END);
            owners.resize(
                columns.len(),
                (
                    node,
                    last_edge.and_then(|edge| outcome(END, layout.steps[edge.tallies as usize])),
                ),
            );
            if columns.len() > 1 << COLUMN_BITS {
                return None;
            }
        }
        let steps = steps
            .iter()
            .flat_map(|step| &step[..layout.words])
            .copied()
            .collect();
        (u64::from(states[START as usize]) & LEAVES == 0).then_some(Self {
            columns,
            states,
            steps,
            owners,
        })
    }

    pub fn state(&self, node: NodeId) -> u64 {
        self.states[node as usize].into()
    }

    /// A trial's words after an outcome.
    #[inline(always)]
    pub fn follower<const W: usize>(&self) -> impl Fn([u64; W], u32) -> [u64; W] {
        let (states, steps, node_bits) = (
            &self.states[..],
            self.steps.as_chunks::<W>().0,
            self.states.len().ilog2(),
        );
        move |mut lane, outcome| {
            lane[0] = lane[0] & !STATE | u64::from(states[outcome as usize & (states.len() - 1)]);
            let step = &steps[(outcome >> node_bits) as usize];
            std::array::from_fn(|word| lane[word].wrapping_add(step[word]))
        }
    }
}
