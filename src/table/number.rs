//! Numbers as spreadsheets save them, and what spreadsheets make of things that are not numbers.

use crate::source::Diagnostic;

/// A whole number, perhaps with a sign or with zeros after a decimal mark. `None` when it is no number at all.
pub fn whole(text: &str) -> Option<Result<i64, Diagnostic>> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text).trim_start();
    let (digits, decimals) = unsigned.split_once(['.', ',']).unwrap_or((unsigned, "0"));
    if !is_digits(digits) || !is_digits(decimals) {
        return None;
    }
    let error = |message: String, hint: String| Some(Err(Diagnostic::new(message).hint(hint)));
    if decimals.len() == 3 && digits.len() <= 3 && !digits.starts_with('0') {
        let both = format!(
            "write `{digits}{decimals}` if the mark parts thousands, or `{digits}` if it is a decimal point"
        );
        return error(format!("`{text}` can be read two ways"), both);
    }
    if decimals.bytes().any(|byte| byte != b'0') {
        let fix = if digits == "0" {
            "round it, or write a percentage as `45%`"
        } else {
            "round it"
        };
        return error(format!("`{text}` is not a whole number"), fix.into());
    }
    match digits.parse::<i64>() {
        Ok(value) => Some(Ok(if text.starts_with('-') { -value } else { value })),
        Err(_) => error(
            format!("`{text}` is too large"),
            "a whole number has at most 18 digits".into(),
        ),
    }
}

/// The words for true and false.
pub fn flag(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        _ => None,
    }
}

const MONTHS: &str = "january february march april may june july august september october november december \
    januar februar märz mrz mai juni juli oktober dezember janvier février mars avril juin juillet août décembre \
    enero abril mayo agosto diciembre gennaio maggio giugno luglio settembre ottobre fevereiro outubro mei \
    maj mrt января февраля марта апреля мая июня июля августа сентября октября ноября декабря";

/// Whether this is what a spreadsheet shows after taking `1-4` for a date, or `1:2` for a time.
pub(super) fn is_date(text: &str) -> bool {
    let text = text.to_lowercase();
    let parts: Vec<&str> = text
        .split(['-', '/', '.', ' ', ',', ':'])
        .filter(|part| !part.is_empty())
        .collect();
    let is_number = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |part: &&str| {
        part.chars().count() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(*part))
    };
    let numbers = parts.iter().copied().filter(is_number).count();
    let only_numbers = numbers == parts.len();
    let three_parts = |mark: char| {
        text.split(mark)
            .filter(|part| !part.trim().is_empty())
            .count()
            == 3
    };
    let has_year = parts.iter().any(|part| part.len() == 4)
        || parts.iter().filter(|part| part.len() == 2).count() > 0;

    let named = numbers > 0 && numbers + 1 == parts.len() && parts.iter().any(is_month);
    let numeric =
        only_numbers && numbers >= 3 && has_year && ['-', '/', '.'].into_iter().any(three_parts);
    let clock = text.contains(':')
        && (text.ends_with("am") || text.ends_with("pm"))
        && numbers + 1 >= parts.len();
    let eastern = text.contains('月') && text.starts_with(|letter: char| letter.is_ascii_digit());
    let padded = only_numbers
        && text.contains(':')
        && parts
            .iter()
            .any(|part| part.len() == 2 && part.starts_with('0'));
    named || numeric || clock || padded || eastern
}

/// Whether this is how a spreadsheet counts a day from 2000 to 2063, which shows once the date's format is lost.
pub(super) fn is_day_number(text: &str) -> bool {
    text.parse()
        .is_ok_and(|day: u32| (36_526..59_902).contains(&day))
}

/// The same for a time: `1:2` becomes 0.043.
pub(super) fn is_share_of_a_day(text: &str) -> bool {
    text.len() > 4
        && text
            .replace(',', ".")
            .parse()
            .is_ok_and(|share: f64| (0.0..1.0).contains(&share))
}

pub(super) fn date_error(text: &str) -> Diagnostic {
    Diagnostic::new(format!("`{text}` is a date or a time"))
        .hint("a spreadsheet turns a band like `1-4` into a date, and odds like `1:2` into a time")
        .note("format these cells as text and type them again, or write a band as `1 to 4`")
}
