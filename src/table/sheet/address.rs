//! Places on a sheet.

use std::fmt;

/// A place on a sheet, counted from 0. In Markdown the row is the line of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub row: u32,
    pub column: u32,
}

impl Address {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.trim().replace('$', "").to_uppercase();
        let (letters, digits) = text.split_at(
            text.find(|c: char| c.is_ascii_digit())
                .filter(|at| (1..=3).contains(at))?,
        );
        let digit = |letter: u8| {
            letter
                .is_ascii_uppercase()
                .then(|| u32::from(letter - b'A') + 1)
        };
        let column = letters
            .bytes()
            .try_fold(0, |column, letter| Some(column * 26 + digit(letter)?))?;
        Some(Self {
            row: digits.parse::<u32>().ok()?.checked_sub(1)?,
            column: column - 1,
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{}{}",
            column_letters(self.column),
            u64::from(self.row) + 1
        )
    }
}

pub(super) fn column_letters(column: u32) -> String {
    let columns = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters: Vec<char> = columns
        .map(|column| char::from(b'A' + (column % 26) as u8))
        .collect();
    letters.iter().rev().collect()
}

/// A rectangle of a sheet, by its first and last cell.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub first: Address,
    pub last: Address,
}

impl Area {
    pub(super) fn of(cell: Address) -> Self {
        Self {
            first: cell,
            last: cell,
        }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (first, last) = text.split_once(':')?;
        Some(Self {
            first: Address::parse(first)?,
            last: Address::parse(last)?,
        })
    }

    /// The least area that holds this one and the cell.
    pub(super) fn reaching(self, cell: Address) -> Self {
        Self {
            first: Address {
                row: self.first.row.min(cell.row),
                column: self.first.column.min(cell.column),
            },
            last: Address {
                row: self.last.row.max(cell.row),
                column: self.last.column.max(cell.column),
            },
        }
    }

    pub fn contains(self, at: Address) -> bool {
        (self.first.row..=self.last.row).contains(&at.row)
            && (self.first.column..=self.last.column).contains(&at.column)
    }
}
