//! What the rules expect of a table.

use super::{CellKind, Choice};
use crate::dice::Bounds;

#[derive(Clone, Debug)]
pub struct Shape {
    pub name: String,
    pub axes: Vec<AxisShape>,
    /// One kind for the whole table, or one for each label of its last axis.
    pub kinds: Vec<CellKind>,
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
