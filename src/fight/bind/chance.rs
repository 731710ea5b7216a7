//! Rolls, needed rolls, pools and decks.

use super::{Array, Binder, Note, Op, Slot, Value, ValueSet};
use crate::dice::{Bounds, Operator};
use crate::fight::fault::Cause;
use crate::rules::{Expr, Kind, Type};
use crate::source::{Diagnostic, Span, limits};

const MOST_DICE_TOLD: u32 = 40;

#[derive(Clone)]
pub struct Pool {
    dice: Array,
    pub size: Value,
    known: ValueSet,
}

#[derive(Clone)]
pub struct Deck {
    cards: Array,
    left: Slot,
    /// How many there are of each card when it is shuffled.
    full: Vec<i64>,
}

impl Deck {
    fn counts(&self) -> ValueSet {
        Bounds::new(0, self.full.iter().sum()).into()
    }

    fn last_card(&self) -> Value {
        (self.full.len() - 1).into()
    }
}

impl<'a> Binder<'a> {
    pub(super) fn die(&mut self, faces: &Value) -> Value {
        let (known, faces) = (
            Bounds::new(1, faces.bounds().high.max(1)).into(),
            self.slot(faces),
        );
        Value::held(self.compute(|to| Op::Die { to, faces }), known)
    }

    fn results(&self, dice: &Value) -> ValueSet {
        let bounds = dice
            .known()
            .values()
            .map(|dice| self.learned.interned.dice_at(dice).bounds());
        bounds.reduce(Bounds::join).unwrap_or(Bounds::ANY).into()
    }

    pub(super) fn roll(&mut self, dice: &Value) -> Value {
        let interned = &self.learned.interned;
        if let Some(faces) = dice
            .constant()
            .and_then(|dice| interned.dice_at(dice).as_plain_die())
        {
            return self.die(&Value::Constant(faces));
        }
        if dice
            .known()
            .values()
            .all(|dice| interned.dice_at(dice).as_number().is_some())
        {
            return self.map(dice, |binder, dice| {
                binder
                    .learned
                    .interned
                    .dice_at(dice)
                    .as_number()
                    .unwrap_or(0)
            });
        }
        let (known, dice) = (self.results(dice), self.slot(dice));
        Value::held(self.compute(|to| Op::Roll { to, dice }), known)
    }

    pub(super) fn meets(&mut self, cell: &'a Expr, bonus: &'a Expr) -> Option<Value> {
        let Type::Needed(contest) = cell.ty else {
            return self.expr(cell);
        };
        let (contest, needed, bonus) = (
            &self.program.contests[contest],
            self.expr(cell)?,
            self.expr(bonus)?,
        );
        let (eases, passes) = if contest.under {
            (Operator::Add, Operator::AtMost)
        } else {
            (Operator::Subtract, Operator::AtLeast)
        };
        let dice = Value::Constant(self.learned.interned.add_dice(&contest.dice));
        let rolls = self.map(&needed, |binder, needed| {
            binder.learned.interned.list(needed).len() as i64
        });
        let mut met = self.math_with(Operator::Greater, &rolls, 0);
        for at in 0..rolls.bounds().high {
            let attempt = |binder: &mut Self| {
                let (number, bonus) = (
                    binder.item(&needed, at as usize),
                    if at == 0 { &bonus } else { &Value::Constant(0) },
                );
                let (eased, roll) = (
                    binder.checked(eases, &number, bonus, &cell.span)?,
                    binder.roll(&dice),
                );
                let met = binder.math(passes, &roll, &eased);
                binder.tell(Note::Meets, &[&eased, bonus, &met]);
                Some(met)
            };
            let has_another = self.math_with(Operator::Greater, &rolls, at);
            let (goes_on, so_far) = (self.math(Operator::And, &met, &has_another), met);
            let stopped = if has_another.truth() == Some(true) {
                Value::Constant(0)
            } else {
                so_far
            };
            met = self.choose(&goes_on, attempt, |_| Some(stopped))?;
        }
        Some(met)
    }

    /// A pool's value is its place among [`Binder::pools`], which is always a constant.
    pub(super) fn pool(&mut self, size: &'a Expr, dice: &'a Expr) -> Option<Value> {
        let faces = if let Kind::Die(faces) = &dice.kind {
            Some(&**faces)
        } else {
            None
        };
        let (span, size, dice) = (
            &size.span,
            self.expr(size)?,
            self.expr(faces.unwrap_or(dice))?,
        );
        let array = self.array(vec![0; size.bounds().high.max(0) as usize]);
        self.emit(Op::Clear(array));
        self.counting((&Value::Constant(1), &size), (10, span), |binder, _| {
            let roll = if faces.is_some() {
                binder.die(&dice)
            } else {
                binder.roll(&dice)
            };
            let from = binder.slot(&roll);
            binder.emit(Op::Insert { array, from });
            Some(Value::NOTHING)
        })?;
        let known = if faces.is_some() {
            Bounds::new(1, dice.bounds().high).into()
        } else {
            self.results(&dice)
        };
        if self.is_telling() {
            let places = 0..array.length.min(MOST_DICE_TOLD) as usize;
            let dice: Vec<Value> = places
                .map(|place| self.load(array, &place.into(), Bounds::ANY.into()))
                .collect();
            self.tell(
                Note::Pool,
                &[&size].into_iter().chain(&dice).collect::<Vec<_>>(),
            );
        }
        self.pools.push(Pool {
            dice: array,
            size,
            known,
        });
        Some((self.pools.len() - 1).into())
    }

    pub(super) fn pool_of(&mut self, pool: &'a Expr) -> Option<Pool> {
        let pool = self.expr(pool)?.constant()?;
        self.pools.get(pool as usize).cloned()
    }

    pub(super) fn die_of_pool(
        &mut self,
        pool: &'a Expr,
        place: &'a Expr,
        span: &Span,
    ) -> Option<Value> {
        let (pool, place) = (self.pool_of(pool)?, self.expr(place)?);
        let place = self.within(
            place,
            Bounds::new(1, i64::from(pool.dice.length)),
            span,
            || Cause::Pool,
        )?;
        let is_past = self.math(Operator::Greater, &place, &pool.size);
        self.when(&is_past, |binder| binder.fail(&place, Cause::Pool, span))?;
        let index = self.math_with(Operator::Subtract, &place, 1);
        Some(self.load(pool.dice, &index, pool.known))
    }

    pub(super) fn new_deck(&mut self, deck: usize) -> Option<Deck> {
        let (name, table) = (
            &self.program.decks[deck].name,
            self.program.decks[deck].table,
        );
        let cards = 0..self.program.tables[table].cells.len();
        let full: Vec<i64> = cards
            .map(|card| self.settle(0, |binder| Some(binder.read_cell(table, &card.into(), 0))))
            .collect::<Option<_>>()?;
        let most = limits::FACES.most as i64;
        if full.iter().any(|count| !(0..=most).contains(count)) || full.iter().sum::<i64>() > most {
            let error = Diagnostic::new(format!(
                "the deck `{name}` has a count below 0, or is past the limit of {most} cards"
            ));
            return self.refuse(error.hint(format!(
                "mend the counts in `{}`",
                self.program.tables[table].origin.short()
            )));
        }
        Some(Deck {
            cards: self.array(full.clone()),
            left: self.array([full.iter().sum()]).first,
            full,
        })
    }

    pub(super) fn cards_left(&mut self, deck: usize) -> Value {
        self.read(self.state.decks[deck].left, self.state.decks[deck].counts())
    }

    pub(super) fn draw(&mut self, number: usize, span: &Span) -> Option<Value> {
        let (deck, left, name) = (
            self.state.decks[number].clone(),
            self.cards_left(number),
            &self.program.decks[number].name,
        );
        let left = self.within(left, Bounds::new(1, i64::MAX), span, || {
            Cause::EmptyDeck(name.clone())
        })?;
        self.tell(Note::AtRandom, &[]);
        let (fewer, place) = (
            self.math_with(Operator::Subtract, &left, 1),
            self.die(&left),
        );
        self.copy(deck.left, &fewer);
        let place = self.scratch(&place, deck.counts());
        let card = self.leavable(|binder, found| {
            binder.counting(
                (&Value::Constant(0), &deck.last_card()),
                (20, span),
                |binder, card| {
                    let (count, at) = (
                        binder.load(deck.cards, &card, deck.counts()),
                        binder.get(place),
                    );
                    let is_this = binder.math(Operator::AtMost, &at, &count);
                    binder.when(&is_this, |binder| {
                        let fewer = binder.math_with(Operator::Subtract, &count, 1);
                        binder.store(deck.cards, &card, &fewer);
                        binder.jump(found, card.clone())
                    })?;
                    let further = binder.math(Operator::Subtract, &at, &count);
                    binder.put(place, &further);
                    Some(Value::NOTHING)
                },
            )
        })?;
        self.tell(Note::Draw(number), &[&card]);
        Some(card)
    }

    pub(super) fn shuffle(&mut self, deck: usize, span: &Span) -> Option<Value> {
        let deck = self.state.decks[deck].clone();
        self.copy(deck.left, &Value::Constant(deck.full.iter().sum()));
        self.counting(
            (&Value::Constant(0), &deck.last_card()),
            (5, span),
            |binder, card| {
                let count = binder.map(&card, |_, card| deck.full[card as usize]);
                binder.store(deck.cards, &card, &count);
                Some(Value::NOTHING)
            },
        )
    }
}
