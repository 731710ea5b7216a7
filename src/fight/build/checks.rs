//! Code that stops a trial at a mistake in the rules.

use super::Builder;
use super::stop::{Stop, Written};
use super::value::Value;
use crate::dice::Bounds;
use crate::fight::Op;
use crate::fight::fault::{Cause, Fault};
use crate::source::Span;

/// No value is within these.
const EMPTY: Bounds = Bounds::new(1, 0);

impl Builder {
    pub(super) fn fault(&mut self, cause: Cause, span: &Span) -> u32 {
        let faults = &mut self.remarks.faults;
        faults.push(Fault {
            span: span.clone(),
            within: self.context.within.clone(),
            cause,
        });
        faults.len() as u32 - 1
    }

    /// Play that gets here is a mistake in the rules, about this value.
    pub fn fail<T>(&mut self, value: &Value, cause: Cause, span: &Span) -> Written<T> {
        let fault = self.fault(cause, span);
        if self.context.is_evaluating {
            let fault = &self.remarks.faults[fault as usize];
            return Err(fault.diagnostic(value.bounds().low).into());
        }
        let value = self.slot(value);
        self.emit(Op::Within {
            value,
            bounds: EMPTY,
            fault,
        });
        self.emit(Op::Halt);
        Err(Stop::Unreachable)
    }

    /// The value, which is a mistake outside the bounds.
    pub fn within(
        &mut self,
        value: Value,
        bounds: Bounds,
        span: &Span,
        cause: impl FnOnce() -> Cause,
    ) -> Written<Value> {
        if bounds.covers(value.bounds()) {
            return Ok(value);
        }
        let Some(known) = value.known().meet(bounds) else {
            return self.fail(&value, cause(), span);
        };
        let value = self.slot(&value);
        let fault = self.fault(cause(), span);
        self.emit(Op::Within {
            value,
            bounds,
            fault,
        });
        Ok(Value::held(value, known))
    }
}
