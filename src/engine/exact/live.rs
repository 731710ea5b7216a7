//! Which slots can still matter at each place in the code.

use super::{Budget, Stop};
use crate::fight::{Code, Op};

/// A row of bits for each operation. Slots that never change are left out.
pub struct Liveness {
    words: usize,
    rows: Vec<u64>,
}

impl Liveness {
    pub fn of(code: &Code, budget: &mut Budget) -> Result<Self, Stop> {
        let words = code.slots.len().div_ceil(64);
        let touched: usize = code
            .ops
            .iter()
            .map(|op| op.array().map_or(4, |array| array.length as usize))
            .sum();
        budget.keep(8 * words * code.ops.len())?;
        budget.spend(touched)?;
        let mut changes = vec![false; code.slots.len()];
        code.ops
            .iter()
            .flat_map(|op| op.writes())
            .for_each(|slot| changes[slot] = true);
        let (mut rows, mut row, mut grew) = (vec![0; words * code.ops.len()], vec![0; words], true);
        while std::mem::take(&mut grew) {
            budget.spend(rows.len() + 4 * touched)?;
            for (at, op) in code.ops.iter().enumerate().rev() {
                row.fill(0);
                for next in op.successors(at).filter(|next| *next < code.ops.len()) {
                    row.iter_mut()
                        .zip(&rows[next * words..])
                        .for_each(|(word, later)| *word |= later);
                }
                if !matches!(op, Op::Store { .. } | Op::Insert { .. }) {
                    op.writes()
                        .for_each(|slot| row[slot / 64] &= !(1 << (slot % 64)));
                }
                op.reads()
                    .filter(|slot| changes[*slot])
                    .for_each(|slot| row[slot / 64] |= 1_u64 << (slot % 64));
                grew |= rows[at * words..][..words] != row;
                rows[at * words..][..words].copy_from_slice(&row);
            }
        }
        Ok(Self { words, rows })
    }

    /// The slots that may be read before they are written, from this place on.
    pub fn at(&self, place: usize) -> impl Iterator<Item = usize> {
        let row = self.rows[place * self.words..][..self.words]
            .iter()
            .enumerate()
            .filter(|(_, word)| **word != 0);
        row.flat_map(|(at, word)| {
            (0..64)
                .filter(move |bit| word >> bit & 1 == 1)
                .map(move |bit| at * 64 + bit)
        })
    }
}
