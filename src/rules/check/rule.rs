//! The designer's own rules: their bodies, the calls of them, and `return`.

use super::builtin::{self, CallText};
use super::scope::{Access, Gives, Scope, ValueKind};
use super::{Checker, distinct};
use crate::dice::Bounds;
use crate::rules::syntax::{ExprText, RuleText};
use crate::rules::{Expr, Kind, Rule, Type};
use crate::source::{Diagnostic, Result, Span, names};

impl Checker<'_> {
    /// Those of the file, or for a question those of the game that it is about.
    pub(super) fn rule_names(&self) -> impl Iterator<Item = &str> {
        let own = self.file.rules.iter().map(|rule| rule.name.text());
        let checked = self
            .program
            .rules
            .iter()
            .filter(|_| self.file.rules.is_empty());
        own.chain(checked.map(|rule| rule.name.as_str()))
    }

    pub(super) fn call_rule(&mut self, call: &CallText) -> Result<Expr> {
        let name = call.name.text();
        let rule = self.rule(call.name)?;
        let parameters = self.program.rules[rule].parameters.clone();
        if call.values.len() != parameters.len() {
            let count = names::counted(parameters.len(), "value");
            let kinds = parameters
                .iter()
                .map(|(_, ty, _)| self.program.describe(*ty));
            let error = Diagnostic::new(format!("`{name}` takes {count}")).at(call.span);
            return Err(error.hint(format!("write `{name}({})`", names::list(kinds))));
        }
        let what = format!("this value for `{name}`");
        let mut given = Vec::new();
        for (node, (_, ty, bounds)) in call.values.iter().zip(parameters) {
            let value = self.check(node, Some(ty))?;
            given.push(self.within(value, bounds, &what));
        }
        let ty = self.program.rules[rule].body.ty;
        self.bounded(self.make(Kind::Call(rule, given), ty, call.span))
    }

    /// The rule with this name, which is checked when it is first needed.
    pub(super) fn rule(&mut self, span: &Span) -> Result<usize> {
        let name = span.text();
        if let Some(checked) = self.program.rules.iter().position(|rule| rule.name == name) {
            return Ok(checked);
        }
        let Some(text) = self.file.rules.iter().find(|rule| rule.name.text() == name) else {
            return Err(self.unknown_rule(name).at(span));
        };
        if let Some(error) = self.failed.get(name) {
            return Err(error.clone());
        }
        self.refuse_circle(name).map_err(|error| error.at(span))?;
        self.calling.push(name.to_owned());
        let checked = self.in_scope(Scope::default(), |checker| checker.rule_body(text));
        self.calling.pop();
        if let Err(error) = &checked {
            self.failed.insert(name.to_owned(), error.clone());
        }
        self.program.rules.push(checked?);
        Ok(self.program.rules.len() - 1)
    }

    fn unknown_rule(&self, name: &str) -> Diagnostic {
        let error = names::unknown("rule", name, self.rule_names().chain(builtin::names()));
        match self.program.table(name) {
            Some(_) => error.hint("a table is read with `[ ]`"),
            None if ["add", "add_card", "insert", "put", "remove", "discard"].contains(&name) => {
                error.note("add a card to a deck with `pile[card] += 1`, and take one out for good with `remove(pile, card)`")
            }
            None => error,
        }
    }

    fn refuse_circle(&self, name: &str) -> Result<()> {
        let Some(start) = self.calling.iter().position(|caller| caller == name) else {
            return Ok(());
        };
        let callers = self.calling[start..].join(" → ");
        let error = Diagnostic::new(format!("the rule `{name}` ends up using itself"))
            .hint("repeat the steps with `while` instead")
            .note(format!("the circle is {callers} → {name}"));
        Err(error)
    }

    fn rule_body(&mut self, text: &RuleText) -> Result<Rule> {
        distinct("value", text.parameters.iter().map(|it| &it.name))?;
        let mut parameters = Vec::new();
        for parameter in &text.parameters {
            let kind = match &parameter.kind {
                Some(kind) => self.resolve_local(kind)?,
                None => ValueKind::any(Type::Figure),
            };
            let local = self.name_local(&parameter.name, kind, Access::ReadOnly);
            parameters.push((local, kind.ty, kind.bounds));
        }
        let stated = text
            .gives
            .as_ref()
            .map(|kind| self.resolve_local(kind))
            .transpose()?;
        let gives = Gives {
            rule: text.name.clone(),
            ty: stated.map(|kind| kind.ty),
            bounds: stated.map_or(Bounds::ANY, |kind| kind.bounds),
        };
        self.scope.gives = Some(gives.clone());
        let body = self.check(&text.body, gives.ty)?;
        let body = match self.scope.gives.as_ref().and_then(|gives| gives.ty) {
            Some(ty) => Expr {
                ty,
                ..self.given(self.coerce(body, ty)?, &gives)
            },
            None => self.rolled(body),
        };
        if body.ty == Type::Pool {
            return Err(Diagnostic::new("a rule cannot give a pool")
                .at(&text.name)
                .hint("roll it with `let`, and hand it to rules"));
        }
        Ok(Rule {
            name: text.name.text().to_owned(),
            parameters,
            body: self.bounded(body)?,
        })
    }

    pub(super) fn leave(&mut self, value: Option<&ExprText>, span: &Span) -> Result<Expr> {
        let Some(gives) = self.scope.gives.clone() else {
            return Err(Diagnostic::new("`return` has no meaning here")
                .at(span)
                .hint("use `if`; only a rule, `round` and the like can be left"));
        };
        if self.scope.is_top_level
            && let Some(value) = value
        {
            let error = Diagnostic::new("only a rule can give a value").at(&value.span);
            return Err(error.hint("write `return` alone"));
        }
        let value = match (value, gives.ty) {
            (Some(node), Some(ty)) => self.check(node, Some(ty))?,
            (Some(node), None) => self.check(node, None).map(|value| self.rolled(value))?,
            (None, ty) => self.coerce(self.nothing(span), ty.unwrap_or(Type::Nothing))?,
        };
        let value = self.given(value, &gives);
        self.scope.gives = Some(Gives {
            ty: gives.ty.or(Some(value.ty)),
            ..gives
        });
        Ok(self.make(Kind::Return(Box::new(value)), Type::Never, span))
    }

    /// A rule's value, held to the range after its `->`.
    fn given(&self, value: Expr, gives: &Gives) -> Expr {
        let what = format!("the value of `{}`", gives.rule.text());
        self.within(value, gives.bounds, &what)
    }
}
