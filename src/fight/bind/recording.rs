//! The code that counts what a report asks for beyond the tallies: formulas, and who a tally was against.

use super::Binder;
use crate::dice::{Bounds, Operator};
use crate::fight::asked::{Quantity, VariableSum};
use crate::fight::build::{LoopSize, Value, WriteLoops, Written};
use crate::outcome::Formula;
use crate::rules::{Addition, NOBODY};
use crate::source::Span;

impl<'a> Binder<'a> {
    /// What is done to nobody is not counted.
    pub(super) fn count_against_target(
        &mut self,
        addition: &'a Addition,
        figure: &Value,
        amount: &Value,
    ) -> Written {
        let targets = &self.counters.targets;
        let is_counted = targets.tallies.contains(&addition.tally);
        let Some(target) = addition.target.as_ref().filter(|_| is_counted) else {
            return Ok(());
        };
        let target = self.expr(target)?;
        let unit_of = |figure: i64| self.resolved.forces.unit_of(figure.max(0) as usize);
        let row = self.builder.map(figure, |figure| {
            let row = self.counters.targets.row(addition.tally, unit_of(figure));
            row.unwrap_or_default() as i64
        });
        let column = self
            .builder
            .map(&target, |figure| unit_of(figure).index() as i64);
        let counter = self.builder.math(Operator::Add, &row, &column);
        let is_somebody = self.builder.math_with(Operator::Differs, &target, NOBODY);
        let amount = self.builder.select(&is_somebody, amount, &Value::ZERO);
        self.builder.tally(&counter, &amount);
        Ok(())
    }

    /// Adds the running totals to the state, and has them and the counters follow the tallies.
    pub(super) fn lay_out_recordings(&mut self) {
        for recording in &self.resolved.recordings.all {
            self.builder
                .follow_in_counter(&recording.weights, recording.counter);
            for quantity in recording.at_end.terms() {
                if let Quantity::Sum(weights) = quantity {
                    self.builder.follow_in_state(weights);
                }
            }
        }
    }

    pub(super) fn end_recordings(&mut self) -> Written {
        self.builder.context.within = "a metric".to_owned();
        for recording in &self.resolved.recordings.all {
            let value = self.formula(&recording.at_end, &recording.span)?;
            self.builder.tally(&recording.counter.into(), &value);
        }
        Ok(())
    }

    fn formula(&mut self, formula: &Formula<Quantity>, span: &Span) -> Written<Value> {
        match formula {
            Formula::Number(number) => Ok(Value::Constant(*number)),
            Formula::Term(Quantity::Variables(sum)) => self.variable_sum(sum, span),
            Formula::Term(Quantity::Sum(weights)) => {
                let total = self.builder.running_total(weights);
                Ok(self.builder.get(total.expect("each sum was laid out")))
            }
            Formula::Operation(operator, left, right) => {
                let left = self.formula(left, span)?;
                let right = self.formula(right, span)?;
                self.builder.checked(*operator, &left, &right, span)
            }
        }
    }

    fn variable_sum(&mut self, sum: &VariableSum, span: &Span) -> Written<Value> {
        let total = self.builder.scratch(&Value::ZERO, Bounds::ANY);
        let size = LoopSize::new(5 * sum.variables.len() as u64, span);
        for owners in &sum.owners {
            let last = owners.end - 1;
            self.counting(&owners.start.into(), &last.into(), size, |binder, owner| {
                for variable in &sum.variables {
                    let value = binder.variable(*variable, &owner)?;
                    let before = binder.builder.get(total);
                    let after = binder
                        .builder
                        .checked(Operator::Add, &before, &value, span)?;
                    binder.builder.put(total, &after);
                }
                Ok(())
            })?;
        }
        Ok(self.builder.get(total))
    }
}
