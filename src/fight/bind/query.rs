//! `for`, `first`, `random` and `count`: a group of the rules becomes a set, with its filters and its order.

use super::Binder;
use super::members::{Description, Members, SideFilter, Words};
use super::sort::SortKey;
use crate::dice::Operator;
use crate::fight::Note;
use crate::fight::build::{LoopSize, Value, WriteLoops, Writer, Written, if_reached};
use crate::rules::{Expr, Group, Pick, Query};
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

fn size_of_key(key: &Expr) -> LoopSize<'_> {
    LoopSize::new(key.weight + 10, &key.span)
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
        let is_turn = !members.are_sides && !self.builder.context.in_turn;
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
            let Some(rank) = &query.rank else {
                return members.each(binder, size, &mut turn);
            };
            let mut measure = |binder: &mut Self, member: Value| {
                binder.name(query.member, member.clone());
                if rank.effects.rolls && is_turn {
                    binder.builder.tell(Note::Turn, &[&member]);
                }
                binder.expr(rank)
            };
            let key = SortKey {
                measure: &mut measure,
                size: size_of_key(rank),
            };
            members.each_in_order(binder, key, size, &mut turn)
        })?;
        if is_turn {
            self.builder.tell(Note::TurnEnds, &[]);
        }
        Ok(())
    }

    pub(super) fn pick(&mut self, pick: Pick, query: &'a Query, span: &Span) -> Written<Value> {
        let (members, filters) = self.members(query)?;
        let pick_from = |binder: &mut Self| {
            if pick == Pick::First && query.rank.is_none() && !filters.tests.is_empty() {
                let mut test = |binder: &mut Self, member| binder.passes(member, filters);
                return members.first_passing(binder, filters.size(span), &mut test);
            }
            let members = binder.filtered(members, filters, span)?;
            match (pick, &query.rank) {
                (Pick::Count, _) => members.count(&mut binder.builder, span),
                (Pick::Random, _) => members.random(&mut binder.builder, span),
                (Pick::First, None) => members.first(&mut binder.builder, span),
                (Pick::First, Some(rank)) => {
                    members.best(binder, size_of_key(rank), &mut |binder, member| {
                        binder.name(query.member, member);
                        binder.expr(rank)
                    })
                }
            }
        };
        self.in_context(|context| context.in_turn = true, pick_from)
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
            Group::Figures { standing, on } => {
                let side = on.as_ref().map(|side| self.present(side)).transpose()?;
                Description {
                    only_standing: *standing,
                    side: side.map(SideFilter::On),
                    without: None,
                }
            }
            Group::Enemies(side) => Description {
                only_standing: true,
                side: Some(SideFilter::NotOn(self.present(side)?)),
                without: None,
            },
            Group::Allies(figure) => {
                let figure = self.present(figure)?;
                let side = standing.side_of(&mut self.builder, &figure);
                Description {
                    only_standing: true,
                    side: Some(SideFilter::On(side)),
                    without: Some(figure),
                }
            }
            Group::Sides | Group::Range(..) => {
                return Ok(Members::sides(&mut self.builder, standing));
            }
        };
        Ok(Members::figures(&mut self.builder, standing, description))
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
