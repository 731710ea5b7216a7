//! Bands of numbers, such as `5-9` or `100 or more`.

use super::{number, unit};
use crate::dice::Bounds;
use crate::source::{Diagnostic, names};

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
pub(super) const OR_LESS: [&str; 9] = [
    "or less",
    "or lower",
    "or below",
    "or under",
    "or fewer",
    "and less",
    "and lower",
    "and below",
    "and under",
];

const ORDINAL_ENDINGS: [&str; 4] = ["st", "nd", "rd", "th"];

/// A band as it is printed.
pub(super) struct Printed {
    pub bounds: Bounds,
    pub unit: Option<&'static str>,
}

pub(super) fn parse(text: &str) -> Option<Bounds> {
    read(text, "").map(|band| band.bounds)
}

/// A band that may have a unit, be counted in ordinals, or repeat the name of its axis: `0-5 ft`, `1st-3rd`, `Size 2`.
pub(super) fn read(text: &str, axis: &str) -> Option<Printed> {
    if !text.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    if let Some(bounds) = bare(text) {
        return Some(Printed { bounds, unit: None });
    }
    let text = unit::without_footnote_mark(text).to_lowercase();
    let letters: Vec<char> = text.chars().collect();
    let axis = names::words(axis);
    let mut kept = String::new();
    let mut found_unit = None;
    let mut follows_dropped_word = false;
    for run in letters.chunk_by(|a, b| unit::is_letter(*a) == unit::is_letter(*b)) {
        let run: String = run.iter().collect();
        let is_ordinal = ORDINAL_ENDINGS.contains(&run.as_str())
            && kept.ends_with(|last: char| last.is_ascii_digit());
        let unit = unit::find(&run).filter(|_| !is_ordinal);
        if unit.is_some() && found_unit.is_some() && unit != found_unit {
            return None;
        }
        found_unit = found_unit.or(unit);
        let is_dropped = is_ordinal
            || unit.is_some()
            || axis.split(' ').any(|word| word == run && word.len() > 1);
        if is_dropped {
            kept.push(' ');
        } else if follows_dropped_word && kept.trim().is_empty() && run.starts_with('-') {
            // `Level-1` may or may not be below zero.
            return None;
        } else if follows_dropped_word && !run.starts_with("..") {
            kept += run.trim_start_matches('.');
        } else {
            kept += &run;
        }
        follows_dropped_word = is_dropped;
    }
    Some(Printed {
        bounds: bare(&kept)?,
        unit: found_unit,
    })
}

/// A lone `00` reads as 0 here. Only its neighbours can tell whether it means 100.
fn bare(text: &str) -> Option<Bounds> {
    let text = text
        .to_lowercase()
        .replace('%', "")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let whole = |text: &str| number::whole(text.trim())?.ok();
    let before = |words: &[&str]| {
        words
            .iter()
            .find_map(|word| whole(text.strip_suffix(word)?))
    };
    let after = |words: &[&str]| {
        words
            .iter()
            .find_map(|word| whole(text.strip_prefix(word)?))
    };
    let from = before(&OR_MORE).or(after(&[">=", "=>", "≥", "at least"]));
    let from = from.or_else(|| {
        after(&[">", "over", "above", "more than", "greater than", "beyond"])?.checked_add(1)
    });
    let up_to = before(&OR_LESS).or(after(&["<=", "=<", "≤", "up to", "at most", "within"]));
    let up_to = up_to
        .or_else(|| after(&["<", "under", "below", "less than", "fewer than"])?.checked_sub(1));
    let between = |mark: &str| {
        let (at, _) = text.match_indices(mark).find(|(at, _)| *at > 0)?;
        let low = whole(&text[..at])?;
        let high = text[at + mark.len()..].trim();
        let high = if high == "00" && low > 0 {
            100
        } else {
            whole(high)?
        };
        // `--` is a dash as some pages type it, but `-5--7` is a backward band.
        (low <= high && (mark != "--" || low >= 0)).then_some(Bounds::new(low, high))
    };
    (whole(&text).map(Bounds::only))
        .or(from.map(|low| Bounds::new(low, i64::MAX)))
        .or(up_to.map(|high| Bounds::new(i64::MIN, high)))
        .or_else(|| {
            ["to", "through", "...", "..", "-", "--", "…", "~"]
                .into_iter()
                .find_map(between)
        })
}

/// Reads each lone `00` as 100 where it is printed beside a band that ends at 99.
pub(super) fn settle_hundreds(texts: &[&str], bands: &mut [Bounds]) {
    let mut start = 0_usize;
    for run in texts.chunk_by(|a, b| a == b) {
        let end = start + run.len();
        let mut neighbours = [start.checked_sub(1), Some(end)]
            .into_iter()
            .flatten()
            .filter_map(|at| bands.get(at));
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

/// Whether each band is one number, as in `2, 4, 8`. The ends may be open.
pub(super) fn are_single_numbers(bands: &[Bounds]) -> bool {
    let is_open = |band: &Bounds| band.low == i64::MIN || band.high == i64::MAX;
    let singles = bands
        .iter()
        .filter(|band| band.constant().is_some())
        .count();
    singles > 1 && singles + bands.iter().filter(|band| is_open(band)).count() == bands.len()
}

/// What is wrong with some bands.
pub(super) struct BandMistake {
    /// The band to point at.
    pub band: usize,
    pub is_gap: bool,
    pub error: Diagnostic,
}

/// Each number that rising bands leave out or take twice. `written` has the label of each band.
pub(super) fn faults<'a>(
    bands: &'a [Bounds],
    written: &'a [String],
    cover: Option<Bounds>,
) -> impl Iterator<Item = BandMistake> + 'a {
    let between = (1..bands.len()).filter_map(move |at| {
        let lower = bands[at - 1];
        let upper = bands[at];
        let pair = || format!("`{}` and `{}`", written[at - 1], written[at]);
        let shared = lower.meet(upper);
        let error = match shared {
            Some(both) => Diagnostic::new(format!("the bands {} both hold {both}", pair()))
                .hint("give each number one band"),
            None if lower.high + 1 < upper.low => {
                let gap = Bounds::new(lower.high + 1, upper.low - 1);
                Diagnostic::new(format!("no band holds {gap}, between {}", pair()))
                    .hint("widen a band, or add one")
            }
            None => return None,
        };
        Some(BandMistake {
            band: at,
            is_gap: shared.is_none(),
            error,
        })
    });
    between.chain(cover.into_iter().flat_map(|cover| short_ends(bands, cover)))
}

/// Where the bands stop short of the numbers that the rules read.
fn short_ends(bands: &[Bounds], cover: Bounds) -> Vec<BandMistake> {
    let Some(held) = bands.iter().copied().reduce(Bounds::join) else {
        return Vec::new();
    };
    let fault = |band: usize, missing: Bounds| {
        let error = Diagnostic::new(format!("no band holds {missing}"));
        BandMistake {
            band,
            is_gap: false,
            error: error.hint(format!("the rules read this table at {cover}")),
        }
    };
    let below = (cover.low < held.low).then(|| fault(0, Bounds::new(cover.low, held.low - 1)));
    let above = (held.high < cover.high)
        .then(|| fault(bands.len() - 1, Bounds::new(held.high + 1, cover.high)));
    below.into_iter().chain(above).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_read_as_they_are_printed() {
        let least = i64::MIN;
        let most = i64::MAX;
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
            ("0-5 ft", 0, 5),
            ("5 ft. - 10 ft.", 5, 10),
            ("Over 40 ft", 41, most),
            ("6\"-12\"", 6, 12),
            ("10 m or more", 10, most),
            ("40+ yards", 40, most),
            ("1st-3rd", 1, 3),
            ("21st level and up", 21, most),
            ("Levels 4 to 6", 4, 6),
            ("AC -2", -2, -2),
            ("20†", 20, 20),
        ] {
            assert_eq!(parse(text), Some(Bounds::new(low, high)), "{text}");
            assert_eq!(
                parse(&label(Bounds::new(low, high))),
                Some(Bounds::new(low, high)),
                "{text}"
            );
        }
    }

    #[test]
    fn dates_and_backward_ranges_are_not_bands() {
        for text in [
            "4-Jan",
            "01/04/2026",
            "2026-01-04",
            "4-1",
            "3-",
            "1.5",
            "",
            "6 in - 2 ft",
            "Level-1",
            "1 in 6",
            "Table 4",
            "d20",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
