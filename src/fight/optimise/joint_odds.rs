//! The odds of all that a stretch of code can leave behind, where it rests on nothing but its own dice.
//!
//! Every state that it can be in at a roll is found first, so no outcome is missed however rare it is.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::flow_graph::FlowGraph;
use super::live_slots::LiveSlots;
use crate::dice::DiceOdds;
use crate::fight::{Code, Interned, Op, Slot};

/// In nanoseconds, for one stretch and for all of a fight.
const MOST_WORK: u64 = 1_000_000;
const MOST_WORK_IN_ALL: u64 = 5_000_000;
const WORK_OF_AN_OP: u64 = 10;
const WORK_OF_A_STATE: u64 = 100;
const MOST_FACES: i64 = 1_000;
/// More would not stay in the cache.
const MOST_OUTCOMES: usize = 256;
/// Of the trials that are still going round a loop. It is less than the share of one random word.
const NEGLIGIBLE: f64 = 1e-20;

pub struct JointOdds {
    /// For each outcome.
    pub chances: Vec<f64>,
    /// Each slot that is read later, with its value in each outcome.
    pub results: Vec<(Slot, Vec<i64>)>,
}

pub struct OddsFinder<'a> {
    code: &'a Code,
    interned: &'a Interned,
    graph: &'a FlowGraph<'a>,
    live: &'a LiveSlots,
    work: u64,
}

/// Play that stands at a roll, or at the end.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pause {
    place: usize,
    /// Of the slots that the stretch writes, those that matter there. `None` for one that is yet to be written.
    values: Vec<Option<i64>>,
}

struct Search<'a, 'f> {
    finder: &'f OddsFinder<'a>,
    stretch: Range<usize>,
    /// For each place with a roll, and the end: the slots whose values a pause has.
    carried: FxHashMap<usize, Vec<Slot>>,
    pauses: IndexSet<Pause, FxBuildHasher>,
    slots: FxHashMap<Slot, i64>,
    work: u64,
}

/// For each pause, the pauses that its roll leads to, with their chances.
type Steps = Vec<Vec<(usize, f64)>>;

impl<'a> OddsFinder<'a> {
    pub fn new(
        code: &'a Code,
        interned: &'a Interned,
        graph: &'a FlowGraph<'a>,
        live: &'a LiveSlots,
    ) -> Self {
        Self {
            code,
            interned,
            graph,
            live,
            work: MOST_WORK_IN_ALL,
        }
    }

    pub fn has_work_left(&self) -> bool {
        self.work > 0
    }

    /// `None` if it has too many states, can go wrong, or may leave a slot as it found it.
    pub fn odds_of(&mut self, stretch: &Range<usize>) -> Option<JointOdds> {
        // For finding the stretch, and the slots that are carried in it.
        self.work = self.work.saturating_sub(stretch.len().pow(2) as u64);
        let allowed = self.work.min(MOST_WORK);
        let mut search = Search {
            finder: self,
            stretch: stretch.clone(),
            carried: self.carried_in(stretch),
            pauses: IndexSet::default(),
            slots: FxHashMap::default(),
            work: allowed,
        };
        let odds = search.run();
        self.work -= allowed - search.work;
        odds
    }

    fn carried_in(&self, stretch: &Range<usize>) -> FxHashMap<usize, Vec<Slot>> {
        let ops = &self.code.ops;
        let written: IndexSet<Slot> = ops[stretch.clone()]
            .iter()
            .filter_map(|op| op.result())
            .collect();
        let carried_at = |place: usize| {
            let is_live = |slot: &Slot| self.live.is_live_at(*slot, place, self.graph);
            (place, written.iter().copied().filter(is_live).collect())
        };
        let rolls = stretch.clone().filter(|place| ops[*place].is_roll());
        rolls.chain([stretch.end]).map(carried_at).collect()
    }
}

impl Search<'_, '_> {
    fn run(&mut self) -> Option<JointOdds> {
        self.play_from(self.stretch.start)?;
        let mut steps = Steps::new();
        while let Some(pause) = self.pauses.get_index(steps.len()).cloned() {
            steps.push(self.steps_from(&pause)?);
        }
        let chances = self.settle(&steps)?;
        let ends = self.pauses.iter().zip(chances);
        let (ends, chances): (Vec<&Pause>, Vec<f64>) = ends
            .filter(|(pause, _)| pause.place == self.stretch.end)
            .unzip();
        let column = |(at, slot): (usize, &Slot)| {
            let values: Option<Vec<i64>> = ends.iter().map(|end| end.values[at]).collect();
            Some((*slot, values?))
        };
        let results = self.carried[&self.stretch.end]
            .iter()
            .enumerate()
            .map(column);
        let results = results.collect::<Option<_>>()?;
        (ends.len() <= MOST_OUTCOMES).then_some(JointOdds { chances, results })
    }

    fn spend(&mut self, work: u64) -> Option<()> {
        self.work = self.work.checked_sub(work)?;
        Some(())
    }

    fn steps_from(&mut self, pause: &Pause) -> Option<Vec<(usize, f64)>> {
        if pause.place == self.stretch.end {
            return Some(Vec::new());
        }
        let roll = self.finder.code.ops[pause.place];
        self.restore(pause);
        let odds = self.odds_of_roll(roll)?;
        let step = |&(result, chance): &(i64, f64)| {
            self.restore(pause);
            self.slots.insert(roll.result()?, result);
            Some((self.play_from(pause.place + 1)?, chance))
        };
        odds.distribution.points().iter().map(step).collect()
    }

    fn odds_of_roll(&mut self, roll: Op) -> Option<DiceOdds> {
        let rolled = self.value(roll.operands().next()?)?;
        if let Op::Die { .. } = roll {
            let is_small = (1..=MOST_FACES).contains(&rolled);
            return is_small.then(|| DiceOdds::of_plain_die(rolled));
        }
        let dice = self.finder.interned.dice().nth(rolled as usize)?;
        dice.odds(&mut self.work).filter(|odds| odds.cut == 0.0)
    }

    fn restore(&mut self, pause: &Pause) {
        let values = self.carried[&pause.place].iter().zip(&pause.values);
        self.slots.clear();
        self.slots
            .extend(values.filter_map(|(slot, value)| Some((*slot, (*value)?))));
    }

    fn value(&self, slot: Slot) -> Option<i64> {
        let constant = self.finder.code.constant(slot);
        constant.or_else(|| self.slots.get(&slot).copied())
    }

    /// Gives the number of the pause that play comes to.
    fn play_from(&mut self, mut place: usize) -> Option<usize> {
        while !self.carried.contains_key(&place) {
            self.spend(WORK_OF_AN_OP)?;
            place = self.play(place)?;
        }
        self.spend(WORK_OF_A_STATE)?;
        let values = self.carried[&place]
            .iter()
            .map(|slot| self.value(*slot))
            .collect();
        Some(self.pauses.insert_full(Pause { place, values }).0)
    }

    /// Plays one operation, and gives the next place.
    fn play(&mut self, place: usize) -> Option<usize> {
        let code = self.finder.code;
        let op = code.ops[place];
        let mut operands = [0; 3];
        for (operand, slot) in operands.iter_mut().zip(op.operands()) {
            *operand = self.value(slot)?;
        }
        if let Some(to) = op.result() {
            self.slots.insert(to, result_of(op, operands, code)?);
        } else if let Op::Within { bounds, .. } = op {
            return bounds.contains(operands[0]).then_some(place + 1);
        }
        let falls_through = op.falls_through() && (op.target().is_none() || operands[0] != 0);
        if falls_through {
            Some(place + 1)
        } else {
            op.target()
        }
    }

    /// The chance of ending in each pause. `None` if play may go round for very long.
    fn settle(&mut self, steps: &Steps) -> Option<Vec<f64>> {
        let mut chances = vec![0.0; steps.len()];
        chances[0] = 1.0;
        let rolling = || {
            steps
                .iter()
                .enumerate()
                .filter(|(_, steps)| !steps.is_empty())
        };
        while rolling().any(|(pause, _)| chances[pause] > NEGLIGIBLE) {
            for (pause, steps) in rolling() {
                self.spend(2 * steps.len() as u64)?;
                let here = std::mem::take(&mut chances[pause]);
                for (next, chance) in steps {
                    chances[*next] += here * chance;
                }
            }
        }
        Some(chances)
    }
}

/// `None` if it fails.
fn result_of(op: Op, [a, b, c]: [i64; 3], code: &Code) -> Option<i64> {
    if let Op::Math { operator, .. } | Op::Checked { operator, .. } = op {
        operator.apply(a, b)
    } else if let Op::Fetch { list, low, .. } = op {
        code.lists[list as usize]
            .get(a.wrapping_sub(low) as usize)
            .copied()
    } else if let Op::Select { .. } = op {
        Some(if a != 0 { b } else { c })
    } else {
        matches!(op, Op::Copy { .. }).then_some(a)
    }
}
