//! The files of a scenario that are edited as text: its rules, and itself.

use indexmap::IndexSet;
use serde::Serialize;

use crate::rules::rules_files;
use crate::source::{Location, Result};
use crate::workbench::drafts::Drafts;

#[derive(Serialize)]
pub struct TextFile {
    /// As messages name it.
    file: String,
    text: String,
    home: Home,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Home {
    Folder,
    BuiltIn,
    Outside,
}

pub fn texts(drafts: &Drafts, scenario: &str) -> Result<Vec<TextFile>> {
    let files = drafts.files();
    let mut texts = Vec::new();
    for location in locations(drafts, scenario)? {
        // The scenario's own mistake says that its rules cannot be read.
        let Ok(source) = files.text(&location) else {
            continue;
        };
        let home = match &location {
            Location::BuiltIn(_) => Home::BuiltIn,
            Location::Disk(path) if drafts.folder.place_of(path).is_ok() => Home::Folder,
            Location::Disk(_) => Home::Outside,
        };
        texts.push(TextFile {
            file: source.name.clone(),
            text: source.text.replace("\r\n", "\n"),
            home,
        });
    }
    Ok(texts)
}

pub fn texts_of_folder(drafts: &Drafts) -> IndexSet<Location> {
    let scenarios = drafts.folder.scenarios(&drafts.files());
    let each = scenarios
        .iter()
        .filter_map(|name| locations(drafts, name).ok());
    each.flatten().collect()
}

/// As many as can be found, whatever mistakes they have.
fn locations(drafts: &Drafts, scenario: &str) -> Result<Vec<Location>> {
    let files = drafts.files();
    let own = Location::Disk(drafts.folder.scenario(&files, scenario)?);
    let rules = drafts.scenario(scenario).ok().and_then(|it| it.rules);
    let mut all = match rules {
        Some((location, _)) => rules_files(&files, &location),
        None => Vec::new(),
    };
    all.push(own);
    Ok(all)
}
