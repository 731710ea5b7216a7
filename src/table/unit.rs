//! The units and footnote marks that are printed beside a number.

/// One unit to a line, with its spellings. Each may also end in `s`.
const UNITS: &str = "\
ft feet foot ' ′
in inch inches \" ” ″
yd yard
mile mi
mm millimetre millimeter
cm centimetre centimeter
m metre meter
km kilometre kilometer
hex hexes
square sq
pace
zone
lb pound
oz ounce
g gram
kg kilo kilogram
ton tonne
second sec s
minute min
hour hr h
day
week
month
year
round rd rnd
turn
action
pp platinum
gp gold
ep electrum
sp silver
cp copper
coin
credit cr
point pt
xp
level lvl lv
rank
tier
hd
ac
model
figure
degree °";

/// Signs that may lead to a footnote.
pub(super) const FOOTNOTE_MARKS: &str = "*†‡§¶⁰¹²³⁴⁵⁶⁷⁸⁹";

/// Signs that lead to a footnote, and are no part of any value.
const DAGGERS: [char; 4] = ['†', '‡', '§', '¶'];

/// The usual spelling of a unit, which is given in lower case.
pub(super) fn find(word: &str) -> Option<&'static str> {
    let is_spelling = |spelling: &str| {
        spelling == word || (spelling.len() > 1 && word.strip_suffix('s') == Some(spelling))
    };
    UNITS
        .lines()
        .find(|line| line.split(' ').any(is_spelling))?
        .split(' ')
        .next()
}

/// Whether a character can be part of a unit or another word.
pub(super) fn is_letter(letter: char) -> bool {
    letter.is_alphabetic() || "'\"′″”°".contains(letter)
}

/// The text without a dagger at its end, or a reference such as `[2]` or `[a]`.
pub(super) fn without_footnote_mark(text: &str) -> &str {
    let is_reference = |inside: &str| {
        let inside = inside.trim_start_matches('^').trim_start_matches("note ");
        let is_number =
            (1..=2).contains(&inside.len()) && inside.bytes().all(|byte| byte.is_ascii_digit());
        is_number || (inside.len() == 1 && inside.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    let bracketed = text
        .strip_suffix(']')
        .and_then(|rest| rest.rsplit_once('['));
    match bracketed {
        // With a space, as in `7 [12]`, the brackets hold a second value.
        Some((before, inside)) if is_reference(inside) && !before.ends_with(' ') => before,
        _ => text.trim_end_matches(DAGGERS).trim_end(),
    }
}
