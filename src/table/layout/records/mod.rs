//! A sheet with a named row for each thing, such as a roster, in which any column or cell may be left out.

mod header;
mod rows;
mod value;

use std::collections::BTreeSet;

use self::header::Header;
pub use self::rows::Record;
pub use self::value::FieldKind;
use crate::source::{Diagnostic, Files, Result, Span, limits};
use crate::table::sheet::{self, Sheet, SheetCell};
use crate::table::{Address, CellAddress, SheetRef};

/// A column to look for.
pub struct Field {
    /// Any of these may stand over it.
    pub headings: Vec<String>,
    pub kind: FieldKind,
    /// Whether the column of names may be its column too.
    pub may_be_names: bool,
}

pub struct RecordsShape<'a> {
    /// What a sheet of a workbook is likely to be called, the likeliest first.
    pub titles: [&'a str; 2],
    /// The heading over the names. Otherwise they are in the first column.
    pub names_under: Option<&'a str>,
    pub fields: &'a [Field],
}

pub struct Records<'a> {
    sheet: Sheet,
    fields: &'a [Field],
    header: Header,
    pub rows: Vec<Record>,
    /// About rows that are left out.
    pub warnings: Vec<Diagnostic>,
}

/// A cell that is not blank, without the habits of print: `5` for `5+` or `5 ft`.
pub struct FieldValue {
    pub text: String,
    pub address: Address,
}

impl<'a> Records<'a> {
    pub fn read(files: &Files, origin: &SheetRef, shape: &RecordsShape<'a>) -> Result<Self> {
        let [likeliest, other] = shape.titles;
        let sheet = sheet::read(files, origin, likeliest)
            .or_else(|error| sheet::read(files, origin, other).map_err(|_| error))?;
        limits::CELLS
            .check(sheet.filled)
            .map_err(|error| error.note(format!("while reading `{}`", sheet.name)))?;
        let sheet = header::turned_upright(sheet, shape.fields);
        let mut records = Self {
            header: Header::find(&sheet, shape)?,
            sheet,
            fields: shape.fields,
            rows: Vec::new(),
            warnings: Vec::new(),
        };
        records.gather_rows();
        Ok(records)
    }

    pub fn sheet_name(&self) -> &str {
        &self.sheet.name
    }

    /// Such as `army.xlsx#Units, cell C4`.
    pub fn place(&self, at: Address) -> String {
        self.sheet.place(at)
    }

    /// Where to write in the file.
    pub fn cell_address(&self, at: Address) -> CellAddress {
        self.sheet.structure().address(at)
    }

    /// The row around a cell, with the cell marked.
    pub fn span(&self, at: Address) -> Span {
        self.sheet.span(at)
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.header.headings.values().map(|it| it.text.as_str())
    }

    /// `None` if the sheet has no column for this field.
    pub fn heading_of(&self, field: usize) -> Option<&SheetCell> {
        self.header.headings.get(&self.header.columns[field]?)
    }

    /// The headings of the columns that are neither a field's nor that of the names.
    pub fn unread(&self) -> Vec<&SheetCell> {
        let read: BTreeSet<u32> = self.header.columns.iter().flatten().copied().collect();
        let is_unread = |column: u32| column != self.header.names && !read.contains(&column);
        let headings = self.header.headings.iter();
        headings
            .filter(|(column, _)| is_unread(**column))
            .map(|(_, heading)| heading)
            .collect()
    }

    /// Warns of what is hidden or struck out in these rows.
    pub fn caveats<'r>(&self, rows: impl Iterator<Item = &'r Record>) -> Vec<Diagnostic> {
        let mut cells = BTreeSet::new();
        for row in rows {
            cells.insert(row.address);
            cells.extend(self.entries(row.line).map(|(_, entry)| entry.address));
        }
        self.sheet.caveats(&cells, &BTreeSet::new())
    }

    fn entry(&self, line: u32, field: usize) -> Option<&SheetCell> {
        self.sheet.shown_at(line, self.header.columns[field]?)
    }

    /// Each field that a line fills in, with its cell.
    fn entries(&self, line: u32) -> impl Iterator<Item = (usize, &SheetCell)> {
        (0..self.fields.len()).filter_map(move |field| Some((field, self.entry(line, field)?)))
    }
}
