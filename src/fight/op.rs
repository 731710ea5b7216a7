//! The operations of the IR, and which slots and places each of them touches.

// A new operation has to be given its part in each of these.
#![warn(clippy::wildcard_enum_match_arm)]

use std::ops::Range;

use crate::dice::{Bounds, Operator};

/// A place in the one array of whole numbers that a trial works on.
pub type Slot = u32;

/// What a sorted array holds after its last item.
pub const VACANT: i64 = i64::MIN;

/// Slots side by side. There is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub first: Slot,
    pub length: u32,
}

/// An index that is out of range reads or writes the last item, so no operation can leave its array.
/// `fault` is a place in [`Fight::faults`](super::Fight).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Copy {
        to: Slot,
        from: Slot,
    },
    /// Arithmetic that is known not to overflow or divide by zero.
    Math {
        to: Slot,
        operator: Operator,
        a: Slot,
        b: Slot,
    },
    /// Arithmetic that traps if it overflows or divides by zero.
    Checked {
        to: Slot,
        operator: Operator,
        a: Slot,
        b: Slot,
        fault: u32,
    },
    /// `yes` unless the test is 0, and then `no`.
    Select {
        to: Slot,
        test: Slot,
        yes: Slot,
        no: Slot,
    },
    /// An item of a constant list, whose first item has the index `low`.
    Fetch {
        to: Slot,
        list: u32,
        low: i64,
        index: Slot,
    },
    Load {
        to: Slot,
        array: Array,
        index: Slot,
    },
    Store {
        array: Array,
        index: Slot,
        from: Slot,
    },
    /// Empties a sorted array.
    Clear(Array),
    /// Puts a value into a sorted array, the highest first.
    Insert {
        array: Array,
        from: Slot,
    },
    /// A number from 1 to what `faces` holds.
    Die {
        to: Slot,
        faces: Slot,
    },
    /// `dice` holds a number from the [`Interned`](super::Interned).
    Roll {
        to: Slot,
        dice: Slot,
    },
    /// Adds to the counter whose number `counter` holds.
    Tally {
        counter: Slot,
        amount: Slot,
    },
    /// Traps unless the value is within the bounds. With empty bounds it always does.
    Within {
        value: Slot,
        bounds: Bounds,
        fault: u32,
    },
    /// Forward.
    Jump(u32),
    /// Forward, if the test is 0.
    Unless {
        test: Slot,
        target: u32,
    },
    /// Backward. It counts toward the limit of steps in a trial.
    Loop {
        target: u32,
        steps: u32,
        fault: u32,
    },
    /// Stands between two rounds, and jumps forward once `max_rounds` have been played.
    Round {
        exit: u32,
    },
    /// Gives a value to the next [`Op::Note`].
    Show(Slot),
    /// Tells one of [`Fight::notes`](super::Fight), in a trace.
    Note(u32),
    /// Marks the target of a jump while the code is being built.
    Label(u32),
    /// Ends the trial.
    Halt,
}

impl Array {
    pub fn slots(self) -> Range<usize> {
        self.first as usize..(self.first + self.length) as usize
    }

    #[inline(always)]
    pub fn at(self, index: i64) -> usize {
        self.first as usize + (index as usize).min(self.length as usize - 1)
    }
}

impl Op {
    /// The single slots that it reads.
    pub fn operands(self) -> impl Iterator<Item = Slot> {
        let (slots, count) = match self {
            Self::Select { test, yes, no, .. } => ([test, yes, no], 3),
            Self::Math { a, b, .. }
            | Self::Checked { a, b, .. }
            | Self::Store {
                index: a, from: b, ..
            }
            | Self::Tally {
                counter: a,
                amount: b,
            } => ([a, b, 0], 2),
            Self::Copy { from: a, .. }
            | Self::Fetch { index: a, .. }
            | Self::Load { index: a, .. }
            | Self::Insert { from: a, .. }
            | Self::Die { faces: a, .. }
            | Self::Roll { dice: a, .. }
            | Self::Within { value: a, .. }
            | Self::Unless { test: a, .. }
            | Self::Show(a) => ([a, 0, 0], 1),
            Self::Clear(_)
            | Self::Jump(_)
            | Self::Loop { .. }
            | Self::Round { .. }
            | Self::Note(_)
            | Self::Label(_)
            | Self::Halt => ([0; 3], 0),
        };
        slots.into_iter().take(count)
    }

    /// The single slot that it writes.
    pub fn result(mut self) -> Option<Slot> {
        self.result_mut().copied()
    }

    pub fn result_mut(&mut self) -> Option<&mut Slot> {
        match self {
            Self::Copy { to, .. }
            | Self::Math { to, .. }
            | Self::Checked { to, .. }
            | Self::Select { to, .. }
            | Self::Fetch { to, .. }
            | Self::Load { to, .. }
            | Self::Die { to, .. }
            | Self::Roll { to, .. } => Some(to),
            Self::Store { .. }
            | Self::Clear(_)
            | Self::Insert { .. }
            | Self::Tally { .. }
            | Self::Within { .. }
            | Self::Jump(_)
            | Self::Unless { .. }
            | Self::Loop { .. }
            | Self::Round { .. }
            | Self::Show(_)
            | Self::Note(_)
            | Self::Label(_)
            | Self::Halt => None,
        }
    }

    pub fn array(self) -> Option<Array> {
        match self {
            Self::Load { array, .. }
            | Self::Store { array, .. }
            | Self::Clear(array)
            | Self::Insert { array, .. } => Some(array),
            Self::Copy { .. }
            | Self::Math { .. }
            | Self::Checked { .. }
            | Self::Select { .. }
            | Self::Fetch { .. }
            | Self::Die { .. }
            | Self::Roll { .. }
            | Self::Tally { .. }
            | Self::Within { .. }
            | Self::Jump(_)
            | Self::Unless { .. }
            | Self::Loop { .. }
            | Self::Round { .. }
            | Self::Show(_)
            | Self::Note(_)
            | Self::Label(_)
            | Self::Halt => None,
        }
    }

    /// Every slot whose value may matter to it.
    pub fn reads(self) -> impl Iterator<Item = usize> {
        let reads_array = matches!(self, Self::Load { .. } | Self::Insert { .. });
        let array = self.array().filter(|_| reads_array);
        let single = self.operands().map(|slot| slot as usize);
        single.chain(array.into_iter().flat_map(Array::slots))
    }

    /// Every slot that it may change.
    pub fn writes(self) -> impl Iterator<Item = usize> {
        let array = self.array().filter(|_| !matches!(self, Self::Load { .. }));
        let single = self.result().into_iter().map(|slot| slot as usize);
        single.chain(array.into_iter().flat_map(Array::slots))
    }

    pub fn is_roll(self) -> bool {
        matches!(self, Self::Die { .. } | Self::Roll { .. })
    }

    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump(target)
            | Self::Unless { target, .. }
            | Self::Loop { target, .. }
            | Self::Round { exit: target } => Some(target),
            Self::Copy { .. }
            | Self::Math { .. }
            | Self::Checked { .. }
            | Self::Select { .. }
            | Self::Fetch { .. }
            | Self::Load { .. }
            | Self::Store { .. }
            | Self::Clear(_)
            | Self::Insert { .. }
            | Self::Die { .. }
            | Self::Roll { .. }
            | Self::Tally { .. }
            | Self::Within { .. }
            | Self::Show(_)
            | Self::Note(_)
            | Self::Label(_)
            | Self::Halt => None,
        }
    }

    pub fn target(mut self) -> Option<usize> {
        self.target_mut().map(|target| *target as usize)
    }

    /// Whether play can go on to the operation after it.
    pub fn falls_through(self) -> bool {
        !matches!(self, Self::Jump(_) | Self::Loop { .. } | Self::Halt)
    }

    /// The places that play can go to from this operation, which stands at `at`.
    pub fn successors(self, at: usize) -> impl Iterator<Item = usize> {
        let next = self.falls_through().then_some(at + 1);
        next.into_iter().chain(self.target())
    }
}
