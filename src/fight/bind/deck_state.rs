//! Where each deck is kept, and what is known of it beforehand.
//!
//! A deck as a value is one number. Each deck of the rules has a run of them, with one for each figure or side that owns it.

use rustc_hash::FxHashMap;

use super::Binder;
use super::card_counts::{CardCounts, Pile};
use super::ranges::Place;
use crate::dice::{Bounds, Operator};
use crate::fight::Array;
use crate::fight::build::{Stop, Value, Writer, Written};
use crate::fight::resolve::ResolvedScenario;
use crate::fight::value_set::ValueSet;
use crate::rules::{Deck, Reference, Type, VariableId};
use crate::source::{Diagnostic, limits};

pub const DECK_SIZES: Bounds = Bounds::new(0, limits::CARDS.most as i64);

pub struct DeckState {
    left: CardCounts,
    /// The cards that `shuffle` would put back. `None` if the rules never ask about them.
    drawn: Option<CardCounts>,
}

/// One deck of one figure, one side or the fight.
pub struct OwnedDeck {
    pub deck: usize,
    pub owner: Value,
}

/// A deck in play.
pub struct Piles {
    pub left: Pile,
    pub drawn: Option<Pile>,
    /// The places of the cards that it may hold. `None` if there are none.
    pub cards: Option<ValueSet>,
}

type DeckSteps<'s, 'a> = &'s dyn Fn(&mut Binder<'a>, OwnedDeck) -> Written<Value>;

/// The run of each deck. Its last number is for a unit that gives no stats, which only a default reads.
pub fn deck_numbers(resolved: &ResolvedScenario) -> Vec<Bounds> {
    let program = &resolved.rules.program;
    let mut next = 0;
    let run = |deck: &Deck| {
        let owners = resolved.owners(program.variables[deck.variable].owner) as i64;
        let numbers = Bounds::new(next, next + owners);
        next = numbers.high + 1;
        numbers
    };
    program.decks.iter().map(run).collect()
}

impl<'a> Binder<'a> {
    pub(super) fn deck_number(&mut self, reference: &'a Reference) -> Written<Value> {
        let owner = self.target(reference)?.owner;
        let deck = self.program().deck_of(reference.variable);
        let first = deck_numbers(self.resolved)[deck.ok_or(Stop::Unreachable)?].low;
        Ok(self.builder.map(&owner, |owner| first + owner))
    }

    /// The steps, for whichever deck has this number.
    pub(super) fn with_deck(
        &mut self,
        number: &Value,
        ty: Type,
        steps: DeckSteps<'_, 'a>,
    ) -> Written<Value> {
        let runs = deck_numbers(self.resolved).into_iter().enumerate();
        let possible: Vec<(usize, Bounds)> = runs
            .filter(|(deck, _)| Type::Deck(self.program().decks[*deck].cards) == ty)
            .filter(|(_, run)| number.known().meet(*run).is_some())
            .collect();
        self.with_one_of(&possible, number, steps)
    }

    fn with_one_of(
        &mut self,
        decks: &[(usize, Bounds)],
        number: &Value,
        steps: DeckSteps<'_, 'a>,
    ) -> Written<Value> {
        let (&(deck, run), rest) = decks.split_first().ok_or(Stop::Unreachable)?;
        let with_this = |binder: &mut Self| {
            let spare = i64::from(!binder.builder.context.is_evaluating);
            let owners = Bounds::new(0, run.high - run.low - spare);
            let owner = binder.builder.map(number, |number| number - run.low);
            let known = owner.known().meet(owners).ok_or(Stop::Unreachable)?;
            let owner = binder.builder.assume(owner, known);
            steps(binder, OwnedDeck { deck, owner })
        };
        if rest.is_empty() {
            return with_this(self);
        }
        let is_this = self.builder.math_with(Operator::AtMost, number, run.high);
        self.choose(&is_this, with_this, |binder| {
            binder.with_one_of(rest, number, steps)
        })
    }

    /// The variables that count a deck's cards.
    pub(super) fn counts_of(&self, owned: &OwnedDeck) -> Vec<VariableId> {
        let first = self.program().decks[owned.deck].variable;
        self.program().family_of(first).collect()
    }

    /// After the variables.
    pub(super) fn lay_out_deck(&mut self, number: usize) -> Written<DeckState> {
        let deck = &self.program().decks[number];
        let of_first = self.state.variables[deck.variable].ok_or(Stop::Unreachable)?;
        let owners = of_first.length as usize;
        let cards = Array {
            first: of_first.first,
            length: of_first.length * self.program().variables[deck.variable].family.size() as u32,
        };
        let starts = self.builder.starts_of(cards).to_vec();
        let size_for = |owner| starts[owner..].iter().step_by(owners).sum::<i64>();
        if !(0..owners).all(|owner| DECK_SIZES.contains(size_for(owner))) {
            return Err(self.too_many_cards(deck).into());
        }
        let left = CardCounts::over(&mut self.builder, cards, starts, owners);
        self.ranges
            .add(Place::AsksForDrawn(number), ValueSet::only(0), None);
        let keeps_drawn = self.ranges.get(Place::AsksForDrawn(number)).contains(1);
        let drawn = keeps_drawn.then(|| left.empty_copy(&mut self.builder));
        Ok(DeckState { left, drawn })
    }

    fn too_many_cards(&self, deck: &Deck) -> Diagnostic {
        let error = limits::CARDS.exceeded();
        let error = error.at(&self.program().variables[deck.variable].span);
        match deck.table.map(|table| &self.program().tables[table].origin) {
            Some(sheet) => error.hint(format!("mend the counts in `{}`", sheet.short())),
            None => error.hint("give it fewer"),
        }
    }

    pub(super) fn piles(&mut self, owned: &OwnedDeck) -> Piles {
        let counts = self.counts_of(owned);
        let mut most_by_holder = FxHashMap::default();
        let mut places = Vec::new();
        for holding in self.holdings_of(&counts, &owned.owner) {
            let most = self.ranges.get(Place::Variable(holding)).bounds.high;
            *most_by_holder.entry(holding.holder).or_insert(0) += most;
            if most > 0 {
                places.push(self.program().variables[holding.variable].place as i64);
            }
        }
        let mut sizes = DECK_SIZES;
        let mut cards = Some(Bounds::new(0, counts.len() as i64 - 1).into());
        if self.builder.style.folds {
            sizes.high = sizes
                .high
                .min(most_by_holder.into_values().max().unwrap_or(0));
            cards = ValueSet::of(places.into_iter());
        }
        let state = &self.state.decks[owned.deck];
        Piles {
            left: state.left.of(&owned.owner, sizes),
            drawn: state.drawn.as_ref().map(|it| it.of(&owned.owner, sizes)),
            cards,
        }
    }
}
