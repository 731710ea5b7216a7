//! Which sheet of a designer's files holds which of a game's tables.
//!
//! A sheet has to read as the table, and something has to speak for it. The best-supported pairing is matched first.

use super::offered::{OfferedSheets, Pairing};
use super::support;
use crate::rules::{Program, Replacement, TableId};
use crate::source::{Diagnostic, ErrorKind, Files, Mistakes, Result, Span, names};
use crate::table::SheetRef;

pub struct Matches {
    pub replacements: Vec<Replacement>,
    pub unused: Vec<SheetRef>,
    pub warnings: Vec<Diagnostic>,
}

pub fn find(files: &Files, program: &Program, given: &[Span]) -> Result<Matches> {
    let mut offered = OfferedSheets::read(files, program, given)?;
    let mut warnings = match_all(&mut offered);
    warnings.extend(check_named_sheets(&offered)?);
    if let Some(first) = given.first()
        && offered.has_no_match()
    {
        return Err(nothing_matched(&offered).at(first));
    }
    let unused = offered.unused_sheets();
    Ok(Matches {
        replacements: replacements(&offered),
        unused: unused.map(|at| offered.sheets[at].origin.clone()).collect(),
        warnings,
    })
}

/// A table for which two sheets fit equally well gets neither, and a warning.
fn match_all(offered: &mut OfferedSheets) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut given_up = Vec::new();
    while let [best, equals @ ..] = &best_supported(offered, &given_up)[..] {
        match equals.iter().find(|other| other.table == best.table) {
            Some(other) => {
                warnings.push(could_be_either(offered, *best, other.sheet));
                given_up.push(best.table);
            }
            None => offered.matched[best.table] = Some(best.sheet),
        }
    }
    warnings
}

/// The free pairings with the most support, if they have any. `given_up` are tables to leave out.
fn best_supported(offered: &OfferedSheets, given_up: &[TableId]) -> Vec<Pairing> {
    let scored: Vec<(Pairing, f64)> = offered
        .free_pairings()
        .filter(|pairing| !given_up.contains(&pairing.table))
        .filter(|pairing| !is_named_for_another(offered, *pairing))
        .map(|pairing| (pairing, support::of(offered, pairing)))
        .collect();
    let most = scored.iter().map(|(_, score)| *score).fold(0.0, f64::max);
    scored
        .into_iter()
        .filter(|(_, score)| *score == most && most > 0.0)
        .map(|(pairing, _)| pairing)
        .collect()
}

/// A sheet with a mistyped cell is still the table that it is named after, and not one that it happens to fit.
fn is_named_for_another(offered: &OfferedSheets, pairing: Pairing) -> bool {
    let share_of_name = |pairing| support::share_of_name(offered, pairing);
    let has_a_bad_cell = |pairing| {
        let reading = offered.reading(pairing);
        reading.is_err_and(|error| error.kind() == ErrorKind::Cell)
    };
    offered
        .free_pairings()
        .filter(|other| other.sheet == pairing.sheet)
        .any(|other| has_a_bad_cell(other) && share_of_name(other) > share_of_name(pairing))
}

/// An unused sheet may have the name of a table that is still built in, and not read as it. That is a mistake where
/// the sheet is clearly meant as the table, and otherwise a warning.
fn check_named_sheets(offered: &OfferedSheets) -> Result<Vec<Diagnostic>> {
    let mut mistakes = Mistakes::default();
    let mut warnings = Vec::new();
    for pairing in offered.free_pairings() {
        let Err(error) = offered.reading(pairing) else {
            continue;
        };
        if !support::is_named_after(offered, pairing) {
            continue;
        }
        if error.kind() == ErrorKind::Cell || offered.has_no_match() {
            mistakes.add(error.clone());
        } else {
            warnings.push(does_not_read(offered, pairing, error));
        }
    }
    mistakes.finish()?;
    Ok(warnings)
}

fn replacements(offered: &OfferedSheets) -> Vec<Replacement> {
    let tables = offered.program.tables.iter().zip(&offered.matched);
    let replacements = tables.filter_map(|(table, sheet)| {
        let sheet = &offered.sheets[(*sheet)?];
        Some(Replacement {
            table: table.name.clone(),
            sheet: sheet.origin.clone(),
            span: sheet.span.clone(),
        })
    });
    replacements.collect()
}

fn does_not_read(offered: &OfferedSheets, pairing: Pairing, cause: &Diagnostic) -> Diagnostic {
    let sheet = offered.sheets[pairing.sheet].origin.short();
    let table = &offered.program.tables[pairing.table].name;
    let naming = naming(offered, pairing);
    let message = format!("`{sheet}` does not read as `{table}`, so the built-in table stays");
    Diagnostic::new(message).note(cause.message()).note(format!(
        "to see all that is wrong, add {naming} to the files"
    ))
}

fn could_be_either(offered: &OfferedSheets, pairing: Pairing, other_sheet: usize) -> Diagnostic {
    let table = &offered.program.tables[pairing.table].name;
    let first = offered.sheets[pairing.sheet].origin.short();
    let second = offered.sheets[other_sheet].origin.short();
    let naming = naming(offered, pairing);
    let message =
        format!("`{table}` could be `{first}` or `{second}`, so the built-in table stays");
    Diagnostic::new(message).hint(format!("say which, by adding {naming} to the files"))
}

/// What to type to make a match by hand.
fn naming(offered: &OfferedSheets, pairing: Pairing) -> String {
    let table = &offered.program.tables[pairing.table].name;
    let origin = &offered.sheets[pairing.sheet].origin;
    names::for_a_shell(&format!("{table}={}{}", origin.location, origin.suffix()))
}

fn nothing_matched(offered: &OfferedSheets) -> Diagnostic {
    let tables = names::list(offered.program.tables.iter().map(|table| &table.name));
    let sheets = names::list(offered.sheets.iter().map(|sheet| sheet.origin.short()));
    Diagnostic::new("no table of this game was recognised in these files")
        .hint("name each sheet after its table, or say which is which, as in `TABLE=FILE#Sheet`")
        .note(format!("the game has: {tables}"))
        .note(format!("the files have: {sheets}"))
}
