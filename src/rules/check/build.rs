//! Making checked expressions out of others. Several forms of the language are written out in terms of these.

use super::Checker;
use crate::dice::{Bounds, Operator};
use crate::rules::{DeckUse, Effects, Expr, Group, Kind, Pick, Query, Type};
use crate::source::{Result, Span, limits};

impl Checker<'_> {
    pub(super) fn make(&self, kind: Kind, ty: Type, span: &Span) -> Expr {
        let mut parts = kind.children();
        if let Kind::Call(rule, _) = &kind {
            parts.push(&self.program.rules[*rule].body);
        }
        let effects = parts
            .iter()
            .map(|part| part.effects)
            .fold(own_effects(&kind), Effects::and);
        let weight = match kind {
            // What is only said in a trace must not sway how the other engines lay the code out.
            Kind::Say(_) => 0,
            _ => parts
                .iter()
                .map(|part| part.weight)
                .fold(1, u64::saturating_add),
        };
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
        Expr {
            kind,
            ty,
            span: span.clone(),
            effects,
            weight,
            depth,
        }
    }

    pub(super) fn constant(&self, value: i64, ty: Type, span: &Span) -> Expr {
        self.make(Kind::Constant(value), ty, span)
    }

    pub(super) fn nothing(&self, span: &Span) -> Expr {
        self.make(Kind::Block(Vec::new()), Type::Nothing, span)
    }

    pub(super) fn math(&self, operator: Operator, a: Expr, b: Expr, span: &Span) -> Expr {
        let ty = if operator.compares() {
            Type::Flag
        } else {
            Type::Number
        };
        self.make(Kind::Math(operator, Box::new(a), Box::new(b)), ty, span)
    }

    pub(super) fn math_with(&self, operator: Operator, a: Expr, b: i64) -> Expr {
        let span = a.span.clone();
        self.math(operator, a, self.constant(b, Type::Number, &span), &span)
    }

    pub(super) fn branch(&self, condition: Expr, then: Expr, otherwise: Expr, span: &Span) -> Expr {
        let ty = if then.ty == Type::Never {
            otherwise.ty
        } else {
            then.ty
        };
        self.make(
            Kind::If(Box::new(condition), Box::new(then), Box::new(otherwise)),
            ty,
            span,
        )
    }

    /// The steps in order, with the value of the last.
    pub(super) fn sequence(&self, steps: Vec<Expr>, span: &Span) -> Expr {
        let ty = steps.last().map_or(Type::Nothing, |last| last.ty);
        self.make(Kind::Block(steps), ty, span)
    }

    pub(super) fn within(&self, value: Expr, bounds: Bounds, what: &str) -> Expr {
        if bounds == Bounds::ANY || value.ty != Type::Number {
            return value;
        }
        let span = value.span.clone();
        self.make(
            Kind::Within(Box::new(value), bounds, what.to_owned()),
            Type::Number,
            &span,
        )
    }

    /// Works a value out once, as a step of `steps`. What comes back reads it again.
    pub(super) fn hold(&mut self, value: Expr, steps: &mut Vec<Expr>) -> Expr {
        let local = self.new_local();
        let ty = value.ty;
        let span = value.span.clone();
        steps.push(self.make(Kind::Let(local, Box::new(value)), Type::Nothing, &span));
        self.make(Kind::Local(local), ty, &span)
    }

    /// Refuses an expression that is too large or too deep, once its calls are written out.
    pub(super) fn bounded(&self, value: Expr) -> Result<Expr> {
        limits::OPERATIONS
            .check(value.weight)
            .and(limits::DEPTH.check(value.depth))
            .map_err(|error| error.at(&value.span))?;
        Ok(value)
    }

    /// A running total. `steps` is handed a way to make a step that adds to it.
    pub(super) fn total(
        &mut self,
        span: &Span,
        steps: impl FnOnce(&mut Self, &dyn Fn(&Self, Expr) -> Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut all = Vec::new();
        let (local, total) = self.running_value(Type::Number, &mut all, span);
        let steps = steps(self, &|checker, amount| {
            let sum = checker.math(Operator::Add, amount, total.clone(), span);
            checker.make(Kind::SetLocal(local, Box::new(sum)), Type::Nothing, span)
        })?;
        all.extend([steps, total]);
        Ok(self.sequence(all, span))
    }

    /// A local that a step of `steps` starts at 0, and that is assigned again. The expression reads it.
    pub(super) fn running_value(
        &mut self,
        ty: Type,
        steps: &mut Vec<Expr>,
        span: &Span,
    ) -> (usize, Expr) {
        let local = self.new_local();
        self.program.reassigned[local] = true;
        let start = Kind::Let(local, Box::new(self.constant(0, ty, span)));
        steps.push(self.make(start, Type::Nothing, span));
        (local, self.make(Kind::Local(local), ty, span))
    }

    pub(super) fn repeated(&mut self, times: Expr, body: Expr, span: &Span) -> Expr {
        let member = self.new_local();
        let one = self.constant(1, Type::Number, span);
        self.counting(member, Group::Range(one, times), body, span)
    }

    /// A loop in which the local `member` takes each number of a range.
    pub(super) fn counting(&self, member: usize, range: Group, body: Expr, span: &Span) -> Expr {
        let query = Query::all_of(range, member);
        let kind = Kind::For(Box::new(query), Box::new(body));
        self.make(kind, Type::Nothing, span)
    }
}

/// What an expression does by itself, apart from those within it.
fn own_effects(kind: &Kind) -> Effects {
    Effects {
        rolls: matches!(
            kind,
            Kind::Pick(Pick::Random, _)
                | Kind::Meets(..)
                | Kind::Roll(_)
                | Kind::Die(_)
                | Kind::Pool(..)
                | Kind::UseDeck(DeckUse::Draw, _)
        ),
        changes: matches!(
            kind,
            Kind::Set(..)
                | Kind::Tally(..)
                | Kind::UseDeck(
                    DeckUse::Draw | DeckUse::Shuffle | DeckUse::SetCopies | DeckUse::Remove,
                    _
                )
        ),
    }
}
