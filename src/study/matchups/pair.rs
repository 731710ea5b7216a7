//! One unit against another, over both acting orders.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::duel::DuelOdds;
use crate::stats::{Estimate, Shift, difference};

#[derive(Clone)]
pub struct Entrant {
    /// Its place among the entrants.
    pub place: usize,
    pub name: String,
    /// A fraction is that chance of one more.
    pub figures: f64,
}

#[derive(Clone, Serialize)]
#[serde(into = "MatchupJson")]
pub struct Matchup {
    pub unit: Entrant,
    pub against: Entrant,
    pub wins: Estimate,
    pub losses: Estimate,
    pub undecided: Estimate,
    /// The unit's wins when it acts first.
    pub wins_first: Estimate,
    pub wins_second: Estimate,
    /// Each that was asked for, by what was typed.
    pub metrics: Vec<(String, Estimate)>,
    /// Of its wins less its losses.
    pub(super) squared_error: f64,
}

impl Matchup {
    /// `odds` are as the unit sees them, acting first and then second.
    pub fn new(unit: &Entrant, against: &Entrant, odds: [DuelOdds; 2]) -> Self {
        let [first, second] = odds;
        let both = DuelOdds::mixed(&[(0.5, first), (0.5, second)]);
        Self {
            unit: unit.clone(),
            against: against.clone(),
            wins: both.estimate(both.wins),
            losses: both.estimate(both.losses),
            undecided: both.estimate(both.undecided),
            wins_first: first.estimate(first.wins),
            wins_second: second.estimate(second.wins),
            metrics: Vec::new(),
            squared_error: (first.squared_error() + second.squared_error()) / 4.0,
        }
    }

    pub fn margin(&self) -> f64 {
        self.wins.mean - self.losses.mean
    }

    /// Whether the unit wins more often than it loses, by more than this and beyond doubt.
    pub fn leads_by(&self, margin: f64) -> bool {
        self.wins.interval().low > self.losses.interval().high + margin + 1e-9
    }

    pub fn is_clear_win(&self) -> bool {
        self.leads_by(0.0)
    }

    /// Whether most of its fights are still going when the rounds run out.
    pub fn is_stalemate(&self) -> bool {
        self.undecided.mean > 0.5
    }

    /// True for one of the two ways round that each pair is listed.
    pub fn is_in_order(&self) -> bool {
        self.unit.place < self.against.place
    }

    pub fn worth_of_going_first(&self) -> Shift {
        difference(&self.wins_second, &self.wins_first)
    }
}

impl Entrant {
    /// A whole number is written as one.
    pub(super) fn count(&self) -> Value {
        match self.figures.fract() == 0.0 {
            true => json!(self.figures as u64),
            false => json!(self.figures),
        }
    }
}

#[derive(Serialize)]
struct MatchupJson {
    unit: String,
    against: String,
    wins: f64,
    losses: f64,
    undecided: f64,
    low: f64,
    high: f64,
    wins_first: f64,
    wins_second: f64,
    count: Value,
    method: &'static str,
    trials: Option<u64>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    metrics: Map<String, Value>,
}

impl From<Matchup> for MatchupJson {
    fn from(pair: Matchup) -> Self {
        let interval = pair.wins.interval();
        let metric = |(name, estimate): (String, Estimate)| {
            let interval = estimate.interval();
            let fields =
                json!({ "mean": estimate.mean, "low": interval.low, "high": interval.high });
            (name, fields)
        };
        Self {
            count: pair.unit.count(),
            unit: pair.unit.name,
            against: pair.against.name,
            wins: pair.wins.mean,
            losses: pair.losses.mean,
            undecided: pair.undecided.mean,
            low: interval.low,
            high: interval.high,
            wins_first: pair.wins_first.mean,
            wins_second: pair.wins_second.mean,
            method: match pair.wins.trials {
                Some(_) => "sample",
                None => "exact",
            },
            trials: pair.wins.trials,
            metrics: pair.metrics.into_iter().map(metric).collect(),
        }
    }
}
