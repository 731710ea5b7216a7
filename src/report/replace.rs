//! Replacing files so that each is whole, old or new, however the run ends.
//!
//! Each file is first written as a draft beside its place, and then renamed.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

use crate::source::{Diagnostic, Result, locked, reason};

const DRAFT_PREFIX: &str = ".unfinished-needed-roll-";
/// The random letters and digits that follow the prefix.
const DRAFT_LETTERS: usize = 6;
/// A draft lasts for moments. One of this age belongs to no run that is still at work.
const STALE_AFTER: Duration = Duration::from_secs(10 * 60);
/// More than any system follows, so a longer chain has been refused already.
const MOST_LINKS: usize = 100;

static WRITING: Mutex<()> = Mutex::new(());

/// Held while drafts exist. Whoever ends the process takes it first, so that none is left behind.
pub fn lock_writing() -> MutexGuard<'static, ()> {
    locked(&WRITING)
}

/// Writes all the files in full before any takes its place.
pub fn replace<B: AsRef<[u8]>>(files: &[(PathBuf, B)]) -> Result<()> {
    let _writing = lock_writing();
    let places: Vec<_> = files.iter().map(|(path, _)| behind_links(path)).collect();
    let folders: BTreeSet<_> = places.iter().map(|place| folder_of(place)).collect();
    for folder in folders {
        remove_stale_drafts(folder);
    }
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        let draft = Draft::write(path, bytes.as_ref());
        drafts.push(draft.map_err(|error| cannot_write(path, &error))?);
    }
    for (draft, (path, _)) in drafts.into_iter().zip(files) {
        draft.finish().map_err(|error| cannot_write(path, &error))?;
    }
    Ok(())
}

/// The same for one file that is too large to hold in memory.
pub(super) fn replace_from(path: &Path, content: File) -> Result<()> {
    let _writing = lock_writing();
    remove_stale_drafts(folder_of(&behind_links(path)));
    let written = Draft::write(path, content).and_then(Draft::finish);
    written.map_err(|error| cannot_write(path, &error))
}

/// Refuses a path that a folder or a device has.
pub(super) fn refuse_other_than_file(path: &Path) -> Result<()> {
    let existing = existing_file(path).map_err(|error| cannot_write(path, &error));
    existing.map(drop)
}

/// Makes the folder if need be, and sees that a file can be written in it.
pub(super) fn try_folder(folder: &Path) -> io::Result<()> {
    let _writing = lock_writing();
    if folder.is_file() {
        return Err(io::Error::other("it is a file, not a folder"));
    }
    fs::create_dir_all(folder)?;
    empty_draft(folder).map(drop)
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let path = path.display();
    Diagnostic::new(format!("cannot write `{path}`: {}", reason(error)))
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// A whole file that has yet to take its place. It is closed, since a process may hold only a few hundred open.
struct Draft {
    path: TempPath,
    place: PathBuf,
}

impl Draft {
    fn write(path: &Path, mut content: impl Read) -> io::Result<Self> {
        let old = existing_file(path)?;
        fs::create_dir_all(folder_of(path))?;
        let place = behind_links(path);
        let mut draft = empty_draft(folder_of(&place))?;
        if let Some(old) = old {
            // Some file systems have no modes to set.
            _ = draft.as_file().set_permissions(old.permissions());
        }
        io::copy(&mut content, draft.as_file_mut())?;
        Ok(Self {
            path: draft.into_temp_path(),
            place,
        })
    }

    fn finish(self) -> io::Result<()> {
        Ok(self.path.persist(self.place)?)
    }
}

/// The file that would be replaced, if there is one. Anything else in its place is an error.
fn existing_file(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match fs::metadata(path) {
        Ok(old) if old.is_file() => Ok(Some(old)),
        Ok(old) if old.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(_) => Err(io::Error::other("it is not an ordinary file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Where a path leads, even if no file is there yet.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MOST_LINKS).last().unwrap_or_default()
}

/// `tempfile_in` would make a private file, and hide the system's reason for a failure behind the draft's name.
fn empty_draft(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .rand_bytes(DRAFT_LETTERS)
        .make_in(folder, |path| File::create_new(path))
}

/// Clears what a killed run left. A draft that cannot be removed does no harm.
fn remove_stale_drafts(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for draft in entries.filter(is_draft).filter(is_stale) {
        _ = fs::remove_file(draft.path());
    }
}

fn is_draft(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let Some(letters) = name
        .to_str()
        .and_then(|name| name.strip_prefix(DRAFT_PREFIX))
    else {
        return false;
    };
    letters.len() == DRAFT_LETTERS
        && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
        && entry.file_type().is_ok_and(|kind| kind.is_file())
}

fn is_stale(entry: &DirEntry) -> bool {
    let written = entry.metadata().and_then(|file| file.modified());
    written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > STALE_AFTER))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_draft_that_cannot_be_made_gives_the_reason_that_the_system_gave() {
        let folder = tempfile::tempdir().unwrap();
        let circle = folder.path().join("circle");
        std::os::unix::fs::symlink(&circle, &circle).unwrap();
        let error = empty_draft(&circle).unwrap_err();
        assert_eq!(reason(&error), "too many levels of symbolic links");
    }
}
