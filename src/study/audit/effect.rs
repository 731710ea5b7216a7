//! How often each cell is read, and what one step up in it would do.

use rayon::prelude::*;

use crate::engine::{Budget, Walker, solve};
use crate::fight::{Fight, Style};
use crate::outcome::{Method, MetricName};
use crate::scenario::Scenario;
use crate::source::{Result, Source};
use crate::stats::Estimate;
use crate::study::threads::in_order;
use crate::study::{Context, Effort};
use crate::table::CellEdit;

/// A trial's number, and its metric.
type Played = (u64, i64);

/// Trials are walked die by die here, so there are fewer unless more are asked for.
const USUAL_TRIALS: u64 = 20_000;
/// So many trials are remembered at once.
const BLOCK: u64 = 100_000;
const SHARE: u64 = 250;

#[derive(Clone, Copy)]
pub struct Weight {
    /// The mean in a trial.
    pub reads: f64,
    /// `None` where the cell has no step up, or the rules could not be played with it.
    pub effect: Option<Estimate>,
    /// The scenario that the effect is from.
    pub subject: usize,
}

impl Weight {
    pub fn size(&self) -> f64 {
        self.effect.map_or(0.0, |effect| effect.mean.abs())
    }
}

/// A table, and one of its cells.
type Cell = (usize, usize);

/// Gives a weight for each cell of each table.
pub fn weigh(
    scenario: &Scenario,
    (metric, subject): (&MetricName, usize),
    effort: Effort,
    context: &Context,
) -> Result<(Method, Vec<Vec<Weight>>)> {
    let bind = |style: Style| {
        let mut fight = Fight::bind(
            scenario,
            Style {
                counts_reads: true,
                ..style
            },
        )?;
        fight
            .keep_only(std::slice::from_ref(metric))
            .map(|()| fight)
    };
    let fight = bind(Style::FAST)?;
    let tables = fight.rules.tables.iter().enumerate();
    let cells: Vec<Cell> = tables
        .flat_map(|(at, table)| (0..table.cells.len()).map(move |cell| (at, cell)))
        .collect();
    let (method, measured) = match effort.solve(&fight, context)? {
        Some(solution) => {
            let (before, reads) = (
                solution.outcome.measure(metric)?.mean(),
                &solution.means[solution.means.len() - cells.len()..],
            );
            context.progress.begin(
                reads.iter().filter(|reads| **reads > 0.0).count() as u64,
                "cells",
            );
            let effect = |at: usize| {
                let after = if reads[at] > 0.0 {
                    solved(scenario, &fight, cells[at], metric)
                } else {
                    Some(before)
                };
                context.progress.advance(u64::from(reads[at] > 0.0));
                Ok((
                    reads[at],
                    after.map(|after| Estimate::exactly(after - before)),
                ))
            };
            (solution.outcome.method, in_order(cells.len(), effect)?)
        }
        None => {
            let is_asked = effort.trials.is_some() || effort.precision.is_some();
            let trials = if is_asked {
                effort.size(scenario)
            } else {
                scenario.trials.min(USUAL_TRIALS)
            };
            let replay = Replay {
                scenario,
                fight: &bind(Style::LITERAL)?,
                metric,
                cells: &cells,
                trials,
            };
            (
                Method::Sample {
                    trials,
                    seed: scenario.seed,
                },
                replay.run(context)?,
            )
        }
    };
    let mut weights = vec![Vec::new(); fight.rules.tables.len()];
    cells
        .iter()
        .zip(measured)
        .for_each(|((table, _), (reads, effect))| {
            weights[*table].push(Weight {
                reads,
                effect,
                subject,
            })
        });
    Ok((method, weights))
}

/// The fight with one cell a step up.
fn stepped(
    scenario: &Scenario,
    (fight, (table, cell)): (&Fight, Cell),
    metric: &MetricName,
    style: Style,
) -> Option<Fight> {
    let (table, line) = (&fight.rules.tables[table], |text: &str| {
        Source::line("audit", text)
    });
    let value = line(&table.stepped_up(cell)?);
    let edit = CellEdit {
        pattern: table.frame.labels(cell).into_iter().map(line).collect(),
        span: value.clone(),
        value,
        adds: None,
    };
    let mut scenario = scenario.clone();
    scenario.edits.push((line(&table.name), edit));
    let mut fight = Fight::bind(&scenario, style).ok()?;
    fight
        .keep_only(std::slice::from_ref(metric))
        .ok()
        .map(|()| fight)
}

fn solved(scenario: &Scenario, fight: &Fight, cell: Cell, metric: &MetricName) -> Option<f64> {
    let solution = solve(
        &stepped(scenario, (fight, cell), metric, Style::FAST)?,
        Budget::MOST,
        &crate::source::Cancel::default(),
    )
    .ok()??;
    Some(solution.outcome.measure(metric).ok()?.mean())
}

/// A trial that does not read a cell goes the same way whatever the cell holds, so only those that do are played again.
struct Replay<'a> {
    scenario: &'a Scenario,
    fight: &'a Fight,
    metric: &'a MetricName,
    cells: &'a [Cell],
    trials: u64,
}

#[derive(Clone, Default)]
struct Sums {
    reads: f64,
    changes: f64,
    squares: f64,
    has_failed: bool,
}

impl Replay<'_> {
    fn run(&self, context: &Context) -> Result<Vec<(f64, Option<Estimate>)>> {
        let mut sums = vec![Sums::default(); self.cells.len()];
        for first in (0..self.trials).step_by(BLOCK as usize) {
            let count = BLOCK.min(self.trials - first);
            let shares = in_order(count.div_ceil(SHARE) as usize, |at| {
                let start = first + at as u64 * SHARE;
                self.first_play(start..(start + SHARE).min(first + count))
            })?;
            let mut readers = vec![Vec::new(); self.cells.len()];
            for (cell, reads, trial) in shares.into_iter().flatten() {
                sums[cell].reads += reads as f64;
                readers[cell].push(trial);
            }
            context.progress.begin(
                readers.iter().map(|trials| trials.len() as u64).sum(),
                "replays",
            );
            let read = sums
                .par_iter_mut()
                .zip(readers)
                .zip(self.cells)
                .with_max_len(1)
                .filter(|((_, trials), _)| !trials.is_empty());
            read.for_each(|((sums, trials), cell)| {
                sums.has_failed |= self.second_play(*cell, &trials, sums).is_none();
                context.progress.advance(trials.len() as u64);
            });
        }
        let trials = self.trials as f64;
        let estimate = |sums: &Sums| {
            // Even if no trial changed, one more might have.
            let (mean, squares) = (sums.changes / trials, (sums.squares + 1.0) / trials);
            Estimate {
                variance: squares - mean * mean,
                trials: Some(self.trials),
                ..Estimate::exactly(mean)
            }
        };
        Ok(sums
            .iter()
            .map(|sums| {
                (
                    sums.reads / trials,
                    (!sums.has_failed).then(|| estimate(sums)),
                )
            })
            .collect())
    }

    fn value(&self, walker: &Walker, fight: &Fight) -> i64 {
        self.metric
            .value(fight.readouts[0].value(walker.sum(&fight.series[0])))
    }

    /// For each cell that a trial read: the cell, how often, and the trial with its metric.
    fn first_play(&self, trials: std::ops::Range<u64>) -> Result<Vec<(usize, i64, Played)>> {
        let (mut walker, mut found) = (Walker::new(self.fight), Vec::new());
        for trial in trials {
            walker.play(self.scenario.seed, trial)?;
            let (value, reads) = (
                self.value(&walker, self.fight),
                &walker.counters()[self.fight.counters.count - self.cells.len()..],
            );
            found.extend(
                reads
                    .iter()
                    .enumerate()
                    .filter(|(_, reads)| **reads > 0)
                    .map(|(cell, reads)| (cell, *reads, (trial, value))),
            );
        }
        Ok(found)
    }

    fn second_play(&self, cell: Cell, trials: &[Played], sums: &mut Sums) -> Option<()> {
        let fight = stepped(
            self.scenario,
            (self.fight, cell),
            self.metric,
            Style::LITERAL,
        )?;
        let mut walker = Walker::new(&fight);
        for &(trial, before) in trials {
            walker.play(self.scenario.seed, trial).ok()?;
            let change = (self.value(&walker, &fight) - before) as f64;
            (sums.changes, sums.squares) = (sums.changes + change, sums.squares + change * change);
        }
        Some(())
    }
}
