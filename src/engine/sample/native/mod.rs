//! The IR as the processor's own code, by Cranelift. It draws exactly what the interpreter would.
//!
//! The code is safe to run for the same reasons that the interpreter cannot panic. Every slot that it names lies within the
//! fight's, every index is clamped to its array, and between two checks of the draws no roll is passed twice.

mod arithmetic;
mod calls;
mod cost;
mod translate;

use std::mem::ManuallyDrop;
use std::sync::Mutex;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use self::calls::Frame;
use super::alias::Column;
use super::cup::{DiceTables, Head};
use super::player::Hand;
use crate::engine::Budget;
use crate::engine::interpret::Stumble;
use crate::fight::Fight;

/// Gives 0, or one more than the number of a fault.
type Trial = unsafe extern "C" fn(
    frame: *mut Frame,
    slots: *mut i64,
    counters: *mut i64,
    data: *const i64,
) -> i64;

pub struct Native {
    trial: Trial,
    /// It owns the code.
    module: ManuallyDrop<Mutex<JITModule>>,
    data: Data,
    slots: usize,
    counters: usize,
    /// How many words a trial can draw between two checks.
    reserve: usize,
}

/// All that the code reads and never writes, in one array so that one register finds it.
struct Data {
    words: Vec<i64>,
    lists: Vec<usize>,
    /// For each dice, the offset in bytes of its columns, and its shift.
    heads: usize,
    columns: usize,
}

impl Data {
    fn new(fight: &Fight, dice: &DiceTables) -> Self {
        let mut words = Vec::new();
        let mut add = |items: &mut dyn Iterator<Item = i64>| {
            let first = words.len();
            words.extend(items);
            first
        };
        let pair = |Column {
                        outcomes: [a, b], ..
                    }: &Column| i64::from(*a) | i64::from(*b) << 32;
        let columns = add(&mut dice
            .columns
            .iter()
            .flat_map(|column| [column.threshold as i64, pair(column)]));
        let heads = add(&mut dice
            .heads
            .iter()
            .flat_map(|Head { first, shift }| [16 * i64::from(*first), i64::from(*shift)]));
        let lists = fight
            .code
            .lists
            .iter()
            .map(|list| add(&mut list.iter().copied()))
            .collect();
        Self {
            words,
            lists,
            heads,
            columns,
        }
    }
}

impl Native {
    /// `None` past the budget, on a processor that Cranelift does not know, or on a system that forbids new code.
    pub fn compile(fight: &Fight, dice: &DiceTables, mut budget: Budget) -> Option<Self> {
        cost::pay(&fight.code, &mut budget).ok()?;
        let data = Data::new(fight, dice);
        let largest = data
            .words
            .len()
            .max(fight.code.slots.len())
            .max(fight.counters.count);
        if cfg!(not(all(
            target_pointer_width = "64",
            target_endian = "little"
        ))) || largest > i32::MAX as usize / 16
        {
            return None;
        }
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", "speed"),
            ("is_pic", "false"),
            ("use_colocated_libcalls", "false"),
            ("unwind_info", "false"),
        ] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder()
            .ok()?
            .finish(settings::Flags::new(flags))
            .ok()?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let mut context = module.make_context();
        translate::translate(
            &mut context.func,
            module.target_config(),
            (fight, dice, &data),
        )?;
        let function = module
            .declare_anonymous_function(&context.func.signature)
            .ok()?;
        module.define_function(function, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: `translate` gave the function this signature, in the platform's own calling convention.
        let trial = unsafe {
            std::mem::transmute::<*const u8, Trial>(module.get_finalized_function(function))
        };
        let reserve = fight.code.ops.iter().filter(|op| op.is_roll()).count();
        let (slots, counters) = (fight.code.slots.len(), fight.counters.count);
        Some(Self {
            trial,
            module: ManuallyDrop::new(Mutex::new(module)),
            data,
            slots,
            counters,
            reserve,
        })
    }

    #[inline]
    pub fn play(&self, slots: &mut [i64], hand: Hand) -> Result<(), Stumble> {
        let (slots, counters) = (
            &mut slots[..self.slots],
            &mut hand.counters[..self.counters],
        );
        let mut frame = Frame::new(hand.dice, hand.draws, self.reserve);
        // SAFETY: the arrays are as long as the code was compiled for, and the frame holds `reserve` words. See above.
        let ended = unsafe {
            (self.trial)(
                &raw mut frame,
                slots.as_mut_ptr(),
                counters.as_mut_ptr(),
                self.data.words.as_ptr(),
            )
        };
        frame.put_back();
        if ended == 0 {
            Ok(())
        } else {
            Err(Stumble {
                fault: ended as u32 - 1,
                value: frame.refused,
            })
        }
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and the only pointer to its code goes with `self`.
        unsafe {
            ManuallyDrop::take(&mut self.module)
                .into_inner()
                .map_or((), |module| module.free_memory())
        }
    }
}
