//! The Rust functions that native code calls, and the frame through which the two share the random words.

use crate::engine::interpret;
use crate::engine::sample::dice_tables::DiceTables;
use crate::engine::sample::random_words::RandomWords;
use crate::fight::VACANT;

/// Native code reads and writes the first three fields.
#[repr(C)]
pub struct TrialFrame<'a> {
    /// The next word to draw.
    pub cursor: *const u64,
    /// While the cursor is not past this, `reserve` words are left.
    pub limit: *const u64,
    /// Of a roll, or the number that a fault was about.
    pub result: i64,
    first: *const u64,
    reserve: usize,
    dice: &'a DiceTables,
    random: &'a mut RandomWords,
}

impl<'a> TrialFrame<'a> {
    #[inline]
    pub fn new(dice: &'a DiceTables, random: &'a mut RandomWords, reserve: usize) -> Self {
        let nothing = std::ptr::null();
        let mut frame = Self {
            cursor: nothing,
            limit: nothing,
            result: 0,
            first: nothing,
            reserve,
            dice,
            random,
        };
        frame.point_at_words();
        frame
    }

    #[inline]
    fn point_at_words(&mut self) {
        let words = self.random.ahead(self.reserve);
        self.first = words.as_ptr();
        self.cursor = self.first;
        self.limit = words[words.len() - self.reserve..].as_ptr();
    }

    /// Marks the words that were drawn as used.
    #[inline]
    pub fn mark_used(&mut self) {
        self.random.next += (self.cursor.addr() - self.first.addr()) / size_of::<u64>();
    }
}

// Every function takes three words and gives one, so that one signature serves them all.

pub extern "C" fn refill(frame: &mut TrialFrame, _: i64, _: i64) -> i64 {
    frame.mark_used();
    frame.point_at_words();
    0
}

pub extern "C" fn roll(frame: &mut TrialFrame, dice: i64, _: i64) -> i64 {
    frame.mark_used();
    frame.result = frame.dice.roll_one_by_one(dice, frame.random);
    frame.point_at_words();
    0
}

/// # Safety
/// `first` has to point at `length` slots that nothing else refers to.
pub unsafe extern "C" fn insert(first: *mut i64, length: usize, value: i64) -> i64 {
    // SAFETY: as the caller promises.
    let sorted = unsafe { std::slice::from_raw_parts_mut(first, length) };
    interpret::insert(sorted, value);
    0
}

/// # Safety
/// As for [`insert`].
pub unsafe extern "C" fn fill(first: *mut i64, length: usize, value: i64) -> i64 {
    // SAFETY: as the caller promises.
    unsafe { std::slice::from_raw_parts_mut(first, length) }.fill(value);
    0
}

/// # Safety
/// As for [`insert`], and `from` has to point at as many other words.
pub unsafe extern "C" fn copy(first: *mut i64, length: usize, from: *const i64) -> i64 {
    // SAFETY: as the caller promises.
    unsafe { first.copy_from_nonoverlapping(from, length) };
    0
}

/// Empties an array that holds nothing past its first vacant place. A pool whose size is not known has room for far more
/// dice than it gets.
///
/// # Safety
/// As for [`insert`].
pub unsafe extern "C" fn clear(first: *mut i64, length: usize, _: i64) -> i64 {
    // SAFETY: as the caller promises.
    let sorted = unsafe { std::slice::from_raw_parts_mut(first, length) };
    for item in sorted.iter_mut().take_while(|item| **item != VACANT) {
        *item = VACANT;
    }
    0
}
