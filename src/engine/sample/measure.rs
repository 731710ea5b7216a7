//! Profiling: some trials that are not recorded, to learn which way each branch goes and how well that can be guessed.

use rustc_hash::FxHashMap;

use super::dice_tables::DiceTables;
use super::random_words::Stream;
use super::rehearsal::Rehearsal;
use crate::engine::interpret::Trap;
use crate::fight::optimise::FlowGraph;
use crate::fight::optimise::profile::BlockCounts;
use crate::fight::{Fight, Op};

/// A processor guesses a branch by the ways that the last few went. So do we, by as many as this has bits.
type History = u8;

struct Profiler {
    /// For each place.
    visits: Vec<u32>,
    history: History,
    /// How often the branch at a place jumped after a history, and how often it did not.
    ways: FxHashMap<(usize, History), [u32; 2]>,
}

impl Profiler {
    #[inline(always)]
    fn see(&mut self, at: usize, op: &Op, slots: &[i64]) {
        self.visits[at] += 1;
        if let Op::Unless { test, .. } = *op {
            let holds = slots[test as usize] != 0;
            self.ways.entry((at, self.history)).or_default()[usize::from(holds)] += 1;
            self.history = self.history << 1 | History::from(holds);
        }
    }

    fn per_trial(self, graph: &FlowGraph, trials: usize) -> Vec<BlockCounts> {
        let mean = |count: u32| f64::from(count) / trials as f64;
        let of_block = |block| {
            let visits = mean(self.visits[graph.places(block).start]);
            let is_branch = matches!(graph.last_op(block), Op::Unless { .. });
            BlockCounts {
                visits,
                falls_through: if is_branch { 0.0 } else { visits },
                misses: 0.0,
            }
        };
        let mut all: Vec<_> = graph.blocks().map(of_block).collect();
        let mut sums = vec![[0; 2]; all.len()];
        for (&(place, _), &[jumps, falls]) in &self.ways {
            let [falls_through, misses] = &mut sums[graph.block_at(place)];
            *falls_through += falls;
            *misses += jumps.min(falls);
        }
        for (counts, [falls_through, misses]) in all.iter_mut().zip(sums) {
            counts.falls_through += mean(falls_through);
            counts.misses = mean(misses);
        }
        all
    }
}

/// For each block of the fight's code.
pub fn block_counts(
    fight: &Fight,
    dice: &DiceTables,
    stream: Stream,
    trials: usize,
) -> Result<Vec<BlockCounts>, Trap> {
    let mut profiler = Profiler {
        visits: vec![0; fight.code.ops.len()],
        history: 0,
        ways: FxHashMap::default(),
    };
    let mut rehearsal = Rehearsal::new(fight, dice, stream);
    for _ in 0..trials {
        rehearsal.play(|at, op, slots| profiler.see(at, op, slots))?;
    }
    Ok(profiler.per_trial(&FlowGraph::new(&fight.code.ops), trials))
}
