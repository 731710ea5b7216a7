//! Trials that can be played again on the same dice, with another value in an open cell.

use super::Backend;
use super::batch::BatchShape;
use super::dice_tables::DiceTables;
use super::host::SampleHost;
use super::native::{self, NativeCode, NativePlayer};
use super::pilot::Pilot;
use super::plan::CodePlan;
use super::random_words::{RandomWords, Stream};
use crate::engine::budget::Budget;
use crate::engine::interpret::{self, Trap};
use crate::fight::{Fight, SlotPatch};
use crate::source::Result;

/// A fight that is ready to be played a trial at a time.
pub struct Replayer {
    pub fight: Fight,
    seed: u64,
    dice: DiceTables,
    native: Option<NativeCode>,
}

/// One thread's room to play in.
pub struct ReplayWorker<'a> {
    replayer: &'a Replayer,
    random: RandomWords,
    native: Option<NativePlayer<'a>>,
    slots: Vec<i64>,
    counters: Vec<i64>,
}

impl Replayer {
    /// It is compiled if about so many plays pay for that. The dice are the same either way.
    pub fn new(fight: Fight, seed: u64, plays: u64, forced: Option<Backend>) -> Result<Self> {
        let dice = DiceTables::new(&fight.interned);
        let pilot = Pilot::run(&fight, &dice, Stream { seed, number: 0 }, plays);
        let pilot = pilot.map_err(|trap| trap.diagnostic(&fight))?;
        let budget = match forced {
            None => Some(pilot.budget_for_compiling(plays)),
            Some(Backend::Native) => Some(Budget::MOST),
            Some(Backend::Walk | Backend::Interpreter | Backend::Markov) => None,
        };
        let is_paid =
            budget.is_some_and(|mut budget| native::pay(&fight.code, &mut budget).is_ok());
        let compile = || {
            let plan = CodePlan::plain(fight.clone(), dice.clone());
            NativeCode::compile(&plan, BatchShape::for_one_trial_of(&fight)).ok()
        };
        let native = is_paid.then(compile).flatten();
        Ok(Self {
            fight,
            seed,
            dice,
            native,
        })
    }

    pub fn worker(&self) -> ReplayWorker<'_> {
        ReplayWorker {
            replayer: self,
            random: RandomWords::default(),
            native: self.native.as_ref().map(|code| code.player(&self.dice)),
            slots: self.fight.code.slots.clone(),
            counters: vec![0; self.fight.counters.count],
        }
    }
}

impl ReplayWorker<'_> {
    /// Plays the trial of this number, and gives its counters.
    pub fn play(&mut self, trial: u64, patch: Option<SlotPatch>) -> Result<&[i64]> {
        let fight = &self.replayer.fight;
        self.random.seek_trial(self.replayer.seed, trial);
        self.counters.fill(0);
        let played = match &mut self.native {
            Some(native) => native.play_patched(patch, &mut self.random, &mut self.counters),
            None => self.interpret(patch),
        };
        played.map_err(|trap| trap.diagnostic(fight))?;
        Ok(&self.counters)
    }

    fn interpret(&mut self, patch: Option<SlotPatch>) -> Result<(), Trap> {
        let fight = &self.replayer.fight;
        interpret::restart(fight, &mut self.slots);
        if let Some(SlotPatch { slot, value }) = patch {
            self.slots[slot as usize] = value;
        }
        let mut host = SampleHost {
            dice: &self.replayer.dice,
            random: &mut self.random,
            counters: &mut self.counters,
        };
        interpret::run(fight, &mut self.slots, &mut host, 0).map(drop)
    }
}
