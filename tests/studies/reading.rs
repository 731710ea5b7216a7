//! Typing a command, and reading what it prints and writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::harness::Desk;

/// The words of a command, none of which holds a space.
pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is not a number"))
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value
        .as_array()
        .unwrap_or_else(|| panic!("{value} is not a list"))
}

/// The entry for a cell, whose labels are given with commas between them.
#[track_caller]
pub fn cell<'a>(report: &'a Value, labels: &str) -> &'a Value {
    let found = list(&report["cells"])
        .iter()
        .find(|entry| labels_of(entry) == labels);
    found.unwrap_or_else(|| panic!("no cell {labels}"))
}

pub fn labels_of(entry: &Value) -> String {
    list(&entry["cell"])
        .iter()
        .map(|label| label.as_str().unwrap())
        .collect::<Vec<_>>()
        .join(",")
}

/// Asserts that a text holds each of these, in this order, wherever its lines break.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    let whole = words(text).join(" ");
    let mut rest = whole.as_str();
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in its place in:\n{text}"))
            .1;
    }
}

/// Asserts that an entry's 95% interval is not empty, and holds the right value when made 2.5 times as wide.
#[track_caller]
pub fn assert_estimates(entry: &Value, right: f64) {
    let low = number(&entry["low"]);
    let high = number(&entry["high"]);
    assert!(
        low < high && (low.midpoint(high) - right).abs() < 1.25 * (high - low),
        "{right} is not near {entry}"
    );
}

/// The rows of a CSV file, each by the names of its columns.
pub fn rows(desk: &Desk, name: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(desk.read(name).as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

/// Every file under a folder, by its path within it.
pub fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            found.extend(
                files(&entry.path())
                    .into_iter()
                    .map(|(within, bytes)| (name.join(within), bytes)),
            );
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}
