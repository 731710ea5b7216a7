//! Declaring stats, settings and other variables, with their defaults.

use std::sync::Arc;

use super::Checker;
use super::scope::{Access, Scope, ValueKind};
use crate::rules::syntax::{ExprText, SetBy, VariableText};
use crate::rules::{Expr, Family, Kind, Owner, Type, Variable, VariableId};
use crate::source::{Diagnostic, Result, limits};

impl Checker<'_> {
    /// Gives the first of its variables. If it states its kind, its default is left for [`Self::stated_start`].
    pub(super) fn declare_variable(&mut self, text: &VariableText) -> Result<VariableId> {
        let name = &text.family.name;
        let family = Arc::new(self.family(&text.family)?);
        let mut starts = Vec::new();
        let ValueKind { ty, bounds } = match &text.kind {
            Some(kind) => self.resolve(kind)?,
            None => {
                starts = self.defaults(text, &family, None)?;
                ValueKind::any(starts.first().map_or(Type::Number, |start| start.ty))
            }
        };
        let is_input = text.set_by == SetBy::Scenario;
        let can_be_typed = matches!(ty, Type::Number | Type::Flag | Type::Choice(_) | Type::Dice);
        if let Type::Deck(_) = ty {
            let error = Diagnostic::new("a deck is declared from a table of its cards").at(name);
            return Err(error.hint(format!("write `figure deck {} from cards`", name.text())));
        }
        if matches!(ty, Type::Pool | Type::Nothing | Type::Never) || (is_input && !can_be_typed) {
            let kind = self.program.describe(ty);
            let error = Diagnostic::new(format!("`{}` cannot hold {kind}", name.text()));
            let hint = "a stat or a setting holds a number, true or false, a label or dice";
            return Err(error.at(name).hint(hint));
        }
        let first = self.program.variables.next_idx();
        let mut starts = starts.into_iter();
        for place in 0..family.size() {
            self.program.variables.push(Variable {
                name: family.name_at(place),
                family: Arc::clone(&family),
                place,
                span: name.clone(),
                owner: text.owner,
                is_input,
                ty,
                bounds,
                start: starts.next(),
                resets: text.resets,
                is_assigned: false,
            });
        }
        Ok(first)
    }

    pub(super) fn stated_start(&mut self, first: VariableId, text: &VariableText) -> Result<()> {
        let Variable { family, ty, .. } = self.program.variables[first].clone();
        let starts = self.defaults(text, &family, Some(ty))?;
        for (place, start) in starts.into_iter().enumerate() {
            self.program.variables[first + place].start = Some(start);
        }
        Ok(())
    }

    /// One for each value of the family, or none if it has no default. The name of an axis stands for its label.
    fn defaults(
        &mut self,
        text: &VariableText,
        family: &Family,
        ty: Option<Type>,
    ) -> Result<Vec<Expr>> {
        let Some(node) = &text.start else {
            return Ok(Vec::new());
        };
        let mut locals = Vec::new();
        let default = self.in_scope(Scope::of(text.owner), |checker| {
            for (written, axis) in text.family.axes.iter().zip(&family.axes) {
                let kind = ValueKind::any(axis.ty);
                locals.push(checker.name_local(&written.name, kind, Access::ReadOnly));
            }
            checker.own_value(node, text.owner, ty)
        })?;
        let in_all = limits::OPERATIONS.check(default.weight * family.size() as u64);
        in_all.map_err(|error| error.at(&node.span))?;
        let at = |place| self.default_at(&default, family, &locals, place);
        Ok((0..family.size()).map(at).collect())
    }

    pub(super) fn out_condition(&mut self, node: &ExprText) -> Result<Expr> {
        self.in_scope(Scope::of(Owner::Figure), |checker| {
            checker.own_value(node, Owner::Figure, Some(Type::Flag))
        })
    }

    /// A starting value or an `out when`: it depends on its owner's variables and on settings, and rolls nothing.
    fn own_value(&mut self, node: &ExprText, owner: Owner, ty: Option<Type>) -> Result<Expr> {
        let value = self.check(node, ty)?;
        if value.effects.rolls || value.effects.changes {
            let error = Diagnostic::new("this cannot roll dice or change anything")
                .at(&node.span)
                .hint("do that in `setup { ... }` or in a rule");
            let note = "a stat that holds dice is rolled each time that it is read; to roll it once, set a number in `setup`";
            return Err(error.note(note));
        }
        if self.reads_the_fight(&value, owner) {
            let error = Diagnostic::new("this cannot look at the rest of the fight").at(&node.span);
            return Err(error.hint("use only its own stats and the settings here"));
        }
        self.bounded(value)
    }

    /// Whether a value depends on anything that changes in play, other than its owner's variables.
    fn reads_the_fight(&self, value: &Expr, owner: Owner) -> bool {
        let is_shared = |variable: &Variable| {
            let leads_to_another = variable.ty == Type::Figure && value.ty != Type::Figure;
            !variable.is_input && (variable.owner != owner || leads_to_another)
        };
        let mut found = false;
        self.program.visit(value, &mut |part| {
            found |= match &part.kind {
                Kind::Round | Kind::IsStanding(_) | Kind::Pick(..) => true,
                Kind::Variable(read) | Kind::Deck(read) => {
                    is_shared(&self.program.variables[read.variable])
                }
                _ => false,
            };
        });
        found
    }
}
