//! Files that are whole, but of a kind that is not read.

use super::archive::{Archive, locked};
use crate::source::{Diagnostic, Result};

const SAVE_AS: &str = "save it as `.xlsx` or CSV";

/// A file that only one kind of zip holds, what that kind is, and what to do with it.
const OTHER_ZIPS: [(&str, &str, &str); 3] = [
    ("xl/workbook.bin", "a binary `.xlsb` workbook", SAVE_AS),
    (
        "Index/Document.iwa",
        "a Numbers or Pages file",
        "export its table to Excel or CSV",
    ),
    (
        "word/document.xml",
        "a Word document",
        "paste its table into a spreadsheet, and save that as `.xlsx` or CSV",
    ),
];

/// The container of an `.xls`, in which Excel also wraps a workbook that has a password.
pub(super) fn is_compound_file(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

pub(super) fn refuse_compound_file(bytes: &[u8]) -> Result<()> {
    if !is_compound_file(bytes) {
        return Ok(());
    }
    let stream: Vec<u8> = "EncryptedPackage"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    if bytes.windows(stream.len()).any(|window| window == stream) {
        return Err(locked());
    }
    Err(Diagnostic::new("this is an old `.xls` workbook").hint(SAVE_AS))
}

pub(super) fn refuse_other_zips(archive: &mut Archive) -> Result<()> {
    if let Some((_, kind, fix)) = OTHER_ZIPS.into_iter().find(|(file, ..)| archive.has(file)) {
        return Err(Diagnostic::new(format!("this is {kind}")).hint(fix));
    }
    let mut is_locked = false;
    archive.each_tag("META-INF/manifest.xml", |tag| {
        is_locked |= tag.local_name().as_ref() == "encryption-data"
    })?;
    if is_locked { Err(locked()) } else { Ok(()) }
}
