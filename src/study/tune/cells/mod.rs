//! Choosing the cells of a table to change, and their values: as few as will do, moved as little as will do.
//!
//! A [`survey`] measures what each cell does to each target. A [`forecast`] adds those effects up, and a [`beam`] search
//! finds the smallest revision that is forecast to meet the targets. It is then really played, which corrects the forecast.
//! Only real runs decide what is met.

mod beam;
mod conflict;
mod distant_target;
mod forecast;
mod printable;
mod record;
mod revision;
mod search;
mod selection;
mod survey;
mod varied;

use self::distant_target::DistantTarget;
use self::record::SearchRecord;
use self::revision::Revision;
use self::search::CellSearch;
use self::varied::VariedCells;
use super::aims::{Aims, Direction};
use super::judge::{self, Verified};
use crate::fight::Fight;
use crate::scenario::{Rules, Scenario};
use crate::source::{Diagnostic, Result};
use crate::study::{CellPattern, Context, Prefer};

/// So many revisions may fail on fresh dice before the search gives up.
const MOST_CONFIRMATIONS: u64 = 4;
/// The streams of the confirmations follow this, which is past those of the revisions.
const CONFIRMING_STREAMS: u64 = 100_000;

/// The cells that may be changed, ready to be searched.
pub struct CellSpace {
    varied: VariedCells,
    pub warnings: Vec<Diagnostic>,
}

pub struct CellFindings {
    /// How many revised tables were really played.
    pub tables_tried: usize,
    /// Each is some targets that no table was found to meet together, by their places among those of all the scenarios.
    /// One that stands alone is out of reach by itself.
    pub conflicts: Vec<Vec<usize>>,
    /// The tables that were varied although the rules give them no order.
    pub unordered: Vec<String>,
    /// How many of the changed cells would be out of order with another of them, if they stayed as they are.
    pub taken_along: usize,
}

/// A revision, and what it gave on fresh dice.
struct Confirmed {
    revision: Revision,
    after: Verified,
    findings: CellFindings,
}

impl CellSpace {
    /// `fights` has that of each scenario.
    pub fn of(patterns: &[CellPattern], fights: &[Fight]) -> Result<Self> {
        let all_rules: Vec<&Rules> = fights.iter().map(|fight| &fight.rules).collect();
        let selection = selection::select(patterns, &all_rules)?;
        let mut space = Self {
            varied: VariedCells::of(selection.tables),
            warnings: selection.warnings,
        };
        for table in 0..space.varied.tables.len() {
            space.check_table(table, fights)?;
        }
        Ok(space)
    }

    /// Refuses a table with nothing to change, and warns of one that cannot matter.
    fn check_table(&mut self, table: usize, fights: &[Fight]) -> Result<()> {
        let varied = &self.varied;
        let span = &varied.tables[table].span;
        let mut cells = (0..varied.cells.len())
            .filter(|it| varied.cells[*it].table == table)
            .peekable();
        if cells.peek().is_none() {
            let error = Diagnostic::new("none of these cells can be tuned").at(span);
            let reasons = self.warnings.iter().map(Diagnostic::message);
            return Err(reasons.fold(error, Diagnostic::note).hint(
                "give the values to try after an `=`, or choose needed rolls, numbers, dice or ordered results",
            ));
        }
        let is_read = |cell: usize| {
            let mut fights = fights.iter().enumerate();
            fights.any(|(at, fight)| varied.id_in(at, cell).is_some_and(|id| fight.may_read(id)))
        };
        if !cells.any(is_read) {
            let fights = if fights.len() == 1 {
                "this fight"
            } else {
                "these fights"
            };
            let warning = Diagnostic::new(format!("these cells cannot affect {fights}"));
            self.warnings
                .push(warning.at(span).hint("no rule will read them"));
        }
        Ok(())
    }

    /// `before` is the scenarios as they stand. `direction` is that of the objective.
    pub fn search(
        &self,
        aims: &[Aims],
        direction: Option<Direction>,
        before: &Verified,
        context: &Context,
    ) -> Result<(Verified, CellFindings)> {
        let aims = sampled_as_before(aims, before);
        let mut found = self.meet_targets(&aims, before, context)?;
        if let Some(direction) = direction.filter(|_| found.after.is_reached()) {
            let distant = DistantTarget::new(&aims, direction, before);
            let search = CellSearch {
                varied: &self.varied,
                aims: &distant.aims,
                record: distant.record(&self.varied, before),
                context,
            };
            self.improve(&mut found, search, &aims)?;
        }
        found.findings.taken_along = found.revision.taken_along(&self.varied);
        Ok((found.after, found.findings))
    }

    fn meet_targets(
        &self,
        aims: &[Aims],
        before: &Verified,
        context: &Context,
    ) -> Result<Confirmed> {
        let unchanged = before.runs.iter().map(|run| run.results.clone());
        let mut search = CellSearch {
            varied: &self.varied,
            aims,
            record: SearchRecord::new(&self.varied, aims, unchanged.collect()),
            context,
        };
        if before.is_reached() {
            return Ok(Confirmed {
                revision: Revision::default(),
                after: before.clone(),
                findings: self.findings(&search, Vec::new()),
            });
        }
        let surveys = search.first_surveys()?;
        let mut stream = CONFIRMING_STREAMS;
        loop {
            search.explore(&surveys)?;
            let seemed_to_meet = search.record.smallest_meeting().is_some();
            let revision = search.record.best();
            stream += 1;
            let after = judge::verify(aims, self.revised(aims, &revision), stream, context)?;
            let mut conflicts = Vec::new();
            if !after.is_reached() {
                for (place, run) in after.runs.iter().enumerate() {
                    search
                        .record
                        .replace_results(&revision, place, run.results.clone());
                }
                if seemed_to_meet && stream < CONFIRMING_STREAMS + MOST_CONFIRMATIONS {
                    continue;
                }
                conflicts = search.conflicts(&surveys, &revision)?;
            }
            return Ok(Confirmed {
                revision,
                after,
                findings: self.findings(&search, conflicts),
            });
        }
    }

    /// Goes on from a revision that meets the targets of `aims`, to one that meets them with a better objective.
    fn improve(&self, found: &mut Confirmed, mut search: CellSearch, aims: &[Aims]) -> Result<()> {
        search.climb(&found.revision)?;
        found.findings.tables_tried += search.record.tried.len() - 1;
        let ranking = search.record.by_nearness().into_iter();
        let better = ranking.take_while(|it| **it != found.revision).cloned();
        let better: Vec<Revision> = better.take(MOST_CONFIRMATIONS as usize).collect();
        for (stream, revision) in (CONFIRMING_STREAMS + MOST_CONFIRMATIONS + 1..).zip(better) {
            let after = judge::verify(aims, self.revised(aims, &revision), stream, search.context)?;
            if after.is_reached() {
                found.revision = revision;
                found.after = after;
                break;
            }
        }
        Ok(())
    }

    fn revised(&self, aims: &[Aims], revision: &Revision) -> Vec<Scenario> {
        let revised =
            |(place, aims): (usize, &Aims)| self.varied.revised(place, &aims.scenario, revision);
        aims.iter().enumerate().map(revised).collect()
    }

    fn findings(&self, search: &CellSearch, conflicts: Vec<Vec<usize>>) -> CellFindings {
        let unordered = self.varied.tables.iter().filter(|it| it.order.is_empty());
        CellFindings {
            tables_tried: search.record.tried.len() - 1,
            conflicts,
            taken_along: 0,
            unordered: unordered.map(|it| it.table.name.clone()).collect(),
        }
    }
}

/// No more work goes into trying to solve a scenario that had to be sampled.
fn sampled_as_before(aims: &[Aims], before: &Verified) -> Vec<Aims> {
    let mut aims = aims.to_vec();
    for (aims, run) in aims.iter_mut().zip(&before.runs) {
        if run.outcome.trials().is_some() {
            aims.effort.prefer = Prefer::Sample;
        }
    }
    aims
}
