//! `max` and `min` over a group.

use super::Checker;
use super::query::OpenQuery;
use crate::dice::Operator;
use crate::rules::syntax::{ExprText, Extreme, Form, QueryText};
use crate::rules::{Expr, Kind, NOBODY, Pick, Type};
use crate::source::{Diagnostic, Result, Span};

/// `max(value for member in group)`.
pub(super) struct ExtremeText<'a> {
    wanted: Extreme,
    value: &'a ExprText,
    query: &'a QueryText,
    span: &'a Span,
}

/// Steps that go through a group, and what can be read after them.
struct Search {
    steps: Vec<Expr>,
    has_member: Expr,
    extreme: Expr,
}

impl<'a> ExtremeText<'a> {
    pub fn of(node: &'a ExprText) -> Option<Self> {
        let Form::Ask(name, query, Some(value)) = &node.form else {
            return None;
        };
        let wanted = match name.text() {
            "max" | "highest" => Extreme::Highest,
            "min" | "lowest" => Extreme::Lowest,
            _ => return None,
        };
        Some(Self {
            wanted,
            value,
            query,
            span: &node.span,
        })
    }
}

impl Checker<'_> {
    /// `otherwise` is what an empty group gives. Without it, an empty group is a mistake.
    pub(super) fn extreme_of_group(
        &mut self,
        text: &ExtremeText,
        otherwise: Option<&ExprText>,
    ) -> Result<Expr> {
        let span = text.span;
        if let Some(by) = text.query.by.first() {
            let error = Diagnostic::new("an order makes no difference here").at(&by.key.span);
            return Err(error.hint("remove the `by`"));
        }
        let outer = self.scope.locals.len();
        let group = self.group(text.query, span)?;
        let open = self.open(text.query, group, span)?;
        let value = self.ordered_value(text.value)?;
        self.scope.locals.truncate(outer);

        let ty = value.ty;
        let is_repeatable = !value.effects.rolls && !value.effects.changes && !leaves_marks(&value);
        let mut search = if is_repeatable && open.counted.is_none() {
            self.search_by_pick(text, open, value)
        } else {
            self.search_by_loop(text, open, value)
        };
        let otherwise = match otherwise {
            Some(node) => self.check(node, Some(ty))?,
            None => self.make(Kind::EmptyGroup, Type::Never, span),
        };
        let result = self.branch(search.has_member, search.extreme, otherwise, span);
        search.steps.push(result);
        Ok(self.sequence(search.steps, span))
    }

    /// A number or a label.
    fn ordered_value(&mut self, node: &ExprText) -> Result<Expr> {
        let value = self.comparable(node, None)?;
        match value.ty {
            Type::Choice(_) => Ok(value),
            ty if ty.may_be_nobody() => Err(self
                .mismatch(&value, Type::Number)
                .hint("to pick one, write `first(foe in enemies of me by highest foe.health)`")),
            _ => self.coerce(value, Type::Number),
        }
    }

    /// Picks the best member and works its value out again, since a pick need not look at every member each time.
    fn search_by_pick(&mut self, text: &ExtremeText, mut open: OpenQuery, value: Expr) -> Search {
        let span = text.span;
        let member = open.query.member;
        let best = self.make(Kind::Local(member), open.member, span);
        open.query.keys = vec![self.highest_first(text.wanted, value.clone())];
        let pick = self.picked(Pick::First, open, span);
        Search {
            steps: vec![self.make(Kind::Let(member, Box::new(pick)), Type::Nothing, span)],
            has_member: self.math_with(Operator::Differs, best, NOBODY),
            extreme: value,
        }
    }

    fn search_by_loop(&mut self, text: &ExtremeText, open: OpenQuery, value: Expr) -> Search {
        let span = text.span;
        let mut steps = Vec::new();
        let (best_local, best) = self.running_value(value.ty, &mut steps, span);
        let (found_local, found) = self.running_value(Type::Flag, &mut steps, span);
        let operator = match text.wanted {
            Extreme::Highest => Operator::Max,
            Extreme::Lowest => Operator::Min,
        };
        let mut turn = Vec::new();
        let value = self.hold(value, &mut turn);
        let better = Expr {
            ty: value.ty,
            ..self.math(operator, best.clone(), value.clone(), span)
        };
        let new_best = self.branch(found.clone(), better, value, span);
        let yes = self.constant(1, Type::Flag, span);
        for (local, new) in [(best_local, new_best), (found_local, yes)] {
            turn.push(self.make(Kind::SetLocal(local, Box::new(new)), Type::Nothing, span));
        }
        steps.push(self.looped(open, self.sequence(turn, span), span));
        Search {
            steps,
            has_member: found,
            extreme: best,
        }
    }
}

/// Whether a value assigns to a `let` or jumps, so that working it out once more could be noticed.
fn leaves_marks(value: &Expr) -> bool {
    let mut found = false;
    value.visit(&mut |part| {
        found |= matches!(
            part.kind,
            Kind::SetLocal(..) | Kind::Skip | Kind::Stop | Kind::Return(_)
        );
    });
    found
}
