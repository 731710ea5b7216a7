//! Finding a table on a sheet, among titles, notes and blank rows.
//!
//! The declared arrangement comes first: one axis down the left, and the others across the top. If the sheet does not
//! fit that, or leaves a doubt, every other arrangement is tried. One has to fit better than all the rest.

mod columns;
mod fill;
mod guards;
mod headers;
mod locate;
mod tidy;
mod weigh;

use self::weigh::Reading;
use super::sheet::{Entry, Flaw, Sheet};
use super::{AxisShape, Cell, Frame, Keys, Shape, band, number};
use crate::source::{Diagnostic, Result, names};

/// With more axes than this there are too many arrangements to try.
const MOST_AXES_TO_REARRANGE: usize = 4;

/// How far down a sheet the name of a column is looked for.
const ROWS_OF_TITLES: usize = 20;

const NAME_A_RANGE: &str = "for one of several tables on a sheet, name its range, as in `file#Sheet!B3:N10`";

/// The words over a column that no rule reads.
const NOTES: &str = "note notes comment comments remark remarks description example examples source page reference";

pub(super) struct Found {
    pub frame: Frame,
    pub cells: Vec<Cell>,
    pub warnings: Vec<Diagnostic>,
}

/// One way to read a sheet.
#[derive(Clone)]
struct Arrangement<'a> {
    sheet: &'a Sheet,
    shape: &'a Shape,
    left: Vec<usize>,
    top: Vec<usize>,
}

/// How far a reading got. When all fail, the one that got furthest has the most telling error.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Headers,
    KeyColumns,
    Content,
}

type Attempt<T> = Result<T, (Stage, Diagnostic)>;

pub(super) fn find(mut sheet: Sheet, shape: &Shape) -> Result<Found> {
    tidy::drop_footnote_marks(&mut sheet, shape);
    best_reading(&sheet, shape).or_else(|error| match tidy::split_joined_labels(&sheet, shape) {
        Some(sheet) => best_reading(&sheet, shape),
        None => Err(error),
    })
}

fn best_reading(sheet: &Sheet, shape: &Shape) -> Result<Found> {
    let declared = Arrangement::declared(sheet, shape);
    let mut first = match declared.read() {
        Ok(reading) if !reading.is_doubtful => return reading.confirm(),
        attempt => attempt,
    };
    let turned = (shape.axes.len() == 1).then(|| sheet.transposed());
    let others = match &turned {
        Some(sheet) => vec![Arrangement::declared(sheet, shape)],
        None => declared.alternatives(),
    };
    let mut fitting = Vec::new();
    for other in others {
        match (other.read(), &first) {
            // Almost any sheet gives a table of one cell, or one whose labels are all new.
            (Ok(reading), _) if reading.found.cells.len() == 1 || (reading.is_doubtful && reading.support == 0) => {}
            (Ok(reading), _) => fitting.push(reading),
            (Err(error), Err(failure)) if error.0 > failure.0 && turned.is_none() => first = Err(error),
            (Err(_), _) => {}
        }
    }
    let most = fitting.iter().map(|reading| reading.support).max().unwrap_or(0);
    fitting.retain(|reading| reading.support == most);
    match (first, fitting.as_slice()) {
        (Ok(reading), _) if reading.support >= most => reading.confirm(),
        (_, [_]) => Ok(fitting.remove(0).found),
        (_, [one, other, ..]) => Err(one.arrangement.or(&other.arrangement)),
        (first, []) => first.map_err(|(_, error)| error)?.confirm(),
    }
}

impl Reading<'_> {
    /// A table of numbers by numbers may fit both ways round. Then nothing on the sheet may speak for the other way.
    fn confirm(self) -> Result<Found> {
        let own = &self.arrangement;
        let turned = Arrangement { left: own.top.clone(), top: own.left.clone(), ..*own };
        let fits = |turned: Reading| turned.support >= self.support;
        if self.may_be_turned && turned.read().is_ok_and(fits) { Err(own.or(&turned)) } else { Ok(self.found) }
    }
}

impl<'a> Arrangement<'a> {
    fn declared(sheet: &'a Sheet, shape: &'a Shape) -> Self {
        Self { sheet, shape, left: vec![0], top: (1..shape.axes.len()).collect() }
    }

    fn read(&self) -> Attempt<Reading<'a>> {
        let place = self.locate()?;
        let found = self.fill(&place).map_err(|error| (Stage::Content, error))?;
        Ok(self.clone().weigh(&place, found))
    }

    fn alternatives(&self) -> Vec<Self> {
        let count = self.shape.axes.len();
        let mut orders = vec![vec![]];
        for axis in (0..count).filter(|_| count <= MOST_AXES_TO_REARRANGE) {
            let inserted =
                |order: Vec<usize>| (0..=axis).rev().map(move |at| [&order[..at], &[axis], &order[at..]].concat());
            orders = orders.into_iter().flat_map(inserted).collect();
        }
        let splits = orders.iter().flat_map(|order| (1..=order.len()).map(|at| order.split_at(at)));
        let others = splits.filter(|(left, top)| *left != self.left || *top != self.top);
        others.map(|(left, top)| Self { left: left.to_vec(), top: top.to_vec(), ..*self }).collect()
    }

    fn or(&self, other: &Self) -> Diagnostic {
        Diagnostic::new(format!("`{}` can be read two ways", self.sheet.name))
            .note(format!("with {}", self.describe()))
            .note(format!("or with {}", other.describe()))
            .note(format!("lay it out with `{0}` down the left, and write `{0}` above those labels", self.axis(0).name))
    }

    fn describe(&self) -> String {
        let list = |axes: &[usize]| names::list(axes.iter().map(|axis| format!("`{}`", self.axis(*axis).name)));
        let across =
            if self.top.is_empty() { "one column of values".to_owned() } else { list(&self.top) + " across the top" };
        format!("{} down the left, and {across}", list(&self.left))
    }

    fn axis(&self, axis: usize) -> &AxisShape {
        &self.shape.axes[axis]
    }

    fn reads_as_cell(&self, entry: &Entry) -> bool {
        self.shape.reads_as_cell(entry)
    }

    fn at(&self, entry: &Entry, error: Diagnostic) -> Diagnostic {
        error.moved_to(&self.sheet.span(entry.address))
    }
}

impl Shape {
    fn reads_as_cell(&self, entry: &Entry) -> bool {
        entry.flaw.is_some() || self.kinds.iter().any(|kind| kind.parse(&entry.text).is_ok())
    }
}

impl AxisShape {
    /// Whether an entry is a label that this axis is known to have.
    fn recognises(&self, entry: &Entry) -> bool {
        match &self.keys {
            Keys::Bands(_) => band::parse(&entry.text).is_some(),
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

    fn is_named_by(&self, entry: &Entry) -> bool {
        names::words(&entry.text) == names::words(&self.name)
    }
}

impl Entry {
    fn heads_notes(&self) -> bool {
        names::words(&self.text).rsplit(' ').next().is_some_and(|last| NOTES.split(' ').any(|word| word == last))
            && self.text.split(' ').count() <= 2
    }

    fn starts_as_a_number(&self) -> bool {
        self.text.trim_start_matches(['+', '-', '(', '=', '<', '>']).starts_with(|letter: char| letter.is_ascii_digit())
    }

    /// Refuses what a spreadsheet has left in place of a value.
    fn check(&self) -> Result<()> {
        let error = |message: String, hint| Err(Diagnostic::new(message).hint(hint));
        match self.flaw {
            None => Ok(()),
            Some(Flaw::Date) => Err(number::date_error(&self.text)),
            Some(Flaw::Error) => error(format!("this cell holds the error `{}`", self.text), "mend its formula"),
            Some(Flaw::NoStoredValue) => {
                error("this formula has no stored value".into(), "open the file in a spreadsheet and save it again")
            }
        }
    }
}
