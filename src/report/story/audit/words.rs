//! A cell's reads and its effect, in words.

use crate::report::number::{change, exact};
use crate::study::audit::AuditedCell;

pub fn effect(cell: &AuditedCell) -> String {
    match cell.weight.effect {
        Some(effect) => change(effect.mean, effect.interval(), cell.subject.is_event),
        None => "no step up".to_owned(),
    }
}

/// A count of reads is only a guide, so two digits are enough.
pub fn reads(cell: &AuditedCell) -> String {
    let reads = cell.weight.reads;
    exact(format!("{reads:.1e}").parse().unwrap_or(reads))
}
