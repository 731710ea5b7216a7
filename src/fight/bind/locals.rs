//! The names that `let`, a loop or a rule's parameters give to values.

use super::ranges::{Place, Ranges, Widening};
use crate::fight::Slot;
use crate::fight::build::{Builder, Value};

/// The local that holds the figure or side whose variable, or whose `out`, is being worked out.
pub const OWNER: usize = 0;

#[derive(Clone)]
pub struct Locals {
    /// Of those that keep their first value.
    values: Vec<Value>,
    /// Of those that are assigned again.
    slots: Vec<Slot>,
}

impl Locals {
    pub fn new(count: usize) -> Self {
        Self {
            values: vec![Value::NOTHING; count],
            slots: vec![0; count],
        }
    }

    /// Gives a local a value that it will keep.
    pub fn fix(&mut self, local: usize, value: Value) {
        self.values[local] = value;
    }

    /// The same, but a lookup that loses information is done at once, so that the exact engine can merge states sooner.
    pub fn name(&mut self, builder: &mut Builder, local: usize, value: Value) {
        let narrows = value.source().is_some_and(|(_, domain)| {
            domain.bounds.size() > 64 || value.bounds().size() < domain.bounds.size()
        });
        self.values[local] = if narrows && !builder.context.is_trying {
            builder.hold(value)
        } else {
            value
        };
    }

    pub fn fixed(&self, local: usize) -> Value {
        self.values[local].clone()
    }

    /// Makes room for a local that is assigned again.
    pub fn declare(&mut self, builder: &mut Builder, local: usize) {
        self.slots[local] = builder.fresh();
    }

    pub fn assign(
        &self,
        builder: &mut Builder,
        ranges: &mut Ranges,
        local: usize,
        value: &Value,
        widening: Widening,
    ) {
        builder.copy(self.slots[local], value);
        builder.facts.0.insert(local, value.known());
        ranges.add(Place::Local(local), value.known(), Some(widening));
    }

    pub fn slot(&self, local: usize) -> Slot {
        self.slots[local]
    }
}
