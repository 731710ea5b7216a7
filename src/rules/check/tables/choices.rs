//! The labels of each choice: listed in the rules, or taken from tables.
//!
//! A choice `from` a table is *open* if the rules say which labels it `usually` has, or a scenario replaces one of its
//! tables. Each table of an open choice may have labels of its own, and the choice has them all.

use super::Loader;
use crate::rules::check::distinct;
use crate::rules::syntax::{TableText, TypeText};
use crate::source::{Diagnostic, Result, Span, names};
use crate::table::{Choice, Keys, Table};

impl Loader<'_> {
    pub(super) fn choice_number(&self, name: &Span) -> Result<usize> {
        let known = || self.file.choices.iter().map(|choice| choice.name.text());
        known().position(|known| known == name.text()).ok_or_else(|| {
            let error = names::unknown("choice", name.text(), known()).at(name);
            let name = name.text();
            error.note(format!(
                "declare it as `choice {name} = a, b, c`, or write `{name}: number` for bands of numbers"
            ))
        })
    }

    /// The choice with this name, after the table that defines it has been read.
    pub(super) fn choice(&mut self, name: &Span) -> Result<(usize, Choice)> {
        let at = self.choice_number(name)?;
        let text = &self.file.choices[at];
        distinct("label", &text.labels)?;
        match (&self.choices[at], &text.from) {
            (Some(_), _) => {}
            (None, None) => self.choices[at] = Some(self.listed(at)),
            (None, Some(from)) => {
                let known = || self.file.tables.iter().map(|table| table.name.text());
                let table = names::position(known(), from.text());
                self.table(
                    table.ok_or_else(|| names::unknown("table", from.text(), known()).at(from))?,
                )?;
            }
        }
        let missing = || {
            Diagnostic::new(format!(
                "this table has no `{}` among its labels",
                name.text()
            ))
            .at(text.from.as_ref().unwrap_or(name))
            .hint(format!("put `{}` between its square brackets", name.text()))
        };
        self.choices[at]
            .clone()
            .map(|choice| (at, choice))
            .ok_or_else(missing)
    }

    /// What a table has to have along an axis of this choice.
    pub(super) fn keys_of(&mut self, choice: usize, table: &Span) -> Result<Keys> {
        if self.is_defined_by(choice, table.text()) {
            return Ok(Keys::Defining(self.expected_labels(choice)));
        }
        match self.choice(&self.file.choices[choice].name) {
            Ok((_, known)) => Ok(Keys::Labels(known)),
            // That mistake is reported with its own table, and this one can still be searched for others.
            Err(_) if self.is_open(choice) && self.definition_failed(choice) => {
                Ok(Keys::Defining(self.expected_labels(choice)))
            }
            Err(error) => Err(error),
        }
    }

    /// The labels that another table of a choice is likely to have: those that are known, and those that are expected.
    pub(super) fn hints(&self, choice: usize, known: &Choice) -> Choice {
        let expected = self.expected_labels(choice);
        let unseen = expected
            .labels()
            .iter()
            .filter(|label| known.find(label).is_none());
        Choice::of_hints(
            known.name(),
            known.labels().iter().chain(unseen).cloned().collect(),
        )
    }

    /// Adds the labels along an axis of a table to their choice.
    pub(super) fn take_labels(&mut self, choice: usize, table: &Table, axis: usize) {
        let labels = &table.frame.axes[axis];
        if let Some(known) = &self.choices[choice] {
            self.choices[choice] = Some(known.joined_by(labels));
        } else if self.is_defined_by(choice, &table.name) {
            let origin = format!(
                "the {}s of {}",
                table.frame.line_word(axis),
                table.origin.short()
            );
            self.choices[choice] = Some(Choice::of_axis(
                self.file.choices[choice].name.text(),
                labels,
                origin,
            ));
        }
    }

    pub(super) fn finished_choice(&self, choice: usize) -> Option<Choice> {
        Some(
            self.choices[choice]
                .as_ref()?
                .with_absent(self.listed(choice).labels()),
        )
    }

    pub(super) fn is_open(&self, choice: usize) -> bool {
        let text = &self.file.choices[choice];
        let is_replaced = |table: &&TableText| self.replacement(table.name.text()).is_some();
        let has_choice = |table: &TableText| {
            table
                .axes
                .iter()
                .any(|axis| is_named(&axis.kind, &text.name))
        };
        text.from.is_some()
            && (!text.labels.is_empty()
                || self.is_from_lists(choice)
                || self.file.tables.iter().filter(is_replaced).any(has_choice))
    }

    /// The labels that the rules were written for are then in a file that is never read.
    pub(super) fn takes_any_label(&self, choice: usize) -> bool {
        let text = &self.file.choices[choice];
        text.labels.is_empty()
            && text
                .from
                .as_ref()
                .is_some_and(|from| self.replacement(from.text()).is_some())
    }

    pub(super) fn is_defined_by(&self, choice: usize, table: &str) -> bool {
        self.file.choices[choice]
            .from
            .as_ref()
            .is_some_and(|from| names::key(from.text()) == names::key(table))
    }

    fn definition_failed(&self, choice: usize) -> bool {
        let mut tables = self.file.tables.iter().zip(&self.tables);
        tables.any(|(text, loaded)| {
            self.is_defined_by(choice, text.name.text()) && matches!(loaded, Some(Err(_)))
        })
    }

    fn listed(&self, choice: usize) -> Choice {
        let text = &self.file.choices[choice];
        let labels = text
            .labels
            .iter()
            .map(|label| label.text().to_owned())
            .collect();
        Choice::new(text.name.text(), labels, "the rules".to_owned())
    }

    /// The labels to look for in the table that defines a choice.
    fn expected_labels(&self, choice: usize) -> Choice {
        if !self.takes_any_label(choice) {
            return self.listed(choice);
        }
        let name = &self.file.choices[choice].name;
        let orders = self
            .file
            .orders
            .iter()
            .filter(|order| order.axis.text() == name.text());
        let typed = self
            .file
            .variables
            .iter()
            .filter(|it| it.kind.as_ref().is_some_and(|kind| is_named(kind, name)));
        let defaults = typed.filter_map(|variable| variable.start.as_ref()?.name());
        let mentioned = orders.flat_map(|order| &order.labels).chain(defaults);
        let labels: indexmap::IndexSet<String> =
            mentioned.map(|label| label.text().to_owned()).collect();
        Choice::of_hints(name.text(), labels.into_iter().collect())
    }
}

pub(super) fn is_named(kind: &TypeText, choice: &Span) -> bool {
    matches!(kind, TypeText::Named(name) if name.text() == choice.text())
}
