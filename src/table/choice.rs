//! A named set of labels, in order.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Axis;
use crate::source::{Diagnostic, names};

#[derive(Clone, Debug)]
pub struct Choice(Arc<ChoiceData>);

#[derive(Clone, Debug)]
struct ChoiceData {
    name: String,
    /// Those that a scenario may give, as JSON and paths spell them.
    labels: Vec<String>,
    written: Vec<String>,
    /// Labels that the rules name and no table has. They are numbered after the others.
    absent: Vec<String>,
    origin: String,
    /// Whether the labels come in an order that means something.
    is_ordered: bool,
    by_key: FxHashMap<String, usize>,
}

impl Choice {
    /// `origin` completes "... allow these values", as in `the rows of weapons.csv`.
    pub fn new(name: &str, labels: Vec<String>, origin: String) -> Self {
        Self::indexed(ChoiceData {
            name: name.to_owned(),
            written: labels.clone(),
            labels,
            absent: Vec::new(),
            origin,
            is_ordered: true,
            by_key: FxHashMap::default(),
        })
    }

    /// Labels that help to find a table on a sheet, and say nothing of their order.
    pub fn of_hints(name: &str, labels: Vec<String>) -> Self {
        let choice = Self::new(name, labels, "the rules".to_owned());
        Self::indexed(ChoiceData {
            is_ordered: false,
            ..choice.copy()
        })
    }

    /// The labels along an axis of a table.
    pub fn of_axis(name: &str, axis: &Axis, origin: String) -> Self {
        let choice = Self::new(name, axis.labels.clone(), origin);
        Self::indexed(ChoiceData {
            written: axis.written.clone(),
            ..choice.copy()
        })
    }

    /// The choice with those labels of an axis that it lacked.
    pub fn joined_by(&self, axis: &Axis) -> Self {
        let mut joined = self.copy();
        for (label, written) in axis.labels.iter().zip(&axis.written) {
            if self.find(label).is_none() {
                joined.labels.push(label.clone());
                joined.written.push(written.clone());
                joined.origin = "the tables".to_owned();
            }
        }
        Self::indexed(joined)
    }

    /// The choice with those of these labels that it lacked, which lists in cells or the rules have named.
    pub fn with_listed<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut new = IndexMap::new();
        for text in texts.into_iter().filter(|text| self.find(text).is_none()) {
            new.entry(names::key(text)).or_insert(text);
        }
        let mut joined = self.copy();
        for text in new.into_values() {
            joined.labels.push(self.spelling(text));
            joined.written.push(text.to_owned());
        }
        Self::indexed(joined)
    }

    /// The choice as rules see it, which may name these labels although no table has them.
    pub fn with_absent(&self, labels: &[String]) -> Self {
        let mut choice = self.copy();
        let unknown = labels
            .iter()
            .filter(|label| self.find_even_absent(label).is_none());
        let distinct: IndexMap<String, &String> =
            unknown.map(|label| (names::key(label), label)).collect();
        choice.absent.extend(distinct.into_values().cloned());
        Self::indexed(choice)
    }

    /// The choice that these labels of a sheet make. They keep the sheet's order, unless all are known already.
    /// Odds such as `3:2` rise, wherever they were added.
    pub(super) fn as_found<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Self {
        let found: IndexMap<String, &str> = texts.map(|text| (names::key(text), text)).collect();
        let mut labels: Vec<String> = found.values().map(|text| self.spelling(text)).collect();
        if self.0.is_ordered && labels.iter().all(|label| self.find(label).is_some()) {
            labels.sort_by_cached_key(|label| self.find(label));
        }
        if labels.iter().all(|label| ratio(label).is_some()) {
            let worth = |label: &str| {
                ratio(label).map_or(0.0, |(attack, defense)| attack as f64 / defense as f64)
            };
            labels.sort_by(|a, b| worth(a).total_cmp(&worth(b)));
        }
        Self::new(self.name(), labels, String::new())
    }

    /// How JSON and paths spell a label that a sheet has.
    fn spelling(&self, text: &str) -> String {
        let has_several_words = text.contains([' ', '-']) && text.contains(char::is_alphabetic);
        match self.find_even_absent(text) {
            Some(known) => self.label(known).to_owned(),
            None if has_several_words => names::key(text),
            None => text.to_owned(),
        }
    }

    fn copy(&self) -> ChoiceData {
        ChoiceData::clone(&self.0)
    }

    fn indexed(mut labels: ChoiceData) -> Self {
        let all = labels.labels.iter().chain(&labels.absent);
        labels.by_key = all
            .enumerate()
            .map(|(at, label)| (names::key(label), at))
            .collect();
        Self(Arc::new(labels))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn labels(&self) -> &[String] {
        &self.0.labels
    }

    /// The labels as the designer wrote them.
    pub fn written(&self) -> &[String] {
        &self.0.written
    }

    pub fn origin(&self) -> &str {
        &self.0.origin
    }

    pub fn find(&self, label: &str) -> Option<usize> {
        self.find_even_absent(label)
            .filter(|at| !self.is_absent(*at))
    }

    pub fn find_even_absent(&self, label: &str) -> Option<usize> {
        self.0.by_key.get(&names::key(label)).copied()
    }

    /// Whether the rules name this label, and no table has it.
    pub fn is_absent(&self, label: usize) -> bool {
        label >= self.0.labels.len()
    }

    /// How many labels there are, with the absent ones.
    pub fn size(&self) -> usize {
        self.0.labels.len() + self.0.absent.len()
    }

    pub fn label(&self, at: usize) -> &str {
        self.0
            .labels
            .get(at)
            .or_else(|| self.0.absent.get(at - self.0.labels.len()))
            .map_or("?", String::as_str)
    }

    pub fn written_label(&self, at: usize) -> &str {
        self.0
            .written
            .get(at)
            .map_or_else(|| self.label(at), String::as_str)
    }

    /// The error for a label that is not one of these. `owner` is the stat or the axis that was given it.
    pub fn refuse(&self, owner: &str, label: &str) -> Diagnostic {
        Diagnostic::new(format!("`{owner}` has no value `{label}`"))
            .suggest(label, self.written())
            .note(self.offer())
    }

    /// A sentence that lists the labels, and says where they are from.
    pub fn offer(&self) -> String {
        format!("{} allow: {}", self.origin(), names::list(self.written()))
    }
}

/// The two numbers of odds such as `3:2` or `4:1+`.
pub fn ratio(label: &str) -> Option<(i64, i64)> {
    let (attack, defense) = label.trim_end_matches(['+', '-']).split_once(':')?;
    let number = |text: &str| {
        text.trim()
            .parse::<i32>()
            .ok()
            .filter(|number| *number > 0)
            .map(i64::from)
    };
    Some((number(attack)?, number(defense)?))
}
