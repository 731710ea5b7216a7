//! The states of a fight and the ways between them, found as they are asked for.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::liveness::Liveness;
use super::region::Regions;
use crate::engine::budget::{Budget, Unsolved};
use crate::engine::interpret::{self, Host, Trap};
use crate::fight::{Fight, Op};

pub type NodeId = u32;
pub const START: NodeId = 0;
pub const END: NodeId = 1;

/// So many slots are filled or copied in the time of one operation.
const SLOTS_MOVED_IN_AN_OP: usize = 16;
/// Once the nodes outgrow the cache, each costs more to reach.
const NODES_IN_CACHE: usize = 100_000;

/// Whether `max_rounds` have been played. The count of rounds is no part of a state, so a node between rounds has
/// edges for either case.
#[derive(Clone, Copy, PartialEq)]
pub enum RoundLimit {
    NotReached,
    Reached,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Increment {
    pub counter: u32,
    pub amount: i64,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: NodeId,
    /// Which of [`Graph::tallies`] it adds. The first is empty.
    pub tallies: u32,
    pub chance: f64,
    /// The place of the outermost loop that it goes round, or 0.
    pub turns_at: u32,
}

/// A node stands before a roll or a pool, or between two rounds.
#[derive(Clone, Default)]
struct StateNode {
    /// For each [`RoundLimit`], once they have been found.
    edges: [Option<Range<u32>>; 2],
    cut: f64,
}

pub struct Graph<'a> {
    pub fight: &'a Fight,
    pub budget: Budget,
    /// All that an edge can add to the counters, each in the order of the counters.
    pub tallies: IndexSet<Box<[Increment]>, FxBuildHasher>,
    /// Each node's place in the code, and then the values of the slots that matter there.
    states: IndexSet<Box<[i64]>, FxBuildHasher>,
    nodes: Vec<StateNode>,
    edges: Vec<Edge>,
    /// The slots that matter, for each place that a node has had.
    live: Vec<Option<Vec<usize>>>,
    regions: Regions<'a>,
    // Room to work in, kept so that finding an edge allocates nothing.
    slots: Vec<i64>,
    host: EdgeHost,
    key: Vec<i64>,
}

/// Runs the interpreter from one node up to the next, and keeps what happened on the way.
#[derive(Default)]
struct EdgeHost {
    /// For each place, whether a node can stand there.
    is_node: Vec<bool>,
    tallies: Vec<Increment>,
    turns_at: usize,
    ops: usize,
}

// It pauses before each roll and each end of a round, so it is never asked about those.
impl Host for EdgeHost {
    fn die(&mut self, _: i64) -> i64 {
        0
    }

    fn roll(&mut self, _: i64) -> i64 {
        0
    }

    fn rounds_played(&self) -> i64 {
        0
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        let counter = counter as u32;
        let found = self.tallies.binary_search_by_key(&counter, |it| it.counter);
        match found {
            Ok(at) => self.tallies[at].amount += amount,
            Err(at) => self.tallies.insert(at, Increment { counter, amount }),
        }
    }

    fn pauses(&mut self, at: usize, op: &Op, _: &[i64]) -> bool {
        self.ops += 1;
        if let Op::Loop { .. } = op {
            self.turns_at = self.turns_at.max(at);
        } else if let Op::Clear(array) | Op::Insert { array, .. } = op
            && !self.is_node[at]
        {
            self.ops += array.length as usize / SLOTS_MOVED_IN_AN_OP;
        }
        self.is_node[at]
    }
}

impl<'a> Graph<'a> {
    pub fn new(fight: &'a Fight, mut budget: Budget) -> Result<Self, Unsolved> {
        let liveness = Liveness::of(&fight.code, &mut budget)?;
        let regions = Regions::new(fight, liveness);
        let ops = fight.code.ops.iter().zip(regions.pools.starts());
        let is_node: Vec<bool> = ops
            .map(|(op, starts_pool)| *starts_pool || op.is_roll() || matches!(op, Op::Round { .. }))
            .collect();
        // `START` and `END` have places below 0, which no other node can have.
        let start_and_end = [-1, -2].map(|place| Box::from([place]));
        Ok(Self {
            fight,
            budget,
            tallies: IndexSet::from_iter([Box::default()]),
            states: IndexSet::from_iter(start_and_end),
            nodes: vec![StateNode::default(); 2],
            edges: Vec::new(),
            live: vec![None; is_node.len()],
            regions,
            slots: fight.code.slots.clone(),
            host: EdgeHost {
                is_node,
                ..EdgeHost::default()
            },
            key: Vec::new(),
        })
    }

    pub fn nodes(&self) -> Range<NodeId> {
        0..self.size() as NodeId
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn place(&self, node: NodeId) -> usize {
        self.states[node as usize][0].max(0) as usize
    }

    pub fn is_between_rounds(&self, node: NodeId) -> bool {
        node > END && matches!(self.fight.code.ops[self.place(node)], Op::Round { .. })
    }

    /// The probability that its edges leave out.
    pub fn cut(&self, node: NodeId) -> f64 {
        self.nodes[node as usize].cut
    }

    /// What each of [`Graph::tallies`] adds to a series.
    pub fn steps(&self, series: &[usize]) -> Vec<i64> {
        let counts = |it: &&Increment| series.binary_search(&(it.counter as usize)).is_ok();
        let step = |tallies: &[Increment]| tallies.iter().filter(counts).map(|it| it.amount).sum();
        self.tallies.iter().map(|tallies| step(tallies)).collect()
    }

    /// The work of finding the [`Graph::steps`] of every series.
    pub fn work_of_steps(&self) -> usize {
        let amounts: usize = self.tallies.iter().map(|tallies| tallies.len()).sum();
        amounts * self.fight.series.len()
    }

    /// There are none until the node has been opened.
    pub fn edges(&self, node: NodeId, limit: RoundLimit) -> &[Edge] {
        match &self.nodes[node as usize].edges[limit as usize] {
            Some(range) => &self.edges[range.start as usize..range.end as usize],
            None => &[],
        }
    }

    /// Puts a node's state into slots that are laid out for its fight, so that play can go on from its place.
    pub fn restore(&self, node: NodeId, slots: &mut [i64]) {
        if node == START {
            return interpret::restart(self.fight, slots);
        }
        let values = &self.states[node as usize][1..];
        for (slot, value) in self.live_at(self.place(node)).iter().zip(values) {
            slots[*slot] = *value;
        }
    }

    fn live_at(&self, place: usize) -> &[usize] {
        self.live[place].as_deref().unwrap_or_default()
    }

    /// Finds a node's edges, unless they are known.
    pub fn open(&mut self, node: NodeId, limit: RoundLimit) -> Result<(), Unsolved> {
        if self.nodes[node as usize].edges[limit as usize].is_some() {
            return Ok(());
        }
        let first = self.edges.len();
        let mut slots = std::mem::take(&mut self.slots);
        let found = self.find_edges(node, limit, &mut slots);
        self.slots = slots;
        let mut edges = self.edges.split_off(first);
        found?;
        merge_like_edges(&mut edges);
        self.drop_reroll(node, &mut edges)?;
        self.edges.extend_from_slice(&edges);
        let range = first as u32..self.edges.len() as u32;
        self.nodes[node as usize].edges[limit as usize] = Some(range);
        self.budget.keep(100 + size_of::<Edge>() * edges.len())
    }

    fn find_edges(
        &mut self,
        node: NodeId,
        limit: RoundLimit,
        slots: &mut [i64],
    ) -> Result<(), Unsolved> {
        let place = self.place(node);
        self.restore(node, slots);
        if node == START {
            return self.follow(0, 1.0, &[], slots);
        }
        if let Op::Round { exit } = self.fight.code.ops[place] {
            let next = match limit {
                RoundLimit::NotReached => place + 1,
                RoundLimit::Reached => exit as usize,
            };
            return self.follow(next, 1.0, &[], slots);
        }
        let exits = self.regions.exits(place, slots, &mut self.budget)?;
        self.nodes[node as usize].cut = exits.cut;
        let work_of_restoring = self.live_at(place).len() / SLOTS_MOVED_IN_AN_OP;
        self.budget.spend(exits.all.len() * work_of_restoring)?;
        for exit in &exits.all {
            self.restore(node, slots);
            exit.written.apply(slots);
            self.follow(exit.place, exit.chance, &exit.tallies, slots)?;
        }
        Ok(())
    }

    /// Adds the edge that starts with these slots at this place, with so much `tallied` already.
    fn follow(
        &mut self,
        place: usize,
        chance: f64,
        tallied: &[Increment],
        slots: &mut [i64],
    ) -> Result<(), Unsolved> {
        tallied.clone_into(&mut self.host.tallies);
        self.host.turns_at = 0;
        self.host.ops = 0;
        let paused = interpret::run(self.fight, slots, &mut self.host, place);
        let work = 3 * self.host.ops;
        let place = paused.inspect_err(|_| self.budget.drain(work))?;
        self.budget
            .spend(90 + work + 4 * self.live_at(place).len())?;
        let to = self.node_at(place, slots)?;
        let tallies = self.intern_tallies()?;
        self.edges.push(Edge {
            to,
            tallies,
            chance,
            turns_at: self.host.turns_at as u32,
        });
        Ok(())
    }

    /// Which of [`Graph::tallies`] the host has gathered.
    fn intern_tallies(&mut self) -> Result<u32, Unsolved> {
        self.host.tallies.retain(|it| it.amount != 0);
        let tallies = &self.host.tallies[..];
        if let Some(known) = self.tallies.get_index_of(tallies) {
            return Ok(known as u32);
        }
        self.budget.keep(60 + 16 * tallies.len())?;
        self.tallies.insert(tallies.into());
        Ok(self.tallies.len() as u32 - 1)
    }

    fn node_at(&mut self, place: usize, slots: &[i64]) -> Result<NodeId, Unsolved> {
        if self.fight.code.ops[place] == Op::Halt {
            return Ok(END);
        }
        if self.live[place].is_none() {
            let live: Vec<usize> = self.regions.liveness.at(place).collect();
            self.budget.keep(8 * live.len())?;
            self.live[place] = Some(live);
        }
        let values = self.live[place].iter().flatten().map(|slot| slots[*slot]);
        self.key.clear();
        self.key.push(place as i64);
        self.key.extend(values);
        if let Some(known) = self.states.get_index_of(&self.key[..]) {
            return Ok(known as NodeId);
        }
        let is_cached = self.nodes.len() <= NODES_IN_CACHE;
        self.budget.keep(150 + 8 * self.key.len())?;
        self.budget.spend(if is_cached { 100 } else { 1_000 })?;
        self.states.insert(self.key[..].into());
        self.nodes.push(StateNode::default());
        Ok(self.nodes.len() as NodeId - 1)
    }

    /// Drops an edge that comes back to its node with nothing tallied, and lets the others share its chance.
    fn drop_reroll(&mut self, node: NodeId, edges: &mut Vec<Edge>) -> Result<(), Trap> {
        let is_reroll = |edge: &Edge| edge.to == node && edge.tallies == 0;
        let Some(at) = edges.iter().position(is_reroll) else {
            return Ok(());
        };
        let reroll = edges.remove(at);
        if edges.is_empty()
            && let Op::Loop { fault, .. } = self.fight.code.ops[reroll.turns_at as usize]
        {
            return Err(Trap { fault, value: 0 });
        }
        let rest: f64 = edges.iter().map(|edge| edge.chance).sum();
        for edge in edges {
            edge.chance /= rest;
        }
        self.nodes[node as usize].cut /= rest;
        Ok(())
    }
}

fn merge_like_edges(edges: &mut Vec<Edge>) {
    let key = |edge: &Edge| (edge.to, edge.tallies);
    edges.sort_by_key(key);
    edges.dedup_by(|next, kept| {
        let is_like = key(next) == key(kept);
        if is_like {
            kept.chance += next.chance;
        }
        is_like
    });
}
