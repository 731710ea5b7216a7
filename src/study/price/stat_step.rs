//! One step up in one of a unit's stats.

use super::arena::{Arena, Force};
use crate::fight::{Fight, Style};
use crate::rules::{Owner, Type, VariableId};
use crate::scenario::{Assignment, AssignmentKind, Scenario, UnitSpec};
use crate::source::{Result, Source, Span};

pub struct StatStep {
    /// With its labels, as in `armour[head]`.
    pub stat: String,
    pub from: String,
    pub to: String,
    name: String,
    labels: Vec<String>,
}

impl StatStep {
    /// One for each stat that is read in any of these fights, and that can go up.
    pub fn all(arena: &Arena, own: Force, opponents: &[Force]) -> Result<Vec<Self>> {
        let bind = |other: &Force| Fight::bind(&arena.scenario_of([own, *other]), Style::FAST);
        let fights: Vec<Fight> = opponents.iter().map(bind).collect::<Result<_>>()?;
        let variables = fights[0].rules.program.variables.iter_enumerated();
        let stats = variables.filter(|(_, it)| it.is_input && it.owner == Owner::Figure);
        let read = stats.filter(|(stat, _)| fights.iter().any(|fight| fight.reads(*stat, 0)));
        Ok(read
            .filter_map(|(stat, _)| Self::of(&fights[0], stat))
            .collect())
    }

    /// For the unit that acts first. Of a stat with labels, only those that it has any of are stepped.
    fn of(fight: &Fight, variable: VariableId) -> Option<Self> {
        let program = &fight.rules.program;
        let stat = &program.variables[variable];
        let start = fight.starts[variable][0];
        if stat.family.has_labels() && matches!(stat.ty, Type::Number | Type::Flag) && start == 0 {
            return None;
        }
        let text = |value| fight.interned.text(value, stat.ty, program, &fight.forces);
        let to = match stat.ty {
            Type::Number if stat.bounds.contains(start.checked_add(1)?) => text(start + 1),
            Type::Flag if start == 0 => text(1),
            Type::Dice => fight.interned.dice_at(start).plus(1).ok()?.to_string(),
            Type::Choice(choice) => program.choices[choice]
                .written()
                .get(start as usize + 1)?
                .clone(),
            _ => return None,
        };
        let labels = stat.family.labels_at(stat.place).into_iter();
        Some(Self {
            stat: stat.name.clone(),
            from: text(start),
            to,
            name: stat.family.name.clone(),
            labels: labels.map(str::to_owned).collect(),
        })
    }

    /// A unit of the scenario, with this step made.
    pub fn made(&self, scenario: &Scenario, unit: &UnitSpec) -> Result<UnitSpec> {
        let span = |text: &str| Source::line("one step up", text);
        let labels: Vec<Span> = self.labels.iter().map(|label| span(label)).collect();
        let mut alone = scenario.clone();
        alone.units = vec![unit.clone()];
        alone.assign(&Assignment {
            path: vec![span("units"), unit.name.clone(), span(&self.name)],
            pattern: Some(labels).filter(|labels| !labels.is_empty()),
            value: span(&self.to),
            kind: AssignmentKind::Set,
            span: span(&self.stat),
        })?;
        Ok(alone.units.remove(0))
    }
}
