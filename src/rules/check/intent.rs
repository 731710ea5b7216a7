//! What the designer means the tables to do: their order, and views of them.

use super::scope::{Access, Scope, ValueKind};
use super::{Checker, unused_step};
use crate::dice::Bounds;
use crate::rules::syntax::{AxisText, ExprText, OrderText, ViewText};
use crate::rules::{Expr, Order, Type, View};
use crate::source::{Diagnostic, Mistakes, Result, Span, limits, names};
use crate::table::{Axis, Frame};

impl Checker<'_> {
    pub(super) fn declare_intent(&mut self) -> Result<()> {
        let mut mistakes = Mistakes::default();
        for text in &self.file.orders {
            for table in &text.tables {
                let order = self.order(text, table);
                self.program.orders.extend(mistakes.keep(order));
            }
        }
        for text in &self.file.views {
            let view = self.in_scope(Scope::default(), |checker| checker.view(text));
            self.program.views.extend(mistakes.keep(view));
        }
        mistakes.finish()
    }

    fn order(&self, text: &OrderText, name: &Span) -> Result<Order> {
        let table = self.table(name)?;
        let axes = &self.program.tables[table].frame.axes;
        let known = || axes.iter().map(|axis| &axis.name);
        let kind = format!("axis of `{}`", name.text());
        let axis = names::position(known(), text.axis.text());
        let axis =
            axis.ok_or_else(|| names::unknown(&kind, text.axis.text(), known()).at(&text.axis))?;
        let all = &axes[axis].labels;
        let mut labels: Vec<usize> = if text.labels.is_empty() {
            (0..all.len()).collect()
        } else {
            Vec::new()
        };
        let is_of_the_choice = |label: &str| match self.program.key_types[table].get(axis) {
            Some(Type::Choice(choice)) => self.label_number(*choice, label).is_some(),
            _ => false,
        };
        for label in &text.labels {
            match names::position(all, label.text()) {
                Some(at) => labels.push(at),
                None if is_of_the_choice(label.text()) => {}
                None => {
                    return Err(
                        names::unknown("label", label.text(), &axes[axis].written).at(label)
                    );
                }
            }
        }
        let is_partial = labels.len() < text.labels.len();
        Ok(Order {
            table,
            axis,
            labels,
            rises: text.rises,
            is_partial,
        })
    }

    fn view(&mut self, text: &ViewText) -> Result<View> {
        let (axes, inputs): (Vec<Axis>, _) = text
            .axes
            .iter()
            .map(|axis| self.view_axis(axis))
            .collect::<Result<_>>()?;
        let size = axes.iter().fold(1, |size: usize, axis| {
            size.saturating_mul(axis.labels.len())
        });
        limits::POINTS
            .check(size)
            .map_err(|error| error.at(&text.name))?;
        let body = self.answer(&text.body)?;
        if let Type::Choice(_) = body.ty {
            let error = Diagnostic::new("a view shows a chance or a mean, and this gives a label")
                .at(&text.name);
            return Err(error.hint("compare the label with one that you care about, using `==`"));
        }
        let name = text.name.text().to_owned();
        let title = text.title.as_ref().unwrap_or(&text.name).text().to_owned();
        Ok(View {
            name,
            title,
            frame: Frame::standard(axes),
            inputs,
            body,
        })
    }

    fn view_axis(&mut self, axis: &AxisText) -> Result<(Axis, (usize, Vec<i64>))> {
        let kind = self.resolve(&axis.kind)?;
        let ValueKind { ty, bounds } = kind;
        let step = axis.step.as_ref().map_or(1, |step| step.size);
        if ty != Type::Number {
            self.program.warnings.extend(unused_step(axis));
        }
        let is_listed = bounds.low > i64::MIN && bounds.high < i64::MAX && step > 0;
        let (values, labels): (Vec<i64>, Vec<String>) = match ty {
            Type::Choice(choice) => (0..)
                .zip(self.program.choices[choice].labels().iter().cloned())
                .unzip(),
            Type::Flag => (0..).zip(["false", "true"].map(String::from)).unzip(),
            Type::Number if is_listed => {
                limits::POINTS
                    .check(bounds.size() / step as u64)
                    .map_err(|error| error.at(&axis.name))?;
                bounds
                    .values()
                    .step_by(step as usize)
                    .map(|value| (value, value.to_string()))
                    .unzip()
            }
            _ => {
                let error =
                    Diagnostic::new("a view needs a list of values for this").at(&axis.name);
                return Err(error.hint("give a choice, or a range such as `10..150 step 10`"));
            }
        };
        let bands =
            (ty == Type::Number).then(|| values.iter().copied().map(Bounds::only).collect());
        let written = match ty {
            Type::Choice(choice) => self.program.choices[choice].written().to_vec(),
            _ => labels.clone(),
        };
        let local = self.name_local(&axis.name, kind, Access::ReadOnly);
        Ok((
            Axis {
                name: axis.name.text().to_owned(),
                labels,
                written,
                bands,
            },
            (local, values),
        ))
    }

    /// An expression whose distribution is wanted.
    pub(super) fn answer(&mut self, node: &ExprText) -> Result<Expr> {
        let value = self.check(node, None)?;
        let value = self.as_code(self.rolled(value));
        if !matches!(value.ty, Type::Number | Type::Flag | Type::Choice(_)) {
            let error = Diagnostic::new(format!("this gives {}", self.program.describe(value.ty)))
                .at(&node.span);
            return Err(error.hint("only a number, a label, or true or false has odds"));
        }
        self.bounded(value)
    }
}
