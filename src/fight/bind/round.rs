//! The course of every fight: setup, whole rounds, and how it ended.

use super::start::Change;
use super::{Binder, Counters, Note, Op, Value};
use crate::dice::{Bounds, Operator};
use crate::rules::{Expr, NOBODY, Owner, Variable};
use crate::source::Span;

impl<'a> Binder<'a> {
    pub(super) fn whole_fight(&mut self, changes: &[Change]) -> Option<()> {
        let round = self.program.round.as_ref()?;
        self.program
            .setup
            .iter()
            .try_for_each(|step| self.expr(step).map(drop))?;
        self.leavable(|binder, over| {
            binder.go_on_unless_decided(over, &round.span)?;
            if binder.resolved.max_rounds == 1 {
                return binder.one_round(round, changes);
            }
            let limit = binder.label();
            binder.forever(&round.span, |binder| {
                binder.one_round(round, changes)?;
                binder.go_on_unless_decided(over, &round.span)?;
                binder.emit(Op::Round { exit: limit });
                Some(Value::NOTHING)
            });
            binder.emit(Op::Label(limit));
            Some(Value::NOTHING)
        })?;
        self.conclude(&round.span)
    }

    pub(super) fn round_number(&mut self) -> Value {
        self.read(
            self.state.round,
            Bounds::new(0, self.resolved.max_rounds).into(),
        )
    }

    fn one_round(&mut self, steps: &'a Expr, changes: &[Change]) -> Option<Value> {
        let before = self.round_number();
        let number = self.math_with(Operator::Add, &before, 1);
        self.copy(self.state.round, &number);
        self.tell(Note::Round, &[&number]);
        // A stat goes back to its start before a change is made to it. Other variables start from the changed stats.
        self.reset(|variable| variable.is_input)?;
        self.make_changes(changes)?;
        self.reset(|variable| !variable.is_input)?;
        self.expr(steps)?;
        self.tally(Counters::ROUNDS.into(), Value::Constant(1));
        (0..self.forces.sides.len()).try_fold(Value::NOTHING, |_, side| {
            self.test_morale(side, &steps.span)
        })
    }

    fn reset(&mut self, is_wanted: impl Fn(&Variable) -> bool) -> Option<()> {
        for (at, variable) in self
            .program
            .variables
            .iter()
            .enumerate()
            .filter(|(_, it)| it.resets && is_wanted(it))
        {
            let mut reset = |binder: &mut Self, owner: Value| {
                binder.locals[0] = owner.clone();
                let start = variable.start.as_ref().filter(|_| !variable.is_input);
                let value = if let Some(start) = start {
                    binder.expr(start)
                } else {
                    binder.starting(at, &owner)
                }?;
                binder.assign_quietly(at, &owner, value, &variable.span)
            };
            match variable.owner {
                Owner::Figure => _ = self.each_figure(None, (5, &variable.span), &mut reset)?,
                owner => (0..self.resolved.holders(owner))
                    .try_for_each(|holder| reset(self, holder.into()).map(drop))?,
            }
        }
        Some(())
    }

    fn make_changes(&mut self, changes: &[Change]) -> Option<()> {
        let Some(after_last) = changes.last().map(|change| change.round + 1) else {
            return Some(());
        };
        let before = self.read(self.state.stage, Bounds::new(0, after_last).into());
        let stage = self.math_with(Operator::Add, &before, 1);
        let stage = self.math_with(Operator::Min, &stage, after_last);
        self.copy(self.state.stage, &stage);
        for change in changes {
            let is_due = self.math_with(Operator::Equal, &stage, change.round);
            self.when(&is_due, |binder| {
                change.values.iter().try_fold(
                    Value::NOTHING,
                    |_, &((variable, holder), value, span)| {
                        let mut assign = |binder: &mut Self, owner: Value| {
                            binder.assign(variable, &owner, Value::Constant(value), span)
                        };
                        match binder.program.variables[variable].owner {
                            Owner::Figure => {
                                binder.each_figure(Some(holder), (20, span), &mut assign)
                            }
                            _ => assign(binder, holder.into()),
                        }
                    },
                )
            })?;
        }
        Some(())
    }

    /// A side that breaks has its losses counted at once, because all its figures then leave.
    fn test_morale(&mut self, side: usize, span: &Span) -> Option<Value> {
        let can_lose_any = self
            .forces
            .units_on(side)
            .any(|(unit, _)| self.can_fall(unit));
        let (Some(threshold), Some(fled), true) =
            (self.resolved.breaks_at[side], self.state.fled, can_lose_any)
        else {
            return Some(Value::NOTHING);
        };
        let members = self.standing_on(side);
        let (standing, has_fled) = (
            self.count(&members, &members.whole(), span)?,
            self.has_fled(&side.into()),
        );
        let is_beaten = self.math_with(
            Operator::AtMost,
            &standing,
            members.candidates.len() as i64 - threshold,
        );
        let breaks = self.math(Operator::Greater, &is_beaten, &has_fled);
        self.when(&breaks, |binder| {
            binder.tell(Note::Break(side), &[]);
            binder.count_losses(side, span)?;
            binder.store(fled, &side.into(), &Value::Constant(1));
            binder
                .forces
                .units_on(side)
                .try_fold(Value::NOTHING, |_, (unit, _)| {
                    binder.each_figure(Some(unit), (10, span), &mut |binder, figure| {
                        binder.set_standing(&figure, &Value::Constant(0));
                        Some(Value::NOTHING)
                    })
                })
        })
    }

    fn count_losses(&mut self, side: usize, span: &Span) -> Option<Value> {
        let members = self.standing_on(side);
        for (at, unit) in self.forces.units_on(side) {
            if self.can_fall(at) {
                let standing = self.count(&members, &unit.figures, span)?;
                let out = self.math(Operator::Subtract, &unit.figures.len().into(), &standing);
                self.tally(self.counters.out(at).into(), out);
            }
        }
        Some(Value::NOTHING)
    }

    /// For each side whether any of it stands, and how many sides do.
    fn sides_standing(&mut self, span: &Span) -> Option<(Vec<Value>, Value)> {
        let (mut flags, mut count) = (Vec::new(), Value::Constant(0));
        for side in 0..self.forces.sides.len() {
            let members = self.standing_on(side);
            let flag = match &members.words {
                super::group::Words::One(bits) => self.math_with(Operator::Differs, bits, 0),
                _ => self
                    .first(&members, span)
                    .map(|first| self.math_with(Operator::Differs, &first, NOBODY))?,
            };
            count = self.math(Operator::Add, &count, &flag);
            flags.push(flag);
        }
        Some((flags, count))
    }

    fn go_on_unless_decided(&mut self, over: usize, span: &Span) -> Option<Value> {
        let (_, sides) = self.sides_standing(span)?;
        let is_contested = self.math_with(Operator::Greater, &sides, 1);
        self.jump_unless(&is_contested, over)
    }

    fn conclude(&mut self, span: &Span) -> Option<()> {
        let (flags, count) = self.sides_standing(span)?;
        let (mut ending, mut at_limit) = (Value::from(flags.len()), Value::from(flags.len() + 1));
        for (side, stands) in flags.iter().enumerate() {
            ending = self.select(stands, &side.into(), &ending);
        }
        if let Some(holder) = self.resolved.holder {
            at_limit = self.select(&flags[holder], &holder.into(), &at_limit);
        }
        let is_contested = self.math_with(Operator::Greater, &count, 1);
        let ending = self.select(&is_contested, &at_limit, &ending);
        self.tally(Counters::ENDING.into(), ending);
        for side in 0..flags.len() {
            let fled = self.has_fled(&side.into());
            self.choose(
                &fled,
                |_| Some(Value::NOTHING),
                |binder| binder.count_losses(side, span),
            )?;
        }
        Some(())
    }
}
