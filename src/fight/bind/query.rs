//! `for`, `first`, `random` and `count`: a group of the rules becomes a set, with its filters and its order.

use super::Binder;
use super::members::{Description, MemberKind, Members, UnitFilter, Words};
use super::sort::SortKeys;
use crate::dice::Operator;
use crate::fight::Note;
use crate::fight::build::{LoopSize, Value, WriteLoops, Writer, Written, if_reached};
use crate::rules::{Expr, Group, Pick, Query, Type};
use crate::source::Span;

/// The filters of a query that need code.
#[derive(Clone, Copy)]
struct Filters<'a> {
    /// The local that holds each member in turn.
    member: usize,
    tests: &'a [Expr],
}

/// What a filter gives for all candidates at once.
struct Judged {
    passing: Value,
    may_pass: Vec<usize>,
}

impl Filters<'_> {
    fn size(self, span: &Span) -> LoopSize<'_> {
        let weight: u64 = self.tests.iter().map(|test| test.weight).sum();
        LoopSize::new(10 + weight, span)
    }
}

fn size_of_keys<'s>(query: &Query, span: &'s Span) -> LoopSize<'s> {
    let weights = query.keys.iter().map(|key| key.weight + 10);
    LoopSize::new(weights.sum(), span)
}

impl<'a> Binder<'a> {
    pub(super) fn for_each(&mut self, query: &'a Query, body: &'a Expr, span: &Span) -> Written {
        let size = LoopSize::new(body.weight, span);
        let turn = |binder: &mut Self, member: Value| {
            binder.name(query.member, member);
            binder.turn_of_loop(body)
        };
        if let Group::Range(low, high) = &query.group {
            let low = self.expr(low)?;
            let high = self.expr(high)?;
            return self.counting(&low, &high, size, turn);
        }
        let (members, filters) = self.members(query)?;
        let members = if filters.tests.is_empty() {
            members.fixed(&mut self.builder, span)?
        } else {
            self.filtered(members, filters, span)?
        };
        // A trace heads what each figure does in the outermost loop over figures.
        let is_turn = members.kind == MemberKind::Figure && !self.builder.context.in_turn;
        let mut turn = |binder: &mut Self, member: Value| {
            if is_turn {
                binder.builder.tell(Note::Turn, &[&member]);
            }
            binder.in_context(
                |context| context.in_turn |= is_turn,
                |binder| turn(binder, member),
            )
        };
        self.stoppable(|binder| {
            if query.keys.is_empty() {
                return members.each(binder, size, &mut turn);
            }
            let mut measure = |binder: &mut Self, member: Value| {
                if is_turn && query.keys.iter().any(|key| key.effects.rolls) {
                    binder.builder.tell(Note::RollForOrder, &[&member]);
                }
                binder.keys_of(query, member)
            };
            let keys = SortKeys {
                measure: &mut measure,
                count: query.keys.len(),
                size: size_of_keys(query, span),
            };
            members.each_in_order(binder, keys, size, &mut turn)
        })?;
        if is_turn {
            self.builder.tell(Note::TurnEnds, &[]);
        }
        Ok(())
    }

    pub(super) fn pick(&mut self, pick: Pick, query: &'a Query, span: &Span) -> Written<Value> {
        let (members, filters) = self.members(query)?;
        let pick_from = |binder: &mut Self| match pick {
            Pick::First if !query.keys.is_empty() => binder.best(query, members, filters, span),
            Pick::First if !filters.tests.is_empty() => {
                let mut test = |binder: &mut Self, member| binder.passes(member, filters);
                members.first_passing(binder, filters.size(span), &mut test)
            }
            Pick::First => members.first(&mut binder.builder, span),
            Pick::Count => {
                (binder.filtered(members, filters, span)?).count(&mut binder.builder, span)
            }
            Pick::Random => {
                (binder.filtered(members, filters, span)?).random(&mut binder.builder, span)
            }
        };
        self.in_context(|context| context.in_turn = true, pick_from)
    }

    fn best(
        &mut self,
        query: &'a Query,
        members: Members<'a>,
        filters: Filters<'a>,
        span: &Span,
    ) -> Written<Value> {
        let keys = SortKeys {
            measure: &mut |binder: &mut Self, member| binder.keys_of(query, member),
            count: query.keys.len(),
            size: size_of_keys(query, span),
        };
        let Some(cache) = self.leader_cache(query, &members) else {
            return self.filtered(members, filters, span)?.best(self, keys);
        };
        let mut test = |binder: &mut Self, member| binder.passes(member, filters);
        cache.best(self, &members, &mut test, keys)
    }

    fn keys_of(&mut self, query: &'a Query, member: Value) -> Written<Vec<Value>> {
        self.name(query.member, member);
        query.keys.iter().map(|key| self.expr(key)).collect()
    }

    /// The group, less those who fail the filters that can be judged beforehand, and the other filters.
    fn members(&mut self, query: &'a Query) -> Written<(Members<'a>, Filters<'a>)> {
        let mut members = self.group(&query.group)?;
        let mut tests = &query.filters[..];
        while let Words::One(word) = &members.words
            && let [test, rest @ ..] = tests
            && let Some(judged) = self.judge_beforehand(&members.candidates, query.member, test)?
        {
            members.words = Words::One(self.builder.math(Operator::And, word, &judged.passing));
            members.candidates = judged.may_pass;
            tests = rest;
        }
        let filters = Filters {
            member: query.member,
            tests,
        };
        Ok((members, filters))
    }

    fn group(&mut self, group: &'a Group) -> Written<Members<'a>> {
        let standing = self.state.standing;
        let description = match group {
            Group::Figures { standing, on } => Description {
                only_standing: *standing,
                within: on.as_ref().map(|on| self.side_or_unit(on)).transpose()?,
                without: None,
            },
            Group::Enemies(side) => Description {
                only_standing: true,
                within: Some(UnitFilter::NotOnSide(self.present(side)?)),
                without: None,
            },
            Group::Allies(figure) => {
                let figure = self.present(figure)?;
                let side = standing.side_of(&mut self.builder, &figure);
                Description {
                    only_standing: true,
                    within: Some(UnitFilter::OnSide(side)),
                    without: Some(figure),
                }
            }
            Group::Units => return Ok(Members::units(&mut self.builder, standing)),
            Group::Sides | Group::Range(..) => {
                return Ok(Members::sides(&mut self.builder, standing));
            }
        };
        Ok(Members::figures(&mut self.builder, standing, description))
    }

    fn side_or_unit(&mut self, on: &'a Expr) -> Written<UnitFilter> {
        let named = self.present(on)?;
        Ok(match on.ty {
            Type::Unit => UnitFilter::Only(named),
            _ => UnitFilter::OnSide(named),
        })
    }

    /// `None` if the test takes code for any of the candidates.
    fn judge_beforehand(
        &mut self,
        candidates: &[usize],
        member: usize,
        test: &'a Expr,
    ) -> Written<Option<Judged>> {
        if !self.builder.style.folds || self.builder.context.is_trying {
            return Ok(None);
        }
        let mark = self.builder.mark();
        let facts = self.builder.facts.clone();
        let judged = self.in_context(
            |context| context.is_trying = true,
            |binder| binder.try_on_each(candidates, member, test),
        );
        self.builder.cut_back_to(mark);
        self.builder.facts = facts;
        judged
    }

    fn try_on_each(
        &mut self,
        candidates: &[usize],
        member: usize,
        test: &'a Expr,
    ) -> Written<Option<Judged>> {
        let mark = self.builder.mark();
        let mut passing = Value::ZERO;
        let mut may_pass = Vec::new();
        for &candidate in candidates {
            self.locals.fix(member, candidate.into());
            let passes = if_reached(self.expr(test))?;
            let Some(passes) = passes.filter(|_| self.builder.mark() == mark) else {
                return Ok(None);
            };
            if passes.truth() != Some(false) {
                may_pass.push(candidate);
            }
            let add_bit = |[passing, passes]: [i64; 2]| Some(passing | passes << candidate);
            let Some(with_it) = Value::zip([&passing, &passes], add_bit) else {
                return Ok(None);
            };
            passing = with_it;
        }
        Ok(Some(Judged { passing, may_pass }))
    }

    fn filtered(
        &mut self,
        members: Members<'a>,
        filters: Filters<'a>,
        span: &Span,
    ) -> Written<Members<'a>> {
        if filters.tests.is_empty() {
            return Ok(members);
        }
        let mut test = |binder: &mut Self, member| binder.passes(member, filters);
        members.filtered(self, filters.size(span), &mut test)
    }

    fn passes(&mut self, member: Value, filters: Filters<'a>) -> Written<Value> {
        self.name(filters.member, member);
        self.all_hold(filters.tests)
    }

    fn all_hold(&mut self, tests: &'a [Expr]) -> Written<Value> {
        let Some((first, rest)) = tests.split_first() else {
            return Ok(Value::TRUE);
        };
        let holds = self.expr(first)?;
        self.choose(&holds, |binder| binder.all_hold(rest), |_| Ok(Value::FALSE))
    }
}
