//! Each operation of the IR as Cranelift instructions.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, MemFlagsData, SigRef, Signature, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::Data;
use super::calls::{self, Frame};
use crate::engine::sample::cup::DiceTables;
use crate::fight::{Array, Counters, Fight, Op, Slot, VACANT};
use crate::source::limits;

const MEMORY: MemFlagsData = MemFlagsData::trusted();
const FIXED: MemFlagsData = MEMORY.with_readonly().with_can_move();
/// A sorted array up to this long is kept in order without a call or a branch.
const SHORT_ARRAY: u32 = 8;

/// Where a slot's value is.
#[derive(Clone, Copy)]
enum Home {
    /// An operation on arrays can reach it.
    Memory,
    Constant(i64),
    Variable(Variable),
    /// One operation writes it, before any reads it.
    Once(Option<Value>),
}

pub struct Translator<'a> {
    pub(super) builder: FunctionBuilder<'a>,
    fight: &'a Fight,
    dice: &'a DiceTables,
    data: &'a Data,
    homes: Vec<Home>,
    /// The block that starts at each place that is jumped to.
    blocks: Vec<Option<Block>>,
    /// It takes what the function gives, and the number that was refused.
    exit: Block,
    helper: SigRef,
    frame: Value,
    slots: Value,
    counters: Value,
    fixed: Value,
    cursor: Variable,
    steps_left: Variable,
}

pub fn translate(
    function: &mut Function,
    target: TargetFrontendConfig,
    (fight, dice, data): (&Fight, &DiceTables, &Data),
) -> Option<()> {
    let signature = |words: usize| Signature {
        params: vec![AbiParam::new(I64); words],
        returns: vec![AbiParam::new(I64)],
        call_conv: target.default_call_conv,
    };
    function.signature = signature(4);
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let (entry, exit) = (builder.create_block(), builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let &[frame, slots, counters, fixed] = builder.block_params(entry) else {
        return None;
    };
    let ends = [(); 2].map(|()| builder.append_block_param(exit, I64));
    let mut blocks = vec![None; fight.code.ops.len() + 1];
    fight
        .code
        .ops
        .iter()
        .filter_map(|op| op.target())
        .for_each(|target| _ = blocks[target].get_or_insert_with(|| builder.create_block()));
    let (helper, cursor, steps_left) = (
        builder.import_signature(signature(3)),
        builder.declare_var(I64),
        builder.declare_var(I64),
    );
    let mut translator = Translator {
        builder,
        fight,
        dice,
        data,
        homes: Vec::new(),
        blocks,
        exit,
        helper,
        frame,
        slots,
        counters,
        fixed,
        cursor,
        steps_left,
    };
    translator.begin();
    translator.body()?;
    translator.end(ends);
    translator.builder.finalize(target);
    Some(())
}

impl Translator<'_> {
    fn begin(&mut self) {
        let code = &self.fight.code;
        let (mut writers, mut in_array) =
            (vec![0; code.slots.len()], vec![false; code.slots.len()]);
        code.ops
            .iter()
            .filter_map(|op| op.result())
            .for_each(|slot| writers[slot as usize] += 1);
        code.ops
            .iter()
            .filter_map(|op| op.array())
            .for_each(|array| in_array[array.slots()].fill(true));
        for (slot, &start) in code.slots.iter().enumerate() {
            let home = match writers[slot] {
                _ if in_array[slot] => Home::Memory,
                0 => Home::Constant(start),
                1 if slot >= code.state => Home::Once(None),
                _ => Home::Variable(self.builder.declare_var(I64)),
            };
            self.homes.push(home);
            if matches!(home, Home::Variable(_)) && slot < code.state {
                let start = self.number(start);
                self.set(slot as Slot, start);
            }
        }
        let steps = self.number(limits::STEPS.most as i64);
        self.builder.def_var(self.steps_left, steps);
        self.load_cursor();
    }

    fn body(&mut self) -> Option<()> {
        let mut goes_on = true;
        for (at, &op) in self.fight.code.ops.iter().enumerate() {
            if let Some(block) = self.blocks[at] {
                if goes_on {
                    self.builder.ins().jump(block, &[]);
                }
                self.builder.switch_to_block(block);
            } else if !goes_on {
                continue;
            }
            self.operation(at, op)?;
            goes_on = !matches!(op, Op::Jump(_) | Op::Loop { .. } | Op::Halt);
        }
        (!goes_on && self.blocks.last().is_some_and(Option::is_none)).then_some(())
    }

    fn end(&mut self, [ended, refused]: [Value; 2]) {
        self.builder.switch_to_block(self.exit);
        self.builder.set_cold_block(self.exit);
        self.builder.ins().store(
            MEMORY,
            refused,
            self.frame,
            offset_of!(Frame, refused) as i32,
        );
        self.builder.ins().return_(&[ended]);
        self.builder.seal_all_blocks();
    }

    fn operation(&mut self, at: usize, op: Op) -> Option<()> {
        let operands: Vec<Value> = op
            .operands()
            .map(|slot| self.get(slot))
            .collect::<Option<_>>()?;
        let (code, target) = (
            &self.fight.code,
            op.target().and_then(|target| self.blocks[target]),
        );
        let result = match (op, &operands[..]) {
            (Op::Copy { .. }, &[from]) => from,
            (
                Op::Math {
                    operator, b: right, ..
                },
                &[a, b],
            ) => self.math(operator, a, b, code.constant(right)),
            (
                Op::Checked {
                    operator, fault, ..
                },
                &[a, b],
            ) => {
                let (result, fails) = self.checked(operator, a, b);
                self.stumble_if(fails, fault, b);
                result
            }
            (Op::Select { .. }, &[test, yes, no]) => self.builder.ins().select(test, yes, no),
            (Op::Fetch { list, low, .. }, &[index]) => {
                let index = self.builder.ins().iadd_imm_s(index, low.wrapping_neg());
                let address = self.item(self.fixed, index, code.lists[list as usize].len(), 8);
                self.builder.ins().load(
                    I64,
                    FIXED,
                    address,
                    8 * self.data.lists[list as usize] as i32,
                )
            }
            (Op::Load { array, .. }, &[index]) => {
                let address = self.item(self.slots, index, array.length as usize, 8);
                self.builder
                    .ins()
                    .load(I64, MEMORY, address, 8 * array.first as i32)
            }
            (Op::Die { .. }, &[faces]) => {
                let word = self.draw();
                let below = self.builder.ins().umulhi(word, faces);
                self.builder.ins().iadd_imm_s(below, 1)
            }
            (Op::Roll { dice: slot, .. }, &[dice]) => self.roll(dice, code.constant(slot)),
            _ => return self.effect(at, op, &operands, target),
        };
        self.set(op.result()?, result);
        Some(())
    }

    fn effect(
        &mut self,
        at: usize,
        op: Op,
        operands: &[Value],
        target: Option<Block>,
    ) -> Option<()> {
        match (op, operands) {
            (Op::Store { array, .. }, &[index, from]) => {
                let address = self.item(self.slots, index, array.length as usize, 8);
                self.builder
                    .ins()
                    .store(MEMORY, from, address, 8 * array.first as i32);
            }
            (Op::Clear(array), _) => self.sort_into(array, None)?,
            (Op::Insert { array, .. }, &[from]) => self.sort_into(array, Some(from))?,
            (Op::Tally { .. }, &[counter, amount]) => {
                let address = self.item(self.counters, counter, self.fight.counters.count, 8);
                let old = self.builder.ins().load(I64, MEMORY, address, 0);
                let new = self.builder.ins().iadd(old, amount);
                self.builder.ins().store(MEMORY, new, address, 0);
            }
            (Op::Within { bounds, fault, .. }, &[value]) => {
                let above = self
                    .builder
                    .ins()
                    .iadd_imm_s(value, bounds.low.wrapping_neg());
                let fails = self.compare(
                    IntCC::UnsignedGreaterThan,
                    above,
                    bounds.high.wrapping_sub(bounds.low),
                );
                let fails = if bounds.low > bounds.high {
                    self.number(1)
                } else {
                    fails
                };
                self.stumble_if(fails, fault, value);
            }
            (Op::Jump(_), _) => _ = self.builder.ins().jump(target?, &[]),
            (Op::Unless { .. }, &[test]) => self.go_on_if(test, target?),
            (Op::Round { .. }, _) => {
                let rounds = self.builder.ins().load(
                    I64,
                    MEMORY,
                    self.counters,
                    8 * Counters::ROUNDS as i32,
                );
                let has_more = self.compare(IntCC::SignedLessThan, rounds, self.fight.max_rounds);
                self.go_on_if(has_more, target?);
            }
            (
                Op::Loop {
                    target: top,
                    steps,
                    fault,
                },
                _,
            ) => {
                let left = self.builder.use_var(self.steps_left);
                let left = self.builder.ins().iadd_imm_s(left, -i64::from(steps));
                self.builder.def_var(self.steps_left, left);
                let is_over = self.compare(IntCC::SignedLessThan, left, 0);
                self.stumble_if(is_over, fault, left);
                if self.fight.code.ops[top as usize..at]
                    .iter()
                    .any(|op| op.is_roll())
                {
                    self.top_up(target?);
                }
                self.builder.ins().jump(target?, &[]);
            }
            (Op::Halt, _) => {
                self.store_cursor();
                let fine = self.number(0);
                self.builder.ins().return_(&[fine]);
            }
            _ => return None,
        }
        Some(())
    }

    fn get(&mut self, slot: Slot) -> Option<Value> {
        match self.homes[slot as usize] {
            Home::Memory => Some(
                self.builder
                    .ins()
                    .load(I64, MEMORY, self.slots, 8 * slot as i32),
            ),
            Home::Constant(value) => Some(self.number(value)),
            Home::Variable(variable) => Some(self.builder.use_var(variable)),
            Home::Once(value) => value,
        }
    }

    fn set(&mut self, slot: Slot, value: Value) {
        match self.homes[slot as usize] {
            Home::Memory => {
                _ = self
                    .builder
                    .ins()
                    .store(MEMORY, value, self.slots, 8 * slot as i32)
            }
            Home::Variable(variable) => self.builder.def_var(variable, value),
            Home::Constant(_) | Home::Once(_) => {
                self.homes[slot as usize] = Home::Once(Some(value))
            }
        }
    }

    pub(super) fn number(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    pub(super) fn compare(&mut self, condition: IntCC, value: Value, number: i64) -> Value {
        self.builder.ins().icmp_imm_s(condition, value, number)
    }

    pub(super) fn call(&mut self, function: usize, values: [Value; 3]) -> Value {
        let address = self.number(function as i64);
        let call = self
            .builder
            .ins()
            .call_indirect(self.helper, address, &values);
        self.builder.inst_results(call)[0]
    }

    /// The address of an item, with its index clamped.
    fn item(&mut self, first: Value, index: Value, length: usize, bytes: usize) -> Value {
        let last = self.number(length as i64 - 1);
        let index = self.builder.ins().umin(index, last);
        let offset = self
            .builder
            .ins()
            .ishl_imm_u(index, i64::from(bytes.ilog2()));
        self.builder.ins().iadd(first, offset)
    }

    fn go_on_if(&mut self, test: Value, otherwise: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(test, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
    }

    fn stumble_if(&mut self, fails: Value, fault: u32, refused: Value) {
        let (ended, next) = (
            self.number(i64::from(fault) + 1),
            self.builder.create_block(),
        );
        self.builder.ins().brif(
            fails,
            self.exit,
            &[ended, refused].map(BlockArg::Value),
            next,
            &[],
        );
        self.builder.switch_to_block(next);
    }

    /// Puts a value into a sorted array, or empties it.
    fn sort_into(&mut self, array: Array, value: Option<Value>) -> Option<()> {
        let mut passing = value.unwrap_or_else(|| self.number(VACANT));
        if array.length > SHORT_ARRAY {
            let (first, length) = (
                self.builder
                    .ins()
                    .iadd_imm_s(self.slots, 8 * i64::from(array.first)),
                self.number(i64::from(array.length)),
            );
            self.call(
                if value.is_some() {
                    calls::insert as *const ()
                } else {
                    calls::clear as *const ()
                } as usize,
                [first, length, passing],
            );
            return Some(());
        }
        for slot in array.slots() {
            let old = if value.is_some() {
                self.get(slot as Slot)?
            } else {
                passing
            };
            let higher = self.builder.ins().smax(old, passing);
            passing = self.builder.ins().smin(old, passing);
            self.set(slot as Slot, higher);
        }
        Some(())
    }

    fn draw(&mut self) -> Value {
        let cursor = self.builder.use_var(self.cursor);
        let next = self.builder.ins().iadd_imm_s(cursor, 8);
        self.builder.def_var(self.cursor, next);
        self.builder.ins().load(I64, MEMORY, cursor, 0)
    }

    fn load_cursor(&mut self) {
        let cursor =
            self.builder
                .ins()
                .load(I64, MEMORY, self.frame, offset_of!(Frame, cursor) as i32);
        self.builder.def_var(self.cursor, cursor);
    }

    fn store_cursor(&mut self) {
        let cursor = self.builder.use_var(self.cursor);
        self.builder
            .ins()
            .store(MEMORY, cursor, self.frame, offset_of!(Frame, cursor) as i32);
    }

    /// Calls a function that may draw, or move the words.
    fn call_with_draws(&mut self, function: *const (), value: Value) -> Value {
        self.store_cursor();
        let result = self.call(function as usize, [self.frame, value, value]);
        self.load_cursor();
        result
    }

    /// Goes to `otherwise` if enough words are left, and makes more if not.
    fn top_up(&mut self, otherwise: Block) {
        let cursor = self.builder.use_var(self.cursor);
        let limit =
            self.builder
                .ins()
                .load(I64, MEMORY, self.frame, offset_of!(Frame, limit) as i32);
        let is_low = self
            .builder
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, cursor, limit);
        self.go_on_if(is_low, otherwise);
        self.builder
            .current_block()
            .inspect(|block| self.builder.set_cold_block(*block));
        self.call_with_draws(calls::refill as *const (), cursor);
    }

    fn roll(&mut self, dice: Value, known: Option<i64>) -> Value {
        let heads = &self.dice.heads;
        let head = known.and_then(|dice| heads.get(dice as usize));
        if head.map_or(heads.iter().any(|head| head.shift == 0), |head| {
            head.shift == 0
        }) {
            return self.call_with_draws(calls::roll as *const (), dice);
        }
        let [first, shift] = match head {
            Some(head) => {
                [16 * head.first, head.shift].map(|number| self.number(i64::from(number)))
            }
            None => {
                let address = self.item(self.fixed, dice, heads.len(), 16);
                [0, 8].map(|offset| {
                    self.builder.ins().load(
                        I64,
                        FIXED,
                        address,
                        8 * self.data.heads as i32 + offset,
                    )
                })
            }
        };
        let word = self.draw();
        let column = self.builder.ins().ushr(word, shift);
        let offset = self.builder.ins().ishl_imm_u(column, 4);
        let table = self.builder.ins().iadd(self.fixed, first);
        let (address, columns) = (
            self.builder.ins().iadd(table, offset),
            8 * self.data.columns as i32,
        );
        let threshold = self.builder.ins().load(I64, FIXED, address, columns);
        let [below, above] =
            [8, 12].map(|offset| self.builder.ins().sload32(FIXED, address, columns + offset));
        let is_below = self
            .builder
            .ins()
            .icmp(IntCC::UnsignedLessThan, word, threshold);
        self.builder.ins().select(is_below, below, above)
    }
}
