//! The scenario with every default filled in, as a report and a baseline carry it.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::Fight;
use crate::outcome::{GivenStat, GivenUnit, Inputs, Unit};
use crate::rules::{Owner, Type, Variable, VariableId};
use crate::scenario::{Assignment, Scenario, Threshold};
use crate::source::{Result, Span, names};

impl Fight {
    pub fn inputs(&self, scenario: &Scenario) -> Result<Inputs> {
        let tables = self.rules.tables.iter();
        let cells = tables.flat_map(|table| {
            (0..table.cells.len()).map(|cell| (table.cell_name(cell), table.text(cell)))
        });
        let cells: indexmap::IndexMap<String, String> = cells.collect();
        // Line ends depend on how the file was checked out, and mean nothing.
        let sources = self.rules.program.sources.iter();
        let rules_digest = digest(sources.flat_map(|file| file.source.text.lines()));
        let digest = digest(
            cells
                .iter()
                .flat_map(|(name, text)| [name.as_str(), text])
                .chain([rules_digest.as_str()]),
        );
        Ok(Inputs {
            scenario: self.resolved(scenario),
            digest,
            rules_digest,
            cells,
            question: scenario.question.clone(),
            line_up: self.line_up(&*scenario.with_rows()?),
        })
    }

    fn line_up(&self, scenario: &Scenario) -> Vec<GivenUnit> {
        let program = &self.rules.program;
        let given_unit = |(holder, unit): (usize, &Unit)| {
            let given = scenario
                .units
                .iter()
                .filter(|given| given.name.text() == unit.name);
            let stats: IndexSet<VariableId> = given
                .flat_map(|given| &given.stats)
                .filter_map(|input| program.variable(Owner::Figure, input.name.text()))
                .collect();
            let stats = stats.into_iter();
            GivenUnit {
                name: unit.name.clone(),
                side: self.forces.sides[unit.side].clone(),
                figures: unit.figures.len(),
                stats: stats.map(|stat| self.given_stat(stat, holder)).collect(),
            }
        };
        self.forces
            .units
            .iter()
            .enumerate()
            .map(given_unit)
            .collect()
    }

    /// What a stat or a setting starts at, with a label as the designer wrote it.
    pub fn start_text(&self, variable: VariableId, holder: usize) -> String {
        let program = &self.rules.program;
        let start = self.starts[variable][holder];
        self.interned
            .text(start, program.variables[variable].ty, program, &self.forces)
    }

    /// One with labels lists those that are not 0 or false, as in `(head: 2, body: 3)`.
    pub fn given_stat(&self, first: VariableId, holder: usize) -> GivenStat {
        let program = &self.rules.program;
        let Variable { family, ty, .. } = &program.variables[first];
        let start = |place: usize| self.starts[first + place][holder];
        let text = |place: usize| self.start_text(first + place, holder);
        let item = |place| {
            let labels = family.written_at(place).join(" ");
            match (ty, start(place)) {
                (Type::Number | Type::Flag, 0) => None,
                (Type::Flag, _) => Some(labels),
                _ => Some(format!("{labels}: {}", text(place))),
            }
        };
        let value = match names::list((0..family.size()).filter_map(item)) {
            _ if !family.has_labels() => text(0),
            items if items.is_empty() => "none".to_owned(),
            items => format!("({items})"),
        };
        GivenStat {
            name: family.name.clone(),
            value,
            is_label: matches!(ty, Type::Choice(_)) && !family.has_labels(),
        }
    }

    /// What a stat starts at for a unit, or a setting for holder 0.
    pub fn start(&self, variable: VariableId, holder: usize) -> Value {
        match (
            self.starts[variable][holder],
            self.rules.program.variables[variable].ty,
        ) {
            (number, Type::Number) => json!(number),
            (flag, Type::Flag) => json!(flag != 0),
            (label, Type::Choice(choice)) => {
                json!(self.rules.program.choices[choice].label(label as usize))
            }
            (value, ty) => json!(
                self.interned
                    .text(value, ty, &self.rules.program, &self.forces)
            ),
        }
    }

    /// What each value starts at that a path names, with its labels. `None` unless it is a path to a stat or a setting with labels.
    pub fn labelled_starts(&self, assignment: &Assignment) -> Option<Vec<(Vec<&str>, Value)>> {
        let program = &self.rules.program;
        let section = names::key(assignment.path[0].text());
        let (first, holder) = match (section.as_str(), &assignment.input_path()[1..]) {
            ("settings", [name]) => (program.variable(Owner::Fight, name.text())?, 0),
            ("units", [unit, name]) => {
                let units = self.forces.units.iter().map(|unit| &unit.name);
                let holder = names::position(units, unit.text())?;
                (program.variable(Owner::Figure, name.text())?, holder)
            }
            _ => return None,
        };
        let family = &program.variables[first].family;
        let places = family.places(&assignment.labels_of_input()).ok()?;
        let start = |place| (family.labels_at(place), self.start(first + place, holder));
        (family.has_labels()).then(|| places.into_iter().map(start).collect())
    }

    fn resolved(&self, scenario: &Scenario) -> Value {
        let values = |owner: Owner, holder: usize| {
            let inputs = self
                .rules
                .program
                .variables
                .iter_enumerated()
                .filter(move |(_, it)| it.is_input && it.owner == owner);
            inputs.map(move |(at, variable)| (variable.name.clone(), self.start(at, holder)))
        };
        let units = self.forces.units.iter().enumerate().map(|(at, unit)| {
            let fixed = [
                ("side", json!(self.forces.sides[unit.side])),
                ("count", json!(unit.figures.len())),
            ];
            let fields = fixed
                .map(|(key, value)| (key.to_owned(), value))
                .into_iter()
                .chain(values(Owner::Figure, at));
            (unit.name.clone(), Value::Object(fields.collect()))
        });
        let sides = scenario.sides.iter().map(|side| {
            let breaks_at = side.breaks_at.map(|threshold| match threshold {
                Threshold::Figures(count) => json!(count),
                Threshold::Percent(percent) => json!(format!("{}%", percent as f32)),
            });
            (
                side.name.text().to_owned(),
                json!({ "breaks_at": breaks_at, "wins_at_limit": side.wins_at_limit }),
            )
        });
        let changes = scenario
            .changes
            .iter()
            .map(|change| json!({ "round": change.round, "set": set_of(&change.assignments) }));
        let files = scenario
            .replacements
            .iter()
            .map(|new| (new.table.clone(), json!(new.sheet.short())));
        let edited = self.rules.edited.iter().flat_map(|(_, table, cells)| {
            let table = &self.rules.tables[*table];
            cells
                .iter()
                .map(|cell| (table.cell_name(*cell), json!(table.text(*cell))))
        });
        let mut resolved = json!({
            "rules": self.rules.name(),
            "max_rounds": scenario.max_rounds,
            "settings": values(Owner::Fight, 0).collect::<Map<_, _>>(),
            "tables": files.chain(edited).collect::<Map<_, _>>(),
            "units": units.collect::<Map<_, _>>(),
            "sides": sides.collect::<Map<_, _>>(),
            "change": changes.collect::<Vec<_>>(),
        });
        for (number, encounter) in (1..).zip(&scenario.encounters) {
            resolved["encounter"][format!("{number}")] = json!({
                "name": encounter.title(),
                "units": encounter.units.iter().map(Span::text).collect::<Vec<_>>(),
                "set": set_of(&encounter.assignments),
            });
        }
        resolved
    }
}

fn set_of(assignments: &[Assignment]) -> Map<String, Value> {
    let line = |each: &Assignment| (each.path_text(), json!(names::plain(each.value.text())));
    assignments.iter().map(line).collect()
}

fn digest<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let hash = lines
        .fold(Sha256::new(), |hash, line| {
            hash.chain_update(line).chain_update("\n")
        })
        .finalize();
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}
