//! The queue of each segment, and the order in which they are swept.
//!
//! Sweeps go forward through the code, and back only from the end of a loop. So trials that part at a branch meet again
//! where its ways do, and the queues stay long.

use std::ops::Range;

use super::plan::Segment;
use super::sweep::{ENDED, SPARE, Sweep};
use crate::engine::interpret::Trap;

/// After so many sweeps a batch plays its trials one by one. Otherwise a loop without end would have to reach the limit
/// of steps in all of them at once, before it was found in any.
const MOST_SWEEPS: usize = 1_000_000;

pub struct Queues<'a> {
    segments: &'a [Segment],
    /// The room of each queue.
    room: usize,
    lanes: Vec<u16>,
    lengths: Vec<usize>,
    sweep: Box<Sweep>,
}

impl<'a> Queues<'a> {
    pub fn new(segments: &'a [Segment], lanes: usize) -> Self {
        Self {
            segments,
            room: lanes + SPARE,
            lanes: vec![0; segments.len() * (lanes + SPARE)],
            lengths: vec![0; segments.len()],
            sweep: Sweep::empty(),
        }
    }

    /// Takes a trial in each of the first lanes from its start to its end. `play` plays one sweep of a segment.
    pub fn play_batch(
        &mut self,
        trials: usize,
        mut play: impl FnMut(usize, &mut Sweep) -> Result<(), Trap>,
    ) -> Result<(), Trap> {
        for (item, lane) in self.lanes[..trials].iter_mut().zip(0..) {
            *item = lane;
        }
        self.lengths[0] = trials;
        if self.play_from(0, MOST_SWEEPS, &mut play)? {
            return Ok(());
        }
        for (segment, lane) in self.take_all() {
            self.lanes[segment * self.room] = lane;
            self.lengths[segment] = 1;
            self.play_from(segment, usize::MAX, &mut play)?;
        }
        Ok(())
    }

    /// Says whether all trials ended within so many sweeps.
    fn play_from(
        &mut self,
        mut segment: usize,
        sweeps: usize,
        play: &mut impl FnMut(usize, &mut Sweep) -> Result<(), Trap>,
    ) -> Result<bool, Trap> {
        for _ in 0..sweeps {
            let count = std::mem::take(&mut self.lengths[segment]);
            self.sweep.lanes[..count].copy_from_slice(&self.lanes[segment * self.room..][..count]);
            self.sweep.count = count;
            play(segment, &mut self.sweep)?;
            self.sort_lanes(&self.segments[segment].exits);
            match self.next_after(segment) {
                Some(next) => segment = next,
                None => return Ok(true),
            }
        }
        Ok(false)
    }

    fn sort_lanes(&mut self, exits: &[u16]) {
        let mut left = self.sweep.count;
        for &exit in exits.iter().filter(|exit| **exit != ENDED) {
            let length = &mut self.lengths[usize::from(exit)];
            let list = &mut self.lanes[usize::from(exit) * self.room + *length..];
            let added = if exits.len() == 1 {
                list[..left].copy_from_slice(&self.sweep.lanes[..left]);
                left
            } else {
                self.sweep.select(exit, list)
            };
            *length += added;
            left -= added;
            if left == 0 {
                return;
            }
        }
    }

    fn next_after(&self, segment: usize) -> Option<usize> {
        let first_in = |mut range: Range<usize>| range.find(|it| self.lengths[*it] > 0);
        let mut loops = self.segments[segment].loops.iter();
        loops.find_map(|all| {
            first_in(segment + 1..all.end).or_else(|| first_in(all.start..segment + 1))
        })
    }

    /// Empties the queues, and gives each lane with the segment that it waited for.
    fn take_all(&mut self) -> Vec<(usize, u16)> {
        let mut all = Vec::new();
        for (segment, length) in self.lengths.iter_mut().enumerate() {
            let lanes = &self.lanes[segment * self.room..][..std::mem::take(length)];
            all.extend(lanes.iter().map(|lane| (segment, *lane)));
        }
        all
    }
}
