//! Results as JSON: the same inputs give the same bytes.

use std::fmt::Write;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Method, Metric, Outcome};

/// The version of every JSON document that we write.
pub const FORMAT: u64 = 1;

/// All that went into a fight, with every default filled in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inputs {
    pub scenario: Value,
    /// Of the rules and tables together.
    pub digest: String,
    pub rules_digest: String,
    /// The text of each cell, by its name as `--set` has it.
    pub cells: IndexMap<String, String>,
    /// For each unit, the stats that the scenario gives it.
    #[serde(skip)]
    pub line_up: Vec<Vec<GivenStat>>,
}

#[derive(Clone, Debug)]
pub struct GivenStat {
    pub name: String,
    /// As people read it.
    pub value: String,
    pub is_label: bool,
}

/// The fields of each part, after those that every document has.
pub fn document(parts: impl IntoIterator<Item = Value>) -> Value {
    let head = json!({ "format": FORMAT, "version": env!("CARGO_PKG_VERSION") });
    let objects = [head].into_iter().chain(parts).filter_map(|part| {
        if let Value::Object(fields) = part {
            Some(fields)
        } else {
            None
        }
    });
    Value::Object(objects.flatten().collect())
}

impl Outcome {
    pub(crate) fn to_json(&self, inputs: &Inputs) -> Value {
        let rest = json!({ "metrics": self.metrics_json(), "scenario": inputs.scenario, "digest": inputs.digest });
        document([json!({ "name": self.name }), self.method.to_json(), rest])
    }

    pub(crate) fn metrics_json(&self) -> Map<String, Value> {
        self.metrics
            .iter()
            .map(|(name, metric)| (name.clone(), metric.to_json()))
            .collect()
    }
}

impl Method {
    pub fn to_json(self) -> Value {
        match self {
            Self::Exact { cut } => json!({ "method": self.name(), "cut": cut }),
            Self::Sample { trials, seed } => {
                json!({ "method": self.name(), "trials": trials, "seed": seed })
            }
        }
    }
}

impl Metric {
    pub(crate) fn to_json(&self) -> Value {
        let (low, high) = self.interval();
        json!({ "mean": self.mean(), "sd": self.sd(), "low": low, "high": high, "distribution": self.distribution })
    }
}

/// JSON that reads well in a diff: one field a line, and one line for a short list such as `[value, probability]`.
pub fn pretty(value: &Value) -> String {
    let mut text = String::new();
    write_value(&mut text, value, 0);
    text + "\n"
}

fn write_value(text: &mut String, value: &Value, depth: usize) {
    let (items, [open, close]): (Vec<_>, _) = match value {
        Value::Object(fields) if !fields.is_empty() => (
            fields.iter().map(|(key, item)| (Some(key), item)).collect(),
            ['{', '}'],
        ),
        Value::Array(items) if items.iter().any(|item| item.is_array() || item.is_object()) => {
            (items.iter().map(|item| (None, item)).collect(), ['[', ']'])
        }
        _ => return text.push_str(&value.to_string()),
    };
    for (at, (key, item)) in items.into_iter().enumerate() {
        _ = write!(
            text,
            "{}\n{:indent$}",
            if at == 0 { open } else { ',' },
            "",
            indent = 2 * depth + 2
        );
        if let Some(key) = key {
            _ = write!(text, "{}: ", json!(key));
        }
        write_value(text, item, depth + 1);
    }
    _ = write!(text, "\n{:indent$}{close}", "", indent = 2 * depth);
}
