//! Reading a sheet as its author sees it.
//!
//! A number format can show a stored `6` as `d6`, `6+` or `6 ft`. Which of the two texts counts depends on whether the
//! entry is a cell or a label, and on the kind of cell. So the table is found with every entry taken for a cell, and then
//! read again if its labels turn out to show something else.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{self, Found};
use super::sheet::{Address, Sheet, SheetCell};
use super::{CellKind, Keys, Shape, band, number};
use crate::source::{Diagnostic, Result};

/// The entries that are read as they are shown, and not as they are stored.
pub type AsShown = BTreeMap<Address, String>;

pub(super) fn find(sheet: Sheet, shape: &Shape) -> Result<(Found, AsShown)> {
    if sheet.appearance.is_plain() {
        return Ok((layout::find(sheet, shape)?, AsShown::new()));
    }
    let formatted = Formatted::new(&sheet, shape);
    let (mut found, as_shown) = formatted.find()?;
    let cells = addresses(&found);
    let of_formats = [
        formatted.blank(&cells),
        formatted.rounded(&cells, &as_shown),
    ];
    let sheet = sheet.with_texts(&as_shown);
    found
        .warnings
        .extend(sheet.caveats(&cells, &labels(&sheet, &found, &cells)));
    found.warnings.extend(of_formats.into_iter().flatten());
    Ok((found, as_shown))
}

fn addresses(found: &Found) -> BTreeSet<Address> {
    found.cells.iter().map(|cell| cell.address).collect()
}

/// The entries in line with the cells that spell a label of the table.
fn labels(sheet: &Sheet, found: &Found, cells: &BTreeSet<Address>) -> BTreeSet<Address> {
    let rows: BTreeSet<u32> = cells.iter().map(|cell| cell.row).collect();
    let columns: BTreeSet<u32> = cells.iter().map(|cell| cell.column).collect();
    let written: BTreeSet<&String> = found
        .frame
        .axes
        .iter()
        .flat_map(|axis| &axis.written)
        .collect();
    let entries = sheet.rows.values().flat_map(|row| row.values());
    let spelt = entries
        .filter(|entry| written.contains(&entry.text))
        .map(|entry| entry.address);
    spelt
        .filter(|at| rows.contains(&at.row) != columns.contains(&at.column))
        .collect()
}

/// The entries of a sheet that show something other than what they store.
struct Formatted<'a> {
    sheet: &'a Sheet,
    shape: &'a Shape,
    /// Each with the text that it shows.
    entries: Vec<(&'a SheetCell, &'a str)>,
    /// Where the columns of a table have kinds of their own: the kind under each of their names, and that beside it.
    kind_in_column: BTreeMap<u32, &'a CellKind>,
    kind_in_row: BTreeMap<u32, &'a CellKind>,
}

impl<'a> Formatted<'a> {
    fn new(sheet: &'a Sheet, shape: &'a Shape) -> Self {
        let shown = sheet.appearance.shown.iter();
        let entries = shown
            .filter_map(|(at, shown)| Some((sheet.entry(*at)?, shown.as_str())))
            .collect();
        let mut kind_in_column = BTreeMap::new();
        let mut kind_in_row = BTreeMap::new();
        if let Some(fields) = shape
            .axes
            .last()
            .and_then(|axis| axis.keys.choice())
            .filter(|_| shape.kinds.len() > 1)
        {
            for entry in sheet.rows.values().flat_map(|row| row.values()) {
                let without_unit = entry.text.split(['(', '[']).next().unwrap_or_default();
                let Some(kind) = fields
                    .find(without_unit)
                    .and_then(|field| shape.kinds.get(field))
                else {
                    continue;
                };
                kind_in_column.entry(entry.address.column).or_insert(kind);
                kind_in_row.entry(entry.address.row).or_insert(kind);
            }
        }
        Self {
            sheet,
            shape,
            entries,
            kind_in_column,
            kind_in_row,
        }
    }

    fn find(&self) -> Result<(Found, AsShown)> {
        let as_cells = self.choose(|_| false);
        let read = |texts: AsShown| {
            Ok((
                layout::find(self.sheet.clone().with_texts(&texts), self.shape)?,
                texts,
            ))
        };
        let first = read(as_cells.clone());
        let mut others = match &first {
            Ok((found, _)) => {
                let cells = addresses(found);
                vec![self.choose(|at| !cells.contains(&at))]
            }
            Err(_) => self.guesses(),
        };
        others.dedup();
        others.retain(|texts| *texts != as_cells);
        others
            .into_iter()
            .map(read)
            .find(Result::is_ok)
            .unwrap_or(first)
    }

    /// Where the stored labels make no table, they are likely to be down the left, across the top, or both.
    fn guesses(&self) -> Vec<AsShown> {
        let is_left = |at: Address| self.sheet.rows[&at.row].keys().next() == Some(&at.column);
        let top = self
            .entries
            .iter()
            .map(|(entry, _)| entry.address)
            .find(|at| !is_left(*at))
            .map(|at| at.row);
        let is_top = |at: Address| Some(at.row) == top;
        vec![
            self.choose(is_left),
            self.choose(is_top),
            self.choose(|at| is_left(at) || is_top(at)),
        ]
    }

    fn choose(&self, is_label: impl Fn(Address) -> bool) -> AsShown {
        let counts = |entry: &SheetCell, shown: &str| match is_label(entry.address) {
            _ if shown.is_empty() || has_lost_its_sign(&entry.text, shown) => false,
            // On percentile dice it is 100.
            _ if shown == "00" => true,
            true => self.is_another_label(&entry.text, shown),
            false => self
                .kinds_at(entry.address)
                .iter()
                .any(|kind| is_another_value(kind, &entry.text, shown)),
        };
        let chosen = self
            .entries
            .iter()
            .filter(|(entry, shown)| counts(entry, shown));
        chosen
            .map(|(entry, shown)| (entry.address, (*shown).to_owned()))
            .collect()
    }

    /// The kinds that a cell at this place may be of.
    fn kinds_at(&self, at: Address) -> &[CellKind] {
        let is_turned = self.kind_in_row.len() > self.kind_in_column.len();
        let kind = if is_turned {
            self.kind_in_row.get(&at.row)
        } else {
            self.kind_in_column.get(&at.column)
        };
        kind.map_or(&self.shape.kinds, |kind| std::slice::from_ref(*kind))
    }

    fn is_another_label(&self, stored: &str, shown: &str) -> bool {
        let is_known = |text: &str| {
            self.shape
                .axes
                .iter()
                .filter_map(|axis| axis.keys.choice())
                .any(|choice| choice.find(text).is_some())
        };
        let has_bands = self
            .shape
            .axes
            .iter()
            .any(|axis| matches!(axis.keys, Keys::Bands(_)));
        let is_a_name = !has_bands && shown.contains(char::is_alphabetic);
        self.shape.axes.iter().any(|axis| match &axis.keys {
            Keys::Bands(_) => {
                band::parse(shown).is_some_and(|band| Some(band) != band::parse(stored))
            }
            Keys::Labels(choice) => choice.find(shown).is_some(),
            Keys::Defining(choice) if choice.find(shown).is_some() => true,
            Keys::Defining(_) => is_a_name && !is_known(stored),
        })
    }

    /// A zero that is left blank among numbers is a habit of print, and needs no warning.
    fn blank(&self, cells: &BTreeSet<Address>) -> Option<Diagnostic> {
        let is_nothing = |entry: &SheetCell| {
            entry.text == "0" && !self.kinds_at(entry.address).iter().any(CellKind::is_chance)
        };
        let mut in_table = self
            .entries
            .iter()
            .filter(|(entry, _)| cells.contains(&entry.address));
        let (entry, _) = in_table.find(|(entry, shown)| shown.is_empty() && !is_nothing(entry))?;
        let warning = Diagnostic::new(format!(
            "this cell's format hides its `{}`, which is still read",
            entry.text
        ));
        Some(
            warning
                .at(&self.sheet.span(entry.address))
                .hint("give it a format that shows what you mean"),
        )
    }

    fn rounded(&self, cells: &BTreeSet<Address>, as_shown: &AsShown) -> Option<Diagnostic> {
        let has_decimals = |text: &str| {
            text.trim_end_matches('%')
                .parse()
                .is_ok_and(|it: f64| it.fract() != 0.0)
        };
        let is_read_as_shown = |at: &Address| cells.contains(at) && as_shown.contains_key(at);
        let (entry, shown) = self
            .entries
            .iter()
            .find(|(entry, _)| is_read_as_shown(&entry.address) && has_decimals(&entry.text))?;
        let warning = Diagnostic::new(format!(
            "`{}` is read as `{shown}`, as its format shows it",
            entry.text
        ));
        Some(
            warning
                .at(&self.sheet.span(entry.address))
                .hint("to be rid of this warning, store whole numbers, as with ROUND"),
        )
    }
}

/// Brackets or red ink may stand for the minus sign.
fn has_lost_its_sign(stored: &str, shown: &str) -> bool {
    stored.starts_with('-')
        && !shown.contains('-')
        && shown.contains(|letter: char| letter.is_ascii_digit())
}

/// Whether the shown text is a value of the kind, and not the one that is stored.
pub(super) fn is_another_value(kind: &CellKind, stored: &str, shown: &str) -> bool {
    // A word after a number may be a scale, as in `5 k` for 5000.
    if matches!(kind, CellKind::Number)
        && number::whole(shown.trim_end_matches(['%', ' '])).is_none()
    {
        return false;
    }
    let meaning = |text: &str| kind.parse(text).ok().map(|value| kind.text(&value));
    meaning(shown).is_some_and(|shown| Some(shown) != meaning(stored))
}
