//! All that the page can ask of the server. `page/types.d.ts` has the same list.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::changes;
use super::edit::Edit;
use super::folder::may_hold_tables;
use super::history::{History, Keep};
use super::message::Message;
use super::question::{JobKind, Question};
use super::state::{ResultOf, Workbench};
use super::view;
use crate::outcome::to_json;
use crate::source::{Diagnostic, Result};

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Call {
    /// Is answered once the version is no longer this one.
    Status {
        after: u64,
    },
    /// This scenario is played first from now on.
    Focus {
        scenario: String,
    },
    Form {
        scenario: String,
    },
    Table {
        scenario: String,
        table: String,
    },
    Texts {
        scenario: String,
    },
    Games,
    Edit {
        edit: Edit,
    },
    Undo,
    Redo,
    Changes,
    /// With the revision whose changes the designer has seen.
    Save {
        revision: u64,
    },
    Discard,
    Settle {
        file: PathBuf,
        keep: Keep,
    },
    Ask {
        question: Question,
    },
    Stop {
        kind: JobKind,
    },
    Dismiss {
        kind: JobKind,
    },
    Result {
        result: ResultOf,
    },
    SaveReport {
        result: ResultOf,
    },
}

impl Call {
    pub fn parse(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json)
            .map_err(|error| Diagnostic::new(format!("this is no call of the workbench: {error}")))
    }

    pub fn answer(self, workbench: &Arc<Workbench>) -> Result<Value> {
        let drafts = || workbench.drafts();
        Ok(match self {
            Self::Status { after } => to_json(&workbench.status_after(after)),
            Self::Focus { scenario } => to_json(&workbench.focus_on(scenario)),
            Self::Form { scenario } => to_json(&view::form(&drafts(), &scenario)?),
            Self::Table { scenario, table } => {
                let audit = workbench.audit_of(&scenario);
                to_json(&view::grid(&drafts(), &scenario, &table, audit.as_deref())?)
            }
            Self::Texts { scenario } => to_json(&view::texts(&drafts(), &scenario)?),
            Self::Games => to_json(&view::games(&drafts())?),
            Self::Edit { edit } => to_json(&workbench.edit(edit)?),
            Self::Undo => to_json(&workbench.step(History::undo)),
            Self::Redo => to_json(&workbench.step(History::redo)),
            Self::Discard => to_json(&workbench.step(History::clear)),
            Self::Changes => to_json(&changes::of(&drafts())),
            Self::Save { revision } => to_json(&workbench.save(revision)?),
            Self::Settle { file, keep } => to_json(&Message::all(&workbench.settle(&file, keep))),
            Self::Ask { question } => to_json(&workbench.ask(question)),
            Self::Stop { kind } => to_json(&workbench.jobs.stop(kind)),
            Self::Dismiss { kind } => to_json(&workbench.jobs.dismiss(kind)),
            Self::Result { result } => to_json(&workbench.result(&result)?.for_the_page()?),
            Self::SaveReport { result } => {
                to_json(&workbench.result(&result)?.save(&drafts().folder)?)
            }
        })
    }
}

/// A file of tables that was dropped on the page joins the unsaved ones, at the top of the folder.
pub fn upload(workbench: &Workbench, name: &str, bytes: &[u8]) -> Result<Value> {
    let path = Path::new(name);
    if path.file_name() != Some(path.as_os_str()) || !may_hold_tables(name) {
        let message = format!("`{name}` is not a file that tables are read from");
        return Err(Diagnostic::new(message).hint("save it as .xlsx, .ods, .csv or .md"));
    }
    let edit = Edit::Upload {
        file: path.to_owned(),
        bytes: bytes.into(),
    };
    Ok(to_json(&workbench.edit(edit)?))
}
