//! Telling early that a fight cannot be solved within the budget.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::census::{Catch, Census, Need};
use super::flow::Traffic;
use super::graph::{self, END, Graph, NodeId, RoundLimit, START};
use super::implied;
use super::partial::LEAST_WORK;
use super::schedule::{Due, Schedule};
use crate::dice::Roller;
use crate::engine::budget::{Budget, Unsolved};
use crate::engine::walk::TrialRng;

/// The series are first looked at after so much work, and again each time that it has grown fourfold.
const FIRST_REVIEW: u64 = 2_000_000;
/// The beams are sent once the flow has taken so much work or memory, and may take so much work themselves.
const WORK_BEFORE_BEAMS: u64 = 200_000_000;
const BYTES_BEFORE_BEAMS: u64 = 20_000_000;
const WORK_OF_BEAMS: u64 = 600_000_000;
/// A beam follows so many edges at a moment, over the square root of the number of places. Two that never meet then
/// show a few times as many states as the budget has room for.
const BEAM_WIDTH: f64 = 32_000.0;
const WORK_OF_A_BEAM_EDGE: usize = 20;
/// So many more nodes than were seen are taken to be in both beams, with all that they lead to, in case of bad luck.
const UNSEEN_IN_BOTH: f64 = 3.0;
/// Beams miss rare states. Fights near the limit of memory have proved to need about so many times what they show.
const UNDERCOUNT: f64 = 2.5;
/// The same for work, in a fight that is too wide for the beams. They also miss the later visits to each state.
const UNDERCOUNT_OF_WORK: f64 = 10.0;

/// Watches what a flow spends.
pub struct Outlook {
    at_first: Budget,
    next_review: u64,
    /// How many series are known to need a replay.
    replays: usize,
    /// To nodes and edges, so far.
    visits: usize,
    has_sent_beams: bool,
}

impl Outlook {
    pub fn new(budget: &Budget) -> Self {
        Self {
            at_first: budget.clone(),
            next_review: FIRST_REVIEW,
            replays: 0,
            visits: 0,
            has_sent_beams: false,
        }
    }

    /// Takes note of more traffic, and fails if the fight is out of reach. States less likely than `least` do not count.
    #[inline]
    pub fn check(
        &mut self,
        graph: &mut Graph,
        traffic: Traffic,
        least: f64,
    ) -> Result<(), Unsolved> {
        self.visits += traffic.nodes + traffic.edges;
        let work = self.at_first.work - graph.budget.work;
        let bytes = self.at_first.bytes - graph.budget.bytes;
        if work > self.next_review {
            self.next_review = 4 * work;
            self.replays = self.replays.max(count_replays(graph, work as usize / 16));
        }
        if (self.replays * LEAST_WORK * self.visits) as u64 > graph.budget.work {
            return Err(Unsolved::Spent);
        }
        let is_large = work > WORK_BEFORE_BEAMS || bytes > BYTES_BEFORE_BEAMS;
        if is_large && !self.has_sent_beams && graph.budget.work > 10 * WORK_OF_BEAMS {
            self.has_sent_beams = true;
            self.replays = self
                .replays
                .max(count_replays(graph, WORK_OF_BEAMS as usize));
            return Beams::new(self, least).send(graph);
        }
        Ok(())
    }
}

/// How many series are sure to need a replay, as far as so much work can tell.
fn count_replays(graph: &Graph, work: usize) -> usize {
    if graph.work_of_steps() > work {
        return 0;
    }
    let series = graph.fight.series.iter();
    let distinct: IndexSet<Vec<i64>> = series.map(|series| graph.steps(series)).collect();
    let work_of_a_node = 10 * (1 + graph.edge_count() / graph.opened().len());
    let nodes = work / work_of_a_node / distinct.len().max(1);
    let needs_replay = |steps: &&Vec<i64>| implied::is_ruled_out(graph, nodes, steps);
    distinct.iter().filter(needs_replay).count()
}

/// Two beams that go through a fight for its [`Census`]. Each follows a random few of its states at every moment.
struct Beams<'a> {
    outlook: &'a Outlook,
    least: f64,
    rng: TrialRng,
    schedule: Schedule,
    /// At each node that waits, the probability of each beam. It is scaled up for what the beam has left behind.
    mass: Vec<Option<[f64; 2]>>,
    /// Those that have had nodes.
    places: FxHashSet<usize>,
    census: Census,
    /// Of the flow and the replays, up to where the beams are.
    work_of_visits: f64,
    /// Whether they have at some moment missed most of the states.
    are_too_narrow: bool,
    /// What the beams have done besides opening nodes.
    own_work: usize,
}

impl<'a> Beams<'a> {
    fn new(outlook: &'a Outlook, least: f64) -> Self {
        let mut mass = vec![None; START as usize + 1];
        mass[START as usize] = Some([1.0; 2]);
        Self {
            outlook,
            least,
            rng: TrialRng::new(0, 0),
            schedule: Schedule::new(),
            mass,
            places: FxHashSet::default(),
            census: Census::default(),
            work_of_visits: 0.0,
            are_too_narrow: false,
            own_work: 0,
        }
    }

    /// Fails if the fight needs more than the whole budget.
    #[inline(never)]
    fn send(mut self, graph: &mut Graph) -> Result<(), Unsolved> {
        let whole = &self.outlook.at_first;
        let work_before = graph.budget.work;
        let mut before_round = 0.0;
        let mut busiest_round = 0.0_f64;
        while let Some(due) = self.schedule.next(graph) {
            let Due::Nodes(nodes, limit) = due else {
                continue;
            };
            match self.move_batch(graph, &nodes, limit) {
                // The flow will come to it, if it is likely enough.
                Err(Unsolved::Trap(_)) => return Ok(()),
                moved => moved?,
            }
            let undercount = if self.are_too_narrow {
                UNDERCOUNT_OF_WORK
            } else {
                1.0
            };
            let work = undercount * (self.census.need.work + self.work_of_visits);
            let bytes = UNDERCOUNT * self.census.need.bytes;
            let spent = work_before - graph.budget.work + self.own_work as u64;
            if work > whole.work as f64 || bytes > whole.bytes as f64 {
                return Err(Unsolved::Spent);
            }
            if spent > WORK_OF_BEAMS {
                break;
            }
            if graph.is_between_rounds(nodes[0]) {
                let of_round = self.work_of_visits - before_round;
                before_round = self.work_of_visits;
                busiest_round = busiest_round.max(of_round);
                let is_past_its_worst = of_round < busiest_round / 2.0;
                if is_past_its_worst {
                    break;
                }
            }
        }
        Ok(())
    }

    fn move_batch(
        &mut self,
        graph: &mut Graph,
        nodes: &[NodeId],
        limit: RoundLimit,
    ) -> Result<(), Unsolved> {
        let mut beams = [Vec::new(), Vec::new()];
        let mut in_both = 0;
        for &node in nodes {
            let masses = self.mass[node as usize].take().unwrap_or_default();
            for (beam, mass) in beams.iter_mut().zip(masses) {
                if mass >= self.least {
                    beam.push((node, mass));
                }
            }
            in_both += usize::from(masses.iter().all(|mass| *mass >= self.least));
        }
        let place = graph.place(nodes[0]);
        self.places.insert(place);
        let mut traffic = Traffic::default();
        for (beam, members) in beams.iter_mut().enumerate() {
            let followed = self.follow_some(graph, beam, members, limit)?;
            traffic.nodes += followed.nodes;
            traffic.edges += followed.edges;
        }
        self.own_work += 100 + WORK_OF_A_BEAM_EDGE * (nodes.len() + traffic.edges);
        if traffic.nodes == 0 {
            return Ok(());
        }
        let catch = Catch {
            found: beams[0].len(),
            in_both,
            margin: UNSEEN_IN_BOTH * graph.edge_count() as f64 / graph.opened().len() as f64,
        };
        self.are_too_narrow |= catch.states() > 2.0 * catch.found as f64;
        let of_replays = self.outlook.replays * LEAST_WORK * (traffic.nodes + traffic.edges);
        let of_a_visit = (traffic.work() + of_replays) as f64 / traffic.nodes as f64;
        self.work_of_visits += of_a_visit * catch.states();
        let edges = traffic.edges / traffic.nodes;
        let each = Need {
            work: graph::work_of_opening(edges, graph.values_at(place)) as f64,
            bytes: graph::bytes_of_opened(edges, graph.values_at(place)) as f64,
        };
        let [first, second] = beams.map(|beam| beam.into_iter().map(|(node, _)| node));
        self.census.add_of_second(second);
        self.census.add_of_first(first, catch.margin, each);
        Ok(())
    }

    /// Moves as many of a beam's nodes as its width allows, drawn at random.
    fn follow_some(
        &mut self,
        graph: &mut Graph,
        beam: usize,
        members: &mut [(NodeId, f64)],
        limit: RoundLimit,
    ) -> Result<Traffic, Unsolved> {
        let width = BEAM_WIDTH / (self.places.len().max(4) as f64).sqrt();
        let mut traffic = Traffic::default();
        while traffic.nodes < members.len() && traffic.edges < width as usize {
            let left = &mut members[traffic.nodes..];
            left.swap(0, self.rng.die(left.len() as i64) as usize - 1);
            graph.open(left[0].0, limit)?;
            traffic.nodes += 1;
            traffic.edges += graph.edges(left[0].0, limit).len();
        }
        let scale = members.len() as f64 / traffic.nodes as f64;
        self.mass.resize(graph.size(), None);
        for &(node, mass) in &members[..traffic.nodes] {
            for edge in graph.edges(node, limit).filter(|edge| edge.to != END) {
                let masses = self.mass[edge.to as usize].get_or_insert_with(|| {
                    self.schedule.add(graph, edge);
                    [0.0; 2]
                });
                masses[beam] += scale * mass * edge.chance;
            }
        }
        Ok(traffic)
    }
}
