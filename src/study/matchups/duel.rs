//! One unit against another, in one acting order.

use super::entrants;
use crate::outcome::{Method, MetricKey, MetricName};
use crate::scenario::{Scenario, UnitSpec};
use crate::source::{Diagnostic, ErrorKind, Result};
use crate::stats::Estimate;
use crate::study::threads::in_order;
use crate::study::{Context, Effort, RunSpec};

/// The places of two entrants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ActingOrder {
    pub first: usize,
    pub second: usize,
}

pub struct Duel {
    pub order: ActingOrder,
    pub method: Method,
    pub first_wins: Estimate,
    pub second_wins: Estimate,
    /// Those that are known before it is played.
    pub warnings: Vec<Diagnostic>,
    /// The warning that it was never won, although it could have been.
    pub never_won: Option<Diagnostic>,
}

pub struct Duels<'a> {
    pub scenario: &'a Scenario,
    pub units: &'a [UnitSpec],
    /// For all of them together.
    pub effort: Effort,
}

impl Duels<'_> {
    /// Each unit before each other one, sorted by their acting orders.
    pub fn play_all(&self, context: &Context) -> Result<Vec<Duel>> {
        let places = || 0..self.units.len();
        let orders: Vec<ActingOrder> = places()
            .flat_map(|first| places().map(move |second| ActingOrder { first, second }))
            .filter(|order| order.first != order.second)
            .collect();
        context.progress.begin(orders.len() as u64, "fights");
        in_order(orders.len(), |at| {
            let duel = self.play(orders[at], at as u64, &context.quiet())?;
            context.progress.advance(1);
            Ok(duel)
        })
    }

    fn play(&self, order: ActingOrder, stream: u64, context: &Context) -> Result<Duel> {
        let effort = Effort {
            shared_by: (self.units.len() * (self.units.len() - 1)) as u64,
            ..self.effort
        };
        let first = &self.units[order.first];
        let second = &self.units[order.second];
        let scenario = entrants::duel(self.scenario, first, second);
        let fight = effort.bind(&scenario)?;
        let wins = |side: usize| MetricName::from(&MetricKey::wins(&fight.forces.sides[side]));
        let mut for_wins = fight.clone();
        for_wins.keep_only(&[wins(0), wins(1)])?;
        let spec = |fight| RunSpec::new(&scenario, fight).on_stream(stream);
        let outcome = effort.outcome(spec(&for_wins), context)?;
        let first_wins = outcome.measure(&wins(0))?.estimate();
        let second_wins = outcome.measure(&wins(1))?.estimate();
        let mut never_won = None;
        if first_wins.mean == 0.0 && second_wins.mean == 0.0 {
            let mut warnings = effort
                .warnings_of_run(spec(&fight), &[], context)?
                .into_iter();
            never_won = warnings.find(|warning| warning.kind() == ErrorKind::NeverWon);
        }
        Ok(Duel {
            order,
            method: outcome.method,
            first_wins,
            second_wins,
            warnings: fight.warnings,
            never_won,
        })
    }
}

impl Duel {
    /// The same two in the other acting order, among all that were played.
    pub fn reverse<'a>(&self, duels: &'a [Self]) -> &'a Self {
        let order = ActingOrder {
            first: self.order.second,
            second: self.order.first,
        };
        &duels[duels.partition_point(|duel| duel.order < order)]
    }
}
