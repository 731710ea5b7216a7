//! Decks of cards. A deck is a number for each card, so any such variable can be drawn from.

use std::sync::Arc;

use super::Checker;
use super::builtin::CallText;
use crate::dice::Bounds;
use crate::rules::syntax::{DeckText, ExprText, Form, SetBy};
use crate::rules::{
    Cards, Deck, DeckUse, Expr, Family, FamilyAxis, Kind, Owner, Reference, TableAxis, TableId,
    Type, Variable, VariableId,
};
use crate::source::{Diagnostic, Result, Span, limits, names};

const COPIES: Bounds = Bounds::new(0, limits::CARDS.most as i64);
/// As a hint, it asks for a deck of any cards.
const ANY_DECK: Option<Type> = Some(Type::Deck(Cards::Numbers));

impl Checker<'_> {
    pub(super) fn declare_deck(&mut self, text: &DeckText) -> Result<()> {
        let table = self.table(&text.table)?;
        let cards = match self.program.key_types[table][..] {
            [key] if self.found_in(table) == Type::Number => Cards::of(key),
            _ => None,
        };
        let cards = cards.ok_or_else(|| not_a_table_of_cards(&text.table))?;
        let axis = self.axis_of_cards(table, cards, &text.table)?;
        let family = Arc::new(Family {
            name: text.name.text().to_owned(),
            axes: vec![axis],
        });
        let variable = self.program.variables.next_idx();
        for place in 0..family.size() {
            let card = family.axes[0].low + place as i64;
            let start = self.copies_in(table, cards, card, &text.table);
            self.program.variables.push(Variable {
                name: family.name_at(place),
                family: Arc::clone(&family),
                place,
                span: text.name.clone(),
                owner: text.owner,
                is_input: text.set_by == SetBy::Scenario,
                ty: Type::Number,
                bounds: COPIES,
                start: Some(start),
                resets: false,
                is_assigned: true,
            });
        }
        let table = Some(table);
        self.program.decks.push(Deck {
            variable,
            cards,
            table,
        });
        Ok(())
    }

    fn axis_of_cards(&self, table: TableId, cards: Cards, span: &Span) -> Result<FamilyAxis> {
        let axis = &self.program.tables[table].frame.axes[0];
        if let Cards::Labels(choice) = cards {
            return Ok(FamilyAxis::of_choice(&axis.name, choice, &self.program));
        }
        let bands = axis.bands.iter().flatten().copied();
        let numbers = bands.reduce(Bounds::join).unwrap_or(Bounds::ANY);
        if numbers.low == i64::MIN || numbers.high == i64::MAX {
            let error = Diagnostic::new("a deck of numbers needs a lowest card and a highest");
            let hint = "give its first band and its last both their ends, as in `7-10`";
            return Err(error.at(span).hint(hint));
        }
        let hint = "give the cards labels, and a table of what each is worth";
        limits::LABELS
            .check(numbers.size())
            .map_err(|error| error.at(span).hint(hint))?;
        Ok(FamilyAxis::of_numbers(&axis.name, numbers))
    }

    /// What a table gives for a card, or 0 if it lacks the card.
    fn copies_in(&self, table: TableId, cards: Cards, card: i64, span: &Span) -> Expr {
        let row = match cards {
            Cards::Labels(_) => {
                (self.program).place_on(TableAxis { table, axis: 0 }, card as usize)
            }
            Cards::Numbers => {
                let axis = &self.program.tables[table].frame.axes[0];
                let bands = axis.bands.as_deref().unwrap_or_default();
                let row = bands.partition_point(|band| band.high < card);
                bands[row].contains(card).then_some(row)
            }
        };
        let Some(row) = row else {
            return self.constant(0, Type::Number, span);
        };
        let row = self.constant(row as i64, Type::Number, span);
        self.make(Kind::Read(table, Box::new(row), 0), Type::Number, span)
    }

    /// `deck of Card`, or `deck of number`.
    pub(super) fn deck_of(&self, cards: &Span) -> Result<Type> {
        Ok(Type::Deck(match cards.text() {
            "number" | "numbers" => Cards::Numbers,
            _ => Cards::Labels(self.choice(cards)?),
        }))
    }

    /// What `deck` alone means: the cards of the declared decks, or else of all that could be drawn from.
    pub(super) fn only_kind_of_deck(&self, word: &Span) -> Result<Type> {
        let declared = self.program.decks.iter().filter(|it| it.table.is_some());
        let mut kinds: Vec<Cards> = declared.map(|deck| deck.cards).collect();
        if kinds.is_empty() {
            kinds.extend(self.program.variables.iter().filter_map(cards_counted_by));
        }
        kinds.dedup();
        match kinds[..] {
            [only] => Ok(Type::Deck(only)),
            _ => Err(Diagnostic::new("this does not say what the deck's cards are")
                .at(word)
                .hint("write `deck of Card` for a rule's value, or declare a deck with `figure deck hand from cards`")),
        }
    }

    /// The fight's deck of this name, which no label and no `let` of another kind hides.
    pub(super) fn declared_deck(&self, node: &ExprText) -> Option<Expr> {
        let name = node.name()?.text();
        let local = self.scope.local(name).map(|local| local.kind.ty);
        let variable = self.program.variable(Owner::Fight, name)?;
        let cards = self.cards_as_declared(variable)?;
        let kind = Kind::Deck(Reference::new(variable, None));
        (!matches!(local, Some(Type::Deck(_))))
            .then(|| self.make(kind, Type::Deck(cards), &node.span))
    }

    /// `None` unless the variable was declared with `deck`.
    pub(super) fn cards_as_declared(&self, variable: VariableId) -> Option<Cards> {
        let deck = &self.program.decks[self.program.deck_of(variable)?];
        deck.table.map(|_| deck.cards)
    }

    /// A name with no brackets after it. That of a number for each label is a deck, if one is wanted or it is declared so.
    pub(super) fn deck_or_single_value(&mut self, value: Expr, hint: Option<Type>) -> Result<Expr> {
        if let Kind::Variable(whole) = &value.kind
            && let Some(cards) = cards_counted_by(&self.program.variables[whole.variable])
            && (matches!(hint, Some(Type::Deck(_)))
                || self.cards_as_declared(whole.variable).is_some())
        {
            self.treat_as_deck(whole.variable, cards, &value.span)?;
            return Ok(self.make(Kind::Deck(whole.clone()), Type::Deck(cards), &value.span));
        }
        self.single_value(value)
    }

    fn treat_as_deck(&mut self, variable: VariableId, cards: Cards, span: &Span) -> Result<()> {
        if self.program.deck_of(variable).is_some() {
            return Ok(());
        }
        let stated = self.program.variables[variable].bounds;
        let Some(bounds) = stated.meet(COPIES).filter(|bounds| bounds.low == 0) else {
            let error = Diagnostic::new("a deck has to be able to run out of each card").at(span);
            return Err(error.hint(format!("widen its range, {stated}, to hold 0")));
        };
        for card in self.program.family_of(variable) {
            self.program.variables[card].bounds = bounds;
            self.program.variables[card].is_assigned = true;
        }
        self.program.decks.push(Deck {
            variable,
            cards,
            table: None,
        });
        Ok(())
    }

    fn deck(&mut self, node: &ExprText) -> Result<Expr> {
        if let Some(name) = node.name()
            && self.named_value(name).is_none()
            && self.program.variable(Owner::Figure, name.text()).is_none()
        {
            let decks = self.program.decks.iter();
            let known = decks.map(|deck| &self.program.variables[deck.variable].family.name);
            return Err(names::unknown("deck", name.text(), known).at(name));
        }
        let value = self.infer(node, ANY_DECK)?;
        if let Type::Deck(_) = value.ty {
            return Ok(value);
        }
        let kind = self.program.describe(value.ty);
        let error = Diagnostic::new(format!("this is {kind}, where a deck is needed"));
        let hint =
            "declare one as `deck fate from cards`, and what a rule is handed as `(pile: deck)`";
        Err(error.at(&node.span).hint(hint))
    }

    /// `draw(deck)`, `shuffle(deck)` or `remove(deck, card)`.
    pub(super) fn use_deck(&mut self, how: DeckUse, call: &CallText) -> Result<Expr> {
        let deck = self.deck(&call.values[0])?;
        let card = card_of(&deck);
        let mut values = vec![deck];
        for node in &call.values[1..] {
            values.push(self.check(node, Some(card))?);
        }
        let ty = match how {
            DeckUse::Draw => card,
            _ => Type::Nothing,
        };
        Ok(self.make(Kind::UseDeck(how, values), ty, call.span))
    }

    /// `size(...)` of a deck or of a pool.
    pub(super) fn size(
        &mut self,
        node: &ExprText,
        steps: &mut Vec<Expr>,
        span: &Span,
    ) -> Result<Expr> {
        let value = match node.form {
            Form::Dice(_) => self.pool(node)?,
            _ => self.infer(node, ANY_DECK)?,
        };
        if let Type::Deck(_) = value.ty {
            return Ok(self.make(
                Kind::UseDeck(DeckUse::Size, vec![value]),
                Type::Number,
                span,
            ));
        }
        let pool = self.coerce(value, Type::Pool)?;
        let pool = self.hold(pool, steps);
        Ok(self.pool_size(pool, span))
    }

    /// `pile[card]`, of a deck that a rule was handed.
    pub(super) fn copies(&mut self, deck: Expr, keys: &[ExprText], span: &Span) -> Result<Expr> {
        let [card] = keys else {
            let error = Diagnostic::new("a deck is read with one card").at(span);
            return Err(error.hint(format!("write `{}[card]`", deck.span.text())));
        };
        let card = self.check(card, Some(card_of(&deck)))?;
        let kind = Kind::UseDeck(DeckUse::Copies, vec![deck, card]);
        Ok(self.make(kind, Type::Number, span))
    }
}

fn card_of(deck: &Expr) -> Type {
    match deck.ty {
        Type::Deck(cards) => cards.ty(),
        other => other,
    }
}

/// `None` unless it is a number for each label of one choice or range.
fn cards_counted_by(variable: &Variable) -> Option<Cards> {
    match &variable.family.axes[..] {
        [axis] if variable.ty == Type::Number => Cards::of(axis.ty),
        _ => None,
    }
}

fn not_a_table_of_cards(table: &Span) -> Diagnostic {
    let fix = format!("declare it as `table {}[Card] -> number`", table.text());
    Diagnostic::new("a deck needs a table with a number for each card")
        .at(table)
        .hint(fix)
}
