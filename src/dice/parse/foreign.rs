//! The spellings of other dice tools that we do not read, each answered with ours.

use super::cursor::DiceCursor;
use crate::source::{Diagnostic, Result, names};

const COUNTED_TWICE: &str = "keep the dice to count them twice: `let hand = pool(6d10); count(hand >= 7) - count(hand == 1)`";

/// Letters after a roll, and what to write instead. `ROLL` is the roll before them, `N` the test or number after them,
/// `TEST` the same as a comparison, and `ON` the same as the faces that explode.
const MODIFIERS: [(&[&str], &str); 19] = [
    (
        &["d", "p"],
        "write `ROLLdlN` to drop the lowest, or `ROLLdhN` to drop the highest",
    ),
    (
        &["k"],
        "write `ROLLkhN` to keep the highest, or `ROLLklN` to keep the lowest",
    ),
    (
        &["r"],
        "write `ROLLroN` to reroll once, or `ROLLrrN` to reroll until it no longer applies",
    ),
    (&["pl"], "write `ROLLdlN`"),
    (&["ph"], "write `ROLLdhN`"),
    (&["h", "b"], "write `ROLLkhN` to keep the highest"),
    (&["l", "w"], "write `ROLLklN` to keep the lowest"),
    (&["mi"], "write `ROLLminN`"),
    (&["ma"], "write `ROLLmaxN`"),
    (
        &["cs", "cf"],
        "write `count(ROLLTEST)` to count those dice; if it only marks them, leave it out",
    ),
    (
        &["x", "e"],
        "write `ROLL!ON` to explode, or `ROLL!ONeach` if each added die counts by itself",
    ),
    (&["xo", "ra"], "write `ROLL!ONonce` to explode once"),
    (&["f", "df"], COUNTED_TWICE),
    (
        &["sf"],
        "keep the dice to add up some of them: `sum(x for x in pool(6d10) where x >= 7)`",
    ),
    (
        &["ms"],
        "subtract the target from the roll, as in `3d6 - 10`",
    ),
    (&["even"], "write `count(x in pool(ROLL) where x % 2 == 0)`"),
    (&["odd"], "write `count(x in pool(ROLL) where x % 2 == 1)`"),
    (
        &["m", "mt"],
        "keep the dice to look for matches: `let hand = pool(ROLL); count(hand == hand[1])`",
    ),
    (
        &["s", "sa", "sd"],
        "leave it out, since sorting changes no odds",
    ),
];

/// The same, for letters that come right after a `!`.
const AFTER_EXPLOSION: [(&[&str], &str); 2] = [
    (&["o"], "write `ROLLONonce` to explode once"),
    (
        &["p"],
        "for a die whose additions are each one less, number it from 0 and add 1: `d{0,1,2,3,4,5}!+1`",
    ),
];

/// Words of AnyDice and others, where they stop the reading of dice, and what to write instead.
const PHRASES: [(&str, &str); 13] = [
    ("output", "give the dice alone, as in `3d6+2`"),
    (
        "[highest",
        "write `4d6kh3` for the highest 3 of 4d6, or `max(d6, d8)` for the higher of two",
    ),
    (
        "[lowest",
        "write `4d6kl3` for the lowest 3 of 4d6, or `min(d6, d8)` for the lower of two",
    ),
    ("[middle", "drop from both ends, as in `3d20dl1dh1`"),
    ("[explode", "write `d6!`"),
    ("[count", "write `count(8d6>=5)`"),
    ("[absolute", "write `abs(d6-d6)`"),
    (
        "@",
        "write `4d6kh1` for the highest die, or `4d6kh2kl1` for the second",
    ),
    ("d(", "for a die whose size is rolled, write `die(d4)`"),
    ("f1", COUNTED_TWICE),
    ("f<", COUNTED_TWICE),
    ("/r", "give the dice alone, as in `3d6+2`"),
    ("[[", "give the dice alone, as in `3d6+2`"),
];

/// Refuses another tool's modifier after the roll that began at `start`.
pub fn refuse_modifier(cursor: &mut DiceCursor, start: usize) -> Result<()> {
    let roll = cursor.since(start);
    let rest = cursor.rest();
    let word = &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()];
    let exploded = AFTER_EXPLOSION.iter().filter(|_| roll.ends_with('!'));
    let is_spelt = |spellings: &[&str]| spellings.iter().any(|it| it.eq_ignore_ascii_case(word));
    let known = exploded.chain(&MODIFIERS).find(|(it, _)| is_spelt(it));
    let Some((_, fix)) = known.filter(|_| !multiplies(rest)) else {
        return Ok(());
    };
    cursor.eat(word);
    let amount_start = cursor.at;
    cursor.comparison();
    cursor.digits();
    let fix = filled(fix, roll, cursor.since(amount_start));
    let written = names::shortened(cursor.since(start), 40);
    let message = if word.len() == 1 {
        format!("tools read `{written}` in different ways")
    } else {
        format!("`{written}` is another tool's spelling")
    };
    Err(cursor.error(start, message).hint(fix))
}

/// Whether this is the `x` of `2d10x2`, with something after it to multiply by.
fn multiplies(text: &str) -> bool {
    let Some(factor) = text.strip_prefix(['x', 'X']) else {
        return false;
    };
    let factor = factor.trim_start();
    !factor.is_empty() && !factor.starts_with(['<', '>', '=', ')', ',', 'o', 'O'])
}

fn filled(fix: &str, roll: &str, amount: &str) -> String {
    let test = match amount.chars().next() {
        None => ">=N".to_owned(),
        Some('0'..='9') => format!("=={amount}"),
        Some('=') => format!("=={}", amount.trim_start_matches('=')),
        Some(_) => amount.to_owned(),
    };
    let on = match amount {
        "" => String::new(),
        _ => format!("on{amount}"),
    };
    fix.replace("ON", &on)
        .replace('N', amount)
        .replace("TEST", &test)
        .replace("ROLL", roll)
}

/// The error for text that is not dice, if it has the words of another tool.
pub fn of_phrase(cursor: &DiceCursor) -> Option<Diagnostic> {
    let rest = cursor.rest().to_lowercase();
    // What follows `output` says more than the word itself.
    let roll = rest.trim_start_matches("output").trim_start();
    let starting = |text: &str| PHRASES.iter().find(|(it, _)| text.starts_with(it));
    let (_, fix) = starting(roll).or(starting(&rest))?;
    let error = Diagnostic::new("this is another tool's spelling");
    Some(error.at(&cursor.next_span()).hint(*fix))
}
