//! Rolls for the sampler: one word for a die, and one for any dice whose results can be listed.

use super::alias::{self, Column};
use super::draws::Draws;
use crate::dice::{Dice, Roller};
use crate::fight::Interned;

/// About two milliseconds for all tables together.
const WORK: u64 = 2_000_000;
const MOST_RESULTS: usize = 4_096;

pub struct DiceTables {
    /// For each of the interned dice.
    pub heads: Vec<Head>,
    /// An outcome is the bits of an `i32`.
    pub columns: Vec<Column>,
    dice: Vec<Dice>,
}

/// A shift of 0 marks dice that have to be rolled one by one, such as those that explode without bound.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Head {
    pub first: u32,
    pub shift: u32,
}

impl DiceTables {
    pub fn new(interned: &Interned) -> Self {
        let (mut columns, mut work) = (Vec::new(), WORK);
        let mut head = |dice: &Dice| {
            let odds = dice.odds(&mut work).filter(|odds| {
                odds.cut == 0.0 && odds.distribution.points().len() <= MOST_RESULTS
            })?;
            let outcomes = odds
                .distribution
                .points()
                .iter()
                .map(|&(value, p)| Some((i32::try_from(value).ok()? as u32, p)));
            Some(Head {
                first: columns.len() as u32,
                shift: alias::add_table(&mut columns, &outcomes.collect::<Option<Vec<_>>>()?),
            })
        };
        let heads = interned
            .dice()
            .map(|dice| head(dice).unwrap_or_default())
            .collect();
        Self {
            heads,
            columns,
            dice: interned.dice().cloned().collect(),
        }
    }

    #[inline]
    pub fn roll(&self, dice: i64, draws: &mut Draws) -> i64 {
        let dice = (dice as usize).min(self.heads.len() - 1);
        let Head { first, shift } = self.heads[dice];
        if shift == 0 {
            return self.dice[dice].roll(draws);
        }
        let word = draws.word();
        i64::from(self.columns[first as usize + (word >> shift) as usize].outcome(word) as i32)
    }
}

impl Roller for Draws {
    /// No face is favoured by more than one part in 10^13, even on the largest die.
    #[inline]
    fn die(&mut self, faces: i64) -> i64 {
        ((u128::from(self.word()) * u128::from(faces as u64)) >> 64) as i64 + 1
    }
}
