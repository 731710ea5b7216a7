//! Telling the rows of a table from group rows, titles and footnotes.

use super::locate::Placement;
use super::{Arrangement, NAME_A_RANGE};
use crate::source::{Diagnostic, Mistakes, Result, names};
use crate::table::sheet::{SheetCell, SheetRow};
use crate::table::{AxisShape, band, number};

/// What a row under the header is.
enum Role {
    Body,
    /// It names the rows under it, or the columns again.
    Heading,
    /// It has words where the others have cells, such as the hit location of each roll.
    Remarks,
    /// It belongs to the table, but the rules have no use for it.
    Unwanted,
    Total,
    /// A title, a footnote or the header of another table.
    Outside,
}

/// A row under the header.
struct BodyRow<'a> {
    at: u32,
    row: &'a SheetRow,
    label: Option<&'a SheetCell>,
    cells: Vec<&'a SheetCell>,
    /// Whether it is right under the table so far.
    adjoins: bool,
}

impl<'a> Arrangement<'a> {
    pub(super) fn gather_body(
        &self,
        below: &[(u32, &'a SheetRow)],
        place: &mut Placement<'a>,
    ) -> Result<()> {
        let axis = self.inner_left();
        let key_column = place.key_columns[self.left.len() - 1];
        let own = place
            .columns
            .values()
            .flat_map(|labels| labels.last())
            .map(|it| names::key(&it.text))
            .collect();
        let last_with_cells = below
            .iter()
            .rfind(|(_, row)| self.holds_cells(row))
            .map_or(0, |(at, _)| *at);
        let mut previous = place.headers.last().copied();
        let mut other_header = None;
        let mut has_groups = false;
        let mut slipped = Vec::new();
        for &(at, row) in below {
            self.refuse_other_headers(row, place, &own)?;
            let cells = row
                .iter()
                .filter(|(column, _)| place.columns.contains_key(column))
                .map(|(_, entry)| entry);
            let adjoins = previous.is_some_and(|previous| previous + 1 == at);
            let line = BodyRow {
                at,
                row,
                label: row.get(&key_column),
                cells: cells.collect(),
                adjoins,
            };
            match self.role(&line, place) {
                Role::Body => {
                    if slipped.len() < self.most_mistakes {
                        slipped.extend(self.refuse_stray_cells(row, place).err());
                    }
                    let is_new = axis.takes_any_label()
                        && !line.label.is_some_and(|label| axis.recognises(label));
                    if let Some(header) = other_header.take().filter(|_| is_new) {
                        let error =
                            Diagnostic::new("another table seems to start here").note(NAME_A_RANGE);
                        let fix = "remove this row if those under it belong to the table";
                        return Err(self.at(header, error.hint(fix)));
                    }
                    place.body.push(at);
                }
                Role::Heading | Role::Unwanted => {}
                Role::Remarks => place.remark_rows.push(at),
                Role::Total => place.total = line.label,
                Role::Outside => {
                    let is_full = line.cells.len() == place.columns.len();
                    if is_full && !place.body.is_empty() {
                        other_header = line.label;
                    }
                    // Under a group row, a mistyped row is still a row. Under a first footnote it is another footnote.
                    let is_group =
                        row.len() == 1 && adjoins && (has_groups || at < last_with_cells);
                    has_groups |= is_group;
                    if !is_group {
                        continue;
                    }
                }
            }
            previous = Some(at);
        }
        Mistakes::collect(slipped.into_iter().map(Err::<(), _>))?;
        self.refuse_a_second_table(place)
    }

    fn role(&self, line: &BodyRow, place: &Placement) -> Role {
        let axis = self.inner_left();
        let Some(label) = line.label else {
            return if self.has_cells(line, place) {
                Role::Body
            } else {
                Role::Outside
            };
        };
        if axis.recognises(label) {
            return if self.is_group_among_bands(line, place) {
                Role::Outside
            } else {
                Role::Body
            };
        }
        if axis.is_named_by(label) {
            return if line.row.len() > 1 {
                Role::Heading
            } else {
                Role::Outside
            };
        }
        if line.adjoins && self.repeats_headings(line, place) {
            return Role::Heading;
        }
        if self.is_lenient() && !axis.takes_any_label() && label.is_total() {
            return Role::Total;
        }
        let is_full = line.cells.len() == place.columns.len();
        let is_words = line
            .cells
            .iter()
            .all(|cell| !cell.has_digit() && !self.reads_as_cell(cell));
        let is_turned = self.left != [0] && line.cells.len() > 1;
        if line.adjoins && is_turned && is_words && (self.is_lenient() || !axis.takes_any_label()) {
            return Role::Remarks;
        }
        if self.is_lenient() && self.is_for_other_readers(label, line, place) {
            return Role::Unwanted;
        }
        let is_whole = || self.is_whole_with_blanks(label, line.row, place, line.adjoins);
        if self.has_cells(line, place) || is_whole() {
            return Role::Body;
        }
        // A row whose cells are all mistyped must not pass for a footnote.
        let is_like_a_value = |cell: &&SheetCell| {
            let is_sentence = cell.text.split(' ').count() > LONGEST_VALUE_IN_WORDS;
            (cell.starts_as_a_number() || crate::dice::starts_roll(&cell.text))
                && !number::is_date(&cell.text)
                && !is_sentence
        };
        let is_mistyped = if axis.takes_any_label() {
            line.adjoins || (!label.heads_notes() && line.cells.iter().all(is_like_a_value))
        } else {
            line.adjoins && label.has_digit() && line.cells.iter().all(|cell| cell.has_digit())
        };
        if is_full && is_mistyped {
            Role::Body
        } else {
            Role::Outside
        }
    }

    /// A title or a footnote has nothing that reads as a cell, or else it is short and stands apart.
    fn has_cells(&self, line: &BodyRow, place: &Placement) -> bool {
        let is_short = 2 * line.cells.len() < place.columns.len();
        (line.adjoins || !is_short) && line.cells.iter().any(|cell| self.reads_as_cell(cell))
    }

    /// A row such as `Level 2`, with nothing else in it.
    fn is_group_among_bands(&self, line: &BodyRow, place: &Placement) -> bool {
        let axis = self.inner_left();
        let unit =
            |entry: &SheetCell| band::read(&entry.text, &axis.name).and_then(|band| band.unit);
        let key_column = place.key_columns[self.left.len() - 1];
        let above = || {
            place
                .body
                .last()
                .and_then(|row| self.sheet.shown_at(*row, key_column))
        };
        let has_own_unit =
            |label: &SheetCell| unit(label).is_some() && unit(label) != above().and_then(unit);
        axis.has_bands()
            && line.row.len() == 1
            && line.label.is_some_and(has_own_unit)
            && place
                .columns
                .keys()
                .all(|column| self.sheet.shown_at(line.at, *column).is_none())
    }

    /// A row such as `Ranged weapons | Damage | Price`, under `Melee weapons | Damage | Price`.
    fn repeats_headings(&self, line: &BodyRow, place: &Placement) -> bool {
        let Some(headings) = self.heading_row(place).map(|row| &self.sheet.rows[&row]) else {
            return false;
        };
        place.columns.keys().all(
            |column| match (headings.get(column), line.row.get(column)) {
                (Some(heading), Some(own)) => {
                    names::key(&heading.text) == names::key(&own.text) && !self.reads_as_cell(own)
                }
                _ => false,
            },
        )
    }

    /// A fact that the rules do not ask for, or a row that only another column of labels has a band for.
    fn is_for_other_readers(&self, label: &SheetCell, line: &BodyRow, place: &Placement) -> bool {
        let axis = self.inner_left();
        if axis.name == AxisShape::FIELDS {
            return true;
        }
        let mut others = line
            .row
            .iter()
            .filter(|(column, _)| !place.columns.contains_key(column));
        axis.has_bands() && label.is_dash() && others.any(|(_, other)| axis.recognises(other))
    }
}

/// `d6 or d8` and `1d10 + Str stab` are attempts at a value. Anything longer is a note.
const LONGEST_VALUE_IN_WORDS: usize = 4;
