//! Branches, loops, and the places where play comes together again.

use rustc_hash::FxHashMap;

use super::{Binder, Op, Slot, Value, ValueSet};
use crate::dice::{Bounds, Operator};
use crate::fight::fault::Cause;
use crate::source::Span;

/// Two arms with at most this many operations between them are both run, which is cheaper than a branch on a roll.
const SHORT_ARMS: usize = 12;
/// A counting loop is written out if it has at most so many turns, and at most so many expressions in all.
const UNROLLED_TURNS: u64 = 8;
const UNROLLED_WEIGHT: u64 = 600;
/// A turn of a loop is one step, and one more for each so many operations in it.
const OPS_IN_A_STEP: usize = 8;

type Facts = FxHashMap<usize, ValueSet>;

/// A place that several jumps may go to, each with a value.
pub struct Exit {
    label: u32,
    result: Option<Slot>,
    arrivals: Option<(Value, Facts)>,
}

struct Arm {
    ops: Vec<Op>,
    value: Option<Value>,
    facts: Facts,
}

fn join(facts: &mut Facts, other: &Facts) {
    facts.retain(|local, known| {
        other
            .get(local)
            .inspect(|other| *known = known.join(**other))
            .is_some()
    });
}

impl Binder<'_> {
    pub(super) fn label(&mut self) -> u32 {
        self.labels += 1;
        self.labels - 1
    }

    /// Steps that may be left early, by a jump to the exit that they are handed.
    pub(super) fn leavable(
        &mut self,
        steps: impl FnOnce(&mut Self, usize) -> Option<Value>,
    ) -> Option<Value> {
        let (label, exit) = (self.label(), self.exits.len());
        self.exits.push(Exit {
            label,
            result: None,
            arrivals: None,
        });
        let last = steps(self, exit);
        if self.exits[exit].arrivals.is_none() {
            self.exits.pop();
            return last;
        }
        last.and_then(|value| self.jump::<()>(exit, value));
        let (value, facts) = self.exits.pop()?.arrivals?;
        self.emit(Op::Label(label));
        self.facts = facts;
        Some(value)
    }

    pub(super) fn jump<T>(&mut self, exit: usize, value: Value) -> Option<T> {
        let result = self.exits[exit].result.unwrap_or_else(|| self.fresh());
        self.copy(result, &value);
        self.emit(Op::Jump(self.exits[exit].label));
        self.exits[exit].result = Some(result);
        match &mut self.exits[exit].arrivals {
            Some((earlier, facts)) => {
                *earlier = Value::held(result, earlier.known().join(value.known()));
                join(facts, &self.facts);
            }
            none => *none = Some((value, self.facts.clone())),
        }
        None
    }

    pub(super) fn jump_unless(&mut self, test: &Value, exit: usize) -> Option<Value> {
        self.choose(
            test,
            |_| Some(Value::NOTHING),
            |binder| binder.jump(exit, Value::NOTHING),
        )
    }

    pub(super) fn when(
        &mut self,
        test: &Value,
        steps: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        self.choose(
            test,
            |binder| steps(binder).map(|_| Value::NOTHING),
            |_| Some(Value::NOTHING),
        )
    }

    pub(super) fn choose(
        &mut self,
        test: &Value,
        yes: impl FnOnce(&mut Self) -> Option<Value>,
        no: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        if let Some(holds) = test.truth() {
            return if holds { yes(self) } else { no(self) };
        }
        let (outer_slots, facts) = (self.code.slots.len() as Slot, self.facts.clone());
        let yes = self.arm(yes);
        self.facts = facts;
        let no = self.arm(no);
        let ops = || yes.ops.iter().chain(&no.ops);
        if let (Some(first), Some(second)) = (&yes.value, &no.value)
            && self.style.folds
            && ops().count() <= SHORT_ARMS
            && ops().all(is_harmless)
        {
            self.if_convert(&yes.ops, test, true, outer_slots);
            self.if_convert(&no.ops, test, false, outer_slots);
            join(&mut self.facts, &yes.facts);
            return Some(self.select(test, first, second));
        }
        self.leavable(|binder, end| {
            let (test, target) = (binder.slot(test), binder.label());
            binder.emit(Op::Unless { test, target });
            binder
                .resume(yes)
                .and_then(|value| binder.jump::<()>(end, value));
            binder.emit(Op::Label(target));
            binder.resume(no)
        })
    }

    fn arm(&mut self, steps: impl FnOnce(&mut Self) -> Option<Value>) -> Arm {
        let start = self.code.ops.len();
        let value = steps(self);
        Arm {
            ops: self.code.ops.split_off(start),
            value,
            facts: self.facts.clone(),
        }
    }

    fn resume(&mut self, arm: Arm) -> Option<Value> {
        self.code.ops.extend(arm.ops);
        self.facts = arm.facts;
        arm.value
    }

    /// Writes an arm without its branch. What it does to `outer_slots` and tallies only holds if the test `is` so.
    fn if_convert(&mut self, ops: &[Op], test: &Value, is: bool, outer_slots: Slot) {
        for &op in ops {
            let guarded = |binder: &mut Self, to: Slot, new: Slot, old: Slot| {
                let ((yes, no), test) =
                    (if is { (new, old) } else { (old, new) }, binder.slot(test));
                binder.emit(Op::Select { to, test, yes, no });
            };
            match op {
                Op::Copy { to, from } if to < outer_slots => guarded(self, to, from, to),
                Op::Select { to, test, yes, no } if to < outer_slots => {
                    let new = self.compute(|to| Op::Select { to, test, yes, no });
                    guarded(self, to, new, to);
                }
                Op::Tally { counter, amount } => {
                    let (to, zero) = (self.fresh(), self.constant(0));
                    guarded(self, to, amount, zero);
                    self.emit(Op::Tally {
                        counter,
                        amount: to,
                    });
                }
                _ => self.code.ops.push(op),
            }
        }
    }

    /// The body over and over, until it jumps away.
    pub(super) fn forever(
        &mut self,
        span: &Span,
        mut body: impl FnMut(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        while self.context.is_settling {
            body(self)?;
            self.spend(200, span)?;
        }
        let (target, start) = (self.label(), self.code.ops.len());
        self.emit(Op::Label(target));
        self.facts.clear();
        body(self)?;
        let steps = (1 + (self.code.ops.len() - start) / OPS_IN_A_STEP) as u32;
        let fault = self.fault(Cause::Endless, self.context.endless.unwrap_or(span));
        self.emit(Op::Loop {
            target,
            steps,
            fault,
        });
        None
    }

    /// The body once for each number from `low` to `high`. `weight` is about how many expressions it has.
    pub(super) fn counting(
        &mut self,
        (low, high): (&Value, &Value),
        (weight, span): (u64, &Span),
        mut body: impl FnMut(&mut Self, Value) -> Option<Value>,
    ) -> Option<Value> {
        let all = Bounds::new(low.bounds().low, high.bounds().high);
        let is_short =
            self.unrolls && all.size() <= UNROLLED_TURNS && all.size() * weight <= UNROLLED_WEIGHT;
        let is_unrolled =
            low.constant().is_some() && (is_short || all.size() == 1 || self.context.is_settling);
        self.leavable(|binder, done| {
            let mut turn = |binder: &mut Self, number: Value| {
                let goes_on = binder.math(Operator::AtMost, &number, high);
                binder.jump_unless(&goes_on, done)?;
                let within = number.known().meet(all)?;
                let number = binder.assume(number, within);
                binder.spend(200, span)?;
                body(binder, number)
            };
            if is_unrolled || all.low > all.high {
                return all.values().try_fold(Value::NOTHING, |_, number| {
                    turn(binder, Value::Constant(number))
                });
            }
            let next = binder.scratch(
                low,
                low.bounds().join(Bounds::only(all.high.saturating_add(1))),
            );
            binder.forever(span, |binder| {
                let number = binder.get(next);
                turn(binder, number.clone())?;
                let number = binder.math_with(Operator::Add, &number, 1);
                binder.put(next, &number);
                Some(Value::NOTHING)
            })
        })
        .map(|_| Value::NOTHING)
    }
}

/// Whether an operation can be run when its arm was not taken.
fn is_harmless(op: &Op) -> bool {
    match op {
        Op::Math { operator, .. } => !matches!(
            operator,
            Operator::Divide | Operator::Remainder | Operator::NthBit
        ),
        _ => matches!(
            op,
            Op::Copy { .. }
                | Op::Select { .. }
                | Op::Fetch { .. }
                | Op::Load { .. }
                | Op::Tally { .. }
        ),
    }
}
