//! How rules and scenarios name a sheet.

use crate::source::{Files, Location};

/// A file, and what follows its `#`: a sheet, a range or a heading.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetRef {
    pub location: Location,
    pub part: Option<String>,
}

impl SheetRef {
    /// Reads `charts.xlsx#Sniper!B3:N10`, as it is written in the file at `from`.
    pub fn new(files: &Files, from: &Location, text: &str) -> Self {
        let is_file = |path: &str| files.is_file(from.beside(path).path());
        let marks = || text.match_indices('#').map(|(at, _)| at);
        // A file's own name may hold a `#`.
        let split = marks()
            .find(|at| is_file(&text[..*at]))
            .or(marks().next().filter(|_| !is_file(text)));
        let (path, part) = split.map_or((text, None), |at| {
            (&text[..at], Some(text[at + 1..].trim().to_owned()))
        });
        Self {
            location: from.beside(path),
            part: part.filter(|part| !part.is_empty()),
        }
    }

    /// Whether the two lead to one place, by whatever paths.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.part == other.part && self.location.real() == other.location.real()
    }

    /// Without its folder, so that it is the same on any machine.
    pub fn short(&self) -> String {
        self.location.file_name() + &self.suffix()
    }

    pub fn suffix(&self) -> String {
        self.part
            .as_ref()
            .map_or(String::new(), |part| format!("#{part}"))
    }

    pub(super) fn is_markdown(&self) -> bool {
        matches!(self.location.extension().as_str(), "md" | "markdown")
    }
}
