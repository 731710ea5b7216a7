//! Choosing among the ways to read a sheet, or saying why none will do.

use super::weigh::SheetReading;
use super::{Arrangement, Failure, Found, Stage};
use crate::source::{Diagnostic, Result, names};

/// More than a screenful.
const MOST_MISTAKES: usize = 50;
const LABELS_IN_A_MESSAGE: usize = 3;

pub(super) fn best_reading(declared: &Arrangement) -> Result<Found> {
    let mut fitting = Vec::new();
    let mut nearest = None;
    match declared.read() {
        Ok(reading) if !reading.is_doubtful => return reading.confirm(),
        Ok(reading) => fitting.push(reading),
        Err(failure) => nearest = Some((declared.clone(), failure)),
    }
    // Without a known label or a name to go by, only the shape of a sheet speaks for another arrangement.
    let shape_may_decide = declared.is_lenient()
        && declared.shape.axes.len() > 1
        && nearest
            .as_ref()
            .is_some_and(|(_, failure)| failure.stage < Stage::Cells);
    let turned = (declared.shape.axes.len() == 1).then(|| declared.sheet.transposed());
    let others = match &turned {
        Some(sheet) => vec![Arrangement {
            sheet,
            ..declared.clone()
        }],
        None => declared.alternatives(),
    };
    for other in others {
        match other.read() {
            Ok(reading) => {
                // Almost any sheet gives a table of one cell, or one whose labels are all new.
                let is_unsupported = reading.is_doubtful && reading.support() == 0;
                let is_rival = nearest.is_none() || (shape_may_decide && reading.starts_at_its_top);
                if reading.found.cells.len() > 1 && (!is_unsupported || is_rival) {
                    fitting.push(reading);
                }
            }
            Err(failure) => {
                let is_further = nearest
                    .as_ref()
                    .is_some_and(|(_, nearest)| failure.stage > nearest.stage);
                // Where any label will do, any sheet gets as far as its columns of labels.
                let is_telling = failure.stage >= Stage::Content;
                if is_further && is_telling && turned.is_none() {
                    nearest = Some((other, failure));
                }
            }
        }
    }
    match nearest {
        Some((arrangement, failure)) if fitting.is_empty() => {
            Err(arrangement.every_mistake(failure))
        }
        _ => best_of(fitting),
    }
}

/// There is at least one reading. If the declared one fits, it is the first.
fn best_of(mut fitting: Vec<SheetReading>) -> Result<Found> {
    fitting.sort_by_key(|reading| std::cmp::Reverse(reading.support()));
    let mut best = fitting.remove(0);
    let Some(rival) = fitting.iter().find(|rival| !best.outweighs(rival)) else {
        return best.confirm();
    };
    if !best.arrangement.is_declared() || rival.names > best.names + 1 {
        return Err(best.two_ways(rival));
    }
    if rival.support() == best.support() && best.unplaced.len() < 2 {
        let moved = (0..best.arrangement.shape.axes.len())
            .filter(|axis| best.place(*axis) != rival.place(*axis));
        best.unplaced = moved.filter(|axis| !best.named.contains(axis)).collect();
    }
    best.confirm()
}

impl Arrangement<'_> {
    /// Reads again what has failed, without stopping at the first mistake.
    fn every_mistake(self, first: Failure) -> Diagnostic {
        if !self.is_lenient() {
            return first.error;
        }
        let thorough = Self {
            most_mistakes: MOST_MISTAKES,
            ..self
        };
        thorough.read().err().unwrap_or(first).error
    }
}

impl SheetReading<'_> {
    /// A table of numbers by numbers may fit both ways round. Then nothing on the sheet may speak for the other way.
    fn confirm(mut self) -> Result<Found> {
        let own = &self.arrangement;
        if self.may_be_turned && own.is_declared() {
            let turned = Arrangement {
                left: own.top.clone(),
                top: own.left.clone(),
                ..*own
            };
            if let Some(turned) = turned
                .read()
                .ok()
                .filter(|turned| turned.support() >= self.support())
            {
                return Err(self.two_ways(&turned));
            }
        }
        if self.unplaced.len() > 1 {
            let axes = names::list(
                self.unplaced
                    .iter()
                    .map(|axis| format!("`{}`", own.axis(*axis).name)),
            );
            let warning = Diagnostic::new(format!(
                "`{}` does not say which labels are which: {axes}",
                own.sheet.name
            ))
            .note(format!("it is read with {}", self.describe()))
            .note(NAME_THE_LABELS);
            self.found.warnings.push(warning);
        }
        Ok(self.found)
    }

    /// Where the labels of an axis stand: how many rows and columns of labels come before them.
    fn place(&self, axis: usize) -> Option<usize> {
        self.arrangement
            .left
            .iter()
            .chain(&self.arrangement.top)
            .position(|other| *other == axis)
    }

    fn two_ways(&self, other: &Self) -> Diagnostic {
        let own = &self.arrangement;
        let fix = format!(
            "lay it out with `{0}` down the left, and write `{0}` above those labels",
            own.axis(0).name
        );
        let error = Diagnostic::new(format!("`{}` can be read two ways", own.sheet.name))
            .note(format!("with {}", self.describe()))
            .note(format!("or with {}", other.describe()));
        if own.shape.axes.len() > 2 {
            error.note(NAME_THE_LABELS)
        } else {
            error.note(fix)
        }
    }

    /// The arrangement, with the first labels of each axis.
    fn describe(&self) -> String {
        let examples = self.found.frame.axes.iter().map(|axis| {
            let more = if axis.written.len() > LABELS_IN_A_MESSAGE {
                ", …"
            } else {
                ""
            };
            format!(
                "`{}` is {}{more}",
                axis.name,
                names::list(axis.written.iter().take(LABELS_IN_A_MESSAGE))
            )
        });
        format!(
            "{}: {}",
            self.arrangement.describe(),
            examples.collect::<Vec<_>>().join("; ")
        )
    }
}

const NAME_THE_LABELS: &str =
    "write each name above its column of labels, or at the left of its row of labels";
