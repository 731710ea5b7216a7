//! Keeping and dropping, solved face by face.
//!
//! The faces are visited in order. A state is how many dice of each kind have shown the faces so far, with the total of
//! those that are kept. The number of further dice that show the next face is binomial.
//!
//! So the work grows with a power of the number of dice, and not with the number of ways that they can fall.

use std::ops::Range;

use indexmap::IndexSet;

use super::faces::{self, DiceOfKind, FaceOrder, VisitedFace};
use super::work::WorkLeft;
use crate::stats::Distribution;

/// The most numbers, over all states, that may be held at once.
const MOST_HELD: usize = 40_000_000;

/// The ways to have placed fewer dice than the last kept one needs, and a last state for all other ways.
struct States {
    /// For each state but the last, how many dice of each kind are placed. More dice lead to a later state.
    placed: IndexSet<Vec<usize>>,
    /// For each of those and each kind, the state with one more die of that kind, where there is one.
    next: Vec<Vec<usize>>,
    /// For each state, the chance of each total.
    totals: Vec<Vec<f64>>,
    /// In the order of the visit.
    kept: Range<usize>,
}

/// The total score of the dice at the `kept` places, which are counted from the lowest.
pub fn kept_total(
    work: &mut WorkLeft,
    kinds: &[DiceOfKind],
    kept: Range<usize>,
    score: impl Fn(i64) -> i64,
) -> Option<Distribution> {
    if kept.is_empty() {
        return Some(Distribution::certain(0));
    }
    // The visit starts from the end that reaches the last kept die sooner: the dice after it never matter.
    let count: usize = kinds.iter().map(|kind| kind.count).sum();
    let (order, kept) = if count - kept.start < kept.end {
        (FaceOrder::Falling, count - kept.end..count - kept.start)
    } else {
        (FaceOrder::Rising, kept)
    };
    let faces = faces::faces_in_order(kinds, order);
    // Scores are counted in steps from the lowest, so that a total is a place in an array.
    let scores = || faces.iter().map(|face| score(face.value));
    let lowest = scores().min()?;
    let gaps = scores().map(|score| score.abs_diff(lowest));
    let step = gaps.fold(0, gcd).max(1);
    let span = usize::try_from(scores().max()?.abs_diff(lowest) / step).ok()?;
    let least = i128::from(lowest) * kept.len() as i128;
    let mut states = States::new(work, kinds, kept, span)?;
    for face in &faces {
        let worth = (score(face.value).abs_diff(lowest) / step) as usize;
        states.visit(work, face, kinds[face.kind].count, worth)?;
    }
    let totals = (0..).map(|at: i128| (least + at * i128::from(step)) as i64);
    Some(totals.zip(states.totals.pop()?).collect())
}

impl States {
    /// No die is placed yet. One die adds at most `span` to a total.
    fn new(
        work: &mut WorkLeft,
        kinds: &[DiceOfKind],
        kept: Range<usize>,
        span: usize,
    ) -> Option<Self> {
        let widest = kept.len().checked_mul(span)?.checked_add(1)?;
        let size_of_state = widest.checked_add(2 * kinds.len())?;
        let mut placed = IndexSet::from([vec![0; kinds.len()]]);
        let mut next = Vec::new();
        while let Some(state) = placed.get_index(next.len()).cloned() {
            if placed.len().checked_mul(size_of_state)? > MOST_HELD {
                return None;
            }
            work.spend(widest / 2 + kinds.len() * (kinds.len() + 20))?;
            let is_one_short = state.iter().sum::<usize>() + 1 == kept.end;
            let mut with_one_more = |kind: usize| {
                if is_one_short || state[kind] == kinds[kind].count {
                    return usize::MAX;
                }
                let mut state = state.clone();
                state[kind] += 1;
                placed.insert_full(state).0
            };
            next.push((0..kinds.len()).map(&mut with_one_more).collect());
        }
        let dice = placed.iter().map(|state| state.iter().sum::<usize>());
        let width = |dice: usize| dice.saturating_sub(kept.start) * span + 1;
        let widths = dice.chain([kept.end]).map(width);
        let mut totals: Vec<_> = widths.map(|width| vec![0.0; width]).collect();
        totals[0][0] = 1.0;
        Some(Self {
            placed,
            next,
            totals,
            kept,
        })
    }

    /// Lets any of the `count` dice of the face's kind that are not placed yet show it.
    fn visit(
        &mut self,
        work: &mut WorkLeft,
        face: &VisitedFace,
        count: usize,
        worth: usize,
    ) -> Option<()> {
        let last = self.placed.len();
        for (from, state) in self.placed.iter().enumerate().rev() {
            let placed: usize = state.iter().sum();
            let unplaced = count - state[face.kind];
            let most = unplaced.min(self.kept.end - placed);
            let showing = faces::binomial(unplaced, face.chance, most);
            let mut totals = std::mem::take(&mut self.totals[from]);
            work.spend(most * (totals.len() / 4 + 5) + unplaced * 3 + state.len() + 30)?;
            let mut to = from;
            for (more, chance_of_more) in showing.iter().enumerate().skip(1) {
                to = self.next[to][face.kind].min(last);
                let newly_kept = (placed + more).saturating_sub(placed.max(self.kept.start));
                let shifted = &mut self.totals[to][newly_kept * worth..];
                for (total, chance) in shifted.iter_mut().zip(&totals) {
                    *total += chance * chance_of_more;
                }
            }
            for total in &mut totals {
                *total *= showing[0];
            }
            self.totals[from] = totals;
        }
        Some(())
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
