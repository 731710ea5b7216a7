//! Telling records from the group rows, totals and footnotes among them.

use super::Records;
use crate::source::{Diagnostic, names};
use crate::table::Address;
use crate::table::layout::NAME_A_RANGE;
use crate::table::sheet::{SheetCell, SheetRow};

/// A row that has a name.
pub struct Record {
    pub name: String,
    /// That of its name.
    pub address: Address,
    /// Whether it may as well be a heading or a footnote, as a row with nothing but a name may.
    pub is_doubtful: bool,
    pub(super) line: u32,
}

enum RowRole {
    Record,
    Doubtful,
    /// It has values and no name.
    Nameless,
    /// The header again, a total or a note.
    Skipped,
    /// The header of another table, which ends this one.
    OtherHeader,
}

impl Records<'_> {
    pub(super) fn gather_rows(&mut self) {
        let mut rows: Vec<Record> = Vec::new();
        let mut nameless = Vec::new();
        let mut previous = None;
        for (&line, row) in self.sheet.rows.range(self.header.line..).skip(1) {
            let adjoins = previous.is_none_or(|previous| previous + 1 == line);
            let role = self.role(line, row, adjoins);
            let name = row.get(&self.header.names);
            match role {
                RowRole::Record | RowRole::Doubtful => rows.extend(name.map(|name| Record {
                    name: name.text.split_whitespace().collect::<Vec<_>>().join(" "),
                    address: name.address,
                    is_doubtful: matches!(role, RowRole::Doubtful),
                    line,
                })),
                RowRole::Nameless => nameless.extend(row.values().next()),
                RowRole::Skipped => {}
                RowRole::OtherHeader => {
                    self.warnings.extend(self.other_table(row));
                    break;
                }
            }
            previous = Some(line);
        }
        self.warnings.extend(self.without_names(&nameless));
        self.rows = rows;
    }

    fn role(&self, line: u32, row: &SheetRow, adjoins: bool) -> RowRole {
        let name = row.get(&self.header.names);
        let filled = self.own_entries(line, row).count();
        let fitting = self.own_entries(line, row);
        let fitting = fitting.filter(|(field, entry)| self.fields[*field].kind.fits(entry));
        let fitting = fitting.count();
        let Some(name) = name else {
            let is_of_values = fitting > 0 || (adjoins && filled > 0 && !self.is_of_units(row));
            return match is_of_values && !row.values().any(SheetCell::is_total) {
                true => RowRole::Nameless,
                false => RowRole::Skipped,
            };
        };
        if self.repeats_header(row) {
            return RowRole::Skipped;
        }
        if !adjoins && fitting == 0 && self.heads_rows(line, row) {
            return RowRole::OtherHeader;
        }
        let is_note = fitting == 0 && (name.heads_notes() || name.text.starts_with(['*', '†']));
        if name.is_total() || is_note {
            return RowRole::Skipped;
        }
        let is_short = 2 * row.len() < self.header.headings.len();
        let stands_apart = !adjoins && (fitting == 0 || (is_short && fitting == 1));
        if row.len() == 1 || stands_apart {
            RowRole::Doubtful
        } else {
            RowRole::Record
        }
    }

    /// A merged group row shows its text in every column, but fills none.
    fn own_entries<'r>(
        &'r self,
        line: u32,
        row: &'r SheetRow,
    ) -> impl Iterator<Item = (usize, &'r SheetCell)> {
        let name = row.get(&self.header.names).map(|name| name.address);
        let entries = self.entries(line);
        entries.filter(move |(_, entry)| Some(entry.address) != name)
    }

    /// As after a page break, or in `Vehicles | Models | Points` under `Infantry | Models | Points`.
    fn repeats_header(&self, row: &SheetRow) -> bool {
        let is_heading = |(column, entry): (&u32, &SheetCell)| {
            let heading = self.header.headings.get(column);
            heading.is_some_and(|heading| names::key(&heading.text) == names::key(&entry.text))
        };
        let mut others = row.iter().filter(|(at, _)| **at != self.header.names);
        row.len() > 1 && others.all(is_heading)
    }

    /// A row such as `(pts) | (inches)`, right under the header.
    fn is_of_units(&self, row: &SheetRow) -> bool {
        let mut below = self.sheet.rows.range(self.header.line..).skip(1);
        let is_first = below.next().is_some_and(|it| std::ptr::eq(it.1, row));
        is_first && !row.values().any(SheetCell::has_digit)
    }

    /// Whether it is all words, with a row that has numbers right under it.
    fn heads_rows(&self, line: u32, row: &SheetRow) -> bool {
        let next = self.sheet.rows.get(&line.saturating_add(1));
        let has_values = |row: &SheetRow| row.values().skip(1).any(SheetCell::has_digit);
        row.len() > 1 && !has_values(row) && next.is_some_and(has_values)
    }

    fn other_table(&self, header: &SheetRow) -> Option<Diagnostic> {
        let warning = Diagnostic::new("another table seems to start here, and is not read")
            .at(&self.span(header.values().next()?.address))
            .hint("remove this row if those under it belong with those above");
        Some(warning.note(NAME_A_RANGE))
    }

    /// `firsts` has the first entry of each such row.
    fn without_names(&self, firsts: &[&SheetCell]) -> Option<Diagnostic> {
        let message = match firsts.len() {
            0 | 1 => "this row has no name, and is not read".to_owned(),
            count => format!("{count} rows have no name, and are not read"),
        };
        let warning = Diagnostic::new(message).at(&self.span(firsts.first()?.address));
        Some(warning.hint("give each row a name of its own"))
    }
}
