//! Rolling dice one at a time, as a person would.

use super::selection::Selection;
use super::term::{Die, Explosion, FaceTest, Roll, RolledDice, Term};

/// A source of fair dice.
pub trait Roller {
    /// From 1 to `faces`.
    fn die(&mut self, faces: i64) -> i64;

    /// Hears what each die came to, after its rerolls and explosions.
    fn landed(&mut self, _value: i64) {}
}

/// Rolls dice that are not among those of the result, such as the `d3` of `(d3)d8`.
struct Unheard<'a>(&'a mut dyn Roller);

impl Roller for Unheard<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.0.die(faces)
    }
}

impl Term {
    pub fn roll(&self, roller: &mut impl Roller) -> i64 {
        match self {
            Self::Number(value) => *value,
            Self::Abs(inner) => inner.roll(roller).abs(),
            Self::Roll(roll, test) => roll.total(*test, roller),
            Self::Chain(first, rest) => {
                let mut result = first.roll(roller);
                for (operator, term) in rest {
                    let right = term.roll(roller);
                    // Parsing ruled out overflow and a divisor of zero.
                    result = operator.apply(result, right).unwrap_or_default();
                }
                result
            }
        }
    }
}

impl Roll {
    fn total(&self, test: Option<FaceTest>, roller: &mut impl Roller) -> i64 {
        let score = |value: i64| FaceTest::score(test, value);
        if self.selections.is_empty() {
            let mut total = 0;
            self.dice.roll(roller, |value| total += score(value));
            return total;
        }
        let mut values = Vec::new();
        self.dice.roll(roller, |value| values.push(value));
        values.sort_unstable();
        let kept = Selection::kept(&self.selections, values.len());
        values[kept].iter().copied().map(score).sum()
    }
}

impl RolledDice {
    /// Hands over what each die comes to.
    fn roll<R: Roller>(&self, roller: &mut R, mut take: impl FnMut(i64)) {
        let mut land = |roller: &mut R, value: i64| {
            roller.landed(value);
            take(value);
        };
        match self {
            Self::Unlike(members) => {
                for member in members {
                    let value = member.roll(&mut Unheard(roller));
                    land(roller, value);
                }
            }
            Self::Like(like) => {
                for _ in 0..like.count.roll(&mut Unheard(roller)) {
                    if let Some(explosion) = like.adds {
                        explosion.roll(&like.die, roller, &mut land);
                    } else {
                        let value = like.die.roll(roller);
                        land(roller, value);
                    }
                }
            }
        }
    }
}

impl Explosion {
    /// Hands over the die's first result, and each that follows from it.
    fn roll<R: Roller>(self, die: &Die, roller: &mut R, take: &mut impl FnMut(&mut R, i64)) {
        for _ in 0..=self.most_added() {
            let value = die.roll(roller);
            take(roller, value);
            if !self.on.passes(value) {
                return;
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
                if !FaceTest::any_passes(tests, value) {
                    return value;
                }
            },
            Self::Explode(die, explosion) => {
                let mut total = 0;
                explosion.roll(die, roller, &mut |_, value| total += value);
                total
            }
            Self::Clamp(die, allowed) => die.roll(roller).clamp(allowed.low, allowed.high),
        }
    }
}
