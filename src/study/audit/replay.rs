//! The effect of a step up in each cell, from the same trials played twice.
//!
//! A trial that does not read a cell goes the same way whatever the cell holds, so only those that do are played again.

use std::ops::Range;

use rayon::prelude::*;

use super::step::{CellOfTable, Influence, Measurement};
use crate::engine::Walker;
use crate::fight::{Fight, Style};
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
    metric: i64,
}

/// That a trial read a cell.
struct CellRead {
    /// A place among all the cells.
    cell: usize,
    times: i64,
    trial: PlayedTrial,
}

/// What is known of a cell, over all the trials so far.
#[derive(Clone, Default)]
struct CellTotals {
    reads: f64,
    /// The sum of the changes in the metric, and of their squares.
    changes: f64,
    squares: f64,
    has_failed: bool,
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
    for block in pieces(0..trials, TRIALS_IN_A_BLOCK) {
        replay.add_block(block, &mut totals, context)?;
    }
    Ok(totals.iter().map(|cell| cell.influence(trials)).collect())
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
        totals: &mut [CellTotals],
        context: &Context,
    ) -> Result<()> {
        let jobs: Vec<Range<u64>> = pieces(block, TRIALS_IN_A_JOB).collect();
        let reads = in_order(jobs.len(), |job| {
            context.cancel.check()?;
            self.play(jobs[job].clone())
        })?;
        let mut readers = vec![Vec::new(); self.cells.len()];
        for read in reads.into_iter().flatten() {
            totals[read.cell].reads += read.times as f64;
            readers[read.cell].push(read.trial);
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

    fn play(&self, trials: Range<u64>) -> Result<Vec<CellRead>> {
        let first_counter = self.fight.counters.count - self.cells.len();
        let mut walker = Walker::new(&self.fight);
        let mut reads = Vec::new();
        for number in trials {
            walker.play(self.measurement.scenario.seed, number)?;
            let metric = self.metric(&walker, &self.fight);
            let trial = PlayedTrial { number, metric };
            for (cell, &times) in walker.counters()[first_counter..].iter().enumerate() {
                if times > 0 {
                    reads.push(CellRead { cell, times, trial });
                }
            }
        }
        Ok(reads)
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
            let change = (self.metric(&walker, &fight) - trial.metric) as f64;
            totals.changes += change;
            totals.squares += change * change;
        }
        Some(())
    }

    /// In the trial that was played last. The fight has no other metric.
    fn metric(&self, walker: &Walker, fight: &Fight) -> i64 {
        let sum = walker.sum(&fight.series[0]);
        self.measurement.metric.value(fight.readouts[0].value(sum))
    }
}

impl CellTotals {
    fn influence(&self, trials: u64) -> Influence {
        let count = trials as f64;
        let mean = self.changes / count;
        // Even if no trial changed, one more might have.
        let mean_square = (self.squares + 1.0) / count;
        let effect = Estimate {
            variance: mean_square - mean * mean,
            trials: Some(trials),
            ..Estimate::exactly(mean)
        };
        Influence {
            reads: self.reads / count,
            effect: (!self.has_failed).then_some(effect),
        }
    }
}
