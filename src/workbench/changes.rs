//! What Save will change, file by file.

use std::path::Path;

use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use super::drafts::{Draft, Drafts};
use super::edit::ChangedCell;
use crate::source::{decode, names};

/// More would not be read.
const MOST_LINES: usize = 200;

#[derive(Serialize)]
pub struct FileChange {
    file: String,
    is_new: bool,
    lines: Vec<ChangedLine>,
    cells: Vec<ChangedCell>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ChangedLine {
    is_added: bool,
    text: String,
}

pub fn of(drafts: &Drafts) -> Vec<FileChange> {
    let changes = drafts.iter().map(|(place, draft)| of_file(place, draft));
    let mut changes: Vec<FileChange> = changes.collect();
    changes.sort_by_key(|change| (change.cells.is_empty(), change.is_new));
    changes
}

fn of_file(place: &Path, draft: &Draft) -> FileChange {
    let mut change = FileChange {
        file: place.display().to_string(),
        is_new: draft.saved.is_none(),
        lines: Vec::new(),
        cells: Vec::new(),
        notes: Vec::new(),
    };
    match (&draft.cells, &draft.saved) {
        (Some(patched), _) => {
            change.cells = patched.listed();
            change.notes = patched.notes.clone();
        }
        (None, Some(_)) if place.extension() == Some("json".as_ref()) => {
            let note = "The present balance becomes the baseline.";
            change.notes.push(note.to_owned());
        }
        (None, Some(saved)) => {
            change.lines = changed_lines(saved, &draft.bytes);
            if change.lines.len() > MOST_LINES {
                let rest = change.lines.split_off(MOST_LINES).len();
                let rest = names::counted(rest, "more line");
                change.notes.push(format!("And {rest}."));
            }
        }
        (None, None) => {}
    }
    change
}

fn changed_lines(saved: &[u8], edited: &[u8]) -> Vec<ChangedLine> {
    let (saved, _) = decode(saved);
    let (edited, _) = decode(edited);
    TextDiff::from_lines(&saved, &edited)
        .iter_all_changes()
        .filter(|change| change.tag() != ChangeTag::Equal)
        .map(|change| ChangedLine {
            is_added: change.tag() == ChangeTag::Insert,
            text: change.value().trim_end().to_owned(),
        })
        .collect()
}
