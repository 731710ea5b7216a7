//! Native code that plays one trial at a time, with another value in an open cell.

use super::data::WORD_BYTES;
use super::{NativeCode, NativeLanes};
use crate::engine::interpret::Trap;
use crate::engine::sample::batch::{Lanes, Sweep};
use crate::engine::sample::dice_tables::DiceTables;
use crate::engine::sample::random_words::RandomWords;
use crate::fight::SlotPatch;

pub struct NativeTrial<'a> {
    lanes: NativeLanes<'a>,
    sweep: Box<Sweep>,
}

impl<'a> NativeTrial<'a> {
    /// The code has one lane and was not optimised. So it has one segment, and each slot is a word.
    pub fn new(code: &'a NativeCode, dice: &'a DiceTables) -> Self {
        let mut sweep = Sweep::empty();
        sweep.count = 1;
        Self {
            lanes: code.lanes(dice),
            sweep,
        }
    }

    /// Sets the counters to what the trial ends with.
    pub fn play(
        &mut self,
        patch: Option<SlotPatch>,
        random: &mut RandomWords,
        counters: &mut [i64],
    ) -> Result<(), Trap> {
        let columns = &self.lanes.code.columns;
        let word_of = |slot| Some(columns.of(slot)?.offset_of(slot, 0) / WORD_BYTES);
        self.lanes.restart();
        if let Some(SlotPatch { slot, value }) = patch
            && let Some(word) = word_of(slot)
        {
            self.lanes.memory[word] = value;
        }
        self.lanes.play(0, &mut self.sweep, random)?;
        if let Some(first) = word_of(columns.counter(0)) {
            counters.copy_from_slice(&self.lanes.memory[first..][..counters.len()]);
        }
        Ok(())
    }
}
