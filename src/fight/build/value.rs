//! A value of the rules, as far as it is known while the code is written.

use std::rc::Rc;

use crate::dice::Bounds;
use crate::fight::Slot;
use crate::fight::value_set::ValueSet;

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
    pub(super) source: Slot,
    pub(super) domain: ValueSet,
    /// One for each number within the domain's bounds.
    pub(super) items: Vec<i64>,
    known: ValueSet,
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Constant(number as i64)
    }
}

impl Value {
    pub const ZERO: Self = Self::Constant(0);
    pub const ONE: Self = Self::Constant(1);
    pub const FALSE: Self = Self::ZERO;
    pub const TRUE: Self = Self::ONE;
    /// Of a step that gives no value.
    pub const NOTHING: Self = Self::ZERO;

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
        self.known().truth()
    }

    /// The slot that it rests on, and what that can hold.
    pub fn source(&self) -> Option<(Slot, ValueSet)> {
        match self {
            Self::Constant(_) => None,
            Self::Held(slot, known) => Some((*slot, *known)),
            Self::Mapped(mapping) => Some((mapping.source, mapping.domain)),
        }
    }

    /// What it may be, with repeats. It is for a value that has few enough possibilities to list.
    pub fn possibilities(&self) -> impl Iterator<Item = i64> {
        let keys = self
            .source()
            .map_or(ValueSet::only(0), |(_, domain)| domain);
        keys.values().map(|key| self.at(key))
    }

    /// What it is when its source holds `key`.
    fn at(&self, key: i64) -> i64 {
        match self {
            Self::Constant(value) => *value,
            Self::Held(..) => key,
            Self::Mapped(mapping) => mapping.at(key),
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
        if let Some(only) = known.bounds.constant() {
            return Some(Self::Constant(only));
        }
        Some(Self::Mapped(Rc::new(Mapping {
            source,
            domain,
            items,
            known,
        })))
    }
}

impl Mapping {
    /// What it adds to its source, if that is all that it does.
    pub(super) fn shift(&self) -> Option<i64> {
        let shift = self.items[0].checked_sub(self.domain.bounds.low)?;
        let is_shifted = |key: i64| self.at(key).checked_sub(key) == Some(shift);
        self.domain.values().all(is_shifted).then_some(shift)
    }

    fn at(&self, key: i64) -> i64 {
        self.items[(key - self.domain.bounds.low) as usize]
    }
}
