//! A region is the code from a roll up to where play next touches the state or a tally, such as a roll to hit.
//!
//! It depends on few values and has few exits, so it is worked out once and serves many states.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::graph::Increment;
use super::liveness::Liveness;
use super::pool::Pools;
use crate::dice::DiceOdds;
use crate::engine::budget::{Budget, Unsolved};
use crate::engine::interpret::{self, Host};
use crate::fight::{Code, Fight, Op};

/// All the ways out of a region.
#[derive(Default)]
pub struct Exits {
    pub all: Vec<RegionExit>,
    /// The probability that was left out.
    pub cut: f64,
}

pub struct RegionExit {
    pub place: usize,
    pub written: WrittenSlots,
    /// What the code of a pool has added, in the order of the counters.
    pub tallies: Vec<Increment>,
    pub chance: f64,
}

impl Exits {
    pub fn bytes(&self) -> usize {
        let of_exit = |exit: &RegionExit| 80 + 16 * (exit.written.0.len() + exit.tallies.len());
        150 + self.all.iter().map(of_exit).sum::<usize>()
    }
}

/// The slots that a region has written and that still matter, with their values.
pub struct WrittenSlots(pub Vec<(usize, i64)>);

impl WrittenSlots {
    pub fn apply(&self, slots: &mut [i64]) {
        for &(slot, value) in &self.0 {
            slots[slot] = value;
        }
    }
}

/// The regions of a fight, as far as they have been asked for.
pub struct Regions<'a> {
    fight: &'a Fight,
    pub liveness: Liveness,
    by_start: FxHashMap<usize, CodeRegion>,
    pub pools: Pools<'a>,
    odds: OddsCache,
    key: Vec<i64>,
}

struct CodeRegion {
    start: usize,
    /// For each place, counted from its start.
    is_inside: Vec<bool>,
    /// The slots that its exits depend on.
    inputs: Vec<usize>,
    written: FxHashSet<usize>,
    /// The written slots that matter at a place.
    carried: FxHashMap<usize, Vec<usize>>,
    /// By the values of the inputs.
    exits: FxHashMap<Vec<i64>, Arc<Exits>>,
}

impl<'a> Regions<'a> {
    pub fn new(fight: &'a Fight, liveness: Liveness) -> Self {
        Self {
            fight,
            liveness,
            by_start: FxHashMap::default(),
            pools: Pools::new(fight),
            odds: OddsCache::default(),
            key: Vec::new(),
        }
    }

    /// The slots that the exits of a region depend on, once they have been asked for.
    pub fn inputs(&self, start: usize) -> &[usize] {
        match self.by_start.get(&start) {
            Some(region) => &region.inputs,
            None => self.pools.inputs(start),
        }
    }

    /// What comes of the roll at `start`, with these slots. They are left in disorder.
    pub fn exits(
        &mut self,
        start: usize,
        slots: &mut [i64],
        budget: &mut Budget,
    ) -> Result<Arc<Exits>, Unsolved> {
        if self.pools.starts()[start] {
            return (self.pools).exits(start, slots, &self.liveness, &mut self.odds, budget);
        }
        let region = match self.by_start.entry(start) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => vacant.insert(CodeRegion::new(
                &self.fight.code,
                &self.liveness,
                self.pools.starts(),
                start,
                budget,
            )?),
        };
        self.key.clear();
        self.key
            .extend(region.inputs.iter().map(|slot| slots[*slot]));
        if let Some(exits) = region.exits.get(&self.key) {
            return Ok(Arc::clone(exits));
        }
        budget.spend(10 * region.is_inside.len())?;
        let search = ExitSearch {
            fight: self.fight,
            liveness: &self.liveness,
            region,
            odds: &mut self.odds,
            budget,
            slots,
            waiting: BTreeMap::new(),
            key: Vec::new(),
        };
        let exits = Arc::new(search.run()?);
        budget.keep(exits.bytes() + 8 * self.key.len())?;
        region.exits.insert(self.key.clone(), Arc::clone(&exits));
        Ok(exits)
    }
}

fn ends_a_region(op: Op, code: &Code) -> bool {
    let mut touched = op.reads().chain(op.writes());
    matches!(
        op,
        Op::Tally { .. } | Op::Loop { .. } | Op::Round { .. } | Op::Halt
    ) || touched.any(|slot| slot < code.state)
}

impl CodeRegion {
    fn new(
        code: &Code,
        liveness: &Liveness,
        pool_starts: &[bool],
        start: usize,
        budget: &mut Budget,
    ) -> Result<Self, Unsolved> {
        let mut is_inside = vec![true];
        let mut touched = FxHashSet::default();
        let mut written = FxHashSet::default();
        let mut offset = 0;
        while offset < is_inside.len() {
            let op = code.ops[start + offset];
            is_inside[offset] &= !pool_starts[start + offset] && !ends_a_region(op, code);
            if is_inside[offset] {
                budget.spend(op.array().map_or(0, |array| 10 * array.length as usize))?;
                touched.extend(op.reads().chain(op.writes()));
                written.extend(op.writes());
                for next in op.successors(start + offset) {
                    is_inside.resize(is_inside.len().max(next - start + 1), false);
                    is_inside[next - start] = true;
                }
            }
            offset += 1;
        }
        budget.keep(is_inside.len() + 16 * written.len())?;
        let inputs = liveness.at(start).filter(|slot| touched.contains(slot));
        Ok(Self {
            start,
            is_inside,
            inputs: inputs.collect(),
            written,
            carried: FxHashMap::default(),
            exits: FxHashMap::default(),
        })
    }

    fn carried(&mut self, liveness: &Liveness, place: usize) -> &[usize] {
        let is_written = |slot: &usize| self.written.contains(slot);
        let find = || liveness.at(place).filter(is_written).collect();
        self.carried.entry(place).or_insert_with(find)
    }
}

/// Plays a region with every result of each of its rolls, in the order of their places, so that equal states meet.
struct ExitSearch<'a> {
    fight: &'a Fight,
    liveness: &'a Liveness,
    region: &'a mut CodeRegion,
    odds: &'a mut OddsCache,
    budget: &'a mut Budget,
    slots: &'a mut [i64],
    /// For each place, the chance of each set of values of the slots that are carried there.
    waiting: BTreeMap<usize, IndexMap<Vec<i64>, f64, FxBuildHasher>>,
    key: Vec<i64>,
}

impl ExitSearch<'_> {
    fn run(mut self) -> Result<Exits, Unsolved> {
        let mut exits = Exits::default();
        let start = self.region.start;
        self.read_key(start);
        let first = IndexMap::from_iter([(self.key.clone(), 1.0)]);
        self.waiting.insert(start, first);
        while let Some((place, states)) = self.waiting.pop_first() {
            let carried = self.region.carried(self.liveness, place).to_vec();
            for (values, chance) in states {
                let written = WrittenSlots(carried.iter().copied().zip(values).collect());
                written.apply(self.slots);
                let Some((to, rolled)) = roll_of(self.fight.code.ops[place], self.slots) else {
                    exits.all.push(RegionExit {
                        place,
                        written,
                        tallies: Vec::new(),
                        chance,
                    });
                    continue;
                };
                let odds = self.odds.of(rolled, self.fight, self.budget)?;
                exits.cut += chance * odds.cut;
                for &(result, chance_of_result) in odds.distribution.points() {
                    written.apply(self.slots);
                    self.slots[to] = result;
                    let next = self.play_from(place + 1, carried.len())?;
                    self.wait_at(next, chance * chance_of_result)?;
                }
            }
        }
        Ok(exits)
    }

    /// Gives the place of the next roll or exit. So many slots were `restored` for it.
    fn play_from(&mut self, place: usize, restored: usize) -> Result<usize, Unsolved> {
        let mut host = RegionHost {
            region: self.region,
            ops: 0,
        };
        let paused = interpret::run(self.fight, self.slots, &mut host, place);
        let work = 3 * host.ops;
        let next = paused.inspect_err(|_| self.budget.drain(work))?;
        self.budget.spend(50 + work + 4 * restored)?;
        Ok(next)
    }

    fn read_key(&mut self, place: usize) {
        let carried = self.region.carried(self.liveness, place);
        self.key.clear();
        self.key
            .extend(carried.iter().map(|slot| self.slots[*slot]));
    }

    fn wait_at(&mut self, place: usize, chance: f64) -> Result<(), Unsolved> {
        self.read_key(place);
        let states = self.waiting.entry(place).or_default();
        if let Some(total) = states.get_mut(&self.key) {
            *total += chance;
        } else {
            self.budget.keep(80 + 8 * self.key.len())?;
            states.insert(self.key.clone(), chance);
        }
        Ok(())
    }
}

/// Runs the interpreter up to the next roll or the end of the region, so it is never asked for a roll or a count.
struct RegionHost<'a> {
    region: &'a CodeRegion,
    ops: usize,
}

impl Host for RegionHost<'_> {
    fn die(&mut self, _: i64) -> i64 {
        0
    }

    fn roll(&mut self, _: i64) -> i64 {
        0
    }

    fn tally(&mut self, _: usize, _: i64) {}

    fn rounds_played(&self) -> i64 {
        0
    }

    fn pauses(&mut self, at: usize, op: &Op, _: &[i64]) -> bool {
        self.ops += op.array().map_or(1, |array| array.length as usize);
        op.is_roll() || self.region.is_inside.get(at - self.region.start) != Some(&true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rolled {
    /// With so many faces.
    Die(i64),
    /// By their interned number.
    Dice(i64),
}

/// The slot that an operation rolls into, and what it rolls.
fn roll_of(op: Op, slots: &[i64]) -> Option<(usize, Rolled)> {
    if let Op::Die { to, faces } = op {
        Some((to as usize, Rolled::Die(slots[faces as usize].max(1))))
    } else if let Op::Roll { to, dice } = op {
        Some((to as usize, Rolled::Dice(slots[dice as usize])))
    } else {
        None
    }
}

#[derive(Default)]
pub struct OddsCache(FxHashMap<Rolled, Arc<DiceOdds>>);

impl OddsCache {
    pub fn of(
        &mut self,
        rolled: Rolled,
        fight: &Fight,
        budget: &mut Budget,
    ) -> Result<Arc<DiceOdds>, Unsolved> {
        if let Some(odds) = self.0.get(&rolled) {
            return Ok(Arc::clone(odds));
        }
        let odds = Arc::new(match rolled {
            Rolled::Die(faces) => DiceOdds::of_plain_die(faces),
            Rolled::Dice(number) => {
                let dice = fight.interned.dice_at(number);
                dice.odds(&mut budget.work).ok_or(Unsolved::Spent)?
            }
        });
        budget.keep(16 * odds.distribution.points().len())?;
        self.0.insert(rolled, Arc::clone(&odds));
        Ok(odds)
    }
}
