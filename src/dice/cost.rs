//! How many single dice a roll throws, which is how long it takes to roll by hand.

use super::odds;
use super::term::{Die, Term};

impl Term {
    pub fn mean_throws(&self) -> f64 {
        match self {
            Self::Number(_) => 0.0,
            Self::Roll(roll, _) => roll.count as f64 * roll.die.mean_throws(),
            Self::Abs(inner) => inner.mean_throws(),
            Self::Chain(first, rest) => {
                let others: f64 = rest.iter().map(|(_, term)| term.mean_throws()).sum();
                first.mean_throws() + others
            }
        }
    }
}

impl Die {
    /// By Wald's identity, it is the mean number of times that the inner die is rolled, times the throws of each.
    fn mean_throws(&self) -> f64 {
        match self {
            Self::Plain(_) | Self::Faces(_) => 1.0,
            Self::RerollOnce(inner, test) => {
                // A die that is too large to list is taken to be rolled again every time.
                let again = odds::chance_of(inner, |value| test.passes(value)).unwrap_or(1.0);
                inner.mean_throws() * (1.0 + again)
            }
            Self::RerollWhile(inner, _) | Self::Explode(inner, _) => {
                // Parsing refuses a die whose chance to stop is unknown or tiny.
                let stops = odds::chance_to_stop(self).unwrap_or(1.0);
                inner.mean_throws() / stops
            }
        }
    }
}
