//! The slots of the IR in native code. Only arrays stay in memory, so that the others can live in registers.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::Variable;

use super::data::WORD_BYTES;
use super::emitter::Emitter;
use super::error::CompileError;
use super::runtime;
use super::usage;
use crate::fight::{Array, Code, Slot, VACANT};

/// A sorted array up to this long is kept in order without a call or a branch.
const SHORT_ARRAY: u32 = 8;

/// Where a slot's value is.
#[derive(Clone, Copy)]
enum Storage {
    /// An operation on arrays can reach it.
    Memory,
    Constant(i64),
    Variable(Variable),
    /// One operation writes it, before any reads it.
    Once(Option<Value>),
}

pub struct NativeSlots {
    /// The address of the first slot in memory.
    base: Value,
    storage: Vec<Storage>,
}

impl NativeSlots {
    /// Chooses where each slot is kept, and gives the state its starting values.
    pub fn new(emitter: &mut Emitter, code: &Code, base: Value) -> Self {
        let mut storage = Vec::new();
        for (slot, usage) in usage::slot_uses(code).iter().enumerate() {
            let start = code.slots[slot];
            let is_state = slot < code.state;
            storage.push(match usage.writers {
                _ if usage.is_in_array => Storage::Memory,
                0 => Storage::Constant(start),
                1 if !is_state => Storage::Once(None),
                _ => {
                    let variable = emitter.builder.declare_var(I64);
                    if is_state {
                        let start = emitter.number(start);
                        emitter.builder.def_var(variable, start);
                    }
                    Storage::Variable(variable)
                }
            });
        }
        Self { base, storage }
    }

    pub fn get(&self, emitter: &mut Emitter, slot: Slot) -> Result<Value, CompileError> {
        match self.storage[slot as usize] {
            Storage::Memory => Ok(emitter.load(self.base, offset_of(slot))),
            Storage::Constant(value) => Ok(emitter.number(value)),
            Storage::Variable(variable) => Ok(emitter.builder.use_var(variable)),
            Storage::Once(Some(value)) => Ok(value),
            Storage::Once(None) => Err(CompileError::Defect(format!(
                "slot {slot} is read before it is written"
            ))),
        }
    }

    pub fn set(&mut self, emitter: &mut Emitter, slot: Slot, value: Value) {
        let storage = &mut self.storage[slot as usize];
        match *storage {
            Storage::Memory => emitter.store(value, self.base, offset_of(slot)),
            Storage::Variable(variable) => emitter.builder.def_var(variable, value),
            Storage::Constant(_) | Storage::Once(_) => *storage = Storage::Once(Some(value)),
        }
    }

    pub fn load(&self, emitter: &mut Emitter, array: Array, index: Value) -> Value {
        let address = emitter.item(self.base, index, array.length as usize, WORD_BYTES);
        emitter.load(address, offset_of(array.first))
    }

    pub fn store(&self, emitter: &mut Emitter, array: Array, index: Value, value: Value) {
        let address = emitter.item(self.base, index, array.length as usize, WORD_BYTES);
        emitter.store(value, address, offset_of(array.first));
    }

    pub fn clear(&self, emitter: &mut Emitter, array: Array) {
        let vacant = emitter.number(VACANT);
        if array.length > SHORT_ARRAY {
            return self.call_on(emitter, runtime::fill as *const (), array, vacant);
        }
        for slot in array.slots() {
            emitter.store(vacant, self.base, WORD_BYTES * slot);
        }
    }

    /// In a short array, each slot keeps the higher of its own value and the new one, and passes the lower on.
    pub fn insert(&self, emitter: &mut Emitter, array: Array, value: Value) {
        if array.length > SHORT_ARRAY {
            return self.call_on(emitter, runtime::insert as *const (), array, value);
        }
        let mut passing = value;
        for slot in array.slots() {
            let old = emitter.load(self.base, WORD_BYTES * slot);
            let higher = emitter.ins().smax(old, passing);
            passing = emitter.ins().smin(old, passing);
            emitter.store(higher, self.base, WORD_BYTES * slot);
        }
    }

    fn call_on(&self, emitter: &mut Emitter, function: *const (), array: Array, value: Value) {
        let offset = offset_of(array.first) as i64;
        let first = emitter.ins().iadd_imm_s(self.base, offset);
        let length = emitter.number(i64::from(array.length));
        emitter.call(function, [first, length, value]);
    }
}

fn offset_of(slot: Slot) -> usize {
    WORD_BYTES * slot as usize
}
