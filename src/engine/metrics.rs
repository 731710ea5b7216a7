//! The last step of every engine: each metric is read from the distribution of its series.

use indexmap::IndexMap;

use super::ratios::{Correlations, SeriesResults};
use crate::fight::Fight;
use crate::outcome::{Method, Metric, Outcome};
use crate::source::{Diagnostic, Result, limits};
use crate::stats::Distribution;

pub fn outcome(
    fight: &Fight,
    method: Method,
    series: &[Distribution],
    correlations: &Correlations,
) -> Result<Outcome> {
    let is_too_wide = |values: &Distribution| values.points().len() as u64 > limits::VALUES.most;
    if let Some(wide) = series.iter().position(is_too_wide) {
        return Err(too_many_values(fight, wide));
    }
    let mut metrics = IndexMap::new();
    for readout in &fight.readouts {
        let whole = Metric {
            possible: fight.possible_values(readout.series),
            ..Metric::of(series[readout.series].clone(), method.trials())
        };
        let metric = if readout.equals.is_some() {
            whole.event(|value| readout.value(value) == 1)
        } else {
            whole
        };
        metrics.insert(readout.key.clone(), metric);
    }
    let mut asked = IndexMap::new();
    for (typed, metric) in fight.asked_metrics() {
        if !metrics.contains_key(&metric.key) {
            metrics.insert(
                metric.key.clone(),
                metric.over_all(&fight.series, series, method.trials())?,
            );
        }
        asked.insert(typed.clone(), metric.key.clone());
    }
    let results = SeriesResults {
        distributions: series,
        trials: method.trials(),
        correlations,
    };
    Ok(Outcome {
        name: fight.name.clone(),
        method,
        metrics,
        asked,
        ratios: results.ratios(fight),
        forces: fight.forces.clone(),
        warnings: Vec::new(),
    })
}

pub fn too_many_values(fight: &Fight, series: usize) -> Diagnostic {
    let readouts = fight.readouts.iter().filter(|it| it.series == series);
    let asked = fight.asked_metrics().map(|(_, metric)| metric);
    let asked = asked.filter(|metric| metric.rests_on(&fight.series[series]));
    let mut keys = readouts.map(|it| &it.key).chain(asked.map(|it| &it.key));
    let name = keys.next().map_or("", |key| key.as_str());
    let hint = format!("`{name}` has more than that: count it in larger steps");
    limits::VALUES.exceeded().hint(hint)
}
