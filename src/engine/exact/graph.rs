//! The states of a fight and the ways between them, found as they are asked for.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::live::Liveness;
use super::stretch::Stretches;
use super::{Budget, Stop};
use crate::engine::interpret::{self, Host, Stumble};
use crate::fight::{Fight, Op};

pub type NodeId = u32;
pub const START: NodeId = 0;
pub const END: NodeId = 1;

/// So many slots are filled or copied in the time of one operation.
const SLOTS_MOVED_IN_AN_OP: usize = 16;

/// What an edge adds to each counter, in the order of the counters.
pub type Tallies = Box<[(u32, i64)]>;

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: NodeId,
    /// A place in [`Graph::tallies`]. The first is empty.
    pub tallies: u32,
    pub chance: f64,
    /// The place of the outermost loop that it goes round, or 0.
    pub turns_at: u32,
}

/// A node stands before a roll, or between two rounds.
#[derive(Clone, Default)]
struct Node {
    /// The second is for a node between rounds, when no more may be played.
    edges: [Option<Range<u32>>; 2],
    cut: f64,
}

pub struct Graph<'a> {
    pub fight: &'a Fight,
    pub budget: Budget,
    pub tallies: IndexSet<Tallies, FxBuildHasher>,
    /// Each node's place in the code, and then the values of the slots that matter there.
    states: IndexSet<Box<[i64]>, FxBuildHasher>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    liveness: Liveness,
    /// For each place that a node can have.
    live: Vec<Vec<usize>>,
    stretches: Stretches,
    slots: Vec<i64>,
    leg: Leg,
    key: Vec<i64>,
}

/// Runs from one node up to the next, and keeps what happened on the way.
#[derive(Default)]
struct Leg {
    tallies: Vec<(u32, i64)>,
    turns_at: usize,
    ops: usize,
}

impl Host for Leg {
    fn die(&mut self, _: i64) -> i64 {
        0
    }

    fn roll(&mut self, _: i64) -> i64 {
        0
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        match self
            .tallies
            .binary_search_by_key(&(counter as u32), |tally| tally.0)
        {
            Ok(at) => self.tallies[at].1 += amount,
            Err(at) => self.tallies.insert(at, (counter as u32, amount)),
        }
    }

    fn rounds_played(&self) -> i64 {
        0
    }

    fn pauses(&mut self, at: usize, op: &Op, _: &[i64]) -> bool {
        self.ops += 1;
        match op {
            Op::Loop { .. } => self.turns_at = self.turns_at.max(at),
            Op::Clear(array) | Op::Insert { array, .. } => {
                self.ops += array.length as usize / SLOTS_MOVED_IN_AN_OP
            }
            _ => {}
        }
        is_node(op)
    }
}

fn is_node(op: &Op) -> bool {
    op.is_roll() || matches!(op, Op::Round { .. })
}

impl<'a> Graph<'a> {
    pub fn new(fight: &'a Fight, mut budget: Budget) -> Result<Self, Stop> {
        let (liveness, ops) = (Liveness::of(&fight.code, &mut budget)?, &fight.code.ops);
        let mut live = vec![Vec::new(); ops.len()];
        for place in (0..ops.len()).filter(|place| is_node(&ops[*place])) {
            live[place] = liveness.at(place).collect();
            budget.keep(8 * live[place].len())?;
        }
        Ok(Self {
            fight,
            budget,
            tallies: IndexSet::from_iter([Tallies::default()]),
            states: IndexSet::from_iter([-1, -2].map(|mark| Box::from([mark]))),
            nodes: vec![Node::default(); 2],
            edges: Vec::new(),
            liveness,
            live,
            stretches: Stretches::default(),
            slots: fight.code.slots.clone(),
            leg: Leg::default(),
            key: Vec::new(),
        })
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
        let counts = |counter: u32| series.binary_search(&(counter as usize)).is_ok();
        self.tallies
            .iter()
            .map(|tallies| {
                tallies
                    .iter()
                    .filter(|tally| counts(tally.0))
                    .map(|tally| tally.1)
                    .sum()
            })
            .collect()
    }

    /// The work of finding the [`Graph::steps`] of every series.
    pub fn work_of_steps(&self) -> usize {
        let amounts: usize = self.tallies.iter().map(|tallies| tallies.len()).sum();
        amounts * self.fight.series.len()
    }

    /// None until the node has been opened.
    pub fn edges(&self, node: NodeId, at_limit: bool) -> &[Edge] {
        let range = self.nodes[node as usize].edges[usize::from(at_limit)].as_ref();
        range.map_or(&[], |range| {
            &self.edges[range.start as usize..range.end as usize]
        })
    }

    /// Puts a node's state into slots that are laid out for its fight, so that play can go on from its place.
    pub fn restore(&self, node: NodeId, slots: &mut [i64]) {
        if node == START {
            return interpret::restart(self.fight, slots);
        }
        let state = &self.states[node as usize];
        self.live[self.place(node)]
            .iter()
            .zip(&state[1..])
            .for_each(|(slot, value)| slots[*slot] = *value);
    }

    /// Finds a node's edges, unless they are known.
    pub fn open(&mut self, node: NodeId, at_limit: bool) -> Result<(), Stop> {
        if self.nodes[node as usize].edges[usize::from(at_limit)].is_some() {
            return Ok(());
        }
        let (first, mut slots) = (self.edges.len(), std::mem::take(&mut self.slots));
        let found = self
            .find_edges(node, at_limit, &mut slots)
            .and_then(|()| self.tidy_edges(node, first));
        self.slots = slots;
        found.inspect_err(|_| self.edges.truncate(first))?;
        self.nodes[node as usize].edges[usize::from(at_limit)] =
            Some(first as u32..self.edges.len() as u32);
        self.budget
            .keep(100 + size_of::<Edge>() * (self.edges.len() - first))
    }

    fn find_edges(&mut self, node: NodeId, at_limit: bool, slots: &mut [i64]) -> Result<(), Stop> {
        let place = self.place(node);
        self.restore(node, slots);
        match self.fight.code.ops[place] {
            _ if node == START => self.follow(0, 1.0, slots),
            Op::Round { exit } => {
                self.follow(if at_limit { exit as usize } else { place + 1 }, 1.0, slots)
            }
            _ => {
                let results = self.stretches.results(
                    (self.fight, &self.liveness),
                    place,
                    slots,
                    &mut self.budget,
                )?;
                self.nodes[node as usize].cut = results.cut;
                self.budget
                    .spend(results.ways.len() * (self.live[place].len() / SLOTS_MOVED_IN_AN_OP))?;
                results.ways.iter().try_for_each(|way| {
                    self.restore(node, slots);
                    way.written
                        .iter()
                        .for_each(|&(slot, value)| slots[slot] = value);
                    self.follow(way.place, way.chance, slots)
                })
            }
        }
    }

    /// Adds the edge that starts with these slots at this place.
    fn follow(&mut self, place: usize, chance: f64, slots: &mut [i64]) -> Result<(), Stop> {
        self.leg.tallies.clear();
        (self.leg.turns_at, self.leg.ops) = (0, 0);
        let place = interpret::run(self.fight, slots, &mut self.leg, place)
            .inspect_err(|_| self.budget.drain(3 * self.leg.ops))?;
        self.budget
            .spend(90 + 3 * self.leg.ops + 4 * self.live[place].len())?;
        let to = if self.fight.code.ops[place] == Op::Halt {
            END
        } else {
            self.node_at(place, slots)?
        };
        self.leg.tallies.retain(|(_, amount)| *amount != 0);
        let tallies = match self.tallies.get_index_of(&self.leg.tallies[..]) {
            Some(known) => known,
            None => {
                self.budget.keep(60 + 16 * self.leg.tallies.len())?;
                self.tallies.insert_full(self.leg.tallies[..].into()).0
            }
        };
        self.edges.push(Edge {
            to,
            tallies: tallies as u32,
            chance,
            turns_at: self.leg.turns_at as u32,
        });
        Ok(())
    }

    fn node_at(&mut self, place: usize, slots: &[i64]) -> Result<NodeId, Stop> {
        self.key.clear();
        self.key.push(place as i64);
        self.key
            .extend(self.live[place].iter().map(|slot| slots[*slot]));
        if let Some(known) = self.states.get_index_of(&self.key[..]) {
            return Ok(known as NodeId);
        }
        self.budget.keep(150 + 8 * self.key.len())?;
        // Once the nodes outgrow the cache, each costs more to reach.
        self.budget.spend(if self.nodes.len() > 100_000 {
            1_000
        } else {
            100
        })?;
        self.states.insert(self.key[..].into());
        self.nodes.push(Node::default());
        Ok(self.nodes.len() as NodeId - 1)
    }

    /// Merges like edges. A plain reroll is dropped, and the other edges share its chance.
    fn tidy_edges(&mut self, node: NodeId, first: usize) -> Result<(), Stop> {
        let mut edges = self.edges.split_off(first);
        edges.sort_by_key(|edge| (edge.to, edge.tallies));
        edges.dedup_by(|next, kept| {
            let is_same = (next.to, next.tallies) == (kept.to, kept.tallies);
            kept.chance += if is_same { next.chance } else { 0.0 };
            is_same
        });
        if let Some(at) = edges
            .iter()
            .position(|edge| (edge.to, edge.tallies) == (node, 0))
        {
            let reroll = edges.remove(at);
            if let (true, Op::Loop { fault, .. }) = (
                edges.is_empty(),
                self.fight.code.ops[reroll.turns_at as usize],
            ) {
                return Err(Stumble { fault, value: 0 }.into());
            }
            let rest: f64 = edges.iter().map(|edge| edge.chance).sum();
            edges.iter_mut().for_each(|edge| edge.chance /= rest);
            self.nodes[node as usize].cut /= rest;
        }
        self.edges.append(&mut edges);
        Ok(())
    }
}
