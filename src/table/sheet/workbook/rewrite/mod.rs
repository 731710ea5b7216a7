//! A copy of a workbook in which only the XML of some cells has changed.

mod ods;
mod ods_formats;
mod stored;
mod xlsx;
mod xlsx_sheet;
mod xml;

use std::collections::BTreeMap;

use super::Workbook;
use super::archive::Archive;
use crate::source::{Diagnostic, Location, Result, names};
use crate::table::sheet::rewrite::{NewRows, by_row};
use crate::table::sheet::{Address, CellAddress, CellChange, Rewritten, Sheet};

/// Excel's and LibreOffice's last cell, `XFD1048576`.
const LAST_CELL: Address = Address {
    row: 1_048_575,
    column: 16_383,
};

/// One sheet as it is, and what is to be written into it.
struct SheetChanges<'a> {
    /// Its place among the sheets.
    number: usize,
    title: &'a str,
    old: Sheet,
    rows: NewRows<'a>,
}

/// The files of the zip that change, and what was found on the way.
#[derive(Default)]
struct Patch {
    files: Vec<(String, String)>,
    /// The cells that lost a number format, which would have shown something else.
    reformatted: Vec<CellAddress>,
    has_formulas: bool,
}

pub(in crate::table::sheet) fn rewrite(
    file: &Location,
    bytes: &[u8],
    changes: &[CellChange],
) -> Result<Rewritten> {
    let book = Workbook::open(bytes)?;
    let sheets = by_sheet(&book, bytes, changes)?;
    let mut archive = Archive::open(bytes)?;
    let patch = match &book {
        Workbook::Ods(_) => ods::patch(&mut archive, &sheets)?,
        Workbook::Xlsx(book) => xlsx::patch(book, &mut archive, &sheets)?,
    };
    let name = file.file_name();
    let stale = patch.has_formulas.then(|| stale_formulas(&name, &book));
    let notes = stale
        .into_iter()
        .chain(lost_formats(&name, &patch.reformatted));
    Ok(Rewritten {
        notes: notes.collect(),
        bytes: archive.with_files(patch.files)?,
    })
}

fn by_sheet<'a>(
    book: &'a Workbook,
    bytes: &[u8],
    changes: &'a [CellChange],
) -> Result<Vec<SheetChanges<'a>>> {
    let mut grouped = BTreeMap::<usize, Vec<&CellChange>>::new();
    for change in changes {
        let number = sheet_number(book, &change.address)?;
        grouped.entry(number).or_default().push(change);
    }
    let mut sheets = Vec::new();
    for (number, changes) in grouped {
        let mut old = Sheet::default();
        book.read(bytes, number, &mut old)?;
        let structure = old.structure();
        for CellChange { address, .. } in &changes {
            if address.at.row > LAST_CELL.row || address.at.column > LAST_CELL.column {
                let error = Diagnostic::new(format!("no sheet has a cell `{}`", address.at));
                return Err(error.hint(format!("the last is `{LAST_CELL}`")));
            }
            if structure.address(address.at).at != address.at {
                return Err(address.is_merged());
            }
            if structure.is_formula(address.at) {
                return Err(address.holds_a_formula());
            }
        }
        sheets.push(SheetChanges {
            number,
            title: &book.titles()[number].name,
            old,
            rows: by_row(changes),
        });
    }
    Ok(sheets)
}

/// An address needs no sheet where there is only one.
fn sheet_number(book: &Workbook, address: &CellAddress) -> Result<usize> {
    let titles = || book.titles().iter().map(|title| title.name.as_str());
    match address.sheet.as_deref() {
        None if titles().count() == 1 => Ok(0),
        None => Err(Diagnostic::new(format!("`{address}` names no sheet"))
            .note(format!("choose from: {}", names::list(titles())))),
        Some(sheet) => titles()
            .position(|title| title == sheet)
            .ok_or_else(|| names::unknown("sheet", sheet, titles())),
    }
}

impl SheetChanges<'_> {
    fn address(&self, at: Address) -> CellAddress {
        CellAddress {
            sheet: Some(self.title.to_owned()),
            at,
        }
    }

    fn old_text(&self, at: Address) -> &str {
        self.old.entry(at).map_or("", |entry| &entry.text)
    }
}

fn stale_formulas(file: &str, book: &Workbook) -> Diagnostic {
    let fix = match book {
        Workbook::Ods(_) => "open it in LibreOffice, press Ctrl+Shift+F9, and save it",
        Workbook::Xlsx(_) => {
            "open it and save it: Excel works them out as it opens, and LibreOffice on Ctrl+Shift+F9"
        }
    };
    let message = format!(
        "the formulas in the copy of `{file}` still hold their old results, which may now be stale"
    );
    Diagnostic::new(message).hint(fix)
}

fn lost_formats(file: &str, cells: &[CellAddress]) -> Option<Diagnostic> {
    let addresses = names::list(cells.iter().map(CellAddress::to_string));
    let message = format!("in the copy of `{file}`, the number format is taken off {addresses}");
    let warning =
        Diagnostic::new(message).note("it would have shown something other than the new value");
    (!cells.is_empty()).then_some(warning)
}
