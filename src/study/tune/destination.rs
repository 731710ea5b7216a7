//! The folder that edited copies go into, where they may replace neither an original nor a designer's own work.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::copies::{EditedCopies, written};
use crate::source::{Diagnostic, Files, Result, names, real_path};

/// Holds the digest of each file as it was written.
const DIGESTS: &str = ".tuned";

pub struct Destination<'a> {
    folder: &'a Path,
    /// Those that have been read are the originals.
    files: &'a Files,
    /// Read from the disk, and not through `files`: it is no input, so saving it must not start a new run.
    digests: String,
}

impl<'a> Destination<'a> {
    pub fn new(folder: &'a Path, files: &'a Files) -> Self {
        Self {
            folder,
            files,
            digests: fs::read_to_string(folder.join(DIGESTS)).unwrap_or_default(),
        }
    }

    /// Refuses names whose files are originals, or are the user's own, or have been edited since they were written.
    pub fn check(&self, names: &[&Path]) -> Result<()> {
        let paths: Vec<PathBuf> = names.iter().map(|name| self.folder.join(name)).collect();
        let refusal = |path: &Path, why: &str| {
            let path = path.display();
            Diagnostic::new(format!("`--write` would replace `{path}`, which {why}"))
        };
        if let Some(path) = paths.iter().find(|path| self.is_original(path)) {
            return Err(refusal(path, "is one of the originals").hint("choose another folder"));
        }
        if let Some(path) = paths.iter().find(|path| self.holds_own_work(path)) {
            let error = refusal(path, "holds work of yours");
            return Err(error.hint("choose another folder, or remove that file"));
        }
        Ok(())
    }

    /// Checks the copies, and adds the file of digests by which a later run will know them.
    pub fn admit(self, mut copies: EditedCopies) -> Result<EditedCopies> {
        let names: Vec<&Path> = copies.files.iter().map(|(name, _)| &**name).collect();
        self.check(&names)?;
        copies.warnings.extend(self.earlier_answer(&copies));
        let new_digests: String = copies
            .files
            .iter()
            .map(|(_, bytes)| digest(bytes) + "\n")
            .filter(|line| !self.digests.contains(line))
            .collect();
        let digests = self.digests + &new_digests;
        // It goes first, so that no copy is ever there without its digest.
        copies.files.insert(0, (DIGESTS.into(), digests.into()));
        Ok(copies)
    }

    /// Each run starts from the originals, so what an earlier one changed is not in these copies.
    fn earlier_answer(&self, copies: &EditedCopies) -> Option<Diagnostic> {
        let differs = |(name, bytes): &&(PathBuf, Vec<u8>)| {
            fs::read(self.folder.join(name)).is_ok_and(|earlier| earlier != *bytes)
        };
        let replaced = copies.files.iter().filter(differs);
        let replaced: Vec<String> = replaced.map(|(name, _)| written(name)).collect();
        if replaced.is_empty() {
            return None;
        }
        let message = format!(
            "this answer replaces an earlier one in `{}`, and has none of its changes",
            self.folder.display()
        );
        let warning = Diagnostic::new(message)
            .hint("to build on an answer, start from its copies, and write to another folder")
            .note(format!("replaced: {}", names::list(replaced)));
        Some(match &self.left_over(copies)[..] {
            [] => warning,
            left => warning.note(format!("left from before: {}", names::list(left))),
        })
    }

    /// The earlier copies that these do not replace.
    fn left_over(&self, copies: &EditedCopies) -> Vec<String> {
        let mut paths = self.files.list(self.folder).unwrap_or_default();
        paths.retain(|path| self.is_earlier_copy(path));
        let names = paths.iter().filter_map(|it| it.file_name().map(Path::new));
        let is_left = |name: &&Path| copies.files.iter().all(|(new, _)| new != name);
        names.filter(is_left).map(written).collect()
    }

    fn is_original(&self, path: &Path) -> bool {
        let real = real_path(path);
        let mut originals = self.files.on_disk().into_iter();
        self.files.exists(path) && originals.any(|original| real_path(&original) == real)
    }

    fn holds_own_work(&self, path: &Path) -> bool {
        path.is_file() && !self.is_earlier_copy(path)
    }

    fn is_earlier_copy(&self, path: &Path) -> bool {
        let is_as_written = |bytes: Vec<u8>| self.digests.contains(&digest(&bytes));
        path.is_file() && fs::read(path).is_ok_and(is_as_written)
    }
}

fn digest(bytes: &[u8]) -> String {
    let hash = Sha256::digest(bytes);
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}
