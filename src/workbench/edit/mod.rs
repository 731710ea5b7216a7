//! Each thing that a designer can change, and the files that it changes.

mod cells;
mod line_up;
mod new_files;
mod units;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use self::cells::TypedCell;
pub use self::cells::{ChangedCell, PatchedCells, find_cell, table_of};
pub use self::line_up::Place;
use self::line_up::ScenarioChange;
use super::drafts::Drafts;
use super::message::Message;
use super::view::texts_of_folder;
use crate::source::{Diagnostic, Location, Result, SavedAs};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Edit {
    Cells {
        scenario: String,
        table: String,
        cells: Vec<TypedCell>,
    },
    Scenario {
        scenario: String,
        change: ScenarioChange,
    },
    AddScenario {
        like: String,
        name: String,
    },
    /// The whole text of some rules, or of a scenario.
    Text {
        file: String,
        text: String,
    },
    /// Puts built-in rules in the folder, where they can be edited.
    CopyRules {
        scenario: String,
    },
    /// Fills a folder from a built-in game, with the tables that these files of the folder have.
    Start {
        game: String,
        sheets: Vec<String>,
    },
    #[serde(skip)]
    Upload {
        file: PathBuf,
        bytes: Arc<[u8]>,
    },
    #[serde(skip)]
    Baselines {
        files: Vec<(PathBuf, String)>,
    },
}

/// What the page has to know of an edit that was made.
#[derive(Default, Serialize)]
pub struct Applied {
    /// The other cells were taken.
    pub refused: Vec<RefusedCell>,
    /// The file of a new scenario.
    added: Option<String>,
}

#[derive(Serialize)]
pub struct RefusedCell {
    /// Its place among the cells of the edit.
    number: usize,
    #[serde(rename = "message", serialize_with = "as_message")]
    pub reason: Diagnostic,
}

impl Edit {
    pub fn apply(&self, drafts: &mut Drafts) -> Result<Applied> {
        let mut applied = Applied::default();
        match self {
            Self::Cells {
                scenario,
                table,
                cells,
            } => {
                applied.refused = cells::write(drafts, scenario, table, cells)?;
            }
            Self::Scenario { scenario, change } => change.make(drafts, scenario)?,
            Self::AddScenario { like, name } => {
                applied.added = Some(new_files::add_scenario(drafts, like, name)?);
            }
            Self::Text { file, text } => write_text(drafts, file, text)?,
            Self::CopyRules { scenario } => new_files::copy_rules(drafts, scenario)?,
            Self::Start { game, sheets } => new_files::start(drafts, game, sheets)?,
            Self::Upload { file, bytes } => drafts.create(file, Arc::clone(bytes))?,
            Self::Baselines { files } => {
                for (path, text) in files {
                    drafts.write(path, text.as_bytes())?;
                }
            }
        }
        Ok(applied)
    }

    /// Typing on in one file is one step to undo.
    pub fn continues(&self, earlier: &Self) -> bool {
        matches!((self, earlier), (Self::Text { file, .. }, Self::Text { file: same, .. }) if file == same)
    }
}

/// The file keeps its encoding and its line ends.
fn write_text(drafts: &mut Drafts, file: &str, text: &str) -> Result<()> {
    let path = Path::new(file);
    let location = Location::Disk(path.to_owned());
    if !texts_of_folder(drafts).contains(&location) {
        let message = format!("`{file}` is neither a scenario of this folder nor its rules");
        return Err(Diagnostic::new(message));
    }
    let saved_as = SavedAs::of(&drafts.files().bytes(&location)?);
    drafts.write(path, saved_as.encode_rewritten(text))
}

fn as_message<S: Serializer>(reason: &Diagnostic, serializer: S) -> Result<S::Ok, S::Error> {
    Message::of(reason).serialize(serializer)
}
