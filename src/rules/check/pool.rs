//! Several like dice: rolled together, counted, or kept as a pool.

use super::Checker;
use crate::dice::{Bounds, Operator};
use crate::rules::syntax::{ExprText, Form};
use crate::rules::{Expr, Group, Kind, Type};
use crate::source::{Diagnostic, Result, Span, limits};

impl Checker<'_> {
    /// A pool, or dice such as `8d6` rolled as one.
    pub(super) fn pool(&mut self, node: &ExprText) -> Result<Expr> {
        let Form::Dice(dice) = &node.form else {
            return self.check(node, Some(Type::Pool));
        };
        let span = &node.span;
        let Some((size, one)) = dice.as_handful() else {
            let error = Diagnostic::new("these dice cannot be a pool").at(span);
            return Err(error.hint("roll like dice and keep them all, as in `8d6`"));
        };
        let size = self.constant(size, Type::Number, span);
        let one = self.make(Kind::Dice(one), Type::Dice, span);
        Ok(self.make(Kind::Pool(Box::new(size), Box::new(one)), Type::Pool, span))
    }

    /// `pool(size, dice)`.
    pub(super) fn pool_of(
        &mut self,
        size: &ExprText,
        dice: &ExprText,
        span: &Span,
    ) -> Result<Expr> {
        let size = self.dice_count(size)?;
        let dice = match &dice.form {
            Form::Call(name, _) if name.text() == "die" => self.number(dice)?,
            _ => self.check(dice, Some(Type::Dice))?,
        };
        Ok(self.make(Kind::Pool(Box::new(size), Box::new(dice)), Type::Pool, span))
    }

    /// A pool that is rolled once, as a step of `steps`.
    pub(super) fn held_pool(&mut self, node: &ExprText, steps: &mut Vec<Expr>) -> Result<Expr> {
        let pool = self.pool(node)?;
        Ok(self.hold(pool, steps))
    }

    pub(super) fn pool_size(&self, pool: Expr, span: &Span) -> Expr {
        self.make(Kind::PoolSize(Box::new(pool)), Type::Number, span)
    }

    pub(super) fn pool_at(&self, pool: Expr, place: Expr, span: &Span) -> Expr {
        let kind = Kind::PoolAt(Box::new(pool), Box::new(place));
        self.make(kind, Type::Number, span)
    }

    /// The sum of a score over the dice of a pool.
    pub(super) fn pool_total(
        &mut self,
        pool: Expr,
        span: &Span,
        score: impl Fn(&Self, Expr) -> Expr,
    ) -> Result<Expr> {
        let counter = self.new_local();
        let one = self.constant(1, Type::Number, span);
        let places = Group::Range(one, self.pool_size(pool.clone(), span));
        let place = self.make(Kind::Local(counter), Type::Number, span);
        let die = self.pool_at(pool, place, span);
        self.total(span, |checker, add| {
            let step = add(checker, score(checker, die));
            Ok(checker.counting(counter, places, step, span))
        })
    }

    /// `roll(times, dice)`.
    pub(super) fn roll_many(
        &mut self,
        times: &ExprText,
        dice: &ExprText,
        steps: &mut Vec<Expr>,
        span: &Span,
    ) -> Result<Expr> {
        let times = self.dice_count(times)?;
        let dice = self.check(dice, Some(Type::Dice))?;
        let times = self.hold(times, steps);
        let dice = self.hold(dice, steps);
        self.total(span, |checker, add| {
            let step = add(checker, checker.rolled(dice));
            Ok(checker.repeated(times, step, span))
        })
    }

    /// `count(dice >= needed)`.
    pub(super) fn successes(
        &mut self,
        dice: &ExprText,
        operator: Operator,
        needed: &ExprText,
        steps: &mut Vec<Expr>,
        span: &Span,
    ) -> Result<Expr> {
        let pool = self.pool(dice)?;
        let needed = self.number(needed)?;
        let needed = self.hold(needed, steps);
        let passes = |checker: &Self, die| checker.math(operator, die, needed.clone(), span);
        let (size, one) = match pool.kind {
            Kind::Pool(size, one) if one.ty == Type::Dice => (size, one),
            _ => {
                let pool = self.hold(pool, steps);
                return self.pool_total(pool, span, passes);
            }
        };
        // Dice that are only counted need not be kept.
        let size = self.hold(*size, steps);
        let one = self.hold(*one, steps);
        self.total(span, |checker, add| {
            let success = passes(checker, checker.rolled(one));
            let step = add(checker, success);
            Ok(checker.repeated(size, step, span))
        })
    }

    fn dice_count(&mut self, node: &ExprText) -> Result<Expr> {
        let count = self.number(node)?;
        Ok(self.within(
            count,
            Bounds::new(0, limits::DICE.most as i64),
            "the number of dice in a roll",
        ))
    }
}
