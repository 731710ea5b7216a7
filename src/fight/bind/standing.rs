//! Which figures stand, and whose side they are on.

use super::group::{Description, Members, WORD, mask};
use super::{Binder, Note, Place, Value, ValueSet};
use crate::dice::{Bounds, Operator};
use crate::rules::{Expr, Owner};

impl<'a> Binder<'a> {
    pub(super) fn side_of(&mut self, figure: &Value) -> Value {
        self.map(figure, |binder, figure| {
            binder
                .forces
                .units
                .get(binder.forces.unit_of(figure as usize))
                .map_or(0, |unit| unit.side as i64)
        })
    }

    /// The words that say who stands as a trial starts.
    pub(super) fn standing_at_start(&mut self) -> Option<Vec<i64>> {
        let mut words = vec![0; self.forces.figures().div_ceil(WORD)];
        for (at, unit) in self.forces.units.iter().enumerate() {
            let stands = 1 - self.settle(unit.figures.start, |binder| {
                binder.is_out(&binder.program.out)
            })?;
            self.learned
                .ranges
                .add(Place::Standing(at), ValueSet::only(stands), None);
            self.findings.start_out.extend((stands == 0).then_some(at));
            unit.figures
                .clone()
                .for_each(|figure| words[figure / WORD] |= stands << (figure % WORD));
        }
        Some(words)
    }

    pub(super) fn can_fall(&mut self, unit: usize) -> bool {
        self.learned.ranges.get(Place::Standing(unit)).contains(0)
    }

    pub(super) fn standing_word(&mut self, at: &Value) -> Value {
        let most = mask(0..self.forces.figures().min(WORD), 0);
        self.state.standing.map_or(Value::NOTHING, |array| {
            self.load(array, at, Bounds::new(0, most).into())
        })
    }

    pub(super) fn standing_on(&mut self, side: usize) -> Members {
        self.describe(Description {
            standing: true,
            side: Some((side.into(), true)),
            without: None,
        })
    }

    pub(super) fn stands(&mut self, figure: &Value) -> Value {
        if self.style.folds
            && figure.bounds().low >= 0
            && self
                .holders(Owner::Figure, figure.known())
                .into_iter()
                .all(|unit| !self.can_fall(unit))
        {
            return Value::Constant(1);
        }
        let (at, bit) = self.bit(figure);
        let word = self.standing_word(&at);
        let own = self.math(Operator::And, &word, &bit);
        self.math_with(Operator::Differs, &own, 0)
    }

    /// Whether any of the conditions holds for the figure in local 0.
    fn is_out(&mut self, conditions: &'a [Expr]) -> Option<Value> {
        let Some((first, rest)) = conditions.split_first() else {
            return Some(Value::Constant(0));
        };
        let holds = self.expr(first)?;
        self.choose(
            &holds,
            |_| Some(Value::Constant(1)),
            |binder| binder.is_out(rest),
        )
    }

    /// Looks again at whether a figure is out.
    pub(super) fn judge(&mut self, figure: &Value) -> Option<Value> {
        let outer = (self.locals.clone(), self.homes.clone(), self.facts.clone());
        self.locals[0] = figure.clone();
        let out = self.is_out(&self.program.out);
        // A rule that `out` calls may also be the one that made the assignment.
        (self.locals, self.homes, self.facts) = outer;
        let mut out = out?;
        if self.forces.sides.len() > 2 && self.resolved.breaks_at.iter().any(Option::is_some) {
            let side = self.side_of(figure);
            let fled = self.has_fled(&side);
            out = self.math(Operator::Or, &out, &fled);
        }
        let stands = self.math_with(Operator::Equal, &out, 0);
        if self.is_telling() {
            let stood = self.stands(figure);
            self.tell(Note::Standing, &[figure, &stood, &stands]);
        }
        self.set_standing(figure, &stands);
        Some(Value::NOTHING)
    }

    pub(super) fn set_standing(&mut self, figure: &Value, stands: &Value) {
        let units = self.holders(Owner::Figure, figure.known());
        units.iter().for_each(|unit| {
            self.learned
                .ranges
                .add(Place::Standing(*unit), stands.known(), None)
        });
        let Some(array) = self
            .state
            .standing
            .filter(|_| units.iter().any(|unit| self.can_fall(*unit)))
        else {
            return;
        };
        let (at, bit) = self.bit(figure);
        let (word, bit) = (self.standing_word(&at), self.hold(bit));
        let (with, gone) = (
            self.math(Operator::Or, &word, &bit),
            self.select(stands, &Value::Constant(0), &bit),
        );
        let new = self.math(Operator::Xor, &with, &gone);
        self.store(array, &at, &new);
    }

    pub(super) fn has_fled(&mut self, side: &Value) -> Value {
        let can_break = side
            .known()
            .values()
            .any(|side| self.resolved.breaks_at[side as usize].is_some());
        self.state
            .fled
            .filter(|_| can_break)
            .map_or(Value::Constant(0), |array| {
                self.load(array, side, Bounds::FLAG.into())
            })
    }
}
