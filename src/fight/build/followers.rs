//! Counters and slots that follow the tallies, each as a weighted sum of them.

use super::Builder;
use super::slots::Scratch;
use super::value::Value;
use crate::dice::{Bounds, Operator};
use crate::fight::asked::Weights;

pub(super) struct Follower {
    weights: Weights,
    kept: Kept,
}

#[derive(Clone, Copy)]
enum Kept {
    InCounter(usize),
    InState(Scratch),
}

impl Builder {
    pub fn follow_in_counter(&mut self, weights: &Weights, counter: usize) {
        self.followers.push(Follower {
            weights: weights.clone(),
            kept: Kept::InCounter(counter),
        });
    }

    /// Adds a running total to the state, which is being laid out.
    pub fn follow_in_state(&mut self, weights: &Weights) {
        if self.running_total(weights).is_none() {
            let total = Scratch::in_slot(self.fresh(), Bounds::ANY);
            self.followers.push(Follower {
                weights: weights.clone(),
                kept: Kept::InState(total),
            });
        }
    }

    pub fn running_total(&self, weights: &Weights) -> Option<Scratch> {
        self.followers
            .iter()
            .find_map(|follower| match follower.kept {
                Kept::InState(total) if follower.weights == *weights => Some(total),
                _ => None,
            })
    }

    /// Adds to each follower what this tally means to it.
    pub(super) fn tell_followers(&mut self, counter: &Value, amount: &Value) {
        // They follow no follower, so they are put aside meanwhile.
        let followers = std::mem::take(&mut self.followers);
        for Follower { weights, kept } in &followers {
            let weight_of = |counter: i64| weights.get(&(counter as usize)).copied().unwrap_or(0);
            let weight = self.map(counter, weight_of);
            if weight.constant() == Some(0) {
                continue;
            }
            let step = self.math(Operator::Multiply, &weight, amount);
            match *kept {
                Kept::InCounter(own) => self.tally(&own.into(), &step),
                Kept::InState(total) => {
                    let before = self.get(total);
                    let after = self.math(Operator::Add, &before, &step);
                    self.put(total, &after);
                }
            }
        }
        self.followers = followers;
    }
}
