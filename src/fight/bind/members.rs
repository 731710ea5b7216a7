//! A set of figures, of units or of sides: describing one, counting it and going through it.

use std::ops::Range;

use super::bits::{self, Bit, WORD};
use super::standing::Standing;
use crate::dice::{Bounds, Operator};
use crate::fight::Array;
use crate::fight::build::{Builder, LoopSize, Stop, Turns, Value, WriteLoops, Writer, Written};
use crate::fight::value_set::ValueSet;
use crate::outcome::{Forces, SideId, UnitId};
use crate::source::Span;

/// A loop is written out for each member if it has at most so many expressions in all.
const SMALL_LOOP: u64 = 300;
const MOST_COPIES: usize = 24;
const MANY_WORDS: u64 = 8;

/// The steps of a loop, which are handed each member.
pub type Body<'b, W> = &'b mut dyn FnMut(&mut W, Value) -> Written;

#[derive(Clone)]
pub struct Members<'a> {
    standing: Standing<'a>,
    /// Those who may be in it, in order.
    pub candidates: Vec<usize>,
    pub kind: MemberKind,
    pub words: Words,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MemberKind {
    Figure,
    Unit,
    Side,
}

#[derive(Clone)]
pub enum Words {
    One(Value),
    Stored(Array),
    /// Worked out as each word is needed, so that nothing is copied to find the first member.
    Lazy(Description),
}

#[derive(Clone, Default)]
pub struct Description {
    pub only_standing: bool,
    pub within: Option<UnitFilter>,
    pub without: Option<Value>,
}

/// The units whose figures may be members.
#[derive(Clone)]
pub enum UnitFilter {
    OnSide(Value),
    NotOnSide(Value),
    Only(Value),
}

/// One word of a set.
pub struct Word {
    pub at: Value,
    pub bits: Value,
}

impl UnitFilter {
    /// The side or the unit that it names.
    pub fn named(&self) -> &Value {
        let (Self::OnSide(named) | Self::NotOnSide(named) | Self::Only(named)) = self;
        named
    }

    /// Whether a unit passes, when [`Self::named`] holds this number.
    fn admits(&self, named: i64, forces: &Forces, unit: UnitId) -> bool {
        let side = forces.units[unit].side.index() as i64;
        match self {
            Self::OnSide(_) => side == named,
            Self::NotOnSide(_) => side != named,
            Self::Only(_) => unit.index() as i64 == named,
        }
    }

    fn may_admit(&self, forces: &Forces, unit: UnitId) -> bool {
        let mut named = self.named().known().values();
        named.any(|named| self.admits(named, forces, unit))
    }
}

impl Word {
    pub fn only(bits: &Value) -> Self {
        Self {
            at: Value::ZERO,
            bits: bits.clone(),
        }
    }

    pub fn count(&self, builder: &mut Builder) -> Value {
        builder.math(Operator::SharedBits, &self.bits, &self.bits)
    }

    /// The member whose bit has `below` set bits below it.
    pub fn member(&self, builder: &mut Builder, below: &Value, known: ValueSet) -> Value {
        if let Some(only) = known.bounds.constant() {
            return Value::Constant(only);
        }
        let first = builder.math_with(Operator::Multiply, &self.at, WORD as i64);
        let place = builder.math(Operator::NthBit, &self.bits, below);
        let member = builder.math(Operator::Add, &first, &place);
        builder.assume(member, known)
    }

    pub fn each<W: Writer>(
        &self,
        writer: &mut W,
        known: ValueSet,
        span: &Span,
        body: Body<W>,
    ) -> Written {
        if let Some(only) = known.bounds.constant() {
            return writer.when(&self.bits, |writer| body(writer, Value::Constant(only)));
        }
        let is_one_of_many = self.at.bounds().size() >= MANY_WORDS;
        let is_finite = writer.builder().context.endless.is_none();
        let turns = if is_one_of_many && is_finite {
            Turns::OfOneWord
        } else {
            Turns::Counted
        };
        writer.block(|writer, done| {
            let subsets = Bounds::new(0, self.bits.bounds().high);
            let rest = writer.builder().scratch(&self.bits, subsets);
            writer.forever(span, turns, |writer| {
                let builder = writer.builder();
                let word = Self {
                    at: self.at.clone(),
                    bits: builder.get(rest),
                };
                builder.jump_unless(&word.bits, done)?;
                let member = word.member(builder, &Value::ZERO, known);
                let less = builder.math_with(Operator::Subtract, &word.bits, 1);
                let others = builder.math(Operator::And, &word.bits, &less);
                builder.put(rest, &others);
                body(writer, member)
            })
        })
    }
}

impl<'a> Members<'a> {
    pub fn figures(
        builder: &mut Builder,
        standing: Standing<'a>,
        description: Description,
    ) -> Self {
        let forces = standing.forces();
        let may_fit = |unit: &UnitId| {
            description
                .within
                .iter()
                .all(|it| it.may_admit(forces, *unit))
        };
        let left_out = description.without.as_ref().and_then(Value::constant);
        let units = forces.units.indices().filter(may_fit);
        let candidates: Vec<usize> = units
            .flat_map(|unit| forces.units[unit].figures.clone())
            .filter(|figure| Some(*figure as i64) != left_out)
            .collect();
        builder.budget.count(candidates.len() as u64);
        let mut members = Self {
            standing,
            candidates,
            kind: MemberKind::Figure,
            words: Words::Lazy(description),
        };
        if forces.figures() <= WORD {
            members.words = Words::One(members.word(builder, &Value::ZERO, &members.whole()));
        }
        members
    }

    pub fn standing_on(builder: &mut Builder, standing: Standing<'a>, side: SideId) -> Self {
        let description = Description {
            only_standing: true,
            within: Some(UnitFilter::OnSide(side.index().into())),
            without: None,
        };
        Self::figures(builder, standing, description)
    }

    pub fn sides(builder: &mut Builder, standing: Standing<'a>) -> Self {
        let count = standing.forces().sides.len();
        Self::every(builder, standing, MemberKind::Side, count)
    }

    pub fn units(builder: &mut Builder, standing: Standing<'a>) -> Self {
        let count = standing.forces().units.len();
        Self::every(builder, standing, MemberKind::Unit, count)
    }

    fn every(
        builder: &mut Builder,
        standing: Standing<'a>,
        kind: MemberKind,
        count: usize,
    ) -> Self {
        let mut members = Self {
            standing,
            candidates: (0..count).collect(),
            kind,
            words: Words::Lazy(Description::default()),
        };
        if count <= WORD {
            members.words = Words::One(members.word(builder, &Value::ZERO, &(0..count)));
        }
        members
    }

    fn within(&self, run: &Range<usize>) -> &[usize] {
        let place = |limit: usize| self.candidates.partition_point(|member| *member < limit);
        &self.candidates[place(run.start)..place(run.end)]
    }

    /// From the first candidate to the last.
    pub fn whole(&self) -> Range<usize> {
        let start = self.candidates.first().map_or(0, |first| *first);
        let end = self.candidates.last().map_or(0, |last| last + 1);
        start..end
    }

    /// `None` if there can be no member within `run`.
    pub fn known(&self, run: &Range<usize>) -> Option<ValueSet> {
        ValueSet::of(self.within(run).iter().map(|member| *member as i64))
    }

    /// The bits of one word, with only the members within `run`.
    fn word(&self, builder: &mut Builder, at: &Value, run: &Range<usize>) -> Value {
        let in_run = builder.map(at, |at| {
            bits::mask(bits::within_word(run, at as usize), at as usize)
        });
        match &self.words {
            Words::One(word) if self.within(run).len() == self.candidates.len() => word.clone(),
            Words::One(word) => builder.math(Operator::And, word, &in_run),
            Words::Stored(array) => {
                let word = builder.load(*array, at, Bounds::new(0, i64::MAX));
                builder.math(Operator::And, &word, &in_run)
            }
            Words::Lazy(description) => self.narrowed(builder, description, at, in_run),
        }
    }

    fn narrowed(
        &self,
        builder: &mut Builder,
        description: &Description,
        at: &Value,
        mut bits: Value,
    ) -> Value {
        if let Some(filter) = &description.within {
            let admitted = self.admitted(builder, filter, at);
            bits = builder.math(Operator::And, &bits, &admitted);
        }
        if let Some(figure) = &description.without {
            let bit = Bit::of(builder, figure);
            let is_here = builder.math(Operator::Equal, &bit.word, at);
            let others = builder.math_with(Operator::Xor, &bit.mask, i64::MAX);
            let kept = builder.select(&is_here, &others, &Value::Constant(i64::MAX));
            bits = builder.math(Operator::And, &bits, &kept);
        }
        if description.only_standing {
            let standing = self.standing.word(builder, at);
            bits = builder.math(Operator::And, &bits, &standing);
        } else if self.standing.has_encounters() {
            let present = self.present(builder, at);
            bits = builder.math(Operator::And, &bits, &present);
        }
        bits
    }

    /// The figures of one word that pass a filter.
    fn admitted(&self, builder: &mut Builder, filter: &UnitFilter, at: &Value) -> Value {
        let forces = self.standing.forces();
        let admits = |named, figure| filter.admits(named, forces, forces.unit_of(figure));
        bits::listed_word(builder, filter.named(), at, 0..forces.figures(), admits)
    }

    /// Those of one word that take part in this encounter.
    fn present(&self, builder: &mut Builder, at: &Value) -> Value {
        let standing = self.standing;
        let forces = standing.forces();
        let stage = standing.stage(builder);
        bits::listed_word(
            builder,
            &stage,
            at,
            self.whole(),
            |stage, member| match self.kind {
                MemberKind::Figure => standing.takes_part(forces.unit_of(member), stage),
                MemberKind::Unit => standing.takes_part(UnitId::new(member), stage),
                MemberKind::Side => {
                    let mut units = forces.units_on(SideId::new(member));
                    units.any(|(unit, _)| standing.takes_part(unit, stage))
                }
            },
        )
    }

    /// The body for each word that may have members within `run`.
    pub fn each_word<W: Writer>(
        &self,
        writer: &mut W,
        run: &Range<usize>,
        size: LoopSize,
        mut body: impl FnMut(&mut W, Word) -> Written,
    ) -> Written {
        let candidates = self.within(run);
        let (Some(first), Some(last)) = (candidates.first(), candidates.last()) else {
            return Ok(());
        };
        let size = LoopSize::new(size.weight + 200, size.span);
        writer.counting(
            &(first / WORD).into(),
            &(last / WORD).into(),
            size,
            |writer, at| {
                let bits = self.word(writer.builder(), &at, run);
                body(writer, Word { at, bits })
            },
        )
    }

    pub fn count(&self, builder: &mut Builder, span: &Span) -> Written<Value> {
        self.count_within(builder, &self.whole(), span)
    }

    pub fn count_within(
        &self,
        builder: &mut Builder,
        run: &Range<usize>,
        span: &Span,
    ) -> Written<Value> {
        let counts = Bounds::new(0, self.within(run).len() as i64);
        if let Words::One(_) = self.words {
            let bits = self.word(builder, &Value::ZERO, run);
            let count = Word::only(&bits).count(builder);
            return Ok(builder.assume(count, counts.into()));
        }
        let total = builder.scratch(&Value::ZERO, counts);
        self.each_word(builder, run, LoopSize::new(5, span), |builder, word| {
            let old = builder.get(total);
            let more = word.count(builder);
            let new = builder.math(Operator::Add, &old, &more);
            builder.put(total, &new);
            Ok(())
        })?;
        Ok(builder.get(total))
    }

    /// The body for each member, in order. The set must not change meanwhile.
    pub fn each<W: Writer>(&self, writer: &mut W, size: LoopSize, body: Body<W>) -> Written {
        for run in self.runs(writer.builder(), size.weight) {
            let known = self.known(&run).ok_or(Stop::Unreachable)?;
            self.each_word(writer, &run, size, |writer, word| {
                word.each(writer, known, size.span, body)
            })?;
        }
        Ok(())
    }

    /// The body for each of some figures in a row, standing or not.
    pub fn each_figure<W: Writer>(
        writer: &mut W,
        standing: Standing<'a>,
        figures: Range<usize>,
        size: LoopSize,
        body: Body<W>,
    ) -> Written {
        let members = Self {
            standing,
            candidates: figures.collect(),
            kind: MemberKind::Figure,
            words: Words::Lazy(Description::default()),
        };
        for run in members.runs(writer.builder(), size.weight) {
            writer.counting(&run.start.into(), &(run.end - 1).into(), size, &mut *body)?;
        }
        Ok(())
    }

    /// The parts of the set that each get code of their own, in which their stats are constants.
    fn runs(&self, builder: &Builder, weight: u64) -> Vec<Range<usize>> {
        if self.candidates.is_empty() {
            return Vec::new();
        }
        if !builder.budget.unrolls {
            return vec![self.whole()];
        }
        let is_small =
            |copies: usize| copies <= MOST_COPIES && copies as u64 * weight <= SMALL_LOOP;
        if is_small(self.candidates.len()) {
            let alone = |member: &usize| *member..member + 1;
            return self.candidates.iter().map(alone).collect();
        }
        let units: Vec<Range<usize>> = (self.standing.forces().units.iter())
            .map(|unit| unit.figures.clone())
            .filter(|run| !self.within(run).is_empty())
            .collect();
        let is_outermost = !builder.context.in_turn && units.len() <= MOST_COPIES;
        if self.kind == MemberKind::Figure && (is_small(units.len()) || is_outermost) {
            units
        } else {
            vec![self.whole()]
        }
    }
}
