//! The exact distribution of dice that explode.

use super::{Mixture, Scoring, Solver};
use crate::dice::faces::{self, DiceOfKind};
use crate::dice::operator::Operator;
use crate::dice::term::{Explosion, FaceTest, Repeat};
use crate::stats::Distribution;

/// An explosion is followed until what is left is less likely than this.
const TAIL: f64 = 1e-24;

/// The faces of a die in two parts, whose chances add up to 1 between them.
struct SplitDie {
    exploding: Distribution,
    ending: Distribution,
}

impl SplitDie {
    fn new(die: &Distribution, test: FaceTest) -> Self {
        let points = || die.points().iter().copied();
        Self {
            exploding: points().filter(|point| test.passes(point.0)).collect(),
            ending: points().filter(|point| !test.passes(point.0)).collect(),
        }
    }
}

impl Solver {
    /// The total of a die and all that it adds, or how many of them pass a test.
    pub(super) fn explode(
        &mut self,
        die: &Distribution,
        explosion: Explosion,
        test: Option<FaceTest>,
    ) -> Option<Distribution> {
        let score = |value: i64| FaceTest::score(test, value);
        let split = SplitDie::new(die, explosion.on);
        let exploding = split.exploding.map(score);
        let ending = split.ending.map(score);
        let mut totals = Mixture::default();
        if explosion.repeat == Repeat::Once {
            let with_another = self.combine(&exploding, Operator::Add, &die.map(score))?;
            totals.add(&mut self.work, &ending, 1.0)?;
            totals.add(&mut self.work, &with_another, 1.0)?;
            return Some(totals.finish());
        }
        let mut run = Distribution::certain(0);
        while run.total() > TAIL {
            let ended = self.combine(&run, Operator::Add, &ending)?;
            totals.add(&mut self.work, &ended, 1.0)?;
            run = self.combine(&run, Operator::Add, &exploding)?;
        }
        self.cut += run.total();
        Some(totals.finish())
    }

    /// Keeps some of the dice, where each that is added stands by itself.
    ///
    /// Given how many exploded, the dice are independent: so many show a face that explodes, and so many one that does
    /// not. A die that may explode only once adds one that can show any face.
    pub(super) fn kept_of_added(
        &mut self,
        dice: &DiceOfKind,
        explosion: Explosion,
        scoring: Scoring,
    ) -> Option<Distribution> {
        let split = SplitDie::new(&dice.odds, explosion.on);
        let again = split.exploding.total();
        let chances = match explosion.repeat {
            Repeat::Once => faces::binomial(dice.count, again, dice.count),
            Repeat::Endlessly => self.chances_of_explosions(dice.count, again)?,
        };
        let mut totals = Mixture::default();
        for (exploded, chance) in chances.into_iter().enumerate().rev() {
            if chance == 0.0 {
                continue;
            }
            let parts = match explosion.repeat {
                Repeat::Once => [exploded, dice.count - exploded, exploded],
                Repeat::Endlessly => [exploded, dice.count, 0],
            };
            let kinds: Vec<DiceOfKind> = [&split.exploding, &split.ending, &dice.odds]
                .into_iter()
                .zip(parts)
                .filter(|(_, count)| *count > 0)
                .map(|(odds, count)| DiceOfKind {
                    odds: odds.normalized(),
                    count,
                })
                .collect();
            let total = self.total(&kinds, scoring)?;
            totals.add(&mut self.work, &total, chance)?;
        }
        Some(totals.finish())
    }

    /// The chance of each number of explosions among so many dice, which is negative binomial.
    fn chances_of_explosions(&mut self, dice: usize, again: f64) -> Option<Vec<f64>> {
        let mut log_chance = dice as f64 * (1.0 - again).ln();
        let mut chances = Vec::new();
        loop {
            self.work.spend(100)?;
            let exploded = chances.len();
            chances.push(log_chance.exp());
            let ratio = again * (dice + exploded) as f64 / (exploded + 1) as f64;
            log_chance += ratio.ln();
            // The ratios only fall, so the rest is less than a geometric series.
            let rest = log_chance.exp() / (1.0 - ratio);
            if ratio < 1.0 && rest < TAIL {
                self.cut += rest;
                return Some(chances);
            }
        }
    }
}
