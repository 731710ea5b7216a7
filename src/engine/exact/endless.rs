//! Finding a loop that never ends but never repeats a state, by walking one trial into the limit of steps.

use super::graph::{Graph, NodeId};
use crate::dice::Roller;
use crate::engine::budget::Unsolved;
use crate::engine::interpret::{self, Host};
use crate::engine::walk::WalkHost;
use crate::fight::{Counters, Op};
use crate::source::limits;

/// After so many turns of loops in one round, and each time that they double, a trial is walked.
const SUSPICIOUS_TURNS: usize = 2_048;
/// That walk may overspend by enough to reach the limit of steps, unless each step rolls a great many dice.
const ENDLESS_WORK: u64 = 50 * limits::STEPS.most;

pub fn is_suspicious(turns: usize) -> bool {
    turns >= SUSPICIOUS_TURNS && turns.is_power_of_two()
}

/// Plays out the round from a node. The count of rounds is set so that no other is begun.
pub fn walk_from(graph: &mut Graph, node: NodeId) -> Result<(), Unsolved> {
    let mut slots = graph.fight.code.slots.clone();
    let mut walk = CountedWalk {
        host: WalkHost::new(graph.fight, 0),
        work: slots.len(),
        most_work: graph.budget.work + ENDLESS_WORK,
    };
    walk.host.counters[Counters::ROUNDS] = graph.fight.max_rounds;
    graph.restore(node, &mut slots);
    interpret::run(graph.fight, &mut slots, &mut walk, graph.place(node))?;
    graph.budget.spend(walk.work)
}

struct CountedWalk<'a> {
    host: WalkHost<'a>,
    work: usize,
    most_work: u64,
}

impl Roller for CountedWalk<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.work += 3;
        self.host.die(faces)
    }
}

impl Host for CountedWalk<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        Roller::die(self, faces)
    }

    fn roll(&mut self, dice: i64) -> i64 {
        self.host.fight.interned.dice_at(dice).roll(self)
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.host.tally(counter, amount);
    }

    fn rounds_played(&self) -> i64 {
        self.host.rounds_played()
    }

    fn pauses(&mut self, _: usize, _: &Op, _: &[i64]) -> bool {
        self.work += 3;
        self.work as u64 > self.most_work
    }
}
