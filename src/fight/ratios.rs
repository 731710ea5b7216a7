//! The ratios that the rules declare, for each side and unit. They rest on series that the fight has anyway.

use rustc_hash::FxHashMap;

use super::Fight;
use crate::outcome::MetricKey;
use crate::rules::Count;

#[derive(Clone, Debug)]
pub struct RatioReadout {
    pub key: MetricKey,
    /// Its place among the ratios of the rules.
    pub declared: usize,
    /// The series that are added up above the line, and below it.
    pub value: Vec<usize>,
    pub per: Vec<usize>,
}

impl RatioReadout {
    pub fn series(&self) -> impl Iterator<Item = usize> + Clone {
        self.value.iter().chain(&self.per).copied()
    }
}

impl Fight {
    /// Has each outcome give the ratios, which only the report of a run has a use for.
    pub fn read_out_ratios(&mut self) {
        let readouts = self.readouts.iter();
        let series: FxHashMap<&MetricKey, usize> =
            readouts.map(|it| (&it.key, it.series)).collect();
        let mut ratios = Vec::new();
        for owner in self.forces.owners() {
            let of_count = |count: &Count| series[&MetricKey::of_count(owner, count)];
            for (declared, ratio) in self.rules.program.ratios.iter().enumerate() {
                ratios.push(RatioReadout {
                    key: MetricKey::tally(owner, &ratio.name),
                    declared,
                    value: ratio.value.iter().map(of_count).collect(),
                    per: ratio.per.iter().map(of_count).collect(),
                });
            }
        }
        self.ratios = ratios;
    }
}
