//! The places where play comes together again, and what is known when it does.

use rustc_hash::FxHashMap;

use super::Builder;
use super::stop::{Stop, Written};
use super::value::Value;
use crate::fight::value_set::ValueSet;
use crate::fight::{Op, Slot};

/// What some locals are known to hold, by their numbers.
#[derive(Clone, Default)]
pub struct Facts(pub FxHashMap<usize, ValueSet>);

impl Facts {
    /// Keeps what holds whichever of two ways play came by.
    pub(super) fn join(&mut self, other: &Self) {
        self.0.retain(|local, _| other.0.contains_key(local));
        for (local, known) in &mut self.0 {
            *known = known.join(other.0[local]);
        }
    }
}

/// A place further on that several jumps may go to, each with a value.
#[derive(Clone, Copy, Default)]
pub struct Exit(usize);

#[derive(Default)]
pub(super) struct Jumps {
    /// How many labels have been made.
    pub labels: u32,
    /// The exits that have not been reached yet, the nearest last.
    open: Vec<OpenExit>,
}

struct OpenExit {
    label: u32,
    arrivals: Option<Arrivals>,
}

/// All the jumps to an exit so far, taken together.
struct Arrivals {
    result: Slot,
    value: Value,
    facts: Facts,
}

impl Builder {
    pub fn label(&mut self) -> u32 {
        self.jumps.labels += 1;
        self.jumps.labels - 1
    }

    pub(super) fn open_exit(&mut self) -> Exit {
        let label = self.label();
        self.jumps.open.push(OpenExit {
            label,
            arrivals: None,
        });
        Exit(self.jumps.open.len() - 1)
    }

    /// Places the nearest exit. `last` is the value of play that got here without a jump, if any did.
    pub(super) fn close_exit(&mut self, exit: Exit, last: Option<Value>) -> Written<Value> {
        let is_jumped_to = self.jumps.open[exit.0].arrivals.is_some();
        if is_jumped_to && let Some(value) = &last {
            self.arrive(exit, value.clone());
        }
        let OpenExit { label, arrivals } = self.jumps.open.remove(exit.0);
        let Some(arrivals) = arrivals else {
            return last.ok_or(Stop::Unreachable);
        };
        self.emit(Op::Label(label));
        self.facts = arrivals.facts;
        Ok(arrivals.value)
    }

    pub fn jump<T>(&mut self, exit: Exit, value: Value) -> Written<T> {
        self.arrive(exit, value);
        Err(Stop::Unreachable)
    }

    pub(super) fn arrive(&mut self, exit: Exit, value: Value) {
        let earlier = self.jumps.open[exit.0].arrivals.take();
        let result = match &earlier {
            Some(earlier) => earlier.result,
            None => self.fresh(),
        };
        self.copy(result, &value);
        self.emit(Op::Jump(self.jumps.open[exit.0].label));
        let arrivals = match earlier {
            Some(mut all) => {
                all.value = Value::held(result, all.value.known().join(value.known()));
                all.facts.join(&self.facts);
                all
            }
            None => Arrivals {
                result,
                value,
                facts: self.facts.clone(),
            },
        };
        self.jumps.open[exit.0].arrivals = Some(arrivals);
    }
}
