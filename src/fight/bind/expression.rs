//! Each kind of expression, handed to the part of the binder that knows it.

use super::{Binder, Note, Value};
use crate::dice::{Bounds, Operator};
use crate::fight::fault::Cause;
use crate::rules::{Expr, Kind, NOBODY, Piece, Type};

/// With this bound on one addition, no tally or sum of tallies can overflow within the limit of steps.
const TALLY_AMOUNTS: Bounds = Bounds::new(-1_000_000_000, 1_000_000_000);

impl<'a> Binder<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Option<Value> {
        let span = &expr.span;
        self.spend(20, span)?;
        match &expr.kind {
            Kind::Constant(value) => Some(Value::Constant(*value)),
            Kind::Dice(dice) => Some(Value::Constant(self.learned.interned.add_dice(dice))),
            Kind::Local(local) => Some(self.local(*local, expr.ty)),
            Kind::Let(local, value) => self.define(*local, value),
            Kind::SetLocal(local, value) => self
                .expr(value)
                .map(|new| self.set_local(*local, new, value.ty)),
            Kind::Variable(variable, owner) => self
                .owner(owner)
                .and_then(|owner| self.variable(*variable, &owner)),
            Kind::Starting(variable, owner) => self
                .owner(owner)
                .and_then(|owner| self.starting(*variable, &owner)),
            Kind::Default(variable) => {
                self.note_read(*variable, &[self.forces.units.len()]);
                self.start((*variable, self.forces.units.len()))
                    .map(Value::Constant)
            }
            Kind::Named(name, value) => {
                let picked = self.expr(value)?;
                self.tell(Note::Pick(name.clone(), value.ty), &[&picked]);
                Some(picked)
            }
            Kind::Guess(value) => {
                self.findings.guessed.extend(self.context.default_of);
                self.expr(value)
            }
            Kind::Plain(cell) => self.without_words(cell, expr.ty),
            Kind::Set(variable, owner, value) => {
                let (owner, value) = (self.owner(owner)?, self.expr(value)?);
                self.assign(*variable, &owner, value, span)
            }
            Kind::Round => Some(self.round_number()),
            Kind::SideOf(figure) => self.present(figure).map(|figure| self.side_of(&figure)),
            Kind::IsStanding(figure) => self.expr(figure).map(|figure| self.stands(&figure)),
            Kind::Math(operator, a, b) => {
                let (a, b) = (self.expr(a)?, self.expr(b)?);
                self.checked(*operator, &a, &b, span)
            }
            Kind::Within(value, bounds, what) => {
                let value = self.expr(value)?;
                self.within(value, *bounds, span, || Cause::Range(what.clone(), *bounds))
            }
            Kind::Lookup(items, key) => self.expr(key).map(|key| {
                self.map(&key, |_, key| {
                    items.get(key as usize).map_or(0, |item| *item)
                })
            }),
            Kind::Locate(table, keys) => self.locate(*table, keys),
            Kind::Read(table, located, column) => self
                .expr(located)
                .map(|located| self.read_cell(*table, &located, *column)),
            Kind::Part(whole, part) => self.expr(whole).map(|whole| self.item(&whole, *part)),
            Kind::Meets(needed, bonus) => self.meets(needed, bonus),
            Kind::Roll(dice) => self.expr(dice).map(|dice| self.roll(&dice)),
            Kind::Die(faces) => self.expr(faces).map(|faces| self.die(&faces)),
            Kind::Pool(size, dice) => self.pool(size, dice),
            Kind::PoolSize(pool) => self.pool_of(pool).map(|pool| pool.size),
            Kind::PoolAt(pool, place) => self.die_of_pool(pool, place, span),
            Kind::Draw(deck) => self.draw(*deck, span),
            Kind::Shuffle(deck) => self.shuffle(*deck, span),
            Kind::CardsLeft(deck) => Some(self.cards_left(*deck)),
            Kind::Pick(pick, query) => self.pick(*pick, query, span),
            Kind::Else(value, otherwise) => self.or_else(value, otherwise),
            Kind::Call(rule, values) => self.call(*rule, values),
            Kind::If(test, yes, no) => {
                let test = self.expr(test)?;
                self.choose(&test, |binder| binder.expr(yes), |binder| binder.expr(no))
            }
            Kind::Block(steps) => steps
                .iter()
                .try_fold(Value::NOTHING, |_, step| self.expr(step)),
            Kind::Tally(tally, figure, amount) => self.add_to_tally(*tally, figure, amount),
            Kind::For(query, body) => self.stoppable(|binder| binder.for_each(query, body, span)),
            Kind::Loop(body) => self.stoppable(|binder| {
                binder.context.endless = Some(span);
                binder.forever(span, |binder| binder.skippable(body))
            }),
            Kind::Skip => self.jump(self.context.skip, Value::NOTHING),
            Kind::Stop => self.jump(self.context.stop, Value::NOTHING),
            Kind::Return(value) => self
                .expr(value)
                .and_then(|value| self.jump(self.context.give, value)),
            Kind::Require(test, message) => {
                let holds = self.expr(test)?;
                self.within(holds, Bounds::only(1), &test.span, || {
                    Cause::Requirement(message.clone())
                })
                .map(|_| Value::NOTHING)
            }
            Kind::Say(pieces) => self.say(pieces),
        }
    }

    /// A figure or a side that has to be there.
    pub(super) fn present(&mut self, expr: &'a Expr) -> Option<Value> {
        let value = self.expr(expr)?;
        self.somebody(value, &expr.span)
    }

    fn owner(&mut self, owner: &'a Option<Box<Expr>>) -> Option<Value> {
        owner
            .as_ref()
            .map_or(Some(Value::NOTHING), |owner| self.present(owner))
    }

    fn or_else(&mut self, value: &'a Expr, otherwise: &'a Expr) -> Option<Value> {
        let value = self.expr(value)?;
        let is_there = self.math_with(Operator::Differs, &value, NOBODY);
        let narrowed = |binder: &mut Self| {
            Some(binder.assume(value.clone(), value.known().meet(Bounds::new(0, i64::MAX))?))
        };
        self.choose(&is_there, narrowed, |binder| binder.expr(otherwise))
    }

    fn call(&mut self, rule: usize, values: &'a [Expr]) -> Option<Value> {
        let rule = &self.program.rules[rule];
        let values: Vec<Value> = values
            .iter()
            .map(|value| self.expr(value))
            .collect::<Option<_>>()?;
        rule.parameters
            .iter()
            .zip(values)
            .for_each(|((local, ..), value)| self.name(*local, value));
        self.leavable(|binder, give| {
            binder.within_context(
                |context| (context.rule, context.give) = (Some(rule.name.as_str()), give),
                |binder| binder.expr(&rule.body),
            )
        })
    }

    fn stoppable(&mut self, steps: impl FnOnce(&mut Self) -> Option<Value>) -> Option<Value> {
        self.leavable(|binder, stop| binder.within_context(|context| context.stop = stop, steps))
    }

    /// One turn of a loop.
    pub(super) fn skippable(&mut self, body: &'a Expr) -> Option<Value> {
        self.leavable(|binder, skip| {
            binder.within_context(|context| context.skip = skip, |binder| binder.expr(body))
        })
    }

    fn add_to_tally(&mut self, tally: usize, figure: &'a Expr, amount: &'a Expr) -> Option<Value> {
        let (figure, span, amount) = (self.present(figure)?, &amount.span, self.expr(amount)?);
        let name = &self.program.tallies[tally];
        let too_large = || {
            Cause::Range(
                format!("the amount that is added to the tally `{name}`"),
                TALLY_AMOUNTS,
            )
        };
        let amount = self.within(amount, TALLY_AMOUNTS, span, too_large)?;
        self.tell(Note::Tally(tally), &[&figure, &amount]);
        let counter = self.map(&figure, |binder, figure| {
            binder
                .counters
                .tally(binder.forces.unit_of(figure as usize), tally) as i64
        });
        self.tally(counter, amount);
        Some(Value::NOTHING)
    }

    /// Only a trace works these values out, so what is said cannot change a result.
    fn say(&mut self, pieces: &'a [Piece]) -> Option<Value> {
        let (mut parts, mut values): (Vec<(String, Option<Type>)>, _) = (Vec::new(), Vec::new());
        for piece in if self.is_telling() { pieces } else { &[] } {
            match piece {
                Piece::Text(text) => parts.push((text.clone(), None)),
                Piece::Value(value) => {
                    parts.push((String::new(), Some(value.ty)));
                    values.push(self.expr(value)?);
                }
            }
        }
        self.tell(Note::Say(parts), &values.iter().collect::<Vec<_>>());
        Some(Value::NOTHING)
    }
}
