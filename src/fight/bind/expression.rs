//! Each kind of expression, handed to the part of the binder that knows it.

use super::Binder;
use super::pool::{Pool, PoolDie, PoolPart};
use super::roll::{self, NeededAttempt};
use crate::dice::{Bounds, Operator};
use crate::fight::Note;
use crate::fight::build::{Stop, Turns, Value, WriteLoops, Writer, Written};
use crate::fight::fault::Cause;
use crate::rules::{Addition, Expr, Kind, LikeDice, NOBODY, Piece, Type};
use crate::source::Span;

/// With this bound on one addition, no tally or sum of tallies can overflow within the limit of steps.
const TALLY_AMOUNTS: Bounds = Bounds::new(-1_000_000_000, 1_000_000_000);
const SOMEBODY: Bounds = Bounds::new(0, i64::MAX);
const WORK_OF_AN_EXPRESSION: u64 = 20;

/// The value of a step that gives none.
fn nothing((): ()) -> Value {
    Value::NOTHING
}

impl<'a> Binder<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Written<Value> {
        let span = &expr.span;
        self.builder.budget.spend(WORK_OF_AN_EXPRESSION, span)?;
        match &expr.kind {
            Kind::Constant(value) => Ok(Value::Constant(*value)),
            Kind::Dice(dice) => Ok(Value::Constant(self.interned.add_dice(dice))),
            Kind::Math(operator, a, b) => {
                let a = self.expr(a)?;
                let b = self.expr(b)?;
                self.builder.checked(*operator, &a, &b, span)
            }
            Kind::Within(value, bounds, what) => {
                let value = self.expr(value)?;
                let out_of_range = || Cause::Range(what.clone(), *bounds);
                self.builder.within(value, *bounds, span, out_of_range)
            }
            Kind::Lookup(items, key) => {
                let key = self.expr(key)?;
                let item = |key: i64| items.get(key as usize).copied().unwrap_or(0);
                Ok(self.builder.map(&key, item))
            }

            Kind::Local(local) => Ok(self.local(*local, expr.ty)),
            Kind::Let(local, value) => self.define_local(*local, value).map(nothing),
            Kind::SetLocal(local, value) => {
                let new = self.expr(value)?;
                self.set_local(*local, &new, value.ty);
                Ok(Value::NOTHING)
            }
            Kind::Variable(reference) => {
                let target = self.target(reference)?;
                self.read(&target)
            }
            Kind::Starting(reference) => {
                let target = self.target(reference)?;
                self.starting(&target)
            }
            Kind::Set(reference, value) => {
                let target = self.target(reference)?;
                let value = self.expr(value)?;
                self.assign(&target, value, span).map(nothing)
            }
            Kind::Default(reference) => {
                let target = self.target(reference)?;
                self.default(&target)
            }
            Kind::Guess(value) => {
                self.findings.guessed.extend(self.scope.default_of);
                self.expr(value)
            }
            Kind::Tally(addition) => self.add_to_tally(addition).map(nothing),
            Kind::Round => Ok(self.round_number()),

            Kind::UnitOf(figure) => {
                let figure = self.present(figure)?;
                Ok(self.state.standing.unit_of(&mut self.builder, &figure))
            }
            Kind::SideOf(unit) if unit.ty == Type::Unit => {
                let unit = self.present(unit)?;
                Ok(self.state.standing.side_of_unit(&mut self.builder, &unit))
            }
            Kind::SideOf(figure) => {
                let figure = self.present(figure)?;
                Ok(self.state.standing.side_of(&mut self.builder, &figure))
            }
            Kind::IsStanding(figure) => {
                let figure = self.expr(figure)?;
                let standing = self.state.standing;
                Ok(standing.stands(&mut self.builder, &mut self.ranges, &figure))
            }
            Kind::Pick(pick, query) => self.pick(*pick, query, span),
            Kind::Else(value, otherwise) => self.or_else(value, otherwise),
            Kind::Named(name, value) => {
                let picked = self.expr(value)?;
                self.builder
                    .tell(Note::Pick(name.clone(), value.ty), &[&picked]);
                Ok(picked)
            }

            Kind::Locate(table, keys) => self.locate(*table, keys),
            Kind::Read(table, located, column) => {
                let located = self.expr(located)?;
                Ok(self.read_cell(*table, &located, *column))
            }
            Kind::Plain(cell) => self.without_words(cell, expr.ty),
            Kind::Listed(list, row, label) => self.read_listed(*list, row, label),
            Kind::Part(whole, at) => {
                let whole = self.expr(whole)?;
                Ok(self.part(&whole, *at, expr.ty))
            }

            Kind::Meets(needed, bonus) => self.meets(needed, bonus),
            Kind::Roll(dice) => {
                let dice = self.expr(dice)?;
                Ok(roll::roll(&mut self.builder, &self.interned, &dice))
            }
            Kind::Die(faces) => {
                let faces = self.expr(faces)?;
                Ok(roll::die(&mut self.builder, &faces))
            }
            Kind::Pool(dice) => self.roll_pool(dice, span),
            Kind::PoolSize(pool) => Ok(self.pool(pool)?.size),
            Kind::PoolAt(pool, place) => {
                let pool = self.pool(pool)?;
                let place = self.expr(place)?;
                pool.die_at(&mut self.builder, place, span)
            }
            Kind::Deck(reference) => self.deck_number(reference),
            Kind::UseDeck(how, parts) => self.use_deck(*how, parts, span),

            Kind::Call(rule, values) => self.call(*rule, values),
            Kind::If(test, yes, no) => {
                let test = self.expr(test)?;
                self.choose(&test, |binder| binder.expr(yes), |binder| binder.expr(no))
            }
            Kind::Block(steps) => self.steps(steps),
            Kind::For(query, body) => self
                .stoppable(|binder| binder.for_each(query, body, span))
                .map(nothing),
            Kind::Loop(body) => self.endless_loop(body, span).map(nothing),
            Kind::Skip => self.builder.jump(self.scope.skip, Value::NOTHING),
            Kind::Stop => self.builder.jump(self.scope.stop, Value::NOTHING),
            Kind::Return(value) => {
                let value = self.expr(value)?;
                self.builder.jump(self.scope.give, value)
            }
            Kind::Require(test, message) => self.require(test, message).map(nothing),
            Kind::EmptyGroup => self.builder.fail(&Value::ZERO, Cause::EmptyGroup, span),
            Kind::Say(pieces) => self.say(pieces).map(nothing),
        }
    }

    /// The value of the last.
    fn steps(&mut self, steps: &'a [Expr]) -> Written<Value> {
        let mut last = Value::NOTHING;
        for step in steps {
            last = self.expr(step)?;
        }
        Ok(last)
    }

    /// A figure or a side that has to be there.
    pub(super) fn present(&mut self, expr: &'a Expr) -> Written<Value> {
        let value = self.expr(expr)?;
        self.builder
            .within(value, SOMEBODY, &expr.span, || Cause::Nobody)
    }

    fn or_else(&mut self, value: &'a Expr, otherwise: &'a Expr) -> Written<Value> {
        let value = self.expr(value)?;
        let is_there = self.builder.math_with(Operator::Differs, &value, NOBODY);
        let narrowed = |binder: &mut Self| {
            let known = value.known().meet(SOMEBODY).ok_or(Stop::Unreachable)?;
            Ok(binder.builder.assume(value.clone(), known))
        };
        self.choose(&is_there, narrowed, |binder| binder.expr(otherwise))
    }

    fn meets(&mut self, cell: &'a Expr, bonus: &'a Expr) -> Written<Value> {
        let Type::Needed(contest) = cell.ty else {
            return self.expr(cell);
        };
        let attempt = NeededAttempt {
            contest: &self.program().contests[contest],
            needed: self.expr(cell)?,
            bonus: self.expr(bonus)?,
            span: &cell.span,
        };
        attempt.meets(&mut self.builder, &mut self.interned)
    }

    /// A pool's value is its place among [`Binder::pools`], which is always a constant.
    fn roll_pool(&mut self, dice: &'a [LikeDice], span: &Span) -> Written<Value> {
        let mut parts = Vec::new();
        for alike in dice {
            let count = self.expr(&alike.count)?;
            let die = match &alike.die.kind {
                Kind::Die(faces) => PoolDie::Faces(self.expr(faces)?),
                _ => PoolDie::Dice(self.expr(&alike.die)?),
            };
            parts.push(PoolPart { count, die });
        }
        let pool = Pool::roll(&mut self.builder, &self.interned, &parts, span)?;
        self.pools.push(pool);
        Ok((self.pools.len() - 1).into())
    }

    fn pool(&mut self, pool: &'a Expr) -> Written<Pool> {
        let place = self.expr(pool)?.constant();
        let found = place.and_then(|place| self.pools.get(place as usize));
        found.cloned().ok_or(Stop::Unreachable)
    }

    fn call(&mut self, rule: usize, values: &'a [Expr]) -> Written<Value> {
        let rule = &self.program().rules[rule];
        let values: Vec<Value> = (values.iter())
            .map(|value| self.expr(value))
            .collect::<Written<_>>()?;
        for ((local, ..), value) in rule.parameters.iter().zip(values) {
            self.name(*local, value);
        }
        self.in_context(
            |context| context.within = format!("the rule `{}`", rule.name),
            |binder| binder.returnable(&rule.body),
        )
    }

    /// Steps that `return` leaves.
    pub(super) fn returnable(&mut self, body: &'a Expr) -> Written<Value> {
        self.with_exit(|binder, exit| {
            binder.in_scope(|scope| scope.give = exit, |binder| binder.expr(body))
        })
    }

    /// Steps that `stop` leaves.
    pub(super) fn stoppable(&mut self, steps: impl FnOnce(&mut Self) -> Written) -> Written {
        self.block(|binder, exit| binder.in_scope(|scope| scope.stop = exit, steps))
    }

    /// Steps that `skip` leaves.
    pub(super) fn turn_of_loop(&mut self, body: &'a Expr) -> Written {
        self.with_exit(|binder, exit| {
            binder.in_scope(|scope| scope.skip = exit, |binder| binder.expr(body))
        })?;
        Ok(())
    }

    fn endless_loop(&mut self, body: &'a Expr, span: &Span) -> Written {
        let turns = |binder: &mut Self| {
            binder.forever(span, Turns::Counted, |binder| binder.turn_of_loop(body))
        };
        self.in_context(
            |context| context.endless = Some(span.clone()),
            |binder| binder.stoppable(turns),
        )
    }

    fn require(&mut self, test: &'a Expr, message: &str) -> Written {
        let holds = self.expr(test)?;
        let unmet = || Cause::Requirement(message.to_owned());
        self.builder
            .within(holds, Bounds::only(1), &test.span, unmet)?;
        Ok(())
    }

    fn add_to_tally(&mut self, addition: &'a Addition) -> Written {
        let Addition { tally, amount, .. } = addition;
        let family = &self.program().tallies[*tally];
        let name = &family.name;
        let figure = self.present(&addition.figure)?;
        let place = self.place_in(family, addition.place.as_ref())?;
        let added = self.expr(amount)?;
        let too_large = || {
            let what = format!("the amount that is added to the tally `{name}`");
            Cause::Range(what, TALLY_AMOUNTS)
        };
        let added = self
            .builder
            .within(added, TALLY_AMOUNTS, &amount.span, too_large)?;
        self.builder
            .tell(Note::Tally(*tally), &[&figure, &added, &place]);
        let first = self.builder.map(&figure, |figure| {
            let unit = self.resolved.forces.unit_of(figure as usize);
            self.counters.tally(unit, *tally) as i64
        });
        let counter = self.builder.math(Operator::Add, &first, &place);
        self.builder.tally(&counter, &added);
        self.count_against_target(addition, &figure, &added)
    }

    /// Only a trace works these values out, so what is said cannot change a result.
    fn say(&mut self, pieces: &'a [Piece]) -> Written {
        if !self.builder.is_telling() {
            return Ok(());
        }
        let mut parts = Vec::new();
        let mut values = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => parts.push((text.clone(), None)),
                Piece::Value(value) => {
                    parts.push((String::new(), Some(value.ty)));
                    values.push(self.expr(value)?);
                }
            }
        }
        let shown: Vec<&Value> = values.iter().collect();
        self.builder.tell(Note::Say(parts), &shown);
        Ok(())
    }
}
