//! Finishing the code: dropping what is never used, and turning labels into places.

use super::{Code, Op};

impl Code {
    /// Drops each operation whose only effect is a result that nothing needs.
    pub(super) fn drop_unused(&mut self) {
        let mut writers = vec![Vec::new(); self.slots.len()];
        let (mut is_needed, mut waiting) = (vec![false; self.ops.len()], Vec::new());
        for (at, op) in self.ops.iter().enumerate() {
            match op.result() {
                Some(slot) if !matches!(op, Op::Checked { .. }) => writers[slot as usize].push(at),
                _ => waiting.push(at),
            }
        }
        while let Some(at) = waiting.pop() {
            is_needed[at] = true;
            self.ops[at]
                .reads()
                .for_each(|slot| waiting.append(&mut writers[slot]));
        }
        let mut is_needed = is_needed.into_iter();
        self.ops.retain(|_| is_needed.next() == Some(true));
    }

    pub(super) fn place_labels(&mut self, labels: u32) {
        // Going backward shows which jumps land where play would have gone anyway.
        let (mut kept, mut from_end) = (
            Vec::with_capacity(self.ops.len()),
            vec![usize::MAX; labels as usize],
        );
        for &op in self.ops.iter().rev() {
            match op {
                Op::Label(label) => from_end[label as usize] = kept.len(),
                Op::Jump(label) | Op::Unless { target: label, .. }
                    if from_end[label as usize] == kept.len() => {}
                _ => kept.push(op),
            }
        }
        kept.reverse();
        let length = kept.len();
        kept.iter_mut()
            .filter_map(Op::target_mut)
            .for_each(|target| *target = (length - from_end[*target as usize]) as u32);
        self.ops = kept;
    }
}
