//! The native backend: a plan's code compiled to the processor's own. It draws what the interpreter would.
//!
//! The code is safe to run whatever the optimiser has proved. Every index is clamped or masked, the memory has room for
//! any masked index, and between two checks of the random words no roll is passed twice.

mod arithmetic;
mod cost;
mod data;
mod emitter;
mod error;
mod flow;
mod jit;
mod layout;
mod rolls;
mod runtime;
mod slots;
mod translate;

pub use self::cost::pay;
use self::data::WORD_BYTES;
pub use self::error::CompileError;
use self::jit::Jit;
use self::layout::CodeLayout;
use self::runtime::TrialFrame;
use super::batch::BatchShape;
use super::dice_tables::DiceTables;
use super::plan::CodePlan;
use super::random_words::RandomWords;
use crate::engine::interpret::Trap;
use crate::fight::SlotPatch;

/// Plays a trial for each word of the first column of counters, from `first` up to `end`, which are at least one.
/// Gives 0, or one more than the number of a fault.
type BatchFunction = unsafe extern "C" fn(
    frame: *mut TrialFrame,
    memory: *mut i64,
    first: *mut i64,
    end: *mut i64,
) -> i64;

pub struct NativeCode {
    /// It owns the function.
    _jit: Jit,
    function: BatchFunction,
    shape: BatchShape,
    /// As the first trial starts.
    memory: Vec<i64>,
    /// The word of the memory that is the first slot.
    first_slot: usize,
    /// How many words a trial can draw between two checks.
    reserve: usize,
}

/// One thread's room to run the code in.
pub struct NativePlayer<'a> {
    code: &'a NativeCode,
    dice: &'a DiceTables,
    memory: Vec<i64>,
}

impl NativeCode {
    pub fn compile(plan: &CodePlan, shape: BatchShape) -> Result<Self, CompileError> {
        let layout = CodeLayout::new(plan, shape);
        // The code finds a number at an offset that has to fit an `i32`.
        if i32::try_from(layout.bytes().max(WORD_BYTES * shape.words())).is_err() {
            return Err(CompileError::TooLarge);
        }
        let mut jit = Jit::new()?;
        let aside = jit.compile(rolls::write_call_aside)?;
        let address =
            jit.compile(|function, target| flow::translate(function, target, &layout, aside))?;
        Ok(Self {
            _jit: jit,
            // SAFETY: `translate` gave the function this signature, in the platform's own calling convention.
            function: unsafe { std::mem::transmute::<*const u8, BatchFunction>(address) },
            shape,
            memory: layout.memory(),
            first_slot: layout.offset_of(0) / WORD_BYTES,
            reserve: layout.rolls_in(layout.graph.blocks()),
        })
    }

    pub fn player<'a>(&'a self, dice: &'a DiceTables) -> NativePlayer<'a> {
        NativePlayer {
            code: self,
            dice,
            memory: self.memory.clone(),
        }
    }
}

impl NativePlayer<'_> {
    /// Adds each trial to its own counters, in a batch of the shape that the code was compiled for.
    pub fn play(
        &mut self,
        trials: usize,
        random: &mut RandomWords,
        counters: &mut [i64],
    ) -> Result<(), Trap> {
        let NativeCode {
            function, shape, ..
        } = self.code;
        assert!((1..=shape.trials).contains(&trials) && counters.len() == shape.words());
        let mut frame = TrialFrame::new(self.dice, random, self.code.reserve);
        let first = counters.as_mut_ptr();
        let end = first.wrapping_add(trials);
        // SAFETY: the memory and the counters are laid out for this code, and the frame holds `reserve` words. See above.
        let ended = unsafe { function(&raw mut frame, self.memory.as_mut_ptr(), first, end) };
        frame.mark_used();
        if ended == 0 {
            return Ok(());
        }
        Err(Trap {
            fault: ended as u32 - 1,
            value: frame.result,
        })
    }

    /// One trial, with another value in an open cell.
    pub fn play_patched(
        &mut self,
        patch: Option<SlotPatch>,
        random: &mut RandomWords,
        counters: &mut [i64],
    ) -> Result<(), Trap> {
        let Some(SlotPatch { slot, value }) = patch else {
            return self.play(1, random, counters);
        };
        // No operation writes an open cell, so the code does not put it back as a trial starts.
        let word = self.code.first_slot + slot as usize;
        self.memory[word] = value;
        let played = self.play(1, random, counters);
        self.memory[word] = self.code.memory[word];
        played
    }
}
