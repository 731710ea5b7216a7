//! Habits of print that are undone before a sheet is read.

use std::collections::BTreeSet;

use crate::table::sheet::{Sheet, SheetCell, SheetRow};
use crate::table::unit::FOOTNOTE_MARKS;
use crate::table::{AxisShape, Keys, Shape};

const JOINERS: [char; 10] = ['/', ' ', ',', ':', '-', '_', '.', '(', ')', '\n'];
/// No label that joins others is longer than this, and no header is further down.
const MOST: usize = 100;

/// Takes off each mark that leads to a footnote on the sheet, unless the rules give it a meaning.
pub(super) fn drop_footnote_marks(sheet: &mut Sheet, shape: &Shape) {
    let is_mark = |letter: char| FOOTNOTE_MARKS.contains(letter);
    let footnotes = sheet
        .rows
        .values()
        .filter_map(|row| row.values().next())
        .map(|entry| &entry.text);
    let mut marks: BTreeSet<String> = footnotes
        .chain(&sheet.footnotes)
        .map(|text| text.chars().take_while(|it| is_mark(*it)).collect())
        .collect();
    marks.remove("");
    if marks.is_empty() {
        return;
    }
    for entry in sheet.rows.values_mut().flat_map(SheetRow::values_mut) {
        let (bare, mark) = entry
            .text
            .split_at(entry.text.trim_end_matches(is_mark).len());
        // `19*` may be what is left of `19*13`.
        let may_be_cut_short = mark == "*"
            && bare
                .trim_end()
                .ends_with(|letter: char| letter.is_ascii_digit());
        if bare.is_empty() || !marks.contains(mark) || may_be_cut_short {
            continue;
        }
        if !shape.axes.iter().any(|axis| axis.recognises(entry)) && !shape.reads_as_cell(entry) {
            entry.text = bare.trim_end().to_owned();
        }
    }
}

/// Makes `Price (coins)` the label `price`, where the rules want that label and the sheet has it nowhere bare.
pub(super) fn drop_units_of_labels(sheet: &mut Sheet, shape: &Shape) {
    for axis in &shape.axes {
        let Keys::Labels(choice) = &axis.keys else {
            continue;
        };
        let entries = sheet
            .rows
            .values()
            .filter(|row| row.len() > 1)
            .flat_map(SheetRow::values);
        let present: BTreeSet<usize> = entries
            .filter_map(|entry| choice.find(&entry.text))
            .collect();
        let absent = choice
            .labels()
            .iter()
            .enumerate()
            .filter(|(at, _)| !present.contains(at));
        let absent: Vec<&String> = absent.map(|(_, label)| label).take(MOST).collect();
        for row in sheet.rows.values_mut().filter(|row| row.len() > 1) {
            for entry in row
                .values_mut()
                .filter(|entry| entry.text.starts_with(char::is_alphabetic))
            {
                let is_known = shape.axes.iter().any(|axis| axis.recognises(entry));
                if let Some(label) = absent
                    .iter()
                    .find(|label| !is_known && is_label_with_unit(entry, label))
                {
                    entry.text.clone_from(label);
                }
            }
        }
    }
}

/// A sign at the end can be part of a label, as in `A+`, so only a unit or a footnote mark may be left over.
fn is_label_with_unit(entry: &SheetCell, label: &str) -> bool {
    let ends_in_word = |text: &str| text.ends_with(char::is_alphanumeric);
    entry.spells(label) && ends_in_word(label) && !entry.text.ends_with(['+', '-', '?', '!'])
}

/// The sheet with a row for each axis across the top, if it has them in one row, as in `poor / still`.
pub(super) fn split_joined_labels(sheet: &Sheet, shape: &Shape) -> Option<Sheet> {
    let top = shape
        .axes
        .get(1..)
        .filter(|top| (2..=3).contains(&top.len()))?;
    let parts = |entry: &SheetCell| {
        let is_short = entry.text.len() <= MOST && !shape.reads_as_cell(entry);
        is_short.then(|| split(entry, &entry.text, top))?
    };
    let is_header = |row: &SheetRow| 2 * row.values().filter_map(parts).count() > row.len().max(2);
    let (&at, joined) = sheet
        .rows
        .iter()
        .take(MOST)
        .find(|(_, row)| is_header(row))?;
    let mut headers = vec![SheetRow::new(); top.len()];
    for (&column, entry) in joined {
        let labels = parts(entry).unwrap_or_else(|| vec![entry.clone()]);
        for (row, label) in headers.iter_mut().rev().zip(labels.into_iter().rev()) {
            row.insert(column, label);
        }
    }
    Some(sheet.with_headers(at, headers))
}

/// A label of each axis. Those that are not known beforehand have to have `/` between them.
fn split(entry: &SheetCell, text: &str, axes: &[AxisShape]) -> Option<Vec<SheetCell>> {
    let (axis, rest) = axes.split_first()?;
    let label = |text: &str| SheetCell {
        text: text.trim_matches(JOINERS).to_owned(),
        ..entry.clone()
    };
    let fits = |label: &SheetCell| {
        axis.recognises(label) || (axis.takes_any_label() && entry.text.contains('/'))
    };
    if rest.is_empty() {
        return Some(label(text))
            .filter(|label| !label.text.is_empty() && fits(label))
            .map(|label| vec![label]);
    }
    let joiners = if text.contains('/') {
        &JOINERS[..1]
    } else {
        &JOINERS[..]
    };
    text.match_indices(joiners).find_map(|(at, _)| {
        let first =
            Some(label(&text[..at])).filter(|label| !label.text.is_empty() && fits(label))?;
        Some([vec![first], split(entry, &text[at + 1..], rest)?].concat())
    })
}
