//! Counting the work that writing code takes, so that it always ends.

use super::stop::{Stop, Written};
use crate::source::{Diagnostic, Span};

/// Code that grows past this with its loops written out is built again with the loops kept.
const MOST_UNROLLED: u64 = 30_000;
/// About five seconds.
const MOST_WORK: u64 = 1_000_000_000;

/// The work of all passes so far, in units of about five nanoseconds.
#[derive(Clone, Copy)]
pub struct WorkBudget {
    work: u64,
    /// The operations of this pass.
    operations: u64,
    /// Whether short loops are still written out.
    pub unrolls: bool,
}

impl WorkBudget {
    pub fn unrolling() -> Self {
        Self {
            unrolls: true,
            ..Self::keeping_loops()
        }
    }

    pub fn keeping_loops() -> Self {
        Self {
            work: 0,
            operations: 0,
            unrolls: false,
        }
    }

    pub fn for_next_pass(self) -> Self {
        Self {
            work: self.work,
            operations: 0,
            unrolls: self.unrolls && !self.is_too_long(),
        }
    }

    pub fn is_too_long(self) -> bool {
        self.unrolls && self.operations > MOST_UNROLLED
    }

    pub fn count_operation(&mut self) {
        self.operations += 1;
    }

    pub fn count(&mut self, work: u64) {
        self.work += work;
    }

    /// Counts work, and stops the pass if it cannot be finished.
    pub fn spend(&mut self, work: u64, span: &Span) -> Written {
        self.count(work);
        if self.work > MOST_WORK {
            let error = Diagnostic::new(
                "this is past the limit of the work that preparing a fight may take",
            );
            let hint = "look for a loop without end in a default, or use smaller tables";
            return Err(error.at(span).hint(hint).into());
        }
        if self.is_too_long() {
            return Err(Stop::TooLong);
        }
        Ok(())
    }
}
