//! Values, and fitting each to the type that its place needs.

use super::Checker;
use crate::dice::{Dice, Operator};
use crate::rules::syntax::{Form, Node};
use crate::rules::{Expr, Kind, Type};
use crate::source::{Diagnostic, Result, Span, limits};

impl Checker<'_> {
    /// Checks a node that has to have the `wanted` type, if one is given.
    pub(super) fn check(&mut self, node: &Node, wanted: Option<Type>) -> Result<Expr> {
        let value = self.infer(node, wanted)?;
        match wanted {
            Some(ty) => self.coerce(value, ty),
            None => Ok(value),
        }
    }

    pub(super) fn number(&mut self, node: &Node) -> Result<Expr> {
        self.check(node, Some(Type::Number))
    }

    pub(super) fn flag(&mut self, node: &Node) -> Result<Expr> {
        self.check(node, Some(Type::Flag))
    }

    /// Checks a node, with a hint of its type that settles what a label means.
    pub(super) fn infer(&mut self, node: &Node, hint: Option<Type>) -> Result<Expr> {
        self.depth += 1;
        limits::DEPTH
            .check(self.depth)
            .map_err(|error| error.at(&node.span))?;
        let value = self.form(node, hint);
        self.depth -= 1;
        value
    }

    fn form(&mut self, node: &Node, hint: Option<Type>) -> Result<Expr> {
        let span = &node.span;
        if hint == Some(Type::Dice)
            && let Ok(dice) = Dice::parse(span)
        {
            return Ok(self.make(Kind::Dice(dice), Type::Dice, span));
        }
        match &node.form {
            Form::Number(value) => Ok(self.constant(*value, Type::Number, span)),
            Form::Dice(dice) => Ok(self.make(Kind::Dice(dice.clone()), Type::Dice, span)),
            Form::Name { name, quoted: true } => self.label(name, hint),
            Form::Name { name, .. } => self.name(name, hint),
            Form::Not(inner) => self.flag(inner).map(|inner| self.negated(inner)),
            Form::Negative(inner) => {
                let (zero, inner) = (self.constant(0, Type::Number, span), self.number(inner)?);
                Ok(self.math(Operator::Subtract, zero, inner, span))
            }
            Form::Binary(operator, a, b) => self.binary(*operator, a, b, span),
            Form::Field(owner, name) => self.field(owner, name, span),
            Form::Index(table, keys) => self.index(table, keys, span),
            Form::Call(name, values) => self.call(name, values, hint, span),
            Form::Ask(name, query, each) => self.ask(name, query, each.as_deref(), span),
            Form::IsStanding(figure) => {
                let figure = self.check(figure, Some(Type::Figure))?;
                Ok(self.make(Kind::IsStanding(Box::new(figure)), Type::Flag, span))
            }
            Form::In(subject, labels) => {
                let (mut steps, subject) = (Vec::new(), self.comparable(subject, None)?);
                let subject = self.hold(subject, &mut steps);
                steps.push(self.is_among(&subject, labels)?.0);
                Ok(self.sequence(steps, span))
            }
            Form::As(value, choice) => self.convert(value, choice, span),
            Form::Else(value, otherwise) => {
                let value = self.infer(value, hint.filter(|ty| matches!(ty, Type::Choice(_))))?;
                if let Type::Choice(choice) = value.ty {
                    return self.label_or_else(value, choice, otherwise, span);
                }
                if !matches!(value.ty, Type::Figure | Type::Side) {
                    let error = Diagnostic::new(
                        "`else` goes after an `if { ... }`, a figure that may be nobody, or a label",
                    );
                    return Err(error
                        .at(&value.span)
                        .hint(format!("this is {}", self.program.describe(value.ty))));
                }
                let (ty, otherwise) = (value.ty, self.check(otherwise, Some(value.ty))?);
                Ok(self.make(Kind::Else(Box::new(value), Box::new(otherwise)), ty, span))
            }
            _ => self.step(node, hint),
        }
    }

    pub(super) fn negated(&self, flag: Expr) -> Expr {
        self.math_with(Operator::Equal, flag, 0)
    }

    fn binary(&mut self, operator: Operator, a: &Node, b: &Node, span: &Span) -> Result<Expr> {
        if let Operator::And | Operator::Or = operator {
            let (a, b) = (self.flag(a)?, self.flag(b)?);
            let decided = self.constant(i64::from(operator == Operator::Or), Type::Flag, span);
            return Ok(if operator == Operator::And {
                self.branch(a, b, decided, span)
            } else {
                self.branch(a, decided, b, span)
            });
        }
        if !operator.compares() {
            let (a, b) = (self.number(a)?, self.number(b)?);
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

    pub(super) fn comparable(&mut self, node: &Node, hint: Option<Type>) -> Result<Expr> {
        let value = self.infer(node, hint)?;
        let value = self.as_code(self.rolled(value));
        match value.ty {
            Type::Number | Type::Flag | Type::Choice(_) | Type::Figure | Type::Side => Ok(value),
            _ => Err(self.mismatch(&value, Type::Number)),
        }
    }

    /// Whether `subject` is one of the labels, and those of them that are constants.
    pub(super) fn is_among(&mut self, subject: &Expr, labels: &[Node]) -> Result<(Expr, Vec<i64>)> {
        let (mut any, mut constants) = (self.constant(0, Type::Flag, &subject.span), Vec::new());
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
    fn convert(&mut self, node: &Node, name: &Span, span: &Span) -> Result<Expr> {
        let (value, to) = (self.comparable(node, None)?, self.choice(name)?);
        let Type::Choice(from) = value.ty else {
            return Err(self.mismatch(&value, Type::Choice(to)));
        };
        let (from, target) = (&self.program.choices[from], &self.program.choices[to]);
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

    /// Dice become their result.
    pub(super) fn rolled(&self, value: Expr) -> Expr {
        let value = self.without_words(value);
        let span = value.span.clone();
        if value.ty == Type::Dice {
            self.make(Kind::Roll(Box::new(value)), Type::Number, &span)
        } else {
            value
        }
    }

    /// A cell that may hold a word becomes its dice or its number.
    fn without_words(&self, value: Expr) -> Expr {
        let span = value.span.clone();
        match self.base_of(value.ty) {
            Some(base @ (Type::Dice | Type::Number)) => {
                self.make(Kind::Plain(Box::new(value)), base, &span)
            }
            _ => value,
        }
    }

    /// A code with marks becomes the code alone.
    pub(super) fn as_code(&self, value: Expr) -> Expr {
        let span = value.span.clone();
        match self.base_of(value.ty) {
            Some(code @ Type::Choice(_)) => self.make(Kind::Part(Box::new(value), 0), code, &span),
            _ => value,
        }
    }

    fn base_of(&self, ty: Type) -> Option<Type> {
        let Type::Compound(compound) = ty else {
            return None;
        };
        self.program.compounds[compound].base
    }

    pub(super) fn coerce(&self, value: Expr, wanted: Type) -> Result<Expr> {
        let value = match wanted {
            Type::Number => self.rolled(value),
            Type::Dice => self.without_words(value),
            Type::Choice(_) => self.as_code(value),
            _ => value,
        };
        match value.ty {
            ty if ty == wanted || ty == Type::Never => Ok(value),
            _ if wanted == Type::Nothing && value.effects.changes => {
                let span = value.span.clone();
                Ok(self.sequence(vec![value, self.nothing(&span)], &span))
            }
            _ => Err(self.mismatch(&value, wanted)),
        }
    }

    pub(super) fn mismatch(&self, value: &Expr, wanted: Type) -> Diagnostic {
        let (is, needed) = (
            self.program.describe(value.ty),
            self.program.describe(wanted),
        );
        let hint = match (value.ty, wanted) {
            (_, Type::Nothing) => {
                let error = Diagnostic::new("this is worked out, and then nothing is done with it").at(&value.span);
                return error.hint("keep it with `let`, or set something with `=`");
            }
            (Type::Number | Type::Dice, Type::Flag) => "compare it with something, as in `> 0`".to_owned(),
            (Type::Number | Type::Dice, Type::Choice(choice))
                if self.program.choices[choice].find_even_absent(value.span.text()).is_some() =>
            {
                format!("put the label between quotes: `\"{}\"`", value.span.text())
            }
            (Type::Flag, Type::Number) => "write `if ... { 1 } else { 0 }`".to_owned(),
            (Type::Needed(_), _) => "roll against it with `meets(...)`".to_owned(),
            (Type::Row(_) | Type::Compound(_), _) => "name the part that you want after a `.`".to_owned(),
            (Type::Pool, _) => "use `sum(...)`, `highest(...)` or `count(... >= 5)`".to_owned(),
            (Type::Figure, Type::Side) => "add `.side`".to_owned(),
            (Type::Figure, _) => {
                "name one of its stats after a `.`, or give the kind of a rule's value, as in `(x: number)`".to_owned()
            }
            (_, Type::Figure) => {
                "a rule's values are figures unless their kind is given, as in `(x: number)`".to_owned()
            }
            (Type::Choice(from), Type::Choice(to)) => {
                let (from, to) = (&self.program.choices[from], &self.program.choices[to]);
                match from.labels().iter().any(|label| to.find(label).is_some()) {
                    true => format!("add `as {}`", to.name()),
                    false => format!("give {needed} here; between brackets, check the order"),
                }
            }
            (Type::Nothing, _) => "end it with a value, and give each `if` an `else`".to_owned(),
            _ => format!("give {needed} here"),
        };
        Diagnostic::new(format!("this is {is}, where {needed} is needed"))
            .at(&value.span)
            .hint(hint)
    }
}
