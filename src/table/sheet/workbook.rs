//! What `.xlsx` and `.ods` have in common: a zip of named sheets.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::{Area, Sheet, ods, xlsx};
use crate::source::{Diagnostic, Result, limits};

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub(super) fn read(bytes: &[u8], part: Option<&str>, table: &str, sheet: &mut Sheet) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_unzipped_size(&mut archive)?;
    let (title, area) = split_part(part)?;
    sheet.area = area;
    let choose = |titles: &[String], sheet: &mut Sheet| {
        let chosen = super::choose("sheet", titles, title, table)?;
        sheet.name = format!("{}#{}", sheet.name, titles[chosen]);
        Ok(chosen)
    };
    if archive.index_for_name(ods::CONTENT).is_some() {
        ods::read(&mut archive, choose, sheet)
    } else {
        xlsx::read(bytes, &mut archive, choose, sheet)
    }
}

/// `Sniper!B3:N10` as a sheet and a range.
fn split_part(part: Option<&str>) -> Result<(Option<&str>, Option<Area>)> {
    let Some(part) = part else { return Ok((None, None)) };
    let (title, area) = match part.rsplit_once('!').filter(|(_, range)| range.contains(':')) {
        Some((title, range)) => {
            let error = || Diagnostic::new(format!("`{range}` is not a range")).hint("write it like `B3:N10`");
            (title, Some(Area::parse(range).ok_or_else(error)?))
        }
        None => Area::parse(part).map_or((part, None), |area| ("", Some(area))),
    };
    Ok((Some(title.trim_matches('\'')).filter(|title| !title.is_empty()), area))
}

/// Counts the bytes that come out, since the sizes that a zip declares may be false.
fn check_unzipped_size(archive: &mut Archive) -> Result<()> {
    let mut room = limits::UNZIPPED_MB.most * limits::MB;
    for at in 0..archive.len() {
        let file = archive.by_index(at).map_err(damaged)?;
        let size = io::copy(&mut file.take(room + 1), &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(|| limits::UNZIPPED_MB.exceeded())?;
    }
    Ok(())
}

pub(super) fn each_event(
    archive: &mut Archive,
    file: &str,
    mut handle: impl FnMut(&Event) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader::from_reader(BufReader::new(archive.by_name(file).map_err(damaged)?));
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(()),
            event => handle(&event)?,
        }
        buffer.clear();
    }
}

pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// The text of an event, if it is text or an entity such as `&amp;`.
pub(super) fn text_of(event: &Event) -> Result<String> {
    match event {
        Event::Text(text) => Ok((**text).to_owned()),
        Event::GeneralRef(name) => Ok(quick_xml::escape::unescape(&format!("&{};", &**name)).map_err(damaged)?.into()),
        _ => Ok(String::new()),
    }
}

/// Text in superscript. Without this, `14` with a footnote's raised `1` would read as 141.
pub(super) fn raised(text: &str) -> String {
    let raise = |letter: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(letter.to_digit(10)? as usize);
    text.chars().map(|letter| raise(letter).unwrap_or(letter)).collect()
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("this workbook is damaged: {cause}")).hint("open it in a spreadsheet and save it again")
}

/// A number as a spreadsheet shows it, to 15 digits. That hides the rounding in a formula such as `=0.1*30`.
pub(super) fn number_text(number: f64, is_percentage: bool) -> String {
    let scaled = if is_percentage { number * 100.0 } else { number };
    let shown: f64 = format!("{scaled:.14e}").parse().unwrap_or(scaled);
    format!("{shown}{}", if is_percentage { "%" } else { "" })
}
