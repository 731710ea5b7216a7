//! Passes that make the IR quicker to sample. They keep the odds of every outcome, and every fault that play can meet.
//!
//! They take some time, and may roll dice that the rules would not have, so only a long sampled run uses them.

// A new operation has to be given its part in each pass.
#![warn(clippy::wildcard_enum_match_arm)]

mod algebra;
mod arrays;
mod assumptions;
mod dead_code;
mod draft;
mod flow_graph;
mod fuse;
mod if_convert;
mod infer;
mod joint_odds;
mod knowledge;
mod live_slots;
mod pairs;
pub mod profile;
mod proven;
mod rewrite;
mod rotate;
mod simplify;
mod tabulate;
mod unroll;
mod values;

pub use self::arrays::ArrayGroups;
use self::assumptions::Assumptions;
pub use self::flow_graph::FlowGraph;
pub use self::live_slots::LiveSlots;
use self::profile::BlockCounts;
pub use self::proven::Proven;
use self::unroll::Loops;
use super::{Code, Fight};

/// How deep loops within loops are written out.
const UNROLLED_DEPTH: usize = 2;

/// A fight whose code is being improved.
#[derive(Clone)]
pub struct Optimiser {
    fight: Fight,
    assumptions: Assumptions,
}

impl Optimiser {
    /// Does all that needs no profile.
    pub fn new(fight: &Fight) -> Self {
        let mut optimiser = Self {
            fight: fight.clone(),
            assumptions: Assumptions::default(),
        };
        // The second pass starts from the narrower ranges that the first has proved.
        optimiser.simplify();
        optimiser.simplify();
        let Fight { code, interned, .. } = &mut optimiser.fight;
        *code = fuse::fuse_rolls(code, interned);
        optimiser
    }

    pub fn fight(&self) -> &Fight {
        &self.fight
    }

    /// Writes loops out, unless the code would then have more than so many operations.
    pub fn unroll_loops(&mut self, most_ops: usize) {
        for _ in 0..UNROLLED_DEPTH {
            let mut tries = [Loops::ShortToo, Loops::Deciding]
                .map(|it| unroll::unroll(&self.fight.code, it))
                .to_vec();
            tries.dedup();
            let mut tried = tries.into_iter().flatten().map(|code| self.with_code(code));
            match tried.find(|it| it.fight.code.ops.len() <= most_ops) {
                Some(unrolled) => *self = unrolled,
                None => return,
            }
        }
    }

    fn with_code(&self, code: Code) -> Self {
        let mut optimiser = self.clone();
        optimiser.fight.code = code;
        optimiser.simplify();
        optimiser
    }

    /// It has to come after unrolling, which knows a loop by its top.
    pub fn rotate_loops(&mut self) {
        self.fight.code = rotate::rotate_loops(&self.fight.code);
        self.simplify();
    }

    /// `counts` has an entry for each block of the code as it now is.
    pub fn remove_branches(&mut self, counts: &[BlockCounts]) {
        self.fight.code = if_convert::if_convert(&self.fight.code, counts);
        self.simplify();
    }

    pub fn finish(mut self) -> (Fight, Proven) {
        let Fight { code, interned, .. } = &self.fight;
        let proven = simplify::simplify(code, interned, &mut self.assumptions).proven;
        (self.fight, proven)
    }

    fn simplify(&mut self) {
        let Fight { code, interned, .. } = &mut self.fight;
        *code = simplify::simplify(code, interned, &mut self.assumptions).code;
        dead_code::drop_dead_code(code);
    }
}
