//! Several dice: rolled together, counted, or kept as a pool.

use super::Checker;
use super::notation::{CountedHandful, Score};
use crate::dice::{Bounds, Operator, Selection};
use crate::rules::syntax::{ExprText, Form};
use crate::rules::{Expr, Group, Kind, LikeDice, Type};
use crate::source::{Diagnostic, Result, Span, limits};

impl Checker<'_> {
    /// A pool, or dice such as `8d6` or `{d4, d8}` rolled as one.
    pub(super) fn pool(&mut self, node: &ExprText) -> Result<Expr> {
        match &node.form {
            Form::Dice(_) | Form::Counted(..) => {
                let Some(alike) = self.all_kept(node)? else {
                    let error = Diagnostic::new("these dice cannot be a pool").at(&node.span);
                    return Err(error.hint("keep all the dice, as in `8d6` or `{d4, d8}`"));
                };
                Ok(self.make(Kind::Pool(vec![alike]), Type::Pool, &node.span))
            }
            Form::DiceList(dice) => self.pool_of_unlike(dice, &node.span),
            _ => self.check(node, Some(Type::Pool)),
        }
    }

    /// Each die of a roll such as `8d6`. `None` for any other roll.
    fn all_kept(&mut self, node: &ExprText) -> Result<Option<LikeDice>> {
        let Some(CountedHandful { count, handful }) = self.handful(node)? else {
            return Ok(None);
        };
        if handful.adds.is_some() {
            return Err(pool_that_grows(&node.span));
        }
        let drops_none = match handful.count {
            Some(count) => {
                Selection::kept(&handful.selections, count as usize).len() == count as usize
            }
            None => handful.selections.is_empty(),
        };
        let die = self.make(Kind::Dice(handful.die), Type::Dice, &node.span);
        Ok(drops_none.then_some(LikeDice { count, die }))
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
            Form::Dice(dice) if dice.as_handful().is_some_and(|it| it.adds.is_some()) => {
                Err(pool_that_grows(&node.span))
            }
            _ => self.check(node, Some(Type::Dice)),
        }
    }

    /// A roll whose total stands for one die of a pool.
    pub(super) fn as_one_die(&mut self, node: &ExprText) -> Result<LikeDice> {
        Ok(LikeDice {
            count: self.constant(1, Type::Number, &node.span),
            die: self.die_of_pool(node)?,
        })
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
        if let Some(alike) = self.all_kept(node)? {
            return Ok(vec![alike]);
        }
        if !is_pool(node) {
            return Ok(vec![self.as_one_die(node)?]);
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
    pub(super) fn pool_total(&mut self, pool: Expr, span: &Span, score: Score) -> Result<Expr> {
        let one = self.constant(1, Type::Number, span);
        let places = Group::Range(one, self.pool_size(pool.clone(), span));
        self.total_of_places(pool, places, span, score)
    }

    /// The same, over the dice at a range of places.
    pub(super) fn total_of_places(
        &mut self,
        pool: Expr,
        places: Group,
        span: &Span,
        score: Score,
    ) -> Result<Expr> {
        let counter = self.new_local();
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
        span: &Span,
    ) -> Result<Expr> {
        let alike = LikeDice {
            count: self.dice_count(times)?,
            die: self.check(dice, Some(Type::Dice))?,
        };
        self.score_all(alike, None, &|_, die| die, span)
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
        if let Some(whole) = self.as_notation(span) {
            return Ok(self.rolled(whole));
        }
        let written = match &needed.form {
            Form::Number(number) => Some(*number),
            _ => None,
        };
        let needed = self.number(needed)?;
        let needed = self.hold(needed, steps);
        let passes = |checker: &Checker, die| checker.math(operator, die, needed.clone(), span);
        if let Some(count) = self.score_dice(dice, &passes, span)? {
            self.doubt_counting(dice, written, span);
            return Ok(count);
        }
        let pool = self.pool(dice)?;
        if let Kind::Pool(all) = &pool.kind
            && let [alike] = &all[..]
            && alike.die.ty == Type::Dice
        {
            return self.score_all(alike.clone(), None, &passes, span);
        }
        let pool = self.hold(pool, steps);
        self.pool_total(pool, span, &passes)
    }

    pub(super) fn dice_count(&mut self, node: &ExprText) -> Result<Expr> {
        let count = self.number(node)?;
        Ok(self.within(
            count,
            Bounds::new(0, limits::DICE.most as i64),
            "the number of dice in a roll",
        ))
    }
}

fn pool_that_grows(span: &Span) -> Diagnostic {
    Diagnostic::new("a pool cannot hold dice that add more dice")
        .at(span)
        .hint("count them as they are rolled, as in `count((how_many)d10!each >= 8)`")
}

/// Whether this is written as `pool(...)` or `{...}`.
pub(super) fn is_pool(node: &ExprText) -> bool {
    match &node.form {
        Form::Call(name, _) => name.text() == "pool",
        form => matches!(form, Form::DiceList(_)),
    }
}
