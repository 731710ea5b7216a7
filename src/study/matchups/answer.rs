//! How each unit fared against each other one, and which stand out.

use serde::Serialize;

use crate::outcome::{Header, Inputs, Method};
use crate::source::Diagnostic;
use crate::stats::{Estimate, Shift, are_real, difference};
use crate::study::Answer;

#[derive(Serialize)]
pub struct MatchupsAnswer {
    #[serde(flatten)]
    pub(super) header: Header,
    pub name: String,
    /// `None` if every duel was solved exactly.
    pub seed: Option<u64>,
    /// The units that clearly beat every other.
    pub beats_all: Vec<String>,
    /// The units that clearly beat no other.
    pub beats_none: Vec<String>,
    /// Every unit against every other, so each two appear twice.
    pub pairs: Vec<Matchup>,
    #[serde(skip)]
    pub entrants: Vec<Entrant>,
    /// For each duel.
    #[serde(skip)]
    pub methods: Vec<Method>,
    #[serde(skip)]
    pub inputs: Inputs,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone)]
pub struct Entrant {
    /// Its place among the entrants.
    pub place: usize,
    pub name: String,
    pub figures: u64,
}

/// One unit against another, over both acting orders.
#[derive(Clone, Serialize)]
#[serde(into = "MatchupJson")]
pub struct Matchup {
    pub unit: Entrant,
    pub against: Entrant,
    pub wins: Estimate,
    pub losses: Estimate,
    /// The unit's wins when it acts first.
    pub wins_first: Estimate,
    pub wins_second: Estimate,
}

impl Matchup {
    /// Whether the unit wins more often than it loses, beyond doubt.
    pub fn is_clear_win(&self) -> bool {
        self.wins.interval().low > self.losses.interval().high + 1e-9
    }

    pub fn worth_of_going_first(&self) -> Shift {
        difference(&self.wins_second, &self.wins_first)
    }
}

impl Answer for MatchupsAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl MatchupsAnswer {
    /// A unit against each other one.
    pub fn matchups_of(&self, unit: &Entrant) -> &[Matchup] {
        let others = self.entrants.len() - 1;
        &self.pairs[unit.place * others..][..others]
    }

    /// Each two units once.
    fn meetings(&self) -> impl Iterator<Item = &Matchup> {
        self.pairs
            .iter()
            .filter(|pair| pair.unit.place < pair.against.place)
    }

    /// Each two units once, starting with those between whom going first is worth most.
    pub fn by_worth_of_going_first(&self) -> Vec<&Matchup> {
        let size = |pair: &Matchup| pair.worth_of_going_first().by.abs();
        let mut meetings: Vec<&Matchup> = self.meetings().collect();
        meetings.sort_by(|a, b| size(b).total_cmp(&size(a)));
        meetings
    }

    /// Whether going first changes any result by more than luck would.
    pub fn order_matters(&self) -> bool {
        are_real(self.meetings().map(Matchup::worth_of_going_first)).contains(&true)
    }
}

/// The names of the units that clearly beat just so many others.
pub(super) fn units_that_beat(
    count: usize,
    entrants: &[Entrant],
    pairs: &[Matchup],
) -> Vec<String> {
    let beaten = |own: &[Matchup]| own.iter().filter(|pair| pair.is_clear_win()).count();
    entrants
        .iter()
        .zip(pairs.chunks(entrants.len() - 1))
        .filter(|(_, own)| beaten(own) == count)
        .map(|(entrant, _)| entrant.name.clone())
        .collect()
}

#[derive(Serialize)]
struct MatchupJson {
    unit: String,
    against: String,
    wins: f64,
    losses: f64,
    low: f64,
    high: f64,
    wins_first: f64,
    wins_second: f64,
    count: u64,
    method: &'static str,
    trials: Option<u64>,
}

impl From<Matchup> for MatchupJson {
    fn from(pair: Matchup) -> Self {
        let interval = pair.wins.interval();
        Self {
            unit: pair.unit.name,
            against: pair.against.name,
            wins: pair.wins.mean,
            losses: pair.losses.mean,
            low: interval.low,
            high: interval.high,
            wins_first: pair.wins_first.mean,
            wins_second: pair.wins_second.mean,
            count: pair.unit.figures,
            method: match pair.wins.trials {
                Some(_) => "sample",
                None => "exact",
            },
            trials: pair.wins.trials,
        }
    }
}
