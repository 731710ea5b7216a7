//! Remembering the best figure of each word of a large group, so that a pick need not look at every figure again.
//!
//! In a large fight every figure picks the weakest enemy, and little changes between two picks. So each word keeps its
//! leader, with the members that it had then. It is searched again only if its members differ, or if something that the
//! pick reads of one of them has been assigned.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Binder;
use super::bits::{Bit, WORD};
use super::members::{MemberKind, Members, Word, Words};
use super::pick::{Leader, Measure};
use super::ranges::Place;
use super::sort::SortKeys;
use crate::dice::{Bounds, Operator};
use crate::fight::build::{Builder, LoopSize, Value, Writer, Written};
use crate::fight::value_set::ValueSet;
use crate::fight::{Array, Op, VACANT};
use crate::rules::{Expr, Group, Kind, NOBODY, Pick, Program, Query, VariableId};

/// Sides that take turns would wipe out each other's leaders, so up to this many have a row of words each.
const MOST_ROWS: usize = 4;
/// So that the loop over words is not written out.
const WEIGHT_OF_A_SEARCH: u64 = 1_000;

/// For one pick of the rules.
#[derive(Clone)]
pub struct LeaderCache {
    /// The members of each word when it was last searched, or [`VACANT`] if it has to be searched again.
    members: Array,
    leaders: Array,
    /// In each row.
    words: usize,
    reads: FxHashSet<VariableId>,
}

impl LeaderCache {
    fn rows(&self) -> usize {
        self.members.length as usize / self.words
    }

    /// One of these variables was assigned: of this figure, or else of a side or the fight.
    pub fn note_change(
        &self,
        builder: &mut Builder,
        variables: &[VariableId],
        figure: Option<&Value>,
    ) {
        if !variables.iter().any(|it| self.reads.contains(it)) {
            return;
        }
        let Some(figure) = figure else {
            return builder.emit(Op::Clear(self.members));
        };
        let word = Bit::of(builder, figure).word;
        for row in 0..self.rows() {
            let index = builder.math_with(Operator::Add, &word, (row * self.words) as i64);
            builder.store(self.members, &index, &Value::Constant(VACANT));
        }
    }

    /// Where the row for a group starts.
    fn row_of(&self, builder: &mut Builder, group: &Members) -> Value {
        match &group.words {
            Words::Lazy(description) if let Some(filter) = &description.within => {
                let start = |named: i64| named % self.rows() as i64 * self.words as i64;
                builder.map(filter.named(), start)
            }
            _ => Value::ZERO,
        }
    }

    /// The first of those who pass the test and have the highest keys.
    pub fn best<W: Writer>(
        &self,
        writer: &mut W,
        group: &Members,
        test: Measure<W>,
        mut keys: SortKeys<W>,
    ) -> Written<Value> {
        let Some(known) = group.known(&group.whole()) else {
            return Ok(Value::Constant(NOBODY));
        };
        let row = self.row_of(writer.builder(), group);
        let overall = Leader::new(writer.builder(), known, keys.count);
        let size = LoopSize::new(WEIGHT_OF_A_SEARCH, keys.size.span);
        group.each_word(writer, &group.whole(), size, |writer, word| {
            let builder = writer.builder();
            let index = builder.math(Operator::Add, &row, &word.at);
            let searched = builder.load(self.members, &index, Bounds::ANY);
            let is_stale = builder.math(Operator::Differs, &searched, &word.bits);
            writer.when(&is_stale, |writer| {
                let leader = search(writer, &word, known, test, &mut keys)?;
                writer.builder().store(self.leaders, &index, &leader);
                writer.builder().store(self.members, &index, &word.bits);
                Ok(())
            })?;
            let builder = writer.builder();
            let leader = builder.load(self.leaders, &index, known.join(ValueSet::only(NOBODY)));
            let is_there = builder.math_with(Operator::Differs, &leader, NOBODY);
            writer.when(&is_there, |writer| {
                let leader = writer.builder().assume(leader, known);
                overall.consider(writer, leader, &mut keys)
            })
        })?;
        Ok(overall.member(writer.builder()))
    }
}

fn search<W: Writer>(
    writer: &mut W,
    word: &Word,
    known: ValueSet,
    test: Measure<W>,
    keys: &mut SortKeys<W>,
) -> Written<Value> {
    let leader = Leader::new(writer.builder(), known, keys.count);
    word.each(writer, known, keys.size.span, &mut |writer, member| {
        let passes = test(writer, member.clone())?;
        writer.when(&passes, |writer| leader.consider(writer, member, keys))
    })?;
    Ok(leader.member(writer.builder()))
}

impl Binder<'_> {
    /// The cache for a pick, if it has one. If it should have, the next pass lays one out.
    pub(super) fn leader_cache(&mut self, query: &Query, group: &Members) -> Option<LeaderCache> {
        let style = self.builder.style;
        let is_large = group.kind == MemberKind::Figure && group.candidates.len() > WORD;
        if !is_large || !style.folds || style.counts_reads {
            return None;
        }
        self.ranges
            .add(Place::PicksFromMany(query.member), ValueSet::only(1), None);
        self.state.leaders.get(&query.member).cloned()
    }

    /// By the local that holds the members of each pick.
    pub(super) fn lay_out_leader_caches(&mut self) -> IndexMap<usize, LeaderCache> {
        let words = self.resolved.forces.figures().div_ceil(WORD);
        let length = words * self.resolved.forces.sides.len().min(MOST_ROWS);
        let mut caches = IndexMap::new();
        for query in picks_of_the_best(self.program())
            .into_iter()
            .filter(|_| words > 1)
        {
            let Some(reads) = own_variables_read(self.program(), query) else {
                continue;
            };
            let is_wanted = Place::PicksFromMany(query.member);
            self.ranges.add(is_wanted, ValueSet::only(0), None);
            if self.ranges.get(is_wanted).contains(1) {
                caches.entry(query.member).or_insert_with(|| LeaderCache {
                    members: self.builder.array(vec![VACANT; length]),
                    leaders: self.builder.array(vec![NOBODY; length]),
                    words,
                    reads,
                });
            }
        }
        caches
    }
}

fn picks_of_the_best(program: &Program) -> Vec<&Query> {
    let mut picks = Vec::new();
    for root in program.roots() {
        root.visit(&mut |part| {
            if let Kind::Pick(Pick::First, query) = &part.kind
                && !query.keys.is_empty()
            {
                picks.push(&**query);
            }
        });
    }
    picks
}

/// The variables that a pick's `where` and `by` read. `None` if they rest on more than the member's own variables, its
/// side's and the fight's: on a roll, on another figure, or on a value that is named outside them.
fn own_variables_read(program: &Program, query: &Query) -> Option<FxHashSet<VariableId>> {
    let mut reads = FxHashSet::default();
    let mut named = FxHashSet::from_iter([query.member]);
    let mut used = FxHashSet::default();
    let values = || query.filters.iter().chain(&query.keys);
    let mut looks_further = values().any(|value| value.effects.rolls);
    let mut note = |part: &Expr| {
        reads.extend(program.read_by(part));
        match &part.kind {
            Kind::Local(local) => _ = used.insert(*local),
            Kind::Let(local, _) => _ = named.insert(*local),
            Kind::Call(rule, _) => {
                named.extend(program.rules[*rule].parameters.iter().map(|it| it.0))
            }
            Kind::For(inner, _) if let Group::Range(..) = inner.group => {
                _ = named.insert(inner.member)
            }
            Kind::For(..) | Kind::Pick(..) | Kind::Round | Kind::IsStanding(_) => {
                looks_further = true
            }
            Kind::Variable(_) => looks_further |= part.ty.may_be_nobody(),
            _ => {}
        }
    };
    for value in values() {
        program.visit(value, &mut note);
    }
    (!looks_further && used.is_subset(&named)).then_some(reads)
}
