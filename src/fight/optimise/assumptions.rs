//! What a pass assumes of values that it meets before the code that writes them: at the top of a loop, or in an array.
//!
//! A pass starts from the narrowest guess. If it sees a value outside that, its code is thrown away and the guess is
//! widened. A pass that sees nothing new has proved its guesses, and the next one starts from just what it saw.

use rustc_hash::FxHashMap;

use crate::dice::Bounds;
use crate::fight::Slot;
use crate::fight::value_set::ValueSet;

/// The steps by which a guess widens.
const LOWS: [i64; 2] = [0, -1];
const HIGHS: [i64; 3] = [1, 63, i16::MAX as i64];
/// After so many failures a wrong guess loses its bound at once, and after twice as many nothing is assumed at all.
const PATIENCE: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guessed {
    /// What a slot holds as play goes round a loop, which is known by its fault.
    Carried { fault: u32, slot: Slot },
    /// What the array that starts at this slot holds.
    Array(usize),
}

#[derive(Clone, Default)]
pub struct Assumptions {
    guesses: FxHashMap<Guessed, ValueSet>,
    /// In this pass. Copies of a loop share their subjects, and each has to hold for all that any of them sees.
    assumed: Vec<(Guessed, ValueSet)>,
    seen: FxHashMap<Guessed, ValueSet>,
    /// In a row.
    failures: u32,
}

impl Assumptions {
    /// All that something can be, given what it is at first.
    pub fn assume(&mut self, subject: Guessed, first: ValueSet) -> ValueSet {
        let assumed = match self.guesses.get(&subject) {
            _ if self.failures >= 2 * PATIENCE => Bounds::ANY.into(),
            Some(guess) => guess.join(first),
            None => first,
        };
        self.assumed.push((subject, assumed));
        assumed
    }

    pub fn see(&mut self, subject: Guessed, known: ValueSet) {
        let seen = self.seen.entry(subject).or_insert(known);
        *seen = seen.join(known);
    }

    /// Says whether all that the pass assumed held.
    pub fn end_pass(&mut self) -> bool {
        let seen = std::mem::take(&mut self.seen);
        let mut all_held = true;
        for (subject, assumed) in std::mem::take(&mut self.assumed) {
            if let Some(seen) = seen.get(&subject)
                && assumed.join(*seen) != assumed
            {
                all_held = false;
                self.guesses.insert(subject, self.widen(assumed, *seen));
            }
        }
        if all_held {
            self.guesses = seen;
            self.failures = 0;
        } else {
            self.failures += 1;
        }
        all_held
    }

    fn widen(&self, assumed: ValueSet, seen: ValueSet) -> ValueSet {
        let is_patient = self.failures < PATIENCE;
        let Bounds { mut low, mut high } = assumed.bounds;
        if seen.bounds.low < low {
            let step = LOWS.into_iter().find(|step| *step <= seen.bounds.low);
            low = step.filter(|_| is_patient).unwrap_or(i64::MIN);
        }
        if seen.bounds.high > high {
            let step = HIGHS.into_iter().find(|step| *step >= seen.bounds.high);
            high = step.filter(|_| is_patient).unwrap_or(i64::MAX);
        }
        Bounds::new(low, high).into()
    }
}
