//! A scenario held against its rules: who takes part, and what each input means.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::dice::Dice;
use crate::outcome::{Forces, Unit};
use crate::rules::{NOT_STATS, Owner, Program, Type, Variable};
use crate::scenario::{self, Assignment, GivenValue, Rules, Scenario, same_name};
use crate::source::{Diagnostic, Mistakes, Result, Span, limits, names};

/// A variable, and whose it is: the number of a unit or a side, or 0 for the fight.
pub type Holding = (usize, usize);

pub struct ResolvedScenario {
    pub name: String,
    pub max_rounds: i64,
    pub rules: Rules,
    pub forces: Forces,
    /// Where each unit is named.
    pub unit_spans: Vec<Span>,
    pub given: IndexMap<Holding, Given>,
    /// By the round that they are made in.
    pub changes: BTreeMap<i64, IndexMap<Holding, Given>>,
    /// For each side, how many figures out break it.
    pub breaks_at: Vec<Option<i64>>,
    /// The side that wins an undecided fight.
    pub holder: Option<usize>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone)]
pub struct Given {
    pub span: Span,
    /// `None` keeps the default.
    pub value: Option<Typed>,
    pub adds: i64,
}

#[derive(Clone)]
pub enum Typed {
    Number(i64),
    Dice(Dice),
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
                ..Forces::default()
            },
            unit_spans: Vec::new(),
            given: IndexMap::new(),
            changes: BTreeMap::new(),
            breaks_at: Vec::new(),
            holder: None,
            warnings: rules.warnings.clone(),
            rules,
        }
    }

    fn take_settings(&mut self, scenario: &Scenario) -> Result<()> {
        let settings = scenario
            .settings
            .iter()
            .map(|input| read(&self.rules.program, Owner::Fight, input));
        for (variable, given) in Mistakes::collect(settings)? {
            self.given.insert((variable, 0), given);
        }
        Ok(())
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
            mistakes.keep(resolved.enlist(unit));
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
        resolved.breaks_at = vec![None; resolved.forces.sides.len()];
        for side in &scenario.sides {
            mistakes.keep(resolved.brief(side, scenario));
        }
        for change in &scenario.changes {
            for assignment in &change.assignments {
                mistakes.keep(resolved.change(change, assignment, scenario));
            }
        }
        mistakes.finish()?;
        Ok(resolved)
    }

    /// A unit with a mistaken stat still joins, so that what else is said of it can be checked.
    fn enlist(&mut self, unit: &scenario::UnitSpec) -> Result<()> {
        let stats = Mistakes::collect(
            unit.stats
                .iter()
                .map(|input| read(&self.rules.program, Owner::Figure, input)),
        );
        if unit.count == 0 {
            return stats.map(drop);
        }
        let holder = self.forces.units.len();
        self.add_to_cast(unit)?;
        self.given.extend(
            stats?
                .into_iter()
                .map(|(variable, given)| ((variable, holder), given)),
        );
        Ok(())
    }

    fn add_to_cast(&mut self, unit: &scenario::UnitSpec) -> Result<()> {
        let forces = &mut self.forces;
        let side = forces
            .sides
            .iter()
            .position(|side| side == unit.side.text())
            .unwrap_or(forces.sides.len());
        if side == forces.sides.len() {
            limits::SIDES
                .check(side + 1)
                .map_err(|error| error.at(&unit.side))?;
            forces.sides.push(unit.side.text().to_owned());
        }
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
    fn brief(&mut self, side: &scenario::Side, scenario: &Scenario) -> Result<()> {
        let name = side.name.text();
        let Some(at) = names::position(&self.forces.sides, name) else {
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
        self.breaks_at[at] = threshold
            .filter(|threshold| *threshold <= figures as u64)
            .map(|threshold| threshold as i64);
        if side.wins_at_limit && self.holder.replace(at).is_some() {
            return Err(Diagnostic::new("only one side can have `wins_at_limit`")
                .at(&side.name)
                .hint("remove it from one of them"));
        }
        Ok(())
    }

    fn change(
        &mut self,
        change: &scenario::ScheduledChange,
        assignment: &Assignment,
        scenario: &Scenario,
    ) -> Result<()> {
        let (owner, holder, name) = match (
            names::key(assignment.path[0].text()).as_str(),
            &assignment.path[1..],
            &assignment.pattern,
        ) {
            ("settings", [name], None) => (Owner::Fight, Some(0), name),
            ("units", [unit, name], None) if names::position(NOT_STATS, name.text()).is_none() => {
                let wanted = scenario.units[scenario.unit(unit)?].name.text();
                (
                    Owner::Figure,
                    self.forces
                        .units
                        .iter()
                        .position(|unit| unit.name == wanted),
                    name,
                )
            }
            _ => {
                let error = Diagnostic::new("a `[[change]]` can only set a stat or a setting")
                    .at(&assignment.span);
                return Err(error.hint(
                        "write `units.NAME.STAT` or `settings.NAME`; a unit's side, count and cost cannot change",
                    ));
            }
        };
        let input = GivenValue {
            name: name.clone(),
            value: Some(assignment.value.clone()),
            adds: 0,
        };
        let (variable, given) = read(&self.rules.program, owner, &input)?;
        if change.round > scenario.max_rounds {
            let message = format!(
                "this change cannot affect the fight: `max_rounds` is {}",
                scenario.max_rounds
            );
            self.warnings
                .push(Diagnostic::new(message).at(&change.span));
        } else if let Some(holder) = holder {
            self.changes
                .entry(change.round as i64)
                .or_default()
                .insert((variable, holder), given);
        }
        Ok(())
    }

    /// The unit whose stat this is. A setting has none, and nor has the stat of a unit that gives no stats.
    pub fn unit_of(&self, (variable, holder): Holding) -> Option<usize> {
        let is_stat = self.rules.program.variables[variable].owner == Owner::Figure;
        Some(holder).filter(|unit| is_stat && *unit < self.forces.units.len())
    }

    /// Such as `` `health` of `patrol` ``.
    pub fn title(&self, holding: Holding) -> String {
        let name = &self.rules.program.variables[holding.0].name;
        match self.unit_of(holding) {
            Some(unit) => format!("`{name}` of `{}`", self.forces.units[unit].name),
            None => format!("`{name}`"),
        }
    }

    /// Where a value that is not given is missed: at its unit, or else at its declaration.
    pub fn place(&self, holding: Holding) -> &Span {
        self.unit_of(holding)
            .map_or(&self.rules.program.variables[holding.0].span, |unit| {
                &self.unit_spans[unit]
            })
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

/// The stat or setting that an input names, and its value.
fn read(program: &Program, owner: Owner, input: &GivenValue) -> Result<(usize, Given)> {
    let name = input.name.text();
    let Some(at) = program
        .variable(owner, name)
        .filter(|at| program.variables[*at].is_input)
    else {
        let (kind, also, other, place) = match owner {
            Owner::Fight => (
                "setting",
                &[][..],
                Owner::Figure,
                "it is a stat, which goes under a `[units.NAME]`",
            ),
            _ => (
                "stat",
                &NOT_STATS[..],
                Owner::Fight,
                "it is a setting, which goes under `[settings]`",
            ),
        };
        let known = program
            .inputs(owner)
            .map(|variable| variable.name.as_str())
            .chain(also.iter().copied());
        let error = scenario::unknown_in_section(kind, &input.name, known);
        let is_misplaced =
            names::position(program.inputs(other).map(|variable| &variable.name), name).is_some();
        return Err(match program.variable(owner, name) {
            Some(_) => error.hint(format!(
                "only the rules can set it, unless they declare it as a `{kind}`"
            )),
            None if is_misplaced => error.hint(place),
            None => error,
        });
    };
    let variable = &program.variables[at];
    if input.adds != 0 && !matches!(variable.ty, Type::Number | Type::Dice) {
        let error = Diagnostic::new(format!(
            "cannot add to `{name}`, which is {}",
            program.describe(variable.ty)
        ));
        return Err(error.at(&input.name).hint("give the new value with `=`"));
    }
    let value = input
        .value
        .as_ref()
        .map(|text| typed(program, variable, text))
        .transpose()?;
    Ok((
        at,
        Given {
            span: input.name.clone(),
            value,
            adds: input.adds,
        },
    ))
}

fn typed(program: &Program, variable: &Variable, text: &Span) -> Result<Typed> {
    let what = format!("`{}`", variable.name);
    Ok(Typed::Number(match variable.ty {
        Type::Dice => {
            return crate::table::dice(&names::plain(text.text()))
                .map(Typed::Dice)
                .map_err(|error| error.moved_to(text));
        }
        Type::Flag => i64::from(scenario::flag(text, &what)?),
        Type::Choice(choice) => {
            let choice = &program.choices[choice];
            choice
                .find(text.text())
                .ok_or_else(|| choice.refuse(&variable.name, text.text()).at(text))?
                as i64
        }
        _ => scenario::whole(text, &what, variable.bounds)?,
    }))
}
