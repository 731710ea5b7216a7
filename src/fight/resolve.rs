//! A scenario held against its rules: who takes part, and what each input means.

use std::collections::BTreeMap;

use index_vec::IndexVec;
use indexmap::IndexMap;

use super::asked::Recordings;
use super::encounters::Encounters;
use super::given::Given;
pub use super::given::Holding;
use super::value_set::ValueSet;
use crate::outcome::{Forces, SideId, Unit, UnitId};
use crate::rules::{NOT_STATS, Owner};
use crate::scenario::{self, Assignment, GivenValue, Rules, Scenario, Threshold, same_name};
use crate::source::{Diagnostic, Mistakes, Result, Span, limits, names};

pub struct ResolvedScenario {
    pub name: String,
    pub max_rounds: i64,
    pub rules: Rules,
    pub forces: Forces,
    /// Where each unit is named.
    pub unit_spans: IndexVec<UnitId, Span>,
    pub given: IndexMap<Holding, Given>,
    /// By the round that they are made in.
    pub changes: BTreeMap<i64, IndexMap<Holding, Given>>,
    pub encounters: Option<Encounters>,
    pub breaks_at: IndexVec<SideId, Option<Threshold>>,
    /// The side that wins an undecided fight.
    pub winner_at_limit: Option<SideId>,
    /// What is counted for the metrics that were asked for.
    pub recordings: Recordings,
    pub other_values: super::OtherValues,
    pub usual_owner: Option<&'static str>,
    pub warnings: Vec<Diagnostic>,
}

impl ResolvedScenario {
    pub fn of_question(scenario: &Scenario, rules: Rules) -> Result<Self> {
        let mut resolved = Self::empty(scenario, rules);
        resolved.take_settings(scenario)?;
        Ok(resolved)
    }

    fn empty(scenario: &Scenario, rules: Rules) -> Self {
        Self {
            name: scenario.name.clone(),
            max_rounds: scenario.max_rounds as i64,
            forces: Forces {
                tallies: rules.program.tallies.clone(),
                totals: rules.program.totals.clone(),
                ..Forces::default()
            },
            unit_spans: IndexVec::new(),
            given: IndexMap::new(),
            changes: BTreeMap::new(),
            encounters: None,
            breaks_at: IndexVec::new(),
            winner_at_limit: None,
            recordings: Recordings::default(),
            usual_owner: scenario.usual_owner,
            warnings: [&rules.warnings[..], &scenario.warnings].concat(),
            other_values: IndexMap::new(),
            rules,
        }
    }

    fn take_settings(&mut self, scenario: &Scenario) -> Result<()> {
        let settings = self.read_all(Owner::Fight, &scenario.settings)?;
        self.give(0, settings);
        Ok(())
    }

    fn read_all(&self, owner: Owner, inputs: &[GivenValue]) -> Result<Vec<Given>> {
        let read = |input| Given::read(&self.rules.program, owner, input);
        Ok(Mistakes::collect(inputs.iter().map(read))?.concat())
    }

    fn give(&mut self, holder: usize, values: Vec<Given>) {
        for given in values {
            let variable = given.variable;
            let holding = Holding { variable, holder };
            let given = match self.given.get(&holding) {
                Some(earlier) => earlier.followed_by(given),
                None => given,
            };
            self.given.insert(holding, given);
        }
    }

    pub fn of_fight(scenario: &Scenario) -> Result<Self> {
        let mut resolved = Self::empty(scenario, scenario.rules()?);
        if resolved.rules.program.round.is_none() {
            let error = Diagnostic::new(format!(
                "`{}` does not say what happens in a round",
                resolved.rules.location
            ));
            return Err(error.hint("add `round { ... }` with the steps of play"));
        }
        check_names(scenario)?;
        let mut mistakes = Mistakes::default();
        mistakes.keep(resolved.take_settings(scenario));
        for unit in &scenario.units {
            mistakes.keep(resolved.take_unit(unit));
        }
        if resolved.forces.sides.len() < 2 && mistakes.is_empty() {
            let found = names::counted(resolved.forces.sides.len(), "side");
            let error = Diagnostic::new(format!(
                "a fight needs two sides with a figure each, and `{}` has {found}",
                scenario.location
            ));
            return Err(
                error.hint("add a `[units.NAME]` with another `side`, and a `count` above 0")
            );
        }
        let program = &resolved.rules.program;
        let values = program.values_for_labels(|owner| resolved.owners(owner));
        let hint = "use fewer figures, or fewer labels";
        (limits::LABELS_IN_A_FIGHT.check(values)).map_err(|error| error.hint(hint))?;
        resolved.breaks_at = index_vec::index_vec![None; resolved.forces.sides.len()];
        for side in &scenario.sides {
            mistakes.keep(resolved.take_side(side, scenario));
        }
        if mistakes.is_empty() {
            mistakes.keep(resolved.take_encounters(scenario));
        }
        for change in &scenario.changes {
            for assignment in &change.assignments {
                mistakes.keep(resolved.take_change(change, assignment, scenario));
            }
        }
        mistakes.finish()?;
        Ok(resolved)
    }

    /// A unit with a mistaken stat still joins, so that what else is said of it can be checked.
    fn take_unit(&mut self, unit: &scenario::UnitSpec) -> Result<()> {
        let stats = self.read_all(Owner::Figure, &unit.stats);
        if unit.count == 0 {
            return stats.map(drop);
        }
        let holder = self.forces.units.len();
        self.add_to_forces(unit)?;
        self.give(holder, stats?);
        Ok(())
    }

    fn add_to_forces(&mut self, unit: &scenario::UnitSpec) -> Result<()> {
        let forces = &mut self.forces;
        let name = unit.side.text();
        let side = match forces.sides.position(|side| side == name) {
            Some(side) => side,
            None => {
                let sides = limits::SIDES.check(forces.sides.len() + 1);
                sides.map_err(|error| error.at(&unit.side))?;
                forces.sides.push(name.to_owned())
            }
        };
        let figures = forces.figures()..forces.figures() + unit.count as usize;
        limits::FIGURES
            .check(figures.end)
            .map_err(|error| error.at(&unit.name))?;
        forces.units.push(Unit {
            name: unit.name.text().to_owned(),
            side,
            figures,
        });
        self.unit_spans.push(unit.name.clone());
        Ok(())
    }

    /// Takes in a `[sides.NAME]`.
    fn take_side(&mut self, side: &scenario::Side, scenario: &Scenario) -> Result<()> {
        let name = side.name.text();
        let Some(at) = names::position(&self.forces.sides, name).map(SideId::new) else {
            let is_left_out =
                names::position(scenario.units.iter().map(|unit| unit.side.text()), name).is_some();
            return if is_left_out {
                Ok(())
            } else {
                Err(names::unknown("side", name, &self.forces.sides).at(&side.name))
            };
        };
        let figures: usize = self
            .forces
            .units_on(at)
            .map(|(_, unit)| unit.figures.len())
            .sum();
        let threshold = side.breaks_at.map(|threshold| threshold.of(figures));
        if threshold.is_some_and(|threshold| threshold > figures as u64) {
            let message = format!(
                "`breaks_at` cannot affect this fight: `{name}` has only {}",
                names::counted(figures, "figure")
            );
            self.warnings.push(Diagnostic::new(message).at(&side.name));
        }
        self.breaks_at[at] = side
            .breaks_at
            .filter(|threshold| threshold.of(figures) <= figures as u64);
        if side.wins_at_limit && self.winner_at_limit.replace(at).is_some() {
            return Err(Diagnostic::new("only one side can have `wins_at_limit`")
                .at(&side.name)
                .hint("remove it from one of them"));
        }
        Ok(())
    }

    fn take_encounters(&mut self, scenario: &Scenario) -> Result<()> {
        let Some(mut encounters) = Encounters::of(scenario, &self.forces, &self.rules.program)?
        else {
            return Ok(());
        };
        let mut mistakes = Mistakes::default();
        for (spec, made) in scenario.encounters.iter().zip(&mut encounters.changes) {
            for assignment in &spec.assignments {
                let values = self.new_values(assignment, scenario);
                made.extend(mistakes.keep(values).into_iter().flatten());
            }
        }
        // Nothing comes before the first, so a trial simply starts with what that sets.
        self.given
            .extend(std::mem::take(&mut encounters.changes[0]));
        self.encounters = Some(encounters);
        mistakes.finish()
    }

    /// The most rounds that a whole trial can have.
    pub fn most_rounds(&self) -> i64 {
        self.max_rounds * self.encounters.as_ref().map_or(1, Encounters::count) as i64
    }

    fn take_change(
        &mut self,
        change: &scenario::ScheduledChange,
        assignment: &Assignment,
        scenario: &Scenario,
    ) -> Result<()> {
        let values = self.new_values(assignment, scenario)?;
        let last_round = scenario.max_rounds * scenario.encounters.len().max(1) as u64;
        if change.round > last_round {
            let message = format!(
                "this change cannot affect the fight: `max_rounds` is {}",
                scenario.max_rounds
            );
            self.warnings
                .push(Diagnostic::new(message).at(&change.span));
        } else if !values.is_empty() {
            self.changes
                .entry(change.round as i64)
                .or_default()
                .extend(values);
        }
        Ok(())
    }

    /// What one line of a `set` gives. That is nothing for a unit with no figures.
    fn new_values(
        &self,
        assignment: &Assignment,
        scenario: &Scenario,
    ) -> Result<Vec<(Holding, Given)>> {
        let section = names::key(assignment.path[0].text());
        let is_stat = |name: &Span| names::position(NOT_STATS, name.text()).is_none();
        let (owner, holder, name) = match (section.as_str(), &assignment.path[1..]) {
            ("settings", [name, ..]) => (Owner::Fight, Some(0), name),
            ("units", [unit, name, ..]) if is_stat(name) => {
                let wanted = scenario.units[scenario.unit(unit)?].name.text();
                let holder = self
                    .forces
                    .units
                    .iter()
                    .position(|unit| unit.name == wanted);
                (Owner::Figure, holder, name)
            }
            _ => {
                let error = Diagnostic::new("this `set` can only set a stat or a setting");
                let hint = "write `units.NAME.STAT` or `settings.NAME`; a unit's side, count and cost cannot change";
                return Err(error.at(&assignment.span).hint(hint));
            }
        };
        let input = GivenValue {
            name: name.clone(),
            labels: assignment.labels_of_input(),
            value: Some(assignment.value.clone()),
            adds: 0,
            origin: scenario::ValueOrigin::Scenario,
        };
        let values = Given::read(&self.rules.program, owner, &input)?;
        let held = |given: Given| {
            let variable = given.variable;
            holder.map(|holder| (Holding { variable, holder }, given))
        };
        Ok(values.into_iter().filter_map(held).collect())
    }

    /// The unit whose stat this is. A setting has none, and nor has the stat of a unit that gives no stats.
    pub fn unit_of(&self, holding: Holding) -> Option<UnitId> {
        let is_stat = self.rules.program.variables[holding.variable].owner == Owner::Figure;
        Some(UnitId::new(holding.holder)).filter(|unit| is_stat && *unit < self.forces.units.len())
    }

    /// Such as `` `health` of `patrol` ``.
    pub fn title(&self, holding: Holding) -> String {
        self.titled(
            &self.rules.program.variables[holding.variable].name,
            holding,
        )
    }

    /// The same, under another name.
    pub fn titled(&self, name: &str, holding: Holding) -> String {
        match self.unit_of(holding) {
            Some(unit) => format!("`{name}` of `{}`", self.forces.units[unit].name),
            None => format!("`{name}`"),
        }
    }

    /// Where a value that is not given is missed: at its unit, or else at its declaration.
    pub fn place(&self, holding: Holding) -> &Span {
        match self.unit_of(holding) {
            Some(unit) => &self.unit_spans[unit],
            None => &self.rules.program.variables[holding.variable].span,
        }
    }

    /// The unit or side that holds a variable for this figure or side.
    pub fn holder_of(&self, owner: Owner, number: i64) -> usize {
        match owner {
            Owner::Figure => self.forces.unit_of(number as usize).index(),
            Owner::Side | Owner::Fight => number as usize,
        }
    }

    /// All that may hold it for any of these figures or sides, in order.
    pub fn holders_of(&self, owner: Owner, numbers: ValueSet) -> Vec<usize> {
        let holder = |number| self.holder_of(owner, number);
        if !numbers.is_listed() {
            return (holder(numbers.bounds.low)..=holder(numbers.bounds.high)).collect();
        }
        let mut holders: Vec<usize> = numbers.values().map(holder).collect();
        holders.dedup();
        holders
    }

    /// How many there are to have a value of their own: figures, sides, or the one fight.
    pub fn owners(&self, owner: Owner) -> usize {
        match owner {
            Owner::Figure => self.forces.figures(),
            Owner::Side | Owner::Fight => self.holders(owner),
        }
    }

    /// How many there are to hold a variable: units, sides, or the one fight.
    pub fn holders(&self, owner: Owner) -> usize {
        match owner {
            Owner::Figure => self.forces.units.len(),
            Owner::Side => self.forces.sides.len(),
            Owner::Fight => 1,
        }
    }
}

/// A metric's name has to say whose it is.
fn check_names(scenario: &Scenario) -> Result<()> {
    let mut spellings = IndexMap::new();
    for name in scenario
        .units
        .iter()
        .flat_map(|unit| [&unit.name, &unit.side])
    {
        let first = *spellings
            .entry(names::key(name.text()))
            .or_insert(name.text());
        if first != name.text() {
            return Err(same_name(first, name));
        }
    }
    for unit in &scenario.units {
        let name = unit.name.text();
        if let Some(other) = scenario
            .units
            .iter()
            .find(|other| other.side.text() == name && other.name.text() != name)
        {
            let error = Diagnostic::new(format!(
                "`{name}` is the name of a unit, and of a side that has other units"
            ))
            .at(&other.side);
            return Err(error.hint("give the side a name of its own, in each of its units"));
        }
    }
    Ok(())
}
