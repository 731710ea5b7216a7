//! The units that take part in matchups, and the scenario of a duel between two of them.

use std::path::Path;

use crate::fight::{Fight, Style};
use crate::outcome::Inputs;
use crate::scenario::{Assignment, Scenario, UnitSpec};
use crate::source::{Diagnostic, Files, Result, limits, names};
use crate::stats::digits::exact;
use crate::study::Overrides;
use crate::study::threads::in_order;

/// Which units a study sets against each other.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Entrants {
    /// Those that the scenario lists, or else every row of its roster.
    #[default]
    Listed,
    EveryRow,
}

impl Entrants {
    /// The overrides come last, so that they can name any unit that takes part.
    pub fn load(self, files: &Files, path: &Path, overrides: &Overrides) -> Result<Scenario> {
        let mut scenario = Overrides::default().load(files, path)?;
        if self == Self::EveryRow {
            scenario.unlist_units()?;
        }
        overrides.apply(&mut scenario)?;
        Ok(scenario)
    }
}

/// The units that take part, each on a side of its own.
pub fn of(scenario: &Scenario) -> Result<Vec<UnitSpec>> {
    let mut units = scenario.units.clone();
    units.retain(|unit| unit.count > 0);
    for unit in &mut units {
        unit.side = unit.name.clone();
    }
    if units.len() < 2 {
        let location = &scenario.location;
        let message = format!("`{location}` needs two units to match against each other");
        return Err(Diagnostic::new(message).hint("add a `[units.NAME]`, or a `roster`"));
    }
    limits::POINTS
        .check(units.len() * (units.len() - 1))
        .map_err(|error| error.note("each two units are two points, one for each order"))?;
    Ok(units)
}

/// Those of the scenario, and one for what a duel leaves out of it.
pub fn warnings(scenario: &Scenario) -> Vec<Diagnostic> {
    let of_encounters = scenario.encounters.first().map(|first| {
        Diagnostic::new("the encounters are left out: each two units fight once, both fresh")
            .at(&first.place)
            .hint("`simulate run` plays the encounters in a row")
    });
    let own = scenario.warnings.iter().cloned();
    own.chain(of_encounters).collect()
}

/// What one figure costs.
pub fn cost(unit: &UnitSpec) -> Result<f64> {
    let points = unit.cost.as_ref().map(|cost| cost.points);
    points.ok_or_else(|| {
        let name = unit.name.text();
        Diagnostic::new(format!("`{name}` has no `cost`, which a budget needs"))
            .at(&unit.name)
            .hint("add the points of one figure, as in `cost = 10`")
            .note("in a roster, name the column of points: `columns = { unit_cost = \"Points\" }`")
    })
}

/// Gives a unit as many whole figures as the budget buys.
pub fn spend(budget: u64, unit: &mut UnitSpec) -> Result<()> {
    let cost = cost(unit)?;
    // Three figures at 20 for the three may come to a hair more than 20.
    unit.count = (budget as f64 / cost + 1e-9).floor() as u64;
    if unit.count == 0 {
        let name = unit.name.text();
        let message = format!(
            "`{name}` costs {}, which is more than the budget",
            exact(cost)
        );
        return Err(Diagnostic::new(message)
            .at(&unit.name)
            .hint("raise `--budget`"));
    }
    let figures = limits::FIGURES.check(unit.count);
    figures.map_err(|error| error.at(&unit.name))
}

/// The scenario with only these two in it. What it says of its sides and encounters no longer applies.
pub fn duel(scenario: &Scenario, first: &UnitSpec, second: &UnitSpec) -> Scenario {
    let is_absent = |name: &str| {
        let all = scenario.units.iter().map(|unit| unit.name.text());
        let present = [first.name.text(), second.name.text()];
        names::position(all, name).is_some() && names::position(present, name).is_none()
    };
    let applies = |assignment: &Assignment| match &assignment.path[..] {
        [section, unit, ..] if names::key(section.text()) == "units" => !is_absent(unit.text()),
        _ => true,
    };
    let mut duel = scenario.clone();
    duel.units = vec![first.clone(), second.clone()];
    duel.sides.clear();
    duel.encounters.clear();
    duel.expectations.clear();
    duel.warnings.clear();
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
    let others = in_order(units.len() - 2, |at| inputs_with(&units[at + 2]))?;
    for (unit, mut other) in units[2..].iter().zip(others) {
        let name = unit.name.text();
        inputs.scenario["units"][name] = other.scenario["units"][name].take();
    }
    Ok(inputs)
}
