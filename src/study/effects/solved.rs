//! The effects of changes in a fight that is solved again for each.

use super::{Effects, EffectsQuestion, SingleChange, reads_of};
use crate::engine::{Budget, Solution, solve};
use crate::fight::{Fight, Style};
use crate::outcome::Outcome;
use crate::source::{Cancel, Result};
use crate::stats::Estimate;
use crate::study::Context;
use crate::study::threads::in_order;

/// `solution` is that of `counting`, which is the scenario as it stands.
pub fn effects(
    question: &EffectsQuestion,
    counting: &Fight,
    solution: &Solution,
    context: &Context,
) -> Result<Effects> {
    let before = means(question, &solution.outcome)?;
    let reads = reads_of(counting, &solution.means);
    let is_read = |change: &SingleChange| reads[change.cell.table][change.cell.cell] > 0.0;
    let solves = question.changes.iter().filter(|it| is_read(it)).count();
    context.progress.begin(solves as u64, "cells");
    let moves = in_order(question.changes.len(), |at| {
        let change = &question.changes[at];
        if !is_read(change) {
            return Ok(Some(differences(&before, &before)));
        }
        context.cancel.check()?;
        let after = means_after(question, counting, change, &context.cancel);
        context.progress.advance(1);
        Ok(after.map(|after| differences(&before, &after)))
    })?;
    Ok(Effects {
        method: solution.outcome.method,
        reads,
        moves,
    })
}

fn means_after(
    question: &EffectsQuestion,
    counting: &Fight,
    change: &SingleChange,
    cancel: &Cancel,
) -> Option<Vec<f64>> {
    let scenario = question.changed(counting, change);
    let fight = question.bind(&scenario, Style::FAST).ok()?;
    let solution = solve(&fight, Budget::MOST, cancel).ok()??;
    means(question, &solution.outcome).ok()
}

fn means(question: &EffectsQuestion, outcome: &Outcome) -> Result<Vec<f64>> {
    let metrics = question.metrics.iter();
    metrics
        .map(|metric| Ok(outcome.measure(metric)?.mean()))
        .collect()
}

fn differences(before: &[f64], after: &[f64]) -> Vec<Estimate> {
    let pairs = before.iter().zip(after);
    pairs
        .map(|(before, after)| Estimate::exactly(after - before))
        .collect()
}
