//! The allowance of work for solving a roll.

/// In units of about a nanosecond.
pub struct WorkLeft(pub u64);

impl WorkLeft {
    /// `None` when less than this is left.
    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.0 = self.0.checked_sub(work as u64)?;
        Some(())
    }
}
