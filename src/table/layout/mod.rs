//! Finding a table on a sheet, among titles, notes and blank rows.
//!
//! The declared arrangement comes first: one axis down the left, and the others across the top. If the sheet does not
//! fit that, or leaves a doubt, every other arrangement is tried. One has to fit better than all the rest.
//!
//! All this is done strictly first. Only a sheet that holds no table then is read with the habits of print in mind.

mod blanks;
mod body;
mod choose;
mod columns;
mod fill;
mod guards;
mod headers;
mod labels;
mod locate;
mod not_found;
mod recognise;
pub(super) mod records;
mod remarks;
pub(super) mod suffix;
mod tidy;
mod weigh;

use self::choose::best_reading;
use self::weigh::SheetReading;
use super::sheet::{Sheet, SheetCell, SheetRow};
use super::{AxisShape, Frame, Shape, TableCell};
use crate::source::{Diagnostic, Result, names};

/// With more axes than this there are too many arrangements to try.
const MOST_AXES_TO_REARRANGE: usize = 4;

/// How far down a sheet the name of a column is looked for.
const ROWS_OF_TITLES: usize = 20;

const NAME_A_RANGE: &str =
    "for one of several tables on a sheet, name its range, as in `file#Sheet!B3:N10`";

pub(super) struct Found {
    pub frame: Frame,
    pub cells: Vec<TableCell>,
    pub warnings: Vec<Diagnostic>,
}

/// One way to read a sheet.
#[derive(Clone)]
struct Arrangement<'a> {
    sheet: &'a Sheet,
    shape: &'a Shape,
    left: Vec<usize>,
    top: Vec<usize>,
    strictness: Strictness,
    /// How many mistakes of one kind to look for. One is enough to rule an arrangement out, and each takes time to place.
    most_mistakes: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Strictness {
    Strict,
    /// Allows words after values, gaps between single numbers, captions among headers, and lines for other readers.
    Lenient,
}

/// How far a reading got. When all fail, the one that got furthest has the most telling error.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Headers,
    KeyColumns,
    Content,
    /// The labels are in order, and so are most of the cells.
    Cells,
}

struct Failure {
    stage: Stage,
    error: Diagnostic,
}

type Attempt<T> = Result<T, Failure>;

impl Stage {
    fn failure(self, error: Diagnostic) -> Failure {
        Failure { stage: self, error }
    }
}

pub(super) fn find(mut sheet: Sheet, shape: &Shape) -> Result<Found> {
    tidy::drop_footnote_marks(&mut sheet, shape);
    if let Ok(found) = find_with(&sheet, shape, Strictness::Strict) {
        return Ok(found);
    }
    tidy::drop_units_of_labels(&mut sheet, shape);
    find_with(&sheet, shape, Strictness::Lenient)
}

fn find_with(sheet: &Sheet, shape: &Shape, strictness: Strictness) -> Result<Found> {
    let read = |sheet: &Sheet| best_reading(&Arrangement::declared(sheet, shape, strictness));
    read(sheet).or_else(|error| match tidy::split_joined_labels(sheet, shape) {
        Some(sheet) => read(&sheet),
        None => Err(error),
    })
}

impl<'a> Arrangement<'a> {
    fn declared(sheet: &'a Sheet, shape: &'a Shape, strictness: Strictness) -> Self {
        Self {
            sheet,
            shape,
            left: vec![0],
            top: (1..shape.axes.len()).collect(),
            strictness,
            most_mistakes: 1,
        }
    }

    fn is_declared(&self) -> bool {
        self.left == [0] && self.top.is_sorted() && !self.sheet.is_transposed()
    }

    fn is_lenient(&self) -> bool {
        self.strictness == Strictness::Lenient
    }

    fn read(&self) -> Attempt<SheetReading<'a>> {
        let place = self.locate()?;
        let found = self.fill(&place)?;
        Ok(self.clone().weigh(&place, found))
    }

    fn alternatives(&self) -> Vec<Self> {
        let count = self.shape.axes.len();
        let mut orders = vec![vec![]];
        for axis in (0..count).filter(|_| count <= MOST_AXES_TO_REARRANGE) {
            let inserted = |order: Vec<usize>| {
                (0..=axis)
                    .rev()
                    .map(move |at| [&order[..at], &[axis], &order[at..]].concat())
            };
            orders = orders.into_iter().flat_map(inserted).collect();
        }
        let splits = orders
            .iter()
            .flat_map(|order| (1..=order.len()).map(|at| order.split_at(at)));
        let others = splits.filter(|(left, top)| *left != self.left || *top != self.top);
        others
            .map(|(left, top)| Self {
                left: left.to_vec(),
                top: top.to_vec(),
                ..*self
            })
            .collect()
    }

    fn describe(&self) -> String {
        let list = |axes: &[usize]| {
            names::list(
                axes.iter()
                    .map(|axis| format!("`{}`", self.axis(*axis).name)),
            )
        };
        let across = if self.top.is_empty() {
            "one column of values".to_owned()
        } else {
            list(&self.top) + " across the top"
        };
        format!("{} down the left, and {across}", list(&self.left))
    }

    fn axis(&self, axis: usize) -> &AxisShape {
        &self.shape.axes[axis]
    }

    /// The axis whose labels stand nearest to the cells, of those down the left.
    fn inner_left(&self) -> &AxisShape {
        self.axis(self.left[self.left.len() - 1])
    }

    fn reads_as_cell(&self, entry: &SheetCell) -> bool {
        self.shape.reads_as_cell(entry)
            || (self.is_lenient() && self.shape.reads_with_suffix(entry))
    }

    /// Whether a row has a cell after its first entry.
    fn holds_cells(&self, row: &SheetRow) -> bool {
        row.values().skip(1).any(|entry| self.reads_as_cell(entry))
    }

    fn at(&self, entry: &SheetCell, error: Diagnostic) -> Diagnostic {
        error.moved_to(&self.sheet.span(entry.address))
    }
}
