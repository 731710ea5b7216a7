//! Operators as Cranelift instructions.

use std::array::from_fn;
use std::sync::LazyLock;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::{Emitter, ItemAddress};
use crate::dice::{Bounds, Operator};

/// For each byte, the places of its set bits.
static SET_BITS: LazyLock<[[u8; 8]; 256]> = LazyLock::new(|| {
    let place = |byte, below| Operator::NthBit.apply(byte as i64, below as i64);
    from_fn(|byte| from_fn(|below| place(byte, below).unwrap_or_default() as u8))
});

impl Emitter<'_> {
    /// `known` is what has been proved of the operands.
    pub fn math(&mut self, operator: Operator, a: Value, b: Value, known: [Bounds; 2]) -> Value {
        let left = known[0];
        let is_natural = left.low >= 0;
        let known = known[1].constant();
        match operator {
            Operator::Divide if is_natural && known > Some(0) => self.ins().udiv(a, b),
            Operator::Remainder if is_natural && known > Some(0) => self.ins().urem(a, b),
            Operator::Add => self.ins().iadd(a, b),
            Operator::Subtract => self.ins().isub(a, b),
            Operator::Multiply => self.ins().imul(a, b),
            Operator::Divide | Operator::Remainder => self.divide(operator, a, b, known),
            Operator::Min => self.ins().smin(a, b),
            Operator::Max => self.ins().smax(a, b),
            Operator::And => self.ins().band(a, b),
            Operator::Or => self.ins().bor(a, b),
            Operator::Xor => self.ins().bxor(a, b),
            Operator::NthBit if known == Some(0) => self.ins().ctz(a),
            Operator::NthBit => self.nth_bit(a, b, left),
            Operator::SharedBits => {
                let both = self.ins().band(a, b);
                self.ins().popcnt(both)
            }
            Operator::Less => self.flag(IntCC::SignedLessThan, a, b),
            Operator::AtMost => self.flag(IntCC::SignedLessThanOrEqual, a, b),
            Operator::Equal => self.flag(IntCC::Equal, a, b),
            Operator::Differs => self.flag(IntCC::NotEqual, a, b),
            Operator::AtLeast => self.flag(IntCC::SignedGreaterThanOrEqual, a, b),
            Operator::Greater => self.flag(IntCC::SignedGreaterThan, a, b),
        }
    }

    /// The result, and whether working it out failed. Only these three and a division can fail.
    pub fn checked(&mut self, operator: Operator, a: Value, b: Value) -> (Value, Value) {
        if operator == Operator::Add {
            self.ins().sadd_overflow(a, b)
        } else if operator == Operator::Subtract {
            self.ins().ssub_overflow(a, b)
        } else if operator == Operator::Multiply {
            self.ins().smul_overflow(a, b)
        } else {
            let result = self.math(operator, a, b, [Bounds::ANY; 2]);
            (result, self.cannot_divide(a, b))
        }
    }

    /// It narrows the bits down by halves to one byte, and looks that up. Cranelift has no instruction for it, and a call
    /// would cost most of the registers.
    fn nth_bit(&mut self, mut bits: Value, mut below: Value, known: Bounds) -> Value {
        let mut passed = self.number(0);
        for half in [32, 16, 8] {
            if Bounds::new(0, (1 << half) - 1).covers(known) {
                continue;
            }
            let lower = self.mask(bits, 1 << half);
            let in_lower = self.ins().popcnt(lower);
            let is_in_lower = self.ins().icmp(IntCC::SignedLessThan, below, in_lower);
            let upper = self.ins().ushr_imm_u(bits, half);
            bits = self.ins().select(is_in_lower, lower, upper);
            let below_in_upper = self.ins().isub(below, in_lower);
            below = self.ins().select(is_in_lower, below, below_in_upper);
            let past_lower = self.ins().iadd_imm_s(passed, half);
            passed = self.ins().select(is_in_lower, passed, past_lower);
        }
        let row = self.ins().ishl_imm_u(bits, 3);
        let index = self.ins().iadd(row, below);
        let index = self.mask(index, size_of_val(&*SET_BITS));
        let table = self.number(SET_BITS.as_ptr() as i64);
        let base = self.ins().iadd(table, index);
        let within_byte = self.load_constant(ItemAddress {
            base,
            offset: 0,
            width: 1,
        });
        self.ins().iadd(passed, within_byte)
    }

    pub fn flag(&mut self, condition: IntCC, a: Value, b: Value) -> Value {
        let holds = self.ins().icmp(condition, a, b);
        self.ins().uextend(I64, holds)
    }

    fn cannot_divide(&mut self, a: Value, b: Value) -> Value {
        let by_zero = self.compare(IntCC::Equal, b, 0);
        let is_least = self.compare(IntCC::Equal, a, i64::MIN);
        let by_minus_one = self.compare(IntCC::Equal, b, -1);
        let overflows = self.ins().band(is_least, by_minus_one);
        self.ins().bor(by_zero, overflows)
    }

    /// The processor rounds toward zero and crashes on a bad divisor. Ours rounds down, and never crashes.
    fn divide(&mut self, operator: Operator, a: Value, mut b: Value, known: Option<i64>) -> Value {
        let zero = self.number(0);
        let one = self.number(1);
        if known.is_none_or(|divisor| divisor <= 0) {
            let fails = self.cannot_divide(a, b);
            b = self.ins().select(fails, one, b);
        }
        let quotient = self.ins().sdiv(a, b);
        let whole = self.ins().imul(quotient, b);
        let rest = self.ins().isub(a, whole);
        let signs = self.ins().bxor(rest, b);
        let signs_differ = self.compare(IntCC::SignedLessThan, signs, 0);
        let has_rest = self.compare(IntCC::NotEqual, rest, 0);
        let rounded_up = self.ins().band(signs_differ, has_rest);
        if operator == Operator::Divide {
            let excess = self.ins().select(rounded_up, one, zero);
            self.ins().isub(quotient, excess)
        } else {
            let shortfall = self.ins().select(rounded_up, b, zero);
            self.ins().iadd(rest, shortfall)
        }
    }
}
