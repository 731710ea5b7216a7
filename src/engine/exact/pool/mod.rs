//! Pools, solved face by face.
//!
//! Fifteen d10 can fall in over a million ways, even sorted, but a question about them needs few of the differences.
//! So the code that reads a pool is run once, on formulas in place of numbers (`execute`), and the formula of its result
//! is then worked out one face at a time (`reveal`). Nothing here knows how a question is spelt.
//!
//! Going face by face is the method of Icepool (Liu, 2022), where a person writes the state that is kept between faces.
//! Here that state is whatever is left of the formula.

mod arrays;
mod execute;
mod extent;
mod faults;
mod formula;
mod handfuls;
mod paths;
mod plan;
mod reveal;
mod simplify;
mod substitute;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::execute::{Execution, PoolExit};
use self::extent::PoolExtent;
use self::formula::{Formula, Formulas};
use super::graph::Increment;
use super::liveness::Liveness;
use super::region::{Exits, OddsCache, RegionExit, WrittenSlots};
use crate::engine::budget::{Budget, Unsolved};
use crate::fight::{Fight, VACANT};

/// Running the code of a pool may take so much work.
const MOST_WORK_OF_EXECUTING: usize = 1_000_000_000;
/// Simplifying goes down a chain of operands by recursion.
const DEEPEST_FORMULA: usize = 1_500;
/// Listing takes about so much work for each way that the dice can fall, besides that of the operations.
const WORK_OF_LISTING: f64 = 300.0;
/// Going face by face is never given up for less than this.
const LEAST_ALLOWED_WORK: f64 = 5e6;
/// The graph has no room to list more ways than this.
const MOST_LISTED_WAYS: f64 = 1e7;

pub struct Pools<'a> {
    fight: &'a Fight,
    starts: Vec<bool>,
    by_start: FxHashMap<usize, PoolCode>,
    /// Room for a formula in each slot.
    values: Vec<Formula>,
}

struct PoolCode {
    extent: PoolExtent,
    /// By the values of the extent's inputs.
    exits: FxHashMap<Vec<i64>, Arc<Exits>>,
    /// Set once it is known to be better to list the ways that its dice fall.
    listing: Option<Arc<Exits>>,
}

/// Why a pool was not solved face by face.
enum PoolFailure {
    /// Its code does what formulas cannot say, or they grow too large.
    Unsuited,
    Unsolved(Unsolved),
}

/// The part of a budget that one attempt may take.
struct Allowance<'b> {
    budget: &'b mut Budget,
    left: usize,
}

struct SolvedPool {
    exits: Exits,
    /// Whether every later roll of it, in whatever state, would be quicker to list.
    is_better_listed: bool,
}

impl From<Unsolved> for PoolFailure {
    fn from(unsolved: Unsolved) -> Self {
        Self::Unsolved(unsolved)
    }
}

impl Allowance<'_> {
    fn spend(&mut self, work: usize) -> Result<(), PoolFailure> {
        self.budget.spend(work)?;
        self.left = self.left.checked_sub(work).ok_or(PoolFailure::Unsuited)?;
        Ok(())
    }
}

impl<'a> Pools<'a> {
    pub fn new(fight: &'a Fight) -> Self {
        Self {
            fight,
            starts: extent::pool_starts(&fight.code),
            by_start: FxHashMap::default(),
            values: Vec::new(),
        }
    }

    /// For each place, whether a pool is rolled there.
    pub fn starts(&self) -> &[bool] {
        &self.starts
    }

    /// The slots that the exits of a pool depend on, once they have been asked for.
    pub fn inputs(&self, start: usize) -> &[usize] {
        &self.by_start[&start].extent.inputs
    }

    /// What comes of the pool that is rolled at `start`. Where that is not worked out here, the one exit leads to the
    /// rolling of its dice, and the graph lists every way that they fall.
    pub fn exits(
        &mut self,
        start: usize,
        slots: &[i64],
        liveness: &Liveness,
        odds: &mut OddsCache,
        budget: &mut Budget,
    ) -> Result<Arc<Exits>, Unsolved> {
        let code = &self.fight.code;
        let pool = match self.by_start.entry(start) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => vacant.insert(PoolCode {
                extent: PoolExtent::new(code, liveness, &self.starts, start, budget)?,
                exits: FxHashMap::default(),
                listing: None,
            }),
        };
        let key: Vec<i64> = pool.extent.inputs.iter().map(|it| slots[*it]).collect();
        if let Some(exits) = pool.exits.get(&key).or(pool.listing.as_ref()) {
            return Ok(Arc::clone(exits));
        }
        self.values.resize(slots.len(), Formula::ZERO);
        for &slot in &pool.extent.touched {
            self.values[slot] = Formula::constant(slots[slot]);
        }
        let execution = Execution {
            fight: self.fight,
            liveness,
            extent: &mut pool.extent,
            odds,
            values: &mut self.values,
            formulas: Formulas::new(&code.lists, 0),
            handfuls: Default::default(),
            progress: Default::default(),
        };
        let solved = match solve(execution, budget) {
            Ok(solved) => solved,
            Err(PoolFailure::Unsuited) => return Ok(pool.list_from_now_on()),
            Err(PoolFailure::Unsolved(unsolved)) => return Err(unsolved),
        };
        budget.keep(solved.exits.bytes() + 8 * key.len())?;
        if solved.is_better_listed {
            pool.list_from_now_on();
        }
        let exits = Arc::new(solved.exits);
        pool.exits.insert(key, Arc::clone(&exits));
        Ok(exits)
    }
}

impl PoolCode {
    fn list_from_now_on(&mut self) -> Arc<Exits> {
        let emptied = self.extent.pools[0].slots().map(|slot| (slot, VACANT));
        let to_its_dice = RegionExit {
            place: self.extent.start + 1,
            written: WrittenSlots(emptied.collect()),
            tallies: Vec::new(),
            chance: 1.0,
        };
        let exits = Exits {
            all: vec![to_its_dice],
            cut: 0.0,
        };
        Arc::clone(self.listing.insert(Arc::new(exits)))
    }
}

fn solve(mut execution: Execution, budget: &mut Budget) -> Result<SolvedPool, PoolFailure> {
    let work_before = budget.work;
    let mut allowance = Allowance {
        budget,
        left: MOST_WORK_OF_EXECUTING,
    };
    let root = execution.run(&mut allowance)?;
    let Execution {
        fight,
        extent,
        formulas,
        handfuls,
        progress,
        ..
    } = execution;
    if formulas.has_overflowed || formulas.depth() > DEEPEST_FORMULA {
        return Err(PoolFailure::Unsuited);
    }
    let ways = handfuls.ways_to_fall();
    let work_of_listing = ways * (WORK_OF_LISTING + 3.0 * progress.operations as f64);
    let room: u32 = extent.pools.iter().map(|pool| pool.length).sum();
    let is_full = handfuls.pooled() == room as usize;
    let cut = handfuls.cut;
    let stages = plan::stages(&formulas, root, &handfuls.into_sorted());
    allowance.left = work_of_listing.max(LEAST_ALLOWED_WORK) as usize;
    let settled = match reveal::settle(formulas, root, &stages, &mut allowance) {
        Err(PoolFailure::Unsuited) if ways > MOST_LISTED_WAYS => Err(Unsolved::Spent.into()),
        settled => settled,
    }?;
    let exit = |(settled, chance): (reveal::Settled, f64)| {
        progress.exits[settled.exit as usize].taken(&settled.values, chance)
    };
    // Code that reads the state is solved anew for most states, while one list of the dice would serve them all.
    let reads_state = extent.inputs.iter().any(|slot| *slot < fight.code.state);
    let is_slower = (work_before - budget.work) as f64 > work_of_listing;
    Ok(SolvedPool {
        exits: Exits {
            all: settled.into_iter().map(exit).collect(),
            cut,
        },
        is_better_listed: reads_state && is_full && is_slower,
    })
}

impl PoolExit {
    fn taken(&self, values: &[i64], chance: f64) -> RegionExit {
        let (written, amounts) = values.split_at(self.slots.len());
        let written = self.slots.iter().copied().zip(written.iter().copied());
        let increment = |(&counter, &amount): (&u32, &i64)| Increment { counter, amount };
        RegionExit {
            place: self.place,
            written: WrittenSlots(written.collect()),
            tallies: self.counters.iter().zip(amounts).map(increment).collect(),
            chance,
        }
    }
}
