//! Sides and metrics as a designer would say them, for titles, axes and findings.

use crate::outcome::{Forces, MetricKey, MetricKind, SideId};
use crate::source::names;

/// A side with more to list goes by its name alone.
const MOST_LETTERS_OF_UNITS: usize = 24;

/// `blue (sniper)`
pub fn side_title(forces: &Forces, side: SideId) -> String {
    let name = &forces.sides[side];
    let units = || forces.units_on(side).map(|(_, unit)| &unit.name);
    let listed = names::list(units().map(|unit| names::spaced(unit)));
    let fits = (1..=MOST_LETTERS_OF_UNITS).contains(&listed.chars().count());
    if fits && units().all(|unit| !unit.starts_with(name.as_str())) {
        format!("{} ({listed})", names::spaced(name))
    } else {
        names::spaced(name)
    }
}

/// `blue (sniper) wins`, or `patrol's hits`. An expression stays as the designer wrote it.
pub fn metric_title(forces: &Forces, metric: &MetricKey) -> String {
    match (metric.kind(), forces.side_of(metric)) {
        (MetricKind::Wins, Some(side)) => format!("{} wins", side_title(forces, side)),
        _ => metric_noun(metric),
    }
}

/// `blue's wins`, or `patrol's hits`.
pub fn metric_noun(metric: &MetricKey) -> String {
    let name = metric.as_str();
    match metric.kind() {
        MetricKind::Wins => names::owned_by(name.strip_suffix(".wins").unwrap_or(name), "wins"),
        MetricKind::Count { owner } => match &name[owner.len() + 1..] {
            "out" => names::owned_by(owner, "figures out"),
            tally => names::owned_by(owner, tally),
        },
        MetricKind::Encounters => "encounters won".to_owned(),
        _ => metric.to_string(),
    }
}

/// To open a sentence with: `The chance that blue (sniper) wins`.
pub fn metric_subject(forces: &Forces, metric: &MetricKey) -> String {
    let title = metric_title(forces, metric);
    match metric.kind() {
        MetricKind::Wins => format!("The chance that {title}"),
        MetricKind::Draw => "The chance of a draw".to_owned(),
        MetricKind::Undecided => "The chance of an undecided fight".to_owned(),
        MetricKind::Rounds | MetricKind::Encounters => format!("The mean number of {title}"),
        MetricKind::Count { .. } => format!("The mean of {title}"),
        MetricKind::Asked | MetricKind::OfEncounter | MetricKind::Value => title,
    }
}
