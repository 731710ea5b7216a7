//! The grammar of one roll, such as `4d6ro1dl1`.
//!
//! ```text
//! roll      = ([number | "(" expression ")"] die | "{" expression "," expression {"," expression} "}") {selection}
//! selection = ("kh" | "kl" | "dh" | "dl") [number]
//! ```

use super::cursor::DiceCursor;
use super::die::{self, ModifiedDie};
use super::{BoundedTerm, doubt, foreign};
use crate::dice::bounds::Bounds;
use crate::dice::operator::Operator;
use crate::dice::selection::{Selection, SelectionKind};
use crate::dice::term::{LikeRoll, Roll, RolledDice};
use crate::source::{Result, Span, limits, names};

const SELECTIONS: [(&str, SelectionKind); 4] = [
    ("kh", SelectionKind::KeepHighest),
    ("kl", SelectionKind::KeepLowest),
    ("dh", SelectionKind::DropHighest),
    ("dl", SelectionKind::DropLowest),
];

/// A word that goes on from `dF` with one of these is dice. Any other is a name.
const AFTER_FUDGE_DIE: [&str; 6] = ["kh", "kl", "dh", "dl", "ro", "rr"];

pub struct BoundedRoll {
    pub roll: Roll,
    /// Of the number of dice that are kept.
    pub kept: Bounds,
    /// Of their total. `None` if it can overflow.
    pub total: Option<Bounds>,
    /// The highest face of any of its dice, before an explosion.
    pub top: i64,
    /// For like dice, one of them, without the `!` that adds dice by themselves.
    pub die: Option<Span>,
}

/// Whether the text starts with like dice, and not with a name or a plain number.
pub fn starts_roll(text: &str) -> bool {
    let after_count = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let Some(faces) = after_count.strip_prefix(['d', 'D']) else {
        return false;
    };
    match faces.strip_prefix(['F', 'f']) {
        Some(after) => {
            after_count.len() < text.len() && after.starts_with(['m', 'M'])
                || AFTER_FUDGE_DIE.iter().any(|word| after.starts_with(word))
                || !after.starts_with(char::is_alphanumeric)
        }
        None => faces.starts_with(|c: char| c.is_ascii_digit() || c == '%' || c == '{'),
    }
}

/// Whether the text starts with dice that have no number before their `d`.
pub fn starts_die(text: &str) -> bool {
    text.starts_with(['d', 'D']) && starts_roll(text)
}

/// The cursor has to stand where [`starts_roll`] holds.
pub fn counted(cursor: &mut DiceCursor) -> Result<BoundedRoll> {
    let start = cursor.at;
    let count = if cursor.next_is_digit() {
        cursor.number_within(limits::DICE)?
    } else {
        1
    };
    like(cursor, BoundedTerm::number(count), start)
}

/// What follows the number of dice, which was read from `start` on.
pub fn like(cursor: &mut DiceCursor, count: BoundedTerm, start: usize) -> Result<BoundedRoll> {
    refuse_impossible_count(cursor, count.bounds, start)?;
    let die_start = cursor.at;
    let ModifiedDie {
        die,
        adds,
        top,
        end,
    } = die::die(cursor, start)?;
    let most = count.bounds.high * adds.map_or(1, |adds| 1 + adds.most_added());
    let before_selections = cursor.since(start);
    let selections = selections(cursor, most as usize, start)?;
    if !selections.is_empty() {
        let doubt = doubt::of_kept(before_selections, &cursor.span_since(start));
        cursor.warnings.extend(doubt);
    }
    let kept_of = |dice: i64| Selection::kept(&selections, dice as usize).len() as i64;
    let kept = Bounds::new(kept_of(count.bounds.low), kept_of(most));
    let (total, overflows) = die.bounds().after(Operator::Multiply, kept);
    let count = Box::new(count.term);
    let dice = RolledDice::Like(LikeRoll { count, die, adds });
    Ok(BoundedRoll {
        roll: Roll { dice, selections },
        kept,
        total: (!overflows).then_some(total),
        top,
        die: Some(cursor.span_of(die_start..end)),
    })
}

/// What follows the members of a group, which were read from `start` on.
pub fn unlike(
    cursor: &mut DiceCursor,
    members: Vec<BoundedTerm>,
    start: usize,
) -> Result<BoundedRoll> {
    let too_many = limits::DICE.check(members.len());
    too_many.map_err(|error| error.at(&cursor.span_since(start)))?;
    let selections = selections(cursor, members.len(), start)?;
    let kept = Selection::kept(&selections, members.len());
    // The die at a place lies between the low bound and the high bound that are at that place.
    let total_of = |end: fn(Bounds) -> i64| {
        let mut ends: Vec<i64> = members.iter().map(|member| end(member.bounds)).collect();
        ends.sort_unstable();
        let kept = &ends[kept.clone()];
        let size = |total: i64, end: &i64| total.checked_add(end.checked_abs()?);
        kept.iter().try_fold(0, size).map(|_| kept.iter().sum())
    };
    let total = total_of(|bounds| bounds.low).zip(total_of(|bounds| bounds.high));
    let tops = members.iter().map(|member| member.bounds.high);
    let top = tops.max().unwrap_or_default();
    let dice = RolledDice::Unlike(members.into_iter().map(|member| member.term).collect());
    Ok(BoundedRoll {
        roll: Roll { dice, selections },
        kept: Bounds::only(kept.len() as i64),
        total: total.map(|(low, high)| Bounds::new(low, high)),
        top,
        die: None,
    })
}

fn refuse_impossible_count(cursor: &DiceCursor, count: Bounds, start: usize) -> Result<()> {
    let written = cursor.since(start);
    let inner = written
        .strip_prefix('(')
        .and_then(|it| it.strip_suffix(')'));
    let inner = names::shortened(inner.unwrap_or(written), 40);
    if count.low < 0 {
        let error = cursor.error(start, "the number of dice can be below zero");
        return Err(error.hint(format!("keep it from that, as in `(max(0, {inner}))`")));
    }
    limits::DICE.check(count.high).map_err(|error| {
        let hint = format!("give it a most, as in `(min(100, {inner}))`");
        error.at(&cursor.span_since(start)).hint(hint)
    })
}

/// The end of a roll that began at `start`, and has at most so many dice.
pub fn selections(cursor: &mut DiceCursor, most: usize, start: usize) -> Result<Vec<Selection>> {
    let mut selections = Vec::new();
    let mut kept = 0..most;
    loop {
        let selection_start = cursor.at;
        let Some(kind) = cursor.eat_any(&SELECTIONS) else {
            break;
        };
        let amount = if cursor.next_is_digit() {
            cursor.number()? as usize
        } else {
            1
        };
        let left = kept.len();
        if amount > left {
            let message = format!("this needs {amount} dice, and there are only {left}");
            return Err(cursor.error(selection_start, message));
        }
        let selection = Selection { kind, amount };
        kept = selection.of(kept);
        selections.push(selection);
    }
    die::refuse_late_modifier(cursor, start)?;
    foreign::refuse_modifier(cursor, start)?;
    Ok(selections)
}
