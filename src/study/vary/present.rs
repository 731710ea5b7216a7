//! The value that a varied input has in the scenario as it stands.

use serde_json::Value;

use super::Input;
use crate::outcome::Inputs;
use crate::scenario::{Assignment, Scenario};
use crate::source::{Span, names};
use crate::study::edits::text_of;

impl Input {
    /// `None` unless it has just one, as cells that differ have not.
    pub fn present_value(&self, scenario: &Scenario, inputs: &Inputs) -> Option<String> {
        let assignment = &self.assignment;
        if assignment.is_relative() {
            return Some(0.to_string());
        }
        match (&assignment.path[..], &assignment.pattern) {
            ([section, table], Some(pattern)) if names::key(section.text()) == "tables" => {
                of_cells(scenario, table, pattern)
            }
            _ => of_path(assignment, inputs),
        }
    }

    /// The place of a value among its own.
    pub fn place_of(&self, value: &str) -> Option<usize> {
        names::position(&self.values, value).or_else(|| names::position(&self.written, value))
    }
}

fn of_cells(scenario: &Scenario, table: &Span, pattern: &[Span]) -> Option<String> {
    let rules = scenario.rules().ok()?;
    let table = &rules.tables[rules.table(table).ok()?];
    let cells = table.matching(pattern).ok()?;
    let text = table.text(*cells.first()?);
    let are_alike = cells.iter().all(|cell| table.text(*cell) == text);
    are_alike.then_some(text)
}

fn of_path(assignment: &Assignment, inputs: &Inputs) -> Option<String> {
    let path = assignment.input_path().iter();
    let mut keys: Vec<String> = path.map(|name| name.text().to_owned()).collect();
    let labels = assignment.labels_of_input();
    if !labels.is_empty() {
        let labels: Vec<&str> = labels.iter().map(Span::text).collect();
        *keys.last_mut()? += &format!("[{}]", labels.join(","));
    }
    let mut value = &inputs.scenario;
    for key in &keys {
        let fields = value.as_object()?;
        value = fields.values().nth(names::position(fields.keys(), key)?)?;
    }
    matches!(value, Value::Bool(_) | Value::Number(_) | Value::String(_)).then(|| text_of(value))
}
