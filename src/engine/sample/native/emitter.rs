//! The small runs of Cranelift instructions that the rest of the translation is written in. Every value has 64 bits.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder};

use super::data::WORD_BYTES;
use super::layout::{CodeLayout, Stashed};

const MEMORY: MemFlagsData = MemFlagsData::trusted();
const CONSTANT: MemFlagsData = MEMORY.with_readonly().with_can_move();

/// A function that takes so many words and gives one.
pub fn signature(words: usize, target: TargetFrontendConfig) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); words],
        returns: vec![AbiParam::new(I64)],
        call_conv: target.default_call_conv,
    }
}

/// A number in memory. Its width and every offset are in bytes.
#[derive(Clone, Copy)]
pub struct ItemAddress {
    pub base: Value,
    pub offset: usize,
    pub width: usize,
}

impl ItemAddress {
    /// A number of this width, so many bytes further on.
    pub fn field(self, offset: usize, width: usize) -> Self {
        Self {
            base: self.base,
            offset: self.offset + offset,
            width,
        }
    }
}

pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    memory: Value,
    layout: &'a CodeLayout<'a>,
    runtime_signature: SigRef,
}

impl<'a> Emitter<'a> {
    pub fn new(
        mut builder: FunctionBuilder<'a>,
        target: TargetFrontendConfig,
        memory: Value,
        layout: &'a CodeLayout<'a>,
    ) -> Self {
        Self {
            memory,
            layout,
            runtime_signature: builder.import_signature(signature(3, target)),
            builder,
        }
    }

    pub fn ins(&mut self) -> FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }

    pub fn number(&mut self, value: i64) -> Value {
        self.ins().iconst(I64, value)
    }

    pub fn compare(&mut self, condition: IntCC, value: Value, number: i64) -> Value {
        self.ins().icmp_imm_s(condition, value, number)
    }

    pub fn load(&mut self, address: Value, offset: usize) -> Value {
        self.ins().load(I64, MEMORY, address, offset as i32)
    }

    pub fn load_word(&mut self, word: ItemAddress) -> Value {
        self.load(word.base, word.offset)
    }

    /// Reads a number of the constant data, with its sign.
    pub fn load_constant(&mut self, item: ItemAddress) -> Value {
        let offset = item.offset as i32;
        match item.width {
            1 => self.ins().sload8(I64, CONSTANT, item.base, offset),
            2 => self.ins().sload16(I64, CONSTANT, item.base, offset),
            4 => self.ins().sload32(CONSTANT, item.base, offset),
            _ => self.ins().load(I64, CONSTANT, item.base, offset),
        }
    }

    pub fn store_word(&mut self, value: Value, word: ItemAddress) {
        self.store(value, word.base, word.offset);
    }

    pub fn stash(&mut self, stashed: Stashed, value: Value) {
        let word = self.word(self.layout.offset_of_stashed(stashed));
        self.store_word(value, word);
    }

    pub fn stashed(&mut self, stashed: Stashed) -> Value {
        let word = self.word(self.layout.offset_of_stashed(stashed));
        self.load_word(word)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: usize) {
        self.ins().store(MEMORY, value, address, offset as i32);
    }

    /// An index that is out of range gives the last of so many items.
    pub fn clamp(&mut self, index: Value, length: usize) -> Value {
        let last = self.number(length as i64 - 1);
        self.ins().umin(index, last)
    }

    /// Keeps an index below the next power of two.
    pub fn mask(&mut self, index: Value, length: usize) -> Value {
        let mask = self.number(length.next_power_of_two() as i64 - 1);
        self.ins().band(index, mask)
    }

    /// The word at an offset in the memory.
    pub fn word(&self, offset: usize) -> ItemAddress {
        ItemAddress {
            base: self.memory,
            offset,
            width: WORD_BYTES,
        }
    }

    pub fn pointer_to(&mut self, offset: usize) -> Value {
        let memory = self.memory;
        self.ins().iadd_imm_s(memory, offset as i64)
    }

    /// One of the items of this width that lie from an offset in the memory on.
    pub fn item(&mut self, offset: usize, width: usize, index: Value) -> ItemAddress {
        let bytes = self.ins().ishl_imm_u(index, i64::from(width.ilog2()));
        let memory = self.memory;
        ItemAddress {
            base: self.ins().iadd(memory, bytes),
            offset,
            width,
        }
    }

    /// Calls a function of [`runtime`](super::runtime).
    pub fn call(&mut self, function: *const (), arguments: [Value; 3]) {
        let address = self.number(function as i64);
        let signature = self.runtime_signature;
        self.ins().call_indirect(signature, address, &arguments);
    }

    /// Begins and gives the block that play goes on to if the test holds.
    pub fn go_on_if(&mut self, test: Value, otherwise: Block) -> Block {
        let next = self.builder.create_block();
        self.ins().brif(test, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
        next
    }
}
