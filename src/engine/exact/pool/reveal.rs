//! Working out a formula face by face.
//!
//! For each face in turn, the number of further dice that show it is binomial. Those dice become constants, the others
//! get tighter bounds, and the formula is simplified. A state is what is left of the formula, with how many dice have
//! been placed. Whatever the question does not need has then been folded away, so most ways to fall meet in one state.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::formula::{Formula, Formulas, NodeKind};
use super::plan::Stage;
use super::substitute::{Showing, Substitution};
use super::{Allowance, PoolFailure};
use crate::dice::{self, Bounds, DiceOfKind, FaceOrder};

const WORK_OF_A_MOVE: usize = 30;
const WORK_OF_A_STEP: usize = 1_000;
/// The nodes, states and remembered results of one step, which take up to about 100 bytes each.
const MOST_HELD: usize = 5_000_000;

type States = IndexMap<PoolState, f64, FxBuildHasher>;

/// An exit that the formula came to, with the values that are taken along.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Settled {
    pub exit: u32,
    pub values: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PoolState {
    /// How many dice of each kind of the stage are placed, as the digits of one number.
    placed: u64,
    rest: Formula,
}

/// All the states between two steps.
#[derive(Clone)]
struct Frontier<'a> {
    formulas: Rc<Formulas<'a>>,
    states: States,
    settled: IndexMap<Settled, f64, FxBuildHasher>,
}

/// Where the count of one kind of dice stands in [`PoolState::placed`].
#[derive(Clone, Copy)]
struct Digit {
    worth: u64,
    dice: usize,
    handful: u32,
}

/// One face of one kind of dice.
struct FaceStep {
    digit: Digit,
    /// For a die of that kind that is not placed yet.
    chance: f64,
    showing: Showing,
}

/// The way through a stage in one order of the faces, as far as it has got.
struct Sweep<'a> {
    frontier: Frontier<'a>,
    digits: Vec<Digit>,
    /// The next is the last.
    steps: Vec<FaceStep>,
    work_of_last_step: usize,
}

pub fn settle(
    formulas: Formulas,
    root: Formula,
    stages: &[Stage],
    allowance: &mut Allowance,
) -> Result<IndexMap<Settled, f64, FxBuildHasher>, PoolFailure> {
    let mut frontier = Frontier {
        formulas: Rc::new(formulas),
        states: States::from_iter([(
            PoolState {
                placed: 0,
                rest: root,
            },
            1.0,
        )]),
        settled: IndexMap::default(),
    };
    frontier.take_out_settled();
    for stage in stages {
        if stage.iter().any(|dice| dice.kinds.is_empty()) {
            return Err(PoolFailure::Unsuited);
        }
        frontier = through_stage(frontier, stage, allowance)?;
    }
    if !frontier.states.is_empty() {
        return Err(PoolFailure::Unsuited);
    }
    Ok(frontier.settled)
}

/// Some questions are quick only from the highest face down, and some only from the lowest up. So both orders are begun,
/// and the one that seems to have less left to do takes the next step.
fn through_stage<'a>(
    frontier: Frontier<'a>,
    stage: &Stage,
    allowance: &mut Allowance,
) -> Result<Frontier<'a>, PoolFailure> {
    let mut sweeps = vec![Sweep::new(frontier.clone(), stage, FaceOrder::Falling)?];
    if stage.len() > 1 || stage[0].size() > 1 {
        sweeps.push(Sweep::new(frontier, stage, FaceOrder::Rising)?);
    }
    loop {
        sweeps.sort_by_key(Sweep::work_left);
        let best = sweeps.first_mut().ok_or(PoolFailure::Unsuited)?;
        let Some(step) = best
            .steps
            .pop()
            .filter(|_| !best.frontier.states.is_empty())
        else {
            return Ok(sweeps.swap_remove(0).frontier);
        };
        match best.take(&step, allowance) {
            Err(PoolFailure::Unsuited) => drop(sweeps.remove(0)),
            taken => taken?,
        }
    }
}

impl Frontier<'_> {
    fn take_out_settled(&mut self) {
        self.states.retain(|state, chance| {
            let node = state.rest.node as usize;
            let NodeKind::Exit(exit) = self.formulas.kind(node) else {
                return true;
            };
            let operands = self.formulas.operands(node).iter();
            if operands.clone().any(|value| value.node().is_some()) {
                return true;
            }
            let mut values: Vec<i64> = operands.map(|value| value.offset).collect();
            if let Some(last) = values.last_mut() {
                *last += state.rest.offset;
            }
            *self.settled.entry(Settled { exit, values }).or_default() += *chance;
            false
        });
    }
}

impl Digit {
    fn of(self, placed: u64) -> usize {
        (placed / self.worth % (self.dice as u64 + 1)) as usize
    }
}

impl<'a> Sweep<'a> {
    fn new(frontier: Frontier<'a>, stage: &Stage, order: FaceOrder) -> Result<Self, PoolFailure> {
        let mut kinds: Vec<DiceOfKind> = Vec::new();
        let mut digits = Vec::new();
        let mut members = Vec::new();
        let mut worth: u64 = 1;
        for (member, dice) in stage.iter().enumerate() {
            for kind in &dice.kinds {
                digits.push(Digit {
                    worth,
                    dice: kind.count,
                    handful: dice.handful,
                });
                kinds.push(kind.clone());
                members.push(member);
                let next = worth.checked_mul(kind.count as u64 + 1);
                worth = next.ok_or(PoolFailure::Unsuited)?;
            }
        }
        let mut later_faces: Vec<Option<Bounds>> = vec![None; stage.len()];
        let mut steps = Vec::new();
        for face in dice::faces_in_order(&kinds, order).into_iter().rev() {
            let member = members[face.kind];
            let own = Bounds::only(face.value);
            let later = later_faces[member].unwrap_or(own);
            later_faces[member] = Some(later.join(own));
            steps.push(FaceStep {
                digit: digits[face.kind],
                chance: face.chance,
                showing: Showing {
                    handful: stage[member].handful,
                    size: stage[member].size() as u32,
                    order,
                    face: face.value,
                    later,
                },
            });
        }
        Ok(Self {
            frontier,
            digits,
            steps,
            work_of_last_step: 0,
        })
    }

    fn work_left(&self) -> usize {
        let steps = if self.frontier.states.is_empty() {
            0
        } else {
            self.steps.len()
        };
        steps.saturating_mul(self.work_of_last_step)
    }

    fn take(&mut self, step: &FaceStep, allowance: &mut Allowance) -> Result<(), PoolFailure> {
        let mut own_digits = self.digits.clone();
        own_digits.retain(|digit| digit.handful == step.digit.handful);
        let mut substitution = Substitution::new(&self.frontier.formulas, step.showing);
        let mut binomials = vec![Vec::new(); step.digit.dice + 1];
        let mut states =
            States::with_capacity_and_hasher(self.frontier.states.len(), FxBuildHasher);
        let mut work = WORK_OF_A_STEP;
        allowance.spend(work)?;
        for (state, &chance) in &self.frontier.states {
            let counts = own_digits
                .iter()
                .map(|digit| (digit.of(state.placed), digit));
            let placed: usize = counts.clone().map(|(count, _)| count).sum();
            let own_part: u64 = counts.map(|(count, it)| count as u64 * it.worth).sum();
            let unplaced = step.digit.dice - step.digit.of(state.placed);
            if binomials[unplaced].is_empty() {
                binomials[unplaced] = dice::binomial(unplaced, step.chance, unplaced);
            }
            let chances = &binomials[unplaced];
            // Once the last die that matters is placed, it makes no difference how many more are.
            let enough = substitution.dice_needed(state.rest).saturating_sub(placed);
            let most = enough.min(unplaced);
            for more in 0..=most {
                let (share, counts) = if more == enough {
                    (chances[more..].iter().sum(), state.placed - own_part)
                } else {
                    (chances[more], state.placed + more as u64 * step.digit.worth)
                };
                if share > 0.0 {
                    let next = PoolState {
                        placed: counts,
                        rest: substitution.of(state.rest, (placed + more) as u32),
                    };
                    *states.entry(next).or_default() += chance * share;
                }
            }
            let spent = substitution.take_work() + (most + 1) * WORK_OF_A_MOVE + unplaced;
            work += spent;
            allowance.spend(spent)?;
            if substitution.held() + states.len() > MOST_HELD {
                return Err(PoolFailure::Unsuited);
            }
        }
        let formulas = substitution.finish().ok_or(PoolFailure::Unsuited)?;
        self.frontier.formulas = Rc::new(formulas);
        self.frontier.states = states;
        self.frontier.take_out_settled();
        self.work_of_last_step = work;
        Ok(())
    }
}
