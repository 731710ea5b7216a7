//! Going through a set in falling order of a key.

use super::members::{Body, Members};
use super::pick::Measure;
use crate::dice::{Bounds, Operator};
use crate::fight::build::{LoopSize, Value, WriteLoops, Writer, Written};

/// A member is sorted under one number: its key times this, plus this less one less its own number.
const KEY_STEP: i64 = 16_384;
const LAST_NUMBER: Value = Value::Constant(KEY_STEP - 1);

pub struct SortKey<'k, W> {
    /// It is worked out once for each member.
    pub measure: Measure<'k, W>,
    pub size: LoopSize<'k>,
}

impl Members<'_> {
    /// The body for each member, with the highest key first. Those that tie keep their order.
    pub fn each_in_order<W: Writer>(
        &self,
        writer: &mut W,
        key: SortKey<W>,
        size: LoopSize,
        body: Body<W>,
    ) -> Written {
        let Some(known) = self.known(&self.whole()) else {
            return Ok(());
        };
        let sorted = writer.builder().sorted_array(self.candidates.len());
        let key_size = LoopSize::new(key.size.weight, size.span);
        self.each(writer, key_size, &mut |writer, member| {
            let value = (key.measure)(writer, member.clone())?;
            let builder = writer.builder();
            let step = Value::Constant(KEY_STEP);
            let high = builder.checked(Operator::Multiply, &value, &step, key.size.span)?;
            let low = builder.math(Operator::Subtract, &LAST_NUMBER, &member);
            let both = builder.math(Operator::Or, &high, &low);
            builder.insert(sorted, &both);
            Ok(())
        })?;

        let builder = writer.builder();
        let count = self.count(builder, size.span)?;
        let last = builder.math_with(Operator::Subtract, &count, 1);
        // The keys, and each member once it has acted, are rubbed out so that the exact engine can merge states.
        builder.counting(
            &Value::ZERO,
            &last,
            LoopSize::new(10, size.span),
            |builder, place| {
                let both = builder.load(sorted, &place, Bounds::ANY);
                let low = builder.math(Operator::And, &both, &LAST_NUMBER);
                let member = builder.math(Operator::Subtract, &LAST_NUMBER, &low);
                builder.store(sorted, &place, &member);
                Ok(())
            },
        )?;
        writer.counting(&Value::ZERO, &last, size, |writer, place| {
            let builder = writer.builder();
            let member = builder.load(sorted, &place, known);
            builder.store(sorted, &place, &Value::ZERO);
            body(writer, member)
        })
    }
}
