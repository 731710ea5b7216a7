//! An order in which equal states meet before they move on.
//!
//! Nodes move in the order of their places in the code, so all the ways into a node have arrived when it moves. What
//! goes round a loop waits until play has reached the loop's end, and then takes the next turn together.

use std::collections::BTreeMap;

use super::graph::{Edge, Graph, NodeId, RoundLimit, START};

/// When waiting nodes move. The earliest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    /// The place that play has to reach first: the end of the loop that they went round, or else their own.
    after: usize,
    place: usize,
}

/// What comes next.
pub enum Due {
    /// These nodes, which stand at one place, move.
    Nodes(Vec<NodeId>, RoundLimit),
    /// A loop takes another turn, with this node among others.
    Turn(NodeId),
}

pub struct Schedule {
    has_started: bool,
    waiting: BTreeMap<Moment, Vec<NodeId>>,
    /// How many have been played.
    pub rounds: i64,
    /// Of loops, in this round.
    pub turns: usize,
}

impl Schedule {
    /// [`START`] is due first.
    pub fn new() -> Self {
        Self {
            has_started: false,
            waiting: BTreeMap::new(),
            rounds: 0,
            turns: 0,
        }
    }

    /// Makes the node that an edge leads to wait.
    #[inline(never)]
    pub fn add(&mut self, graph: &Graph, edge: Edge) {
        let place = graph.place(edge.to);
        let after = place.max(edge.turns_at as usize);
        let moment = Moment { after, place };
        self.waiting.entry(moment).or_default().push(edge.to);
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn next(&mut self, graph: &Graph) -> Option<Due> {
        if !std::mem::replace(&mut self.has_started, true) {
            return Some(Due::Nodes(vec![START], RoundLimit::NotReached));
        }
        let (moment, nodes) = self.waiting.pop_first()?;
        let first = nodes[0];
        if moment.after != moment.place {
            self.turns += 1;
            self.begin_turn(moment, nodes);
            return Some(Due::Turn(first));
        }
        let mut limit = RoundLimit::NotReached;
        if graph.is_between_rounds(first) {
            self.rounds += 1;
            self.turns = 0;
            if self.rounds >= graph.fight.max_rounds {
                limit = RoundLimit::Reached;
            }
        }
        Some(Due::Nodes(nodes, limit))
    }

    /// Lets these nodes, and all others that waited for the end of the same loop, go round it again.
    fn begin_turn(&mut self, first: Moment, nodes: Vec<NodeId>) {
        let mut all = vec![(first, nodes)];
        while let Some(next) = self.waiting.first_entry()
            && next.key().after == first.after
        {
            all.push(next.remove_entry());
        }
        for (Moment { place, .. }, nodes) in all {
            let moment = Moment {
                after: place,
                place,
            };
            self.waiting.entry(moment).or_default().extend(nodes);
        }
    }
}
