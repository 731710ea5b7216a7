//! Reading a scenario's TOML, and those that it extends.

use toml_edit::Document;

use super::document::{TomlEntry, TomlFile, same_name};
use super::set::checked_name;
use super::toml_errors::syntax_error;
use super::{Scenario, UnitSpec};
use crate::source::{Diagnostic, Files, Location, Mistakes, Result, Span, limits, names};

impl Scenario {
    pub(crate) fn read(files: &Files, location: &Location) -> Result<Self> {
        let mut scenario = Self::blank(files, location);
        scenario.include(location, &mut Vec::new())?;
        Ok(scenario)
    }

    /// Takes in a file's keys. `chain` holds the files that extend it.
    fn include(&mut self, location: &Location, chain: &mut Vec<Location>) -> Result<()> {
        let source = self.files.text(location)?;
        check_size(&source.text)
            .map_err(|error| error.note(format!("`{location}` has more than that")))?;
        let document = Document::parse(source.text.as_str())
            .map_err(|error| syntax_error(&source, location, &error))?;
        let file = TomlFile { source: &source };
        let entries = file.entries(document.as_table())?;
        if let Some(extends) = entries
            .iter()
            .find(|entry| names::key(entry.key.text()) == "extends")
        {
            let path = file.value(extends)?;
            chain.push(location.clone());
            self.extend(&location.beside(path.text()), chain)
                .map_err(|error| error.at(&path))?;
        }
        self.question = question(&source.text);
        let mut mistakes = Mistakes::default();
        for entry in &entries {
            mistakes.keep(self.take_entry(&file, location, entry));
        }
        mistakes.finish()
    }

    fn take_entry(
        &mut self,
        file: &TomlFile,
        location: &Location,
        entry: &TomlEntry,
    ) -> Result<()> {
        match names::key(entry.key.text()).as_str() {
            "extends" => {}
            "expect" => self.expectations = file.each(entry, TomlFile::expectation)?,
            "change" => self.changes = file.each(entry, TomlFile::change)?,
            "encounter" => self.encounters = file.encounters(entry)?,
            name => {
                if name == "units"
                    && let Some(units) = entry.item.as_table_like()
                {
                    let units = file.entries(units)?;
                    Mistakes::collect(units.iter().map(|unit| self.add_unit(&unit.key)))?;
                }
                let assignments = file.assignments(&[], entry)?;
                Mistakes::collect(
                    assignments
                        .iter()
                        .map(|each| self.assign_from(location, each)),
                )?;
            }
        }
        Ok(())
    }

    fn extend(&mut self, base: &Location, chain: &mut Vec<Location>) -> Result<()> {
        let real = |location: &Location| crate::source::real_path(location.path());
        if let Some(start) = chain.iter().position(|file| real(file) == real(base)) {
            let circle: Vec<String> = chain[start..]
                .iter()
                .chain([base])
                .map(Location::file_name)
                .collect();
            let error = Diagnostic::new(format!(
                "`extends` goes round in a circle: {}",
                circle.join(" → ")
            ));
            return Err(error.hint("remove one of them"));
        }
        limits::NESTING.check(chain.len())?;
        self.include(base, chain)
    }

    fn add_unit(&mut self, name: &Span) -> Result<()> {
        let name = checked_name(name)?;
        let known = self.units.iter().map(|unit| unit.name.text());
        match names::position(known, name.text()) {
            Some(old) if self.units[old].name.text() != name.text() => {
                return Err(same_name(self.units[old].name.text(), &name));
            }
            Some(_) => {}
            None => self.units.push(UnitSpec::new(&name)),
        }
        limits::UNITS
            .check(self.units.len())
            .map_err(|error| error.at(&name))
    }
}

/// The first paragraph of the opening comment. One that asks nothing is a note, and not for readers of a report.
fn question(text: &str) -> Option<String> {
    const MOST_LETTERS: usize = 400;
    let is_for_an_editor = |line: &&str| line.is_empty() || line.starts_with("#:");
    let lines = text.lines().map(str::trim).skip_while(is_for_an_editor);
    let comments = lines.map_while(|line| line.strip_prefix('#'));
    let paragraph: Vec<&str> = comments
        .map(|comment| comment.trim_start_matches('#').trim())
        .take_while(|comment| !comment.is_empty())
        .collect();
    let paragraph = paragraph.join(" ");
    let asks = paragraph.contains(['?', '？', '؟']);
    asks.then(|| names::shortened(&paragraph, MOST_LETTERS))
}

fn check_size(text: &str) -> Result<()> {
    let megabytes = (text.len() as u64).div_ceil(limits::MB);
    limits::SCENARIO_MB.check(megabytes)?;
    let signs = text.bytes().filter(|byte| b"=,[.{".contains(byte));
    limits::WORDS.check(signs.count())
}
