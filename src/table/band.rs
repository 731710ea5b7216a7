//! Bands of numbers, such as `5-9` or `100 or more`.

use super::number;
use crate::dice::Bounds;
use crate::source::Diagnostic;

pub(super) const OR_MORE: [&str; 13] = [
    "+",
    "or more",
    "or higher",
    "or greater",
    "or above",
    "or over",
    "and up",
    "& up",
    "and more",
    "and higher",
    "and above",
    "and over",
    "plus",
];
pub(super) const OR_LESS: [&str; 9] =
    ["or less", "or lower", "or below", "or under", "or fewer", "and less", "and lower", "and below", "and under"];

/// A lone `00` reads as 0 here. Only its neighbours can tell whether it means 100.
pub(super) fn parse(text: &str) -> Option<Bounds> {
    let text = text.to_lowercase().replace('%', "").split_whitespace().collect::<Vec<_>>().join(" ");
    let whole = |text: &str| number::whole(text.trim())?.ok();
    let before = |words: &[&str]| words.iter().find_map(|word| whole(text.strip_suffix(word)?));
    let after = |words: &[&str]| words.iter().find_map(|word| whole(text.strip_prefix(word)?));
    let from = before(&OR_MORE).or(after(&[">=", "=>", "≥", "at least"]));
    let from = from.or_else(|| after(&[">", "over", "above", "more than"])?.checked_add(1));
    let up_to = before(&OR_LESS).or(after(&["<=", "=<", "≤", "up to", "at most"]));
    let up_to = up_to.or_else(|| after(&["<", "under", "below", "less than"])?.checked_sub(1));
    let between = |mark: &str| {
        let (at, _) = text.match_indices(mark).find(|(at, _)| *at > 0)?;
        let (low, high) = (whole(&text[..at])?, text[at + mark.len()..].trim());
        let high = if high == "00" && low > 0 { 100 } else { whole(high)? };
        // `--` is a dash as some pages type it, but `-5--7` is a backward band.
        (low <= high && (mark != "--" || low >= 0)).then_some(Bounds::new(low, high))
    };
    (whole(&text).map(Bounds::only))
        .or(from.map(|low| Bounds::new(low, i64::MAX)))
        .or(up_to.map(|high| Bounds::new(i64::MIN, high)))
        .or_else(|| ["to", "through", "...", "..", "-", "--", "…", "~"].into_iter().find_map(between))
}

/// Reads each lone `00` as 100 where it is printed beside a band that ends at 99.
pub(super) fn settle_hundreds(texts: &[&str], bands: &mut [Bounds]) {
    let mut start = 0_usize;
    for run in texts.chunk_by(|a, b| a == b) {
        let end = start + run.len();
        let mut neighbours = [start.checked_sub(1), Some(end)].into_iter().flatten().filter_map(|at| bands.get(at));
        if run[0].trim_end_matches('%') == "00" && neighbours.any(|band| band.high == 99) {
            bands[start..end].fill(Bounds::only(100));
        }
        start = end;
    }
}

pub(super) fn label(band: Bounds) -> String {
    match (band.low, band.high) {
        (low, i64::MAX) => format!("{low}+"),
        (low, high) if 0 <= low && low < high => format!("{low}-{high}"),
        _ => band.to_string(),
    }
}

/// Checks that rising bands leave no number out and take none twice. The error comes with the band to point at.
pub(super) fn check(bands: &[Bounds], cover: Option<Bounds>) -> Result<(), (usize, Diagnostic)> {
    for (at, pair) in bands.windows(2).enumerate() {
        let (first, second) = (label(pair[0]), label(pair[1]));
        let (message, hint) = match pair[0].meet(pair[1]) {
            Some(both) => (format!("the bands `{first}` and `{second}` both hold {both}"), "give each number one band"),
            None if pair[0].high + 1 < pair[1].low => {
                let gap = Bounds::new(pair[0].high + 1, pair[1].low - 1);
                (format!("no band holds {gap}, between `{first}` and `{second}`"), "widen a band, or add one")
            }
            None => continue,
        };
        return Err((at + 1, Diagnostic::new(message).hint(hint)));
    }
    let (Some(cover), Some(first), Some(last)) = (cover, bands.first(), bands.last()) else { return Ok(()) };
    let (at, missing) = if cover.low < first.low {
        (0, Bounds::new(cover.low, first.low - 1))
    } else if last.high < cover.high {
        (bands.len() - 1, Bounds::new(last.high + 1, cover.high))
    } else {
        return Ok(());
    };
    Err((at, Diagnostic::new(format!("no band holds {missing}")).hint(format!("the rules read this table at {cover}"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_read_as_they_are_printed() {
        let (least, most) = (i64::MIN, i64::MAX);
        for (text, low, high) in [
            ("7", 7, 7),
            ("05-09", 5, 9),
            ("1 to 4", 1, 4),
            ("96-00", 96, 100),
            ("00-04", 0, 4),
            ("-2 to 0", -2, 0),
            ("-3--1", -3, -1),
            ("<= 1", least, 1),
            ("<1", least, 0),
            ("3 or less", least, 3),
            ("100 or more", 100, most),
            ("> 9", 10, most),
            ("41+", 41, most),
        ] {
            assert_eq!(parse(text), Some(Bounds::new(low, high)), "{text}");
            assert_eq!(parse(&label(Bounds::new(low, high))), Some(Bounds::new(low, high)), "{text}");
        }
    }

    #[test]
    fn dates_and_backward_ranges_are_not_bands() {
        for text in ["4-Jan", "01/04/2026", "2026-01-04", "4-1", "3-", "1.5", ""] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
