//! The counters that a trial adds to, and the metrics that are read from them.

use std::ops::Range;

use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};

use super::encounters::Resource;
use super::resolve::ResolvedScenario;
use super::{Style, TargetCounters};
use crate::outcome::{Forces, MetricKey, UnitId};
use crate::rules::TableId;

/// Where each counter is. Every one starts a trial at 0.
#[derive(Clone, Debug)]
pub struct Counters {
    /// A unit has a counter for its figures that are out, and then one for each tally, or for each of its labels.
    per_unit: usize,
    /// For each tally, how far after that of the figures its first counter is.
    tally_offsets: Vec<usize>,
    units: usize,
    /// For each table, the counters of its cells. They come last, and are empty unless reads are counted.
    pub reads: IndexVec<TableId, Range<usize>>,
    pub encounters: Option<EncounterCounters>,
    pub targets: TargetCounters,
    pub count: usize,
}

/// How many encounters were won, and then a row of counters for each.
#[derive(Clone, Debug)]
pub struct EncounterCounters {
    pub won: usize,
    pub titles: Vec<String>,
    /// The columns from [`Self::FIRST_RESOURCE`] on.
    pub resources: Vec<Resource>,
    /// The units whose resources are counted.
    pub party: Vec<UnitId>,
}

impl EncounterCounters {
    pub const ROUNDS: usize = 0;
    /// This column and the later ones are only added to if the encounter is won.
    pub const STANDING: usize = 1;
    pub const FIRST_RESOURCE: usize = 2;

    pub fn columns(&self) -> usize {
        Self::FIRST_RESOURCE + self.resources.len()
    }

    pub fn at(&self, encounter: usize, column: usize) -> usize {
        self.won + 1 + encounter * self.columns() + column
    }
}

/// The counters whose sum is recorded for each trial.
pub type Series = Vec<usize>;

/// How a metric is read from a series.
#[derive(Clone, Debug)]
pub struct Readout {
    pub key: MetricKey,
    pub series: usize,
    /// The metric is 1 where the series has this value. Otherwise it is the series itself.
    pub equals: Option<i64>,
}

impl Counters {
    pub const ROUNDS: usize = 0;
    /// The place among [`Forces::endings`] of how the fight ended, or the answer to a question.
    pub const ENDING: usize = 1;

    pub(super) fn new(resolved: &ResolvedScenario, style: Style) -> Self {
        let ResolvedScenario { forces, rules, .. } = resolved;
        let mut per_unit = 1;
        let mut tally_offsets = Vec::new();
        for tally in &forces.tallies {
            tally_offsets.push(per_unit);
            per_unit += tally.size();
        }
        let mut count = Self::ENDING + 1 + forces.units.len() * per_unit;
        let encounters = resolved
            .encounters
            .as_ref()
            .map(|encounters| EncounterCounters {
                won: count,
                titles: encounters.titles.clone(),
                resources: encounters.resources.clone(),
                party: encounters.units_that_go_through().collect(),
            });
        if let Some(encounters) = &encounters {
            count = encounters.at(encounters.titles.len(), 0);
        }
        count += resolved.recordings.all.len();
        let targets = TargetCounters::starting_at(count, resolved, style);
        count = targets.all().end;
        let reads = rules.tables.iter().map(|table| {
            let first = count;
            count += if style.counts_reads {
                table.cells.len()
            } else {
                0
            };
            first..count
        });
        let reads = reads.collect();
        Self {
            per_unit,
            tally_offsets,
            units: forces.units.len(),
            reads,
            encounters,
            targets,
            count,
        }
    }

    pub fn out(&self, unit: UnitId) -> usize {
        Self::ENDING + 1 + unit.index() * self.per_unit
    }

    /// The unit whose figures that are out a counter of some metric counts, if it does.
    pub(super) fn unit_whose_losses(&self, counter: usize) -> Option<UnitId> {
        let place = counter.checked_sub(self.out(UnitId::new(0)))?;
        let unit = place / self.per_unit;
        (place.is_multiple_of(self.per_unit) && unit < self.units).then(|| UnitId::new(unit))
    }

    /// Those of the figures that are out.
    pub(super) fn losses(&self) -> impl Iterator<Item = usize> {
        (0..self.units).map(|unit| self.out(UnitId::new(unit)))
    }

    /// The first counter of a tally. Those of its other labels follow.
    pub(super) fn tally(&self, unit: UnitId, tally: usize) -> usize {
        self.out(unit) + self.tally_offsets[tally]
    }

    /// What is counted for every unit, each with how far after [`Self::out`] its counters are.
    fn counts(&self, forces: &Forces) -> IndexMap<String, Vec<usize>> {
        let mut counts = IndexMap::from([("out".to_owned(), vec![0])]);
        for (tally, &first) in forces.tallies.iter().zip(&self.tally_offsets) {
            counts.insert(tally.name.clone(), (first..first + tally.size()).collect());
            if tally.has_labels() {
                let of_label = |place| (tally.name_at(place), vec![first + place]);
                counts.extend((0..tally.size()).map(of_label));
            }
        }
        for total in &forces.totals {
            let mut offsets: Vec<usize> = total
                .parts
                .iter()
                .flat_map(|part| &counts[part])
                .copied()
                .collect();
            offsets.sort_unstable();
            counts.insert(total.name.clone(), offsets);
        }
        counts
    }
}

impl Readout {
    /// The metric in a trial where its series has this value.
    pub fn value(&self, of_series: i64) -> i64 {
        self.equals
            .map_or(of_series, |value| i64::from(value == of_series))
    }
}

/// Every metric, and the series that they need. A counter that is never `tallied` is left out, so that metrics which
/// must be equal share a series.
pub(super) fn plan(
    forces: &Forces,
    counters: &Counters,
    tallied: &[bool],
) -> (Vec<Series>, Vec<Readout>) {
    let mut series = IndexSet::new();
    let mut readouts = Vec::new();
    let mut add = |key: MetricKey, mut sum: Series, equals: Option<i64>| {
        sum.retain(|counter| tallied[*counter]);
        readouts.push(Readout {
            key,
            series: series.insert_full(sum).0,
            equals,
        });
    };
    if forces.units.is_empty() {
        add(MetricKey::value(), vec![Counters::ENDING], None);
        return (series.into_iter().collect(), readouts);
    }
    for (ending, key) in (0..).zip(forces.endings()) {
        add(key, vec![Counters::ENDING], Some(ending));
    }
    add(MetricKey::rounds(), vec![Counters::ROUNDS], None);
    if let Some(encounters) = &counters.encounters {
        add(MetricKey::encounters(), vec![encounters.won], None);
    }
    let counts = counters.counts(forces);
    for (side, name) in forces.sides.iter_enumerated() {
        let all: Vec<UnitId> = forces.units_on(side).map(|(unit, _)| unit).collect();
        let own = forces
            .units_on(side)
            .filter(|(_, unit)| unit.name != *name)
            .map(|(at, unit)| (&unit.name, vec![at]));
        for (owner, units) in [(name, all)].into_iter().chain(own) {
            for (what, offsets) in &counts {
                let of_unit = |unit: &UnitId| {
                    offsets
                        .iter()
                        .map(|at| counters.out(*unit) + at)
                        .collect::<Vec<_>>()
                };
                let sum = units.iter().flat_map(of_unit).collect();
                add(MetricKey::tally(owner, what), sum, None);
            }
        }
    }
    (series.into_iter().collect(), readouts)
}
