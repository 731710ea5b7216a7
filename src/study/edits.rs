//! What differs between the inputs of two fights.

use std::fmt;

use indexmap::IndexMap;
use serde_json::Value;

use crate::outcome::Inputs;
use crate::source::names;

/// The name of an edit to the rules.
pub const RULES_FILE: &str = "the rules file";

#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Edit {
    /// As `--set` names it. A cell has no `tables.` before it.
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
    #[serde(skip)]
    pub is_cell: bool,
}

impl Edit {
    /// Such as `patrol's weapon: rifle → machine gun`.
    pub fn in_words(&self) -> String {
        let name = match self.name.split_once('.') {
            _ if self.is_cell => return self.to_string(),
            Some(("settings", setting)) => names::spaced(setting),
            Some(("units" | "sides", rest)) => match rest.rsplit_once('.') {
                Some((owner, name)) => names::owned_by(owner, name),
                None => names::spaced(rest),
            },
            _ => names::spaced(&self.name),
        };
        let worded = Self {
            name,
            before: self.before.as_deref().map(names::spaced),
            after: self.after.as_deref().map(names::spaced),
            is_cell: false,
        };
        worded.to_string()
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => write!(out, "{}: {before} → {after}", self.name),
            (None, Some(after)) => write!(out, "{}: {after} (new)", self.name),
            (Some(before), None) => write!(out, "{}: {before} (gone)", self.name),
            (None, None) => write!(out, "{} was edited", self.name),
        }
    }
}

/// The cells first, then the rest of the scenario, then the rules.
pub fn edits(before: &Inputs, after: &Inputs) -> Vec<Edit> {
    let mut edits = differences(&before.cells, &after.cells);
    for edit in &mut edits {
        edit.is_cell = true;
    }
    let old = scenario_values(before, after);
    let new = scenario_values(after, before);
    edits.extend(differences(&old, &new));
    if before.rules_digest != after.rules_digest {
        edits.push(Edit {
            name: RULES_FILE.to_owned(),
            before: None,
            after: None,
            is_cell: false,
        });
    }
    edits
}

/// Each value of a scenario by its path, but for its tables, whose cells are compared by themselves.
fn scenario_values(own: &Inputs, other: &Inputs) -> IndexMap<String, String> {
    let mut values = IndexMap::new();
    for (key, value) in own.scenario.as_object().into_iter().flatten() {
        if key != "tables" {
            flatten(key, value, &other.scenario[key], &mut values);
        }
    }
    values
}

/// A unit that only one side has is a single line, and the order of the units is a line of its own.
fn flatten(path: &str, value: &Value, other: &Value, values: &mut IndexMap<String, String>) {
    match value {
        Value::Null => {}
        Value::Object(fields) if other.is_null() && fields.contains_key("count") => {
            values.insert(format!("{path}.count"), fields["count"].to_string());
        }
        Value::Object(fields) => {
            if path == "units" {
                let shared: Vec<&str> = fields
                    .keys()
                    .filter(|unit| !other[unit].is_null())
                    .map(String::as_str)
                    .collect();
                values.insert("the acting order".to_owned(), shared.join(", "));
            }
            for (key, field) in fields {
                flatten(&format!("{path}.{key}"), field, &other[key], values);
            }
        }
        Value::Array(items) => {
            for (at, item) in items.iter().enumerate() {
                flatten(&format!("{path} {}", at + 1), item, &other[at], values);
            }
        }
        _ => _ = values.insert(path.to_owned(), text_of(value)),
    }
}

/// A value of a resolved scenario, as `--set` would give it.
pub(super) fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn differences(before: &IndexMap<String, String>, after: &IndexMap<String, String>) -> Vec<Edit> {
    let names = before
        .keys()
        .chain(after.keys().filter(|name| !before.contains_key(*name)));
    let edits = names.map(|name| Edit {
        name: name.clone(),
        before: before.get(name).cloned(),
        after: after.get(name).cloned(),
        is_cell: false,
    });
    edits.filter(|edit| edit.before != edit.after).collect()
}
