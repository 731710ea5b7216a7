//! All that native code reads and never writes. It lies before the slots, so that one register finds both.

use rustc_hash::FxHashMap;

use crate::dice::Bounds;
use crate::engine::sample::plan::CodePlan;
use crate::fight::Op;

pub const WORD_BYTES: usize = 8;
/// A column of an alias table is its threshold and then its two outcomes, of four bytes each. These come first of all.
pub const ALIAS_BYTES: usize = 16;
/// A head is the offset in bytes of its first column, and then its shift, of four bytes each.
pub const HEAD_BYTES: usize = 8;
/// A longer list is not worth padding.
const LONGEST_RING: usize = 1_024;

#[derive(Clone, Copy)]
pub struct StoredList {
    pub offset: usize,
    pub width: usize,
    pub length: usize,
    /// Its index is known to be in range, and the item for an index lies at the remainder of that by the length, which
    /// is a power of two. That saves a subtraction and a comparison.
    pub is_ring: bool,
}

pub struct ConstantData {
    pub bytes: Vec<u8>,
    /// The offset of the dice's heads.
    pub heads: usize,
    /// By the place of the operation that reads them.
    pub lists: FxHashMap<usize, StoredList>,
}

/// The fewest bytes that hold these numbers with their sign.
fn width_for(bounds: Bounds) -> usize {
    let bits = |number: i64| 65 - (number ^ number >> 63).leading_zeros();
    let most = bits(bounds.low).max(bits(bounds.high));
    most.div_ceil(8).next_power_of_two() as usize
}

impl ConstantData {
    pub fn new(plan: &CodePlan) -> Self {
        let dice = &plan.dice;
        let mut bytes = Vec::new();
        for column in &dice.columns {
            bytes.extend(column.threshold.to_le_bytes());
            bytes.extend(column.outcomes.into_iter().flat_map(u32::to_le_bytes));
        }
        let heads = bytes.len();
        for head in &dice.heads {
            bytes.extend((ALIAS_BYTES as u32 * head.first).to_le_bytes());
            bytes.extend(head.shift.to_le_bytes());
        }
        let mut data = Self {
            bytes,
            heads,
            lists: FxHashMap::default(),
        };
        data.add_lists(plan);
        data
    }

    fn add_lists(&mut self, plan: &CodePlan) {
        let code = &plan.fight.code;
        let mut stored = FxHashMap::default();
        for (place, op) in code.ops.iter().enumerate() {
            let Op::Fetch { list, low, .. } = *op else {
                continue;
            };
            let items = &code.lists[list as usize];
            let indices = Bounds::new(low, low.saturating_add(items.len() as i64 - 1));
            let is_ring =
                items.len() <= LONGEST_RING && indices.covers(plan.proven.index_at(place));
            let ring_from = is_ring.then_some(low);
            let entry = stored.entry((list, ring_from));
            let list = *entry.or_insert_with(|| self.add_list(items.clone(), ring_from));
            self.lists.insert(place, list);
        }
    }

    fn add_list(&mut self, mut items: Vec<i64>, ring_from: Option<i64>) -> StoredList {
        if let Some(low) = ring_from {
            let length = items.len().next_power_of_two();
            items.resize(length, items[0]);
            items.rotate_right(low.rem_euclid(length as i64) as usize);
        }
        let bounds = Bounds::of(items.iter().copied()).unwrap_or(Bounds::ANY);
        let list = StoredList {
            offset: self.bytes.len(),
            width: width_for(bounds),
            length: items.len(),
            is_ring: ring_from.is_some(),
        };
        for item in items {
            self.bytes.extend(&item.to_le_bytes()[..list.width]);
        }
        self.bytes
            .resize(self.bytes.len().next_multiple_of(WORD_BYTES), 0);
        list
    }
}
