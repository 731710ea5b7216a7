//! The cells of one sheet, as text.

use std::collections::BTreeMap;

use super::address::{Address, Area};
use super::appearance::Appearance;
use super::structure::{Formulas, SheetStructure};
use crate::source::{Result, Source, Span, limits, names};

/// A cell that is not empty.
#[derive(Clone, Debug)]
pub struct SheetCell {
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

/// What a file has in one cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Content {
    pub text: String,
    pub flaw: Option<Flaw>,
    /// What a number format makes of the text.
    pub shown: Option<String>,
    /// Whether all of it is struck out.
    pub is_struck: bool,
}

impl Content {
    pub fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn flawed(text: impl Into<String>, flaw: Flaw) -> Self {
        Self {
            flaw: Some(flaw),
            ..Self::plain(text)
        }
    }
}

pub type SheetRow = BTreeMap<u32, SheetCell>;

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub name: String,
    /// The title of a workbook's sheet, as the workbook spells it.
    pub title: Option<String>,
    pub appearance: Appearance,
    pub rows: BTreeMap<u32, SheetRow>,
    /// The lines of a Markdown page that follow the table.
    pub footnotes: Vec<String>,
    pub(super) merged: Vec<Area>,
    pub(super) formulas: Formulas,
    /// Only this part is kept.
    pub(super) area: Option<Area>,
    pub filled: u64,
    pub(super) in_markdown: bool,
    transposed: bool,
    /// How far the rows have moved down to make room for headers.
    lowered: u32,
}

/// Room for the labels, titles and notes around a table that is as large as it may be.
const MOST_ENTRIES: u64 = 2 * limits::CELLS.most + 1_000;

impl Sheet {
    pub(super) fn named(name: String) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// The entry at a place, on a sheet whose rows and columns are where the file has them.
    pub fn entry(&self, at: Address) -> Option<&SheetCell> {
        self.rows.get(&at.row)?.get(&at.column)
    }

    pub fn structure(&self) -> SheetStructure {
        SheetStructure {
            title: self.title.clone(),
            formulas: self.formulas.clone(),
            merged: self.merged.clone(),
        }
    }

    /// The same sheet, with other text in some of its entries.
    pub fn with_texts(mut self, texts: &BTreeMap<Address, String>) -> Self {
        for (at, text) in texts {
            if let Some(entry) = self
                .rows
                .get_mut(&at.row)
                .and_then(|row| row.get_mut(&at.column))
            {
                entry.text.clone_from(text);
            }
        }
        self
    }

    /// Puts in a cell, and keeps what its appearance adds to its text.
    pub(super) fn put_content(&mut self, address: Address, content: &Content) -> Result<()> {
        self.put(address, &content.text, content.flaw)?;
        let Some(entry) = self.entry(address) else {
            return Ok(());
        };
        if let Some(shown) = content
            .shown
            .as_deref()
            .map(names::plain)
            .filter(|shown| *shown != entry.text)
        {
            self.appearance.shown.insert(address, shown);
        }
        if content.is_struck {
            self.appearance.struck.insert(address);
        }
        Ok(())
    }

    pub(super) fn put(&mut self, address: Address, text: &str, flaw: Option<Flaw>) -> Result<()> {
        let text = names::plain(text);
        if text.is_empty() || self.area.is_some_and(|area| !area.contains(address)) {
            return Ok(());
        }
        self.filled += 1;
        if self.filled > MOST_ENTRIES {
            return Err(limits::CELLS.exceeded());
        }
        // Typing `'1-4` keeps a spreadsheet from making a date, and some exports keep the apostrophe.
        let text = text
            .strip_prefix('\'')
            .filter(|rest| !rest.is_empty())
            .map_or(text.clone(), str::to_owned);
        let flaw = flaw.or(is_formula_error(&text).then_some(Flaw::Error));
        let row = self.rows.entry(address.row).or_default();
        row.insert(
            address.column,
            SheetCell {
                text,
                flaw,
                address,
            },
        );
        Ok(())
    }

    /// The same sheet, with rows and columns swapped. Entries keep their true addresses.
    pub fn transposed(&self) -> Self {
        let mut rows = BTreeMap::<u32, SheetRow>::new();
        for entry in self.rows.values().flat_map(SheetRow::values) {
            rows.entry(entry.address.column)
                .or_default()
                .insert(entry.address.row, entry.clone());
        }
        Self {
            transposed: true,
            ..self.with_rows(rows)
        }
    }

    /// The sheet from a row down, with several rows in the place of that one.
    pub fn with_headers(&self, row: u32, headers: Vec<SheetRow>) -> Self {
        let lowered = headers.len() as u32 - 1;
        let below = self
            .rows
            .range(row..)
            .skip(1)
            .map(|(at, row)| (at.saturating_add(lowered), row.clone()));
        let headers = (0..)
            .zip(headers)
            .map(|(at, header)| (row.saturating_add(at), header));
        Self {
            lowered,
            ..self.with_rows(headers.chain(below).collect())
        }
    }

    fn with_rows(&self, rows: BTreeMap<u32, SheetRow>) -> Self {
        Self {
            name: self.name.clone(),
            title: self.title.clone(),
            appearance: Appearance::default(),
            rows,
            footnotes: Vec::new(),
            merged: self.merged.clone(),
            formulas: Formulas::default(),
            ..*self
        }
    }

    /// Notes a merged cell. What it covers is dropped, since the designer cannot see it.
    pub(super) fn merge(&mut self, area: Area) {
        if area.first.row > area.last.row || area.first.column > area.last.column {
            return;
        }
        for (_, row) in self.rows.range_mut(area.first.row..=area.last.row) {
            let covered = row
                .range(area.first.column..=area.last.column)
                .filter(|(_, entry)| entry.address != area.first);
            let columns: Vec<u32> = covered.map(|(column, _)| *column).collect();
            for column in columns {
                row.remove(&column);
            }
        }
        self.merged.push(area);
    }

    pub fn is_transposed(&self) -> bool {
        self.transposed
    }

    /// The entry that shows at a place: its own, or that of the merged cell that covers it.
    pub fn shown_at(&self, row: u32, column: u32) -> Option<&SheetCell> {
        let own = |row: u32, column: u32| self.rows.get(&row)?.get(&column);
        own(row, column).or_else(|| {
            let Area { first, .. } = self
                .merged
                .iter()
                .find(|area| area.contains(self.address(row, column)))?;
            if self.transposed {
                own(first.column, first.row)
            } else {
                own(first.row + self.lowered, first.column)
            }
        })
    }

    pub fn address(&self, row: u32, column: u32) -> Address {
        if self.transposed {
            Address {
                row: column,
                column: row,
            }
        } else {
            Address {
                row: row.saturating_sub(self.lowered),
                column,
            }
        }
    }

    /// The row around a cell as one line of text, with the cell marked.
    pub fn span(&self, at: Address) -> Span {
        let entries = self
            .rows
            .values()
            .flat_map(SheetRow::values)
            .filter(|entry| entry.address.row == at.row);
        let mut texts: BTreeMap<u32, &str> = entries
            .map(|entry| (entry.address.column, entry.text.as_str()))
            .collect();
        let length = texts.entry(at.column).or_insert(" ").len();
        let start: usize = texts
            .range(..at.column)
            .map(|(_, text)| text.len() + " | ".len())
            .sum();
        let line = texts.into_values().collect::<Vec<_>>().join(" | ");
        Source::line(self.place(at), line).part(start..start + length)
    }

    /// How a message names a cell.
    pub fn place(&self, at: Address) -> String {
        match self.in_markdown {
            true => format!("{}, line {}, cell {}", self.name, at.row + 1, at.column + 1),
            false => format!("{}, cell {at}", self.name),
        }
    }
}

/// `#DIV/0!`, `#NAME?` and the like, as a text file has them.
fn is_formula_error(text: &str) -> bool {
    text == "#N/A" || (text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(' '))
}
