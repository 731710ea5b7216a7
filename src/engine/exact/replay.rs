//! The flow played again for one series, with a histogram in place of each probability.

use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::{END, Flow, Graph, START, Stop};
use crate::stats::Distribution;

/// A series with a larger step than this would leave most of an array empty.
const LARGEST_DENSE_STEP: u64 = 1_000;
/// So many series are replayed at once, and each may hold so many bytes.
const AT_ONCE: usize = 4;
const MOST_BYTES: usize = 120_000_000;

/// The work of adding the shortest histogram to another.
pub const LEAST_WORK: usize = 6;

/// What a replay has used.
#[derive(Default)]
struct Cost {
    /// Since it was last paid for.
    work: usize,
    bytes: usize,
}

trait Chances: Default + Clone {
    fn certain_zero() -> Self;
    /// Adds `other`, moved and scaled. Counts what it costs to make room for it.
    fn add(&mut self, other: &Self, shift: i64, weight: f64, cost: &mut Cost);
    fn clear(&mut self);
    /// Makes it ready to be added to others, and gives the work of doing that once.
    fn seal(&mut self) -> usize;
    fn points(self) -> Distribution;
}

/// The distribution of each series of the fight.
pub fn distributions(graph: &Graph, flow: &Flow) -> Result<Vec<Distribution>, Stop> {
    let mut budget = graph.budget.clone();
    budget.keep(8 * graph.tallies.len() * graph.fight.series.len())?;
    budget.spend(graph.work_of_steps())?;
    // Series that take the same steps everywhere are one series.
    let mut distinct = IndexSet::new();
    let places: Vec<usize> = graph
        .fight
        .series
        .iter()
        .map(|series| distinct.insert_full(graph.steps(series)).0)
        .collect();
    let distinct: Vec<Vec<i64>> = distinct.into_iter().collect();
    let (in_play, at_end, spent) = (
        flow.uses(graph, |to| to != END),
        flow.uses(graph, |to| to == END),
        AtomicU64::new(0),
    );
    let spend = |work: usize| {
        (spent.fetch_add(work as u64, Ordering::Relaxed) + work as u64 <= budget.work
            && !budget.is_cancelled())
        .then_some(())
        .ok_or(Stop::Spent)
    };
    let solve = |steps: &Vec<i64>| match steps
        .iter()
        .zip(&in_play)
        .filter(|(_, uses)| **uses > 0.0)
        .map(|(step, _)| step.unsigned_abs())
        .max()
    {
        None | Some(0) => Ok(steps.iter().copied().zip(at_end.iter().copied()).collect()),
        Some(_)
            if steps
                .iter()
                .all(|step| step.unsigned_abs() <= LARGEST_DENSE_STEP) =>
        {
            replay::<Dense>(graph, flow, steps, spend)
        }
        Some(_) => replay::<Sparse>(graph, flow, steps, spend),
    };
    let shares = (0..AT_ONCE).into_par_iter().map(|first| {
        distinct
            .iter()
            .skip(first)
            .step_by(AT_ONCE)
            .map(solve)
            .collect()
    });
    let shares: Vec<Vec<Distribution>> = shares.collect::<Result<_, Stop>>()?;
    Ok(places
        .into_iter()
        .map(|place| shares[place % AT_ONCE][place / AT_ONCE].normalized())
        .collect())
}

fn replay<C: Chances>(
    graph: &Graph,
    flow: &Flow,
    steps: &[i64],
    spend: impl Fn(usize) -> Result<(), Stop>,
) -> Result<Distribution, Stop> {
    // A node borrows a histogram while probability waits at it. Histogram 0 stands for none.
    let (mut borrowed, mut histograms) = (
        vec![0_u32; graph.size()],
        vec![C::default(), C::certain_zero(), C::default()],
    );
    (borrowed[START as usize], borrowed[END as usize]) = (1, 2);
    let mut free = Vec::new();
    let mut taken = Vec::new();
    let mut cost = Cost::default();
    for batch in &flow.batches {
        cost.work += 50;
        taken.clear();
        taken.extend(
            batch
                .nodes
                .iter()
                .chain(&batch.dropped)
                .map(|node| std::mem::take(&mut borrowed[*node as usize])),
        );
        for (at, &own) in taken.iter().enumerate() {
            let mut source = std::mem::take(&mut histograms[own as usize]);
            let edges = batch
                .nodes
                .get(at)
                .map_or(&[][..], |node| graph.edges(*node, batch.at_limit));
            cost.work += source.seal() * (edges.len() + 1);
            for edge in edges {
                if cost.work > 1_000_000 {
                    spend(std::mem::take(&mut cost.work))?;
                }
                if borrowed[edge.to as usize] == 0 {
                    borrowed[edge.to as usize] = free.pop().unwrap_or_else(|| {
                        histograms.push(C::default());
                        histograms.len() as u32 - 1
                    });
                }
                let target = &mut histograms[borrowed[edge.to as usize] as usize];
                target.add(
                    &source,
                    steps[edge.tallies as usize],
                    edge.chance,
                    &mut cost,
                );
                if cost.bytes > MOST_BYTES {
                    return Err(Stop::Spent);
                }
            }
            source.clear();
            histograms[own as usize] = source;
            free.push(own);
        }
        spend(std::mem::take(&mut cost.work))?;
    }
    Ok(histograms.swap_remove(2).points())
}

#[derive(Clone, Default)]
struct Dense {
    low: i64,
    chances: Vec<f64>,
}

impl Dense {
    #[inline(never)]
    fn widen_and_add(&mut self, low: i64, chances: &[f64], weight: f64, cost: &mut Cost) {
        let capacity = self.chances.capacity();
        if self.chances.is_empty() {
            self.low = low;
            self.chances
                .extend(chances.iter().map(|chance| chance * weight));
        } else {
            let (below, old) = ((self.low - low).max(0) as usize, self.chances.len());
            self.low = self.low.min(low);
            let first = (low - self.low) as usize;
            self.chances
                .resize((below + old).max(first + chances.len()), 0.0);
            if below > 0 {
                self.chances.copy_within(..old, below);
                self.chances[..below].fill(0.0);
                cost.work += old / 3;
            }
            self.chances[first..]
                .iter_mut()
                .zip(chances)
                .for_each(|(sum, chance)| *sum += chance * weight);
        }
        cost.bytes += 8 * (self.chances.capacity() - capacity);
    }
}

impl Chances for Dense {
    fn certain_zero() -> Self {
        Self {
            low: 0,
            chances: vec![1.0],
        }
    }

    #[inline]
    fn add(&mut self, other: &Self, shift: i64, weight: f64, cost: &mut Cost) {
        let low = other.low + shift;
        let first = low.wrapping_sub(self.low) as usize;
        match (
            self.chances
                .get_mut(first..first.wrapping_add(other.chances.len())),
            &other.chances[..],
        ) {
            (Some([sum]), [chance]) => *sum += chance * weight,
            (Some(sums), chances) => sums
                .iter_mut()
                .zip(chances)
                .for_each(|(sum, chance)| *sum += chance * weight),
            (None, chances) => self.widen_and_add(low, chances, weight, cost),
        }
    }

    fn clear(&mut self) {
        self.chances.clear();
    }

    fn seal(&mut self) -> usize {
        // A chance this small is about to underflow, and is very slow to multiply.
        while self.chances.len() > 1 && self.chances.last().is_some_and(|chance| *chance < 1e-200) {
            self.chances.pop();
        }
        let lost = self.chances[..self.chances.len().saturating_sub(1)]
            .iter()
            .take_while(|chance| **chance < 1e-200)
            .count();
        if lost > 0 {
            self.chances.drain(..lost);
            self.low += lost as i64;
        }
        LEAST_WORK + self.chances.len() / 3
    }

    fn points(self) -> Distribution {
        (self.low..).zip(self.chances).collect()
    }
}

/// Values in any order, which may repeat.
#[derive(Clone, Default)]
struct Sparse(Vec<(i64, f64)>);

impl Chances for Sparse {
    fn certain_zero() -> Self {
        Self(vec![(0, 1.0)])
    }

    fn add(&mut self, other: &Self, shift: i64, weight: f64, cost: &mut Cost) {
        let capacity = self.0.capacity();
        if self.0.len() + other.0.len() > capacity {
            self.seal();
            self.0.reserve(self.0.len() + other.0.len());
        }
        self.0.extend(
            other
                .0
                .iter()
                .map(|&(value, chance)| (value + shift, chance * weight)),
        );
        cost.bytes += 16 * (self.0.capacity() - capacity);
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn seal(&mut self) -> usize {
        let merged: Distribution = self.0.drain(..).collect();
        self.0.extend(merged.points());
        100 + 30 * self.0.len()
    }

    fn points(self) -> Distribution {
        self.0.into_iter().collect()
    }
}
