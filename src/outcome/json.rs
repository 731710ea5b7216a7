//! Results as JSON: the same inputs give the same bytes.

use std::fmt::Write;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::Metric;
use crate::stats::Distribution;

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
    /// What the designer wants to know.
    #[serde(skip)]
    pub question: Option<String>,
    #[serde(skip)]
    pub line_up: Vec<GivenUnit>,
}

#[derive(Clone, Debug)]
pub struct GivenUnit {
    pub name: String,
    pub side: String,
    pub figures: usize,
    /// Those that the scenario gives it.
    pub stats: Vec<GivenStat>,
}

#[derive(Clone, Debug)]
pub struct GivenStat {
    pub name: String,
    /// As people read it.
    pub value: String,
    pub is_label: bool,
}

/// The fields that every document starts with.
#[derive(Serialize)]
pub struct Header {
    format: u64,
    version: &'static str,
}

impl Default for Header {
    fn default() -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION"),
        }
    }
}

/// The [`Header`], and then the fields of a body.
#[derive(Serialize)]
pub struct Document<T> {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    body: T,
}

impl<T> Document<T> {
    pub fn of(body: T) -> Self {
        Self {
            header: Header::default(),
            body,
        }
    }
}

pub fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("every map that we serialise has text for keys")
}

/// A mean that there is not, and the ends of its interval, are `null`.
impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct MetricJson<'a> {
            mean: f64,
            #[serde(skip_serializing_if = "Option::is_none")]
            sd: Option<f64>,
            low: f64,
            high: f64,
            #[serde(skip_serializing_if = "Option::is_none")]
            distribution: Option<&'a Distribution>,
        }
        let has_values = self.ratio.is_none();
        let (low, high) = self.interval();
        let json = MetricJson {
            mean: self.mean(),
            sd: has_values.then(|| self.sd()),
            low,
            high,
            distribution: has_values.then_some(&self.distribution),
        };
        json.serialize(serializer)
    }
}

/// JSON that reads well in a diff: one field a line, and one line for a short list such as `[value, probability]`.
pub fn pretty(value: &Value) -> String {
    let mut text = String::new();
    write_value(&mut text, value, 0);
    crate::source::printable_json(&text) + "\n"
}

fn write_value(text: &mut String, value: &Value, depth: usize) {
    let is_nested = |item: &Value| item.is_array() || item.is_object();
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            text.push('{');
            let items = fields.iter().map(|(key, item)| (Some(key.as_str()), item));
            write_items(text, items, depth);
            text.push('}');
        }
        Value::Array(items) if items.iter().any(is_nested) => {
            text.push('[');
            write_items(text, items.iter().map(|item| (None, item)), depth);
            text.push(']');
        }
        _ => text.push_str(&value.to_string()),
    }
}

/// A line for each item, with its key if it has one, and then the start of the line that closes them.
fn write_items<'a>(
    text: &mut String,
    items: impl Iterator<Item = (Option<&'a str>, &'a Value)>,
    depth: usize,
) {
    let indent = "  ".repeat(depth);
    for (at, (key, item)) in items.enumerate() {
        let comma = if at == 0 { "" } else { "," };
        _ = write!(text, "{comma}\n{indent}  ");
        if let Some(key) = key {
            _ = write!(text, "{}: ", Value::from(key));
        }
        write_value(text, item, depth + 1);
    }
    _ = write!(text, "\n{indent}");
}
