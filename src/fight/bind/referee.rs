//! When a side breaks, when a fight is over, and who has won it.

use index_vec::IndexVec;

use super::members::Members;
use super::ranges::Ranges;
use super::standing::Standing;
use crate::dice::{Bounds, Operator};
use crate::fight::build::{Builder, Exit, LoopSize, Value, Writer, Written};
use crate::fight::resolve::ResolvedScenario;
use crate::fight::{Counters, Note, Slot};
use crate::outcome::SideId;
use crate::scenario::Threshold;
use crate::source::Span;

pub const NO_VERDICT: i64 = -1;

#[derive(Clone, Copy, PartialEq)]
pub enum Units {
    All,
    /// Those that take part in one encounter only.
    Visitors,
}

pub struct Referee<'r, 'a> {
    pub resolved: &'a ResolvedScenario,
    pub standing: Standing<'a>,
    pub verdict: Option<Slot>,
    pub counters: &'r Counters,
    pub builder: &'r mut Builder,
    pub ranges: &'r mut Ranges,
    /// That of the rules' `round`.
    pub span: &'r Span,
}

struct SidesStanding {
    /// For each side, whether any of it stands.
    flags: IndexVec<SideId, Value>,
    count: Value,
}

impl Writer for Referee<'_, '_> {
    fn builder(&mut self) -> &mut Builder {
        self.builder
    }
}

impl<'a> Referee<'_, 'a> {
    pub fn test_morale(&mut self) -> Written {
        let resolved = self.resolved;
        for (side, threshold) in resolved.breaks_at.iter_enumerated() {
            let mut units = resolved.forces.units_on(side);
            let can_lose_any = units.any(|(unit, _)| self.ranges.can_fall(unit));
            if can_lose_any && let Some(threshold) = threshold {
                let breaks = self.breaks(side, *threshold)?;
                self.when(&breaks, |referee| referee.break_side(side))?;
            }
        }
        Ok(())
    }

    /// The threshold is of those figures of the side that take part in this encounter.
    fn breaks(&mut self, side: SideId, threshold: Threshold) -> Written<Value> {
        let left = self.standing_on(side).count(self.builder, self.span)?;
        let has_broken = self.standing.has_broken(self.builder, &side.index().into());
        let stage = self.standing.stage(self.builder);
        let too_few = self.builder.map(&stage, |stage| {
            let units = self.resolved.forces.units_on(side);
            let present = units.filter(|(unit, _)| self.standing.takes_part(*unit, stage));
            let figures: usize = present.map(|(_, unit)| unit.figures.len()).sum();
            figures as i64 - threshold.of(figures) as i64
        });
        let is_beaten = self.builder.math(Operator::AtMost, &left, &too_few);
        Ok(self
            .builder
            .math(Operator::Greater, &is_beaten, &has_broken))
    }

    /// Its losses are counted at once, because all its figures then leave.
    fn break_side(&mut self, side: SideId) -> Written {
        self.builder.tell(Note::Break(side), &[]);
        self.count_losses(side, Units::All)?;
        let standing = self.standing;
        standing.set_broken(self.builder, side, &Value::TRUE);
        let size = LoopSize::new(10, self.span);
        for (_, unit) in self.resolved.forces.units_on(side) {
            let figures = unit.figures.clone();
            Members::each_figure(
                self.builder,
                standing,
                figures,
                size,
                &mut |builder, figure| {
                    standing.set(builder, self.ranges, &figure, &Value::FALSE);
                    Ok(())
                },
            )?;
        }
        Ok(())
    }

    /// A unit that takes no part in this encounter has none.
    fn count_losses(&mut self, side: SideId, units: Units) -> Written {
        let members = self.standing_on(side);
        for (at, unit) in self.resolved.forces.units_on(side) {
            let is_wanted = units == Units::All || self.standing.is_visitor(at);
            if is_wanted && self.ranges.can_fall(at) {
                let left = members.count_within(self.builder, &unit.figures, self.span)?;
                let out = self
                    .builder
                    .math(Operator::Subtract, &unit.figures.len().into(), &left);
                let is_present = self
                    .standing
                    .is_present(self.builder, &unit.figures.start.into());
                let out = self.builder.select(&is_present, &out, &Value::ZERO);
                self.builder.tally(&self.counters.out(at).into(), &out);
            }
        }
        Ok(())
    }

    /// Those of a side that broke were counted then.
    pub fn record_losses(&mut self, units: Units) -> Written {
        for side in self.resolved.forces.sides.indices() {
            let has_broken = self.standing.has_broken(self.builder, &side.index().into());
            self.unless(&has_broken, |referee| referee.count_losses(side, units))?;
        }
        Ok(())
    }

    pub fn count_standing(&mut self, side: SideId) -> Written<Value> {
        self.standing_on(side).count(self.builder, self.span)
    }

    pub fn has_anyone(&mut self, side: SideId) -> Written<Value> {
        self.standing_on(side).has_any(self.builder, self.span)
    }

    fn standing_on(&mut self, side: SideId) -> Members<'a> {
        Members::standing_on(self.builder, self.standing, side)
    }

    fn sides_standing(&mut self) -> Written<SidesStanding> {
        let mut flags = IndexVec::new();
        let mut count = Value::ZERO;
        for side in self.resolved.forces.sides.indices() {
            let flag = self.has_anyone(side)?;
            count = self.builder.math(Operator::Add, &count, &flag);
            flags.push(flag);
        }
        Ok(SidesStanding { flags, count })
    }

    /// Whether several sides stand, and none has won in another way.
    pub fn is_contested(&mut self) -> Written<Value> {
        let sides = self.sides_standing()?;
        let several_stand = self.builder.math_with(Operator::Greater, &sides.count, 1);
        let verdict = self.verdict();
        let is_open = self
            .builder
            .math_with(Operator::Equal, &verdict, NO_VERDICT);
        Ok(self.builder.math(Operator::And, &several_stand, &is_open))
    }

    pub fn leave_if_decided(&mut self, over: Exit) -> Written {
        let is_contested = self.is_contested()?;
        self.builder.jump_unless(&is_contested, over)
    }

    fn draw(&self) -> Value {
        self.resolved.forces.sides.len().into()
    }

    fn verdict(&mut self) -> Value {
        match self.verdict {
            Some(slot) => self.builder.read(
                slot,
                Bounds::new(NO_VERDICT, self.resolved.forces.sides.len() as i64),
            ),
            None => Value::Constant(NO_VERDICT),
        }
    }

    pub fn set_verdict(&mut self, verdict: &Value) {
        if let Some(slot) = self.verdict {
            self.builder.copy(slot, verdict);
        }
    }

    /// `wins when` holds for a side. If it held for another, that is a draw.
    pub fn declare_winner(&mut self, side: SideId) {
        self.builder.tell(Note::Wins(side), &[]);
        let so_far = self.verdict();
        let is_first = self.builder.math_with(Operator::Equal, &so_far, NO_VERDICT);
        let verdict = self
            .builder
            .select(&is_first, &side.index().into(), &self.draw());
        self.set_verdict(&verdict);
    }

    /// Counts how the trial ended, and each side's losses.
    pub fn record_ending(&mut self) -> Written {
        let ending = self.ending()?;
        self.builder.tally(&Counters::ENDING.into(), &ending);
        self.record_losses(Units::All)
    }

    /// The winning side, or after the sides a draw, and then undecided.
    pub fn ending(&mut self) -> Written<Value> {
        let by_standing = self.ending_by_who_stands()?;
        let verdict = self.verdict();
        let is_open = self
            .builder
            .math_with(Operator::Equal, &verdict, NO_VERDICT);
        Ok(self.builder.select(&is_open, &by_standing, &verdict))
    }

    fn ending_by_who_stands(&mut self) -> Written<Value> {
        let sides = self.sides_standing()?;
        let draw = self.draw();
        let builder = &mut *self.builder;
        let undecided = Value::from(sides.flags.len() + 1);
        let mut decided = draw;
        for (side, stands) in sides.flags.iter_enumerated() {
            decided = builder.select(stands, &side.index().into(), &decided);
        }
        let at_limit = match self.resolved.winner_at_limit {
            Some(side) => builder.select(&sides.flags[side], &side.index().into(), &undecided),
            None => undecided,
        };
        let is_contested = builder.math_with(Operator::Greater, &sides.count, 1);
        Ok(builder.select(&is_contested, &at_limit, &decided))
    }
}
