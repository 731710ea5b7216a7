//! Writing a program out as code, with all that the scenario fixes worked out beforehand.
//!
//! Each pass assumes that a variable only holds what earlier passes saw assigned to it. A pass that sees nothing new has
//! proved its assumptions, and its code is kept.
//!
//! The [`Binder`] goes through the rules' expressions. What has a shape of its own in the code (a set of figures, a pool,
//! counts of cards, a band) is a type or a function apart, which needs only a [`Builder`].

mod band;
mod bits;
mod card_counts;
mod change;
mod deck;
mod deck_state;
mod encounter;
mod expression;
mod findings;
mod leader_cache;
mod locals;
mod members;
mod open_cells;
mod pick;
mod pool;
mod query;
mod ranges;
mod recording;
mod referee;
mod roll;
mod round;
mod sort;
mod standing;
mod start;
mod state;
mod table;
mod target;
mod variable;

use std::ops::Range;

pub use self::findings::{Findings, MissingRead};
use self::locals::Locals;
use self::members::{Body, Members};
use self::pool::Pool;
use self::ranges::Ranges;
use self::referee::Referee;
use self::start::Starts;
use self::state::State;
use super::build::{Builder, CodeTables, Exit, LoopSize, Stop, Value, WorkBudget, Writer, Written};
use super::resolve::{Holding, ResolvedScenario};
use super::{Code, Counters, Interned, Op, OpenCells, Style};
use crate::rules::{Expr, Kind, Program, VariableId};
use crate::source::{Result, Span};
use index_vec::IndexVec;

#[derive(Clone, Copy)]
pub enum Job<'a> {
    Fight,
    /// One expression, after some locals have been given their values.
    Question {
        locals: &'a [(usize, i64)],
        body: &'a Expr,
    },
}

/// The code, and all else that writing it gave.
pub struct Bound {
    pub code: Code,
    pub remarks: CodeTables,
    pub counters: Counters,
    pub interned: Interned,
    pub starts: IndexVec<VariableId, Vec<i64>>,
    pub findings: Findings,
    pub open_cells: OpenCells,
}

/// What one pass hands to the next.
struct Learned {
    ranges: Ranges,
    interned: Interned,
    budget: WorkBudget,
}

/// One pass over the rules.
struct Binder<'a> {
    resolved: &'a ResolvedScenario,
    counters: Counters,
    builder: Builder,
    ranges: Ranges,
    interned: Interned,
    findings: Findings,
    starts: Starts<'a>,
    state: State<'a>,
    open_cells: OpenCells,
    locals: Locals,
    pools: Vec<Pool>,
    scope: BindScope,
}

/// What words of the rules mean where the binder stands.
#[derive(Clone, Default)]
struct BindScope {
    /// Where `skip`, `stop` and `return` go.
    skip: Exit,
    stop: Exit,
    give: Exit,
    /// The variable whose default is being worked out.
    default_of: Option<Holding>,
    /// How deep that default goes, with all those that are waiting for it.
    depth_of_defaults: u64,
    /// Figures are joining an encounter, so a trace does not say that they stand again.
    is_joining: bool,
    /// While `out` is judged, the variable that was just assigned, and its value.
    just_assigned: Option<(VariableId, Value)>,
}

pub fn bind(resolved: &ResolvedScenario, style: Style, job: Job) -> Result<Bound> {
    let mut learned = Learned::before_first_pass(resolved, style);
    loop {
        let mut binder = Binder::new(resolved, style, learned);
        match binder.write(job) {
            Ok(()) | Err(Stop::Unreachable | Stop::TooLong) => {}
            Err(Stop::Refused(error)) => return Err(error),
        }
        if !binder.builder.budget.is_too_long() && !binder.ranges.end_pass() {
            return Ok(binder.finish());
        }
        learned = Learned {
            ranges: binder.ranges,
            interned: binder.interned,
            budget: binder.builder.budget.for_next_pass(),
        };
    }
}

impl Learned {
    fn before_first_pass(resolved: &ResolvedScenario, style: Style) -> Self {
        if style.folds {
            return Self {
                ranges: Ranges::default(),
                interned: Interned::default(),
                budget: WorkBudget::unrolling(),
            };
        }
        Self {
            ranges: Ranges::default(),
            interned: intern_everything(resolved),
            budget: WorkBudget::keeping_loops(),
        }
    }
}

/// Literal code knows nothing of a value but its type, so it has to know every value of each type.
fn intern_everything(resolved: &ResolvedScenario) -> Interned {
    let program = &resolved.rules.program;
    let mut interned = Interned::default();
    for (table, types) in resolved.rules.tables.iter().zip(&program.cell_types) {
        for (cell, ty) in table.cells.iter().zip(types.iter().cycle()) {
            interned.add_all_of(&cell.value, *ty, program);
        }
    }
    for root in program.roots() {
        root.visit(&mut |part| {
            if let Kind::Dice(dice) = &part.kind {
                interned.add_dice(dice);
            }
        });
    }
    interned
}

impl Writer for Binder<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl<'a> Binder<'a> {
    fn new(resolved: &'a ResolvedScenario, style: Style, learned: Learned) -> Self {
        let counters = Counters::new(resolved, style);
        let given = resolved
            .given
            .iter()
            .map(|(holding, given)| (*holding, given));
        Self {
            resolved,
            builder: Builder::new(style, learned.budget, counters.count),
            counters,
            ranges: learned.ranges,
            interned: learned.interned,
            findings: Findings::new(&resolved.rules),
            starts: Starts::new(resolved, given.collect()),
            state: State::empty(resolved),
            open_cells: OpenCells::default(),
            locals: Locals::new(resolved.rules.program.reassigned.len()),
            pools: Vec::new(),
            scope: BindScope::default(),
        }
    }

    fn program(&self) -> &'a Program {
        &self.resolved.rules.program
    }

    fn write(&mut self, job: Job<'a>) -> Written {
        let changes = self.prepare(job)?;
        match job {
            Job::Fight => {
                self.builder.context.within = "the steps of `round` or `setup`".to_owned();
                self.whole_fight(&changes)?;
                self.end_recordings()?;
            }
            Job::Question { locals, body } => {
                self.builder.context.within = "the question".to_owned();
                for &(local, value) in locals {
                    self.locals.fix(local, Value::Constant(value));
                }
                let answer = self.expr(body)?;
                self.builder.tally(&Counters::ENDING.into(), &answer);
            }
        }
        self.builder.emit(Op::Halt);
        Ok(())
    }

    fn in_scope<T>(
        &mut self,
        change: impl FnOnce(&mut BindScope),
        steps: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope.clone();
        change(&mut self.scope);
        let result = steps(self);
        self.scope = outer;
        result
    }

    fn each_figure(&mut self, figures: Range<usize>, size: LoopSize, body: Body<Self>) -> Written {
        let standing = self.state.standing;
        Members::each_figure(self, standing, figures, size, body)
    }

    fn referee<'r>(&'r mut self, span: &'r Span) -> Referee<'r, 'a> {
        Referee {
            resolved: self.resolved,
            standing: self.state.standing,
            verdict: self.state.verdict,
            counters: &self.counters,
            builder: &mut self.builder,
            ranges: &mut self.ranges,
            span,
        }
    }

    fn finish(mut self) -> Bound {
        let units = self.resolved.forces.units.indices();
        self.findings.can_fall = units.map(|unit| self.ranges.can_fall(unit)).collect();
        self.findings.follow_defaults();
        let (code, remarks) = self.builder.finish();
        Bound {
            code,
            remarks,
            counters: self.counters,
            interned: self.interned,
            starts: self.starts.into_values(),
            findings: self.findings,
            open_cells: self.open_cells,
        }
    }
}
