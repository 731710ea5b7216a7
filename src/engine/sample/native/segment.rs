//! A segment as a Cranelift function, which plays it for each lane of a sweep. This file has the flow of play.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, Function, InstBuilder, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use rustc_hash::FxHashMap;

use super::emitter::{self, Emitter, ItemAddress};
use super::error::CompileError;
use super::layout::CodeLayout;
use super::rolls::NativeRolls;
use super::runtime::TrialFrame;
use super::slots::{AtHand, NativeSlots};
use super::translate::Translator;
use crate::engine::sample::batch::{ENDED, Segment, Sweep};
use crate::fight::Op;

const LANE_BYTES: usize = size_of::<u16>();

/// A block of the segment.
struct NativeBlock {
    block: Block,
    /// Its place among the segment's blocks.
    order: usize,
    ways_in: usize,
    at_hand: AtHand,
}

/// Where play goes from a block.
#[derive(Clone, Copy)]
enum Way {
    Within(usize),
    Out(u16),
}

struct SegmentWriter<'a> {
    layout: &'a CodeLayout<'a>,
    segment: &'a Segment,
    translator: Translator<'a>,
    blocks: FxHashMap<usize, NativeBlock>,
    /// Where a lane's turn ends. It takes the segment that the lane goes on to.
    next_lane: Block,
}

/// The function is a [`SegmentFunction`](super::SegmentFunction).
pub fn translate(
    function: &mut Function,
    target: TargetFrontendConfig,
    layout: &CodeLayout,
    segment: &Segment,
) -> Result<(), CompileError> {
    function.signature = emitter::signature(4, target);
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let [entry, top, next_lane, trapped] = [(); 4].map(|()| builder.create_block());
    let [frame, memory, first, end] = [I64; 4].map(|ty| builder.append_block_param(entry, ty));
    let [listed, lane] = [I64; 2].map(|ty| builder.append_block_param(top, ty));
    let exit = builder.append_block_param(next_lane, I64);
    let [ended, refused] = [I64; 2].map(|ty| builder.append_block_param(trapped, ty));

    builder.switch_to_block(entry);
    let mut emitter = Emitter::new(builder, target, memory);
    let rolls = NativeRolls::new(&mut emitter, &layout.dice.heads, &layout.data, frame);
    let first_lane = emitter.load_item(in_sweep(first, 0));
    emitter.ins().jump(top, &[first.into(), first_lane.into()]);

    // Some processors read nothing until they know where each earlier write goes. So a lane is read a turn early.
    emitter.builder.switch_to_block(top);
    let following = emitter.load_item(in_sweep(listed, LANE_BYTES));
    let code = &layout.plan.fight.code;
    let translator = Translator {
        layout,
        emitter,
        slots: NativeSlots::new(code, &layout.columns, &layout.writers, lane),
        rolls,
        trapped,
    };
    let Translator {
        mut emitter, rolls, ..
    } = SegmentWriter::new(translator, segment, next_lane).write()?;

    emitter.builder.switch_to_block(next_lane);
    if segment.exits.len() > 1 {
        emitter.store_item(exit, in_sweep(listed, offset_of!(Sweep, next)));
    }
    let listed = emitter.ins().iadd_imm_s(listed, LANE_BYTES as i64);
    let has_more = emitter.ins().icmp(IntCC::UnsignedLessThan, listed, end);
    let done = emitter.builder.create_block();
    emitter
        .ins()
        .brif(has_more, top, &[listed.into(), following.into()], done, &[]);
    emitter.builder.switch_to_block(done);
    rolls.store_cursor(&mut emitter);
    let no_fault = emitter.number(0);
    emitter.ins().return_(&[no_fault]);

    emitter.builder.switch_to_block(trapped);
    emitter.builder.set_cold_block(trapped);
    emitter.store(refused, frame, offset_of!(TrialFrame, refused));
    emitter.ins().return_(&[ended]);
    emitter.builder.seal_all_blocks();
    emitter.builder.finalize(target);
    Ok(())
}

fn in_sweep(listed: Value, offset: usize) -> ItemAddress {
    ItemAddress {
        base: listed,
        offset,
        width: LANE_BYTES,
    }
}

impl<'a> SegmentWriter<'a> {
    fn new(mut translator: Translator<'a>, segment: &'a Segment, next_lane: Block) -> Self {
        let layout = translator.layout;
        let mut blocks = FxHashMap::default();
        for (order, &block) in segment.blocks.iter().enumerate() {
            let native = NativeBlock {
                block: translator.emitter.builder.create_block(),
                order,
                ways_in: usize::from(order == 0),
                at_hand: AtHand::default(),
            };
            blocks.insert(block, native);
        }
        for next in segment
            .blocks
            .iter()
            .flat_map(|it| layout.graph.destinations(*it))
        {
            blocks.entry(next).and_modify(|native| native.ways_in += 1);
        }
        Self {
            layout,
            segment,
            translator,
            blocks,
            next_lane,
        }
    }

    fn write(mut self) -> Result<Translator<'a>, CompileError> {
        let blocks = &self.segment.blocks;
        self.go_round(blocks);
        for block in blocks {
            if let Some(native) = self.blocks.get_mut(block) {
                self.translator
                    .emitter
                    .builder
                    .switch_to_block(native.block);
                self.translator.slots.at_hand = std::mem::take(&mut native.at_hand);
            }
            self.translator.block(*block)?;
            self.leave(*block)?;
        }
        Ok(self.translator)
    }

    /// Goes to the first of some blocks, with enough random words to pass through them all.
    fn go_round(&mut self, blocks: &[usize]) {
        let Translator { emitter, rolls, .. } = &mut self.translator;
        let first = self.blocks[&blocks[0]].block;
        if self.layout.rolls_in(blocks) > 0 {
            rolls.refill_and_go_to(emitter, first);
        } else {
            emitter.ins().jump(first, &[]);
        }
    }

    fn leave(&mut self, block: usize) -> Result<(), CompileError> {
        let op = self.layout.graph.last_op(block);
        let way_to = |next: usize| {
            let goes_round = matches!(op, Op::Loop { .. }) && next == self.segment.blocks[0];
            match self
                .layout
                .plan
                .segment_at(self.layout.graph.places(next).start)
            {
                Some(segment) if !goes_round => Way::Out(segment),
                _ => Way::Within(next),
            }
        };
        let ways: Vec<Way> = self.layout.graph.destinations(block).map(way_to).collect();
        match ways[..] {
            [yes, no] => {
                let test = self.translator.test_of(op)?;
                self.branch(block, test, [yes, no]);
            }
            [only] => self.go(block, only),
            _ => self.go(block, Way::Out(ENDED)),
        }
        Ok(())
    }

    fn branch(&mut self, from: usize, test: Value, ways: [Way; 2]) {
        let emitter = &mut self.translator.emitter;
        if let [Way::Out(yes), Way::Out(no)] = ways {
            let [yes, no] = [yes, no].map(|segment| emitter.number(segment.into()));
            let exit = emitter.ins().select(test, yes, no);
            emitter.ins().jump(self.next_lane, &[exit.into()]);
            return;
        }
        let [yes, no] = [(); 2].map(|()| emitter.builder.create_block());
        emitter.ins().brif(test, yes, &[], no, &[]);
        for (block, way) in [yes, no].into_iter().zip(ways) {
            self.translator.emitter.builder.switch_to_block(block);
            self.go(from, way);
        }
    }

    fn go(&mut self, from: usize, way: Way) {
        let emitter = &mut self.translator.emitter;
        let own = self.blocks[&from].order;
        match way {
            Way::Out(segment) => {
                let exit = emitter.number(segment.into());
                emitter.ins().jump(self.next_lane, &[exit.into()]);
            }
            Way::Within(next) if self.blocks[&next].order <= own => {
                let segment = self.segment;
                self.go_round(&segment.blocks[self.blocks[&next].order..=own]);
            }
            Way::Within(next) => {
                self.blocks.entry(next).and_modify(|native| {
                    if native.ways_in == 1 {
                        native.at_hand.clone_from(&self.translator.slots.at_hand);
                    }
                    emitter.ins().jump(native.block, &[]);
                });
            }
        }
    }
}
