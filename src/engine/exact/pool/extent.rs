//! The code that goes with a pool: from where it is rolled for as long as it is read, and the arithmetic after that.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::budget::{Budget, Unsolved};
use crate::engine::exact::liveness::Liveness;
use crate::fight::{Array, Code, Op, Slot};

const WORK_OF_A_PLACE: usize = 150;

pub struct PoolExtent {
    pub start: usize,
    places: BTreeSet<usize>,
    /// The arrays of the pools that are rolled within it.
    pub pools: Vec<Array>,
    /// Every other slot that it reads or writes.
    pub touched: Vec<usize>,
    /// Those of them that its exits depend on.
    pub inputs: Vec<usize>,
    written: Vec<usize>,
    /// The slots that count out the place of a die, such as the `i` of `hand[i + 1]`.
    pub counters: FxHashSet<usize>,
    /// By the place.
    carried: FxHashMap<usize, Arc<Carried>>,
}

/// The written slots that matter at a place. The first slot of a pool stands for all of it.
pub struct Carried {
    pub slots: Vec<usize>,
    /// For each, whether it is a pool or a counter.
    pub is_kept_apart: Vec<bool>,
}

/// For each place, whether a pool is rolled there. A pool is a sorted array that is only ever given dice as they fall.
pub fn pool_starts(code: &Code) -> Vec<bool> {
    let rolls = code.ops.iter().filter(|op| op.is_roll());
    let rolled: FxHashSet<Slot> = rolls.filter_map(|op| op.result()).collect();
    let mut given_dice = FxHashSet::default();
    let mut given_others = FxHashSet::default();
    for op in &code.ops {
        let Op::Insert { array, from } = *op else {
            continue;
        };
        // Constants alone make no pool: figures are sorted like that, when the scenario fixes their order.
        if rolled.contains(&from) {
            given_dice.insert(array.first);
        } else if code.constant(from).is_none() {
            given_others.insert(array.first);
        }
    }
    let pools = &given_dice - &given_others;
    let is_start = |op: &Op| matches!(op, Op::Clear(it) if pools.contains(&it.first));
    code.ops.iter().map(is_start).collect()
}

impl PoolExtent {
    pub fn new(
        code: &Code,
        liveness: &Liveness,
        starts: &[bool],
        start: usize,
        budget: &mut Budget,
    ) -> Result<Self, Unsolved> {
        let mut places = BTreeSet::new();
        let mut pools = Vec::new();
        let mut waiting = BTreeSet::from([start]);
        while let Some(place) = waiting.pop_first() {
            budget.spend(WORK_OF_A_PLACE)?;
            let op = code.ops[place];
            let is_live = |pool: &Array| liveness.any_at(place, pool.slots());
            let is_needed = place == start || pools.iter().any(is_live);
            let is_inside = if let Op::Loop { target, .. } = op {
                is_needed && target as usize > start
            } else {
                !matches!(op, Op::Round { .. } | Op::Halt) && (is_needed || is_arithmetic(op, code))
            };
            if is_inside {
                places.insert(place);
                pools.extend(op.array().filter(|_| starts[place]));
                waiting.extend(op.successors(place).filter(|next| !places.contains(next)));
            }
        }
        let ops: Vec<Op> = places.iter().map(|place| code.ops[*place]).collect();
        let written = slots_apart_from(&pools, &ops, Op::writes);
        let mut touched = slots_apart_from(&pools, &ops, Op::reads);
        touched.extend(&written);
        let is_input = |slot: &usize| liveness.any_at(start, *slot..slot + 1);
        Ok(Self {
            start,
            places,
            inputs: touched.iter().copied().filter(is_input).collect(),
            touched: touched.into_iter().collect(),
            written: written.into_iter().collect(),
            counters: counters(&ops, &pools),
            pools,
            carried: FxHashMap::default(),
        })
    }

    pub fn contains(&self, place: usize) -> bool {
        self.places.contains(&place)
    }

    pub fn pool_with(&self, slot: usize) -> Option<Array> {
        let mut pools = self.pools.iter().copied();
        pools.find(|pool| pool.slots().contains(&slot))
    }

    pub fn carried(&mut self, liveness: &Liveness, place: usize) -> Arc<Carried> {
        if let Some(known) = self.carried.get(&place) {
            return Arc::clone(known);
        }
        let singles = self.written.iter().map(|slot| *slot..slot + 1);
        let all = singles.chain(self.pools.iter().map(|pool| pool.slots()));
        let live = all.filter(|slots| liveness.any_at(place, slots.clone()));
        let slots: Vec<usize> = live.map(|slots| slots.start).collect();
        let is_apart =
            |slot: &usize| self.counters.contains(slot) || self.pool_with(*slot).is_some();
        let carried = Arc::new(Carried {
            is_kept_apart: slots.iter().map(is_apart).collect(),
            slots,
        });
        self.carried.insert(place, Arc::clone(&carried));
        carried
    }
}

/// Whether an operation only works on values of the moment. It may yet turn several results into one.
fn is_arithmetic(op: Op, code: &Code) -> bool {
    let is_plain = op.array().is_none() && !op.is_roll() && !matches!(op, Op::Tally { .. });
    is_plain && op.reads().chain(op.writes()).all(|slot| slot >= code.state)
}

fn slots_apart_from<S: Iterator<Item = usize>>(
    pools: &[Array],
    ops: &[Op],
    slots_of: fn(Op) -> S,
) -> BTreeSet<usize> {
    let mut slots = BTreeSet::new();
    for &op in ops {
        // An operation on a pool lists its single slots first, and its array may be long.
        let is_on_pool = op.array().is_some_and(|array| pools.contains(&array));
        let is_in_pool = |slot: &usize| pools.iter().any(|pool| pool.slots().contains(slot));
        let most = if is_on_pool { 1 } else { usize::MAX };
        slots.extend(slots_of(op).take(most).filter(|slot| !is_in_pool(slot)));
    }
    slots
}

/// The indices of the pools' dice, and all that these are added up or chosen from.
fn counters(ops: &[Op], pools: &[Array]) -> FxHashSet<usize> {
    let mut sources: FxHashMap<Slot, Vec<Slot>> = FxHashMap::default();
    let mut waiting = Vec::new();
    for &op in ops {
        if let Op::Load { array, index, .. } = op
            && pools.contains(&array)
        {
            waiting.push(index);
        } else if let Op::Copy { to, from } = op {
            sources.entry(to).or_default().push(from);
        } else if let Op::Select { to, yes, no, .. } = op {
            sources.entry(to).or_default().extend([yes, no]);
        } else if let Op::Math { to, operator, .. } | Op::Checked { to, operator, .. } = op
            && !operator.compares()
        {
            sources.entry(to).or_default().extend(op.operands());
        }
    }
    let mut counters = FxHashSet::default();
    while let Some(slot) = waiting.pop() {
        counters.insert(slot as usize);
        waiting.extend(sources.remove(&slot).into_iter().flatten());
    }
    counters
}
