//! A pool: dice that are rolled together, and kept sorted with the highest first.

use super::roll;
use crate::dice::{Bounds, Operator};
use crate::fight::build::{Builder, LoopSize, Value, WriteLoops, Writer, Written};
use crate::fight::fault::Cause;
use crate::fight::value_set::ValueSet;
use crate::fight::{Array, Interned, Note};
use crate::source::{Span, limits};

const MOST_DICE_TOLD: u32 = 40;

#[derive(Clone)]
pub struct Pool {
    dice: Array,
    pub size: Value,
    /// All that one of its dice can show.
    known: ValueSet,
}

/// So many dice that are alike.
pub struct PoolPart {
    pub count: Value,
    pub die: PoolDie,
}

/// What is rolled for each place in a pool.
pub enum PoolDie {
    Faces(Value),
    Dice(Value),
}

impl PoolDie {
    fn roll(&self, builder: &mut Builder, interned: &Interned) -> Value {
        match self {
            Self::Faces(faces) => roll::die(builder, faces),
            Self::Dice(dice) => roll::roll(builder, interned, dice),
        }
    }

    fn results(&self, interned: &Interned) -> ValueSet {
        match self {
            Self::Faces(faces) => Bounds::new(1, faces.bounds().high).into(),
            Self::Dice(dice) => roll::results(interned, dice),
        }
    }
}

impl Pool {
    pub fn roll(
        builder: &mut Builder,
        interned: &Interned,
        parts: &[PoolPart],
        span: &Span,
    ) -> Written<Self> {
        let mut size = Value::ZERO;
        for part in parts {
            size = builder.math(Operator::Add, &size, &part.count);
        }
        let sizes = Bounds::new(0, limits::DICE.most as i64);
        let too_many = || Cause::Range("the number of dice in a roll".to_owned(), sizes);
        let size = builder.within(size, sizes, span, too_many)?;
        let dice = builder.sorted_array(size.bounds().high as usize);
        for PoolPart { count, die } in parts {
            builder.counting(&Value::ONE, count, LoopSize::new(10, span), |builder, _| {
                let rolled = die.roll(builder, interned);
                builder.insert(dice, &rolled);
                Ok(())
            })?;
        }
        let results = parts.iter().map(|part| part.die.results(interned));
        let known = results.reduce(ValueSet::join).unwrap_or(ValueSet::only(0));
        let pool = Self { dice, size, known };
        if builder.is_telling() {
            pool.tell(builder);
        }
        Ok(pool)
    }

    fn tell(&self, builder: &mut Builder) {
        let places = 0..self.dice.length.min(MOST_DICE_TOLD) as usize;
        let dice: Vec<Value> = places
            .map(|place| builder.load(self.dice, &place.into(), Bounds::ANY))
            .collect();
        let shown: Vec<&Value> = [&self.size].into_iter().chain(&dice).collect();
        builder.tell(Note::Pool, &shown);
    }

    /// The die at a place that is counted from 1.
    pub fn die_at(&self, builder: &mut Builder, place: Value, span: &Span) -> Written<Value> {
        let places = Bounds::new(1, i64::from(self.dice.length));
        let place = builder.within(place, places, span, || Cause::Pool)?;
        let is_past = builder.math(Operator::Greater, &place, &self.size);
        builder.when(&is_past, |builder| builder.fail(&place, Cause::Pool, span))?;
        let index = builder.math_with(Operator::Subtract, &place, 1);
        Ok(builder.load(self.dice, &index, self.known))
    }
}
