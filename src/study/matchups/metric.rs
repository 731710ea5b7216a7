//! A metric of the designer's choice, for each unit against each other one.
//!
//! It calls the unit whose row it is in `unit`, and the other `against`. A name with no owner is the unit's.

use super::duel::ActingOrder;
use super::entrants;
use crate::outcome::MetricName;
use crate::scenario::{Scenario, UnitSpec};
use crate::source::{Diagnostic, Result, Source};
use crate::stats::{Estimate, Interval};
use crate::study::{Context, Effort, RunSpec};

const UNIT: &str = "unit";
const AGAINST: &str = "against";

pub struct PairMetrics<'a> {
    pub scenario: &'a Scenario,
    pub units: &'a [UnitSpec],
    pub names: &'a [MetricName],
    pub effort: Effort,
}

/// A metric that was asked for.
pub struct GridMetric {
    pub name: String,
    /// Whether it is shown as a percentage.
    pub is_event: bool,
}

impl PairMetrics<'_> {
    /// Finds any mistake in them before the first trial.
    pub fn describe(&self) -> Result<Vec<GridMetric>> {
        if self.names.is_empty() {
            return Ok(Vec::new());
        }
        let [duel, _] = self.duels(ActingOrder {
            first: 0,
            second: 1,
        });
        let fight = self.effort.bind(&duel)?;
        let explain = |error: Diagnostic| {
            error.note("in matchups, write `kills` for the unit's own, and `against.kills` for the other's")
        };
        fight.keys_of(self.names).map_err(explain)?;
        let describe = |name: &MetricName| {
            Ok(GridMetric {
                name: name.as_typed().to_owned(),
                is_event: fight.is_event(name)?,
            })
        };
        self.names.iter().map(describe).collect()
    }

    /// Each metric of the first of a pair, as the mean of both acting orders. It uses `stream` and the next.
    pub fn measure(
        &self,
        pair: ActingOrder,
        stream: u64,
        context: &Context,
    ) -> Result<Vec<Estimate>> {
        if self.names.is_empty() {
            return Ok(Vec::new());
        }
        let mut outcomes = Vec::new();
        for (stream, duel) in (stream..).zip(self.duels(pair)) {
            let mut fight = self.effort.bind(&duel)?;
            fight.keep_only(self.names)?;
            let spec = RunSpec::new(&duel, &fight).on_stream(stream);
            outcomes.push(self.effort.outcome(spec, &context.quiet())?);
        }
        let mean = |name: &MetricName| {
            let first = outcomes[0].measure(name)?.estimate();
            Ok(mean_of(first, outcomes[1].measure(name)?.estimate()))
        };
        self.names.iter().map(mean).collect()
    }

    fn duels(&self, pair: ActingOrder) -> [Scenario; 2] {
        let on_side = |place: usize, side: &str| {
            let mut unit = self.units[place].clone();
            unit.side = Source::line("matchups", side);
            unit
        };
        let unit = on_side(pair.first, UNIT);
        let against = on_side(pair.second, AGAINST);
        [[&unit, &against], [&against, &unit]].map(|[first, second]| {
            let mut duel = entrants::duel(self.scenario, first, second);
            duel.ask_for(self.names);
            duel.usual_owner = Some(UNIT);
            duel
        })
    }
}

/// A ratio over nothing in one acting order leaves that of the other.
fn mean_of(a: Estimate, b: Estimate) -> Estimate {
    if a.mean.is_nan() || b.mean.is_nan() {
        return if a.mean.is_nan() { b } else { a };
    }
    let fewest = a.trials.into_iter().chain(b.trials).min();
    let trials = fewest.map(|trials| 2 * trials);
    let mean = a.mean.midpoint(b.mean);
    if a.is_chance && b.is_chance {
        return Estimate::chance(mean, trials);
    }
    let squared_error = (a.squared_error() + b.squared_error()) / 4.0;
    Estimate {
        mean,
        variance: squared_error * trials.map_or(0.0, |trials| trials as f64 - 1.0),
        spread: a.spread.max(b.spread),
        trials,
        is_chance: false,
        possible: Interval {
            low: a.possible.low.min(b.possible.low),
            high: a.possible.high.max(b.possible.high),
        },
    }
}
