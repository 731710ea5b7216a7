//! Value numbering: two results have the same number if they come of the same operation on the same values.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::pairs::PairLookup;
use crate::dice::{Bounds, Operator};
use crate::fight::Array;

/// A value has a higher number than those that it is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueId(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Formula {
    Constant(i64),
    /// A roll, or whatever a slot holds where ways meet. It is the same as no other.
    Opaque,
    Math(Operator, ValueId, ValueId),
    Select {
        test: ValueId,
        yes: ValueId,
        no: ValueId,
    },
    Fetch {
        list: u32,
        low: i64,
        index: ValueId,
    },
    /// `contents` stands for all that the array holds, and changes with each write to it.
    Load {
        array: Array,
        index: ValueId,
        contents: ValueId,
    },
}

/// A value as a function of one other, for as long as that lies within the domain.
pub struct Lookup {
    pub source: ValueId,
    pub domain: Bounds,
    pub items: Vec<i64>,
    /// About how many operations lead from the source to the value.
    pub work: u32,
}

#[derive(Default)]
pub struct Values {
    formulas: Vec<Formula>,
    numbers: FxHashMap<Formula, ValueId>,
    lookups: Vec<Option<Rc<Lookup>>>,
    pairs: FxHashMap<ValueId, PairLookup>,
}

impl Formula {
    pub fn operands(self) -> impl Iterator<Item = ValueId> {
        let operands = match self {
            Self::Constant(_) | Self::Opaque => [None; 3],
            Self::Math(_, a, b) => [Some(a), Some(b), None],
            Self::Select { test, yes, no } => [test, yes, no].map(Some),
            Self::Fetch { index, .. } | Self::Load { index, .. } => [Some(index), None, None],
        };
        operands.into_iter().flatten()
    }
}

impl Lookup {
    pub fn at(&self, key: i64) -> i64 {
        self.items[(key - self.domain.low) as usize]
    }

    /// If it is 0 up to some key and 1 after, or the other way round: how the source compares with that key.
    pub fn as_comparison(&self) -> Option<(Operator, i64)> {
        let mut runs = self.items.chunk_by(|a, b| a == b);
        let (Some(first), Some(second), None) = (runs.next(), runs.next(), runs.next()) else {
            return None;
        };
        let last_of_first = self.domain.low + (first.len() as i64 - 1);
        match (first[0], second[0]) {
            (0, 1) => Some((Operator::Greater, last_of_first)),
            (1, 0) => Some((Operator::AtMost, last_of_first)),
            _ => None,
        }
    }
}

impl Values {
    pub fn opaque(&mut self) -> ValueId {
        self.add(Formula::Opaque)
    }

    pub fn constant(&mut self, number: i64) -> ValueId {
        self.of(Formula::Constant(number))
    }

    pub fn of(&mut self, formula: Formula) -> ValueId {
        if let Some(value) = self.numbers.get(&formula) {
            return *value;
        }
        let value = self.add(formula);
        self.numbers.insert(formula, value);
        value
    }

    /// From here on, a formula gives this value.
    pub fn equate(&mut self, formula: Formula, value: ValueId) {
        self.numbers.insert(formula, value);
    }

    fn add(&mut self, formula: Formula) -> ValueId {
        self.formulas.push(formula);
        self.lookups.push(None);
        ValueId(self.formulas.len() as u32 - 1)
    }

    pub fn formula(&self, value: ValueId) -> Formula {
        self.formulas[value.0 as usize]
    }

    pub fn as_constant(&self, value: ValueId) -> Option<i64> {
        let Formula::Constant(number) = self.formula(value) else {
            return None;
        };
        Some(number)
    }

    pub fn lookup(&self, value: ValueId) -> Option<&Rc<Lookup>> {
        self.lookups[value.0 as usize].as_ref()
    }

    pub fn pair(&self, value: ValueId) -> Option<&PairLookup> {
        self.pairs.get(&value)
    }

    pub fn set_pair(&mut self, value: ValueId, pair: PairLookup) {
        self.pairs.insert(value, pair);
    }

    pub fn set_lookup(&mut self, value: ValueId, lookup: Lookup) {
        self.lookups[value.0 as usize] = Some(Rc::new(lookup));
    }
}
