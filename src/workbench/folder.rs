//! The folder that the workbench is open on, and the boundary that it keeps to.

use std::path::{Path, PathBuf};

use crate::source::{Diagnostic, Files, Location, Result, real_path};
use crate::study::check::baseline_of;
use crate::study::is_scenario;

/// It is the current directory, so that messages and commands name files as someone in that folder would.
#[derive(Clone)]
pub struct GameFolder {
    root: PathBuf,
}

impl GameFolder {
    pub fn current() -> Self {
        Self {
            root: real_path(Path::new(".")),
        }
    }

    pub fn name(&self) -> String {
        let name = self.root.file_name().unwrap_or(self.root.as_os_str());
        name.to_string_lossy().into_owned()
    }

    /// Where in the folder a path leads, once every link is followed. It is an error if that is not in the folder.
    pub fn place_of(&self, path: &Path) -> Result<PathBuf> {
        let real = real_path(path);
        // A link that is still there leads to no file, and writing through it could make one anywhere.
        let has_a_link = real.ancestors().any(Path::is_symlink);
        match real.strip_prefix(&self.root) {
            Ok(place) if !has_a_link => Ok(place.to_owned()),
            _ => {
                let message = format!("`{}` leads outside this folder", path.display());
                Err(Diagnostic::new(message).hint(
                    "the workbench keeps to its folder: copy the file in, or open a folder that holds both",
                ))
            }
        }
    }

    /// The names of the files at the top.
    pub fn file_names(&self, files: &Files) -> Vec<String> {
        let paths = files.list(Path::new(".")).unwrap_or_default();
        let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        names.map(str::to_owned).collect()
    }

    pub fn scenarios(&self, files: &Files) -> Vec<String> {
        let mut names = self.file_names(files);
        names.retain(|name| is_scenario(Path::new(name)));
        names
    }

    /// The path of a scenario that the page names. Nothing but one of the folder's own is read.
    pub fn scenario(&self, files: &Files, name: &str) -> Result<PathBuf> {
        if !self.scenarios(files).iter().any(|own| own == name) {
            let message = format!("this folder has no scenario called `{name}`");
            return Err(Diagnostic::new(message));
        }
        let path = PathBuf::from(name);
        self.place_of(&path)?;
        self.place_of(&baseline_of(&path))?;
        Ok(path)
    }
}

/// By its name. Spreadsheets keep a hidden file, or one that starts with `~`, beside each that is open.
pub fn may_hold_tables(name: &str) -> bool {
    let extension = Location::Disk(name.into()).extension();
    let kinds = ["xlsx", "xlsm", "ods", "csv", "tsv", "txt", "md"];
    kinds.contains(&extension.as_str()) && !name.starts_with(['.', '~'])
}
