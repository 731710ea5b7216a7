//! Profiling: a batch of trials that is not recorded, in which every block is a segment of its own.

use super::interpreted::InterpretedLanes;
use super::plan;
use super::queues::Queues;
use super::sweep::Lanes;
use crate::engine::interpret::Trap;
use crate::engine::sample::dice_tables::DiceTables;
use crate::engine::sample::pilot;
use crate::engine::sample::random_words::{RandomWords, Stream};
use crate::fight::Fight;
use crate::fight::optimise::FlowGraph;
use crate::fight::optimise::profile::BlockCounts;

/// Plays so many trials. A real batch would have `lanes`, and share the cost of each sweep among those.
pub fn block_counts(
    fight: &Fight,
    dice: &DiceTables,
    stream: Stream,
    trials: usize,
    lanes: usize,
) -> Result<Vec<BlockCounts>, Trap> {
    let graph = FlowGraph::new(&fight.code.ops);
    let is_more_than_a_jump = |block: &usize| *block == 0 || !graph.is_jump(*block);
    let entries: Vec<usize> = graph.blocks().filter(is_more_than_a_jump).collect();
    let segments = plan::segments(&graph, &entries);
    let mut state = InterpretedLanes::new(fight, dice, &segments, trials);
    let mut random = RandomWords::default();
    random.seek(stream, pilot::OWN_CHUNK);
    let mut all = vec![BlockCounts::default(); graph.blocks().len()];
    Queues::new(&segments, trials).play_batch(trials, |segment, sweep| {
        state.play(segment, sweep, &mut random)?;
        let block = entries[segment];
        let following = graph.destinations(block).next();
        let goes_on = |next: &&u16| entries.get(usize::from(**next)) == following.as_ref();
        let went_on = sweep.next[..sweep.count].iter().filter(goes_on).count();
        let counts = &mut all[block];
        counts.sweeps += 1.0 / lanes as f64;
        counts.visits += sweep.count as f64 / trials as f64;
        counts.falls_through += went_on as f64 / trials as f64;
        counts.misses += went_on.min(sweep.count - went_on) as f64 / trials as f64;
        Ok(())
    })?;
    count_jumps(&graph, &mut all);
    Ok(all)
}

/// A block that is only a jump is passed by whatever leads to it.
fn count_jumps(graph: &FlowGraph, all: &mut [BlockCounts]) {
    for block in graph.blocks() {
        for (next, share) in all[block].shares(graph, block) {
            if graph.is_jump(next) {
                all[next].visits += share;
            }
        }
    }
}
