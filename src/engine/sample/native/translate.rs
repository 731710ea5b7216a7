//! The IR translated, one operation at a time, into a Cranelift function that plays a trial.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, Function, InstBuilder, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::FxHashMap;

use super::data::{ConstantData, WORD_BYTES};
use super::emitter::{self, Emitter};
use super::error::CompileError;
use super::rolls::NativeRolls;
use super::runtime::TrialFrame;
use super::slots::NativeSlots;
use crate::dice::Bounds;
use crate::engine::sample::dice_tables::DiceTables;
use crate::fight::{Counters, Fight, Op, Slot};
use crate::source::limits;

struct Translator<'a> {
    fight: &'a Fight,
    data: &'a ConstantData,
    emitter: Emitter<'a>,
    slots: NativeSlots,
    rolls: NativeRolls<'a>,
    /// The block that starts at each place that is jumped to.
    blocks: FxHashMap<usize, Block>,
    /// Where a trap goes. It takes what the function gives, and the number that was refused.
    trapped: Block,
    counters: Value,
    data_address: Value,
    steps_left: Variable,
}

pub fn translate(
    function: &mut Function,
    target: TargetFrontendConfig,
    fight: &Fight,
    dice: &DiceTables,
    data: &ConstantData,
) -> Result<(), CompileError> {
    function.signature = emitter::signature(4, target);
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let entry = builder.create_block();
    let trapped = builder.create_block();
    let mut blocks = FxHashMap::default();
    for place in fight.code.ops.iter().filter_map(|op| op.target()) {
        blocks
            .entry(place)
            .or_insert_with(|| builder.create_block());
    }
    let [frame, slots, counters, data_address] =
        [I64; 4].map(|ty| builder.append_block_param(entry, ty));
    let [ended, refused] = [I64; 2].map(|ty| builder.append_block_param(trapped, ty));
    builder.switch_to_block(entry);

    let mut emitter = Emitter::new(builder, target);
    let mut translator = Translator {
        fight,
        data,
        slots: NativeSlots::new(&mut emitter, &fight.code, slots),
        rolls: NativeRolls::new(&mut emitter, &dice.heads, data, data_address, frame),
        steps_left: emitter.builder.declare_var(I64),
        emitter,
        blocks,
        trapped,
        counters,
        data_address,
    };
    translator.body()?;

    let mut emitter = translator.emitter;
    emitter.builder.switch_to_block(trapped);
    emitter.builder.set_cold_block(trapped);
    emitter.store(refused, frame, offset_of!(TrialFrame, refused));
    emitter.ins().return_(&[ended]);
    emitter.builder.seal_all_blocks();
    emitter.builder.finalize(target);
    Ok(())
}

impl Translator<'_> {
    fn body(&mut self) -> Result<(), CompileError> {
        let steps = self.emitter.number(limits::STEPS.most as i64);
        self.emitter.builder.def_var(self.steps_left, steps);
        let ops = &self.fight.code.ops;
        let mut falls_through = true;
        for (place, &op) in ops.iter().enumerate() {
            if let Some(&block) = self.blocks.get(&place) {
                if falls_through {
                    self.emitter.ins().jump(block, &[]);
                }
                self.emitter.builder.switch_to_block(block);
            } else if !falls_through {
                continue;
            }
            self.operation(place, op)?;
            falls_through = op.falls_through();
        }
        if falls_through || self.blocks.contains_key(&ops.len()) {
            return Err(CompileError::Defect(
                "play can run off the end of the code".to_owned(),
            ));
        }
        Ok(())
    }

    fn operation(&mut self, place: usize, op: Op) -> Result<(), CompileError> {
        let code = &self.fight.code;
        match op {
            Op::Copy { to, from } => {
                let value = self.get(from)?;
                self.set(to, value);
            }
            Op::Math { to, operator, a, b } => {
                let left = self.get(a)?;
                let right = self.get(b)?;
                let result = self.emitter.math(operator, left, right, code.constant(b));
                self.set(to, result);
            }
            Op::Checked {
                to,
                operator,
                a,
                b,
                fault,
            } => {
                let left = self.get(a)?;
                let right = self.get(b)?;
                let (result, fails) = self.emitter.checked(operator, left, right);
                self.trap_if(fails, fault, right);
                self.set(to, result);
            }
            Op::Select { to, test, yes, no } => {
                let test = self.get(test)?;
                let yes = self.get(yes)?;
                let no = self.get(no)?;
                let result = self.emitter.ins().select(test, yes, no);
                self.set(to, result);
            }
            Op::Fetch {
                to,
                list,
                low,
                index,
            } => {
                let index = self.get(index)?;
                let item = self.fetch(list as usize, low, index);
                self.set(to, item);
            }
            Op::Load { to, array, index } => {
                let index = self.get(index)?;
                let item = self.slots.load(&mut self.emitter, array, index);
                self.set(to, item);
            }
            Op::Store { array, index, from } => {
                let index = self.get(index)?;
                let value = self.get(from)?;
                self.slots.store(&mut self.emitter, array, index, value);
            }
            Op::Clear(array) => self.slots.clear(&mut self.emitter, array),
            Op::Insert { array, from } => {
                let value = self.get(from)?;
                self.slots.insert(&mut self.emitter, array, value);
            }
            Op::Die { to, faces } => {
                let faces = self.get(faces)?;
                let result = self.rolls.die(&mut self.emitter, faces);
                self.set(to, result);
            }
            Op::Roll { to, dice } => {
                let number = self.get(dice)?;
                let result = self
                    .rolls
                    .roll(&mut self.emitter, number, code.constant(dice));
                self.set(to, result);
            }
            Op::Tally { counter, amount } => self.tally(counter, amount)?,
            Op::Within {
                value,
                bounds,
                fault,
            } => {
                let value = self.get(value)?;
                let fails = self.is_outside(value, bounds);
                self.trap_if(fails, fault, value);
            }
            Op::Jump(target) => self.jump(target),
            Op::Unless { test, target } => {
                let test = self.get(test)?;
                self.emitter.go_on_if(test, self.block(target));
            }
            Op::Round { exit } => self.end_round(exit),
            Op::Loop {
                target,
                steps,
                fault,
            } => {
                self.count_steps(steps, fault);
                if code.ops[target as usize..place]
                    .iter()
                    .any(|op| op.is_roll())
                {
                    let top = self.block(target);
                    self.rolls.refill_unless(&mut self.emitter, top);
                }
                self.jump(target);
            }
            Op::Halt => {
                self.rolls.store_cursor(&mut self.emitter);
                let no_fault = self.emitter.number(0);
                self.emitter.ins().return_(&[no_fault]);
            }
            Op::Show(_) | Op::Note(_) | Op::Label(_) => {}
        }
        Ok(())
    }

    fn get(&mut self, slot: Slot) -> Result<Value, CompileError> {
        self.slots.get(&mut self.emitter, slot)
    }

    fn set(&mut self, slot: Slot, value: Value) {
        self.slots.set(&mut self.emitter, slot, value);
    }

    fn block(&self, target: u32) -> Block {
        self.blocks[&(target as usize)]
    }

    fn jump(&mut self, target: u32) {
        let block = self.block(target);
        self.emitter.ins().jump(block, &[]);
    }

    fn fetch(&mut self, list: usize, low: i64, index: Value) -> Value {
        let emitter = &mut self.emitter;
        let length = self.fight.code.lists[list].len();
        let index = emitter.ins().iadd_imm_s(index, low.wrapping_neg());
        let address = emitter.item(self.data_address, index, length, WORD_BYTES);
        emitter.load_constant(address, WORD_BYTES * self.data.lists[list])
    }

    fn tally(&mut self, counter: Slot, amount: Slot) -> Result<(), CompileError> {
        let counter = self.get(counter)?;
        let amount = self.get(amount)?;
        let emitter = &mut self.emitter;
        let count = self.fight.counters.count;
        let address = emitter.item(self.counters, counter, count, WORD_BYTES);
        let old = emitter.load(address, 0);
        let new = emitter.ins().iadd(old, amount);
        emitter.store(new, address, 0);
        Ok(())
    }

    fn end_round(&mut self, exit: u32) {
        let exit = self.block(exit);
        let emitter = &mut self.emitter;
        let rounds = emitter.load(self.counters, WORD_BYTES * Counters::ROUNDS);
        let has_more = emitter.compare(IntCC::SignedLessThan, rounds, self.fight.max_rounds);
        emitter.go_on_if(has_more, exit);
    }

    fn count_steps(&mut self, steps: u32, fault: u32) {
        let before = self.emitter.builder.use_var(self.steps_left);
        let left = self.emitter.ins().iadd_imm_s(before, -i64::from(steps));
        self.emitter.builder.def_var(self.steps_left, left);
        let is_over = self.emitter.compare(IntCC::SignedLessThan, left, 0);
        self.trap_if(is_over, fault, left);
    }

    /// One unsigned comparison tests both ends, since a value below the bounds wraps round to far above them.
    fn is_outside(&mut self, value: Value, bounds: Bounds) -> Value {
        let emitter = &mut self.emitter;
        if bounds.low > bounds.high {
            return emitter.number(1);
        }
        let above_low = emitter.ins().iadd_imm_s(value, bounds.low.wrapping_neg());
        let span = bounds.high.wrapping_sub(bounds.low);
        emitter.compare(IntCC::UnsignedGreaterThan, above_low, span)
    }

    fn trap_if(&mut self, fails: Value, fault: u32, refused: Value) {
        let emitter = &mut self.emitter;
        let ended = emitter.number(i64::from(fault) + 1);
        let arguments = [ended, refused].map(BlockArg::Value);
        let next = emitter.builder.create_block();
        emitter
            .ins()
            .brif(fails, self.trapped, &arguments, next, &[]);
        emitter.builder.switch_to_block(next);
    }
}
