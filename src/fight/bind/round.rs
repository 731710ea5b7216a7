//! The course of every fight: setup, then whole rounds until it is decided.

use super::Binder;
use super::change::ChangeSchedule;
use super::locals::OWNER;
use super::target::Target;
use crate::dice::{Bounds, Operator};
use crate::fight::build::{LoopSize, Stop, Turns, Value, WriteLoops, Writer, Written, if_reached};
use crate::fight::{Counters, Note, Op};
use crate::rules::{Expr, Owner, Variable, VariableId};
use crate::source::Span;

impl<'a> Binder<'a> {
    pub(super) fn whole_fight(&mut self, changes: &ChangeSchedule) -> Written {
        let program = self.program();
        let round = program.round.as_ref().ok_or(Stop::Unreachable)?;
        match &self.resolved.encounters {
            Some(encounters) => self.encounters_in_a_row(encounters, round, changes)?,
            None => self.single_fight(round, changes)?,
        }
        self.referee(&round.span).record_ending()?;
        if !program.finish.is_empty() {
            self.builder.tell(Note::Finish, &[]);
        }
        self.top_steps(&program.finish, "the steps of `finish`")
    }

    /// `setup`, `round` and the like. `within` names them in a fault.
    pub(super) fn top_steps(&mut self, blocks: &'a [Expr], within: &str) -> Written {
        for block in blocks {
            self.in_context(
                |context| context.within = within.to_owned(),
                |binder| binder.returnable(block),
            )?;
        }
        Ok(())
    }

    pub(super) fn setup(&mut self) -> Written {
        for block in &self.program().setup {
            self.returnable(block)?;
        }
        Ok(())
    }

    fn single_fight(&mut self, round: &'a Expr, changes: &ChangeSchedule) -> Written {
        self.setup()?;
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
        })
    }

    pub(super) fn round_number(&mut self) -> Value {
        let rounds = Bounds::new(0, self.resolved.max_rounds);
        self.builder.read(self.state.round, rounds)
    }

    pub(super) fn one_round(&mut self, steps: &'a Expr, changes: &ChangeSchedule) -> Written {
        let before = self.round_number();
        let number = self.builder.math_with(Operator::Add, &before, 1);
        self.builder.copy(self.state.round, &number);
        self.builder.tell(Note::Round, &[&number]);
        // A stat goes back to its start before a change is made to it. Other variables start from the changed stats.
        self.reset_each(|variable| variable.is_input)?;
        self.make_changes(changes)?;
        self.reset_each(|variable| !variable.is_input)?;
        self.returnable(steps)?;
        self.builder.tally(&Counters::ROUNDS.into(), &Value::ONE);
        self.referee(&steps.span).test_morale()?;
        self.ask_who_wins(&steps.span)
    }

    /// Only a side that still stands is asked.
    fn ask_who_wins(&mut self, span: &Span) -> Written {
        let conditions = &self.program().wins;
        if conditions.is_empty() {
            return Ok(());
        }
        for side in self.resolved.forces.sides.indices() {
            let stands = self.referee(span).has_anyone(side)?;
            self.when(&stands, |binder| {
                let wins = binder.in_context(
                    |context| context.within = "`wins when`".to_owned(),
                    |binder| {
                        binder.with_own_locals(side.index().into(), |binder| {
                            binder.any_holds(conditions)
                        })
                    },
                )?;
                binder.referee(span).when(&wins, |referee| {
                    referee.declare_winner(side);
                    Ok(())
                })
            })?;
        }
        Ok(())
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
        let target = Target::new(variable, &owner);
        self.locals.fix(OWNER, owner);
        let value = match &declared.start {
            Some(start) if !declared.is_input => self.expr(start)?,
            _ => self.starting(&target)?,
        };
        self.forget_drawn(&target);
        self.assign_quietly(&target, value, &declared.span)
    }
}
