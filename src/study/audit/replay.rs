//! The effect of a step up in each cell, from the same trials played twice.
//!
//! A trial that does not read a cell goes the same way whatever the cell holds, so only those that do are played again.

use std::ops::Range;

use rayon::prelude::*;

use super::step::{CellOfTable, Influence, Measurement};
use crate::engine::Walker;
use crate::fight::{Fight, Style, TrialValue};
use crate::source::Result;
use crate::stats::Estimate;
use crate::study::Context;
use crate::study::threads::in_order;

/// So many trials are remembered at once.
const TRIALS_IN_A_BLOCK: u64 = 100_000;
/// So many are played by a thread at a time.
const TRIALS_IN_A_JOB: u64 = 250;

#[derive(Clone, Copy)]
struct PlayedTrial {
    number: u64,
    metric: TrialValue,
}

/// That a trial read a cell.
struct CellRead {
    /// A place among all the cells.
    cell: usize,
    times: i64,
}

/// What is known of a cell, over all the trials so far.
#[derive(Clone, Default)]
struct CellTotals {
    reads: f64,
    /// How a step up changes the trials.
    changes: ValueSums,
    has_failed: bool,
}

/// The sums of some [`TrialValue`]s, of their squares and of their products.
#[derive(Clone, Copy, Default)]
struct ValueSums {
    values: f64,
    weights: f64,
    squared_values: f64,
    squared_weights: f64,
    products: f64,
}

impl ValueSums {
    fn add(&mut self, value: f64, weight: f64) {
        self.values += value;
        self.weights += weight;
        self.squared_values += value * value;
        self.squared_weights += weight * weight;
        self.products += value * weight;
    }
}

struct PairedTrials<'a> {
    measurement: Measurement<'a>,
    /// As it stands, counting its reads.
    fight: Fight,
    cells: &'a [CellOfTable<'a>],
}

pub fn influences(
    measurement: Measurement,
    cells: &[CellOfTable],
    trials: u64,
    context: &Context,
) -> Result<Vec<Influence>> {
    let replay = PairedTrials {
        measurement,
        fight: measurement.counting_reads(Style::LITERAL)?,
        cells,
    };
    let mut totals = vec![CellTotals::default(); cells.len()];
    let mut unchanged = ValueSums::default();
    for block in pieces(0..trials, TRIALS_IN_A_BLOCK) {
        replay.add_block(block, &mut unchanged, &mut totals, context)?;
    }
    Ok(totals
        .iter()
        .map(|cell| cell.influence(&unchanged, trials))
        .collect())
}

fn pieces(trials: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    let end = trials.end;
    trials
        .step_by(size as usize)
        .map(move |start| start..end.min(start + size))
}

impl PairedTrials<'_> {
    fn add_block(
        &self,
        block: Range<u64>,
        unchanged: &mut ValueSums,
        totals: &mut [CellTotals],
        context: &Context,
    ) -> Result<()> {
        let jobs: Vec<Range<u64>> = pieces(block, TRIALS_IN_A_JOB).collect();
        let played = in_order(jobs.len(), |job| {
            context.cancel.check()?;
            self.play(jobs[job].clone())
        })?;
        let mut readers = vec![Vec::new(); self.cells.len()];
        for (trial, reads) in played.into_iter().flatten() {
            unchanged.add(trial.metric.value as f64, trial.metric.weight as f64);
            for read in reads {
                totals[read.cell].reads += read.times as f64;
                readers[read.cell].push(trial);
            }
        }
        let replays: usize = readers.iter().map(Vec::len).sum();
        context.progress.begin(replays as u64, "replays");
        let cells = totals.par_iter_mut().enumerate().with_max_len(1);
        cells.try_for_each(|(cell, totals)| {
            context.cancel.check()?;
            let trials = &readers[cell];
            if !trials.is_empty() {
                totals.has_failed |= self.play_again(self.cells[cell], trials, totals).is_none();
                context.progress.advance(trials.len() as u64);
            }
            Ok(())
        })
    }

    fn play(&self, trials: Range<u64>) -> Result<Vec<(PlayedTrial, Vec<CellRead>)>> {
        let first_counter = self.fight.counters.count - self.cells.len();
        let mut walker = Walker::new(&self.fight);
        let mut played = Vec::new();
        for number in trials {
            walker.play(self.measurement.scenario.seed, number)?;
            let metric = self.metric(&walker, &self.fight)?;
            let mut reads = Vec::new();
            for (cell, &times) in walker.counters()[first_counter..].iter().enumerate() {
                if times > 0 {
                    reads.push(CellRead { cell, times });
                }
            }
            played.push((PlayedTrial { number, metric }, reads));
        }
        Ok(played)
    }

    /// Adds up how a step up changes these trials. `None` if the cell has no step up, or a trial fails with it.
    fn play_again(
        &self,
        cell: CellOfTable,
        trials: &[PlayedTrial],
        totals: &mut CellTotals,
    ) -> Option<()> {
        let fight = self.measurement.stepped_up(cell, Style::LITERAL)?;
        let seed = self.measurement.scenario.seed;
        let mut walker = Walker::new(&fight);
        for trial in trials {
            walker.play(seed, trial.number).ok()?;
            let now = self.metric(&walker, &fight).ok()?;
            totals.changes.add(
                now.value as f64 - trial.metric.value as f64,
                now.weight as f64 - trial.metric.weight as f64,
            );
        }
        Some(())
    }

    /// In the trial that was played last.
    fn metric(&self, walker: &Walker, fight: &Fight) -> Result<TrialValue> {
        let metric = fight.asked_metric(self.measurement.metric)?;
        metric.in_trial(walker.counters())
    }
}

impl CellTotals {
    /// Every metric is taken as a ratio, whose change is that of its values less the ratio times that of its weights.
    fn influence(&self, unchanged: &ValueSums, trials: u64) -> Influence {
        let count = trials as f64;
        let changes = &self.changes;
        let before = unchanged.values / unchanged.weights;
        let weight = (unchanged.weights + changes.weights) / count;
        let mean = (changes.values - before * changes.weights) / count / weight;
        let squares = changes.squared_values - 2.0 * before * changes.products
            + before * before * changes.squared_weights;
        // Even if no trial changed, one more might have.
        let mean_square = (squares + 1.0) / count / (weight * weight);
        let effect = Estimate {
            variance: mean_square - mean * mean,
            trials: Some(trials),
            ..Estimate::exactly(mean)
        };
        Influence {
            reads: self.reads / count,
            effect: (!self.has_failed && mean.is_finite()).then_some(effect),
        }
    }
}
