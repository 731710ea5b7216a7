//! Steps that have been worked out, found again by the values that they touched.
//!
//! One figure's attack touches few of the slots, so its step serves every state that agrees on those. Which slots they
//! are can itself depend on values, such as who the target is. So the steps of a place hang in a decision tree.

use rustc_hash::FxHashMap;

use super::step::Step;
use crate::fight::Slot;

/// A place keeps so many steps, and one more for each time that one of them has served again.
const KEPT_ON_TRUST: i64 = 1_024;
const MOST_BYTES: usize = 100_000_000;
const BYTES_OF_A_FORK: usize = 40;

#[derive(Clone, Copy)]
enum Decision {
    /// By the value of a slot.
    Fork(Slot),
    /// One of the steps.
    Take(u32),
}

#[derive(Clone, Copy)]
struct DecisionTree {
    root: Option<Decision>,
    /// How many more steps it may keep.
    credit: i64,
}

pub struct KnownSteps {
    /// For each place.
    trees: Vec<DecisionTree>,
    /// What comes after a fork for a value, with its own number. A root has the number of its place.
    after: FxHashMap<(u32, i64), (u32, Decision)>,
    steps: Vec<Step>,
    bytes: usize,
}

impl KnownSteps {
    pub fn new(places: usize) -> Self {
        let empty = DecisionTree {
            root: None,
            credit: KEPT_ON_TRUST,
        };
        Self {
            trees: vec![empty; places],
            after: FxHashMap::default(),
            steps: Vec::new(),
            bytes: 0,
        }
    }

    #[inline]
    pub fn find(&mut self, place: usize, slots: &[i64]) -> Option<&Step> {
        let tree = &mut self.trees[place];
        let mut number = place as u32;
        let mut decision = tree.root?;
        loop {
            match decision {
                Decision::Fork(slot) => {
                    (number, decision) = *self.after.get(&(number, slots[slot as usize]))?;
                }
                Decision::Take(step) => {
                    tree.credit += 1;
                    return Some(&self.steps[step as usize]);
                }
            }
        }
    }

    pub fn has_room_at(&self, place: usize) -> bool {
        self.trees[place].credit > 0 && self.bytes < MOST_BYTES
    }

    /// Keeps a step that was not found for these slots, and that depends on no others than the `touched`.
    pub fn keep(&mut self, place: usize, slots: &[i64], touched: &[Slot], step: &Step) {
        let mut untested = touched.to_vec();
        // The fork and the value for which the tree has nothing yet.
        let mut gap = None;
        let mut next = self.trees[place].root.map(|root| (place as u32, root));
        while let Some((number, Decision::Fork(slot))) = next {
            untested.retain(|it| *it != slot);
            let key = (number, slots[slot as usize]);
            gap = Some(key);
            next = self.after.get(&key).copied();
        }
        self.bytes += step.bytes() + BYTES_OF_A_FORK * (untested.len() + 1);
        for slot in untested {
            let number = self.attach(place, gap, Decision::Fork(slot));
            gap = Some((number, slots[slot as usize]));
        }
        self.attach(place, gap, Decision::Take(self.steps.len() as u32));
        self.steps.push(step.clone());
        self.trees[place].credit -= 1;
    }

    /// Gives the number that the decision now has.
    fn attach(&mut self, place: usize, gap: Option<(u32, i64)>, decision: Decision) -> u32 {
        let Some(gap) = gap else {
            self.trees[place].root = Some(decision);
            return place as u32;
        };
        let number = (self.trees.len() + self.after.len()) as u32;
        self.after.insert(gap, (number, decision));
        number
    }
}
