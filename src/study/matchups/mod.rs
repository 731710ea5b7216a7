//! Each unit against each other one, in both acting orders.

mod answer;
pub(super) mod duel;
pub(super) mod entrants;
mod metric;
mod pair;
pub(super) mod warnings;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::answer::units_that_beat;
pub use self::answer::{MatchupsAnswer, RankedUnit};
use self::duel::{ActingOrder, Duel};
pub use self::entrants::Entrants;
pub use self::metric::GridMetric;
use self::metric::PairMetrics;
pub use self::pair::{Entrant, Matchup};
use super::threads::in_order;
use super::{Context, Effort, Overrides, Plan, Study};
use crate::outcome::{Header, MetricName};
use crate::scenario::UnitSpec;
use crate::source::{Mistakes, Result};
use crate::stats::Estimate;

pub struct MatchupsRequest {
    pub scenario: PathBuf,
    pub overrides: Overrides,
    pub entrants: Entrants,
    /// The points that each side spends on figures. With none, a unit brings its own count.
    pub budget: Option<u64>,
    /// Each gets a grid of its own, beside that of the wins.
    pub metrics: Vec<MetricName>,
    pub effort: Effort,
}

impl Study for MatchupsRequest {
    type Answer = MatchupsAnswer;

    fn run(&self, context: &Context) -> Result<MatchupsAnswer> {
        let scenario = self
            .entrants
            .load(context.files, &self.scenario, &self.overrides)?;
        let scenario = scenario.with_entrants()?;
        let mut units = entrants::of(&scenario)?;
        if let Some(budget) = self.budget {
            Mistakes::collect(units.iter_mut().map(|unit| entrants::spend(budget, unit)))?;
        }
        let inputs = entrants::inputs(&scenario, &units)?;
        let others = units.len() - 1;
        let pair_metrics = PairMetrics {
            scenario: &scenario,
            units: &units,
            names: &self.metrics,
            effort: Effort {
                shared_by: (units.len() * others) as u64,
                ..self.effort
            },
        };
        let metrics = pair_metrics.describe()?;
        let mut warnings = context.warnings();
        warnings.add(&entrants::warnings(&scenario));
        context.progress.ready(&Plan::of(&scenario))?;

        let played = Played::all(&pair_metrics, context)?;
        let pairs = played.matchups(&units, &metrics);
        warnings.add(&warnings::of_duels(&played.duels, &units));
        let wins = pairs.iter().flat_map(|it| [it.wins_first, it.wins_second]);
        warnings.add(self.effort.shortfall(wins).as_slice());
        Ok(MatchupsAnswer {
            header: Header::default(),
            name: scenario.name.clone(),
            seed: played.duels.values().find_map(|duel| duel.method.seed()),
            budget: self.budget,
            beats_all: units_that_beat(others, others, &pairs),
            beats_none: units_that_beat(0, others, &pairs),
            units: self.ranking(&units, &pairs),
            pairs,
            metrics,
            methods: played.duels.values().map(|duel| duel.method).collect(),
            inputs,
            warnings: warnings.into_vec(),
        })
    }
}

impl MatchupsRequest {
    fn ranking(&self, units: &[UnitSpec], pairs: &[Matchup]) -> Vec<RankedUnit> {
        let rank = |(unit, own): (&UnitSpec, &[Matchup])| {
            let points = unit.cost.as_ref().map(|it| it.points * unit.count as f64);
            // A cost that was shared among a row's figures does not add up again to the last digit.
            let points = points.map(|points| (points * 1e6).round() / 1e6);
            let left = |(budget, points): (u64, f64)| budget as f64 - points;
            RankedUnit {
                points,
                unspent: self.budget.zip(points).map(left),
                ..RankedUnit::of(own)
            }
        };
        let own = pairs.chunks(units.len() - 1);
        let mut ranking: Vec<RankedUnit> = units.iter().zip(own).map(rank).collect();
        ranking.sort_by(|a, b| b.margin.total_cmp(&a.margin));
        ranking
    }
}

/// Each unit before each other one.
#[derive(Default)]
struct Played {
    duels: BTreeMap<ActingOrder, Duel>,
    /// Those of the first unit, over both acting orders.
    metrics: BTreeMap<ActingOrder, Vec<Estimate>>,
}

impl Played {
    fn all(pairs: &PairMetrics, context: &Context) -> Result<Self> {
        let orders = ActingOrder::all(pairs.units.len());
        context.progress.begin(orders.len() as u64, "fights");
        let results = in_order(orders.len(), |at| {
            let order = orders[at];
            let first = &pairs.units[order.first];
            let scenario = entrants::duel(pairs.scenario, first, &pairs.units[order.second]);
            let duel = Duel::play(&scenario, pairs.effort, at as u64, context)?;
            let metrics = pairs.measure(order, (orders.len() + 2 * at) as u64, context)?;
            context.progress.advance(1);
            Ok((duel, metrics))
        })?;
        let mut played = Self::default();
        for (order, (duel, metrics)) in orders.into_iter().zip(results) {
            played.duels.insert(order, duel);
            played.metrics.insert(order, metrics);
        }
        Ok(played)
    }

    fn matchups(&self, units: &[UnitSpec], metrics: &[GridMetric]) -> Vec<Matchup> {
        let entrant = |place: usize| Entrant {
            place,
            name: units[place].name.text().to_owned(),
            figures: units[place].count as f64,
        };
        let matchup = |(order, duel): (&ActingOrder, &Duel)| {
            let odds = [duel.odds, self.duels[&order.reversed()].odds.reversed()];
            let names = metrics.iter().map(|metric| metric.name.clone());
            Matchup {
                metrics: names.zip(self.metrics[order].clone()).collect(),
                ..Matchup::new(&entrant(order.first), &entrant(order.second), odds)
            }
        };
        self.duels.iter().map(matchup).collect()
    }
}
