//! The lanes of a batch in the interpreter, which draws just what native code does.

use super::plan::Segment;
use super::sweep::{ENDED, Lanes, Sweep};
use crate::engine::interpret::{self, Host, Trap};
use crate::engine::sample::dice_tables::DiceTables;
use crate::engine::sample::host::SampleHost;
use crate::engine::sample::random_words::RandomWords;
use crate::fight::{Fight, Op};
use crate::source::limits;

pub struct InterpretedLanes<'a> {
    fight: &'a Fight,
    dice: &'a DiceTables,
    segments: &'a [Segment],
    /// For each place, the segment that starts there, or else [`ENDED`].
    starting: Vec<u16>,
    trials: Vec<TrialState>,
}

#[derive(Clone)]
struct TrialState {
    slots: Vec<i64>,
    counters: Vec<i64>,
    steps: u64,
}

/// Runs the interpreter up to the next segment.
struct SegmentHost<'a> {
    host: SampleHost<'a>,
    starting: &'a [u16],
    entry: usize,
    /// Whether play may go through the entry: at first, and straight from the end of a loop.
    may_enter: bool,
    /// The interpreter forgets its count of steps whenever it is paused.
    steps: &'a mut u64,
    trap: Option<Trap>,
}

impl Host for SegmentHost<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.host.die(faces)
    }

    fn roll(&mut self, dice: i64) -> i64 {
        self.host.roll(dice)
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.host.tally(counter, amount);
    }

    fn rounds_played(&self) -> i64 {
        self.host.rounds_played()
    }

    #[inline(always)]
    fn pauses(&mut self, at: usize, op: &Op, _: &[i64]) -> bool {
        if self.starting[at] != ENDED && !(self.may_enter && at == self.entry) {
            return true;
        }
        self.may_enter = false;
        if let Op::Loop { steps, fault, .. } = *op {
            self.may_enter = true;
            *self.steps += u64::from(steps);
            self.trap = (*self.steps > limits::STEPS.most).then_some(Trap { fault, value: 0 });
            return self.trap.is_some();
        }
        false
    }
}

impl<'a> InterpretedLanes<'a> {
    /// Each lane has a new trial.
    pub fn new(
        fight: &'a Fight,
        dice: &'a DiceTables,
        segments: &'a [Segment],
        lanes: usize,
    ) -> Self {
        let mut starting = vec![ENDED; fight.code.ops.len()];
        for (number, segment) in (0..).zip(segments) {
            starting[segment.place] = number;
        }
        let trial = TrialState {
            slots: fight.code.slots.clone(),
            counters: vec![0; fight.counters.count],
            steps: 0,
        };
        Self {
            fight,
            dice,
            segments,
            starting,
            trials: vec![trial; lanes],
        }
    }
}

impl Lanes for InterpretedLanes<'_> {
    fn restart(&mut self) {
        for trial in &mut self.trials {
            interpret::restart(self.fight, &mut trial.slots);
            trial.counters.fill(0);
            trial.steps = 0;
        }
    }

    fn play(
        &mut self,
        segment: usize,
        sweep: &mut Sweep,
        random: &mut RandomWords,
    ) -> Result<(), Trap> {
        let entry = self.segments[segment].place;
        for (lane, next) in sweep.lanes.iter().zip(&mut sweep.next).take(sweep.count) {
            let trial = &mut self.trials[usize::from(*lane)];
            let mut host = SegmentHost {
                host: SampleHost {
                    dice: self.dice,
                    random,
                    counters: &mut trial.counters,
                },
                starting: &self.starting,
                entry,
                may_enter: true,
                steps: &mut trial.steps,
                trap: None,
            };
            let place = interpret::run(self.fight, &mut trial.slots, &mut host, entry)?;
            host.trap.map_or(Ok(()), Err)?;
            let has_ended = place == entry && self.fight.code.ops[place] == Op::Halt;
            *next = if has_ended {
                ENDED
            } else {
                self.starting[place]
            };
        }
        Ok(())
    }

    fn add_counter(&self, counter: usize, sums: &mut [i64]) {
        for (sum, trial) in sums.iter_mut().zip(&self.trials) {
            *sum += trial.counters[counter];
        }
    }
}
