//! The value of one cell of a record, without the habits of print.

use super::{FieldValue, Record, Records};
use crate::source::{Diagnostic, Result, names};
use crate::table::layout::suffix;
use crate::table::list::is_nothing;
use crate::table::sheet::SheetCell;
use crate::table::shown::is_another_value;
use crate::table::{CellKind, Choice, band, number, unit};

/// What people put in a box to say yes.
const TICKS: [&str; 6] = ["x", "y", "✓", "✔", "☑", "•"];
const BLANK_BOXES: [&str; 4] = ["n", "☐", "✗", "✘"];

pub enum FieldKind {
    Number,
    Decimal,
    Flag,
    Dice,
    Label(Choice),
    /// A dash is a value like any other.
    List,
    Name,
}

/// A value, and what was dropped after it.
struct Cleaned<'t> {
    text: String,
    suffix: &'t str,
}

impl<'t> Cleaned<'t> {
    fn whole(text: &str) -> Self {
        Self::before(text, "")
    }

    fn before(text: &str, suffix: &'t str) -> Self {
        Self {
            text: text.to_owned(),
            suffix,
        }
    }

    /// What it is counted in, if that is a known unit.
    fn unit(&self) -> Option<&'static str> {
        let word = self.suffix.trim_matches(['(', ')', '.']);
        unit::find(&word.to_lowercase())
    }
}

impl FieldKind {
    /// Whether an entry is clearly a value of this kind. Any text may be a list or a name, which says nothing.
    pub(super) fn fits(&self, entry: &SheetCell) -> bool {
        entry.flaw.is_none() && self.clean(&entry.text).is_some()
    }

    /// `None` if the text is not of this kind, which its reader will say.
    fn clean<'t>(&self, text: &'t str) -> Option<Cleaned<'t>> {
        match self {
            Self::Number => clean_number(text),
            Self::Decimal => clean_decimal(text),
            Self::Flag => clean_flag(text),
            Self::Dice => clean_as(&CellKind::Dice, text),
            Self::Label(choice) => [text, unit::without_footnote_mark(text)]
                .into_iter()
                .find(|label| choice.find(label).is_some())
                .map(Cleaned::whole),
            Self::List | Self::Name => None,
        }
    }

    /// Whether what a number format shows counts, in place of what is stored.
    fn takes_as_shown(&self, stored: &str, shown: &str) -> bool {
        let has_lost_its_sign = stored.starts_with('-') && !shown.contains('-');
        match self {
            _ if has_lost_its_sign => false,
            Self::Number => is_another_value(&CellKind::Number, stored, shown),
            Self::Dice => is_another_value(&CellKind::Dice, stored, shown),
            Self::Label(choice) => choice.find(shown).is_some(),
            Self::Decimal | Self::Flag | Self::List | Self::Name => false,
        }
    }
}

impl Records<'_> {
    /// `None` for a blank, and for a dash that has no meaning of its own.
    pub fn value(&self, row: &Record, field: usize) -> Result<Option<FieldValue>> {
        let Some(entry) = self.entry(row.line, field) else {
            return Ok(None);
        };
        // A name that is merged across its row is no value.
        if entry.address == row.address && self.header.columns[field] != Some(self.header.names) {
            return Ok(None);
        }
        let kind = &self.fields[field].kind;
        let at_entry = |error: Diagnostic| error.at(&self.span(entry.address));
        entry.check().map_err(at_entry)?;
        let written = self.written(entry, kind);
        let text = match kind.clean(written) {
            Some(cleaned) => {
                self.refuse_other_unit(field, &cleaned).map_err(at_entry)?;
                cleaned.text
            }
            None if matches!(kind, FieldKind::List) => written.to_owned(),
            None if is_nothing(written) => return Ok(None),
            None if number::is_date(written) => return Err(at_entry(number::date_error(written))),
            None => written.to_owned(),
        };
        Ok(Some(FieldValue {
            text,
            address: entry.address,
        }))
    }

    fn written<'e>(&'e self, entry: &'e SheetCell, kind: &FieldKind) -> &'e str {
        let shown = self.sheet.appearance.shown.get(&entry.address);
        shown
            .filter(|shown| kind.takes_as_shown(&entry.text, shown))
            .unwrap_or(&entry.text)
    }

    /// Without their units, `5 sp` would be more than `2 gp`.
    fn refuse_other_unit(&self, field: usize, value: &Cleaned) -> Result<()> {
        let Some(own) = value.unit() else {
            return Ok(());
        };
        let kind = &self.fields[field].kind;
        let entries = self.rows.iter().filter_map(|it| self.entry(it.line, field));
        let mut measured = entries.filter_map(|it| Some((it, kind.clean(&it.text)?.unit()?)));
        match measured.next() {
            Some((first, usual)) if usual != own => {
                let message = format!(
                    "this is not in the same unit as `{}` at {}",
                    first.text, first.address
                );
                Err(Diagnostic::new(message).hint("write them all in one unit"))
            }
            _ => Ok(()),
        }
    }
}

fn clean_as<'t>(kind: &CellKind, text: &'t str) -> Option<Cleaned<'t>> {
    if kind.parse(text).is_ok() {
        return Some(Cleaned::whole(text.trim_end_matches(['%', ' '])));
    }
    let (value, suffix) = suffix::split(kind, text)?;
    Some(Cleaned::before(&kind.text(&value), suffix))
}

/// A needed roll such as `4+` is its number.
fn clean_number(text: &str) -> Option<Cleaned<'_>> {
    let unmarked = unit::without_footnote_mark(text).trim_end_matches('*');
    let mut endings = band::OR_MORE.iter();
    let needed = endings.find_map(|ending| unmarked.strip_suffix(ending));
    let needed = needed.map(|number| number.trim_end_matches(['+', ' ']));
    clean_as(&CellKind::Number, needed.unwrap_or(text))
}

/// `12.5`, `12,5` or `12.5 pts`. `1,500` can be read two ways, and is left as it is.
fn clean_decimal(text: &str) -> Option<Cleaned<'_>> {
    if let Some(whole) = clean_as(&CellKind::Number, text) {
        return Some(whole);
    }
    let unmarked = unit::without_footnote_mark(text).trim_end_matches('*');
    let digits = unmarked.trim_end_matches(|letter| unit::is_letter(letter) || letter == '.');
    let suffix = &unmarked[digits.len()..];
    let cleaned = Cleaned::before(&digits.trim_end().replace(',', "."), suffix);
    let may_be_thousands = digits
        .split_once(',')
        .is_some_and(|(_, decimals)| decimals.trim_end().len() == 3);
    let is_number = cleaned.text.parse().is_ok_and(f64::is_finite) && !may_be_thousands;
    (is_number && (suffix.is_empty() || cleaned.unit().is_some())).then_some(cleaned)
}

fn clean_flag(text: &str) -> Option<Cleaned<'static>> {
    let text = names::plain(text).to_lowercase();
    let is_set = match text.as_str() {
        "1" => true,
        "0" => false,
        text if TICKS.contains(&text) => true,
        text if BLANK_BOXES.contains(&text) || is_nothing(text) => false,
        text => number::flag(text)?,
    };
    Some(Cleaned::whole(&is_set.to_string()))
}
