//! Choosing where to cut the code: at the branches where sorting the trials costs less than the wrong guesses would.

use crate::fight::Op;
use crate::fight::optimise::FlowGraph;
use crate::fight::optimise::profile::{BlockCounts, MISS};

/// Where ways meet, code up to this long is copied into each of them, which saves the trials a wait.
const MOST_COPIED: usize = 30;
/// How many blocks may be looked at, in trying whether each cut pays.
const MOST_TRIED: usize = 2_000_000;

/// Which segment gets to a block.
#[derive(Clone, Copy, PartialEq)]
enum ReachedBy {
    Nothing,
    Entry(usize),
    Several,
}

struct Cutter<'a> {
    graph: &'a FlowGraph<'a>,
    counts: &'a [BlockCounts],
    /// For each block.
    destinations: Vec<Vec<usize>>,
    is_cut: Vec<bool>,
}

/// The blocks at which segments start, in order. `counts` has an entry for each block.
pub fn best_entries(graph: &FlowGraph, counts: &[BlockCounts]) -> Vec<usize> {
    let may_pay = |block: usize| {
        let is_branch = matches!(graph.last_op(block), Op::Unless { .. });
        is_branch && MISS * counts[block].misses > 0.5 * counts[block].cost_of_pausing()
    };
    let destinations = |block| graph.destinations(block).collect();
    let mut cutter = Cutter {
        graph,
        counts,
        destinations: graph.blocks().map(destinations).collect(),
        is_cut: graph.blocks().map(may_pay).collect(),
    };
    cutter.undo_cuts_that_do_not_pay();
    let is_entry = cutter.entries();
    graph.blocks().filter(|block| is_entry[*block]).collect()
}

impl Cutter<'_> {
    fn undo_cuts_that_do_not_pay(&mut self) {
        let blocks = self.graph.blocks();
        let mut cuts: Vec<_> = blocks.clone().filter(|it| self.is_cut[*it]).collect();
        cuts.sort_by(|a, b| self.counts[*a].misses.total_cmp(&self.counts[*b].misses));
        let mut least = self.cost();
        for &cut in cuts.iter().take(MOST_TRIED / blocks.len()) {
            self.is_cut[cut] = false;
            let cost = self.cost();
            self.is_cut[cut] = cost > least;
            least = least.min(cost);
        }
    }

    fn cost(&self) -> f64 {
        let is_entry = self.entries();
        let mut cost = 0.0;
        for (block, counts) in self.counts.iter().enumerate() {
            if is_entry[block] {
                cost += counts.cost_of_pausing();
            }
            if !self.destinations[block].iter().all(|next| is_entry[*next]) {
                cost += MISS * counts.misses;
            }
        }
        cost
    }

    /// For each block, whether a segment starts at it.
    fn entries(&self) -> Vec<bool> {
        let mut follows_a_cut = vec![false; self.is_cut.len()];
        follows_a_cut[0] = true;
        for block in self.graph.blocks().filter(|block| self.is_cut[*block]) {
            for next in &self.destinations[block] {
                follows_a_cut[*next] = true;
            }
        }
        let mut is_entry = follows_a_cut.clone();
        for blocks in self.graph.loops() {
            is_entry[blocks.start] |= self.is_cut[blocks.clone()].contains(&true);
        }
        self.add_joins(&mut is_entry);
        self.drop_short_joins(&mut is_entry, &follows_a_cut);
        is_entry
    }

    /// A block that two segments get to starts one of its own.
    fn add_joins(&self, is_entry: &mut [bool]) {
        let mut reached = vec![ReachedBy::Nothing; is_entry.len()];
        for block in self.graph.blocks() {
            if is_entry[block] || reached[block] == ReachedBy::Several {
                is_entry[block] = true;
                reached[block] = ReachedBy::Entry(block);
            }
            let own = reached[block];
            for &next in &self.destinations[block] {
                if reached[next] == ReachedBy::Nothing {
                    reached[next] = own;
                } else if own != reached[next] && own != ReachedBy::Nothing {
                    reached[next] = ReachedBy::Several;
                }
            }
        }
    }

    fn drop_short_joins(&self, is_entry: &mut [bool], follows_a_cut: &[bool]) {
        // For each block, the operations that play can pass from there on before it has to wait.
        let mut lengths = vec![0_usize; is_entry.len()];
        for block in self.graph.blocks().rev() {
            let later = self.destinations[block].iter().filter(|it| !is_entry[**it]);
            let length = self.graph.ops(block).len() + later.map(|it| lengths[*it]).sum::<usize>();
            lengths[block] = length.min(MOST_COPIED + 1);
            is_entry[block] &= follows_a_cut[block] || length > MOST_COPIED;
        }
    }
}
