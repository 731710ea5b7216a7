//! What `.xlsx` and `.ods` have in common: a zip of named sheets.

mod archive;
mod number_format;
mod ods;
mod ods_styles;
mod other_kinds;
mod rewrite;
mod xlsx;
mod xlsx_markup;
mod xlsx_package;

use std::sync::Arc;

use self::archive::Archive;
pub(super) use self::rewrite::rewrite;
use super::address::Area;
use super::grid::Sheet;
use super::title::{self, Title};
use crate::source::{Diagnostic, Files, Location, Result};

/// What is learnt of a workbook once, however many of its sheets are read.
enum Workbook {
    Ods(ods::OdsWorkbook),
    Xlsx(xlsx::XlsxWorkbook),
}

impl Workbook {
    fn open(bytes: &[u8]) -> Result<Self> {
        other_kinds::refuse_compound_file(bytes)?;
        let mut archive = Archive::open(bytes)?;
        archive.check_unzipped_size()?;
        other_kinds::refuse_other_zips(&mut archive)?;
        if archive.has(ods::CONTENT) {
            ods::OdsWorkbook::open(&mut archive).map(Self::Ods)
        } else {
            xlsx::XlsxWorkbook::open(bytes, &mut archive).map(Self::Xlsx)
        }
    }

    fn titles(&self) -> &[Title] {
        match self {
            Self::Ods(book) => &book.titles,
            Self::Xlsx(book) => &book.titles,
        }
    }

    fn read(&self, bytes: &[u8], chosen: usize, sheet: &mut Sheet) -> Result<()> {
        let mut archive = Archive::open(bytes)?;
        match self {
            Self::Ods(book) => book.read(&mut archive, chosen, sheet),
            Self::Xlsx(book) => book.read(&mut archive, chosen, sheet),
        }
    }
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || other_kinds::is_compound_file(bytes)
}

pub(super) fn titles(files: &Files, location: &Location) -> Result<Vec<Title>> {
    Ok(open(files, location)?.titles().to_vec())
}

pub(super) fn read(
    files: &Files,
    location: &Location,
    part: Option<&str>,
    table: &str,
) -> Result<Sheet> {
    let book = open(files, location)?;
    let (asked, area) = split_part(part)?;
    let chosen = title::choose("sheet", book.titles(), asked, table)?;
    let title = &book.titles()[chosen];
    let sheet = files.parsed(location, &format!("{chosen} {area:?}"), |bytes| {
        let mut sheet = Sheet::named(format!("{location}#{}", title.name));
        sheet.title = Some(title.name.clone());
        sheet.area = area;
        sheet.appearance.is_hidden = title.is_hidden;
        book.read(bytes, chosen, &mut sheet)
            .map_err(|error| error.note(format!("in the sheet `{}`", title.name)))?;
        Ok(sheet)
    })?;
    Ok(Sheet::clone(&sheet))
}

fn open(files: &Files, location: &Location) -> Result<Arc<Workbook>> {
    files.parsed(location, "", Workbook::open)
}

/// `Sniper!B3:N10` as a sheet and a range.
fn split_part(part: Option<&str>) -> Result<(Option<&str>, Option<Area>)> {
    let Some(part) = part else {
        return Ok((None, None));
    };
    let (title, area) = match part
        .rsplit_once('!')
        .filter(|(_, range)| range.contains(':'))
    {
        Some((title, range)) => {
            let error = || {
                Diagnostic::new(format!("`{range}` is not a range")).hint("write it like `B3:N10`")
            };
            (title, Some(Area::parse(range).ok_or_else(error)?))
        }
        None => Area::parse(part).map_or((part, None), |area| ("", Some(area))),
    };
    Ok((
        Some(title.trim_matches('\'')).filter(|title| !title.is_empty()),
        area,
    ))
}
