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

/// Each `offset` is in bytes.
pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    runtime_signature: SigRef,
}

impl<'a> Emitter<'a> {
    pub fn new(mut builder: FunctionBuilder<'a>, target: TargetFrontendConfig) -> Self {
        Self {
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

    pub fn load_constant(&mut self, address: Value, offset: usize) -> Value {
        self.ins().load(I64, CONSTANT, address, offset as i32)
    }

    pub fn load_constant_i32(&mut self, address: Value, offset: usize) -> Value {
        self.ins().sload32(CONSTANT, address, offset as i32)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: usize) {
        self.ins().store(MEMORY, value, address, offset as i32);
    }

    /// The address of one of `length` items, with its index clamped. Their size is a power of two.
    pub fn item(&mut self, first: Value, index: Value, length: usize, bytes: usize) -> Value {
        let last = self.number(length as i64 - 1);
        let index = self.ins().umin(index, last);
        let offset = self.ins().ishl_imm_u(index, i64::from(bytes.ilog2()));
        self.ins().iadd(first, offset)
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
