//! Finding a table on a sheet, among titles, notes and blank rows.
//!
//! The declared arrangement comes first: one axis down the left, and the others across the top. If the sheet does not
//! fit that, or leaves a doubt, every other arrangement is tried. One has to fit better than all the rest.
//!
//! All this is done strictly first. Only a sheet that holds no table then is read with the habits of print in mind.

mod body;
mod choose;
mod columns;
mod fill;
mod guards;
mod headers;
mod labels;
mod locate;
mod not_found;
mod remarks;
mod suffix;
mod tidy;
mod weigh;

use self::choose::best_reading;
use self::weigh::Candidate;
use super::sheet::{Flaw, Sheet, SheetCell, SheetRow};
use super::{AxisShape, Cell, Frame, Keys, Shape, band, number, unit};
use crate::source::{Diagnostic, Result, names};

/// With more axes than this there are too many arrangements to try.
const MOST_AXES_TO_REARRANGE: usize = 4;

/// How far down a sheet the name of a column is looked for.
const ROWS_OF_TITLES: usize = 20;

const NAME_A_RANGE: &str =
    "for one of several tables on a sheet, name its range, as in `file#Sheet!B3:N10`";

/// The words over a column that no rule reads.
const NOTES: &str =
    "note notes comment comments remark remarks description example examples source page reference";

pub(super) struct Found {
    pub frame: Frame,
    pub cells: Vec<Cell>,
    pub warnings: Vec<Diagnostic>,
}

/// The words for a line that sums up the others.
const TOTALS: [&str; 5] = ["total", "totals", "sum", "subtotal", "grand total"];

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

    fn read(&self) -> Attempt<Candidate<'a>> {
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

impl Shape {
    fn reads_as_cell(&self, entry: &SheetCell) -> bool {
        entry.flaw.is_some()
            || self
                .kinds
                .iter()
                .any(|kind| kind.parse(&entry.text).is_ok())
    }

    fn reads_with_suffix(&self, entry: &SheetCell) -> bool {
        self.kinds
            .iter()
            .any(|kind| suffix::split(kind, &entry.text).is_some())
    }
}

impl AxisShape {
    /// Whether an entry is a label that this axis is known to have.
    fn recognises(&self, entry: &SheetCell) -> bool {
        match &self.keys {
            Keys::Bands(_) => band::read(&entry.text, &self.name).is_some(),
            Keys::Labels(choice) | Keys::Defining(choice) => choice.find(&entry.text).is_some(),
        }
    }

    fn takes_any_label(&self) -> bool {
        matches!(self.keys, Keys::Defining(_))
    }

    /// Whether none of its labels is known yet.
    fn is_new(&self) -> bool {
        matches!(&self.keys, Keys::Defining(choice) if choice.labels().is_empty())
    }

    fn has_bands(&self) -> bool {
        matches!(self.keys, Keys::Bands(_))
    }

    fn is_named_by(&self, entry: &SheetCell) -> bool {
        without_unit(&names::words(&entry.text)) == without_unit(&names::words(&self.name))
    }

    /// Where the name of this axis stands among the words of an entry, as `State` does in `Defender state`.
    fn mention_in(&self, entry: &SheetCell) -> Option<usize> {
        let words = format!(" {} ", names::words(&entry.text));
        let name = names::words(&self.name);
        let name = without_unit(&name);
        words
            .find(&format!(" {name} "))
            .or_else(|| words.find(&format!(" {name}s ")))
    }
}

/// Words such as `distance ft`, without the unit at their end.
fn without_unit(words: &str) -> &str {
    match words.rsplit_once(' ') {
        Some((before, last)) if unit::find(last).is_some() => {
            before.strip_suffix(" in").unwrap_or(before)
        }
        _ => words,
    }
}

impl SheetCell {
    /// Whether this is a name, perhaps with a unit that the name lacks: `Price (coins)` or `Range in feet`.
    fn spells(&self, name: &str) -> bool {
        let name = names::words(name);
        let text = unit::without_footnote_mark(&self.text);
        let words = names::words(text);
        if words == name {
            return true;
        }
        let bracketed = text
            .strip_suffix([')', ']'])
            .and_then(|rest| rest.rsplit_once(['(', '[']));
        bracketed.is_some_and(|(before, _)| names::words(before) == name)
            || without_unit(&words) == name
    }

    fn is_total(&self) -> bool {
        TOTALS.contains(&names::words(&self.text).as_str())
    }

    fn is_dash(&self) -> bool {
        self.text.chars().all(|letter| letter == '-')
    }

    fn has_digit(&self) -> bool {
        self.text.contains(|letter: char| letter.is_ascii_digit())
    }

    fn heads_notes(&self) -> bool {
        names::words(&self.text)
            .rsplit(' ')
            .next()
            .is_some_and(|last| NOTES.split(' ').any(|word| word == last))
            && self.text.split(' ').count() <= 2
    }

    fn starts_as_a_number(&self) -> bool {
        self.text
            .trim_start_matches(['+', '-', '(', '=', '<', '>'])
            .starts_with(|letter: char| letter.is_ascii_digit())
    }

    /// Refuses what a spreadsheet has left in place of a value.
    fn check(&self) -> Result<()> {
        let error = |message: String, hint| Err(Diagnostic::new(message).hint(hint));
        match self.flaw {
            None => Ok(()),
            Some(Flaw::Date) => Err(number::date_error(&self.text)),
            Some(Flaw::Error) => error(
                format!("this cell holds the error `{}`", self.text),
                "mend its formula",
            ),
            Some(Flaw::NoStoredValue) => error(
                "this formula has no stored value".into(),
                "open the file in a spreadsheet and save it again",
            ),
        }
    }
}
