//! A step: all that can happen between a node and the next ones, told as changes to its state.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::engine::budget::{Budget, Unsolved};
use crate::fight::Slot;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Increment {
    pub counter: u32,
    pub amount: i64,
}

/// A slot, and the value that it has come to hold.
pub type SlotChange = (Slot, i64);

#[derive(Clone, Default)]
pub struct Step {
    pub branches: Vec<StepBranch>,
    pub changes: Vec<SlotChange>,
    /// The probability that the branches leave out.
    pub cut: f64,
}

/// One way that a step can go. No two of a step lead to the same node with the same tallies.
#[derive(Clone)]
pub struct StepBranch {
    pub place: u32,
    /// Which of [`EdgeLabels::all`] it has.
    pub label: u32,
    /// Its part of [`Step::changes`].
    pub changes: Range<u32>,
}

impl Step {
    #[inline]
    pub fn changes_in(&self, range: &Range<u32>) -> &[SlotChange] {
        &self.changes[range.start as usize..range.end as usize]
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.branches[..]) + size_of_val(&self.changes[..])
    }
}

/// All of an edge but where it leads.
#[derive(Clone, Copy)]
pub struct EdgeLabel {
    pub chance: f64,
    pub tallies: u32,
    pub turns_at: u32,
}

/// Millions of edges share a few labels, so each is kept once.
pub struct EdgeLabels {
    pub all: Vec<EdgeLabel>,
    /// All that an edge can add to the counters, each in the order of the counters. The first is empty.
    pub tallies: IndexSet<Box<[Increment]>, FxBuildHasher>,
    numbers: FxHashMap<(u64, u32, u32), u32>,
}

impl EdgeLabels {
    pub fn new() -> Self {
        Self {
            all: Vec::new(),
            tallies: IndexSet::from_iter([Box::default()]),
            numbers: FxHashMap::default(),
        }
    }

    pub fn number(&mut self, label: EdgeLabel, budget: &mut Budget) -> Result<u32, Unsolved> {
        let key = (label.chance.to_bits(), label.tallies, label.turns_at);
        if let Some(known) = self.numbers.get(&key) {
            return Ok(*known);
        }
        budget.keep(size_of::<EdgeLabel>())?;
        let number = self.all.len() as u32;
        self.all.push(label);
        // Labels that are so many hardly repeat, and looking for them would cost more than it saves.
        if self.numbers.len() < 100_000 {
            self.numbers.insert(key, number);
        }
        Ok(number)
    }

    pub fn number_of_tallies(
        &mut self,
        tallies: &[Increment],
        budget: &mut Budget,
    ) -> Result<u32, Unsolved> {
        if tallies.is_empty() {
            return Ok(0);
        }
        if let Some(known) = self.tallies.get_index_of(tallies) {
            return Ok(known as u32);
        }
        budget.keep(60 + size_of_val(tallies))?;
        self.tallies.insert(tallies.into());
        Ok(self.tallies.len() as u32 - 1)
    }
}
