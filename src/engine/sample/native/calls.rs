//! What native code asks Rust to do for it.

use crate::dice::Operator;
use crate::engine::interpret;
use crate::engine::sample::cup::DiceTables;
use crate::engine::sample::draws::Draws;
use crate::fight::VACANT;

/// Native code reads and writes the first three fields.
#[repr(C)]
pub struct Frame<'a> {
    /// The next word to draw.
    pub cursor: *const u64,
    /// While the cursor is not past this, `reserve` words are left.
    pub limit: *const u64,
    /// The number that a fault was about.
    pub refused: i64,
    first: *const u64,
    reserve: usize,
    dice: &'a DiceTables,
    draws: &'a mut Draws,
}

impl<'a> Frame<'a> {
    #[inline]
    pub fn new(dice: &'a DiceTables, draws: &'a mut Draws, reserve: usize) -> Self {
        let nothing = std::ptr::null();
        let mut frame = Self {
            cursor: nothing,
            limit: nothing,
            refused: 0,
            first: nothing,
            reserve,
            dice,
            draws,
        };
        frame.take();
        frame
    }

    #[inline]
    fn take(&mut self) {
        let words = self.draws.ahead(self.reserve);
        (self.first, self.cursor, self.limit) = (
            words.as_ptr(),
            words.as_ptr(),
            words[words.len() - self.reserve..].as_ptr(),
        );
    }

    /// Marks the words that were drawn as used.
    #[inline]
    pub fn put_back(&mut self) {
        self.draws.next += (self.cursor.addr() - self.first.addr()) / size_of::<u64>();
    }
}

// Every function takes three words and gives one, so that one signature serves them all.

pub extern "C" fn refill(frame: &mut Frame, _: i64, _: i64) -> i64 {
    frame.put_back();
    frame.take();
    0
}

pub extern "C" fn roll(frame: &mut Frame, dice: i64, _: i64) -> i64 {
    frame.put_back();
    let result = frame.dice.roll(dice, frame.draws);
    frame.take();
    result
}

/// # Safety
/// `first` has to point at `length` slots that nothing else refers to.
pub unsafe extern "C" fn insert(first: *mut i64, length: usize, value: i64) -> i64 {
    // SAFETY: as the caller promises.
    interpret::insert(
        unsafe { std::slice::from_raw_parts_mut(first, length) },
        value,
    );
    0
}

/// # Safety
/// As for [`insert`].
pub unsafe extern "C" fn clear(first: *mut i64, length: usize, _: i64) -> i64 {
    // SAFETY: as the caller promises.
    unsafe { std::slice::from_raw_parts_mut(first, length) }.fill(VACANT);
    0
}

/// The quickest way that this processor has to do [`Operator::NthBit`].
pub fn nth_bit() -> usize {
    extern "C" fn by_counting(bits: i64, below: i64, _: i64) -> i64 {
        Operator::NthBit.apply(bits, below).unwrap_or_default()
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("bmi2") {
        #[target_feature(enable = "bmi2")]
        extern "C" fn by_deposit(bits: u64, below: u32, _: i64) -> u64 {
            u64::from(
                std::arch::x86_64::_pdep_u64(1_u64.wrapping_shl(below), bits).trailing_zeros(),
            )
        }
        return by_deposit as *const () as usize;
    }
    by_counting as *const () as usize
}
