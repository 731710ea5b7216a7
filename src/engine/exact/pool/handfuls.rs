//! The dice that some code rolls, and which of them it has put into pools.

use std::sync::Arc;

use super::PoolFailure;
use super::formula::{Formula, Formulas, NodeKind};
use super::plan::SortedDice;
use crate::dice::{Bounds, DiceOdds, DiceOfKind};
use crate::fight::VACANT;
use crate::stats::Distribution;

/// A die that was put into a pool. The pool as it then is has the number of this, counted from 1, and 0 is empty.
struct Insertion {
    /// The pool as it was before.
    before: i64,
    odds: Arc<DiceOdds>,
    /// Set once a die of the pool has been read.
    handful: Option<u32>,
}

enum RolledHandful {
    Single(Arc<DiceOdds>),
    /// A single die that is now part of a pool, and so has no place of its own.
    Pooled,
    Pool {
        dice: SortedDice,
        faces: Bounds,
    },
}

#[derive(Default)]
pub struct Handfuls {
    all: Vec<RolledHandful>,
    insertions: Vec<Insertion>,
    /// A bound on the probability that the odds of the dice leave out.
    pub cut: f64,
}

fn faces_of(odds: &Distribution) -> Bounds {
    Bounds::new(odds.min(), odds.max())
}

impl Handfuls {
    pub fn roll(&mut self, formulas: &mut Formulas, odds: Arc<DiceOdds>) -> Formula {
        let die = NodeKind::Die {
            handful: self.all.len() as u32,
            place: 0,
        };
        let faces = faces_of(&odds.distribution);
        self.cut += odds.cut;
        self.all.push(RolledHandful::Single(odds));
        formulas.intern(die, &[], faces)
    }

    /// Gives the pool with one more die, which has to be just as it was rolled.
    pub fn insert(
        &mut self,
        formulas: &Formulas,
        pool: i64,
        die: Formula,
    ) -> Result<i64, PoolFailure> {
        let odds = match die.node() {
            None => Arc::new(DiceOdds {
                distribution: Distribution::certain(die.offset),
                cut: 0.0,
            }),
            Some(node)
                if die == Formula::of_node(node)
                    && let NodeKind::Die { handful, .. } = formulas.kind(node)
                    && let RolledHandful::Single(odds) = &self.all[handful as usize] =>
            {
                let odds = Arc::clone(odds);
                self.all[handful as usize] = RolledHandful::Pooled;
                odds
            }
            Some(_) => return Err(PoolFailure::Unsuited),
        };
        self.insertions.push(Insertion {
            before: pool,
            odds,
            handful: None,
        });
        Ok(self.insertions.len() as i64)
    }

    /// The die at a place of a pool, counted from 0. The binder has a pool filled before it is read.
    pub fn die(&mut self, formulas: &mut Formulas, pool: i64, place: i64) -> Formula {
        let Some(last) = (pool as usize).checked_sub(1) else {
            return Formula::constant(VACANT);
        };
        let known = self.insertions[last].handful;
        let handful = known.unwrap_or_else(|| self.sort(pool));
        self.insertions[last].handful = Some(handful);
        match &self.all[handful as usize] {
            RolledHandful::Pool { dice, faces } if (0..dice.size() as i64).contains(&place) => {
                let place = place as u32;
                formulas.intern(NodeKind::Die { handful, place }, &[], *faces)
            }
            RolledHandful::Pool { .. } | RolledHandful::Single(_) | RolledHandful::Pooled => {
                Formula::constant(VACANT)
            }
        }
    }

    pub fn size(&self, pool: i64) -> usize {
        self.dice_of(pool).count()
    }

    fn dice_of(&self, pool: i64) -> impl Iterator<Item = &Insertion> {
        let last_of = |pool: i64| self.insertions.get((pool as usize).checked_sub(1)?);
        std::iter::successors(last_of(pool), move |die| last_of(die.before))
    }

    /// Makes a handful of the dice of a pool.
    fn sort(&mut self, pool: i64) -> u32 {
        let mut kinds: Vec<DiceOfKind> = Vec::new();
        for die in self.dice_of(pool) {
            let odds = &die.odds.distribution;
            match kinds.iter_mut().find(|kind| kind.odds == *odds) {
                Some(kind) => kind.count += 1,
                None => kinds.push(DiceOfKind {
                    odds: odds.clone(),
                    count: 1,
                }),
            }
        }
        let faces = kinds.iter().map(|kind| faces_of(&kind.odds));
        let faces = faces.reduce(Bounds::join).unwrap_or(Bounds::ANY);
        let handful = self.all.len() as u32;
        let dice = SortedDice { handful, kinds };
        self.all.push(RolledHandful::Pool { dice, faces });
        handful
    }

    /// How many dice have gone into pools.
    pub fn pooled(&self) -> usize {
        self.insertions.len()
    }

    /// In how many ways the pools that were read can fall, once they are sorted.
    pub fn ways_to_fall(&self) -> f64 {
        let mut ways = 1.0;
        for handful in &self.all {
            let RolledHandful::Pool { dice, .. } = handful else {
                continue;
            };
            for kind in &dice.kinds {
                let faces = kind.odds.points().len();
                for die in 1..=kind.count {
                    ways *= (faces + die - 1) as f64 / die as f64;
                }
            }
        }
        ways
    }

    /// Each by its number. A die that went into a pool has no kinds.
    pub fn into_sorted(self) -> Vec<SortedDice> {
        let sorted = |(handful, rolled): (u32, RolledHandful)| {
            let kinds = match rolled {
                RolledHandful::Pool { dice, .. } => dice.kinds,
                RolledHandful::Pooled => Vec::new(),
                RolledHandful::Single(odds) => vec![DiceOfKind {
                    odds: odds.distribution.clone(),
                    count: 1,
                }],
            };
            SortedDice { handful, kinds }
        };
        (0..).zip(self.all).map(sorted).collect()
    }
}
