//! Listing a value for each case of one other, so that a chain of lookups and arithmetic can become one lookup.

use super::infer::usable_lookup;
use super::knowledge::Knowledge;
use super::values::{Formula, Lookup, ValueId, Values};
use crate::dice::Operator;

pub const MOST_ITEMS: u64 = 128;
/// A value that takes this much work is better looked up.
pub const WORTH_A_LOOKUP: u32 = 3;

/// An operand, as a function of the source.
#[derive(Clone, Copy)]
enum Operand<'a> {
    Constant(i64),
    Source,
    Listed(&'a Lookup),
}

impl Operand<'_> {
    fn at(self, key: i64) -> i64 {
        match self {
            Self::Constant(number) => number,
            Self::Source => key,
            Self::Listed(lookup) => lookup.at(key),
        }
    }

    fn work(self) -> u32 {
        match self {
            Self::Constant(_) | Self::Source => 0,
            Self::Listed(lookup) => lookup.work,
        }
    }
}

pub struct Tabulator<'a> {
    pub values: &'a Values,
    pub knowledge: &'a Knowledge,
    pub lists: &'a [Vec<i64>],
}

impl<'a> Tabulator<'a> {
    /// `None` unless all of its operands rest on one value that has few cases. The furthest such value is taken.
    pub fn tabulate(&self, formula: Formula) -> Option<Lookup> {
        let is_variable = |value: &ValueId| self.values.as_constant(*value).is_none();
        let variables = || formula.operands().filter(is_variable);
        let sources = variables().filter_map(|value| Some(self.lookup(value)?.source));
        let mut candidates = sources.chain(variables());
        candidates.find_map(|source| self.tabulate_on(formula, source))
    }

    fn lookup(&self, value: ValueId) -> Option<&'a Lookup> {
        usable_lookup(value, self.values, self.knowledge).map(|(lookup, _)| lookup)
    }

    fn operand(&self, value: ValueId, source: ValueId) -> Option<Operand<'a>> {
        if value == source {
            return Some(Operand::Source);
        }
        if let Some(number) = self.values.as_constant(value) {
            return Some(Operand::Constant(number));
        }
        let lookup = self.lookup(value)?;
        (lookup.source == source).then_some(Operand::Listed(lookup))
    }

    fn tabulate_on(&self, formula: Formula, source: ValueId) -> Option<Lookup> {
        let domain = self.knowledge.known(source, self.values).bounds;
        if domain.size() > MOST_ITEMS {
            return None;
        }
        let mut operands = [Operand::Constant(0); 3];
        for (operand, value) in operands.iter_mut().zip(formula.operands()) {
            *operand = self.operand(value, source)?;
        }
        let item = |key| self.evaluate(formula, operands.map(|operand| operand.at(key)));
        let work_of_operands = operands.iter().map(|operand| operand.work()).sum::<u32>();
        Some(Lookup {
            source,
            domain,
            items: domain.values().map(item).collect::<Option<_>>()?,
            work: (work_of_operands + work_of(formula)).min(WORTH_A_LOOKUP),
        })
    }

    /// The result, if all operands are constants.
    pub fn fold(&self, formula: Formula) -> Option<i64> {
        let mut operands = [0; 3];
        for (operand, value) in operands.iter_mut().zip(formula.operands()) {
            *operand = self.values.as_constant(value)?;
        }
        self.evaluate(formula, operands)
    }

    /// As the interpreter does it.
    fn evaluate(&self, formula: Formula, [a, b, c]: [i64; 3]) -> Option<i64> {
        match formula {
            Formula::Math(operator, ..) => Some(operator.apply(a, b).unwrap_or_default()),
            Formula::Select { .. } => Some(if a != 0 { b } else { c }),
            Formula::Fetch { list, low, .. } => {
                let list = &self.lists[list as usize];
                Some(list[(a.wrapping_sub(low) as usize).min(list.len() - 1)])
            }
            Formula::Constant(_) | Formula::Opaque | Formula::Load { .. } => None,
        }
    }
}

fn work_of(formula: Formula) -> u32 {
    use Operator::{Divide, NthBit, Remainder};
    let is_dear = matches!(
        formula,
        Formula::Fetch { .. } | Formula::Math(Divide | Remainder | NthBit, ..)
    );
    if is_dear { WORTH_A_LOOKUP } else { 1 }
}
