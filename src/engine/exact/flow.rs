//! Probability pushed through the graph, in the order of the schedule and a block of nodes at a time.

use std::mem::take;

use super::batch::{Batch, BlockNodes, NodeSet};
use super::endless;
use super::forecast::Outlook;
use super::graph::{BLOCK, BlockId, END, Graph, NodeId, RoundLimit, START, block_of, first_of};
use super::schedule::{Due, Schedule};
use crate::engine::budget::Unsolved;

/// Which states are not followed.
#[derive(Clone, Copy)]
pub enum Pruning {
    /// Those less likely than `below`, or than their share of what is left of `in_all`. Any mistake in the rules is an
    /// error, and so is a fight that cannot be finished within the budget.
    Negligible { below: f64, in_all: f64 },
    /// Those less likely than this, and those that can go wrong. Their nodes are left without edges.
    Rare(f64),
}

/// So many visits to nodes, and to their edges.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub nodes: usize,
    pub edges: usize,
}

impl Traffic {
    /// Of pushing probability that way.
    pub fn work(self) -> usize {
        10 * self.nodes + 2 * self.edges
    }
}

pub struct Flow {
    pub batches: Vec<Batch>,
    /// The probability that was left out.
    pub cut: f64,
    /// The chance of ending after going on from so many ends of rounds. It is not known if some trials wait for others
    /// to play more rounds, as they do before a roll that comes after the last one.
    pub ended: Option<Vec<f64>>,
    pruning: Pruning,
    /// For each [`RoundLimit`], how often a trial is at each node.
    visits: [Vec<f64>; 2],
}

/// A flow while it is found.
struct FlowFront {
    flow: Flow,
    /// The probability that waits at each node.
    mass: Vec<f64>,
    /// For each block, whether one of its nodes is on the schedule for them all. That of [`END`] never needs to be.
    is_scheduled: Vec<bool>,
    schedule: Schedule,
    outlook: Outlook,
}

impl Flow {
    pub fn through(graph: &mut Graph, pruning: Pruning) -> Result<Self, Unsolved> {
        let mut front = FlowFront {
            flow: Self {
                batches: Vec::new(),
                cut: 0.0,
                ended: Some(Vec::new()),
                pruning,
                visits: Default::default(),
            },
            mass: vec![0.0; graph.size()],
            is_scheduled: vec![true],
            schedule: Schedule::new(),
            outlook: Outlook::new(&graph.budget),
        };
        front.mass[START as usize] = 1.0;
        while let Some(due) = front.schedule.next(graph) {
            match due {
                Due::Nodes(nodes, limit) => front.move_batch(graph, &nodes, limit)?,
                Due::Turn(node) if endless::is_suspicious(front.schedule.turns) => {
                    endless::walk_from(graph, node)?;
                }
                Due::Turn(_) => {}
            }
        }
        front.note_ended();
        Ok(front.flow)
    }

    /// How often a trial is at a node.
    #[inline]
    pub fn visits(&self, node: NodeId, limit: RoundLimit) -> f64 {
        let visits = self.visits[limit as usize].get(node as usize);
        visits.copied().unwrap_or(0.0)
    }

    pub fn uses(&self, graph: &Graph) -> TallyUses {
        let mut uses = TallyUses {
            in_play: vec![0.0; graph.tallies().len()],
            at_end: vec![0.0; graph.tallies().len()],
        };
        for &node in graph.opened() {
            for limit in [RoundLimit::NotReached, RoundLimit::Reached] {
                let visits = self.visits(node, limit);
                for edge in graph.edges(node, limit) {
                    if edge.to == END {
                        uses.at_end[edge.tallies as usize] += visits * edge.chance;
                    } else if edge.tallies != 0 {
                        uses.in_play[edge.tallies as usize] += visits * edge.chance;
                    }
                }
            }
        }
        uses
    }

    /// A node with less probability than this is not followed.
    fn least_followed(&self, graph: &Graph) -> f64 {
        match self.pruning {
            Pruning::Negligible { below, in_all } => {
                below.min((in_all - self.cut) / graph.size() as f64)
            }
            Pruning::Rare(below) => below,
        }
    }

    /// Finds a node's edges, and says whether it has any.
    #[inline(always)]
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
}

/// How often a trial adds each of [`Graph::tallies`].
pub struct TallyUses {
    /// And goes on. The empty one is not counted.
    pub in_play: Vec<f64>,
    pub at_end: Vec<f64>,
}

impl TallyUses {
    /// The mean of each counter.
    pub fn means(&self, graph: &Graph) -> Vec<f64> {
        let mut means = vec![0.0; graph.fight.counters.count];
        for (at, tallies) in graph.tallies().iter().enumerate() {
            let uses = self.in_play[at] + self.at_end[at];
            for tally in tallies {
                means[tally.counter as usize] += uses * tally.amount as f64;
            }
        }
        means
    }
}

impl FlowFront {
    fn note_ended(&mut self) {
        if !self.schedule.is_empty() {
            self.flow.ended = None;
        }
        if let Some(ended) = &mut self.flow.ended {
            ended.push(take(&mut self.mass[END as usize]));
        }
    }

    /// Moves the whole block of each of these nodes.
    fn move_batch(
        &mut self,
        graph: &mut Graph,
        nodes: &[NodeId],
        limit: RoundLimit,
    ) -> Result<(), Unsolved> {
        if graph.is_between_rounds(nodes[0]) && limit == RoundLimit::NotReached {
            self.note_ended();
        }
        let mut blocks: Vec<BlockId> = nodes.iter().map(|node| block_of(*node)).collect();
        blocks.sort_unstable();
        // All are taken before any moves, since what comes back to one of them belongs to a later batch.
        let masses: Vec<[f64; BLOCK]> = blocks.iter().map(|it| self.take_block(*it)).collect();
        let mut batch = Batch {
            nodes: NodeSet::default(),
            dropped: NodeSet::default(),
            limit,
        };
        for (block, masses) in blocks.into_iter().zip(&masses) {
            let moving = self.open_block(graph, block, masses, &mut batch)?;
            let traffic = self.spread(graph, moving, masses, limit);
            graph.budget.spend(20 + traffic.work())?;
            if let Pruning::Negligible { below, .. } = self.flow.pruning {
                self.outlook.check(graph, traffic, below)?;
            }
        }
        let bytes = batch.nodes.shrink() + batch.dropped.shrink();
        self.flow.batches.push(batch);
        graph.budget.keep(96 + bytes)
    }

    fn take_block(&mut self, block: BlockId) -> [f64; BLOCK] {
        self.is_scheduled[block as usize] = block == block_of(END);
        take(&mut self.mass.as_chunks_mut().0[block as usize])
    }

    /// Adds to the batch the nodes of a block that have any probability, and gives those that move on.
    fn open_block(
        &mut self,
        graph: &mut Graph,
        block: BlockId,
        masses: &[f64; BLOCK],
        batch: &mut Batch,
    ) -> Result<BlockNodes, Unsolved> {
        let least = self.flow.least_followed(graph).max(f64::MIN_POSITIVE);
        let mut present = 0;
        let mut bits = 0;
        for (at, mass) in masses.iter().enumerate() {
            present |= u32::from(*mass > 0.0) << at;
            bits |= u32::from(*mass >= least) << at;
        }
        for node in (BlockNodes { block, bits }) {
            if !self.flow.open(graph, node, batch.limit)? {
                bits ^= 1 << (node - first_of(block));
            }
        }
        let moving = BlockNodes { block, bits };
        let dropped = BlockNodes {
            block,
            bits: present ^ bits,
        };
        for node in dropped {
            self.flow.cut += masses[node as usize % BLOCK];
        }
        batch.nodes.add(moving);
        batch.dropped.add(dropped);
        Ok(moving)
    }

    /// Shares the probability of each node among the nodes that its edges lead to.
    #[inline(never)]
    fn spread(
        &mut self,
        graph: &Graph,
        nodes: BlockNodes,
        masses: &[f64; BLOCK],
        limit: RoundLimit,
    ) -> Traffic {
        self.mass.resize(graph.size(), 0.0);
        self.is_scheduled.resize(graph.size() / BLOCK, false);
        self.flow.visits[limit as usize].resize(graph.size(), 0.0);
        let visits = &mut self.flow.visits[limit as usize][..];
        let waiting = &mut self.mass[..];
        let is_scheduled = &mut self.is_scheduled[..];
        let mut traffic = Traffic::default();
        let mut cut = 0.0;
        for node in nodes {
            let mass = masses[node as usize % BLOCK];
            visits[node as usize] += mass;
            cut += mass * graph.cut(node);
            let edges = graph.edges(node, limit);
            traffic.nodes += 1;
            traffic.edges += edges.len();
            for edge in edges {
                waiting[edge.to as usize] += mass * edge.chance;
                let is_scheduled = &mut is_scheduled[block_of(edge.to) as usize];
                if !*is_scheduled {
                    *is_scheduled = true;
                    self.schedule.add(graph, edge);
                }
            }
        }
        self.flow.cut += cut;
        traffic
    }
}
