//! Rolling dice, and rolling against a needed roll.

use crate::dice::{Bounds, Operator};
use crate::fight::build::{Builder, Value, Writer, Written};
use crate::fight::value_set::ValueSet;
use crate::fight::{Interned, Note, Op};
use crate::source::Span;
use crate::table::Contest;

pub fn die(builder: &mut Builder, faces: &Value) -> Value {
    let known = Bounds::new(1, faces.bounds().high.max(1));
    let faces = builder.slot(faces);
    Value::held(builder.compute(|to| Op::Die { to, faces }), known.into())
}

/// All that some dice can give.
pub fn results(interned: &Interned, dice: &Value) -> ValueSet {
    let all = dice.known().values();
    let bounds = all.map(|dice| interned.dice_at(dice).bounds());
    bounds.reduce(Bounds::join).unwrap_or(Bounds::ANY).into()
}

pub fn roll(builder: &mut Builder, interned: &Interned, dice: &Value) -> Value {
    if let Some(dice) = dice.constant()
        && let Some(faces) = interned.dice_at(dice).as_plain_die()
    {
        return die(builder, &Value::Constant(faces));
    }
    let as_number = |dice: i64| interned.dice_at(dice).as_number();
    if dice.known().values().all(|dice| as_number(dice).is_some()) {
        return builder.map(dice, |dice| as_number(dice).unwrap_or(0));
    }
    let costs = dice
        .known()
        .values()
        .map(|dice| interned.dice_at(dice).cost());
    builder.extra_dice += costs.max().map_or(0, |cost| cost - 1);
    let known = results(interned, dice);
    let dice = builder.slot(dice);
    Value::held(builder.compute(|to| Op::Roll { to, dice }), known)
}

/// One of the numbers of a needed roll, or of a cell with several values.
pub fn part(builder: &mut Builder, interned: &Interned, whole: &Value, at: usize) -> Value {
    builder.map(whole, |list| {
        interned.list(list).get(at).copied().unwrap_or(0)
    })
}

/// A try at a needed roll, such as `19*13`.
pub struct NeededAttempt<'a> {
    pub contest: &'a Contest,
    pub needed: Value,
    /// It eases only the first roll.
    pub bonus: Value,
    pub span: &'a Span,
}

impl NeededAttempt<'_> {
    /// Whether every roll is met. Rolling stops at the first that is not.
    pub fn meets(&self, builder: &mut Builder, interned: &mut Interned) -> Written<Value> {
        let dice = Value::Constant(interned.add_dice(&self.contest.dice));
        let rolls = builder.map(&self.needed, |needed| interned.list(needed).len() as i64);
        let mut met = builder.math_with(Operator::Greater, &rolls, 0);
        for at in 0..rolls.bounds().high {
            let has_another = builder.math_with(Operator::Greater, &rolls, at);
            let goes_on = builder.math(Operator::And, &met, &has_another);
            let if_stopped = if has_another.truth() == Some(true) {
                Value::FALSE
            } else {
                met
            };
            met = builder.choose(
                &goes_on,
                |builder| self.meets_one(builder, interned, &dice, at as usize),
                |_| Ok(if_stopped),
            )?;
        }
        Ok(met)
    }

    fn meets_one(
        &self,
        builder: &mut Builder,
        interned: &Interned,
        dice: &Value,
        at: usize,
    ) -> Written<Value> {
        let (eases, passes) = if self.contest.under {
            (Operator::Add, Operator::AtMost)
        } else {
            (Operator::Subtract, Operator::AtLeast)
        };
        let number = part(builder, interned, &self.needed, at);
        let bonus = if at == 0 { &self.bonus } else { &Value::ZERO };
        let eased = builder.checked(eases, &number, bonus, self.span)?;
        let rolled = roll(builder, interned, dice);
        let met = builder.math(passes, &rolled, &eased);
        builder.tell(Note::Meets, &[&eased, bonus, &met]);
        Ok(met)
    }
}
