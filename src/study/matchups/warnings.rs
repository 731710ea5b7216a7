//! Which warnings of single duels hold for the matchups as a whole.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::duel::{ActingOrder, Duel};
use crate::scenario::UnitSpec;
use crate::source::{Diagnostic, ErrorKind, names};

pub fn of_duels(duels: &BTreeMap<ActingOrder, Duel>, units: &[UnitSpec]) -> Vec<Diagnostic> {
    let mut warnings = of_inputs(duels, units.len());
    warnings.extend(never_won(duels, units));
    warnings
}

/// A warning, and the duels that gave it.
struct Repeated<'a> {
    warning: &'a Diagnostic,
    orders: Vec<ActingOrder>,
}

/// An input that some duel reads does matter, so it gets no warning from the others.
fn of_inputs(duels: &BTreeMap<ActingOrder, Duel>, entrants: usize) -> Vec<Diagnostic> {
    let mut all: IndexMap<String, Repeated> = IndexMap::new();
    for (order, duel) in duels {
        for warning in &duel.warnings {
            let orders = Vec::new();
            let repeated = all.entry(warning.to_string());
            repeated
                .or_insert(Repeated { warning, orders })
                .orders
                .push(*order);
        }
    }
    let holds = |repeated: &Repeated| match repeated.warning.kind() {
        ErrorKind::UnreadStat => repeated.orders.len() >= 2 * (entrants - 1),
        ErrorKind::UnreadInput => repeated.orders.len() >= duels.len(),
        // The other acting order says the same, with the names the other way round.
        _ => repeated.orders.iter().any(|it| it.first < it.second),
    };
    let held = all.into_values().filter(holds);
    held.map(|repeated| repeated.warning.clone()).collect()
}

/// One warning for all the duels that were never won, which names them.
fn never_won(duels: &BTreeMap<ActingOrder, Duel>, units: &[UnitSpec]) -> Option<Diagnostic> {
    let warning = duels.values().find_map(|duel| duel.never_won.clone())?;
    let title = |order: &ActingOrder| {
        let earlier = &units[order.first.min(order.second)];
        let later = &units[order.first.max(order.second)];
        format!("{} against {}", earlier.name.text(), later.name.text())
    };
    let stuck = duels.iter().filter(|(_, duel)| duel.never_won.is_some());
    let titles: IndexSet<String> = stuck.map(|(order, _)| title(order)).collect();
    Some(warning.note(format!("in {}", names::list(titles))))
}
