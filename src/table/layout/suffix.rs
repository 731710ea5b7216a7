//! A word or a footnote mark after a value, as in `1d10 stab`, `5 ft` or `4†`.

use indexmap::IndexSet;

use super::Arrangement;
use crate::source::{Diagnostic, names};
use crate::table::sheet::SheetCell;
use crate::table::{CellKind, CellValue, number, unit};

const MOST_WORDS: usize = 3;
/// Anything longer is a sentence.
const LONGEST_CELL: usize = 80;
const WORDS_IN_THE_NOTE: usize = 8;

/// After a value, these words make it another value, or one that holds only at times.
const CHANGE_THE_MEANING: &str = "or and plus minus times x d k per each every apiece twice thrice double doubled triple \
    tripled half halved quarter third thirds squared divided multiplied to up down on off by of from with without less \
    more fewer under over above below higher lower better worse least most max maximum minimum if unless when then else \
    vs versus against except only not no never keep drop highest lowest best worst advantage disadvantage adv dis dice die \
    hundred hundreds thousand thousands million millions dozen dozens again extra additional bonus penalty mod modifier \
    ace aces open str dex strength db sb";
const BEGIN_A_CHANGE: [&str; 3] = ["reroll", "explod", "penetrat"];

/// The value of a cell that has something after it, and that something.
pub(in crate::table) fn split<'t>(kind: &CellKind, text: &'t str) -> Option<(CellValue, &'t str)> {
    if text.len() > LONGEST_CELL || matches!(kind, CellKind::List(_)) {
        return None;
    }
    let mut unmarked = unit::without_footnote_mark(text);
    // `19*` may be what is left of `19*13`.
    if !kind.is_chance() {
        unmarked = unmarked.trim_end_matches('*').trim_end();
    }
    if unmarked.len() < text.len()
        && let Ok(value) = kind.parse(unmarked)
    {
        return Some((value, text[unmarked.len()..].trim()));
    }
    // A word after a label may be part of it, and one after a number that takes marks may be a mark.
    let takes_no_words = matches!(
        kind,
        CellKind::Code(..) | CellKind::Flag | CellKind::MarkedNumber(_)
    );
    if takes_no_words || number::is_date(unmarked) {
        return None;
    }
    let has_digit = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
    let cuts = unmarked
        .char_indices()
        .rev()
        .map(|(at, _)| unmarked.split_at(at));
    let mut cuts =
        cuts.filter(|(before, after)| has_digit(before) && is_harmless(kind, before, after));
    cuts.find_map(|(before, after)| Some((kind.parse(before).ok()?, after.trim())))
}

/// Whether what comes after a value leaves it as it is.
fn is_harmless(kind: &CellKind, before: &str, after: &str) -> bool {
    // `4 + Str` is a sum, although `4+` is a needed roll.
    if before.ends_with(' ') || before.ends_with(" +") {
        return false;
    }
    let lower = after.to_lowercase();
    if !after.starts_with(' ') {
        // Joined to a number, `5k` or `9T` may mean anything.
        return !before.ends_with(char::is_alphabetic)
            && lower == after
            && unit::find(after.trim_end_matches('.')).is_some();
    }
    let lower = lower.trim();
    let inside = lower
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .unwrap_or(lower);
    let words: Vec<&str> = inside
        .split([' ', ','])
        .filter(|word| !word.is_empty())
        .collect();
    let is_plain = |word: &&str| {
        let word = word.trim_end_matches('.');
        let is_word = word
            .split('-')
            .all(|part| !part.is_empty() && part.chars().all(unit::is_letter));
        let changes = word
            .split('-')
            .any(|part| CHANGE_THE_MEANING.split(' ').any(|known| known == part))
            || BEGIN_A_CHANGE
                .iter()
                .any(|start| word.replace('-', "").starts_with(start));
        is_word && !changes && kind.parse(word).is_err()
    };
    (1..=MOST_WORDS).contains(&words.len()) && words.iter().all(is_plain)
}

/// A cell that was read without its suffix.
pub(super) struct Dropped<'a> {
    pub entry: &'a SheetCell,
    pub suffix: &'a str,
    /// Which of the table's kinds of cell it has.
    pub kind: usize,
}

impl Dropped<'_> {
    /// What it is counted in: a known unit, or else its first word.
    fn measure(&self) -> Option<String> {
        let lower = self.suffix.to_lowercase();
        let word = lower
            .trim_start_matches('(')
            .split(|letter| !unit::is_letter(letter))
            .next()?;
        (!word.is_empty()).then(|| unit::find(word).unwrap_or(word).to_owned())
    }
}

impl Arrangement<'_> {
    /// Without their units, `5 sp` would be more than `2 gp`.
    pub(super) fn mixed_units(&self, dropped: &[Dropped]) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for kind in 0..self.shape.kinds.len() {
            let measured = || {
                dropped
                    .iter()
                    .filter(|cell| cell.kind == kind)
                    .filter_map(|it| Some((it, it.measure()?)))
            };
            let Some((first, usual)) =
                measured().find(|(_, measure)| unit::find(measure).is_some())
            else {
                continue;
            };
            for (cell, _) in measured()
                .filter(|(_, measure)| *measure != usual)
                .take(self.most_mistakes)
            {
                errors.push(self.other_unit(cell.entry, first.entry));
            }
        }
        errors
    }

    pub(super) fn other_unit(&self, entry: &SheetCell, first: &SheetCell) -> Diagnostic {
        let message = format!(
            "`{}` is not in the same unit as `{}` at {}",
            entry.text, first.text, first.address
        );
        self.at(
            entry,
            Diagnostic::new(message).hint("write them all in one unit"),
        )
    }

    /// The one note for all the cells of a table that were read without their suffix.
    pub(super) fn note_on_suffixes(&self, dropped: &[Dropped]) -> Option<Diagnostic> {
        let first = dropped.first()?;
        let suffixes: IndexSet<&str> = dropped.iter().map(|cell| cell.suffix).collect();
        let mut shown = names::list(
            suffixes
                .iter()
                .take(WORDS_IN_THE_NOTE)
                .map(|suffix| format!("`{suffix}`")),
        );
        if suffixes.len() > WORDS_IN_THE_NOTE {
            shown += &format!(" and {} more", suffixes.len() - WORDS_IN_THE_NOTE);
        }
        let cells = names::counted(dropped.len(), "cell");
        let message = format!(
            "in {cells} of `{}`, what follows the value is not read: {shown}",
            self.shape.name
        );
        Some(self.at(
            first.entry,
            Diagnostic::new(message).hint("if it changes the value, write the value that it gives"),
        ))
    }
}
