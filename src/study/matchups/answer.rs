//! How each unit fared against each other one, and which stand out.

use serde::Serialize;

use super::metric::GridMetric;
use super::pair::{Entrant, Matchup};
use crate::outcome::{Header, Inputs, Method};
use crate::source::Diagnostic;
use crate::stats::{Interval, are_real};
use crate::study::Answer;

#[derive(Serialize)]
pub struct MatchupsAnswer {
    #[serde(flatten)]
    pub(super) header: Header,
    pub name: String,
    /// `None` if every duel was solved exactly.
    pub seed: Option<u64>,
    pub budget: Option<u64>,
    /// The units that clearly beat every other.
    pub beats_all: Vec<String>,
    /// The units that clearly beat no other.
    pub beats_none: Vec<String>,
    /// The best first.
    pub units: Vec<RankedUnit>,
    /// Every unit against every other, so each two appear twice.
    pub pairs: Vec<Matchup>,
    #[serde(skip)]
    pub metrics: Vec<GridMetric>,
    /// For each duel.
    #[serde(skip)]
    pub methods: Vec<Method>,
    #[serde(skip)]
    pub inputs: Inputs,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

/// How one unit fares, on average over all the others.
#[derive(Serialize)]
pub struct RankedUnit {
    #[serde(skip)]
    pub entrant: Entrant,
    pub unit: String,
    pub count: u64,
    pub wins: f64,
    pub losses: f64,
    pub undecided: f64,
    /// Its wins less its losses, and the two ends of that figure's interval.
    pub margin: f64,
    pub low: f64,
    pub high: f64,
    /// What its figures cost, if it has a cost.
    pub points: Option<f64>,
    /// What is left of the budget, if there is one.
    pub unspent: Option<f64>,
}

impl RankedUnit {
    /// `own` are its matchups. It has no points yet.
    pub(super) fn of(own: &[Matchup]) -> Self {
        let others = own.len() as f64;
        let mean = |of: fn(&Matchup) -> f64| own.iter().map(of).sum::<f64>() / others;
        let margin = mean(Matchup::margin);
        let interval = Interval::of_normal(margin, mean(|pair| pair.squared_error) / others);
        let entrant = own[0].unit.clone();
        Self {
            unit: entrant.name.clone(),
            count: entrant.figures as u64,
            entrant,
            wins: mean(|pair| pair.wins.mean),
            losses: mean(|pair| pair.losses.mean),
            undecided: mean(|pair| pair.undecided.mean),
            margin,
            low: interval.low.max(-1.0),
            high: interval.high.min(1.0),
            points: None,
            unspent: None,
        }
    }
}

impl Answer for MatchupsAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl MatchupsAnswer {
    /// Each two units once.
    fn meetings(&self) -> impl Iterator<Item = &Matchup> {
        self.pairs.iter().filter(|pair| pair.is_in_order())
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

/// The names of the units that clearly beat just so many of the others.
pub(super) fn units_that_beat(count: usize, others: usize, pairs: &[Matchup]) -> Vec<String> {
    let beaten = |own: &[Matchup]| own.iter().filter(|pair| pair.is_clear_win()).count();
    let units = pairs.chunks(others).filter(|own| beaten(own) == count);
    units.map(|own| own[0].unit.name.clone()).collect()
}
