//! Probability pushed through the graph, in an order that lets equal states meet before they move on.
//!
//! Nodes move in the order of their places in the code, so all the ways into a node have arrived when it moves. What
//! goes round a loop waits until play has reached the loop's end, and then takes the next turn together.

use std::collections::BTreeMap;

use super::endless;
use super::graph::{END, Graph, NodeId, RoundLimit, START};
use super::partial::LEAST_WORK;
use crate::engine::budget::Unsolved;

/// Which states are not followed.
#[derive(Clone, Copy)]
pub enum Pruning {
    /// Those less likely than `below`, until they come to `in_all`. Any mistake in the rules is an error.
    Negligible { below: f64, in_all: f64 },
    /// Those less likely than this, and those that can go wrong. Their nodes are left without edges.
    Rare(f64),
}

/// Nodes whose probability moves on at the same moment.
pub struct Batch {
    pub nodes: Vec<NodeId>,
    pub dropped: Vec<NodeId>,
    pub limit: RoundLimit,
}

/// When waiting nodes move. The earliest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    /// The place that play has to reach first: the end of the loop that they went round, or else their own.
    after: usize,
    place: usize,
}

pub struct Flow {
    pub batches: Vec<Batch>,
    /// The probability that was left out.
    pub cut: f64,
    pruning: Pruning,
    /// For each node and each [`RoundLimit`], how often a trial is there.
    visits: Vec<[f64; 2]>,
    /// About the least that replaying the series will cost.
    replay_work: u64,
    /// The probability that waits at each node.
    mass: Vec<Option<f64>>,
    waiting: BTreeMap<Moment, Vec<NodeId>>,
}

impl Flow {
    pub fn through(graph: &mut Graph, pruning: Pruning) -> Result<Self, Unsolved> {
        let mut flow = Self {
            batches: Vec::new(),
            cut: 0.0,
            pruning,
            visits: vec![[0.0; 2]; graph.size()],
            replay_work: 0,
            mass: vec![None; graph.size()],
            waiting: BTreeMap::new(),
        };
        flow.mass[START as usize] = Some(1.0);
        flow.move_batch(graph, vec![START], RoundLimit::NotReached)?;
        let mut rounds = 0;
        let mut turns = 0;
        while let Some((moment, nodes)) = flow.waiting.pop_first() {
            if moment.after != moment.place {
                turns += 1;
                if endless::is_suspicious(turns) {
                    endless::walk_from(graph, nodes[0])?;
                }
                flow.begin_turn(moment, nodes);
                continue;
            }
            let mut limit = RoundLimit::NotReached;
            if graph.is_between_rounds(nodes[0]) {
                rounds += 1;
                turns = 0;
                if rounds >= graph.fight.max_rounds {
                    limit = RoundLimit::Reached;
                }
            }
            flow.move_batch(graph, nodes, limit)?;
        }
        Ok(flow)
    }

    /// Lets these nodes, and all others that waited for the end of the same loop, go round it again.
    fn begin_turn(&mut self, first: Moment, nodes: Vec<NodeId>) {
        let mut all = vec![(first, nodes)];
        while let Some(next) = self.waiting.first_entry()
            && next.key().after == first.after
        {
            all.push(next.remove_entry());
        }
        for (Moment { place, .. }, nodes) in all {
            let moment = Moment {
                after: place,
                place,
            };
            self.waiting.entry(moment).or_default().extend(nodes);
        }
    }

    fn move_batch(
        &mut self,
        graph: &mut Graph,
        nodes: Vec<NodeId>,
        limit: RoundLimit,
    ) -> Result<(), Unsolved> {
        // All are taken before any moves, since what comes back to one of them belongs to a later batch.
        let take = |node: &NodeId| self.mass[*node as usize].take().unwrap_or(0.0);
        let masses: Vec<f64> = nodes.iter().map(take).collect();
        let mut batch = Batch {
            nodes: Vec::with_capacity(nodes.len()),
            dropped: Vec::new(),
            limit,
        };
        graph.budget.keep(100 + 4 * nodes.len())?;
        for (node, mass) in nodes.into_iter().zip(masses) {
            if self.is_pruned(mass) || !self.open(graph, node, limit)? {
                self.cut += mass;
                batch.dropped.push(node);
                continue;
            }
            batch.nodes.push(node);
            self.spread(graph, node, mass, limit);
            let edges = graph.edges(node, limit).len();
            self.pay_for_edges(graph, edges)?;
        }
        self.batches.push(batch);
        Ok(())
    }

    fn is_pruned(&self, mass: f64) -> bool {
        match self.pruning {
            Pruning::Negligible { below, in_all } => mass < below && self.cut + mass < in_all,
            Pruning::Rare(below) => mass < below,
        }
    }

    /// Finds a node's edges, and says whether it has any.
    fn open(&self, graph: &mut Graph, node: NodeId, limit: RoundLimit) -> Result<bool, Unsolved> {
        match (graph.open(node, limit), self.pruning) {
            (Ok(()), _) => Ok(true),
            (Err(Unsolved::Trap(_)), Pruning::Rare(_)) => {
                graph.budget.spend(1_000_000)?;
                Ok(false)
            }
            (Err(stop), _) => Err(stop),
        }
    }

    /// Shares a node's probability among the nodes that its edges lead to.
    fn spread(&mut self, graph: &Graph, node: NodeId, mass: f64, limit: RoundLimit) {
        self.mass.resize(graph.size(), None);
        self.visits.resize(graph.size(), [0.0; 2]);
        self.visits[node as usize][limit as usize] += mass;
        self.cut += mass * graph.cut(node);
        for edge in graph.edges(node, limit) {
            if edge.to == END {
                continue;
            }
            let target = &mut self.mass[edge.to as usize];
            if target.is_none() {
                let place = graph.place(edge.to);
                let after = place.max(edge.turns_at as usize);
                let moment = Moment { after, place };
                self.waiting.entry(moment).or_default().push(edge.to);
            }
            *target.get_or_insert(0.0) += mass * edge.chance;
        }
    }

    fn pay_for_edges(&mut self, graph: &mut Graph, edges: usize) -> Result<(), Unsolved> {
        graph.budget.spend(30 + 4 * edges)?;
        if let Pruning::Negligible { .. } = self.pruning {
            // A replay that could not be afforded is given up before it is begun.
            self.replay_work += (graph.fight.series.len() * LEAST_WORK * (edges + 1)) as u64;
            if self.replay_work > graph.budget.work {
                return Err(Unsolved::Spent);
            }
        }
        Ok(())
    }

    /// How often a trial is at a node.
    pub fn visits(&self, node: NodeId, limit: RoundLimit) -> f64 {
        let visits = self.visits.get(node as usize);
        visits.map_or(0.0, |visits| visits[limit as usize])
    }

    /// How often a trial adds each of [`Graph::tallies`], on the edges into nodes that are wanted.
    pub fn uses(&self, graph: &Graph, is_wanted: impl Fn(NodeId) -> bool) -> Vec<f64> {
        let mut uses = vec![0.0; graph.tallies.len()];
        for node in graph.nodes() {
            for limit in [RoundLimit::NotReached, RoundLimit::Reached] {
                let visits = self.visits(node, limit);
                for edge in graph.edges(node, limit) {
                    if is_wanted(edge.to) {
                        uses[edge.tallies as usize] += visits * edge.chance;
                    }
                }
            }
        }
        uses
    }

    /// The mean of each counter.
    pub fn means(&self, graph: &Graph) -> Vec<f64> {
        let mut means = vec![0.0; graph.fight.counters.count];
        for (tallies, uses) in graph.tallies.iter().zip(self.uses(graph, |_| true)) {
            for tally in tallies {
                means[tally.counter as usize] += uses * tally.amount as f64;
            }
        }
        means
    }
}
