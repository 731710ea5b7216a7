//! The plan of a batch: its code, the segments that the code is cut into, and how many lanes it has.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::sweep::{ENDED, MOST_LANES};
use super::{cuts, measure};
use crate::engine::interpret::Trap;
use crate::engine::sample::dice_tables::DiceTables;
use crate::engine::sample::random_words::Stream;
use crate::fight::optimise::{FlowGraph, Optimiser, Proven};
use crate::fight::{Fight, Op};

/// The trials of a batch take about so many bytes, which fit in a processor's second cache.
const BATCH_BYTES: usize = 512 << 10;
/// In code that is not cut, lanes only save calls, and should fit in the first cache.
const UNCUT_BATCH_BYTES: usize = 16 << 10;
/// With all of the room that they may never touch, such as that of a pool whose size is not known.
const MOST_BATCH_BYTES: usize = 32 << 20;
/// Fewer trials side by side are not worth sorting, and say too little of a branch.
const FEWEST_LANES: usize = 16;

pub struct BatchPlan {
    pub fight: Fight,
    pub proven: Proven,
    /// In the order of their places.
    pub segments: Vec<Segment>,
    pub lanes: usize,
}

/// What a run is long enough to pay for.
pub struct OptimisingEffort {
    /// To profile the code with.
    pub trials: usize,
    /// That the code may grow to.
    pub most_ops: usize,
}

/// All that play can reach from one block before it has to wait. A short block may be in several.
pub struct Segment {
    pub place: usize,
    /// Its entry is first, and each block comes after those that lead to it, but for the way round a loop.
    pub blocks: Vec<usize>,
    /// The segments that can follow it, and [`ENDED`] if a trial can end in it.
    pub exits: Vec<u16>,
    /// The segments of each loop that it lies in, from the innermost outward, and last all of them.
    pub loops: Vec<Range<usize>>,
}

impl BatchPlan {
    /// The code as it is, in one piece.
    pub fn plain(fight: &Fight) -> Self {
        Self::uncut(fight.clone(), Proven::at_a_glance(&fight.code))
    }

    /// The same, for one trial at a time.
    pub fn one_lane(fight: &Fight) -> Self {
        Self {
            lanes: 1,
            ..Self::plain(fight)
        }
    }

    fn uncut(fight: Fight, proven: Proven) -> Self {
        Self {
            segments: segments(&FlowGraph::new(&fight.code.ops), &[0]),
            lanes: lanes_in(UNCUT_BATCH_BYTES, &fight),
            fight,
            proven,
        }
    }

    /// Optimises the code and cuts it, by what some trials show of its branches.
    pub fn optimised(
        fight: &Fight,
        dice: &DiceTables,
        stream: Stream,
        OptimisingEffort { trials, most_ops }: OptimisingEffort,
    ) -> Result<Self, Trap> {
        let mut optimiser = Optimiser::new(fight);
        optimiser.unroll_loops(most_ops);
        let lanes = lanes_in(BATCH_BYTES, fight);
        let trials = trials.min(lanes);
        if trials < FEWEST_LANES {
            let (fight, proven) = optimiser.finish();
            return Ok(Self::uncut(fight, proven));
        }
        let measure = |fight: &Fight| measure::block_counts(fight, dice, stream, trials, lanes);
        optimiser.remove_branches(&measure(optimiser.fight())?);
        let (fight, proven) = optimiser.finish();
        let graph = FlowGraph::new(&fight.code.ops);
        let entries = cuts::best_entries(&graph, &measure(&fight)?);
        if entries.len() == 1 {
            return Ok(Self::uncut(fight, proven));
        }
        Ok(Self {
            segments: segments(&graph, &entries),
            fight,
            proven,
            lanes,
        })
    }

    /// A smaller chunk of trials would leave the queues short.
    pub fn least_chunk(&self) -> u64 {
        if self.segments.len() > 1 {
            self.lanes as u64
        } else {
            1
        }
    }

    /// The segment that starts at a place.
    pub fn segment_at(&self, place: usize) -> Option<u16> {
        let found = self.segments.binary_search_by_key(&place, |it| it.place);
        found.ok().map(|segment| segment as u16)
    }
}

fn lanes_in(bytes: usize, fight: &Fight) -> usize {
    let of_a_lane = 4 * fight.code.state + 8 * fight.counters.count;
    let most = MOST_BATCH_BYTES / (8 * fight.code.slots.len().max(1));
    1 << (bytes / of_a_lane).min(most).clamp(1, MOST_LANES).ilog2()
}

/// `entries` are the blocks that start them, in order.
pub fn segments(graph: &FlowGraph, entries: &[usize]) -> Vec<Segment> {
    let first_from = |block: usize| entries.partition_point(|entry| *entry < block);
    let mut all: Vec<_> = entries
        .iter()
        .map(|it| segment(graph, entries, *it))
        .collect();
    for blocks in graph.loops().chain([graph.blocks()]) {
        let inside = first_from(blocks.start)..first_from(blocks.end);
        for segment in &mut all[inside.clone()] {
            segment.loops.push(inside.clone());
        }
    }
    all
}

/// A search in depth, whose order of finishing is turned round.
fn segment(graph: &FlowGraph, entries: &[usize], entry: usize) -> Segment {
    let mut blocks = Vec::new();
    let mut exits = Vec::new();
    let mut seen = FxHashSet::from_iter([entry]);
    let mut path = vec![(entry, graph.destinations(entry))];
    while let Some((block, ways)) = path.last_mut() {
        let last = graph.last_op(*block);
        let Some(next) = ways.next() else {
            exits.extend((last == Op::Halt).then_some(ENDED));
            blocks.push(*block);
            path.pop();
            continue;
        };
        if next == entry && matches!(last, Op::Loop { .. }) {
            continue;
        }
        if let Ok(exit) = entries.binary_search(&next) {
            exits.push(exit as u16);
        } else if seen.insert(next) {
            path.push((next, graph.destinations(next)));
        }
    }
    blocks.reverse();
    exits.sort_unstable();
    exits.dedup();
    Segment {
        place: graph.places(entry).start,
        blocks,
        exits,
        loops: Vec::new(),
    }
}
