//! A limit on work and memory. Both are counted, so what is solved never depends on the clock or the computer.

use super::interpret::Trap;
use crate::source::{Cancel, Diagnostic};

/// What may still be spent.
///
/// A run through the rules is paid for when it ends, so that an endless loop is reported as that. The limit of steps
/// in one trial bounds what it can overspend.
#[derive(Clone, Debug)]
pub struct Budget {
    /// In units of about a nanosecond.
    pub work: u64,
    pub(super) bytes: u64,
    /// Once this is set, nothing is left.
    cancel: Option<Cancel>,
}

/// Why work under a budget ended early.
#[derive(Clone, Copy, Debug)]
pub enum Unsolved {
    Spent,
    Trap(Trap),
}

impl From<Trap> for Unsolved {
    fn from(trap: Trap) -> Self {
        Self::Trap(trap)
    }
}

impl Budget {
    pub const CHEAP: Self = Self::of(200_000_000);
    pub const MOST: Self = Self::of(16_000_000_000);

    pub const fn of(work: u64) -> Self {
        // Lists that double as they grow can hold half as much again as is counted.
        Self {
            work,
            bytes: 700_000_000,
            cancel: None,
        }
    }

    pub(super) fn until(self, cancel: &Cancel) -> Self {
        Self {
            cancel: Some(cancel.clone()),
            ..self
        }
    }

    #[inline]
    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_set)
    }

    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Result<(), Unsolved> {
        if self.is_cancelled() {
            return Err(Unsolved::Spent);
        }
        self.work = self.work.checked_sub(work as u64).ok_or(Unsolved::Spent)?;
        Ok(())
    }

    /// Counts work that ended in a trap. The trap is what is reported, and whatever goes on has that much less.
    pub(super) fn drain(&mut self, work: usize) {
        self.work = self.work.saturating_sub(work as u64);
    }

    #[inline]
    pub(super) fn keep(&mut self, bytes: usize) -> Result<(), Unsolved> {
        self.bytes = self
            .bytes
            .checked_sub(bytes as u64)
            .ok_or(Unsolved::Spent)?;
        self.spend(bytes / 2)
    }

    /// The error for something that is too large for [`Budget::MOST`].
    pub fn refusal(what: &str) -> Diagnostic {
        Diagnostic::new(format!(
            "{what} is too large to solve exactly: it is past the limit of about 20 seconds and 2 GB of work"
        ))
    }
}
