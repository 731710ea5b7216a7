//! The course of a fight, from the order in which probability flowed through its graph.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::batch::{Batch, NodeSet};
use super::flow::Flow;
use super::graph::{Graph, NodeId, RoundLimit, START};
use crate::engine::course::{AfterRound, Course, EarlyStop, rounds_followed};
use crate::fight::{Counters, Fight};
use crate::stats::Estimate;

/// A chance that is what is left of others, and is less than this, is only their rounding and what was cut.
const ROUNDING: f64 = 2e-12;

pub fn course(graph: &Graph, flow: &Flow) -> Course {
    let fight = graph.fight;
    let mut follower = CourseFollower {
        graph,
        mass: vec![0.0; graph.size()],
        uses: FxHashMap::default(),
        stop: EarlyStop::new(fight),
        slots: fight.code.slots.clone(),
        counted: CountedMeans::none(fight),
        in_play: 1.0,
        course: Vec::new(),
    };
    follower.mass[START as usize] = 1.0;
    let last_round = rounds_followed(fight);
    for batch in &flow.batches {
        let first = batch.all().next();
        let ends_a_round = first.is_some_and(|node| graph.is_between_rounds(node));
        if ends_a_round && batch.limit == RoundLimit::NotReached {
            follower.end_round(&batch.nodes);
            if follower.course.len() == last_round || follower.in_play < ROUNDING {
                return follower.course;
            }
        }
        follower.move_on(batch);
    }
    follower.end_round(&NodeSet::default());
    follower.course
}

/// The means of what the referee has counted.
#[derive(Clone)]
struct CountedMeans {
    /// The chance of each ending. That of the first is 0, since it adds nothing to its counter.
    endings: Vec<f64>,
    counters: Vec<f64>,
}

impl CountedMeans {
    fn none(fight: &Fight) -> Self {
        Self {
            endings: vec![0.0; fight.forces.endings().len()],
            counters: vec![0.0; fight.counters.count],
        }
    }

    fn add(&mut self, counter: usize, amount: i64, chance: f64) {
        self.counters[counter] += amount as f64 * chance;
        if counter == Counters::ENDING && amount > 0 {
            self.endings[amount as usize] += chance;
        }
    }
}

/// The chance of each ending, where the first has what the others leave of the whole.
fn with_first_ending(mut chances: Vec<f64>, whole: f64) -> Vec<Estimate> {
    let left = whole - chances.iter().sum::<f64>();
    chances[0] = if left > ROUNDING { left } else { 0.0 };
    let exact = |chance: f64| Estimate::chance(chance, None);
    chances.into_iter().map(exact).collect()
}

struct CourseFollower<'a> {
    graph: &'a Graph<'a>,
    /// The probability that waits at each node.
    mass: Vec<f64>,
    /// How often a trial has added each of [`Graph::tallies`] in this round.
    uses: FxHashMap<u32, f64>,
    stop: EarlyStop<'a>,
    slots: Vec<i64>,
    /// Up to the end of the last round, with the chance that the fight went on from there.
    counted: CountedMeans,
    in_play: f64,
    course: Course,
}

impl CourseFollower<'_> {
    fn move_on(&mut self, batch: &Batch) {
        let take = |node: NodeId| std::mem::take(&mut self.mass[node as usize]);
        let masses: Vec<f64> = batch.all().map(take).collect();
        for (node, mass) in batch.nodes.iter().zip(masses) {
            for edge in self.graph.edges(node, batch.limit) {
                self.mass[edge.to as usize] += mass * edge.chance;
                if edge.tallies != 0 {
                    *self.uses.entry(edge.tallies).or_default() += mass * edge.chance;
                }
            }
        }
    }

    /// `nodes` are the states in which the fight goes on.
    fn end_round(&mut self, nodes: &NodeSet) {
        let fight = self.graph.fight;
        let before = self.counted.endings.clone();
        for (tallies, uses) in self.uses.drain() {
            for tally in &self.graph.tallies()[tallies as usize] {
                self.counted.add(tally.counter as usize, tally.amount, uses);
            }
        }
        let mut stopped = self.counted.clone();
        let mut in_play = 0.0;
        for node in nodes.iter() {
            let mass = self.mass[node as usize];
            in_play += mass;
            self.graph.restore(node, &mut self.slots);
            for (counter, amount) in self.stop.tallies(self.graph.place(node), &mut self.slots) {
                stopped.add(*counter, *amount, mass);
            }
        }
        let since = self
            .counted
            .endings
            .iter()
            .zip(before)
            .map(|(now, before)| now - before);
        let units = fight.forces.units.indices();
        let out: IndexVec<_, _> = units
            .map(|unit| Estimate::exactly(stopped.counters[fight.counters.out(unit)]))
            .collect();
        self.course.push(AfterRound {
            ends_now: with_first_ending(since.collect(), self.in_play - in_play),
            endings: with_first_ending(stopped.endings, 1.0),
            out,
        });
        self.in_play = in_play;
    }
}
