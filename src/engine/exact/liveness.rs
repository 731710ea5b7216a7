//! Liveness analysis: which slots can still matter at each place in the code.
//!
//! States that differ only in other slots are one state. This is the usual backward data flow, repeated until it settles.

use std::ops::Range;

use crate::engine::budget::{Budget, Unsolved};
use crate::fight::{Code, Op};

/// A row of bits for each operation. Slots that never change are left out.
pub struct Liveness {
    /// In each row.
    words: usize,
    rows: Vec<u64>,
}

impl Liveness {
    pub fn of(code: &Code, budget: &mut Budget) -> Result<Self, Unsolved> {
        let words = code.slots.len().div_ceil(64);
        let slots_of = |op: &Op| op.array().map_or(4, |array| array.length as usize);
        let touched: usize = code.ops.iter().map(slots_of).sum();
        budget.keep(8 * words * code.ops.len())?;
        budget.spend(touched)?;
        let is_written = code.written_slots();
        let mut liveness = Self {
            words,
            rows: vec![0; words * code.ops.len()],
        };
        loop {
            budget.spend(liveness.rows.len() + 4 * touched)?;
            if !liveness.pass_backward(code, &is_written) {
                return Ok(liveness);
            }
        }
    }

    /// Works each row out from those that can follow it, and says whether any changed.
    fn pass_backward(&mut self, code: &Code, is_written: &[bool]) -> bool {
        let mut row = vec![0_u64; self.words];
        let mut has_changed = false;
        for (place, op) in code.ops.iter().enumerate().rev() {
            row.fill(0);
            for next in op.successors(place).filter(|next| *next < code.ops.len()) {
                for (word, later) in row.iter_mut().zip(self.row(next)) {
                    *word |= later;
                }
            }
            // These leave some of their array as it was.
            if !matches!(op, Op::Store { .. } | Op::Insert { .. }) {
                for slot in op.writes() {
                    row[slot / 64] &= !(1 << (slot % 64));
                }
            }
            for slot in op.reads().filter(|slot| is_written[*slot]) {
                row[slot / 64] |= 1 << (slot % 64);
            }
            has_changed |= self.row(place) != row;
            self.rows[place * self.words..][..self.words].copy_from_slice(&row);
        }
        has_changed
    }

    fn row(&self, place: usize) -> &[u64] {
        &self.rows[place * self.words..][..self.words]
    }

    /// Whether any of these slots is among those that [`Liveness::at`] gives.
    pub fn any_at(&self, place: usize, slots: Range<usize>) -> bool {
        let row = self.row(place);
        (slots.start / 64..slots.end.div_ceil(64)).any(|word| {
            let below = slots.start.saturating_sub(word * 64);
            let above = ((word + 1) * 64).saturating_sub(slots.end);
            row[word] & u64::MAX << below & u64::MAX >> above != 0
        })
    }

    /// The slots that may be read before they are written, from this place on.
    pub fn at(&self, place: usize) -> impl Iterator<Item = usize> {
        let words = self.row(place).iter().enumerate();
        words
            .filter(|(_, word)| **word != 0)
            .flat_map(|(at, word)| {
                let bits = (0..64).filter(move |bit| word >> bit & 1 == 1);
                bits.map(move |bit| at * 64 + bit)
            })
    }
}
