//! Copies of a scenario and of all that it reads, with changes made in them and the rest as it was.

use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;

use super::distance::look_up;
use super::document::{ScenarioDocument, typed_value};
use crate::fight::{Fight, Style};
use crate::rules::RulesFile;
use crate::scenario::{Assignment, Rules, Scenario};
use crate::source::{Location, Result, SavedAs, Span, names};
use crate::study::edits::text_of;
use crate::table::{SheetRef, Table};

/// The folder, within that of the copies, of the scenarios that the top one extends.
const BASES: &str = "base";

/// The files of a folder that needs nothing outside it.
pub struct EditedCopies {
    /// The one to run.
    pub scenario: PathBuf,
    /// Each by its path within the folder.
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

struct Copier<'a> {
    scenario: &'a Scenario,
    files: IndexMap<PathBuf, Vec<u8>>,
    /// Where the copy of each table's file is.
    places: IndexMap<Location, PathBuf>,
}

/// What the copy of a scenario is called.
pub fn name_of(scenario: &Scenario) -> PathBuf {
    format!("{}.toml", scenario.stem()).into()
}

/// `scenario` has had the assignments made already.
pub fn of(scenario: &Scenario, assignments: &[Assignment]) -> Result<EditedCopies> {
    let fight = Fight::bind(scenario, Style::FAST)?;
    let mut document = ScenarioDocument::read(&scenario.files, &scenario.location)?;
    let name = name_of(scenario);
    let mut copier = Copier {
        scenario,
        // The scenario has the first claim to its name.
        files: IndexMap::from([(name.clone(), Vec::new())]),
        places: IndexMap::new(),
    };
    if let Some(base) = copier.copy_base(&document, &scenario.location)? {
        document.set(&["extends"], written(&base));
    }
    document.set(&["rules"], copier.copy_rules(&fight.rules)?);
    copier.copy_tables(&fight.rules, &mut document)?;
    copier.copy_roster(&mut document)?;
    document.remove_cell_edits();
    let resolved = fight.inputs(scenario)?.scenario;
    for assignment in assignments {
        match fight.labelled_starts(assignment) {
            Some(starts) => write_labels(&mut document, assignment, starts),
            None => write_assignment(&mut document, assignment, &resolved),
        }
    }
    copier.files.insert(name.clone(), document.bytes());
    Ok(EditedCopies {
        scenario: name,
        files: copier.files.into_iter().collect(),
    })
}

/// A `+=` is written as the sum, which `resolved` has.
fn write_assignment(
    document: &mut ScenarioDocument,
    assignment: &Assignment,
    resolved: &serde_json::Value,
) {
    let path: Vec<&str> = assignment.path.iter().map(Span::text).collect();
    // These are in the copies of the rules, the tables and the roster.
    if matches!(names::key(path[0]).as_str(), "tables" | "rules") {
        return;
    }
    if names::key(path[0]) == "roster" && path.len() < 3 {
        return;
    }
    let text = match look_up(resolved, assignment) {
        Some(sum) if assignment.is_relative() => text_of(sum),
        _ => assignment.value.text().to_owned(),
    };
    document.set(&path, typed_value(&text));
}

/// The same for a stat or a setting with labels. `starts` are those that the assignment names.
fn write_labels(
    document: &mut ScenarioDocument,
    assignment: &Assignment,
    starts: Vec<(Vec<&str>, serde_json::Value)>,
) {
    let path: Vec<&str> = assignment.input_path().iter().map(Span::text).collect();
    if assignment.is_relative() {
        for (labels, sum) in starts {
            document.set_labelled(&path, &labels, typed_value(&text_of(&sum)));
        }
    } else {
        let labels = assignment.labels_of_input();
        let labels: Vec<&str> = labels.iter().map(Span::text).collect();
        document.set_labelled(&path, &labels, typed_value(assignment.value.text()));
    }
}

/// A path as a file gives it, on any system.
fn written(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// The path of a file from the folder of the rules if it is within that, and otherwise its name.
fn place_beside_rules(file: &Location, rules: &Path) -> PathBuf {
    let folder = rules.parent().unwrap_or(rules);
    let is_name = |part: Component| matches!(part, Component::Normal(_));
    match file.path().strip_prefix(folder) {
        Ok(within) if within.components().all(is_name) => within.to_owned(),
        _ => file.file_name().into(),
    }
}

impl Copier<'_> {
    /// Adds a file under this name, or under another if that is taken.
    fn add(&mut self, name: &Path, bytes: Vec<u8>) -> PathBuf {
        let file_name = name.file_name().unwrap_or_default().to_string_lossy();
        let mut place = name.to_owned();
        let mut number = 1;
        while self.files.contains_key(&place) {
            number += 1;
            place = name.with_file_name(format!("{number}_{file_name}"));
        }
        self.files.insert(place.clone(), bytes);
        place
    }

    /// Copies a file as it is, unless that has been done.
    fn copy(&mut self, location: &Location, name: &Path) -> Result<PathBuf> {
        if let Some(place) = self.places.get(location) {
            return Ok(place.clone());
        }
        let bytes = self.scenario.files.bytes(location)?;
        let place = self.add(name, bytes.to_vec());
        self.places.insert(location.clone(), place.clone());
        Ok(place)
    }

    /// Copies what a document extends, if anything. Its rules and tables are left out, because the top scenario names them all.
    fn copy_base(
        &mut self,
        document: &ScenarioDocument,
        location: &Location,
    ) -> Result<Option<PathBuf>> {
        let Some(path) = document.extends() else {
            return Ok(None);
        };
        let location = location.beside(path);
        let mut base = ScenarioDocument::read(&self.scenario.files, &location)?;
        base.remove("rules");
        base.remove("tables");
        if let Some(next) = self.copy_base(&base, &location)? {
            let beside = next.strip_prefix(BASES).unwrap_or(&next);
            base.set(&["extends"], written(beside));
        }
        let name = Path::new(BASES).join(location.file_name());
        Ok(Some(self.add(&name, base.bytes())))
    }

    /// Copies a designer's rules, with all that they include and their own tables, and gives what the scenario should call them.
    fn copy_rules(&mut self, rules: &Rules) -> Result<String> {
        let sources = &rules.program.sources;
        // The copies lie side by side, so that a path means the same in each.
        let names: Vec<String> = sources.iter().map(|file| self.reserve(file)).collect();
        for (file, name) in sources.iter().zip(&names) {
            if let Location::BuiltIn(_) = file.location {
                continue;
            }
            let mut paths = self.copy_tables_of(file, rules)?;
            let includes = file.includes.iter();
            paths.extend(includes.map(|it| (&it.path, names[it.file].clone())));
            let saved_as = SavedAs::of(&self.scenario.files.bytes(&file.location)?);
            let bytes = saved_as.encode_patched(&file.text_with(paths));
            self.files.insert(name.into(), bytes);
        }
        Ok(names[0].clone())
    }

    /// Takes a name for the copy of a file of rules. A built-in game is not copied, and keeps its name.
    fn reserve(&mut self, file: &RulesFile) -> String {
        let name = PathBuf::from(file.location.file_name());
        match file.location {
            Location::BuiltIn(_) => written(&name.with_extension("")),
            Location::Disk(_) => written(&self.add(&name.with_extension("rules"), Vec::new())),
        }
    }

    /// Copies the tables that one file of rules names, and gives what each of its paths should now be.
    fn copy_tables_of<'r>(
        &mut self,
        file: &RulesFile,
        rules: &'r Rules,
    ) -> Result<Vec<(&'r Span, String)>> {
        let mut paths = Vec::new();
        for path in rules.program.files.iter().filter(|path| file.holds(path)) {
            let sheet = SheetRef::new(&self.scenario.files, &file.location, path.text());
            if self.scenario.files.is_file(sheet.location.path()) {
                let name = place_beside_rules(&sheet.location, rules.location.path());
                let place = self.copy(&sheet.location, &name)?;
                paths.push((path, written(&place) + &sheet.suffix()));
            }
        }
        Ok(paths)
    }

    fn copy_roster(&mut self, document: &mut ScenarioDocument) -> Result<()> {
        if let Some((sheet, _)) = &self.scenario.roster.file {
            let place = self.copy(&sheet.location, Path::new(&sheet.location.file_name()))?;
            document.set_roster(written(&place) + &sheet.suffix());
        }
        Ok(())
    }

    /// Copies each table that is edited or replaced. The document names those that the rules would not find.
    fn copy_tables(&mut self, rules: &Rules, document: &mut ScenarioDocument) -> Result<()> {
        for (at, table) in rules.tables.iter_enumerated() {
            let printed = &rules.program.tables[at];
            let edited: Vec<usize> = (0..table.cells.len())
                .filter(|cell| printed.text(*cell) != table.text(*cell))
                .collect();
            let is_replaced = rules.replaced.iter().any(|(_, table)| *table == at);
            if edited.is_empty() && !is_replaced {
                continue;
            }
            let is_built_in = matches!(table.origin.location, Location::BuiltIn(_));
            let path = ["tables", &table.name];
            match self.copy_table(table, &edited)? {
                TableCopy::InItsFile(_) if !is_replaced && !is_built_in => {}
                TableCopy::InItsFile(file) | TableCopy::AsCsv(file) => document.set(&path, file),
            }
        }
        Ok(())
    }

    fn copy_table(&mut self, table: &Table, edited: &[usize]) -> Result<TableCopy> {
        let files = &self.scenario.files;
        let sheet = &table.origin;
        let place = self.copy(&sheet.location, Path::new(&sheet.location.file_name()))?;
        if !edited.is_empty() {
            let edits = table.as_printed(files, edited)?;
            let Some(patched) = sheet.patched(&self.files[&place], &edits) else {
                let bytes = sheet.as_csv(files, &table.name, &table.as_shown, &edits)?;
                let name = format!("{}.csv", table.name);
                let place = self.add(Path::new(&name), bytes);
                return Ok(TableCopy::AsCsv(written(&place)));
            };
            self.files[&place] = patched;
        }
        Ok(TableCopy::InItsFile(written(&place) + &sheet.suffix()))
    }
}

/// Where a table is among the copies, as a scenario would name it.
enum TableCopy {
    InItsFile(String),
    /// Its own file cannot be edited in place.
    AsCsv(String),
}
