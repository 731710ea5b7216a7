//! The units that take part in matchups, and the scenario of a duel between two of them.

use crate::fight::{Fight, Style};
use crate::outcome::Inputs;
use crate::scenario::{Assignment, Scenario, UnitSpec};
use crate::source::{Diagnostic, Result, limits, names};

/// The units that take part, each on a side of its own and at the strength that the budget buys.
pub fn of(scenario: &Scenario, budget: Option<u64>) -> Result<Vec<UnitSpec>> {
    let units: Vec<UnitSpec> = scenario
        .units
        .iter()
        .filter(|unit| unit.count > 0)
        .map(|unit| on_its_own_side(unit, budget))
        .collect::<Result<_>>()?;
    if units.len() < 2 {
        let location = &scenario.location;
        let message = format!("`{location}` needs two units to match against each other");
        return Err(Diagnostic::new(message).hint("add a `[units.NAME]`"));
    }
    limits::POINTS
        .check(units.len() * (units.len() - 1))
        .map_err(|error| error.note("each two units are two points, one for each order"))?;
    Ok(units)
}

fn on_its_own_side(unit: &UnitSpec, budget: Option<u64>) -> Result<UnitSpec> {
    let count = match budget {
        Some(budget) => figures_bought(unit, budget)?,
        None => unit.count,
    };
    limits::FIGURES
        .check(count)
        .map_err(|error| error.at(&unit.name))?;
    let mut entrant = unit.clone();
    entrant.side = unit.name.clone();
    entrant.count = count;
    Ok(entrant)
}

fn figures_bought(unit: &UnitSpec, budget: u64) -> Result<u64> {
    let name = unit.name.text();
    let Some(cost) = unit.cost.as_ref().map(|cost| cost.points) else {
        let message = format!("`{name}` has no `cost`, which `--budget` needs");
        return Err(Diagnostic::new(message)
            .at(&unit.name)
            .hint("add the points of one figure, as in `cost = 10`"));
    };
    // Three figures at 20 for the three cost a hair more than 20.
    let figures = (budget as f64 / cost + 1e-9).floor() as u64;
    if figures == 0 {
        let message = format!("`{name}` costs {cost}, which is more than the budget");
        return Err(Diagnostic::new(message)
            .at(&unit.name)
            .hint("raise `--budget`"));
    }
    Ok(figures)
}

/// The scenario with only these two in it. What it says of its sides no longer applies.
pub fn duel(scenario: &Scenario, first: &UnitSpec, second: &UnitSpec) -> Scenario {
    let is_absent = |name: &str| {
        let all = scenario.units.iter().map(|unit| unit.name.text());
        let present = [first.name.text(), second.name.text()];
        names::position(all, name).is_some() && names::position(present, name).is_none()
    };
    let applies = |assignment: &Assignment| match &assignment.path[..] {
        [_, unit, _] => !is_absent(unit.text()),
        _ => true,
    };
    let mut duel = scenario.clone();
    duel.units = vec![first.clone(), second.clone()];
    duel.sides.clear();
    duel.encounters.clear();
    duel.expectations.clear();
    for change in &mut duel.changes {
        change.assignments.retain(applies);
    }
    duel
}

/// The inputs with every entrant in them. Working them out finds any bad stat before the first trial.
pub fn inputs(scenario: &Scenario, units: &[UnitSpec]) -> Result<Inputs> {
    let inputs_with = |unit: &UnitSpec| {
        let duel = duel(scenario, &units[0], unit);
        Fight::bind(&duel, Style::FAST)?.inputs(scenario)
    };
    let mut inputs = inputs_with(&units[1])?;
    for unit in &units[2..] {
        let name = unit.name.text();
        inputs.scenario["units"][name] = inputs_with(unit)?.scenario["units"][name].take();
    }
    Ok(inputs)
}
