//! The files that are not saved yet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::edit::PatchedCells;
use super::folder::{GameFolder, may_hold_tables};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Files, Location, Result};

/// The folder as Save would leave it. A clone is cheap.
#[derive(Clone)]
pub struct Drafts {
    pub folder: GameFolder,
    /// By their places in the folder.
    all: IndexMap<PathBuf, Arc<Draft>>,
}

pub struct Draft {
    /// What the disk had when the first edit was made. `None` for a new file.
    pub saved: Option<Arc<[u8]>>,
    pub bytes: Arc<[u8]>,
    /// For the file of a table.
    pub cells: Option<PatchedCells>,
}

impl Drafts {
    pub fn none(folder: GameFolder) -> Self {
        Self {
            folder,
            all: IndexMap::new(),
        }
    }

    /// What a study reads through.
    pub fn files(&self) -> Files {
        let unsaved = self.iter();
        Files::with_unsaved(unsaved.map(|(place, draft)| (place.clone(), draft.bytes.clone())))
    }

    pub fn scenario(&self, name: &str) -> Result<Scenario> {
        let files = self.files();
        let path = self.folder.scenario(&files, name)?;
        Scenario::read(&files, &Location::Disk(path))
    }

    /// Those of the folder's scenarios that can be read.
    pub fn scenarios(&self) -> Vec<Scenario> {
        let files = self.files();
        let read = |name: String| {
            let path = self.folder.scenario(&files, &name).ok()?;
            Scenario::read(&files, &Location::Disk(path)).ok()
        };
        let names = self.folder.scenarios(&files);
        names.into_iter().filter_map(read).collect()
    }

    /// The files at the top of the folder that may hold tables.
    pub fn sheets(&self) -> Vec<String> {
        let mut names = self.folder.file_names(&self.files());
        names.retain(|name| may_hold_tables(name) && self.folder.place_of(Path::new(name)).is_ok());
        names
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&PathBuf, &Arc<Draft>)> {
        self.all.iter()
    }

    pub fn get(&self, place: &Path) -> Option<&Arc<Draft>> {
        self.all.get(place)
    }

    pub fn set(&mut self, place: &Path, draft: Option<Arc<Draft>>) {
        match draft {
            Some(draft) => self.all.insert(place.to_owned(), draft),
            None => self.all.shift_remove(place),
        };
    }

    pub fn write(&mut self, path: &Path, bytes: impl Into<Arc<[u8]>>) -> Result<()> {
        self.write_cells(path, bytes.into(), None)
    }

    /// Writes a file that may not take the place of a different one.
    pub fn create(&mut self, path: &Path, bytes: impl Into<Arc<[u8]>>) -> Result<()> {
        let bytes = bytes.into();
        let files = self.files();
        let place = self.folder.place_of(path)?;
        if !files.exists(&place) {
            return self.write(&place, bytes);
        }
        if files.bytes(&Location::Disk(place))? == bytes {
            return Ok(());
        }
        let message = format!("this folder already has a different `{}`", path.display());
        Err(Diagnostic::new(message).hint("rename or move one of them, so that nothing is lost"))
    }

    /// A file that is as it was saved has no draft.
    pub fn write_cells(
        &mut self,
        path: &Path,
        bytes: Arc<[u8]>,
        cells: Option<PatchedCells>,
    ) -> Result<()> {
        let place = self.folder.place_of(path)?;
        let saved = match self.get(&place) {
            Some(draft) => draft.saved.clone(),
            None => on_disk(&place)?,
        };
        let is_changed = saved.as_ref() != Some(&bytes);
        let draft = Draft {
            saved,
            bytes,
            cells,
        };
        self.set(&place, is_changed.then(|| Arc::new(draft)));
        Ok(())
    }

    /// The files that have changed on the disk since they were first edited.
    pub fn conflicts(&self) -> Vec<PathBuf> {
        let has_changed = |place: &Path, draft: &Draft| match on_disk(place) {
            Ok(now) => now != draft.saved && now.as_ref() != Some(&draft.bytes),
            Err(_) => true,
        };
        let changed = self
            .iter()
            .filter(|(place, draft)| has_changed(place, draft));
        changed.map(|(place, _)| place.clone()).collect()
    }

    pub fn agrees_on(&self, other: &Self, place: &Path) -> bool {
        let own = self.get(place).map(|draft| &draft.bytes);
        own == other.get(place).map(|draft| &draft.bytes)
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let mut places = self.all.keys().chain(other.all.keys());
        places.all(|place| self.agrees_on(other, place))
    }
}

fn on_disk(place: &Path) -> Result<Option<Arc<[u8]>>> {
    let disk = Files::default();
    let location = Location::Disk(place.to_owned());
    disk.exists(place)
        .then(|| disk.bytes(&location))
        .transpose()
}
