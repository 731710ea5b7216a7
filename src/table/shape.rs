//! What the rules expect of a table.

use super::list::is_nothing;
use super::{CellKind, CellValue, Choice, ListValue};
use crate::dice::Bounds;
use crate::source::Result;

#[derive(Clone, Debug)]
pub struct Shape {
    pub name: String,
    pub axes: Vec<AxisShape>,
    /// One kind for the whole table, or one for each label of its last axis.
    pub kinds: Vec<CellKind>,
    /// For each kind, what the rules say that a blank cell holds.
    pub defaults: Vec<Option<CellValue>>,
}

#[derive(Clone, Debug)]
pub struct AxisShape {
    pub name: String,
    pub keys: Keys,
}

#[derive(Clone, Debug)]
pub enum Keys {
    /// Every label of the choice, and no other.
    Labels(Choice),
    /// The table defines the labels. Those that the choice has already keep their order.
    Defining(Choice),
    /// Bands of numbers, which have to cover these bounds if there are any.
    Bands(Option<Bounds>),
}

impl Shape {
    /// What a blank cell of this kind holds, if it may be blank.
    pub(super) fn blank(&self, kind: usize) -> Option<CellValue> {
        let is_list = matches!(self.kinds[kind], CellKind::List(_));
        let empty = || is_list.then(|| CellValue::List(ListValue::default()));
        self.defaults[kind].clone().or_else(empty)
    }

    /// A dash that is no value of its kind stands for the default too.
    pub(super) fn read(&self, kind: usize, text: &str) -> Result<CellValue> {
        let default = || self.defaults[kind].clone().filter(|_| is_nothing(text));
        self.kinds[kind]
            .parse(text)
            .or_else(|error| default().ok_or(error))
    }
}

impl AxisShape {
    /// The last axis of a table whose columns have names and kinds of their own.
    pub const FIELDS: &str = "column";
}

impl Keys {
    pub fn choice(&self) -> Option<&Choice> {
        match self {
            Self::Labels(choice) | Self::Defining(choice) => Some(choice),
            Self::Bands(_) => None,
        }
    }
}
