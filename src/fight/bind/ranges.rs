//! All that each variable has been seen to hold, over the passes so far.

use rustc_hash::FxHashMap;

use super::deck_state::deck_numbers;
use crate::dice::Bounds;
use crate::fight::Interned;
use crate::fight::resolve::{Holding, ResolvedScenario};
use crate::fight::value_set::ValueSet;
use crate::outcome::UnitId;
use crate::rules::{NOBODY, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Variable(Holding),
    Local(usize),
    /// Whether the figures of this unit stand.
    Standing(UnitId),
    /// Whether the rules ever use the cards that were drawn from this deck.
    AsksForDrawn(usize),
    /// Whether the pick whose member is this local is ever made from more than a word of figures.
    PicksFromMany(usize),
}

#[derive(Default)]
pub struct Ranges {
    seen: FxHashMap<Place, Seen>,
    /// Whether this pass relied on a range that then grew.
    is_stale: bool,
}

struct Seen {
    known: ValueSet,
    is_relied_on: bool,
    has_grown: bool,
    /// The earlier passes in which it grew.
    growths: u32,
}

/// How far a range that keeps growing is widened at once, so that the passes end.
#[derive(Clone, Copy)]
pub struct Widening {
    to: Bounds,
    after_passes: u32,
}

impl Widening {
    /// `every_value` is all that its type and its declared range allow.
    pub fn new(ty: Type, every_value: Bounds) -> Self {
        Self {
            to: every_value,
            after_passes: if ty == Type::Number { 2 } else { 12 },
        }
    }

    /// Each end that has moved goes all the way. A number that has never been negative stops at 0.
    fn apply(self, old: Bounds, new: Bounds) -> Bounds {
        let floor = if new.low >= 0 {
            self.to.low.max(0)
        } else {
            self.to.low
        };
        let low = if new.low < old.low { floor } else { old.low };
        let high = if new.high > old.high {
            self.to.high
        } else {
            old.high
        };
        Bounds::new(low, high).join(new)
    }
}

impl Ranges {
    pub fn get(&mut self, place: Place) -> ValueSet {
        let Some(seen) = self.seen.get_mut(&place) else {
            return ValueSet::only(0);
        };
        seen.is_relied_on = true;
        seen.known
    }

    /// Whether a figure of this unit can be out.
    pub fn can_fall(&mut self, unit: UnitId) -> bool {
        self.get(Place::Standing(unit)).contains(0)
    }

    pub fn add(&mut self, place: Place, known: ValueSet, widening: Option<Widening>) {
        let seen = self.seen.entry(place).or_insert(Seen {
            known,
            is_relied_on: false,
            has_grown: false,
            growths: 0,
        });
        let joined = seen.known.join(known);
        if joined == seen.known {
            return;
        }
        seen.known = match widening.filter(|widening| seen.growths >= widening.after_passes) {
            Some(widening) => widening.apply(seen.known.bounds, joined.bounds).into(),
            None => joined,
        };
        seen.has_grown |= seen.is_relied_on;
        self.is_stale |= seen.is_relied_on;
    }

    /// Whether another pass is needed.
    pub fn end_pass(&mut self) -> bool {
        for seen in self.seen.values_mut() {
            seen.growths += u32::from(std::mem::take(&mut seen.has_grown));
            seen.is_relied_on = false;
        }
        std::mem::take(&mut self.is_stale)
    }
}

/// Every value of a type. `numbers` are those that a number may be.
pub fn every_value(
    resolved: &ResolvedScenario,
    interned: &Interned,
    ty: Type,
    numbers: Bounds,
) -> Bounds {
    let program = &resolved.rules.program;
    let below = |count: usize| Bounds::new(0, count.max(1) as i64 - 1);
    match ty {
        Type::Flag => Bounds::FLAG,
        Type::Choice(choice) => below(program.choices[choice].size()),
        Type::Figure => Bounds::new(NOBODY, resolved.forces.figures() as i64 - 1),
        Type::Unit => Bounds::new(NOBODY, resolved.forces.units.len() as i64 - 1),
        Type::Side => Bounds::new(NOBODY, resolved.forces.sides.len() as i64 - 1),
        Type::Deck(_) => below(
            deck_numbers(resolved)
                .last()
                .map_or(0, |run| run.high as usize + 1),
        ),
        Type::Dice => below(interned.dice().len()),
        Type::Needed(_) | Type::Compound(_) => below(interned.lists()),
        Type::List(list) => {
            let row = Type::Row(program.lists[list].table);
            every_value(resolved, interned, row, numbers)
        }
        Type::Row(table) => {
            let table = &program.tables[table];
            below(table.cells.len() / table.kinds.len())
        }
        Type::Number | Type::Pool | Type::Nothing | Type::Never => numbers,
    }
}
