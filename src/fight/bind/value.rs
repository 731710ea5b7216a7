//! A value of the rules, as far as it is known while the code is written.

use std::rc::Rc;

use super::{Binder, Op, Slot, ValueSet};
use crate::dice::{Bounds, Operator};

#[derive(Clone, Debug)]
pub enum Value {
    Constant(i64),
    /// In a slot that is not written again while the value is in use.
    Held(Slot, ValueSet),
    /// A function of a held value. No code is written for it until it is needed, so a chain of lookups becomes one.
    Mapped(Rc<Mapping>),
}

#[derive(Debug)]
pub struct Mapping {
    source: Slot,
    domain: ValueSet,
    /// One for each number within the domain's bounds.
    items: Vec<i64>,
    known: ValueSet,
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Constant(number as i64)
    }
}

impl Value {
    pub const NOTHING: Self = Self::Constant(0);

    pub fn held(slot: Slot, known: ValueSet) -> Self {
        known
            .bounds
            .constant()
            .map_or(Self::Held(slot, known), Self::Constant)
    }

    pub fn known(&self) -> ValueSet {
        match self {
            Self::Constant(value) => ValueSet::only(*value),
            Self::Held(_, known) => *known,
            Self::Mapped(mapping) => mapping.known,
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.known().bounds
    }

    pub fn constant(&self) -> Option<i64> {
        if let Self::Constant(value) = self {
            Some(*value)
        } else {
            None
        }
    }

    /// Whether it is other than 0, if that is known.
    pub fn truth(&self) -> Option<bool> {
        if self.known().contains(0) {
            self.constant().map(|_| false)
        } else {
            Some(true)
        }
    }

    /// The slot that it rests on, and what that can hold.
    pub fn source(&self) -> Option<(Slot, ValueSet)> {
        match self {
            Self::Constant(_) => None,
            Self::Held(slot, known) => Some((*slot, *known)),
            Self::Mapped(mapping) => Some((mapping.source, mapping.domain)),
        }
    }

    /// What it is when its source holds `key`.
    fn at(&self, key: i64) -> i64 {
        match self {
            Self::Constant(value) => *value,
            Self::Held(..) => key,
            Self::Mapped(mapping) => mapping.items[(key - mapping.domain.bounds.low) as usize],
        }
    }

    /// Several values as one, if all rest on the same source and `combine` always has an answer.
    pub fn zip<const N: usize>(
        values: [&Self; N],
        mut combine: impl FnMut([i64; N]) -> Option<i64>,
    ) -> Option<Self> {
        let mut sources = values.iter().filter_map(|value| value.source());
        let Some((source, domain)) = sources.next() else {
            return combine(values.map(|value| value.at(0))).map(Self::Constant);
        };
        if sources.any(|other| other != (source, domain)) {
            return None;
        }
        let mut items: Vec<i64> = Vec::new();
        for key in domain.bounds.values() {
            items.push(if domain.contains(key) {
                combine(values.map(|value| value.at(key)))?
            } else {
                items[0]
            });
        }
        let known = ValueSet::of(items.iter().copied())?;
        Some(known.bounds.constant().map_or_else(
            || {
                Self::Mapped(Rc::new(Mapping {
                    source,
                    domain,
                    items,
                    known,
                }))
            },
            Self::Constant,
        ))
    }
}

impl Binder<'_> {
    /// A function of a value that has few enough possibilities to list.
    pub(super) fn map(
        &mut self,
        value: &Value,
        mut function: impl FnMut(&mut Self, i64) -> i64,
    ) -> Value {
        self.learned.work += value
            .source()
            .map_or(0, |(_, domain)| 4 * domain.bounds.size());
        Value::zip([value], |[key]| Some(function(self, key))).unwrap_or(Value::NOTHING)
    }

    /// The slot that holds a value, after any code that it still needs.
    pub(super) fn slot(&mut self, value: &Value) -> Slot {
        let mapping = match value {
            Value::Constant(number) => return self.constant(*number),
            Value::Held(slot, _) => return *slot,
            Value::Mapped(mapping) => mapping,
        };
        let (index, low) = (mapping.source, mapping.domain.bounds.low);
        let shift = mapping.items[0].checked_sub(low);
        let only_shifts = mapping
            .domain
            .values()
            .all(|key| value.at(key).checked_sub(key) == shift);
        match shift.filter(|_| only_shifts) {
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
                let list = self.lists.insert_full(mapping.items.clone()).0 as u32;
                self.compute(|to| Op::Fetch {
                    to,
                    list,
                    low,
                    index,
                })
            }
        }
    }

    /// The value in a slot of its own, so that its source can be forgotten.
    pub(super) fn hold(&mut self, value: Value) -> Value {
        let known = value.known();
        self.assume(value, known)
    }

    /// The value, with more known of it than its operations show.
    pub(super) fn assume(&mut self, value: Value, known: ValueSet) -> Value {
        if value.constant().is_some() {
            value
        } else {
            Value::held(self.slot(&value), known)
        }
    }
}
