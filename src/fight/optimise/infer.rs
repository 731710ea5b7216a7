//! Working out what a value can be: forward from its operands, and backward from a test that play has passed.

use super::knowledge::Knowledge;
use super::values::{Formula, Lookup, ValueId, Values};
use crate::dice::{Bounds, Operator};
use crate::fight::value_set::ValueSet;

/// How far a test is followed back through the values that it was made from.
const DEPTH: u32 = 6;

/// Play cannot get to where this would be so.
pub struct Impossible;

pub struct Inference<'a> {
    values: &'a Values,
    knowledge: &'a mut Knowledge,
    /// The values that more has been learned of.
    narrowed: Vec<ValueId>,
}

/// What a value can be, by its formula and its lookup.
pub fn deduce(value: ValueId, values: &Values, knowledge: &Knowledge) -> ValueSet {
    let known = |value| knowledge.known(value, values);
    if let Some((lookup, keys)) = usable_lookup(value, values, knowledge)
        && let Some(listed) = ValueSet::of(keys.values().map(|key| lookup.at(key)))
    {
        return listed;
    }
    match values.formula(value) {
        Formula::Constant(number) => ValueSet::only(number),
        Formula::Math(operator, a, b) => {
            let result = known(a).after(operator, known(b));
            let bounds = special_bounds(operator, [a, b], values, knowledge);
            result.meet(bounds).unwrap_or(result)
        }
        Formula::Select { test, yes, no } => match known(test).truth() {
            Some(true) => known(yes),
            Some(false) => known(no),
            None => known(yes).join(known(no)),
        },
        Formula::Opaque | Formula::Fetch { .. } | Formula::Load { .. } => Bounds::ANY.into(),
    }
}

/// A value's lookup and what its source can be, if the lookup covers all of that.
pub fn usable_lookup<'v>(
    value: ValueId,
    values: &'v Values,
    knowledge: &Knowledge,
) -> Option<(&'v Lookup, ValueSet)> {
    let lookup = values.lookup(value)?;
    let keys = knowledge.known(lookup.source, values);
    lookup.domain.covers(keys.bounds).then_some((lookup, keys))
}

/// Bounds that do not follow from those of the operands alone.
fn special_bounds(
    operator: Operator,
    [a, b]: [ValueId; 2],
    values: &Values,
    knowledge: &Knowledge,
) -> Bounds {
    let left = knowledge.known(a, values).bounds;
    if operator == Operator::Subtract
        && let Formula::Math(Operator::Min, x, y) = values.formula(b)
        && (x == a || y == a)
    {
        return Bounds::new(0, i64::MAX);
    }
    if operator == Operator::NthBit && left.low > 0 && values.as_constant(b) == Some(0) {
        return Bounds::new(0, left.high.ilog2().into());
    }
    if operator == Operator::SharedBits && left.low > 0 && a == b {
        return Bounds::new(1, i64::from(left.high.ilog2()) + 1);
    }
    Bounds::ANY
}

impl<'a> Inference<'a> {
    pub fn new(values: &'a Values, knowledge: &'a mut Knowledge) -> Self {
        Self {
            values,
            knowledge,
            narrowed: Vec::new(),
        }
    }

    /// Learns that a value is other than 0, or that it is 0.
    pub fn learn_truth(mut self, value: ValueId, holds: bool) -> Result<(), Impossible> {
        self.assume_truth(value, holds, DEPTH)?;
        self.spread();
        Ok(())
    }

    pub fn learn_bounds(mut self, value: ValueId, bounds: Bounds) -> Result<(), Impossible> {
        self.assume(value, self.known(value).meet(bounds), DEPTH)?;
        self.spread();
        Ok(())
    }

    fn known(&self, value: ValueId) -> ValueSet {
        self.knowledge.known(value, self.values)
    }

    fn assume_truth(&mut self, value: ValueId, holds: bool, depth: u32) -> Result<(), Impossible> {
        let operator = if holds {
            Operator::Differs
        } else {
            Operator::Equal
        };
        let known = self.known(value).such_that(operator, Bounds::only(0));
        self.assume(value, known, depth)?;
        match (self.values.formula(value), holds) {
            _ if depth == 0 => Ok(()),
            (Formula::Math(Operator::And, a, b), true)
            | (Formula::Math(Operator::Or, a, b), false) => {
                self.assume_truth(a, holds, depth - 1)?;
                self.assume_truth(b, holds, depth - 1)
            }
            (Formula::Math(operator, a, b), _) => match operator.negated() {
                Some(_) if holds => self.assume_comparison(operator, a, b, depth - 1),
                Some(negated) => self.assume_comparison(negated, a, b, depth - 1),
                None => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn assume_comparison(
        &mut self,
        operator: Operator,
        a: ValueId,
        b: ValueId,
        depth: u32,
    ) -> Result<(), Impossible> {
        let is_equality = matches!(operator, Operator::Equal | Operator::Differs);
        if is_equality && self.values.as_constant(b) == Some(0) {
            return self.assume_truth(a, operator == Operator::Differs, depth);
        }
        let left = self.known(a);
        let right = self.known(b);
        self.assume(a, left.such_that(operator, right.bounds), depth)?;
        self.assume(b, right.such_that(operator.mirrored(), left.bounds), depth)
    }

    /// `known` is what is left of all that the value could be.
    fn assume(
        &mut self,
        value: ValueId,
        known: Option<ValueSet>,
        depth: u32,
    ) -> Result<(), Impossible> {
        let known = known.ok_or(Impossible)?;
        if known == self.known(value) {
            return Ok(());
        }
        self.knowledge.narrow(value, known);
        self.narrowed.push(value);
        if depth > 0
            && let Some((lookup, keys)) = usable_lookup(value, self.values, self.knowledge)
        {
            let fitting = keys.values().filter(|key| known.contains(lookup.at(*key)));
            self.assume(lookup.source, ValueSet::of(fitting), depth - 1)?;
        }
        Ok(())
    }

    /// Passes what has been learned on to the values that were made from those.
    fn spread(&mut self) {
        let Some(&lowest) = self.narrowed.iter().min() else {
            return;
        };
        let held = self.knowledge.all().iter().map(|held| held.value);
        let mut later: Vec<ValueId> = held.filter(|value| *value > lowest).collect();
        later.sort_unstable();
        later.dedup();
        for value in later {
            let source = self.values.lookup(value).map(|lookup| lookup.source);
            let mut inputs = self.values.formula(value).operands().chain(source);
            if !inputs.any(|input| self.narrowed.contains(&input)) {
                continue;
            }
            let before = self.known(value);
            if let Some(known) = before.shared(deduce(value, self.values, self.knowledge))
                && known != before
            {
                self.knowledge.narrow(value, known);
                self.narrowed.push(value);
            }
        }
    }
}
