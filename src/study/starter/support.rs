//! How much speaks for a sheet being a table: its name, its labels, its headers, or a shape that is rare enough.

use super::offered::{OfferedSheets, Pairing};
use crate::rules::Type;
use crate::source::names;
use crate::table::{CellValue, Table};

/// Each weight is above all those after it together.
const FOR_THE_NAME: f64 = 1_000.0;
const FOR_KNOWN_LABELS: f64 = 20.0;
const FOR_A_HEADER: f64 = 4.0;
const FOR_A_RARE_SHAPE: f64 = 1.0;

/// 0 unless the sheet reads as the table.
pub fn of(offered: &OfferedSheets, pairing: Pairing) -> f64 {
    let Ok(table) = offered.reading(pairing) else {
        return 0.0;
    };
    let axes = &table.frame.axes;
    // Two rows of any list can pass for the headers of a table with one column.
    let is_flat = axes.len() > 2 && axes.iter().any(|axis| axis.labels.len() == 1);
    if is_flat && !is_named_after(offered, pairing) {
        return 0.0;
    }
    let labels: f64 = (0..axes.len())
        .map(|axis| share_of_labels(offered, pairing, axis))
        .sum();
    let headers = &offered.sheets[pairing.sheet].heading.header_words;
    FOR_THE_NAME * share_of_name(offered, pairing)
        + FOR_KNOWN_LABELS * labels
        + FOR_A_HEADER * axes_named_in(headers, table) as f64
        + FOR_A_RARE_SHAPE * f64::from(has_a_rare_shape(table))
}

/// Whether the sheet's title has most of the table's name.
pub fn is_named_after(offered: &OfferedSheets, pairing: Pairing) -> bool {
    share_of_name(offered, pairing) > 0.5
}

/// How much of the table's name the sheet's title has. A word that several tables share says less.
pub fn share_of_name(offered: &OfferedSheets, pairing: Pairing) -> f64 {
    let tables = &offered.program.tables;
    let weight = |word: &String| {
        let sharing = tables.iter().filter(|it| words_of(&it.name).contains(word));
        1.0 / sharing.count() as f64
    };
    let title = &offered.sheets[pairing.sheet].heading.title_words;
    let words = words_of(&tables[pairing.table].name);
    let found = words.iter().filter(|word| mentions(title, word));
    found.map(weight).sum::<f64>() / words.iter().map(weight).sum::<f64>()
}

/// How many of the labels along an axis the rules know, or a sheet that is matched already has.
fn share_of_labels(offered: &OfferedSheets, pairing: Pairing, axis: usize) -> f64 {
    let program = offered.program;
    let Some(known) = program.shapes[pairing.table].axes[axis].keys.choice() else {
        return 0.0;
    };
    let Ok(table) = offered.reading(pairing) else {
        return 0.0;
    };
    let matched = match program.key_types[pairing.table].get(axis) {
        Some(Type::Choice(choice)) => labels_of_matched_sheets(offered, *choice),
        _ => Vec::new(),
    };
    let labels = &table.frame.axes[axis].labels;
    let is_known = |label: &&String| known.find(label).is_some() || matched.contains(label);
    labels.iter().filter(is_known).count() as f64 / labels.len() as f64
}

fn labels_of_matched_sheets<'a>(offered: &'a OfferedSheets, choice: usize) -> Vec<&'a String> {
    let axes = offered.program.axes_of(choice).filter_map(|on| {
        let pairing = Pairing {
            table: on.table,
            sheet: offered.matched[on.table]?,
        };
        let table = offered.reading(pairing).ok()?;
        Some(&table.frame.axes[on.axis])
    });
    axes.flat_map(|axis| &axis.labels).collect()
}

fn axes_named_in(headers: &[String], table: &Table) -> usize {
    let is_in_headers = |word: &String| word.len() > 2 && mentions(headers, word);
    let axes = table.frame.axes.iter();
    axes.filter(|axis| words_of(&axis.name).iter().any(is_in_headers))
        .count()
}

fn has_a_rare_shape(table: &Table) -> bool {
    let has_dice = table.cells.iter().any(|cell| match &cell.value {
        CellValue::Dice(dice) => dice.as_number().is_none(),
        _ => false,
    });
    let axes = table.frame.axes.len();
    axes > 2 || (axes == 2 && has_dice)
}

fn words_of(name: &str) -> Vec<String> {
    names::words(name).split(' ').map(str::to_owned).collect()
}

/// `Shotguns` mentions `shotgun`, and `Weapon` mentions `weapons`.
fn mentions(words: &[String], wanted: &str) -> bool {
    let singular = |word: &str| word.strip_suffix('s').unwrap_or(word).to_owned();
    words.iter().any(|word| singular(word) == singular(wanted))
}
