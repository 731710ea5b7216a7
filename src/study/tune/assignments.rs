//! Writing assignments such as `units.patrol.count=4` into the copy of a scenario's file.

use serde_json::Value;

use crate::fight::Fight;
use crate::scenario::{Assignment, Scenario, ScenarioDocument, typed_value};
use crate::source::{Result, Span, names};
use crate::study::edits::text_of;

/// `scenario` has had them made, and `fight` is its fight.
pub fn write(
    document: &mut ScenarioDocument,
    assignments: &[Assignment],
    scenario: &Scenario,
    fight: &Fight,
) -> Result<()> {
    let resolved = fight.inputs(scenario)?.scenario;
    for assignment in assignments.iter().filter(|it| !is_written_elsewhere(it)) {
        match fight.labelled_starts(assignment) {
            Some(starts) => write_labels(document, assignment, starts),
            None => write_value(document, assignment, &resolved),
        }
    }
    Ok(())
}

/// In the copies of the rules, the tables and the roster, or with the encounters.
fn is_written_elsewhere(assignment: &Assignment) -> bool {
    match names::key(assignment.path[0].text()).as_str() {
        "tables" | "rules" | "encounter" => true,
        "roster" => assignment.path.len() < 3,
        _ => false,
    }
}

/// A `+=` is written as the sum, which `resolved` has.
fn write_value(document: &mut ScenarioDocument, assignment: &Assignment, resolved: &Value) {
    let path: Vec<&str> = assignment.path.iter().map(Span::text).collect();
    let text = match look_up(resolved, assignment) {
        Some(sum) if assignment.is_relative() => text_of(sum),
        _ => assignment.value.text().to_owned(),
    };
    document.set(&path, typed_value(&text));
}

/// The same for a stat or a setting with labels. `starts` are those that the assignment names.
fn write_labels(
    document: &mut ScenarioDocument,
    assignment: &Assignment,
    starts: Vec<(Vec<&str>, Value)>,
) {
    let path: Vec<&str> = assignment.input_path().iter().map(Span::text).collect();
    if assignment.is_relative() {
        for (labels, sum) in starts {
            document.set_labelled(&path, &labels, typed_value(&text_of(&sum)));
        }
    } else {
        let labels = assignment.labels_of_input();
        let labels: Vec<&str> = labels.iter().map(Span::text).collect();
        document.set_labelled(&path, &labels, typed_value(assignment.value.text()));
    }
}

/// The value at an assignment's path in a resolved scenario.
pub fn look_up<'a>(resolved: &'a Value, assignment: &Assignment) -> Option<&'a Value> {
    assignment.path.iter().try_fold(resolved, |within, key| {
        let fields = within.as_object()?;
        fields
            .values()
            .nth(names::position(fields.keys(), key.text())?)
    })
}

/// The assignments to encounters.
/// They belong in the nearest file that has encounters, since its list replaces those of any that it extends.
#[derive(Clone, Copy)]
pub struct EncounterEdits<'a> {
    pub scenario: &'a Scenario,
    pub assignments: &'a [Assignment],
}

impl EncounterEdits<'_> {
    pub fn write(self, document: &mut ScenarioDocument) -> Result<()> {
        for assignment in self.assignments {
            if names::key(assignment.path[0].text()) == "encounter" {
                let place = self.scenario.encounter(&assignment.path[1])?;
                let lines = self.scenario.encounters[place].assignments.iter();
                let lines = lines.map(|line| (line.path_text(), typed_value(line.value.text())));
                document.set_in_list("encounter", place, "set", Some(lines.collect()));
            }
        }
        Ok(())
    }
}
