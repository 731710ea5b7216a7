//! Each unit against each other one, in both acting orders.

mod answer;
mod duel;
mod entrants;
mod warnings;

use std::path::PathBuf;

use self::answer::units_that_beat;
pub use self::answer::{Entrant, Matchup, MatchupsAnswer};
use self::duel::{Duel, Duels};
use super::{Context, Effort, Overrides, Plan, Study};
use crate::outcome::Header;
use crate::scenario::UnitSpec;
use crate::source::Result;
use crate::stats::Estimate;

pub struct MatchupsRequest {
    pub scenario: PathBuf,
    pub overrides: Overrides,
    /// The points that each side spends on figures. With none, a unit brings its own count.
    pub budget: Option<u64>,
    pub effort: Effort,
}

impl Study for MatchupsRequest {
    type Answer = MatchupsAnswer;

    fn run(&self, context: &Context) -> Result<MatchupsAnswer> {
        let scenario = self.overrides.load(context.files, &self.scenario)?;
        let scenario = scenario.with_entrants()?;
        let units = entrants::of(&scenario, self.budget)?;
        let inputs = entrants::inputs(&scenario, &units)?;
        context.progress.ready(&Plan::of(&scenario))?;

        let duels = Duels {
            scenario: &scenario,
            units: &units,
            effort: self.effort,
        };
        let duels = duels.play_all(context)?;
        let entrants = as_entrants(&units);
        let mut warnings = context.warnings();
        warnings.add(&warnings::of_inputs(&duels, entrants.len()));
        warnings.add(warnings::never_won(&duels, &entrants).as_slice());
        let wins = duels.iter().flat_map(|it| [it.first_wins, it.second_wins]);
        warnings.add(self.effort.shortfall(wins).as_slice());
        let pairs: Vec<Matchup> = duels
            .iter()
            .map(|duel| matchup(duel, duel.reverse(&duels), &entrants))
            .collect();
        Ok(MatchupsAnswer {
            header: Header::default(),
            name: scenario.name,
            seed: duels.iter().find_map(|duel| duel.method.seed()),
            beats_all: units_that_beat(entrants.len() - 1, &entrants, &pairs),
            beats_none: units_that_beat(0, &entrants, &pairs),
            pairs,
            entrants,
            methods: duels.iter().map(|duel| duel.method).collect(),
            inputs,
            warnings: warnings.into_vec(),
        })
    }
}

fn as_entrants(units: &[UnitSpec]) -> Vec<Entrant> {
    let entrants = units.iter().enumerate().map(|(place, unit)| Entrant {
        place,
        name: unit.name.text().to_owned(),
        figures: unit.count,
    });
    entrants.collect()
}

/// As it looks to the unit that acts first in `duel`.
fn matchup(duel: &Duel, reverse: &Duel, entrants: &[Entrant]) -> Matchup {
    Matchup {
        unit: entrants[duel.order.first].clone(),
        against: entrants[duel.order.second].clone(),
        wins: average(duel.first_wins, reverse.second_wins),
        losses: average(duel.second_wins, reverse.first_wins),
        wins_first: duel.first_wins,
        wins_second: reverse.second_wins,
    }
}

/// Taking the two as one sample can only widen the interval.
fn average(a: Estimate, b: Estimate) -> Estimate {
    let fewest = a.trials.into_iter().chain(b.trials).min();
    Estimate::chance(a.mean.midpoint(b.mean), fewest.map(|trials| 2 * trials))
}
