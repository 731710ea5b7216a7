//! Blocks, loops, the ways out of a loop, and `say`.

use super::Checker;
use crate::rules::syntax::{ExprText, Form};
use crate::rules::{Expr, Kind, Owner, Piece, Type, parse};
use crate::source::{Diagnostic, Mistakes, Result, Span};

impl Checker<'_> {
    /// `skip` or `stop`.
    pub(super) fn leave_loop(&self, kind: Kind, span: &Span) -> Result<Expr> {
        if !self.scope.in_loop {
            let error = Diagnostic::new(format!(
                "`{}` only has a meaning inside a loop",
                span.text()
            ));
            return Err(error.at(span).hint("to leave a rule, write `return`"));
        }
        Ok(self.make(kind, Type::Never, span))
    }

    pub(super) fn block(
        &mut self,
        nodes: &[ExprText],
        hint: Option<Type>,
        span: &Span,
    ) -> Result<Expr> {
        let Some((last, first)) = nodes.split_last() else {
            return Ok(self.nothing(span));
        };
        let outer = self.scope.locals.len();
        let mut mistakes = Mistakes::default();
        let mut steps = Vec::new();
        for (at, node) in nodes.iter().enumerate() {
            let gives_value = at == first.len() && hint != Some(Type::Nothing);
            let locals = self.scope.locals.len();
            let in_loop = self.scope.in_loop;
            let gives = self.scope.gives.clone();
            let step = if gives_value {
                self.infer(node, hint)
            } else {
                self.check(node, Some(Type::Nothing))
            };
            if let Some(step) = mistakes.keep(step) {
                steps.push(step);
                continue;
            }
            // Without the value that a `let` names, the steps after it would only seem wrong.
            if matches!(node.form, Form::Let(..)) || mistakes.is_full() {
                break;
            }
            self.scope.locals.truncate(locals);
            self.scope.in_loop = in_loop;
            self.scope.gives = gives;
        }
        mistakes.finish()?;
        let ended = self.scope.locals.split_off(outer);
        for local in ended.iter().filter(|local| !local.is_used.get()) {
            self.program.warnings.push(self.never_used(&local.name));
        }
        Ok(self.sequence(steps, &last.span))
    }

    /// A `let` that was meant to change a variable leaves it as it was, and so changes the game.
    fn never_used(&self, name: &Span) -> Diagnostic {
        let text = name.text();
        let hint = if self.program.variable(Owner::Figure, text).is_some() {
            format!(
                "to change a figure's, leave out `let` and say whose it is, as in `target.{text} = ...`"
            )
        } else if self.program.variable(Owner::Fight, text).is_some()
            || self.scope.local(text).is_some()
        {
            format!("to change the `{text}` that there is already, leave out `let`")
        } else {
            "use it before the closing `}`, or remove it".to_owned()
        };
        Diagnostic::new(format!(
            "this `let` names a new value, `{text}`, which is never used"
        ))
        .at(name)
        .hint(hint)
    }

    pub(super) fn loop_body(
        &mut self,
        condition: Option<&ExprText>,
        body: &ExprText,
    ) -> Result<Expr> {
        let mut steps = Vec::new();
        if let Some(node) = condition {
            let holds = self.flag(node)?;
            let stop = self.make(Kind::Stop, Type::Never, &node.span);
            steps.push(self.branch(holds, self.nothing(&node.span), stop, &node.span));
        }
        let outer = std::mem::replace(&mut self.scope.in_loop, true);
        steps.push(self.check(body, Some(Type::Nothing))?);
        self.scope.in_loop = outer;
        Ok(self.sequence(steps, &body.span))
    }

    /// The text of a `say`, with values between braces.
    pub(super) fn pieces(&mut self, text: &Span) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        let mut rest = text.clone();
        while let Some(open) = rest.text().find('{') {
            let unclosed = || {
                Diagnostic::new("this `{` is never closed")
                    .at(&rest.part(open..open + 1))
                    .hint("add `}`")
            };
            let close = open + rest.text()[open..].find('}').ok_or_else(unclosed)?;
            let value = self.check(&parse::expression(&rest.part(open + 1..close))?, None)?;
            if value.effects.rolls
                || value.effects.changes
                || matches!(
                    value.ty,
                    Type::Nothing | Type::Never | Type::Pool | Type::Deck(_)
                )
            {
                let error = Diagnostic::new("`say` can only show a value that is already known")
                    .at(&value.span);
                return Err(error.hint("work it out with `let` on the line before"));
            }
            pieces.extend([
                Piece::Text(rest.text()[..open].to_owned()),
                Piece::Value(value),
            ]);
            rest = rest.part(close + 1..rest.text().len());
        }
        pieces.push(Piece::Text(rest.text().to_owned()));
        Ok(pieces)
    }
}
