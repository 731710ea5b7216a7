//! What an audit found: the cells that are odd, out of reach or decisive.

use std::sync::Arc;

use crate::outcome::{Inputs, Method, MetricKey};
use crate::rules::Order;
use crate::source::Diagnostic;
use crate::stats::Estimate;
use crate::study::Answer;
use crate::study::order::{Oddity, OddityKind};
use crate::table::{Axis, Table};

const MOST_DECISIVE: usize = 10;
pub const NOT_REACHED: &str = "not reached by these scenarios";

pub struct AuditAnswer {
    /// Each table that one or more of the scenarios use.
    pub tables: Vec<AuditedTable>,
    /// On the first metric.
    pub effects: MetricEffects,
    /// On each further one.
    pub other_effects: Vec<MetricEffects>,
    /// Each with the name of its scenario.
    pub inputs: Vec<(String, Inputs)>,
    pub warnings: Vec<Diagnostic>,
}

pub struct AuditedTable {
    pub table: Arc<Table>,
    /// For each cell, whether it was looked at.
    pub is_wanted: Vec<bool>,
    pub oddities: Vec<Oddity>,
    /// The orders that were taken from the table itself.
    pub inferred: Vec<Order>,
}

/// What every cell does to a metric.
#[derive(Clone)]
pub struct MetricEffects {
    /// For each scenario.
    pub subjects: Vec<Subject>,
    /// For each of the answer's tables, for each cell.
    pub weights: Vec<Vec<CellWeight>>,
}

/// A scenario, and what was measured in it.
#[derive(Clone)]
pub struct Subject {
    pub stem: String,
    pub metric: MetricKey,
    pub is_event: bool,
    pub method: Method,
}

/// How much a cell matters over all the scenarios that use its table.
#[derive(Clone, Copy, Default)]
pub struct CellWeight {
    /// The mean over those scenarios.
    pub reads: f64,
    /// The largest in any. `None` where the cell has no step up, or the rules could not be played with it.
    pub effect: Option<Estimate>,
    /// The scenario that the effect is from.
    subject: usize,
    scenarios: usize,
}

/// A cell, with all that is known of it.
#[derive(Clone, Copy)]
pub struct AuditedCell<'a> {
    pub audited: &'a AuditedTable,
    pub cell: usize,
    pub weight: CellWeight,
    /// Where its effect was measured.
    pub subject: &'a Subject,
}

/// Something worth saying of a cell.
#[derive(Clone, Copy)]
pub enum CellFinding<'a> {
    Odd(&'a Oddity),
    NotReached,
}

/// An order that was taken from a table itself.
pub struct InferredOrder<'a> {
    pub table: &'a Table,
    pub axis: &'a Axis,
    pub order: &'a Order,
}

impl Answer for AuditAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl AuditAnswer {
    pub fn all_effects(&self) -> impl Iterator<Item = &MetricEffects> {
        std::iter::once(&self.effects).chain(&self.other_effects)
    }

    pub fn oddities(&self, kind: OddityKind) -> impl Iterator<Item = &Oddity> {
        let all = self.tables.iter().flat_map(|audited| &audited.oddities);
        all.filter(move |oddity| oddity.kind == kind)
    }

    pub fn inferred_orders(&self) -> impl Iterator<Item = InferredOrder<'_>> {
        self.tables.iter().flat_map(|audited| {
            audited.inferred.iter().map(|order| InferredOrder {
                table: &audited.table,
                axis: &audited.table.frame.axes[order.axis],
                order,
            })
        })
    }

    /// The cells of each table.
    pub fn cells_by_table<'a>(&'a self, effects: &'a MetricEffects) -> Vec<Vec<AuditedCell<'a>>> {
        let cells_of = |audited: &'a AuditedTable, weights: &[CellWeight]| {
            let cell = |cell: usize| AuditedCell {
                audited,
                cell,
                weight: weights[cell],
                subject: &effects.subjects[weights[cell].subject],
            };
            (0..weights.len()).map(cell).collect()
        };
        let tables = self.tables.iter().zip(&effects.weights);
        tables
            .map(|(audited, weights)| cells_of(audited, weights))
            .collect()
    }

    /// Those that were looked at.
    pub fn cells<'a>(&'a self, effects: &'a MetricEffects) -> Vec<AuditedCell<'a>> {
        let mut cells = self.cells_by_table(effects).concat();
        cells.retain(AuditedCell::is_wanted);
        cells
    }

    /// The few cells in which one step up does most, the greatest first.
    pub fn decisive<'a>(&'a self, effects: &'a MetricEffects) -> Vec<AuditedCell<'a>> {
        let mut cells = self.cells(effects);
        cells.retain(|cell| cell.is_reached() && cell.weight.size() > 1e-12);
        cells.sort_by(|a, b| b.weight.size().total_cmp(&a.weight.size()));
        cells.truncate(MOST_DECISIVE);
        cells
    }
}

impl MetricEffects {
    /// As the first scenario spells it.
    pub fn metric(&self) -> &MetricKey {
        &self.subjects[0].metric
    }
}

impl CellWeight {
    pub fn size(&self) -> f64 {
        size_of(self.effect)
    }

    /// Takes in what the cell does in one more scenario.
    pub(super) fn add(&mut self, reads: f64, effect: Option<Estimate>, subject: usize) {
        let is_larger = self.reads == 0.0 || size_of(effect) > self.size();
        if self.scenarios == 0 || (reads > 0.0 && is_larger) {
            self.effect = effect;
            self.subject = subject;
        }
        self.scenarios += 1;
        self.reads += (reads - self.reads) / self.scenarios as f64;
    }
}

fn size_of(effect: Option<Estimate>) -> f64 {
    effect.map_or(0.0, |effect| effect.mean.abs())
}

impl<'a> AuditedCell<'a> {
    pub fn table(&self) -> &'a Table {
        &self.audited.table
    }

    pub fn title(&self) -> String {
        self.table().cell_title(self.cell)
    }

    pub fn labels(&self) -> Vec<&'a str> {
        self.table().frame.labels(self.cell)
    }

    pub fn text(&self) -> String {
        self.table().text(self.cell)
    }

    pub fn is_wanted(&self) -> bool {
        self.audited.is_wanted[self.cell]
    }

    /// Whether its effect rests on fewer trials than its scenario played.
    pub fn has_fewer_trials(&self) -> bool {
        let trials = self.weight.effect.and_then(|effect| effect.trials);
        trials.is_some() && trials < self.subject.method.trials()
    }

    pub fn is_reached(&self) -> bool {
        self.weight.reads > 0.0
    }

    pub fn oddities(self) -> impl Iterator<Item = &'a Oddity> {
        let of_table = self.audited.oddities.iter();
        of_table.filter(move |oddity| oddity.concerns(self.cell))
    }

    pub fn findings(self) -> impl Iterator<Item = CellFinding<'a>> {
        let unreached = (!self.is_reached()).then_some(CellFinding::NotReached);
        self.oddities().map(CellFinding::Odd).chain(unreached)
    }
}

impl<'a> CellFinding<'a> {
    /// As JSON and CSV name it.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Odd(oddity) => match oddity.kind {
                OddityKind::OutOfOrder => "out_of_order",
                OddityKind::MarkGained => "mark_gained",
            },
            Self::NotReached => "not_reached",
        }
    }

    pub fn message(self) -> &'a str {
        match self {
            Self::Odd(oddity) => &oddity.message,
            Self::NotReached => NOT_REACHED,
        }
    }
}

impl InferredOrder<'_> {
    pub fn direction(&self) -> &'static str {
        if self.order.rises { "rises" } else { "falls" }
    }
}
