//! Naming a value with `let`, changing one with `=`, and adding to a tally.

use super::Checker;
use super::scope::{Access, ValueKind};
use crate::dice::Operator;
use crate::rules::syntax::{AssignText, ExprText, Form, LocalTypeText};
use crate::rules::{Addition, DeckUse, Expr, Kind, Owner, Type};
use crate::source::{Diagnostic, Result, Span, names};

impl Checker<'_> {
    pub(super) fn new_value(
        &mut self,
        name: &Span,
        stated: Option<&LocalTypeText>,
        node: &ExprText,
    ) -> Result<Kind> {
        let stated = stated.map(|kind| self.resolve_local(kind)).transpose()?;
        let value = match stated {
            Some(kind) => self.check(node, Some(kind.ty))?,
            None => self.check(node, None).map(|value| self.rolled(value))?,
        };
        if let Type::Nothing | Type::Never = value.ty {
            return Err(self.mismatch(&value, Type::Number));
        }
        let kind = stated.unwrap_or(ValueKind::any(value.ty));
        let mut value = self.within(value, kind.bounds, &format!("`{}`", name.text()));
        if kind.ty.may_be_nobody() {
            // Its weight stays as it is, so that what a trace says cannot sway how code is laid out.
            value.kind = Kind::Named(name.text().to_owned(), Box::new(value.clone()));
        }
        let access = match kind.ty {
            Type::Pool => Access::ReadOnly,
            _ => Access::Assignable,
        };
        let local = self.name_local(name, kind, access);
        Ok(Kind::Let(local, Box::new(value)))
    }

    pub(super) fn assign(&mut self, text: &AssignText, span: &Span) -> Result<Expr> {
        let (subject, _) = text.target.without_brackets();
        if let Form::Field(owner, name) = &subject.form
            && (text.to_tally || self.program.variable(Owner::Figure, name.text()).is_none())
            && let Some(tally) = names::position(&self.program.tallies, name.text())
            && let figure = self.check(owner, None)?
            && figure.ty == Type::Figure
        {
            return self.add_to_tally(tally, figure, text, span);
        }
        if let Some(target) = &text.against {
            let error = Diagnostic::new("only a tally is counted `against` a figure");
            return Err(error
                .at(&target.span)
                .hint("write it like `attacker.kills += 1 against victim`"));
        }
        let mut steps = Vec::new();
        let mut old = self.check(&text.target, None)?;
        if let Kind::Deck(_) = old.kind {
            let error = Diagnostic::new("a deck is changed one card at a time").at(span);
            let deck = text.target.span.text();
            return Err(error.hint(format!("write `{deck}[card] += 1`")));
        }
        // Whose it is, and which, are worked out once.
        let parts: Vec<&mut Expr> = match &mut old.kind {
            Kind::Variable(reference) => {
                let parts = reference.owner.iter_mut().chain(&mut reference.place);
                parts.map(Box::as_mut).collect()
            }
            Kind::UseDeck(DeckUse::Copies, parts) => parts.iter_mut().collect(),
            _ => Vec::new(),
        };
        for part in parts {
            *part = self.hold(part.clone(), &mut steps);
        }
        let new = match text.operator {
            Some(operator) => {
                // The amount comes first, because working it out may change the variable.
                let amount = self.number(&text.value)?;
                let amount = self.hold(amount, &mut steps);
                let number = self.coerce(old.clone(), Type::Number)?;
                self.math(operator, number, amount, span)
            }
            None => self.check(&text.value, Some(old.ty))?,
        };
        let new = self.coerce(new, old.ty)?;
        let change = self.change(old, new, text)?;
        steps.push(self.make(change, Type::Nothing, span));
        Ok(self.sequence(steps, span))
    }

    /// The step that stores `new` where `old` is read from.
    fn change(&mut self, old: Expr, new: Expr, text: &AssignText) -> Result<Kind> {
        let target = &text.target.span;
        let what = format!("`{}`", target.text());
        let mut locals = self.scope.locals.iter();
        match old.kind {
            Kind::Local(id)
                if !text.to_tally
                    && let Some(local) = locals.find(|local| local.id == id)
                    && local.access == Access::Assignable =>
            {
                let new = self.within(new, local.kind.bounds, &what);
                self.program.reassigned[id] = true;
                Ok(Kind::SetLocal(id, Box::new(new)))
            }
            Kind::Variable(reference) if !text.to_tally => {
                for variable in self.program.meant_by(&reference) {
                    self.program.variables[variable].is_assigned = true;
                }
                Ok(Kind::Set(reference, Box::new(new)))
            }
            Kind::UseDeck(DeckUse::Copies, mut values) if !text.to_tally => {
                values.push(new);
                Ok(Kind::UseDeck(DeckUse::SetCopies, values))
            }
            _ => {
                let error = Diagnostic::new(format!("{what} cannot be changed")).at(target);
                Err(error.hint("only a stat, a variable, a tally or a value named by `let` can"))
            }
        }
    }

    fn add_to_tally(
        &mut self,
        tally: usize,
        figure: Expr,
        text: &AssignText,
        span: &Span,
    ) -> Result<Expr> {
        let family = self.program.tallies[tally].clone();
        let (_, keys) = text.target.without_brackets();
        let place = self.place_in(&family, keys, &text.target.span)?;
        let amount = self.number(&text.value)?;
        let amount = match text.operator {
            Some(Operator::Add) => amount,
            Some(Operator::Subtract) => self.math_with(Operator::Multiply, amount, -1),
            _ => {
                let error = Diagnostic::new("a tally can only be added to");
                return Err(error.at(span).hint("write `+=`"));
            }
        };
        let against = text.against.as_ref();
        let target = against
            .map(|node| self.target_of_tally(tally, node))
            .transpose()?;
        let kind = Kind::Tally(Box::new(Addition {
            tally,
            figure,
            place,
            amount,
            target,
        }));
        Ok(self.make(kind, Type::Nothing, span))
    }
}
