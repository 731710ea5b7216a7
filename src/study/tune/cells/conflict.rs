//! Which targets stand in each other's way.

use indexmap::IndexSet;

use super::beam::Beam;
use super::forecast::ScenarioForecast;
use super::revision::Revision;
use super::varied::VariedCells;
use crate::source::{Cancel, Result};

/// Each takes a search for each target.
const MOST_CONFLICTS: usize = 5;

pub struct ConflictFinder<'a> {
    pub varied: &'a VariedCells,
    pub forecasts: &'a [ScenarioForecast<'a>],
    /// For each target of each forecast in turn, whether the nearest revision misses it.
    pub is_missed: &'a [bool],
    pub cancel: &'a Cancel,
}

impl ConflictFinder<'_> {
    /// Sets of targets that no revision is forecast to meet, although one is if any member is left out.
    pub fn conflicts(&self) -> Result<Vec<Vec<usize>>> {
        let mut conflicts = Vec::new();
        let mut others = Vec::new();
        for (target, is_missed) in self.is_missed.iter().enumerate() {
            if *is_missed && !self.can_meet(&[target])? {
                conflicts.push(vec![target]);
            } else {
                others.push(target);
            }
        }
        for _ in 0..MOST_CONFLICTS {
            if self.can_meet(&others)? {
                break;
            }
            let conflict = self.without_bystanders(others.clone())?;
            let given_up = conflict.iter().copied().find(|it| self.is_missed[*it]);
            others.retain(|target| Some(*target) != given_up);
            conflicts.push(conflict);
        }
        Ok(conflicts)
    }

    fn without_bystanders(&self, mut targets: Vec<usize>) -> Result<Vec<usize>> {
        for place in (0..targets.len()).rev() {
            let target = targets.remove(place);
            if self.can_meet(&targets)? {
                targets.insert(place, target);
            }
        }
        Ok(targets)
    }

    fn can_meet(&self, targets: &[usize]) -> Result<bool> {
        if targets.iter().all(|target| !self.is_missed[*target]) {
            return Ok(true);
        }
        let weights: Vec<f64> = (0..self.is_missed.len())
            .map(|it| f64::from(targets.contains(&it)))
            .collect();
        let beam = Beam {
            varied: self.varied,
            forecasts: self.forecasts,
            weights: &weights,
            limit: None,
            excluded: &IndexSet::new(),
            cancel: self.cancel,
        };
        beam.can_meet(&Revision::default())
    }
}
