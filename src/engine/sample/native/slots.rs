//! The slots of one lane, while a segment is translated.
//!
//! A slot that has a column is written through to it, and read from it only when its value is not at hand.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::Variable;
use rustc_hash::FxHashMap;

use super::columns::{Columns, LaneColumn};
use super::data::WORD_BYTES;
use super::emitter::{Emitter, ItemAddress};
use super::error::CompileError;
use super::runtime;
use crate::dice::Bounds;
use crate::fight::{Array, Code, Slot, VACANT};

/// A sorted array up to this long is kept in order without a call or a branch.
const SHORT_ARRAY: u32 = 16;

/// The values that some slots are known to hold at one point of a function.
pub type AtHand = FxHashMap<Slot, Value>;

/// Where a slot that has no column is kept from one block to the next.
#[derive(Clone, Copy)]
enum Storage {
    Variable(Variable),
    /// One operation writes it, before any reads it.
    Once(Value),
}

pub struct NativeSlots<'a> {
    pub at_hand: AtHand,
    code: &'a Code,
    columns: &'a Columns,
    /// For each slot, how many operations write it, other than by sorting.
    writers: &'a [usize],
    lane: Value,
    storage: FxHashMap<Slot, Storage>,
}

impl<'a> NativeSlots<'a> {
    pub fn new(code: &'a Code, columns: &'a Columns, writers: &'a [usize], lane: Value) -> Self {
        Self {
            at_hand: AtHand::default(),
            code,
            columns,
            writers,
            lane,
            storage: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, emitter: &mut Emitter, slot: Slot) -> Result<Value, CompileError> {
        if let Some(value) = self.at_hand.get(&slot) {
            return Ok(*value);
        }
        if let Some(number) = self.code.constant(slot) {
            return Ok(emitter.number(number));
        }
        let value = match self.storage.get(&slot) {
            Some(Storage::Variable(variable)) => emitter.builder.use_var(*variable),
            Some(Storage::Once(value)) => *value,
            None => {
                let address = self.address(emitter, slot)?;
                emitter.load_item(address)
            }
        };
        self.at_hand.insert(slot, value);
        Ok(value)
    }

    /// Keeps the value that is at hand for a slot past the end of this block.
    pub fn save(&mut self, emitter: &mut Emitter, slot: Slot) -> Result<(), CompileError> {
        let value = self.get(emitter, slot)?;
        if self.columns.of(slot).is_some() {
            let address = self.address(emitter, slot)?;
            emitter.store_item(value, address);
        } else if self.writers[slot as usize] == 1 {
            self.storage.insert(slot, Storage::Once(value));
        } else {
            let declare = || Storage::Variable(emitter.builder.declare_var(I64));
            if let Storage::Variable(variable) = *self.storage.entry(slot).or_insert_with(declare) {
                emitter.builder.def_var(variable, value);
            }
        }
        Ok(())
    }

    fn column(&self, slot: Slot) -> Result<LaneColumn, CompileError> {
        let defect = || CompileError::Defect(format!("slot {slot} is read before it is written"));
        self.columns.of(slot).ok_or_else(defect)
    }

    /// Of a slot that has a column.
    pub fn address(&self, emitter: &mut Emitter, slot: Slot) -> Result<ItemAddress, CompileError> {
        let none = emitter.number(0);
        self.address_past(emitter, slot, none)
    }

    fn address_past(
        &self,
        emitter: &mut Emitter,
        slot: Slot,
        items: Value,
    ) -> Result<ItemAddress, CompileError> {
        let column = self.column(slot)?;
        let length = emitter.number(column.length as i64);
        let before = emitter.ins().imul(self.lane, length);
        let index = emitter.ins().iadd(before, items);
        Ok(emitter.item(column.offset_of(slot, 0), column.width, index))
    }

    /// `known` is what has been proved of the index. Even one that is in range is masked, so that no proof has to be
    /// trusted with the safety of memory.
    pub fn item(
        &self,
        emitter: &mut Emitter,
        array: Array,
        index: Value,
        known: Bounds,
    ) -> Result<ItemAddress, CompileError> {
        let length = array.length as usize;
        let index = if length == 1 {
            emitter.number(0)
        } else if Bounds::new(0, length as i64 - 1).covers(known) {
            emitter.mask(index, length)
        } else {
            emitter.clamp(index, length)
        };
        self.address_past(emitter, array.first, index)
    }

    /// An array is about to be written.
    pub fn forget(&mut self, array: Array) {
        let slots = array.slots();
        self.at_hand
            .retain(|slot, _| !slots.contains(&(*slot as usize)));
    }

    pub fn clear(&mut self, emitter: &mut Emitter, array: Array) -> Result<(), CompileError> {
        self.forget(array);
        let vacant = emitter.number(VACANT);
        if array.length > SHORT_ARRAY {
            let is_only_sorted = self.writers[array.slots()].iter().all(|count| *count == 0);
            let function = if is_only_sorted {
                runtime::clear as *const ()
            } else {
                runtime::fill as *const ()
            };
            return self.call_on(emitter, function, array, vacant);
        }
        for slot in array.slots() {
            self.at_hand.insert(slot as Slot, vacant);
            self.save(emitter, slot as Slot)?;
        }
        Ok(())
    }

    /// In a short array, each slot keeps the higher of its own value and the new one, and passes the lower on.
    pub fn insert(
        &mut self,
        emitter: &mut Emitter,
        array: Array,
        value: Value,
    ) -> Result<(), CompileError> {
        if array.length > SHORT_ARRAY {
            self.forget(array);
            return self.call_on(emitter, runtime::insert as *const (), array, value);
        }
        let mut passing = value;
        for slot in array.slots() {
            let old = self.get(emitter, slot as Slot)?;
            self.at_hand
                .insert(slot as Slot, emitter.ins().smax(old, passing));
            self.save(emitter, slot as Slot)?;
            passing = emitter.ins().smin(old, passing);
        }
        Ok(())
    }

    fn call_on(
        &self,
        emitter: &mut Emitter,
        function: *const (),
        array: Array,
        value: Value,
    ) -> Result<(), CompileError> {
        let first = self.address(emitter, array.first)?;
        if first.width != WORD_BYTES {
            return Err(CompileError::Defect(
                "a sorted array has narrow items".to_owned(),
            ));
        }
        let first = emitter.ins().iadd_imm_s(first.base, first.offset as i64);
        let length = emitter.number(i64::from(array.length));
        emitter.call(function, [first, length, value]);
        Ok(())
    }
}
