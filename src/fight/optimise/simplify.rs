//! The main pass, which goes through the code once with all that is known at each point, and writes it out again.
//!
//! This file follows the flow of play: it drops branches that are decided, and sends each way into a join straight on
//! if that way decides the next branch (jump threading). `rewrite.rs` deals with each single operation.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assumptions::{Assumptions, Guessed};
use super::flow_graph::FlowGraph;
use super::knowledge::Knowledge;
use super::live_slots::LiveSlots;
use super::proven::Proven;
use super::rewrite::Rewriter;
use crate::fight::{Code, Interned, Op, Slot};

/// The most operations that are copied to take a way past a branch, and past a jump.
const COPIED_FOR_A_BRANCH: usize = 8;
const COPIED_FOR_A_JUMP: usize = 1;
/// A value that is no longer needed is remembered for about so many operations, in case it is worked out again.
const REMEMBERED: usize = 64;

pub struct Simplified {
    pub code: Code,
    /// Of the old code.
    pub proven: Proven,
}

/// One way into a block.
struct Arrival {
    label: u32,
    knowledge: Knowledge,
}

struct LoopTop {
    fault: u32,
    blocks: Range<usize>,
    /// The slots that something has been assumed of.
    carried: Vec<Slot>,
}

struct Pass<'a> {
    graph: &'a FlowGraph<'a>,
    live: &'a LiveSlots,
    rewriter: Rewriter<'a>,
    /// For each block.
    arrivals: Vec<Vec<Arrival>>,
    /// By their first blocks. Loops that share one count as the outermost of them.
    loops: FxHashMap<usize, LoopTop>,
}

pub fn simplify(code: &Code, interned: &Interned, assumptions: &mut Assumptions) -> Simplified {
    let graph = FlowGraph::new(&code.ops);
    let live = LiveSlots::new(code, &graph);
    loop {
        let mut pass = Pass {
            graph: &graph,
            live: &live,
            rewriter: Rewriter::new(code, interned, assumptions),
            arrivals: graph.blocks().map(|_| Vec::new()).collect(),
            loops: loop_tops(&graph),
        };
        pass.go_to(0);
        for block in graph.blocks() {
            pass.block(block);
        }
        let Rewriter { draft, proven, .. } = pass.rewriter;
        if assumptions.end_pass() {
            let code = draft.finish();
            return Simplified { code, proven };
        }
    }
}

fn loop_tops(graph: &FlowGraph) -> FxHashMap<usize, LoopTop> {
    let mut tops = FxHashMap::default();
    for blocks in graph.loops() {
        if let Op::Loop { fault, .. } = graph.last_op(blocks.end - 1) {
            let top = LoopTop {
                fault,
                blocks,
                carried: Vec::new(),
            };
            tops.insert(top.blocks.start, top);
        }
    }
    tops
}

impl Pass<'_> {
    fn block(&mut self, block: usize) {
        if !self.join_arrivals(block) {
            return;
        }
        self.enter_loop(block);
        let places = self.graph.places(block);
        self.rewriter.draft.emit(Op::Label(places.start as u32));
        for (count, place) in places.enumerate() {
            if count % REMEMBERED == 0 {
                self.forget_old_values(block, place);
            }
            if self.rewriter.rewrite(place).is_err() {
                return self.rewriter.draft.emit(Op::Halt);
            }
        }
        self.leave(block);
    }

    /// Says whether play gets to the block.
    fn join_arrivals(&mut self, block: usize) -> bool {
        let arrivals = std::mem::take(&mut self.arrivals[block]);
        let may_thread = arrivals.len() > 1 && self.is_worth_copying(block);
        let start = self.graph.places(block).start as u32;
        let mut joined: Option<Knowledge> = None;
        // The last to arrive may have come from just before, and then needs no jump.
        for Arrival { label, knowledge } in arrivals.into_iter().rev() {
            self.rewriter.draft.emit(Op::Label(label));
            if may_thread && self.thread(block, &knowledge) {
                continue;
            }
            self.rewriter.draft.emit(Op::Jump(start));
            match &mut joined {
                Some(joined) => joined.join(&knowledge, &mut self.rewriter.values),
                None => joined = Some(knowledge),
            }
        }
        joined.map(|all| self.rewriter.knowledge = all).is_some()
    }

    fn is_worth_copying(&self, block: usize) -> bool {
        let (most, before) = match self.graph.ops(block) {
            [before @ .., Op::Unless { .. }] => (COPIED_FOR_A_BRANCH, before),
            [before @ .., Op::Jump(_)] => (COPIED_FOR_A_JUMP, before),
            [Op::Copy { .. }] => return !self.loops.contains_key(&block),
            _ => return false,
        };
        let is_plain = |op: &Op| {
            matches!(
                op,
                Op::Copy { .. } | Op::Math { .. } | Op::Select { .. } | Op::Fetch { .. }
            )
        };
        before.len() <= most && before.iter().all(is_plain) && !self.loops.contains_key(&block)
    }

    /// Gives one way into a block its own copy of it, if it is then known where play goes next.
    fn thread(&mut self, block: usize, knowledge: &Knowledge) -> bool {
        let length = self.rewriter.draft.length();
        self.rewriter.knowledge.clone_from(knowledge);
        let mut places = self.graph.places(block);
        let is_passed = places.all(|place| self.rewriter.rewrite(place).is_ok());
        let is_decided = if let Op::Unless { test, .. } = self.graph.last_op(block) {
            self.rewriter.truth_of(test).is_some()
        } else {
            true
        };
        if is_passed && is_decided {
            self.leave(block);
        } else {
            self.rewriter.draft.cut_back_to(length);
        }
        is_passed && is_decided
    }

    /// Whatever a loop writes may have changed by the time that play is at its top again.
    fn enter_loop(&mut self, block: usize) {
        let Some(top) = self.loops.get_mut(&block) else {
            return;
        };
        let mut written = FxHashSet::default();
        for op in top.blocks.clone().flat_map(|it| self.graph.ops(it)) {
            let slots = op.writes().take(1);
            written.extend(slots.map(|slot| self.rewriter.whole_of(slot as Slot)));
        }
        for held in self.rewriter.knowledge.all().to_vec() {
            let slot = held.slot;
            if !written.contains(&self.rewriter.whole_of(slot)) {
                continue;
            }
            if self.rewriter.is_single(slot) && self.live.is_live(slot, block) {
                let fault = top.fault;
                let subject = Guessed::Carried { fault, slot };
                let known = self.rewriter.assumptions.assume(subject, held.known);
                self.rewriter.hold_opaque(slot, known);
                top.carried.push(slot);
            } else {
                self.rewriter.knowledge.retain(|other| other.slot != slot);
            }
        }
    }

    fn forget_old_values(&mut self, block: usize, place: usize) {
        let mut knowledge = std::mem::take(&mut self.rewriter.knowledge);
        knowledge.retain(|held| {
            held.since + REMEMBERED >= place
                || held.is_vacant()
                || self.rewriter.is_contents(held.slot)
                || self.rewriter.is_single(held.slot) && self.live.is_live(held.slot, block)
        });
        self.rewriter.knowledge = knowledge;
    }

    /// Writes the way or the ways out of a block.
    fn leave(&mut self, block: usize) {
        let op = self.graph.last_op(block);
        let target = op.target().map(|place| self.graph.block_at(place));
        match (op, target) {
            (Op::Unless { test, .. }, Some(target)) => self.branch(test, block + 1, target),
            (Op::Round { .. }, Some(target)) => {
                let exit = self.arrive(target, self.rewriter.knowledge.clone());
                self.rewriter.draft.emit(Op::Round { exit });
                self.go_to(block + 1);
            }
            (Op::Loop { .. }, Some(top)) => {
                self.see_carried_values(top);
                self.rewriter.draft.emit(op);
            }
            (Op::Halt, _) => self.rewriter.draft.emit(op),
            _ => self.go_to(target.unwrap_or(block + 1)),
        }
    }

    fn branch(&mut self, test: Slot, if_true: usize, if_false: usize) {
        let when_false = self.rewriter.supposing(test, false);
        let when_true = self.rewriter.supposing(test, true);
        match (when_true, when_false) {
            (Some(when_true), Some(when_false)) => {
                let test = self.rewriter.slot_to_test(test);
                let target = self.arrive(if_false, when_false);
                self.rewriter.draft.emit(Op::Unless { test, target });
                self.rewriter.knowledge = when_true;
                self.go_to(if_true);
            }
            (Some(_), None) => self.go_to(if_true),
            (None, _) => self.go_to(if_false),
        }
    }

    fn see_carried_values(&mut self, top: usize) {
        let LoopTop { fault, carried, .. } = &self.loops[&top];
        for &slot in carried {
            let known = self.rewriter.read(slot).known;
            let fault = *fault;
            let subject = Guessed::Carried { fault, slot };
            self.rewriter.assumptions.see(subject, known);
        }
    }

    fn go_to(&mut self, block: usize) {
        let knowledge = std::mem::take(&mut self.rewriter.knowledge);
        let label = self.arrive(block, knowledge);
        self.rewriter.draft.emit(Op::Jump(label));
    }

    /// Gives the label to jump to.
    fn arrive(&mut self, block: usize, knowledge: Knowledge) -> u32 {
        let label = self.rewriter.draft.label();
        self.arrivals[block].push(Arrival { label, knowledge });
        label
    }
}
