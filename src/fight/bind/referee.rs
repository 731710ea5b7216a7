//! What no rules file says: when a side breaks, when a fight is over, and who has won it.

use index_vec::IndexVec;

use super::members::Members;
use super::ranges::Ranges;
use super::standing::Standing;
use crate::dice::Operator;
use crate::fight::build::{Builder, Exit, LoopSize, Value, Writer, Written};
use crate::fight::resolve::ResolvedScenario;
use crate::fight::{Counters, Note};
use crate::outcome::SideId;
use crate::source::Span;

pub struct Referee<'r, 'a> {
    pub resolved: &'a ResolvedScenario,
    pub standing: Standing<'a>,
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

    fn breaks(&mut self, side: SideId, threshold: i64) -> Written<Value> {
        let members = self.standing_on(side);
        let left = members.count(self.builder, self.span)?;
        let has_broken = self.standing.has_broken(self.builder, &side.index().into());
        let too_few = members.candidates.len() as i64 - threshold;
        let is_beaten = self.builder.math_with(Operator::AtMost, &left, too_few);
        Ok(self
            .builder
            .math(Operator::Greater, &is_beaten, &has_broken))
    }

    /// Its losses are counted at once, because all its figures then leave.
    fn break_side(&mut self, side: SideId) -> Written {
        self.builder.tell(Note::Break(side), &[]);
        self.count_losses(side)?;
        let standing = self.standing;
        standing.set_broken(self.builder, side);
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

    fn count_losses(&mut self, side: SideId) -> Written {
        let members = self.standing_on(side);
        for (at, unit) in self.resolved.forces.units_on(side) {
            if self.ranges.can_fall(at) {
                let left = members.count_within(self.builder, &unit.figures, self.span)?;
                let out = self
                    .builder
                    .math(Operator::Subtract, &unit.figures.len().into(), &left);
                self.builder.tally(&self.counters.out(at).into(), &out);
            }
        }
        Ok(())
    }

    fn standing_on(&mut self, side: SideId) -> Members<'a> {
        Members::standing_on(self.builder, self.standing, side)
    }

    fn sides_standing(&mut self) -> Written<SidesStanding> {
        let mut flags = IndexVec::new();
        let mut count = Value::ZERO;
        for side in self.resolved.forces.sides.indices() {
            let flag = self.standing_on(side).has_any(self.builder, self.span)?;
            count = self.builder.math(Operator::Add, &count, &flag);
            flags.push(flag);
        }
        Ok(SidesStanding { flags, count })
    }

    pub fn leave_if_decided(&mut self, over: Exit) -> Written {
        let sides = self.sides_standing()?;
        let is_contested = self.builder.math_with(Operator::Greater, &sides.count, 1);
        self.builder.jump_unless(&is_contested, over)
    }

    /// Counts how the fight ended, and each side's losses.
    pub fn record_ending(&mut self) -> Written {
        let ending = self.ending()?;
        self.builder.tally(&Counters::ENDING.into(), &ending);
        for side in self.resolved.forces.sides.indices() {
            let has_broken = self.standing.has_broken(self.builder, &side.index().into());
            self.unless(&has_broken, |referee| referee.count_losses(side))?;
        }
        Ok(())
    }

    /// The winning side, or after the sides a draw, and then undecided.
    fn ending(&mut self) -> Written<Value> {
        let sides = self.sides_standing()?;
        let builder = &mut *self.builder;
        let draw = Value::from(sides.flags.len());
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
