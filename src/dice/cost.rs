//! How many single dice a roll throws, which is how long it takes to roll by hand.

use super::odds;
use super::term::{Die, Explosion, FaceTest, LikeRoll, Repeat, RolledDice, Term};
use crate::source::limits;

impl Term {
    pub fn mean_throws(&self) -> f64 {
        match self {
            Self::Number(_) => 0.0,
            Self::Roll(roll, _) => match &roll.dice {
                RolledDice::Like(like) => like.mean_throws(),
                RolledDice::Unlike(members) => members.iter().map(Self::mean_throws).sum(),
            },
            Self::Abs(inner) => inner.mean_throws(),
            Self::Chain(first, rest) => {
                let others: f64 = rest.iter().map(|(_, term)| term.mean_throws()).sum();
                first.mean_throws() + others
            }
        }
    }
}

impl LikeRoll {
    fn mean_throws(&self) -> f64 {
        let count = odds::mean(&self.count).unwrap_or(limits::DICE.most as f64);
        let rolls_of_each = self.adds.map_or(1.0, |adds| adds.mean_rolls(&self.die));
        self.count.mean_throws() + count * rolls_of_each * self.die.mean_throws()
    }
}

impl Explosion {
    fn mean_rolls(self, die: &Die) -> f64 {
        match self.repeat {
            Repeat::Once => rolls_with_one_more(die, self.on),
            Repeat::Endlessly => rolls_until_none_passes(die, &[self.on]),
        }
    }
}

impl Die {
    /// By Wald's identity, it is the mean number of times that the inner die is rolled, times the throws of each.
    fn mean_throws(&self) -> f64 {
        match self {
            Self::Plain(_) | Self::Faces(_) => 1.0,
            Self::Clamp(inner, _) => inner.mean_throws(),
            Self::RerollOnce(inner, test) => {
                inner.mean_throws() * rolls_with_one_more(inner, *test)
            }
            Self::RerollWhile(inner, tests) => {
                inner.mean_throws() * rolls_until_none_passes(inner, tests)
            }
            Self::Explode(inner, explosion) => inner.mean_throws() * explosion.mean_rolls(inner),
        }
    }
}

/// A die that is too large to list is taken to be rolled again every time.
fn rolls_with_one_more(die: &Die, test: FaceTest) -> f64 {
    1.0 + odds::chance_of(die, |value| test.passes(value)).unwrap_or(1.0)
}

/// Parsing refuses a die whose chance to stop is unknown or tiny.
fn rolls_until_none_passes(die: &Die, tests: &[FaceTest]) -> f64 {
    1.0 / odds::chance_to_stop(die, tests).unwrap_or(1.0)
}
