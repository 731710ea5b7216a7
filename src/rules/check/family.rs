//! A value for each label: the axes of a declaration, and the labels that choose one of its values.

use super::scope::ValueKind;
use super::{Checker, distinct, unused_step};
use crate::dice::{Bounds, Operator};
use crate::rules::syntax::{AxisText, ExprText, FamilyText};
use crate::rules::{Expr, Family, FamilyAxis, Kind, Reference, Type};
use crate::source::{Diagnostic, Result, Span, limits, names};

impl Checker<'_> {
    pub(super) fn family(&mut self, text: &FamilyText) -> Result<Family> {
        distinct("kind of label", text.axes.iter().map(|axis| &axis.name))
            .map_err(|error| error.hint("name each, as in `[from: Zone, to: Zone]`"))?;
        let mut family = Family {
            name: text.name.text().to_owned(),
            axes: Vec::new(),
        };
        for axis in &text.axes {
            family.axes.push(self.family_axis(axis)?);
            let count = limits::LABELS.check(self.program.values_for_labels(|_| 1) + family.size());
            count.map_err(|error| error.at(&text.name))?;
            self.program.warnings.extend(unused_step(axis));
        }
        Ok(family)
    }

    fn family_axis(&self, axis: &AxisText) -> Result<FamilyAxis> {
        let name = axis.name.text();
        let how = "name a choice between the brackets, and list its labels in a line like `choice Part = head, body`";
        let kind = self.resolve(&axis.kind).map_err(|error| error.note(how));
        let ValueKind { ty, bounds } = kind?;
        let has_ends = bounds.low > i64::MIN && bounds.high < i64::MAX;
        match ty {
            Type::Choice(choice) => Ok(FamilyAxis::of_choice(name, choice, &self.program)),
            Type::Flag => Ok(FamilyAxis::of_flag(name)),
            Type::Number if has_ends => {
                let count = limits::LABELS.check(bounds.size());
                count.map_err(|error| error.at(&axis.name))?;
                Ok(FamilyAxis::of_numbers(name, bounds))
            }
            _ => {
                let error = Diagnostic::new("a value for each label needs a list of labels");
                let hint = "give a choice, or a range with both ends, as in `[level: 1..9]`";
                Err(error.at(&axis.name).hint(hint))
            }
        }
    }

    /// A default for one value of a family. `locals` are those that it reads the labels from, one for each axis.
    pub(super) fn default_at(
        &self,
        default: &Expr,
        family: &Family,
        locals: &[usize],
        mut place: usize,
    ) -> Expr {
        if !family.has_labels() {
            return default.clone();
        }
        let span = &default.span;
        let mut steps = Vec::new();
        for (axis, local) in family.axes.iter().zip(locals).rev() {
            let label = axis.low + (place % axis.labels.size()) as i64;
            place /= axis.labels.size();
            let label = Box::new(self.constant(label, axis.ty, span));
            steps.push(self.make(Kind::Let(*local, label), Type::Nothing, span));
        }
        steps.push(default.clone());
        self.sequence(steps, span)
    }

    /// The reference, narrowed to the value that these labels choose.
    pub(super) fn with_labels(
        &mut self,
        mut reference: Reference,
        keys: &[ExprText],
        span: &Span,
    ) -> Result<Reference> {
        let family = self.program.variables[reference.variable].family.clone();
        match self.place_in(&family, keys, span)? {
            Some(Expr {
                kind: Kind::Constant(place),
                ..
            }) => reference.variable += place as usize,
            place => reference.place = place.map(Box::new),
        }
        Ok(reference)
    }

    /// Which value of a family these labels choose: a constant if they all are, and `None` if it has only one.
    pub(super) fn place_in(
        &mut self,
        family: &Family,
        keys: &[ExprText],
        span: &Span,
    ) -> Result<Option<Expr>> {
        if keys.len() != family.axes.len() {
            return Err(wrong_count_of_labels(family, keys.len()).at(span));
        }
        let mut place: Option<Expr> = None;
        for (axis, key) in family.axes.iter().zip(keys) {
            let label = self.place_on_axis(family, axis, key)?;
            let size = axis.labels.size() as i64;
            place = Some(match place {
                Some(outer) => self.inner_place(outer, size, label),
                None => label,
            });
        }
        Ok(place)
    }

    fn place_on_axis(
        &mut self,
        family: &Family,
        axis: &FamilyAxis,
        key: &ExprText,
    ) -> Result<Expr> {
        let value = self.check(key, Some(axis.ty))?;
        let bounds = Bounds::new(axis.low, axis.low + (axis.labels.size() as i64 - 1));
        match (&value.kind, axis.ty) {
            (&Kind::Constant(label), _) if bounds.contains(label) => {
                Ok(self.constant(label - axis.low, Type::Number, &key.span))
            }
            (Kind::Constant(label), Type::Number) => {
                let error = Diagnostic::new(format!("`{}` has no value for {label}", family.name));
                Err(error
                    .at(&key.span)
                    .hint(format!("`{}` has to be {bounds:#}", axis.name)))
            }
            (_, Type::Number) => {
                let what = format!("the `{}` of `{}`", axis.name, family.name);
                let number = self.within(value, bounds, &what);
                Ok(self.math_with(Operator::Subtract, number, axis.low))
            }
            // A label that no table has is only numbered for the next check, so it must not pass for a place.
            (Kind::Constant(_), _) => Ok(self.constant(0, Type::Number, &key.span)),
            _ => Ok(value),
        }
    }

    /// The place of a label on an axis of this size, within the place that the axes before it give.
    fn inner_place(&self, outer: Expr, size: i64, label: Expr) -> Expr {
        let span = label.span.clone();
        if let (Kind::Constant(outer), Kind::Constant(label)) = (&outer.kind, &label.kind) {
            return self.constant(outer * size + label, Type::Number, &span);
        }
        let first = self.math_with(Operator::Multiply, outer, size);
        self.math(Operator::Add, first, label, &span)
    }

    /// Refuses a name that stands for a value for each label, and has no labels after it.
    pub(super) fn single_value(&self, value: Expr) -> Result<Expr> {
        if let Kind::Variable(reference) = &value.kind
            && let family = &self.program.variables[reference.variable].family
            && family.has_labels()
        {
            return Err(wrong_count_of_labels(family, 0).at(&value.span));
        }
        Ok(value)
    }
}

fn wrong_count_of_labels(family: &Family, given: usize) -> Diagnostic {
    let name = &family.name;
    let Some(axis) = family.axes.first() else {
        return Diagnostic::new(format!("`{name}` has one value, and no labels")).hint(format!(
            "remove the brackets, or declare it as `{name}[Choice]`"
        ));
    };
    if given > 0 {
        let count = names::counted(family.axes.len(), "label");
        return Diagnostic::new(format!("`{name}` takes {count}"))
            .hint(format!("write `{}`", family.usage()));
    }
    Diagnostic::new(format!("`{name}` has a value for each `{}`", axis.name))
        .hint(format!("say which, as in `{}`", family.name_at(0)))
        .note("go through them all with `for`, or add them up with `sum(... for ...)`")
}
