//! The files of a new folder.

use indexmap::IndexMap;

use crate::rules::Program;
use crate::source::{Diagnostic, Files, Location, Result};

/// Each file, by its path within the folder.
#[derive(Default)]
pub struct NewFiles(IndexMap<String, Vec<u8>>);

impl NewFiles {
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.to_owned(), bytes.into());
    }

    /// Adds the file of each table, and rules called `name` that read those copies.
    pub fn add_rules(&mut self, name: &str, game: &GameFiles) -> Result<()> {
        // No table may take its name.
        self.add(name, Vec::new());
        let copies = self.add_tables(game)?;
        self.add(name, game.rules_reading(&copies)?);
        Ok(())
    }

    /// Gives the name of each file's copy.
    fn add_tables(&mut self, game: &GameFiles) -> Result<IndexMap<Location, String>> {
        let tables = game.program.tables.iter();
        let mut locations: Vec<&Location> = tables.map(|table| &table.origin.location).collect();
        // The designer's files have the first claim to their names.
        locations.sort_by_key(|location| matches!(location, Location::BuiltIn(_)));
        let mut copies = IndexMap::new();
        for location in locations {
            if copies.contains_key(location) {
                continue;
            }
            // The rules put it between quotes.
            let name = self.free_name(&location.file_name().replace(['"', '\n'], "_"));
            self.add(&name, game.files.bytes(location)?.to_vec());
            copies.insert(location.clone(), name);
        }
        Ok(copies)
    }

    /// Some systems ignore case.
    fn free_name(&self, wanted: &str) -> String {
        let is_taken = |name: &str| {
            let mut taken = self.0.keys();
            taken.any(|taken| taken.to_lowercase() == name.to_lowercase())
        };
        let mut name = wanted.to_owned();
        let mut number = 1;
        while is_taken(&name) {
            number += 1;
            name = format!("{number}_{wanted}");
        }
        name
    }

    pub fn into_list(self) -> Vec<(String, Vec<u8>)> {
        self.0.into_iter().collect()
    }
}

/// A built-in game, with a designer's tables in it.
pub struct GameFiles<'a> {
    pub files: &'a Files,
    pub rules: &'a Location,
    pub program: &'a Program,
}

impl GameFiles<'_> {
    /// The text of the rules, with each table read from its copy.
    fn rules_reading(&self, copies: &IndexMap<Location, String>) -> Result<String> {
        let mut text = self.files.text(self.rules)?.text.clone();
        for (file, table) in self.program.files.iter().zip(&self.program.tables).rev() {
            let part = table.origin.suffix().replace('\n', " ");
            if part.contains('"') {
                let sheet = table.origin.short();
                let message = format!("the name of the sheet `{sheet}` has a `\"` in it");
                let error = Diagnostic::new(message);
                return Err(error.hint("rename the sheet, since rules cannot name it"));
            }
            let copy = &copies[&table.origin.location];
            text.replace_range(file.range.clone(), &format!("{copy}{part}"));
        }
        Ok(text)
    }
}
