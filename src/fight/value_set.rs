//! What is known of a number before any trial runs.

use crate::dice::{Bounds, Operator};

/// Bounds and, where they span at most 64 numbers, which of those are possible.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueSet {
    pub bounds: Bounds,
    /// Bit 0 stands for the lowest. All are set when the bounds are wider.
    members: u64,
}

impl From<Bounds> for ValueSet {
    fn from(bounds: Bounds) -> Self {
        Self {
            bounds,
            members: u64::MAX >> (64 - bounds.size().min(64)),
        }
    }
}

impl ValueSet {
    pub fn only(value: i64) -> Self {
        Bounds::only(value).into()
    }

    /// `None` when there are no values.
    pub fn of(values: impl Iterator<Item = i64> + Clone) -> Option<Self> {
        let mut known = Self::from(Bounds::of(values.clone())?);
        if known.is_listed() {
            known.members = values.fold(0, |members, value| {
                members | 1 << (value - known.bounds.low)
            });
        }
        Some(known)
    }

    pub fn is_listed(self) -> bool {
        self.bounds.size() <= 64
    }

    pub fn contains(self, value: i64) -> bool {
        self.bounds.contains(value)
            && (!self.is_listed() || self.members >> (value - self.bounds.low) & 1 == 1)
    }

    pub fn values(self) -> impl Iterator<Item = i64> + Clone {
        self.bounds
            .values()
            .filter(move |value| self.contains(*value))
    }

    pub fn join(self, other: Self) -> Self {
        let whole = Self::from(self.bounds.join(other.bounds));
        let moved = |part: Self| part.members << (part.bounds.low - whole.bounds.low);
        if whole.is_listed() {
            Self {
                members: moved(self) | moved(other),
                ..whole
            }
        } else {
            whole
        }
    }

    /// What is left within the bounds, if anything is.
    pub fn meet(self, bounds: Bounds) -> Option<Self> {
        self.shared(bounds.into())
    }

    /// The values that both have, if there are any.
    pub fn shared(self, other: Self) -> Option<Self> {
        let whole = Self::from(self.bounds.meet(other.bounds)?);
        if !whole.is_listed() {
            return Some(whole);
        }
        let moved = |part: Self| match part.is_listed() {
            true => part.members >> (whole.bounds.low - part.bounds.low),
            false => u64::MAX,
        };
        Self::listed(whole.bounds.low, whole.members & moved(self) & moved(other))
    }

    /// Bit 0 of `members` stands for `first`.
    fn listed(first: i64, members: u64) -> Option<Self> {
        let high = first + i64::from(members.checked_ilog2()?);
        let low = first + i64::from(members.trailing_zeros());
        Some(Self {
            bounds: Bounds::new(low, high),
            members: members >> members.trailing_zeros(),
        })
    }

    /// The values for which a comparison can hold against some number within the bounds.
    pub fn such_that(self, comparison: Operator, right: Bounds) -> Option<Self> {
        match comparison {
            Operator::Less => self.meet(Bounds::new(i64::MIN, right.high.checked_sub(1)?)),
            Operator::AtMost => self.meet(Bounds::new(i64::MIN, right.high)),
            Operator::Equal => self.meet(right),
            Operator::AtLeast => self.meet(Bounds::new(right.low, i64::MAX)),
            Operator::Greater => self.meet(Bounds::new(right.low.checked_add(1)?, i64::MAX)),
            Operator::Differs if right.constant().is_some() => {
                let sides = [Operator::Less, Operator::Greater].into_iter();
                let sides = sides.filter_map(|side| self.such_that(side, right));
                sides.reduce(Self::join)
            }
            _ => Some(self),
        }
    }

    /// Whether it is other than 0, if that is known.
    pub fn truth(self) -> Option<bool> {
        if self.contains(0) {
            self.bounds.constant().map(|_| false)
        } else {
            Some(true)
        }
    }

    /// All that an operator can give, where it does not fail.
    pub fn after(self, operator: Operator, right: Self) -> Self {
        let whole = self.bounds.after(operator, right.bounds).0.into();
        if self.bounds.size().saturating_mul(right.bounds.size()) > 64 {
            return whole;
        }
        let with = |a| right.values().filter_map(move |b| operator.apply(a, b));
        Self::of(self.values().flat_map(with)).unwrap_or(whole)
    }

    /// Whether an operator can overflow or divide by zero.
    pub fn may_fail(self, operator: Operator, right: Self) -> bool {
        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        let (_, overflows) = self.bounds.after(operator, right.bounds);
        overflows || (divides && right.contains(0))
    }
}
