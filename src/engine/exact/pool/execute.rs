//! Running the code of a pool once for all the ways that its dice can fall, with a formula in each slot.
//!
//! This is symbolic execution. A test that depends on the dice splits the path, and paths that meet are joined again.

use super::extent::PoolExtent;
use super::formula::{Formula, Formulas, NodeKind};
use super::handfuls::Handfuls;
use super::paths::{CodePath, WaitingPath, WaitingPaths};
use super::{Allowance, PoolFailure};
use crate::engine::exact::liveness::Liveness;
use crate::engine::exact::region::{OddsCache, Rolled};
use crate::fight::{Fight, Op, Slot};

const WORK_OF_AN_OP: usize = 30;
/// A loop that the dice can end may take so many turns, and more with the square of the dice. One that goes on for
/// longer most likely rolls until something comes up.
const TURNS_OF_ANY_POOL: usize = 64;

/// A way out of the code. Its node has the values of the slots, and then the amounts for the counters.
pub struct PoolExit {
    pub place: usize,
    pub slots: Vec<usize>,
    pub counters: Vec<u32>,
}

/// An exit, and a flag for the dice that lead to it.
pub struct TakenExit {
    test: Formula,
    exit: Formula,
}

pub struct Execution<'a, 'b> {
    pub fight: &'a Fight,
    pub liveness: &'b Liveness,
    pub extent: &'b mut PoolExtent,
    pub odds: &'b mut OddsCache,
    /// Of the path that is being run. The first slot of a pool holds its number among the [`Handfuls`].
    pub values: &'b mut [Formula],
    pub formulas: Formulas<'a>,
    pub handfuls: Handfuls,
    pub progress: ExecutionProgress,
}

#[derive(Default)]
pub struct ExecutionProgress {
    waiting: WaitingPaths,
    pub exits: Vec<PoolExit>,
    /// In the order of play, in which the first that is met ends the trial.
    pub faults: Vec<TakenExit>,
    endings: Vec<TakenExit>,
    /// Those turns of loops that were taken under another condition than the turn before.
    undecided_turns: usize,
    last_turn: Option<Formula>,
    pub operations: usize,
}

impl Execution<'_, '_> {
    /// Gives the formula of which exit is taken.
    pub fn run(&mut self, allowance: &mut Allowance) -> Result<Formula, PoolFailure> {
        let whole = CodePath {
            condition: Formula::ONE,
            tallies: [].into(),
        };
        self.follow(self.extent.start, whole, allowance)?;
        while let Some((place, waiting)) = self.progress.waiting.take_first() {
            let carried = self.extent.carried(self.liveness, place);
            for (slot, value) in carried.slots.iter().zip(waiting.values) {
                self.values[*slot] = value;
            }
            if self.extent.contains(place) {
                self.follow(place, waiting.path, allowance)?;
            } else {
                self.leave(place, &carried.slots, &waiting.path)?;
            }
        }
        let all = self.progress.faults.iter().chain(&self.progress.endings);
        let mut all = all.rev();
        let mut root = all.next().ok_or(PoolFailure::Unsuited)?.exit;
        for &TakenExit { test, exit } in all {
            root = match test.as_constant() {
                Some(0) => root,
                Some(_) => exit,
                None => self.formulas.rebuild(NodeKind::Branch, &[test, exit, root]),
            };
        }
        Ok(root)
    }

    /// Runs a path until it leaves the code, or another has to catch up with it.
    fn follow(
        &mut self,
        mut place: usize,
        mut path: CodePath,
        allowance: &mut Allowance,
    ) -> Result<(), PoolFailure> {
        while let Some(next) = self.step(place, &mut path, allowance)? {
            self.progress.operations += 1;
            allowance.spend(WORK_OF_AN_OP + std::mem::take(&mut self.formulas.work))?;
            if self.formulas.has_overflowed {
                return Err(PoolFailure::Unsuited);
            }
            place = next;
            if place >= self.progress.waiting.first_place() || !self.extent.contains(place) {
                self.wait_at(place, path);
                break;
            }
        }
        Ok(())
    }

    /// Gives the next place, or `None` after a fault that is certain.
    fn step(
        &mut self,
        place: usize,
        path: &mut CodePath,
        allowance: &mut Allowance,
    ) -> Result<Option<usize>, PoolFailure> {
        let op = self.fight.code.ops[place];
        match op {
            Op::Jump(target) => return Ok(Some(target as usize)),
            Op::Loop { target, .. } => return self.turn(path).map(|()| Some(target as usize)),
            Op::Unless { test, target } => return Ok(Some(self.branch(test, target, place, path))),
            Op::Within { .. } | Op::Checked { .. } if self.is_sure_fault(op, place, path)? => {
                return Ok(None);
            }
            Op::Store { array, index, from } => self.store(array, index, from)?,
            Op::Clear(array) => self.clear(array),
            Op::Insert { array, from } => self.insert(array, from)?,
            Op::Tally { counter, amount } => {
                let counter = self.number(counter)? as u32;
                let amount = self.read(amount);
                let total = path.tallies.entry(counter).or_insert(Formula::ZERO);
                *total = self.formulas.sum(&[*total, amount]);
            }
            Op::Copy { .. }
            | Op::Math { .. }
            | Op::Checked { .. }
            | Op::Select { .. }
            | Op::Fetch { .. }
            | Op::Load { .. }
            | Op::Die { .. }
            | Op::Roll { .. }
            | Op::Within { .. }
            | Op::Round { .. }
            | Op::Show(_)
            | Op::Note(_)
            | Op::Label(_)
            | Op::Halt => {}
        }
        if let Some(to) = op.result() {
            let value = self.result(op, allowance)?;
            self.write(to as usize, value, place, path);
        }
        Ok(Some(place + 1))
    }

    fn result(&mut self, op: Op, allowance: &mut Allowance) -> Result<Formula, PoolFailure> {
        let rolled = match op {
            Op::Copy { from, .. } => return Ok(self.read(from)),
            Op::Math { operator, a, b, .. } | Op::Checked { operator, a, b, .. } => {
                let [a, b] = [a, b].map(|slot| self.read(slot));
                return Ok(self.formulas.math(operator, a, b));
            }
            Op::Select { test, yes, no, .. } => {
                let [test, yes, no] = [test, yes, no].map(|slot| self.read(slot));
                let test = self.formulas.is_not_zero(test);
                return Ok(self.formulas.choose(test, yes, no));
            }
            Op::Fetch {
                list, low, index, ..
            } => {
                let index = self.read(index);
                let index = self.formulas.difference(index, Formula::constant(low));
                return Ok(self.formulas.item(list, index));
            }
            Op::Load { array, index, .. } => return self.load(array, index),
            Op::Die { faces, .. } => Rolled::Die(self.number(faces)?.max(1)),
            Op::Roll { dice, .. } => Rolled::Dice(self.number(dice)?),
            Op::Store { .. }
            | Op::Clear(_)
            | Op::Insert { .. }
            | Op::Tally { .. }
            | Op::Within { .. }
            | Op::Jump(_)
            | Op::Unless { .. }
            | Op::Loop { .. }
            | Op::Round { .. }
            | Op::Show(_)
            | Op::Note(_)
            | Op::Label(_)
            | Op::Halt => return Err(PoolFailure::Unsuited),
        };
        let odds = self.odds.of(rolled, self.fight, allowance.budget)?;
        Ok(self.handfuls.roll(&mut self.formulas, odds))
    }

    pub(super) fn read(&mut self, slot: Slot) -> Formula {
        let Some(pool) = self.extent.pool_with(slot as usize) else {
            return self.values[slot as usize];
        };
        let number = self.values[pool.first as usize].offset;
        let place = i64::from(slot - pool.first);
        self.handfuls.die(&mut self.formulas, number, place)
    }

    /// What a slot holds, which must not depend on the dice.
    fn number(&mut self, slot: Slot) -> Result<i64, PoolFailure> {
        self.read(slot).as_constant().ok_or(PoolFailure::Unsuited)
    }

    /// A counter that may or may not have gone up splits the path, so that each part knows which die it is at.
    fn write(&mut self, slot: usize, value: Formula, place: usize, path: &mut CodePath) {
        self.values[slot] = value;
        let bounds = self.formulas.bounds(value);
        if bounds.size() == 2 && self.extent.counters.contains(&slot) {
            let is_higher = self.formulas.scaled(value, 1, -bounds.low);
            let higher = path.split_off(&mut self.formulas, is_higher);
            self.values[slot] = Formula::constant(bounds.high);
            self.wait_at(place + 1, higher);
            self.values[slot] = Formula::constant(bounds.low);
        }
    }

    fn branch(&mut self, test: Slot, target: u32, place: usize, path: &mut CodePath) -> usize {
        let test = self.read(test);
        let holds = self.formulas.is_not_zero(test);
        if holds == Formula::ZERO {
            return target as usize;
        }
        if holds != Formula::ONE {
            let going_on = path.split_off(&mut self.formulas, holds);
            let jumping = std::mem::replace(path, going_on);
            self.wait_at(target as usize, jumping);
        }
        place + 1
    }

    fn turn(&mut self, path: &CodePath) -> Result<(), PoolFailure> {
        let progress = &mut self.progress;
        let before = progress.last_turn.replace(path.condition);
        progress.undecided_turns += usize::from(before != Some(path.condition));
        if progress.undecided_turns > TURNS_OF_ANY_POOL + 4 * self.handfuls.pooled().pow(2) {
            return Err(PoolFailure::Unsuited);
        }
        Ok(())
    }

    fn wait_at(&mut self, place: usize, path: CodePath) {
        if path.condition == Formula::ZERO {
            return;
        }
        let carried = self.extent.carried(self.liveness, place);
        let values = carried
            .slots
            .iter()
            .map(|slot| self.values[*slot])
            .collect();
        let waiting = WaitingPath { path, values };
        let apart = &carried.is_kept_apart;
        (self.progress.waiting).add(&mut self.formulas, place, waiting, apart);
    }

    fn leave(&mut self, place: usize, slots: &[usize], path: &CodePath) -> Result<(), PoolFailure> {
        if slots
            .iter()
            .any(|slot| self.extent.pool_with(*slot).is_some())
        {
            return Err(PoolFailure::Unsuited);
        }
        let values = slots.iter().map(|slot| self.values[*slot]);
        let values: Vec<Formula> = values.chain(path.tallies.values().copied()).collect();
        let exit = PoolExit {
            place,
            slots: slots.to_vec(),
            counters: path.tallies.keys().copied().collect(),
        };
        let test = path.test(&mut self.formulas);
        let ending = self.add_exit(exit, &values, test);
        self.progress.endings.push(ending);
        Ok(())
    }

    pub(super) fn add_exit(
        &mut self,
        exit: PoolExit,
        values: &[Formula],
        test: Formula,
    ) -> TakenExit {
        let kind = NodeKind::Exit(self.progress.exits.len() as u32);
        self.progress.exits.push(exit);
        let exit = self.formulas.rebuild(kind, values);
        TakenExit { test, exit }
    }
}
