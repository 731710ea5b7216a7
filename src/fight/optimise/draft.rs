//! New code that a pass is writing, with labels in place of places.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::dice::Operator;
use crate::fight::{Code, Op, Slot};

/// It has the slots and lists of the old code, and each old place is a label.
pub struct Draft {
    code: Code,
    constants: FxHashMap<i64, Slot>,
    new_lists: IndexSet<Vec<i64>, FxBuildHasher>,
    labels: u32,
}

impl Draft {
    pub fn replacing(old: &Code) -> Self {
        let constant = |slot: Slot| Some((old.constant(slot)?, slot));
        Self {
            code: Code {
                ops: Vec::new(),
                slots: old.slots.clone(),
                state: old.state,
                is_constant: old.is_constant.clone(),
                open: old.open.clone(),
                lists: Vec::new(),
            },
            constants: (0..old.slots.len() as Slot).filter_map(constant).collect(),
            new_lists: IndexSet::default(),
            labels: old.ops.len() as u32,
        }
    }

    pub fn emit(&mut self, op: Op) {
        self.code.ops.push(op);
    }

    /// Writes an operation of the old code as it stands.
    pub fn keep(&mut self, mut op: Op, old: &Code) {
        if let Op::Fetch { list, .. } = &mut op {
            *list = self.list(&old.lists[*list as usize]);
        }
        self.emit(op);
    }

    pub fn math(&mut self, operator: Operator, a: Slot, b: Slot) -> Slot {
        let to = self.fresh();
        self.emit(Op::Math { to, operator, a, b });
        to
    }

    pub fn select(&mut self, test: Slot, yes: Slot, no: Slot) -> Slot {
        let to = self.fresh();
        self.emit(Op::Select { to, test, yes, no });
        to
    }

    /// The first item has the index 0.
    pub fn fetch(&mut self, items: impl Iterator<Item = i64>, index: Slot) -> Slot {
        let to = self.fresh();
        let list = self.list(&items.collect::<Vec<_>>());
        self.emit(Op::Fetch {
            to,
            list,
            low: 0,
            index,
        });
        to
    }

    pub fn length(&self) -> usize {
        self.code.ops.len()
    }

    pub fn cut_back_to(&mut self, length: usize) {
        self.code.ops.truncate(length);
    }

    pub fn label(&mut self) -> u32 {
        self.labels += 1;
        self.labels - 1
    }

    pub fn fresh(&mut self) -> Slot {
        self.code.slots.push(0);
        self.code.is_constant.push(false);
        self.code.slots.len() as Slot - 1
    }

    pub fn constant(&mut self, value: i64) -> Slot {
        if let Some(slot) = self.constants.get(&value) {
            return *slot;
        }
        let slot = self.fresh();
        self.code.slots[slot as usize] = value;
        self.code.is_constant[slot as usize] = true;
        self.constants.insert(value, slot);
        slot
    }

    /// The number of a list in the new code, which has only those that are asked for.
    pub fn list(&mut self, items: &[i64]) -> u32 {
        let known = self.new_lists.get_index_of(items);
        known.unwrap_or_else(|| self.new_lists.insert_full(items.to_vec()).0) as u32
    }

    pub fn finish(mut self) -> Code {
        self.code.lists = self.new_lists.into_iter().collect();
        self.code.place_labels(self.labels);
        self.code
    }
}
