//! Which metric of a fight a result belongs to.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::rules::Count;

/// A metric that a fight has. Two keys are the same if they have the same name.
#[derive(Clone, Debug)]
pub struct MetricKey {
    name: String,
    kind: MetricKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MetricKind {
    /// Whether a side won.
    Wins,
    Draw,
    Undecided,
    Rounds,
    /// How many encounters were won.
    Encounters,
    /// What a report says of one encounter.
    OfEncounter,
    /// The figures that are out, or a tally, of a side or a unit.
    Count {
        owner: String,
    },
    /// One that a run only has if it is asked for, such as `rounds<=3`.
    Asked,
    /// The result of an expression that is no fight.
    Value,
}

impl MetricKey {
    pub(super) fn new(name: impl Into<String>, kind: MetricKind) -> Self {
        Self {
            name: name.into(),
            kind,
        }
    }

    pub fn wins(side: &str) -> Self {
        Self::new(format!("{side}.wins"), MetricKind::Wins)
    }

    pub fn draw() -> Self {
        Self::new("draw", MetricKind::Draw)
    }

    pub fn undecided() -> Self {
        Self::new("undecided", MetricKind::Undecided)
    }

    pub fn rounds() -> Self {
        Self::new("rounds", MetricKind::Rounds)
    }

    pub fn encounters() -> Self {
        Self::new("encounters", MetricKind::Encounters)
    }

    pub fn of_encounter(encounter: usize, column: usize) -> Self {
        Self::new(
            format!("encounter {encounter}, column {column}"),
            MetricKind::OfEncounter,
        )
    }

    pub fn asked(text: &str) -> Self {
        Self::new(text, MetricKind::Asked)
    }

    pub fn value() -> Self {
        Self::new("value", MetricKind::Value)
    }

    /// How many figures of a side or a unit are out.
    pub fn out(owner: &str) -> Self {
        Self::tally(owner, "out")
    }

    /// A part of a ratio, for a side or a unit.
    pub fn of_count(owner: &str, count: &Count) -> Self {
        match count {
            Count::Rounds => Self::rounds(),
            Count::Own(name) => Self::tally(owner, name),
        }
    }

    pub fn tally(owner: &str, tally: &str) -> Self {
        let kind = MetricKind::Count {
            owner: owner.to_owned(),
        };
        Self::new(format!("{owner}.{tally}"), kind)
    }

    /// The key of a name that a baseline holds. The fight may no longer have that metric.
    pub fn from_stored(name: &str) -> Self {
        match name.split_once('.') {
            Some((side, "wins")) => Self::wins(side),
            Some((owner, tally)) => Self::tally(owner, tally),
            None => [
                Self::draw(),
                Self::undecided(),
                Self::rounds(),
                Self::encounters(),
            ]
            .into_iter()
            .find(|key| key.name == name)
            .unwrap_or_else(|| Self::new(name, MetricKind::Value)),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.name
    }

    pub fn kind(&self) -> &MetricKind {
        &self.kind
    }

    pub fn is_win(&self) -> bool {
        self.kind == MetricKind::Wins
    }

    pub fn is_of_encounter(&self) -> bool {
        self.kind == MetricKind::OfEncounter
    }

    pub fn is_asked(&self) -> bool {
        self.kind == MetricKind::Asked
    }
}

impl PartialEq for MetricKey {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for MetricKey {}

impl Hash for MetricKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl AsRef<str> for MetricKey {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for MetricKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.name)
    }
}

impl serde::Serialize for MetricKey {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name)
    }
}
