//! The form of a scenario, which is made from its rules.

use serde::Serialize;
use toml_edit::{Item, Value};

use crate::fight::{Fight, Style};
use crate::rules::{Owner, Program, Type, Variable, VariableId};
use crate::scenario::{Expectation, Scenario, ScenarioDocument, UnitSpec};
use crate::source::{Result, limits, names};
use crate::workbench::drafts::Drafts;
use crate::workbench::edit::Place;

/// A stat with more labels than this is one field, which holds a list.
const MOST_LABEL_FIELDS: usize = 12;

#[derive(Serialize)]
pub struct ScenarioForm {
    name: String,
    options: Vec<FormField>,
    settings: Vec<FormField>,
    units: Vec<UnitForm>,
    roster: Vec<String>,
    expectations: Vec<WantedRange>,
    metrics: Vec<String>,
    tables: Vec<String>,
}

#[derive(Serialize)]
struct UnitForm {
    name: String,
    fields: Vec<FormField>,
}

#[derive(Serialize)]
struct FormField {
    place: Place,
    label: String,
    /// What the scenario's own file says.
    given: Option<String>,
    /// What it is otherwise: by default, by the roster, or by the scenario that this one extends.
    usual: Option<String>,
    choices: Option<Vec<String>>,
    about: String,
}

#[derive(Serialize)]
struct WantedRange {
    metric: String,
    min: String,
    max: String,
}

struct FormMaker<'a> {
    scenario: &'a Scenario,
    program: &'a Program,
    document: ScenarioDocument,
    /// `None` while the scenario has a mistake, which the form may be needed to mend.
    fight: Option<Fight>,
}

pub fn form(drafts: &Drafts, scenario: &str) -> Result<ScenarioForm> {
    let mut scenario = drafts.scenario(scenario)?;
    scenario.ask_for_expected();
    let program = scenario.rules()?.program;
    let maker = FormMaker {
        scenario: &scenario,
        program: &program,
        document: ScenarioDocument::read(&scenario.files, &scenario.location)?,
        fight: Fight::bind(&scenario, Style::FAST).ok(),
    };
    let with_rows = scenario.with_rows();
    let units = with_rows.as_ref().map_or(&scenario.units, |it| &it.units);
    // With no units of its own, a scenario takes every row of its roster, and one section would put an end to that.
    let units = units.iter().take(scenario.units.len());
    let setting = |name, label| Place::Setting { name, label };
    Ok(ScenarioForm {
        name: scenario.name.clone(),
        options: maker.options(),
        settings: maker.inputs(Owner::Fight, Some(0), &setting),
        units: units.map(|unit| maker.unit(unit)).collect(),
        roster: scenario.roster_rows().unwrap_or_default(),
        expectations: scenario
            .expectations
            .iter()
            .map(|it| maker.range(it))
            .collect(),
        metrics: maker.metrics(),
        tables: program
            .tables
            .iter()
            .map(|table| table.name.clone())
            .collect(),
    })
}

impl FormMaker<'_> {
    fn options(&self) -> Vec<FormField> {
        let rounds = self.scenario.max_rounds.to_string();
        let trials = names::grouped(self.scenario.trials);
        vec![
            self.field(
                Place::MaxRounds,
                "most rounds",
                Some(rounds),
                "A fight that lasts longer is undecided",
            ),
            self.field(
                Place::Trials,
                "trials",
                Some(trials),
                "How many fights to play",
            ),
        ]
    }

    fn unit(&self, unit: &UnitSpec) -> UnitForm {
        let name = unit.name.text();
        let place = |key: String, label| Place::Unit {
            unit: name.to_owned(),
            name: key,
            label,
        };
        let key = |key: &str, usual: String, about| {
            self.field(place(key.to_owned(), None), key, Some(usual), about)
        };
        let cost = unit
            .cost
            .as_ref()
            .map(|cost| (cost.points as f32).to_string());
        let mut fields = vec![
            key(
                "side",
                unit.side.text().to_owned(),
                "Units of one side win or lose together",
            ),
            key(
                "count",
                unit.count.to_string(),
                "How many like figures. 0 leaves the unit out",
            ),
            key("cost", cost.unwrap_or_default(), "The points of one figure"),
        ];
        let holder = self.fight.as_ref().and_then(|fight| {
            let mut playing = fight.forces.units.iter();
            playing.position(|playing| playing.name == name)
        });
        fields.extend(self.inputs(Owner::Figure, holder, &place));
        UnitForm {
            name: name.to_owned(),
            fields,
        }
    }

    /// `holder` is the unit's number in the fight, and 0 for the settings.
    fn inputs(
        &self,
        owner: Owner,
        holder: Option<usize>,
        place: &dyn Fn(String, Option<String>) -> Place,
    ) -> Vec<FormField> {
        let playing = self.fight.as_ref().zip(holder);
        let mut fields = Vec::new();
        for (id, variable) in self.program.variables.iter_enumerated() {
            if !variable.is_input || variable.owner != owner {
                continue;
            }
            let family = &variable.family;
            let whole = place(family.name.clone(), None);
            if self.is_one_field_a_label(variable, &whole) {
                let label = family.labels_at(variable.place).concat();
                let usual = playing.map(|(fight, holder)| fight.start_text(id, holder));
                fields.push(self.input(place(family.name.clone(), Some(label)), id, usual));
            } else if variable.place == 0 {
                let usual = playing.map(|(fight, holder)| fight.given_stat(id, holder).value);
                fields.push(self.input(whole, id, usual));
            }
        }
        fields
    }

    fn is_one_field_a_label(&self, variable: &Variable, whole: &Place) -> bool {
        let family = &variable.family;
        let is_short = family.axes.len() == 1 && family.size() <= MOST_LABEL_FIELDS;
        is_short
            && self
                .document
                .get(&whole.keys())
                .is_none_or(Item::is_table_like)
    }

    fn input(&self, place: Place, id: VariableId, usual: Option<String>) -> FormField {
        let variable = &self.program.variables[id];
        let family = &variable.family;
        let is_list = family.has_labels() && place.label().is_none();
        let label = match place.label() {
            Some(_) => format!(
                "{}: {}",
                family.name,
                family.written_at(variable.place).concat()
            ),
            None => family.name.clone(),
        };
        let about = match variable.ty {
            _ if is_list => "A list, such as: 2x spear, sling".to_owned(),
            Type::Number => format!("A whole number: {:#}", variable.bounds),
            ty => self.program.describe(ty).replace('`', ""),
        };
        let mut field = self.field(place, &label.replace('_', " "), usual, &about);
        if field.usual.is_none() && variable.start.is_some() {
            field.usual = Some("default".to_owned());
        }
        match variable.ty {
            _ if is_list => {}
            Type::Choice(choice) => field.offer(self.program.choices[choice].written()),
            Type::Flag => field.offer(&["true".to_owned(), "false".to_owned()]),
            _ => {}
        }
        field
    }

    /// `in_force` is the value that the fight has, whoever gave it.
    fn field(&self, place: Place, label: &str, in_force: Option<String>, about: &str) -> FormField {
        let given = self.document.get(&place.keys()).map(text_of);
        FormField {
            label: label.to_owned(),
            usual: in_force.filter(|_| given.is_none()),
            given,
            choices: None,
            about: format!("{label}. {about}"),
            place,
        }
    }

    fn range(&self, expectation: &Expectation) -> WantedRange {
        let is_chance = self.fight.as_ref().is_some_and(|fight| {
            fight
                .is_event(&expectation.metric)
                .is_ok_and(|is_event| is_event)
        });
        let text = |bound: Option<f64>| match bound {
            Some(chance) if is_chance => format!("{}%", (chance * 100.0) as f32),
            Some(bound) => bound.to_string(),
            None => String::new(),
        };
        WantedRange {
            metric: expectation.metric.as_typed().to_owned(),
            min: text(expectation.min),
            max: text(expectation.max),
        }
    }

    /// The wins come first.
    fn metrics(&self) -> Vec<String> {
        let mut keys: Vec<_> = self.fight.iter().flat_map(Fight::metric_keys).collect();
        keys.sort_by_key(|key| !key.is_win());
        let listed = keys.into_iter().take(limits::INPUTS.most as usize);
        listed.map(ToString::to_string).collect()
    }
}

impl FormField {
    /// What is given is spelt as among these. If it is none of them it is added, so that the mistake can be seen.
    fn offer(&mut self, labels: &[String]) {
        let mut choices = labels.to_vec();
        if let Some(given) = &mut self.given {
            match names::position(labels, given) {
                Some(known) => given.clone_from(&labels[known]),
                None => choices.push(given.clone()),
            }
        }
        self.choices = Some(choices);
    }
}

fn text_of(item: &Item) -> String {
    match item.clone().into_value() {
        Ok(Value::String(text)) => text.into_value(),
        Ok(value) => value.decorated("", "").to_string(),
        Err(_) => String::new(),
    }
}
