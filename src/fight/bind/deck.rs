//! A deck in play, kept as how many there are left of each card.

use super::roll;
use crate::dice::{Bounds, Operator};
use crate::fight::build::{Builder, LoopSize, Value, WriteLoops, Writer, Written};
use crate::fight::fault::Cause;
use crate::fight::{Array, Note, Slot};
use crate::source::Span;

pub struct DeckState {
    name: String,
    cards: Array,
    left: Slot,
    /// How many there are of each card when it is shuffled.
    full: Vec<i64>,
}

impl DeckState {
    pub fn new(builder: &mut Builder, name: &str, full: Vec<i64>) -> Self {
        Self {
            name: name.to_owned(),
            cards: builder.array(full.clone()),
            left: builder.array([full.iter().sum()]).first,
            full,
        }
    }

    fn counts(&self) -> Bounds {
        Bounds::new(0, self.full.iter().sum())
    }

    fn last_card(&self) -> Value {
        (self.full.len() - 1).into()
    }

    pub fn cards_left(&self, builder: &mut Builder) -> Value {
        builder.read(self.left, self.counts())
    }

    pub fn draw(&self, builder: &mut Builder, span: &Span) -> Written<Value> {
        let left = self.cards_left(builder);
        let is_empty = || Cause::EmptyDeck(self.name.clone());
        let left = builder.within(left, Bounds::new(1, i64::MAX), span, is_empty)?;
        builder.tell(Note::AtRandom, &[]);
        let fewer = builder.math_with(Operator::Subtract, &left, 1);
        let place = roll::die(builder, &left);
        builder.copy(self.left, &fewer);
        self.take_card_at(builder, &place, span)
    }

    /// The card at a place among those that are left, counted from 1.
    fn take_card_at(&self, builder: &mut Builder, place: &Value, span: &Span) -> Written<Value> {
        let place = builder.scratch(place, self.counts());
        let size = LoopSize::new(20, span);
        builder.with_exit(|builder, found| {
            builder.counting(&Value::ZERO, &self.last_card(), size, |builder, card| {
                let count = builder.load(self.cards, &card, self.counts());
                let at = builder.get(place);
                let is_this = builder.math(Operator::AtMost, &at, &count);
                builder.when(&is_this, |builder| {
                    let fewer = builder.math_with(Operator::Subtract, &count, 1);
                    builder.store(self.cards, &card, &fewer);
                    builder.jump(found, card.clone())
                })?;
                let further = builder.math(Operator::Subtract, &at, &count);
                builder.put(place, &further);
                Ok(())
            })?;
            Ok(Value::ZERO)
        })
    }

    pub fn shuffle(&self, builder: &mut Builder, span: &Span) -> Written {
        builder.copy(self.left, &Value::Constant(self.counts().high));
        let size = LoopSize::new(5, span);
        builder.counting(&Value::ZERO, &self.last_card(), size, |builder, card| {
            let count = builder.map(&card, |card| self.full[card as usize]);
            builder.store(self.cards, &card, &count);
            Ok(())
        })
    }
}
