//! The IR as text, for people who work on the binder or the engines. `simulate trace SCENARIO --ir` prints it.
//!
//! Each line is a place and its operation. `s3` is a slot of the state, `t9` is any other slot, and a constant is
//! written as its value. `fault 2` and `note 2` are numbers in the fight's lists of those.

use std::fmt;

use super::{Array, Fight, Op, Slot};
use crate::dice::Operator;

/// Of a fight that has passed [`Fight::verify`].
pub struct Listing<'a>(pub &'a Fight);

impl fmt::Display for Listing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let code = &self.0.code;
        writeln!(out, "state = {:?}", &code.slots[..code.state])?;
        for (number, list) in code.lists.iter().enumerate() {
            writeln!(out, "list{number} = {list:?}")?;
        }
        for (number, dice) in self.0.interned.dice().enumerate() {
            writeln!(out, "dice[{number}] = {dice}")?;
        }
        for (place, op) in code.ops.iter().enumerate() {
            let text = self.operation(*op);
            match op.result() {
                Some(to) => writeln!(out, "{place:>4}  {} = {text}", self.slot(to))?,
                None => writeln!(out, "{place:>4}  {text}")?,
            }
        }
        Ok(())
    }
}

impl Listing<'_> {
    fn slot(&self, slot: Slot) -> String {
        let code = &self.0.code;
        match code.constant(slot) {
            Some(value) => value.to_string(),
            None if (slot as usize) < code.state => format!("s{slot}"),
            None => format!("t{slot}"),
        }
    }

    fn array(&self, array: Array) -> String {
        let last = array.first + array.length - 1;
        format!("{{{}..{}}}", self.slot(array.first), self.slot(last))
    }

    fn math(&self, operator: Operator, a: Slot, b: Slot) -> String {
        format!("{} {} {}", self.slot(a), operator.symbol(), self.slot(b))
    }

    /// All but the slot of its result.
    fn operation(&self, op: Op) -> String {
        let slot = |slot| self.slot(slot);
        match op {
            Op::Copy { from, .. } => slot(from),
            Op::Math { operator, a, b, .. } => self.math(operator, a, b),
            Op::Checked {
                operator,
                a,
                b,
                fault,
                ..
            } => format!("{} else fault {fault}", self.math(operator, a, b)),
            Op::Select { test, yes, no, .. } => {
                format!("if {} then {} else {}", slot(test), slot(yes), slot(no))
            }
            Op::Fetch {
                list,
                low: 0,
                index,
                ..
            } => format!("list{list}[{}]", slot(index)),
            Op::Fetch {
                list, low, index, ..
            } => format!("list{list}[{} - {low}]", slot(index)),
            Op::Load { array, index, .. } => format!("{}[{}]", self.array(array), slot(index)),
            Op::Store { array, index, from } => {
                format!("{}[{}] = {}", self.array(array), slot(index), slot(from))
            }
            Op::Clear(array) => format!("clear {}", self.array(array)),
            Op::Insert { array, from } => {
                format!("insert {} into {}", slot(from), self.array(array))
            }
            Op::Die { faces, .. } => format!("die {}", slot(faces)),
            Op::Roll { dice, .. } => format!("roll dice[{}]", slot(dice)),
            Op::Tally { counter, amount } => {
                format!("counter[{}] += {}", slot(counter), slot(amount))
            }
            Op::Within {
                value,
                bounds,
                fault,
            } => format!("check {} is {bounds} else fault {fault}", slot(value)),
            Op::Jump(target) => format!("jump to {target}"),
            Op::Unless { test, target } => format!("unless {} jump to {target}", slot(test)),
            Op::Loop {
                target,
                steps,
                fault,
            } => format!("loop to {target} for {steps} steps else fault {fault}"),
            Op::Round { exit } => format!("at max_rounds jump to {exit}"),
            Op::Show(value) => format!("show {}", slot(value)),
            Op::Note(note) => format!("note {note}"),
            Op::Label(label) => format!("label {label}"),
            Op::Halt => "halt".to_owned(),
        }
    }
}
