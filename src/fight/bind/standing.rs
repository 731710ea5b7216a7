//! Which figures stand, whose side they are on, and which sides have broken.

use super::bits::{self, Bit, WORD};
use super::ranges::{Place, Ranges};
use crate::dice::{Bounds, Operator};
use crate::fight::Array;
use crate::fight::build::{Builder, Value};
use crate::fight::resolve::ResolvedScenario;
use crate::fight::value_set::ValueSet;
use crate::outcome::{Forces, SideId, UnitId};
use crate::rules::Owner;

/// Until the state is laid out, nobody stands and no side has broken.
#[derive(Clone, Copy)]
pub struct Standing<'a> {
    resolved: &'a ResolvedScenario,
    /// A bit for each figure.
    words: Option<Array>,
    /// A flag for each side.
    broken: Option<Array>,
}

impl<'a> Standing<'a> {
    pub fn new(resolved: &'a ResolvedScenario) -> Self {
        Self {
            resolved,
            words: None,
            broken: None,
        }
    }

    pub fn forces(self) -> &'a Forces {
        &self.resolved.forces
    }

    /// Adds it to the state. The units in `start_out` do not stand as a trial starts.
    pub fn lay_out(&mut self, builder: &mut Builder, start_out: &[UnitId]) {
        let forces = self.forces();
        let mut words = vec![0; forces.figures().div_ceil(WORD)];
        for (at, unit) in forces.units.iter_enumerated() {
            if !start_out.contains(&at) {
                for figure in unit.figures.clone() {
                    words[figure / WORD] |= 1 << (figure % WORD);
                }
            }
        }
        self.words = Some(builder.array(words));
        self.broken = Some(builder.array(vec![0; forces.sides.len()]));
    }

    pub fn side_of(self, builder: &mut Builder, figure: &Value) -> Value {
        let forces = self.forces();
        builder.map(figure, |figure| {
            let unit = forces.units.get(forces.unit_of(figure as usize));
            unit.map_or(0, |unit| unit.side.index() as i64)
        })
    }

    pub fn word(self, builder: &mut Builder, at: &Value) -> Value {
        let Some(words) = self.words else {
            return Value::ZERO;
        };
        let most = bits::mask(0..self.forces().figures().min(WORD), 0);
        builder.load(words, at, Bounds::new(0, most))
    }

    pub fn stands(self, builder: &mut Builder, ranges: &mut Ranges, figure: &Value) -> Value {
        if builder.style.folds && figure.bounds().low >= 0 {
            let units = self.units_of(builder, figure.known());
            if !units.into_iter().any(|unit| ranges.can_fall(unit)) {
                return Value::TRUE;
            }
        }
        let bit = Bit::of(builder, figure);
        let word = self.word(builder, &bit.word);
        let own = builder.math(Operator::And, &word, &bit.mask);
        builder.math_with(Operator::Differs, &own, 0)
    }

    pub fn set(self, builder: &mut Builder, ranges: &mut Ranges, figure: &Value, stands: &Value) {
        let units = self.units_of(builder, figure.known());
        for unit in &units {
            ranges.add(Place::Standing(*unit), stands.known(), None);
        }
        let Some(words) = self.words else {
            return;
        };
        if !units.iter().any(|unit| ranges.can_fall(*unit)) {
            return;
        }
        let bit = Bit::of(builder, figure);
        let word = self.word(builder, &bit.word);
        let mask = builder.hold(bit.mask);
        let with = builder.math(Operator::Or, &word, &mask);
        let gone = builder.select(stands, &Value::ZERO, &mask);
        let new = builder.math(Operator::Xor, &with, &gone);
        builder.store(words, &bit.word, &new);
    }

    fn units_of(self, builder: &mut Builder, figures: ValueSet) -> Vec<UnitId> {
        let units = self.resolved.holders_of(Owner::Figure, figures);
        builder.budget.count(4 * units.len() as u64);
        units.into_iter().map(UnitId::new).collect()
    }

    pub fn has_broken(self, builder: &mut Builder, side: &Value) -> Value {
        let can_break = |side: i64| self.resolved.breaks_at[side as usize].is_some();
        match self.broken {
            Some(broken) if side.known().values().any(can_break) => {
                builder.load(broken, side, Bounds::FLAG)
            }
            _ => Value::FALSE,
        }
    }

    pub fn set_broken(self, builder: &mut Builder, side: SideId) {
        if let Some(broken) = self.broken {
            builder.store(broken, &side.index().into(), &Value::TRUE);
        }
    }
}
