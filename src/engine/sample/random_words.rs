//! Random words, made 32 at a time by as many Xoshiro256++ generators side by side.
//!
//! A seed gives one sequence of 2^256 - 1 words, and jumps cut it into parts that never overlap:
//!
//! ```text
//! position = stream * 2^192 + chunk * 2^133 + lane * 2^128 + words drawn
//! ```

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dice::Roller;
use crate::engine::walk::TrialRng;

const LANES: usize = 32;
const STREAM_POWER: u32 = 192;
const CHUNK_POWER: u32 = 133;
/// How many words are made at once.
const BLOCK: usize = 1_024;

/// A chunk that is fewer than this ahead is reached sooner by plain jumps than by working one long jump out.
const NEAR: u64 = 6;

/// One of the many runs that a seed can start. No two overlap.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    pub seed: u64,
    pub number: u64,
}

/// The four words of each lane's state.
type Lanes = [[u64; LANES]; 4];

/// The words of one chunk. They are the same however they are asked for.
#[derive(Default)]
pub struct RandomWords {
    lanes: Lanes,
    /// The chunk after this one, and where it starts.
    following: Option<(u64, Xoshiro256PlusPlus)>,
    words: Vec<u64>,
    /// The first word that has not been used.
    pub next: usize,
}

impl Stream {
    /// A chunk past these would lie in another stream.
    pub const CHUNKS: u64 = 1 << (STREAM_POWER - CHUNK_POWER);

    fn start_of(self, chunk: u64) -> Xoshiro256PlusPlus {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        if self.number > 0 {
            generator.jump_ce(self.number, STREAM_POWER);
        }
        if chunk > 0 {
            generator.jump_ce(chunk, CHUNK_POWER);
        }
        generator
    }
}

impl RandomWords {
    /// Starts on a chunk of the one stream that these words serve.
    pub fn seek(&mut self, stream: Stream, chunk: u64) {
        let mut generator = match self.following.take() {
            Some((next, mut generator)) if (next..next + NEAR).contains(&chunk) => {
                for _ in 0..(chunk - next) * LANES as u64 {
                    generator.jump();
                }
                generator
            }
            _ => stream.start_of(chunk),
        };
        for lane in 0..LANES {
            let state = generator.state();
            for (words, bytes) in self.lanes.iter_mut().zip(state.as_chunks().0) {
                words[lane] = u64::from_le_bytes(*bytes);
            }
            generator.jump();
        }
        self.next = self.words.len();
        self.following = Some((chunk + 1, generator));
    }

    /// Starts on words that rest on nothing but a seed and a trial's number. It is far quicker than a jump.
    pub fn seek_trial(&mut self, seed: u64, trial: u64) {
        let mut seeder = TrialRng::new(seed, trial);
        for word in self.lanes.as_flattened_mut() {
            *word = seeder.word();
        }
        self.next = self.words.len();
    }

    /// The unused words, of which there are at least `count`.
    #[inline]
    pub fn ahead(&mut self, count: usize) -> &[u64] {
        if self.words.len() - self.next < count {
            self.refill(count);
        }
        &self.words[self.next..]
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        let word = self.ahead(1)[0];
        self.next += 1;
        word
    }

    #[inline(never)]
    fn refill(&mut self, count: usize) {
        let left = self.words.len() - self.next;
        self.words.copy_within(self.next.., 0);
        self.words.resize(left + count.next_multiple_of(BLOCK), 0);
        self.next = 0;
        fill(&mut self.lanes, &mut self.words[left..]);
    }
}

impl Roller for RandomWords {
    /// The high half of a product, as in Lemire (2019), without his rejection step: so a die always takes one word.
    /// No face is favoured by more than `faces` parts in 2^64, which is one in 10^13 on the largest die.
    #[inline]
    fn die(&mut self, faces: i64) -> i64 {
        let product = u128::from(self.word()) * u128::from(faces as u64);
        (product >> 64) as i64 + 1
    }
}

fn fill(lanes: &mut Lanes, words: &mut [u64]) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn with_avx512(lanes: &mut Lanes, words: &mut [u64]) {
            advance(lanes, words);
        }
        #[target_feature(enable = "avx2")]
        fn with_avx2(lanes: &mut Lanes, words: &mut [u64]) {
            advance(lanes, words);
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has the feature that the function was compiled for.
            return unsafe { with_avx512(lanes, words) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: as above.
            return unsafe { with_avx2(lanes, words) };
        }
    }
    advance(lanes, words);
}

/// The step of Blackman and Vigna's xoshiro256++, written so that the compiler does many lanes in one instruction.
#[inline(always)]
fn advance([a, b, c, d]: &mut Lanes, words: &mut [u64]) {
    for row in words.as_chunks_mut::<LANES>().0 {
        for lane in 0..LANES {
            row[lane] = a[lane]
                .wrapping_add(d[lane])
                .rotate_left(23)
                .wrapping_add(a[lane]);
            let shifted = b[lane] << 17;
            c[lane] ^= a[lane];
            d[lane] ^= b[lane];
            b[lane] ^= c[lane];
            a[lane] ^= d[lane];
            c[lane] ^= shifted;
            d[lane] = d[lane].rotate_left(45);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn vector_lanes_give_the_words_of_the_scalar_generator() {
        let mut random = RandomWords::default();
        for chunk in [1, 3] {
            random.seek(Stream { seed: 7, number: 2 }, chunk);
        }
        let mut first = Xoshiro256PlusPlus::seed_from_u64(7);
        (0..2).for_each(|_| first.long_jump());
        let mut lanes: Vec<_> = (0..LANES).map(|_| first.clone()).collect();
        for (at, lane) in lanes.iter_mut().enumerate() {
            (0..3 * LANES + at).for_each(|_| lane.jump());
        }
        for at in 0..5 * BLOCK {
            // Asking ahead by odd amounts must not change what comes.
            random.ahead(at % 700);
            assert_eq!(random.word(), lanes[at % LANES].next_u64(), "word {at}");
        }
    }
}
