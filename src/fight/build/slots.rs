//! Making slots, and moving values into and out of them.

use super::Builder;
use super::value::{Mapping, Value};
use crate::dice::Operator;
use crate::fight::value_set::ValueSet;
use crate::fight::{Array, Op, Slot};

/// A slot that the code writes again and again.
#[derive(Clone, Copy)]
pub struct Scratch {
    slot: Slot,
    /// All that it can hold.
    known: ValueSet,
}

impl Scratch {
    pub(super) fn in_slot(slot: Slot, known: impl Into<ValueSet>) -> Self {
        Self {
            slot,
            known: known.into(),
        }
    }
}

impl Builder {
    /// New slots that start each trial with these values. There is always at least one.
    pub fn array(&mut self, values: impl IntoIterator<Item = i64>) -> Array {
        let slots = &mut self.code.slots;
        let first = slots.len();
        slots.extend(values);
        if slots.len() == first {
            slots.push(0);
        }
        let length = slots.len() - first;
        self.code.is_constant.resize(first + length, false);
        self.budget.count(length as u64 * 8);
        Array {
            first: first as Slot,
            length: length as u32,
        }
    }

    /// Slots that the code never writes, and that whoever plays it may change before a trial.
    pub fn open_array(&mut self, values: impl IntoIterator<Item = i64>) -> Array {
        let array = self.array(values);
        self.code.open = array.slots();
        array
    }

    /// What its slots hold as a trial starts.
    pub fn starts_of(&self, array: Array) -> &[i64] {
        &self.code.slots[array.slots()]
    }

    pub fn fresh(&mut self) -> Slot {
        self.array([0]).first
    }

    pub(super) fn constant(&mut self, value: i64) -> Slot {
        if let Some(slot) = self.constants.get(&value) {
            return *slot;
        }
        let slot = self.array([value]).first;
        self.code.is_constant[slot as usize] = true;
        self.constants.insert(value, slot);
        slot
    }

    /// Adds an operation whose result goes into a new slot.
    pub fn compute(&mut self, op: impl FnOnce(Slot) -> Op) -> Slot {
        let to = self.fresh();
        self.emit(op(to));
        to
    }

    /// The slot that holds a value, after any code that it still needs.
    pub fn slot(&mut self, value: &Value) -> Slot {
        match value {
            Value::Constant(number) => self.constant(*number),
            Value::Held(slot, _) => *slot,
            Value::Mapped(mapping) => self.look_up(mapping),
        }
    }

    fn look_up(&mut self, mapping: &Mapping) -> Slot {
        let index = mapping.source;
        match mapping.shift() {
            Some(0) => index,
            Some(shift) => {
                let b = self.constant(shift);
                self.compute(|to| Op::Math {
                    to,
                    operator: Operator::Add,
                    a: index,
                    b,
                })
            }
            None => {
                let (list, _) = self.lists.insert_full(mapping.items.clone());
                self.compute(|to| Op::Fetch {
                    to,
                    list: list as u32,
                    low: mapping.domain.bounds.low,
                    index,
                })
            }
        }
    }

    /// A function of a value that has few enough possibilities to list.
    pub fn map(&mut self, value: &Value, mut function: impl FnMut(i64) -> i64) -> Value {
        self.count_listing(value);
        Value::zip([value], |[key]| Some(function(key))).unwrap_or(Value::NOTHING)
    }

    pub(super) fn count_listing(&mut self, value: &Value) {
        if let Some((_, domain)) = value.source() {
            self.budget.count(4 * domain.bounds.size());
        }
    }

    /// The value in a slot of its own, so that its source can be forgotten.
    pub fn hold(&mut self, value: Value) -> Value {
        let known = value.known();
        self.assume(value, known)
    }

    /// The value, with more known of it than its operations show.
    pub fn assume(&mut self, value: Value, known: ValueSet) -> Value {
        if value.constant().is_some() {
            return value;
        }
        Value::held(self.slot(&value), known)
    }

    pub fn copy(&mut self, to: Slot, value: &Value) {
        let from = self.slot(value);
        self.emit(Op::Copy { to, from });
    }

    /// What a slot holds now.
    pub fn read(&mut self, from: Slot, known: impl Into<ValueSet>) -> Value {
        let known = known.into();
        match known.bounds.constant() {
            Some(only) => Value::Constant(only),
            None => Value::Held(self.compute(|to| Op::Copy { to, from }), known),
        }
    }

    pub fn load(&mut self, array: Array, index: &Value, known: impl Into<ValueSet>) -> Value {
        if let Some(index) = index.constant() {
            return self.read(array.at(index) as Slot, known);
        }
        let index = self.slot(index);
        let loaded = self.compute(|to| Op::Load { to, array, index });
        Value::held(loaded, known.into())
    }

    pub fn store(&mut self, array: Array, index: &Value, value: &Value) {
        if let Some(index) = index.constant() {
            return self.copy(array.at(index) as Slot, value);
        }
        let index = self.slot(index);
        let from = self.slot(value);
        self.emit(Op::Store { array, index, from });
    }

    /// A sorted array with room for so many, which is empty each time that play gets here.
    pub fn sorted_array(&mut self, room: usize) -> Array {
        let array = self.array(vec![0; room]);
        self.emit(Op::Clear(array));
        array
    }

    pub fn insert(&mut self, array: Array, value: &Value) {
        let from = self.slot(value);
        self.emit(Op::Insert { array, from });
    }

    pub fn scratch(&mut self, start: &Value, known: impl Into<ValueSet>) -> Scratch {
        let scratch = Scratch::in_slot(self.fresh(), known);
        self.put(scratch, start);
        scratch
    }

    pub fn get(&mut self, scratch: Scratch) -> Value {
        self.read(scratch.slot, scratch.known)
    }

    pub fn put(&mut self, scratch: Scratch, value: &Value) {
        self.copy(scratch.slot, value);
    }
}
