//! Who fights, and what is counted for them.

use super::{MetricKey, MetricKind};
use crate::rules::{Family, Total};
use index_vec::IndexVec;

#[derive(Clone, Debug, Default)]
pub struct Forces {
    pub sides: IndexVec<SideId, String>,
    pub units: IndexVec<UnitId, Unit>,
    pub tallies: Vec<Family>,
    pub totals: Vec<Total>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub name: String,
    pub side: SideId,
    /// Figures are numbered from 0 in acting order.
    pub figures: std::ops::Range<usize>,
}

impl Forces {
    /// The metrics that say how a fight ends: each side's win, a draw, and undecided.
    pub fn endings(&self) -> Vec<MetricKey> {
        let wins = self.sides.iter().map(|side| MetricKey::wins(side));
        wins.chain([MetricKey::draw(), MetricKey::undecided()])
            .collect()
    }

    /// What a study measures when no metric is named: the first side's wins.
    pub fn usual_metric(&self) -> MetricKey {
        match self.sides.first() {
            Some(side) => MetricKey::wins(side),
            None => MetricKey::value(),
        }
    }

    /// The name of each side, followed by those of its units that have names of their own.
    pub fn owners(&self) -> Vec<&str> {
        let mut owners = Vec::new();
        for (side, name) in self.sides.iter_enumerated() {
            owners.push(name.as_str());
            let units = self.units_on(side).map(|(_, unit)| unit.name.as_str());
            owners.extend(units.filter(|unit| unit != name));
        }
        owners
    }

    /// The side that a metric is of, or that its unit is on. An expression goes by the name that it starts with.
    pub fn side_of(&self, metric: &MetricKey) -> Option<SideId> {
        let is_owner = |name: &String| {
            let rest = metric.as_str().strip_prefix(name.as_str());
            rest.is_some_and(|rest| rest.starts_with('.'))
        };
        let unit = self.units.iter().find(|unit| is_owner(&unit.name));
        self.sides.position(is_owner).or(unit.map(|unit| unit.side))
    }

    pub fn figures(&self) -> usize {
        self.units.last().map_or(0, |unit| unit.figures.end)
    }

    pub fn unit_of(&self, figure: usize) -> UnitId {
        let units = self.units.as_raw_slice();
        UnitId::new(units.partition_point(|unit| unit.figures.end <= figure))
    }

    /// `sniper`, or `patrol 2` for one of several.
    pub fn figure_name(&self, figure: usize) -> String {
        match &self.units[self.unit_of(figure)] {
            unit if unit.figures.len() == 1 => unit.name.clone(),
            unit => format!("{} {}", unit.name, figure - unit.figures.start + 1),
        }
    }

    /// Whether a metric is of a unit that is all of its side, and so repeats one of the side's.
    pub fn repeats_its_side(&self, metric: &MetricKey) -> bool {
        let MetricKind::Count { owner } = metric.kind() else {
            return false;
        };
        let unit = self.units.iter().find(|unit| unit.name == *owner);
        unit.is_some_and(|unit| {
            self.sides[unit.side] != unit.name && self.units_on(unit.side).count() == 1
        })
    }

    pub fn units_on(&self, side: SideId) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.units
            .iter_enumerated()
            .filter(move |(_, unit)| unit.side == side)
    }
}

index_vec::define_index_type! {
    pub struct UnitId = u32;
}

index_vec::define_index_type! {
    pub struct SideId = u32;
}
