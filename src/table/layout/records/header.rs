//! The row that names the columns of a sheet of records, and which field each column is.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{Field, FieldKind, RecordsShape};
use crate::source::{Diagnostic, Result, limits, names};
use crate::table::layout::ROWS_OF_TITLES;
use crate::table::sheet::{Sheet, SheetCell, SheetRow};

/// So many columns at the left may hold the headings of a sheet that lies on its side.
const COLUMNS_OF_HEADINGS: usize = 3;

pub(super) struct Header {
    pub line: u32,
    pub headings: BTreeMap<u32, SheetCell>,
    /// The column of the names.
    pub names: u32,
    /// That of each field.
    pub columns: Vec<Option<u32>>,
}

/// How closely a heading spells a name.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Same,
    /// Apart from signs, as `Armour (head)` spells `armour[head]`.
    SameWords,
    /// As `Move (in)` spells `move`.
    WithUnit,
}

impl Likeness {
    const CLOSEST_FIRST: [Self; 3] = [Self::Same, Self::SameWords, Self::WithUnit];

    fn holds(self, heading: &SheetCell, name: &str) -> bool {
        match self {
            Self::Same => names::key(&heading.text) == names::key(name),
            _ if names::words(name).is_empty() => false,
            Self::SameWords => names::words(&heading.text) == names::words(name),
            Self::WithUnit => heading.spells(name),
        }
    }
}

/// The words of every heading that is looked for.
struct KnownHeadings(FxHashSet<String>);

impl KnownHeadings {
    fn of(fields: &[Field]) -> Self {
        let headings = fields.iter().flat_map(|field| &field.headings);
        Self(headings.map(|heading| names::words(heading)).collect())
    }

    /// How many different ones these entries are, or start with.
    fn count_among<'e>(&self, entries: impl Iterator<Item = &'e SheetCell>) -> usize {
        let known = entries.filter_map(|entry| {
            let before_unit = entry.text.split(['(', '[']).next().unwrap_or_default();
            let whole = self.0.get(&names::words(&entry.text));
            whole.or_else(|| self.0.get(&names::words(before_unit)))
        });
        known.collect::<FxHashSet<_>>().len()
    }

    /// Of the rows at the top that have several entries, the first with the most headings.
    fn best_row<'s>(&self, sheet: &'s Sheet) -> Option<(&'s u32, &'s SheetRow)> {
        let rows = sheet.rows.iter().filter(|(_, row)| row.len() > 1);
        rows.take(ROWS_OF_TITLES)
            .min_by_key(|(_, row)| std::cmp::Reverse(self.count_among(row.values())))
    }
}

/// Swaps rows and columns if the headings run down the left.
pub(super) fn turned_upright(sheet: Sheet, fields: &[Field]) -> Sheet {
    let known = KnownHeadings::of(fields);
    let across = known.best_row(&sheet);
    let across = across.map_or(0, |(_, row)| known.count_among(row.values()));
    let columns: BTreeSet<&u32> = sheet.rows.values().flat_map(SheetRow::keys).collect();
    let down = columns.into_iter().take(COLUMNS_OF_HEADINGS).map(|column| {
        let rows = sheet.rows.values().take(limits::INPUTS.most as usize);
        known.count_among(rows.filter_map(|row| row.get(column)))
    });
    if down.max().is_some_and(|down| down > across) {
        sheet.transposed()
    } else {
        sheet
    }
}

impl Header {
    pub fn find(sheet: &Sheet, shape: &RecordsShape) -> Result<Self> {
        let Some((&line, row)) = KnownHeadings::of(shape.fields).best_row(sheet) else {
            let message = format!("`{}` has no header row", sheet.name);
            return Err(Diagnostic::new(message).hint("add a row that names each column"));
        };
        limits::RECORD_COLUMNS
            .check(row.len())
            .map_err(|error| error.note(format!("while reading `{}`", sheet.name)))?;
        let mut header = Self {
            line,
            headings: headings(sheet, line),
            names: 0,
            columns: vec![None; shape.fields.len()],
        };
        for likeness in Likeness::CLOSEST_FIRST {
            header.match_fields(sheet, shape.fields, likeness)?;
        }
        header.names = match shape.names_under {
            Some(heading) => header.column_headed(heading)?,
            None => header.first_column(sheet),
        };
        for (field, column) in shape.fields.iter().zip(&mut header.columns) {
            column.take_if(|column| *column == header.names && !field.may_be_names);
        }
        Ok(header)
    }

    /// A column that one field spells more closely is not another's too.
    fn match_fields(&mut self, sheet: &Sheet, fields: &[Field], likeness: Likeness) -> Result<()> {
        let taken: BTreeSet<u32> = self.columns.iter().flatten().copied().collect();
        for (field, column) in fields.iter().zip(&mut self.columns) {
            // A misspelt `Armour (haed)` must not pass for the armour of every label.
            let is_list = matches!(field.kind, FieldKind::List);
            if column.is_some() || (is_list && likeness == Likeness::WithUnit) {
                continue;
            }
            let spells_it = |heading: &SheetCell| {
                let mut names = field.headings.iter();
                names.any(|name| likeness.holds(heading, name))
            };
            let free = self.headings.iter().filter(|(at, _)| !taken.contains(at));
            let mut found = free.filter(|(_, heading)| spells_it(heading));
            let Some((at, first)) = found.next() else {
                continue;
            };
            if let Some((_, second)) = found.next() {
                let message = format!(
                    "this column and that of {} could both be `{}`",
                    first.address, field.headings[0]
                );
                let error = Diagnostic::new(message).at(&sheet.span(second.address));
                return Err(error.hint("give one of them another heading"));
            }
            *column = Some(*at);
        }
        Ok(())
    }

    fn column_headed(&self, name: &str) -> Result<u32> {
        let headed = |likeness: Likeness| {
            let mut headings = self.headings.iter();
            headings.find(|(_, heading)| likeness.holds(heading, name))
        };
        match Likeness::CLOSEST_FIRST.into_iter().find_map(headed) {
            Some((column, _)) => Ok(*column),
            None => {
                let headings = self.headings.values().map(|heading| &heading.text);
                Err(names::unknown("column", name, headings))
            }
        }
    }

    /// The names need no heading. With none, they fill most of the rows that the column after them does.
    fn first_column(&self, sheet: &Sheet) -> u32 {
        let first_headed = self.headings.keys().next().copied().unwrap_or_default();
        let below = sheet.rows.range(self.line..).skip(1).map(|(_, row)| row);
        let full: Vec<&SheetRow> = below.filter(|row| row.len() > 1).collect();
        let before = first_headed.checked_sub(1).filter(|column| {
            let is_name = |entry: &&SheetCell| entry.text.contains(char::is_alphabetic);
            let names = full.iter().filter_map(|row| row.get(column));
            2 * names.filter(is_name).count() > full.len()
        });
        before.unwrap_or(first_headed)
    }
}

/// The entries of the header row, and those that are merged down into it from the row above.
fn headings(sheet: &Sheet, line: u32) -> BTreeMap<u32, SheetCell> {
    let mut headings = sheet.rows[&line].clone();
    let above = line.checked_sub(1).and_then(|line| sheet.rows.get(&line));
    for column in above.into_iter().flat_map(SheetRow::keys) {
        if let Some(heading) = sheet.shown_at(line, *column) {
            headings.insert(*column, heading.clone());
        }
    }
    headings
}
