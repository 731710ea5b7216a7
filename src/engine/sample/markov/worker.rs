//! The Markov backend's inner loop. Many trials take a step each in turn, so that no step waits for the one before it.
//!
//! A trial is `W` packed words, and a *lane* is a place for one trial in play.

use std::array::from_fn;

use super::layout::{self, LEAVES, Layout, STATE};
use super::tables::TransitionTables;
use crate::engine::exact::{END, Graph, START};
use crate::engine::interpret::Trap;
use crate::engine::sample::code_worker::CodeWorker;
use crate::engine::sample::rows::TrialRows;
use crate::engine::sample::worker::Worker;
use crate::stats::Histogram;

const LANES: usize = 256;
/// Trials that take so many steps without one ending are handed to the interpreter, which knows the limit of steps.
const MOST_IDLE_PASSES: usize = 10_000;

/// A bit for each lane, from the top bit of each word down.
type LaneSet = [u64; LANES / 64];

pub struct MarkovWorker<'a, const W: usize> {
    graph: &'a Graph<'a>,
    layout: &'a Layout,
    tables: &'a TransitionTables,
    /// Finishes the trials that are handed over. It also holds the random words and the histograms.
    interpreter: CodeWorker<'a>,
    /// For each group of fields, how many trials ended with each pattern of its bits.
    counts: Vec<Vec<u64>>,
    lanes: [[u64; W]; LANES],
    /// Trials that have ended, and are yet to be counted.
    done: [[u64; W]; LANES],
}

/// How far a chunk has come.
#[derive(Clone, Copy)]
struct ChunkState<const W: usize> {
    new_trial: [u64; W],
    unstarted: usize,
    /// The lanes in use are the first so many.
    active: usize,
}

#[inline(always)]
fn has_any<const W: usize>(words: &[u64; W], mask: &[u64; W]) -> bool {
    (0..W).fold(0, |any, word| any | words[word] & mask[word]) != 0
}

impl<'a, const W: usize> MarkovWorker<'a, W> {
    pub fn new(
        graph: &'a Graph<'a>,
        layout: &'a Layout,
        tables: &'a TransitionTables,
        interpreter: CodeWorker<'a>,
    ) -> Self {
        let counts = layout.groups.iter().map(|group| vec![0; 1 << group.width]);
        Self {
            graph,
            layout,
            tables,
            interpreter,
            counts: counts.collect(),
            lanes: [[0; W]; LANES],
            done: [[0; W]; LANES],
        }
    }

    fn new_trial(&self) -> [u64; W] {
        let rounds = self.layout.rounds();
        let mut trial = [0; W];
        trial[rounds.word] = self.layout.first_round.unwrap_or(0) << rounds.shift;
        trial[0] |= self.tables.state(START);
        trial
    }

    fn guards(&self) -> [u64; W] {
        from_fn(|word| self.layout.guards[word])
    }

    /// The guards that say a field is full, and not that the limit of rounds is near.
    fn overflows(&self) -> [u64; W] {
        let mut guards = self.guards();
        if self.layout.first_round.is_some() {
            let rounds = self.layout.rounds();
            guards[rounds.word] &= !rounds.guard();
        }
        guards
    }

    /// Moves each active lane one step on, and gives those that cannot take another.
    ///
    /// No store here goes to a place that rests on a draw, so the processor can work on many lanes at once.
    #[inline(never)]
    fn step(&mut self, active: usize) -> LaneSet {
        let columns = &self.tables.columns[..];
        let transition = self.tables.transition();
        let mut stops = self.guards();
        stops[0] |= LEAVES;

        let lanes = &mut self.lanes[..active];
        let words = self.interpreter.random.ahead(active);
        let mut outcomes = [0; LANES];
        for ((outcome, trial), &word) in outcomes.iter_mut().zip(&*lanes).zip(words) {
            *outcome = columns[layout::chosen_column(trial[0], word)].outcome(word);
        }
        self.interpreter.random.next += active;

        let mut stopped = LaneSet::default();
        let blocks = lanes.chunks_mut(64).zip(outcomes.chunks(64));
        for (stopped, (lanes, outcomes)) in stopped.iter_mut().zip(blocks) {
            let mut bits = 0;
            for (trial, outcome) in lanes.iter_mut().zip(outcomes) {
                *trial = transition(*trial, *outcome);
                bits = 2 * bits + u64::from(has_any(trial, &stops));
            }
            *stopped = bits << (64 - lanes.len());
        }
        stopped
    }

    /// Takes each stopped trial out, the last first, and starts a new one in its lane or closes the lane. Gives how
    /// many are now in `done`.
    #[inline(never)]
    fn replace(&mut self, stopped: LaneSet, chunk: &mut ChunkState<W>) -> Result<usize, Trap> {
        // A trial has ended in the usual way if, under this mask, it is the end state with no field full.
        let mut mask = self.overflows();
        mask[0] |= STATE;
        let mut end = [0; W];
        end[0] = self.tables.state(END);
        // A copy can stay in registers. Each `% LANES` changes nothing, and saves a check of the index.
        let mut state = *chunk;
        let mut done = 0;
        for (block, mut bits) in stopped.into_iter().enumerate().rev() {
            while bits != 0 {
                let lane = (64 * block + 63 - bits.trailing_zeros() as usize) % LANES;
                bits &= bits - 1;
                let trial = self.lanes[lane];
                let differences = from_fn(|word| trial[word] ^ end[word]);
                let ended = if has_any(&differences, &mask) {
                    self.end_or_hand_over(trial)?
                } else {
                    Some(trial)
                };
                if let Some(trial) = ended {
                    self.done[done % LANES] = trial;
                    done += 1;
                }
                if state.unstarted > 0 {
                    state.unstarted -= 1;
                    self.lanes[lane] = state.new_trial;
                } else {
                    state.active -= 1;
                    self.lanes[lane] = self.lanes[state.active];
                }
            }
        }
        *chunk = state;
        Ok(done)
    }

    /// Ends a trial that is at the limit of rounds. Any other is finished and recorded by the interpreter.
    #[inline(never)]
    fn end_or_hand_over(&mut self, trial: [u64; W]) -> Result<Option<[u64; W]>, Trap> {
        let is_at_limit = self.layout.rounds_ahead == 0
            && !has_any(&trial, &self.overflows())
            && has_any(&trial, &self.guards());
        if is_at_limit && let Some(last) = self.tables.owner(trial[0]).at_limit {
            return Ok(Some(self.tables.transition()(trial, last)));
        }
        self.hand_over(trial)?;
        Ok(None)
    }

    #[cold]
    fn hand_over(&mut self, trial: [u64; W]) -> Result<(), Trap> {
        let node = self.tables.owner(trial[0]).node;
        let mut place = None;
        if node != END {
            self.graph.restore(node, &mut self.interpreter.slots);
            place = Some(self.graph.place(node));
        }
        let layout = self.layout;
        let rounds = layout.value(layout.rounds(), &trial);
        let so_far = layout
            .fields
            .iter()
            .map(|field| layout.value(*field, &trial));
        self.interpreter.resume(place, rounds, so_far)
    }

    /// Counts the first so many of `done`.
    #[inline(never)]
    fn record(&mut self, done: usize) {
        let rows = &mut self.interpreter.rows;
        for trial in self.done[..done].iter().take(rows.room) {
            rows.add(
                self.layout
                    .fields
                    .iter()
                    .map(|field| self.layout.value(*field, trial)),
            );
        }
        let (eights, rest) = self.done[..done].as_chunks::<8>();
        for (group, counts) in self.layout.groups.iter().zip(&mut self.counts) {
            let counts = &mut counts[..];
            let word = group.word % W;
            let shift = group.shift;
            let mask = counts.len() - 1;
            let pattern = |trial: &[u64; W]| (trial[word] >> shift) as usize & mask;
            // Finding eight patterns first lets their counts be fetched together.
            for trials in eights {
                for pattern in trials.each_ref().map(pattern) {
                    counts[pattern] += 1;
                }
            }
            for trial in rest {
                counts[pattern(trial)] += 1;
            }
        }
        let series = self
            .interpreter
            .histograms
            .iter_mut()
            .zip(&self.layout.fields);
        for (histogram, field) in series.filter(|(_, field)| field.is_whole_word()) {
            histogram.add_each(done, |trial| {
                self.done[trial % LANES][field.word % W] as i64
            });
        }
    }
}

impl<const W: usize> Worker for MarkovWorker<'_, W> {
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Trap> {
        self.interpreter.random.seek(self.interpreter.stream, chunk);
        let active = LANES.min(trials as usize);
        let mut state = ChunkState {
            new_trial: self.new_trial(),
            unstarted: trials as usize - active,
            active,
        };
        self.lanes.fill(state.new_trial);
        let mut idle_passes = 0;
        while state.active > 0 {
            let mut stopped = self.step(state.active);
            let is_idle = stopped == LaneSet::default();
            idle_passes = if is_idle { idle_passes + 1 } else { 0 };
            if idle_passes > MOST_IDLE_PASSES {
                // The first lane is always active.
                stopped[0] |= 1 << 63;
            }
            let done = self.replace(stopped, &mut state)?;
            self.record(done);
        }
        Ok(())
    }

    fn histograms(&self) -> &[Histogram] {
        &self.interpreter.histograms
    }

    fn rows(&mut self) -> &mut TrialRows {
        &mut self.interpreter.rows
    }

    fn finish(self: Box<Self>) -> Vec<Histogram> {
        let layout = self.layout;
        let mut histograms = self.interpreter.histograms;
        for (group, counts) in layout.groups.iter().zip(&self.counts) {
            let mut trial = [0; W];
            for (pattern, &count) in (0_u64..).zip(counts).filter(|(_, count)| **count > 0) {
                trial[group.word] = pattern << group.shift;
                for (histogram, &field) in histograms.iter_mut().zip(&layout.fields) {
                    if group.holds(field) {
                        histogram.add(layout.value(field, &trial), count);
                    }
                }
            }
        }
        // Every group has counted every trial. A series with no bits was 0 in them all.
        let trials = self.counts.last().map_or(0, |counts| counts.iter().sum());
        for (histogram, field) in histograms.iter_mut().zip(&layout.fields) {
            if field.width == 0 {
                histogram.add(0, trials);
            }
        }
        histograms
    }
}
