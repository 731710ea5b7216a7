//! The code from a roll up to where it next touches the state or a tally.
//!
//! Such a stretch depends on few values and has few results, so it is worked out once and serves many states.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::live::Liveness;
use super::{Budget, Stop};
use crate::dice::DiceOdds;
use crate::engine::interpret::{self, Host};
use crate::fight::{Fight, Op};
use crate::stats::Distribution;

/// All the ways out of a stretch.
pub struct Results {
    pub ways: Vec<Way>,
    /// The probability that was left out.
    pub cut: f64,
}

pub struct Way {
    pub place: usize,
    /// The slots that were written and still matter, with their values.
    pub written: Vec<(usize, i64)>,
    pub chance: f64,
}

#[derive(Default)]
pub struct Stretches {
    by_start: FxHashMap<usize, Stretch>,
    odds: FxHashMap<i64, Arc<DiceOdds>>,
    key: Vec<i64>,
}

struct Stretch {
    /// Counted from its start.
    is_inside: Vec<bool>,
    inputs: Vec<usize>,
    written: FxHashSet<usize>,
    /// The written slots that matter at a place.
    carried: FxHashMap<usize, Vec<usize>>,
    results: FxHashMap<Vec<i64>, Arc<Results>>,
}

/// Runs up to the next roll, or the end of the stretch.
struct Inside<'a> {
    start: usize,
    is_inside: &'a [bool],
    ops: usize,
}

impl Host for Inside<'_> {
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
        op.is_roll() || self.is_inside.get(at - self.start) != Some(&true)
    }
}

impl Stretches {
    /// What comes of the roll at `start`, with these slots. They are left in disorder.
    pub fn results(
        &mut self,
        (fight, live): (&Fight, &Liveness),
        start: usize,
        slots: &mut [i64],
        budget: &mut Budget,
    ) -> Result<Arc<Results>, Stop> {
        let stretch = match self.by_start.entry(start) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => vacant.insert(Stretch::new(fight, live, start, budget)?),
        };
        self.key.clear();
        self.key
            .extend(stretch.inputs.iter().map(|slot| slots[*slot]));
        if let Some(results) = stretch.results.get(&self.key) {
            return Ok(Arc::clone(results));
        }
        budget.spend(10 * stretch.is_inside.len())?;
        let results =
            Arc::new(stretch.explore((fight, live), start, slots, &mut self.odds, budget)?);
        budget.keep(
            150 + 8 * self.key.len()
                + results
                    .ways
                    .iter()
                    .map(|way| 60 + 16 * way.written.len())
                    .sum::<usize>(),
        )?;
        stretch
            .results
            .insert(self.key.clone(), Arc::clone(&results));
        Ok(results)
    }
}

impl Stretch {
    fn new(
        fight: &Fight,
        live: &Liveness,
        start: usize,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let (mut is_inside, mut touched, mut written) =
            (vec![true], FxHashSet::default(), FxHashSet::default());
        let mut offset = 0;
        while offset < is_inside.len() {
            let op = fight.code.ops[start + offset];
            let is_apart = !matches!(
                op,
                Op::Tally { .. } | Op::Loop { .. } | Op::Round { .. } | Op::Halt
            );
            is_inside[offset] &= is_apart
                && op
                    .reads()
                    .chain(op.writes())
                    .all(|slot| slot >= fight.code.state);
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
        let inputs = live
            .at(start)
            .filter(|slot| touched.contains(slot))
            .collect();
        budget.keep(is_inside.len() + 16 * written.len())?;
        Ok(Self {
            is_inside,
            inputs,
            written,
            carried: FxHashMap::default(),
            results: FxHashMap::default(),
        })
    }

    fn carried(&mut self, live: &Liveness, place: usize) -> &[usize] {
        self.carried.entry(place).or_insert_with(|| {
            live.at(place)
                .filter(|slot| self.written.contains(slot))
                .collect()
        })
    }

    fn explore(
        &mut self,
        (fight, live): (&Fight, &Liveness),
        start: usize,
        slots: &mut [i64],
        odds: &mut FxHashMap<i64, Arc<DiceOdds>>,
        budget: &mut Budget,
    ) -> Result<Results, Stop> {
        let (mut results, mut key) = (
            Results {
                ways: Vec::new(),
                cut: 0.0,
            },
            Vec::new(),
        );
        let first: Vec<i64> = self
            .carried(live, start)
            .iter()
            .map(|slot| slots[*slot])
            .collect();
        let mut waiting = BTreeMap::from([(
            start,
            IndexMap::<_, _, FxBuildHasher>::from_iter([(first, 1.0)]),
        )]);
        while let Some((place, states)) = waiting.pop_first() {
            let (op, carried) = (fight.code.ops[place], self.carried(live, place).to_vec());
            for (values, chance) in states {
                let written: Vec<(usize, i64)> = carried.iter().copied().zip(values).collect();
                let Some(to) = op.result().filter(|_| op.is_roll()) else {
                    results.ways.push(Way {
                        place,
                        written,
                        chance,
                    });
                    continue;
                };
                written
                    .iter()
                    .for_each(|&(slot, value)| slots[slot] = value);
                let odds = odds_of(fight, op, slots, odds, budget)?;
                results.cut += chance * odds.cut;
                for &(face, p) in odds.distribution.points() {
                    written
                        .iter()
                        .for_each(|&(slot, value)| slots[slot] = value);
                    slots[to as usize] = face;
                    let mut host = Inside {
                        start,
                        is_inside: &self.is_inside,
                        ops: 0,
                    };
                    let next = interpret::run(fight, slots, &mut host, place + 1)
                        .inspect_err(|_| budget.drain(3 * host.ops))?;
                    budget.spend(50 + 3 * host.ops + 4 * written.len())?;
                    key.clear();
                    key.extend(self.carried(live, next).iter().map(|slot| slots[*slot]));
                    let states = waiting.entry(next).or_default();
                    if let Some(total) = states.get_mut(&key) {
                        *total += chance * p;
                    } else {
                        budget.keep(80 + 8 * key.len())?;
                        states.insert(key.clone(), chance * p);
                    }
                }
            }
        }
        Ok(results)
    }
}

/// Dice are kept under their number, and a plain die under its faces with the sign turned.
fn odds_of(
    fight: &Fight,
    op: Op,
    slots: &[i64],
    known: &mut FxHashMap<i64, Arc<DiceOdds>>,
    budget: &mut Budget,
) -> Result<Arc<DiceOdds>, Stop> {
    let operand = op.operands().map(|slot| slots[slot as usize]).sum::<i64>();
    let key = if let Op::Die { .. } = op {
        -operand.max(1)
    } else {
        operand
    };
    if let Some(odds) = known.get(&key) {
        return Ok(Arc::clone(odds));
    }
    let odds = match key {
        ..0 => DiceOdds {
            distribution: (1..=-key)
                .map(|face| (face, -1.0 / key as f64))
                .collect::<Distribution>(),
            cut: 0.0,
        },
        dice => fight
            .interned
            .dice_at(dice)
            .odds(&mut budget.work)
            .ok_or(Stop::Spent)?,
    };
    budget.keep(16 * odds.distribution.points().len())?;
    Ok(Arc::clone(known.entry(key).or_insert(Arc::new(odds))))
}
