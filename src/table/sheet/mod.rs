//! Any kind of file becomes rows of text.

mod address;
mod appearance;
mod caveats;
mod delimited;
mod grid;
mod markdown;
mod reference;
mod rewrite;
mod runs;
mod splice;
mod structure;
mod title;
mod workbook;

use std::sync::Arc;

use indexmap::IndexSet;

pub use self::address::Address;
pub use self::grid::{Flaw, Sheet, SheetCell, SheetRow};
use self::markdown::Page;
pub use self::reference::SheetRef;
pub use self::rewrite::{CellChange, Rewritten, rewrite};
pub use self::structure::{CellAddress, SheetStructure};
use crate::source::{Diagnostic, Files, Location, Result, decode, limits};

pub fn read(files: &Files, origin: &SheetRef, table: &str) -> Result<Sheet> {
    let location = &origin.location;
    let bytes = files.bytes(location)?;
    let part = origin.part.as_deref();
    let sheet = if workbook::is_workbook(&bytes) {
        workbook::read(files, location, part, table)
    } else if origin.is_markdown() {
        page(files, location).and_then(|page| page.read(location.to_string(), part, table))
    } else {
        text_of(&bytes).and_then(|text| delimited::read(location.to_string(), &text, part))
    };
    let mut sheet = sheet.map_err(|error| error.note(format!("while reading `{location}`")))?;
    sheet.rows.retain(|_, row| !row.is_empty());
    if sheet.rows.is_empty() {
        let within = if sheet.area.is_some() {
            " in that range"
        } else {
            ""
        };
        let error = Diagnostic::new(format!("`{}` is empty{within}", sheet.name));
        return Err(error.hint(format!("it should hold the table `{table}`")));
    }
    Ok(sheet)
}

impl SheetRef {
    /// Each visible sheet of a workbook, each named table of a Markdown page, or else the whole file.
    pub fn parts(files: &Files, location: &Location) -> Result<Vec<Self>> {
        let whole = Self {
            location: location.clone(),
            part: None,
        };
        let titles = if workbook::is_workbook(&files.bytes(location)?) {
            workbook::titles(files, location)
        } else if whole.is_markdown() {
            page(files, location).map(|page| page.titles())
        } else {
            Ok(Vec::new())
        };
        let mut titles =
            titles.map_err(|error| error.note(format!("while reading `{location}`")))?;
        titles.retain(|title| !title.is_hidden);
        let names: IndexSet<&str> = title::names_of(&titles).into_iter().collect();
        if names.is_empty() {
            return Ok(vec![whole]);
        }
        Ok(names
            .into_iter()
            .map(|name| Self {
                location: location.clone(),
                part: Some(name.to_owned()),
            })
            .collect())
    }
}

fn page(files: &Files, location: &Location) -> Result<Arc<Page>> {
    files.parsed(location, "", |bytes| {
        text_of(bytes).map(|text| Page::parse(&text))
    })
}

fn text_of(bytes: &[u8]) -> Result<String> {
    let text = decode(bytes).0;
    limits::LINES.check(text.matches('\n').count())?;
    let places = |line: &str| line.bytes().filter(|byte| b",;|\t".contains(byte)).count();
    text.lines()
        .try_for_each(|line| limits::COLUMNS.check(places(line)))?;
    Ok(text)
}
