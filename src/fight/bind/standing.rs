//! Which figures take part and stand, whose side they are on, and which sides have broken.

use super::bits::{self, Bit, WORD};
use super::ranges::{Place, Ranges};
use crate::dice::{Bounds, Operator};
use crate::fight::build::{Builder, Value};
use crate::fight::resolve::ResolvedScenario;
use crate::fight::value_set::ValueSet;
use crate::fight::{Array, Slot};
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
    /// With encounters, the number of the one that is being played. Between two of them it is their count.
    stage: Option<Slot>,
}

impl<'a> Standing<'a> {
    pub fn new(resolved: &'a ResolvedScenario) -> Self {
        Self {
            resolved,
            words: None,
            broken: None,
            stage: None,
        }
    }

    pub fn has_encounters(self) -> bool {
        self.resolved.encounters.is_some()
    }

    pub fn forces(self) -> &'a Forces {
        &self.resolved.forces
    }

    /// Adds it to the state. The units in `start_out` do not stand as a trial starts.
    pub fn lay_out(&mut self, builder: &mut Builder, start_out: &[UnitId]) {
        let forces = self.forces();
        let mut words = vec![0; forces.figures().div_ceil(WORD)];
        for (at, unit) in forces.units.iter_enumerated() {
            if self.takes_part(at, 0) && !start_out.contains(&at) {
                for figure in unit.figures.clone() {
                    words[figure / WORD] |= 1 << (figure % WORD);
                }
            }
        }
        self.words = Some(builder.array(words));
        self.broken = Some(builder.array(vec![0; forces.sides.len()]));
        if self.resolved.encounters.is_some() {
            self.stage = Some(builder.fresh());
        }
    }

    /// Whether a unit takes part in one encounter only.
    pub fn is_visitor(self, unit: UnitId) -> bool {
        let mut encounters = self.resolved.encounters.iter();
        encounters.any(|encounters| encounters.of_unit[unit].is_some())
    }

    pub fn takes_part(self, unit: UnitId, stage: i64) -> bool {
        let mut encounters = self.resolved.encounters.iter();
        encounters.all(|encounters| encounters.takes_part(unit, stage as usize))
    }

    /// It is always 0 in a single fight.
    pub fn stage(self, builder: &mut Builder) -> Value {
        match (self.stage, &self.resolved.encounters) {
            (Some(stage), Some(encounters)) => {
                builder.read(stage, Bounds::new(0, encounters.count() as i64))
            }
            _ => Value::ZERO,
        }
    }

    pub fn set_stage(self, builder: &mut Builder, stage: &Value) {
        if let Some(slot) = self.stage {
            builder.copy(slot, stage);
        }
    }

    /// Whether a figure takes part at this stage of the trial.
    pub fn is_present(self, builder: &mut Builder, figure: &Value) -> Value {
        let Some(encounters) = &self.resolved.encounters else {
            return Value::TRUE;
        };
        const EVERY_STAGE: i64 = -1;
        let own = builder.map(figure, |figure| {
            let unit = self.forces().unit_of(figure as usize);
            encounters.of_unit[unit].map_or(EVERY_STAGE, |own| own as i64)
        });
        let stage = self.stage(builder);
        let is_own_stage = builder.math(Operator::Equal, &own, &stage);
        let goes_through = builder.math_with(Operator::Equal, &own, EVERY_STAGE);
        builder.math(Operator::Max, &goes_through, &is_own_stage)
    }

    pub fn side_of(self, builder: &mut Builder, figure: &Value) -> Value {
        let forces = self.forces();
        builder.map(figure, |figure| {
            let unit = forces.units.get(forces.unit_of(figure as usize));
            unit.map_or(0, |unit| unit.side.index() as i64)
        })
    }

    pub fn unit_of(self, builder: &mut Builder, figure: &Value) -> Value {
        builder.map(figure, |figure| {
            self.forces().unit_of(figure as usize).index() as i64
        })
    }

    pub fn side_of_unit(self, builder: &mut Builder, unit: &Value) -> Value {
        builder.map(unit, |unit| {
            self.forces().units[unit as usize].side.index() as i64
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

    pub fn set_broken(self, builder: &mut Builder, side: SideId, has_broken: &Value) {
        if let Some(broken) = self.broken {
            builder.store(broken, &side.index().into(), has_broken);
        }
    }
}
