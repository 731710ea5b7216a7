//! What each value of each cell would do to one scenario's targets: measured for a few values, and interpolated between.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::printable::PrintableValue;
use super::revision::Revision;
use super::varied::{VariedCell, VariedCells};
use crate::fight::{Fight, Style};
use crate::source::Result;
use crate::stats::Estimate;
use crate::study::effects::{EffectsQuestion, Emphasis, SingleChange};
use crate::study::tune::aims::Aims;
use crate::study::tune::standing::TargetResult;
use crate::study::{Context, Effort};

/// Beside the ends of each family, so many values of a cell are measured.
const INNER_PROBES: usize = 6;
/// A forecast only has to point the way.
const MOST_TRIALS: u64 = 25_000;
/// Solving is worth so small a share of the usual work, since real runs follow.
const SHARED_BY: u64 = 40;
/// It keeps the log odds of 0 and 1 finite.
const ODDS_PADDING: f64 = 1e-4;

/// The scale on which the effects of several cells are added up.
#[derive(Clone, Copy)]
pub enum EffectScale {
    LogOdds,
    Linear,
}

pub struct Survey {
    /// For each target.
    pub scales: Vec<EffectScale>,
    /// For each target, its level with no cell changed.
    pub levels: Vec<f64>,
    /// For each varied cell that is read, for each of its values, how far that shifts each level.
    /// It is NaN for a value that cannot be played.
    pub shifts: Vec<Option<Vec<Vec<f64>>>>,
}

pub struct Surveyor<'a> {
    pub varied: &'a VariedCells,
    pub aims: &'a Aims,
    /// That of the scenario among all of them.
    pub place: usize,
    /// Each value is tried with the other cells as they are here.
    pub centre: &'a Revision,
    pub at_centre: &'a [TargetResult],
}

/// The levels that were measured for some values of a cell, each by its place.
type Probed = IndexMap<usize, Vec<f64>>;

impl EffectScale {
    pub fn level(self, mean: f64) -> f64 {
        match self {
            Self::Linear => mean,
            Self::LogOdds => {
                let chance = mean.clamp(0.0, 1.0);
                ((chance + ODDS_PADDING) / (1.0 - chance + ODDS_PADDING)).ln()
            }
        }
    }

    pub fn mean(self, level: f64) -> f64 {
        match self {
            Self::Linear => level,
            Self::LogOdds => {
                let padded = (1.0 + 2.0 * ODDS_PADDING) / (1.0 + (-level).exp());
                (padded - ODDS_PADDING).clamp(0.0, 1.0)
            }
        }
    }
}

impl Surveyor<'_> {
    pub fn survey(&self, context: &Context) -> Result<Survey> {
        let mut survey = Survey {
            scales: self.at_centre.iter().map(scale_of).collect(),
            levels: self.levels_after(std::iter::repeat(0.0)),
            shifts: vec![None; self.varied.cells.len()],
        };
        if !self.aims.has_range() {
            return Ok(survey);
        }
        let centre_levels = survey.levels.clone();
        for (cell, mut probed) in self.probe(context)? {
            let varied = &self.varied.cells[cell];
            probed.insert(
                self.centre.value_of(cell, self.varied),
                centre_levels.clone(),
            );
            let own = &probed[&varied.own];
            if own.iter().any(|level| level.is_nan()) {
                continue;
            }
            for (level, own_shift) in survey.levels.iter_mut().zip(less(own, &centre_levels)) {
                *level += own_shift;
            }
            let shifts = |value: usize| less(&interpolate(varied, &probed, value), own);
            survey.shifts[cell] = Some((0..varied.values.len()).map(shifts).collect());
        }
        Ok(survey)
    }

    /// For each cell that the scenario reads.
    fn probe(&self, context: &Context) -> Result<IndexMap<usize, Probed>> {
        let scenario = self
            .varied
            .revised(self.place, &self.aims.scenario, self.centre);
        let fight = Fight::bind(&scenario, Style::FAST)?;
        let mut probes = Vec::new();
        let mut changes = Vec::new();
        for (cell, varied) in self.varied.cells.iter().enumerate() {
            let Some(id) = self
                .varied
                .id_in(self.place, cell)
                .filter(|id| fight.may_read(*id))
            else {
                continue;
            };
            for value in values_to_probe(varied, self.centre.value_of(cell, self.varied)) {
                let text = varied.values[value].text.clone();
                probes.push((cell, value));
                changes.push(SingleChange { cell: id, text });
            }
        }
        let question = EffectsQuestion {
            scenario: &scenario,
            metrics: &self.aims.metrics(),
            changes: &changes,
            effort: Effort {
                shared_by: SHARED_BY,
                ..self.aims.effort
            },
            trials: self.aims.effort.size(&scenario).min(MOST_TRIALS),
            emphasis: Emphasis::Even,
        };
        let effects = question.measure(context)?;
        let mut all = IndexMap::<usize, Probed>::new();
        for (at, (cell, value)) in probes.into_iter().enumerate() {
            let id = changes[at].cell;
            if effects.reads[id.table][id.cell] > 0.0 {
                let levels = self.levels_of(effects.moves[at].as_deref());
                all.entry(cell).or_default().insert(value, levels);
            }
        }
        Ok(all)
    }

    fn levels_of(&self, moves: Option<&[Estimate]>) -> Vec<f64> {
        match moves {
            Some(moves) => self.levels_after(moves.iter().map(|by| by.mean)),
            None => self.levels_after(std::iter::repeat(f64::NAN)),
        }
    }

    fn levels_after(&self, moves: impl Iterator<Item = f64>) -> Vec<f64> {
        let level =
            |(result, by): (&TargetResult, f64)| scale_of(result).level(result.metric.mean() + by);
        self.at_centre.iter().zip(moves).map(level).collect()
    }
}

fn scale_of(result: &TargetResult) -> EffectScale {
    if result.metric.is_event {
        EffectScale::LogOdds
    } else {
        EffectScale::Linear
    }
}

fn less(levels: &[f64], others: &[f64]) -> Vec<f64> {
    levels.iter().zip(others).map(|(a, b)| a - b).collect()
}

/// The cell's own value, the ends of each family, and then values in the widest gaps, which count for more near `centre`.
fn values_to_probe(cell: &VariedCell, centre: usize) -> BTreeSet<usize> {
    let values = &cell.values;
    let mut chosen = BTreeSet::from([cell.own, centre]);
    for value in values {
        let is_kin = |other: &_| PrintableValue::is_kin(value, other);
        chosen.extend(values.iter().position(is_kin));
        chosen.extend(values.iter().rposition(is_kin));
    }
    let step = (values[values.len() - 1].rank - values[0].rank) / values.len() as f64;
    let spot = |value: usize| ((values[value].rank - values[centre].rank) / step).asinh();
    for _ in 0..INNER_PROBES {
        let gap = |value: usize| {
            let kin = chosen
                .iter()
                .filter(|it| values[value].is_kin(&values[**it]));
            kin.map(|it| (spot(value) - spot(*it)).abs())
                .fold(f64::INFINITY, f64::min)
        };
        let others = (0..values.len()).filter(|value| !chosen.contains(value));
        let widest = others.max_by(|a, b| gap(*a).total_cmp(&gap(*b)));
        chosen.extend(widest);
    }
    chosen.remove(&centre);
    chosen
}

/// The levels of a value, on the line between the nearest two of its family that were measured.
fn interpolate(cell: &VariedCell, probed: &Probed, value: usize) -> Vec<f64> {
    let values = &cell.values;
    let kin = || {
        probed
            .keys()
            .copied()
            .filter(|it| values[value].is_kin(&values[*it]))
    };
    // The ends of each family were measured.
    let below = kin().filter(|it| *it <= value).max().unwrap_or(cell.own);
    let above = kin().filter(|it| *it >= value).min().unwrap_or(cell.own);
    let span = values[above].rank - values[below].rank;
    if span <= 0.0 {
        return probed[&below].clone();
    }
    let share = (values[value].rank - values[below].rank) / span;
    let ends = probed[&below].iter().zip(&probed[&above]);
    ends.map(|(low, high)| low + share * (high - low)).collect()
}
