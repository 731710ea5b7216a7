//! Edits that add files to the folder: a whole game, a scenario, or a copy of something built in.

use std::path::{Path, PathBuf};

use crate::scenario::{Scenario, ScenarioDocument};
use crate::source::{Diagnostic, Location, Result, Source, names};
use crate::study::starter::{StarterRequest, copy_of_rules};
use crate::study::{Context, Study};
use crate::table::Table;
use crate::workbench::drafts::Drafts;

const LONGEST_STEM: usize = 60;

/// As `simulate new` does, but in a folder that may hold the designer's sheets already.
pub fn start(drafts: &mut Drafts, game: &str, sheets: &[String]) -> Result<()> {
    let files = drafts.files();
    let mut tables = Vec::new();
    for sheet in sheets {
        if !drafts.sheets().contains(sheet) {
            return Err(Diagnostic::new(format!(
                "this folder has no sheet called `{sheet}`"
            )));
        }
        tables.push(Source::line("your tables", sheet));
    }
    let request = StarterRequest {
        // Nothing is written there.
        folder: free_name(drafts, "new", "folder"),
        game: Source::line("the game", game),
        tables,
    };
    for (name, bytes) in request.run(&Context::new(&files))?.files {
        drafts.create(Path::new(&name), bytes)?;
    }
    Ok(())
}

/// Copies a scenario under a new name, and gives the name of the copy's file.
pub fn add_scenario(drafts: &mut Drafts, like: &str, name: &str) -> Result<String> {
    let like = drafts.scenario(like)?;
    let mut document = ScenarioDocument::read(&like.files, &like.location)?;
    document.forget_question();
    document.set(&["name"], name.trim());
    let stem: String = names::words(name)
        .replace(' ', "_")
        .chars()
        .take(LONGEST_STEM)
        .collect();
    let stem = if stem.is_empty() { "scenario" } else { &stem };
    let path = free_name(drafts, stem, "toml");
    drafts.create(&path, document.bytes())?;
    Ok(path.display().to_string())
}

/// Every scenario that plays these built-in rules is given the copy.
pub fn copy_rules(drafts: &mut Drafts, scenario: &str) -> Result<()> {
    let scenario = drafts.scenario(scenario)?;
    let rules = scenario.rules()?;
    if matches!(rules.location, Location::Disk(_)) {
        return Ok(());
    }
    let home = free_name(drafts, &rules.name(), "");
    let name = rules.location.file_name();
    for (file, bytes) in copy_of_rules(&scenario.files, &rules.location, &name)? {
        drafts.create(&home.join(file), bytes)?;
    }
    let plays_them = |other: &Scenario| other.rules().is_ok_and(|it| it.location == rules.location);
    point_scenarios(
        drafts,
        plays_them,
        &["rules"],
        &format!("{}/{name}", home.display()),
    )
}

/// Every scenario that reads this built-in table is given the copy, whose path this gives.
pub fn copy_table(drafts: &mut Drafts, table: &Table) -> Result<PathBuf> {
    let built_in = &table.origin;
    let path = free_name(drafts, &table.name, &built_in.location.extension());
    drafts.create(&path, drafts.files().bytes(&built_in.location)?)?;
    let is_it = |own: &Table| own.name == table.name && own.origin == *built_in;
    let reads_it = |other: &Scenario| {
        other
            .rules()
            .is_ok_and(|it| it.tables.iter().any(|own| is_it(own)))
    };
    let copy = format!("{}{}", path.display(), built_in.suffix());
    point_scenarios(drafts, reads_it, &["tables", &table.name], &copy)?;
    Ok(path)
}

fn point_scenarios(
    drafts: &mut Drafts,
    is_concerned: impl Fn(&Scenario) -> bool,
    keys: &[&str],
    copy: &str,
) -> Result<()> {
    for scenario in drafts.scenarios().into_iter().filter(is_concerned) {
        let mut document = ScenarioDocument::read(&scenario.files, &scenario.location)?;
        document.set(keys, copy);
        drafts.write(scenario.location.path(), document.bytes())?;
    }
    Ok(())
}

/// A name that nothing at the top of the folder has, even on a system that ignores case.
fn free_name(drafts: &Drafts, stem: &str, extension: &str) -> PathBuf {
    let taken = drafts.folder.file_names(&drafts.files());
    let is_free = |path: &PathBuf| names::position(&taken, &path.to_string_lossy()).is_none();
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let stems = std::iter::once(stem.to_owned()).chain(numbered);
    let mut paths = stems.map(|stem| Path::new(&stem).with_extension(extension));
    paths.find(is_free).unwrap_or_default()
}
