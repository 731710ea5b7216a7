//! The alias table of each state, grown toward its likeliest futures as a Tunstall code is.

use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::layout::{COLUMN_BITS, LEAVES, Layout, Packed, SHIFT_BITS};
use crate::engine::exact::{END, Flow, Graph, NodeId, START};
use crate::engine::sample::alias::{self, Column};

/// A table gets one outcome for each so many draws that it is likely to serve, which is about what building one costs.
const DRAWS_FOR_AN_OUTCOME: f64 = 400.0;
/// And at most so many for a state that every trial passes once, so that the busy tables fit in the cache together.
const OUTCOMES_FOR_A_VISIT: f64 = 8_192.0;
const LARGEST_TABLE: usize = 2_048;

pub struct Tables {
    pub columns: Vec<Column>,
    /// What each outcome adds to a trial's words, with its change of state. [`Tables::stride`] words each.
    pub outcomes: Vec<u64>,
    /// For each column that starts a table, its node, and the outcome that ends the fight there at the limit of rounds.
    pub owners: Vec<(NodeId, Option<u32>)>,
    pub start: u64,
    pub end: u64,
    stride: usize,
}

type Futures = IndexMap<(NodeId, Packed), f64, FxBuildHasher>;

impl Tables {
    pub fn new(graph: &mut Graph, layout: &Layout, flow: &Flow, trials: u64) -> Option<Self> {
        let stride = if layout.words <= 4 { layout.words } else { super::layout::MOST_WORDS };
        let mut tables =
            Self { columns: Vec::new(), outcomes: Vec::new(), owners: Vec::new(), start: 0, end: 0, stride };
        let (mut states, mut moves) = (vec![0; graph.size()], Vec::new());
        // How often a trial starts a step at each node. The busiest come first, so most of this is known in time.
        let (mut starts, mut waiting) = (vec![0.0; graph.size()], BinaryHeap::new());
        for node in (0..graph.size() as NodeId).filter(|node| *node <= END || graph.is_between_rounds(*node)) {
            starts[node as usize] = flow.visits.get(node as usize).map_or(0.0, |visits| visits[0]);
            waiting.push((u64::MAX, node));
        }
        while let Some((_, node)) = waiting.pop() {
            if states[node as usize] != 0 {
                continue;
            }
            let (visits, first) = (starts[node as usize], tables.columns.len());
            let room = (visits * (trials as f64 / DRAWS_FOR_AN_OUTCOME).min(OUTCOMES_FOR_A_VISIT)) as usize;
            let futures = grow(graph, layout, node, room.next_power_of_two().min(LARGEST_TABLE));
            graph.budget.spend(200 + 200 * futures.len()).ok()?;
            let mut outcomes = Vec::new();
            for (&(to, step), &chance) in futures.iter().filter(|(_, chance)| **chance > 0.0) {
                if states[to as usize] == 0 && to != END && !graph.is_between_rounds(to) {
                    starts[to as usize] += visits * chance;
                    waiting.push((starts[to as usize].to_bits(), to));
                }
                outcomes.push((moves.len() as u32, chance));
                moves.push((node, to, step));
            }
            let shift =
                alias::add_table(&mut tables.columns, if outcomes.is_empty() { &[(0, 1.0)] } else { &outcomes });
            states[node as usize] =
                (first as u64) << SHIFT_BITS | u64::from(shift) | if outcomes.is_empty() { LEAVES } else { 0 };
            let last_move = graph.edges(node, true).iter().find(|edge| edge.to == END).map(|edge| {
                moves.push((node, END, layout.steps[edge.tallies as usize]));
                moves.len() as u32 - 1
            });
            tables.owners.resize(tables.columns.len(), (node, last_move));
            if tables.columns.len() > 1 << COLUMN_BITS {
                return None;
            }
        }
        for (from, to, mut step) in moves {
            step[0] = step[0].wrapping_add(states[to as usize]).wrapping_sub(states[from as usize]);
            tables.outcomes.extend(&step[..tables.stride]);
        }
        (tables.start, tables.end) = (states[START as usize], states[END as usize]);
        (tables.start & LEAVES == 0).then_some(tables)
    }
}

/// Whether all that can follow a node is known.
fn is_open(graph: &Graph, node: NodeId) -> bool {
    !graph.edges(node, false).is_empty() && graph.cut(node) == 0.0
}

/// What can follow a node, looking further and further along the likeliest ways while there is room. A way that was
/// followed further is left with a chance of 0.
fn grow(graph: &Graph, layout: &Layout, root: NodeId, room: usize) -> Futures {
    let (mut futures, mut count) = (Futures::default(), 0);
    let (mut next, mut likeliest) =
        (is_open(graph, root).then_some(((root, Packed::default()), 1.0)), BinaryHeap::new());
    while let Some(((node, step), chance)) = next.take() {
        for edge in graph.edges(node, false) {
            let sum = layout.add(&step, &layout.steps[edge.tallies as usize]).unwrap_or_default();
            let entry = futures.entry((edge.to, sum));
            let (at, total) = (entry.index(), entry.or_insert(0.0));
            count += usize::from(*total == 0.0);
            *total += (chance * edge.chance).max(f64::MIN_POSITIVE);
            if is_open(graph, edge.to) && !graph.is_between_rounds(edge.to) {
                likeliest.push((total.to_bits(), at));
            }
        }
        while next.is_none()
            && futures.len() < 8 * room + 16
            && let Some((bits, at)) = likeliest.pop()
            && let Some((&(node, step), chance)) = futures.get_index_mut(at)
        {
            let edges = graph.edges(node, false);
            let fits = || edges.iter().all(|edge| layout.add(&step, &layout.steps[edge.tallies as usize]).is_some());
            if chance.to_bits() == bits && count - 1 + edges.len() <= room.max(count.next_power_of_two()) && fits() {
                count -= 1;
                next = Some(((node, step), std::mem::take(chance)));
            }
        }
    }
    futures
}
