//! The operations of the IR as Cranelift instructions, one block at a time.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};
use cranelift_frontend::Variable;
use rustc_hash::FxHashMap;

use super::data::WORD_BYTES;
use super::emitter::{Emitter, ItemAddress};
use super::error::CompileError;
use super::layout::CodeLayout;
use super::rolls::NativeRolls;
use super::slots::NativeSlots;
use crate::dice::{Bounds, Operator};
use crate::fight::{Array, Counters, Op, Slot};
use crate::source::limits;

/// Past this many, values are read from memory again, and not kept from one block for the next.
const MOST_AT_HAND: usize = 64;

pub struct Translator<'a> {
    pub layout: &'a CodeLayout<'a>,
    pub emitter: Emitter<'a>,
    pub slots: NativeSlots<'a>,
    pub rolls: NativeRolls<'a>,
    /// The address of this trial's first counter.
    pub counters: Value,
    /// How many the trial has left.
    pub steps: Variable,
    /// Where a trap goes. It takes what the function gives, and the number that was refused.
    pub trapped: Block,
}

impl Translator<'_> {
    pub fn start_trial(&mut self) {
        self.slots.restart(&mut self.emitter);
        let steps = self.emitter.number(limits::STEPS.most as i64);
        self.emitter.builder.def_var(self.steps, steps);
    }

    /// All but the jump that ends it.
    pub fn block(&mut self, block: usize) -> Result<(), CompileError> {
        let CodeLayout { graph, live, .. } = self.layout;
        if self.slots.at_hand.len() > MOST_AT_HAND {
            self.slots.at_hand.clear();
        }
        let ops = || graph.places(block).zip(graph.ops(block));
        let writes = ops().filter_map(|(place, op)| Some((op.result()?, place)));
        let last_writes: FxHashMap<Slot, usize> = writes.collect();
        for (place, op) in ops().filter(|(place, _)| live.is_needed(*place)) {
            let (Some(value), Some(to)) = (self.operation(place, *op)?, op.result()) else {
                continue;
            };
            self.slots.at_hand.insert(to, value);
            let is_read_later = last_writes[&to] == place && live.is_live_after(to, block, graph);
            if is_read_later || self.layout.is_in_array(to) {
                self.slots.save(&mut self.emitter, to)?;
            }
        }
        Ok(())
    }

    /// Of an operation with two ways out: whether play goes on to the next.
    pub fn test_of(&mut self, op: Op) -> Result<Value, CompileError> {
        if let Op::Unless { test, .. } = op {
            return self.get(test);
        }
        let rounds = self.emitter.load_word(self.counter(Counters::ROUNDS));
        let most = self.layout.plan.fight.max_rounds;
        Ok(self.emitter.compare(IntCC::SignedLessThan, rounds, most))
    }

    /// Gives its result, if it has one.
    fn operation(&mut self, place: usize, op: Op) -> Result<Option<Value>, CompileError> {
        let result = match op {
            Op::Copy { from, .. } => self.get(from)?,
            Op::Math { operator, a, b, .. } => self.math(operator, a, b)?,
            Op::Checked {
                operator,
                a,
                b,
                fault,
                ..
            } => {
                let left = self.get(a)?;
                let right = self.get(b)?;
                let (result, fails) = self.emitter.checked(operator, left, right);
                self.trap_if(fails, fault, right);
                result
            }
            Op::Select { test, yes, no, .. } => {
                let test = self.get(test)?;
                let yes = self.get(yes)?;
                let no = self.get(no)?;
                self.emitter.ins().select(test, yes, no)
            }
            Op::Fetch { low, index, .. } => self.fetch(place, low, index)?,
            Op::Load { array, index, .. } => {
                let address = self.item(place, array, index)?;
                self.emitter.load_word(address)
            }
            Op::Die { faces, .. } => {
                let known = self.layout.code.constant(faces);
                let faces = self.get(faces)?;
                self.rolls.die(&mut self.emitter, faces, known)
            }
            Op::Roll { dice, .. } => {
                let known = self.layout.index_at(place);
                let dice = self.get(dice)?;
                self.rolls.roll(&mut self.emitter, dice, known)
            }
            Op::Store { array, index, from } => {
                let address = self.item(place, array, index)?;
                let value = self.get(from)?;
                self.slots.forget(array);
                self.emitter.store_word(value, address);
                return Ok(None);
            }
            Op::Clear(array) => return self.slots.clear(&mut self.emitter, array).map(|()| None),
            Op::Insert { array, from } => {
                let value = self.get(from)?;
                self.slots.insert(&mut self.emitter, array, value)?;
                return Ok(None);
            }
            Op::Tally { counter, amount } => return self.tally(counter, amount).map(|()| None),
            Op::Within {
                value,
                bounds,
                fault,
            } => {
                let value = self.get(value)?;
                let fails = self.is_outside(value, bounds);
                self.trap_if(fails, fault, value);
                return Ok(None);
            }
            Op::Loop { steps, fault, .. } => {
                self.count_steps(steps, fault);
                return Ok(None);
            }
            Op::Jump(_)
            | Op::Unless { .. }
            | Op::Round { .. }
            | Op::Halt
            | Op::Show(_)
            | Op::Note(_)
            | Op::Label(_) => return Ok(None),
        };
        Ok(Some(result))
    }

    fn math(&mut self, operator: Operator, a: Slot, b: Slot) -> Result<Value, CompileError> {
        let left = self.get(a)?;
        if let Some(number) = self.layout.code.constant(b)
            && let Some(flag) = self
                .rolls
                .compare_face(&mut self.emitter, left, operator, number)
        {
            return Ok(flag);
        }
        let right = self.get(b)?;
        let known = [a, b].map(|slot| self.layout.bounds_of(slot));
        Ok(self.emitter.math(operator, left, right, known))
    }

    fn get(&mut self, slot: Slot) -> Result<Value, CompileError> {
        self.slots.get(&mut self.emitter, slot)
    }

    fn item(
        &mut self,
        place: usize,
        array: Array,
        index: Slot,
    ) -> Result<ItemAddress, CompileError> {
        let index = self.get(index)?;
        let known = self.layout.index_at(place);
        Ok(self.slots.item(&mut self.emitter, array, index, known))
    }

    fn fetch(&mut self, place: usize, low: i64, index: Slot) -> Result<Value, CompileError> {
        let list = self.layout.data.lists[&place];
        let index = self.get(index)?;
        let emitter = &mut self.emitter;
        let index = if list.is_ring {
            emitter.mask(index, list.length)
        } else {
            let index = emitter.ins().iadd_imm_s(index, low.wrapping_neg());
            emitter.clamp(index, list.length)
        };
        let address = emitter.item(list.offset, list.width, index);
        Ok(emitter.load_constant(address))
    }

    /// As the interpreter, it takes a number that is out of range for the last.
    fn counter(&self, counter: usize) -> ItemAddress {
        let shape = self.layout.shape;
        ItemAddress {
            base: self.counters,
            offset: WORD_BYTES * shape.stride * counter.min(shape.counters - 1),
            width: WORD_BYTES,
        }
    }

    fn tally(&mut self, counter: Slot, amount: Slot) -> Result<(), CompileError> {
        let mut address = self.counter(0);
        if let Some(counter) = self.layout.code.constant(counter) {
            address = self.counter(counter as usize);
        } else {
            let shape = self.layout.shape;
            let counter = self.get(counter)?;
            let counter = self.emitter.clamp(counter, shape.counters);
            let column_bytes = self.emitter.number((WORD_BYTES * shape.stride) as i64);
            let offset = self.emitter.ins().imul(counter, column_bytes);
            address.base = self.emitter.ins().iadd(address.base, offset);
        }
        let amount = self.get(amount)?;
        let old = self.emitter.load_word(address);
        let new = self.emitter.ins().iadd(old, amount);
        self.emitter.store_word(new, address);
        Ok(())
    }

    fn count_steps(&mut self, steps: u32, fault: u32) {
        if steps == 0 {
            return;
        }
        let emitter = &mut self.emitter;
        let before = emitter.builder.use_var(self.steps);
        let left = emitter.ins().iadd_imm_s(before, -i64::from(steps));
        emitter.builder.def_var(self.steps, left);
        let is_over = emitter.compare(IntCC::SignedLessThan, left, 0);
        let nothing = emitter.number(0);
        self.trap_if(is_over, fault, nothing);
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
        let [failing, next] = [(); 2].map(|()| emitter.builder.create_block());
        emitter.ins().brif(fails, failing, &[], next, &[]);
        emitter.builder.switch_to_block(failing);
        emitter.builder.set_cold_block(failing);
        let ended = emitter.number(i64::from(fault) + 1);
        let arguments = [ended, refused].map(BlockArg::Value);
        emitter.ins().jump(self.trapped, &arguments);
        emitter.builder.switch_to_block(next);
    }
}
