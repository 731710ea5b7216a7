//! The sheets of a designer's files, each read as every table of a game, and those that are matched so far.

use index_vec::{IndexVec, index_vec};

use crate::rules::{Program, TableId};
use crate::source::{Diagnostic, Files, Location, Mistakes, Result, Span, limits, names};
use crate::table::{Heading, SheetRef, Table};

pub struct OfferedSheet {
    pub origin: SheetRef,
    /// Where its file was named.
    pub span: Span,
    pub heading: Heading,
    /// For each table of the game, the sheet read as that one.
    readings: IndexVec<TableId, Result<Table>>,
}

pub struct OfferedSheets<'a> {
    pub program: &'a Program,
    pub sheets: Vec<OfferedSheet>,
    /// For each table, its sheet.
    pub matched: IndexVec<TableId, Option<usize>>,
}

/// A table of the game, and a sheet that might hold it.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub table: TableId,
    pub sheet: usize,
}

impl<'a> OfferedSheets<'a> {
    /// Each of `given` is `FILE`, `FILE#Sheet` or `TABLE=FILE`. Only the last kind is matched at once.
    pub fn read(files: &Files, program: &'a Program, given: &[Span]) -> Result<Self> {
        let mut offered = Self {
            program,
            sheets: Vec::new(),
            matched: index_vec![None; program.tables.len()],
        };
        Mistakes::collect(given.iter().map(|span| offered.add(files, span)))?;
        Ok(offered)
    }

    fn add(&mut self, files: &Files, span: &Span) -> Result<()> {
        let here = Location::Disk("-".into());
        let whole = SheetRef::new(files, &here, span.text());
        match span.text().split_once('=') {
            Some((table, file)) if !files.is_file(whole.location.path()) => {
                self.add_named(files, table, SheetRef::new(files, &here, file), span)
            }
            _ => self.add_parts(files, whole, span),
        }
    }

    fn add_parts(&mut self, files: &Files, whole: SheetRef, span: &Span) -> Result<()> {
        files
            .bytes(&whole.location)
            .map_err(|error| error.at(span))?;
        let parts = match whole.part {
            Some(_) => vec![whole],
            None => SheetRef::parts(files, &whole.location)?,
        };
        limits::SHEETS
            .check(self.sheets.len() + parts.len())
            .map_err(|error| error.at(span))?;
        let is_alone = parts.len() == 1;
        for origin in parts {
            match self.read_sheet(files, origin, span) {
                Ok(sheet) => _ = self.keep(sheet),
                Err(error) if is_alone => return Err(error),
                // An empty sheet, say, beside others that hold the tables.
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn add_named(
        &mut self,
        files: &Files,
        name: &str,
        origin: SheetRef,
        span: &Span,
    ) -> Result<()> {
        let known = self.program.tables.iter().map(|table| &table.name);
        let table = self
            .program
            .table(name)
            .ok_or_else(|| names::unknown("table", name, known).at(span))?;
        files
            .bytes(&origin.location)
            .map_err(|error| error.at(span))?;
        let sheet = self.read_sheet(files, origin, span)?;
        sheet.readings[table].as_ref().map_err(Diagnostic::clone)?;
        self.matched[table] = Some(self.keep(sheet));
        Ok(())
    }

    fn read_sheet(&self, files: &Files, origin: SheetRef, span: &Span) -> Result<OfferedSheet> {
        let heading = Heading::read(files, &origin)?;
        let shapes = self.program.shapes.iter();
        let readings = shapes
            .map(|shape| Table::read(files, &origin, shape))
            .collect();
        Ok(OfferedSheet {
            origin,
            span: span.clone(),
            heading,
            readings,
        })
    }

    /// Adds a sheet unless it was given before, and gives its place.
    fn keep(&mut self, sheet: OfferedSheet) -> usize {
        let mut known = self.sheets.iter();
        if let Some(place) = known.position(|known| known.origin == sheet.origin) {
            return place;
        }
        self.sheets.push(sheet);
        self.sheets.len() - 1
    }

    /// The sheet, read as the table.
    pub fn reading(&self, pairing: Pairing) -> Result<&Table, &Diagnostic> {
        self.sheets[pairing.sheet].readings[pairing.table].as_ref()
    }

    pub fn has_no_match(&self) -> bool {
        self.matched.iter().all(Option::is_none)
    }

    pub fn unused_sheets(&self) -> impl Iterator<Item = usize> {
        (0..self.sheets.len()).filter(|sheet| !self.matched.contains(&Some(*sheet)))
    }

    /// Those of which neither the table nor the sheet is matched yet.
    pub fn free_pairings(&self) -> impl Iterator<Item = Pairing> {
        let tables = self
            .matched
            .indices()
            .filter(|table| self.matched[*table].is_none());
        tables.flat_map(|table| {
            self.unused_sheets()
                .map(move |sheet| Pairing { table, sheet })
        })
    }
}
