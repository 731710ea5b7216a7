//! Working out the step of one state.
//!
//! A node is of use only where different states can meet. The roll to hit that follows the choice of a target has one
//! state before it, so a step goes on through it. Where states meet is learnt on the way. Any roll may be a node, so
//! what has been learnt so far changes the size of the graph, and never its odds.

use std::ops::Range;

use super::leg::{LegHost, SLOTS_MOVED_IN_AN_OP, SlotWatch};
use super::step::{EdgeLabel, EdgeLabels, Increment, Step, StepBranch};
use super::{Grain, RoundLimit};
use crate::engine::budget::{Budget, Unsolved};
use crate::engine::exact::liveness::Liveness;
use crate::engine::exact::region::Regions;
use crate::engine::interpret::{self, Host, Trap};
use crate::fight::{Fight, Op, Slot};

/// A step goes through a roll only if that leaves it no more branches than this. Past it a node costs little beside
/// its edges, and may share them between states.
const MOST_BRANCHES: usize = 64;

/// Where a step starts.
#[derive(Clone, Copy)]
pub enum Origin {
    Start,
    Round(usize, RoundLimit),
    Roll(usize),
}

/// A branch of a step, as far as it has been followed.
#[derive(Clone)]
struct Way {
    place: u32,
    changes: Range<u32>,
    label: EdgeLabel,
}

pub struct StepSearch<'a> {
    fight: &'a Fight,
    regions: Regions<'a>,
    /// The slots that matter, for each place that a way has come to.
    live: Vec<Option<Box<[Slot]>>>,
    /// For each place, whether ways end there.
    is_meeting: Vec<bool>,
    pub labels: EdgeLabels,
    pub host: LegHost,
    /// The last that was found.
    pub step: Step,
    /// The slots that matter at the origin, with their values. The same by slot, and how many are of the state.
    origin: Vec<(Slot, i64)>,
    origin_by_slot: Vec<Option<i64>>,
    state_at_origin: usize,
    ways: Vec<Way>,
}

impl<'a> StepSearch<'a> {
    pub fn new(fight: &'a Fight, grain: Grain, budget: &mut Budget) -> Result<Self, Unsolved> {
        let code = &fight.code;
        let regions = Regions::new(fight, Liveness::of(code, budget)?);
        let is_stop = |op: &Op| matches!(op, Op::Round { .. } | Op::Halt);
        let ops = code.ops.iter().zip(regions.pools.starts());
        let is_node = ops.map(|(op, starts_pool)| *starts_pool || op.is_roll() || is_stop(op));
        let is_meeting = |op: &Op| is_stop(op) || grain == Grain::EveryRoll;
        Ok(Self {
            fight,
            live: vec![None; code.ops.len()],
            is_meeting: code.ops.iter().map(is_meeting).collect(),
            labels: EdgeLabels::new(),
            host: LegHost {
                is_node: is_node.collect(),
                tallies: Vec::new(),
                turns_at: 0,
                ops: 0,
                watch: SlotWatch::new(code.slots.len()),
            },
            regions,
            step: Step::default(),
            origin: Vec::new(),
            origin_by_slot: vec![None; code.slots.len()],
            state_at_origin: 0,
            ways: Vec::new(),
        })
    }

    /// The slots that matter at the place of a node.
    #[inline]
    pub fn live_at(&self, place: usize) -> &[Slot] {
        self.live[place].as_deref().unwrap_or_default()
    }

    /// The same as [`Self::run`], and the host's watch then has the slots that the step depends on.
    pub fn run_watched(
        &mut self,
        origin: Origin,
        place: usize,
        slots: &mut [i64],
        budget: &mut Budget,
    ) -> Result<(), Unsolved> {
        let live = self.live[place].clone().unwrap_or_default();
        self.host.watch.begin(&live);
        let found = self.run(origin, slots, budget);
        self.host.watch.end(&live);
        found
    }

    /// Finds [`Self::step`]. The slots that matter at the origin are left as they were.
    pub fn run(
        &mut self,
        origin: Origin,
        slots: &mut [i64],
        budget: &mut Budget,
    ) -> Result<(), Unsolved> {
        self.note_origin(origin, slots);
        while !self.find_ways(origin, slots, budget)? {}
        self.restore_origin(slots);
        if let Origin::Roll(place) | Origin::Round(place, _) = origin {
            self.drop_reroll(place)?;
        }
        self.step.branches.clear();
        for way in self.ways.drain(..) {
            self.step.branches.push(StepBranch {
                place: way.place,
                label: self.labels.number(way.label, budget)?,
                changes: way.changes,
            });
        }
        Ok(())
    }

    fn note_origin(&mut self, origin: Origin, slots: &[i64]) {
        for (slot, _) in self.origin.drain(..) {
            self.origin_by_slot[slot as usize] = None;
        }
        self.state_at_origin = 0;
        let (Origin::Roll(place) | Origin::Round(place, _)) = origin else {
            return;
        };
        for &slot in self.live[place].iter().flatten() {
            let value = slots[slot as usize];
            self.origin.push((slot, value));
            self.origin_by_slot[slot as usize] = Some(value);
            self.state_at_origin += usize::from((slot as usize) < self.fight.code.state);
        }
    }

    fn restore_origin(&self, slots: &mut [i64]) {
        for &(slot, value) in &self.origin {
            slots[slot as usize] = value;
        }
    }

    fn restore(&self, way: &Way, slots: &mut [i64]) {
        self.restore_origin(slots);
        for &(slot, value) in self.step.changes_in(&way.changes) {
            slots[slot as usize] = value;
        }
    }

    /// False if it went through a roll that is better made a node. That is then known, and it has to start again.
    fn find_ways(
        &mut self,
        origin: Origin,
        slots: &mut [i64],
        budget: &mut Budget,
    ) -> Result<bool, Unsolved> {
        self.ways.clear();
        self.step.changes.clear();
        self.step.cut = 0.0;
        self.restore_origin(slots);
        self.leave(origin, slots, budget)?;
        if let Origin::Start = origin {
            return Ok(true);
        }
        loop {
            self.merge_ways();
            let goes_on = |way: &&Way| !self.is_meeting[way.place as usize];
            let Some(place) = self.ways.iter().find(goes_on).map(|way| way.place) else {
                return Ok(true);
            };
            if self.ways.len() > MOST_BRANCHES / 2 {
                self.is_meeting[place as usize] = true;
            } else if !self.go_through(place, slots, budget)? {
                self.is_meeting[place as usize] = true;
                return Ok(false);
            }
        }
    }

    /// Finds the ways from the origin up to the next rolls.
    fn leave(
        &mut self,
        origin: Origin,
        slots: &mut [i64],
        budget: &mut Budget,
    ) -> Result<(), Unsolved> {
        let label = EdgeLabel {
            chance: 1.0,
            tallies: 0,
            turns_at: 0,
        };
        let next = match origin {
            Origin::Start => 0,
            Origin::Round(place, RoundLimit::NotReached) => place + 1,
            Origin::Round(place, RoundLimit::Reached) => {
                self.fight.code.ops[place].target().unwrap_or(place + 1)
            }
            Origin::Roll(place) => {
                let way = Way {
                    place: place as u32,
                    changes: 0..0,
                    label,
                };
                return self.roll(&way, slots, budget);
            }
        };
        self.follow(next, label, &[], slots, budget).map(drop)
    }

    /// Takes every way at this place through its roll. False if that makes too many, or runs into a trap: a node can be
    /// left out when it is too rare to matter, and a part of a step cannot.
    fn go_through(
        &mut self,
        place: u32,
        slots: &mut [i64],
        budget: &mut Budget,
    ) -> Result<bool, Unsolved> {
        let here: Vec<Way> = self.ways.extract_if(.., |it| it.place == place).collect();
        for way in &here {
            match self.roll(way, slots, budget) {
                Err(Unsolved::Trap(_)) => return Ok(false),
                rolled => rolled?,
            }
            if self.ways.len() > 2 * MOST_BRANCHES {
                return Ok(false);
            }
        }
        self.merge_ways();
        Ok(self.ways.len() <= MOST_BRANCHES)
    }

    /// Adds a way for each exit of the region that this one has come to.
    fn roll(&mut self, way: &Way, slots: &mut [i64], budget: &mut Budget) -> Result<(), Unsolved> {
        self.restore(way, slots);
        let exits = self.regions.exits(way.place as usize, slots, budget)?;
        if self.host.watch.is_on() {
            let inputs = self.regions.inputs(way.place as usize).iter().copied();
            let written = exits.all.iter().flat_map(|exit| &exit.written.0);
            for slot in inputs.chain(written.map(|(slot, _)| *slot)) {
                self.host.watch.touch(slot);
            }
        }
        self.step.cut += way.label.chance * exits.cut;
        budget.spend(exits.all.len() * (self.origin.len() / SLOTS_MOVED_IN_AN_OP))?;
        for exit in &exits.all {
            self.restore(way, slots);
            exit.written.apply(slots);
            let label = EdgeLabel {
                chance: way.label.chance * exit.chance,
                ..way.label
            };
            let place = self.follow(exit.place, label, &exit.tallies, slots, budget)?;
            // The turns of a loop meet each other.
            self.is_meeting[place] |= self.host.turns_at != 0;
        }
        Ok(())
    }

    /// Adds the way that goes on from this place after `label` and `tallied`, and gives the place that it comes to.
    fn follow(
        &mut self,
        place: usize,
        label: EdgeLabel,
        tallied: &[Increment],
        slots: &mut [i64],
        budget: &mut Budget,
    ) -> Result<usize, Unsolved> {
        self.labels.tallies[label.tallies as usize][..].clone_into(&mut self.host.tallies);
        for tally in tallied {
            self.host.tally(tally.counter as usize, tally.amount);
        }
        self.host.turns_at = 0;
        self.host.ops = 0;
        let paused = interpret::run(self.fight, slots, &mut self.host, place);
        let work = 3 * self.host.ops;
        let place = paused.inspect_err(|_| budget.drain(work))?;
        let changes = self.changes_at(place, slots, budget)?;
        budget.spend(50 + work)?;
        self.host.tallies.retain(|it| it.amount != 0);
        let label = EdgeLabel {
            chance: label.chance,
            tallies: self.labels.number_of_tallies(&self.host.tallies, budget)?,
            turns_at: label.turns_at.max(self.host.turns_at as u32),
        };
        self.ways.push(Way {
            place: place as u32,
            changes,
            label,
        });
        Ok(place)
    }

    /// Adds to the step's changes the slots that matter here and are not as they were at the origin.
    fn changes_at(
        &mut self,
        place: usize,
        slots: &[i64],
        budget: &mut Budget,
    ) -> Result<Range<u32>, Unsolved> {
        if self.live[place].is_none() {
            let live = self.regions.liveness.at(place).map(|slot| slot as Slot);
            let live: Box<[Slot]> = live.collect();
            budget.keep(size_of_val(&live[..]))?;
            self.live[place] = Some(live);
        }
        let first = self.step.changes.len() as u32;
        let capacity = self.step.changes.capacity();
        let mut state_kept = 0;
        for &slot in self.live[place].iter().flatten() {
            let value = slots[slot as usize];
            if self.origin_by_slot[slot as usize] == Some(value) {
                state_kept += usize::from((slot as usize) < self.fight.code.state);
            } else {
                self.step.changes.push((slot, value));
            }
        }
        if self.step.changes.capacity() > capacity {
            budget.keep(8 * (self.step.changes.capacity() - capacity))?;
        }
        // Where some of the state has been changed or forgotten, another state can come to the same.
        self.is_meeting[place] |= state_kept < self.state_at_origin;
        Ok(first..self.step.changes.len() as u32)
    }

    /// Puts the ways in the order of their places, and makes like ones one.
    fn merge_ways(&mut self) {
        let Self {
            ways,
            step,
            is_meeting,
            ..
        } = self;
        let state = |way: &Way| (way.place, step.changes_in(&way.changes));
        ways.sort_by(|a, b| (state(a), a.label.tallies).cmp(&(state(b), b.label.tallies)));
        ways.dedup_by(|next, kept| {
            if state(next) != state(kept) {
                return false;
            }
            let is_like = next.label.tallies == kept.label.tallies;
            if is_like {
                kept.label.chance += next.label.chance;
            } else {
                // At a node they go on as one.
                is_meeting[kept.place as usize] = true;
            }
            is_like
        });
    }

    /// Drops a way that comes back to the origin with nothing tallied, and lets the others share its chance.
    fn drop_reroll(&mut self, origin: usize) -> Result<(), Trap> {
        let is_reroll = |way: &Way| {
            way.place as usize == origin && way.changes.is_empty() && way.label.tallies == 0
        };
        let Some(at) = self.ways.iter().position(is_reroll) else {
            return Ok(());
        };
        let reroll = self.ways.remove(at);
        if self.ways.is_empty()
            && let Op::Loop { fault, .. } = self.fight.code.ops[reroll.label.turns_at as usize]
        {
            return Err(Trap { fault, value: 0 });
        }
        let rest: f64 = self.ways.iter().map(|way| way.label.chance).sum();
        for way in &mut self.ways {
            way.label.chance /= rest;
        }
        self.step.cut /= rest;
        Ok(())
    }
}
