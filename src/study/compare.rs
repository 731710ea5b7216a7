//! What a change did.

use super::{Edit, Effort, Progress, edits};
use crate::fight::Fight;
use crate::outcome::{Inputs, MetricName, Outcome};
use crate::scenario::Scenario;
use crate::source::Result;
use crate::stats::{Shift, are_real, difference};

pub struct Comparison {
    pub before: Outcome,
    pub after: Outcome,
    pub inputs: [Inputs; 2],
    pub edits: Vec<Edit>,
    /// Whether the two are one fight, which was run once.
    pub is_same_fight: bool,
    /// For each metric that both have.
    pub differences: Vec<Difference>,
}

pub struct Difference {
    pub metric: String,
    pub shift: Shift,
    pub is_real: bool,
}

pub fn compare(
    sides: [(&Scenario, &Fight); 2],
    metrics: &[MetricName],
    effort: Effort,
    progress: &dyn Progress,
) -> Result<Comparison> {
    let [(old_scenario, old), (new_scenario, new)] = sides;
    let is_same_fight = old.is_same_as(new);
    let (before, after) = if is_same_fight {
        let outcome = effort.answer(old_scenario, old, (0, metrics), progress)?;
        (
            outcome.clone(),
            Outcome {
                name: new.name.clone(),
                ..outcome
            },
        )
    } else if let Some(before) = effort.solve(old)?
        && let Some(after) = effort.solve(new)?
    {
        (
            before.outcome.including(metrics)?,
            after.outcome.including(metrics)?,
        )
    } else {
        (
            effort.sample(old_scenario, old, (0, metrics), progress)?,
            effort.sample(new_scenario, new, (1, metrics), progress)?,
        )
    };
    let shifts = before.metrics.iter().filter_map(|(name, old)| {
        let new = after.metrics.get(name)?;
        Some((
            name.clone(),
            if is_same_fight {
                Shift::exactly(0.0)
            } else {
                difference(&old.estimate(), &new.estimate())
            },
        ))
    });
    let shifts: Vec<(String, Shift)> = shifts.collect();
    let real = are_real(shifts.iter().map(|(_, shift)| *shift));
    let differences = shifts
        .into_iter()
        .zip(real)
        .map(|((metric, shift), is_real)| Difference {
            metric,
            shift,
            is_real,
        })
        .collect();
    let inputs = [old.inputs(old_scenario)?, new.inputs(new_scenario)?];
    Ok(Comparison {
        before,
        after,
        edits: edits(&inputs[0], &inputs[1]),
        inputs,
        is_same_fight,
        differences,
    })
}
