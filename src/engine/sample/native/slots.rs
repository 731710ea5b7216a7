//! The slots of a trial, while its code is translated.
//!
//! A slot that is kept in memory is written through to it, and read from it only when its value is not at hand.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::Variable;
use rustc_hash::FxHashMap;

use super::data::WORD_BYTES;
use super::emitter::{Emitter, ItemAddress};
use super::error::CompileError;
use super::layout::CodeLayout;
use super::runtime;
use crate::dice::Bounds;
use crate::fight::{Array, Slot, VACANT};

/// A sorted array up to this long is kept in order without a call or a branch.
const SHORT_ARRAY: u32 = 16;

/// Up to so many slots are put back one by one as a trial starts, which is quicker than a call.
const FEW_SLOTS: usize = 128;

/// The values that some slots are known to hold at one point of a function.
pub type AtHand = FxHashMap<Slot, Value>;

/// Where a slot that is not in memory is kept from one block to the next.
#[derive(Clone, Copy)]
enum Storage {
    Variable(Variable),
    /// One operation writes it, before any reads it.
    Once(Value),
}

pub struct NativeSlots<'a> {
    pub at_hand: AtHand,
    layout: &'a CodeLayout<'a>,
    storage: FxHashMap<Slot, Storage>,
}

impl<'a> NativeSlots<'a> {
    pub fn new(layout: &'a CodeLayout<'a>) -> Self {
        Self {
            at_hand: AtHand::default(),
            layout,
            storage: FxHashMap::default(),
        }
    }

    /// Puts the state back as it is when a trial starts.
    pub fn restart(&self, emitter: &mut Emitter) {
        let layout = self.layout;
        let slots = layout.slots_to_restart();
        if slots.len() <= FEW_SLOTS {
            for slot in slots {
                let value = emitter.number(layout.code.slots[slot as usize]);
                self.store(emitter, slot, value);
            }
            return;
        }
        let open = &layout.code.open;
        for part in [0..open.start, open.end..layout.code.state] {
            let to = emitter.pointer_to(layout.offset_of(part.start as Slot));
            let from = emitter.pointer_to(layout.start + WORD_BYTES * part.start);
            let length = emitter.number(part.len() as i64);
            emitter.call(runtime::copy as *const (), [to, length, from]);
        }
    }

    pub fn get(&mut self, emitter: &mut Emitter, slot: Slot) -> Result<Value, CompileError> {
        if let Some(value) = self.at_hand.get(&slot) {
            return Ok(*value);
        }
        if let Some(number) = self.layout.code.constant(slot) {
            return Ok(emitter.number(number));
        }
        let value = match self.storage.get(&slot) {
            Some(Storage::Variable(variable)) => emitter.builder.use_var(*variable),
            Some(Storage::Once(value)) => *value,
            None if self.layout.is_in_memory(slot) => {
                let word = emitter.word(self.layout.offset_of(slot));
                emitter.load_word(word)
            }
            None => {
                let defect = format!("slot {slot} is read before it is written");
                return Err(CompileError::Defect(defect));
            }
        };
        self.at_hand.insert(slot, value);
        Ok(value)
    }

    /// Keeps the value that is at hand for a slot past the end of this block.
    pub fn save(&mut self, emitter: &mut Emitter, slot: Slot) -> Result<(), CompileError> {
        let value = self.get(emitter, slot)?;
        if self.layout.is_in_memory(slot) {
            self.store(emitter, slot, value);
        } else if self.layout.writers[slot as usize] == 1 {
            self.storage.insert(slot, Storage::Once(value));
        } else {
            let declare = || Storage::Variable(emitter.builder.declare_var(I64));
            if let Storage::Variable(variable) = *self.storage.entry(slot).or_insert_with(declare) {
                emitter.builder.def_var(variable, value);
            }
        }
        Ok(())
    }

    fn store(&self, emitter: &mut Emitter, slot: Slot, value: Value) {
        let word = emitter.word(self.layout.offset_of(slot));
        emitter.store_word(value, word);
    }

    /// `known` is what has been proved of the index. Even one that is in range is masked, so that no proof has to be
    /// trusted with the safety of memory.
    pub fn item(
        &self,
        emitter: &mut Emitter,
        array: Array,
        index: Value,
        known: Bounds,
    ) -> ItemAddress {
        let length = array.length as usize;
        let index = if Bounds::new(0, length as i64 - 1).covers(known) {
            emitter.mask(index, length)
        } else {
            emitter.clamp(index, length)
        };
        emitter.item(self.layout.offset_of(array.first), WORD_BYTES, index)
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
            let is_only_sorted = self.layout.writers[array.slots()]
                .iter()
                .all(|count| *count == 0);
            let function = if is_only_sorted {
                runtime::clear as *const ()
            } else {
                runtime::fill as *const ()
            };
            self.call_on(emitter, function, array, vacant);
            return Ok(());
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
            self.call_on(emitter, runtime::insert as *const (), array, value);
            return Ok(());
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

    fn call_on(&self, emitter: &mut Emitter, function: *const (), array: Array, value: Value) {
        let first = emitter.pointer_to(self.layout.offset_of(array.first));
        let length = emitter.number(i64::from(array.length));
        emitter.call(function, [first, length, value]);
    }
}
