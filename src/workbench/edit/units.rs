//! Adding, copying, renaming and removing the units of a scenario.

use crate::rules::Owner;
use crate::scenario::{Scenario, ScenarioDocument, UnitSpec, typed_value};
use crate::source::{Diagnostic, Result, Source, Span, names};

pub struct LineUpEditor<'a> {
    pub scenario: &'a Scenario,
    pub document: ScenarioDocument,
}

impl<'a> LineUpEditor<'a> {
    pub fn unit(&self, name: &str) -> Result<&'a UnitSpec> {
        let number = self.scenario.unit(&Source::line("the unit", name))?;
        Ok(&self.scenario.units[number])
    }

    /// It joins the last unit, and takes from it the stats that have no default.
    pub fn add_unit(&mut self) -> Result<()> {
        let name = self.add_section("new unit");
        if self.scenario.has_roster() {
            self.document.set(&["units", &name, "is"], "");
        }
        let Some(last) = self.scenario.units.last() else {
            return Ok(());
        };
        self.join(&name, last)?;
        let program = self.scenario.rules()?.program;
        for stat in &last.stats {
            let variable = program.variable(Owner::Figure, stat.name.text());
            let is_needed = variable.is_some_and(|it| program.variables[it].start.is_none());
            if let Some(value) = stat.value.as_ref().filter(|_| is_needed) {
                self.set_stat(&name, &stat.name, &stat.labels, value);
            }
        }
        Ok(())
    }

    /// The first two units are enemies, and any more join the last.
    pub fn enlist(&mut self, row: &str) -> Result<()> {
        let name = self.add_section(row);
        if name != row {
            self.document.set(&["units", &name, "is"], row);
        }
        match &self.scenario.units[..] {
            [_, .., last] => self.join(&name, last),
            _ => Ok(()),
        }
    }

    pub fn copy_unit(&mut self, unit: &UnitSpec) -> Result<()> {
        let name = self.add_section(unit.name.text());
        if let Some(row) = self.row_named_by(unit)? {
            self.document.set(&["units", &name, "is"], row);
        }
        self.join(&name, unit)?;
        for assignment in unit.assignments().filter(|it| !it.is_relative()) {
            let labels = assignment.labels_of_input();
            self.set_stat(&name, &assignment.path[2], &labels, &assignment.value);
        }
        Ok(())
    }

    pub fn rename_unit(&mut self, unit: &UnitSpec, name: &str) -> Result<()> {
        let old = unit.name.text();
        if self.is_inherited(unit) {
            let message = format!("`{old}` comes from the scenario that this one extends");
            return Err(Diagnostic::new(message).hint("rename it there"));
        }
        if names::key(name) != names::key(old) && self.unit(name).is_ok() {
            let error = Diagnostic::new(format!("there is already a unit called `{name}`"));
            return Err(error.hint("choose another name"));
        }
        if let Some(row) = self.row_named_by(unit)? {
            self.document.set(&["units", old, "is"], row);
        }
        self.document.rename(&["units"], old, name);
        self.document.replace_in_encounters(old, &[name]);
        Ok(())
    }

    /// A unit that this scenario inherits can only be left out.
    pub fn remove_unit(&mut self, unit: &UnitSpec) {
        let name = unit.name.text();
        if self.is_inherited(unit) {
            self.document.set(&["units", name, "count"], 0);
        } else {
            self.document.unset(&["units", name]);
            self.document.replace_in_encounters(name, &[]);
        }
    }

    /// Puts a new unit on the side of another, and in its encounters.
    fn join(&mut self, newcomer: &str, ally: &UnitSpec) -> Result<()> {
        let name = ally.name.text();
        self.document.replace_in_encounters(name, &[name, newcomer]);
        let mut side = self.side_of(ally);
        // A side of several units cannot have the name of one. Where it can, it keeps the name, which its metrics have too.
        if names::key(&side) == names::key(name) {
            if self.is_inherited(ally) {
                side = self.free_name(&format!("{name} side"));
                self.document.set(&["units", name, "side"], &side);
            } else {
                self.document.set(&["units", name, "side"], &side);
                self.rename_unit(ally, &self.free_name(&format!("{name} 1")))?;
            }
        }
        self.document.set(&["units", newcomer, "side"], side);
        Ok(())
    }

    /// It may come from the roster.
    fn side_of(&self, unit: &UnitSpec) -> String {
        let with_rows = self.scenario.with_rows();
        let mut units = with_rows.iter().flat_map(|scenario| &scenario.units);
        let same = units.find(|other| other.name.text() == unit.name.text());
        same.unwrap_or(unit).side.text().to_owned()
    }

    fn set_stat(&mut self, unit: &str, stat: &Span, labels: &[Span], value: &Span) {
        let labels: Vec<&str> = labels.iter().map(Span::text).collect();
        let path = ["units", unit, stat.text()];
        let value = typed_value(value.text());
        match labels[..] {
            [] => self.document.set(&path, value),
            _ => self.document.set_labelled(&path, &labels, value),
        }
    }

    fn is_inherited(&self, unit: &UnitSpec) -> bool {
        unit.name.source.name != self.scenario.location.to_string()
    }

    /// The row that a unit has by its name alone. Under another name, it needs `is` to keep it.
    fn row_named_by<'u>(&self, unit: &'u UnitSpec) -> Result<Option<&'u str>> {
        let name = unit.name.text();
        let is_a_row = names::position(self.scenario.roster_rows()?, name).is_some();
        let names_another = self.document.get(&["units", name, "is"]).is_some();
        Ok((is_a_row && !names_another).then_some(name))
    }

    /// Adds a unit with no keys, and gives its name.
    fn add_section(&mut self, wanted: &str) -> String {
        let name = self.free_name(wanted);
        self.document.add_section(&["units"], &name);
        name
    }

    /// With a number after it, if a unit or a side has it.
    fn free_name(&self, wanted: &str) -> String {
        let units = self.scenario.units.iter();
        let taken = units.flat_map(|unit| [unit.name.text(), unit.side.text()]);
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        let mut all = std::iter::once(wanted.to_owned()).chain(numbered);
        let free = all.find(|name| names::position(taken.clone(), name).is_none());
        free.unwrap_or_default()
    }
}
