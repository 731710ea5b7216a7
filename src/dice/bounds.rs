//! The least and the most that a number can be.

use super::Operator;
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

    pub fn meet(self, other: Self) -> Option<Self> {
        Some(Self::new(
            self.low.max(other.low),
            self.high.min(other.high),
        ))
        .filter(|both| both.low <= both.high)
    }

    /// Bounds on the result of an operator, and whether it can overflow. A divisor is taken not to be zero.
    pub fn after(self, operator: Operator, other: Self) -> (Self, bool) {
        let (a, b) = (self, other);
        let corners = |apply: fn(i128, i128) -> i128| {
            let all = [
                (a.low, b.low),
                (a.low, b.high),
                (a.high, b.low),
                (a.high, b.high),
            ];
            let all = all.map(|(x, y)| apply(x.into(), y.into()));
            let fitted = all.map(|value| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
            (
                Self::of(fitted).unwrap_or(Self::ANY),
                all.iter().any(|value| i64::try_from(*value).is_err()),
            )
        };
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
                let bounds = Self::new(
                    b.low.saturating_add(1).min(0),
                    b.high.saturating_sub(1).max(0),
                );
                return (bounds, a.low == i64::MIN && b.contains(-1));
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
            Operator::And if a.low >= 0 || b.low >= 0 => {
                Self::new(0, if a.low >= 0 { a.high } else { b.high })
            }
            Operator::Or | Operator::Xor if naturals => {
                let all_ones = u64::MAX
                    .checked_shr((a.high | b.high).leading_zeros())
                    .unwrap_or(0) as i64;
                Self::new(
                    if operator == Operator::Or {
                        a.low.max(b.low)
                    } else {
                        0
                    },
                    all_ones,
                )
            }
            Operator::NthBit | Operator::SharedBits => Self::new(0, 64),
            _ => Self::ANY,
        };
        (bounds, false)
    }
}

/// `{:#}` groups the digits, for a message.
impl std::fmt::Display for Bounds {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [low, high] = [self.low, self.high].map(|end| match out.alternate() {
            true => format!(
                "{}{}",
                if end < 0 { "-" } else { "" },
                names::grouped(end.unsigned_abs())
            ),
            false => end.to_string(),
        });
        match (self.low, self.high) {
            (i64::MIN, i64::MAX) => write!(out, "any whole number"),
            (_, i64::MAX) => write!(out, "{low} or more"),
            (i64::MIN, _) => write!(out, "{high} or less"),
            _ if low == high => write!(out, "{low}"),
            _ => write!(out, "{low} to {high}"),
        }
    }
}
