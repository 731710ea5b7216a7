//! What is known of a number before any trial runs.

use crate::dice::Bounds;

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
        let bounds = self.bounds.meet(bounds)?;
        if self.is_listed() {
            Self::of(bounds.values().filter(|value| self.contains(*value)))
        } else {
            Some(bounds.into())
        }
    }
}
