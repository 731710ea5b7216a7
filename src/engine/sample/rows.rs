//! The trials of a chunk one by one, for what histograms cannot tell.

use crate::source::Result;

/// Is given the rows of each chunk, in order.
pub type RowListener<'a> = &'a (dyn Fn(&TrialRows) -> Result<()> + Sync);

/// The value of every series in each trial, for as many trials as there is room.
#[derive(Default)]
pub struct TrialRows {
    width: usize,
    /// How many more are kept. As a rule none is, and a worker does not stop to work one out.
    pub(super) room: usize,
    values: Vec<i64>,
}

impl TrialRows {
    /// Forgets all, and keeps the next so many trials.
    pub(super) fn start(&mut self, width: usize, room: usize) {
        self.width = width;
        self.room = room;
        self.values.clear();
    }

    pub(super) fn add(&mut self, row: impl Iterator<Item = i64>) {
        if self.room > 0 {
            self.room -= 1;
            self.values.extend(row.take(self.width));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[i64]> + Clone {
        self.values.chunks_exact(self.width.max(1))
    }
}
