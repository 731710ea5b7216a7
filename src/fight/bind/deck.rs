//! What the rules do with a deck: draw, shuffle, count, add and remove.

use super::card_counts::Pile;
use super::deck_state::{DECK_SIZES, OwnedDeck, Piles};
use super::ranges::Place;
use super::target::Target;
use super::{Binder, roll};
use crate::dice::{Bounds, Operator};
use crate::fight::Note;
use crate::fight::build::{Builder, Stop, Value, Written};
use crate::fight::fault::Cause;
use crate::fight::value_set::ValueSet;
use crate::rules::{DeckUse, Expr, Variable};
use crate::source::Span;

const ONE_FEWER: Value = Value::Constant(-1);

impl<'a> Binder<'a> {
    pub(super) fn use_deck(
        &mut self,
        how: DeckUse,
        parts: &'a [Expr],
        span: &Span,
    ) -> Written<Value> {
        let values: Vec<Value> = (parts.iter())
            .map(|part| self.expr(part))
            .collect::<Written<_>>()?;
        self.with_deck(&values[0], parts[0].ty, &|binder, owned| {
            let card = |binder: &mut Self| binder.place_of_card(&owned, &values[1], &parts[1].span);
            match how {
                DeckUse::Draw => return binder.draw(&owned, span),
                DeckUse::Size => return binder.cards_left(&owned),
                DeckUse::Copies => {
                    let place = card(binder)?;
                    return binder.read(&binder.count_of(&owned, place));
                }
                DeckUse::SetCopies => {
                    let place = card(binder)?;
                    binder.assign(&binder.count_of(&owned, place), values[2].clone(), span)?;
                }
                DeckUse::Remove => {
                    let place = card(binder)?;
                    binder.remove(&owned, &place, span)?;
                }
                DeckUse::Shuffle => binder.shuffle(&owned, span)?,
            }
            Ok(Value::NOTHING)
        })
    }

    fn declared(&self, owned: &OwnedDeck) -> &'a Variable {
        let program = self.program();
        &program.variables[program.decks[owned.deck].variable]
    }

    fn place_of_card(&mut self, owned: &OwnedDeck, card: &Value, span: &Span) -> Written<Value> {
        let family = &self.declared(owned).family;
        let low = family.axes[0].low;
        let cards = Bounds::new(low, low + (family.size() as i64 - 1));
        let lacks = || Cause::Range(format!("a card of `{}`", family.name), cards);
        let card = self.builder.within(card.clone(), cards, span, lacks)?;
        Ok(self.builder.math_with(Operator::Subtract, &card, low))
    }

    fn count_of(&self, owned: &OwnedDeck, place: Value) -> Target {
        Target::at(
            self.program().decks[owned.deck].variable,
            &owned.owner,
            place,
        )
    }

    fn cards_left(&mut self, owned: &OwnedDeck) -> Written<Value> {
        let counts = self.counts_of(owned);
        if !self.builder.context.is_evaluating {
            let holdings = self.holdings_of(&counts, &owned.owner);
            self.findings
                .note_reads(self.scope.default_of, holdings.into_iter());
            return Ok(self.piles(owned).left.size(&mut self.builder));
        }
        let mut size = Value::ZERO;
        for variable in counts {
            let copies = self.variable(variable, &owned.owner)?;
            size = self.builder.math(Operator::Add, &size, &copies);
        }
        Ok(size)
    }

    fn draw(&mut self, owned: &OwnedDeck, span: &Span) -> Written<Value> {
        let family = &self.declared(owned).family;
        let size = self.cards_left(owned)?;
        let piles = self.piles(owned);
        let builder = &mut self.builder;
        let is_empty = || Cause::EmptyDeck(family.name.clone());
        let size = builder.within(size, Bounds::new(1, i64::MAX), span, is_empty)?;
        builder.tell(Note::AtRandom, &[]);
        let place = roll::die(builder, &size);
        let card = piles.left.card_at(builder, &place);
        let card = builder.assume(card, piles.cards.ok_or(Stop::Unreachable)?);
        piles.left.add(builder, &card, &ONE_FEWER);
        if let Some(drawn) = &piles.drawn {
            drawn.add(builder, &card, &Value::ONE);
        }
        builder.tell(Note::Draw(owned.deck), &[&owned.owner, &card]);
        self.after_change(&self.counts_of(owned), &owned.owner, span)?;
        Ok(self
            .builder
            .math_with(Operator::Add, &card, family.axes[0].low))
    }

    /// The cards that are left, and those that were drawn. `None` in a pass that is to be made again to keep the latter.
    fn both_piles(&mut self, owned: &OwnedDeck) -> Option<(Pile, Pile)> {
        self.ranges
            .add(Place::AsksForDrawn(owned.deck), ValueSet::only(1), None);
        let Piles { left, drawn, .. } = self.piles(owned);
        Some((left, drawn?))
    }

    fn shuffle(&mut self, owned: &OwnedDeck, span: &Span) -> Written {
        let Some((left, drawn)) = self.both_piles(owned) else {
            return Ok(());
        };
        let declared = self.declared(owned);
        let check = |builder: &mut Builder, level: usize, count: Value| {
            if level == 0 && declared.bounds != DECK_SIZES {
                let too_many =
                    || Cause::Range(format!("`{}`", declared.family.name), declared.bounds);
                builder.within(count, declared.bounds, span, too_many)
            } else if level == left.top_level() {
                within_limit(builder, count, declared, span)
            } else {
                Ok(count)
            }
        };
        if self.builder.is_telling() {
            let moved = drawn.size(&mut self.builder);
            self.builder
                .tell(Note::Shuffle(owned.deck), &[&owned.owner, &moved]);
        }
        drawn.move_to(&mut self.builder, &left, &check, span)?;
        self.after_change(&self.counts_of(owned), &owned.owner, span)
    }

    /// Takes one copy out of the game: one that was drawn if there is one, and else one that is left, if there is one.
    fn remove(&mut self, owned: &OwnedDeck, card: &Value, span: &Span) -> Written {
        let Some((left, drawn)) = self.both_piles(owned) else {
            return Ok(());
        };
        let builder = &mut self.builder;
        let mut wanted = Value::ONE;
        for pile in [drawn, left] {
            let copies = pile.copies(builder, card);
            let taken = builder.math(Operator::Min, &copies, &wanted);
            let change = builder.math(Operator::Subtract, &Value::ZERO, &taken);
            pile.add(builder, card, &change);
            wanted = builder.math(Operator::Add, &wanted, &change);
        }
        builder.tell(Note::Remove(owned.deck), &[&owned.owner, card, &wanted]);
        self.after_change(&self.counts_of(owned), &owned.owner, span)
    }

    /// The deck that a target counts a card of, and the place of that card.
    pub(super) fn card_counted_by(&mut self, target: &Target) -> Option<(OwnedDeck, Value)> {
        let deck = self.program().deck_of(target.first)?;
        let first = self.program().variables[target.first].place as i64;
        let card = self.builder.math_with(Operator::Add, &target.place, first);
        let owner = target.owner.clone();
        Some((OwnedDeck { deck, owner }, card))
    }

    /// Stores a new count for a card, with the sums over it.
    pub(super) fn set_copies(
        &mut self,
        owned: &OwnedDeck,
        card: &Value,
        count: &Value,
        span: &Span,
    ) -> Written {
        let declared = self.declared(owned);
        // A shuffle adds the drawn cards to whatever is assigned.
        for holding in self.holdings(&self.count_of(owned, card.clone())) {
            self.ranges
                .add(Place::Variable(holding), declared.bounds.into(), None);
        }
        let left = self.piles(owned).left;
        let builder = &mut self.builder;
        let old = left.copies(builder, card);
        let gain = builder.math(Operator::Subtract, count, &old);
        let size = left.size(builder);
        let size = builder.math(Operator::Add, &size, &gain);
        within_limit(builder, size, declared, span)?;
        left.add(builder, card, &gain);
        Ok(())
    }

    /// As a deck starts afresh, the cards that were drawn from it are gone.
    pub(super) fn forget_drawn(&mut self, target: &Target) {
        if let Some((owned, card)) = self.card_counted_by(target)
            && let Some(drawn) = self.piles(&owned).drawn
        {
            let copies = drawn.copies(&mut self.builder, &card);
            let loss = self.builder.math(Operator::Subtract, &Value::ZERO, &copies);
            drawn.add(&mut self.builder, &card, &loss);
        }
    }
}

fn within_limit(
    builder: &mut Builder,
    size: Value,
    deck: &Variable,
    span: &Span,
) -> Written<Value> {
    let what = || format!("the number of cards in `{}`", deck.family.name);
    builder.within(size, DECK_SIZES, span, || Cause::Range(what(), DECK_SIZES))
}
