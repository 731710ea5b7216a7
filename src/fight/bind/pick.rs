//! Taking some members out of a set: those who pass a test, the first, the best, or one at random.

use super::bits::{self, Bit, WORD};
use super::members::{Members, Word, Words};
use super::roll;
use crate::dice::{Bounds, Operator};
use crate::fight::Note;
use crate::fight::build::{Builder, LoopSize, Value, Writer, Written};
use crate::fight::value_set::ValueSet;
use crate::rules::NOBODY;
use crate::source::Span;

const NO_MEMBER: Value = Value::Constant(NOBODY);

/// Code that gives a value for the member that it is handed: a test, or a key to sort by.
pub type Measure<'m, W> = &'m mut dyn FnMut(&mut W, Value) -> Written<Value>;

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

    /// The first of those with the highest key.
    pub fn best<W: Writer>(
        &self,
        writer: &mut W,
        size: LoopSize,
        key: Measure<W>,
    ) -> Written<Value> {
        let Some(known) = self.known(&self.whole()) else {
            return Ok(NO_MEMBER);
        };
        let builder = writer.builder();
        let leader = builder.scratch(&NO_MEMBER, known.join(NO_MEMBER.known()));
        let top = builder.scratch(&Value::Constant(i64::MIN), Bounds::ANY);
        self.each(writer, size, &mut |writer, candidate| {
            let key = key(writer, candidate.clone())?;
            let builder = writer.builder();
            let old_top = builder.get(top);
            let old_leader = builder.get(leader);
            let mut leads = builder.math(Operator::Greater, &key, &old_top);
            if key.bounds().low == i64::MIN {
                let is_first = builder.math_with(Operator::Equal, &old_leader, NOBODY);
                leads = builder.math(Operator::Or, &leads, &is_first);
            }
            let new_top = builder.math(Operator::Max, &key, &old_top);
            let new_leader = builder.select(&leads, &candidate, &old_leader);
            builder.put(top, &new_top);
            builder.put(leader, &new_leader);
            Ok(())
        })?;
        Ok(writer.builder().get(leader))
    }
}
