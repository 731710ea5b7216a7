//! The verifier: it checks what the engines take for granted about the IR. The tests run it on every fight they can find.

use std::fmt;

use super::{Code, Fight, Op};

/// A mistake of the binder's, at this place in the code.
#[derive(Debug, PartialEq)]
pub struct Malformed {
    place: usize,
    defect: CodeDefect,
}

#[derive(Debug, PartialEq)]
enum CodeDefect {
    NoSuchSlot,
    NoSuchList,
    NoSuchDice,
    NoSuchCounter,
    NoSuchFault,
    NoSuchNote,
    EmptyArray,
    WritesAConstant,
    LabelIsLeft,
    /// Only a loop goes backward, since only a loop counts toward the limit of steps.
    JumpsTheWrongWay,
    /// Only the loop through one word of a large set may take none, and the loop over the words is then counted for it.
    LoopTakesNoSteps,
    RunsOffTheEnd,
    ReadsUnwrittenSlot(usize),
}

impl fmt::Display for Malformed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "the IR is malformed at {}: {:?}",
            self.place, self.defect
        )
    }
}

fn require(holds: bool, defect: CodeDefect) -> Result<(), CodeDefect> {
    if holds { Ok(()) } else { Err(defect) }
}

impl Fight {
    pub fn verify(&self) -> Result<(), Malformed> {
        for (place, &op) in self.code.ops.iter().enumerate() {
            let at_place = |defect| Malformed { place, defect };
            check_slots(&self.code, op).map_err(at_place)?;
            check_jump(&self.code, op, place).map_err(at_place)?;
            self.check_references(op).map_err(at_place)?;
        }
        check_written_before_read(&self.code)
    }

    /// A number that is only known in play is clamped by the engines, so only constants are checked.
    fn check_references(&self, op: Op) -> Result<(), CodeDefect> {
        let is_below = |slot, count: usize| {
            let number = self.code.constant(slot).unwrap_or(0);
            (0..count as i64).contains(&number)
        };
        match op {
            Op::Fetch { list, .. } => {
                let list = self.code.lists.get(list as usize);
                require(
                    list.is_some_and(|list| !list.is_empty()),
                    CodeDefect::NoSuchList,
                )
            }
            Op::Roll { dice, .. } => require(
                is_below(dice, self.interned.dice().len()),
                CodeDefect::NoSuchDice,
            ),
            Op::Tally { counter, .. } => require(
                is_below(counter, self.counters.count),
                CodeDefect::NoSuchCounter,
            ),
            Op::Checked { fault, .. } | Op::Within { fault, .. } | Op::Loop { fault, .. } => {
                require(
                    (fault as usize) < self.faults.len(),
                    CodeDefect::NoSuchFault,
                )
            }
            Op::Note(note) => require((note as usize) < self.notes.len(), CodeDefect::NoSuchNote),
            Op::Label(_) => Err(CodeDefect::LabelIsLeft),
            Op::Copy { .. }
            | Op::Math { .. }
            | Op::Select { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::Clear(_)
            | Op::Insert { .. }
            | Op::Die { .. }
            | Op::Jump(_)
            | Op::Unless { .. }
            | Op::Round { .. }
            | Op::Show(_)
            | Op::Halt => Ok(()),
        }
    }
}

fn check_slots(code: &Code, op: Op) -> Result<(), CodeDefect> {
    let is_empty = op.array().is_some_and(|array| array.length == 0);
    require(!is_empty, CodeDefect::EmptyArray)?;
    for slot in op.reads().chain(op.writes()) {
        require(slot < code.slots.len(), CodeDefect::NoSuchSlot)?;
    }
    let writes_a_constant = op.writes().any(|slot| code.is_constant[slot]);
    require(!writes_a_constant, CodeDefect::WritesAConstant)
}

fn check_jump(code: &Code, op: Op, place: usize) -> Result<(), CodeDefect> {
    if let Some(target) = op.target() {
        let is_loop = matches!(op, Op::Loop { .. });
        require(is_loop == (target <= place), CodeDefect::JumpsTheWrongWay)?;
    }
    if let Op::Loop {
        steps: 0, target, ..
    } = op
    {
        let counts_for_it = |outer: &Op| matches!(outer, Op::Loop { steps: 1.., target: start, .. } if *start <= target);
        let is_counted = code.ops[place..].iter().any(counts_for_it);
        require(is_counted, CodeDefect::LoopTakesNoSteps)?;
    }
    let stays_within = op.successors(place).all(|next| next < code.ops.len());
    require(stays_within, CodeDefect::RunsOffTheEnd)
}

/// Only the state is put back between trials, so any other slot has to be written on every way to where it is read.
///
/// An index is only known in play, so arrays are not followed. For each slot, this searches backward from its reads
/// for a way to the start that passes no write of it.
fn check_written_before_read(code: &Code) -> Result<(), Malformed> {
    let mut predecessors = vec![Vec::new(); code.ops.len()];
    let mut readers = vec![Vec::new(); code.slots.len()];
    let mut is_exempt = code.is_constant.clone();
    is_exempt[..code.state].fill(true);
    for (place, op) in code.ops.iter().enumerate() {
        for next in op.successors(place) {
            predecessors[next].push(place);
        }
        for slot in op.operands() {
            readers[slot as usize].push(place);
        }
        if let Some(array) = op.array() {
            is_exempt[array.slots()].fill(true);
        }
    }
    // The last slot whose search has passed each place.
    let mut searched = vec![None; code.ops.len()];
    for slot in (0..code.slots.len()).filter(|slot| !is_exempt[*slot]) {
        for &place in &readers[slot] {
            let mut waiting = vec![place];
            while let Some(at) = waiting.pop() {
                if at == 0 {
                    let defect = CodeDefect::ReadsUnwrittenSlot(slot);
                    return Err(Malformed { place, defect });
                }
                if searched[at].replace(slot) != Some(slot) {
                    let leaves_it =
                        |before: &&usize| code.ops[**before].result() != Some(slot as u32);
                    waiting.extend(predecessors[at].iter().filter(leaves_it));
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::CodeDefect::*;
    use super::*;
    use crate::fight::{Array, Style};
    use crate::scenario::Scenario;

    /// Slot 0 is the state, 1 is a constant, and 2 is room to work in.
    fn defect_of(ops: &[Op]) -> Option<CodeDefect> {
        let scenario = Scenario::load("scenarios/armies.toml").unwrap();
        let mut fight = Fight::bind(&scenario, Style::FAST).unwrap();
        fight.code = Code {
            ops: [ops, &[Op::Halt]].concat(),
            slots: vec![0, 9_999, 0],
            state: 1,
            is_constant: vec![false, true, false],
            open: 0..0,
            lists: Vec::new(),
        };
        fight.verify().err().map(|malformed| malformed.defect)
    }

    fn copy(to: u32, from: u32) -> Op {
        Op::Copy { to, from }
    }

    fn loop_to(target: u32, steps: u32, fault: u32) -> Op {
        Op::Loop {
            target,
            steps,
            fault,
        }
    }

    #[test]
    fn each_kind_of_broken_operation_is_caught() {
        let array = |length| Array { first: 2, length };
        for (op, defect) in [
            (copy(3, 0), NoSuchSlot),
            (Op::Clear(array(2)), NoSuchSlot),
            (Op::Clear(array(0)), EmptyArray),
            (copy(1, 0), WritesAConstant),
            (
                Op::Fetch {
                    to: 2,
                    list: 0,
                    low: 0,
                    index: 0,
                },
                NoSuchList,
            ),
            (Op::Roll { to: 2, dice: 1 }, NoSuchDice),
            (
                Op::Tally {
                    counter: 1,
                    amount: 0,
                },
                NoSuchCounter,
            ),
            (loop_to(0, 1, 9_999), NoSuchFault),
            (Op::Note(0), NoSuchNote),
            (Op::Label(0), LabelIsLeft),
            (Op::Jump(0), JumpsTheWrongWay),
            (loop_to(1, 1, 0), JumpsTheWrongWay),
            (loop_to(0, 0, 0), LoopTakesNoSteps),
            (Op::Jump(2), RunsOffTheEnd),
        ] {
            assert_eq!(defect_of(&[op]), Some(defect), "{op:?}");
        }
    }

    #[test]
    fn a_slot_has_to_be_written_on_every_way_to_its_read() {
        let skip = Op::Unless { test: 0, target: 2 };
        assert_eq!(defect_of(&[copy(2, 1), copy(0, 2)]), None);
        assert_eq!(
            defect_of(&[skip, copy(2, 1), copy(0, 2)]),
            Some(ReadsUnwrittenSlot(2))
        );
    }
}
