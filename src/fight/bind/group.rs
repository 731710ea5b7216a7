//! Sets of figures or sides, as words with a bit for each.

use std::ops::Range;

use super::{Array, Binder, Value, ValueSet};
use crate::dice::{Bounds, Operator};
use crate::source::Span;

/// The sign bit is left out, so that every word is a natural number.
pub const WORD: usize = 63;

/// A loop is written out for each member if it has at most so many expressions in all.
const SMALL_LOOP: u64 = 300;
const MOST_COPIES: usize = 24;

/// About how many expressions a loop's body has, and where it stands.
pub type Size<'s> = (u64, &'s Span);
pub type Body<'b, B> = &'b mut dyn FnMut(&mut B, Value) -> Option<Value>;

#[derive(Clone)]
pub struct Members {
    /// Those who may be in it, in order.
    pub candidates: Vec<usize>,
    pub are_sides: bool,
    pub words: Words,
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
    pub standing: bool,
    /// A side, and whether members are on it or on any other.
    pub side: Option<(Value, bool)>,
    pub without: Option<Value>,
}

/// The bits of one word for these members.
pub fn mask(members: impl IntoIterator<Item = usize>, word: usize) -> i64 {
    members
        .into_iter()
        .filter(|member| member / WORD == word)
        .fold(0, |mask, member| mask | 1 << (member % WORD))
}

fn mask_of_run(run: &Range<usize>, word: usize) -> i64 {
    mask(
        run.start.max(word * WORD)..run.end.min((word + 1) * WORD),
        word,
    )
}

impl Members {
    pub fn within(&self, run: &Range<usize>) -> &[usize] {
        let place = |limit: usize| self.candidates.partition_point(|member| *member < limit);
        &self.candidates[place(run.start)..place(run.end)]
    }

    pub fn whole(&self) -> Range<usize> {
        self.candidates.first().map_or(0, |first| *first)
            ..self.candidates.last().map_or(0, |last| last + 1)
    }

    pub fn known(&self, run: &Range<usize>) -> Option<ValueSet> {
        ValueSet::of(self.within(run).iter().map(|member| *member as i64))
    }
}

impl Binder<'_> {
    pub(super) fn describe(&mut self, description: Description) -> Members {
        let fits = |side: usize| {
            description.side.as_ref().is_none_or(|(wanted, is_on)| {
                wanted
                    .known()
                    .values()
                    .any(|it| (it == side as i64) == *is_on)
            })
        };
        let units = self.forces.units.iter().filter(|unit| fits(unit.side));
        let left_out = description.without.as_ref().and_then(Value::constant);
        let candidates: Vec<usize> = units
            .flat_map(|unit| unit.figures.clone())
            .filter(|figure| Some(*figure as i64) != left_out)
            .collect();
        self.learned.work += candidates.len() as u64;
        let mut members = Members {
            candidates,
            are_sides: false,
            words: Words::Lazy(description),
        };
        if self.forces.figures() <= WORD {
            members.words = Words::One(self.word(&members, &Value::Constant(0), &members.whole()));
        }
        members
    }

    pub(super) fn all_sides(&self) -> Members {
        let sides = 0..self.forces.sides.len();
        let words = if sides.end <= WORD {
            Words::One(Value::Constant(mask(sides.clone(), 0)))
        } else {
            Words::Lazy(Description::default())
        };
        Members {
            candidates: sides.collect(),
            are_sides: true,
            words,
        }
    }

    /// The word that holds a member's bit, and that bit. Nobody has no bit.
    pub(super) fn bit(&mut self, member: &Value) -> (Value, Value) {
        let word = self.map(member, |_, member| member.max(0) / WORD as i64);
        (
            word,
            self.map(member, |_, member| {
                if member < 0 {
                    0
                } else {
                    1 << (member as usize % WORD)
                }
            }),
        )
    }

    /// One word of a set, with only the members within `run`.
    fn word(&mut self, members: &Members, at: &Value, run: &Range<usize>) -> Value {
        let mut bits = self.map(at, |_, at| mask_of_run(run, at as usize));
        let description = match &members.words {
            Words::One(word) if members.within(run).len() == members.candidates.len() => {
                return word.clone();
            }
            Words::One(word) => return self.math(Operator::And, word, &bits),
            Words::Stored(array) => {
                let word = self.load(*array, at, Bounds::new(0, i64::MAX).into());
                return self.math(Operator::And, &word, &bits);
            }
            Words::Lazy(description) => description,
        };
        if let Some((side, is_on)) = &description.side {
            let (first, words) = (at.bounds().low, at.bounds().size() as i64);
            let (row, column) = (
                self.math_with(Operator::Multiply, side, words),
                self.math_with(Operator::Subtract, at, first),
            );
            let both = self.math(Operator::Add, &row, &column);
            let on_side = self.map(&both, |binder, both| {
                let (side, word) = ((both / words) as usize, (first + both % words) as usize);
                let figures = word * WORD..binder.forces.figures().min((word + 1) * WORD);
                mask(
                    figures.filter(|figure| {
                        (binder.forces.units[binder.forces.unit_of(*figure)].side == side) == *is_on
                    }),
                    word,
                )
            });
            bits = self.math(Operator::And, &bits, &on_side);
        }
        if let Some(figure) = &description.without {
            let (word, bit) = self.bit(figure);
            let (is_here, others) = (
                self.math(Operator::Equal, &word, at),
                self.math_with(Operator::Xor, &bit, i64::MAX),
            );
            let kept = self.select(&is_here, &others, &Value::Constant(i64::MAX));
            bits = self.math(Operator::And, &bits, &kept);
        }
        if description.standing {
            let standing = self.standing_word(at);
            bits = self.math(Operator::And, &bits, &standing);
        }
        bits
    }

    /// The body for each word that may have members within `run`, with the word's place and its bits.
    pub(super) fn each_word(
        &mut self,
        (members, run): (&Members, &Range<usize>),
        size: Size,
        mut body: impl FnMut(&mut Self, &Value, Value) -> Option<Value>,
    ) -> Option<Value> {
        let candidates = members.within(run);
        let (Some(first), Some(last)) = (candidates.first(), candidates.last()) else {
            return Some(Value::NOTHING);
        };
        self.counting(
            (&(first / WORD).into(), &(last / WORD).into()),
            (size.0 + 200, size.1),
            |binder, at| {
                let bits = binder.word(members, &at, run);
                body(binder, &at, bits)
            },
        )
    }

    /// The member whose bit has `below` set bits below it.
    pub(super) fn member(
        &mut self,
        (at, bits): (&Value, &Value),
        below: &Value,
        known: ValueSet,
    ) -> Value {
        if let Some(only) = known.bounds.constant() {
            return Value::Constant(only);
        }
        let (first, place) = (
            self.math_with(Operator::Multiply, at, WORD as i64),
            self.math(Operator::NthBit, bits, below),
        );
        let member = self.math(Operator::Add, &first, &place);
        self.assume(member, known)
    }

    pub(super) fn count(
        &mut self,
        members: &Members,
        run: &Range<usize>,
        span: &Span,
    ) -> Option<Value> {
        let most = Bounds::new(0, members.within(run).len() as i64);
        if let Words::One(_) = members.words {
            let bits = self.word(members, &Value::Constant(0), run);
            let count = self.math(Operator::SharedBits, &bits, &bits);
            return Some(self.assume(count, most.into()));
        }
        let total = self.scratch(&Value::Constant(0), most);
        self.each_word((members, run), (5, span), |binder, _, bits| {
            let (old, more) = (
                binder.get(total),
                binder.math(Operator::SharedBits, &bits, &bits),
            );
            let new = binder.math(Operator::Add, &old, &more);
            binder.put(total, &new);
            Some(Value::NOTHING)
        })?;
        Some(self.get(total))
    }

    /// The body for each member, in order. The set must not change meanwhile.
    pub(super) fn each(
        &mut self,
        members: &Members,
        size: Size,
        body: Body<Self>,
    ) -> Option<Value> {
        for run in self.runs(members, size.0) {
            let known = members.known(&run)?;
            self.each_word((members, &run), size, |binder, at, bits| {
                match known.bounds.constant() {
                    Some(only) => binder.when(&bits, |binder| body(binder, Value::Constant(only))),
                    None => binder.leavable(|binder, done| {
                        let rest = binder.scratch(&bits, Bounds::new(0, bits.bounds().high));
                        binder.forever(size.1, |binder| {
                            let bits = binder.get(rest);
                            binder.jump_unless(&bits, done)?;
                            let (member, less) = (
                                binder.member((at, &bits), &Value::Constant(0), known),
                                binder.math_with(Operator::Subtract, &bits, 1),
                            );
                            let others = binder.math(Operator::And, &bits, &less);
                            binder.put(rest, &others);
                            body(binder, member)
                        })
                    }),
                }
            })?;
        }
        Some(Value::NOTHING)
    }

    /// The body for each figure of a unit or of the fight, standing or not.
    pub(super) fn each_figure(
        &mut self,
        unit: Option<usize>,
        size: Size,
        body: Body<Self>,
    ) -> Option<Value> {
        let all = unit.map_or(0..self.forces.figures(), |unit| {
            self.forces.units[unit].figures.clone()
        });
        let members = Members {
            candidates: all.collect(),
            are_sides: false,
            words: Words::Lazy(Description::default()),
        };
        for run in self.runs(&members, size.0) {
            self.counting((&run.start.into(), &(run.end - 1).into()), size, &mut *body)?;
        }
        Some(Value::NOTHING)
    }

    /// The parts of a set that each get code of their own, in which their stats are constants.
    fn runs(&self, members: &Members, weight: u64) -> Vec<Range<usize>> {
        let is_small =
            |copies: usize| copies <= MOST_COPIES && copies as u64 * weight <= SMALL_LOOP;
        let units = self
            .forces
            .units
            .iter()
            .map(|unit| unit.figures.clone())
            .filter(|run| !members.within(run).is_empty());
        let units: Vec<_> = units.collect();
        let by_unit = !members.are_sides
            && (is_small(units.len()) || (!self.context.in_turn && units.len() <= MOST_COPIES));
        match members.candidates.len() {
            0 => Vec::new(),
            count if self.unrolls && is_small(count) => members
                .candidates
                .iter()
                .map(|member| *member..member + 1)
                .collect(),
            _ if self.unrolls && by_unit => units,
            _ => vec![members.whole()],
        }
    }
}
