//! The operations of the IR as Cranelift instructions, one block at a time.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};
use rustc_hash::FxHashMap;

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
    /// Where a trap goes. It takes what the function gives, and the number that was refused.
    pub trapped: Block,
}

impl Translator<'_> {
    /// All but the jump that ends it.
    pub fn block(&mut self, block: usize) -> Result<(), CompileError> {
        let CodeLayout {
            graph,
            live,
            arrays,
            ..
        } = self.layout;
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
            if is_read_later || arrays.contains(to as usize) {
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
        let counter = self.layout.columns.counter(Counters::ROUNDS);
        let address = self.slots.address(&mut self.emitter, counter)?;
        let rounds = self.emitter.load_item(address);
        let most = self.layout.plan.fight.max_rounds;
        Ok(self.emitter.compare(IntCC::SignedLessThan, rounds, most))
    }

    /// Gives its result, if it has one.
    fn operation(&mut self, place: usize, op: Op) -> Result<Option<Value>, CompileError> {
        let result = match op {
            Op::Copy { from, .. } => self.get(from)?,
            Op::Math { operator, a, b, .. } => {
                let left = self.get(a)?;
                let right = self.get(b)?;
                self.emitter.math(
                    operator,
                    left,
                    right,
                    [a, b].map(|slot| self.layout.bounds_of(slot)),
                )
            }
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
                self.emitter.load_item(address)
            }
            Op::Die { faces, .. } => {
                let faces = self.get(faces)?;
                self.rolls.die(&mut self.emitter, faces)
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
                self.emitter.store_item(value, address);
                return Ok(None);
            }
            Op::Clear(array) => return self.slots.clear(&mut self.emitter, array).map(|()| None),
            Op::Insert { array, from } => {
                let value = self.get(from)?;
                self.slots.insert(&mut self.emitter, array, value)?;
                return Ok(None);
            }
            Op::Tally { counter, amount } => {
                return self.tally(place, counter, amount).map(|()| None);
            }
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
            Op::Loop { steps, fault, .. } => return self.count_steps(steps, fault).map(|()| None),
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
        self.slots.item(&mut self.emitter, array, index, known)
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

    fn tally(&mut self, place: usize, counter: Slot, amount: Slot) -> Result<(), CompileError> {
        let columns = &self.layout.columns;
        let known = self.layout.index_at(place);
        let counters = columns.counters_within(known);
        let first = i64::from(counters.first - columns.counter(0));
        let counter = self.get(counter)?;
        let index = self.emitter.ins().iadd_imm_s(counter, -first);
        let known = known.after(Operator::Subtract, Bounds::only(first)).0;
        let address = self.slots.item(&mut self.emitter, counters, index, known)?;
        let amount = self.get(amount)?;
        self.add_to(address, amount);
        Ok(())
    }

    /// Gives the sum.
    fn add_to(&mut self, address: ItemAddress, amount: Value) -> Value {
        let old = self.emitter.load_item(address);
        let new = self.emitter.ins().iadd(old, amount);
        self.emitter.store_item(new, address);
        new
    }

    fn count_steps(&mut self, steps: u32, fault: u32) -> Result<(), CompileError> {
        let address = self
            .slots
            .address(&mut self.emitter, self.layout.columns.steps())?;
        let steps = self.emitter.number(steps.into());
        let taken = self.add_to(address, steps);
        let most = limits::STEPS.most as i64;
        let is_over = self.emitter.compare(IntCC::SignedGreaterThan, taken, most);
        let nothing = self.emitter.number(0);
        self.trap_if(is_over, fault, nothing);
        Ok(())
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
