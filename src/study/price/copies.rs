//! Copies of a scenario and of all that it reads, with the fair costs where the listed ones were.

use std::path::{Path, PathBuf};

use super::{PriceRequest, PricedUnit};
use crate::scenario::{Assignment, AssignmentKind, CostCell, Scenario, UnitSpec, ValueOrigin};
use crate::source::{Diagnostic, Files, Result, Source, names};
use crate::stats::digits::fixed;
use crate::study::matchups::entrants;
use crate::study::tune::copies;
use crate::study::tune::destination::Destination;
use crate::table::{CellChange, Rewritten, rewrite};

pub struct PricedCopies {
    /// The roster if any cost is in that, and otherwise the scenario.
    pub with_costs: PathBuf,
    /// Each by its path within the folder.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub notes: Vec<Diagnostic>,
}

/// Where a unit's fair cost goes.
enum CostPlace<'a> {
    Cell(&'a CostCell),
    /// Under its `[units.NAME]`.
    Section,
    /// Only `--set` gives it a cost.
    Nowhere,
}

pub struct CostWriter<'a> {
    request: &'a PriceRequest,
    folder: &'a Path,
    scenario: &'a Scenario,
    units: &'a [UnitSpec],
    places: Vec<CostPlace<'a>>,
}

impl<'a> CostWriter<'a> {
    /// `None` if no copies are asked for. `has_sections` says whether the scenario's file lists these units.
    pub fn of(
        request: &'a PriceRequest,
        scenario: &'a Scenario,
        units: &'a [UnitSpec],
        has_sections: bool,
    ) -> Option<Self> {
        let place = |unit: &'a UnitSpec| match cell_of(unit) {
            Some(cell) if !has_sections || is_as_its_row(unit, units) => CostPlace::Cell(cell),
            _ if has_sections => CostPlace::Section,
            _ => CostPlace::Nowhere,
        };
        Some(Self {
            request,
            folder: request.copies_in.as_deref()?,
            scenario,
            units,
            places: units.iter().map(place).collect(),
        })
    }

    /// Finds a cell that cannot be written, or a file that may not be replaced, before any time goes into the work.
    /// It gives the path of one of the copies.
    pub fn try_out(&self, listed: &[f64]) -> Result<PathBuf> {
        Ok(self.folder.join(self.with_costs(listed)?.with_costs))
    }

    /// `priced` are in the order of the units. One with no fair cost keeps its listed one.
    pub fn copies(&self, priced: &[PricedUnit]) -> Result<PricedCopies> {
        let cost = |unit: &PricedUnit| {
            if unit.is_priced {
                unit.cost
            } else {
                unit.listed
            }
        };
        self.with_costs(&priced.iter().map(cost).collect::<Vec<_>>())
    }

    fn with_costs(&self, costs: &[f64]) -> Result<PricedCopies> {
        // Any one fight names all the files to copy.
        let mut duel = entrants::duel(self.scenario, &self.units[0], &self.units[1]);
        let mut notes = self.notes();
        let mut new_roster = None;
        if let Some((path, roster)) = self.roster_with(costs)? {
            duel.files = Files::with_unsaved([(path, roster.bytes.clone())]);
            notes.extend(roster.notes);
            new_roster = Some(roster.bytes);
        }
        let copies = copies::of(std::slice::from_ref(&duel), &self.assignments(costs))?;
        let copies = Destination::new(self.folder, &self.scenario.files).admit(copies)?;
        notes.extend(copies.warnings);
        let mut files = copies.files.iter();
        let roster = files.find(|(_, bytes)| Some(bytes) == new_roster.as_ref());
        Ok(PricedCopies {
            with_costs: roster.map_or(copies::name_of(&duel), |(name, _)| name.clone()),
            files: copies.files,
            notes,
        })
    }

    /// The roster's path and its new bytes, unless no cost goes there.
    fn roster_with(&self, costs: &[f64]) -> Result<Option<(PathBuf, Rewritten)>> {
        let change = |(place, cost): (&CostPlace, &f64)| match place {
            CostPlace::Cell(cell) => Some(CellChange {
                address: cell.address.clone(),
                text: printed(cost * cell.figures as f64),
            }),
            CostPlace::Section | CostPlace::Nowhere => None,
        };
        let changes: Vec<CellChange> = self.places.iter().zip(costs).filter_map(change).collect();
        let roster = self.scenario.roster.file.as_ref();
        let Some((sheet, _)) = roster.filter(|_| !changes.is_empty()) else {
            return Ok(None);
        };
        let file = &sheet.location;
        let rewritten = rewrite(file, &self.scenario.files.bytes(file)?, &changes)?;
        Ok(Some((file.path().to_owned(), rewritten)))
    }

    /// A unit that says `unit_cost` goes on saying that.
    fn assignments(&self, costs: &[f64]) -> Vec<Assignment> {
        let span = |text: &str| Source::line("the fair cost", text);
        let assignment = |(unit, cost): (&UnitSpec, &f64)| {
            let (key, figures) = match unit.cost.as_ref().is_some_and(|it| it.is_of_whole_unit) {
                true => ("unit_cost", unit.count),
                false => ("cost", 1),
            };
            Assignment {
                path: vec![span("units"), unit.name.clone(), span(key)],
                pattern: None,
                value: span(&printed(cost * figures as f64)),
                kind: AssignmentKind::Set,
                span: span(key),
            }
        };
        let all = self.units.iter().zip(costs).zip(&self.places);
        let in_sections = all.filter(|(_, place)| matches!(place, CostPlace::Section));
        in_sections.map(|(unit, _)| assignment(unit)).collect()
    }

    /// What the copies lack.
    fn notes(&self) -> Vec<Diagnostic> {
        let units = self.units.iter().zip(&self.places);
        let unplaced = units.filter(|(_, place)| matches!(place, CostPlace::Nowhere));
        let unplaced = names::list(unplaced.map(|(unit, _)| unit.name.text()));
        let no_cell = (!unplaced.is_empty())
            .then(|| Diagnostic::new(format!("the roster has no cost to replace for: {unplaced}")));
        let is_in_a_file = |each: &&Assignment| {
            let section = names::key(each.path[0].text());
            section == "tables"
                || section == "rules"
                || (section == "roster" && each.path.len() < 3)
        };
        let mut overrides = self.request.overrides.assignments.iter();
        let not_kept = overrides.find(|each| !is_in_a_file(each)).map(|each| {
            Diagnostic::new("the costs rest on this change, and the copies do not have it")
                .at(&each.span)
                .hint("make it in the copies too")
        });
        no_cell.into_iter().chain(not_kept).collect()
    }
}

fn cell_of(unit: &UnitSpec) -> Option<&CostCell> {
    unit.cost.as_ref()?.cell.as_ref()
}

/// Whether its row's cost is its own: the scenario changes neither that nor a stat, and no other unit has that row.
fn is_as_its_row(unit: &UnitSpec, all: &[UnitSpec]) -> bool {
    let of_stats = unit.stats.iter().map(|stat| stat.origin);
    let mut origins = of_stats.chain(unit.cost.as_ref().map(|cost| cost.origin));
    let sharing = all.iter().filter(|other| cell_of(other) == cell_of(unit));
    origins.all(|origin| origin == ValueOrigin::Roster) && sharing.count() == 1
}

/// With as few decimals as keep it within 1%.
fn printed(cost: f64) -> String {
    let places = (50.0 / cost).log10().ceil().max(0.0) as i32;
    let text = fixed(cost, places);
    match places {
        0 => text,
        _ => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
    }
}
