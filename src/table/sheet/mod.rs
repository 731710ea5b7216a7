//! Any kind of file becomes rows of text.

mod delimited;
mod markdown;
mod ods;
mod rewrite;
mod workbook;
mod xlsx;

use std::collections::BTreeMap;
use std::fmt;

use crate::source::{Diagnostic, Files, Location, Result, Source, Span, decode, limits, names};

/// A file, and what follows its `#`: a sheet, a range or a heading.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetRef {
    pub location: Location,
    pub part: Option<String>,
}

impl SheetRef {
    /// Reads `charts.xlsx#Sniper!B3:N10`, as it is written in the file at `from`.
    pub fn new(from: &Location, text: &str) -> Self {
        let is_file = |path: &str| from.beside(path).path().is_file();
        let marks = || text.match_indices('#').map(|(at, _)| at);
        // A file's own name may hold a `#`.
        let split = marks().find(|at| is_file(&text[..*at])).or(marks().next().filter(|_| !is_file(text)));
        let (path, part) = split.map_or((text, None), |at| (&text[..at], Some(text[at + 1..].trim().to_owned())));
        Self { location: from.beside(path), part: part.filter(|part| !part.is_empty()) }
    }

    /// Without its folder, so that it is the same on any machine.
    pub fn short(&self) -> String {
        self.location.file_name() + &self.suffix()
    }

    pub fn suffix(&self) -> String {
        self.part.as_ref().map_or(String::new(), |part| format!("#{part}"))
    }

    fn is_markdown(&self) -> bool {
        matches!(self.location.extension().as_str(), "md" | "markdown")
    }
}

/// A place on a sheet, counted from 0. In Markdown the row is the line of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub row: u32,
    pub column: u32,
}

impl Address {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim().replace('$', "").to_uppercase();
        let (letters, digits) =
            text.split_at(text.find(|c: char| c.is_ascii_digit()).filter(|at| (1..=3).contains(at))?);
        let digit = |letter: u8| letter.is_ascii_uppercase().then(|| u32::from(letter - b'A') + 1);
        let column = letters.bytes().try_fold(0, |column, letter| Some(column * 26 + digit(letter)?))?;
        Some(Self { row: digits.parse::<u32>().ok()?.checked_sub(1)?, column: column - 1 })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let columns = std::iter::successors(Some(self.column), |column| (column / 26).checked_sub(1));
        let letters: Vec<char> = columns.map(|column| char::from(b'A' + (column % 26) as u8)).collect();
        write!(out, "{}{}", letters.iter().rev().collect::<String>(), u64::from(self.row) + 1)
    }
}

/// A rectangle of a sheet, by its first and last cell.
#[derive(Clone, Copy, Debug)]
pub struct Area(pub Address, pub Address);

impl Area {
    fn parse(text: &str) -> Option<Self> {
        let (first, last) = text.split_once(':')?;
        Some(Self(Address::parse(first)?, Address::parse(last)?))
    }

    fn contains(self, at: Address) -> bool {
        (self.0.row..=self.1.row).contains(&at.row) && (self.0.column..=self.1.column).contains(&at.column)
    }
}

/// A cell that is not empty.
#[derive(Clone, Debug)]
pub struct Entry {
    pub text: String,
    pub flaw: Option<Flaw>,
    pub address: Address,
}

/// What a workbook can hold that is of no use as text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Date,
    Error,
    NoStoredValue,
}

pub type Row = BTreeMap<u32, Entry>;

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub name: String,
    pub rows: BTreeMap<u32, Row>,
    /// The lines of a Markdown page that follow the table.
    pub footnotes: Vec<String>,
    merged: Vec<Area>,
    /// Only this part is kept.
    area: Option<Area>,
    pub filled: u64,
    in_markdown: bool,
    transposed: bool,
    /// How far the rows have moved down to make room for headers.
    lowered: u32,
}

/// Room for the labels, titles and notes around a table that is as large as it may be.
const MOST_ENTRIES: u64 = 2 * limits::CELLS.most + 1_000;

pub fn read(files: &Files, origin: &SheetRef, table: &str) -> Result<Sheet> {
    let bytes = files.bytes(&origin.location)?;
    let mut sheet = Sheet { name: origin.location.to_string(), ..Sheet::default() };
    let part = origin.part.as_deref();
    let filled = if workbook::is_workbook(&bytes) {
        workbook::read(&bytes, part, table, &mut sheet)
    } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        Err(Diagnostic::new("this is an old `.xls` workbook, or one with a password").hint("save it as `.xlsx` or CSV"))
    } else if origin.is_markdown() {
        text_of(&bytes).and_then(|text| markdown::read(&text, part, table, &mut sheet))
    } else {
        text_of(&bytes).and_then(|text| delimited::read(&text, part, &mut sheet))
    };
    filled.map_err(|error| error.note(format!("while reading `{}`", sheet.name)))?;
    sheet.rows.retain(|_, row| !row.is_empty());
    if sheet.rows.is_empty() {
        return Err(Diagnostic::new(format!(
            "`{}` is empty{}",
            sheet.name,
            if sheet.area.is_some() { " in that range" } else { "" }
        ))
        .hint(format!("it should hold the table `{table}`")));
    }
    Ok(sheet)
}

fn text_of(bytes: &[u8]) -> Result<String> {
    let text = decode(bytes).0;
    limits::LINES.check(text.matches('\n').count())?;
    let places = |line: &str| line.bytes().filter(|byte| b",;|\t".contains(byte)).count();
    text.lines().try_for_each(|line| limits::COLUMNS.check(places(line)))?;
    Ok(text)
}

impl Sheet {
    fn put(&mut self, address: Address, text: &str, flaw: Option<Flaw>) -> Result<()> {
        let text = names::plain(text);
        if text.is_empty() || self.area.is_some_and(|area| !area.contains(address)) {
            return Ok(());
        }
        self.filled += 1;
        if self.filled > MOST_ENTRIES {
            return Err(limits::CELLS.exceeded());
        }
        // Typing `'1-4` keeps a spreadsheet from making a date, and some exports keep the apostrophe.
        let text = text.strip_prefix('\'').filter(|rest| !rest.is_empty()).map_or(text.clone(), str::to_owned);
        let flaw = flaw
            .or((text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(' ') || text == "#N/A")
                .then_some(Flaw::Error));
        self.rows.entry(address.row).or_default().insert(address.column, Entry { text, flaw, address });
        Ok(())
    }

    /// The same sheet, with rows and columns swapped. Entries keep their true addresses.
    pub fn transposed(&self) -> Self {
        let mut rows = BTreeMap::<u32, Row>::new();
        for entry in self.rows.values().flat_map(Row::values) {
            rows.entry(entry.address.column).or_default().insert(entry.address.row, entry.clone());
        }
        Self { transposed: true, ..self.with_rows(rows) }
    }

    /// The sheet from a row down, with several rows in the place of that one.
    pub fn with_headers(&self, row: u32, headers: Vec<Row>) -> Self {
        let lowered = headers.len() as u32 - 1;
        let below = self.rows.range(row..).skip(1).map(|(at, row)| (at.saturating_add(lowered), row.clone()));
        let headers = (0..).zip(headers).map(|(at, header)| (row.saturating_add(at), header));
        Self { lowered, ..self.with_rows(headers.chain(below).collect()) }
    }

    fn with_rows(&self, rows: BTreeMap<u32, Row>) -> Self {
        Self { name: self.name.clone(), rows, footnotes: Vec::new(), merged: self.merged.clone(), ..*self }
    }

    /// Notes a merged cell. What it covers is dropped, since the designer cannot see it.
    fn merge(&mut self, area: Area) {
        if area.0.row > area.1.row || area.0.column > area.1.column {
            return;
        }
        for (_, row) in self.rows.range_mut(area.0.row..=area.1.row) {
            let covered = row.range(area.0.column..=area.1.column).filter(|(_, entry)| entry.address != area.0);
            covered.map(|(column, _)| *column).collect::<Vec<_>>().iter().for_each(|column| _ = row.remove(column));
        }
        self.merged.push(area);
    }

    pub fn is_transposed(&self) -> bool {
        self.transposed
    }

    /// The entry that shows at a place: its own, or that of the merged cell that covers it.
    pub fn shown_at(&self, row: u32, column: u32) -> Option<&Entry> {
        let own = |row: u32, column: u32| self.rows.get(&row)?.get(&column);
        own(row, column).or_else(|| {
            let Area(first, _) = self.merged.iter().find(|area| area.contains(self.address(row, column)))?;
            if self.transposed { own(first.column, first.row) } else { own(first.row + self.lowered, first.column) }
        })
    }

    pub fn address(&self, row: u32, column: u32) -> Address {
        if self.transposed {
            Address { row: column, column: row }
        } else {
            Address { row: row.saturating_sub(self.lowered), column }
        }
    }

    /// The row around a cell as one line of text, with the cell marked.
    pub fn span(&self, at: Address) -> Span {
        let entries = self.rows.values().flat_map(Row::values).filter(|entry| entry.address.row == at.row);
        let mut texts: BTreeMap<u32, &str> = entries.map(|entry| (entry.address.column, entry.text.as_str())).collect();
        let length = texts.entry(at.column).or_insert(" ").len();
        let start: usize = texts.range(..at.column).map(|(_, text)| text.len() + " | ".len()).sum();
        let place = match self.in_markdown {
            true => format!("{}, line {}, cell {}", self.name, at.row + 1, at.column + 1),
            false => format!("{}, cell {at}", self.name),
        };
        Source::line(place, texts.into_values().collect::<Vec<_>>().join(" | ")).part(start..start + length)
    }
}

/// The one sheet or heading that is meant: the one asked for, the only one, or the one named after the table.
fn choose(kind: &str, titles: &[String], asked: Option<&str>, table: &str) -> Result<usize> {
    let wanted = asked.unwrap_or(table);
    let key = names::key(wanted);
    let found: Vec<usize> = (0..titles.len()).filter(|at| names::key(&titles[*at]) == key).collect();
    let exact: Vec<usize> = found.iter().copied().filter(|at| titles[*at] == wanted).collect();
    match (if exact.len() == 1 { exact } else { found }).as_slice() {
        [only] => Ok(*only),
        [] if asked.is_some() => Err(names::unknown(kind, wanted, titles)),
        [] if titles.len() == 1 => Ok(0),
        [] => Err(Diagnostic::new(format!("no {kind} is named after the table `{table}`"))
            .hint(format!("add `#` and the {kind} to the file's name"))
            .note(format!("choose from: {}", names::list(titles)))),
        _ => Err(Diagnostic::new(format!("more than one table has the {kind} `{wanted}`"))
            .hint(format!("give each table a {kind} of its own"))),
    }
}
