//! Adding slots and operations to the code.

use super::{Array, Binder, Fault, Note, Op, Slot, Value, ValueSet};
use crate::dice::Bounds;
use crate::fight::fault::Cause;
use crate::source::Span;

/// A slot that the code writes again and again, with all that it can hold.
#[derive(Clone, Copy)]
pub struct Scratch(Slot, ValueSet);

impl Binder<'_> {
    pub(super) fn emit(&mut self, op: Op) {
        self.emitted += u64::from(!self.context.is_settling);
        self.code.ops.push(op);
    }

    pub(super) fn array(&mut self, values: impl IntoIterator<Item = i64>) -> Array {
        let first = self.code.slots.len();
        self.code.slots.extend(values);
        self.code
            .slots
            .resize(self.code.slots.len().max(first + 1), 0);
        self.code.is_constant.resize(self.code.slots.len(), false);
        self.learned.work += (self.code.slots.len() - first) as u64 * 8;
        Array {
            first: first as Slot,
            length: (self.code.slots.len() - first) as u32,
        }
    }

    pub(super) fn fresh(&mut self) -> Slot {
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
    pub(super) fn compute(&mut self, op: impl FnOnce(Slot) -> Op) -> Slot {
        let to = self.fresh();
        self.emit(op(to));
        to
    }

    pub(super) fn copy(&mut self, to: Slot, value: &Value) {
        let from = self.slot(value);
        self.emit(Op::Copy { to, from });
    }

    /// What a slot holds now.
    pub(super) fn read(&mut self, from: Slot, known: ValueSet) -> Value {
        known.bounds.constant().map_or_else(
            || Value::Held(self.compute(|to| Op::Copy { to, from }), known),
            Value::Constant,
        )
    }

    pub(super) fn load(&mut self, array: Array, index: &Value, known: ValueSet) -> Value {
        if let Some(index) = index.constant() {
            return self.read(array.at(index) as Slot, known);
        }
        let index = self.slot(index);
        Value::held(self.compute(|to| Op::Load { to, array, index }), known)
    }

    pub(super) fn store(&mut self, array: Array, index: &Value, value: &Value) {
        if let Some(index) = index.constant() {
            return self.copy(array.at(index) as Slot, value);
        }
        let (index, from) = (self.slot(index), self.slot(value));
        self.emit(Op::Store { array, index, from });
    }

    pub(super) fn scratch(&mut self, start: &Value, known: impl Into<ValueSet>) -> Scratch {
        let scratch = Scratch(self.fresh(), known.into());
        self.put(scratch, start);
        scratch
    }

    pub(super) fn get(&mut self, scratch: Scratch) -> Value {
        self.read(scratch.0, scratch.1)
    }

    pub(super) fn put(&mut self, scratch: Scratch, value: &Value) {
        self.copy(scratch.0, value);
    }

    pub(super) fn tally(&mut self, counter: Value, amount: Value) {
        if amount.constant() == Some(0) {
            return;
        }
        self.map(&counter, |binder, counter| {
            binder.findings.tallied[counter as usize] = true;
            0
        });
        let (counter, amount) = (self.slot(&counter), self.slot(&amount));
        self.emit(Op::Tally { counter, amount });
    }

    pub(super) fn is_telling(&self) -> bool {
        self.style.tells && !self.context.is_settling
    }

    pub(super) fn tell(&mut self, note: Note, values: &[&Value]) {
        if !self.is_telling() {
            return;
        }
        for value in values {
            let slot = self.slot(value);
            self.emit(Op::Show(slot));
        }
        self.notes.push(note);
        self.emit(Op::Note(self.notes.len() as u32 - 1));
    }

    pub(super) fn fault(&mut self, cause: Cause, span: &Span) -> u32 {
        let within = match self.context.rule {
            Some(rule) => format!("the rule `{rule}`"),
            None if self.context.is_settling => "a starting value".to_owned(),
            None if self.forces.units.is_empty() => "the question".to_owned(),
            None => "the steps of `round` or `setup`".to_owned(),
        };
        self.faults.push(Fault {
            span: span.clone(),
            within,
            cause,
        });
        self.faults.len() as u32 - 1
    }

    /// Play that gets here is a mistake in the rules, about this value.
    pub(super) fn fail<T>(&mut self, value: &Value, cause: Cause, span: &Span) -> Option<T> {
        let fault = self.fault(cause, span);
        if self.context.is_settling {
            return self.refuse(self.faults[fault as usize].diagnostic(value.bounds().low));
        }
        let value = self.slot(value);
        self.emit(Op::Within {
            value,
            bounds: Bounds::new(1, 0),
            fault,
        });
        self.emit(Op::Halt);
        None
    }

    /// The value, which is a mistake outside the bounds.
    pub(super) fn within(
        &mut self,
        value: Value,
        bounds: Bounds,
        span: &Span,
        cause: impl FnOnce() -> Cause,
    ) -> Option<Value> {
        if bounds.covers(value.bounds()) {
            return Some(value);
        }
        let Some(known) = value.known().meet(bounds) else {
            return self.fail(&value, cause(), span);
        };
        let (value, fault) = (self.slot(&value), self.fault(cause(), span));
        self.emit(Op::Within {
            value,
            bounds,
            fault,
        });
        Some(Value::held(value, known))
    }

    /// A figure or a side that has to be there.
    pub(super) fn somebody(&mut self, value: Value, span: &Span) -> Option<Value> {
        self.within(value, Bounds::new(0, i64::MAX), span, || Cause::Nobody)
    }
}
