//! One table or view less another, cell by cell.

use super::tabulation::{TabulatedCell, Tabulation};
use crate::source::{Diagnostic, Result, names};
use crate::table::{Axis, Frame};

/// Each value of `own` less the one with the same labels in `other`.
pub fn between(own: Tabulation, other: &Tabulation) -> Result<Tabulation> {
    let refusal = |why: &str| {
        Diagnostic::new(format!(
            "`{}` cannot be held against `{}`: {why}",
            own.name, other.name
        ))
    };
    let Some(counterparts) = counterparts(&own.frame, &other.frame) else {
        let error = refusal("their labels differ");
        return Err(error.hint("choose two with the same rows and columns"));
    };
    let mut cells = Vec::new();
    for (cell, counterpart) in own.cells.iter().zip(counterparts) {
        let counterpart = &other.cells[counterpart];
        if cell.is_chance != counterpart.is_chance {
            let error = refusal("one holds chances and the other does not");
            return Err(error.hint("choose two of one kind"));
        }
        cells.push(between_cells(cell, counterpart));
    }
    Ok(Tabulation {
        title: format!("{}, less that of {}", own.title, other.name),
        cells,
        is_difference: true,
        ..own
    })
}

/// For each cell of one frame, the cell with the same labels in the other. `None` unless they have the same labels.
fn counterparts(own: &Frame, other: &Frame) -> Option<Vec<usize>> {
    if own.axes.len() != other.axes.len() {
        return None;
    }
    let places: Vec<Vec<usize>> = own
        .axes
        .iter()
        .zip(&other.axes)
        .map(|(own, other)| places_of_labels(own, other))
        .collect::<Option<_>>()?;
    let counterpart = |cell: usize| {
        let keys = own.keys(cell).into_iter().zip(&places);
        let keys: Vec<usize> = keys.map(|(key, places)| places[key]).collect();
        other.cell(&keys)
    };
    Some((0..own.size()).map(counterpart).collect())
}

/// Where each label of one axis is on the other.
fn places_of_labels(own: &Axis, other: &Axis) -> Option<Vec<usize>> {
    if own.labels.len() != other.labels.len() {
        return None;
    }
    own.labels
        .iter()
        .map(|label| names::position(&other.labels, label))
        .collect()
}

fn between_cells(own: &TabulatedCell, other: &TabulatedCell) -> TabulatedCell {
    let text = if own.text.is_empty() || other.text.is_empty() {
        String::new()
    } else {
        format!("{} vs {}", own.text, other.text)
    };
    TabulatedCell {
        text,
        value: less(own.value, other.value),
        rank: less(own.rank, other.rank),
        is_chance: own.is_chance,
    }
}

/// Rounded, so that equal values differ by nothing. Adding zero turns `-0` into `0`.
fn less(own: Option<f64>, other: Option<f64>) -> Option<f64> {
    Some(((own? - other?) * 1e13).round() / 1e13 + 0.0)
}
