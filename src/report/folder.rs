//! Writing files so that each is replaced whole or not at all.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use super::CsvStyle;
use crate::source::{Diagnostic, Result, reason};

/// Held while unfinished files exist. Whoever ends the process takes it first, so that none is left behind.
pub static WRITING: Mutex<()> = Mutex::new(());

/// A folder that has been found to be writable.
pub struct Folder {
    path: PathBuf,
    pub(super) csv_style: CsvStyle,
}

/// What a chart carries to show that this command wrote it, under this name. A copy under another name is the user's.
pub(super) fn mark(stem: &str, file: &str) -> String {
    let name: String = file.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!("needed-roll {stem} {name};")
}

fn refusal(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!(
        "cannot write `{}`: {}",
        path.display(),
        reason(error)
    ))
}

fn draft(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    // Its own errors would name the draft, which the user never asked for.
    builder
        .prefix(".unfinished")
        .tempfile_in(folder)
        .map_err(|error| error.kind().into())
}

fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Writes all the files in full beside their places before any takes its place.
pub fn replace<B: AsRef<[u8]>>(files: &[(PathBuf, B)]) -> Result<()> {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    let stage = |path: &Path, bytes: &[u8]| {
        if path.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        fs::create_dir_all(parent(path))?;
        let mut file = draft(parent(path))?;
        file.as_file_mut().write_all(bytes).map(|()| file)
    };
    let drafts = files
        .iter()
        .map(|(path, bytes)| stage(path, bytes.as_ref()).map_err(|error| refusal(path, &error)));
    for (draft, (path, _)) in drafts.collect::<Result<Vec<_>>>()?.into_iter().zip(files) {
        draft
            .persist(path)
            .map_err(|failure| refusal(path, &failure.error))?;
    }
    Ok(())
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        let made = if path.is_file() {
            Err(io::Error::other("it is a file, not a folder"))
        } else {
            fs::create_dir_all(path)
        };
        made.and_then(|()| draft(path))
            .map_err(|error| refusal(path, &error).hint("choose another folder"))?;
        Ok(Self {
            path: path.to_owned(),
            csv_style: CsvStyle::Plain,
        })
    }

    pub fn with_csv_style(self, csv_style: CsvStyle) -> Self {
        Self { csv_style, ..self }
    }

    /// The folder that a file will go into.
    pub fn around(file: &Path) -> Result<Self> {
        Self::open(parent(file))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write<P: AsRef<Path>>(&self, files: &[(P, Vec<u8>)]) -> Result<()> {
        replace(
            &files
                .iter()
                .map(|(name, bytes)| (self.path.join(name), bytes))
                .collect::<Vec<_>>(),
        )
    }

    pub(super) fn remove_old_charts(&self, stem: &str, kept: &[(String, Vec<u8>)]) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.ends_with(".png")
                || kept.iter().any(|(kept, _)| *kept == name)
                || !entry.file_type().is_ok_and(|kind| kind.is_file())
            {
                continue;
            }
            let (mut head, mark) = (Vec::new(), mark(stem, &name));
            let is_read = fs::File::open(entry.path())
                .and_then(|file| file.take(1_024).read_to_end(&mut head))
                .is_ok();
            if is_read
                && head
                    .windows(mark.len())
                    .any(|bytes| bytes == mark.as_bytes())
            {
                // A chart that cannot be removed is no reason to fail a run whose files are all written.
                _ = fs::remove_file(entry.path());
            }
        }
    }
}
