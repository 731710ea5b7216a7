//! Several dice: rolled together, counted, or kept as a pool.

use super::Checker;
use crate::dice::{Bounds, Dice, Operator};
use crate::rules::syntax::{ExprText, Form};
use crate::rules::{Expr, Group, Kind, LikeDice, Type};
use crate::source::{Diagnostic, Result, Span, limits};

impl Checker<'_> {
    /// A pool, or dice such as `8d6` or `{d4, d8}` rolled as one.
    pub(super) fn pool(&mut self, node: &ExprText) -> Result<Expr> {
        match &node.form {
            Form::Dice(dice) => {
                let Some(alike) = self.handful(dice, &node.span) else {
                    let error = Diagnostic::new("these dice cannot be a pool").at(&node.span);
                    return Err(error.hint("keep all the dice, as in `8d6` or `{d4, d8}`"));
                };
                Ok(self.make(Kind::Pool(vec![alike]), Type::Pool, &node.span))
            }
            Form::DiceList(dice) => self.pool_of_unlike(dice, &node.span),
            _ => self.check(node, Some(Type::Pool)),
        }
    }

    /// Each die of a roll such as `8d6`.
    fn handful(&self, dice: &Dice, span: &Span) -> Option<LikeDice> {
        let (count, die) = dice.as_handful()?;
        Some(LikeDice {
            count: self.constant(count, Type::Number, span),
            die: self.make(Kind::Dice(die), Type::Dice, span),
        })
    }

    /// `pool(size, dice)`.
    pub(super) fn pool_of(
        &mut self,
        size: &ExprText,
        dice: &ExprText,
        span: &Span,
    ) -> Result<Expr> {
        let alike = LikeDice {
            count: self.dice_count(size)?,
            die: self.die_of_pool(dice)?,
        };
        Ok(self.make(Kind::Pool(vec![alike]), Type::Pool, span))
    }

    fn die_of_pool(&mut self, node: &ExprText) -> Result<Expr> {
        match &node.form {
            Form::Call(name, _) if name.text() == "die" => self.number(node),
            _ => self.check(node, Some(Type::Dice)),
        }
    }

    /// `pool({d4, 2d8})`, or `pool(d4, d8, d12)`.
    pub(super) fn pool_of_unlike(&mut self, nodes: &[ExprText], span: &Span) -> Result<Expr> {
        let mut all = Vec::new();
        for node in nodes {
            all.extend(self.part_of_pool(node)?);
        }
        let fixed = all.iter().map(|alike| match alike.count.kind {
            Kind::Constant(count) => count,
            _ => 1,
        });
        limits::DICE
            .check(fixed.sum::<i64>())
            .map_err(|error| error.at(span))?;
        Ok(self.make(Kind::Pool(all), Type::Pool, span))
    }

    fn part_of_pool(&mut self, node: &ExprText) -> Result<Vec<LikeDice>> {
        if let Form::Dice(dice) = &node.form
            && let Some(alike) = self.handful(dice, &node.span)
        {
            return Ok(vec![alike]);
        }
        if !is_pool(node) {
            let count = self.constant(1, Type::Number, &node.span);
            let die = self.die_of_pool(node)?;
            return Ok(vec![LikeDice { count, die }]);
        }
        let Kind::Pool(all) = self.pool(node)?.kind else {
            let error = Diagnostic::new("these dice have been rolled already").at(&node.span);
            return Err(error.hint("roll all the dice of a pool together"));
        };
        Ok(all)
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
        let alike = match &pool.kind {
            Kind::Pool(all)
                if let [alike] = &all[..]
                    && alike.die.ty == Type::Dice =>
            {
                alike.clone()
            }
            _ => {
                let pool = self.hold(pool, steps);
                return self.pool_total(pool, span, passes);
            }
        };
        // Dice that are only counted need not be kept.
        let size = self.hold(alike.count, steps);
        let one = self.hold(alike.die, steps);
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

/// Whether this is written as `pool(...)` or `{...}`.
pub(super) fn is_pool(node: &ExprText) -> bool {
    match &node.form {
        Form::Call(name, _) => name.text() == "pool",
        form => matches!(form, Form::DiceList(_)),
    }
}
