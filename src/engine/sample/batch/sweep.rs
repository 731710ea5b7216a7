//! One sweep: the lanes that play a segment together, and where each goes next.

use crate::engine::interpret::Trap;
use crate::engine::sample::random_words::RandomWords;

pub const MOST_LANES: usize = 512;
/// Lanes are sorted so many at a time, so each list has that much room past its end.
pub const SPARE: usize = 32;
/// In place of a segment, for a trial that is over.
pub const ENDED: u16 = u16::MAX;

/// The state of every trial of a batch, and the means to play them.
pub trait Lanes {
    /// Puts a new trial into each lane.
    fn restart(&mut self);
    /// Plays each lane of the sweep in turn. It need not say where they go if the segment has only one way out.
    fn play(
        &mut self,
        segment: usize,
        sweep: &mut Sweep,
        random: &mut RandomWords,
    ) -> Result<(), Trap>;
    /// Adds a counter of each of the first lanes to that lane's sum.
    fn add_counter(&self, counter: usize, sums: &mut [i64]);

    /// A counter of each lane, if they lie side by side.
    fn column(&self, _counter: usize) -> Option<&[i64]> {
        None
    }
}

#[repr(C)]
pub struct Sweep {
    pub lanes: [u16; MOST_LANES + SPARE],
    /// The segment that each goes on to.
    pub next: [u16; MOST_LANES + SPARE],
    pub count: usize,
}

impl Sweep {
    pub fn empty() -> Box<Self> {
        Box::new(Self {
            lanes: [0; _],
            next: [ENDED; _],
            count: 0,
        })
    }

    /// Lists the lanes that go on to a segment, and gives how many they are. It may write [`SPARE`] more.
    pub fn select(&self, segment: u16, list: &mut [u16]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            // SAFETY: the processor has the features that the function was compiled for.
            return unsafe { by_shuffles::select(self, segment, list) };
        }
        self.select_singly(segment, list)
    }

    fn select_singly(&self, segment: u16, list: &mut [u16]) -> usize {
        let mut length = 0;
        for (lane, next) in self.lanes.iter().zip(&self.next).take(self.count) {
            list[length] = *lane;
            length += usize::from(*next == segment);
        }
        length
    }
}

#[cfg(target_arch = "x86_64")]
mod by_shuffles {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{SPARE, Sweep};

    /// For each choice among eight lanes, the shuffle of bytes that moves the chosen ones to the front.
    static SHUFFLES: [[u16; 8]; 256] = {
        let mut shuffles = [[0; 8]; 256];
        let mut choice = 0_u32;
        while choice < 256 {
            let mut left = choice;
            while left != 0 {
                let to = (choice ^ left).count_ones() as usize;
                shuffles[choice as usize][to] = 0x0202 * left.trailing_zeros() as u16 + 0x0100;
                left &= left - 1;
            }
            choice += 1;
        }
        shuffles
    };

    #[target_feature(enable = "avx2,popcnt")]
    pub fn select(sweep: &Sweep, segment: u16, list: &mut [u16]) -> usize {
        let wanted = _mm_set1_epi16(segment as i16);
        let (lanes, _) = sweep.lanes.as_chunks::<SPARE>();
        let (next, _) = sweep.next.as_chunks::<SPARE>();
        let mut length = 0;
        for (first, (lanes, next)) in (0..sweep.count).step_by(SPARE).zip(lanes.iter().zip(next)) {
            let mut choices = 0;
            for (at, [low, high]) in next.as_chunks().0.as_chunks().0.iter().enumerate() {
                let low = _mm_cmpeq_epi16(vector(*low), wanted);
                let high = _mm_cmpeq_epi16(vector(*high), wanted);
                choices |= (_mm_movemask_epi8(_mm_packs_epi16(low, high)) as u32) << (16 * at);
            }
            choices &= u32::MAX >> SPARE.saturating_sub(sweep.count - first);
            for (lanes, choice) in lanes.as_chunks().0.iter().zip(choices.to_le_bytes()) {
                let chosen = _mm_shuffle_epi8(vector(*lanes), vector(SHUFFLES[choice as usize]));
                // SAFETY: both types are 16 bytes, and any bytes are valid in either.
                let chosen = unsafe { transmute::<__m128i, [u16; 8]>(chosen) };
                list[length..length + 8].copy_from_slice(&chosen);
                length += choice.count_ones() as usize;
            }
        }
        length
    }

    #[inline(always)]
    fn vector(numbers: [u16; 8]) -> __m128i {
        // SAFETY: both types are 16 bytes, and any bytes are valid in either.
        unsafe { transmute(numbers) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lanes_that_go_to_a_segment_are_listed_in_order_on_any_processor() {
        let mut sweep = Sweep::empty();
        for at in 0..MOST_LANES {
            sweep.lanes[at] = (MOST_LANES - at) as u16;
            sweep.next[at] = (at * at % 11 % 3) as u16;
        }
        for count in [0, 1, 7, 8, 31, 32, 33, 100, MOST_LANES] {
            sweep.count = count;
            let places = (0..count).filter(|at| sweep.next[*at] == 1);
            let right: Vec<u16> = places.map(|at| sweep.lanes[at]).collect();
            for select in [Sweep::select, Sweep::select_singly] {
                let mut list = [0; MOST_LANES + SPARE];
                let length = select(&sweep, 1, &mut list);
                assert_eq!(list[..length], right);
            }
        }
    }
}
