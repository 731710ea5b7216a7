//! The machine's inner loop. Many trials take a step each in turn, so that no step waits for the one before it.

use super::Machine;
use super::layout::{COLUMN_BITS, LEAVES, SHIFT_BITS, STATE};
use crate::engine::exact::END;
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

fn first_column(word: u64) -> usize {
    (word >> SHIFT_BITS) as usize & ((1 << COLUMN_BITS) - 1)
}

#[inline(always)]
fn add<const W: usize>(a: [u64; W], b: &[u64; W]) -> [u64; W] {
    std::array::from_fn(|word| a[word].wrapping_add(b[word]))
}

#[inline(always)]
fn has_any<const W: usize>(words: &[u64; W], mask: &[u64; W]) -> bool {
    (0..W).fold(0, |any, word| any | words[word] & mask[word]) != 0
}

impl<'a, const W: usize> Runner<'a, W> {
    pub fn new(machine: &'a Machine<'a>, player: Player<'a>) -> Self {
        let counts = machine.layout.groups.iter().map(|group| vec![0; 1 << group.width]).collect();
        Self { machine, player, counts, lanes: [[0; W]; LANES], done: [[0; W]; LANES] }
    }

    fn guards(&self) -> [u64; W] {
        std::array::from_fn(|word| self.machine.layout.guards[word])
    }

    /// Moves each of the first lanes one step on. Those that stay are packed to the front, and their number is given.
    #[inline(never)]
    fn step(&mut self, active: usize) -> usize {
        let (columns, outcomes) = (&self.machine.tables.columns[..], self.machine.tables.outcomes.as_chunks::<W>().0);
        let (mut leaving, mut staying) = (self.guards(), 0);
        leaving[0] |= LEAVES;
        for (at, &word) in self.player.draws.ahead(active)[..active].iter().enumerate() {
            let lane = self.lanes[at % LANES];
            let column = &columns[first_column(lane[0]) + word.wrapping_shr(lane[0] as u32) as usize];
            let lane = add(lane, &outcomes[column.outcome(word) as usize]);
            // Both are written and one count moves, so there is no branch to mispredict.
            (self.lanes[staying % LANES], self.done[(at - staying) % LANES]) = (lane, lane);
            staying += usize::from(!has_any(&lane, &leaving));
        }
        self.player.draws.next += active;
        staying
    }

    /// Records the trials that have left their lanes.
    #[inline(never)]
    fn record(&mut self, mut count: usize) -> Result<(), Stumble> {
        let Machine { layout, tables, .. } = self.machine;
        let mut overflows = self.guards();
        overflows[layout.rounds().word] &= !layout.first_round.map_or(0, |_| layout.rounds().guard());
        for at in (0..count).rev() {
            let lane = self.done[at % LANES];
            if lane[0] & STATE == tables.end && !has_any(&lane, &overflows) {
                continue;
            }
            let is_at_limit = !has_any(&lane, &overflows) && has_any(&lane, &self.guards());
            if let Some(last) = tables.owners[first_column(lane[0])].1.filter(|_| is_at_limit) {
                self.done[at] = add(lane, &tables.outcomes.as_chunks::<W>().0[last as usize]);
            } else {
                self.hand_over(lane)?;
                count -= 1;
                self.done[at] = self.done[count];
            }
        }
        for (group, counts) in layout.groups.iter().zip(&mut self.counts) {
            let (word, mask) = (group.word % W, counts.len() - 1);
            self.done[..count].iter().for_each(|lane| counts[(lane[word] >> group.shift) as usize & mask] += 1);
        }
        Ok(())
    }

    #[cold]
    fn hand_over(&mut self, lane: [u64; W]) -> Result<(), Stumble> {
        let Machine { graph, layout, tables } = self.machine;
        let node = Some(tables.owners[first_column(lane[0])].0).filter(|node| *node != END);
        node.inspect(|node| graph.restore(*node, &mut self.player.slots));
        let value = |field: &super::layout::Bits| layout.value(*field, field.of(&lane));
        self.player.resume(node.map(|node| graph.place(node)), value(&layout.rounds()), layout.fields.iter().map(value))
    }
}

impl<const W: usize> Worker for Runner<'_, W> {
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Stumble> {
        let Machine { layout, tables, .. } = self.machine;
        let mut start = [0; W];
        start[layout.rounds().word] = layout.first_round.unwrap_or(0) << layout.rounds().shift;
        start[0] |= tables.start;
        self.player.draws.seek(self.player.stream, chunk);
        let (mut to_start, mut active, mut idle) = (trials as usize, 0, 0);
        while to_start + active > 0 {
            let new = to_start.min(LANES - active);
            self.lanes[active..active + new].fill(start);
            let (all, staying) = (active + new, self.step(active + new));
            self.record(all - staying)?;
            (to_start, active, idle) = (to_start - new, staying, if staying == all { idle + 1 } else { 0 });
            if idle > MOST_IDLE_PASSES {
                (0..std::mem::take(&mut active)).try_for_each(|at| self.hand_over(self.lanes[at]))?;
            }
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
                for (histogram, field) in
                    self.player.histograms.iter_mut().zip(&layout.fields).filter(|(_, field)| holds(field))
                {
                    histogram.add(layout.value(*field, field.of(&words)), count);
                }
            }
        }
        let constant = self.player.histograms.iter_mut().zip(&layout.fields).filter(|(_, field)| field.width == 0);
        constant.for_each(|(histogram, _)| histogram.add(0, recorded));
        self.player.histograms
    }
}
