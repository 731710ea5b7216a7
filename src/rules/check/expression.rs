//! Every form of the language, sent on to what checks it. Operators are checked here.

use super::Checker;
use super::builtin::CallText;
use super::extreme::ExtremeText;
use crate::dice::Operator;
use crate::rules::syntax::{ExprText, Form};
use crate::rules::{Expr, Kind, Type};
use crate::source::{Diagnostic, Result, Span, limits};

impl Checker<'_> {
    /// Checks a node that has to have the `wanted` type, if one is given.
    pub(super) fn check(&mut self, node: &ExprText, wanted: Option<Type>) -> Result<Expr> {
        let value = self.infer(node, wanted)?;
        match wanted {
            Some(ty) => self.coerce(value, ty),
            None => Ok(value),
        }
    }

    pub(super) fn number(&mut self, node: &ExprText) -> Result<Expr> {
        self.check(node, Some(Type::Number))
    }

    pub(super) fn flag(&mut self, node: &ExprText) -> Result<Expr> {
        self.check(node, Some(Type::Flag))
    }

    /// Checks a node, with a hint of its type that settles what a label means.
    pub(super) fn infer(&mut self, node: &ExprText, hint: Option<Type>) -> Result<Expr> {
        self.depth += 1;
        limits::DEPTH
            .check(self.depth)
            .map_err(|error| error.at(&node.span))?;
        let value = self.form(node, hint);
        self.depth -= 1;
        value
    }

    fn form(&mut self, node: &ExprText, hint: Option<Type>) -> Result<Expr> {
        let span = &node.span;
        // Where dice are wanted, `2d6 + 1` is dice notation as a whole, and is kept unrolled.
        if hint == Some(Type::Dice)
            && let Some(dice) = self.as_notation(span)
        {
            return Ok(dice);
        }
        match &node.form {
            Form::Number(value) => Ok(self.constant(*value, Type::Number, span)),
            Form::Dice(dice) => Ok(self.literal_dice(dice, span)),
            Form::Counted(..) | Form::Kept(..) => self.composed_dice(node),
            Form::DiceList(_) if let Some(dice) = self.as_notation(span) => Ok(dice),
            Form::Name(_) | Form::Quoted(_)
                if let Some(Type::Deck(_)) = hint
                    && let Some(deck) = self.declared_deck(node) =>
            {
                Ok(deck)
            }
            Form::Quoted(name) => self.label(name, hint),
            Form::Name(name) => self.deck_or_single_value(self.name(name, hint)?, hint),
            Form::Not(inner) => self.flag(inner).map(|inner| self.negated(inner)),
            Form::Negative(inner) => {
                let zero = self.constant(0, Type::Number, span);
                let inner = self.number(inner)?;
                Ok(self.math(Operator::Subtract, zero, inner, span))
            }
            Form::Binary(operator, a, b) => self.binary(*operator, a, b, span),
            Form::Field(owner, name) => {
                let value = self.field(owner, name, span)?;
                self.deck_or_single_value(value, hint)
            }
            Form::Index(table, keys) => self.index(table, keys, span),
            Form::Call(name, values) => self.call(&CallText { name, values, span }, hint),
            Form::Ask(..) if let Some(question) = ExtremeText::of(node) => {
                self.extreme_of_group(&question, None)
            }
            Form::Ask(name, query, each) => self.ask(name, query, each.as_deref(), span),
            Form::DiceList(_) => self.pool(node),
            Form::IsStanding(figure) => self.is_standing(figure, span),
            Form::In(subject, labels) => {
                let mut steps = Vec::new();
                let subject = self.comparable(subject, None)?;
                let subject = self.hold(subject, &mut steps);
                let (test, _) = self.is_among(&subject, labels)?;
                steps.push(test);
                Ok(self.sequence(steps, span))
            }
            Form::As(value, choice) => self.convert(value, choice, span),
            Form::Else(value, otherwise) => self.or_else(value, otherwise, hint, span),
            Form::Block(steps) => self.block(steps, hint, span),
            Form::If(test, then, otherwise) => {
                self.conditional(test, then, otherwise.as_deref(), hint, span)
            }
            Form::Match(subject, arms) => self.matching(subject, arms, hint, span),
            Form::Let(name, kind, value) => {
                let kind = self.new_value(name, kind.as_ref(), value)?;
                Ok(self.make(kind, Type::Nothing, span))
            }
            Form::Assign(text) => self.assign(text, span),
            Form::For(query, body) => {
                self.each(query, span, |checker| checker.loop_body(None, body))
            }
            Form::Repeat(times, condition, body) => {
                let times = self.number(times)?;
                let body = self.loop_body(condition.as_deref(), body)?;
                Ok(self.repeated(times, body, span))
            }
            Form::While(condition, body) => {
                let body = self.loop_body(Some(condition), body)?;
                Ok(self.make(Kind::Loop(Box::new(body)), Type::Nothing, span))
            }
            Form::Skip => self.leave_loop(Kind::Skip, span),
            Form::Stop => self.leave_loop(Kind::Stop, span),
            Form::Return(value) => self.leave(value.as_deref(), span),
            Form::Require(condition, message) => {
                let condition = self.flag(condition)?;
                let kind = Kind::Require(Box::new(condition), message.text().to_owned());
                Ok(self.make(kind, Type::Nothing, span))
            }
            Form::Say(text) => {
                let pieces = self.pieces(text)?;
                Ok(self.make(Kind::Say(pieces), Type::Nothing, span))
            }
        }
    }

    fn or_else(
        &mut self,
        value: &ExprText,
        otherwise: &ExprText,
        hint: Option<Type>,
        span: &Span,
    ) -> Result<Expr> {
        if let Some(question) = ExtremeText::of(value) {
            return self.extreme_of_group(&question, Some(otherwise));
        }
        let value = self.infer(value, hint.filter(|ty| matches!(ty, Type::Choice(_))))?;
        match value.ty {
            Type::Choice(choice) => self.label_or_else(value, choice, otherwise, span),
            ty if ty.may_be_nobody() => {
                let otherwise = self.check(otherwise, Some(ty))?;
                Ok(self.make(Kind::Else(Box::new(value), Box::new(otherwise)), ty, span))
            }
            ty => {
                let message = "`else` goes after an `if { ... }`, a figure that may be nobody, a label, or the `max` or `min` of a group";
                let hint = format!("this is {}", self.program.describe(ty));
                Err(Diagnostic::new(message).at(&value.span).hint(hint))
            }
        }
    }

    pub(super) fn negated(&self, flag: Expr) -> Expr {
        self.math_with(Operator::Equal, flag, 0)
    }

    fn binary(
        &mut self,
        operator: Operator,
        a: &ExprText,
        b: &ExprText,
        span: &Span,
    ) -> Result<Expr> {
        if let Operator::And | Operator::Or = operator {
            let a = self.flag(a)?;
            let b = self.flag(b)?;
            let decided = self.constant(i64::from(operator == Operator::Or), Type::Flag, span);
            return Ok(if operator == Operator::And {
                self.branch(a, b, decided, span)
            } else {
                self.branch(a, decided, b, span)
            });
        }
        if !operator.compares() {
            let a = self.number(a)?;
            let b = self.number(b)?;
            return Ok(self.math(operator, a, b, span));
        }
        // A label on the left takes its meaning from the right.
        let (a, b) = if self.is_bare_label(a) && !self.is_bare_label(b) {
            let b = self.comparable(b, None)?;
            (self.check(a, Some(b.ty))?, b)
        } else {
            let a = self.comparable(a, None)?;
            let b = self.check(b, Some(a.ty))?;
            (a, b)
        };
        if !matches!(operator, Operator::Equal | Operator::Differs)
            && !matches!(a.ty, Type::Number | Type::Choice(_))
        {
            let error =
                Diagnostic::new(format!("{} has no order", self.program.describe(a.ty))).at(span);
            return Err(error.hint("compare it with `==` or `!=`"));
        }
        Ok(self.math(operator, a, b, span))
    }

    pub(super) fn comparable(&mut self, node: &ExprText, hint: Option<Type>) -> Result<Expr> {
        let value = self.infer(node, hint)?;
        let value = self.as_code(self.rolled(value));
        match value.ty {
            Type::Number | Type::Flag | Type::Choice(_) => Ok(value),
            ty if ty.may_be_nobody() => Ok(value),
            _ => Err(self.mismatch(&value, Type::Number)),
        }
    }

    /// Whether `subject` is one of the labels, and those of them that are constants.
    pub(super) fn is_among(
        &mut self,
        subject: &Expr,
        labels: &[ExprText],
    ) -> Result<(Expr, Vec<i64>)> {
        let mut any = self.constant(0, Type::Flag, &subject.span);
        let mut constants = Vec::new();
        for node in labels {
            let label = self.check(node, Some(subject.ty))?;
            if let Kind::Constant(value) = label.kind {
                constants.push(value);
            }
            let same = self.math(Operator::Equal, subject.clone(), label, &node.span);
            any = self.bounded(Expr {
                ty: Type::Flag,
                ..self.math(Operator::Or, any, same, &node.span)
            })?;
        }
        Ok((any, constants))
    }

    /// `label as Choice`: the label of another choice that has the same name.
    fn convert(&mut self, node: &ExprText, name: &Span, span: &Span) -> Result<Expr> {
        let value = self.comparable(node, None)?;
        let to = self.choice(name)?;
        let Type::Choice(from) = value.ty else {
            return Err(self.mismatch(&value, Type::Choice(to)));
        };
        let from = &self.program.choices[from];
        let target = &self.program.choices[to];
        let place = |at: usize| {
            self.label_number(to, from.label(at))
                .ok_or_else(|| target.refuse(name.text(), from.label(at)))
        };
        let places = (0..from.size())
            .map(|at| Ok(place(at).map_err(|error| error.at(span))? as i64))
            .collect::<Result<_>>()?;
        Ok(self.make(
            Kind::Lookup(places, Box::new(value)),
            Type::Choice(to),
            span,
        ))
    }
}
