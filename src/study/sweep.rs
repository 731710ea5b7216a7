//! How metrics vary over a grid of inputs.

use super::threads::in_order;
use super::{Effort, Grid, Progress};
use crate::fight::Fight;
use crate::outcome::{Inputs, MetricName, Outcome};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result};

/// A larger sweep keeps only the metrics that it draws, to bound its memory.
const MOST_POINTS_IN_FULL: usize = 2_000;

pub struct Sweep {
    pub grid: Grid,
    /// The metrics to draw. A point lacks one whose unit it leaves out.
    pub metrics: Vec<String>,
    pub points: Vec<Outcome>,
}

/// What is known of a grid before any trial.
pub struct Rehearsal {
    /// Those that hold at every point that was tried.
    pub warnings: Vec<Diagnostic>,
    /// The one with the most metrics.
    pub fight: Fight,
    /// Of the scenario as it stands, or of the first point if it cannot be played without one.
    pub inputs: Inputs,
}

/// Binds a point for each value of each input, so that a bad one is refused at once.
pub fn rehearse(scenario: &Scenario, grid: &Grid, effort: Effort) -> Result<Rehearsal> {
    const ENOUGH: usize = 40;
    let longest = grid
        .inputs
        .iter()
        .map(|input| input.values.len())
        .max()
        .unwrap_or(1);
    let diagonal = |step: usize| {
        grid.point(
            &grid
                .inputs
                .iter()
                .map(|input| step.min(input.values.len() - 1))
                .collect::<Vec<_>>(),
        )
    };
    let bind = |point: usize| {
        grid.scenario(scenario, point)
            .and_then(|changed| effort.bind(&changed))
            .map_err(|error| grid.blame(point, error))
    };
    let mut fullest = bind(0)?;
    let mut warnings = fullest.warnings.clone();
    for step in (1..longest).filter(|step| *step < ENOUGH || step + 1 == longest) {
        let fight = bind(diagonal(step))?;
        warnings.retain(|warning| {
            fight
                .warnings
                .iter()
                .any(|other| other.message() == warning.message())
        });
        fullest = if fight.readouts.len() > fullest.readouts.len() {
            fight
        } else {
            fullest
        };
    }
    let inputs = effort
        .bind(scenario)
        .and_then(|fight| fight.inputs(scenario))
        .or_else(|_| bind(0)?.inputs(&grid.scenario(scenario, 0)?))?;
    Ok(Rehearsal {
        warnings,
        fight: fullest,
        inputs,
    })
}

/// `asked` has to be among the metrics of `fullest`. With none, the first side's wins are drawn and all are kept.
pub fn sweep(
    scenario: &Scenario,
    (grid, fullest): (Grid, &Fight),
    asked: &[MetricName],
    effort: Effort,
    progress: &dyn Progress,
) -> Result<Sweep> {
    let drawn = if asked.is_empty() {
        vec![MetricName::plain(&fullest.readouts[0].name)]
    } else {
        asked.to_vec()
    };
    let metrics = fullest.know(&drawn)?;
    let effort = Effort {
        shared_by: grid.size as u64,
        ..effort
    };
    progress.begin(grid.size as u64, "points");
    let answer = |point: usize| {
        let changed = grid.scenario(scenario, point)?;
        let mut fight = effort.bind(&changed)?;
        let present: Vec<MetricName> = drawn
            .iter()
            .filter(|metric| metric.position(fight.metric_names()).is_ok())
            .cloned()
            .collect();
        if !asked.is_empty() || grid.size > MOST_POINTS_IN_FULL {
            fight.keep_only(&present)?;
        }
        let outcome = effort.answer(&changed, &fight, (point as u64, &present), &())?;
        progress.advance(1);
        Ok(outcome)
    };
    let points = in_order(grid.size, |point| {
        answer(point).map_err(|error| grid.blame(point, error))
    })?;
    Ok(Sweep {
        grid,
        metrics,
        points,
    })
}
