//! Writing one operation out again, in the simplest form that what is known allows, or not at all.

mod arrays;

use super::ArrayGroups;
use super::algebra::{Algebra, Simpler};
use super::assumptions::{Assumptions, Guessed};
use super::draft::Draft;
use super::infer::{self, Impossible, Inference};
use super::knowledge::{HeldValue, Knowledge};
use super::pairs::PairLookup;
use super::proven::Proven;
use super::tabulate::{Tabulator, WORTH_A_LOOKUP};
use super::values::{Formula, ValueId, Values};
use crate::dice::{Bounds, Operator};
use crate::fight::value_set::ValueSet;
use crate::fight::{Code, Interned, Op, Slot};

pub struct Rewriter<'a> {
    pub draft: Draft,
    pub values: Values,
    pub knowledge: Knowledge,
    pub assumptions: &'a mut Assumptions,
    pub proven: Proven,
    code: &'a Code,
    interned: &'a Interned,
    arrays: ArrayGroups,
    /// What each group of arrays is assumed to hold.
    items: Vec<ValueSet>,
    place: usize,
}

impl<'a> Rewriter<'a> {
    /// It stands at the start of a trial.
    pub fn new(code: &'a Code, interned: &'a Interned, assumptions: &'a mut Assumptions) -> Self {
        let mut rewriter = Self {
            draft: Draft::replacing(code),
            values: Values::default(),
            knowledge: Knowledge::default(),
            assumptions,
            proven: Proven::so_far(code),
            code,
            interned,
            arrays: ArrayGroups::of_code(code),
            items: Vec::new(),
            place: 0,
        };
        for group in rewriter.arrays.groups.clone() {
            let start = ValueSet::of(code.slots[group.clone()].iter().copied());
            let start = start.unwrap_or(Bounds::ANY.into());
            let subject = Guessed::Array(group.start);
            let items = rewriter.assumptions.assume(subject, start);
            for slot in group {
                rewriter.proven.see_write(slot as Slot, items.bounds);
            }
            rewriter.items.push(items);
        }
        for slot in 0..code.state {
            if !rewriter.arrays.contains(slot) {
                let value = rewriter.values.constant(code.slots[slot]);
                rewriter.hold(slot as Slot, value, ValueSet::only(code.slots[slot]));
            }
        }
        rewriter
    }

    /// For a slot in an array, a number past all slots that stands for the array's contents. Otherwise the slot itself.
    pub fn whole_of(&self, slot: Slot) -> Slot {
        let group = self.arrays.group_of(slot as usize);
        group.map_or(slot, |group| Slot::MAX - group as Slot)
    }

    pub fn is_contents(&self, slot: Slot) -> bool {
        slot as usize >= self.code.slots.len()
    }

    pub fn is_single(&self, slot: Slot) -> bool {
        !self.is_contents(slot) && !self.arrays.contains(slot as usize)
    }

    /// A value that can only be one number is read as that constant.
    pub fn read(&mut self, slot: Slot) -> HeldValue {
        let mut held = match self.knowledge.of_slot(slot) {
            Some(held) => held,
            None if self.is_contents(slot) => self.hold_opaque(slot, Bounds::ANY.into()),
            None => match self.code.constant(slot) {
                Some(number) => HeldValue {
                    slot,
                    value: self.values.constant(number),
                    known: ValueSet::only(number),
                    since: self.place,
                },
                None => self.hold_opaque(slot, self.items_at(slot)),
            },
        };
        if let Some(number) = held.known.bounds.constant() {
            held.value = self.values.constant(number);
        }
        held
    }

    fn items_at(&self, slot: Slot) -> ValueSet {
        let group = self.arrays.group_of(slot as usize);
        group.map_or(Bounds::ANY.into(), |group| self.items[group])
    }

    pub fn hold_opaque(&mut self, slot: Slot, known: ValueSet) -> HeldValue {
        let value = self.values.opaque();
        self.hold(slot, value, known)
    }

    fn hold(&mut self, slot: Slot, value: ValueId, known: ValueSet) -> HeldValue {
        let held = HeldValue {
            slot,
            value,
            known,
            since: self.place,
        };
        self.knowledge.hold(held);
        held
    }

    /// The best slot to read a value from, which is a constant or is held.
    fn slot_of(&mut self, value: ValueId) -> Slot {
        match self.values.as_constant(value) {
            Some(number) => self.draft.constant(number),
            None => self.knowledge.holder(value).expect("it is at hand").slot,
        }
    }

    /// The best slot to read in place of this one.
    fn best_slot(&mut self, slot: Slot) -> Slot {
        let value = self.read(slot).value;
        self.slot_of(value)
    }

    fn algebra(&mut self) -> Algebra<'_> {
        Algebra {
            values: &mut self.values,
            knowledge: &self.knowledge,
        }
    }

    pub fn truth_of(&mut self, test: Slot) -> Option<bool> {
        self.read(test).known.truth()
    }

    pub fn slot_to_test(&mut self, test: Slot) -> Slot {
        let value = self.read(test).value;
        let plain = self.algebra().plain_test(value);
        self.slot_of(plain)
    }

    /// What would be known if a test held, or if it did not. `None` if that cannot be.
    pub fn supposing(&mut self, test: Slot, holds: bool) -> Option<Knowledge> {
        let value = self.read(test).value;
        let mut knowledge = self.knowledge.clone();
        let inference = Inference::new(&self.values, &mut knowledge);
        inference.learn_truth(value, holds).ok()?;
        Some(knowledge)
    }

    /// Jumps are left to the caller. It fails if play never gets past the operation.
    pub fn rewrite(&mut self, place: usize) -> Result<(), Impossible> {
        self.place = place;
        match self.code.ops[place] {
            Op::Copy { to, from } => {
                let value = self.read(from).value;
                self.copy(to, value);
            }
            Op::Math { to, operator, a, b } => {
                let [a, b] = [a, b].map(|slot| self.read(slot).value);
                self.compute(to, Formula::Math(operator, a, b));
            }
            Op::Checked {
                to,
                operator,
                a,
                b,
                fault,
            } => self.checked(to, operator, [a, b], fault),
            Op::Select { to, test, yes, no } => {
                let [test, yes, no] = [test, yes, no].map(|slot| self.read(slot).value);
                self.compute(to, Formula::Select { test, yes, no });
            }
            Op::Fetch {
                to,
                list,
                low,
                index,
            } => {
                let index = self.read_index(index).value;
                self.compute(to, Formula::Fetch { list, low, index });
            }
            Op::Load { to, array, index } => self.load(to, array, index),
            Op::Store { array, index, from } => self.store(array, index, from),
            Op::Clear(array) => self.clear(array),
            Op::Insert { array, from } => self.insert(array, from),
            Op::Die { to, faces } => self.die(to, faces),
            Op::Roll { to, dice } => self.roll(to, dice),
            Op::Tally { counter, amount } => self.tally(counter, amount),
            Op::Within {
                value,
                bounds,
                fault,
            } => self.check(value, bounds, fault)?,
            Op::Jump(_) | Op::Unless { .. } | Op::Loop { .. } | Op::Round { .. } | Op::Halt => {}
            // Code that is optimised is never traced.
            Op::Show(_) | Op::Note(_) | Op::Label(_) => {}
        }
        Ok(())
    }

    fn read_index(&mut self, slot: Slot) -> HeldValue {
        let index = self.read(slot);
        self.proven.see_index(self.place, index.known.bounds);
        index
    }

    /// Takes note that the operation which was just written puts this value into a slot.
    fn written(&mut self, to: Slot, value: ValueId, known: ValueSet) {
        self.proven.see_write(to, known.bounds);
        if !self.is_single(to) {
            self.change_contents(to, known);
        }
        self.hold(to, value, known);
    }

    fn copy(&mut self, to: Slot, value: ValueId) {
        let known = self.knowledge.known(value, &self.values);
        let is_state = (to as usize) < self.code.state;
        if is_state && self.knowledge.of_slot(to).is_some() && self.read(to).value == value {
            return self.proven.see_write(to, known.bounds);
        }
        let from = self.slot_of(value);
        if from != to {
            self.draft.emit(Op::Copy { to, from });
        }
        self.written(to, value, known);
    }

    fn compute(&mut self, to: Slot, formula: Formula) {
        let formula = match self.algebra().simplify(formula) {
            Simpler::Value(value) => return self.copy(to, value),
            Simpler::Formula(formula) => formula,
        };
        let value = self.values.of(formula);
        if self.values.as_constant(value).is_some() || self.knowledge.holder(value).is_some() {
            return self.copy(to, value);
        }
        let known = self.examine(value, formula);
        if let Some(number) = known.bounds.constant() {
            let constant = self.values.constant(number);
            return self.copy(to, constant);
        }
        let op = self.as_lookup(to, value);
        let op = op.or_else(|| self.as_lookup_of_pair(to, value, formula));
        let op = op.unwrap_or_else(|| self.as_written(to, formula));
        self.draft.emit(op);
        self.written(to, value, known);
    }

    /// Gives a value its lookup, if it can have one, and finds what it can be.
    fn examine(&mut self, value: ValueId, formula: Formula) -> ValueSet {
        let tabulator = Tabulator {
            values: &self.values,
            knowledge: &self.knowledge,
            lists: &self.code.lists,
        };
        if let Some(number) = tabulator.fold(formula) {
            return ValueSet::only(number);
        }
        if let Some(lookup) = tabulator.tabulate(formula) {
            self.values.set_lookup(value, lookup);
        }
        let deduced = infer::deduce(value, &self.values, &self.knowledge);
        let stored = match formula {
            Formula::Fetch { list, .. } => {
                ValueSet::of(self.code.lists[list as usize].iter().copied())
            }
            Formula::Load { array, .. } => Some(self.items_at(array.first)),
            Formula::Constant(_) | Formula::Opaque | Formula::Math(..) | Formula::Select { .. } => {
                None
            }
        };
        stored.and_then(|it| it.shared(deduced)).unwrap_or(deduced)
    }

    fn as_lookup(&mut self, to: Slot, value: ValueId) -> Option<Op> {
        let (lookup, _) = infer::usable_lookup(value, &self.values, &self.knowledge)?;
        let index = self.knowledge.holder(lookup.source)?.slot;
        if let Some((operator, key)) = lookup.as_comparison().filter(|_| lookup.work > 1) {
            let b = self.draft.constant(key);
            return Some(Op::Math {
                to,
                operator,
                a: index,
                b,
            });
        }
        (lookup.work >= WORTH_A_LOOKUP).then(|| Op::Fetch {
            to,
            list: self.draft.list(&lookup.items),
            low: lookup.domain.low,
            index,
        })
    }

    fn as_lookup_of_pair(&mut self, to: Slot, value: ValueId, formula: Formula) -> Option<Op> {
        let pair = PairLookup::of(formula, &self.values, &self.knowledge)?;
        let fetch = pair.as_fetch(to, &self.knowledge, &mut self.draft);
        self.values.set_pair(value, pair);
        fetch
    }

    fn as_written(&mut self, to: Slot, formula: Formula) -> Op {
        match formula {
            Formula::Math(operator, a, b) => {
                let [a, b] = [a, b].map(|value| self.slot_of(value));
                Op::Math { to, operator, a, b }
            }
            // The select goes on the rival, so that one maximum after another need not wait for it.
            Formula::Select { test, yes, no }
                if let Some(rival) = self.algebra().rival_in(yes, no) =>
            {
                let [test, rival, a] = [test, rival, no].map(|value| self.slot_of(value));
                let lowest = self.draft.constant(i64::MIN);
                let b = self.draft.select(test, rival, lowest);
                let operator = Operator::Max;
                Op::Math { to, operator, a, b }
            }
            Formula::Select { test, yes, no } => {
                let [test, yes, no] = [test, yes, no].map(|value| self.slot_of(value));
                Op::Select { to, test, yes, no }
            }
            Formula::Fetch { list, low, index } => Op::Fetch {
                to,
                list: self.draft.list(&self.code.lists[list as usize]),
                low,
                index: self.slot_of(index),
            },
            Formula::Load { array, index, .. } => {
                let index = self.slot_of(index);
                Op::Load { to, array, index }
            }
            Formula::Constant(_) | Formula::Opaque => unreachable!("no operation has this formula"),
        }
    }

    fn checked(&mut self, to: Slot, operator: Operator, operands: [Slot; 2], fault: u32) {
        let [left, right] = operands.map(|slot| self.read(slot));
        let formula = Formula::Math(operator, left.value, right.value);
        if !left.known.may_fail(operator, right.known) {
            return self.compute(to, formula);
        }
        let [a, b] = operands.map(|slot| self.best_slot(slot));
        self.draft.emit(Op::Checked {
            to,
            operator,
            a,
            b,
            fault,
        });
        self.written_opaque(to, left.known.after(operator, right.known));
    }

    fn written_opaque(&mut self, to: Slot, known: ValueSet) {
        let value = self.values.opaque();
        self.written(to, value, known);
    }

    fn die(&mut self, to: Slot, faces: Slot) {
        let most = self.read(faces).known.bounds.high;
        let faces = self.best_slot(faces);
        self.draft.emit(Op::Die { to, faces });
        self.written_opaque(to, Bounds::new(1, most.max(1)).into());
    }

    fn roll(&mut self, to: Slot, dice: Slot) {
        let all = Bounds::new(0, self.interned.dice().len() as i64 - 1);
        let which = self.read_index(dice).known.meet(all);
        let which = which.unwrap_or(all.into()).values();
        let results = which.map(|dice| self.interned.dice_at(dice).bounds());
        let results = results.reduce(Bounds::join).unwrap_or(Bounds::ANY);
        let dice = self.best_slot(dice);
        self.draft.emit(Op::Roll { to, dice });
        self.written_opaque(to, results.into());
    }

    fn tally(&mut self, counter: Slot, amount: Slot) {
        self.read_index(counter);
        if self.truth_of(amount) != Some(false) {
            let [counter, amount] = [counter, amount].map(|slot| self.best_slot(slot));
            self.draft.emit(Op::Tally { counter, amount });
        }
    }

    fn check(&mut self, slot: Slot, bounds: Bounds, fault: u32) -> Result<(), Impossible> {
        let held = self.read(slot);
        if bounds.covers(held.known.bounds) {
            return Ok(());
        }
        let value = self.best_slot(slot);
        self.draft.emit(Op::Within {
            value,
            bounds,
            fault,
        });
        Inference::new(&self.values, &mut self.knowledge).learn_bounds(held.value, bounds)
    }
}
