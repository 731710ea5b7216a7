//! Dice notation in rules. What is all literal stays one roll, and the rest is written out as steps.

use super::Checker;
use super::builtin::CallText;
use crate::dice::{
    self, Dice, DiceCount, Explosion, Handful, Operator, Repeat, Selection, SelectionKind,
};
use crate::rules::syntax::{ExprText, Form};
use crate::rules::{Expr, Group, Kind, LikeDice, Type};
use crate::source::{Diagnostic, Result, Span};

/// What a die adds to a total: its value, or whether it passes a test.
pub(super) type Score<'a> = &'a dyn Fn(&Checker, Expr) -> Expr;

/// Like dice, with their number checked.
pub(super) struct CountedHandful {
    pub count: Expr,
    pub handful: Handful,
}

impl Checker<'_> {
    pub(super) fn literal_dice(&mut self, dice: &Dice, span: &Span) -> Expr {
        self.warn_once(dice.warnings());
        self.make(Kind::Dice(dice.clone()), Type::Dice, span)
    }

    /// The whole of some text as dice, unrolled, if it is dice notation.
    pub(super) fn as_notation(&mut self, span: &Span) -> Option<Expr> {
        let dice = Dice::parse(span).ok()?;
        // A rule of the designer's may be called `floor`.
        let is_shadowed = self
            .rule_names()
            .any(|rule| dice::advice_on_rounding(rule).is_some() && dice.text().contains(rule));
        (!is_shadowed).then(|| self.literal_dice(&dice, span))
    }

    /// `floor(d6 / 2)` and its kin, which only dice notation has.
    pub(super) fn rounding(&mut self, call: &CallText, advice: &str) -> Result<Expr> {
        self.as_notation(call.span).ok_or_else(|| {
            let message = format!("there is no rule called `{}`", call.name.text());
            Diagnostic::new(message).at(call.name).hint(advice)
        })
    }

    /// The like dice that a node is, if it is such.
    pub(super) fn handful(&mut self, node: &ExprText) -> Result<Option<CountedHandful>> {
        let (count, handful) = match &node.form {
            Form::Counted(count, handful) => (self.dice_count(count)?, (**handful).clone()),
            Form::Dice(dice) => {
                let in_place = Handful::parse(&node.span, DiceCount::Within);
                let Some(handful) = in_place.or_else(|| dice.as_handful()) else {
                    return Ok(None);
                };
                let count = handful.count.unwrap_or(1);
                (self.constant(count, Type::Number, &node.span), handful)
            }
            _ => return Ok(None),
        };
        self.warn_once(&handful.warnings);
        Ok(Some(CountedHandful { count, handful }))
    }

    /// Warns of a `count` that other tools would make in another way.
    pub(super) fn doubt_counting(&mut self, dice: &ExprText, needed: Option<i64>, count: &Span) {
        let handful = match &dice.form {
            Form::Counted(_, handful) => Some((**handful).clone()),
            _ => Handful::parse(&dice.span, DiceCount::Within),
        };
        self.warn_once(&handful.and_then(|it| it.doubt_when_counted(needed, count)));
    }

    /// `(how_many)d6kh3` or `{me.blade, d6}kh1`.
    pub(super) fn composed_dice(&mut self, node: &ExprText) -> Result<Expr> {
        let span = &node.span;
        if let Some(whole) = self.as_notation(span) {
            return Ok(whole);
        }
        let total = self.score_dice(node, &|_, die| die, span)?;
        total.ok_or_else(|| Diagnostic::new("these are not dice").at(span))
    }

    /// The sum of a score over the dice of a roll that count. `None` if the node is not written as one roll.
    pub(super) fn score_dice(
        &mut self,
        node: &ExprText,
        score: Score,
        span: &Span,
    ) -> Result<Option<Expr>> {
        if let Form::Kept(members, selections) = &node.form {
            let mut all = Vec::new();
            for member in members {
                all.push(self.as_one_die(member)?);
            }
            return self.score_kept(all, selections, score, span).map(Some);
        }
        let Some(CountedHandful { count, handful }) = self.handful(node)? else {
            return Ok(None);
        };
        let die = self.make(Kind::Dice(handful.die), Type::Dice, &node.span);
        let alike = LikeDice { count, die };
        let total = match (&handful.selections[..], handful.adds) {
            ([], adds) => self.score_all(alike, adds, score, span)?,
            (selections, None) => self.score_kept(vec![alike], selections, score, span)?,
            (_, Some(_)) => {
                let message = "with `each`, keeping or dropping needs numbers that are written out";
                let error = Diagnostic::new(message).at(span);
                return Err(error.hint("write a `match` with a line for each number"));
            }
        };
        Ok(Some(total))
    }

    /// Dice that are only added up or counted need not be kept.
    pub(super) fn score_all(
        &mut self,
        alike: LikeDice,
        adds: Option<Explosion>,
        score: Score,
        span: &Span,
    ) -> Result<Expr> {
        let mut steps = Vec::new();
        let count = self.hold(alike.count, &mut steps);
        let die = self.hold(alike.die, &mut steps);
        let total = self.total(span, |checker, add| {
            let add_score = |checker: &Self, value| add(checker, score(checker, value));
            let rolled = checker.rolled(die);
            let step = match adds {
                None => add_score(checker, rolled),
                Some(explosion) => checker.exploding(rolled, explosion, &add_score),
            };
            Ok(checker.repeated(count, step, span))
        })?;
        steps.push(total);
        Ok(self.sequence(steps, span))
    }

    /// The steps that roll a die and each that it adds, and `take` each result.
    fn exploding(
        &mut self,
        rolled: Expr,
        explosion: Explosion,
        take: &dyn Fn(&Self, Expr) -> Expr,
    ) -> Expr {
        let span = &rolled.span.clone();
        let mut steps = Vec::new();
        let value = self.hold(rolled.clone(), &mut steps);
        steps.push(take(self, value.clone()));
        let explodes = self.math_with(explosion.on.operator, value, explosion.on.number);
        let nothing = self.nothing(span);
        if explosion.repeat == Repeat::Once {
            steps.push(self.branch(explodes, take(self, rolled), nothing, span));
            return self.sequence(steps, span);
        }
        let stop = self.make(Kind::Stop, Type::Never, span);
        steps.push(self.branch(explodes, nothing, stop, span));
        let body = self.sequence(steps, span);
        self.make(Kind::Loop(Box::new(body)), Type::Nothing, span)
    }

    fn score_kept(
        &mut self,
        dice: Vec<LikeDice>,
        selections: &[Selection],
        score: Score,
        span: &Span,
    ) -> Result<Expr> {
        let mut steps = Vec::new();
        let pool = self.make(Kind::Pool(dice), Type::Pool, span);
        let pool = self.hold(pool, &mut steps);
        // The places of a pool run from the highest die.
        let mut first = self.constant(1, Type::Number, span);
        let mut last = self.pool_size(pool.clone(), span);
        for selection in selections {
            let amount = selection.amount as i64;
            match selection.kind {
                SelectionKind::DropHighest => first = self.math_with(Operator::Add, first, amount),
                SelectionKind::DropLowest => last = self.math_with(Operator::Add, last, -amount),
                SelectionKind::KeepHighest => {
                    let end = self.math_with(Operator::Add, first.clone(), amount - 1);
                    last = self.math(Operator::Min, last, end, span);
                }
                SelectionKind::KeepLowest => {
                    let start = self.math_with(Operator::Add, last.clone(), 1 - amount);
                    first = self.math(Operator::Max, first, start, span);
                }
            }
            first = self.hold(first, &mut steps);
            last = self.hold(last, &mut steps);
        }
        steps.push(self.total_of_places(pool, Group::Range(first, last), span, score)?);
        Ok(self.sequence(steps, span))
    }

    /// A part of the rules may be checked twice.
    pub(super) fn warn_once<'w>(&mut self, warnings: impl IntoIterator<Item = &'w Diagnostic>) {
        for warning in warnings {
            let known = &mut self.program.warnings;
            if !known.iter().any(|other| other.is_same_as(warning)) {
                known.push(warning.clone());
            }
        }
    }
}
