//! A cell's reads, its effect and what that is on, in words.

use crate::report::number::{change, exact};
use crate::report::story::titles::metric_noun;
use crate::study::audit::{AuditedCell, MetricEffects};

pub fn effect(cell: &AuditedCell) -> String {
    match cell.weight.effect {
        Some(effect) => change(effect.mean, effect.interval(), cell.subject.is_event),
        None => "no step up".to_owned(),
    }
}

/// In a sentence of its own.
pub fn effect_of_a_step(cell: &AuditedCell) -> String {
    let metric = &cell.subject.metric;
    format!("One step up moves `{metric}` by {}.", effect(cell))
}

/// A count of reads is only a guide, so two digits are enough.
pub fn reads(cell: &AuditedCell) -> String {
    let reads = cell.weight.reads;
    exact(format!("{reads:.1e}").parse().unwrap_or(reads))
}

/// What a cell's effect was measured on.
pub fn subject(effects: &MetricEffects, cell: &AuditedCell) -> String {
    match effects.subjects.len() {
        1 => cell.subject.metric.to_string(),
        _ => format!("{} in {}", cell.subject.metric, cell.subject.stem),
    }
}

/// The same for all cells.
pub fn metric(effects: &MetricEffects) -> String {
    let mut subjects = effects.subjects.iter();
    if subjects.all(|subject| subject.metric == *effects.metric()) {
        metric_noun(effects.metric())
    } else {
        "the first side's wins".to_owned()
    }
}
