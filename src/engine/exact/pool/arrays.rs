//! The operations on arrays, where an index or an item may depend on the dice.

use super::PoolFailure;
use super::execute::Execution;
use super::formula::Formula;
use crate::dice::{Bounds, Operator};
use crate::fight::{Array, Slot, VACANT};

/// An index that depends on the dice may have so many values.
const MOST_INDICES: u64 = 256;

impl Execution<'_, '_> {
    pub(super) fn load(&mut self, array: Array, index: Slot) -> Result<Formula, PoolFailure> {
        let mut loaded = None;
        for (slot, is_meant) in self.slots_at(array, index)? {
            let item = self.read(slot as Slot);
            loaded = Some(match loaded {
                Some(other) => self.formulas.choose(is_meant, item, other),
                None => item,
            });
        }
        Ok(loaded.unwrap_or(Formula::ZERO))
    }

    pub(super) fn store(
        &mut self,
        array: Array,
        index: Slot,
        from: Slot,
    ) -> Result<(), PoolFailure> {
        if self.extent.pools.contains(&array) {
            return Err(PoolFailure::Unsuited);
        }
        let value = self.read(from);
        for (slot, is_meant) in self.slots_at(array, index)? {
            self.values[slot] = self.formulas.choose(is_meant, value, self.values[slot]);
        }
        Ok(())
    }

    pub(super) fn clear(&mut self, array: Array) {
        if self.extent.pools.contains(&array) {
            self.values[array.first as usize] = Formula::ZERO;
        } else {
            self.values[array.slots()].fill(Formula::constant(VACANT));
        }
    }

    pub(super) fn insert(&mut self, array: Array, from: Slot) -> Result<(), PoolFailure> {
        if !self.extent.pools.contains(&array) {
            return Err(PoolFailure::Unsuited);
        }
        let die = self.read(from);
        let pool = &mut self.values[array.first as usize];
        *pool = Formula::constant(self.handfuls.insert(&self.formulas, pool.offset, die)?);
        Ok(())
    }

    /// Each slot that an index can mean, with a flag for whether it does. The binder keeps an index within its array, and
    /// within the dice of a pool, wherever its item is used.
    fn slots_at(
        &mut self,
        array: Array,
        index: Slot,
    ) -> Result<Vec<(usize, Formula)>, PoolFailure> {
        let index = self.read(index);
        if let Some(index) = index.as_constant() {
            return Ok(vec![(array.at(index), Formula::ONE)]);
        }
        let length = if self.extent.pools.contains(&array) {
            self.handfuls.size(self.values[array.first as usize].offset)
        } else {
            array.length as usize
        };
        let within = Bounds::new(0, length as i64 - 1);
        let possible = self.formulas.bounds(index).meet(within);
        if possible.is_some_and(|possible| possible.size() > MOST_INDICES) {
            return Err(PoolFailure::Unsuited);
        }
        let mut slots = Vec::new();
        for item in possible.into_iter().flat_map(Bounds::values) {
            let is_meant = (self.formulas).math(Operator::Equal, index, Formula::constant(item));
            slots.push((array.at(item), is_meant));
        }
        Ok(slots)
    }
}
