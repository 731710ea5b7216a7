//! `[[encounter]]`: one of several fights in a row.

use toml_edit::{Item, TableLike, Value};

use super::document::{TomlEntry, TomlFile};
use super::{Assignment, Scenario};
use crate::source::{Diagnostic, Result, Span, limits, names};

#[derive(Clone, Debug)]
pub struct EncounterSpec {
    pub place: Span,
    pub name: Option<Span>,
    /// Those that take part in this one only.
    pub units: Vec<Span>,
    pub assignments: Vec<Assignment>,
}

impl EncounterSpec {
    /// Its name, or else its units.
    pub fn title(&self) -> String {
        match &self.name {
            Some(name) => name.text().to_owned(),
            None => names::list(self.units.iter().map(Span::text)),
        }
    }
}

impl TomlFile<'_> {
    pub fn encounters(&self, entry: &TomlEntry) -> Result<Vec<EncounterSpec>> {
        let encounters = self.each(entry, Self::encounter)?;
        let count = limits::ENCOUNTERS.check(encounters.len());
        count.map_err(|error| error.at(&entry.key))?;
        Ok(encounters)
    }

    fn encounter(&self, place: &Span, table: &dyn TableLike) -> Result<EncounterSpec> {
        let [name, units, set] = self.fields(table, ["name", "units", "set"])?;
        let Some(units) = units else {
            let error = Diagnostic::new("this `[[encounter]]` does not say who is met").at(place);
            return Err(error.hint("add a line like `units = [\"troll\"]`"));
        };
        let assignments = set.map(|set| self.set_list(place, &set)).transpose()?;
        Ok(EncounterSpec {
            place: place.clone(),
            name: self.value_if_given(name)?,
            units: self.names(&units)?,
            assignments: assignments.unwrap_or_default(),
        })
    }

    /// A list of names, or a single one.
    fn names(&self, entry: &TomlEntry) -> Result<Vec<Span>> {
        let values: Vec<&Value> = match entry.item {
            Item::Value(Value::Array(values)) => values.iter().collect(),
            item => item.as_value().into_iter().collect(),
        };
        let name = |value: &&Value| Some(self.span(value.span(), value.as_str()?));
        let names: Option<Vec<Span>> = values.iter().map(name).collect();
        names.filter(|names| !names.is_empty()).ok_or_else(|| {
            let error = Diagnostic::new("`units` lists the names of units").at(&entry.key);
            error.hint("write `units = [\"orcs\", \"ogre\"]`, and give each a `[units.NAME]`")
        })
    }
}

impl Scenario {
    /// Makes an assignment such as `encounter.2.settings.rest=3`, which replaces or adds a line of that encounter's `set`.
    pub(super) fn assign_to_encounter(
        &mut self,
        which: &Span,
        assignment: &Assignment,
    ) -> Result<()> {
        let encounter = self.encounter(which)?;
        let inner = assignment.within_encounter();
        let assignments = &mut self.encounters[encounter].assignments;
        assignments.retain(|old| names::key(&old.path_text()) != names::key(&inner.path_text()));
        assignments.push(inner);
        Ok(())
    }

    /// By its name, or by its number from 1.
    pub(crate) fn encounter(&self, which: &Span) -> Result<usize> {
        let titles: Vec<String> = self.encounters.iter().map(EncounterSpec::title).collect();
        let by_number = (1..=titles.len()).position(|number| number.to_string() == which.text());
        let is_named = |title: &&String| names::key(title) == names::key(which.text());
        if by_number.is_none() && titles.iter().filter(is_named).count() > 1 {
            let error =
                Diagnostic::new(format!("several encounters are called `{}`", which.text()));
            return Err(error.at(which).hint("give its number, counting from 1"));
        }
        let found = by_number.or_else(|| names::position(&titles, which.text()));
        found.ok_or_else(|| names::unknown("encounter", which.text(), &titles).at(which))
    }
}

impl Assignment {
    /// The same, without the `encounter.WHICH.` or `encounter.WHICH.set.` that its path starts with.
    pub fn within_encounter(&self) -> Self {
        let rest = match &self.path[2..] {
            [set, rest @ ..] if !rest.is_empty() && names::key(set.text()) == "set" => rest,
            rest => rest,
        };
        Self {
            path: rest.to_vec(),
            ..self.clone()
        }
    }

    /// Its path, with its labels.
    pub fn path_text(&self) -> String {
        let joined =
            |parts: &[Span], sign| parts.iter().map(Span::text).collect::<Vec<_>>().join(sign);
        let path = joined(&self.path, ".");
        match &self.pattern {
            Some(labels) => format!("{path}[{}]", joined(labels, ",")),
            None => path,
        }
    }
}
