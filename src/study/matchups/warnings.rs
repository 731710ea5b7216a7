//! Which warnings of single duels hold for the matchups as a whole.

use indexmap::IndexSet;

use super::answer::Entrant;
use super::duel::Duel;
use crate::source::{Diagnostic, ErrorKind, names};

/// An input that some duel reads does matter, so it gets no warning from the others.
pub fn of_inputs(duels: &[Duel], entrants: usize) -> Vec<Diagnostic> {
    let duels_with = |warning: &Diagnostic| {
        let has_it = |duel: &&Duel| duel.warnings.iter().any(|own| own.is_same_as(warning));
        duels.iter().filter(has_it).count()
    };
    let holds = |warning: &Diagnostic| match warning.kind() {
        ErrorKind::UnreadStat => duels_with(warning) == 2 * (entrants - 1),
        ErrorKind::UnreadInput => duels_with(warning) == duels.len(),
        _ => true,
    };
    // The other acting order says the same, with the names the other way round.
    let meetings = duels.iter().filter(|it| it.order.first < it.order.second);
    let mut warnings: Vec<Diagnostic> = Vec::new();
    for warning in meetings.flat_map(|duel| &duel.warnings) {
        if !warnings.iter().any(|known| known.is_same_as(warning)) {
            warnings.push(warning.clone());
        }
    }
    warnings.retain(holds);
    warnings
}

/// One warning for all the duels that were never won, which names them.
pub fn never_won(duels: &[Duel], entrants: &[Entrant]) -> Option<Diagnostic> {
    let warning = duels.iter().find_map(|duel| duel.never_won.clone())?;
    let title = |duel: &Duel| {
        let earlier = &entrants[duel.order.first.min(duel.order.second)];
        let later = &entrants[duel.order.first.max(duel.order.second)];
        format!("{} against {}", earlier.name, later.name)
    };
    let stuck = duels.iter().filter(|duel| duel.never_won.is_some());
    let titles: IndexSet<String> = stuck.map(title).collect();
    Some(warning.note(format!("in {}", names::list(titles))))
}
