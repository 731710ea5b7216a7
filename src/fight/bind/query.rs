//! Going through a group, and picking from one.

use super::group::{Description, Members, WORD, Words, mask};
use super::{Binder, Note, Op, Value, ValueSet};
use crate::dice::{Bounds, Operator};
use crate::rules::{Expr, Group, NOBODY, Pick, Query};
use crate::source::Span;

/// A figure is sorted under one number: its rank times this, plus this less one less its own number.
const RANK: i64 = 16_384;

impl<'a> Binder<'a> {
    pub(super) fn for_each(
        &mut self,
        query: &'a Query,
        body: &'a Expr,
        span: &Span,
    ) -> Option<Value> {
        let size = (body.weight, span);
        let turn = |binder: &mut Self, member: Value| {
            binder.name(query.member, member);
            binder.skippable(body)
        };
        if let Group::Range(low, high) = &query.group {
            let (low, high) = (self.expr(low)?, self.expr(high)?);
            return self.counting((&low, &high), size, turn);
        }
        let (members, filters) = self.members(query)?;
        let members = self.sift(members, query.member, filters, span)?;
        let is_turn = !members.are_sides && !self.context.in_turn;
        let mut turn = |binder: &mut Self, member: Value| {
            if is_turn {
                binder.tell(Note::Turn, &[&member]);
            }
            binder.within_context(
                |context| context.in_turn |= is_turn,
                |binder| turn(binder, member),
            )
        };
        let ended = self.leavable(|binder, stop| {
            binder.context.stop = stop;
            match &query.rank {
                Some(rank) => binder.in_order(&members, (query.member, rank), size, &mut turn),
                None => binder.each(&members, size, &mut turn),
            }
        });
        if is_turn && ended.is_some() {
            self.tell(Note::TurnEnds, &[]);
        }
        ended
    }

    pub(super) fn pick(&mut self, pick: Pick, query: &'a Query, span: &Span) -> Option<Value> {
        let (members, filters) = self.members(query)?;
        self.within_context(
            |context| context.in_turn = true,
            |binder| {
                if pick == Pick::First && query.rank.is_none() && !filters.is_empty() {
                    return binder.first_that_fits(&members, query.member, filters, span);
                }
                let members = if filters.is_empty() {
                    members
                } else {
                    binder.sift(members, query.member, filters, span)?
                };
                match (pick, &query.rank) {
                    (Pick::Count, _) => binder.count(&members, &members.whole(), span),
                    (Pick::Random, _) => binder.any_member(&members, span),
                    (Pick::First, Some(rank)) => binder.best(&members, query.member, rank),
                    (Pick::First, None) => binder.first(&members, span),
                }
            },
        )
    }

    /// The group, less those who fail the filters that can be judged beforehand, and the other filters.
    fn members(&mut self, query: &'a Query) -> Option<(Members, &'a [Expr])> {
        let mut members = match &query.group {
            Group::Figures { standing, on } => {
                let side = if let Some(side) = on {
                    Some((self.present(side)?, true))
                } else {
                    None
                };
                self.describe(Description {
                    standing: *standing,
                    side,
                    without: None,
                })
            }
            Group::Enemies(side) => {
                let side = Some((self.present(side)?, false));
                self.describe(Description {
                    standing: true,
                    side,
                    without: None,
                })
            }
            Group::Allies(figure) => {
                let figure = self.present(figure)?;
                let side = Some((self.side_of(&figure), true));
                self.describe(Description {
                    standing: true,
                    side,
                    without: Some(figure),
                })
            }
            Group::Sides | Group::Range(..) => self.all_sides(),
        };
        let mut filters = &query.filters[..];
        while let (Words::One(word), [filter, rest @ ..]) = (&members.words, filters)
            && let Some((passing, candidates)) =
                self.judge_beforehand(&members.candidates, query.member, filter)
        {
            members.words = Words::One(self.math(Operator::And, word, &passing));
            (members.candidates, filters) = (candidates, rest);
        }
        Some((members, filters))
    }

    /// The bits of the candidates that pass a filter, and those that may, if that takes no code.
    fn judge_beforehand(
        &mut self,
        candidates: &[usize],
        member: usize,
        filter: &'a Expr,
    ) -> Option<(Value, Vec<usize>)> {
        if !self.style.folds || self.context.is_folding {
            return None;
        }
        let (length, facts, mut possible) = (self.code.ops.len(), self.facts.clone(), Vec::new());
        let passing = self.within_context(
            |context| context.is_folding = true,
            |binder| {
                candidates
                    .iter()
                    .try_fold(Value::Constant(0), |passing, &candidate| {
                        binder.locals[member] = candidate.into();
                        let passes = binder
                            .expr(filter)
                            .filter(|_| binder.code.ops.len() == length)?;
                        possible.extend((passes.truth() != Some(false)).then_some(candidate));
                        Value::zip([&passing, &passes], |[passing, passes]| {
                            Some(passing | passes << candidate)
                        })
                    })
            },
        );
        self.code.ops.truncate(length);
        self.facts = facts;
        passing.map(|passing| (passing, possible))
    }

    fn fits(&mut self, filters: &'a [Expr]) -> Option<Value> {
        let Some((first, rest)) = filters.split_first() else {
            return Some(Value::Constant(1));
        };
        let passes = self.expr(first)?;
        self.choose(
            &passes,
            |binder| binder.fits(rest),
            |_| Some(Value::Constant(0)),
        )
    }

    /// Those who pass the filters now, as a set that later steps cannot change.
    fn sift(
        &mut self,
        members: Members,
        member: usize,
        filters: &'a [Expr],
        span: &Span,
    ) -> Option<Members> {
        let is_one_word = matches!(members.words, Words::One(_));
        if filters.is_empty() && is_one_word {
            return Some(members);
        }
        let array = self.array(vec![0; members.whole().end.div_ceil(WORD)]);
        let any = ValueSet::from(Bounds::new(
            0,
            if is_one_word {
                mask(members.candidates.clone(), 0)
            } else {
                i64::MAX
            },
        ));
        if !is_one_word {
            self.emit(Op::Clear(array));
        }
        self.each_word(
            (&members, &members.whole()),
            (5, span),
            |binder, at, bits| {
                binder.store(
                    array,
                    at,
                    if filters.is_empty() {
                        &bits
                    } else {
                        &Value::Constant(0)
                    },
                );
                Some(Value::NOTHING)
            },
        )?;
        if !filters.is_empty() {
            self.each(
                &members,
                (weight(filters), span),
                &mut |binder, candidate| {
                    binder.name(member, candidate.clone());
                    let (fits, (at, bit)) = (binder.fits(filters)?, binder.bit(&candidate));
                    let (old, bit) = (
                        binder.load(array, &at, any),
                        binder.select(&fits, &bit, &Value::Constant(0)),
                    );
                    let new = binder.math(Operator::Or, &old, &bit);
                    binder.store(array, &at, &new);
                    Some(Value::NOTHING)
                },
            )?;
        }
        let words = if is_one_word {
            Words::One(self.read(array.first, any))
        } else {
            Words::Stored(array)
        };
        Some(Members { words, ..members })
    }

    fn first_that_fits(
        &mut self,
        members: &Members,
        member: usize,
        filters: &'a [Expr],
        span: &Span,
    ) -> Option<Value> {
        self.leavable(|binder, found| {
            binder.each(
                members,
                (weight(filters), span),
                &mut |binder, candidate| {
                    binder.name(member, candidate.clone());
                    let fits = binder.fits(filters)?;
                    binder.when(&fits, |binder| binder.jump(found, candidate))
                },
            )?;
            Some(Value::Constant(NOBODY))
        })
    }

    pub(super) fn first(&mut self, members: &Members, span: &Span) -> Option<Value> {
        let (run, nobody) = (members.whole(), Value::Constant(NOBODY));
        let Some(known) = members.known(&run) else {
            return Some(nobody);
        };
        if let Words::One(bits) = &members.words {
            let first = self.member((&Value::Constant(0), bits), &Value::Constant(0), known);
            return Some(self.select(bits, &first, &nobody));
        }
        self.leavable(|binder, found| {
            binder.each_word((members, &run), (10, span), |binder, at, bits| {
                binder.when(&bits, |binder| {
                    let first = binder.member((at, &bits), &Value::Constant(0), known);
                    binder.jump(found, first)
                })
            })?;
            Some(nobody)
        })
    }

    fn any_member(&mut self, members: &Members, span: &Span) -> Option<Value> {
        let (run, nobody) = (members.whole(), Value::Constant(NOBODY));
        let Some(known) = members.known(&run) else {
            return Some(nobody);
        };
        let count = self.count(members, &run, span)?;
        let draw = |binder: &mut Self| {
            binder.tell(Note::AtRandom, &[&count]);
            let place = binder.die(&count);
            let below = binder.math_with(Operator::Subtract, &place, 1);
            if let Words::One(bits) = &members.words {
                return Some(binder.member((&Value::Constant(0), bits), &below, known));
            }
            let below = binder.scratch(&below, count.known().join(ValueSet::only(0)).bounds);
            binder.leavable(|binder, found| {
                binder.each_word((members, &run), (20, span), |binder, at, bits| {
                    let (left, here) = (
                        binder.get(below),
                        binder.math(Operator::SharedBits, &bits, &bits),
                    );
                    let is_here = binder.math(Operator::Less, &left, &here);
                    binder.when(&is_here, |binder| {
                        let member = binder.member((at, &bits), &left, known);
                        binder.jump(found, member)
                    })?;
                    let further = binder.math(Operator::Subtract, &left, &here);
                    binder.put(below, &further);
                    Some(Value::NOTHING)
                })?;
                Some(Value::Constant(known.bounds.low))
            })
        };
        self.choose(&count, draw, |_| Some(nobody))
    }

    /// The first of those with the highest rank.
    fn best(&mut self, members: &Members, member: usize, rank: &'a Expr) -> Option<Value> {
        let nobody = Value::Constant(NOBODY);
        let Some(known) = members.known(&members.whole()) else {
            return Some(nobody);
        };
        let (leader, top) = (
            self.scratch(&nobody, known.join(nobody.known())),
            self.scratch(&Value::Constant(i64::MIN), Bounds::ANY),
        );
        self.each(
            members,
            (rank.weight + 10, &rank.span),
            &mut |binder, candidate| {
                binder.name(member, candidate.clone());
                let (key, best, old) = (binder.expr(rank)?, binder.get(top), binder.get(leader));
                let mut leads = binder.math(Operator::Greater, &key, &best);
                if key.bounds().low == i64::MIN {
                    let is_first = binder.math_with(Operator::Equal, &old, NOBODY);
                    leads = binder.math(Operator::Or, &leads, &is_first);
                }
                let (best, new) = (
                    binder.math(Operator::Max, &key, &best),
                    binder.select(&leads, &candidate, &old),
                );
                binder.put(top, &best);
                binder.put(leader, &new);
                Some(Value::NOTHING)
            },
        )?;
        Some(self.get(leader))
    }

    /// The body for each member, in falling order of a rank that is worked out once for each.
    fn in_order(
        &mut self,
        members: &Members,
        (member, rank): (usize, &'a Expr),
        size: (u64, &Span),
        body: super::group::Body<Self>,
    ) -> Option<Value> {
        let Some(known) = members.known(&members.whole()) else {
            return Some(Value::NOTHING);
        };
        let array = self.array(vec![0; members.candidates.len()]);
        self.emit(Op::Clear(array));
        self.each(
            members,
            (rank.weight + 10, size.1),
            &mut |binder, candidate| {
                binder.name(member, candidate.clone());
                if rank.effects.rolls && !members.are_sides && !binder.context.in_turn {
                    binder.tell(Note::Turn, &[&candidate]);
                }
                let key = binder.expr(rank)?;
                let high =
                    binder.checked(Operator::Multiply, &key, &Value::Constant(RANK), &rank.span)?;
                let low = binder.math(Operator::Subtract, &Value::Constant(RANK - 1), &candidate);
                let both = binder.math(Operator::Or, &high, &low);
                let from = binder.slot(&both);
                binder.emit(Op::Insert { array, from });
                Some(Value::NOTHING)
            },
        )?;
        let count = self.count(members, &members.whole(), size.1)?;
        let places = (
            &Value::Constant(0),
            &self.math_with(Operator::Subtract, &count, 1),
        );
        // The ranks, and each member once it has acted, are rubbed out so that the exact engine can merge states.
        self.counting(places, (10, size.1), |binder, place| {
            let both = binder.load(array, &place, Bounds::ANY.into());
            let low = binder.math_with(Operator::And, &both, RANK - 1);
            let member = binder.math(Operator::Subtract, &Value::Constant(RANK - 1), &low);
            binder.store(array, &place, &member);
            Some(Value::NOTHING)
        })?;
        self.counting(places, size, |binder, place| {
            let member = binder.load(array, &place, known);
            binder.store(array, &place, &Value::NOTHING);
            body(binder, member)
        })
    }
}

fn weight(filters: &[Expr]) -> u64 {
    10 + filters.iter().map(|filter| filter.weight).sum::<u64>()
}
