//! Finishing the code: dropping what is never used, and turning labels into places.

use super::{Code, Op};

impl Code {
    /// Drops each operation whose only effect is a result that nothing needs.
    pub(super) fn drop_unused(&mut self) {
        let mut writers = vec![Vec::new(); self.slots.len()];
        let mut waiting = Vec::new();
        for (at, op) in self.ops.iter().enumerate() {
            let can_trap = matches!(op, Op::Checked { .. });
            match op.result() {
                Some(slot) if !can_trap => writers[slot as usize].push(at),
                Some(_) | None => waiting.push(at),
            }
        }
        let mut is_needed = vec![false; self.ops.len()];
        while let Some(at) = waiting.pop() {
            is_needed[at] = true;
            for slot in self.ops[at].reads() {
                waiting.append(&mut writers[slot]);
            }
        }
        let mut is_needed = is_needed.into_iter();
        self.ops.retain(|_| is_needed.next() == Some(true));
    }

    pub(super) fn place_labels(&mut self, labels: u32) {
        // Going backward shows which jumps land where play would have gone anyway.
        let mut kept = Vec::with_capacity(self.ops.len());
        let mut from_end = vec![usize::MAX; labels as usize];
        for &op in self.ops.iter().rev() {
            if let Op::Label(label) = op {
                from_end[label as usize] = kept.len();
                continue;
            }
            if let Op::Jump(label) | Op::Unless { target: label, .. } = op
                && from_end[label as usize] == kept.len()
            {
                continue;
            }
            kept.push(op);
        }
        kept.reverse();
        let length = kept.len();
        for target in kept.iter_mut().filter_map(Op::target_mut) {
            *target = (length - from_end[*target as usize]) as u32;
        }
        self.ops = kept;
    }
}
