//! The counters of who does what to whom: one for each tally that is counted `against` a figure, and each pair of units.

use std::ops::Range;

use super::Style;
use super::resolve::ResolvedScenario;
use crate::outcome::UnitId;

/// With two units it is plain who the target is, and a grid of more than this cannot be read.
const UNITS: std::ops::RangeInclusive<usize> = 3..=40;

#[derive(Clone, Debug)]
pub struct TargetCounters {
    first: usize,
    units: usize,
    /// There are none unless the fight's style counts targets.
    pub tallies: Vec<usize>,
}

impl TargetCounters {
    pub(super) fn starting_at(first: usize, resolved: &ResolvedScenario, style: Style) -> Self {
        let units = resolved.forces.units.len();
        let mut tallies = Vec::new();
        if style.counts_targets && Self::suit(units) {
            tallies.clone_from(&resolved.rules.program.tallies_with_targets);
            tallies.sort_unstable();
        }
        Self {
            first,
            units,
            tallies,
        }
    }

    /// Whether a fight of so many units gets them.
    pub fn suit(units: usize) -> bool {
        UNITS.contains(&units)
    }

    pub fn all(&self) -> Range<usize> {
        self.first..self.first + self.tallies.len() * self.units * self.units
    }

    /// The counter of what a unit does to the first unit. Those for the other targets follow.
    pub fn row(&self, tally: usize, unit: UnitId) -> Option<usize> {
        let grid = self.tallies.iter().position(|known| *known == tally)?;
        Some(self.first + (grid * self.units + unit.index()) * self.units)
    }
}
