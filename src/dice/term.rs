//! The syntax tree of a dice expression.

use super::bounds::Bounds;
use super::operator::Operator;
use super::selection::Selection;

/// No die explodes more often than this in a row, so that its total has bounds. The likeliest die to do so has a
/// chance below 10^-43.
const LONGEST_RUN: i64 = 1_000_000;

#[derive(Clone, Debug)]
pub enum Term {
    Number(i64),
    /// The total of the kept dice, or how many of them pass a test.
    Roll(Roll, Option<FaceTest>),
    /// Operators applied one after another, from the left.
    Chain(Box<Term>, Vec<(Operator, Term)>),
    Abs(Box<Term>),
}

/// Some dice, and which of them count: `4d6dl1`, `{d4,d10}kh1`.
#[derive(Clone, Debug)]
pub struct Roll {
    pub dice: RolledDice,
    pub selections: Vec<Selection>,
}

#[derive(Clone, Debug)]
pub enum RolledDice {
    Like(LikeRoll),
    /// The total of each stands for one die.
    Unlike(Vec<Term>),
}

#[derive(Clone, Debug)]
pub struct LikeRoll {
    pub count: Box<Term>,
    pub die: Die,
    /// When a die brings another, which is kept or counted by itself.
    pub adds: Option<Explosion>,
}

#[derive(Clone, Debug)]
pub enum Die {
    /// Numbered from 1.
    Plain(i64),
    Faces(Vec<i64>),
    RerollOnce(Box<Die>, FaceTest),
    RerollWhile(Box<Die>, Vec<FaceTest>),
    /// What is rolled again adds to the same die.
    Explode(Box<Die>, Explosion),
    /// A value outside the bounds counts as the nearer of them.
    Clamp(Box<Die>, Bounds),
}

/// When a die is rolled again, with both results standing.
#[derive(Clone, Copy, Debug)]
pub struct Explosion {
    pub on: FaceTest,
    pub repeat: Repeat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeat {
    Once,
    Endlessly,
}

/// A comparison of one die with a number, such as `>=5`.
#[derive(Clone, Copy, Debug)]
pub struct FaceTest {
    pub operator: Operator,
    pub number: i64,
}

impl FaceTest {
    pub fn equal_to(number: i64) -> Self {
        Self {
            operator: Operator::Equal,
            number,
        }
    }

    pub fn passes(self, value: i64) -> bool {
        self.operator.apply(value, self.number) == Some(1)
    }

    pub fn any_passes(tests: &[Self], value: i64) -> bool {
        tests.iter().any(|test| test.passes(value))
    }

    /// What a kept die adds to its roll: its value, or with a test 1 if it passes.
    pub fn score(test: Option<Self>, value: i64) -> i64 {
        test.map_or(value, |test| i64::from(test.passes(value)))
    }

    /// Bounds on those of the faces that pass. `None` when none does.
    pub fn passing(self, faces: Bounds) -> Option<Bounds> {
        let near = [-1, 0, 1].map(|step| self.number.saturating_add(step));
        let ends = near.into_iter().chain([faces.low, faces.high]);
        Bounds::of(ends.filter(|face| faces.contains(*face) && self.passes(*face)))
    }
}

impl Explosion {
    /// How many more times one die can be rolled.
    pub fn most_added(self) -> i64 {
        match self.repeat {
            Repeat::Once => 1,
            Repeat::Endlessly => LONGEST_RUN,
        }
    }

    /// Bounds on the total of a die with these faces, and whether it can overflow.
    pub fn total(self, faces: Bounds) -> (Bounds, bool) {
        let passing = self.on.passing(faces).unwrap_or(Bounds::only(0));
        let times = Bounds::new(0, self.most_added());
        let (run, run_overflows) = passing.after(Operator::Multiply, times);
        let (total, total_overflows) = faces.after(Operator::Add, run);
        (total, run_overflows || total_overflows)
    }
}

impl Term {
    /// Whether the result is true or false.
    pub fn is_comparison(&self) -> bool {
        let Self::Chain(_, rest) = self else {
            return false;
        };
        rest.iter().any(|(operator, _)| operator.compares())
    }
}

impl Die {
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Plain(faces) => Bounds::new(1, *faces),
            Self::Faces(faces) => Bounds::of(faces.iter().copied()).unwrap_or(Bounds::ANY),
            Self::RerollOnce(die, _) | Self::RerollWhile(die, _) => die.bounds(),
            Self::Explode(die, explosion) => explosion.total(die.bounds()).0,
            Self::Clamp(die, allowed) => die.bounds().clamped(*allowed),
        }
    }

    pub fn explodes(&self) -> bool {
        matches!(self, Self::Explode(..)) || self.inner().is_some_and(Self::explodes)
    }

    pub fn rerolls(&self) -> bool {
        matches!(self, Self::RerollOnce(..) | Self::RerollWhile(..))
            || self.inner().is_some_and(Self::rerolls)
    }

    /// The die without its last modifier.
    fn inner(&self) -> Option<&Self> {
        match self {
            Self::Plain(_) | Self::Faces(_) => None,
            Self::RerollOnce(die, _)
            | Self::RerollWhile(die, _)
            | Self::Explode(die, _)
            | Self::Clamp(die, _) => Some(die),
        }
    }
}
