//! The transition tables: for each state, an alias table of the states and tallies that one draw can lead to.

use std::collections::BinaryHeap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::layout::{self, LEAVES, Layout, MOST_COLUMNS, Packed, STATE};
use super::lookahead::{Futures, Lookahead};
use crate::engine::exact::{END, Flow, Graph, NodeId, RoundLimit, START};
use crate::stats::alias::{self, Column};

/// A table gets one outcome for each so many draws that it is likely to serve, which is about what building one costs.
const DRAWS_FOR_AN_OUTCOME: f64 = 400.0;
/// And at most so many for a state that every trial passes once, so that the busy tables fit in the cache together.
const OUTCOMES_FOR_A_VISIT: f64 = 16_384.0;
const LARGEST_TABLE: usize = 4_096;

/// An outcome is a node in its low bits and a step in the others. Far fewer steps than outcomes differ, so they stay in the cache.
pub struct TransitionTables {
    pub columns: Vec<Column>,
    /// Each node as the state of a trial. Their number is a power of two.
    states: Vec<u32>,
    /// What each step adds to a trial's words, [`Layout::words`] each.
    steps: Vec<u64>,
    /// For each column.
    owners: Vec<TableOwner>,
}

/// The node that a table is for.
#[derive(Clone, Copy)]
pub struct TableOwner {
    pub node: NodeId,
    /// The outcome that ends the fight there, at the limit of rounds.
    pub at_limit: Option<u32>,
}

impl TransitionTables {
    /// `None` past the budget, or past what a state and an outcome have bits for.
    pub fn new(
        graph: &mut Graph,
        layout: &Layout,
        flow: &Flow,
        trials: u64,
        mut lookahead: Lookahead,
    ) -> Option<Self> {
        let outcomes_for_a_visit = (trials as f64 / DRAWS_FOR_AN_OUTCOME).min(OUTCOMES_FOR_A_VISIT);
        let mut builder = TransitionBuilder::new(graph, flow);
        while let Some(node) = builder.busiest_without_table() {
            let room = (builder.starts[node as usize] * outcomes_for_a_visit) as usize;
            let room = room.next_power_of_two().min(LARGEST_TABLE);
            let futures = lookahead.futures(graph, layout, node, room);
            graph.budget.spend(200 + 200 * futures.len()).ok()?;
            let outcomes = builder.outcomes(graph, node, &futures)?;
            let at_limit = builder.outcome_at_limit(graph, layout, node);
            builder.add_table(TableOwner { node, at_limit }, &outcomes);
            if builder.tables.columns.len() > MOST_COLUMNS {
                return None;
            }
        }
        let mut tables = builder.tables;
        for step in &builder.steps {
            tables.steps.extend(&step[..layout.words]);
        }
        let can_start = tables.state(START) & LEAVES == 0;
        can_start.then_some(tables)
    }

    pub fn state(&self, node: NodeId) -> u64 {
        self.states[node as usize].into()
    }

    /// The owner of a trial's table.
    pub fn owner(&self, first_word: u64) -> TableOwner {
        self.owners[layout::first_column(first_word)]
    }

    /// A function that gives a trial's words after an outcome.
    #[inline(always)]
    pub fn transition<const W: usize>(&self) -> impl Fn([u64; W], u32) -> [u64; W] {
        let states = &self.states[..];
        let (steps, _) = self.steps.as_chunks::<W>();
        let node_bits = states.len().ilog2();
        move |mut trial, outcome| {
            let state = states[outcome as usize & (states.len() - 1)];
            trial[0] = trial[0] & !STATE | u64::from(state);
            let step = &steps[(outcome >> node_bits) as usize];
            std::array::from_fn(|word| trial[word].wrapping_add(step[word]))
        }
    }
}

struct TransitionBuilder {
    tables: TransitionTables,
    steps: IndexSet<Packed, FxBuildHasher>,
    /// How often a trial starts a step at each node. The busiest come first, so most of this is known in time.
    starts: Vec<f64>,
    /// The nodes that need a table, each after the bits of its `starts`.
    waiting: BinaryHeap<(u64, NodeId)>,
}

/// Whether a node gets a table even if no other table leads to it.
fn always_has_table(graph: &Graph, node: NodeId) -> bool {
    node == START || node == END || graph.is_between_rounds(node)
}

impl TransitionBuilder {
    fn new(graph: &Graph, flow: &Flow) -> Self {
        let mut starts = vec![0.0; graph.size()];
        let mut waiting = BinaryHeap::new();
        for node in graph.nodes().filter(|node| always_has_table(graph, *node)) {
            starts[node as usize] = flow.visits(node, RoundLimit::NotReached);
            waiting.push((u64::MAX, node));
        }
        Self {
            tables: TransitionTables {
                columns: Vec::new(),
                states: vec![0; graph.size().next_power_of_two()],
                steps: Vec::new(),
                owners: Vec::new(),
            },
            steps: IndexSet::default(),
            starts,
            waiting,
        }
    }

    fn has_table(&self, node: NodeId) -> bool {
        self.tables.state(node) != 0
    }

    fn busiest_without_table(&mut self) -> Option<NodeId> {
        loop {
            let (_, node) = self.waiting.pop()?;
            if !self.has_table(node) {
                return Some(node);
            }
        }
    }

    fn outcome(&mut self, to: NodeId, step: Packed) -> Option<u32> {
        let (number, _) = self.steps.insert_full(step);
        let high_bits = (number as u32).checked_mul(self.tables.states.len() as u32)?;
        Some(high_bits | to)
    }

    /// A node's futures as outcomes with their chances. The nodes that they lead to will need tables too.
    fn outcomes(
        &mut self,
        graph: &Graph,
        node: NodeId,
        futures: &Futures,
    ) -> Option<Vec<(u32, f64)>> {
        let visits = self.starts[node as usize];
        let mut outcomes = Vec::new();
        for (&(to, step), &chance) in futures.iter().filter(|(_, chance)| **chance > 0.0) {
            if !self.has_table(to) && !always_has_table(graph, to) {
                self.starts[to as usize] += visits * chance;
                self.waiting.push((self.starts[to as usize].to_bits(), to));
            }
            outcomes.push((self.outcome(to, step)?, chance));
        }
        Some(outcomes)
    }

    fn outcome_at_limit(&mut self, graph: &Graph, layout: &Layout, node: NodeId) -> Option<u32> {
        let mut edges = graph.edges(node, RoundLimit::Reached);
        let last = edges.find(|edge| edge.to == END)?;
        self.outcome(END, layout.steps[last.tallies as usize])
    }

    /// A node with no outcomes gets columns too, since they are how a trial that leaves there finds its node.
    fn add_table(&mut self, owner: TableOwner, outcomes: &[(u32, f64)]) {
        let columns = &mut self.tables.columns;
        let first = columns.len();
        self.tables.states[owner.node as usize] = if outcomes.is_empty() {
            let shift = alias::add_table(columns, &[(0, 1.0)]);
            layout::state_of_table(first, shift) | LEAVES as u32
        } else {
            layout::state_of_table(first, alias::add_table(columns, outcomes))
        };
        self.tables.owners.resize(columns.len(), owner);
    }
}
