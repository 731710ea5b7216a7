//! The least and the most that a number can be.

use super::operator::Operator;
use crate::source::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const FLAG: Self = Self::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The tightest bounds on some values. `None` when there are none.
    pub fn of(values: impl IntoIterator<Item = i64>) -> Option<Self> {
        values.into_iter().map(Self::only).reduce(Self::join)
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn covers(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// How many values lie within.
    pub fn size(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    pub fn values(self) -> std::ops::RangeInclusive<i64> {
        self.low..=self.high
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Widens bounds that may be yet to get their first value.
    pub fn join_into(self, all: &mut Option<Self>) {
        *all = Some(all.map_or(self, |all| all.join(self)));
    }

    pub fn meet(self, other: Self) -> Option<Self> {
        let low = self.low.max(other.low);
        let high = self.high.min(other.high);
        (low <= high).then_some(Self::new(low, high))
    }

    /// With each end moved to the nearest value that is `allowed`.
    pub fn clamped(self, allowed: Self) -> Self {
        let nearest = |end: i64| end.clamp(allowed.low, allowed.high);
        Self::new(nearest(self.low), nearest(self.high))
    }

    /// Bounds on the result of an operator, and whether it can overflow. A divisor is taken not to be zero.
    pub fn after(self, operator: Operator, b: Self) -> (Self, bool) {
        let a = self;
        let corners = |apply| a.at_corners(b, apply);
        let decided = |always: bool, never: bool| Self::new(i64::from(always), i64::from(!never));
        let same = a.constant().is_some() && a == b;
        let naturals = a.low >= 0 && b.low >= 0;
        let bounds = match operator {
            Operator::Add => return corners(|x, y| x + y),
            Operator::Subtract => return corners(|x, y| x - y),
            Operator::Multiply => return corners(|x, y| x * y),
            Operator::Divide if b.low > 0 => return corners(i128::div_euclid),
            Operator::Divide if a.low > i64::MIN => {
                let most = a.low.abs().max(a.high.abs());
                Self::new(-most, most)
            }
            Operator::Divide => return (Self::ANY, true),
            Operator::Remainder => {
                let low = b.low.saturating_add(1).min(0);
                let high = b.high.saturating_sub(1).max(0);
                return (Self::new(low, high), a.low == i64::MIN && b.contains(-1));
            }
            Operator::Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Operator::Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            Operator::Less => decided(a.high < b.low, a.low >= b.high),
            Operator::AtMost => decided(a.high <= b.low, a.low > b.high),
            Operator::Equal => decided(same, a.meet(b).is_none()),
            Operator::Differs => decided(a.meet(b).is_none(), same),
            Operator::AtLeast => decided(a.low >= b.high, a.high < b.low),
            Operator::Greater => decided(a.low > b.high, a.high <= b.low),
            Operator::And if naturals => Self::new(0, a.high.min(b.high)),
            Operator::And if a.low >= 0 => Self::new(0, a.high),
            Operator::And if b.low >= 0 => Self::new(0, b.high),
            Operator::Or if naturals => Self::new(a.low.max(b.low), all_ones(a.high | b.high)),
            Operator::Xor if naturals => Self::new(0, all_ones(a.high | b.high)),
            Operator::And | Operator::Or | Operator::Xor => Self::ANY,
            Operator::NthBit | Operator::SharedBits => Self::new(0, 64),
        };
        (bounds, false)
    }

    /// Whether an operator leaves each of these values as it is, with any right operand within the other bounds.
    pub fn survives(self, operator: Operator, right: Self) -> bool {
        use Operator::*;
        match (operator, right.constant()) {
            (Add | Subtract | Or | Xor, Some(0)) | (Multiply | Divide, Some(1)) => true,
            (And, Some(mask)) => {
                self.low >= 0 && self.high <= mask && mask & mask.wrapping_add(1) == 0
            }
            (Min, _) => self.high <= right.low,
            (Max, _) => self.low >= right.high,
            _ => false,
        }
    }

    /// As [`Bounds::after`], for an operation that has its extremes where both operands have theirs.
    fn at_corners(self, other: Self, apply: fn(i128, i128) -> i128) -> (Self, bool) {
        let corners = [
            (self.low, other.low),
            (self.low, other.high),
            (self.high, other.low),
            (self.high, other.high),
        ];
        let results = corners.map(|(x, y)| apply(x.into(), y.into()));
        let overflows = results.iter().any(|value| i64::try_from(*value).is_err());
        let fitted = results.map(|value| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        (Self::of(fitted).unwrap_or(Self::ANY), overflows)
    }
}

/// The number with every bit set up to this one's highest.
fn all_ones(number: i64) -> i64 {
    u64::MAX.checked_shr(number.leading_zeros()).unwrap_or(0) as i64
}

fn grouped(number: i64) -> String {
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{}", names::grouped(number.unsigned_abs()))
}

/// `{:#}` groups the digits, for a message.
impl std::fmt::Display for Bounds {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let written = |end: i64| {
            if out.alternate() {
                grouped(end)
            } else {
                end.to_string()
            }
        };
        let low = written(self.low);
        let high = written(self.high);
        match (self.low, self.high) {
            (i64::MIN, i64::MAX) => write!(out, "any whole number"),
            (_, i64::MAX) => write!(out, "{low} or more"),
            (i64::MIN, _) => write!(out, "{high} or less"),
            _ if low == high => write!(out, "{low}"),
            _ => write!(out, "{low} to {high}"),
        }
    }
}
