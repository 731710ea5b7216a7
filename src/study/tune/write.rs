//! Copies of a scenario and of all that it reads, with changes made in them and the rest as it was.

use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;
use toml_edit::{DocumentMut, Item, TableLike};

use super::distance::look_up;
use crate::fight::{Fight, Style};
use crate::scenario::{Assignment, Scenario};
use crate::source::{Diagnostic, Location, Result, Span, names};
use crate::study::edits::text_of;
use crate::table::{SheetRef, Table};

/// Files by their paths within a new folder.
struct Copies<'a> {
    scenario: &'a Scenario,
    files: IndexMap<PathBuf, Vec<u8>>,
    places: IndexMap<Location, PathBuf>,
}

/// `scenario` has had the assignments made already. The folder that these files make needs nothing outside it.
pub fn edited_copies(
    scenario: &Scenario,
    assignments: &[Assignment],
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let fight = Fight::bind(scenario, Style::FAST)?;
    let (mut copies, mut document) = (
        Copies {
            scenario,
            files: IndexMap::new(),
            places: IndexMap::new(),
        },
        read(scenario, &scenario.location)?,
    );
    let name = PathBuf::from(format!("{}.toml", scenario.stem()));
    copies.files.insert(name.clone(), Vec::new());
    copies.bases(&mut document, &scenario.location, 1)?;
    set(&mut document, &["rules"], copies.rules(&fight)?.into());
    for (at, table) in fight.rules.tables.iter().enumerate() {
        let (old, is_replaced) = (
            &fight.rules.program.tables[at],
            fight.rules.replaced.iter().any(|(_, table)| *table == at),
        );
        if let Some(file) = copies.table(old, table, is_replaced)? {
            set(&mut document, &["tables", &table.name], file.into());
        }
    }
    if let Some(tables) = document.get_mut("tables").and_then(Item::as_table_like_mut) {
        let cells: Vec<String> = tables
            .iter()
            .map(|(key, _)| key.to_owned())
            .filter(|key| key.contains('['))
            .collect();
        cells.iter().for_each(|key| _ = tables.remove(key));
    }
    let resolved = fight.inputs(scenario)?.scenario;
    for assignment in assignments
        .iter()
        .filter(|each| !["tables", "rules"].contains(&names::key(each.path[0].text()).as_str()))
    {
        let sum = look_up(&resolved, assignment).filter(|_| assignment.is_relative());
        let text = sum.map_or(assignment.value.text().to_owned(), text_of);
        let value = text
            .parse::<i64>()
            .map(Into::into)
            .or(text.parse::<bool>().map(Into::into))
            .unwrap_or(text.into());
        set(
            &mut document,
            &assignment
                .path
                .iter()
                .map(|key| key.text())
                .collect::<Vec<_>>(),
            value,
        );
    }
    copies.files.insert(name, document.to_string().into_bytes());
    Ok(copies.files.into_iter().collect())
}

fn read(scenario: &Scenario, location: &Location) -> Result<DocumentMut> {
    scenario
        .files
        .text(location)?
        .text
        .parse()
        .map_err(|error| Diagnostic::new(format!("cannot edit `{location}`: {error}")))
}

/// The key as the table spells it, if it has it.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    table
        .iter()
        .map(|(own, _)| own)
        .find(|own| names::key(own) == names::key(key))
        .unwrap_or(key)
        .to_owned()
}

/// Sets a value, and keeps the spacing and the comment of the one that it replaces.
fn set(document: &mut DocumentMut, path: &[&str], mut value: toml_edit::Value) -> Option<()> {
    let ((last, sections), mut table) = (
        path.split_last()?,
        document.as_table_mut() as &mut dyn TableLike,
    );
    for section in sections {
        let (key, mut new) = (spelling(table, section), toml_edit::Table::new());
        new.set_implicit(true);
        table = table
            .entry(&key)
            .or_insert(Item::Table(new))
            .as_table_like_mut()?;
    }
    let key = spelling(table, last);
    let item = table.entry(&key).or_insert(Item::Value(value.clone()));
    *value.decor_mut() = item.as_value()?.decor().clone();
    *item = Item::Value(value);
    Some(())
}

/// Takes a key out, and gives the comments that stood above it.
fn remove(document: &mut DocumentMut, key: &str) -> Option<String> {
    let key = spelling(document.as_table(), key);
    let (key, item) = document.remove_entry(&key)?;
    item.as_table()
        .map_or(key.leaf_decor(), |section| section.decor())
        .prefix()?
        .as_str()
        .map(str::to_owned)
}

fn written(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

impl Copies<'_> {
    /// Adds a file under this name, or under another if that is taken.
    fn add(&mut self, name: PathBuf, bytes: Vec<u8>) -> PathBuf {
        let numbered = |number: usize| {
            name.with_file_name(format!(
                "{number}_{}",
                name.file_name().unwrap_or_default().to_string_lossy()
            ))
        };
        let free = [name.clone()]
            .into_iter()
            .chain((2..).map(numbered))
            .find(|name| !self.files.contains_key(name))
            .unwrap_or_default();
        self.files.insert(free.clone(), bytes);
        free
    }

    fn copy(&mut self, location: &Location, name: PathBuf) -> Result<PathBuf> {
        if !self.places.contains_key(location) {
            let place = self.add(name, self.scenario.files.bytes(location)?.to_vec());
            self.places.insert(location.clone(), place);
        }
        Ok(self.places[location].clone())
    }

    /// Copies what a document extends. Its rules and tables are left out, because the top scenario names them all.
    fn bases(
        &mut self,
        document: &mut DocumentMut,
        location: &Location,
        depth: usize,
    ) -> Result<()> {
        let Some(path) = document
            .get(&spelling(document.as_table(), "extends"))
            .and_then(Item::as_str)
        else {
            return Ok(());
        };
        let location = location.beside(path);
        let mut base = read(self.scenario, &location)?;
        let comments = ["rules", "tables"]
            .map(|key| remove(&mut base, key).unwrap_or_default())
            .concat();
        self.bases(&mut base, &location, depth + 1)?;
        let place = self.add(
            Path::new("base").join(location.file_name()),
            format!("{comments}{base}").into_bytes(),
        );
        set(
            document,
            &["extends"],
            written(if depth == 1 {
                &place
            } else {
                place.strip_prefix("base").unwrap_or(&place)
            })
            .into(),
        );
        Ok(())
    }

    /// Copies a designer's rules with their own tables, and gives what the scenario should call them.
    fn rules(&mut self, fight: &Fight) -> Result<String> {
        let Location::Disk(path) = &fight.rules.location else {
            return Ok(fight.rules.name());
        };
        let mut text = self
            .scenario
            .files
            .text(&fight.rules.location)?
            .text
            .clone();
        for file in fight.rules.program.files.iter().map(Span::text) {
            let sheet = SheetRef::new(&self.scenario.files, &fight.rules.location, file);
            if !sheet.location.path().is_file() {
                continue;
            }
            let within = sheet
                .location
                .path()
                .strip_prefix(path.parent().unwrap_or(path))
                .ok();
            let within = within.filter(|within| {
                within
                    .components()
                    .all(|part| matches!(part, Component::Normal(_)))
            });
            let place = self.copy(
                &sheet.location,
                within.map_or_else(|| sheet.location.file_name().into(), Path::to_owned),
            )?;
            text = text.replace(
                &format!("\"{file}\""),
                &format!("\"{}{}\"", written(&place), sheet.suffix()),
            );
        }
        let name = Path::new(&fight.rules.location.file_name()).with_extension("rules");
        Ok(written(&self.add(name, text.into_bytes())))
    }

    /// Copies a table with its edits. Gives its file, if the scenario has to name one.
    fn table(&mut self, old: &Table, new: &Table, is_replaced: bool) -> Result<Option<String>> {
        let edited: Vec<usize> = (0..new.cells.len())
            .filter(|cell| old.text(*cell) != new.text(*cell))
            .collect();
        if edited.is_empty() && !is_replaced {
            return Ok(None);
        }
        let sheet = &new.origin;
        let place = self.copy(&sheet.location, sheet.location.file_name().into())?;
        if !edited.is_empty() {
            let edits = new.as_printed(&self.scenario.files, &edited)?;
            let Some(patched) = sheet.patched(&self.files[&place], &edits) else {
                let bytes = sheet.as_csv(&self.scenario.files, &new.name, &new.as_shown, &edits)?;
                return Ok(Some(written(
                    &self.add(format!("{}.csv", new.name).into(), bytes),
                )));
            };
            self.files[&place] = patched;
        }
        let is_named = is_replaced || matches!(sheet.location, Location::BuiltIn(_));
        Ok(is_named.then(|| written(&place) + &sheet.suffix()))
    }
}
