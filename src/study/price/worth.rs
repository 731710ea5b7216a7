//! What one step of each stat is worth to each unit.
//!
//! A unit fights the few others that are most nearly its match, as it is and with the step. If it breaks even with
//! fewer figures, each is worth as much more as the same budget then allows.

use serde::Serialize;

use super::arena::{Arena, Force, Meeting};
use super::search::FairCosts;
use super::stat_step::StatStep;
use super::tournament::WeightedSum;
use crate::source::{Diagnostic, ErrorKind, Result, names};
use crate::stats::Interval;
use crate::study::Context;

const MOST_OPPONENTS: usize = 6;
/// The search for where a unit breaks even starts with a stride of this share of its figures, and ends with one as short.
const STRIDE: f64 = 0.1;

/// In points for one figure.
#[derive(Serialize)]
pub struct StatWorth {
    pub unit: String,
    pub stat: String,
    pub from: String,
    pub to: String,
    pub worth: f64,
    pub low: f64,
    pub high: f64,
    /// The worth as a share of the unit's fair cost.
    pub share: f64,
}

/// The number of figures at which a unit's margin is zero.
struct BreakEven {
    figures: f64,
    /// Of its logarithm.
    squared_error: f64,
}

pub struct Valuation<'a, 'b> {
    arena: &'a mut Arena<'b>,
    fair: &'a FairCosts,
    trials: u64,
    /// Says nothing of single fights.
    quiet: Context<'a>,
    pub worths: Vec<StatWorth>,
    /// The steps that have no worth that could be found, each with the reason.
    failures: Vec<(String, Diagnostic)>,
}

impl<'a, 'b> Valuation<'a, 'b> {
    pub fn of_all(
        arena: &'a mut Arena<'b>,
        fair: &'a FairCosts,
        trials: u64,
        context: &Context<'a>,
    ) -> Result<Self> {
        let mut valuation = Self {
            arena,
            fair,
            trials,
            quiet: context.quiet(),
            worths: Vec::new(),
            failures: Vec::new(),
        };
        let units = fair.prices.costs.len();
        context.progress.begin(units as u64, "units");
        for unit in 0..units {
            valuation.add_unit(unit)?;
            context.progress.advance(1);
        }
        Ok(valuation)
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        let (first, cause) = self.failures.first()?;
        let steps = names::list(self.failures.iter().map(|(step, _)| step));
        let warning = Diagnostic::new(format!("no worth was found for {steps}"));
        Some(warning.note(format!("for {first}: {}", cause.message())))
    }

    fn add_unit(&mut self, unit: usize) -> Result<()> {
        let name = self.arena.units[unit].name.text().to_owned();
        let opponents = self.opponents(unit);
        let figures = self.fair.prices.figures()[unit];
        let Some(plain) = self.break_even(unit, figures, &opponents)? else {
            self.failures.push((format!("`{name}`"), never_even()));
            return Ok(());
        };
        for step in StatStep::all(self.arena, whole(unit, figures), &opponents)? {
            match self.with_step(unit, &step, plain.figures, &opponents) {
                Ok(stepped) => self.worths.push(self.worth(unit, step, &plain, &stepped)),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => self
                    .failures
                    .push((format!("`{}` of `{name}`", step.stat), error)),
            }
        }
        Ok(())
    }

    /// Those whose fights with it go both ways most often, each at the whole figures nearest to what the budget buys.
    fn opponents(&self, unit: usize) -> Vec<Force> {
        let mut closeness = Vec::new();
        for (pair, odds) in &self.fair.confirmation.odds {
            let [first, second] = odds.0;
            let both_ways = (first.wins + second.wins).min(first.losses + second.losses);
            match [pair.first, pair.second] {
                [own, other] | [other, own] if own == unit => closeness.push((other, both_ways)),
                _ => {}
            }
        }
        closeness.sort_by(|a, b| b.1.total_cmp(&a.1));
        let figures = self.fair.prices.figures();
        let closest = closeness.into_iter().take(MOST_OPPONENTS);
        closest
            .map(|(other, _)| whole(other, figures[other]))
            .collect()
    }

    fn with_step(
        &mut self,
        unit: usize,
        step: &StatStep,
        start: f64,
        opponents: &[Force],
    ) -> Result<BreakEven> {
        let stepped = step.made(self.arena.scenario, &self.arena.units[unit])?;
        self.arena.units.push(stepped);
        let found = self.break_even(self.arena.units.len() - 1, start, opponents)?;
        found.ok_or_else(never_even)
    }

    fn worth(
        &self,
        unit: usize,
        step: StatStep,
        plain: &BreakEven,
        stepped: &BreakEven,
    ) -> StatWorth {
        let cost = self.fair.prices.costs[unit];
        let gain = (plain.figures / stepped.figures).ln();
        let interval = Interval::of_normal(gain, plain.squared_error + stepped.squared_error);
        StatWorth {
            unit: self.arena.units[unit].name.text().to_owned(),
            stat: step.stat,
            from: step.from,
            to: step.to,
            worth: cost * gain.exp_m1(),
            low: cost * interval.low.exp_m1(),
            high: cost * interval.high.exp_m1(),
            share: gain.exp_m1(),
        }
    }

    /// The two numbers of figures that it lies between are played again, so that luck in choosing them does not count.
    fn break_even(
        &mut self,
        unit: usize,
        start: f64,
        opponents: &[Force],
    ) -> Result<Option<BreakEven>> {
        let Some([low, high]) = self.bracket(whole(unit, start), opponents)? else {
            return Ok(None);
        };
        let below = self.margin(Force { unit, figures: low }, opponents, self.trials)?;
        let above = self.margin(
            Force {
                unit,
                figures: high,
            },
            opponents,
            self.trials,
        )?;
        let width = (high - low) as f64;
        let noise = (below.squared_error + above.squared_error).sqrt();
        let rise = (above.value - below.value)
            .max(noise)
            .max(f64::MIN_POSITIVE);
        let along = (-below.value / rise).clamp(-2.0, 3.0);
        let figures = (low as f64 + along * width).max(0.5);
        let luck =
            (1.0 - along).powi(2) * below.squared_error + along.powi(2) * above.squared_error;
        // Between figures that are more than one apart, the margin need not be a straight line.
        let curvature = (width - 1.0) / 8.0;
        Ok(Some(BreakEven {
            figures,
            squared_error: (luck * (width / rise).powi(2) + curvature.powi(2)) / figures.powi(2),
        }))
    }

    /// Too few figures and enough, close together. No figures at all always lose.
    fn bracket(&mut self, start: Force, opponents: &[Force]) -> Result<Option<[u64; 2]>> {
        let most = (self.fair.prices.budget / self.fair.prices.least).ceil() as u64;
        let stride_at = |figures: u64| ((figures as f64 * STRIDE) as u64).max(1);
        let mut stride = stride_at(start.figures);
        let mut too_few = None;
        let mut enough = None;
        let mut figures = start.figures;
        loop {
            let margin = self.margin(
                Force { figures, ..start },
                opponents,
                self.trials.div_ceil(4),
            )?;
            *(if margin.value < 0.0 {
                &mut too_few
            } else {
                &mut enough
            }) = Some(figures);
            figures = match (too_few, enough) {
                (Some(low), Some(high)) if high - low <= stride_at(high) => {
                    return Ok(Some([low, high]));
                }
                (Some(low), Some(high)) => low.midpoint(high),
                (Some(low), None) if low >= most => return Ok(None),
                (Some(low), None) => (low + stride).min(most),
                (None, _) => figures.saturating_sub(stride),
            };
            stride *= 2;
        }
    }

    fn margin(&mut self, own: Force, opponents: &[Force], trials: u64) -> Result<WeightedSum> {
        let meeting = |other: &Force| Meeting {
            own,
            other: *other,
            trials,
        };
        let meetings: Vec<Meeting> = opponents.iter().map(meeting).collect();
        let odds = self.arena.play(&meetings, &self.quiet)?;
        let weight = (opponents.len() as f64).recip();
        Ok(WeightedSum::of(odds.iter().map(|odds| (weight, *odds))))
    }
}

/// The nearest whole number of figures, and at least one.
fn whole(unit: usize, figures: f64) -> Force {
    let figures = (figures.round() as u64).max(1);
    Force { unit, figures }
}

fn never_even() -> Diagnostic {
    Diagnostic::new("no number of figures breaks even")
}
