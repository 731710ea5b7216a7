//! What each unit should cost: the costs at which, with equal points, each wins as often as it loses over all the others.

mod answer;
mod arena;
mod copies;
mod corner;
mod matrix;
mod newton;
mod search;
mod stat_step;
mod tournament;
mod worth;

use std::path::PathBuf;

pub use self::answer::{PriceAnswer, PricedUnit};
use self::arena::{Arena, Force};
use self::copies::CostWriter;
use self::newton::PriceList;
use self::search::{CostSearch, FairCosts};
use self::tournament::{Margins, Tournament};
pub use self::worth::StatWorth;
use self::worth::Valuation;
use super::matchups::{Entrant, Entrants, Matchup, entrants, warnings};
use super::{Context, Effort, Overrides, Plan, Study};
use crate::outcome::Header;
use crate::scenario::{Scenario, UnitSpec};
use crate::source::{Diagnostic, ErrorKind, Mistakes, Result, limits, names};
use crate::stats::Interval;

/// The usual budget buys so many of the dearest figure.
const DEAREST_BOUGHT: f64 = 4.0;
/// A unit may come to have so many times the figures of the largest at the listed costs, or else the second number.
const MOST_GROWTH: f64 = 4.0;
const ALWAYS_ALLOWED_FIGURES: f64 = 200.0;

/// The trials of one tournament, times the figures in each, come to about this.
const WORK: f64 = 4e6;
const FEWEST_TRIALS: u64 = 24;
const MOST_TRIALS: u64 = 20_000;

/// With less slope than this, a tenth more figures would add under half a win in a hundred fights.
const FLAT: f64 = 0.05;
/// A cost that is not known to within this share gets a warning.
const ROUGH: f64 = 0.05;

pub struct PriceRequest {
    pub scenario: PathBuf,
    pub overrides: Overrides,
    pub entrants: Entrants,
    /// The points that each side spends. With none, they buy four of the dearest figure.
    pub budget: Option<u64>,
    /// Whether to find what one step of each stat is worth too.
    pub values_stats: bool,
    /// The folder that copies with the fair costs are meant for.
    pub copies_in: Option<PathBuf>,
    pub effort: Effort,
}

impl Study for PriceRequest {
    type Answer = PriceAnswer;

    fn run(&self, context: &Context) -> Result<PriceAnswer> {
        let written = self
            .entrants
            .load(context.files, &self.scenario, &self.overrides)?;
        let scenario = written.with_entrants()?;
        let units = entrants::of(&scenario)?;
        let listed = self.listed_prices(&units)?;
        let inputs = entrants::inputs(&scenario, &units)?;
        let writer = CostWriter::of(self, &scenario, &units, !written.units.is_empty());
        let saves = writer.iter().map(|writer| writer.try_out(&listed.costs));
        let saves = saves.collect::<Result<_>>()?;
        let mut warnings = context.warnings();
        warnings.add(&entrants::warnings(&scenario));
        context.progress.ready(&Plan {
            saves,
            ..Plan::of(&scenario)
        })?;

        let trials = self.trials(&scenario, &listed);
        let mut arena = Arena::new(&scenario, units.clone(), self.effort);
        arena.sample_unless_solvable(two_largest(&listed), context)?;
        let as_listed =
            Tournament::play(&mut arena, &listed.figures(), trials.div_ceil(2), context)?;
        warnings.add(&warnings::of_duels(&arena.first_duels, &units));
        let mut search = CostSearch {
            arena: &mut arena,
            trials,
            context,
        };
        let fair = search.from(&listed)?;
        let priced = priced_units(&units, &listed, &as_listed.margins, &fair);
        warnings.add(&doubts(&priced, &fair));
        let mut stats = None;
        if self.values_stats {
            let valuation = Valuation::of_all(&mut arena, &fair, trials, context)?;
            warnings.add(valuation.warning().as_slice());
            stats = Some(valuation.worths);
        }
        let copies = writer.map(|writer| writer.copies(&priced)).transpose()?;
        warnings.add(copies.as_ref().map_or(&[], |copies| &copies.notes));
        let is_sampled = arena.trials > 0;
        Ok(PriceAnswer {
            header: Header::default(),
            name: scenario.name.clone(),
            seed: is_sampled.then_some(scenario.seed),
            trials: is_sampled.then_some(arena.trials),
            budget: listed.budget as u64,
            confirmed: fair.is_confirmed,
            pairs: matchups(&priced, &fair.confirmation),
            units: ranked(priced),
            stats,
            copies,
            inputs,
            warnings: warnings.into_vec(),
        })
    }
}

impl PriceRequest {
    fn listed_prices(&self, units: &[UnitSpec]) -> Result<PriceList> {
        limits::PRICED_UNITS.check(units.len())?;
        let costs = Mistakes::collect(units.iter().map(entrants::cost))?;
        let dearest = costs.iter().copied().fold(0.0, f64::max);
        let cheapest = costs.iter().copied().fold(dearest, f64::min);
        let usual = (DEAREST_BOUGHT * dearest).round().max(1.0);
        let budget = self.budget.map_or(usual, |budget| budget as f64);
        let largest = budget / cheapest;
        limits::PRICED_FIGURES
            .check(largest.ceil() as u64)
            .map_err(|error| {
                error.hint(format!(
                    "a budget of {budget} buys more than that: choose a smaller one"
                ))
            })?;
        if budget < dearest {
            let message = format!("a budget of {budget} buys no figure of the dearest unit");
            return Err(Diagnostic::new(message).hint(format!("try one of {usual}")));
        }
        let most = (MOST_GROWTH * largest).max(ALWAYS_ALLOWED_FIGURES);
        Ok(PriceList {
            costs,
            budget,
            least: budget / most.min(2.0 * limits::PRICED_FIGURES.most as f64),
        })
    }

    /// For each pair in each acting order. Many units need fewer, since a margin is a mean over all the others.
    fn trials(&self, scenario: &Scenario, listed: &PriceList) -> u64 {
        if self.effort.trials.is_some() || self.effort.precision.is_some() {
            return self.effort.size(scenario);
        }
        let others = listed.costs.len() as f64 - 1.0;
        let figures = 2.0 * others * listed.figures().iter().sum::<f64>();
        let trials = ((WORK / figures) as u64).clamp(FEWEST_TRIALS, MOST_TRIALS);
        trials.min(scenario.trials)
    }
}

fn two_largest(prices: &PriceList) -> [Force; 2] {
    let force = |(unit, figures): (usize, f64)| Force {
        unit,
        figures: figures.ceil() as u64,
    };
    let mut forces: Vec<Force> = prices
        .figures()
        .into_iter()
        .enumerate()
        .map(force)
        .collect();
    forces.sort_by_key(|force| std::cmp::Reverse(force.figures));
    [forces[0], forces[1]]
}

/// In the order of the units.
fn priced_units(
    units: &[UnitSpec],
    listed: &PriceList,
    as_listed: &Margins,
    fair: &FairCosts,
) -> Vec<PricedUnit> {
    let margins = &fair.confirmation.margins;
    let priced = |(place, unit): (usize, &UnitSpec)| {
        let cost = fair.prices.costs[place];
        let error = Interval::of_normal(0.0, fair.squared_errors[place]);
        let margin = as_listed.of_unit(place);
        PricedUnit {
            unit: unit.name.text().to_owned(),
            listed: listed.costs[place],
            cost,
            low: cost * error.low.exp(),
            high: cost * error.high.exp(),
            margin,
            count: unit.count,
            is_priced: !fair.prices.is_hopeless(place, margins) && margins.slope_of(place) >= FLAT,
            margin_interval: Interval::of_normal(margin, as_listed.squared_error_of(place)),
            entrant: Entrant {
                place,
                name: unit.name.text().to_owned(),
                figures: fair.prices.budget / cost,
            },
        }
    };
    units.iter().enumerate().map(priced).collect()
}

fn ranked(mut units: Vec<PricedUnit>) -> Vec<PricedUnit> {
    units.sort_by(|a, b| b.rise().total_cmp(&a.rise()));
    units
}

fn matchups(units: &[PricedUnit], tournament: &Tournament) -> Vec<Matchup> {
    let mut pairs = Vec::new();
    for (pair, odds) in &tournament.odds {
        let earlier = &units[pair.first].entrant;
        let later = &units[pair.second].entrant;
        let [first, second] = odds.0;
        pairs.push(Matchup::new(earlier, later, [first, second]));
        pairs.push(Matchup::new(
            later,
            earlier,
            [second.reversed(), first.reversed()],
        ));
    }
    pairs.sort_by_key(|pair| (pair.unit.place, pair.against.place));
    pairs
}

/// What a designer should know before printing these costs.
fn doubts(units: &[PricedUnit], fair: &FairCosts) -> Vec<Diagnostic> {
    let named = |test: fn(&PricedUnit) -> bool| {
        let units = units.iter().filter(|unit| test(unit));
        Some(names::list(units.map(|unit| &unit.unit))).filter(|names| !names.is_empty())
    };
    let unpriced = named(|unit| !unit.is_priced).map(|names| {
        Diagnostic::new(format!("no cost is clearly the fair one for: {names}"))
            .hint("more figures make next to no difference to how these fare; `simulate matchups` shows against whom")
            .note("the other costs share what is left of the total, so leave these out with `count = 0`")
    });
    let rough =
        named(|unit| unit.is_priced && unit.high > unit.cost * (1.0 + ROUGH)).map(|names| {
            let message = format!("these costs are not known to within 5%: {names}");
            Diagnostic::new(message).of_kind(ErrorKind::Imprecise)
        });
    let unconfirmed = (!fair.is_confirmed).then(|| {
        Diagnostic::new("the costs did not settle, so their intervals are wider")
            .hint("with few figures a side, one more can turn a fight: try a larger budget")
    });
    [unpriced, rough, unconfirmed]
        .into_iter()
        .flatten()
        .collect()
}
