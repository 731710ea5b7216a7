//! `if` and `match`.

use super::Checker;
use crate::dice::Bounds;
use crate::rules::syntax::{ArmText, ExprText};
use crate::rules::{Expr, Kind, Type};
use crate::source::{Diagnostic, Result, Span, names};

impl Checker<'_> {
    pub(super) fn conditional(
        &mut self,
        condition: &ExprText,
        then: &ExprText,
        otherwise: Option<&ExprText>,
        hint: Option<Type>,
        span: &Span,
    ) -> Result<Expr> {
        let condition = self.flag(condition)?;
        let mut branches = match otherwise {
            Some(otherwise) => self.alternatives(&[then, otherwise], hint)?,
            None => vec![self.check(then, Some(Type::Nothing))?, self.nothing(span)],
        };
        let then = branches.remove(0);
        let otherwise = branches.remove(0);
        Ok(self.branch(condition, then, otherwise, span))
    }

    pub(super) fn matching(
        &mut self,
        subject: &ExprText,
        arms: &[ArmText],
        hint: Option<Type>,
        span: &Span,
    ) -> Result<Expr> {
        let mut steps = Vec::new();
        let value = self.comparable(subject, None)?;
        let range = self.range_of(&value);
        let held = self.hold(value, &mut steps);
        let mut tests = Vec::new();
        let mut covered = Vec::new();
        for (at, arm) in arms.iter().enumerate() {
            let (test, constants) = self.is_among(&held, &arm.labels)?;
            let is_early_else = arm.labels.is_empty() && at + 1 < arms.len();
            if is_early_else || constants.iter().any(|label| covered.contains(label)) {
                let place = arm.labels.first().unwrap_or(&arm.body);
                let error =
                    Diagnostic::new("an earlier line of this `match` would always be taken first");
                return Err(error
                    .at(&place.span)
                    .hint("name each case once, and put `else` last"));
            }
            covered.extend(constants);
            tests.push(test);
        }
        let has_else = arms.last().is_some_and(|arm| arm.labels.is_empty());
        if !has_else {
            self.refuse_gaps(held.ty, range, &covered)
                .map_err(|error| error.at(&subject.span))?;
        }
        let bodies: Vec<&ExprText> = arms.iter().map(|arm| &arm.body).collect();
        let mut bodies = self.alternatives(&bodies, hint)?;
        let mut chain = bodies.pop().unwrap_or_else(|| self.nothing(span));
        for (test, body) in tests.into_iter().zip(bodies).rev() {
            chain = self.bounded(self.branch(test, body, chain, span))?;
        }
        steps.push(chain);
        Ok(self.sequence(steps, span))
    }

    /// The range of a roll, or of a named value that was given one.
    fn range_of(&self, value: &Expr) -> Bounds {
        let mut locals = self.scope.locals.iter();
        match &value.kind {
            Kind::Roll(rolled) if let Kind::Dice(dice) = &rolled.kind => dice.bounds(),
            Kind::Local(id) if let Some(local) = locals.find(|local| local.id == *id) => {
                local.kind.bounds
            }
            _ => Bounds::ANY,
        }
    }

    /// Refuses a `match` whose lines leave out a label, or a number of the range.
    fn refuse_gaps(&self, ty: Type, range: Bounds, covered: &[i64]) -> Result<()> {
        let missing: Vec<&str> = match ty {
            Type::Choice(choice) => (0..)
                .zip(self.program.choices[choice].labels())
                .filter(|(at, _)| !covered.contains(at))
                .map(|(_, label)| label.as_str())
                .collect(),
            Type::Flag if covered.len() == 2 => Vec::new(),
            Type::Number if range.values().all(|number| covered.contains(&number)) => Vec::new(),
            _ => vec!["other values"],
        };
        if missing.is_empty() {
            return Ok(());
        }
        let missing = names::list(missing);
        let error = Diagnostic::new(format!(
            "this `match` does not say what to do for: {missing}"
        ));
        Err(error.hint("add a line for each, or end with `else => ...`"))
    }

    /// Branches of which one is taken. They all get one type.
    fn alternatives(&mut self, nodes: &[&ExprText], mut hint: Option<Type>) -> Result<Vec<Expr>> {
        let wanted = hint;
        let mut values = Vec::new();
        for node in nodes {
            let value = if wanted == Some(Type::Nothing) {
                self.check(node, wanted)?
            } else {
                self.infer(node, hint)?
            };
            hint = hint
                .or(Some(value.ty)
                    .filter(|ty| matches!(ty, Type::Choice(_) | Type::Unit | Type::Side)));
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
}
