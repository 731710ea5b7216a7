//! Reading files, from the disk or from inside the binary.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, fs};

use indexmap::IndexMap;

use super::{Diagnostic, Result, Source, decode, limits, names};

const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// The names of the games under `rules/`.
pub fn built_in_games() -> Vec<&'static str> {
    let paths = BUILT_IN
        .iter()
        .filter_map(|(path, _)| path.strip_prefix("rules/")?.strip_suffix(".rules"));
    paths.filter_map(|path| path.split('/').next()).collect()
}

/// The files under `scenarios/`.
pub fn built_in_scenarios() -> impl Iterator<Item = Location> {
    let paths = BUILT_IN
        .iter()
        .filter(|(path, _)| path.starts_with("scenarios/"));
    paths.map(|(path, _)| Location::BuiltIn(path.into()))
}

/// Where a file is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Disk(PathBuf),
    BuiltIn(PathBuf),
}

impl Location {
    pub fn of_game(game: &str) -> Self {
        Self::BuiltIn(format!("rules/{game}/{game}.rules").into())
    }

    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::BuiltIn(path)) = self;
        path
    }

    /// The file that `path` means when it is written in this one.
    pub fn beside(&self, path: &str) -> Self {
        let folder = self.path().parent().unwrap_or(Path::new(""));
        let mut joined = folder.join(path);
        if path.contains('\\') && !joined.exists() {
            joined = folder.join(path.replace('\\', "/"));
        }
        match self {
            Self::Disk(_) => Self::Disk(joined),
            Self::BuiltIn(_) => Self::BuiltIn(joined),
        }
    }

    pub fn file_name(&self) -> String {
        self.path()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    pub fn extension(&self) -> String {
        self.path()
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }

    fn read(&self) -> Result<Arc<[u8]>> {
        let bytes = match self {
            Self::Disk(path) => read_at_most(path, limits::FILE_MB.most * limits::MB + 1),
            Self::BuiltIn(path) => (BUILT_IN.iter().find(|(name, _)| Path::new(name) == path))
                .map(|(_, bytes)| bytes.to_vec())
                .ok_or(io::ErrorKind::NotFound.into()),
        };
        let bytes = bytes.map_err(|error| self.unreadable(&error))?;
        let megabytes = (bytes.len() as u64).div_ceil(limits::MB);
        limits::FILE_MB
            .check(megabytes)
            .map_err(|error| error.note(format!("`{self}` is larger than that")))?;
        Ok(bytes.into())
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        let diagnostic = Diagnostic::new(format!("cannot read `{self}`: {}", reason(error)));
        if error.kind() != io::ErrorKind::NotFound {
            return diagnostic;
        }
        let folder = self
            .path()
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let neighbours = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .take(1_000);
        let mut names: Vec<_> = neighbours
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        // Sharing `.toml` is no likeness.
        let stem = |name: &str| {
            name.rsplit_once('.')
                .map_or(name, |(stem, _)| stem)
                .to_owned()
        };
        let name = self.file_name();
        names.retain(|other| names::nearest(&stem(&name), [stem(other)]).is_some());
        if names.contains(&format!("{name}.toml")) {
            return diagnostic.hint(format!("did you mean `{name}.toml`?"));
        }
        let diagnostic = diagnostic.suggest(&name, names);
        match self.extension().as_str() {
            "toml" | "" => diagnostic,
            _ => diagnostic.note("a path in a file starts from that file's own folder"),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Disk(path) => write!(out, "{}", path.display()),
            Self::BuiltIn(_) => write!(out, "{} (built in)", self.file_name()),
        }
    }
}

fn read_at_most(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for a writer.
    match fs::metadata(path)? {
        kind if kind.is_dir() => return Err(io::Error::other("it is a folder, not a file")),
        kind if !kind.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        _ => {}
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// An I/O error without the system's number for it.
pub fn reason(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => error
            .to_string()
            .split(" (os error")
            .next()
            .unwrap_or_default()
            .to_lowercase(),
    }
}

/// Every file that a command has asked for. Each is read once, so all runs of one command see the same bytes.
#[derive(Clone, Debug, Default)]
pub struct Files {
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
    pub fn bytes(&self, location: &Location) -> Result<Arc<[u8]>> {
        let mut files = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        files
            .entry(location.clone())
            .or_insert_with(|| location.read())
            .clone()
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
        let kept = self
            .parsed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
            .cloned();
        if let Some(kept) = kept.and_then(|kept| kept.downcast().ok()) {
            return Ok(kept);
        }
        let parsed = Arc::new(parse(&self.bytes(location)?)?);
        self.parsed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(key, parsed.clone());
        Ok(parsed)
    }

    pub fn text(&self, location: &Location) -> Result<Arc<Source>> {
        Ok(Source::file(
            location.to_string(),
            decode(&self.bytes(location)?).0,
        ))
    }

    /// The files on disk that were asked for, found or not.
    pub fn on_disk(&self) -> Vec<PathBuf> {
        let files = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        files
            .keys()
            .filter(|location| matches!(location, Location::Disk(_)))
            .map(|file| file.path().into())
            .collect()
    }

    /// Whether any file now differs from what was read.
    pub fn changed(&self) -> bool {
        let files = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        files
            .iter()
            .any(|(location, read)| location.read().ok().as_ref() != read.as_ref().ok())
    }
}
