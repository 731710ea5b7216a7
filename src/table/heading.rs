//! What a sheet says of itself at its top, from which to tell which table it holds.

use super::{SheetRef, sheet};
use crate::source::{Files, Result, names};

/// Titles and headers are within so many rows of the top.
const TOP_ROWS: usize = 5;

/// Each in lower case.
pub struct Heading {
    /// Those of the sheet's name, or of its file's if it has none, and of any title above the table.
    pub title_words: Vec<String>,
    pub header_words: Vec<String>,
}

impl Heading {
    pub fn read(files: &Files, origin: &SheetRef) -> Result<Self> {
        let sheet = sheet::read(files, origin, "")?;
        let file = || {
            origin
                .location
                .path()
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let mut title_words = words(&origin.part.clone().unwrap_or_else(file));
        let mut header_words = Vec::new();
        for row in sheet.rows.values().take(TOP_ROWS) {
            let is_title = row.len() == 1 && header_words.is_empty();
            let list = if is_title {
                &mut title_words
            } else {
                &mut header_words
            };
            list.extend(row.values().flat_map(|entry| words(&entry.text)));
        }
        Ok(Self {
            title_words,
            header_words,
        })
    }
}

fn words(text: &str) -> Vec<String> {
    names::words(text)
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}
