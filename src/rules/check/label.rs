//! Labels that rules name, which a designer's own tables may lack.

use super::Checker;
use crate::dice::Operator;
use crate::rules::syntax::ExprText;
use crate::rules::{Expr, Kind, Type};
use crate::source::{Diagnostic, Result, Span};

impl Checker<'_> {
    pub(super) fn label(&self, name: &Span, hint: Option<Type>) -> Result<Expr> {
        let text = name.text();
        let at = match hint {
            Some(Type::Choice(choice)) => choice,
            _ => self.choice_with_label(name)?,
        };
        let choice = &self.program.choices[at];
        let Some(label) = self.label_number(at, text) else {
            let visible = choice
                .written()
                .iter()
                .map(String::as_str)
                .chain(self.visible_names());
            return Err(choice
                .refuse(choice.name(), text)
                .at(name)
                .suggest(text, visible));
        };
        Ok(self.named_label(at, label, name))
    }

    fn named_label(&self, choice: usize, label: usize, name: &Span) -> Expr {
        let mut named = self.named_labels.borrow_mut();
        let places = named.entry(choice).or_default();
        places.entry(label).or_insert_with(|| name.clone());
        self.constant(label as i64, Type::Choice(choice), name)
    }

    /// The label of the hinted choice, if it is known to have one of this name.
    pub(super) fn known_label(&self, name: &Span, hint: Option<Type>) -> Option<Expr> {
        let Some(Type::Choice(choice)) = hint else {
            return None;
        };
        let label = self.program.choices[choice].find_even_absent(name.text())?;
        Some(self.named_label(choice, label, name))
    }

    /// A label that a choice may lack is noted, and has a number that only serves until the next check.
    pub(super) fn label_number(&self, choice: usize, label: &str) -> Option<usize> {
        if let Some(known) = self.program.choices[choice].find_even_absent(label) {
            return Some(known);
        }
        if self.takes_any_label.get(choice) != Some(&true) {
            return None;
        }
        let mut absent = self.absent_labels.borrow_mut();
        let labels = absent.entry(choice).or_default();
        labels.push(label.to_owned());
        Some(self.program.choices[choice].size() + labels.len())
    }

    /// The one choice that a label can belong to, where its place does not show which.
    fn choice_with_label(&self, name: &Span) -> Result<usize> {
        let text = name.text();
        let choices = &self.program.choices;
        let owners: Vec<usize> = (0..choices.len())
            .filter(|at| choices[*at].find_even_absent(text).is_some())
            .collect();
        let open: Vec<usize> = (0..self.takes_any_label.len())
            .filter(|at| self.takes_any_label[*at] && self.program.axes_of(*at).next().is_some())
            .collect();
        let is_in_a_default = self.scope.own.is_some();
        match (&owners[..], &open[..]) {
            ([only], _) => Ok(*only),
            ([], [only]) if is_in_a_default => Ok(*only),
            ([], _) => Err(self.unknown_name(name)),
            ([first, ..], _) => {
                let error = Diagnostic::new(format!("more than one choice has the label `{text}`"))
                    .at(name);
                Err(error.hint(format!(
                    "say which, as in `{}.{text}`",
                    choices[*first].name()
                )))
            }
        }
    }

    /// `label else other`: the other stands in where no table has the label.
    pub(super) fn label_or_else(
        &mut self,
        label: Expr,
        choice: usize,
        other: &ExprText,
        span: &Span,
    ) -> Result<Expr> {
        let other = self.check(other, Some(label.ty))?;
        let mut steps = Vec::new();
        let label = self.hold(label, &mut steps);
        let is_present = self.math_with(
            Operator::Less,
            label.clone(),
            self.program.choices[choice].labels().len() as i64,
        );
        steps.push(self.branch(is_present, label, other, span));
        Ok(self.sequence(steps, span))
    }

    pub(super) fn last_label(&self, choice: usize) -> i64 {
        self.program.choices[choice].labels().len() as i64 - 1
    }

    /// `guess(value)`.
    pub(super) fn guess(
        &mut self,
        value: &ExprText,
        hint: Option<Type>,
        span: &Span,
    ) -> Result<Expr> {
        if self.scope.own.is_none() {
            let error =
                Diagnostic::new("`guess` only has a meaning in the default of a stat or a setting");
            return Err(error.at(span).hint("leave it out here"));
        }
        let value = self.infer(value, hint)?;
        let ty = value.ty;
        Ok(self.make(Kind::Guess(Box::new(value)), ty, span))
    }
}
