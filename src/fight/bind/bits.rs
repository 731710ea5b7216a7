//! Where a figure or a side is in a set: each has one bit, in a row of words.

use std::ops::Range;

use crate::fight::build::{Builder, Value};

/// The members of one word. The sign bit is left out, so that every word is a natural number.
pub const WORD: usize = 63;

/// The bits of one word for these members.
pub fn mask(members: impl IntoIterator<Item = usize>, word: usize) -> i64 {
    members
        .into_iter()
        .filter(|member| member / WORD == word)
        .fold(0, |mask, member| mask | 1 << (member % WORD))
}

/// Those of some members in a row that have their bits in one word.
pub fn within_word(run: &Range<usize>, word: usize) -> Range<usize> {
    run.start.max(word * WORD)..run.end.min((word + 1) * WORD)
}

pub struct Bit {
    /// The place of its word.
    pub word: Value,
    /// The word with only this bit set. It is 0 for nobody.
    pub mask: Value,
}

impl Bit {
    pub fn of(builder: &mut Builder, member: &Value) -> Self {
        let mask = |member: i64| usize::try_from(member).map_or(0, |member| 1 << (member % WORD));
        Self {
            word: builder.map(member, |member| member.max(0) / WORD as i64),
            mask: builder.map(member, mask),
        }
    }
}
