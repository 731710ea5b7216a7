//! The edits since the last Save, to undo, to redo, or to make again on a file that has changed.

use std::path::Path;

use serde::Deserialize;

use super::drafts::Drafts;
use super::edit::{Applied, Edit};
use super::folder::GameFolder;
use crate::source::{Diagnostic, Result, limits};

pub struct History {
    unedited: Drafts,
    done: Vec<EditStep>,
    undone: Vec<EditStep>,
}

struct EditStep {
    edit: Edit,
    after: Drafts,
}

/// What becomes of the edits to a file that has changed on the disk.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    /// They are made again, on the file as it now is.
    Mine,
    Theirs,
}

impl History {
    pub fn new(folder: GameFolder) -> Self {
        Self {
            unedited: Drafts::none(folder),
            done: Vec::new(),
            undone: Vec::new(),
        }
    }

    pub fn drafts(&self) -> &Drafts {
        self.done.last().map_or(&self.unedited, |step| &step.after)
    }

    /// An edit that is refused changes nothing.
    pub fn apply(&mut self, edit: Edit) -> Result<Applied> {
        let size = limits::UNSAVED_EDITS.check(self.done.len() + 1);
        size.map_err(|error| error.hint("save, and then go on"))?;
        let mut after = self.drafts().clone();
        let applied = edit.apply(&mut after)?;
        if !after.agrees_with(self.drafts()) {
            self.done.pop_if(|last| edit.continues(&last.edit));
            self.done.push(EditStep { edit, after });
            self.undone.clear();
        }
        Ok(applied)
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.undone.extend(self.done.pop());
    }

    pub fn redo(&mut self) {
        self.done.extend(self.undone.pop());
    }

    pub fn clear(&mut self) {
        self.done.clear();
        self.undone.clear();
    }

    /// Leaves the other files as they are. Gives the reason for each edit that could not be made again.
    pub fn settle(&mut self, place: &Path, keep: Keep) -> Vec<Diagnostic> {
        let mut lost = Vec::new();
        let mut old_before = self.unedited.clone();
        self.undone.clear();
        for EditStep { edit, after } in std::mem::take(&mut self.done) {
            let mut remade = self.drafts().clone();
            if keep == Keep::Mine && !after.agrees_on(&old_before, place) {
                match edit.apply(&mut remade) {
                    Ok(applied) => lost.extend(applied.refused.into_iter().map(|it| it.reason)),
                    Err(error) => lost.push(error),
                }
            }
            old_before = after.clone();
            let mut after = after;
            after.set(place, remade.get(place).cloned());
            if !after.agrees_with(self.drafts()) {
                self.done.push(EditStep { edit, after });
            }
        }
        let dropped = |reason: Diagnostic| reason.note("so one of your edits was dropped");
        lost.into_iter().map(dropped).collect()
    }
}
