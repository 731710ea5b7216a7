//! The machine's inner loop. Many trials take a step each in turn, so that no step waits for the one before it.

use super::Machine;
use super::layout::{COLUMN_BITS, LEAVES, SHIFT_BITS, STATE};
use crate::engine::exact::{END, START};
use crate::engine::interpret::Stumble;
use crate::engine::sample::Worker;
use crate::engine::sample::player::Player;
use crate::stats::Histogram;

const LANES: usize = 256;
/// Trials that take so many steps without one ending are handed to the interpreter, which knows the limit of steps.
const MOST_IDLE_PASSES: usize = 10_000;

pub struct Runner<'a, const W: usize> {
    machine: &'a Machine<'a>,
    player: Player<'a>,
    /// The counts of each group of fields.
    counts: Vec<Vec<u64>>,
    lanes: [[u64; W]; LANES],
    done: [[u64; W]; LANES],
}

/// How far a chunk has come.
#[derive(Clone, Copy)]
struct Pass<const W: usize> {
    start: [u64; W],
    to_start: usize,
    /// The lanes in use are the first so many.
    active: usize,
}

fn first_column(word: u64) -> usize {
    (word >> SHIFT_BITS) as usize & ((1 << COLUMN_BITS) - 1)
}

#[inline(always)]
fn has_any<const W: usize>(words: &[u64; W], mask: &[u64; W]) -> bool {
    (0..W).fold(0, |any, word| any | words[word] & mask[word]) != 0
}

impl<'a, const W: usize> Runner<'a, W> {
    pub fn new(machine: &'a Machine<'a>, player: Player<'a>) -> Self {
        let counts = machine
            .layout
            .groups
            .iter()
            .map(|group| vec![0; 1 << group.width])
            .collect();
        Self {
            machine,
            player,
            counts,
            lanes: [[0; W]; LANES],
            done: [[0; W]; LANES],
        }
    }

    fn guards(&self) -> [u64; W] {
        std::array::from_fn(|word| self.machine.layout.guards[word])
    }

    /// Moves each of the first lanes one step on, and gives a bit for each that leaves the machine, from the top bit down.
    ///
    /// No store here goes to a place that rests on a draw, so the processor can work on many lanes at once.
    #[inline(never)]
    fn step(&mut self, active: usize) -> [u64; LANES / 64] {
        let (columns, follow) = (
            &self.machine.tables.columns[..],
            self.machine.tables.follower(),
        );
        let (mut leaving, mut drawn, mut leavers) = (self.guards(), [0; LANES], [0; LANES / 64]);
        leaving[0] |= LEAVES;
        let lanes = &mut self.lanes[..active];
        for ((drawn, lane), &word) in drawn
            .iter_mut()
            .zip(&*lanes)
            .zip(self.player.draws.ahead(active))
        {
            *drawn = columns[first_column(lane[0]) + word.wrapping_shr(lane[0] as u32) as usize]
                .outcome(word);
        }
        self.player.draws.next += active;
        for ((leavers, lanes), drawn) in leavers
            .iter_mut()
            .zip(lanes.chunks_mut(64))
            .zip(drawn.chunks(64))
        {
            let bits = lanes.iter_mut().zip(drawn).fold(0, |bits, (lane, drawn)| {
                *lane = follow(*lane, *drawn);
                2 * bits + u64::from(has_any(lane, &leaving))
            });
            *leavers = bits << (64 - lanes.len());
        }
        leavers
    }

    /// Takes each leaver out, the last first, and starts a new trial in its lane or closes the lane. Gives how many are done.
    #[inline(never)]
    fn turn_over(
        &mut self,
        leavers: [u64; LANES / 64],
        pass: &mut Pass<W>,
    ) -> Result<usize, Stumble> {
        let (mut count, mut unusual, mut end) = (0, self.overflows(), [0; W]);
        (unusual[0], end[0]) = (unusual[0] | STATE, self.machine.tables.state(END));
        let Pass {
            start,
            mut to_start,
            mut active,
        } = *pass;
        for (block, mut bits) in leavers.into_iter().enumerate().rev() {
            while bits != 0 {
                let at = (64 * block + 63 - bits.trailing_zeros() as usize) % LANES;
                bits &= bits - 1;
                let lane = self.lanes[at];
                let has_ended = !has_any(
                    &std::array::from_fn(|word| lane[word] ^ end[word]),
                    &unusual,
                );
                if let Some(lane) = if has_ended {
                    Some(lane)
                } else {
                    self.settle(lane)?
                } {
                    self.done[count % LANES] = lane;
                    count += 1;
                }
                if to_start > 0 {
                    (self.lanes[at], to_start) = (start, to_start - 1);
                } else {
                    active -= 1;
                    self.lanes[at] = self.lanes[active];
                }
            }
        }
        *pass = Pass {
            start,
            to_start,
            active,
        };
        Ok(count)
    }

    /// The guards that say a field is full, and not that the limit of rounds is reached.
    fn overflows(&self) -> [u64; W] {
        let (layout, mut guards) = (&self.machine.layout, self.guards());
        guards[layout.rounds().word] &= !layout.first_round.map_or(0, |_| layout.rounds().guard());
        guards
    }

    /// Ends a trial at the limit of rounds, or else hands it over.
    #[inline(never)]
    fn settle(&mut self, lane: [u64; W]) -> Result<Option<[u64; W]>, Stumble> {
        let Machine { layout, tables, .. } = self.machine;
        let is_at_limit = layout.lookahead == 0
            && !has_any(&lane, &self.overflows())
            && has_any(&lane, &self.guards());
        match tables.owners[first_column(lane[0])]
            .1
            .filter(|_| is_at_limit)
        {
            Some(last) => Ok(Some(tables.follower()(lane, last))),
            None => self.hand_over(lane).map(|()| None),
        }
    }

    #[inline(never)]
    fn record(&mut self, count: usize) {
        for (group, counts) in self.machine.layout.groups.iter().zip(&mut self.counts) {
            let (word, shift, counts) = (group.word % W, group.shift, &mut counts[..]);
            let (mask, (eights, rest)) = (counts.len() - 1, self.done[..count].as_chunks::<8>());
            let place = |lane: &[u64; W]| (lane[word] >> shift) as usize & mask;
            // Finding eight places first lets their counts be fetched together.
            eights.iter().for_each(|lanes| {
                lanes
                    .each_ref()
                    .map(place)
                    .into_iter()
                    .for_each(|at| counts[at] += 1)
            });
            rest.iter().for_each(|lane| counts[place(lane)] += 1);
        }
    }

    #[cold]
    fn hand_over(&mut self, lane: [u64; W]) -> Result<(), Stumble> {
        let Machine {
            graph,
            layout,
            tables,
        } = self.machine;
        let node = Some(tables.owners[first_column(lane[0])].0).filter(|node| *node != END);
        node.inspect(|node| graph.restore(*node, &mut self.player.slots));
        let value = |field: &super::layout::Bits| layout.value(*field, field.of(&lane));
        self.player.resume(
            node.map(|node| graph.place(node)),
            value(&layout.rounds()),
            layout.fields.iter().map(value),
        )
    }
}

impl<const W: usize> Worker for Runner<'_, W> {
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Stumble> {
        let Machine { layout, tables, .. } = self.machine;
        let mut start = [0; W];
        start[layout.rounds().word] = layout.first_round.unwrap_or(0) << layout.rounds().shift;
        start[0] |= tables.state(START);
        self.player.draws.seek(self.player.stream, chunk);
        let active = LANES.min(trials as usize);
        let (mut pass, mut idle) = (
            Pass {
                start,
                to_start: trials as usize - active,
                active,
            },
            0,
        );
        self.lanes.fill(start);
        while pass.active > 0 {
            let mut leavers = self.step(pass.active);
            idle = if leavers == [0; LANES / 64] {
                idle + 1
            } else {
                0
            };
            leavers[0] |= u64::from(idle > MOST_IDLE_PASSES) << 63;
            let done = self.turn_over(leavers, &mut pass)?;
            self.record(done);
        }
        Ok(())
    }

    fn histograms(&self) -> &[Histogram] {
        &self.player.histograms
    }

    fn finish(mut self: Box<Self>) -> Vec<Histogram> {
        let layout = &self.machine.layout;
        let mut recorded = 0;
        for (group, counts) in layout.groups.iter().zip(&self.counts) {
            let holds = |field: &super::layout::Bits| {
                field.width > 0
                    && field.word == group.word
                    && (group.shift..group.shift + group.width).contains(&field.shift)
            };
            let mut words = [0; W];
            recorded = 0;
            for (bits, &count) in (0_u64..).zip(counts).filter(|(_, count)| **count > 0) {
                words[group.word] = bits << group.shift;
                recorded += count;
                for (histogram, field) in self
                    .player
                    .histograms
                    .iter_mut()
                    .zip(&layout.fields)
                    .filter(|(_, field)| holds(field))
                {
                    histogram.add(layout.value(*field, field.of(&words)), count);
                }
            }
        }
        let constant = self
            .player
            .histograms
            .iter_mut()
            .zip(&layout.fields)
            .filter(|(_, field)| field.width == 0);
        constant.for_each(|(histogram, _)| histogram.add(0, recorded));
        self.player.histograms
    }
}
