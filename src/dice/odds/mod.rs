//! The exact distribution of a roll.

mod explode;

use rustc_hash::FxHashMap;

use super::combine::Combiner;
use super::faces::DiceOfKind;
use super::keep;
use super::operator::Operator;
use super::selection::Selection;
use super::term::{Die, FaceTest, LikeRoll, RolledDice, Term};
use super::work::WorkLeft;
use crate::source::limits;
use crate::stats::Distribution;

/// Enough to look at any one die while parsing.
const PARSING_WORK: u64 = 200_000_000;

/// What a roll can come to.
#[derive(Clone, Debug)]
pub struct DiceOdds {
    pub distribution: Distribution,
    /// A bound on the probability that was left out. It is zero only when every outcome is listed.
    pub cut: f64,
}

impl DiceOdds {
    /// One die, numbered from 1.
    pub fn of_plain_die(faces: i64) -> Self {
        let chance = 1.0 / faces as f64;
        Self {
            distribution: (1..=faces).map(|face| (face, chance)).collect(),
            cut: 0.0,
        }
    }
}

pub fn of_term(term: &Term, work: &mut u64) -> Option<DiceOdds> {
    let mut solver = Solver::new(*work);
    let distribution = solver.term(term);
    *work = solver.work.0;
    Some(DiceOdds {
        distribution: distribution?,
        cut: solver.cut,
    })
}

pub fn can_be_zero(term: &Term) -> bool {
    let odds = Solver::new(PARSING_WORK).term(term);
    odds.is_none_or(|odds| odds.chance(|value| value == 0) > 0.0)
}

/// `None` for a roll that is too large to list.
pub fn mean(term: &Term) -> Option<f64> {
    Some(Solver::new(PARSING_WORK).term(term)?.mean())
}

/// The chance that the die passes none of the tests that would have it rolled again.
pub fn chance_to_stop(die: &Die, tests: &[FaceTest]) -> Option<f64> {
    chance_of(die, |value| !FaceTest::any_passes(tests, value))
}

/// The chance that one die comes to a value that `holds`. `None` for a die that is too large to list.
pub fn chance_of(die: &Die, holds: impl Fn(i64) -> bool) -> Option<f64> {
    let odds = Solver::new(PARSING_WORK).die(die)?;
    Some(odds.chance(holds))
}

/// Each method gives `None` when the work runs out or there are too many values.
struct Solver {
    work: WorkLeft,
    /// As in [`DiceOdds`].
    cut: f64,
}

/// What is asked of the dice of a roll.
#[derive(Clone, Copy)]
struct Scoring<'a> {
    selections: &'a [Selection],
    test: Option<FaceTest>,
}

/// The chances of a result that can come about in several ways.
#[derive(Default)]
struct Mixture(FxHashMap<i64, f64>);

impl Scoring<'_> {
    fn of(self, value: i64) -> i64 {
        FaceTest::score(self.test, value)
    }
}

impl Mixture {
    fn add(&mut self, work: &mut WorkLeft, odds: &Distribution, share: f64) -> Option<()> {
        work.spend(odds.points().len() * 10 + 50)?;
        for &(value, chance) in odds.points() {
            *self.0.entry(value).or_default() += chance * share;
        }
        limits::VALUES.check(self.0.len()).ok()
    }

    fn finish(self) -> Distribution {
        self.0.into_iter().collect()
    }
}

impl Solver {
    fn new(work: u64) -> Self {
        Self {
            work: WorkLeft(work),
            cut: 0.0,
        }
    }

    fn combine(
        &mut self,
        a: &Distribution,
        operator: Operator,
        b: &Distribution,
    ) -> Option<Distribution> {
        let mut combiner = Combiner {
            work: &mut self.work,
            cut: &mut self.cut,
        };
        combiner.combine(a, operator, b)
    }

    fn term(&mut self, term: &Term) -> Option<Distribution> {
        match term {
            Term::Number(value) => Some(Distribution::certain(*value)),
            Term::Abs(inner) => Some(self.term(inner)?.map(i64::abs)),
            Term::Roll(roll, test) => {
                let scoring = Scoring {
                    selections: &roll.selections,
                    test: *test,
                };
                match &roll.dice {
                    RolledDice::Like(like) => self.like(like, scoring),
                    RolledDice::Unlike(members) => self.unlike(members, scoring),
                }
            }
            Term::Chain(first, rest) => {
                let mut result = self.term(first)?;
                for (operator, right) in rest {
                    let right = self.term(right)?;
                    result = self.combine(&result, *operator, &right)?;
                }
                Some(result)
            }
        }
    }

    fn like(&mut self, like: &LikeRoll, scoring: Scoring) -> Option<Distribution> {
        let counts = self.term(&like.count)?;
        let mut mixture = Mixture::default();
        // The most dice first, since a roll that is too large is then refused at once.
        for &(count, chance) in counts.points().iter().rev() {
            let odds = self.so_many(like, count as usize, scoring)?;
            if counts.is_constant() {
                return Some(odds);
            }
            mixture.add(&mut self.work, &odds, chance)?;
        }
        Some(mixture.finish())
    }

    fn so_many(&mut self, like: &LikeRoll, count: usize, scoring: Scoring) -> Option<Distribution> {
        let cut_before = self.cut;
        let mut dice = DiceOfKind {
            odds: self.die(&like.die)?,
            count,
        };
        let mut scoring = scoring;
        if let Some(explosion) = like.adds {
            if !scoring.selections.is_empty() {
                return self.kept_of_added(&dice, explosion, scoring);
            }
            // With none dropped, a die and those that it adds may be scored together.
            dice.odds = self.explode(&dice.odds, explosion, scoring.test)?;
            scoring.test = None;
        }
        let cut_of_one = self.cut - cut_before;
        self.cut += cut_of_one * count as f64;
        self.total(&[dice], scoring)
    }

    fn unlike(&mut self, members: &[Term], scoring: Scoring) -> Option<Distribution> {
        let mut kinds: Vec<DiceOfKind> = Vec::new();
        for member in members {
            let odds = self.term(member)?;
            self.work.spend(kinds.len() * 5)?;
            match kinds.iter_mut().find(|kind| kind.odds == odds) {
                Some(kind) => kind.count += 1,
                None => kinds.push(DiceOfKind { odds, count: 1 }),
            }
        }
        self.total(&kinds, scoring)
    }

    fn total(&mut self, kinds: &[DiceOfKind], scoring: Scoring) -> Option<Distribution> {
        let count = kinds.iter().map(|kind| kind.count).sum();
        let kept = Selection::kept(scoring.selections, count);
        let score = |value: i64| scoring.of(value);
        let scores: Vec<_> = kinds.iter().map(|kind| kind.odds.map(score)).collect();
        for (kind, scores) in kinds.iter().zip(&scores) {
            self.cut += underflow(scores, kind.count);
        }
        if let [scores] = &scores[..] {
            // The sum of n dice with k faces has at least n(k - 1) + 1 values.
            let fewest_values = kept.len() * scores.points().len().saturating_sub(1) + 1;
            limits::VALUES.check(fewest_values).ok()?;
        }
        if kept.len() < count {
            return keep::kept_total(&mut self.work, kinds, kept, score);
        }
        let mut total = Distribution::certain(0);
        for (kind, scores) in kinds.iter().zip(&scores) {
            let sum = self.sum_of(kind.count, scores)?;
            total = self.combine(&total, Operator::Add, &sum)?;
        }
        Some(total)
    }

    /// By doubling, with one more die for each set bit of the count.
    fn sum_of(&mut self, count: usize, die: &Distribution) -> Option<Distribution> {
        let mut total = Distribution::certain(0);
        for bit in (0..usize::BITS - count.leading_zeros()).rev() {
            total = self.combine(&total, Operator::Add, &total)?;
            if count >> bit & 1 == 1 {
                total = self.combine(&total, Operator::Add, die)?;
            }
        }
        Some(total)
    }

    fn die(&mut self, die: &Die) -> Option<Distribution> {
        match die {
            Die::Plain(faces) => {
                self.work.spend(*faces as usize * 10)?;
                Some(DiceOdds::of_plain_die(*faces).distribution)
            }
            Die::Faces(faces) => {
                let chance = 1.0 / faces.len() as f64;
                Some(faces.iter().map(|face| (*face, chance)).collect())
            }
            Die::RerollOnce(inner, test) => Some(reroll_once(&self.die(inner)?, *test)),
            Die::RerollWhile(inner, tests) => Some(reroll_while(&self.die(inner)?, tests)),
            Die::Explode(inner, explosion) => {
                let inner = self.die(inner)?;
                self.explode(&inner, *explosion, None)
            }
            Die::Clamp(inner, allowed) => {
                let inner = self.die(inner)?;
                Some(inner.map(|value| value.clamp(allowed.low, allowed.high)))
            }
        }
    }
}

/// A bound on what is lost when the rarest total of so many dice is too rare for an `f64`.
fn underflow(die: &Distribution, count: usize) -> f64 {
    let chances = die.points().iter().map(|&(_, chance)| chance);
    let rarest = chances.fold(1.0, f64::min);
    if rarest.powi(count as i32) < f64::MIN_POSITIVE {
        f64::MIN_POSITIVE
    } else {
        0.0
    }
}

fn reroll_once(die: &Distribution, test: FaceTest) -> Distribution {
    let again = die.chance(|value| test.passes(value));
    let points = die.points().iter().map(|&(value, chance)| {
        let stays = f64::from(!test.passes(value));
        (value, chance * (again + stays))
    });
    points.collect()
}

fn reroll_while(die: &Distribution, tests: &[FaceTest]) -> Distribution {
    let stays = |value: i64| !FaceTest::any_passes(tests, value);
    let stops = die.chance(stays);
    let kept = die.points().iter().filter(|(value, _)| stays(*value));
    kept.map(|&(value, chance)| (value, chance / stops))
        .collect()
}
