//! Looking several rolls ahead of a state, so that one draw can stand for them all.
//!
//! The likeliest future is replaced by all that can follow it, again and again, as a Tunstall code is built (1967). That
//! gives the most rolls for a draw from a table of a given size. It adds no bias, and it may stop at any point: the
//! futures are then fewer rolls ahead, and still have all of the probability.

use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::layout::{LEAVES, Layout, Packed};
use crate::engine::budget::Budget;
use crate::engine::exact::{Edge, Graph, NodeId, RoundLimit};

/// The work of following one edge.
const EDGE_WORK: u64 = 20;
/// Round a loop the same futures come again, so a table may never fill. It follows at most so many edges for each
/// outcome that it has room for.
const EDGES_FOR_AN_OUTCOME: usize = 256;
/// A future less likely than this has a single one of the 2^64 words, so nothing is gained by looking past it.
const LEAST_CHANCE: f64 = 1.0 / u64::MAX as f64;
/// Dice that explode have no last result. A table may leave out so much of a node, which is far less than an `f64` rounds off.
pub const MOST_UNLISTED: f64 = 1e-18;

/// The chance of each node, with what is tallied on the way there. One that was followed further has a chance of 0.
pub type Futures = IndexMap<(NodeId, Packed), f64, FxBuildHasher>;

/// Finds the futures of all of a fight's states from one budget. Once that is spent, a table looks only one edge ahead.
pub struct Lookahead {
    edges_left: usize,
}

/// The futures of one node, while they grow.
struct FutureTree<'a> {
    graph: &'a Graph<'a>,
    layout: &'a Layout,
    room: usize,
    futures: Futures,
    /// How many futures have a chance above 0.
    outcomes: usize,
    /// The bits of a chance, and its place in the futures. An entry is stale if that chance has changed since.
    likeliest: BinaryHeap<(u64, usize)>,
    edges_followed: usize,
    /// The chance of a roll whose result is too rare to have an edge.
    unlisted: f64,
}

impl Lookahead {
    pub fn new(budget: Budget) -> Self {
        Self {
            edges_left: (budget.work / EDGE_WORK) as usize,
        }
    }

    /// Looks further and further along the likeliest ways, while there is room for so many outcomes.
    pub fn futures(
        &mut self,
        graph: &Graph,
        layout: &Layout,
        root: NodeId,
        room: usize,
    ) -> Futures {
        let mut tree = FutureTree {
            graph,
            layout,
            room,
            futures: Futures::default(),
            outcomes: 0,
            likeliest: BinaryHeap::new(),
            edges_followed: 0,
            unlisted: 0.0,
        };
        if is_open(graph, root) {
            tree.follow(root, Packed::default(), 1.0);
        }
        // Outcomes may fill up the columns that the first edges need anyway.
        let most_edges = self
            .edges_left
            .min(EDGES_FOR_AN_OUTCOME * room.max(tree.outcomes));
        while tree.edges_followed < most_edges
            && tree.futures.len() < 8 * room + 16
            && let Some((bits, at)) = tree.likeliest.pop()
        {
            tree.look_past(at, f64::from_bits(bits));
        }
        self.edges_left = self.edges_left.saturating_sub(tree.edges_followed);
        if tree.unlisted > 0.0 {
            // The trial stays where it is and is handed over, so that even those results can come up.
            let mut leaving = Packed::default();
            leaving[0] = LEAVES;
            tree.futures.insert((root, leaving), tree.unlisted);
        }
        tree.futures
    }
}

impl FutureTree<'_> {
    /// Puts what can follow a future in its place, if its chance is still this one and they fit.
    fn look_past(&mut self, at: usize, chance: f64) {
        let Some((&(node, step), current)) = self.futures.get_index_mut(at) else {
            return;
        };
        let edges = self.graph.edges(node, RoundLimit::NotReached);
        let room = self.room.max(self.outcomes.next_power_of_two());
        if *current != chance || self.outcomes - 1 + edges.len() > room {
            return;
        }
        let fills_a_field = |edge: Edge| self.layout.add(&step, edge.tallies).is_none();
        if edges.clone().any(fills_a_field) {
            self.edges_followed += edges.len();
            return;
        }
        *current = 0.0;
        self.outcomes -= 1;
        self.follow(node, step, chance);
    }

    /// Adds a future for each edge of a node, which is reached with this step and this chance.
    fn follow(&mut self, node: NodeId, step: Packed, chance: f64) {
        let Self { graph, layout, .. } = *self;
        self.unlisted += chance * graph.cut(node);
        for edge in graph.edges(node, RoundLimit::NotReached) {
            let sum = layout.add(&step, edge.tallies).unwrap_or_default();
            let entry = self.futures.entry((edge.to, sum));
            let at = entry.index();
            let total = entry.or_insert(0.0);
            self.outcomes += usize::from(*total == 0.0);
            *total += (chance * edge.chance).max(f64::MIN_POSITIVE);
            let may_go_on = !graph.is_between_rounds(edge.to)
                || layout.rounds().of(&sum) <= layout.rounds_ahead;
            if *total >= LEAST_CHANCE && may_go_on && is_open(graph, edge.to) {
                self.likeliest.push((total.to_bits(), at));
            }
            self.edges_followed += 1;
        }
    }
}

/// Whether what can follow a node is known well enough for a table.
fn is_open(graph: &Graph, node: NodeId) -> bool {
    graph.edges(node, RoundLimit::NotReached).len() > 0 && graph.cut(node) <= MOST_UNLISTED
}
