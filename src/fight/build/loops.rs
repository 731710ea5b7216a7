//! Loops, which are written out turn by turn when they are short.

use super::Builder;
use super::exits::{Exit, Facts};
use super::flow::Writer;
use super::stop::{Stop, Written};
use super::value::Value;
use crate::dice::{Bounds, Operator};
use crate::fight::Op;
use crate::fight::fault::Cause;
use crate::source::Span;

/// A counting loop is written out if it has at most so many turns, and at most so many expressions in all.
const UNROLLED_TURNS: u64 = 8;
const UNROLLED_WEIGHT: u64 = 600;
/// A turn of a loop is one step, and one more for each so many operations in it and for each extra die.
const OPS_IN_A_STEP: u64 = 8;
const WORK_OF_A_TURN: u64 = 200;

#[derive(Clone, Copy)]
pub struct LoopSize<'a> {
    /// About how many expressions its body has.
    pub weight: u64,
    pub span: &'a Span,
}

impl<'a> LoopSize<'a> {
    pub fn new(weight: u64, span: &'a Span) -> Self {
        Self { weight, span }
    }
}

/// How the turns of a loop count toward the limit of steps in a trial.
#[derive(Clone, Copy)]
pub enum Turns {
    Counted,
    /// They go through one word of a large set, and the loop over its words is counted for them. Otherwise every figure
    /// of a large army looking at every other would use up the limit.
    OfOneWord,
}

pub trait WriteLoops: Writer {
    /// The body over and over. Play only gets out by a jump.
    fn forever<T>(
        &mut self,
        span: &Span,
        turns: Turns,
        mut body: impl FnMut(&mut Self) -> Written,
    ) -> Written<T> {
        while self.builder().context.is_evaluating {
            body(self)?;
            self.builder().budget.spend(WORK_OF_A_TURN, span)?;
        }
        let builder = self.builder();
        let target = builder.label();
        let start = builder.mark();
        let thrown_before = builder.extra_dice;
        builder.emit(Op::Label(target));
        builder.facts = Facts::default();
        body(self)?;

        let builder = self.builder();
        let operations = (builder.mark().0 - start.0) as u64;
        // A loop around this one need not count its dice again.
        let dice = std::mem::replace(&mut builder.extra_dice, thrown_before) - thrown_before;
        let steps = match turns {
            Turns::Counted => 1 + operations / OPS_IN_A_STEP + dice,
            Turns::OfOneWord => dice,
        };
        let fault = match builder.context.endless.clone() {
            Some(blamed) => builder.fault(Cause::Endless, &blamed),
            None => builder.fault(Cause::TooManySteps, span),
        };
        builder.emit(Op::Loop {
            target,
            steps: u32::try_from(steps).unwrap_or(u32::MAX),
            fault,
        });
        Err(Stop::Unreachable)
    }

    /// The body once for each number from `low` to `high`.
    fn counting(
        &mut self,
        low: &Value,
        high: &Value,
        size: LoopSize,
        mut body: impl FnMut(&mut Self, Value) -> Written,
    ) -> Written {
        let all = Bounds::new(low.bounds().low, high.bounds().high);
        let builder = self.builder();
        let is_short = builder.budget.unrolls
            && all.size() <= UNROLLED_TURNS
            && all.size() * size.weight <= UNROLLED_WEIGHT;
        let is_worth_unrolling = is_short || all.size() == 1 || builder.context.is_evaluating;
        let is_unrolled = all.low > all.high || (low.constant().is_some() && is_worth_unrolling);

        let mut turn = |writer: &mut Self, number: Value, done: Exit| {
            let builder = writer.builder();
            let goes_on = builder.math(Operator::AtMost, &number, high);
            builder.jump_unless(&goes_on, done)?;
            let within = number.known().meet(all).ok_or(Stop::Unreachable)?;
            let number = builder.assume(number, within);
            builder.budget.spend(WORK_OF_A_TURN, size.span)?;
            body(writer, number)
        };
        self.block(|writer, done| {
            if is_unrolled {
                for number in all.values() {
                    turn(writer, Value::Constant(number), done)?;
                }
                return Ok(());
            }
            let past_the_end = Bounds::only(all.high.saturating_add(1));
            let next = writer
                .builder()
                .scratch(low, low.bounds().join(past_the_end));
            writer.forever(size.span, Turns::Counted, |writer| {
                let number = writer.builder().get(next);
                turn(writer, number.clone(), done)?;
                let builder = writer.builder();
                let number = if all.high == i64::MAX {
                    builder.unless_last(number, high, done)?
                } else {
                    number
                };
                let number = builder.math_with(Operator::Add, &number, 1);
                builder.put(next, &number);
                Ok(())
            })
        })
    }
}

impl<W: Writer> WriteLoops for W {}

impl Builder {
    /// Leaves a loop after its last turn, because the largest number has none after it.
    fn unless_last(&mut self, number: Value, last: &Value, done: Exit) -> Written<Value> {
        let has_more = self.math(Operator::Less, &number, last);
        self.jump_unless(&has_more, done)?;
        let smaller = number.known().meet(Bounds::new(i64::MIN, i64::MAX - 1));
        Ok(self.assume(number, smaller.ok_or(Stop::Unreachable)?))
    }
}
