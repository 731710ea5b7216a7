//! A fight with few states, as a table for each state of what can come next.
//!
//! One step is one draw, which stands for as many rolls as its table had room for. A state that is too rare to have a
//! table, or a tally that outgrows its field, hands the trial to the interpreter, so no outcome is ever dropped.

mod futures;
mod layout;
mod run;
mod tables;

use self::futures::Grower;
use self::layout::Layout;
use self::tables::Tables;
use super::Worker;
use super::pilot::Pilot;
use super::player::Player;
use crate::engine::Budget;
use crate::engine::exact::{Flow, Graph, Pruning};
use crate::fight::Fight;

/// A machine that would hand over more trials than this is no gain.
const MOST_ESCAPES: f64 = 0.02;

pub struct Machine<'a> {
    graph: Graph<'a>,
    layout: Layout,
    tables: Tables,
}

impl<'a> Machine<'a> {
    pub fn build(fight: &'a Fight, pilot: &Pilot, trials: u64, budget: Budget) -> Option<Self> {
        let mut graph = Graph::new(fight, budget.clone()).ok()?;
        // Opening a node costs about as much as interpreting a trial does.
        let flow =
            Flow::through(&mut graph, Pruning::Rare((0.1 / trials as f64).min(1e-6))).ok()?;
        let unbounded: f64 = (0..)
            .zip(&flow.visits)
            .filter(|(node, _)| graph.cut(*node) > 0.0)
            .map(|(_, visits)| visits[0])
            .sum();
        if flow.cut + unbounded > MOST_ESCAPES {
            return None;
        }
        graph.budget.spend(graph.work_of_steps()).ok()?;
        let layout = Layout::new(&graph, pilot)?;
        let tables = Tables::new(&mut graph, &layout, &flow, trials, Grower::new(budget))?;
        Some(Self {
            graph,
            layout,
            tables,
        })
    }

    pub fn worker<'w>(&'w self, player: Player<'w>) -> Box<dyn Worker + 'w> {
        match self.layout.words {
            1 => Box::new(run::Runner::<1>::new(self, player)),
            2 => Box::new(run::Runner::<2>::new(self, player)),
            3 => Box::new(run::Runner::<3>::new(self, player)),
            4 => Box::new(run::Runner::<4>::new(self, player)),
            5 => Box::new(run::Runner::<5>::new(self, player)),
            _ => Box::new(run::Runner::<{ layout::MOST_WORDS }>::new(self, player)),
        }
    }
}
