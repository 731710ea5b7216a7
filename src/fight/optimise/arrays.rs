//! Which slots an index can reach. Arrays that overlap are taken together, as one group.

use std::ops::Range;

use crate::fight::Code;

pub struct ArrayGroups {
    /// The slots of each, in order.
    pub groups: Vec<Range<usize>>,
    of_slot: Vec<Option<u32>>,
}

impl ArrayGroups {
    pub fn of_code(code: &Code) -> Self {
        let arrays = code.ops.iter().filter_map(|op| op.array());
        Self::new(arrays.map(|array| array.slots()).collect())
    }

    pub fn new(mut arrays: Vec<Range<usize>>) -> Self {
        arrays.sort_by_key(|array| array.start);
        let mut groups: Vec<Range<usize>> = Vec::new();
        for array in arrays {
            match groups.last_mut() {
                Some(group) if array.start < group.end => group.end = group.end.max(array.end),
                _ => groups.push(array),
            }
        }
        let mut of_slot = Vec::new();
        for (number, group) in (0..).zip(&groups) {
            of_slot.resize(group.start, None);
            of_slot.resize(group.end, Some(number));
        }
        Self { groups, of_slot }
    }

    /// The number of the group that a slot is in.
    pub fn group_of(&self, slot: usize) -> Option<usize> {
        let group = self.of_slot.get(slot).copied().flatten()?;
        Some(group as usize)
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.group_of(slot).is_some()
    }
}
