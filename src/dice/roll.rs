//! Rolling dice one at a time, as a person would.

use super::term::{Die, FaceTest, LONGEST_RUN, Roll, Term};

/// A source of fair dice.
pub trait Roller {
    /// From 1 to `faces`.
    fn die(&mut self, faces: i64) -> i64;

    /// Hears what each die came to, after its rerolls and explosions.
    fn landed(&mut self, _value: i64) {}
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
        let values = (0..self.count).map(|_| {
            let value = self.die.roll(roller);
            roller.landed(value);
            value
        });
        if self.keeps_all() {
            return values.map(score).sum();
        }
        let mut values: Vec<i64> = values.collect();
        values.sort_unstable();
        values[self.kept.clone()].iter().copied().map(score).sum()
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
}
