//! The folder that a report goes into.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::replace::{cannot_write, folder_of, replace, try_folder};
use super::{CsvStyle, html};
use crate::source::Result;

/// The mark of a chart or a page is within so many bytes of its start.
const MARK_WITHIN: u64 = 1_024;

/// A folder that has been found to be writable.
pub struct Folder {
    path: PathBuf,
    pub(super) csv_style: CsvStyle,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        try_folder(path)
            .map_err(|error| cannot_write(path, &error).hint("choose another folder"))?;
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
        Self::open(folder_of(file))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write<P: AsRef<Path>>(&self, files: &[(P, Vec<u8>)]) -> Result<()> {
        let placed: Vec<_> = files
            .iter()
            .map(|(name, bytes)| (self.path.join(name), bytes))
            .collect();
        replace(&placed)
    }

    /// Whether a file of this name is here that is no page of ours.
    pub fn has_others_page(&self, name: &str) -> bool {
        let page = self.path.join(name);
        page.exists() && !(page.is_file() && has_mark(&page, html::MARK).unwrap_or(false))
    }

    pub(super) fn remove_old_charts(&self, stem: &str, kept: &[(String, Vec<u8>)]) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_chart =
                name.ends_with(".png") && entry.file_type().is_ok_and(|kind| kind.is_file());
            let is_old = is_chart && kept.iter().all(|(kept, _)| *kept != name);
            if is_old && has_mark(&entry.path(), &mark(stem, &name)).unwrap_or(false) {
                // A chart that cannot be removed is no reason to fail a run whose files are all written.
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// What a chart carries to show that this command wrote it, under this name. A copy under another name is the user's.
pub(super) fn mark(stem: &str, file: &str) -> String {
    let name: String = file.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!("needed-roll {stem} {name};")
}

fn has_mark(file: &Path, mark: &str) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(file)?
        .take(MARK_WITHIN)
        .read_to_end(&mut start)?;
    Ok(start
        .windows(mark.len())
        .any(|bytes| bytes == mark.as_bytes()))
}
