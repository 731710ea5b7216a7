//! Rules that turn a formula into a simpler one with the same value.

use super::knowledge::Knowledge;
use super::values::{Formula, ValueId, Values};
use crate::dice::{Bounds, Operator};
use crate::fight::value_set::ValueSet;

pub enum Simpler {
    Value(ValueId),
    Formula(Formula),
}

/// A word in which one bit has been set or cleared.
struct BitChange {
    /// The word with that bit set.
    with: ValueId,
    /// That bit alone, as it now is.
    kept: Formula,
}

pub struct Algebra<'a> {
    pub values: &'a mut Values,
    pub knowledge: &'a Knowledge,
}

impl Algebra<'_> {
    /// Applies rules for as long as any fits. All that the result is made from is at hand.
    pub fn simplify(&mut self, mut formula: Formula) -> Simpler {
        loop {
            match self.rewrite(formula) {
                Some(Simpler::Value(value)) if self.is_at_hand(value) => {
                    return Simpler::Value(value);
                }
                Some(Simpler::Formula(next)) if next.operands().all(|it| self.is_at_hand(it)) => {
                    formula = next;
                }
                _ => return Simpler::Formula(formula),
            }
        }
    }

    /// The plainest value that is 0 whenever this one is, and only then.
    pub fn plain_test(&self, test: ValueId) -> ValueId {
        let inner = self.compared_with_zero(test, Operator::Differs);
        inner.filter(|it| self.is_at_hand(*it)).unwrap_or(test)
    }

    /// Of a select between a value and its maximum with another: that other.
    pub fn rival_in(&self, yes: ValueId, no: ValueId) -> Option<ValueId> {
        let (a, b) = self.operands_of(yes, Operator::Max)?;
        let rival = if a == no { b } else { a };
        ([a, b].contains(&no) && self.is_at_hand(rival)).then_some(rival)
    }

    fn is_at_hand(&self, value: ValueId) -> bool {
        self.values.as_constant(value).is_some() || self.knowledge.holder(value).is_some()
    }

    fn known(&self, value: ValueId) -> ValueSet {
        self.knowledge.known(value, self.values)
    }

    fn is_flag(&self, value: ValueId) -> bool {
        Bounds::FLAG.covers(self.known(value).bounds)
    }

    fn compared_with_zero(&self, test: ValueId, operator: Operator) -> Option<ValueId> {
        let (inner, other) = self.operands_of(test, operator)?;
        (self.values.as_constant(other) == Some(0)).then_some(inner)
    }

    fn operands_of(&self, value: ValueId, wanted: Operator) -> Option<(ValueId, ValueId)> {
        let Formula::Math(operator, a, b) = self.values.formula(value) else {
            return None;
        };
        (operator == wanted).then_some((a, b))
    }

    fn rewrite(&mut self, formula: Formula) -> Option<Simpler> {
        match formula {
            Formula::Math(operator, a, b) => self.math(operator, a, b),
            Formula::Select { test, yes, no } => self.select(test, yes, no),
            Formula::Constant(_)
            | Formula::Opaque
            | Formula::Fetch { .. }
            | Formula::Load { .. } => None,
        }
    }

    fn math(&mut self, operator: Operator, a: ValueId, b: ValueId) -> Option<Simpler> {
        let order = |value| (self.values.as_constant(value).is_some(), value);
        if operator.commutes() && order(a) > order(b) {
            return Some(Simpler::Formula(Formula::Math(operator, b, a)));
        }
        if self
            .known(a)
            .bounds
            .survives(operator, self.known(b).bounds)
        {
            return Some(Simpler::Value(a));
        }
        if operator.commutes()
            && self
                .known(b)
                .bounds
                .survives(operator, self.known(a).bounds)
        {
            return Some(Simpler::Value(b));
        }
        if a == b && matches!(operator, Operator::Subtract | Operator::Xor) {
            return Some(Simpler::Value(self.values.constant(0)));
        }
        if operator == Operator::And {
            return self.bit_just_set(a, b).or_else(|| self.bit_just_set(b, a));
        }
        if operator == Operator::Multiply {
            return self.multiple_of_multiple(a, b);
        }
        if operator == Operator::Or {
            return self
                .bit_set_again(a, b)
                .or_else(|| self.bit_set_again(b, a));
        }
        self.test_of_flag(operator, a, b)
            .or_else(|| self.test_of_select(operator, a, b))
    }

    fn multiple_of_multiple(&mut self, multiple: ValueId, second: ValueId) -> Option<Simpler> {
        let (inner, first) = self.operands_of(multiple, Operator::Multiply)?;
        let [first, second] = [first, second].map(|it| self.values.as_constant(it));
        let both = self.values.constant(first?.checked_mul(second?)?);
        Some(Simpler::Formula(Formula::Math(
            Operator::Multiply,
            inner,
            both,
        )))
    }

    /// A flag that is compared with 0 or 1 is itself, or its opposite.
    fn test_of_flag(&self, operator: Operator, flag: ValueId, b: ValueId) -> Option<Simpler> {
        let number = self.values.as_constant(b)?;
        if !operator.compares() || !self.is_flag(flag) {
            return None;
        }
        match (operator.apply(0, number)?, operator.apply(1, number)?) {
            (0, 1) => Some(Simpler::Value(flag)),
            (1, 0) => {
                let Formula::Math(inner, x, y) = self.values.formula(flag) else {
                    return None;
                };
                Some(Simpler::Formula(Formula::Math(inner.negated()?, x, y)))
            }
            _ => None,
        }
    }

    /// A comparison that each arm of a select decides depends only on the select's test.
    fn test_of_select(&mut self, operator: Operator, a: ValueId, b: ValueId) -> Option<Simpler> {
        let Formula::Select { test, yes, no } = self.values.formula(a) else {
            return None;
        };
        if !operator.compares() {
            return None;
        }
        let decide = |arm| {
            self.known(arm)
                .after(operator, self.known(b))
                .bounds
                .constant()
        };
        let [yes, no] = [decide(yes)?, decide(no)?].map(|number| self.values.constant(number));
        Some(Simpler::Formula(Formula::Select { test, yes, no }))
    }

    /// The binder sets or clears a figure's bit as `(word | bit) ^ select(..)`. This finds those parts in a value.
    fn change_of_bit(&self, word: ValueId, bit: ValueId) -> Option<BitChange> {
        let (x, y) = self.operands_of(word, Operator::Xor)?;
        [(x, y), (y, x)].into_iter().find_map(|(with, gone)| {
            let (first, second) = self.operands_of(with, Operator::Or)?;
            let Formula::Select { test, yes, no } = self.values.formula(gone) else {
                return None;
            };
            let is_zero = |value| self.values.as_constant(value) == Some(0);
            let is_bit_or_zero = (yes == bit && is_zero(no)) || (no == bit && is_zero(yes));
            let kept = Formula::Select {
                test,
                yes: no,
                no: yes,
            };
            (is_bit_or_zero && (first == bit || second == bit)).then_some(BitChange { with, kept })
        })
    }

    /// Rules often ask next whether the figure stands.
    fn bit_just_set(&self, word: ValueId, bit: ValueId) -> Option<Simpler> {
        Some(Simpler::Formula(self.change_of_bit(word, bit)?.kept))
    }

    /// Or they hurt it in another way, which makes the first change needless.
    fn bit_set_again(&self, word: ValueId, bit: ValueId) -> Option<Simpler> {
        Some(Simpler::Value(self.change_of_bit(word, bit)?.with))
    }

    fn select(&mut self, test: ValueId, yes: ValueId, no: ValueId) -> Option<Simpler> {
        let select = |test, yes, no| Some(Simpler::Formula(Formula::Select { test, yes, no }));
        if let Some(holds) = self.known(test).truth() {
            return Some(Simpler::Value(if holds { yes } else { no }));
        }
        if yes == no {
            return Some(Simpler::Value(yes));
        }
        if let Some(formula) = self.select_of_flags(test, yes, no) {
            return Some(Simpler::Formula(formula));
        }
        if self.plain_test(test) != test {
            return select(self.plain_test(test), yes, no);
        }
        if let Some(inner) = self.compared_with_zero(test, Operator::Equal) {
            return select(inner, no, yes);
        }
        if let Some((inner, _)) = self.arms_on(test, yes) {
            return select(test, inner, no);
        }
        let (_, inner) = self.arms_on(test, no)?;
        select(test, yes, inner)
    }

    /// The arms of a value that is a select on this test.
    fn arms_on(&self, wanted: ValueId, value: ValueId) -> Option<(ValueId, ValueId)> {
        let Formula::Select { test, yes, no } = self.values.formula(value) else {
            return None;
        };
        (test == wanted).then_some((yes, no))
    }

    fn select_of_flags(&self, test: ValueId, yes: ValueId, no: ValueId) -> Option<Formula> {
        let are_flags = [test, yes, no].into_iter().all(|it| self.is_flag(it));
        match (self.values.as_constant(yes), self.values.as_constant(no)) {
            (Some(1), Some(0)) => Some(Formula::Math(Operator::Differs, test, no)),
            (Some(0), Some(1)) => Some(Formula::Math(Operator::Equal, test, yes)),
            (_, Some(0)) if are_flags => Some(Formula::Math(Operator::And, test, yes)),
            (Some(1), _) if are_flags => Some(Formula::Math(Operator::Or, test, no)),
            _ => None,
        }
    }
}
