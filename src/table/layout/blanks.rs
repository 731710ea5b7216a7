//! Cells that may be blank, and so cannot show where a table is.

use super::Arrangement;
use super::locate::Placement;
use crate::table::CellKind;
use crate::table::sheet::{SheetCell, SheetRow};

/// Anything longer that stands alone in a row is a note.
const LONGEST_LABEL_IN_WORDS: usize = 4;

impl Arrangement<'_> {
    /// Whether a column may be one of the table's although nothing in it reads as a cell.
    pub(super) fn needs_no_sign_of_cells(&self, column: u32, below: &[(u32, &SheetRow)]) -> bool {
        let kinds = &self.shape.kinds;
        let has_only_lists = kinds.iter().all(|kind| matches!(kind, CellKind::List(_)));
        let takes_blanks = (0..kinds.len()).all(|kind| self.shape.blank(kind).is_some());
        let is_blank = || below.iter().all(|(_, row)| !row.contains_key(&column));
        has_only_lists || (takes_blanks && is_blank())
    }

    pub(super) fn may_be_blank(&self, column: u32, place: &Placement) -> bool {
        let kind = self.kind_in(column, place);
        kind.is_some_and(|kind| self.shape.blank(kind).is_some())
    }

    /// The kind of all the cells in a column, if they have one.
    fn kind_in(&self, column: u32, place: &Placement) -> Option<usize> {
        if self.shape.kinds.len() == 1 {
            return Some(0);
        }
        let fields = self.shape.axes.len() - 1;
        let header = self.top.iter().position(|axis| *axis == fields)?;
        self.shape.kind_under(place.columns.get(&column)?[header])
    }

    /// Whether a row is whole although some of its cells are blank, or are lists of new labels.
    /// A label with nothing beside it has to look like a name, and to stand right under the table so far.
    pub(super) fn is_whole_with_blanks(
        &self,
        label: &SheetCell,
        row: &SheetRow,
        place: &Placement,
        adjoins: bool,
    ) -> bool {
        let columns = || place.columns.keys().copied();
        if !columns().any(|column| self.may_be_blank(column, place)) || label.heads_notes() {
            return false;
        }
        let is_valid = |column: u32| match (row.get(&column), self.kind_in(column, place)) {
            (Some(entry), Some(kind)) => self.shape.read(kind, &entry.text).is_ok(),
            _ => self.may_be_blank(column, place),
        };
        let has_entries = columns().any(|column| row.contains_key(&column));
        let is_alone = row.len() == 1;
        if !self.inner_left().takes_any_label() || (is_alone && !label.is_like_a_name()) {
            return adjoins && has_entries && columns().all(is_valid);
        }
        let is_filled = |column: u32| row.contains_key(&column) || self.may_be_blank(column, place);
        if adjoins {
            // A mistyped cell must not make its row a footnote.
            return columns().all(is_filled);
        }
        has_entries && columns().all(is_valid)
    }
}

impl SheetCell {
    fn is_like_a_name(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
            && !self.text.ends_with(['.', '!'])
            && !self.text.contains([':', '='])
            && self.text.split(' ').count() <= LONGEST_LABEL_IN_WORDS
    }
}
