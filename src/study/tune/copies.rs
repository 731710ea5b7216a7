//! Copies of some scenarios and of all that they read, with changes made in them and the rest as it was.

use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;

use super::assignments::{self, EncounterEdits};
use super::table_copies::TableCopies;
use crate::fight::{Fight, Style};
use crate::rules::RulesFile;
use crate::scenario::{Assignment, Rules, Scenario, ScenarioDocument};
use crate::source::{Diagnostic, Files, Location, Result, SavedAs, Span};
use crate::table::SheetRef;

/// The folder, within that of the copies, of the scenarios that others extend.
const BASES: &str = "base";

/// The files of a folder that needs nothing outside it.
pub struct EditedCopies {
    /// Those to run.
    pub scenarios: Vec<PathBuf>,
    /// Each by its path within the folder.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Copier<'a> {
    pub originals: &'a Files,
    pub files: IndexMap<PathBuf, Vec<u8>>,
    /// Where the copy of each file is, by its real location.
    places: IndexMap<Location, PathBuf>,
    /// What the scenarios are to call each file of rules.
    rules: IndexMap<Location, String>,
    pub warnings: Vec<Diagnostic>,
}

/// What the copy of a scenario is called.
pub fn name_of(scenario: &Scenario) -> PathBuf {
    format!("{}.toml", scenario.stem()).into()
}

/// The scenarios have had the assignments made already, and any changes to their cells.
pub fn of(scenarios: &[Scenario], assignments: &[Assignment]) -> Result<EditedCopies> {
    let bind = |scenario| Fight::bind(scenario, Style::FAST);
    let fights: Vec<Fight> = scenarios.iter().map(bind).collect::<Result<_>>()?;
    let mut copier = Copier {
        originals: &scenarios[0].files,
        // The scenarios have the first claim to their names.
        files: scenarios
            .iter()
            .map(|it| (name_of(it), Vec::new()))
            .collect(),
        places: IndexMap::new(),
        rules: IndexMap::new(),
        warnings: Vec::new(),
    };
    for fight in &fights {
        copier.copy_rules(&fight.rules)?;
    }
    let mut tables = TableCopies::of(&fights);
    for (scenario, fight) in scenarios.iter().zip(&fights) {
        let mut document = ScenarioDocument::read(copier.originals, &scenario.location)?;
        let encounters = EncounterEdits {
            scenario,
            assignments,
        };
        copier.copy_base(&mut document, &scenario.location, Some(encounters))?;
        document.set(&["rules"], &copier.rules[&fight.rules.location.real()]);
        document.remove_cell_edits();
        tables.copy(&mut copier, &fight.rules, &mut document)?;
        copier.copy_roster(scenario, &mut document)?;
        assignments::write(&mut document, assignments, scenario, fight)?;
        copier.files.insert(name_of(scenario), document.bytes());
    }
    Ok(EditedCopies {
        scenarios: scenarios.iter().map(name_of).collect(),
        files: copier.files.into_iter().collect(),
        warnings: copier.warnings,
    })
}

/// A path as a file gives it, on any system.
pub fn written(path: &Path) -> String {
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
    pub fn add(&mut self, name: &Path, bytes: Vec<u8>) -> PathBuf {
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
        if let Some(place) = self.places.get(&location.real()) {
            return Ok(place.clone());
        }
        let bytes = self.originals.bytes(location)?;
        let place = self.add(name, bytes.to_vec());
        self.places.insert(location.real(), place.clone());
        Ok(place)
    }

    /// The same, under its own name.
    pub fn copy_sheet(&mut self, sheet: &SheetRef) -> Result<PathBuf> {
        self.copy(&sheet.location, Path::new(&sheet.location.file_name()))
    }

    /// Copies what a document extends, if anything, and has it extend the copy.
    /// The rules and tables of that are left out, because the top scenario names them all.
    fn copy_base(
        &mut self,
        document: &mut ScenarioDocument,
        location: &Location,
        mut encounters: Option<EncounterEdits>,
    ) -> Result<()> {
        if let Some(encounters) = encounters.take_if(|_| document.get(&["encounter"]).is_some()) {
            encounters.write(document)?;
        }
        let Some(path) = document.extends() else {
            return Ok(());
        };
        let location = location.beside(path);
        let mut base = ScenarioDocument::read(self.originals, &location)?;
        base.remove("rules");
        base.remove("tables");
        self.copy_base(&mut base, &location, encounters)?;
        let beside = base
            .extends()
            .and_then(|next| Path::new(next).strip_prefix(BASES).ok());
        if let Some(beside) = beside.map(written) {
            base.set(&["extends"], beside);
        }
        let mut place = Path::new(BASES).join(location.file_name());
        if self.files.get(&place) != Some(&base.bytes()) {
            place = self.add(&place, base.bytes());
        }
        document.set(&["extends"], written(&place));
        Ok(())
    }

    /// Copies a designer's rules, with all that they include and their own tables, unless that has been done.
    fn copy_rules(&mut self, rules: &Rules) -> Result<()> {
        if self.rules.contains_key(&rules.location.real()) {
            return Ok(());
        }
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
            let saved_as = SavedAs::of(&self.originals.bytes(&file.location)?);
            let bytes = saved_as.encode_patched(&file.text_with(paths));
            self.files.insert(name.into(), bytes);
        }
        self.rules.insert(rules.location.real(), names[0].clone());
        Ok(())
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
            let sheet = SheetRef::new(self.originals, &file.location, path.text());
            if self.originals.is_file(sheet.location.path()) {
                let name = place_beside_rules(&sheet.location, rules.location.path());
                let place = self.copy(&sheet.location, &name)?;
                paths.push((path, written(&place) + &sheet.suffix()));
            }
        }
        Ok(paths)
    }

    fn copy_roster(&mut self, scenario: &Scenario, document: &mut ScenarioDocument) -> Result<()> {
        if let Some((sheet, _)) = &scenario.roster.file {
            document.set_roster(written(&self.copy_sheet(sheet)?) + &sheet.suffix());
        }
        Ok(())
    }
}
