//! A folder of files that the user will go on to edit, so that writing it again must not undo their work.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::Folder;
use crate::source::{Diagnostic, Result};

/// Holds the digest of each file as it was written.
const LEDGER: &str = ".tuned";

pub struct EditableFolder {
    folder: Folder,
    ledger: String,
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

impl EditableFolder {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            folder: Folder::open(path)?,
            ledger: fs::read_to_string(path.join(LEDGER)).unwrap_or_default(),
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Refuses a name whose file is the user's own, or has been edited since it was written.
    pub fn may_replace(&self, name: &Path) -> Result<()> {
        let path = self.path().join(name);
        if !path.is_file() || fs::read(&path).is_ok_and(|old| self.ledger.contains(&digest(&old))) {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "`--write` would replace `{}`, which holds work of yours",
            path.display()
        ))
        .hint("choose another folder, or remove that file"))
    }

    pub fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
        files
            .iter()
            .try_for_each(|(name, _)| self.may_replace(name))?;
        let new = files
            .iter()
            .map(|(_, bytes)| digest(bytes) + "\n")
            .filter(|line| !self.ledger.contains(line));
        let ledger = self.ledger.clone() + &new.collect::<String>();
        self.folder
            .write(&[&[(LEDGER.into(), ledger.into_bytes())], files].concat())
    }
}
