//! Where a file is, on the disk or inside the binary, and how its bytes are fetched from there.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use super::{Diagnostic, Result, limits, names};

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
    /// The same for every path that leads to one file.
    pub fn real(&self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(super::real_path(path)),
            Self::BuiltIn(_) => self.clone(),
        }
    }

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

    pub(super) fn read(&self) -> Result<Arc<[u8]>> {
        let bytes = match self {
            Self::Disk(path) => read_at_most(path, limits::FILE_MB.most * limits::MB + 1),
            Self::BuiltIn(path) => read_built_in(path),
        };
        let bytes = bytes.map_err(|error| self.unreadable(&error))?;
        self.refuse_too_large(&bytes)?;
        Ok(bytes.into())
    }

    pub(super) fn refuse_too_large(&self, bytes: &[u8]) -> Result<()> {
        let megabytes = (bytes.len() as u64).div_ceil(limits::MB);
        limits::FILE_MB
            .check(megabytes)
            .map_err(|error| error.note(format!("`{self}` is larger than that")))
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        let diagnostic = Diagnostic::new(format!("cannot read `{self}`: {}", reason(error)));
        if error.kind() != io::ErrorKind::NotFound {
            return diagnostic;
        }
        let name = self.file_name();
        let alike = self.neighbours_alike();
        if alike.contains(&format!("{name}.toml")) {
            return diagnostic.hint(format!("did you mean `{name}.toml`?"));
        }
        let diagnostic = diagnostic.suggest(&name, alike);
        match self.extension().as_str() {
            "toml" | "" => diagnostic,
            _ => diagnostic.note("a path in a file starts from that file's own folder"),
        }
    }

    /// The files in the same folder that have a name like this one's. Sharing an extension is no likeness.
    fn neighbours_alike(&self) -> Vec<String> {
        const MOST_LOOKED_AT: usize = 1_000;
        fn stem(name: &str) -> &str {
            name.rsplit_once('.').map_or(name, |(stem, _)| stem)
        }
        let folder = match self.path().parent() {
            Some(folder) if !folder.as_os_str().is_empty() => folder,
            _ => Path::new("."),
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let name = self.file_name();
        let mut alike: Vec<String> = entries
            .take(MOST_LOOKED_AT)
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .filter(|other| names::nearest(stem(&name), [stem(other)]).is_some())
            .collect();
        alike.sort();
        alike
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

fn read_built_in(path: &Path) -> io::Result<Vec<u8>> {
    // A scenario finds its roster by way of `..`.
    let mut direct = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = direct.pop(),
            part => direct.push(part),
        }
    }
    match BUILT_IN.iter().find(|(name, _)| Path::new(name) == direct) {
        Some((_, bytes)) => Ok(bytes.to_vec()),
        None => Err(io::ErrorKind::NotFound.into()),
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
