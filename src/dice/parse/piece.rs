//! Dice as pieces of a longer text, for rules in which a number of dice or a test is worked out in play.

use super::cursor::DiceCursor;
use super::roll::{self, BoundedRoll};
use super::{BoundedTerm, doubt};
use crate::dice::term::{Explosion, RolledDice, Term};
use crate::dice::{Bounds, Dice, Selection};
use crate::source::{Diagnostic, Result, Span, limits};

/// Where the number of some like dice is written.
#[derive(Clone, Copy)]
pub enum DiceCount {
    /// At their start, as in `4d6`. With none there, it is 1.
    Within,
    /// Before them, between brackets.
    Before,
}

/// Like dice, taken apart.
#[derive(Clone, Debug)]
pub struct Handful {
    /// `None` where it is written before them.
    pub count: Option<i64>,
    /// One of them, without the dice that it adds.
    pub die: Dice,
    /// When a die brings another, which is kept or counted by itself.
    pub adds: Option<Explosion>,
    pub selections: Vec<Selection>,
    pub warnings: Vec<Diagnostic>,
    span: Span,
    top: i64,
}

/// The length of the like dice at the start of the span, such as `4d6dl1` or `2d10x2`.
pub fn roll_length(span: &Span, count: DiceCount) -> Result<usize> {
    let mut cursor = DiceCursor::new(span);
    like(&mut cursor, count)?;
    let end_of_roll = cursor.at;
    if !(cursor.eat("x") && cursor.next_is_digit()) {
        return Ok(end_of_roll);
    }
    cursor.number()?;
    Ok(cursor.at)
}

/// The `kh1` that follows so many dice between braces.
pub fn selections(span: &Span, dice: usize) -> Result<Vec<Selection>> {
    let mut cursor = DiceCursor::new(span);
    let selections = roll::selections(&mut cursor, dice, 0)?;
    match cursor.rest() {
        "" => Ok(selections),
        _ => Err(cursor.unexpected("`kh`, `kl`, `dh` or `dl`")),
    }
}

fn like(cursor: &mut DiceCursor, count: DiceCount) -> Result<BoundedRoll> {
    match count {
        DiceCount::Within => roll::counted(cursor),
        DiceCount::Before => {
            let any = BoundedTerm {
                term: Term::Number(0),
                bounds: Bounds::new(0, limits::DICE.most as i64),
            };
            roll::like(cursor, any, 0)
        }
    }
}

impl Handful {
    /// `None` unless the span holds like dice and nothing else.
    pub fn parse(span: &Span, count: DiceCount) -> Option<Self> {
        if !roll::starts_roll(span.text()) {
            return None;
        }
        let mut cursor = DiceCursor::new(span);
        let roll = like(&mut cursor, count).ok()?;
        let written = roll.die.filter(|_| cursor.rest().is_empty())?;
        let RolledDice::Like(like) = roll.roll.dice else {
            return None;
        };
        Some(Self {
            count: match (count, *like.count) {
                (DiceCount::Within, Term::Number(count)) => Some(count),
                _ => None,
            },
            die: Dice::from_text(written.text()).ok()?,
            adds: like.adds,
            selections: roll.roll.selections,
            warnings: cursor.warnings,
            span: span.clone(),
            top: roll.top,
        })
    }

    /// The warning for the `count(...)` that they stand in, if other tools would count them differently.
    pub fn doubt_when_counted(&self, needed: Option<i64>, count: &Span) -> Option<Diagnostic> {
        doubt::of_count(&self.span, self.top, needed, count)
    }
}
