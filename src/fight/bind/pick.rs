//! Taking some members out of a set: those who pass a test, the first, the best, or one at random.

use super::bits::{self, Bit, WORD};
use super::members::{Members, Word, Words};
use super::roll;
use super::sort::{self, SortKeys};
use crate::dice::{Bounds, Operator};
use crate::fight::Note;
use crate::fight::build::{Builder, LoopSize, Scratch, Value, Writer, Written};
use crate::fight::value_set::ValueSet;
use crate::rules::NOBODY;
use crate::source::Span;

const NO_MEMBER: Value = Value::Constant(NOBODY);

/// Code that gives something for the member that it is handed: a test, or the keys to sort by.
pub type Measure<'m, W, T = Value> = &'m mut dyn FnMut(&mut W, Value) -> Written<T>;

impl Members<'_> {
    /// The members as they are now, in a set that later steps cannot change.
    pub fn fixed(mut self, builder: &mut Builder, span: &Span) -> Written<Self> {
        if let Words::One(_) = self.words {
            return Ok(self);
        }
        let array = builder.sorted_array(self.whole().end.div_ceil(WORD));
        self.each_word(
            builder,
            &self.whole(),
            LoopSize::new(5, span),
            |builder, word| {
                builder.store(array, &word.at, &word.bits);
                Ok(())
            },
        )?;
        self.words = Words::Stored(array);
        Ok(self)
    }

    /// Those who pass the test now, in a set that later steps cannot change.
    pub fn filtered<W: Writer>(
        mut self,
        writer: &mut W,
        size: LoopSize,
        test: Measure<W>,
    ) -> Written<Self> {
        let builder = writer.builder();
        let length = self.whole().end.div_ceil(WORD);
        let is_one_word = matches!(self.words, Words::One(_));
        let (array, fullest) = if is_one_word {
            let fullest = bits::mask(self.candidates.iter().copied(), 0);
            (builder.array(vec![0; length]), fullest)
        } else {
            // Clearing it tells the exact engine that what it held no longer matters.
            (builder.sorted_array(length), i64::MAX)
        };
        let subsets = Bounds::new(0, fullest);
        self.each_word(
            builder,
            &self.whole(),
            LoopSize::new(5, size.span),
            |builder, word| {
                builder.store(array, &word.at, &Value::ZERO);
                Ok(())
            },
        )?;
        self.each(writer, size, &mut |writer, candidate| {
            let passes = test(writer, candidate.clone())?;
            let builder = writer.builder();
            let bit = Bit::of(builder, &candidate);
            let old = builder.load(array, &bit.word, subsets);
            let added = builder.select(&passes, &bit.mask, &Value::ZERO);
            let new = builder.math(Operator::Or, &old, &added);
            builder.store(array, &bit.word, &new);
            Ok(())
        })?;
        self.words = if is_one_word {
            Words::One(writer.builder().read(array.first, subsets))
        } else {
            Words::Stored(array)
        };
        Ok(self)
    }

    pub fn has_any(&self, builder: &mut Builder, span: &Span) -> Written<Value> {
        if let Words::One(bits) = &self.words {
            return Ok(builder.math_with(Operator::Differs, bits, 0));
        }
        let first = self.first(builder, span)?;
        Ok(builder.math_with(Operator::Differs, &first, NOBODY))
    }

    pub fn first(&self, builder: &mut Builder, span: &Span) -> Written<Value> {
        let Some(known) = self.known(&self.whole()) else {
            return Ok(NO_MEMBER);
        };
        if let Words::One(bits) = &self.words {
            let first = Word::only(bits).member(builder, &Value::ZERO, known);
            return Ok(builder.select(bits, &first, &NO_MEMBER));
        }
        builder.with_exit(|builder, found| {
            self.each_word(
                builder,
                &self.whole(),
                LoopSize::new(10, span),
                |builder, word| {
                    builder.when(&word.bits, |builder| {
                        let first = word.member(builder, &Value::ZERO, known);
                        builder.jump(found, first)
                    })
                },
            )?;
            Ok(NO_MEMBER)
        })
    }

    pub fn first_passing<W: Writer>(
        &self,
        writer: &mut W,
        size: LoopSize,
        test: Measure<W>,
    ) -> Written<Value> {
        writer.with_exit(|writer, found| {
            self.each(writer, size, &mut |writer, candidate| {
                let passes = test(writer, candidate.clone())?;
                let builder = writer.builder();
                builder.when(&passes, |builder| builder.jump(found, candidate))
            })?;
            Ok(NO_MEMBER)
        })
    }

    pub fn random(&self, builder: &mut Builder, span: &Span) -> Written<Value> {
        let Some(known) = self.known(&self.whole()) else {
            return Ok(NO_MEMBER);
        };
        let count = self.count(builder, span)?;
        let draw = |builder: &mut Builder| {
            builder.tell(Note::AtRandom, &[&count]);
            let place = roll::die(builder, &count);
            let below = builder.math_with(Operator::Subtract, &place, 1);
            if let Words::One(bits) = &self.words {
                return Ok(Word::only(bits).member(builder, &below, known));
            }
            let counts = count.bounds().join(Bounds::only(0));
            self.search_words(builder, &below, counts, known, span)
        };
        builder.choose(&count, draw, |_| Ok(NO_MEMBER))
    }

    /// The member that has `below` others before it.
    fn search_words(
        &self,
        builder: &mut Builder,
        below: &Value,
        counts: Bounds,
        known: ValueSet,
        span: &Span,
    ) -> Written<Value> {
        let below = builder.scratch(below, counts);
        builder.with_exit(|builder, found| {
            self.each_word(
                builder,
                &self.whole(),
                LoopSize::new(20, span),
                |builder, word| {
                    let left = builder.get(below);
                    let here = word.count(builder);
                    let is_here = builder.math(Operator::Less, &left, &here);
                    builder.when(&is_here, |builder| {
                        let member = word.member(builder, &left, known);
                        builder.jump(found, member)
                    })?;
                    let further = builder.math(Operator::Subtract, &left, &here);
                    builder.put(below, &further);
                    Ok(())
                },
            )?;
            Ok(Value::Constant(known.bounds.low))
        })
    }

    /// The first of those with the highest keys.
    pub fn best<W: Writer>(&self, writer: &mut W, mut keys: SortKeys<W>) -> Written<Value> {
        let Some(known) = self.known(&self.whole()) else {
            return Ok(NO_MEMBER);
        };
        if let Words::One(_) = self.words
            && let Some(best) = self.best_by_small_keys(writer, known, &mut keys)?
        {
            return Ok(best);
        }
        let leader = Leader::new(writer.builder(), known, keys.count);
        self.each(writer, keys.size, &mut |writer, candidate| {
            leader.consider(writer, candidate, &mut keys)
        })?;
        Ok(leader.member(writer.builder()))
    }

    /// The keys and the member make one number, so that the best is only a maximum. `None` if they do not fit in one.
    fn best_by_small_keys<W: Writer>(
        &self,
        writer: &mut W,
        known: ValueSet,
        keys: &mut SortKeys<W>,
    ) -> Written<Option<Value>> {
        // The lowest bits are this less the member. They are 0 only in the number that stands for nobody.
        let last = (self.whole().end + 1).next_power_of_two() as i64 - 1;
        let highest = writer
            .builder()
            .scratch(&Value::Constant(i64::MIN), Bounds::ANY);
        let fits = self.each_with_small_key(writer, keys, |builder, key, member| {
            let number = sort::number_of(builder, key, member, last);
            let old = builder.get(highest);
            let new = builder.math(Operator::Max, &old, &number);
            builder.put(highest, &new);
        })?;
        if !fits {
            return Ok(None);
        }
        let builder = writer.builder();
        let highest = builder.get(highest);
        let low = builder.math_with(Operator::And, &highest, last);
        let member = |low: i64| Some(last - low).filter(|it| known.contains(*it));
        let best = builder.map(&low, |low| member(low).unwrap_or(NOBODY));
        Ok(Some(builder.hold(best)))
    }
}

/// The best member so far, and its keys.
pub struct Leader {
    member: Scratch,
    keys: Vec<Scratch>,
}

impl Leader {
    pub fn new(builder: &mut Builder, members: ValueSet, keys: usize) -> Self {
        let lowest = Value::Constant(i64::MIN);
        Self {
            member: builder.scratch(&NO_MEMBER, members.join(NO_MEMBER.known())),
            keys: (0..keys)
                .map(|_| builder.scratch(&lowest, Bounds::ANY))
                .collect(),
        }
    }

    pub fn member(&self, builder: &mut Builder) -> Value {
        builder.get(self.member)
    }

    pub fn consider<W: Writer>(
        &self,
        writer: &mut W,
        candidate: Value,
        keys: &mut SortKeys<W>,
    ) -> Written {
        let keys = (keys.measure)(writer, candidate.clone())?;
        self.take_if_better(writer.builder(), &candidate, &keys);
        Ok(())
    }

    fn take_if_better(&self, builder: &mut Builder, candidate: &Value, keys: &[Value]) {
        let old_member = builder.get(self.member);
        let old_keys: Vec<Value> = self.keys.iter().map(|key| builder.get(*key)).collect();
        let mut leads = is_above(builder, keys, &old_keys);
        if keys[0].bounds().low == i64::MIN {
            let is_first = builder.math_with(Operator::Equal, &old_member, NOBODY);
            leads = builder.math(Operator::Or, &leads, &is_first);
        }
        let top = builder.math(Operator::Max, &keys[0], &old_keys[0]);
        builder.put(self.keys[0], &top);
        for at in 1..keys.len() {
            let key = builder.select(&leads, &keys[at], &old_keys[at]);
            builder.put(self.keys[at], &key);
        }
        let member = builder.select(&leads, candidate, &old_member);
        builder.put(self.member, &member);
    }
}

/// Whether the first keys that differ are higher in `keys` than in `others`.
fn is_above(builder: &mut Builder, keys: &[Value], others: &[Value]) -> Value {
    let is_higher = builder.math(Operator::Greater, &keys[0], &others[0]);
    if keys.len() == 1 {
        return is_higher;
    }
    let ties = builder.math(Operator::Equal, &keys[0], &others[0]);
    let rest = is_above(builder, &keys[1..], &others[1..]);
    builder.select(&ties, &rest, &is_higher)
}
