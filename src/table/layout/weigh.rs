//! What a sheet says for and against a way to read it.

use super::locate::Placement;
use super::{Arrangement, Found};
use crate::table::Keys;
use crate::table::sheet::SheetCell;

const FOR_A_LABEL: usize = 3;
const FOR_A_NAME_IN_ITS_USUAL_PLACE: usize = 2;
const FOR_A_NAME_ELSEWHERE_IN_LINE: usize = 1;

/// A way to read a sheet that gave a whole table.
pub(super) struct SheetReading<'a> {
    pub arrangement: Arrangement<'a>,
    pub found: Found,
    /// How many of the labels that the rules know stand where this way expects them.
    pub known_labels: usize,
    /// Grows with each name of an axis that stands in line with its labels.
    pub names: usize,
    /// The axes that are named so.
    pub named: Vec<usize>,
    /// The axes that only the order of the rules gave their place.
    pub unplaced: Vec<usize>,
    /// Whether it took a label as new, or found the name of an axis over the labels of another.
    pub is_doubtful: bool,
    /// Whether the sheet says that its rows and columns are the other way round.
    pub may_be_turned: bool,
    pub starts_at_its_top: bool,
    /// Whether a name stands where it may mean the labels under it as well as those beside it.
    corner_is_unclear: bool,
}

impl SheetReading<'_> {
    pub(super) fn support(&self) -> usize {
        FOR_A_LABEL * self.known_labels + self.names
    }

    /// Whether this is clearly the better reading. One known label is not enough, since `Standing` can be a
    /// designer's word for a target's state or for a shooter's pace.
    pub(super) fn outweighs(&self, other: &Self) -> bool {
        if self.support() <= other.support() {
            return false;
        }
        if !self.is_doubtful || self.known_labels <= other.known_labels {
            return true;
        }
        if self.known_labels > other.known_labels + 1 {
            return other.names <= self.names + FOR_A_NAME_ELSEWHERE_IN_LINE
                || other.named.len() < 2;
        }
        let keeps_the_rows = self.arrangement.left == [0] && other.arrangement.left != [0];
        self.names > other.names
            || (self.names == other.names
                && !other.arrangement.is_declared()
                && (self.names > 0 || keeps_the_rows))
    }

    /// Weighs what stands over the column of labels of `under`, in the row of labels of `beside` if there is one.
    fn weigh_corner(&mut self, entry: &SheetCell, under: usize, beside: Option<usize>) {
        let own = &self.arrangement;
        let axes = &own.shape.axes;
        let exact = axes.iter().position(|axis| axis.is_named_by(entry));
        let mentioned: Vec<usize> = match exact {
            Some(axis) => vec![axis],
            None => (0..axes.len())
                .filter(|axis| axes[*axis].mention_in(entry).is_some())
                .collect(),
        };
        let is_in_upper_header = beside.is_some() && beside != own.top.last().copied();
        let usual = if is_in_upper_header {
            beside
        } else {
            Some(under)
        };
        // Where two header rows or two columns of labels meet, the last corner may speak of its row or of its column.
        let is_last_corner =
            own.left.last() == Some(&under) && beside.is_some() && !is_in_upper_header;
        for &axis in &mentioned {
            if axis != under && Some(axis) != beside {
                self.is_doubtful |= mentioned.len() == 1;
                continue;
            }
            let may_be_either =
                is_last_corner && (own.left.len() > 1 || (own.top.len() > 1 && axis != 0));
            let is_usual =
                Some(axis) == usual || (may_be_either && (exact.is_none() || own.is_declared()));
            let is_as_declared = exact.is_some() && (own.is_declared() || own.left.len() > 1);
            self.corner_is_unclear |= may_be_either && !is_as_declared;
            self.names += if is_usual {
                FOR_A_NAME_IN_ITS_USUAL_PLACE
            } else {
                FOR_A_NAME_ELSEWHERE_IN_LINE
            };
            self.named.push(axis);
        }
    }
}

impl<'a> Arrangement<'a> {
    pub(super) fn weigh(self, place: &Placement, found: Found) -> SheetReading<'a> {
        let mut reading = SheetReading {
            arrangement: self.clone(),
            found,
            known_labels: 0,
            names: 0,
            named: Vec::new(),
            unplaced: Vec::new(),
            is_doubtful: false,
            corner_is_unclear: false,
            may_be_turned: self.may_be_turned(place),
            starts_at_its_top: self.starts_at_its_top(place),
        };
        for row in self.corner_rows(place) {
            let beside = place
                .headers
                .iter()
                .position(|header| *header == row)
                .map(|at| self.top[at]);
            for (column, under) in place.key_columns.iter().zip(&self.left) {
                if let Some(entry) = self.sheet.rows[&row].get(column) {
                    reading.weigh_corner(entry, *under, beside);
                }
            }
        }
        for (at, (shape, axis)) in self
            .shape
            .axes
            .iter()
            .zip(&reading.found.frame.axes)
            .enumerate()
        {
            let Keys::Defining(known) = &shape.keys else {
                continue;
            };
            let kept = axis
                .labels
                .iter()
                .filter(|label| known.find(label).is_some())
                .count();
            reading.known_labels += kept;
            reading.is_doubtful |= !shape.is_new() && kept < axis.labels.len();
            let meets_corner = self.left.last() == Some(&at) || self.top.last() == Some(&at);
            if kept == 0
                && (!reading.named.contains(&at) || (reading.corner_is_unclear && meets_corner))
            {
                reading.unplaced.push(at);
            }
        }
        reading
    }

    /// The rows that may name the axes.
    fn corner_rows(&self, place: &Placement) -> Vec<u32> {
        let Some(&first) = place.headers.first() else {
            return self.heading_row(place).into_iter().collect();
        };
        let last = place.headers[place.headers.len() - 1];
        // Some tables give the name of the left-hand labels a row of its own, under the header.
        let names_only = self
            .sheet
            .rows
            .range(last + 1..place.body[0])
            .filter(|(_, row)| {
                row.len() <= self.left.len()
                    && row
                        .values()
                        .all(|it| self.shape.axes.iter().any(|axis| axis.is_named_by(it)))
            });
        self.sheet
            .rows
            .range(first..=last)
            .chain(names_only)
            .map(|(at, _)| *at)
            .collect()
    }

    /// Whether the corner names the columns' axis first, or a title over the columns names only the rows' axis.
    fn may_be_turned(&self, place: &Placement) -> bool {
        let [left] = &self.left[..] else {
            return false;
        };
        let [top] = &self.top[..] else {
            return false;
        };
        let header = place.headers[0];
        let key_column = place.key_columns[0];
        let mentions =
            |entry: &SheetCell| [left, top].map(|axis| self.axis(*axis).mention_in(entry));
        let mut above = self
            .sheet
            .rows
            .range(..header)
            .next_back()
            .into_iter()
            .flat_map(|(_, row)| row);
        match self.sheet.shown_at(header, key_column).map(mentions) {
            Some([Some(left), Some(top)]) => top < left,
            Some([Some(_), None]) => false,
            Some([None, Some(_)]) => true,
            _ => above.any(|(column, entry)| {
                *column > key_column && matches!(mentions(entry), [Some(_), None])
            }),
        }
    }
}
