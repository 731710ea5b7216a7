//! Probability pushed through the graph, in an order that lets equal states meet before they move on.

use std::collections::BTreeMap;

use super::replay::LEAST_WORK;
use super::{END, Graph, NodeId, START, Stop};
use crate::dice::Roller;
use crate::engine::interpret::{self, Host};
use crate::engine::walk::Table;
use crate::fight::{Counters, Op};
use crate::source::limits;

/// After so many turns of loops in one round, a trial is walked from there to see whether it ever ends.
const SUSPICIOUS_TURNS: usize = 2_048;
/// That walk may overspend by enough to reach the limit of steps, unless each step rolls a great many dice.
const ENDLESS_WORK: u64 = 50 * limits::STEPS.most;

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
    /// Whether they stand between rounds, and no more may be played.
    pub at_limit: bool,
}

#[derive(Default)]
pub struct Flow {
    pub batches: Vec<Batch>,
    /// For each node, how often a trial goes on from it, and how often it meets the limit of rounds there.
    pub visits: Vec<[f64; 2]>,
    pub cut: f64,
    /// About the least that replaying the series will cost.
    replay_work: u64,
    /// The probability that waits at each node.
    mass: Vec<Option<f64>>,
    /// By the place that play has to reach first, and then by their own place.
    waiting: BTreeMap<(usize, usize), Vec<NodeId>>,
}

impl Flow {
    pub fn through(graph: &mut Graph, pruning: Pruning) -> Result<Self, Stop> {
        let mut flow = Self {
            mass: vec![Some(1.0), None],
            visits: vec![[0.0; 2]; 2],
            ..Self::default()
        };
        flow.release(graph, vec![START], false, pruning)?;
        let (mut rounds, mut turns) = (0, 0_usize);
        while let Some(((after, place), nodes)) = flow.waiting.pop_first() {
            if after != place {
                turns += 1;
                if turns >= SUSPICIOUS_TURNS && turns.is_power_of_two() {
                    walk_from(graph, nodes[0])?;
                }
                flow.begin_turn(after, (place, nodes));
                continue;
            }
            let is_between_rounds = graph.is_between_rounds(nodes[0]);
            if is_between_rounds {
                (rounds, turns) = (rounds + 1, 0);
            }
            flow.release(
                graph,
                nodes,
                is_between_rounds && rounds >= graph.fight.max_rounds,
                pruning,
            )?;
        }
        Ok(flow)
    }

    /// Lets all that waited for the end of a loop go round it again.
    fn begin_turn(&mut self, end: usize, first: (usize, Vec<NodeId>)) {
        let mut all = vec![first];
        while let Some(next) = self
            .waiting
            .first_entry()
            .filter(|next| next.key().0 == end)
        {
            all.push((next.key().1, next.remove()));
        }
        all.into_iter().for_each(|(place, nodes)| {
            self.waiting
                .entry((place, place))
                .or_default()
                .extend(nodes)
        });
    }

    fn release(
        &mut self,
        graph: &mut Graph,
        nodes: Vec<NodeId>,
        at_limit: bool,
        pruning: Pruning,
    ) -> Result<(), Stop> {
        let masses: Vec<f64> = nodes
            .iter()
            .map(|node| self.mass[*node as usize].take().unwrap_or(0.0))
            .collect();
        let mut batch = Batch {
            nodes: Vec::with_capacity(nodes.len()),
            dropped: Vec::new(),
            at_limit,
        };
        graph.budget.keep(100 + 4 * nodes.len())?;
        for (node, mass) in nodes.into_iter().zip(masses) {
            if !self.goes_on(graph, (node, mass), at_limit, pruning)? {
                self.cut += mass;
                batch.dropped.push(node);
                continue;
            }
            self.mass.resize(graph.size(), None);
            self.visits.resize(graph.size(), [0.0; 2]);
            self.visits[node as usize][usize::from(at_limit)] += mass;
            self.cut += mass * graph.cut(node);
            batch.nodes.push(node);
            let edges = graph.edges(node, at_limit);
            for edge in edges.iter().filter(|edge| edge.to != END) {
                let waiting = self.mass[edge.to as usize].get_or_insert_with(|| {
                    let place = graph.place(edge.to);
                    self.waiting
                        .entry((place.max(edge.turns_at as usize), place))
                        .or_default()
                        .push(edge.to);
                    0.0
                });
                *waiting += mass * edge.chance;
            }
            let ways = edges.len();
            graph.budget.spend(30 + 4 * ways)?;
            if let Pruning::Negligible { .. } = pruning {
                // A replay that could not be afforded is given up before it is begun.
                self.replay_work += (graph.fight.series.len() * LEAST_WORK * (ways + 1)) as u64;
                graph
                    .budget
                    .work
                    .checked_sub(self.replay_work)
                    .ok_or(Stop::Spent)?;
            }
        }
        self.batches.push(batch);
        Ok(())
    }

    fn goes_on(
        &self,
        graph: &mut Graph,
        (node, mass): (NodeId, f64),
        at_limit: bool,
        pruning: Pruning,
    ) -> Result<bool, Stop> {
        match pruning {
            Pruning::Negligible { below, in_all } if mass < below && self.cut + mass < in_all => {
                Ok(false)
            }
            Pruning::Negligible { .. } => graph.open(node, at_limit).map(|()| true),
            Pruning::Rare(below) if mass < below => Ok(false),
            Pruning::Rare(_) => match graph.open(node, at_limit) {
                Err(Stop::Fault(_)) => graph.budget.spend(1_000_000).map(|()| false),
                opened => opened.map(|()| true),
            },
        }
    }

    /// How often a trial adds each of [`Graph::tallies`], on edges that pass the test.
    pub fn uses(&self, graph: &Graph, is_wanted: impl Fn(NodeId) -> bool) -> Vec<f64> {
        let mut uses = vec![0.0; graph.tallies.len()];
        for (node, visits) in (0..).zip(&self.visits) {
            for (at_limit, visits) in [false, true].into_iter().zip(visits) {
                let edges = graph
                    .edges(node, at_limit)
                    .iter()
                    .filter(|edge| is_wanted(edge.to));
                edges.for_each(|edge| uses[edge.tallies as usize] += visits * edge.chance);
            }
        }
        uses
    }

    /// The mean of each counter.
    pub fn means(&self, graph: &Graph) -> Vec<f64> {
        let mut means = vec![0.0; graph.fight.counters.count];
        for (tallies, uses) in graph.tallies.iter().zip(self.uses(graph, |_| true)) {
            tallies
                .iter()
                .for_each(|&(counter, amount)| means[counter as usize] += uses * amount as f64);
        }
        means
    }
}

/// Plays out the round from a node. The count of rounds is set so that no other is begun.
fn walk_from(graph: &mut Graph, node: NodeId) -> Result<(), Stop> {
    let mut slots = graph.fight.code.slots.clone();
    let most_work = graph.budget.work + ENDLESS_WORK;
    let mut walk = CountedWalk {
        table: Table::new(graph.fight, 0),
        work: slots.len(),
        most_work,
    };
    walk.table.counters[Counters::ROUNDS] = graph.fight.max_rounds;
    graph.restore(node, &mut slots);
    interpret::run(graph.fight, &mut slots, &mut walk, graph.place(node))?;
    graph.budget.spend(walk.work)
}

struct CountedWalk<'a> {
    table: Table<'a>,
    work: usize,
    most_work: u64,
}

impl Roller for CountedWalk<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.work += 3;
        self.table.die(faces)
    }
}

impl Host for CountedWalk<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        Roller::die(self, faces)
    }

    fn roll(&mut self, dice: i64) -> i64 {
        self.table.fight.interned.dice_at(dice).roll(self)
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.table.tally(counter, amount);
    }

    fn rounds_played(&self) -> i64 {
        self.table.rounds_played()
    }

    fn pauses(&mut self, _: usize, _: &Op, _: &[i64]) -> bool {
        self.work += 3;
        self.work as u64 > self.most_work
    }
}
