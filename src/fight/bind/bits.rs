//! Where a figure or a side is in a set: each has one bit, in a row of words.

use std::ops::Range;

use crate::dice::Operator;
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

/// The word `at` of a set that is known for each value of `key`, from a list with a row for each and a column for each word.
pub fn listed_word(
    builder: &mut Builder,
    key: &Value,
    at: &Value,
    members: Range<usize>,
    is_in: impl Fn(i64, usize) -> bool,
) -> Value {
    let first_word = at.bounds().low;
    let columns = at.bounds().size() as i64;
    let row = builder.math_with(Operator::Multiply, key, columns);
    let column = builder.math_with(Operator::Subtract, at, first_word);
    let place = builder.math(Operator::Add, &row, &column);
    builder.map(&place, |place| {
        let key = place / columns;
        let word = (first_word + place % columns) as usize;
        let within = within_word(&members, word);
        mask(within.filter(|member| is_in(key, *member)), word)
    })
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
