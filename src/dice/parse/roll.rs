//! The grammar of one roll, such as `4d6ro1dl1`.
//!
//! ```text
//! roll    = [number] "d" faces {again} {keep}
//! faces   = number | "%" | "F" | "{" signed {"," signed} "}"
//! again   = "!" | ("ro" | "rr") [comparison] signed
//! keep    = ("kh" | "kl" | "dh" | "dl") [number]
//! ```

use std::ops::Range;

use super::cursor::DiceCursor;
use crate::dice::odds;
use crate::dice::operator::Operator;
use crate::dice::term::{Die, FaceTest, LONGEST_RUN, Roll};
use crate::source::{Result, limits};

/// A reroll or an explosion that stops less often than this would take too long to roll.
const LEAST_CHANCE_TO_STOP: f64 = 1e-4;
const MOST_REROLL_TESTS: usize = 20;

#[derive(Clone, Copy)]
enum Modifier {
    Select(Selection),
    Again(Again),
}

/// Which dice count.
#[derive(Clone, Copy)]
enum Selection {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

/// Why a die is rolled again.
#[derive(Clone, Copy)]
enum Again {
    RerollOnce,
    RerollWhile,
    Explode,
}

const MODIFIERS: [(&str, Modifier); 7] = [
    ("kh", Modifier::Select(Selection::KeepHighest)),
    ("kl", Modifier::Select(Selection::KeepLowest)),
    ("dh", Modifier::Select(Selection::DropHighest)),
    ("dl", Modifier::Select(Selection::DropLowest)),
    ("ro", Modifier::Again(Again::RerollOnce)),
    ("rr", Modifier::Again(Again::RerollWhile)),
    ("!", Modifier::Again(Again::Explode)),
];

/// Whether the text starts with dice, and not with a name or a plain number.
pub fn starts_roll(text: &str) -> bool {
    let after_count = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let Some(faces) = after_count.strip_prefix(['d', 'D']) else {
        return false;
    };
    match faces.strip_prefix(['F', 'f']) {
        Some(after) => {
            let is_modified = MODIFIERS.iter().any(|(word, _)| after.starts_with(word));
            is_modified || !after.starts_with(char::is_alphanumeric)
        }
        None => faces.starts_with(|c: char| c.is_ascii_digit() || c == '%' || c == '{'),
    }
}

/// The cursor has to stand where [`starts_roll`] holds.
pub fn roll(cursor: &mut DiceCursor) -> Result<Roll> {
    let start = cursor.at;
    let count = if cursor.next_is_digit() {
        cursor.number_within(limits::DICE)? as usize
    } else {
        1
    };
    cursor.eat("d");
    let mut die = faces(cursor)?;
    let mut kept = None;
    let top = die.bounds().high;
    loop {
        refuse_bang_equals(cursor, start)?;
        let modifier_start = cursor.at;
        match cursor.eat_any(&MODIFIERS) {
            Some(Modifier::Select(selection)) => {
                let from = kept.unwrap_or(0..count);
                kept = Some(select(cursor, from, selection, modifier_start)?);
            }
            Some(Modifier::Again(_)) if kept.is_some() => {
                let error = cursor.error(
                    modifier_start,
                    "rerolls and `!` go before keeping or dropping",
                );
                return Err(error.hint("as in `4d6ro1dl1`"));
            }
            Some(Modifier::Again(again)) => {
                die = roll_again(cursor, die, again, top, start)?;
                refuse_endless(cursor, &die, start)?;
            }
            None => break,
        }
    }
    refuse_bare_letter(cursor, start)?;
    let kept = kept.unwrap_or(0..count);
    Ok(Roll { count, die, kept })
}

fn faces(cursor: &mut DiceCursor) -> Result<Die> {
    let start = cursor.at;
    if cursor.eat("%") {
        return Ok(Die::Plain(100));
    }
    if cursor.eat("f") {
        return Ok(Die::Faces(vec![-1, 0, 1]));
    }
    if cursor.eat("{") {
        let mut faces = vec![cursor.signed_number()?];
        while cursor.expect(",").is_ok() {
            faces.push(cursor.signed_number()?);
        }
        cursor.expect("}")?;
        return Ok(Die::Faces(faces));
    }
    match cursor.number_within(limits::FACES)? {
        0 => Err(cursor.error(start, "a die needs at least one face")),
        66 => {
            let row = |tens: i64| (1..=6).map(move |ones| 10 * tens + ones);
            Ok(Die::Faces((1..=6).flat_map(row).collect()))
        }
        faces => Ok(Die::Plain(faces)),
    }
}

/// The places that are left of those that were `kept`.
fn select(
    cursor: &mut DiceCursor,
    kept: Range<usize>,
    selection: Selection,
    start: usize,
) -> Result<Range<usize>> {
    let amount = if cursor.next_is_digit() {
        cursor.number()? as usize
    } else {
        1
    };
    let left = kept.len();
    if amount > left {
        let message = format!("this needs {amount} dice, and there are only {left}");
        return Err(cursor.error(start, message));
    }
    Ok(match selection {
        Selection::KeepHighest => kept.end - amount..kept.end,
        Selection::KeepLowest => kept.start..kept.start + amount,
        Selection::DropHighest => kept.start..kept.end - amount,
        Selection::DropLowest => kept.start + amount..kept.end,
    })
}

/// `top` is the highest face of the die before any modifier.
fn roll_again(
    cursor: &mut DiceCursor,
    die: Die,
    again: Again,
    top: i64,
    start: usize,
) -> Result<Die> {
    match (again, die) {
        (Again::Explode, die) if die.explodes() => {
            Err(cursor.error(start, "one `!` is enough: additions explode too"))
        }
        (Again::Explode, _) if top.unsigned_abs() > (i64::MAX / 4 / LONGEST_RUN) as u64 => {
            let message = "this can overflow: the top face is too large to explode";
            Err(cursor.error(start, message))
        }
        (Again::Explode, die) => Ok(Die::Explode(Box::new(die), top)),
        (Again::RerollWhile, Die::RerollWhile(die, mut tests))
            if tests.len() < MOST_REROLL_TESTS =>
        {
            tests.push(test(cursor)?);
            Ok(Die::RerollWhile(die, tests))
        }
        (Again::RerollOnce | Again::RerollWhile, die) if die.rerolls() => {
            let error = cursor.error(start, "a die takes one kind of reroll");
            Err(error.hint("join them, as in `ro<=2`"))
        }
        (Again::RerollOnce, die) => Ok(Die::RerollOnce(Box::new(die), test(cursor)?)),
        (Again::RerollWhile, die) => Ok(Die::RerollWhile(Box::new(die), vec![test(cursor)?])),
    }
}

fn test(cursor: &mut DiceCursor) -> Result<FaceTest> {
    let operator = cursor.comparison().unwrap_or(Operator::Equal);
    let number = cursor.signed_number()?;
    Ok(FaceTest { operator, number })
}

fn refuse_endless(cursor: &DiceCursor, die: &Die, start: usize) -> Result<()> {
    let error = |message: &str| cursor.error(start, message);
    match odds::chance_to_stop(die) {
        None => Err(error("this die is too large to reroll")),
        Some(0.0) => Err(error("this roll could never end").hint("every face rolls again")),
        Some(..LEAST_CHANCE_TO_STOP) => Err(error("this roll would almost never end")),
        Some(_) => Ok(()),
    }
}

fn refuse_bang_equals(cursor: &DiceCursor, start: usize) -> Result<()> {
    if !cursor.rest().starts_with("!=") {
        return Ok(());
    }
    let dice = cursor.since(start);
    let error = cursor.error(start, "`!=` right after dice can be read two ways");
    Err(error.hint(format!(
        "write `{dice} != N` for \"is not N\", or `{dice}! == N` for exploding dice"
    )))
}

/// Tools disagree on what a bare `d`, `k` or `r` means, so we take none of them.
fn refuse_bare_letter(cursor: &mut DiceCursor, start: usize) -> Result<()> {
    const READINGS: [(&str, [(&str, &str); 2]); 3] = [
        ("d", [("dl", "drop the lowest"), ("dh", "drop the highest")]),
        ("k", [("kh", "keep the highest"), ("kl", "keep the lowest")]),
        (
            "r",
            [
                ("ro", "reroll once"),
                ("rr", "reroll until it no longer applies"),
            ],
        ),
    ];
    let dice = cursor.since(start);
    let Some(readings) = cursor.eat_any(&READINGS) else {
        return Ok(());
    };
    let amount_start = cursor.at;
    cursor.comparison();
    cursor.digits();
    let amount = cursor.since(amount_start);
    let [one, other] =
        readings.map(|(word, meaning)| format!("`{dice}{word}{amount}` to {meaning}"));
    let message = format!("tools read `{}` in different ways", cursor.since(start));
    Err(cursor
        .error(start, message)
        .hint(format!("write {one}, or {other}")))
}
