//! How each of several encounters in a row goes.

use indexmap::IndexMap;
use serde::Serialize;

use crate::fight::{EncounterCounters, Fight};
use crate::outcome::{Metric, MetricKey, Outcome, UnitId};

/// A report has no room for more columns of what is left.
const MOST_SHOWN: usize = 6;

/// Each chance is a share of all trials. Each mean is `None` where no trial has it.
#[derive(Serialize)]
pub struct EncounterResult {
    pub name: String,
    pub reached: Metric,
    pub won: Metric,
    /// It was reached and not won, so the trial ended there.
    pub not_won: Metric,
    /// Over the trials that reach it.
    pub rounds: Option<Metric>,
    /// The figures of the side that goes through.
    pub standing: Left,
    /// What those who go through have between them. A resource that they never have is left out.
    pub left: IndexMap<String, Left>,
}

/// How much of something is left after an encounter.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Left {
    /// Over the trials that win it.
    pub after_a_win: Option<Metric>,
    /// Before the first encounter.
    #[serde(skip)]
    pub at_start: i64,
}

impl Left {
    fn is_nothing(&self) -> bool {
        self.at_start == 0 && self.after_a_win.iter().all(Metric::is_always_zero)
    }
}

/// Takes out of an outcome the metrics that [`Fight::read_out_encounters`] added.
pub fn take_results(fight: &Fight, outcome: &mut Outcome) -> Vec<EncounterResult> {
    let wins = outcome.metrics.get(&MetricKey::encounters()).cloned();
    let (Some(counters), Some(wins)) = (&fight.counters.encounters, wins) else {
        return Vec::new();
    };
    let mut results = Vec::new();
    for (at, name) in counters.titles.iter().enumerate() {
        let before = at as i64;
        let reached = wins.event(|wins| wins >= before);
        let won = wins.event(|wins| wins > before);
        let mut take = |column: usize, event: &Metric| {
            let key = MetricKey::of_encounter(at, column);
            outcome.metrics.shift_remove(&key)?.within(event)
        };
        let rounds = take(EncounterCounters::ROUNDS, &reached);
        let standing = Left {
            after_a_win: take(EncounterCounters::STANDING, &won),
            at_start: party_total(fight, &counters.party, |_| 1),
        };
        let mut left = IndexMap::new();
        for (column, resource) in (EncounterCounters::FIRST_RESOURCE..).zip(&counters.resources) {
            let of_a_figure = |unit: UnitId| {
                let starts = resource.variables.iter().map(|it| &fight.starts[*it]);
                starts.fold(0, |sum, start| start[unit.index()].saturating_add(sum))
            };
            let amount = Left {
                after_a_win: take(column, &won),
                at_start: party_total(fight, &counters.party, of_a_figure),
            };
            left.insert(resource.name.clone(), amount);
        }
        results.push(EncounterResult {
            name: name.clone(),
            not_won: wins.event(|wins| wins == before),
            reached: if at == 0 {
                Metric::certainty()
            } else {
                reached
            },
            won,
            rounds,
            standing,
            left,
        });
    }
    keep_what_the_party_has(&mut results);
    results
}

fn party_total(fight: &Fight, party: &[UnitId], of_a_figure: impl Fn(UnitId) -> i64) -> i64 {
    let of_unit = |unit: &UnitId| {
        let figures = fight.forces.units[*unit].figures.len();
        of_a_figure(*unit).saturating_mul(figures as i64)
    };
    party.iter().map(of_unit).fold(0, i64::saturating_add)
}

fn keep_what_the_party_has(results: &mut [EncounterResult]) {
    let is_had = |name: &&String| results.iter().any(|it| !it.left[*name].is_nothing());
    let had = results[0].left.keys().filter(is_had);
    let shown: Vec<String> = had.take(MOST_SHOWN).cloned().collect();
    for result in results {
        result.left.retain(|name, _| shown.contains(name));
    }
}
