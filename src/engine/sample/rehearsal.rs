//! Trials that are watched and not recorded. They draw from a chunk of their own, so a run's trials owe them nothing.

use super::dice_tables::DiceTables;
use super::host::SampleHost;
use super::random_words::{RandomWords, Stream};
use crate::engine::interpret::{self, Trap, Watched};
use crate::fight::{Fight, Op};

/// No run has so many chunks that it gets this far.
const OWN_CHUNK: u64 = Stream::CHUNKS - 1;

pub struct Rehearsal<'a> {
    fight: &'a Fight,
    dice: &'a DiceTables,
    random: RandomWords,
    slots: Vec<i64>,
    counters: Vec<i64>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(fight: &'a Fight, dice: &'a DiceTables, stream: Stream) -> Self {
        let mut random = RandomWords::default();
        random.seek(stream, OWN_CHUNK);
        Self {
            fight,
            dice,
            random,
            slots: fight.code.slots.clone(),
            counters: vec![0; fight.counters.count],
        }
    }

    /// Plays one trial, and gives its counters. `watch` is as in [`Watched`].
    pub fn play(&mut self, watch: impl FnMut(usize, &Op, &[i64])) -> Result<&[i64], Trap> {
        self.counters.fill(0);
        interpret::restart(self.fight, &mut self.slots);
        let host = SampleHost {
            dice: self.dice,
            random: &mut self.random,
            counters: &mut self.counters,
        };
        interpret::run(self.fight, &mut self.slots, &mut Watched { host, watch }, 0)?;
        Ok(&self.counters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_word(number: u64, chunk: u64) -> u64 {
        let mut random = RandomWords::default();
        random.seek(Stream { seed: 7, number }, chunk);
        random.word()
    }

    /// Streams are 2^192 words apart and chunks 2^133, so a stream has 2^59 chunks.
    #[test]
    fn a_rehearsal_draws_from_the_last_chunk_of_its_own_stream() {
        assert_eq!(first_word(0, OWN_CHUNK + 1), first_word(1, 0));
        for other in 1..4 {
            assert_ne!(first_word(0, OWN_CHUNK), first_word(other, 0));
        }
    }
}
