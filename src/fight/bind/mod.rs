//! Writing a program out as code, with all that the scenario fixes worked out beforehand.
//!
//! Each pass assumes that a variable only holds what earlier passes saw assigned to it. A pass that sees nothing new has
//! proved its assumptions, and its code is kept. A step that gives `None` is one that play never gets past.

mod arithmetic;
mod chance;
mod emit;
mod expression;
mod flow;
mod group;
mod query;
mod ranges;
mod round;
mod standing;
mod start;
mod table;
mod value;
mod variable;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use self::ranges::{Place, Ranges};
use self::value::Value;
use super::labels::MissingRead;
use super::resolve::{Holding, ResolvedScenario};
use super::value_set::ValueSet;
use super::{Array, Code, Counters, Fault, Interned, Note, Op, Slot, Style};
use crate::outcome::Forces;
use crate::rules::{Expr, Kind, Program};
use crate::source::{Diagnostic, Result, Span};

/// Code that grows past this with its loops written out is built again with the loops kept.
const MOST_UNROLLED: u64 = 30_000;
/// About five seconds.
const MOST_WORK: u64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub enum Job<'a> {
    Fight,
    Question(&'a [(usize, i64)], &'a Expr),
}

pub struct Bound {
    pub code: Code,
    pub counters: Counters,
    pub interned: Interned,
    pub faults: Vec<Fault>,
    pub notes: Vec<Note>,
    pub starts: Vec<Vec<i64>>,
    pub findings: Findings,
}

/// What play can come to. Each errs toward "it can".
pub struct Findings {
    /// By play, or by the default of another that is read.
    pub read: FxHashSet<Holding>,
    /// For each default, what it reads.
    read_by_default: FxHashMap<Holding, Vec<Holding>>,
    /// Those whose default is a `guess`.
    pub guessed: IndexSet<Holding>,
    pub missing_reads: Vec<MissingRead>,
    pub readable: Vec<Vec<bool>>,
    /// For each counter.
    pub tallied: Vec<bool>,
    /// For each unit, whether its figures can be out.
    pub can_fall: Vec<bool>,
    /// The units that are out before the first round.
    pub start_out: Vec<usize>,
}

impl Findings {
    fn follow_defaults(&mut self) {
        let mut waiting: Vec<Holding> = self.read.iter().copied().collect();
        while let Some(holding) = waiting.pop() {
            let sources = self.read_by_default.remove(&holding).unwrap_or_default();
            waiting.extend(
                sources
                    .into_iter()
                    .filter(|source| self.read.insert(*source)),
            );
        }
    }
}

/// What one pass hands to the next.
#[derive(Default)]
struct Learned {
    ranges: Ranges,
    interned: Interned,
    work: u64,
}

struct Binder<'a> {
    resolved: &'a ResolvedScenario,
    program: &'a Program,
    forces: &'a Forces,
    style: Style,
    unrolls: bool,
    counters: Counters,
    learned: Learned,
    findings: Findings,
    failure: Option<Diagnostic>,

    code: Code,
    emitted: u64,
    constants: FxHashMap<i64, Slot>,
    lists: IndexSet<Vec<i64>>,
    labels: u32,
    faults: Vec<Fault>,
    notes: Vec<Note>,

    state: variable::State,
    starts: start::Starts<'a>,
    locals: Vec<Value>,
    /// The slot of each local that is assigned after its `let`.
    homes: Vec<Slot>,
    /// What those locals hold at this point of the code.
    facts: FxHashMap<usize, ValueSet>,
    pools: Vec<chance::Pool>,
    exits: Vec<flow::Exit>,
    context: Context<'a>,
}

/// Where in the rules the binder stands.
#[derive(Clone, Default)]
struct Context<'a> {
    rule: Option<&'a str>,
    /// The innermost `while`, which takes the blame if a trial runs too long.
    endless: Option<&'a Span>,
    skip: usize,
    stop: usize,
    give: usize,
    in_turn: bool,
    /// A starting value is being worked out, so everything is a constant.
    is_settling: bool,
    /// The variable whose default that is.
    default_of: Option<Holding>,
    /// A filter is being tried on each figure, in the hope that no code is needed.
    is_folding: bool,
    /// The variable that was just assigned, while `out` is judged.
    fresh: Option<(usize, Value)>,
}

pub fn bind(resolved: &ResolvedScenario, style: Style, job: Job) -> Result<Bound> {
    let (mut learned, mut unrolls) = (Learned::default(), style.folds);
    if !style.folds {
        stock_everything(resolved, &mut learned.interned);
    }
    loop {
        let mut binder = Binder::new(resolved, style, unrolls, learned);
        binder.write(job);
        if let Some(error) = binder.failure {
            return Err(error);
        }
        if binder.is_too_long() {
            unrolls = false;
        } else if !binder.learned.ranges.end_pass() {
            return Ok(binder.finish());
        }
        learned = binder.learned;
    }
}

/// Literal code knows nothing of a value but its type, so it has to know every value of each type.
fn stock_everything(resolved: &ResolvedScenario, interned: &mut Interned) {
    for (table, types) in resolved
        .rules
        .tables
        .iter()
        .zip(&resolved.rules.program.cell_types)
    {
        table
            .cells
            .iter()
            .zip(types.iter().cycle())
            .for_each(|(cell, ty)| _ = interned.add(&cell.value, *ty));
    }
    for root in resolved.rules.program.roots() {
        root.visit(&mut |part| {
            if let Kind::Dice(dice) = &part.kind {
                interned.add_dice(dice);
            }
        });
    }
}

impl<'a> Binder<'a> {
    fn new(resolved: &'a ResolvedScenario, style: Style, unrolls: bool, learned: Learned) -> Self {
        let (program, counters) = (
            &*resolved.rules.program,
            Counters::new(&resolved.forces, &resolved.rules, style),
        );
        let readable = resolved
            .rules
            .tables
            .iter()
            .map(|table| vec![false; table.cells.len()])
            .collect();
        let findings = Findings {
            read: FxHashSet::default(),
            read_by_default: FxHashMap::default(),
            guessed: IndexSet::new(),
            missing_reads: Vec::new(),
            readable,
            tallied: vec![false; counters.count],
            can_fall: Vec::new(),
            start_out: Vec::new(),
        };
        Self {
            resolved,
            program,
            forces: &resolved.forces,
            style,
            unrolls,
            counters,
            learned,
            findings,
            failure: None,
            code: Code::default(),
            emitted: 0,
            constants: FxHashMap::default(),
            lists: IndexSet::new(),
            labels: 0,
            faults: Vec::new(),
            notes: Vec::new(),
            state: variable::State::default(),
            starts: start::Starts::new(resolved),
            locals: vec![Value::NOTHING; program.reassigned.len()],
            homes: vec![0; program.reassigned.len()],
            facts: FxHashMap::default(),
            pools: Vec::new(),
            exits: Vec::new(),
            context: Context::default(),
        }
    }

    fn write(&mut self, job: Job<'a>) -> Option<()> {
        let changes = self.prepare(matches!(job, Job::Fight))?;
        match job {
            Job::Fight => self.whole_fight(&changes)?,
            Job::Question(locals, body) => {
                locals
                    .iter()
                    .for_each(|&(local, value)| self.locals[local] = Value::Constant(value));
                let answer = self.expr(body)?;
                self.tally(Counters::ENDING.into(), answer);
            }
        }
        self.emit(Op::Halt);
        Some(())
    }

    fn is_too_long(&self) -> bool {
        self.unrolls && self.emitted > MOST_UNROLLED
    }

    /// Counts work, in units of about five nanoseconds. `None` once the pass cannot be finished.
    fn spend(&mut self, work: u64, span: &Span) -> Option<()> {
        self.learned.work += work;
        if self.learned.work > MOST_WORK && self.failure.is_none() {
            let error = Diagnostic::new(
                "this is past the limit of the work that preparing a fight may take",
            )
            .at(span);
            self.failure =
                Some(error.hint("look for a loop without end in a default, or use smaller tables"));
        }
        (self.failure.is_none() && !self.is_too_long()).then_some(())
    }

    /// Gives up on the whole fight.
    fn refuse<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.failure.get_or_insert(error);
        None
    }

    fn within_context<T>(
        &mut self,
        change: impl FnOnce(&mut Context<'a>),
        steps: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.context.clone();
        change(&mut self.context);
        let result = steps(self);
        self.context = outer;
        result
    }

    fn finish(mut self) -> Bound {
        self.findings.follow_defaults();
        self.findings.can_fall = (0..self.forces.units.len())
            .map(|unit| self.can_fall(unit))
            .collect();
        if self.style.folds {
            self.code.drop_unused();
        }
        self.code.place_labels(self.labels);
        self.code.lists = self.lists.into_iter().collect();
        let Self {
            code,
            counters,
            faults,
            notes,
            findings,
            ..
        } = self;
        Bound {
            code,
            counters,
            interned: self.learned.interned,
            faults,
            notes,
            starts: self.starts.into_values(),
            findings,
        }
    }
}
