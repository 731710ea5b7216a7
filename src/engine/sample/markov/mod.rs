//! The Markov backend: a fight with few states is a Markov chain, with a table for each state of what can come next.
//!
//! One step is one draw, which stands for as many rolls as its table had room for. A state that is too rare to have a
//! table, or a tally that outgrows its field, hands the trial to the interpreter, so no outcome is ever dropped.

mod layout;
mod lookahead;
mod tables;
mod worker;

use self::layout::Layout;
use self::lookahead::{Lookahead, MOST_UNLISTED};
use self::tables::TransitionTables;
use self::worker::MarkovWorker;
use super::code_worker::CodeWorker;
use super::pilot::Pilot;
use super::worker::Worker;
use crate::engine::budget::Budget;
use crate::engine::exact::{Flow, Grain, Graph, Pruning, RoundLimit};
use crate::fight::Fight;

/// Tables that would hand over a larger share of the trials than this are no gain.
const MOST_HANDED_OVER: f64 = 0.02;

pub struct MarkovSampler<'a> {
    graph: Graph<'a>,
    layout: Layout,
    tables: TransitionTables,
}

impl<'a> MarkovSampler<'a> {
    /// `None` when the fight has too many states for the budget, or too many tallies to pack.
    pub fn build(fight: &'a Fight, pilot: &Pilot, trials: u64, budget: Budget) -> Option<Self> {
        let mut graph = Graph::new(fight, Grain::EveryRoll, budget.clone()).ok()?;
        // Opening a node costs about as much as interpreting a trial does.
        let rare = (0.1 / trials as f64).min(1e-6);
        let flow = Flow::through(&mut graph, Pruning::Rare(rare)).ok()?;
        if share_handed_over(&graph, &flow) > MOST_HANDED_OVER {
            return None;
        }
        graph.budget.spend(graph.work_of_steps()).ok()?;
        let layout = Layout::new(&graph, pilot)?;
        let lookahead = Lookahead::new(budget);
        let tables = TransitionTables::new(&mut graph, &layout, &flow, trials, lookahead)?;
        Some(Self {
            graph,
            layout,
            tables,
        })
    }

    /// The inner loop is compiled for each number of words that a trial can have.
    pub fn worker<'w>(&'w self, interpreter: CodeWorker<'w>) -> Box<dyn Worker + 'w> {
        match self.layout.words {
            1 => self.worker_of::<1>(interpreter),
            2 => self.worker_of::<2>(interpreter),
            3 => self.worker_of::<3>(interpreter),
            4 => self.worker_of::<4>(interpreter),
            5 => self.worker_of::<5>(interpreter),
            _ => self.worker_of::<{ layout::MOST_WORDS }>(interpreter),
        }
    }

    fn worker_of<'w, const W: usize>(
        &'w self,
        interpreter: CodeWorker<'w>,
    ) -> Box<dyn Worker + 'w> {
        Box::new(MarkovWorker::<W>::new(
            &self.graph,
            &self.layout,
            &self.tables,
            interpreter,
        ))
    }
}

/// How often a trial meets a state that was pruned, or a roll whose results cannot all be listed.
fn share_handed_over(graph: &Graph, flow: &Flow) -> f64 {
    let unlisted = graph
        .nodes()
        .filter(|node| graph.cut(*node) > MOST_UNLISTED);
    let visits = unlisted.map(|node| flow.visits(node, RoundLimit::NotReached));
    flow.cut + visits.sum::<f64>()
}
