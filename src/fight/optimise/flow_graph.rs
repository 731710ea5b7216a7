//! The code cut into blocks, each of which is entered only at its first operation and left only after its last.

use std::ops::Range;

use crate::fight::Op;

/// Blocks are numbered in the order of their places.
pub struct FlowGraph<'a> {
    ops: &'a [Op],
    /// The place of each block, and last the end of the code.
    starts: Vec<usize>,
    /// For each place.
    blocks: Vec<usize>,
}

impl<'a> FlowGraph<'a> {
    pub fn new(ops: &'a [Op]) -> Self {
        let mut is_start = vec![false; ops.len() + 1];
        is_start[0] = true;
        is_start[ops.len()] = true;
        for (place, op) in ops.iter().enumerate() {
            if let Some(target) = op.target() {
                is_start[target] = true;
            }
            is_start[place + 1] |= op.target().is_some() || !op.falls_through();
        }
        let starts: Vec<usize> = (0..=ops.len()).filter(|place| is_start[*place]).collect();
        let mut blocks = Vec::with_capacity(ops.len());
        for (block, end) in starts[1..].iter().enumerate() {
            blocks.resize(*end, block);
        }
        Self {
            ops,
            starts,
            blocks,
        }
    }

    pub fn blocks(&self) -> Range<usize> {
        0..self.starts.len() - 1
    }

    pub fn block_at(&self, place: usize) -> usize {
        self.blocks[place]
    }

    pub fn places(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    pub fn ops(&self, block: usize) -> &'a [Op] {
        &self.ops[self.places(block)]
    }

    pub fn last_op(&self, block: usize) -> Op {
        self.ops[self.starts[block + 1] - 1]
    }

    /// The next block comes first, if play can go on to it.
    pub fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        let last = self.starts[block + 1] - 1;
        let places = self.ops[last].successors(last);
        places.map(|place| self.blocks[place])
    }

    /// The blocks of each loop. An inner loop comes before those around it.
    pub fn loops(&self) -> impl Iterator<Item = Range<usize>> {
        self.blocks().filter_map(|last| {
            let first = self.successors(last).find(|next| *next <= last)?;
            Some(first..last + 1)
        })
    }
}
