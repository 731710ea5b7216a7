//! What is known at one point of the code: which value each slot holds, and what that value can be.
//!
//! Anything may be forgotten at any time. That only makes the code less good.

use rustc_hash::FxHashMap;

use super::values::{ValueId, Values};
use crate::dice::Bounds;
use crate::fight::value_set::ValueSet;
use crate::fight::{Slot, VACANT};

#[derive(Clone, Copy)]
pub struct HeldValue {
    pub slot: Slot,
    pub value: ValueId,
    pub known: ValueSet,
    /// The place at which the slot was last written or first read.
    pub since: usize,
}

impl HeldValue {
    pub fn is_vacant(self) -> bool {
        self.known == ValueSet::only(VACANT)
    }
}

#[derive(Clone, Default)]
pub struct Knowledge {
    /// In the order of the slots.
    held: Vec<HeldValue>,
}

impl Knowledge {
    pub fn all(&self) -> &[HeldValue] {
        &self.held
    }

    fn position(&self, slot: Slot) -> Result<usize, usize> {
        self.held.binary_search_by_key(&slot, |held| held.slot)
    }

    pub fn of_slot(&self, slot: Slot) -> Option<HeldValue> {
        self.position(slot).ok().map(|at| self.held[at])
    }

    /// The lowest slot that holds a value, which is one of the state if any does.
    pub fn holder(&self, value: ValueId) -> Option<&HeldValue> {
        self.held.iter().find(|held| held.value == value)
    }

    pub fn known(&self, value: ValueId, values: &Values) -> ValueSet {
        if let Some(number) = values.as_constant(value) {
            return ValueSet::only(number);
        }
        self.holder(value)
            .map_or(Bounds::ANY.into(), |held| held.known)
    }

    pub fn hold(&mut self, held: HeldValue) {
        match self.position(held.slot) {
            Ok(at) => self.held[at] = held,
            Err(at) => self.held.insert(at, held),
        }
    }

    pub fn narrow(&mut self, value: ValueId, known: ValueSet) {
        for held in self.held.iter_mut().filter(|held| held.value == value) {
            held.known = known;
        }
    }

    pub fn retain(&mut self, is_kept: impl FnMut(&HeldValue) -> bool) {
        self.held.retain(is_kept);
    }

    /// Keeps what holds whichever of two ways play came by.
    pub fn join(&mut self, other: &Self, values: &mut Values) {
        // Slots that are equal on both ways stay equal.
        let mut joined = FxHashMap::default();
        let mut others = other.held.iter().peekable();
        self.held.retain_mut(|own| {
            while others.next_if(|other| other.slot < own.slot).is_some() {}
            let Some(other) = others.next_if(|other| other.slot == own.slot) else {
                return false;
            };
            if own.value != other.value {
                let pair = joined.entry((own.value, other.value));
                own.value = *pair.or_insert_with(|| values.opaque());
            }
            if own.known != other.known {
                own.known = own.known.join(other.known);
            }
            true
        });
    }
}
