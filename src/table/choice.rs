//! A named set of labels, in order.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::source::{Diagnostic, names};

#[derive(Clone, Debug)]
pub struct Choice(Arc<Labels>);

#[derive(Debug)]
struct Labels {
    name: String,
    labels: Vec<String>,
    retired: Vec<String>,
    origin: String,
    by_key: FxHashMap<String, usize>,
}

impl Choice {
    /// `origin` completes "... allow these values", as in `the rows of weapons.csv`.
    pub fn new(name: &str, labels: Vec<String>, origin: String) -> Self {
        Self::with_retired(name, labels, Vec::new(), origin)
    }

    /// The choice as a replacement table defines it.
    pub fn redefined(&self, labels: Vec<String>, origin: String) -> Self {
        let kept = Self::new(self.name(), labels.clone(), String::new());
        let retired = self.labels().iter().filter(|label| kept.find(label).is_none()).cloned().collect();
        Self::with_retired(self.name(), labels, retired, origin)
    }

    /// The choice that these labels of a sheet make. Known labels keep their order, and new ones follow.
    /// Odds such as `3:2` rise, wherever they were added.
    pub(super) fn as_found<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Self {
        let spelt = |text: &str| {
            if text.contains([' ', '-']) && text.contains(char::is_alphabetic) {
                names::key(text)
            } else {
                text.to_owned()
            }
        };
        let found: IndexMap<String, &str> = texts.map(|text| (names::key(text), text)).collect();
        let kept = self.labels().iter().filter(|label| found.contains_key(&names::key(label))).cloned();
        let mut labels: Vec<String> =
            kept.chain(found.values().filter(|text| self.find(text).is_none()).map(|text| spelt(text))).collect();
        if labels.iter().all(|label| ratio(label).is_some()) {
            let worth = |label: &str| ratio(label).map_or(0.0, |(attack, defense)| attack as f64 / defense as f64);
            labels.sort_by(|a, b| worth(a).total_cmp(&worth(b)));
        }
        Self::new(self.name(), labels, String::new())
    }

    fn with_retired(name: &str, labels: Vec<String>, retired: Vec<String>, origin: String) -> Self {
        let by_key = labels.iter().chain(&retired).enumerate().map(|(at, label)| (names::key(label), at)).collect();
        Self(Arc::new(Labels { name: name.to_owned(), labels, retired, origin, by_key }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn labels(&self) -> &[String] {
        &self.0.labels
    }

    pub fn origin(&self) -> &str {
        &self.0.origin
    }

    pub fn find(&self, label: &str) -> Option<usize> {
        self.find_even_retired(label).filter(|at| *at < self.labels().len())
    }

    /// Rules may name a label that a replacement table has left out. Those are numbered after the others.
    pub fn find_even_retired(&self, label: &str) -> Option<usize> {
        self.0.by_key.get(&names::key(label)).copied()
    }

    /// How many labels there are, with the retired ones.
    pub fn size(&self) -> usize {
        self.0.labels.len() + self.0.retired.len()
    }

    pub fn label(&self, at: usize) -> &str {
        self.0.labels.get(at).or_else(|| self.0.retired.get(at - self.0.labels.len())).map_or("?", String::as_str)
    }

    /// The error for a label that is not one of these. `owner` is the stat or the axis that was given it.
    pub fn refuse(&self, owner: &str, label: &str) -> Diagnostic {
        Diagnostic::new(format!("`{owner}` has no value `{label}`")).suggest(label, self.labels()).note(format!(
            "{} allow: {}",
            self.origin(),
            names::list(self.labels())
        ))
    }
}

/// The two numbers of odds such as `3:2` or `4:1+`.
pub fn ratio(label: &str) -> Option<(i64, i64)> {
    let (attack, defense) = label.trim_end_matches(['+', '-']).split_once(':')?;
    let number = |text: &str| text.trim().parse::<i32>().ok().filter(|number| *number > 0).map(i64::from);
    Some((number(attack)?, number(defense)?))
}
