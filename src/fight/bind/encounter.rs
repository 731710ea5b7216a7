//! The course of a trial with encounters: one loop plays the rounds of them all.

use super::Binder;
use super::change::ChangeSchedule;
use super::referee::{NO_VERDICT, Units};
use crate::dice::{Bounds, Operator};
use crate::fight::build::{
    Exit, LoopSize, Scratch, Turns, Value, WriteLoops, Writer, Written, if_reached,
};
use crate::fight::encounters::Encounters;
use crate::fight::{EncounterCounters, Note, Op};
use crate::rules::{Expr, VariableId};
use crate::source::Span;

/// With this much from each figure, no sum of what is left can overflow.
const MOST_LEFT: i64 = 1_000_000_000;

#[derive(Clone, Copy)]
struct Course<'c> {
    encounters: &'c Encounters,
    changes: &'c ChangeSchedule<'c>,
    span: &'c Span,
    /// Whether the encounter has not had its `setup` yet.
    is_new: Scratch,
    /// Where the trial ends.
    over: Exit,
}

impl<'a> Binder<'a> {
    pub(super) fn encounters_in_a_row(
        &mut self,
        encounters: &Encounters,
        round: &'a Expr,
        changes: &ChangeSchedule,
    ) -> Written {
        self.block(|binder, over| {
            let course = Course {
                encounters,
                changes,
                span: &round.span,
                is_new: binder.builder.scratch(&Value::TRUE, Bounds::FLAG),
                over,
            };
            let has_played = binder.builder.scratch(&Value::FALSE, Bounds::FLAG);
            let at_limit = binder.builder.label();
            if_reached::<()>(binder.forever(course.span, Turns::Counted, |binder| {
                binder.get_to_next_round(course)?;
                let is_later = binder.builder.get(has_played);
                binder.when(&is_later, |binder| {
                    binder.builder.emit(Op::Round { exit: at_limit });
                    Ok(())
                })?;
                binder.builder.put(has_played, &Value::TRUE);
                binder.one_round(round, changes)?;
                binder.count_for_encounter(EncounterCounters::ROUNDS, &Value::ONE);
                Ok(())
            }))?;
            binder.builder.emit(Op::Label(at_limit));
            Ok(())
        })
    }

    /// Ends encounters and begins new ones, until one has a round to play or the trial is over.
    fn get_to_next_round(&mut self, course: Course) -> Written {
        self.block(|binder, play| {
            binder.forever(course.span, Turns::Counted, |binder| {
                let is_new = binder.builder.get(course.is_new);
                binder.when(&is_new, |binder| {
                    let stage = binder.state.standing.stage(&mut binder.builder);
                    binder.builder.tell(Note::Encounter, &[&stage]);
                    binder.builder.put(course.is_new, &Value::FALSE);
                    binder.setup()
                })?;
                let is_contested = binder.referee(course.span).is_contested()?;
                let round = binder.round_number();
                let builder = &mut binder.builder;
                let has_time =
                    builder.math_with(Operator::Less, &round, binder.resolved.max_rounds);
                let goes_on = builder.math(Operator::And, &is_contested, &has_time);
                builder.when(&goes_on, |builder| builder.jump(play, Value::NOTHING))?;
                let next = binder.end_encounter(course)?;
                binder.begin_encounter(course, &next)
            })
        })
    }

    /// Gives the number of the next one. The trial is over if this one was lost, or was the last.
    fn end_encounter(&mut self, course: Course) -> Written<Value> {
        let party = course.encounters.party.index() as i64;
        let ending = self.referee(course.span).ending()?;
        let is_won = self.builder.math_with(Operator::Equal, &ending, party);
        self.builder.jump_unless(&is_won, course.over)?;
        if let Some(counters) = &self.counters.encounters {
            self.builder.tally(&counters.won.into(), &Value::ONE);
        }
        self.count_what_is_left(course)?;
        let stage = self.state.standing.stage(&mut self.builder);
        let next = self.builder.math_with(Operator::Add, &stage, 1);
        let count = course.encounters.count() as i64;
        let has_next = self.builder.math_with(Operator::Less, &next, count);
        self.builder.jump_unless(&has_next, course.over)?;
        self.referee(course.span).record_losses(Units::Visitors)?;
        Ok(self.builder.math_with(Operator::Min, &next, count - 1))
    }

    fn begin_encounter(&mut self, course: Course, next: &Value) -> Written {
        let standing = self.state.standing;
        let next = self.builder.hold(next.clone());
        standing.set_stage(&mut self.builder, &course.encounters.count().into());
        for side in self.resolved.forces.sides.indices() {
            standing.set_broken(&mut self.builder, side, &Value::FALSE);
        }
        self.referee(course.span)
            .set_verdict(&Value::Constant(NO_VERDICT));
        self.each_visitor(course, &mut |binder, figure| {
            standing.set(
                &mut binder.builder,
                &mut binder.ranges,
                &figure,
                &Value::FALSE,
            );
            Ok(())
        })?;

        self.builder.tell(Note::Between, &[]);
        self.make_changes_of_encounter(course.changes, &next)?;
        self.top_steps(&self.program().between, "the steps of `between`")?;

        standing.set_stage(&mut self.builder, &next);
        self.each_visitor(course, &mut |binder, figure| {
            binder.in_scope(
                |scope| scope.is_joining = true,
                |binder| binder.judge(&figure),
            )
        })?;
        self.builder.copy(self.state.round, &Value::ZERO);
        self.builder.put(course.is_new, &Value::TRUE);
        Ok(())
    }

    /// The body for each figure that takes part in one encounter only.
    fn each_visitor(&mut self, course: Course, body: super::members::Body<Self>) -> Written {
        for (at, unit) in self.resolved.forces.units.iter_enumerated() {
            if self.state.standing.is_visitor(at) {
                self.each_figure(unit.figures.clone(), LoopSize::new(50, course.span), body)?;
            }
        }
        Ok(())
    }

    fn count_what_is_left(&mut self, course: Course) -> Written {
        let standing = self
            .referee(course.span)
            .count_standing(course.encounters.party)?;
        self.count_for_encounter(EncounterCounters::STANDING, &standing);
        let columns = EncounterCounters::FIRST_RESOURCE..;
        for (column, resource) in columns.zip(&course.encounters.resources) {
            for variable in &resource.variables {
                self.count_resource(course, column, *variable)?;
            }
        }
        Ok(())
    }

    fn count_resource(&mut self, course: Course, column: usize, variable: VariableId) -> Written {
        for (at, unit) in self.resolved.forces.units.iter_enumerated() {
            if self.state.standing.is_visitor(at) {
                continue;
            }
            self.each_figure(
                unit.figures.clone(),
                LoopSize::new(20, course.span),
                &mut |binder, figure| {
                    let left = binder.for_report(|binder| binder.variable(variable, &figure))?;
                    let left = binder.builder.math_with(Operator::Min, &left, MOST_LEFT);
                    let left = binder.builder.math_with(Operator::Max, &left, -MOST_LEFT);
                    binder.count_for_encounter(column, &left);
                    Ok(())
                },
            )?;
        }
        Ok(())
    }

    /// What these steps read is not taken to affect the fight.
    fn for_report<T>(&mut self, steps: impl FnOnce(&mut Self) -> T) -> T {
        let read = std::mem::take(&mut self.findings.read);
        let result = steps(self);
        self.findings.read = read;
        result
    }

    fn count_for_encounter(&mut self, column: usize, amount: &Value) {
        let Some(counters) = &self.counters.encounters else {
            return;
        };
        let last = counters.titles.len() - 1;
        let stage = self.state.standing.stage(&mut self.builder);
        let counter = self.builder.map(&stage, |stage| {
            counters.at(last.min(stage as usize), column) as i64
        });
        self.builder.tally(&counter, amount);
    }
}
