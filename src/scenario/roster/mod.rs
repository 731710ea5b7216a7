//! A sheet of units. A row gives a unit the values that `[units.NAME]` would, and that section has the last word.

mod columns;
mod sheet;

use std::borrow::Cow;

use indexmap::IndexMap;

use self::sheet::Roster;
use super::set::unknown_in_section;
use super::unit::UnitKey;
use super::{Assignment, Scenario, UnitSpec};
use crate::rules::{Owner, Program};
use crate::source::{Diagnostic, Location, Mistakes, Result, Span, limits, names};
use crate::table::SheetRef;

/// What `[roster]` says.
#[derive(Clone, Debug, Default)]
pub struct RosterSpec {
    /// With the place that names it.
    pub file: Option<(SheetRef, Span)>,
    /// Each has a stat as its path, and the heading of a column as its value.
    columns: Vec<Assignment>,
    /// Assignments to rows, in a scenario that lists no units.
    to_rows: Vec<Assignment>,
    /// Whether the units have their rows in them already.
    is_read: bool,
}

impl RosterSpec {
    fn is_to_be_read(&self) -> bool {
        !self.is_read && (self.file.is_some() || !self.columns.is_empty())
    }
}

impl Scenario {
    /// `keys` follow `roster` in the assignment's path. A file is found from the folder of `from`.
    pub(super) fn assign_to_roster(
        &mut self,
        from: &Location,
        keys: &[Span],
        assignment: &Assignment,
    ) -> Result<()> {
        let value = &assignment.value;
        let first = keys.first().map(|key| names::key(key.text()));
        match (first.as_deref(), keys.len()) {
            (None, _) | (Some("file"), 1) if assignment.pattern.is_none() => {
                let sheet = SheetRef::new(&self.files, from, value.text());
                self.roster.file = Some((sheet, value.clone()));
                Ok(())
            }
            (Some("columns"), 2..) => self.rename_column(&keys[1..], assignment),
            (None | Some("file" | "columns"), _) => {
                let error = Diagnostic::new("`roster` cannot be set like this");
                Err(error.at(&assignment.span).hint(
                    "write `file = \"army.csv\"` and `columns = { count = \"Models\" }` under `[roster]`",
                ))
            }
            (Some(_), _) => Err(unknown_in_section(
                "key of `roster`",
                &keys[0],
                ["file", "columns"],
            )),
        }
    }

    /// `stat` is its name, and then perhaps some labels.
    fn rename_column(&mut self, stat: &[Span], assignment: &Assignment) -> Result<()> {
        let labels = [&stat[1..], assignment.pattern.as_deref().unwrap_or(&[])].concat();
        let renaming = Assignment {
            path: vec![stat[0].clone()],
            pattern: Some(labels).filter(|labels| !labels.is_empty()),
            ..assignment.clone()
        };
        let columns = &mut self.roster.columns;
        let key = names::key(&renaming.path_text());
        columns.retain(|old| names::key(&old.path_text()) != key);
        columns.push(renaming);
        let count = limits::INPUTS.check(columns.len());
        count.map_err(|error| error.at(&stat[0]))
    }

    pub(super) fn assign_to_unit(
        &mut self,
        unit: &Span,
        key: &Span,
        assignment: &Assignment,
    ) -> Result<()> {
        let has_roster = self.roster.is_to_be_read();
        if has_roster && self.units.is_empty() {
            self.roster.to_rows.push(assignment.clone());
            return Ok(());
        }
        let unit = self.unit(unit)?;
        let unit = &mut self.units[unit];
        let key = UnitKey {
            name: key.clone(),
            assignment: assignment.clone(),
        };
        // What a row gives is not known yet, so it cannot be added to yet.
        if !(has_roster && assignment.is_relative()) {
            unit.assign(&key)?;
        }
        unit.keys.push(key);
        Ok(())
    }

    pub(crate) fn has_roster(&self) -> bool {
        self.roster.file.is_some()
    }

    /// The name of each row of its roster, if it has one.
    pub(crate) fn roster_rows(&self) -> Result<Vec<String>> {
        let columns = self.roster.columns(&self.rules()?.program)?;
        let roster = Roster::read(self, &columns)?;
        let rows = roster.iter().flat_map(Roster::names);
        Ok(rows.map(|name| name.to_string()).collect())
    }

    /// The same scenario, with each unit's row in it and no more need of a roster.
    pub(crate) fn with_rows(&self) -> Result<Cow<'_, Self>> {
        if self.roster.is_read {
            return Ok(Cow::Borrowed(self));
        }
        let mut keys = self.units.iter().flat_map(|unit| &unit.keys);
        let has_roster_keys = keys.any(|key| key.is(UnitKey::ROW) || key.is(UnitKey::UNIT_COST));
        if !self.roster.is_to_be_read() && !has_roster_keys {
            return Ok(Cow::Borrowed(self));
        }
        self.filled_in(Rows::Listed).map(Cow::Owned)
    }

    /// The same, for a study of many units. If the scenario lists none, every row is one.
    pub(crate) fn with_entrants(&self) -> Result<Self> {
        self.filled_in(Rows::AllIfNoneListed)
    }

    /// Drops the units that it lists, and the changes to them, so that every row of its roster takes part.
    pub(crate) fn unlist_units(&mut self) -> Result<()> {
        if !self.roster.is_to_be_read() {
            let message = format!("`{}` has no roster to take every row of", self.location);
            return Err(Diagnostic::new(message).hint("add `roster = \"army.csv\"` at the top"));
        }
        self.units.clear();
        for change in &mut self.changes {
            let is_to_a_unit = |each: &Assignment| names::key(each.path[0].text()) == "units";
            change.assignments.retain(|each| !is_to_a_unit(each));
        }
        Ok(())
    }

    fn filled_in(&self, rows: Rows) -> Result<Self> {
        let program = self.rules()?.program;
        let columns = self.roster.columns(&program)?;
        let roster = Roster::read(self, &columns)?;
        let mut filled = self.clone();
        if let Some(roster) = &roster
            && self.units.is_empty()
        {
            filled.list_every_row(roster, rows)?;
        }
        for assignment in &self.roster.to_rows {
            filled.assign(assignment)?;
        }
        let mut used = Vec::new();
        let mut units = Vec::new();
        let mut mistakes = Mistakes::default();
        for unit in &filled.units {
            let row = row_of(unit, roster.as_ref(), &program, &mut filled.warnings);
            let row = mistakes.keep(row).flatten();
            used.extend(row);
            let from_row = match roster.as_ref().zip(row) {
                Some((roster, row)) => roster.unit(row, &unit.name),
                None => Ok(UnitSpec::new(&unit.name)),
            };
            units.extend(mistakes.keep(from_row.and_then(|new| with_keys(new, unit, &program))));
        }
        mistakes.finish()?;
        if let Some(roster) = &roster {
            filled.warnings.extend(roster.warnings(&used));
            spell_sides_alike(&mut units);
        }
        filled.units = units;
        filled.roster.is_read = true;
        Ok(filled)
    }

    /// A fight needs to be told who is on which side.
    fn list_every_row(&mut self, roster: &Roster, rows: Rows) -> Result<()> {
        if rows == Rows::Listed && !roster.gives_sides() {
            let message = format!("`{}` does not say who fights", self.location);
            let error = Diagnostic::new(message)
                .hint("add a `[units.NAME]` for each row of the roster that takes part");
            return Err(error.note(format!("choose from: {}", names::list(roster.names()))));
        }
        self.units = roster.every_row()?;
        self.warnings.extend(roster.doubtful_rows());
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Rows {
    Listed,
    AllIfNoneListed,
}

/// The row that a unit's `is` names, or else the one of its own name.
fn row_of(
    unit: &UnitSpec,
    roster: Option<&Roster>,
    program: &Program,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<usize>> {
    const NO_ROW: &str = "for a unit that has no row, write `is = \"\"`";
    let named = unit.keys.iter().rfind(|key| key.is(UnitKey::ROW));
    let named = named.map(|key| &key.assignment.value);
    let roster = match (roster, named) {
        (_, Some(name)) if name.text().trim().is_empty() => return Ok(None),
        (None, None) => return Ok(None),
        (None, Some(name)) => {
            let error = Diagnostic::new("`is` names a row of a roster, and there is none").at(name);
            return Err(error.hint("add `roster = \"army.csv\"` at the top"));
        }
        (Some(roster), _) => roster,
    };
    let name = named.unwrap_or(&unit.name);
    if let Some(row) = roster.find(name)? {
        return Ok(Some(row));
    }
    let is_stat = |key: &UnitKey| program.variable(Owner::Figure, key.name.text()).is_some();
    if named.is_some() || !unit.keys.iter().any(is_stat) {
        return Err(roster.no_such_row(name).note(NO_ROW));
    }
    if names::nearest(name.text(), roster.names()).is_some() {
        let message = format!("`{}` has no row, and so only its own stats", name.text());
        let warning = Diagnostic::new(message).suggest(name.text(), roster.names());
        warnings.push(warning.at(name).note(NO_ROW));
    }
    Ok(None)
}

/// Gives the keys of `written` to a unit that has only its row so far.
fn with_keys(mut unit: UnitSpec, written: &UnitSpec, program: &Program) -> Result<UnitSpec> {
    let is_unit_cost = |key: &UnitKey| key.is(UnitKey::UNIT_COST) && !has_unit_cost_stat(program);
    let is_cost = |key: &&UnitKey| key.is("cost") || is_unit_cost(key);
    // The cost of a whole unit is shared among as many figures as it ends up with.
    let (costs, others): (Vec<&UnitKey>, Vec<&UnitKey>) = written.keys.iter().partition(is_cost);
    Mistakes::collect(others.into_iter().map(|key| unit.assign(key)))?;
    for key in costs {
        unit.assign_cost(key)?;
    }
    Ok(unit)
}

fn has_unit_cost_stat(program: &Program) -> bool {
    let stats = program.inputs(Owner::Figure).map(|stat| &stat.family.name);
    names::position(stats, UnitKey::UNIT_COST).is_some()
}

/// `Red` in one cell and `red` in another are one side.
fn spell_sides_alike(units: &mut [UnitSpec]) {
    let mut spellings = IndexMap::new();
    for unit in units {
        if unit.side.text() != unit.name.text() {
            let first = spellings.entry(names::key(unit.side.text()));
            unit.side = first.or_insert(unit.side.clone()).clone();
        }
    }
}
