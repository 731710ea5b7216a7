//! The flow played again for each series, with a distribution of its values in place of each probability.

use std::mem::take;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::flow::{Flow, TallyUses};
use super::graph::{END, Graph, NodeId, START};
use super::implied;
use super::partial::{Dense, PartialDistribution, ReplayCost, Sparse};
use crate::engine::budget::{Budget, Unsolved};
use crate::stats::Distribution;

/// A series with a larger step than this would leave most of an array empty.
const LARGEST_DENSE_STEP: u64 = 1_000;
/// So many series are replayed at once, and each may hold so many bytes.
const AT_ONCE: usize = 4;
const MOST_BYTES: usize = 120_000_000;
/// Work is paid for at the end of a batch, or once it comes to this.
const MOST_UNPAID_WORK: usize = 1_000_000;

/// The distribution of each series of the fight.
pub fn distributions(
    graph: &Graph,
    flow: &Flow,
    uses: &TallyUses,
) -> Result<Vec<Distribution>, Unsolved> {
    let mut budget = graph.budget.clone();
    budget.keep(8 * graph.tallies().len() * graph.fight.series.len())?;
    budget.spend(graph.work_of_steps())?;
    // Series that take the same steps everywhere are one series.
    let mut distinct = IndexSet::new();
    let mut numbers = Vec::new();
    for series in &graph.fight.series {
        let (number, _) = distinct.insert_full(graph.steps(series));
        numbers.push(number);
    }
    let mut found = Vec::new();
    for steps in &distinct {
        found.push(implied::distribution(
            graph,
            flow,
            uses,
            steps,
            &mut budget,
        )?);
    }
    let is_left = |number: &usize| found[*number].is_none();
    let left: Vec<usize> = (0..found.len()).filter(is_left).collect();
    let replay = Replay {
        graph,
        flow,
        budget,
        spent: AtomicU64::new(0),
    };
    let shares = (0..AT_ONCE).into_par_iter().map(|first| {
        let share = left.iter().skip(first).step_by(AT_ONCE);
        let replayed = |&number: &usize| Ok((number, replay.distribution(&distinct[number])?));
        share.map(replayed).collect()
    });
    let shares: Vec<Vec<_>> = shares.collect::<Result<_, Unsolved>>()?;
    for (number, distribution) in shares.into_iter().flatten() {
        found[number] = Some(distribution);
    }
    let found: Vec<Distribution> = found.into_iter().flatten().collect();
    let of_number = |number: usize| found[number].normalized();
    Ok(numbers.into_iter().map(of_number).collect())
}

/// What the replays of all series share.
struct Replay<'a> {
    graph: &'a Graph<'a>,
    flow: &'a Flow,
    budget: Budget,
    spent: AtomicU64,
}

impl Replay<'_> {
    /// `steps` is what each of [`Graph::tallies`] adds to the series.
    fn distribution(&self, steps: &[i64]) -> Result<Distribution, Unsolved> {
        let is_small = |step: &i64| step.unsigned_abs() <= LARGEST_DENSE_STEP;
        if steps.iter().all(is_small) {
            self.run::<Dense>(steps)
        } else {
            self.run::<Sparse>(steps)
        }
    }

    fn run<P: PartialDistribution>(&self, steps: &[i64]) -> Result<Distribution, Unsolved> {
        let mut store = PartialStore::<P>::new(self.graph.size());
        let mut cost = ReplayCost::default();
        let mut sources = Vec::new();
        for batch in &self.flow.batches {
            cost.work += 50;
            sources.clear();
            sources.extend(batch.nodes.iter().map(|node| store.detach(node)));
            for node in batch.dropped.iter() {
                store.discard(node);
            }
            for (node, &entry) in batch.nodes.iter().zip(&sources) {
                let mut source = take(&mut store.entries[entry as usize]);
                let edges = self.graph.edges(node, batch.limit);
                cost.work += source.compact() * (edges.len() + 1);
                for edge in edges {
                    if cost.work > MOST_UNPAID_WORK {
                        self.pay(&mut cost)?;
                    }
                    let step = steps[edge.tallies as usize];
                    let target = store.at(edge.to);
                    target.add(&source, step, edge.chance, &mut cost);
                    if cost.bytes > MOST_BYTES {
                        return Err(Unsolved::Spent);
                    }
                }
                store.recycle(entry, source);
            }
            self.pay(&mut cost)?;
        }
        Ok(take(store.at(END)).into_distribution())
    }

    fn pay(&self, cost: &mut ReplayCost) -> Result<(), Unsolved> {
        let work = take(&mut cost.work) as u64;
        let spent = self.spent.fetch_add(work, Ordering::Relaxed) + work;
        if spent > self.budget.work || self.budget.is_cancelled() {
            return Err(Unsolved::Spent);
        }
        Ok(())
    }
}

/// A node holds an entry only while probability waits at it, so that few are needed and their memory is used again.
struct PartialStore<P> {
    entries: Vec<P>,
    /// The entry that each node holds. Entry 0 stands for none.
    held: Vec<u32>,
    free: Vec<u32>,
}

impl<P: PartialDistribution> PartialStore<P> {
    fn new(nodes: usize) -> Self {
        let mut store = Self {
            entries: vec![P::default()],
            held: vec![0; nodes],
            free: Vec::new(),
        };
        *store.at(START) = P::certain_zero();
        // Its entry is a new one, so it takes no memory that another could use again.
        store.at(END);
        store
    }

    #[inline(always)]
    fn at(&mut self, node: NodeId) -> &mut P {
        let held = &mut self.held[node as usize];
        if *held == 0 {
            *held = self.free.pop().unwrap_or_else(|| {
                self.entries.push(P::default());
                self.entries.len() as u32 - 1
            });
        }
        &mut self.entries[*held as usize]
    }

    /// Takes its entry from a node, so that what comes to the node next gets another.
    fn detach(&mut self, node: NodeId) -> u32 {
        take(&mut self.held[node as usize])
    }

    fn discard(&mut self, node: NodeId) {
        let entry = self.detach(node);
        self.entries[entry as usize].clear();
        self.free.push(entry);
    }

    fn recycle(&mut self, entry: u32, mut used: P) {
        used.clear();
        self.entries[entry as usize] = used;
        self.free.push(entry);
    }
}
