//! Who fights, in the designer's own labels.

use crate::outcome::{Forces, GivenStat, SideId, Unit, UnitId};
use crate::report::TextTable;
use crate::source::names;

/// A longer line-up would crowd a chart out.
const MOST_LETTERS_ON_A_CHART: usize = 330;

pub struct LineUp<'a> {
    pub forces: &'a Forces,
    /// For each unit.
    pub stats: &'a [Vec<GivenStat>],
}

impl LineUp<'_> {
    pub fn grid(&self) -> TextTable {
        let row = |(unit, stats): (&Unit, &Vec<GivenStat>)| {
            let stats = stats
                .iter()
                .map(|stat| format!("{} {}", stat.name.replace('_', " "), stat.value));
            vec![
                unit.name.clone(),
                self.forces.sides[unit.side].clone(),
                unit.figures.len().to_string(),
                names::list(stats),
            ]
        };
        let rows = self.forces.units.iter().zip(self.stats).map(row);
        TextTable::new(["unit", "side", "figures", "stats"], rows).with_words_in([0, 1, 3])
    }

    /// Such as `blue: sniper (Elite, Braced). red: 3 × patrol (Trained, Walking).`
    pub fn caption(&self) -> Option<String> {
        let sides: Vec<String> = self
            .forces
            .sides
            .indices()
            .map(|side| self.side_caption(side))
            .collect();
        let caption = sides.join(" ");
        (caption.chars().count() <= MOST_LETTERS_ON_A_CHART).then_some(caption)
    }

    fn side_caption(&self, side: SideId) -> String {
        let name = &self.forces.sides[side];
        let units = names::list(
            self.forces
                .units_on(side)
                .map(|(unit, _)| self.unit_caption(unit)),
        );
        let is_named_already = self
            .forces
            .units_on(side)
            .any(|(_, unit)| unit.name == *name);
        if is_named_already {
            format!("{units}.")
        } else {
            format!("{name}: {units}.")
        }
    }

    fn unit_caption(&self, number: UnitId) -> String {
        let unit = &self.forces.units[number];
        let name = match unit.figures.len() {
            1 => unit.name.clone(),
            count => format!("{count} × {}", unit.name),
        };
        let labels = self.stats[number.index()]
            .iter()
            .filter(|stat| stat.is_label)
            .map(|stat| stat.value.as_str());
        let labels: indexmap::IndexSet<&str> = labels.filter(|label| *label != unit.name).collect();
        if labels.is_empty() {
            name
        } else {
            format!("{name} ({})", names::list(labels))
        }
    }
}
