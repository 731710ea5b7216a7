//! What one entry of a sheet may be: a cell, a label, the name of an axis, a total or the heading of notes.

use super::suffix;
use crate::source::{Diagnostic, Result, names};
use crate::table::sheet::{Flaw, SheetCell};
use crate::table::{AxisShape, Keys, Shape, band, number, unit};

/// The words over a column that no rule reads.
const NOTES: &str =
    "note notes comment comments remark remarks description example examples source page reference";

/// The words for a line that sums up the others.
const TOTALS: [&str; 5] = ["total", "totals", "sum", "subtotal", "grand total"];

impl Shape {
    pub(super) fn reads_as_cell(&self, entry: &SheetCell) -> bool {
        entry.flaw.is_some() || self.kinds.iter().any(|kind| kind.recognises(&entry.text))
    }

    /// Which of the kinds a named column has.
    pub(super) fn kind_under(&self, label: &SheetCell) -> Option<usize> {
        self.axes.last()?.keys.choice()?.find(&label.text)
    }

    pub(super) fn reads_with_suffix(&self, entry: &SheetCell) -> bool {
        self.kinds
            .iter()
            .any(|kind| suffix::split(kind, &entry.text).is_some())
    }
}

impl AxisShape {
    /// Whether an entry is a label that this axis is known to have.
    pub(super) fn recognises(&self, entry: &SheetCell) -> bool {
        match &self.keys {
            Keys::Bands(_) => band::read(&entry.text, &self.name).is_some(),
            Keys::Labels(choice) | Keys::Defining(choice) => choice.find(&entry.text).is_some(),
        }
    }

    pub(super) fn takes_any_label(&self) -> bool {
        matches!(self.keys, Keys::Defining(_))
    }

    /// Whether none of its labels is known yet.
    pub(super) fn is_new(&self) -> bool {
        matches!(&self.keys, Keys::Defining(choice) if choice.labels().is_empty())
    }

    pub(super) fn has_bands(&self) -> bool {
        matches!(self.keys, Keys::Bands(_))
    }

    pub(super) fn is_named_by(&self, entry: &SheetCell) -> bool {
        without_unit(&names::words(&entry.text)) == without_unit(&names::words(&self.name))
    }

    /// Where the name of this axis stands among the words of an entry, as `State` does in `Defender state`.
    pub(super) fn mention_in(&self, entry: &SheetCell) -> Option<usize> {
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
    pub(super) fn spells(&self, name: &str) -> bool {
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

    pub(super) fn is_total(&self) -> bool {
        TOTALS.contains(&names::words(&self.text).as_str())
    }

    pub(super) fn is_dash(&self) -> bool {
        self.text.chars().all(|letter| letter == '-')
    }

    pub(super) fn has_digit(&self) -> bool {
        self.text.contains(|letter: char| letter.is_ascii_digit())
    }

    pub(super) fn heads_notes(&self) -> bool {
        names::words(&self.text)
            .rsplit(' ')
            .next()
            .is_some_and(|last| NOTES.split(' ').any(|word| word == last))
            && self.text.split(' ').count() <= 2
    }

    pub(super) fn starts_as_a_number(&self) -> bool {
        self.text
            .trim_start_matches(['+', '-', '(', '=', '<', '>'])
            .starts_with(|letter: char| letter.is_ascii_digit())
    }

    /// Refuses what a spreadsheet has left in place of a value.
    pub(super) fn check(&self) -> Result<()> {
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
