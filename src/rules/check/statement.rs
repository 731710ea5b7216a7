//! Steps of play.

use super::{Checker, Gives};
use crate::dice::{Bounds, Operator};
use crate::rules::syntax::{Form, Node, TypeText};
use crate::rules::{Expr, Kind, Owner, Piece, Type, parse};
use crate::source::{Diagnostic, Mistakes, Result, Span, names};

impl Checker<'_> {
    pub(super) fn step(&mut self, node: &Node, hint: Option<Type>) -> Result<Expr> {
        let span = &node.span;
        let kind = match &node.form {
            Form::Block(steps) => return self.block(steps, hint, span),
            Form::If(condition, then, otherwise) => {
                let condition = self.flag(condition)?;
                let mut branches = match otherwise {
                    Some(otherwise) => self.alternatives(&[then, otherwise], hint)?,
                    None => vec![self.check(then, Some(Type::Nothing))?, self.nothing(span)],
                };
                let (then, otherwise) = (branches.remove(0), branches.remove(0));
                return Ok(self.branch(condition, then, otherwise, span));
            }
            Form::Match(subject, arms) => return self.matching(subject, arms, hint, span),
            Form::Assign {
                target,
                operator,
                value,
                to_tally,
            } => {
                return self.assign(target, *operator, value, *to_tally, span);
            }
            Form::For(query, body) => {
                return self.each(query, span, |checker| checker.loop_body(None, body));
            }
            Form::Repeat(times, condition, body) => {
                let (times, body) = (
                    self.number(times)?,
                    self.loop_body(condition.as_deref(), body)?,
                );
                return Ok(self.repeated(times, body, span));
            }
            Form::While(condition, body) => {
                Kind::Loop(Box::new(self.loop_body(Some(condition), body)?))
            }
            Form::Let(name, kind, value) => self.new_value(name, kind.as_ref(), value)?,
            Form::Require(condition, message) => {
                Kind::Require(Box::new(self.flag(condition)?), message.text().to_owned())
            }
            Form::Say(text) => Kind::Say(self.pieces(text)?),
            Form::Return(value) => return self.leave(value.as_deref(), span),
            _ if !self.scope.in_loop => {
                let error = Diagnostic::new(format!(
                    "`{}` only has a meaning inside a loop",
                    span.text()
                ))
                .at(span);
                return Err(error.hint("to leave a rule, write `return`"));
            }
            form => {
                return Ok(self.make(
                    if let Form::Skip = form {
                        Kind::Skip
                    } else {
                        Kind::Stop
                    },
                    Type::Never,
                    span,
                ));
            }
        };
        Ok(self.make(kind, Type::Nothing, span))
    }

    fn block(&mut self, nodes: &[Node], hint: Option<Type>, span: &Span) -> Result<Expr> {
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
        for local in self
            .scope
            .locals
            .split_off(outer)
            .iter()
            .filter(|local| !local.is_used.get())
        {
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
            || self
                .scope
                .locals
                .iter()
                .any(|local| local.name.text() == text)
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

    /// Branches of which one is taken. They all get one type.
    fn alternatives(&mut self, nodes: &[&Node], mut hint: Option<Type>) -> Result<Vec<Expr>> {
        let (wanted, mut values) = (hint, Vec::new());
        for node in nodes {
            let value = if wanted == Some(Type::Nothing) {
                self.check(node, wanted)?
            } else {
                self.infer(node, hint)?
            };
            hint = hint.or(Some(value.ty).filter(|ty| matches!(ty, Type::Choice(_) | Type::Side)));
            values.push(value);
        }
        let types = || {
            values
                .iter()
                .map(|value| value.ty)
                .filter(|ty| *ty != Type::Never)
        };
        let widest = types()
            .find(|ty| *ty == Type::Nothing)
            .or(types().find(|ty| matches!(ty, Type::Number | Type::Choice(_))));
        match widest.or(types().next()) {
            Some(Type::Pool) => Err(Diagnostic::new("a pool cannot come out of a branch")
                .at(&nodes[0].span)
                .hint("choose its size in the branch")),
            Some(ty) => values
                .into_iter()
                .map(|value| self.coerce(value, ty))
                .collect(),
            None => Ok(values),
        }
    }

    fn matching(
        &mut self,
        subject: &Node,
        arms: &[(Vec<Node>, Node)],
        hint: Option<Type>,
        span: &Span,
    ) -> Result<Expr> {
        let (mut steps, value) = (Vec::new(), self.comparable(subject, None)?);
        let held = self.hold(value, &mut steps);
        let (mut tests, mut covered) = (Vec::new(), Vec::new());
        for (at, (labels, body)) in arms.iter().enumerate() {
            let (test, constants) = self.is_among(&held, labels)?;
            if (labels.is_empty() && at + 1 < arms.len())
                || constants.iter().any(|label| covered.contains(label))
            {
                let error =
                    Diagnostic::new("an earlier line of this `match` would always be taken first");
                return Err(error
                    .at(labels.first().map_or(&body.span, |label| &label.span))
                    .hint("name each case once, and put `else` last"));
            }
            covered.extend(constants);
            tests.push(test);
        }
        let missing: Vec<&str> = match held.ty {
            _ if arms.last().is_some_and(|(labels, _)| labels.is_empty()) => Vec::new(),
            Type::Choice(choice) => {
                let labels = (0..).zip(self.program.choices[choice].labels());
                labels
                    .filter(|(at, _)| !covered.contains(at))
                    .map(|(_, label)| label.as_str())
                    .collect()
            }
            Type::Flag if covered.len() == 2 => Vec::new(),
            _ => vec!["other values"],
        };
        if !missing.is_empty() {
            let error = Diagnostic::new(format!(
                "this `match` does not say what to do for: {}",
                names::list(missing)
            ));
            return Err(error
                .at(&subject.span)
                .hint("add a line for each, or end with `else => ...`"));
        }
        let mut bodies =
            self.alternatives(&arms.iter().map(|(_, body)| body).collect::<Vec<_>>(), hint)?;
        let mut chain = bodies.pop().unwrap_or_else(|| self.nothing(span));
        for (test, body) in tests.into_iter().zip(bodies).rev() {
            chain = self.bounded(self.branch(test, body, chain, span))?;
        }
        steps.push(chain);
        Ok(self.sequence(steps, span))
    }

    fn loop_body(&mut self, condition: Option<&Node>, body: &Node) -> Result<Expr> {
        let mut steps = Vec::new();
        if let Some(node) = condition {
            let (holds, stop) = (
                self.flag(node)?,
                self.make(Kind::Stop, Type::Never, &node.span),
            );
            steps.push(self.branch(holds, self.nothing(&node.span), stop, &node.span));
        }
        let outer = std::mem::replace(&mut self.scope.in_loop, true);
        steps.push(self.check(body, Some(Type::Nothing))?);
        self.scope.in_loop = outer;
        Ok(self.sequence(steps, &body.span))
    }

    fn new_value(&mut self, name: &Span, kind: Option<&TypeText>, node: &Node) -> Result<Kind> {
        let stated = kind.map(|kind| self.resolve(kind)).transpose()?;
        let value = self.check(node, stated.map(|(ty, _)| ty))?;
        let value = if stated.is_some() {
            value
        } else {
            self.rolled(value)
        };
        if let Type::Nothing | Type::Never = value.ty {
            return Err(self.mismatch(&value, Type::Number));
        }
        let (ty, bounds) = stated.unwrap_or((value.ty, Bounds::ANY));
        let value = self.within(value, bounds, &format!("`{}`", name.text()));
        let value = match ty {
            // It weighs nothing, so that what a trace says cannot sway how code is laid out.
            Type::Figure | Type::Side => Expr {
                kind: Kind::Named(name.text().to_owned(), Box::new(value.clone())),
                ..value
            },
            _ => value,
        };
        Ok(Kind::Let(
            self.name_local(name, (ty, bounds), ty != Type::Pool),
            Box::new(value),
        ))
    }

    fn leave(&mut self, value: Option<&Node>, span: &Span) -> Result<Expr> {
        let Some(gives) = self.scope.gives.clone() else {
            return Err(Diagnostic::new("`return` only has a meaning inside a rule")
                .at(span)
                .hint("use `skip`, `stop` or `if`"));
        };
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
    pub(super) fn given(&self, value: Expr, gives: &Gives) -> Expr {
        let what = format!("the value of `{}`", gives.rule.text());
        self.within(value, gives.bounds, &what)
    }

    fn assign(
        &mut self,
        target: &Node,
        operator: Option<Operator>,
        node: &Node,
        to_tally: bool,
        span: &Span,
    ) -> Result<Expr> {
        if let Form::Field(owner, name) = &target.form
            && (to_tally || self.program.variable(Owner::Figure, name.text()).is_none())
            && let Some(tally) = names::position(&self.program.tallies, name.text())
            && let figure = self.check(owner, None)?
            && figure.ty == Type::Figure
        {
            return self.add_to_tally(tally, figure, operator, node, span);
        }
        let (mut steps, mut old) = (Vec::new(), self.check(target, None)?);
        if let Kind::Variable(_, Some(owner)) = &mut old.kind {
            **owner = self.hold((**owner).clone(), &mut steps);
        }
        let new = match operator {
            Some(operator) => {
                // The amount comes first, because working it out may change the variable.
                let amount = self.number(node)?;
                let amount = self.hold(amount, &mut steps);
                self.math(
                    operator,
                    self.coerce(old.clone(), Type::Number)?,
                    amount,
                    span,
                )
            }
            None => self.check(node, Some(old.ty))?,
        };
        let new = self.coerce(new, old.ty)?;
        let local = |id: usize| {
            self.scope
                .locals
                .iter()
                .find(|local| local.id == id && local.can_change)
        };
        let kind = match old.kind {
            Kind::Local(id) if !to_tally && local(id).is_some() => {
                let new = self.within(
                    new,
                    local(id).map_or(Bounds::ANY, |local| local.bounds),
                    &format!("`{}`", target.span.text()),
                );
                self.program.reassigned[id] = true;
                Kind::SetLocal(id, Box::new(new))
            }
            Kind::Variable(variable, owner) if !to_tally => {
                self.program.variables[variable].is_assigned = true;
                Kind::Set(variable, owner, Box::new(new))
            }
            _ => {
                let error = Diagnostic::new(format!("`{}` cannot be changed", target.span.text()))
                    .at(&target.span);
                return Err(
                    error.hint("only a stat, a variable, a tally or a value named by `let` can")
                );
            }
        };
        steps.push(self.make(kind, Type::Nothing, span));
        Ok(self.sequence(steps, span))
    }

    fn add_to_tally(
        &mut self,
        tally: usize,
        figure: Expr,
        operator: Option<Operator>,
        node: &Node,
        span: &Span,
    ) -> Result<Expr> {
        let amount = self.number(node)?;
        let amount = match operator {
            Some(Operator::Add) => amount,
            Some(Operator::Subtract) => self.math_with(Operator::Multiply, amount, -1),
            _ => {
                return Err(Diagnostic::new("a tally can only be added to")
                    .at(span)
                    .hint("write `+=`"));
            }
        };
        Ok(self.make(
            Kind::Tally(tally, Box::new(figure), Box::new(amount)),
            Type::Nothing,
            span,
        ))
    }

    /// The text of a `say`, with values between braces.
    fn pieces(&mut self, text: &Span) -> Result<Vec<Piece>> {
        let (mut pieces, mut rest) = (Vec::new(), text.clone());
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
                || matches!(value.ty, Type::Nothing | Type::Never | Type::Pool)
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
