//! The operations that read and write arrays.

use super::Rewriter;
use crate::dice::Bounds;
use crate::fight::optimise::assumptions::Guessed;
use crate::fight::optimise::values::{Formula, ValueId};
use crate::fight::value_set::ValueSet;
use crate::fight::{Array, Op, Slot, VACANT};

/// In a sorted array up to this long, it is remembered which places are vacant.
const FOLLOWED_LENGTH: u32 = 16;

impl Rewriter<'_> {
    fn item_formula(&mut self, array: Array, index: ValueId) -> Formula {
        Formula::Load {
            array,
            index,
            contents: self.read(self.whole_of(array.first)).value,
        }
    }

    pub(super) fn load(&mut self, to: Slot, array: Array, index: Slot) {
        let index = self.read_index(index).value;
        if let Some(index) = self.values.as_constant(index) {
            let value = self.read(array.at(index) as Slot).value;
            return self.copy(to, value);
        }
        let formula = self.item_formula(array, index);
        self.compute(to, formula);
    }

    pub(super) fn store(&mut self, array: Array, index: Slot, from: Slot) {
        let position = self.read_index(index).value;
        let item = self.read(from);
        if let Some(index) = self.values.as_constant(position) {
            return self.copy(array.at(index) as Slot, item.value);
        }
        let [index, from] = [index, from].map(|slot| self.best_slot(slot));
        self.draft.emit(Op::Store { array, index, from });
        self.overwrite(array, item.known);
        let formula = self.item_formula(array, position);
        self.values.equate(formula, item.value);
    }

    pub(super) fn clear(&mut self, array: Array) {
        self.draft.emit(Op::Clear(array));
        self.overwrite(array, ValueSet::only(VACANT));
        if array.length <= FOLLOWED_LENGTH {
            let vacant = self.values.constant(VACANT);
            for slot in array.slots() {
                self.hold(slot as Slot, vacant, ValueSet::only(VACANT));
            }
        }
    }

    /// Nothing moves past the first place that is vacant.
    pub(super) fn insert(&mut self, mut array: Array, from: Slot) {
        let is_vacant = |slot| {
            self.knowledge
                .of_slot(slot as Slot)
                .is_some_and(|it| it.is_vacant())
        };
        let mut followed = array.slots().take(FOLLOWED_LENGTH as usize);
        if let Some(vacancy) = followed.position(is_vacant) {
            array.length = vacancy as u32 + 1;
        }
        let known = self.read(from).known;
        let from = self.best_slot(from);
        self.draft.emit(Op::Insert { array, from });
        self.overwrite(array, known.join(ValueSet::only(VACANT)));
    }

    /// Any slot of an array may now hold one of these.
    fn overwrite(&mut self, array: Array, known: ValueSet) {
        let slots = array.slots();
        self.knowledge
            .retain(|held| !slots.contains(&(held.slot as usize)));
        self.change_contents(array.first, known);
    }

    pub(super) fn change_contents(&mut self, slot: Slot, known: ValueSet) {
        if let Some(group) = self.arrays.group_of(slot as usize) {
            let subject = Guessed::Array(self.arrays.groups[group].start);
            self.assumptions.see(subject, known);
            self.hold_opaque(self.whole_of(slot), Bounds::ANY.into());
        }
    }
}
