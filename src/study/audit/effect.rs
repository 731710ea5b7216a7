//! How often each cell of a scenario is read, and what one step up in it would do.

use super::replay;
use super::step::{CellOfTable, Influence, Measurement, cells_of};
use crate::engine::{Budget, Solution, solve};
use crate::fight::Style;
use crate::outcome::Method;
use crate::scenario::Scenario;
use crate::source::{Cancel, Result};
use crate::stats::Estimate;
use crate::study::threads::in_order;
use crate::study::{Context, Effort};

/// A replay walks its trials die by die, so there are fewer unless more are asked for.
const USUAL_TRIALS: u64 = 20_000;

pub struct Influences {
    pub method: Method,
    /// For each table, for each cell.
    pub tables: Vec<Vec<Influence>>,
}

pub fn measure(measurement: Measurement, effort: Effort, context: &Context) -> Result<Influences> {
    let fight = measurement.counting_reads(Style::FAST)?;
    let cells = cells_of(&fight);
    let trials = trials(measurement.scenario, effort);
    let solution = effort.solve(&fight, context)?;
    let influences = match &solution {
        Some(solution) => exactly(measurement, solution, &cells, context)?,
        None => replay::influences(measurement, &cells, trials, context)?,
    };
    // A solution that was cut short would pass for a cell with no step up.
    context.cancel.check()?;
    let method = match solution {
        Some(solution) => solution.outcome.method,
        None => Method::Sample {
            trials,
            seed: measurement.scenario.seed,
        },
    };
    let mut influences = influences.into_iter();
    let tables = fight.rules.tables.iter();
    let tables = tables
        .map(|table| influences.by_ref().take(table.cells.len()).collect())
        .collect();
    Ok(Influences { method, tables })
}

/// How many trials an audit plays, where it samples.
fn trials(scenario: &Scenario, effort: Effort) -> u64 {
    if effort.trials.is_some() || effort.precision.is_some() {
        effort.size(scenario)
    } else {
        scenario.trials.min(USUAL_TRIALS)
    }
}

/// Solves the fight again for each cell that it reads.
fn exactly(
    measurement: Measurement,
    solution: &Solution,
    cells: &[CellOfTable],
    context: &Context,
) -> Result<Vec<Influence>> {
    let before = solution.outcome.measure(measurement.metric)?.mean();
    let reads = &solution.means[solution.means.len() - cells.len()..];
    let cells_read = reads.iter().filter(|reads| **reads > 0.0).count();
    context.progress.begin(cells_read as u64, "cells");
    in_order(cells.len(), |at| {
        let mut after = Some(before);
        if reads[at] > 0.0 {
            context.cancel.check()?;
            after = mean_a_step_up(measurement, cells[at], &context.cancel);
            context.progress.advance(1);
        }
        Ok(Influence {
            reads: reads[at],
            effect: after
                .map(|after| Estimate::exactly(after - before))
                .filter(|effect| !effect.mean.is_nan()),
        })
    })
}

fn mean_a_step_up(measurement: Measurement, cell: CellOfTable, cancel: &Cancel) -> Option<f64> {
    let fight = measurement.stepped_up(cell, Style::FAST)?;
    let solution = solve(&fight, Budget::MOST, cancel).ok()??;
    let metric = solution.outcome.measure(measurement.metric).ok()?;
    Some(metric.mean())
}
