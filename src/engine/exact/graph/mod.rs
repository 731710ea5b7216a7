//! The states of a fight and the ways between them, found as they are asked for.

mod known_steps;
mod leg;
mod search;
mod states;
mod step;

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use self::known_steps::KnownSteps;
use self::search::{Origin, StepSearch};
use self::states::{Arrival, KeySpan, States};
pub use self::states::{BLOCK, BlockId, END, NodeId, START, block_of, first_of};
pub use self::step::Increment;
use self::step::Step;
use crate::engine::budget::{Budget, Unsolved};
use crate::engine::interpret;
use crate::fight::{Fight, Op};

/// Once the nodes outgrow the cache, each costs more to reach.
const NODES_IN_CACHE: usize = 200_000;
/// Here and in the flow, besides its key.
const BYTES_OF_A_NODE: usize = 48;

/// Whether `max_rounds` have been played. The count of rounds is no part of a state, so a node between rounds has
/// edges for either case.
#[derive(Clone, Copy, PartialEq)]
pub enum RoundLimit {
    NotReached,
    Reached,
}

/// Which rolls have nodes before them. There is always one between two rounds.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    EveryRoll,
    WhereStatesMeet,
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

#[derive(Clone, Copy)]
struct StoredEdge {
    to: NodeId,
    label: u32,
}

pub struct Graph<'a> {
    pub fight: &'a Fight,
    pub budget: Budget,
    states: States,
    /// For each [`RoundLimit`], each node's part of the edges. It ends at 0, or is missing, until they are found.
    spans: [Vec<Range<u32>>; 2],
    edges: Vec<StoredEdge>,
    /// For each node, as far as the last that has any.
    cuts: Vec<f64>,
    opened: Vec<NodeId>,
    search: StepSearch<'a>,
    known: KnownSteps,
    slots: Vec<i64>,
    targets: TargetKeys,
}

/// The keys of the nodes that one step leads to.
#[derive(Default)]
struct TargetKeys {
    bytes: Vec<u8>,
    spans: Vec<KeySpan>,
    replaced: Vec<i64>,
}

impl TargetKeys {
    fn clear(&mut self) {
        self.bytes.clear();
        self.spans.clear();
    }

    /// Adds that of one of the step's branches. The slots are left as they were.
    #[inline]
    fn add(&mut self, step: &Step, branch: usize, search: &StepSearch, slots: &mut [i64]) {
        let branch = &step.branches[branch];
        let changes = step.changes_in(&branch.changes);
        self.replaced.clear();
        for &(slot, value) in changes {
            let old = std::mem::replace(&mut slots[slot as usize], value);
            self.replaced.push(old);
        }
        let live = search.live_at(branch.place as usize).iter();
        let values = live.map(|slot| slots[*slot as usize]);
        let span = states::write_key(&mut self.bytes, branch.place, values);
        self.spans.push(span);
        for (&(slot, _), old) in changes.iter().zip(&self.replaced) {
            slots[slot as usize] = *old;
        }
    }
}

/// What it costs to open a node with so many edges, whose keys are so long, if its step is known.
pub fn work_of_opening(edges: usize, key: usize) -> usize {
    30 + edges * (45 + 4 * key)
}

/// What an opened node holds.
pub fn bytes_of_opened(edges: usize, key: usize) -> usize {
    BYTES_OF_A_NODE + key + edges * size_of::<StoredEdge>()
}

impl<'a> Graph<'a> {
    pub fn new(fight: &'a Fight, grain: Grain, mut budget: Budget) -> Result<Self, Unsolved> {
        let places = fight.code.ops.len();
        Ok(Self {
            fight,
            search: StepSearch::new(fight, grain, &mut budget)?,
            budget,
            states: States::new(places),
            spans: Default::default(),
            edges: Vec::new(),
            cuts: Vec::new(),
            opened: Vec::new(),
            known: KnownSteps::new(places),
            slots: fight.code.slots.clone(),
            targets: TargetKeys::default(),
        })
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.states.nodes()
    }

    /// The nodes that have edges, each once, and each after one that leads to it.
    pub fn opened(&self) -> &[NodeId] {
        &self.opened
    }

    /// Every node's number is below this, which is a whole number of blocks.
    pub fn size(&self) -> usize {
        self.states.size()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub fn place(&self, node: NodeId) -> usize {
        self.states.place(node)
    }

    /// How many values make up the state of a node at this place.
    pub fn values_at(&self, place: usize) -> usize {
        self.search.live_at(place).len()
    }

    #[inline]
    pub fn is_between_rounds(&self, node: NodeId) -> bool {
        node > END && matches!(self.fight.code.ops[self.place(node)], Op::Round { .. })
    }

    /// The probability that its edges leave out.
    #[inline]
    pub fn cut(&self, node: NodeId) -> f64 {
        self.cuts.get(node as usize).copied().unwrap_or(0.0)
    }

    /// All that an edge can add to the counters, each in the order of the counters.
    pub fn tallies(&self) -> &IndexSet<Box<[Increment]>, FxBuildHasher> {
        &self.search.labels.tallies
    }

    /// What each of [`Graph::tallies`] adds to a series.
    pub fn steps(&self, series: &[usize]) -> Vec<i64> {
        let counts = |it: &&Increment| series.binary_search(&(it.counter as usize)).is_ok();
        let step = |tallies: &[Increment]| tallies.iter().filter(counts).map(|it| it.amount).sum();
        self.tallies().iter().map(|tallies| step(tallies)).collect()
    }

    /// The work of finding the [`Graph::steps`] of every series.
    pub fn work_of_steps(&self) -> usize {
        let amounts: usize = self.tallies().iter().map(|tallies| tallies.len()).sum();
        amounts * self.fight.series.len()
    }

    #[inline(always)]
    fn span(&self, node: NodeId, limit: RoundLimit) -> Range<usize> {
        let span = self.spans[limit as usize].get(node as usize);
        span.map_or(0..0, |span| span.start as usize..span.end as usize)
    }

    /// There are none until the node has been opened.
    #[inline(always)]
    pub fn edges(
        &self,
        node: NodeId,
        limit: RoundLimit,
    ) -> impl ExactSizeIterator<Item = Edge> + Clone + use<'_> {
        let labels = &self.search.labels.all[..];
        self.edges[self.span(node, limit)].iter().map(move |edge| {
            let label = labels[edge.label as usize];
            Edge {
                to: edge.to,
                tallies: label.tallies,
                chance: label.chance,
                turns_at: label.turns_at,
            }
        })
    }

    /// Puts a node's state into slots that are laid out for its fight, so that play can go on from its place.
    pub fn restore(&self, node: NodeId, slots: &mut [i64]) {
        if node == START {
            return interpret::restart(self.fight, slots);
        }
        let live = self.search.live_at(self.place(node));
        for (slot, value) in live.iter().zip(self.states.values(node)) {
            slots[*slot as usize] = value;
        }
    }

    /// Finds a node's edges, unless they are known.
    #[inline(always)]
    pub fn open(&mut self, node: NodeId, limit: RoundLimit) -> Result<(), Unsolved> {
        if self.span(node, limit).end != 0 {
            return Ok(());
        }
        self.open_new(node, limit)
    }

    #[inline(never)]
    fn open_new(&mut self, node: NodeId, limit: RoundLimit) -> Result<(), Unsolved> {
        let first = self.edges.len() as u32;
        let mut slots = std::mem::take(&mut self.slots);
        self.restore(node, &mut slots);
        let found = self.find_edges(node, limit, &mut slots);
        self.slots = slots;
        let cut = found?;
        if cut > 0.0 {
            self.cuts.resize(self.states.size(), 0.0);
            self.cuts[node as usize] = cut;
        }
        let limits = [RoundLimit::NotReached, RoundLimit::Reached];
        if limits.iter().all(|it| self.span(node, *it).end == 0) {
            self.opened.push(node);
        }
        let spans = &mut self.spans[limit as usize];
        spans.resize(self.states.size(), 0..0);
        spans[node as usize] = first..self.edges.len() as u32;
        Ok(())
    }

    fn origin(&self, node: NodeId, limit: RoundLimit) -> Origin {
        if node == START {
            Origin::Start
        } else if self.is_between_rounds(node) {
            Origin::Round(self.place(node), limit)
        } else {
            Origin::Roll(self.place(node))
        }
    }

    /// Adds the edges of the node that the slots hold, and gives the probability that they leave out.
    fn find_edges(
        &mut self,
        node: NodeId,
        limit: RoundLimit,
        slots: &mut [i64],
    ) -> Result<f64, Unsolved> {
        let place = self.place(node);
        let origin = self.origin(node, limit);
        let Self {
            budget,
            search,
            known,
            targets,
            states,
            ..
        } = self;
        let can_recur = node != START && limit == RoundLimit::NotReached;
        let step = if can_recur && let Some(step) = known.find(place, slots) {
            step
        } else if can_recur && known.has_room_at(place) {
            search.run_watched(origin, place, slots, budget)?;
            known.keep(place, slots, &search.host.watch.touched, &search.step);
            &search.step
        } else {
            search.run(origin, slots, budget)?;
            &search.step
        };
        let branches = step.branches.len();
        budget.spend(work_of_opening(branches, search.live_at(place).len()))?;
        budget.keep(branches * size_of::<StoredEdge>())?;
        // Keys are written some at a time and then looked up, so that the processor can wait for several at once.
        for first in (0..branches).step_by(BLOCK) {
            targets.clear();
            for branch in first..branches.min(first + BLOCK) {
                targets.add(step, branch, search, slots);
            }
            for (branch, key) in step.branches[first..].iter().zip(&targets.spans) {
                let to = if let Some(known) = states.find(&targets.bytes, key) {
                    known
                } else if let Op::Halt = self.fight.code.ops[branch.place as usize] {
                    END
                } else {
                    let is_cached = states.size() <= NODES_IN_CACHE;
                    budget.keep(BYTES_OF_A_NODE + key.bytes.len())?;
                    budget.spend(if is_cached { 30 } else { 300 })?;
                    let arrival = match search.labels.all[branch.label as usize].turns_at {
                        0 => Arrival::Forward,
                        _ => Arrival::RoundALoop,
                    };
                    states.add(&targets.bytes, key, branch.place, arrival)
                };
                let label = branch.label;
                self.edges.push(StoredEdge { to, label });
            }
        }
        Ok(step.cut)
    }
}
