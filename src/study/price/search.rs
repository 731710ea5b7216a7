//! The search for the fair costs: rough passes that close in on them, and then full tournaments until one confirms them.

use super::arena::Arena;
use super::newton::{NewtonStep, PriceList};
use super::tournament::{FEW_TRIALS, Margins, Tournament};
use crate::source::{Result, names};
use crate::stats::digits::exact;
use crate::stats::z;
use crate::study::Context;

/// How far a rough pass looks to each side of each unit's figures, in logarithms.
const WIDEST_REACH: f64 = 0.2;
const FINEST_REACH: f64 = 0.035;
const MOST_ROUGH_PASSES: usize = 12;
/// A rough pass plays this share of the trials in each of its fights.
const ROUGH_SHARE: f64 = 0.25;

const MOST_SAMPLED_TOURNAMENTS: usize = 5;
/// Those that are solved mostly repeat fights that have been solved before.
const MOST_TOURNAMENTS: usize = 60;
/// A slope from one figure more or less is used if its standard error is under this share of it.
const SURE_SLOPE: f64 = 0.1;
/// A step rests on slopes that are only estimates. It may be off by this share of its length, as one standard error.
const STEP_ERROR: f64 = 0.2;
/// Another tournament is not played just to take away a standard error smaller than this.
const NEGLIGIBLE_ERROR: f64 = 0.005;
/// The chance that fresh dice reject costs that are as good as they claim to be.
const FALSE_ALARM: f64 = 0.01;
const EXACT_ENOUGH: f64 = 1e-9;

pub struct FairCosts {
    pub prices: PriceList,
    /// Of the logarithm of each cost.
    pub squared_errors: Vec<f64>,
    /// Played at these costs, on dice that had no part in finding them.
    pub confirmation: Tournament,
    pub is_confirmed: bool,
}

pub struct CostSearch<'a, 'b> {
    pub arena: &'a mut Arena<'b>,
    /// For each pair in each acting order.
    pub trials: u64,
    pub context: &'a Context<'a>,
}

impl CostSearch<'_, '_> {
    pub fn from(&mut self, listed: &PriceList) -> Result<FairCosts> {
        let (prices, rough) = self.close_in(listed.clone())?;
        self.settle(prices, &rough)
    }

    /// Also gives the last pass, for its slopes.
    fn close_in(&mut self, mut prices: PriceList) -> Result<(PriceList, Margins)> {
        let trials = (self.trials as f64 * ROUGH_SHARE).ceil() as u64;
        let mut reach = WIDEST_REACH;
        let mut passes = 0;
        loop {
            let figures = prices.figures();
            let pass = Tournament::play_roughly(self.arena, &figures, reach, trials, self.context)?;
            let margins = pass.margins;
            let step = prices.step(&margins, 4.0 * reach);
            prices = prices.after(&step);
            self.tell(&prices);
            passes += 1;
            let is_close =
                reach <= self.slack() * FINEST_REACH && step.size() <= 2.0 * FINEST_REACH;
            if is_close || passes == MOST_ROUGH_PASSES {
                return Ok((prices, margins));
            }
            reach = (step.size() / 2.0)
                .max(reach / 2.5)
                .clamp(FINEST_REACH, WIDEST_REACH);
        }
    }

    /// Each tournament tests the step that the one before it made, and makes the next if that fails.
    fn settle(&mut self, mut prices: PriceList, rough: &Margins) -> Result<FairCosts> {
        let mut last: Option<NewtonStep> = None;
        let mut radius = 4.0 * WIDEST_REACH;
        let mut played = 0;
        loop {
            let tournament = self.tournament(&prices, rough)?;
            let step = prices.step(&tournament.margins, radius);
            played += 1;
            let is_exact = tournament.is_exact();
            let most = if is_exact {
                MOST_TOURNAMENTS
            } else {
                MOST_SAMPLED_TOURNAMENTS
            };
            let claimed = match &last {
                Some(last) if !is_exact => errors_after(last),
                _ => vec![0.0; step.changes.len()],
            };
            let is_confirmed = (is_exact || last.is_some()) && agrees(&step, &claimed);
            let is_sharp = is_exact || last.as_ref().is_some_and(|last| self.is_short(last));
            if (is_confirmed && is_sharp) || played >= most {
                return Ok(FairCosts {
                    prices,
                    squared_errors: if is_confirmed {
                        claimed
                    } else {
                        errors_before(&step, &claimed)
                    },
                    confirmation: tournament,
                    is_confirmed,
                });
            }
            if last.is_some_and(|last| step.size() > 0.7 * last.size()) {
                radius = radius.min(step.size()).max(EXACT_ENOUGH);
            }
            prices = prices.after(&step);
            self.tell(&prices);
            last = Some(step);
        }
    }

    /// In a large fight, luck hides what one figure more does. There the slopes are those of the rough pass.
    fn tournament(&mut self, prices: &PriceList, rough: &Margins) -> Result<Tournament> {
        let mut tournament =
            Tournament::play(self.arena, &prices.figures(), self.trials, self.context)?;
        let margins = &mut tournament.margins;
        for (unit, squared_error) in tournament.slope_errors.iter().enumerate() {
            if squared_error.sqrt() > SURE_SLOPE * margins.slope_of(unit).abs() {
                margins
                    .slopes
                    .row_mut(unit)
                    .copy_from_slice(rough.slopes.row(unit));
            }
        }
        Ok(tournament)
    }

    /// A roster so large that it gets few trials would spend most of its time on the last refinements.
    fn slack(&self) -> f64 {
        if self.trials < FEW_TRIALS { 2.0 } else { 1.0 }
    }

    /// Whether the errors of a step's slopes add little to those of luck.
    fn is_short(&self, step: &NewtonStep) -> bool {
        let negligible = self.slack() * NEGLIGIBLE_ERROR;
        let mut each = step.changes.iter().zip(&step.squared_errors);
        each.all(|(change, luck)| STEP_ERROR * change.abs() <= luck.sqrt().max(negligible))
    }

    fn tell(&self, prices: &PriceList) {
        let units = self.arena.units.iter().zip(&prices.costs);
        let rounded = |cost: f64| exact((cost * 100.0).round() / 100.0);
        let costs = units.map(|(unit, cost)| format!("{} {}", unit.name.text(), rounded(*cost)));
        self.context.progress.best(&names::list(costs));
    }
}

/// Of the costs that a step leads to.
fn errors_after(step: &NewtonStep) -> Vec<f64> {
    let each = step.changes.iter().zip(&step.squared_errors);
    each.map(|(change, luck)| luck + (STEP_ERROR * change).powi(2))
        .collect()
}

/// Of the costs that a step starts from, which it has shown to be further off than was claimed.
fn errors_before(step: &NewtonStep, claimed: &[f64]) -> Vec<f64> {
    let each = step.changes.iter().zip(errors_after(step)).zip(claimed);
    each.map(|((change, after), claimed)| (change * change + after).max(*claimed))
        .collect()
}

/// Whether fresh dice would move no cost by more than luck explains.
fn agrees(fresh: &NewtonStep, claimed: &[f64]) -> bool {
    let most = z(FALSE_ALARM / claimed.len() as f64);
    let mut each = fresh.changes.iter().zip(&fresh.squared_errors).zip(claimed);
    each.all(|((change, luck), claimed)| {
        change.abs() <= most * (luck + claimed).sqrt() + EXACT_ENOUGH
    })
}
