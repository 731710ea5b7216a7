//! Operators as Cranelift instructions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::calls;
use super::translate::Translator;
use crate::dice::Operator;

impl Translator<'_> {
    /// `known` is the right operand, if it is a constant.
    pub(super) fn math(
        &mut self,
        operator: Operator,
        a: Value,
        b: Value,
        known: Option<i64>,
    ) -> Value {
        let ins = self.builder.ins();
        let condition = match operator {
            Operator::Add => return ins.iadd(a, b),
            Operator::Subtract => return ins.isub(a, b),
            Operator::Multiply => return ins.imul(a, b),
            Operator::Divide | Operator::Remainder => return self.divide(operator, a, b, known),
            Operator::Min => return ins.smin(a, b),
            Operator::Max => return ins.smax(a, b),
            Operator::And => return ins.band(a, b),
            Operator::Or => return ins.bor(a, b),
            Operator::Xor => return ins.bxor(a, b),
            Operator::NthBit if known == Some(0) => return ins.ctz(a),
            Operator::NthBit => return self.call(calls::nth_bit(), [a, b, b]),
            Operator::SharedBits => {
                let both = ins.band(a, b);
                return self.builder.ins().popcnt(both);
            }
            Operator::Less => IntCC::SignedLessThan,
            Operator::AtMost => IntCC::SignedLessThanOrEqual,
            Operator::Equal => IntCC::Equal,
            Operator::Differs => IntCC::NotEqual,
            Operator::AtLeast => IntCC::SignedGreaterThanOrEqual,
            Operator::Greater => IntCC::SignedGreaterThan,
        };
        let holds = ins.icmp(condition, a, b);
        self.builder.ins().uextend(I64, holds)
    }

    /// The result, and whether working it out failed.
    pub(super) fn checked(&mut self, operator: Operator, a: Value, b: Value) -> (Value, Value) {
        match operator {
            Operator::Add => self.builder.ins().sadd_overflow(a, b),
            Operator::Subtract => self.builder.ins().ssub_overflow(a, b),
            Operator::Multiply => self.builder.ins().smul_overflow(a, b),
            _ => (self.math(operator, a, b, None), self.cannot_divide(a, b)),
        }
    }

    fn cannot_divide(&mut self, a: Value, b: Value) -> Value {
        let [by_zero, is_least, by_minus_one] = [(b, 0), (a, i64::MIN), (b, -1)]
            .map(|(value, number)| self.compare(IntCC::Equal, value, number));
        let overflows = self.builder.ins().band(is_least, by_minus_one);
        self.builder.ins().bor(by_zero, overflows)
    }

    /// The processor rounds toward zero and traps on a bad divisor. Ours rounds down, and never traps.
    fn divide(&mut self, operator: Operator, a: Value, mut b: Value, known: Option<i64>) -> Value {
        let (zero, one) = (self.number(0), self.number(1));
        if known.is_none_or(|divisor| divisor <= 0) {
            let fails = self.cannot_divide(a, b);
            b = self.builder.ins().select(fails, one, b);
        }
        let quotient = self.builder.ins().sdiv(a, b);
        let whole = self.builder.ins().imul(quotient, b);
        let rest = self.builder.ins().isub(a, whole);
        let signs = self.builder.ins().bxor(rest, b);
        let (differ, is_left) = (
            self.compare(IntCC::SignedLessThan, signs, 0),
            self.compare(IntCC::NotEqual, rest, 0),
        );
        let rounded_up = self.builder.ins().band(differ, is_left);
        let mend = self.builder.ins().select(
            rounded_up,
            if operator == Operator::Divide { one } else { b },
            zero,
        );
        if operator == Operator::Divide {
            self.builder.ins().isub(quotient, mend)
        } else {
            self.builder.ins().iadd(rest, mend)
        }
    }
}
