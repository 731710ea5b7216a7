//! The native backend: the IR compiled to the processor's own code. It draws exactly what the interpreter would.
//!
//! The code is safe to run for the same reasons that the interpreter cannot panic. Every slot that it names lies within the
//! fight's, every index is clamped to its array, and between two checks of the random words no roll is passed twice.

mod arithmetic;
mod cost;
mod data;
mod emitter;
mod error;
mod jit;
mod rolls;
mod runtime;
mod slots;
mod translate;
mod usage;

pub use error::CompileError;

use self::data::ConstantData;
use self::jit::JitFunction;
use self::runtime::TrialFrame;
use super::dice_tables::DiceTables;
use super::host::SampleHost;
use crate::engine::budget::Budget;
use crate::engine::interpret::Trap;
use crate::fight::Fight;

/// The code finds an item at an offset that has to fit an `i32`, and the largest items have 16 bytes.
const MOST_ITEMS: usize = i32::MAX as usize / 16;

/// Gives 0, or one more than the number of a fault.
type TrialFunction = unsafe extern "C" fn(
    frame: *mut TrialFrame,
    slots: *mut i64,
    counters: *mut i64,
    data: *const i64,
) -> i64;

pub struct NativeCode {
    trial: TrialFunction,
    /// Owns the code that `trial` points to.
    _function: JitFunction,
    data: ConstantData,
    slots: usize,
    counters: usize,
    /// How many words a trial can draw between two checks.
    reserve: usize,
}

impl NativeCode {
    pub fn compile(
        fight: &Fight,
        dice: &DiceTables,
        mut budget: Budget,
    ) -> Result<Self, CompileError> {
        cost::pay(&fight.code, &mut budget).map_err(|_| CompileError::TooLarge)?;
        let data = ConstantData::new(fight, dice);
        let slots = fight.code.slots.len();
        let counters = fight.counters.count;
        if data.words.len().max(slots).max(counters) > MOST_ITEMS {
            return Err(CompileError::TooLarge);
        }
        let function = JitFunction::new(|function, target| {
            translate::translate(function, target, fight, dice, &data)
        })?;
        // SAFETY: `translate` gave the function this signature, in the platform's own calling convention.
        let trial = unsafe { std::mem::transmute::<*const u8, TrialFunction>(function.address()) };
        Ok(Self {
            trial,
            _function: function,
            data,
            slots,
            counters,
            reserve: fight.code.ops.iter().filter(|op| op.is_roll()).count(),
        })
    }

    #[inline]
    pub fn play(&self, slots: &mut [i64], host: SampleHost) -> Result<(), Trap> {
        let slots = slots[..self.slots].as_mut_ptr();
        let counters = host.counters[..self.counters].as_mut_ptr();
        let data = self.data.words.as_ptr();
        let mut frame = TrialFrame::new(host.dice, host.random, self.reserve);
        // SAFETY: the arrays are as long as the code was compiled for, and the frame holds `reserve` words. See above.
        let ended = unsafe { (self.trial)(&raw mut frame, slots, counters, data) };
        frame.mark_used();
        if ended == 0 {
            return Ok(());
        }
        Err(Trap {
            fault: ended as u32 - 1,
            value: frame.refused,
        })
    }
}
