//! The course of a fight from trials of its own. They are interpreted, so there are fewer than a run has.

use std::ops::Range;

use rayon::prelude::*;

use super::{AfterRound, Course, EarlyStop, rounds_followed};
use crate::engine::interpret::{self, Host, Trap};
use crate::engine::walk::{TrialRng, WalkHost};
use crate::fight::{Counters, Fight, Op};
use crate::source::{Cancel, Result};
use crate::stats::{Estimate, Interval};

/// These show what a trial costs.
const FIRST_TRIALS: u64 = 16;
const MOST_TRIALS: u64 = 100_000;
/// The trials may take so many operations, or else be this share of the run's.
const FREE_OPS: u64 = 25_000_000;
const SHARE_OF_A_RUN: u64 = 100;
const PARTS: u64 = 16;

pub struct SampledCourse {
    pub trials: u64,
    pub course: Course,
    /// The mean of each counter of [`Counters::targets`].
    pub targets: Vec<Estimate>,
}

/// It plays no more trials than the run that it goes with.
pub fn sample_course(
    fight: &Fight,
    seed: u64,
    trials_of_run: u64,
    cancel: &Cancel,
) -> Result<SampledCourse> {
    let play = |trials: Range<u64>| {
        let mut player = CoursePlayer::new(fight);
        for trial in trials {
            cancel.check()?;
            player
                .play(seed, trial)
                .map_err(|trap| trap.diagnostic(fight))?;
        }
        Ok(player)
    };
    let first_trials = FIRST_TRIALS.min(trials_of_run);
    let first = play(0..first_trials)?;
    let affordable = (FREE_OPS * first_trials / first.ops()).max(trials_of_run / SHARE_OF_A_RUN);
    let trials = rounded_down(affordable.min(MOST_TRIALS)).clamp(first_trials, trials_of_run);
    let start_of = |part: u64| first_trials + (trials - first_trials) * part / PARTS;
    let parts = (0..PARTS).into_par_iter().map(|part| {
        let player = play(start_of(part)..start_of(part + 1));
        player.map(|player| player.sums)
    });
    let mut sums = first.sums;
    for part in parts.collect::<Vec<Result<CourseSums>>>() {
        sums.merge(&part?);
    }
    let any_count = |sum: &Squares| sum.estimate(trials, Interval::UNBOUNDED);
    Ok(SampledCourse {
        trials,
        targets: sums.targets.iter().map(any_count).collect(),
        course: sums.course(fight, trials),
    })
}

/// To two digits, since a reader is told the number.
fn rounded_down(trials: u64) -> u64 {
    let step = 10_u64.pow(trials.max(10).ilog10() - 1);
    trials / step * step
}

/// The sum of some numbers, and of their squares.
#[derive(Clone, Copy, Default)]
struct Squares {
    sum: f64,
    of_squares: f64,
}

impl Squares {
    fn of(value: i64) -> Self {
        let value = value as f64;
        Self {
            sum: value,
            of_squares: value * value,
        }
    }

    fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.of_squares += other.of_squares;
    }

    fn estimate(self, trials: u64, possible: Interval) -> Estimate {
        let mean = self.sum / trials as f64;
        if possible == Interval::ZERO_TO_ONE {
            return Estimate::chance(mean, Some(trials));
        }
        Estimate {
            variance: (self.of_squares / trials as f64 - mean * mean).max(0.0),
            trials: Some(trials),
            possible,
            ..Estimate::exactly(mean)
        }
    }
}

/// How some trials stand: whether each ending came about, and then each unit's figures that are out.
type StandingSums = Vec<Squares>;

fn add_each(sums: &mut [Squares], more: &[Squares]) {
    for (sum, more) in sums.iter_mut().zip(more) {
        sum.add(*more);
    }
}

#[derive(Clone)]
struct RoundSums {
    /// The trials that go on after this round, and those that end in it.
    going_on: StandingSums,
    ended: StandingSums,
}

struct CourseSums {
    endings: usize,
    width: usize,
    rounds: Vec<RoundSums>,
    targets: Vec<Squares>,
}

impl CourseSums {
    /// The first round is number 1.
    fn of_round(&mut self, round: usize) -> &mut RoundSums {
        while self.rounds.len() < round {
            self.rounds.push(RoundSums {
                going_on: vec![Squares::default(); self.width],
                ended: vec![Squares::default(); self.width],
            });
        }
        &mut self.rounds[round - 1]
    }

    fn merge(&mut self, other: &Self) {
        for (round, more) in (1..).zip(&other.rounds) {
            let own = self.of_round(round);
            add_each(&mut own.going_on, &more.going_on);
            add_each(&mut own.ended, &more.ended);
        }
        add_each(&mut self.targets, &other.targets);
    }

    fn course(&self, fight: &Fight, trials: u64) -> Course {
        let chances = |sums: &[Squares]| {
            let endings = sums[..self.endings].iter();
            endings
                .map(|sum| sum.estimate(trials, Interval::ZERO_TO_ONE))
                .collect()
        };
        let mut ended = vec![Squares::default(); self.width];
        let mut course = Vec::new();
        for round in &self.rounds {
            add_each(&mut ended, &round.ended);
            let mut all = ended.clone();
            add_each(&mut all, &round.going_on);
            let units = fight.forces.units.iter().zip(&all[self.endings..]);
            let out = units.map(|(unit, sum)| {
                let high = unit.figures.len() as f64;
                sum.estimate(trials, Interval { low: 0.0, high })
            });
            course.push(AfterRound {
                endings: chances(&all),
                ends_now: chances(&round.ended),
                out: out.collect(),
            });
        }
        course
    }
}

/// Rolls as the reference engine does, and pauses between rounds.
struct CourseHost<'a> {
    walk: WalkHost<'a>,
    /// Whether play has just paused, and is to go on.
    is_resuming: bool,
    ops: u64,
}

impl Host for CourseHost<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.walk.die(faces)
    }

    fn roll(&mut self, dice: i64) -> i64 {
        self.walk.roll(dice)
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.walk.tally(counter, amount);
    }

    fn rounds_played(&self) -> i64 {
        self.walk.rounds_played()
    }

    fn pauses(&mut self, _: usize, op: &Op, _: &[i64]) -> bool {
        self.ops += 1;
        let is_between_rounds = matches!(op, Op::Round { .. });
        is_between_rounds
            && !std::mem::take(&mut self.is_resuming)
            && self.rounds_played() < self.walk.fight.max_rounds
    }
}

struct CoursePlayer<'a> {
    fight: &'a Fight,
    last_round: usize,
    slots: Vec<i64>,
    host: CourseHost<'a>,
    stop: EarlyStop<'a>,
    sums: CourseSums,
}

impl<'a> CoursePlayer<'a> {
    fn new(fight: &'a Fight) -> Self {
        let endings = fight.forces.endings().len();
        Self {
            fight,
            last_round: rounds_followed(fight),
            slots: fight.code.slots.clone(),
            host: CourseHost {
                walk: WalkHost::new(fight, 0),
                is_resuming: false,
                ops: 0,
            },
            stop: EarlyStop::new(fight),
            sums: CourseSums {
                endings,
                width: endings + fight.forces.units.len(),
                rounds: Vec::new(),
                targets: vec![Squares::default(); fight.counters.targets.all().len()],
            },
        }
    }

    fn ops(&self) -> u64 {
        self.host.ops + self.stop.ops()
    }

    fn play(&mut self, seed: u64, trial: u64) -> Result<(), Trap> {
        let fight = self.fight;
        self.host.walk.rng = TrialRng::new(seed, trial);
        self.host.walk.counters.fill(0);
        self.host.ops += fight.counters.count as u64;
        interpret::restart(fight, &mut self.slots);
        let mut place = interpret::run(fight, &mut self.slots, &mut self.host, 0)?;
        while fight.code.ops[place] != Op::Halt {
            self.record_stop(place);
            self.host.is_resuming = true;
            place = interpret::run(fight, &mut self.slots, &mut self.host, place)?;
        }
        self.record_end();
        Ok(())
    }

    fn record_stop(&mut self, place: usize) {
        let round = self.host.rounds_played() as usize;
        if round > self.last_round {
            return;
        }
        let counters = &mut self.host.walk.counters;
        let tallies = self.stop.tallies(place, &mut self.slots);
        for (counter, amount) in tallies {
            counters[*counter] += amount;
        }
        add_standing(
            &mut self.sums.of_round(round).going_on,
            self.fight,
            counters,
        );
        for (counter, amount) in tallies {
            counters[*counter] -= amount;
        }
        self.host.ops += self.sums.width as u64;
    }

    fn record_end(&mut self) {
        let counters = &self.host.walk.counters;
        // A fight that is over before it begins stands the same after one round.
        let round = self.host.rounds_played().max(1) as usize;
        if round <= self.last_round {
            add_standing(&mut self.sums.of_round(round).ended, self.fight, counters);
        }
        let targets = &counters[self.fight.counters.targets.all()];
        for (sum, count) in self.sums.targets.iter_mut().zip(targets) {
            sum.add(Squares::of(*count));
        }
    }
}

fn add_standing(sums: &mut StandingSums, fight: &Fight, counters: &[i64]) {
    let units = &fight.forces.units;
    let first_unit = sums.len() - units.len();
    sums[counters[Counters::ENDING] as usize].add(Squares::of(1));
    for (sum, unit) in sums[first_unit..].iter_mut().zip(units.indices()) {
        sum.add(Squares::of(counters[fight.counters.out(unit)]));
    }
}
