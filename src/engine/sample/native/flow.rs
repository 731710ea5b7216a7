//! The code as a Cranelift function, which plays it for each trial of a batch. This file has the flow of play.

use std::mem::offset_of;
use std::ops::Range;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, Function, InstBuilder};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::data::WORD_BYTES;
use super::emitter::{self, Emitter};
use super::error::CompileError;
use super::layout::{CodeLayout, Stashed};
use super::rolls::NativeRolls;
use super::runtime::TrialFrame;
use super::slots::{AtHand, NativeSlots};
use super::translate::Translator;

/// A way out of a branch that is taken less than this share of the time is moved out of the way of the other.
const RARE: f64 = 0.25;

struct NativeBlock {
    block: Block,
    ways_in: usize,
    at_hand: AtHand,
}

struct FlowWriter<'a> {
    layout: &'a CodeLayout<'a>,
    translator: Translator<'a>,
    /// For each block of the code.
    blocks: Vec<NativeBlock>,
    /// Where a trial ends.
    ended: Block,
}

/// The function is a [`BatchFunction`](super::BatchFunction). `aside` is what [`super::rolls::write_call_aside`] gave.
pub fn translate(
    function: &mut Function,
    target: TargetFrontendConfig,
    layout: &CodeLayout,
    aside: *const u8,
) -> Result<(), CompileError> {
    function.signature = emitter::signature(4, target);
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let [entry, top, ended, done, trapped] = [(); 5].map(|()| builder.create_block());
    let [frame, memory, first, end] = [I64; 4].map(|ty| builder.append_block_param(entry, ty));
    let counters = builder.append_block_param(top, I64);
    let [fault, refused] = [I64; 2].map(|ty| builder.append_block_param(trapped, ty));

    builder.switch_to_block(entry);
    let mut emitter = Emitter::new(builder, target, memory, layout);
    emitter.stash(Stashed::Frame, frame);
    emitter.stash(Stashed::End, end);
    let rolls = NativeRolls::new(&mut emitter, layout, aside);
    emitter.ins().jump(top, &[first.into()]);

    emitter.builder.switch_to_block(top);
    let translator = Translator {
        layout,
        steps: emitter.builder.declare_var(I64),
        emitter,
        slots: NativeSlots::new(layout),
        rolls,
        counters,
        trapped,
    };
    let Translator {
        mut emitter, rolls, ..
    } = FlowWriter::new(translator, ended).write()?;

    emitter.builder.switch_to_block(ended);
    let next = emitter.ins().iadd_imm_s(counters, WORD_BYTES as i64);
    let end = emitter.stashed(Stashed::End);
    let has_more = emitter.ins().icmp(IntCC::UnsignedLessThan, next, end);
    emitter.ins().brif(has_more, top, &[next.into()], done, &[]);

    emitter.builder.switch_to_block(done);
    rolls.store_cursor(&mut emitter);
    let no_fault = emitter.number(0);
    emitter.ins().return_(&[no_fault]);

    emitter.builder.switch_to_block(trapped);
    emitter.builder.set_cold_block(trapped);
    let frame = emitter.stashed(Stashed::Frame);
    emitter.store(refused, frame, offset_of!(TrialFrame, result));
    emitter.ins().return_(&[fault]);
    emitter.builder.seal_all_blocks();
    emitter.builder.finalize(target);
    Ok(())
}

impl<'a> FlowWriter<'a> {
    fn new(mut translator: Translator<'a>, ended: Block) -> Self {
        let layout = translator.layout;
        let graph = &layout.graph;
        let new_block = |block| NativeBlock {
            block: translator.emitter.builder.create_block(),
            ways_in: usize::from(block == 0),
            at_hand: AtHand::default(),
        };
        let mut blocks: Vec<_> = graph.blocks().map(new_block).collect();
        for next in graph.blocks().flat_map(|block| graph.successors(block)) {
            blocks[next].ways_in += 1;
        }
        Self {
            layout,
            translator,
            blocks,
            ended,
        }
    }

    fn write(mut self) -> Result<Translator<'a>, CompileError> {
        self.translator.start_trial();
        self.go_round(self.layout.graph.blocks());
        let is_rare = self.rare_blocks();
        for block in self.layout.graph.blocks() {
            let native = &mut self.blocks[block];
            if native.ways_in == 0 {
                continue;
            }
            let builder = &mut self.translator.emitter.builder;
            builder.switch_to_block(native.block);
            if is_rare[block] {
                builder.set_cold_block(native.block);
            }
            self.translator.slots.at_hand = std::mem::take(&mut native.at_hand);
            self.translator.block(block)?;
            self.leave(block)?;
        }
        Ok(self.translator)
    }

    /// For each block, whether play only gets to it by a rare way.
    fn rare_blocks(&self) -> Vec<bool> {
        let CodeLayout { plan, graph, .. } = self.layout;
        let mut is_rare = vec![!plan.counts.is_empty(); self.blocks.len()];
        is_rare[0] = false;
        for (block, counts) in plan.counts.iter().enumerate() {
            for (next, share) in counts.shares(graph, block) {
                let is_usual = !is_rare[block] && share >= RARE * counts.visits;
                is_rare[next] &= !is_usual;
            }
        }
        is_rare
    }

    /// Goes to the first of some blocks, with enough random words to pass through all that follow.
    fn go_round(&mut self, blocks: Range<usize>) {
        let Translator { emitter, rolls, .. } = &mut self.translator;
        let first = self.blocks[blocks.start].block;
        if self.layout.rolls_in(blocks) > 0 {
            rolls.refill_and_go_to(emitter, first);
        } else {
            emitter.ins().jump(first, &[]);
        }
    }

    fn leave(&mut self, block: usize) -> Result<(), CompileError> {
        let graph = &self.layout.graph;
        let ways: Vec<usize> = graph.successors(block).collect();
        match ways[..] {
            [yes, no] => {
                let test = self.translator.test_of(graph.last_op(block))?;
                let [yes, no] = [yes, no].map(|next| self.hand_over_to(next));
                let emitter = &mut self.translator.emitter;
                emitter.ins().brif(test, yes, &[], no, &[]);
            }
            [top] if top <= block => self.go_round(top..block + 1),
            [next] => {
                let next = self.hand_over_to(next);
                self.translator.emitter.ins().jump(next, &[]);
            }
            _ => _ = self.translator.emitter.ins().jump(self.ended, &[]),
        }
        Ok(())
    }

    /// A block with no other way in starts with the values that are at hand now.
    fn hand_over_to(&mut self, block: usize) -> Block {
        let native = &mut self.blocks[block];
        if native.ways_in == 1 {
            native.at_hand.clone_from(&self.translator.slots.at_hand);
        }
        native.block
    }
}
