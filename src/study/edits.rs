//! What differs between the inputs of two fights.

use std::fmt;

use indexmap::IndexMap;
use serde_json::Value;

use crate::outcome::Inputs;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Edit {
    /// As `--set` names it. A cell has no `tables.` before it.
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
    #[serde(skip)]
    pub is_cell: bool,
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
    let [old, new] = [(before, after), (after, before)].map(|(own, other)| {
        let mut values = IndexMap::new();
        for (key, value) in own
            .scenario
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| *key != "tables")
        {
            flatten(key, value, &other.scenario[key], &mut values);
        }
        values
    });
    let mut edits = [
        differences(&before.cells, &after.cells, true),
        differences(&old, &new, false),
    ]
    .concat();
    if before.rules_digest != after.rules_digest {
        edits.push(Edit {
            name: "the rules file".to_owned(),
            before: None,
            after: None,
            is_cell: false,
        });
    }
    edits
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
            fields.iter().for_each(|(key, field)| {
                flatten(&format!("{path}.{key}"), field, &other[key], values)
            });
        }
        Value::Array(items) => (1..)
            .zip(items)
            .for_each(|(at, item)| flatten(&format!("{path} {at}"), item, &other[at - 1], values)),
        _ => _ = values.insert(path.to_owned(), text_of(value)),
    }
}

/// A value of a resolved scenario, as `--set` would give it.
pub(super) fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn differences(
    before: &IndexMap<String, String>,
    after: &IndexMap<String, String>,
    is_cell: bool,
) -> Vec<Edit> {
    let names = before
        .keys()
        .chain(after.keys().filter(|name| !before.contains_key(*name)));
    let edits = names.map(|name| Edit {
        name: name.clone(),
        before: before.get(name).cloned(),
        after: after.get(name).cloned(),
        is_cell,
    });
    edits.filter(|edit| edit.before != edit.after).collect()
}
