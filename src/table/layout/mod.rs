//! Finding a table on a sheet, among titles, notes and blank rows.
//!
//! The declared arrangement comes first: one axis down the left, and the others across the top. If the sheet does not
//! fit that, every other arrangement is tried, and it has to fit exactly one.

mod fill;
mod locate;

use super::sheet::{Entry, Flaw, Sheet};
use super::{AxisShape, Cell, Frame, Keys, Shape, band, number};
use crate::source::{Diagnostic, Result, names};

/// With more axes than this there are too many arrangements to try.
const MOST_AXES_TO_REARRANGE: usize = 4;

type Found = (Frame, Vec<Cell>);

/// One way to read a sheet.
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

pub(super) fn find(sheet: &Sheet, shape: &Shape) -> Result<Found> {
    let count = shape.axes.len();
    let declared = Arrangement { sheet, shape, left: vec![0], top: (1..count).collect() };
    let mut failure = match declared.read() {
        Ok(found) => return declared.confirm(found),
        Err(failure) => failure,
    };
    let turned = (count == 1).then(|| sheet.transposed());
    let others = match &turned {
        Some(sheet) => vec![Arrangement { sheet, shape, left: vec![0], top: vec![] }],
        None => declared.alternatives(),
    };
    let mut fitting = Vec::new();
    for other in others {
        match other.read() {
            Ok(found) => fitting.push((other, found)),
            Err(error) if error.0 > failure.0 && turned.is_none() => failure = error,
            Err(_) => {}
        }
    }
    match fitting.as_slice() {
        [] => Err(failure.1),
        [_] => Ok(fitting.remove(0).1),
        [(first, _), (second, _), ..] => Err(first.or(second)),
    }
}

impl Arrangement<'_> {
    fn read(&self) -> Attempt<Found> {
        self.fill(&self.locate()?).map_err(|error| (Stage::Content, error))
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

    /// A table of numbers by numbers may fit both ways round. Then its corner must not name the columns' axis.
    fn confirm(&self, found: Found) -> Result<Found> {
        let ([left], [top]) = (&self.left[..], &self.top[..]) else { return Ok(found) };
        let corner = self.locate().ok().and_then(|place| self.sheet.shown_at(place.headers[0], place.key_columns[0]));
        let names_axis = |axis: &usize| corner.is_some_and(|corner| self.axis(*axis).is_named_by(corner));
        let turned = Self { left: self.top.clone(), top: self.left.clone(), ..*self };
        if names_axis(top) && !names_axis(left) && turned.read().is_ok() { Err(self.or(&turned)) } else { Ok(found) }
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
        entry.flaw.is_some() || self.shape.kinds.iter().any(|kind| kind.parse(&entry.text).is_ok())
    }

    fn at(&self, entry: &Entry, error: Diagnostic) -> Diagnostic {
        error.moved_to(&self.sheet.span(entry.address))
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

    fn is_named_by(&self, entry: &Entry) -> bool {
        names::key(&entry.text) == names::key(&self.name)
    }
}

impl Entry {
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
