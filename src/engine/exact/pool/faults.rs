//! The operations that can trap, for some of the ways in which the dice fall.

use super::PoolFailure;
use super::execute::{Execution, PoolExit};
use super::formula::Formula;
use super::paths::CodePath;
use crate::dice::{Bounds, Operator};
use crate::fight::Op;

impl Execution<'_, '_> {
    /// Dice for which an operation traps get an exit to it, where the interpreter then finds the fault.
    pub(super) fn is_sure_fault(
        &mut self,
        op: Op,
        place: usize,
        path: &CodePath,
    ) -> Result<bool, PoolFailure> {
        let slots: Vec<usize> = op.operands().map(|slot| slot as usize).collect();
        let values: Vec<Formula> = op.operands().map(|slot| self.read(slot)).collect();
        let fails = if let Op::Within { bounds, .. } = op {
            self.is_outside(values[0], bounds)
        } else if let Op::Checked { operator, .. } = op {
            self.fails(operator, values[0], values[1])?
        } else {
            Formula::ZERO
        };
        if fails != Formula::ZERO {
            let test = path.test(&mut self.formulas);
            let test = self.formulas.min(test, fails);
            let exit = PoolExit {
                place,
                slots,
                counters: Vec::new(),
            };
            let fault = self.add_exit(exit, &values, test);
            self.progress.faults.push(fault);
        }
        Ok(fails == Formula::ONE)
    }

    fn is_outside(&mut self, value: Formula, allowed: Bounds) -> Formula {
        let possible = self.formulas.bounds(value);
        let Some(inside) = possible.meet(allowed) else {
            return Formula::ONE;
        };
        let [low, high] = [inside.low, inside.high].map(Formula::constant);
        let is_below = self.formulas.math(Operator::Less, value, low);
        let is_above = self.formulas.math(Operator::Greater, value, high);
        self.formulas.max(&[is_below, is_above])
    }

    fn fails(
        &mut self,
        operator: Operator,
        a: Formula,
        b: Formula,
    ) -> Result<Formula, PoolFailure> {
        if let (Some(a), Some(b)) = (a.as_constant(), b.as_constant()) {
            return Ok(Formula::constant(operator.apply(a, b).is_none().into()));
        }
        let (_, can_overflow) = self
            .formulas
            .bounds(a)
            .after(operator, self.formulas.bounds(b));
        if can_overflow {
            return Err(PoolFailure::Unsuited);
        }
        if matches!(operator, Operator::Divide | Operator::Remainder) {
            return Ok(self.formulas.math(Operator::Equal, b, Formula::ZERO));
        }
        Ok(Formula::ZERO)
    }
}
