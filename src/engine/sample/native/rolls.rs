//! Rolls in native code, which reads the random words through a cursor that it keeps in a register.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::data::{COLUMN_BYTES, ConstantData, HEAD_BYTES, WORD_BYTES};
use super::emitter::Emitter;
use super::runtime::{self, TrialFrame};
use crate::engine::sample::dice_tables::TableHead;

pub struct NativeRolls<'a> {
    heads: &'a [TableHead],
    data: &'a ConstantData,
    data_address: Value,
    frame: Value,
    cursor: Variable,
}

impl<'a> NativeRolls<'a> {
    pub fn new(
        emitter: &mut Emitter,
        heads: &'a [TableHead],
        data: &'a ConstantData,
        data_address: Value,
        frame: Value,
    ) -> Self {
        let rolls = Self {
            heads,
            data,
            data_address,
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

    /// As `DiceTables::roll`. `known` is the number of the dice, if it is a constant.
    pub fn roll(&self, emitter: &mut Emitter, dice: Value, known: Option<i64>) -> Value {
        let all_have_tables = || self.heads.iter().all(|head| head.has_table());
        match known.and_then(|dice| self.heads.get(dice as usize)) {
            Some(head) if head.has_table() => {
                let first = emitter.number(COLUMN_BYTES as i64 * i64::from(head.first));
                let shift = emitter.number(i64::from(head.shift));
                self.draw_from_table(emitter, first, shift)
            }
            None if all_have_tables() => {
                let head = emitter.item(self.data_address, dice, self.heads.len(), HEAD_BYTES);
                let heads = WORD_BYTES * self.data.heads;
                let first = emitter.load_constant(head, heads);
                let shift = emitter.load_constant(head, heads + WORD_BYTES);
                self.draw_from_table(emitter, first, shift)
            }
            Some(_) | None => self.call(emitter, runtime::roll as *const (), dice),
        }
    }

    /// `first` is the offset in bytes of the table among the columns.
    fn draw_from_table(&self, emitter: &mut Emitter, first: Value, shift: Value) -> Value {
        let word = self.next_word(emitter);
        let index = emitter.ins().ushr(word, shift);
        let offset = emitter
            .ins()
            .ishl_imm_u(index, i64::from(COLUMN_BYTES.ilog2()));
        let table = emitter.ins().iadd(self.data_address, first);
        let column = emitter.ins().iadd(table, offset);
        let columns = WORD_BYTES * self.data.columns;
        let threshold = emitter.load_constant(column, columns);
        let below = emitter.load_constant_i32(column, columns + WORD_BYTES);
        let above = emitter.load_constant_i32(column, columns + WORD_BYTES + 4);
        let is_below = emitter.ins().icmp(IntCC::UnsignedLessThan, word, threshold);
        emitter.ins().select(is_below, below, above)
    }

    /// Goes to `enough` if enough words are left. Otherwise it makes more, and goes on.
    pub fn refill_unless(&self, emitter: &mut Emitter, enough: Block) {
        let cursor = emitter.builder.use_var(self.cursor);
        let limit = emitter.load(self.frame, offset_of!(TrialFrame, limit));
        let is_low = emitter
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, cursor, limit);
        let refilling = emitter.go_on_if(is_low, enough);
        emitter.builder.set_cold_block(refilling);
        self.call(emitter, runtime::refill as *const (), cursor);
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
