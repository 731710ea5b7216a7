//! The course of every fight: setup, then whole rounds until it is decided.

use super::Binder;
use super::change::Change;
use super::locals::OWNER;
use crate::dice::{Bounds, Operator};
use crate::fight::build::{LoopSize, Stop, Turns, Value, WriteLoops, Writer, Written, if_reached};
use crate::fight::{Counters, Note, Op};
use crate::rules::{Expr, Owner, Variable, VariableId};

impl<'a> Binder<'a> {
    pub(super) fn whole_fight(&mut self, changes: &[Change]) -> Written {
        let round = self.program().round.as_ref().ok_or(Stop::Unreachable)?;
        self.steps(&self.program().setup)?;
        self.block(|binder, over| {
            binder.referee(&round.span).leave_if_decided(over)?;
            if binder.resolved.max_rounds == 1 {
                return binder.one_round(round, changes);
            }
            let at_limit = binder.builder.label();
            if_reached::<()>(binder.forever(&round.span, Turns::Counted, |binder| {
                binder.one_round(round, changes)?;
                binder.referee(&round.span).leave_if_decided(over)?;
                binder.builder.emit(Op::Round { exit: at_limit });
                Ok(())
            }))?;
            binder.builder.emit(Op::Label(at_limit));
            Ok(())
        })?;
        self.referee(&round.span).record_ending()
    }

    pub(super) fn round_number(&mut self) -> Value {
        let rounds = Bounds::new(0, self.resolved.max_rounds);
        self.builder.read(self.state.round, rounds)
    }

    fn one_round(&mut self, steps: &'a Expr, changes: &[Change]) -> Written {
        let before = self.round_number();
        let number = self.builder.math_with(Operator::Add, &before, 1);
        self.builder.copy(self.state.round, &number);
        self.builder.tell(Note::Round, &[&number]);
        // A stat goes back to its start before a change is made to it. Other variables start from the changed stats.
        self.reset_each(|variable| variable.is_input)?;
        self.make_changes(changes)?;
        self.reset_each(|variable| !variable.is_input)?;
        self.expr(steps)?;
        self.builder.tally(&Counters::ROUNDS.into(), &Value::ONE);
        self.referee(&steps.span).test_morale()
    }

    fn reset_each(&mut self, is_wanted: impl Fn(&Variable) -> bool) -> Written {
        for (variable, declared) in self.program().variables.iter_enumerated() {
            if !(declared.resets && is_wanted(declared)) {
                continue;
            }
            if declared.owner == Owner::Figure {
                let everyone = 0..self.resolved.forces.figures();
                let size = LoopSize::new(5, &declared.span);
                self.each_figure(everyone, size, &mut |binder, figure| {
                    binder.reset(variable, figure)
                })?;
            } else {
                for holder in 0..self.resolved.holders(declared.owner) {
                    self.reset(variable, holder.into())?;
                }
            }
        }
        Ok(())
    }

    fn reset(&mut self, variable: VariableId, owner: Value) -> Written {
        let declared = &self.program().variables[variable];
        self.locals.fix(OWNER, owner.clone());
        let value = match &declared.start {
            Some(start) if !declared.is_input => self.expr(start)?,
            _ => self.starting(variable, &owner)?,
        };
        self.assign_quietly(variable, &owner, value, &declared.span)
    }
}
