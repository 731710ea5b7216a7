//! What a sheet says for and against a way to read it.

use super::locate::Place;
use super::{Arrangement, Found};
use crate::source::names;
use crate::table::sheet::Entry;
use crate::table::{AxisShape, Keys};

const FOR_A_LABEL: usize = 3;
const FOR_A_NAME_ABOVE: usize = 2;
const FOR_A_NAME_BESIDE: usize = 1;

/// A way to read a sheet that gave a whole table.
pub(super) struct Reading<'a> {
    pub arrangement: Arrangement<'a>,
    pub found: Found,
    /// Grows with each known label, and each name of an axis, that stands where this way expects them.
    pub support: usize,
    /// Whether it took a label as new, or found the name of an axis over the labels of another.
    pub is_doubtful: bool,
    /// Whether the sheet says that its rows and columns are the other way round.
    pub may_be_turned: bool,
}

impl<'a> Arrangement<'a> {
    pub(super) fn weigh(self, place: &Place, found: Found) -> Reading<'a> {
        let (mut support, mut is_doubtful) = (0, false);
        for (shape, axis) in self.shape.axes.iter().zip(&found.frame.axes) {
            if let Keys::Defining(known) = &shape.keys {
                let kept = axis.labels.iter().filter(|label| known.find(label).is_some()).count();
                support += FOR_A_LABEL * kept;
                is_doubtful |= !shape.is_new() && kept < axis.labels.len();
            }
        }
        // A name in the corner stands both above a column of labels and beside a row of them.
        for (row, _) in self.sheet.rows.range(..place.body[0]).rev().take(self.top.len().max(1)) {
            let beside = place.headers.iter().position(|header| header == row).map(|at| self.top[at]);
            for (column, under) in place.key_columns.iter().zip(&self.left) {
                let Some(entry) = self.sheet.rows[row].get(column) else { continue };
                match self.shape.axes.iter().position(|axis| axis.is_named_by(entry)) {
                    Some(named) if named == *under => support += FOR_A_NAME_ABOVE,
                    Some(named) if Some(named) == beside => support += FOR_A_NAME_BESIDE,
                    named => is_doubtful |= named.is_some(),
                }
            }
        }
        Reading { may_be_turned: self.may_be_turned(place), arrangement: self, found, support, is_doubtful }
    }

    /// Whether the corner names the columns' axis first, or a title over the columns names only the rows' axis.
    fn may_be_turned(&self, place: &Place) -> bool {
        let ([left], [top]) = (&self.left[..], &self.top[..]) else { return false };
        let (header, key_column) = (place.headers[0], place.key_columns[0]);
        let mentions = |entry: &Entry| [left, top].map(|axis| mention(entry, self.axis(*axis)));
        let mut above = self.sheet.rows.range(..header).next_back().into_iter().flat_map(|(_, row)| row);
        match self.sheet.shown_at(header, key_column).map(mentions) {
            Some([Some(left), Some(top)]) => top < left,
            Some([Some(_), None]) => false,
            Some([None, Some(_)]) => true,
            _ => above.any(|(column, entry)| *column > key_column && matches!(mentions(entry), [Some(_), None])),
        }
    }
}

/// Where the name of an axis stands among the words of an entry.
fn mention(entry: &Entry, axis: &AxisShape) -> Option<usize> {
    let words = |text: &str| format!(" {} ", names::words(text));
    words(&entry.text).find(&words(&axis.name))
}
