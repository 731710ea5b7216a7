//! Reading and assigning locals, stats, settings and other variables, and judging `out` after an assignment.

use super::Binder;
use super::locals::OWNER;
use super::ranges::{Place, Widening, every_value};
use super::target::{Address, Target};
use crate::dice::{Bounds, Operator};
use crate::fight::Note;
use crate::fight::build::{LoopSize, Stop, Value, Writer, Written};
use crate::fight::fault::Cause;
use crate::fight::value_set::ValueSet;
use crate::rules::{Expr, Owner, Type, VariableId};
use crate::source::Span;

impl<'a> Binder<'a> {
    pub(super) fn name(&mut self, local: usize, value: Value) {
        self.locals.name(&mut self.builder, local, value);
    }

    pub(super) fn define_local(&mut self, local: usize, expr: &'a Expr) -> Written {
        let value = self.expr(expr)?;
        if self.program().reassigned[local] {
            self.locals.declare(&mut self.builder, local);
            self.set_local(local, &value, expr.ty);
        } else {
            self.name(local, value);
        }
        Ok(())
    }

    pub(super) fn set_local(&mut self, local: usize, value: &Value, ty: Type) {
        let widening = Widening::new(ty, self.every_value(ty, Bounds::ANY));
        self.locals
            .assign(&mut self.builder, &mut self.ranges, local, value, widening);
    }

    pub(super) fn local(&mut self, local: usize, ty: Type) -> Value {
        if !self.program().reassigned[local] {
            return self.locals.fixed(local);
        }
        let is_literal = !self.builder.style.folds && !self.builder.context.is_evaluating;
        let known = if is_literal {
            self.every_value(ty, Bounds::ANY).into()
        } else if let Some(known) = self.builder.facts.0.get(&local) {
            *known
        } else {
            self.ranges.get(Place::Local(local))
        };
        self.builder.read(self.locals.slot(local), known)
    }

    /// Steps for an owner, which leave all locals as they were. They may call the very rule that is being written.
    pub(super) fn with_own_locals<T>(
        &mut self,
        owner: Value,
        steps: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let locals = self.locals.clone();
        let facts = self.builder.facts.clone();
        self.locals.fix(OWNER, owner);
        let result = steps(self);
        self.locals = locals;
        self.builder.facts = facts;
        result
    }

    pub(super) fn every_value(&self, ty: Type, numbers: Bounds) -> Bounds {
        every_value(self.resolved, &self.interned, ty, numbers)
    }

    pub(super) fn variable(&mut self, variable: VariableId, owner: &Value) -> Written<Value> {
        self.read(&Target::new(variable, owner))
    }

    pub(super) fn read(&mut self, target: &Target) -> Written<Value> {
        if let Some((assigned, value)) = self.scope.just_assigned.clone()
            && Some(assigned) == target.only()
        {
            self.holdings_read(target);
            return Ok(value);
        }
        let is_kept = matches!(self.state.variables.get(target.first), Some(Some(_)));
        if !is_kept || self.builder.context.is_evaluating {
            return self.starting(target);
        }
        let Some(known) = self.values_in_play(target) else {
            return self.starting(target);
        };
        let Address { array, index } = self.address(target).ok_or(Stop::Unreachable)?;
        Ok(self.builder.load(array, &index, known))
    }

    /// All that a target may hold. `None` if it is known to keep what it started with.
    fn values_in_play(&mut self, target: &Target) -> Option<ValueSet> {
        let holdings = self.holdings_read(target);
        if !self.builder.style.folds {
            let declared = &self.program().variables[target.first];
            return Some(self.every_value(declared.ty, declared.bounds).into());
        }
        let ranges: Vec<ValueSet> = (holdings.into_iter())
            .map(|holding| self.ranges.get(Place::Variable(holding)))
            .collect();
        if ranges.iter().all(|range| range.bounds.constant().is_some()) {
            return None;
        }
        ranges.into_iter().reduce(ValueSet::join)
    }

    /// An assignment that the rules or a `[[change]]` make, which a trace tells of.
    pub(super) fn assign(&mut self, target: &Target, value: Value, span: &Span) -> Written {
        if self.builder.is_telling() {
            let old = self.read(target)?;
            let shown = [&target.owner, &old, &value, &target.place];
            self.builder.tell(Note::Set(target.first), &shown);
        }
        self.assign_quietly(target, value, span)
    }

    pub(super) fn assign_quietly(&mut self, target: &Target, value: Value, span: &Span) -> Written {
        let declared = &self.program().variables[target.first];
        let bounds = match declared.ty {
            Type::Number => declared.bounds,
            _ => Bounds::ANY,
        };
        let name = match target.only() {
            Some(_) => &declared.name,
            None => &declared.family.name,
        };
        let out_of_range = || Cause::Range(format!("`{name}`"), bounds);
        let value = self.builder.within(value, bounds, span, out_of_range)?;
        let value = self.builder.hold(value);
        let widening = Widening::new(declared.ty, self.every_value(declared.ty, bounds));
        for holding in self.holdings(target) {
            self.ranges
                .add(Place::Variable(holding), value.known(), Some(widening));
        }
        if let Some((deck, card)) = self.card_counted_by(target) {
            self.set_copies(&deck, &card, &value, span)?;
        } else if let Some(Address { array, index }) = self.address(target) {
            self.builder.store(array, &index, &value);
        }
        let variables: Vec<VariableId> = target.variables().collect();
        let just_assigned = target.only().filter(|_| declared.owner == Owner::Figure);
        self.in_scope(
            |scope| scope.just_assigned = just_assigned.zip(Some(value)),
            |binder| binder.after_change(&variables, &target.owner, span),
        )
    }

    /// Looks again at all that rests on some variables of one family, since one of them may have changed.
    pub(super) fn after_change(
        &mut self,
        variables: &[VariableId],
        owner: &Value,
        span: &Span,
    ) -> Written {
        let figure =
            Some(owner).filter(|_| self.program().variables[variables[0]].owner == Owner::Figure);
        for cache in self.state.leaders.values() {
            cache.note_change(&mut self.builder, variables, figure);
        }
        if !variables.iter().any(|it| self.state.decides_out[*it]) {
            return Ok(());
        }
        if let Some(figure) = figure {
            return self.judge(figure);
        }
        let everyone = 0..self.resolved.forces.figures();
        self.each_figure(everyone, LoopSize::new(50, span), &mut |binder, figure| {
            binder.judge(&figure)
        })
    }

    /// Whether any of the conditions holds for the figure in the local [`OWNER`].
    pub(super) fn any_holds(&mut self, conditions: &'a [Expr]) -> Written<Value> {
        let Some((first, rest)) = conditions.split_first() else {
            return Ok(Value::FALSE);
        };
        let holds = self.expr(first)?;
        self.choose(&holds, |_| Ok(Value::TRUE), |binder| binder.any_holds(rest))
    }

    /// Looks again at whether a figure is out.
    pub(super) fn judge(&mut self, figure: &Value) -> Written {
        let conditions = &self.program().out;
        let mut out =
            self.with_own_locals(figure.clone(), |binder| binder.any_holds(conditions))?;
        let standing = self.state.standing;
        let builder = &mut self.builder;
        // With two sides the fight ends as one breaks. With more it goes on, and those who left must not come back.
        if self.resolved.forces.sides.len() > 2
            && self.resolved.breaks_at.iter().any(Option::is_some)
        {
            let side = standing.side_of(builder, figure);
            let has_left = standing.has_broken(builder, &side);
            out = builder.math(Operator::Or, &out, &has_left);
        }
        let is_fit = builder.math_with(Operator::Equal, &out, 0);
        let is_present = standing.is_present(builder, figure);
        let stands = builder.math(Operator::And, &is_fit, &is_present);
        if builder.is_telling() && !self.scope.is_joining {
            let stood = standing.stands(builder, &mut self.ranges, figure);
            builder.tell(Note::Standing, &[figure, &stood, &stands]);
        }
        standing.set(builder, &mut self.ranges, figure, &stands);
        Ok(())
    }
}
