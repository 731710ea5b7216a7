//! Each unit against each other one, in both acting orders.

use super::threads::in_order;
use super::{Context, Effort, RunSpec};
use crate::fight::{Fight, Style};
use crate::outcome::{Inputs, Method, MetricName};
use crate::scenario::{Scenario, UnitSpec};
use crate::source::{Diagnostic, Result, limits, names};
use crate::stats::{Estimate, Shift, are_real, difference};

pub struct Matchups {
    /// Each with the figures that it fields.
    pub units: Vec<(String, u64)>,
    /// Every unit against every other, so each two appear twice.
    pub pairs: Vec<Pair>,
    pub methods: Vec<Method>,
}

pub struct Pair {
    pub unit: usize,
    pub against: usize,
    /// Over both orders.
    pub wins: Estimate,
    pub losses: Estimate,
    /// The unit's wins when it is listed first, and when it is listed second.
    pub by_order: [Estimate; 2],
}

impl Pair {
    /// Whether it wins more often than it loses, beyond doubt.
    pub fn is_better(&self) -> bool {
        self.wins.interval().low > self.losses.interval().high + 1e-9
    }

    pub fn worth_of_going_first(&self) -> Shift {
        difference(&self.by_order[1], &self.by_order[0])
    }
}

impl Matchups {
    pub fn of(&self, unit: usize) -> &[Pair] {
        let others = self.units.len() - 1;
        &self.pairs[unit * others..][..others]
    }

    /// Each two units once.
    pub fn meetings(&self) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().filter(|pair| pair.unit < pair.against)
    }

    /// Whether going first changes any result by more than luck would.
    pub fn order_matters(&self) -> bool {
        are_real(self.meetings().map(Pair::worth_of_going_first)).contains(&true)
    }
}

/// The units that take part, each on a side of its own and at the strength that the budget buys.
pub fn entrants(scenario: &Scenario, budget: Option<u64>) -> Result<Vec<UnitSpec>> {
    let field = |unit: &UnitSpec| {
        let refuse = |fault: String, fix: &str| {
            Err(Diagnostic::new(format!("`{}` {fault}", unit.name.text()))
                .at(&unit.name)
                .hint(fix))
        };
        let count = match (budget, unit.cost) {
            (None, _) => unit.count,
            (Some(_), None) => {
                return refuse(
                    "has no `cost`, which `--budget` needs".to_owned(),
                    "add the points of one figure, as in `cost = 10`",
                );
            }
            (Some(budget), Some(cost)) if cost > budget => {
                return refuse(
                    format!("costs {cost}, which is more than the budget"),
                    "raise `--budget`",
                );
            }
            (Some(budget), Some(cost)) => budget / cost,
        };
        limits::FIGURES
            .check(count)
            .map_err(|error| error.at(&unit.name))?;
        Ok(UnitSpec {
            side: unit.name.clone(),
            count,
            ..unit.clone()
        })
    };
    let units: Vec<UnitSpec> = scenario
        .units
        .iter()
        .filter(|unit| unit.count > 0)
        .map(field)
        .collect::<Result<_>>()?;
    if units.len() < 2 {
        return Err(Diagnostic::new(format!(
            "`{}` needs two units to match against each other",
            scenario.location
        ))
        .hint("add a `[units.NAME]`"));
    }
    limits::POINTS
        .check(units.len() * (units.len() - 1))
        .map_err(|error| error.note("each two units are two points, one for each order"))?;
    Ok(units)
}

/// The scenario with only these two in it. What it says of its sides no longer applies.
fn duel(scenario: &Scenario, units: [&UnitSpec; 2]) -> Scenario {
    let mut duel = scenario.clone();
    (duel.units, duel.sides, duel.expectations) =
        (units.map(UnitSpec::clone).into(), Vec::new(), Vec::new());
    let is_absent = |name: &str| {
        scenario
            .units
            .iter()
            .any(|unit| names::key(unit.name.text()) == names::key(name))
            && names::position(units.map(|unit| unit.name.text()), name).is_none()
    };
    for change in &mut duel.changes {
        change
            .assignments
            .retain(|each| !matches!(&each.path[..], [_, unit, _] if is_absent(unit.text())));
    }
    duel
}

/// The inputs with every entrant in them. Working them out finds any bad stat before the first trial.
pub fn inputs(scenario: &Scenario, units: &[UnitSpec]) -> Result<Inputs> {
    let mut inputs =
        Fight::bind(&duel(scenario, [&units[0], &units[1]]), Style::FAST)?.inputs(scenario)?;
    for unit in &units[2..] {
        let name = unit.name.text();
        inputs.scenario["units"][name] =
            Fight::bind(&duel(scenario, [&units[0], unit]), Style::FAST)?
                .inputs(scenario)?
                .scenario["units"][name]
                .take();
    }
    Ok(inputs)
}

pub fn matchups(
    scenario: &Scenario,
    units: &[UnitSpec],
    effort: Effort,
    context: &Context,
) -> Result<Matchups> {
    let count = units.len();
    let orders: Vec<(usize, usize)> = (0..count * count)
        .map(|at| (at / count, at % count))
        .filter(|(a, b)| a != b)
        .collect();
    let effort = Effort {
        shared_by: orders.len() as u64,
        ..effort
    };
    context.progress.begin(orders.len() as u64, "fights");
    let results = in_order(orders.len(), |at| {
        let duel = duel(scenario, [&units[orders[at].0], &units[orders[at].1]]);
        let mut fight = effort.bind(&duel)?;
        fight.keep_only(
            &fight
                .metric_keys()
                .take(2)
                .map(MetricName::from)
                .collect::<Vec<_>>(),
        )?;
        let outcome = effort.outcome(
            RunSpec::new(&duel, &fight).on_stream(at as u64),
            &context.quiet(),
        )?;
        context.progress.advance(1);
        Ok((
            outcome.method,
            [0, 1].map(|side| outcome.metrics[side].estimate()),
        ))
    })?;
    let wins = |first: usize, second: usize| {
        results[first * (count - 1) + second - usize::from(second > first)].1
    };
    let pair = |&(unit, against): &(usize, usize)| {
        let ([first, lost_first], [lost_second, second]) =
            (wins(unit, against), wins(against, unit));
        Pair {
            unit,
            against,
            wins: average(first, second),
            losses: average(lost_first, lost_second),
            by_order: [first, second],
        }
    };
    Ok(Matchups {
        units: units
            .iter()
            .map(|unit| (unit.name.text().to_owned(), unit.count))
            .collect(),
        pairs: orders.iter().map(pair).collect(),
        methods: results.iter().map(|(method, _)| *method).collect(),
    })
}

/// Taking the two as one sample can only widen the interval.
fn average(a: Estimate, b: Estimate) -> Estimate {
    Estimate::chance(
        a.mean.midpoint(b.mean),
        a.trials
            .into_iter()
            .chain(b.trials)
            .min()
            .map(|trials| 2 * trials),
    )
}
