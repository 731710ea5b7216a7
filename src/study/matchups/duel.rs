//! One unit against another, in one acting order.

use crate::outcome::{Method, MetricKey, MetricName};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, ErrorKind, Result};
use crate::stats::Estimate;
use crate::study::{Context, Effort, RunSpec};

/// The places of two entrants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ActingOrder {
    pub first: usize,
    pub second: usize,
}

#[derive(Clone)]
pub struct Duel {
    pub method: Method,
    /// As the unit that acts first sees them.
    pub odds: DuelOdds,
    /// Those of its inputs, and of the engine that played it.
    pub warnings: Vec<Diagnostic>,
    /// The warning that it was never won, although it could have been.
    pub never_won: Option<Diagnostic>,
}

/// How a duel ends, as one of the two sees it. What is left over is the chance of a draw.
#[derive(Clone, Copy, Default)]
pub struct DuelOdds {
    pub wins: f64,
    pub losses: f64,
    pub undecided: f64,
    /// `None` if they are exact.
    pub trials: Option<u64>,
}

impl ActingOrder {
    /// Each of so many entrants before each other one, in order.
    pub fn all(entrants: usize) -> Vec<Self> {
        let before = |first| (0..entrants).map(move |second| Self { first, second });
        let orders = (0..entrants).flat_map(before);
        orders.filter(|order| order.first != order.second).collect()
    }

    pub fn reversed(self) -> Self {
        Self {
            first: self.second,
            second: self.first,
        }
    }
}

impl Duel {
    /// `scenario` has just the two units.
    pub fn play(
        scenario: &Scenario,
        effort: Effort,
        stream: u64,
        context: &Context,
    ) -> Result<Self> {
        let mut fight = effort.bind(scenario)?;
        let wins = |side: usize| MetricKey::wins(&fight.forces.sides[side]);
        let endings = [wins(0), wins(1), MetricKey::undecided()].map(|key| MetricName::from(&key));
        fight.keep_only(&Effort::with_those_for_warnings(&endings))?;
        let spec = RunSpec::new(scenario, &fight).on_stream(stream);
        let outcome = effort.outcome(spec, &context.quiet())?;
        let chance = |ending: usize| outcome.measure(&endings[ending]).map(|it| it.mean());
        let mut of_outcome = effort.warnings_about(&outcome, &fight).into_iter();
        Ok(Self {
            method: outcome.method,
            odds: DuelOdds {
                wins: chance(0)?,
                losses: chance(1)?,
                undecided: chance(2)?,
                trials: outcome.method.trials(),
            },
            never_won: of_outcome.find(|warning| warning.kind() == ErrorKind::NeverWon),
            warnings: [fight.warnings, outcome.warnings].concat(),
        })
    }
}

impl DuelOdds {
    /// As the other unit sees them.
    pub fn reversed(self) -> Self {
        Self {
            wins: self.losses,
            losses: self.wins,
            ..self
        }
    }

    /// The odds of a duel that is each of these with the chance beside it.
    /// Its trials are as many as would leave it no surer than the parts do.
    pub fn mixed(parts: &[(f64, Self)]) -> Self {
        let mean = |of: fn(&Self) -> f64| parts.iter().map(|(share, it)| share * of(it)).sum();
        let doubt = |(share, odds): &(f64, Self)| Some(share * share / odds.trials? as f64);
        let doubt: f64 = parts.iter().filter_map(doubt).sum();
        Self {
            wins: mean(|odds| odds.wins),
            losses: mean(|odds| odds.losses),
            undecided: mean(|odds| odds.undecided),
            trials: (doubt > 0.0).then(|| doubt.recip().round() as u64),
        }
    }

    /// One of its chances, with how sure that is.
    pub fn estimate(self, chance: f64) -> Estimate {
        Estimate::chance(chance, self.trials)
    }

    /// Its wins less its losses.
    pub fn margin(self) -> f64 {
        self.wins - self.losses
    }

    /// The variance of the margin. Trials that all went one way count as if one had not.
    pub fn squared_error(self) -> f64 {
        let Some(trials) = self.trials.map(|trials| trials as f64) else {
            return 0.0;
        };
        let variance = self.wins + self.losses - self.margin().powi(2);
        variance.max(trials.recip()) / trials
    }
}
