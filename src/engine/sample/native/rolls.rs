//! Rolls in native code, which reads the random words through a cursor that it keeps in a register.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::data::{ALIAS_BYTES, ConstantData, HEAD_BYTES, WORD_BYTES};
use super::emitter::Emitter;
use super::runtime::{self, TrialFrame};
use crate::dice::Bounds;
use crate::engine::sample::dice_tables::{ONE_BY_ONE, TableHead};

pub struct NativeRolls<'a> {
    heads: &'a [TableHead],
    data: &'a ConstantData,
    frame: Value,
    cursor: Variable,
}

impl<'a> NativeRolls<'a> {
    pub fn new(
        emitter: &mut Emitter,
        heads: &'a [TableHead],
        data: &'a ConstantData,
        frame: Value,
    ) -> Self {
        let rolls = Self {
            heads,
            data,
            frame,
            cursor: emitter.builder.declare_var(I64),
        };
        rolls.load_cursor(emitter);
        rolls
    }

    /// As `RandomWords::die`.
    pub fn die(&self, emitter: &mut Emitter, faces: Value) -> Value {
        let word = self.next_word(emitter);
        let below = emitter.ins().umulhi(word, faces);
        emitter.ins().iadd_imm_s(below, 1)
    }

    /// As `DiceTables::roll`. `known` is what has been proved of the number of the dice.
    pub fn roll(&self, emitter: &mut Emitter, dice: Value, known: Bounds) -> Value {
        let heads = usize::try_from(known.low).ok();
        let heads = heads.and_then(|low| self.heads.get(low..=known.high as usize));
        let outcome = if let Some([head]) = heads {
            let first = emitter.number(ALIAS_BYTES as i64 * i64::from(head.first));
            let shift = emitter.number(i64::from(head.shift));
            self.draw_from_table(emitter, first, shift)
        } else {
            let index = emitter.clamp(dice, self.heads.len());
            let head = emitter.item(self.data.heads, HEAD_BYTES, index);
            let first = emitter.load_constant(head.field(0, 4));
            let shift = emitter.load_constant(head.field(4, 4));
            self.draw_from_table(emitter, first, shift)
        };
        if heads.unwrap_or(self.heads).iter().all(|head| head.is_whole) {
            return outcome;
        }
        self.unless_one_by_one(emitter, outcome, dice)
    }

    /// `first` is the offset in bytes of the table.
    fn draw_from_table(&self, emitter: &mut Emitter, first: Value, shift: Value) -> Value {
        let word = self.next_word(emitter);
        let index = emitter.ins().ushr(word, shift);
        let offset = emitter
            .ins()
            .ishl_imm_u(index, i64::from(ALIAS_BYTES.ilog2()));
        let offset = emitter.ins().iadd(offset, first);
        let column = emitter.item(0, 1, offset);
        let threshold = emitter.load_constant(column.field(0, WORD_BYTES));
        let below = emitter.load_constant(column.field(WORD_BYTES, 4));
        let above = emitter.load_constant(column.field(WORD_BYTES + 4, 4));
        let is_below = emitter.ins().icmp(IntCC::UnsignedLessThan, word, threshold);
        emitter.ins().select(is_below, below, above)
    }

    fn unless_one_by_one(&self, emitter: &mut Emitter, outcome: Value, dice: Value) -> Value {
        let rolling = emitter.builder.create_block();
        let done = emitter.builder.create_block();
        let result = emitter.builder.append_block_param(done, I64);
        let is_unlisted = emitter.compare(IntCC::Equal, outcome, ONE_BY_ONE.into());
        emitter
            .ins()
            .brif(is_unlisted, rolling, &[], done, &[outcome.into()]);
        emitter.builder.switch_to_block(rolling);
        emitter.builder.set_cold_block(rolling);
        let rolled = self.call(emitter, runtime::roll as *const (), dice);
        emitter.ins().jump(done, &[rolled.into()]);
        emitter.builder.switch_to_block(done);
        result
    }

    /// Goes to a block, after making more words if too few are left.
    pub fn refill_and_go_to(&self, emitter: &mut Emitter, block: Block) {
        let cursor = emitter.builder.use_var(self.cursor);
        let limit = emitter.load(self.frame, offset_of!(TrialFrame, limit));
        let is_low = emitter
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, cursor, limit);
        let refilling = emitter.go_on_if(is_low, block);
        emitter.builder.set_cold_block(refilling);
        self.call(emitter, runtime::refill as *const (), cursor);
        emitter.ins().jump(block, &[]);
    }

    fn next_word(&self, emitter: &mut Emitter) -> Value {
        let cursor = emitter.builder.use_var(self.cursor);
        let next = emitter.ins().iadd_imm_s(cursor, WORD_BYTES as i64);
        emitter.builder.def_var(self.cursor, next);
        emitter.load(cursor, 0)
    }

    fn load_cursor(&self, emitter: &mut Emitter) {
        let cursor = emitter.load(self.frame, offset_of!(TrialFrame, cursor));
        emitter.builder.def_var(self.cursor, cursor);
    }

    pub fn store_cursor(&self, emitter: &mut Emitter) {
        let cursor = emitter.builder.use_var(self.cursor);
        emitter.store(cursor, self.frame, offset_of!(TrialFrame, cursor));
    }

    /// Calls a function that may draw, or move the words.
    fn call(&self, emitter: &mut Emitter, function: *const (), value: Value) -> Value {
        self.store_cursor(emitter);
        let result = emitter.call(function, [self.frame, value, value]);
        self.load_cursor(emitter);
        result
    }
}
