//! Operators, with no code for what is already known.

use super::Builder;
use super::stop::Written;
use super::value::Value;
use crate::dice::{Bounds, Operator};
use crate::fight::Op;
use crate::fight::fault::Cause;
use crate::source::Span;

/// The longest list that arithmetic is done on item by item.
pub const LONGEST_MAP: u64 = 16_384;

impl Builder {
    /// Arithmetic that a designer wrote, which may overflow or divide by zero.
    pub fn checked(
        &mut self,
        operator: Operator,
        a: &Value,
        b: &Value,
        span: &Span,
    ) -> Written<Value> {
        if !a.known().may_fail(operator, b.known()) {
            return Ok(self.math(operator, a, b));
        }
        let cause = if matches!(operator, Operator::Divide | Operator::Remainder) {
            Cause::Division
        } else {
            Cause::Overflow
        };
        if let (Some(x), Some(y)) = (a.constant(), b.constant()) {
            return match operator.apply(x, y) {
                Some(result) => Ok(Value::Constant(result)),
                None => self.fail(b, cause, span),
            };
        }
        let (bounds, _) = a.bounds().after(operator, b.bounds());
        let a = self.slot(a);
        let b = self.slot(b);
        let fault = self.fault(cause, span);
        let result = self.compute(|to| Op::Checked {
            to,
            operator,
            a,
            b,
            fault,
        });
        Ok(Value::held(result, bounds.into()))
    }

    /// Arithmetic that cannot fail.
    pub fn math(&mut self, operator: Operator, a: &Value, b: &Value) -> Value {
        if let Some(value) = self
            .fold([a, b], |[x, y]| operator.apply(x, y))
            .or_else(|| unchanged(operator, a, b))
        {
            return value;
        }
        let known = a.known().after(operator, b.known());
        if let Some(value) = known.bounds.constant() {
            return Value::Constant(value);
        }
        let a = self.slot(a);
        let b = self.slot(b);
        Value::Held(self.compute(|to| Op::Math { to, operator, a, b }), known)
    }

    pub fn math_with(&mut self, operator: Operator, a: &Value, b: i64) -> Value {
        self.math(operator, a, &Value::Constant(b))
    }

    /// `yes` if the test is other than 0, and otherwise `no`.
    pub fn select(&mut self, test: &Value, yes: &Value, no: &Value) -> Value {
        if let Some(holds) = test.truth() {
            return if holds { yes } else { no }.clone();
        }
        if let Some(value) = self.fold([test, yes, no], |[test, yes, no]| {
            Some(if test != 0 { yes } else { no })
        }) {
            return value;
        }
        let are_flags = [test, yes, no]
            .iter()
            .all(|value| Bounds::FLAG.covers(value.bounds()));
        match (yes.constant(), no.constant()) {
            (Some(same), Some(other)) if same == other => yes.clone(),
            (Some(1), Some(0)) if are_flags => test.clone(),
            (_, Some(0)) if are_flags => self.math(Operator::And, test, yes),
            (Some(1), _) if are_flags => self.math(Operator::Or, test, no),
            _ => {
                let known = yes.known().join(no.known());
                let test = self.slot(test);
                let yes = self.slot(yes);
                let no = self.slot(no);
                Value::Held(self.compute(|to| Op::Select { to, test, yes, no }), known)
            }
        }
    }

    /// The result without any code: of constants, or of lookups that can be combined into one.
    fn fold<const N: usize>(
        &mut self,
        values: [&Value; N],
        combine: impl Fn([i64; N]) -> Option<i64>,
    ) -> Option<Value> {
        let size = values
            .iter()
            .filter_map(|value| value.source())
            .map(|(_, domain)| domain.bounds.size())
            .max();
        if let Some(size) = size {
            let is_lookup = values.iter().any(|value| matches!(value, Value::Mapped(_)));
            let is_worth_it = if is_lookup {
                size <= LONGEST_MAP
            } else {
                self.context.is_trying && size <= 64
            };
            if !(self.style.folds && is_worth_it) {
                return None;
            }
            self.budget.count(size);
        }
        Value::zip(values, combine)
    }
}

/// The operand that is also the result.
fn unchanged(operator: Operator, a: &Value, b: &Value) -> Option<Value> {
    if a.bounds().survives(operator, b.bounds()) {
        return Some(a.clone());
    }
    let keeps_right = operator.commutes() && b.bounds().survives(operator, a.bounds());
    keeps_right.then(|| b.clone())
}
