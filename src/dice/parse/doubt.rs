//! Warnings for forms that we read in one way and other dice tools in another. Each gives a spelling for both.

use super::roll::BoundedRoll;
use crate::dice::operator::Operator;
use crate::dice::term::FaceTest;
use crate::source::{Diagnostic, Span, names};

/// Something that a form may be taken for, and how to say only that.
struct Meaning<'a> {
    words: &'a str,
    spelling: String,
}

fn warning(span: &Span, ours: &Meaning, theirs: &Meaning) -> Diagnostic {
    let written = names::shortened(span.text(), 40);
    let message = format!(
        "here `{written}` {}, but in some other tools it {}",
        ours.words, theirs.words
    );
    Diagnostic::new(message).at(span).hint(format!(
        "write `{}` for our meaning, or `{}` for theirs",
        ours.spelling, theirs.spelling
    ))
}

/// Whether the text of some dice ends in a `!` that does not say what becomes of the added dice.
fn ends_in_plain_explosion(dice: &str) -> bool {
    dice.ends_with('!') && !dice.ends_with("!!")
}

/// `2d6ro<2`, where `before` is all up to the test.
pub fn of_reroll(before: &str, test: FaceTest, span: &Span) -> Option<Diagnostic> {
    let number = test.number;
    let (sign, nearest) = match test.operator {
        Operator::Less => ("<=", number.checked_sub(1)?),
        Operator::Greater => (">=", number.checked_add(1)?),
        _ => return None,
    };
    let ours = Meaning {
        words: &format!("does not reroll a {number}"),
        spelling: format!("{before}{sign}{nearest}"),
    };
    let theirs = Meaning {
        words: "does",
        spelling: format!("{before}{sign}{number}"),
    };
    Some(warning(span, &ours, &theirs))
}

/// `4d6!kh3`, where `dice` is all up to the keeping or dropping.
pub fn of_kept(dice: &str, span: &Span) -> Option<Diagnostic> {
    let selections = &span.text()[dice.len()..];
    let ours = Meaning {
        words: "takes a die and its explosions as one die",
        spelling: format!("{dice}!{selections}"),
    };
    let theirs = Meaning {
        words: "keeps or drops each added die by itself",
        spelling: format!("{dice}each{selections}"),
    };
    ends_in_plain_explosion(dice).then(|| warning(span, &ours, &theirs))
}

/// `count(6d10!>=7)`. A test that only an exploded total can pass leaves no doubt of what is meant.
pub fn of_count(dice: &Span, top: i64, needed: Option<i64>, span: &Span) -> Option<Diagnostic> {
    if !ends_in_plain_explosion(dice.text()) || needed.is_some_and(|needed| needed > top) {
        return None;
    }
    let (before, after) = span.text().split_at(dice.range.end - span.range.start);
    let ours = Meaning {
        words: "counts a die and its explosions as one die",
        spelling: format!("{before}!{after}"),
    };
    let theirs = Meaning {
        words: "counts each added die",
        spelling: format!("{before}each{after}"),
    };
    Some(warning(span, &ours, &theirs))
}

/// What follows the total of some dice with no space between: `2d8!>=7`, `8d6>=5` or `d8x8`.
pub fn of_total(dice: &Span, roll: &BoundedRoll) -> Option<Diagnostic> {
    let top = roll.top;
    let after = &dice.source.text[dice.range.end..];
    let sign = after.len() - after.trim_start_matches(['<', '>', '=', 'x', 'X']).len();
    let (sign, after) = after.split_at(sign);
    let digits = &after[..after.bytes().take_while(u8::is_ascii_digit).count()];
    let number: i64 = digits.parse().ok().filter(|number| *number <= top)?;
    if after[digits.len()..].starts_with(['d', 'D']) {
        return None;
    }
    let end = dice.range.end + sign.len() + digits.len();
    let span = Span::new(&dice.source, dice.range.start..end);
    let dice = dice.text();
    let compares = Meaning {
        words: "compares the total",
        spelling: format!("{dice} {sign} {number}"),
    };
    let (ours, theirs) = match sign {
        "x" | "X" if number == top => {
            let multiplies = Meaning {
                words: &format!("multiplies by {number}"),
                spelling: format!("{dice}*{number}"),
            };
            let explodes = Meaning {
                words: &format!("explodes on {number}"),
                spelling: format!("{dice}!"),
            };
            return Some(warning(&span, &multiplies, &explodes));
        }
        "<" | "<=" | ">" | ">=" | "=" if dice.ends_with('!') => {
            let explodes = Meaning {
                words: "says which faces explode",
                spelling: format!("{}!on{sign}{number}", dice.trim_end_matches('!')),
            };
            (compares, explodes)
        }
        // The total of so many dice is seldom compared with a number that one of them can show.
        ">" | ">=" if roll.kept.low > 2 || (roll.kept.low == 2 && roll.die.is_none()) => {
            let counts = Meaning {
                words: "counts the dice that pass",
                spelling: format!("count({dice}{sign}{number})"),
            };
            (compares, counts)
        }
        _ => return None,
    };
    Some(warning(&span, &ours, &theirs))
}
