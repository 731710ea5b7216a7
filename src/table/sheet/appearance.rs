//! What the author of a sheet sees that its stored text does not tell.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::address::Address;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Appearance {
    /// The text of each cell whose number format shows something other than what it stores.
    pub shown: BTreeMap<Address, String>,
    /// The cells that are struck out whole.
    pub(super) struck: BTreeSet<Address>,
    /// The formulas whose stored 0 may only be waiting for a spreadsheet to work them out.
    pub(super) doubtful_zeros: BTreeSet<Address>,
    pub(super) hidden_rows: Vec<RangeInclusive<u32>>,
    pub(super) hidden_columns: Vec<RangeInclusive<u32>>,
    pub(super) is_hidden: bool,
}

impl Appearance {
    /// Whether the author sees just what is stored.
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}
