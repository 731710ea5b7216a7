//! How each of several encounters in a row goes.

use indexmap::IndexMap;
use serde::Serialize;

use crate::fight::{EncounterCounters, Fight};
use crate::outcome::{Metric, MetricKey, Outcome};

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
    /// How many of the side that goes through stand, over the trials that win it.
    pub standing: Option<Metric>,
    /// What those who go through have left between them, over the trials that win it.
    pub left: IndexMap<String, Option<Metric>>,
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
        let standing = take(EncounterCounters::STANDING, &won);
        let resources = (EncounterCounters::FIRST_RESOURCE..).zip(&counters.resources);
        let left = resources
            .map(|(column, name)| (name.clone(), take(column, &won)))
            .collect();
        results.push(EncounterResult {
            name: name.clone(),
            not_won: wins.event(|wins| wins == before),
            reached,
            won,
            rounds,
            standing,
            left,
        });
    }
    results
}
