//! What writing a fight shows that play can come to. Each finding errs toward "it can".

use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fight::resolve::Holding;
use crate::outcome::UnitId;
use crate::rules::{TableAxis, TableId};
use crate::scenario::Rules;
use crate::source::Span;

#[derive(Default)]
pub struct Findings {
    /// By play, or by the default of another that is read.
    pub read: FxHashSet<Holding>,
    /// For each default, what it reads.
    read_by_default: FxHashMap<Holding, Vec<Holding>>,
    /// Those whose default is a `guess`.
    pub guessed: IndexSet<Holding>,
    pub missing_reads: Vec<MissingRead>,
    /// For each table, whether each cell may be read.
    pub readable: IndexVec<TableId, Vec<bool>>,
    /// For each unit, whether its figures can be out.
    pub can_fall: IndexVec<UnitId, bool>,
    /// The units that are out before the first round.
    pub start_out: Vec<UnitId>,
}

/// A table that play may read at a label that it lacks.
#[derive(Clone)]
pub struct MissingRead {
    pub on: TableAxis,
    pub choice: usize,
    pub label: usize,
    pub span: Span,
    /// Whether no label that it may be read at there would do.
    pub is_certain: bool,
    /// The stat or setting whose default reads it.
    pub for_default: Option<Holding>,
}

impl Findings {
    pub(super) fn new(rules: &Rules) -> Self {
        let unread = rules
            .tables
            .iter()
            .map(|table| vec![false; table.cells.len()]);
        Self {
            readable: unread.collect(),
            ..Self::default()
        }
    }

    /// What a default reads only counts if that default is itself read.
    pub(super) fn note_reads(
        &mut self,
        for_default: Option<Holding>,
        read: impl Iterator<Item = Holding>,
    ) {
        match for_default {
            Some(default) => self
                .read_by_default
                .entry(default)
                .or_default()
                .extend(read),
            None => self.read.extend(read),
        }
    }

    pub(super) fn follow_defaults(&mut self) {
        let mut waiting: Vec<Holding> = self.read.iter().copied().collect();
        while let Some(holding) = waiting.pop() {
            for source in self.read_by_default.remove(&holding).unwrap_or_default() {
                if self.read.insert(source) {
                    waiting.push(source);
                }
            }
        }
    }
}
