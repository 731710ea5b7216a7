//! All that native code reads and never writes, in one array so that one register finds it.

use crate::engine::sample::dice_tables::DiceTables;
use crate::fight::Fight;

pub const WORD_BYTES: usize = 8;
/// A column is its threshold and then its two outcomes, of four bytes each.
pub const COLUMN_BYTES: usize = 16;
/// A head is the offset in bytes of its first column, and then its shift.
pub const HEAD_BYTES: usize = 16;

/// The other fields say at which of the words each part starts.
pub struct ConstantData {
    pub words: Vec<i64>,
    pub columns: usize,
    pub heads: usize,
    pub lists: Vec<usize>,
}

impl ConstantData {
    pub fn new(fight: &Fight, dice: &DiceTables) -> Self {
        let mut words = Vec::new();
        let columns = words.len();
        for column in &dice.columns {
            let [below, above] = column.outcomes.map(i64::from);
            words.extend([column.threshold as i64, below | above << 32]);
        }
        let heads = words.len();
        for head in &dice.heads {
            let offset = COLUMN_BYTES as i64 * i64::from(head.first);
            words.extend([offset, i64::from(head.shift)]);
        }
        let mut lists = Vec::new();
        for list in &fight.code.lists {
            lists.push(words.len());
            words.extend(list);
        }
        Self {
            words,
            columns,
            heads,
            lists,
        }
    }
}
