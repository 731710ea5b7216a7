//! The last step of every engine: each metric is read from the distribution of its series.

use indexmap::IndexMap;

use crate::fight::Fight;
use crate::outcome::{Method, Metric, Outcome};
use crate::source::{Diagnostic, Result, limits};
use crate::stats::Distribution;

pub fn outcome(fight: &Fight, method: Method, series: &[Distribution]) -> Result<Outcome> {
    let mut metrics = IndexMap::new();
    for readout in &fight.readouts {
        let whole = Metric {
            distribution: series[readout.series].clone(),
            trials: method.trials(),
            is_event: false,
            possible: fight.possible_values(readout.series),
        };
        if whole.distribution().len() as u64 > limits::VALUES.most {
            return Err(too_many_values(fight, readout.series));
        }
        let metric = if readout.equals.is_some() {
            whole.event(|value| readout.value(value) == 1)
        } else {
            whole
        };
        metrics.insert(readout.key.clone(), metric);
    }
    Ok(Outcome {
        name: fight.name.clone(),
        method,
        metrics,
        forces: fight.forces.clone(),
        warnings: Vec::new(),
    })
}

pub fn too_many_values(fight: &Fight, series: usize) -> Diagnostic {
    let readout = fight
        .readouts
        .iter()
        .find(|readout| readout.series == series);
    let name = readout.map_or("", |readout| readout.key.as_str());
    let hint = format!("`{name}` has more than that: count it in larger steps");
    limits::VALUES.exceeded().hint(hint)
}
