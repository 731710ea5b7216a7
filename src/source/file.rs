//! The one way to read files: from the disk, from inside the binary, or from edits that are not saved yet.

use std::any::{Any, TypeId};
use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;

use super::{Location, Result, Source, decode, locked};

/// Every file that a study has asked for. Each is read once, so all runs of one study see the same bytes.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// By their [`real_path`]. They hide whatever the disk has there.
    unsaved: Arc<HashMap<PathBuf, Bytes>>,
    bytes: Arc<Mutex<IndexMap<Location, Result<Bytes>>>>,
    parsed: Arc<Mutex<HashMap<ParsedKey, Arc<dyn Any + Send + Sync>>>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct ParsedKey {
    location: Location,
    part: String,
    kind: TypeId,
}

type Bytes = Arc<[u8]>;

impl Files {
    /// The disk as it would be if these files were saved. Neither they nor their folders need exist.
    pub fn with_unsaved<B: Into<Bytes>>(files: impl IntoIterator<Item = (PathBuf, B)>) -> Self {
        let unsaved = files
            .into_iter()
            .map(|(path, bytes)| (real_path(&path), bytes.into()));
        Self {
            unsaved: Arc::new(unsaved.collect()),
            ..Self::default()
        }
    }

    pub fn bytes(&self, location: &Location) -> Result<Bytes> {
        locked(&self.bytes)
            .entry(location.clone())
            .or_insert_with(|| self.fetch(location))
            .clone()
    }

    pub fn text(&self, location: &Location) -> Result<Arc<Source>> {
        let (text, _) = decode(&self.bytes(location)?);
        Ok(Source::file(location.to_string(), text))
    }

    /// What `parse` makes of a part of a file. It is kept, so that many tables can come from one workbook at no more cost.
    pub(crate) fn parsed<T: Any + Send + Sync>(
        &self,
        location: &Location,
        part: &str,
        parse: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<Arc<T>> {
        let key = ParsedKey {
            location: location.clone(),
            part: part.to_owned(),
            kind: TypeId::of::<T>(),
        };
        let kept = locked(&self.parsed).get(&key).cloned();
        if let Some(kept) = kept.and_then(|kept| kept.downcast().ok()) {
            return Ok(kept);
        }
        let parsed = Arc::new(parse(&self.bytes(location)?)?);
        locked(&self.parsed).insert(key, parsed.clone());
        Ok(parsed)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.unsaved(path).is_some() || path.is_file()
    }

    /// Whether anything has this path, even something that cannot be read.
    pub fn exists(&self, path: &Path) -> bool {
        self.unsaved(path).is_some() || path.symlink_metadata().is_ok()
    }

    /// What a folder holds at its top, in order. `None` if it is no folder.
    pub fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let real_folder = real_path(folder);
        let mut names: BTreeSet<_> = self
            .unsaved
            .keys()
            .filter_map(|path| path.strip_prefix(&real_folder).ok()?.iter().next())
            .map(ToOwned::to_owned)
            .collect();
        match folder.read_dir() {
            Ok(entries) => names.extend(entries.flatten().map(|entry| entry.file_name())),
            Err(_) if names.is_empty() => return None,
            Err(_) => {}
        }
        Some(names.iter().map(|name| folder.join(name)).collect())
    }

    /// The files that were asked for, found or not, but for those that are built in.
    pub fn on_disk(&self) -> Vec<PathBuf> {
        locked(&self.bytes)
            .keys()
            .filter(|location| matches!(location, Location::Disk(_)))
            .map(|location| location.path().to_owned())
            .collect()
    }

    /// Whether any file now differs from what was read.
    pub fn changed(&self) -> bool {
        locked(&self.bytes)
            .iter()
            .any(|(location, read)| self.fetch(location).ok().as_ref() != read.as_ref().ok())
    }

    /// Whether each file that was read from here is the same among some others.
    pub fn reads_the_same_as(&self, others: &Self) -> bool {
        let read = locked(&self.bytes).clone();
        let mut read = read.into_iter();
        read.all(|(location, own)| others.bytes(&location).ok() == own.ok())
    }

    fn fetch(&self, location: &Location) -> Result<Bytes> {
        if let Location::Disk(path) = location
            && let Some(bytes) = self.unsaved(path)
        {
            location.refuse_too_large(bytes)?;
            return Ok(bytes.clone());
        }
        location.read()
    }

    fn unsaved(&self, path: &Path) -> Option<&Bytes> {
        if self.unsaved.is_empty() {
            return None;
        }
        self.unsaved.get(&real_path(path))
    }
}

/// The same path for every way to name a file, whether or not the disk has it: absolute, with no link, `.` or `..`.
pub fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut real = PathBuf::new();
    for component in absolute.components() {
        match component {
            Component::ParentDir => _ = real.pop(),
            Component::Normal(name) => {
                real.push(name);
                real = real.canonicalize().unwrap_or(real);
            }
            Component::Prefix(_) | Component::RootDir | Component::CurDir => real.push(component),
        }
    }
    real
}
