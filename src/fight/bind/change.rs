//! What each `[[change]]` does to the variables, and making it when its round comes.

use indexmap::IndexMap;

use super::Binder;
use super::start::Starts;
use crate::dice::{Bounds, Operator};
use crate::fight::build::{LoopSize, Value, Writer, Written};
use crate::fight::given::Given;
use crate::fight::resolve::Holding;
use crate::rules::{Owner, VariableId};
use crate::source::Span;

/// The new values that hold from a round on.
pub struct Change<'a> {
    round: i64,
    values: Vec<NewValue<'a>>,
}

/// An assignment that a trace tells of, or one that it does not.
type Assign<'a> = fn(&mut Binder<'a>, VariableId, &Value, Value, &Span) -> Written;

struct NewValue<'a> {
    holding: Holding,
    value: i64,
    span: &'a Span,
}

impl<'a> Binder<'a> {
    /// `current` is what each variable starts at.
    pub(super) fn plan_changes(
        &mut self,
        mut current: IndexMap<Holding, i64>,
    ) -> Written<Vec<Change<'a>>> {
        let mut changes = Vec::new();
        let mut given = self.starts.given.clone();
        for (&round, made) in &self.resolved.changes {
            given.extend(made.iter().map(|(holding, given)| (*holding, given)));
            let as_changed = Starts::new(self.resolved, given.clone());
            let at_first = std::mem::replace(&mut self.starts, as_changed);
            let values = self.new_values(made, &mut current)?;
            let as_changed = std::mem::replace(&mut self.starts, at_first);
            let mut cells_read = as_changed.cells_read;
            cells_read.retain(|counter| !self.starts.cells_read.contains(counter));
            self.starts.cells_read.extend(cells_read);
            changes.push(Change { round, values });
        }
        Ok(changes)
    }

    /// A default that rests on a changed stat changes with it, unless it keeps what the rules assign to it.
    fn new_values(
        &mut self,
        made: &'a IndexMap<Holding, Given>,
        current: &mut IndexMap<Holding, i64>,
    ) -> Written<Vec<NewValue<'a>>> {
        let mut values = Vec::new();
        for (&holding, current) in current {
            let value = self.start(holding)?;
            let old = std::mem::replace(current, value);
            let variable = &self.program().variables[holding.variable];
            let keeps_assignments = variable.is_assigned && !variable.resets;
            let follows = old != value && variable.is_input && !keeps_assignments;
            let span = match made.get(&holding) {
                Some(given) => &given.span,
                None if follows => &variable.span,
                None => continue,
            };
            values.push(NewValue {
                holding,
                value,
                span,
            });
        }
        Ok(values)
    }

    pub(super) fn make_changes(&mut self, changes: &[Change]) -> Written {
        let Some(last) = changes.last() else {
            return Ok(());
        };
        let after_last = last.round + 1;
        let builder = &mut self.builder;
        let before = builder.read(self.state.stage, Bounds::new(0, after_last));
        let stage = builder.math_with(Operator::Add, &before, 1);
        let stage = builder.math_with(Operator::Min, &stage, after_last);
        builder.copy(self.state.stage, &stage);
        for change in changes {
            let is_due = self
                .builder
                .math_with(Operator::Equal, &stage, change.round);
            self.when(&is_due, |binder| {
                for new in &change.values {
                    binder.make_change(new, Self::assign)?;
                }
                Ok(())
            })?;
            self.repeat_change(change, &stage)?;
        }
        Ok(())
    }

    /// A stat that goes back to its start each round has to be changed again in each later one.
    fn repeat_change(&mut self, change: &Change, stage: &Value) -> Written {
        let variables = &self.program().variables;
        for new in &change.values {
            if variables[new.holding.variable].resets {
                let is_past = self
                    .builder
                    .math_with(Operator::Greater, stage, change.round);
                self.when(&is_past, |binder| {
                    binder.make_change(new, Self::assign_quietly)
                })?;
            }
        }
        Ok(())
    }

    fn make_change(&mut self, new: &NewValue, assign: Assign<'a>) -> Written {
        let Holding { variable, holder } = new.holding;
        let mut assign = |binder: &mut Self, owner: Value| {
            assign(
                binder,
                variable,
                &owner,
                Value::Constant(new.value),
                new.span,
            )
        };
        match self.program().variables[variable].owner {
            Owner::Figure => {
                let figures = self.resolved.forces.units[holder].figures.clone();
                self.each_figure(figures, LoopSize::new(20, new.span), &mut assign)
            }
            Owner::Side | Owner::Fight => assign(self, holder.into()),
        }
    }
}
