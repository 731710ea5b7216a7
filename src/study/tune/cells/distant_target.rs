//! An objective as one more target: one that is far out of reach, and counts for little beside the others.

use super::record::SearchRecord;
use super::varied::VariedCells;
use crate::study::tune::aims::{Aims, Direction};
use crate::study::tune::judge::Verified;
use crate::study::tune::standing::TargetStanding;

/// The target is so many times as far from zero as the objective is now.
const REMOTENESS: f64 = 1000.0;
/// The weight of a real target, so that no gain in the objective makes up for missing one.
const OF_A_REAL_TARGET: f64 = 1e5;

pub struct DistantTarget {
    /// With a range for the objective.
    pub aims: Vec<Aims>,
    direction: Direction,
}

impl DistantTarget {
    /// `before` is the scenarios as they stand.
    pub fn new(aims: &[Aims], direction: Direction, before: &Verified) -> Self {
        let runs = aims.iter().zip(&before.runs);
        let means = runs.filter_map(|(aims, run)| Some(run.results[aims.objective?].metric.mean()));
        let bound = REMOTENESS * means.map(f64::abs).fold(1.0, f64::max);
        let mut aims = aims.to_vec();
        for aims in &mut aims {
            match (aims.objective, direction) {
                (Some(at), Direction::Maximise) => aims.targets[at].low = Some(bound),
                (Some(at), Direction::Minimise) => aims.targets[at].high = Some(-bound),
                (None, _) => {}
            }
        }
        Self { aims, direction }
    }

    /// One in which only the scenarios as they stand have been played.
    pub fn record<'a>(&'a self, varied: &'a VariedCells, before: &Verified) -> SearchRecord<'a> {
        let mut unchanged = Vec::new();
        let mut weights = Vec::new();
        for (aims, run) in self.aims.iter().zip(&before.runs) {
            let mut results = run.results.clone();
            weights.extend(
                aims.without_objective(&results)
                    .iter()
                    .map(|_| OF_A_REAL_TARGET),
            );
            if let Some(at) = aims.objective {
                // A miss is a share of the bound, and this makes it a share of the present mean.
                weights.push(REMOTENESS);
                results[at].standing = match self.direction {
                    Direction::Maximise => TargetStanding::TooLow,
                    Direction::Minimise => TargetStanding::TooHigh,
                };
            }
            unchanged.push(results);
        }
        let mut record = SearchRecord::new(varied, &self.aims, unchanged);
        record.weights = weights;
        record
    }
}
