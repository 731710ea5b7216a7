//! A program and a scenario become one small IR, which every engine runs.

mod asked;
mod bind;
mod build;
mod encounters;
mod fault;
mod given;
mod inputs;
mod interned;
mod labelled_axis;
mod labels;
mod listing;
mod note;
mod op;
mod open_cells;
pub mod optimise;
mod possible;
mod ratios;
mod resolve;
mod series;
mod targets;
mod tidy;
mod value_set;
mod verify;
mod warning;

use std::ops::Range;
use std::sync::Arc;

pub use asked::{AskedMetric, TrialValue};
pub use fault::Fault;
use index_vec::IndexVec;
pub use interned::Interned;
pub use labels::LabelNeed;
pub use listing::Listing;
pub use note::Note;
pub use op::{Array, Op, Slot, VACANT};
pub use open_cells::{CellId, OpenCells, OtherValues, SlotPatch};
pub use ratios::RatioReadout;
use rustc_hash::FxHashSet;
pub use series::{Counters, EncounterCounters, Readout, Series};
pub use targets::TargetCounters;

use self::asked::{AskedMetrics, MetricPlan};
use self::labels::LabelCheck;
use self::resolve::{Holding, ResolvedScenario};
use crate::outcome::{Forces, MetricKey};
use crate::rules::{Expr, TableId, VariableId, check_question};
use crate::scenario::{Rules, Scenario};
use crate::source::{Diagnostic, Result, Source};

/// One trial of a scenario, as code over an array of whole numbers.
#[derive(Clone, Debug)]
pub struct Fight {
    pub name: String,
    pub code: Code,
    /// Of a whole trial, through all its encounters.
    pub max_rounds: i64,
    pub counters: Counters,
    /// The distinct sums of counters that metrics rest on.
    pub series: Vec<Series>,
    pub readouts: Vec<Readout>,
    pub asked: AskedMetrics,
    /// There are none until [`Fight::read_out_ratios`].
    pub ratios: Vec<RatioReadout>,
    /// Whether an exact solution is also to say how the fight stands after each round.
    pub follows_rounds: bool,
    pub forces: Forces,
    pub rules: Rules,
    pub interned: Arc<Interned>,
    pub faults: Vec<Fault>,
    pub notes: Vec<Note>,
    pub warnings: Vec<Diagnostic>,
    /// False if it is known beforehand that every fight ends undecided.
    pub can_be_won: bool,
    /// For each table, whether each cell may be read. One that is false never is.
    pub readable: IndexVec<TableId, Vec<bool>>,
    /// The variables that play may read, each with its unit or side.
    pub read: FxHashSet<Holding>,
    /// For each variable, what each unit or side, or the fight, starts with.
    pub starts: IndexVec<VariableId, Vec<i64>>,
    pub open_cells: OpenCells,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub ops: Vec<Op>,
    /// Every slot as a trial starts.
    pub slots: Vec<i64>,
    /// The slots below this are the fight's state. The others are constants, and room to work in.
    pub state: usize,
    pub is_constant: Vec<bool>,
    /// The slots of open cells, within the state. No operation writes them, yet a trial may start with other values there.
    pub open: Range<usize>,
    /// What [`Op::Fetch`] reads.
    pub lists: Vec<Vec<i64>>,
}

/// What the code is to be good for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Whether what the scenario fixes is worked out beforehand. Otherwise each step stands as it was written.
    pub folds: bool,
    /// Whether each read of a cell is counted.
    pub counts_reads: bool,
    /// Whether a tally that is added to `against` a figure is also counted for that figure's unit.
    pub counts_targets: bool,
    /// Whether the code says what happens, for a trace.
    pub tells: bool,
}

impl Style {
    pub const FAST: Self = Self {
        folds: true,
        counts_reads: false,
        counts_targets: false,
        tells: false,
    };
    pub const COUNTING: Self = Self {
        counts_reads: true,
        ..Self::FAST
    };
    pub const LITERAL: Self = Self {
        folds: false,
        ..Self::FAST
    };
    pub const TOLD: Self = Self {
        tells: true,
        ..Self::LITERAL
    };
}

impl Fight {
    pub fn bind(scenario: &Scenario, style: Style) -> Result<Self> {
        Self::with_open_cells(scenario, style, OtherValues::new())
    }

    /// A fight that reads some cells from slots, which can be given these other values.
    pub fn with_open_cells(scenario: &Scenario, style: Style, others: OtherValues) -> Result<Self> {
        let scenario = &*scenario.with_rows()?;
        let mut resolved = ResolvedScenario::of_fight(scenario)?;
        resolved.other_values = others;
        let metrics = MetricPlan::of(scenario, &resolved)?;
        resolved.recordings = metrics.recordings;
        let bound = bind::bind(&resolved, style, bind::Job::Fight)?;
        let labels = LabelCheck::new(&resolved, &bound);
        // Literal code seems to read everything, so it finds a missing label only in play.
        if style.folds {
            labels.refuse_missing()?;
        }
        let mut warnings = warning::of_inputs(&resolved, &bound.findings);
        warnings.extend(labels.guesses());
        let stalemate = warning::nobody_can_win(&resolved, &bound.findings);
        let can_be_won = stalemate.is_none();
        warnings.extend(
            warning::sides_that_start_out(&resolved, &bound.findings)
                .into_iter()
                .chain(stalemate),
        );
        warnings.extend(metrics.warnings);
        let tallied = bound.remarks.tallied.clone();
        let mut fight = Self {
            warnings,
            can_be_won,
            ..Self::assemble(resolved, bound)
        };
        fight.read_out_asked(metrics.asked, &tallied);
        Ok(fight)
    }

    /// The stats and settings that have to be given a label before the scenario can be played without a doubt.
    pub fn label_needs(scenario: &Scenario) -> Result<Vec<LabelNeed>> {
        let resolved = ResolvedScenario::of_fight(&*scenario.with_rows()?)?;
        let bound = bind::bind(&resolved, Style::FAST, bind::Job::Fight)?;
        Ok(LabelCheck::new(&resolved, &bound).needs())
    }

    /// A fight with no figures, whose one metric is an expression. `locals` are given their values first.
    pub fn question(
        scenario: &Scenario,
        rules: Rules,
        locals: &[(usize, i64)],
        body: &Expr,
    ) -> Result<Self> {
        let resolved = ResolvedScenario::of_question(scenario, rules)?;
        let bound = bind::bind(&resolved, Style::FAST, bind::Job::Question { locals, body })?;
        LabelCheck::new(&resolved, &bound).refuse_missing()?;
        Ok(Self::assemble(resolved, bound))
    }

    /// The rules, tables and settings of a scenario, with nothing to play.
    pub fn of_no_units(scenario: &Scenario) -> Result<Self> {
        let mut rules = scenario.rules()?;
        let nothing = Source::line("the question", "0");
        let (program, body) = check_question((*rules.program).clone(), &nothing)?;
        rules.program = Arc::new(program);
        Ok(Self {
            warnings: rules.warnings.clone(),
            ..Self::question(scenario, rules, &[], &body)?
        })
    }

    fn assemble(resolved: ResolvedScenario, bound: bind::Bound) -> Self {
        let (series, readouts) =
            series::plan(&resolved.forces, &bound.counters, &bound.remarks.tallied);
        Self {
            max_rounds: resolved.most_rounds(),
            name: resolved.name,
            code: bound.code,
            counters: bound.counters,
            series,
            readouts,
            asked: AskedMetrics::new(),
            ratios: Vec::new(),
            follows_rounds: false,
            forces: resolved.forces,
            rules: resolved.rules,
            interned: Arc::new(bound.interned),
            faults: bound.remarks.faults,
            notes: bound.remarks.notes,
            warnings: Vec::new(),
            can_be_won: true,
            readable: bound.findings.readable,
            read: bound.findings.read,
            starts: bound.starts,
            open_cells: bound.open_cells,
        }
    }

    /// Whether play may read this variable of a unit or a side, or of the fight for holder 0.
    pub fn reads(&self, variable: VariableId, holder: usize) -> bool {
        self.read.contains(&Holding { variable, holder })
    }

    pub fn may_read(&self, CellId { table, cell }: CellId) -> bool {
        self.readable[table][cell]
    }

    pub fn metric_keys(&self) -> impl Iterator<Item = &MetricKey> + Clone {
        self.readouts.iter().map(|readout| &readout.key)
    }

    /// Adds a metric for each counter of each encounter, which only the report of a run has a use for.
    pub fn read_out_encounters(&mut self) {
        let Some(counters) = &self.counters.encounters else {
            return;
        };
        for encounter in 0..counters.titles.len() {
            for column in 0..counters.columns() {
                self.readouts.push(Readout {
                    key: MetricKey::of_encounter(encounter, column),
                    series: self.series.len(),
                    equals: None,
                });
                self.series.push(vec![counters.at(encounter, column)]);
            }
        }
    }

    /// Whether every trial of the two goes the same way.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.code, self.max_rounds, &self.series)
            == (&other.code, other.max_rounds, &other.series)
            && self.metric_keys().eq(other.metric_keys())
            && self
                .interned
                .dice()
                .map(|dice| dice.text())
                .eq(other.interned.dice().map(|dice| dice.text()))
    }
}

impl Code {
    pub fn constant(&self, slot: Slot) -> Option<i64> {
        self.is_constant[slot as usize].then(|| self.slots[slot as usize])
    }

    /// For each slot, whether it may hold anything but what it starts with.
    pub fn written_slots(&self) -> Vec<bool> {
        let mut is_written = vec![false; self.slots.len()];
        is_written[self.open.clone()].fill(true);
        for slot in self.ops.iter().flat_map(|op| op.writes()) {
            is_written[slot] = true;
        }
        is_written
    }
}
