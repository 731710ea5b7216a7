//! An alias table for each dice expression whose results can be listed, so that rolling it takes one random word.

use super::alias::{self, Column};
use super::random_words::RandomWords;
use crate::dice::Dice;
use crate::fight::Interned;

/// About two milliseconds for all tables together.
const WORK: u64 = 2_000_000;
const MOST_RESULTS: usize = 4_096;

pub struct DiceTables {
    /// For each of the interned dice.
    pub heads: Vec<TableHead>,
    /// An outcome is the bits of an `i32`.
    pub columns: Vec<Column>,
    dice: Vec<Dice>,
}

/// Where a table starts among the columns, and the shift that turns a word into one of its own.
#[derive(Clone, Copy, Default)]
pub struct TableHead {
    pub first: u32,
    pub shift: u32,
}

impl TableHead {
    /// Dice with no table, such as those that explode without bound, are rolled one by one.
    pub fn has_table(self) -> bool {
        self.shift != 0
    }
}

impl DiceTables {
    pub fn new(interned: &Interned) -> Self {
        let mut columns = Vec::new();
        let mut heads = Vec::new();
        let mut work = WORK;
        for dice in interned.dice() {
            heads.push(match every_result(dice, &mut work) {
                Some(results) => TableHead {
                    first: columns.len() as u32,
                    shift: alias::add_table(&mut columns, &results),
                },
                None => TableHead::default(),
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
        let dice = (dice as usize).min(self.heads.len() - 1);
        let head = self.heads[dice];
        if !head.has_table() {
            return self.dice[dice].roll(random);
        }
        let word = random.word();
        let column = &self.columns[head.first as usize + (word >> head.shift) as usize];
        i64::from(column.outcome(word) as i32)
    }
}

/// `None` unless all of them can be found, and they are few and fit an `i32`.
fn every_result(dice: &Dice, work: &mut u64) -> Option<Vec<(u32, f64)>> {
    let odds = dice.odds(work)?;
    let points = odds.distribution.points();
    if odds.cut != 0.0 || points.len() > MOST_RESULTS {
        return None;
    }
    let outcome = |&(value, chance): &(i64, f64)| Some((i32::try_from(value).ok()? as u32, chance));
    points.iter().map(outcome).collect()
}
