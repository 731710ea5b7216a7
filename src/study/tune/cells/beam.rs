//! The smallest revision that is forecast to meet the targets, by a beam search that sets one more cell at each level.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::forecast::ScenarioForecast;
use super::revision::{CellSetting, Revision, RevisionSize};
use super::varied::VariedCells;
use crate::source::{Cancel, Result};

/// So many revisions go on from a level for being near the targets, and as many for being small.
const HALF_WIDTH: usize = 60;
/// Of those, so many may change the same cells.
const MOST_ALIKE: usize = 12;
const MOST_LEVELS: usize = 40;
/// The search ends after so many levels that come no nearer.
const PATIENCE: usize = 2;
/// Where the targets are missed, one more changed cell has to gain so much, and one more step so much.
const FOR_A_CELL: f64 = 0.004;
const FOR_A_STEP: f64 = 1e-5;

pub struct Beam<'a> {
    pub varied: &'a VariedCells,
    pub forecasts: &'a [ScenarioForecast<'a>],
    /// For each target of each forecast in turn, what its miss is multiplied by.
    pub weights: &'a [f64],
    /// Only a revision that is smaller than this is of use.
    pub limit: Option<RevisionSize>,
    /// These are never proposed.
    pub excluded: &'a IndexSet<Revision>,
    pub cancel: &'a Cancel,
}

pub struct Proposals {
    pub meeting: Option<Revision>,
    pub nearest: Revision,
}

#[derive(Clone)]
struct BeamEntry {
    revision: Revision,
    size: RevisionSize,
    /// The cells that were set for their effect, and not to keep the order. They are not moved again.
    settled: Vec<usize>,
    /// For each target.
    misses: Vec<f64>,
    /// What ranks it: see [`badness`].
    badness: f64,
}

/// How poor an answer a revision is, if its targets miss by so much in all.
pub fn badness(miss: f64, size: RevisionSize) -> f64 {
    miss + FOR_A_CELL * size.cells as f64 + FOR_A_STEP * size.steps()
}

impl Beam<'_> {
    pub fn search(mut self, start: &Revision) -> Result<Proposals> {
        let mut nearest = self.entry(start.clone(), Vec::new());
        let mut level = vec![nearest.clone()];
        let mut meeting = None;
        let mut vain_levels = 0;
        for _ in 0..MOST_LEVELS {
            self.cancel.check()?;
            let mut next: Vec<BeamEntry> = level
                .par_iter()
                .flat_map_iter(|it| self.children(it))
                .collect();
            let new = next
                .iter()
                .filter(|it| it.is_met() && !self.excluded.contains(&it.revision));
            if let Some(smallest) = new
                .min_by_key(|it| it.size)
                .filter(|it| self.is_small(it.size))
            {
                self.limit = Some(smallest.size);
                meeting = Some(smallest.revision.clone());
            }
            next.sort_by(|a, b| a.badness.total_cmp(&b.badness));
            vain_levels += 1;
            if let Some(best) = next.first().filter(|it| it.badness < nearest.badness) {
                nearest = best.clone();
                vain_levels = 0;
            }
            next.retain(|it| !it.is_met() && self.is_small(it.size));
            level = narrow(next);
            if level.is_empty() || vain_levels > PATIENCE {
                break;
            }
        }
        Ok(Proposals {
            meeting,
            nearest: nearest.revision,
        })
    }

    pub fn can_meet(self, start: &Revision) -> Result<bool> {
        Ok(self.entry(start.clone(), Vec::new()).is_met() || self.search(start)?.meeting.is_some())
    }

    fn is_small(&self, size: RevisionSize) -> bool {
        self.limit.is_none_or(|limit| size < limit)
    }

    fn entry(&self, revision: Revision, settled: Vec<usize>) -> BeamEntry {
        let mut misses = Vec::with_capacity(self.weights.len());
        for forecast in self.forecasts {
            forecast.add_misses(&revision, &mut misses);
        }
        for (miss, weight) in misses.iter_mut().zip(self.weights) {
            *miss *= weight;
        }
        let size = revision.size(self.varied);
        BeamEntry {
            badness: badness(misses.iter().sum(), size),
            revision,
            size,
            settled,
            misses,
        }
    }

    /// The best few values of each cell that could help.
    fn children(&self, parent: &BeamEntry) -> Vec<BeamEntry> {
        let mut children = Vec::new();
        for cell in self.cells_to_try(parent) {
            let settled = [&parent.settled[..], &[cell]].concat();
            let present = parent.revision.value_of(cell, self.varied);
            let mut of_cell: Vec<BeamEntry> = (0..self.varied.cells[cell].values.len())
                .filter(|value| *value != present)
                .filter_map(|value| {
                    parent
                        .revision
                        .with(CellSetting { cell, value }, &settled, self.varied)
                })
                .filter(|revision| self.is_small(revision.size(self.varied)))
                .map(|revision| self.entry(revision, settled.clone()))
                .collect();
            of_cell.sort_by(|a, b| a.badness.total_cmp(&b.badness));
            // The smallest that meets the targets is among the first, however many cells it has to take along.
            of_cell.sort_by_key(|child| !child.is_met());
            children.extend(of_cell.into_iter().take(MOST_ALIKE));
        }
        children
    }

    /// Those that move a target that is missed. Where none is, a changed cell may go back.
    fn cells_to_try(&self, entry: &BeamEntry) -> BTreeSet<usize> {
        if entry.is_met() {
            return entry.revision.cells().collect();
        }
        let movers = self.forecasts.iter().flat_map(|forecast| &forecast.movers);
        let missed = movers.zip(&entry.misses).filter(|(_, miss)| **miss > 0.0);
        let mut cells: BTreeSet<usize> = missed.flat_map(|(cells, _)| cells).copied().collect();
        let has_room = self
            .limit
            .is_none_or(|limit| entry.size.cells < limit.cells);
        cells.retain(|cell| {
            !entry.settled.contains(cell) && (has_room || entry.revision.changes(*cell))
        });
        cells
    }
}

impl BeamEntry {
    fn is_met(&self) -> bool {
        self.misses.iter().all(|miss| *miss == 0.0)
    }
}

/// Those that go on to the next level, of some that are in order of badness.
fn narrow(mut entries: Vec<BeamEntry>) -> Vec<BeamEntry> {
    let mut seen = FxHashSet::default();
    let mut alike = FxHashMap::<Vec<usize>, usize>::default();
    entries.retain(|entry| {
        if !seen.insert(entry.revision.clone()) {
            return false;
        }
        let count = alike.entry(entry.revision.cells().collect()).or_default();
        *count += 1;
        *count <= MOST_ALIKE
    });
    let mut others = entries.split_off(entries.len().min(HALF_WIDTH));
    others.sort_by_key(|entry| entry.size.cells);
    entries.extend(others.into_iter().take(HALF_WIDTH));
    entries
}
