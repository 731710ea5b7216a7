//! Rolling dice one at a time, as a person would.

use super::{Bounds, Dice, Die, Term};

/// No die explodes more often than this in a row, so that its total has bounds. The likeliest die to do so has a
/// chance below 10^-43.
pub(super) const LONGEST_RUN: i64 = 1_000_000;

/// A source of fair dice.
pub trait Roller {
    /// From 1 to `faces`.
    fn die(&mut self, faces: i64) -> i64;

    /// Hears what each die came to, after its rerolls and explosions.
    fn landed(&mut self, _value: i64) {}
}

impl Dice {
    pub fn roll(&self, roller: &mut impl Roller) -> i64 {
        self.0.term.roll(roller)
    }
}

impl Term {
    fn roll(&self, roller: &mut impl Roller) -> i64 {
        match self {
            Self::Number(value) => *value,
            Self::Abs(inner) => inner.roll(roller).abs(),
            Self::Chain(first, rest) => {
                rest.iter()
                    .fold(first.roll(roller), |left, (operator, right)| {
                        // Parsing ruled out overflow and a divisor of zero.
                        operator.apply(left, right.roll(roller)).unwrap_or_default()
                    })
            }
            Self::Roll(roll, test) => {
                let score = |value: i64| test.map_or(value, |test| i64::from(test.passes(value)));
                let values = (0..roll.count).map(|_| {
                    let value = roll.die.roll(roller);
                    roller.landed(value);
                    value
                });
                if roll.kept.len() == roll.count {
                    return values.map(score).sum();
                }
                let mut values: Vec<i64> = values.collect();
                values.sort_unstable();
                values[roll.kept.clone()].iter().copied().map(score).sum()
            }
        }
    }
}

impl Die {
    fn roll(&self, roller: &mut impl Roller) -> i64 {
        match self {
            Self::Plain(faces) => roller.die(*faces),
            Self::Faces(faces) => faces[roller.die(faces.len() as i64) as usize - 1],
            Self::RerollOnce(die, test) => match die.roll(roller) {
                first if test.passes(first) => die.roll(roller),
                first => first,
            },
            Self::RerollWhile(die, tests) => loop {
                let value = die.roll(roller);
                if !tests.iter().any(|test| test.passes(value)) {
                    return value;
                }
            },
            Self::Explode(die, top) => {
                let mut run = 0;
                loop {
                    let value = die.roll(roller);
                    if value != *top || run == LONGEST_RUN {
                        return run * top + value;
                    }
                    run += 1;
                }
            }
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        match self {
            Self::Plain(faces) => Bounds::new(1, *faces),
            Self::Faces(faces) => Bounds::of(faces.iter().copied()).unwrap_or(Bounds::ANY),
            Self::RerollOnce(die, _) | Self::RerollWhile(die, _) => die.bounds(),
            Self::Explode(die, top) => {
                let (Bounds { low, high }, run) = (die.bounds(), top * LONGEST_RUN);
                Bounds::new(
                    low.saturating_add(run.min(0)),
                    high.saturating_add(run.max(0)),
                )
            }
        }
    }

    pub(super) fn explodes(&self) -> bool {
        match self {
            Self::Plain(_) | Self::Faces(_) => false,
            Self::RerollOnce(die, _) | Self::RerollWhile(die, _) => die.explodes(),
            Self::Explode(..) => true,
        }
    }

    pub(super) fn rerolls(&self) -> bool {
        match self {
            Self::Plain(_) | Self::Faces(_) => false,
            Self::RerollOnce(..) | Self::RerollWhile(..) => true,
            Self::Explode(die, _) => die.rerolls(),
        }
    }
}
