//! The exact distribution of a roll.

use super::combine::Combiner;
use super::keep;
use super::operator::Operator;
use super::term::{Die, FaceTest, Roll, Term};
use super::work::WorkLeft;
use crate::source::limits;
use crate::stats::Distribution;

/// An explosion is followed until what is left is less likely than this.
const TAIL: f64 = 1e-24;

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

/// The chance that the die's last modifier does not make it roll again.
pub fn chance_to_stop(die: &Die) -> Option<f64> {
    match die {
        Die::Explode(inner, top) => chance_of(inner, |value| value != *top),
        Die::RerollWhile(inner, tests) => {
            chance_of(inner, |value| !FaceTest::any_passes(tests, value))
        }
        Die::Plain(_) | Die::Faces(_) | Die::RerollOnce(..) => Some(1.0),
    }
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
            Term::Roll(roll, test) => self.roll(roll, *test),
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

    fn roll(&mut self, roll: &Roll, test: Option<FaceTest>) -> Option<Distribution> {
        let cut_before = self.cut;
        let die = self.die(&roll.die)?;
        let score = |value: i64| FaceTest::score(test, value);
        let scores = die.map(score);
        let cut_of_one = self.cut - cut_before;
        self.cut += cut_of_one * roll.count as f64 + underflow(&scores, roll.count);
        // The sum of n dice with k faces has at least n(k - 1) + 1 values.
        let fewest_values = roll.kept.len() * scores.points().len().saturating_sub(1) + 1;
        limits::VALUES.check(fewest_values).ok()?;
        if roll.keeps_all() {
            self.sum_of(roll.count, &scores)
        } else {
            keep::kept_total(&mut self.work, &die, roll, score)
        }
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
            Die::Explode(inner, top) => {
                let inner = self.die(inner)?;
                self.explode(&inner, *top)
            }
        }
    }

    fn explode(&mut self, die: &Distribution, top: i64) -> Option<Distribution> {
        let again = die.chance(|value| value == top);
        let mut points = Vec::new();
        let mut reached = 1.0;
        let mut added = 0;
        while reached > TAIL {
            self.work.spend((die.points().len() - 1) * 10)?;
            for &(value, chance) in die.points() {
                if value != top {
                    points.push((value.saturating_add(added), chance * reached));
                }
            }
            limits::VALUES.check(points.len()).ok()?;
            reached *= again;
            added += top;
        }
        self.cut += reached;
        Some(points.into_iter().collect())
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
