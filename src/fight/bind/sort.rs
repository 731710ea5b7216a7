//! Going through a set in falling order of a key.

use super::members::{Body, Members};
use super::pick::Measure;
use crate::dice::{Bounds, Operator};
use crate::fight::Array;
use crate::fight::build::{Builder, LoopSize, Value, WriteLoops, Writer, Written};

/// A member is sorted under one number: its key times this, plus this less one less its own number.
const KEY_STEP: i64 = 16_384;
const LAST_NUMBER: Value = Value::Constant(KEY_STEP - 1);
/// The keys that leave room for that.
const SMALL_KEYS: Bounds = Bounds::new(i64::MIN / KEY_STEP, i64::MAX / KEY_STEP);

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
        let sorted = self.sort(writer, key)?;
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

    /// A sorted array, with one number for each member.
    fn sort<W: Writer>(&self, writer: &mut W, key: SortKey<W>) -> Written<Array> {
        let builder = writer.builder();
        let attempt = builder.mark();
        let facts = builder.facts.clone();
        let sorted = builder.sorted_array(self.candidates.len());
        let mut are_small = true;
        self.each(writer, key.size, &mut |writer, member| {
            let value = (key.measure)(writer, member.clone())?;
            are_small &= SMALL_KEYS.covers(value.bounds());
            if are_small {
                insert(writer.builder(), sorted, &value, &member);
            }
            Ok(())
        })?;
        if are_small {
            return Ok(sorted);
        }
        let builder = writer.builder();
        builder.cut_back_to(attempt);
        builder.facts = facts;
        self.sort_by_large_keys(writer, key)
    }

    /// Each key is replaced by how many are above it, which keeps their order and is small.
    fn sort_by_large_keys<W: Writer>(&self, writer: &mut W, key: SortKey<W>) -> Written<Array> {
        let builder = writer.builder();
        let by_member = builder.sorted_array(self.whole().end);
        let falling = builder.sorted_array(self.candidates.len());
        self.each(writer, key.size, &mut |writer, member| {
            let value = (key.measure)(writer, member.clone())?;
            let builder = writer.builder();
            builder.store(by_member, &member, &value);
            builder.insert(falling, &value);
            Ok(())
        })?;
        let builder = writer.builder();
        let sorted = builder.sorted_array(self.candidates.len());
        let size = LoopSize::new(50, key.size.span);
        self.each(builder, size, &mut |builder, member| {
            let value = builder.load(by_member, &member, Bounds::ANY);
            let above = count_above(builder, falling, &value);
            let small = builder.math(Operator::Subtract, &Value::ZERO, &above);
            insert(builder, sorted, &small, &member);
            Ok(())
        })?;
        Ok(sorted)
    }
}

fn insert(builder: &mut Builder, sorted: Array, key: &Value, member: &Value) {
    let high = builder.math_with(Operator::Multiply, key, KEY_STEP);
    let low = builder.math(Operator::Subtract, &LAST_NUMBER, member);
    let both = builder.math(Operator::Or, &high, &low);
    builder.insert(sorted, &both);
}

/// A binary search for one of the array's own items, one bit of the answer at a time.
fn count_above(builder: &mut Builder, falling: Array, item: &Value) -> Value {
    let mut above = Value::ZERO;
    for bit in (0..=falling.length.ilog2()).rev() {
        // A place past the end reads the last item, which is above none.
        let place = builder.math_with(Operator::Add, &above, (1 << bit) - 1);
        let other = builder.load(falling, &place, Bounds::ANY);
        let is_above = builder.math(Operator::Greater, &other, item);
        let further = builder.math_with(Operator::Add, &above, 1 << bit);
        above = builder.select(&is_above, &further, &above);
    }
    above
}
