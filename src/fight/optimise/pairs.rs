//! Listing a select for each case of two other values, so that a `match` over sums of a stat can become one lookup.

use super::draft::Draft;
use super::infer::usable_lookup;
use super::knowledge::Knowledge;
use super::tabulate::MOST_ITEMS;
use super::values::{Formula, Lookup, ValueId, Values};
use crate::dice::{Bounds, Operator};
use crate::fight::{Op, Slot};

/// A value as a function of two others, for as long as they lie within their domains.
pub struct PairLookup {
    sources: [ValueId; 2],
    domains: [Bounds; 2],
    /// The second source changes fastest.
    items: Vec<i64>,
    /// Whether an arm is such a select too. One by itself is as quick as the lookup.
    is_a_chain: bool,
}

/// An operand, as a function of the sources.
#[derive(Clone, Copy)]
enum Operand<'a> {
    Constant(i64),
    Source(ValueId),
    Listed(&'a Lookup),
    Paired(&'a PairLookup),
}

impl<'a> Operand<'a> {
    fn of(value: ValueId, values: &'a Values, knowledge: &Knowledge) -> Self {
        if let Some(number) = values.as_constant(value) {
            Self::Constant(number)
        } else if let Some((lookup, _)) = usable_lookup(value, values, knowledge) {
            Self::Listed(lookup)
        } else if let Some(pair) = values.pair(value).filter(|it| it.holds(values, knowledge)) {
            Self::Paired(pair)
        } else {
            Self::Source(value)
        }
    }

    fn sources(self) -> Vec<ValueId> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Source(source) => vec![source],
            Self::Listed(lookup) => vec![lookup.source],
            Self::Paired(pair) => pair.sources.to_vec(),
        }
    }

    fn at(self, key_of: impl Fn(ValueId) -> i64) -> i64 {
        match self {
            Self::Constant(number) => number,
            Self::Source(source) => key_of(source),
            Self::Listed(lookup) => lookup.at(key_of(lookup.source)),
            Self::Paired(pair) => {
                let place = pair.index_of(pair.sources.map(key_of)) - pair.first_index();
                pair.items[place as usize]
            }
        }
    }
}

impl PairLookup {
    /// `None` unless it is a select whose operands rest on just two values, which have few cases between them.
    pub fn of(formula: Formula, values: &Values, knowledge: &Knowledge) -> Option<Self> {
        let Formula::Select { test, yes, no } = formula else {
            return None;
        };
        let operands = [test, yes, no].map(|value| Operand::of(value, values, knowledge));
        let mut sources: Vec<ValueId> = operands.into_iter().flat_map(Operand::sources).collect();
        sources.sort_unstable();
        sources.dedup();
        let sources: [ValueId; 2] = sources.try_into().ok()?;
        let domains = sources.map(|source| knowledge.known(source, values).bounds);
        let small = Bounds::new(i32::MIN.into(), i32::MAX.into());
        let cases = domains[0].size().saturating_mul(domains[1].size());
        if cases > MOST_ITEMS || !domains.iter().all(|domain| small.covers(*domain)) {
            return None;
        }
        let item = |first, second| {
            let key_of = |source| if source == sources[0] { first } else { second };
            let [test, yes, no] = operands.map(|operand| operand.at(key_of));
            if test != 0 { yes } else { no }
        };
        let row = |first| domains[1].values().map(move |second| item(first, second));
        Some(Self {
            sources,
            domains,
            items: domains[0].values().flat_map(row).collect(),
            is_a_chain: operands.iter().any(|it| matches!(it, Operand::Paired(_))),
        })
    }

    fn holds(&self, values: &Values, knowledge: &Knowledge) -> bool {
        let mut both = self.sources.into_iter().zip(self.domains);
        both.all(|(source, domain)| domain.covers(knowledge.known(source, values).bounds))
    }

    fn columns(&self) -> i64 {
        self.domains[1].size() as i64
    }

    fn index_of(&self, [first, second]: [i64; 2]) -> i64 {
        first * self.columns() + second
    }

    fn first_index(&self) -> i64 {
        self.index_of(self.domains.map(|domain| domain.low))
    }

    /// If it is worth looking up, writes the way to its index and gives the lookup.
    pub fn as_fetch(&self, to: Slot, knowledge: &Knowledge, draft: &mut Draft) -> Option<Op> {
        let [first, second] = self.sources.map(|source| knowledge.holder(source));
        let (first, second) = first.zip(second).filter(|_| self.is_a_chain)?;
        let columns = draft.constant(self.columns());
        let row = draft.math(Operator::Multiply, first.slot, columns);
        Some(Op::Fetch {
            to,
            index: draft.math(Operator::Add, row, second.slot),
            list: draft.list(&self.items),
            low: self.first_index(),
        })
    }
}
