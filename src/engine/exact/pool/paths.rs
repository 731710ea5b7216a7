//! The ways through the code of a pool, each under a condition on the dice, and how they meet again.

use std::collections::{BTreeMap, VecDeque};

use super::formula::{Formula, Formulas};
use crate::dice::Bounds;

/// Play that has got to some place.
#[derive(Clone)]
pub struct CodePath {
    /// It is 1 for the dice that lead this way, and otherwise 0. That of a path that splits is the sum of the two
    /// new ones, so that it comes back whole when they meet.
    pub condition: Formula,
    /// What it has added to each counter.
    pub tallies: BTreeMap<u32, Formula>,
}

/// A path that waits for its turn, with the values of the slots that are carried at its place.
pub struct WaitingPath {
    pub path: CodePath,
    pub values: Vec<Formula>,
}

/// They are taken in the order of their places, so that all that can meet at a place have got there before any goes on.
#[derive(Default)]
pub struct WaitingPaths(BTreeMap<usize, VecDeque<WaitingPath>>);

impl CodePath {
    /// The condition, with bounds of 0 and 1.
    pub fn test(&self, formulas: &mut Formulas) -> Formula {
        if self.has_plain_test(formulas) {
            return self.condition;
        }
        formulas.exceeds_by(self.condition, Formula::ONE, 0)
    }

    fn has_plain_test(&self, formulas: &Formulas) -> bool {
        Bounds::FLAG.covers(formulas.bounds(self.condition))
    }

    /// Gives the part of it in which a flag is 1, and keeps the rest.
    pub fn split_off(&mut self, formulas: &mut Formulas, flag: Formula) -> Self {
        let test = self.test(formulas);
        let condition = formulas.min(test, flag);
        self.condition = formulas.difference(self.condition, condition);
        Self {
            condition,
            tallies: self.tallies.clone(),
        }
    }
}

impl WaitingPath {
    fn join(&mut self, formulas: &mut Formulas, mut other: Self) {
        if !self.path.has_plain_test(formulas) {
            std::mem::swap(self, &mut other);
        }
        let test = self.path.test(formulas);
        for (own, theirs) in self.values.iter_mut().zip(other.values) {
            *own = formulas.choose(test, *own, theirs);
        }
        for counter in other.path.tallies.keys() {
            self.path.tallies.entry(*counter).or_insert(Formula::ZERO);
        }
        for (counter, own) in &mut self.path.tallies {
            let theirs = other.path.tallies.get(counter).unwrap_or(&Formula::ZERO);
            *own = formulas.choose(test, *own, *theirs);
        }
        self.path.condition = formulas.sum(&[self.path.condition, other.path.condition]);
    }
}

impl WaitingPaths {
    pub fn first_place(&self) -> usize {
        self.0.keys().next().copied().unwrap_or(usize::MAX)
    }

    /// Joins it to a path that waits there, unless they would then not know which pool or which of its dice they are at.
    pub fn add(
        &mut self,
        formulas: &mut Formulas,
        place: usize,
        new: WaitingPath,
        is_kept_apart: &[bool],
    ) {
        let can_join = |other: &&mut WaitingPath| {
            let mut pairs = new.values.iter().zip(&other.values).zip(is_kept_apart);
            pairs.all(|((a, b), apart)| !apart || a == b || a.scale != 0 || b.scale != 0)
        };
        let waiting = self.0.entry(place).or_default();
        formulas.work += 50 + 2 * (waiting.len() + 1) * new.values.len();
        match waiting.iter_mut().find(can_join) {
            Some(other) => other.join(formulas, new),
            None => waiting.push_back(new),
        }
    }

    pub fn take_first(&mut self) -> Option<(usize, WaitingPath)> {
        let mut first = self.0.first_entry()?;
        let place = *first.key();
        let path = first.get_mut().pop_front()?;
        if first.get().is_empty() {
            first.remove();
        }
        Some((place, path))
    }
}
