//! An alias table for each dice expression whose results can be listed, so that rolling it takes one random word.

use super::random_words::RandomWords;
use crate::dice::Dice;
use crate::fight::Interned;
use crate::stats::alias::{self, Column};

/// About two milliseconds for all tables together.
const WORK: u64 = 2_000_000;
const MOST_RESULTS: usize = 4_096;
/// Each of the dice has so many columns at a place that follows from its number, and native code need not look for a table
/// that fits there. Larger tables come after them all.
pub const OWN_COLUMNS: usize = 32;

/// The outcome which says that the dice have to be rolled one by one. It is all that dice with too many results have.
/// Dice that explode without bound give it for one of the 2^64 words, so that even their rarest results can come up.
pub const ONE_BY_ONE: i32 = i32::MIN;
/// Less than the share of a single word.
const MOST_UNLISTED: f64 = 1e-20;

#[derive(Clone)]
pub struct DiceTables {
    /// For each of the interned dice.
    pub heads: Vec<TableHead>,
    /// An outcome is the bits of an `i32`.
    pub columns: Vec<Column>,
    dice: Vec<Dice>,
}

/// Where a table starts among the columns, and the shift that turns a word into one of its own.
#[derive(Clone, Copy)]
pub struct TableHead {
    pub first: u32,
    pub shift: u32,
    /// It never gives [`ONE_BY_ONE`].
    pub is_whole: bool,
}

impl TableHead {
    /// Whether the table is in the dice's [`OWN_COLUMNS`].
    pub fn is_at_home(self) -> bool {
        self.shift == u64::BITS - OWN_COLUMNS.ilog2()
    }
}

impl DiceTables {
    pub fn new(interned: &Interned) -> Self {
        let mut columns = vec![Column::default(); OWN_COLUMNS * interned.dice().len()];
        let mut heads = Vec::new();
        let mut work = WORK;
        for dice in interned.dice() {
            let outcomes = outcomes_of(dice, &mut work);
            let outcomes = outcomes.unwrap_or_else(|| vec![(ONE_BY_ONE as u32, 1.0)]);
            let mut table = Vec::new();
            let shift = alias::add_wide_table(&mut table, &outcomes, OWN_COLUMNS);
            let mut first = OWN_COLUMNS * heads.len();
            if table.len() == OWN_COLUMNS {
                columns[first..][..OWN_COLUMNS].copy_from_slice(&table);
            } else {
                first = columns.len();
                columns.extend(table);
            }
            heads.push(TableHead {
                first: first as u32,
                shift,
                is_whole: outcomes.iter().all(|(it, _)| *it != ONE_BY_ONE as u32),
            });
        }
        Self {
            heads,
            columns,
            dice: interned.dice().cloned().collect(),
        }
    }

    #[inline]
    pub fn roll(&self, dice: i64, random: &mut RandomWords) -> i64 {
        let head = self.heads[(dice as usize).min(self.heads.len() - 1)];
        let word = random.word();
        let column = &self.columns[head.first as usize + (word >> head.shift) as usize];
        match column.outcome(word) as i32 {
            ONE_BY_ONE => self.roll_one_by_one(dice, random),
            result => result.into(),
        }
    }

    pub fn roll_one_by_one(&self, dice: i64, random: &mut RandomWords) -> i64 {
        self.dice[(dice as usize).min(self.dice.len() - 1)].roll(random)
    }
}

/// `None` unless the results can be found, and they are few and fit an `i32`.
fn outcomes_of(dice: &Dice, work: &mut u64) -> Option<Vec<(u32, f64)>> {
    let odds = dice.odds(work)?;
    let points = odds.distribution.points();
    if odds.cut > MOST_UNLISTED || points.len() > MOST_RESULTS {
        return None;
    }
    let outcome = |&(value, chance): &(i64, f64)| {
        let value = i32::try_from(value).ok().filter(|it| *it != ONE_BY_ONE)?;
        Some((value as u32, chance))
    };
    let unlisted = (odds.cut > 0.0).then_some(Some((ONE_BY_ONE as u32, odds.cut)));
    points.iter().map(outcome).chain(unlisted).collect()
}
