//! The native backend: each segment of a plan compiled to the processor's own code. It draws what the interpreter would.
//!
//! The code is safe to run whatever the optimiser has proved. Every lane is below the plan's count, every index is
//! clamped or masked, the memory has room for any masked index, and between two checks of the random words no roll is
//! passed twice.

mod arithmetic;
mod columns;
mod cost;
mod data;
mod emitter;
mod error;
mod jit;
mod layout;
mod rolls;
mod runtime;
mod segment;
mod slots;
mod translate;
mod trial;

use std::ops::Range;

use self::columns::Columns;
pub use self::cost::pay;
use self::data::WORD_BYTES;
pub use self::error::CompileError;
use self::jit::JitFunctions;
use self::layout::CodeLayout;
use self::runtime::TrialFrame;
pub use self::trial::NativeTrial;
use super::batch::{BatchPlan, Lanes, Sweep};
use super::dice_tables::DiceTables;
use super::random_words::RandomWords;
use crate::engine::interpret::Trap;

/// Plays the lanes of a sweep from `first` up to `end`, which are at least one. Gives 0, or one more than the number of
/// a fault.
type SegmentFunction = unsafe extern "C" fn(
    frame: *mut TrialFrame,
    memory: *mut i64,
    first: *mut u16,
    end: *mut u16,
) -> i64;

pub struct NativeCode {
    /// One for each segment.
    functions: JitFunctions,
    columns: Columns,
    /// As a batch starts.
    memory: Vec<i64>,
    /// How many words a trial can draw between two checks.
    reserve: usize,
}

pub struct NativeLanes<'a> {
    code: &'a NativeCode,
    dice: &'a DiceTables,
    memory: Vec<i64>,
}

impl NativeCode {
    pub fn compile(plan: &BatchPlan, dice: &DiceTables) -> Result<Self, CompileError> {
        let layout = CodeLayout::new(plan, dice);
        // The code finds a number at an offset that has to fit an `i32`.
        if i32::try_from(layout.columns.end).is_err() {
            return Err(CompileError::TooLarge);
        }
        let functions = JitFunctions::new(plan.segments.len(), |number, function, target| {
            segment::translate(function, target, &layout, &plan.segments[number])
        })?;
        let rolls = plan.segments.iter().map(|it| layout.rolls_in(&it.blocks));
        Ok(Self {
            functions,
            memory: layout.memory(),
            reserve: rolls.max().unwrap_or(0),
            columns: layout.columns,
        })
    }

    pub fn lanes<'a>(&'a self, dice: &'a DiceTables) -> NativeLanes<'a> {
        NativeLanes {
            code: self,
            dice,
            memory: self.memory.clone(),
        }
    }
}

fn words(bytes: &Range<usize>) -> Range<usize> {
    bytes.start / WORD_BYTES..bytes.end / WORD_BYTES
}

impl Lanes for NativeLanes<'_> {
    fn restart(&mut self) {
        let state = words(&self.code.columns.state);
        self.memory[state.clone()].copy_from_slice(&self.code.memory[state]);
        self.memory[words(&self.code.columns.counts)].fill(0);
    }

    #[inline]
    fn play(
        &mut self,
        segment: usize,
        sweep: &mut Sweep,
        random: &mut RandomWords,
    ) -> Result<(), Trap> {
        let address = self.code.functions.address(segment);
        // SAFETY: `translate` gave the function this signature, in the platform's own calling convention.
        let function = unsafe { std::mem::transmute::<*const u8, SegmentFunction>(address) };
        let mut frame = TrialFrame::new(self.dice, random, self.code.reserve);
        let count = sweep.count;
        let first = std::ptr::from_mut(sweep).cast::<u16>();
        let end = first.wrapping_add(count);
        // SAFETY: the memory is laid out for this code, the queues only hold the plan's lanes, and the frame holds
        // `reserve` words. See above.
        let ended = unsafe { function(&raw mut frame, self.memory.as_mut_ptr(), first, end) };
        frame.mark_used();
        if ended == 0 {
            return Ok(());
        }
        Err(Trap {
            fault: ended as u32 - 1,
            value: frame.refused,
        })
    }

    fn add_counter(&self, counter: usize, sums: &mut [i64]) {
        let (values, stride) = self.counter(counter);
        if stride == 1 {
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += value;
            }
        } else {
            for (sum, row) in sums.iter_mut().zip(values.chunks(stride)) {
                *sum += row[0];
            }
        }
    }

    fn column(&self, counter: usize) -> Option<&[i64]> {
        let (values, stride) = self.counter(counter);
        (stride == 1).then_some(values)
    }
}

impl NativeLanes<'_> {
    /// The memory from the first lane's counter on, and how far it is to the next lane's.
    fn counter(&self, counter: usize) -> (&[i64], usize) {
        let slot = self.code.columns.counter(counter);
        let column = self
            .code
            .columns
            .of(slot)
            .expect("each counter has a column");
        (
            &self.memory[column.offset_of(slot, 0) / WORD_BYTES..],
            column.length,
        )
    }
}
