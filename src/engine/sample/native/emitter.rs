//! The small runs of Cranelift instructions that the rest of the translation is written in. Every value has 64 bits.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder};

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
    /// The address of the constant data and the columns.
    memory: Value,
    runtime_signature: SigRef,
}

impl<'a> Emitter<'a> {
    pub fn new(
        mut builder: FunctionBuilder<'a>,
        target: TargetFrontendConfig,
        memory: Value,
    ) -> Self {
        Self {
            memory,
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

    /// Reads a number of so many bytes, with its sign.
    pub fn load_item(&mut self, item: ItemAddress) -> Value {
        self.load_as(MEMORY, item)
    }

    pub fn load_constant(&mut self, item: ItemAddress) -> Value {
        self.load_as(CONSTANT, item)
    }

    fn load_as(&mut self, flags: MemFlagsData, item: ItemAddress) -> Value {
        let offset = item.offset as i32;
        match item.width {
            1 => self.ins().sload8(I64, flags, item.base, offset),
            2 => self.ins().sload16(I64, flags, item.base, offset),
            4 => self.ins().sload32(flags, item.base, offset),
            _ => self.ins().load(I64, flags, item.base, offset),
        }
    }

    pub fn store_item(&mut self, value: Value, item: ItemAddress) {
        let offset = item.offset as i32;
        match item.width {
            1 => self.ins().istore8(MEMORY, value, item.base, offset),
            2 => self.ins().istore16(MEMORY, value, item.base, offset),
            4 => self.ins().istore32(MEMORY, value, item.base, offset),
            _ => self.ins().store(MEMORY, value, item.base, offset),
        };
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
    pub fn call(&mut self, function: *const (), arguments: [Value; 3]) -> Value {
        let address = self.number(function as i64);
        let signature = self.runtime_signature;
        let call = self.ins().call_indirect(signature, address, &arguments);
        self.builder.inst_results(call)[0]
    }

    /// Begins and gives the block that play goes on to if the test holds.
    pub fn go_on_if(&mut self, test: Value, otherwise: Block) -> Block {
        let next = self.builder.create_block();
        self.ins().brif(test, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
        next
    }
}
