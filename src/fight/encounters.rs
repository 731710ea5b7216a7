//! Fights in a row: who takes part in each, and who goes through them all.

use index_vec::IndexVec;
use indexmap::IndexMap;

use super::given::{Given, Holding};
use crate::outcome::{Forces, SideId, UnitId};
use crate::rules::{Owner, Program, Type, VariableId};
use crate::scenario::{EncounterSpec, Scenario};
use crate::source::{Diagnostic, Mistakes, Result, Span, names};

/// More than a report shows, since the party may have none of some.
const MOST_RESOURCES: usize = 12;

#[derive(Clone)]
pub struct Encounters {
    pub titles: Vec<String>,
    /// For each, what its `set` changes.
    pub changes: Vec<IndexMap<Holding, Given>>,
    /// For each unit, the one that it takes part in. `None` if it goes through them all.
    pub of_unit: IndexVec<UnitId, Option<usize>>,
    /// The side of those that go through.
    pub party: SideId,
    /// What the party has left is counted after each.
    pub resources: Vec<Resource>,
}

/// A number that the rules use up, such as health.
#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    /// One for each of its labels, if it has labels.
    pub variables: Vec<VariableId>,
}

impl Encounters {
    /// `None` for a single fight.
    pub fn of(scenario: &Scenario, forces: &Forces, program: &Program) -> Result<Option<Self>> {
        let Some(first) = scenario.encounters.first() else {
            return Ok(None);
        };
        let of_spec = encounter_of_each_unit(scenario)?;
        let mut of_unit = IndexVec::new();
        for (unit, encounter) in scenario.units.iter().zip(&of_spec) {
            if forces.units.iter().any(|it| it.name == unit.name.text()) {
                of_unit.push(*encounter);
            }
        }
        let party = party(forces, &of_unit, &first.place)?;
        let specs = &scenario.encounters;
        let party_name = &forces.sides[party];
        Mistakes::collect(
            specs
                .iter()
                .map(|it| refuse_without_foe(scenario, it, party_name)),
        )?;
        Ok(Some(Self {
            titles: specs.iter().map(EncounterSpec::title).collect(),
            changes: vec![IndexMap::new(); specs.len()],
            of_unit,
            party,
            resources: resources(program),
        }))
    }

    pub fn count(&self) -> usize {
        self.titles.len()
    }

    pub fn units_that_go_through(&self) -> impl Iterator<Item = UnitId> {
        let units = self.of_unit.indices();
        units.filter(|unit| self.of_unit[*unit].is_none())
    }

    /// Between two encounters the stage is their count, in which only the units that go through take part.
    pub fn takes_part(&self, unit: UnitId, stage: usize) -> bool {
        self.of_unit[unit].is_none_or(|own| own == stage)
    }
}

fn encounter_of_each_unit(scenario: &Scenario) -> Result<Vec<Option<usize>>> {
    let mut of_unit = vec![None; scenario.units.len()];
    let mut mistakes = Mistakes::default();
    for (at, encounter) in scenario.encounters.iter().enumerate() {
        for name in &encounter.units {
            let Some(unit) = mistakes.keep(scenario.unit(name)) else {
                continue;
            };
            if of_unit[unit].replace(at).is_some() {
                let error =
                    Diagnostic::new(format!("`{}` is in an encounter already", name.text()));
                let hint =
                    "for fresh figures add a second unit; for more of them at once raise `count`";
                let note = "a unit that is in no encounter goes through them all";
                mistakes.add(error.at(name).hint(hint).note(note));
            }
        }
    }
    mistakes.finish()?;
    Ok(of_unit)
}

fn party(
    forces: &Forces,
    of_unit: &IndexVec<UnitId, Option<usize>>,
    place: &Span,
) -> Result<SideId> {
    let through = forces
        .units
        .iter_enumerated()
        .filter(|(at, _)| of_unit[*at].is_none());
    let through: Vec<_> = through.map(|(_, unit)| unit).collect();
    let Some(first) = through.first() else {
        let error = Diagnostic::new("no figure goes through these encounters").at(place);
        return Err(error.hint("leave the units that go through out of every encounter's `units`"));
    };
    if through.iter().all(|unit| unit.side == first.side) {
        return Ok(first.side);
    }
    let units = names::list(
        through
            .iter()
            .map(|unit| format!("`{}` (side `{}`)", unit.name, forces.sides[unit.side])),
    );
    let error = Diagnostic::new("the units that go through the encounters are on different sides");
    Err(error
        .at(place)
        .hint("give them one `side`, and name each foe in the `units` of its encounter")
        .note(format!("these are in no encounter: {units}")))
}

fn refuse_without_foe(scenario: &Scenario, encounter: &EncounterSpec, party: &str) -> Result<()> {
    for name in &encounter.units {
        if scenario.units[scenario.unit(name)?].side.text() != party {
            return Ok(());
        }
    }
    let error = Diagnostic::new(format!(
        "this encounter has no foe: all its units are on the side `{party}`"
    ));
    Err(error
        .at(&encounter.place)
        .hint("add a unit of another side to its `units`"))
}

/// The numbers that put a figure out, and then the stats that the rules change for good.
fn resources(program: &Program) -> Vec<Resource> {
    let decides_out = program.decides_out();
    let mut resources: Vec<Resource> = Vec::new();
    for (first, declared) in program.variables.iter_enumerated() {
        let is_count = declared.owner == Owner::Figure && declared.ty == Type::Number;
        if declared.place > 0 || !is_count || declared.resets {
            continue;
        }
        let variables: Vec<VariableId> = program.family_of(first).collect();
        let is_assigned = variables
            .iter()
            .any(|it| program.variables[*it].is_assigned);
        let puts_out = variables.iter().any(|it| decides_out[*it]);
        if is_assigned && (declared.is_input || puts_out) {
            let name = declared.family.name.clone();
            resources.push(Resource { name, variables });
        }
    }
    resources.sort_by_key(|resource| !resource.variables.iter().any(|it| decides_out[*it]));
    resources.truncate(MOST_RESOURCES);
    resources
}
