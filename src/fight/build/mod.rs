//! Writing IR, with no code for what is known beforehand. Nothing here knows the rules language.
//!
//! A [`Builder`] holds the code so far, and adds slots and operations to it. [`Writer`] and [`WriteLoops`] add branches
//! and loops, for anything that has a builder.

mod arithmetic;
mod budget;
mod checks;
mod exits;
mod flow;
mod followers;
mod loops;
mod slots;
mod stop;
mod value;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

pub use self::arithmetic::LONGEST_MAP;
pub use self::budget::WorkBudget;
pub use self::exits::{Exit, Facts};
pub use self::flow::Writer;
pub use self::loops::{LoopSize, Turns, WriteLoops};
pub use self::slots::Scratch;
pub use self::stop::{Stop, Written, if_reached};
pub use self::value::Value;
use super::{Code, Fault, Note, Op, Slot, Style};
use crate::source::Span;

pub struct Builder {
    pub style: Style,
    pub budget: WorkBudget,
    pub context: Enclosure,
    /// What the locals that are assigned again hold at this point of the code.
    pub facts: Facts,
    /// The dice that the rolls so far throw beyond the first of each, which count toward the limit of steps.
    pub extra_dice: u64,
    code: Code,
    constants: FxHashMap<i64, Slot>,
    lists: IndexSet<Vec<i64>>,
    jumps: exits::Jumps,
    followers: Vec<followers::Follower>,
    remarks: CodeTables,
}

/// What the code that is being written stands within.
#[derive(Clone, Default)]
pub struct Enclosure {
    /// For a fault, such as ``the rule `wound` ``.
    pub within: String,
    /// The innermost `while`, which takes the blame if a trial runs too long.
    pub endless: Option<Span>,
    /// It is within a loop over figures, or a pick.
    pub in_turn: bool,
    /// A starting value is being worked out, so everything is a constant and no code is kept.
    pub is_evaluating: bool,
    /// A filter is being tried on each figure, in the hope that no code is needed.
    pub is_trying: bool,
}

/// What operations refer to by number, and what they add to.
pub struct CodeTables {
    pub faults: Vec<Fault>,
    pub notes: Vec<Note>,
    /// For each counter, whether any code may add to it.
    pub tallied: Vec<bool>,
}

/// A point in the code, to which it can be cut back.
#[derive(Clone, Copy, PartialEq)]
pub struct CodePosition(usize);

impl Builder {
    pub fn new(style: Style, budget: WorkBudget, counters: usize) -> Self {
        Self {
            style,
            budget,
            context: Enclosure::default(),
            facts: Facts::default(),
            extra_dice: 0,
            code: Code::default(),
            constants: FxHashMap::default(),
            lists: IndexSet::new(),
            jumps: exits::Jumps::default(),
            followers: Vec::new(),
            remarks: CodeTables {
                faults: Vec::new(),
                notes: Vec::new(),
                tallied: vec![false; counters],
            },
        }
    }

    pub fn emit(&mut self, op: Op) {
        if !self.context.is_evaluating {
            self.budget.count_operation();
        }
        self.code.ops.push(op);
    }

    pub fn mark(&self) -> CodePosition {
        CodePosition(self.code.ops.len())
    }

    pub fn cut_back_to(&mut self, mark: CodePosition) {
        self.code.ops.truncate(mark.0);
    }

    /// Forgets all slots, so that the state can be laid out from the first.
    pub fn begin_state(&mut self) {
        self.code = Code::default();
        self.constants.clear();
    }

    pub fn end_state(&mut self) {
        self.code.state = self.code.slots.len();
    }

    pub fn tally(&mut self, counter: &Value, amount: &Value) {
        if amount.constant() == Some(0) {
            return;
        }
        self.tell_followers(counter, amount);
        self.count_listing(counter);
        for counter in counter.possibilities() {
            self.remarks.tallied[counter as usize] = true;
        }
        let counter = self.slot(counter);
        let amount = self.slot(amount);
        self.emit(Op::Tally { counter, amount });
    }

    pub fn is_telling(&self) -> bool {
        self.style.tells && !self.context.is_evaluating
    }

    /// Has a trace say something of these values.
    pub fn tell(&mut self, note: Note, values: &[&Value]) {
        if !self.is_telling() {
            return;
        }
        for value in values {
            let slot = self.slot(value);
            self.emit(Op::Show(slot));
        }
        let number = self.remarks.notes.len() as u32;
        self.remarks.notes.push(note);
        self.emit(Op::Note(number));
    }

    pub fn finish(mut self) -> (Code, CodeTables) {
        if self.style.folds {
            self.code.drop_unused();
        }
        self.code.place_labels(self.jumps.labels);
        self.code.lists = self.lists.into_iter().collect();
        (self.code, self.remarks)
    }
}
