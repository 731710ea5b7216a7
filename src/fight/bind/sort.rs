//! Going through a set in falling order of some keys.

use super::members::{Body, Members};
use super::pick::Measure;
use crate::dice::{Bounds, Operator};
use crate::fight::Array;
use crate::fight::build::{Builder, LoopSize, Value, WriteLoops, Writer, Written};

/// A member is sorted under one number: its key times this, plus this less one less its own number.
const KEY_STEP: i64 = 16_384;
const LAST_NUMBER: Value = Value::Constant(KEY_STEP - 1);
/// The bits that this leaves for the keys, which share them equally.
const KEY_BITS: u32 = i64::BITS - KEY_STEP.ilog2();

const SHORT_ARRAY: usize = 16;

pub struct SortKeys<'k, W> {
    /// They are worked out once for each member. Each settles the ties of those before it.
    pub measure: Measure<'k, W, Vec<Value>>,
    pub count: usize,
    pub size: LoopSize<'k>,
}

/// One key of every member.
#[derive(Clone, Copy)]
struct KeyColumn {
    by_member: Array,
    falling: Array,
}

impl Members<'_> {
    /// The body for each member, with the highest keys first. Those that tie keep their order.
    pub fn each_in_order<W: Writer>(
        &self,
        writer: &mut W,
        keys: SortKeys<W>,
        size: LoopSize,
        body: Body<W>,
    ) -> Written {
        let Some(known) = self.known(&self.whole()) else {
            return Ok(());
        };
        let sorted = self.sort(writer, keys)?;
        let builder = writer.builder();
        let count = self.count(builder, size.span)?;
        let last = builder.math_with(Operator::Subtract, &count, 1);
        // The keys, and each member once it has acted, are rubbed out so that the exact engine can merge states.
        // To do the empty places of a short array too is quicker than to tell where they start.
        let last_rubbed = match self.candidates.len() {
            length @ ..=SHORT_ARRAY => (length - 1).into(),
            _ => last.clone(),
        };
        builder.counting(
            &Value::ZERO,
            &last_rubbed,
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
    fn sort<W: Writer>(&self, writer: &mut W, mut keys: SortKeys<W>) -> Written<Array> {
        let attempt = writer.builder().mark();
        let sorted = writer.builder().sorted_array(self.candidates.len());
        let add = |builder: &mut Builder, key: &Value, member: &Value| {
            insert(builder, sorted, key, member)
        };
        if self.each_with_small_key(writer, &mut keys, add)? {
            return Ok(sorted);
        }
        writer.builder().cut_back_to(attempt);
        self.sort_by_large_keys(writer, keys)
    }

    /// The steps for each member, with its keys as one number. Says whether they fit in one, and writes nothing if not.
    pub fn each_with_small_key<W: Writer>(
        &self,
        writer: &mut W,
        keys: &mut SortKeys<W>,
        steps: impl Fn(&mut Builder, &Value, &Value),
    ) -> Written<bool> {
        let attempt = writer.builder().mark();
        let facts = writer.builder().facts.clone();
        let mut are_small = true;
        self.each(writer, keys.size, &mut |writer, member| {
            let values = (keys.measure)(writer, member.clone())?;
            match packed(writer.builder(), &values) {
                Some(key) => steps(writer.builder(), &key, &member),
                None => are_small = false,
            }
            Ok(())
        })?;
        if !are_small {
            writer.builder().cut_back_to(attempt);
            writer.builder().facts = facts;
        }
        Ok(are_small)
    }

    /// Each key is replaced by how many are above it, which keeps their order and is small.
    fn sort_by_large_keys<W: Writer>(&self, writer: &mut W, keys: SortKeys<W>) -> Written<Array> {
        let builder = writer.builder();
        let columns: Vec<KeyColumn> = (0..keys.count).map(|_| self.key_column(builder)).collect();
        self.each(writer, keys.size, &mut |writer, member| {
            let values = (keys.measure)(writer, member.clone())?;
            for (column, value) in columns.iter().zip(&values) {
                column.add(writer.builder(), &member, value);
            }
            Ok(())
        })?;
        let builder = writer.builder();
        let size = LoopSize::new(50, keys.size.span);
        let mut all = columns[0];
        for next in &columns[1..] {
            all = self.joined(builder, all, *next, size)?;
        }
        let sorted = builder.sorted_array(self.candidates.len());
        self.each(builder, size, &mut |builder, member| {
            let small = all.small_key(builder, &member);
            insert(builder, sorted, &small, &member);
            Ok(())
        })?;
        Ok(sorted)
    }

    fn key_column(&self, builder: &mut Builder) -> KeyColumn {
        KeyColumn {
            by_member: builder.sorted_array(self.whole().end),
            falling: builder.sorted_array(self.candidates.len()),
        }
    }

    /// One key that orders the members by `major`, and by `minor` where that ties.
    fn joined(
        &self,
        builder: &mut Builder,
        major: KeyColumn,
        minor: KeyColumn,
        size: LoopSize,
    ) -> Written<KeyColumn> {
        let both = self.key_column(builder);
        self.each(builder, size, &mut |builder, member| {
            let high = major.small_key(builder, &member);
            let high = builder.math_with(Operator::Multiply, &high, KEY_STEP);
            let low = minor.small_key(builder, &member);
            let key = builder.math(Operator::Add, &high, &low);
            both.add(builder, &member, &key);
            Ok(())
        })?;
        Ok(both)
    }
}

impl KeyColumn {
    fn add(self, builder: &mut Builder, member: &Value, key: &Value) {
        builder.store(self.by_member, member, key);
        builder.insert(self.falling, key);
    }

    /// Minus the number of keys that are above this member's.
    fn small_key(self, builder: &mut Builder, member: &Value) -> Value {
        let key = builder.load(self.by_member, member, Bounds::ANY);
        let above = count_above(builder, self.falling, &key);
        builder.math(Operator::Subtract, &Value::ZERO, &above)
    }
}

/// The keys as the digits of one number. `None` if one may need more than its share of [`KEY_BITS`].
fn packed(builder: &mut Builder, keys: &[Value]) -> Option<Value> {
    let base = 1 << (KEY_BITS / keys.len() as u32);
    let digits = Bounds::new(1 - base / 2, base / 2 - 1);
    if !keys.iter().all(|key| digits.covers(key.bounds())) {
        return None;
    }
    let mut number = Value::ZERO;
    for key in keys {
        let shifted = builder.math_with(Operator::Multiply, &number, base);
        number = builder.math(Operator::Add, &shifted, key);
    }
    Some(number)
}

/// Of two members, the one with the higher key has the higher number, or else the earlier one has.
/// `last` is one less than a power of two, and neither above [`KEY_STEP`] nor below any member.
pub fn number_of(builder: &mut Builder, key: &Value, member: &Value, last: i64) -> Value {
    let high = builder.math_with(Operator::Multiply, key, last + 1);
    let low = builder.math(Operator::Subtract, &Value::Constant(last), member);
    builder.math(Operator::Or, &high, &low)
}

fn insert(builder: &mut Builder, sorted: Array, key: &Value, member: &Value) {
    let number = number_of(builder, key, member, KEY_STEP - 1);
    builder.insert(sorted, &number);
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
