//! Branches, and steps that can be left early.

use super::exits::{Exit, Facts};
use super::stop::{Stop, Written, if_reached};
use super::value::Value;
use super::{Builder, Enclosure};
use crate::dice::Operator;
use crate::fight::{Op, Slot};

/// Two arms with at most this many operations between them are both run, which is cheaper than a branch on a roll.
const SHORT_ARMS: usize = 12;

/// Anything that writes code with a [`Builder`]. The steps of a branch or a loop are handed the whole writer.
pub trait Writer: Sized {
    fn builder(&mut self) -> &mut Builder;

    fn in_context<T>(
        &mut self,
        change: impl FnOnce(&mut Enclosure),
        steps: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.builder().context.clone();
        change(&mut self.builder().context);
        let result = steps(self);
        self.builder().context = outer;
        result
    }

    /// Steps that give a value, at their end or by a jump to the exit that they are handed.
    fn with_exit(
        &mut self,
        steps: impl FnOnce(&mut Self, Exit) -> Written<Value>,
    ) -> Written<Value> {
        let exit = self.builder().open_exit();
        let last = if_reached(steps(self, exit))?;
        self.builder().close_exit(exit, last)
    }

    /// The same, for steps that give no value.
    fn block(&mut self, steps: impl FnOnce(&mut Self, Exit) -> Written) -> Written {
        self.with_exit(|writer, exit| steps(writer, exit).map(|()| Value::NOTHING))?;
        Ok(())
    }

    fn choose(
        &mut self,
        test: &Value,
        yes: impl FnOnce(&mut Self) -> Written<Value>,
        no: impl FnOnce(&mut Self) -> Written<Value>,
    ) -> Written<Value> {
        if let Some(holds) = test.truth() {
            return if holds { yes(self) } else { no(self) };
        }
        let outer_slots = self.builder().code.slots.len() as Slot;
        let facts = self.builder().facts.clone();
        let yes = Arm::write(self, yes)?;
        self.builder().facts = facts;
        let no = Arm::write(self, no)?;
        let fork = Fork { test, outer_slots };
        self.builder().join_arms(fork, yes, no)
    }

    fn when(&mut self, test: &Value, steps: impl FnOnce(&mut Self) -> Written) -> Written {
        let yes = |writer: &mut Self| steps(writer).map(|()| Value::NOTHING);
        self.choose(test, yes, |_| Ok(Value::NOTHING))?;
        Ok(())
    }

    fn unless(&mut self, test: &Value, steps: impl FnOnce(&mut Self) -> Written) -> Written {
        let no = |writer: &mut Self| steps(writer).map(|()| Value::NOTHING);
        self.choose(test, |_| Ok(Value::NOTHING), no)?;
        Ok(())
    }
}

impl Writer for Builder {
    fn builder(&mut self) -> &mut Builder {
        self
    }
}

/// One way of a branch, taken out of the code until both have been written.
struct Arm {
    ops: Vec<Op>,
    /// `None` if play does not get to its end.
    value: Option<Value>,
    facts: Facts,
}

#[derive(Clone, Copy)]
struct Fork<'a> {
    test: &'a Value,
    /// The slots below this were made before the branch, so that writing to one is seen after it.
    outer_slots: Slot,
}

#[derive(Clone, Copy)]
enum Taken {
    IfTrue,
    IfFalse,
}

impl Arm {
    fn write<W: Writer>(
        writer: &mut W,
        steps: impl FnOnce(&mut W) -> Written<Value>,
    ) -> Written<Self> {
        let start = writer.builder().mark();
        let value = if_reached(steps(writer))?;
        let builder = writer.builder();
        Ok(Self {
            ops: builder.code.ops.split_off(start.0),
            value,
            facts: builder.facts.clone(),
        })
    }
}

impl Builder {
    pub fn jump_unless(&mut self, test: &Value, exit: Exit) -> Written {
        self.unless(test, |builder| builder.jump(exit, Value::NOTHING))
    }

    fn join_arms(&mut self, fork: Fork, yes: Arm, no: Arm) -> Written<Value> {
        let ops = || yes.ops.iter().chain(&no.ops);
        if let (Some(first), Some(second)) = (&yes.value, &no.value)
            && self.style.folds
            && ops().count() <= SHORT_ARMS
            && ops().all(|op| is_harmless(*op))
        {
            self.if_convert(&yes.ops, fork, Taken::IfTrue);
            self.if_convert(&no.ops, fork, Taken::IfFalse);
            self.facts.join(&yes.facts);
            return Ok(self.select(fork.test, first, second));
        }
        self.with_exit(|builder, end| {
            let test = builder.slot(fork.test);
            let target = builder.label();
            builder.emit(Op::Unless { test, target });
            if let Some(value) = builder.put_back(yes) {
                builder.arrive(end, value);
            }
            builder.emit(Op::Label(target));
            builder.put_back(no).ok_or(Stop::Unreachable)
        })
    }

    fn put_back(&mut self, arm: Arm) -> Option<Value> {
        self.code.ops.extend(arm.ops);
        self.facts = arm.facts;
        arm.value
    }

    /// Writes an arm without its branch. What it does to outer slots and tallies only holds if the arm is taken.
    fn if_convert(&mut self, ops: &[Op], fork: Fork, taken: Taken) {
        let guard = |builder: &mut Self, to: Slot, new: Slot, old: Slot| {
            let test = builder.slot(fork.test);
            let (yes, no) = match taken {
                Taken::IfTrue => (new, old),
                Taken::IfFalse => (old, new),
            };
            builder.emit(Op::Select { to, test, yes, no });
        };
        for &op in ops {
            if let Op::Copy { to, from } = op
                && to < fork.outer_slots
            {
                guard(self, to, from, to);
            } else if let Op::Select { to, test, yes, no } = op
                && to < fork.outer_slots
            {
                let new = self.compute(|to| Op::Select { to, test, yes, no });
                guard(self, to, new, to);
            } else if let Op::Tally { counter, amount } = op {
                let guarded = self.fresh();
                let zero = self.constant(0);
                guard(self, guarded, amount, zero);
                self.emit(Op::Tally {
                    counter,
                    amount: guarded,
                });
            } else {
                self.code.ops.push(op);
            }
        }
    }
}

/// Whether an operation can be run when its arm was not taken.
fn is_harmless(op: Op) -> bool {
    match op {
        Op::Math { operator, .. } => !matches!(
            operator,
            Operator::Divide | Operator::Remainder | Operator::NthBit
        ),
        Op::Copy { .. }
        | Op::Select { .. }
        | Op::Fetch { .. }
        | Op::Load { .. }
        | Op::Tally { .. } => true,
        Op::Checked { .. }
        | Op::Store { .. }
        | Op::Clear(_)
        | Op::Insert { .. }
        | Op::Die { .. }
        | Op::Roll { .. }
        | Op::Within { .. }
        | Op::Jump(_)
        | Op::Unless { .. }
        | Op::Loop { .. }
        | Op::Round { .. }
        | Op::Show(_)
        | Op::Note(_)
        | Op::Label(_)
        | Op::Halt => false,
    }
}
