//! What a cell has to store so that it shows a new text, given its number format.

use crate::dice::starts_roll;
use crate::source::names;
use crate::table::sheet::workbook::number_format::Format;

/// A spreadsheet keeps no more digits than this.
const MOST_DIGITS: usize = 15;
/// The format that shows anything as text.
const TEXT_FORMAT: &str = "@";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stored {
    Nothing,
    Number(f64),
    Flag(bool),
    Text,
}

/// What sort of thing a cell holds now.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OldValue<'a> {
    Text(&'a str),
    Flag,
    /// A number, a date, or nothing.
    Other,
}

#[derive(Debug, PartialEq)]
pub(super) struct NewValue {
    pub stored: Stored,
    pub shown: String,
    pub is_percentage: bool,
    /// Whether the cell's number format has to go, since it would show something else.
    pub drops_format: bool,
}

impl NewValue {
    /// `code` is the number format as Excel spells it.
    pub fn showing(text: &str, code: &str, old: OldValue) -> Self {
        let plainly = |stored| Self {
            stored,
            shown: text.to_owned(),
            is_percentage: false,
            drops_format: false,
        };
        let format = Format::parse(code);
        let was_number_as_text = matches!(old, OldValue::Text(old) if number(old).is_some());
        if text.is_empty() {
            return plainly(Stored::Nothing);
        }
        if let (OldValue::Flag, Ok(flag)) = (old, text.to_lowercase().parse()) {
            return plainly(Stored::Flag(flag));
        }
        let may_be_number = !was_number_as_text && code != TEXT_FORMAT;
        let plain = number(text).filter(|_| may_be_number);
        let Some(format) = format else {
            return plainly(plain.map_or(Stored::Text, Stored::Number));
        };
        if let Some(value) =
            Self::in_format(text, &format).filter(|_| may_be_number && !format.is_for_text())
        {
            return value;
        }
        let shows_other_text = format
            .text(text)
            .is_some_and(|shown| !is_same(&shown, text));
        Self {
            drops_format: plain.is_some() || shows_other_text,
            ..plainly(plain.map_or(Stored::Text, Stored::Number))
        }
    }

    /// A number that the format shows as the text, or else as that number with no more than a unit or a sign.
    fn in_format(text: &str, format: &Format) -> Option<Self> {
        let value = |stored: f64| {
            Some(Self {
                stored: Stored::Number(stored),
                shown: format.number(stored)?.trim().to_owned(),
                is_percentage: format.is_percentage(),
                drops_format: false,
            })
        };
        let scaled = |number: f64| {
            if format.is_percentage() {
                hundredth(number)
            } else {
                number
            }
        };
        if let Some(number) = number(text) {
            return value(scaled(number)).filter(|value| is_decorated(&value.shown, number));
        }
        let mut values = numbers_behind(text)
            .into_iter()
            .map(scaled)
            .filter_map(value);
        values.find(|value| is_same(&value.shown, text))
    }
}

/// `0.07`, and not `0.07000000000000001`.
fn hundredth(number: f64) -> f64 {
    format!("{number}e-2").parse().unwrap_or(number / 100.0)
}

/// The number that a spreadsheet would make of a text and lose nothing by it, which `00` is not.
fn number(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    let is_padded = whole.len() > 1 && whole.starts_with('0');
    let is_plain =
        is_digits(whole) && is_digits(decimals) && !is_padded && unsigned.len() <= MOST_DIGITS;
    is_plain.then(|| text.parse().ok())?
}

/// What a format may show as this text: 8 as `1d8+1`, 1913 as `19*13`, -1 as `d6-1`, or 0 or 21 as a dash.
fn numbers_behind(text: &str) -> Vec<f64> {
    let is_of_number = |letter: char| letter.is_ascii_digit() || letter == '.';
    let joined: String = text.chars().filter(char::is_ascii_digit).collect();
    let written = text
        .split(|letter| !is_of_number(letter))
        .chain([joined.as_str()]);
    let written = written.filter_map(|digits| digits.parse::<f64>().ok());
    let past_the_die = (0..=101).map(f64::from);
    written
        .flat_map(|it| [it, -it])
        .chain(past_the_die)
        .collect()
}

fn is_same(shown: &str, text: &str) -> bool {
    names::plain(shown) == names::plain(text)
}

/// Whether what is shown is still this number, as `5 ft`, `+5`, `5.0` and `(5)` are, and `d5` is not.
fn is_decorated(shown: &str, number: f64) -> bool {
    let shown = names::plain(shown);
    let digits = shown.trim_matches(|letter: char| !letter.is_ascii_digit());
    let before = shown.split(|letter: char| letter.is_ascii_digit()).next();
    let is_negative = before.is_some_and(|before| before.contains(['-', '(']));
    digits.replace(',', "").parse() == Ok(number.abs())
        && is_negative == (number < 0.0)
        && !starts_roll(shown.trim_start_matches(['+', '-']))
}

#[cfg(test)]
mod tests {
    use super::Stored::{Number, Text};
    use super::*;

    #[test]
    fn a_number_is_stored_where_the_format_shows_it_as_the_new_text() {
        for (code, text, stored) in [
            ("General", "14", Number(14.0)),
            ("General", "5.86", Number(5.86)),
            ("General", "1-4", Text),
            ("General", "00", Text),
            ("@", "14", Text),
            (r#""d"0"#, "d8", Number(8.0)),
            (r#""d"0"#, "2d6", Text),
            (r#""d6"+0;"d6"-0;"d6""#, "d6-1", Number(-1.0)),
            (r#"00"*"00"#, "19*13", Number(1913.0)),
            (r#"[>20]"-";General"#, "-", Number(21.0)),
            (r#"0;-0;–"#, "-", Number(0.0)),
            (r#"0" ft""#, "10", Number(10.0)),
            ("0%", "7%", Number(0.07)),
            ("0%", "45", Number(0.45)),
        ] {
            let value = NewValue::showing(text, code, OldValue::Other);
            assert_eq!(
                (value.stored, value.drops_format),
                (stored, false),
                "{text} in {code}"
            );
        }
    }

    #[test]
    fn a_format_that_would_show_something_else_is_dropped() {
        for (code, text, stored) in [
            (r#""d"0"#, "3", Number(3.0)),
            (r#"00"*"00"#, "14", Number(14.0)),
            (r#"0;-0;–"#, "0", Number(0.0)),
            (r#"[>20]"-";General"#, "22", Number(22.0)),
            (r#""d"0"#, "-2", Number(-2.0)),
            ("0", "5.86", Number(5.86)),
            ("d-mmm", "4", Number(4.0)),
            (r#""d"@"#, "d8", Text),
        ] {
            let value = NewValue::showing(text, code, OldValue::Other);
            assert_eq!(
                (value.stored, value.drops_format),
                (stored, true),
                "{text} in {code}"
            );
        }
    }

    #[test]
    fn a_number_that_was_typed_as_text_stays_text() {
        let stored = |old| NewValue::showing("+3", "General", OldValue::Text(old)).stored;
        assert_eq!(stored("+2"), Text);
        assert_eq!(stored("19*13"), Number(3.0));
    }
}
