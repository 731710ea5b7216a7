//! The grammar of one die with its modifiers, such as `d6ro1!`.
//!
//! ```text
//! die      = "d" faces {modifier}
//! faces    = number | "%" | "F" | "{" signed {"," signed} "}"
//! modifier = ("ro" | "rr") test | ("min" | "max") signed | ("!" | "!!") {"on" test | "once" | "each"}
//! test     = [comparison] signed
//! ```

use super::cursor::DiceCursor;
use super::doubt;
use crate::dice::bounds::Bounds;
use crate::dice::odds;
use crate::dice::operator::Operator;
use crate::dice::term::{Die, Explosion, FaceTest, Repeat};
use crate::source::{Result, limits};

/// A reroll or an explosion that stops less often than this would take too long to roll.
const LEAST_CHANCE_TO_STOP: f64 = 1e-4;
const MOST_REROLL_TESTS: usize = 20;

#[derive(Clone, Copy)]
enum Modifier {
    RerollOnce,
    RerollWhile,
    Explode,
    AtLeast,
    AtMost,
}

const MODIFIERS: [(&str, Modifier); 6] = [
    ("ro", Modifier::RerollOnce),
    ("rr", Modifier::RerollWhile),
    ("!!", Modifier::Explode),
    ("!", Modifier::Explode),
    ("min", Modifier::AtLeast),
    ("max", Modifier::AtMost),
];

/// A die as far as it has been read.
pub struct ModifiedDie {
    pub die: Die,
    /// As in [`LikeRoll`](crate::dice::term::LikeRoll).
    pub adds: Option<Explosion>,
    /// Its highest face, which `!` explodes on.
    pub top: i64,
    /// Where its text ends, or where the `!` of its `adds` stands.
    pub end: usize,
}

/// The cursor stands at the `d`, and the whole roll began at `start`.
pub fn die(cursor: &mut DiceCursor, start: usize) -> Result<ModifiedDie> {
    cursor.eat("d");
    let die = faces(cursor)?;
    let mut read = ModifiedDie {
        top: die.bounds().high,
        die,
        adds: None,
        end: cursor.at,
    };
    loop {
        refuse_bang_equals(cursor, start)?;
        let modifier_start = cursor.at;
        let Some(modifier) = cursor.eat_any(&MODIFIERS) else {
            return Ok(read);
        };
        if read.adds.is_some() {
            let error = cursor.error(modifier_start, "this goes before `!each`");
            return Err(error.hint("as in `6d10ro1!each`"));
        }
        read = read.modified(cursor, modifier, start)?;
        read.end = match read.adds {
            Some(_) => modifier_start,
            None => cursor.at,
        };
    }
}

/// Refuses a modifier of the die that comes after keeping or dropping.
pub fn refuse_late_modifier(cursor: &mut DiceCursor, start: usize) -> Result<()> {
    refuse_bang_equals(cursor, start)?;
    let modifier_start = cursor.at;
    if cursor.eat_any(&MODIFIERS).is_none() {
        return Ok(());
    }
    let message = "rerolls, `min`, `max` and `!` go before keeping or dropping";
    let error = cursor.error(modifier_start, message);
    Err(error.hint("right after the die, as in `4d6ro1dl1` or `{d8!,d6!}kh1`"))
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
        if cursor.rest().starts_with("..") || cursor.rest().starts_with(':') {
            return Err(cursor.unexpected("every face by itself, as in `d{1,1,2,3}`"));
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

impl ModifiedDie {
    fn modified(self, cursor: &mut DiceCursor, modifier: Modifier, start: usize) -> Result<Self> {
        let die = match (modifier, self.die) {
            (Modifier::Explode, die) => return Self { die, ..self }.exploding(cursor, start),
            (Modifier::AtLeast, die) => {
                let allowed = Bounds::new(cursor.signed_number()?, i64::MAX);
                return Ok(Self { die, ..self }.clamped(allowed));
            }
            (Modifier::AtMost, die) => {
                let allowed = Bounds::new(i64::MIN, cursor.signed_number()?);
                return Ok(Self { die, ..self }.clamped(allowed));
            }
            (Modifier::RerollWhile, Die::RerollWhile(die, mut tests))
                if tests.len() < MOST_REROLL_TESTS =>
            {
                tests.push(test(cursor, start)?);
                Die::RerollWhile(die, tests)
            }
            (Modifier::RerollOnce | Modifier::RerollWhile, die) if die.rerolls() => {
                let error = cursor.error(start, "a die takes one kind of reroll");
                return Err(error.hint("join them, as in `ro<=2`"));
            }
            (Modifier::RerollOnce, die) => Die::RerollOnce(Box::new(die), test(cursor, start)?),
            (Modifier::RerollWhile, die) => {
                Die::RerollWhile(Box::new(die), vec![test(cursor, start)?])
            }
        };
        if let Die::RerollWhile(inner, tests) = &die {
            refuse_endless(cursor, inner, tests, start)?;
        }
        Ok(Self { die, ..self })
    }

    fn clamped(self, allowed: Bounds) -> Self {
        let die = match self.die {
            Die::Clamp(inner, earlier) => Die::Clamp(inner, earlier.clamped(allowed)),
            die => Die::Clamp(Box::new(die), allowed),
        };
        Self {
            die,
            top: self.top.clamp(allowed.low, allowed.high),
            ..self
        }
    }

    /// Reads what follows a `!`.
    fn exploding(self, cursor: &mut DiceCursor, start: usize) -> Result<Self> {
        if self.die.explodes() {
            return Err(cursor.error(start, "one `!` is enough: additions explode too"));
        }
        let mut on = None;
        let mut repeat = Repeat::Endlessly;
        let mut adds_dice = false;
        loop {
            if cursor.eat("once") {
                repeat = Repeat::Once;
            } else if cursor.eat("each") {
                adds_dice = true;
            } else if on.is_none() && cursor.eat("on") {
                on = Some(self.exploding_faces(cursor, start)?);
            } else {
                break;
            }
        }
        let on = on.unwrap_or(FaceTest::equal_to(self.top));
        let explosion = Explosion { on, repeat };
        if explosion.total(self.die.bounds()).1 {
            let message = "this can overflow: the faces are too large to explode";
            return Err(cursor.error(start, message));
        }
        if repeat == Repeat::Endlessly {
            refuse_endless(cursor, &self.die, &[on], start)?;
        }
        if adds_dice {
            let adds = Some(explosion);
            return Ok(Self { adds, ..self });
        }
        let die = Die::Explode(Box::new(self.die), explosion);
        Ok(Self { die, ..self })
    }

    fn exploding_faces(&self, cursor: &mut DiceCursor, start: usize) -> Result<FaceTest> {
        let test_start = cursor.at;
        let on = written_test(cursor)?;
        let faces = self.die.bounds();
        if on.passing(faces).is_none() {
            let error = cursor.error(test_start, "no face of this die would explode");
            return Err(error.hint(format!("its faces are {faces}")));
        }
        if cursor.rest().starts_with("..") {
            let error = cursor.error(start, "the faces that explode are given by a comparison");
            return Err(error.hint("as in `d10!on>=9`"));
        }
        Ok(on)
    }
}

/// The test of a reroll.
fn test(cursor: &mut DiceCursor, start: usize) -> Result<FaceTest> {
    let before = cursor.since(start);
    let test = written_test(cursor)?;
    let doubt = doubt::of_reroll(before, test, &cursor.span_since(start));
    cursor.warnings.extend(doubt);
    Ok(test)
}

fn written_test(cursor: &mut DiceCursor) -> Result<FaceTest> {
    let operator = cursor.comparison().unwrap_or(Operator::Equal);
    let number = cursor.signed_number()?;
    Ok(FaceTest { operator, number })
}

fn refuse_endless(cursor: &DiceCursor, die: &Die, tests: &[FaceTest], start: usize) -> Result<()> {
    let error = |message: &str| cursor.error(start, message);
    match odds::chance_to_stop(die, tests) {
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
