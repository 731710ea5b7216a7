//! The interpreter: what each operation does. Every engine but native code runs the IR through here.

use crate::dice::Operator;
use crate::fight::{Fight, Op, VACANT};
use crate::source::{Diagnostic, limits};

/// In a list of more items than this, a place is found by halving.
const SHORT_LIST: usize = 48;

/// What differs between engines: where rolls come from, and where tallies go.
pub trait Host {
    /// From 1 to `faces`.
    fn die(&mut self, faces: i64) -> i64;
    fn roll(&mut self, dice: i64) -> i64;
    fn tally(&mut self, counter: usize, amount: i64);
    fn rounds_played(&self) -> i64;

    /// Whether to stop before the operation at this place.
    fn pauses(&mut self, _at: usize, _op: &Op, _slots: &[i64]) -> bool {
        false
    }

    fn show(&mut self, _value: i64) {}
    fn note(&mut self, _note: usize) {}
}

/// Another host, with a function that is shown each operation before it is played: its place, and the slots.
pub struct Watched<H, F> {
    pub host: H,
    pub watch: F,
}

impl<H: Host, F: FnMut(usize, &Op, &[i64])> Host for Watched<H, F> {
    fn die(&mut self, faces: i64) -> i64 {
        self.host.die(faces)
    }

    fn roll(&mut self, dice: i64) -> i64 {
        self.host.roll(dice)
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.host.tally(counter, amount);
    }

    fn rounds_played(&self) -> i64 {
        self.host.rounds_played()
    }

    #[inline(always)]
    fn pauses(&mut self, at: usize, op: &Op, slots: &[i64]) -> bool {
        (self.watch)(at, op, slots);
        false
    }
}

/// Play ran into a mistake in the rules.
#[derive(Clone, Copy, Debug)]
pub struct Trap {
    /// Which of [`Fight::faults`] it is.
    pub fault: u32,
    /// The number that was refused.
    pub value: i64,
}

impl Trap {
    pub fn diagnostic(self, fight: &Fight) -> Diagnostic {
        fight.faults[self.fault as usize].diagnostic(self.value)
    }
}

/// Runs from `at` until the trial ends or the host pauses it, and gives the place where it stopped.
#[inline(always)]
pub fn run(
    fight: &Fight,
    slots: &mut [i64],
    host: &mut impl Host,
    mut at: usize,
) -> Result<usize, Trap> {
    let mut steps_left = limits::STEPS.most as i64;
    loop {
        let op = &fight.code.ops[at];
        if host.pauses(at, op, slots) {
            return Ok(at);
        }
        at += 1;
        let value = |slot: u32| slots[slot as usize];
        match *op {
            Op::Copy { to, from } => slots[to as usize] = value(from),
            Op::Math { to, operator, a, b } => {
                slots[to as usize] = unchecked(operator, value(a), value(b))
            }
            Op::Checked {
                to,
                operator,
                a,
                b,
                fault,
            } => {
                let trap = Trap {
                    fault,
                    value: value(b),
                };
                slots[to as usize] = operator.apply(value(a), value(b)).ok_or(trap)?;
            }
            Op::Select { to, test, yes, no } => {
                slots[to as usize] = value(if value(test) != 0 { yes } else { no })
            }
            Op::Fetch {
                to,
                list,
                low,
                index,
            } => {
                let list = &fight.code.lists[list as usize];
                let item = value(index).wrapping_sub(low) as usize;
                slots[to as usize] = list[item.min(list.len() - 1)];
            }
            Op::Load { to, array, index } => slots[to as usize] = slots[array.at(value(index))],
            Op::Store { array, index, from } => {
                let slot = array.at(value(index));
                slots[slot] = value(from);
            }
            Op::Clear(array) => slots[array.slots()].fill(VACANT),
            Op::Insert { array, from } => {
                let new = value(from);
                insert(&mut slots[array.slots()], new);
            }
            Op::Die { to, faces } => slots[to as usize] = host.die(value(faces)),
            Op::Roll { to, dice } => slots[to as usize] = host.roll(value(dice)),
            Op::Tally { counter, amount } => host.tally(value(counter) as usize, value(amount)),
            Op::Within {
                value: slot,
                bounds,
                fault,
            } if !bounds.contains(value(slot)) => {
                return Err(Trap {
                    fault,
                    value: value(slot),
                });
            }
            Op::Jump(target) => at = target as usize,
            Op::Unless { test, target } if value(test) == 0 => at = target as usize,
            Op::Round { exit } if host.rounds_played() >= fight.max_rounds => at = exit as usize,
            Op::Loop {
                target,
                steps,
                fault,
            } => {
                at = target as usize;
                steps_left -= i64::from(steps);
                if steps_left < 0 {
                    return Err(Trap { fault, value: 0 });
                }
            }
            Op::Show(slot) => host.show(value(slot)),
            Op::Note(note) => host.note(note as usize),
            Op::Halt => return Ok(at - 1),
            Op::Within { .. } | Op::Unless { .. } | Op::Round { .. } | Op::Label(_) => {}
        }
    }
}

/// The binder has ruled out a failure, so any value will do for one.
#[inline(always)]
fn unchecked(operator: Operator, a: i64, b: i64) -> i64 {
    operator.apply(a, b).unwrap_or_default()
}

/// Puts a value into a falling list that ends in vacant places. A full list loses its last.
pub fn insert(sorted: &mut [i64], value: i64) {
    if sorted.get(SHORT_LIST).is_none_or(|item| *item == VACANT) {
        return insert_by_passing(sorted, value);
    }
    let place = sorted.partition_point(|item| *item >= value);
    let filled = sorted.partition_point(|item| *item != VACANT);
    if place < sorted.len() {
        let end = filled.clamp(place, sorted.len() - 1);
        sorted.copy_within(place..end, place + 1);
        sorted[place] = value;
    }
}

/// Each place keeps the higher of its own value and the new one, and passes the lower on. That leaves no branch to guess.
fn insert_by_passing(sorted: &mut [i64], mut passing: i64) {
    for item in sorted {
        let old = *item;
        *item = old.max(passing);
        if old == VACANT {
            return;
        }
        passing = old.min(passing);
    }
}

/// Puts the state back as it is when a trial starts. Other slots are always written before they are read.
pub fn restart(fight: &Fight, slots: &mut [i64]) {
    let state = ..fight.code.state;
    slots[state].copy_from_slice(&fight.code.slots[state]);
}
