//! Decks of cards.

use super::Checker;
use crate::rules::syntax::{DeckText, ExprText};
use crate::rules::{Deck, Expr, Kind, TableAxis, Type};
use crate::source::{Diagnostic, Result, Span, names};

impl Checker<'_> {
    pub(super) fn declare_deck(&mut self, text: &DeckText) -> Result<()> {
        let table = self.table(&text.table)?;
        let has_cards = matches!(self.program.key_types[table][..], [Type::Choice(_)]);
        if !has_cards || self.found_in(table) != Type::Number {
            let fix = format!(
                "declare it as `table {}[Card] -> number`",
                text.table.text()
            );
            let error = Diagnostic::new("a deck needs a table with a number for each card");
            return Err(error.at(&text.table).hint(fix));
        }
        let name = text.name.text().to_owned();
        self.program.decks.push(Deck { name, table });
        Ok(())
    }

    pub(super) fn deck_named(&self, node: &ExprText) -> Result<usize> {
        let known = || self.program.decks.iter().map(|deck| &deck.name);
        node.name()
            .and_then(|name| names::position(known(), name.text()))
            .ok_or_else(|| names::unknown("deck", node.span.text(), known()).at(&node.span))
    }

    /// A deck gives a row of its table, which may not list the labels in the order of their choice.
    pub(super) fn drawn_card(&self, deck: usize, span: &Span) -> Expr {
        let table = self.program.decks[deck].table;
        let ty = self.program.key_types[table][0];
        let row = self.make(Kind::Draw(deck), ty, span);
        let Some(places) = self.program.label_places.get(&TableAxis { table, axis: 0 }) else {
            return row;
        };
        let mut labels = vec![0; self.program.tables[table].cells.len()];
        for (label, place) in (0..).zip(places) {
            if let Some(place) = place {
                labels[*place] = label;
            }
        }
        self.make(Kind::Lookup(labels, Box::new(row)), ty, span)
    }
}
